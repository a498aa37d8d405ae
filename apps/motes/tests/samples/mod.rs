//! Each declared force, with no field at its default.

use motes::glam::DVec3;
use motes::{Body, Column, Force, Formula, Scene, SceneBuilder};
use motes_core::declare::{Choice, Declared, Slot, Structure};

/// Numbers rise from one field to the next and stay below 1, which suits every relation but that of a tolerance.
fn fill(structure: &mut dyn Structure, next: &mut f64) {
    for (index, field) in structure.form().fields.iter().enumerate() {
        fill_slot(structure.field(index), next);
        if let ("tolerance", Slot::Number(tolerance)) = (field.key, structure.field(index)) {
            *tolerance *= 0.01;
        }
    }
}

fn fill_slot(slot: Slot<'_>, next: &mut f64) {
    *next += 0.07 * (1.0 - *next);
    match slot {
        Slot::Number(number) => *number = *next,
        Slot::Vector(vector) => *vector = DVec3::new(0.5, -0.25, 0.75) * *next,
        Slot::Flag(flag) => *flag = !*flag,
        Slot::Whole(whole) => whole.set(whole.get() + 3),
        Slot::Body(_) => {}
        Slot::Optional(option) => fill_slot(option.fill(), next),
        Slot::Structure(structure) => fill(structure, next),
        Slot::Choice(choice) => {
            choice.choose(&choice.variants()[1]);
            choice.content().into_iter().for_each(|content| fill(content, next));
        }
    }
}

pub fn forces() -> Vec<Force> {
    let sample = |variant| {
        let mut force = Force::BLANK;
        force.choose(variant);
        fill(force.content().unwrap(), &mut 0.2);
        force
    };
    Force::BLANK.variants().iter().map(sample).collect()
}

/// Those that need no formula.
pub fn plain_forces() -> Vec<Force> {
    forces().into_iter().filter(|force| !matches!(force, Force::Formula(_) | Force::Pair(_))).collect()
}

fn formulas() -> [Formula; 4] {
    [
        Formula::force(&["-k * x", "sin(t)", "1e-7 / 3"], &[("k", 0.1)]),
        Formula::potential("kind * exp(-a * z) +\n\tb * y^2", &[("a", -0.3), ("b", 2.0)]),
        Formula::magnetic_field(&["0", "z", "y"], &[]),
        Formula::pair("charge1 * mass2 / r", 4.0, &[]),
    ]
    .map(Result::unwrap)
}

/// A round body with every column in use.
pub fn body() -> Body {
    let mut body = Body::default();
    for (&column, index) in Column::ALL
        .iter()
        .zip(0..)
        .filter(|(column, _)| column.name() != "id" && !["hx", "hy", "hz"].contains(&column.name()))
    {
        let values = [0.3 + 0.1 * f64::from(index), 7.0, 1.0];
        assert!(values.into_iter().any(|value| column.set(&mut body, value).is_ok()), "{column}");
    }
    body
}

/// A world in three dimensions with all of those forces, which has that body and emits it too.
pub fn scene() -> Scene {
    let builder = Scene::builder(0.001).dimensions(3).steps(3).bodies([Body::default(), body()]);
    let builder = formulas().iter().fold(builder.forces(plain_forces()), SceneBuilder::formula);
    builder.edit_settings(|settings| settings.emitters.push(motes::Emitter::new(2, body()))).build().unwrap()
}
