//! Writes small scenes in which any features may meet.

mod formulas;
mod granular;

use super::dice::Dice;

/// The powers of length, time, mass and charge in a quantity.
type Unit = [i32; 4];

const LENGTH: Unit = [1, 0, 0, 0];
const TIME: Unit = [0, 1, 0, 0];
const MASS: Unit = [0, 0, 1, 0];
const CHARGE: Unit = [0, 0, 0, 1];
const SPEED: Unit = [1, -1, 0, 0];
const RATE: Unit = [0, -1, 0, 0];
const STIFFNESS: Unit = [0, -2, 0, 0];
const GRAVITATION: Unit = [3, -2, -1, 0];

/// Bodies start within this distance of the origin, on each axis.
const EXTENT: f64 = 2.0;

/// Scenes of one `kind` have the same laws with other numbers, so they share a GPU's kernels.
pub fn write(kind: u64, seed: u64, offers_f64: bool) -> String {
    write_with(kind, seed, Style { offers_f64, ..Style::default() })
}

/// A scene in `f32` whose units reach the ends of the stated range, and which is nearly flat along some axes.
pub fn write_faint(seed: u64) -> String {
    write_with(seed, seed, Style { faint: true, ..Style::default() })
}

/// A short scene with enough bodies for the multipole solver, which is all that acts between them.
pub fn write_throng(seed: u64, offers_f64: bool, faint: bool) -> String {
    write_with(seed, seed, Style { offers_f64, faint, throng: true, ..Style::default() })
}

/// A scene under `wisdom-holman` or, in `f64`, perhaps `radau`.
pub fn write_orbits(kind: u64, seed: u64, offers_f64: bool, faint: bool) -> String {
    write_with(kind, seed, Style { offers_f64, faint, orbits: true, ..Style::default() })
}

/// A scene with some of friction, spin, walls and a box.
pub fn write_granular(kind: u64, seed: u64, offers_f64: bool, faint: bool) -> String {
    write_with(kind, seed, Style { offers_f64, faint, granular: true, ..Style::default() })
}

/// A scene of any of those kinds with formulas, forces of pairs or magnetic fields.
pub fn write_formulas(kind: u64, seed: u64, offers_f64: bool, faint: bool) -> String {
    let (orbits, granular) = (kind % 5 == 4, kind % 5 < 2);
    write_with(kind, seed, Style { offers_f64, faint, orbits, granular, formulas: true, throng: false })
}

#[derive(Default)]
struct Style {
    formulas: bool,
    offers_f64: bool,
    faint: bool,
    throng: bool,
    orbits: bool,
    granular: bool,
}

