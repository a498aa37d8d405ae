//! The contract of [`Accumulator`], in two dimensions.

use std::fmt::Debug;

use motes_core::backend::Accumulator;
use motes_core::glam::DVec3;
use motes_core::{Body, Contact, Force, Mutual, Plummer, Rules, Softening, Weight, Wind};

const WIND: DVec3 = DVec3::new(0.5, 0.25, 0.0);
const STIFFNESS: f64 = 8.0;
const DAMPING: f64 = 0.5;
const SOFTENING: f64 = 0.5;

const FORCES: [Force; 4] = {
    let mut gravity = Mutual::gravity(1.0);
    gravity.softening = Softening::Plummer(Plummer::new(SOFTENING));
    [
        Force::Wind(Wind::new(WIND)),
        Force::Mutual(gravity),
        Force::Contact(Contact::new(STIFFNESS, DAMPING)),
        Force::Weight(Weight::new(DVec3::NEG_Y)),
    ]
};

/// The rules that the forces come from.
pub const RULES: Rules<'static> = Rules::new(1.0, &FORCES);

#[derive(Clone, Copy, Debug)]
enum Call {
    /// Adds the force at this place in the rules.
    Add(usize),
    Spend(f64),
}

/// Some calls to make on a new accumulator.
#[derive(Debug)]
pub struct Script(&'static [Call]);

impl Script {
    /// Makes the calls.
    pub fn run<A: Accumulator<Error: Debug>>(&self, sums: &mut A, bodies: &mut A::Bodies) {
        for call in self.0 {
            match *call {
                Call::Add(place) => sums.add(bodies, &FORCES[place], &RULES).expect("there is room"),
                Call::Spend(dt) => sums.spend(bodies, dt),
            }
        }
    }

    fn expected(&self, bodies: &[Body]) -> Vec<Body> {
        let (mut bodies, mut sums) = (bodies.to_vec(), vec![DVec3::ZERO; bodies.len()]);
        for call in self.0 {
            match *call {
                Call::Add(place) => {
                    sums.iter_mut().zip(&bodies).for_each(|(sum, body)| *sum += force(place, body, &bodies));
                }
                Call::Spend(dt) => {
                    for (sum, body) in sums.iter_mut().zip(&mut bodies).filter(|(_, body)| !body.fixed) {
                        body.velocity += std::mem::take(sum) * dt / body.mass;
                    }
                }
            }
        }
        bodies
    }
}

/// Holds an accumulator to its contract. `rig` loads the bodies, runs the script and reads the bodies back.
pub fn check(mut rig: impl FnMut(&[Body], &Script) -> Vec<Body>) {
    use Call::{Add, Spend};
    let scripts = [
        Script(&[Spend(1.0)]),
        Script(&[Add(0), Add(1), Add(2), Add(3), Spend(0.5)]),
        Script(&[Add(2), Spend(0.25), Spend(1.0)]),
        Script(&[Add(3), Add(2), Add(1), Add(2), Add(1), Add(0), Add(0), Spend(0.125)]),
        Script(&[Add(1), Spend(0.5), Add(2), Spend(0.25), Add(2), Add(3), Spend(0.25)]),
    ];
    for bodies in [crate::crowd(1, 4.0), crate::crowd(300, 16.0)] {
        for script in &scripts {
            let (found, expected) = (rig(&bodies, script), script.expected(&bodies));
            assert_eq!(found.len(), expected.len(), "{script:?}");
            for (found, expected) in found.iter().zip(&expected) {
                let close =
                    found.velocity.distance(expected.velocity) <= 1e-4 * (1.0 + expected.velocity.length());
                assert!(close && found.position == expected.position, "{script:?}:\n{found:?}\n{expected:?}");
            }
        }
    }
}

/// The textbook form of the force at a place in [`FORCES`].
fn force(place: usize, body: &Body, bodies: &[Body]) -> DVec3 {
    let others = bodies.iter().filter(|other| other.position != body.position);
    match place {
        0 => WIND,
        1 => others.map(|other| gravity(body, other)).sum(),
        2 => others.map(|other| contact(body, other)).sum(),
        _ => DVec3::NEG_Y * body.mass,
    }
}

fn gravity(body: &Body, other: &Body) -> DVec3 {
    let offset = other.position - body.position;
    offset * body.mass * other.mass / (offset.length_squared() + SOFTENING * SOFTENING).powf(1.5)
}

fn contact(body: &Body, other: &Body) -> DVec3 {
    let (normal, distance) = (other.position - body.position).normalize_and_length();
    let overlap = body.radius + other.radius - distance;
    let reduced_mass =
        if other.fixed { body.mass } else { body.mass * other.mass / (body.mass + other.mass) };
    let push = STIFFNESS * overlap - DAMPING * (other.velocity - body.velocity).dot(normal);
    if overlap > 0.0 { -2.0 * reduced_mass * push * normal } else { DVec3::ZERO }
}
