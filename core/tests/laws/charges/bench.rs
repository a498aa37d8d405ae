//! The bodies, metal and forces that these tests share.

use motes_core::glam::DVec3;
use motes_core::{Body, Conductor, Force, Mutual, Plummer, Rules, Shape, Softening};

pub fn xy(x: f64, y: f64) -> DVec3 {
    DVec3::new(x, y, 0.0)
}

pub fn charge(position: DVec3, charge: f64) -> Body {
    let mut body = Body::at(position);
    body.charge = charge;
    body
}

/// A unit charge on the move.
pub fn shot(position: DVec3, velocity: DVec3) -> Body {
    let mut body = charge(position, 1.0);
    body.velocity = velocity;
    body
}

/// Coulomb's law with Plummer softening.
pub fn softened(k: f64, length: f64) -> Force {
    let mut law = Mutual::coulomb(k);
    law.softening = Softening::Plummer(Plummer::new(length));
    Force::Mutual(law)
}

pub fn ball(center: DVec3, radius: f64) -> Conductor {
    Conductor::new(Shape::Ball { center, radius })
}

pub fn slab(min: DVec3, max: DVec3) -> Conductor {
    Conductor::new(Shape::Box { min, max })
}

pub fn moving(mut conductor: Conductor, velocity: DVec3) -> Conductor {
    conductor.velocity = velocity;
    conductor
}

/// Two discs joined by a bar.
pub fn dumbbell() -> [Conductor; 3] {
    [ball(xy(0.0, 0.0), 1.0), slab(xy(0.5, -0.2), xy(3.5, 0.2)), ball(xy(4.0, 0.0), 1.0)]
}

pub fn with_metal<'a>(mut rules: Rules<'a>, conductors: &'a [Conductor]) -> Rules<'a> {
    rules.conductors = conductors;
    rules
}

#[track_caller]
pub fn assert_near(got: DVec3, want: DVec3, within: f64) {
    assert!(got.distance(want) <= within, "got {got}, want {want} within {within}");
}