fn write_with(kind: u64, seed: u64, style: Style) -> String {
    let Style { offers_f64, faint, throng, orbits, granular, formulas } = style;
    let (mut laws, mut dice) = (Dice::new(kind, 0), Dice::new(seed, 1));
    let double = laws.one_in(if orbits { 2 } else { 4 }) && offers_f64;
    let collisions =
        laws.pick(&["", "merge", "solid", "curvy"][..if orbits { 2 } else { 4 - usize::from(granular) }]);
    let dimensions = if collisions == "curvy" { 2 } else { laws.pick(&[2, 3]) };
    let (base, spread) = (dice.pick(&[2.0, 10.0, 10.0f64]), dice.pick(&[0, 0, 6, 9]));
    let mut units = [1, 1, 2, 2].map(|wide| {
        let power = (0..wide * spread).map(|_| dice.pick(&[base, base, 1.0])).product::<f64>();
        dice.pick(&[power, 1.0 / power])
    });
    let on_grid = dice.one_in(3);
    let labels = Some(Dice::new(seed, 4)).filter(|_| seed.is_multiple_of(3));
    let mut flatness = [1.0; 3];
    if faint {
        let mut power = |least: f64, most: f64| 10f64.powf(dice.between(least, most));
        units = [power(-8.0, 8.0), power(-7.0, 9.5), power(-12.0, 13.0), power(-14.0, 14.0)];
        // Light bodies are the ones whose forces come near the subnormals.
        units[2] = units[2].min(power(-12.0, 13.0));
        flatness = [1.0, power(-24.0, 4.0).min(1.0), power(-24.0, 12.0).min(1.0)];
        flatness[..dimensions].rotate_left(dice.below(dimensions));
    }
    let tracers = Some(Dice::new(seed, 6)).filter(|_| kind % 2 == 1);
    let writer =
        &mut Writer { laws, dice, labels, tracers, paces: None, dimensions, units, flatness, on_grid };

    let leapfrog = writer.laws.one_in(2) && matches!(collisions, "" | "merge");
    let integrator = match leapfrog {
        _ if orbits => {
            Dice::new(kind, 3).pick(&["wisdom-holman", if double { "radau" } else { "wisdom-holman" }])
        }
        true => Dice::new(kind, 3).pick(&["leapfrog", "yoshida4"]),
        false => "euler",
    };
    writer.paces = matches!(integrator, "euler" | "leapfrog").then(|| Dice::new(kind, 5));
    let dies_away = writer.laws.one_in(6);
    let dt = if dies_away { 0.125 } else { writer.dice.pick(&[1.0 / 64.0, 0.03, 0.125]) };
    let mut lines = vec![
        format!("dimensions = {dimensions}"),
        format!("precision = {:?}", if double { "f64" } else { "f32" }),
        format!("integrator = {integrator:?}"),
        format!("dt = {}", writer.scaled(dt, TIME)),
        format!("steps = {}", if throng { 2 } else { 40 }),
    ];
    if throng {
        return (lines.into_iter().chain(writer.throng())).collect::<Vec<_>>().join("\n");
    }
    let count = writer.laws.below(if dies_away { 2 } else { 5 });
    let mut forces: Vec<_> = (0..count).map(|_| writer.force(collisions)).collect();
    if dies_away {
        forces.extend(writer.brakes());
    }
    let mut fixtures = writer.fixtures();
    if orbits {
        writer.center_on_one_mass(&mut forces);
    }
    if integrator == "radau" {
        writer.make_smooth(&mut forces, &mut fixtures);
    }
    let collision_line = writer.collisions(collisions);
    let mut rows = writer.rows(collisions == "solid");
    if granular {
        writer.make_granular((integrator, collisions), &mut forces, &mut fixtures, &mut rows);
    }
    if formulas {
        writer.add_formulas(integrator, &mut forces);
    }
    lines.push(format!("forces = {}", list(forces)));
    lines.extend(fixtures.into_iter().chain(collision_line));
    lines.push(format!("[[bodies]]\nrows = {}", list(rows)));
    lines.join("\n")
}

fn list(tables: impl IntoIterator<Item = String>) -> String {
    format!("[\n{}]", tables.into_iter().map(|keys| format!("  {{ {keys} }},\n")).collect::<String>())
}

struct Writer {
    /// For all that changes a kernel's text.
    laws: Dice,
    dice: Dice,
    /// For the bodies' kinds, in a scene that has them.
    labels: Option<Dice>,
    /// For which bodies are tracers, in a scene that has them.
    tracers: Option<Dice>,
    /// For how often a mutual force acts, under an integrator that lets it skip steps.
    paces: Option<Dice>,
    dimensions: usize,
    /// The size of each base unit.
    units: [f64; 4],
    /// What vectors, and the places and velocities of grains, are scaled by along each axis.
    flatness: [f64; 3],
    /// Round numbers make ties, exact touches and bodies at one point.
    on_grid: bool,
}

impl Writer {
    fn scaled(&self, value: f64, unit: Unit) -> String {
        let apply = |value: f64, (size, power): (f64, i32)| {
            (0..power.abs()).fold(value, |value, _| if power > 0 { value * size } else { value / size })
        };
        format!("{:?}", self.units.into_iter().zip(unit).fold(value, apply))
    }

    fn between(&mut self, least: f64, most: f64) -> f64 {
        let value = self.dice.between(least, most);
        if self.on_grid { ((2.0 * value).round() / 2.0).clamp(least, most) } else { value }
    }

    fn number(&mut self, least: f64, most: f64, unit: Unit) -> String {
        let value = self.between(least, most);
        self.scaled(value, unit)
    }

    fn one_of(&mut self, values: &[f64], unit: Unit) -> String {
        let value = self.dice.pick(values);
        self.scaled(value, unit)
    }

    fn vector(&mut self, most: f64, unit: Unit) -> String {
        let dimensions = self.dimensions;
        let mut component = |axis: usize| {
            let value = self.between(-most, most) * self.flatness[axis];
            self.scaled(value, unit)
        };
        let components: Vec<_> = (0..dimensions).map(&mut component).collect();
        format!("[{}]", components.join(", "))
    }

    fn corner(&self, at: [f64; 3]) -> String {
        let components: Vec<_> = at[..self.dimensions].iter().map(|&x| self.scaled(x, LENGTH)).collect();
        format!("[{}]", components.join(", "))
    }

