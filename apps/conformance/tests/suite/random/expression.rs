//! Random formulas, and a check of their derivatives against the standard library's arithmetic.

use motes::glam::DVec3;
use motes::{Body, Formula, Precision, Scene, Simulation, measure};

use super::dice::Dice;
use super::seeds;

/// A formula's text, and its value given those of its names. That is NaN where it does not exist.
pub struct Expression {
    pub text: String,
    value: Value,
}

type Value = Box<dyn Fn(&[f64]) -> f64>;

type Function = (&'static str, fn(f64, f64, f64) -> f64);

const FUNCTIONS: &[Function] = &[
    ("(A + B)", |a, b, _| a + b),
    ("(A - B)", |a, b, _| a - b),
    ("(A * B)", |a, b, _| a * b),
    ("(A * B * A)", |a, b, _| a * b * a),
    ("(A / B)", |a, b, _| a / b),
    ("(-A)", |a, _, _| -a),
    ("(A^2)", |a, _, _| a * a),
    ("(A^-3)", |a, _, _| a.powi(-3)),
    ("(A^2.5)", |a, _, _| a.powf(2.5)),
    ("(A^-0.5)", |a, _, _| a.powf(-0.5)),
    ("(abs(A)^B)", |a, b, _| a.abs().powf(b)),
    ("sqrt(A)", |a, _, _| a.sqrt()),
    ("exp(A)", |a, _, _| a.exp()),
    ("ln(A)", |a, _, _| a.ln()),
    ("sin(A)", |a, _, _| a.sin()),
    ("cos(A)", |a, _, _| a.cos()),
    ("min(A, B)", |a, b, _| a.min(b)),
    ("max(A, B)", |a, b, _| a.max(b)),
    ("if(A < B, C, A)", |a, b, c| if a < b { c } else { a }),
    ("((A >= B) * C)", |a, b, c| if a >= b { c } else { 0.0 }),
];

impl Expression {
    pub fn random(dice: &mut Dice, names: &[&str], depth: usize) -> Self {
        if depth == 0 || dice.one_in(8) {
            let (place, constant) = (dice.below(names.len()), dice.pick(&[0.0, 1.0, 0.3, 2.0, 7.5]));
            return match dice.one_in(5) {
                true => Self { text: constant.to_string(), value: Box::new(move |_| constant) },
                false => Self { text: names[place].into(), value: Box::new(move |values| values[place]) },
            };
        }
        let ((form, function), parts) =
            (dice.pick(FUNCTIONS), [0; 3].map(|_| Self::random(dice, names, depth - 1)));
        let fill =
            |letter: char| "ABC".find(letter).map_or(letter.to_string(), |place| parts[place].text.clone());
        let text = form.chars().map(fill).collect();
        let value = move |values: &[f64]| {
            let [a, b, c] = [0, 1, 2]
                .map(|at| if form.contains(&"ABC"[at..=at]) { (parts[at].value)(values) } else { 0.0 });
            Some(function(a, b, c))
                .filter(|value| (value + a + b + c).is_finite() && value.abs() < 1e4)
                .unwrap_or(f64::NAN)
        };
        Self { text, value: Box::new(value) }
    }

    /// By central differences, unless it is not smooth there.
    fn slope(&self, values: &[f64], place: usize) -> Option<f64> {
        let at = |offset: f64| {
            let mut moved = values.to_vec();
            moved[place] += offset;
            (self.value)(&moved)
        };
        let [fine, coarse] = [1e-6, 1e-4].map(|step| (at(step) - at(-step)) / (2.0 * step));
        ((fine - coarse).abs() < 1e-5 * (1.0 + fine.abs())).then_some(fine)
    }
}

#[test]
fn forces_are_the_derivatives_of_their_potentials() {
    let (seeds, mut steep) = (seeds(0..4000), 0);
    for seed in seeds.clone() {
        let (dice, is_pair) = (&mut Dice::new(seed, 7), seed % 3 == 0);
        let values = [0; 4].map(|_| dice.between(if is_pair { 0.2 } else { -1.0 }, 2.0));
        let expression =
            Expression::random(dice, if is_pair { &["k", "r"] } else { &["k", "x", "y", "z"] }, 4);
        let (text, parameters) = (&expression.text, &[("k", values[0])]);
        let (formula, bodies) = match is_pair {
            true => (Formula::pair(text, 9.0, parameters), &[values[1] * DVec3::X, DVec3::ZERO][..]),
            false => (Formula::potential(text, parameters), &[DVec3::from_slice(&values[1..])][..]),
        };
        let builder = Scene::builder(0.1).dimensions(3).precision(Precision::F64).formula(&formula.unwrap());
        let energy = (expression.value)(&values);
        if energy.is_nan() {
            continue;
        }
        let scene = builder.bodies(bodies.iter().copied().map(Body::at)).build().unwrap();
        let found = measure::potential_energy(scene.state(), &scene.rules());
        assert!(
            is_pair || (found - energy).abs() <= 1e-8 * (1.0 + energy.abs()),
            "{text}: {found}, not {energy}"
        );
        let force = Simulation::new(&scene).unwrap().net_forces().unwrap()[0];
        for (axis, slope) in (0..3).filter_map(|axis| Some((axis, expression.slope(&values, 1 + axis)?))) {
            assert!(
                (force[axis] + slope).abs() < 1e-5 * (1.0 + slope.abs()),
                "seed {seed}, {text}: {force}, {slope}"
            );
            steep += usize::from(slope.abs() > 0.01);
        }
    }
    assert!(steep > seeds.count() / 3, "{steep}");
}
