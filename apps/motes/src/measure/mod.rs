//! Measurements of a state, in `f64` whatever its precision. They never feed back into a run. Tracers count as
//! having no mass, so they add nothing to energies, momenta, centres or clumps.
//!
//! ```
//! use motes::{Scene, measure};
//!
//! let scene = Scene::parse("dt = 1\nbodies = [{ rows = [{ vx = 3, mass = 2 }] }]")?;
//! assert_eq!(measure::energy(scene.state(), &scene.rules()), 9.0);
//! # Ok::<(), motes::Error>(())
//! ```

mod charges;
mod clumps;
mod contacts;
mod elastic;
mod exact;
mod formulas;
mod mutual;
mod orbits;
pub(crate) mod pairs;
mod radii;
mod shear;
mod tiles;
mod totals;

use motes_core::glam::DVec3;
use motes_core::spin::inertia_factor;
use motes_core::{Body, Force, Kind, Rules};

pub use motes_core::charges::Probe;

pub use self::charges::{ChargeAccount, MetalPiece, charge_account, metal_pieces, probe};
pub use self::clumps::{Clump, Orbit, clump_labels, clump_labels_under, clumps};
pub(crate) use self::contacts::links;
pub use self::contacts::{WallForces, wall_forces};
pub use self::elastic::elastic_energy;
pub(crate) use self::orbits::central_mass;
pub use self::orbits::{elements, elements_about};
pub use self::radii::{density_center, half_mass_radius, lagrangian_radii};
pub use self::shear::{ShearFlow, shear_flow};
pub(crate) use self::totals::{Totals, gauges};

use crate::State;
use crate::settings::massive;
use crate::spread::{Alone, Question};
use crate::state::Part;

/// Makes a measurement that needs pairs of bodies, wherever those are.
fn ask(question: Question, state: &State, rules: &Rules<'_>) -> Vec<f64> {
    let own = &|visit: &mut dyn FnMut(&Body)| state.bodies.iter().for_each(visit);
    match &state.spread {
        Some(spread) => spread.answer(question, rules),
        None => answer(question, &Part { state, ghosts: &[], own, team: &Alone }, rules),
    }
}

/// One member's work on a question. All get the same answer, however many they are.
pub(crate) fn answer(question: Question, part: &Part<'_>, rules: &Rules<'_>) -> Vec<f64> {
    match question {
        Question::Squeeze => {
            vec![elastic::squeeze_of_bodies(part, rules), contacts::energy_of_springs(part, rules)]
        }
        Question::ContactStress => vec![shear::through_contacts(part, rules)],
        Question::DensityCenter => radii::densest_place(part).to_array().into(),
        Question::PairEnergy(place) | Question::MutualEnergy(place) => vec![match &rules.forces[place] {
            Force::Pair(law) => formulas::energy_of_pairs(part, rules, law),
            Force::Mutual(mutual) => mutual::energy(part, rules, mutual),
            _ => 0.0,
        }],
    }
}

/// The sum of the masses.
pub fn total_mass(state: &State) -> f64 {
    massive(state.list()).map(|body| body.mass).sum()
}

/// The sum of the charges.
pub fn total_charge(state: &State) -> f64 {
    state.each_body().map(|body| body.charge).sum()
}

/// The centre of mass, or the origin if there are no bodies.
pub fn center_of_mass(state: &State) -> DVec3 {
    let mass = total_mass(state);
    massive(state.list()).map(|body| body.position * (body.mass / mass)).sum()
}

/// The sum of m·v.
pub fn momentum(state: &State) -> DVec3 {
    massive(state.list()).map(|body| body.velocity * body.mass).sum()
}

/// The sum of r × m·v about the origin, and of the spins' I·ω. In two dimensions only z is not zero.
pub fn angular_momentum(state: &State) -> DVec3 {
    let of_body =
        |body: Body| body.position.cross(body.velocity) * body.mass + body.spin * inertia(state, &body);
    massive(state.list()).map(of_body).sum()
}

/// The sum of m·v²/2, and of the spins' I·ω²/2.
pub fn kinetic_energy(state: &State) -> f64 {
    let of_body = |body: Body| {
        0.5 * body.mass * body.velocity.length_squared()
            + 0.5 * inertia(state, &body) * body.spin.length_squared()
    };
    massive(state.list()).map(of_body).sum()
}

fn inertia(state: &State, body: &Body) -> f64 {
    inertia_factor(state.dimensions) * body.mass * body.radius * body.radius
}

/// The energy held by wind, weight, attractors, electric fields, leashes, gravity, Coulomb's law and the formulas
/// that are potentials. That of a pair counts from its value at the cutoff. That of
/// [squeezed contacts](elastic_energy), and of forces of your own, is left out.
///
/// Mutual forces are summed over all pairs up to 4,096 bodies, and beyond that by a tree, to about 1e-3. In a box
/// they include its share with the copies that pull, and in a shearing box the tide's m·Ω²(z² − 3x²)/2 is added.
pub fn potential_energy(state: &State, rules: &Rules<'_>) -> f64 {
    let tide = rules.boundary.and_then(|boundary| boundary.omega()).map_or(0.0, |omega| {
        let of_body = |body: Body| body.mass * (body.position.z.powi(2) - 3.0 * body.position.x.powi(2));
        0.5 * omega * omega * massive(state.list()).map(of_body).sum::<f64>()
    });
    let of_force = |(place, force): (usize, &Force)| match force.kind() {
        Kind::OneBody(law) => massive(state.list()).map(|body| law.physics().potential(&body)).sum(),
        Kind::Far(_) => ask(Question::MutualEnergy(place), state, rules)[0],
        Kind::Near(_) => 0.0,
        Kind::Formula(law) => formulas::energy(state, rules, law),
        Kind::Pair(_) => ask(Question::PairEnergy(place), state, rules)[0],
    };
    rules.forces.iter().enumerate().map(of_force).fold(tide, |sum, energy| sum + energy)
}

/// [Kinetic](kinetic_energy) and [potential](potential_energy) energy together.
pub fn energy(state: &State, rules: &Rules<'_>) -> f64 {
    kinetic_energy(state) + potential_energy(state, rules)
}

/// The energy of a state, in its parts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Energies {
    /// See [`kinetic_energy`].
    pub kinetic: f64,
    /// See [`potential_energy`].
    pub potential: f64,
    /// See [`elastic_energy`].
    pub elastic: f64,
}

impl Energies {
    /// Measures a state.
    pub fn of(state: &State, rules: &Rules<'_>) -> Self {
        Self {
            kinetic: kinetic_energy(state),
            potential: potential_energy(state, rules),
            elastic: elastic_energy(state, rules),
        }
    }

    /// The sum of all three, which stays where nothing dissipates or drives.
    pub fn total(&self) -> f64 {
        self.kinetic + self.potential + self.elastic
    }
}