    fn columns(&self, prefix: &str, values: [f64; 3], unit: Unit) -> String {
        let column = |(axis, value)| format!("{prefix}{axis} = {}, ", self.scaled(value, unit));
        ["x", "y", "z"].into_iter().zip(values).take(self.dimensions).map(column).collect()
    }

    fn force(&mut self, collisions: &str) -> String {
        let (name, keys) = match self.laws.below(if collisions == "curvy" { 11 } else { 15 }) {
            0 => ("wind", format!("force = {}", self.vector(2.0, [1, -2, 1, 0]))),
            1 => ("weight", format!("acceleration = {}", self.vector(8.0, [1, -2, 0, 0]))),
            2 => ("electric", format!("field = {}", self.vector(4.0, [1, -2, 1, -1]))),
            3 => ("drag", format!("rate = {}", self.one_of(&[0.0, 0.7, 7.5, 30.0], RATE))),
            4 => {
                let (at, mass) = (self.vector(1.0, LENGTH), self.number(-1.0, 4.0, MASS));
                let (g, softening) = (self.scaled(1.0, GRAVITATION), self.softening());
                ("attractor", format!("at = {at}, mass = {mass}, g = {g}, softening = {softening}"))
            }
            5 => {
                // The stiffest blows up. Solids in an arena would rattle instead, for minutes.
                let stiffest = if collisions == "solid" { 10.0 } else { 1e5 };
                let stiffness = self.one_of(&[1.0, 30.0, stiffest], STIFFNESS);
                ("leash", format!("radius = {}, stiffness = {stiffness}", self.number(0.0, 2.0, LENGTH)))
            }
            6 => {
                let (rate, gm) = (self.number(0.0, 3.0, RATE), self.number(0.0, 2.0, [3, -2, 0, 0]));
                ("gas", format!("rate = {rate}, gm = {gm}, lag = 0.1"))
            }
            7 | 8 => ("gravity", format!("g = {}, {}", self.one_of(&[0.1, 1.0], GRAVITATION), self.mutual())),
            9 | 10 => {
                ("coulomb", format!("k = {}, {}", self.one_of(&[0.1, 1.0], [3, -2, 1, -2]), self.mutual()))
            }
            _ => {
                let (stiffness, damping) =
                    (self.number(5.0, 60.0, STIFFNESS), self.one_of(&[0.0, 2.0], RATE));
                let sticky = self.laws.one_in(2);
                ("contact", format!("stiffness = {stiffness}, damping = {damping}, sticky = {sticky}"))
            }
        };
        format!("type = {name:?}, {keys}")
    }

    fn center_on_one_mass(&mut self, forces: &mut Vec<String>) {
        forces.retain(|force| !force.contains("attractor"));
        let g = self.scaled(1.0, GRAVITATION);
        let central = match self.laws.one_in(3) {
            true => {
                let (at, mass) = (self.vector(1.0, LENGTH), self.one_of(&[0.5, 4.0, 300.0], MASS));
                format!(
                    "type = \"attractor\", at = {at}, mass = {mass}, g = {g}, softening = {}",
                    self.softening()
                )
            }
            false => format!("type = \"gravity\", g = {g}, {}", self.mutual()),
        };
        forces.insert(self.laws.below(forces.len() + 1), central);
    }

    /// Leaves what `radau` takes, and softens what would need millions of substeps.
    fn make_smooth(&mut self, forces: &mut Vec<String>, fixtures: &mut Vec<String>) {
        forces.retain(|force| !force.contains("contact") && !force.contains("leash"));
        let softened = format!("softening = {{ type = \"plummer\", length = {} }}", self.scaled(0.5, LENGTH));
        for force in forces {
            if let Some((keys, _)) = force.split_once("softening") {
                *force =
                    keys.replace("\"pyramid\"", "\"direct\"").replace("\"auto\"", "\"direct\"") + &softened;
            }
        }
        fixtures.retain(|line| line.starts_with("escape") || line.starts_with("emitters"));
    }

    /// They bring all to rest at the origin, through the tiniest numbers, in some 30 steps of an eighth.
    fn brakes(&self) -> [String; 2] {
        [
            format!("type = \"leash\", radius = 0, stiffness = {}", self.scaled(50.0, STIFFNESS)),
            format!("type = \"drag\", rate = {}", self.scaled(7.7, RATE)),
        ]
    }

