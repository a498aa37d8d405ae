//! The units that a scene may name. They give the constant of gravity and label results, and convert nothing.

/// CODATA 2018, in SI units.
const G: f64 = 6.674_30e-11;
/// The IAU's definitions of 2012 and 2015.
const AU: f64 = 149_597_870_700.0;
const PARSEC: f64 = AU * 648_000.0 / std::f64::consts::PI;
/// The Julian year.
const YEAR: f64 = 365.25 * 86_400.0;

/// A unit's name, and its size in SI units.
pub(crate) type Unit = (&'static str, f64);

pub(crate) const LENGTHS: [Unit; 7] = [
    ("cm", 0.01),
    ("m", 1.0),
    ("km", 1e3),
    ("au", AU),
    ("pc", PARSEC),
    ("kpc", 1e3 * PARSEC),
    ("mpc", 1e6 * PARSEC),
];
/// G times the mass of the Sun or a planet is known far better than either, so these are the IAU's nominal products.
pub(crate) const MASSES: [Unit; 5] = [
    ("g", 1e-3),
    ("kg", 1.0),
    ("mearth", 3.986_004e14 / G),
    ("mjup", 1.266_865_3e17 / G),
    ("msun", 1.327_124_4e20 / G),
];
pub(crate) const TIMES: [Unit; 7] = [
    ("s", 1.0),
    ("hour", 3600.0),
    ("day", 86_400.0),
    ("yr", YEAR),
    ("kyr", 1e3 * YEAR),
    ("myr", 1e6 * YEAR),
    ("gyr", 1e9 * YEAR),
];

/// What a scene's numbers are measured in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Units([Unit; 3]);

impl Units {
    /// The units with these names, such as `"au"`, `"msun"` and `"yr"`, if all are known.
    pub fn named(length: &str, mass: &str, time: &str) -> Option<Self> {
        let find = |units: &[Unit], name| units.iter().copied().find(|unit| unit.0 == name);
        Some(Self([find(&LENGTHS, length)?, find(&MASSES, mass)?, find(&TIMES, time)?]))
    }

    /// The names of the length, the mass and the time.
    pub fn names(&self) -> [&'static str; 3] {
        self.0.map(|(name, _)| name)
    }

    /// The constant of gravity in these units.
    pub fn g(&self) -> f64 {
        let [length, mass, time] = self.0.map(|(_, size)| size);
        G * mass * (time / length) * (time / length) / length
    }

    /// Names a derived unit by its powers of length, mass and time: `[2, 1, -2]` may be `msun au^2/yr^2`.
    pub fn label(&self, powers: [i8; 3]) -> String {
        let side = |sign: i8| {
            let factors = [1, 0, 2].map(|base| (self.0[base].0, sign * powers[base]));
            let factor =
                |(name, power): (&str, i8)| if power == 1 { name.into() } else { format!("{name}^{power}") };
            factors.into_iter().filter(|&(_, power)| power > 0).map(factor).collect::<Vec<_>>()
        };
        let above = if side(1).is_empty() { "1".into() } else { side(1).join(" ") };
        side(-1).iter().fold(above, |label, below| format!("{label}/{below}"))
    }
}
