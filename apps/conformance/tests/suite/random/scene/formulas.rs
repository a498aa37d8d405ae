//! Adds formulas, forces of pairs and magnetic fields to a random scene.

use super::super::expression::Expression;
use super::{CHARGE, LENGTH, MASS, RATE, SPEED, Unit, Writer};

const ENERGY: Unit = [2, -2, 1, 0];
const FORCE: Unit = [1, -2, 1, 0];
const MAGNETIC_FIELD: Unit = [0, -1, 1, -1];

const OF_A_PLACE: [&str; 8] =
    ["(x / l)", "(y / l)", "(z / l)", "(mass / m)", "(charge / q)", "(radius / l)", "kind", "(t * w)"];
const OF_A_PAIR: [&str; 8] =
    ["(r / l)", "(r / l)", "(l / r)", "(mass1 / m)", "(charge2 / q)", "(radius1 / l)", "kind2", "(t * w)"];

impl Writer {
    pub(super) fn add_formulas(&mut self, integrator: &str, forces: &mut Vec<String>) {
        for _ in 0..=self.laws.below(3) {
            let force = self.formula(integrator != "radau");
            forces.insert(self.laws.below(forces.len() + 1), force);
        }
    }

    fn formula(&mut self, may_cut_off: bool) -> String {
        let (dimensions, moving) = (self.dimensions, [&OF_A_PLACE[..], &["(vx / v)", "(vy / v)"]].concat());
        // Radau follows each turn of the lightest body, and would halve its substeps without end at a jump.
        let field = if may_cut_off { 3.0 } else { 0.03 };
        let (head, names, count, unit) = match self.laws.below(if may_cut_off { 6 } else { 4 }) {
            0 if dimensions == 2 => {
                return format!(
                    "type = \"magnetic\", field = {}",
                    self.number(-field, field, MAGNETIC_FIELD)
                );
            }
            0 => return format!("type = \"magnetic\", field = {}", self.vector(field, MAGNETIC_FIELD)),
            1 => ("type = \"formula\", force".into(), &moving[..], dimensions, FORCE),
            2 => ("type = \"formula\", potential".into(), &OF_A_PLACE[..], 1, ENERGY),
            3 => (
                "type = \"formula\", magnetic_field".into(),
                &OF_A_PLACE[..],
                2 * dimensions - 3,
                MAGNETIC_FIELD,
            ),
            _ => (
                format!("type = \"pair\", cutoff = {}, potential", self.one_of(&[0.3, 0.9, 1.7], LENGTH)),
                &OF_A_PAIR[..],
                1,
                ENERGY,
            ),
        };
        let mut text = || match Expression::random(&mut self.laws, names, 3).text {
            _ if !may_cut_off => {
                format!("\"k * mass / m * sin(x / l + t * w) * cos({})\"", self.laws.pick(names))
            }
            text => format!("\"k * {text}\""),
        };
        let texts = if count == 1 {
            text()
        } else {
            format!("[{}]", Vec::from_iter((0..count).map(|_| text())).join(", "))
        };
        let units = [("l", LENGTH), ("m", MASS), ("q", CHARGE), ("v", SPEED), ("w", RATE)];
        let units = units.map(|(name, unit)| format!("{name} = {}", self.scaled(1.0, unit))).join(", ");
        format!("{head} = {texts}, parameters = {{ k = {}, {units} }}", self.number(-0.3, 0.3, unit))
    }
}