    fn mutual(&mut self) -> String {
        let (solver, theta) = (self.laws.pick(&["auto", "pyramid"]), self.dice.pick(&[0.3, 0.7, 1.0]));
        let every = self.paces.as_mut().map_or(1, |paces| paces.pick(&[1, 1, 1, 2, 3]));
        format!("solver = {solver:?}, theta = {theta:?}, every = {every}, softening = {}", self.softening())
    }

    fn throng(&mut self) -> [String; 3] {
        let law = match self.laws.one_in(2) {
            true => format!("type = \"gravity\", g = {}", self.scaled(1e-4, GRAVITATION)),
            false => format!("type = \"coulomb\", k = {}", self.scaled(1e-4, [3, -2, 1, -2])),
        };
        let (tolerance, softening) = (self.laws.pick(&[1e-2, 1e-3, 1e-4]), self.softening());
        let force =
            format!("{law}, solver = \"multipole\", tolerance = {tolerance:?}, softening = {softening}");
        let mut rows: Vec<_> = (0..2100 + self.dice.below(200)).map(|_| self.grain(0.0)).collect();
        for _ in 0..self.dice.below(4) {
            let position = self.flatness.map(|flatness| self.between(-EXTENT, EXTENT) * flatness);
            let (mass, charge) = (self.scaled(1e5, MASS), self.scaled(-1e3, CHARGE));
            rows.push(format!("{}mass = {mass}, charge = {charge}", self.columns("", position, LENGTH)));
        }
        let escape = format!("escape = {{ radius = {} }}", self.one_of(&[3.0, 100.0], LENGTH));
        [format!("forces = {}", list([force])), escape, format!("[[bodies]]\nrows = {}", list(rows))]
    }

    fn softening(&mut self) -> String {
        let length = self.one_of(&[0.05, 0.5], LENGTH);
        match self.laws.pick(&["none", "floor", "ceiling", "plummer", "spline"]) {
            "none" => "{ type = \"none\" }".into(),
            "ceiling" => {
                format!("{{ type = \"floor\", length = {length}, ceiling = {} }}", self.scaled(1.0, LENGTH))
            }
            name => format!("{{ type = {name:?}, length = {length} }}"),
        }
    }

    fn fixtures(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        if self.laws.one_in(2) {
            let shape = match self.laws.one_in(2) {
                true => self.block([-EXTENT; 3], [EXTENT; 3]),
                false => self.ball(EXTENT, 1.5 * EXTENT),
            };
            lines.push(format!("arena = {{ {shape}, restitution = {:?} }}", self.share()));
        }
        if self.laws.one_in(3) {
            lines.push(format!("escape = {{ radius = {} }}", self.number(1.5, 4.0, LENGTH)));
        }
        if self.laws.one_in(2) {
            lines.push(format!("conductors = {}", list((0..=self.dice.below(4)).map(|_| self.conductor()))));
        }
        let recombine = if self.laws.one_in(3) { self.number(0.1, 1.0, LENGTH) } else { "0".into() };
        lines
            .push(format!("charges = {{ timeshare = {}, recombine = {recombine} }}", 1 + self.dice.below(4)));
        if self.laws.one_in(3) {
            let emitters = (0..=self.dice.below(2))
                .map(|_| format!("every = {}, body = {{ {} }}", 1 + self.dice.below(7), self.grain(0.25)));
            lines.push(format!("emitters = {}", list(emitters)));
        }
        lines
    }

    fn share(&mut self) -> f64 {
        self.dice.pick(&[0.0, 0.5, 0.9, 1.0])
    }

    fn block(&self, min: [f64; 3], max: [f64; 3]) -> String {
        format!("shape = \"box\", min = {}, max = {}", self.corner(min), self.corner(max))
    }

    fn ball(&mut self, least: f64, most: f64) -> String {
        let (center, radius) = (self.vector(1.0, LENGTH), self.number(least, most, LENGTH));
        format!("shape = \"ball\", center = {center}, radius = {radius}")
    }

    fn conductor(&mut self) -> String {
        let min = [0; 3].map(|_| self.between(-EXTENT, 0.5));
        let max = min.map(|least| least + self.dice.pick(&[0.001, 0.5, 2.0, 3.0]));
        let shape = if self.dice.one_in(2) { self.block(min, max) } else { self.ball(0.1, 1.5) };
        let speed = self.dice.pick(&[0.0, 2.0]);
        format!("{shape}, velocity = {}", self.vector(speed, SPEED))
    }

    fn collisions(&mut self, name: &str) -> Option<String> {
        let keys = match name {
            "" => return None,
            "solid" => {
                format!(
                    ", restitution = {:?}, bin = {}",
                    self.share(),
                    self.one_of(&[0.1, 1.0, 16.0], LENGTH)
                )
            }
            "curvy" => {
                let rules = self.laws.pick(&["conserving", "curls", "wezorek"]);
                let transfers =
                    ["linear", "inversion", "ratio", "stitched-angle", "stitched-sine", "stitched-root"];
                format!(", rules = {rules:?}, transfer = {:?}", self.laws.pick(&transfers))
            }
            _ => String::new(),
        };
        Some(format!("collisions = {{ type = {name:?}{keys} }}"))
    }

    fn rows(&mut self, has_solids: bool) -> Vec<String> {
        // A crowd fills several of the CPU's blocks, and has a GPU list its partners.
        let count = match self.dice.below(40) {
            0 => 250 + self.dice.below(250),
            1..=6 => self.dice.below(4),
            7..=12 => 40 + self.dice.below(60),
            _ => 4 + self.dice.below(30),
        };
        let solids = if count > 450 { 140 } else { (count / 2).min(16) };
        let mut rows = if has_solids { self.solids(solids) } else { Vec::new() };
        let size = if count < 40 { 0.25 } else { 0.0625 } * (self.dimensions - 1) as f64;
        while rows.len() < count {
            rows.insert(self.dice.below(rows.len() + 1), self.grain(size));
        }
        let mut id = self.dice.pick(&[0, 0, u32::MAX as usize - 3 * count - 200]);
        for row in &mut rows {
            *row += &format!(", id = {id}");
            id += 1 + self.dice.below(3);
        }
        rows
    }

    /// Each lies in a cell of its own, and may fill it.
    fn solids(&mut self, count: usize) -> Vec<String> {
        let cells_of = |side: usize| side.pow(self.dimensions as u32);
        let side = (2..).find(|&side| cells_of(side) > count + count / 2).unwrap();
        let (mut cells, half_cell): (Vec<_>, _) = ((0..cells_of(side)).collect(), EXTENT / side as f64);
        let solid = |_| {
            let cell = cells.swap_remove(self.dice.below(cells.len()));
            let center = |axis| (2 * (cell / side.pow(axis) % side) + 1) as f64 * half_cell - EXTENT;
            let half = [0; 3].map(|_| half_cell * self.dice.pick(&[1.0, 1.0, 0.5, 0.01]));
            self.columns("", [0, 1, 2].map(center), LENGTH)
                + &self.columns("h", half, LENGTH)
                + &self.traits()
        };
        (0..count).map(solid).collect()
    }

    fn grain(&mut self, size: f64) -> String {
        let extent = self.dice.pick(&[EXTENT, EXTENT, EXTENT, EXTENT, 1e-4]);
        let position = self.flatness.map(|flatness| self.between(-extent, extent) * flatness);
        let radius = self.one_of(&[0.0, 0.01, 0.5, 1.0, 1.0, 1.0, 2.0].map(|share| share * size), LENGTH);
        let turn = self.one_of(&[0.0, -0.0, 0.5, -3.0, 40.0], RATE);
        let tracer =
            self.tracers.as_mut().is_some_and(|tracers| tracers.one_in(if size > 0.0 { 3 } else { 40 }));
        format!(
            "{}radius = {radius}, turn = {turn}, tracer = {tracer}, {}",
            self.columns("", position, LENGTH),
            self.traits()
        )
    }

    fn traits(&mut self) -> String {
        let speed = self.dice.pick(&[0.0, 0.0, 1.0, 1.0, 1.0, 2.0, 2.0, 12.0]);
        let velocity = self.flatness.map(|flatness| self.between(-speed, speed) * flatness);
        let mass = self.one_of(&[1.0, 1.0, 1.0, 0.3, 2.0, 0.001, 50.0], MASS);
        let charge = self.one_of(&[0.0, -0.0, 1.0, -1.0, 1.0, -1.0, 0.3, -0.3], CHARGE);
        let fixed = self.dice.one_in(12);
        let kind = self.labels.as_mut().map_or(0, |labels| labels.pick(&[0, 1, 2, 255]));
        let velocity = self.columns("v", velocity, SPEED);
        format!("{velocity}mass = {mass}, charge = {charge}, fixed = {fixed}, kind = {kind}")
    }
}
