//! One row of a time series.

use motes_core::glam::DVec3;
use motes_core::{Force, Rules};

use crate::State;

/// What a time series holds for one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Totals {
    /// Steps taken.
    pub step: u64,
    /// The step times `dt`.
    pub time: f64,
    /// How many bodies there are.
    pub bodies: usize,
    /// How many pairs of them overlap.
    pub contacts: u64,
    /// See [`kinetic_energy`](super::kinetic_energy).
    pub kinetic: f64,
    /// See [`potential_energy`](super::potential_energy).
    pub potential: f64,
    /// See [`elastic_energy`](super::elastic_energy).
    pub elastic: f64,
    /// The sum of m·v.
    pub momentum: DVec3,
    /// About the origin.
    pub angular_momentum: DVec3,
    flat: bool,
    /// Whether the world has contacts, and so a column for their energy.
    pub springy: bool,
    /// Whether it has a contact with no damping.
    pub undamped: bool,
}

impl Totals {
    /// Measures a state. `contacts` is its [`contact_count`](crate::Simulation::contact_count).
    pub fn of(state: &State, rules: &Rules<'_>, contacts: u64) -> Self {
        Self {
            step: state.progress.step,
            time: state.progress.step as f64 * rules.dt,
            bodies: state.body_count(),
            contacts,
            kinetic: super::kinetic_energy(state),
            potential: super::potential_energy(state, rules),
            elastic: super::elastic_energy(state, rules),
            momentum: super::momentum(state),
            angular_momentum: super::angular_momentum(state),
            flat: state.dimensions == 2,
            springy: rules.has_near_forces(),
            undamped: rules
                .forces
                .iter()
                .any(|force| matches!(force, Force::Contact(law) if law.damping == 0.0)),
        }
    }

    /// The same with or without the column `elastic`, for a file that keeps the columns that it began with.
    pub fn with_elastic(self, springy: bool) -> Self {
        Self { springy, ..self }
    }

    /// Names and values, without those that the world lacks.
    pub fn columns(&self) -> Vec<(&'static str, f64)> {
        let (p, l) = (self.momentum, self.angular_momentum);
        let all = [
            ("step", self.step as f64),
            ("time", self.time),
            ("bodies", self.bodies as f64),
            ("contacts", self.contacts as f64),
            ("energy", self.kinetic + self.potential),
            ("kinetic", self.kinetic),
            ("potential", self.potential),
            ("px", p.x),
            ("py", p.y),
            ("pz", p.z),
            ("lx", l.x),
            ("ly", l.y),
            ("lz", l.z),
            ("elastic", self.elastic),
        ];
        let exists = |name: &str| match name {
            "pz" | "lx" | "ly" => !self.flat,
            "elastic" => self.springy,
            _ => true,
        };
        // An empty sum is −0.
        all.into_iter().filter(|(name, _)| exists(name)).map(|(name, value)| (name, value + 0.0)).collect()
    }
}

/// The further columns of a world with walls, friction or a box: the force on each wall, and the flow of a shear.
pub fn gauges(state: &State, rules: &Rules<'_>) -> Vec<(String, f64)> {
    if !rules.is_granular() {
        return Vec::new();
    }
    let components = |name: String, vector: DVec3| {
        let axes = ["x", "y", "z"].into_iter().zip(vector.to_array()).take(state.dimensions);
        axes.map(move |(axis, value)| (format!("{name}{axis}"), value + 0.0))
    };
    let forces = super::wall_forces(state, rules);
    let walls = forces.walls.iter().enumerate().map(|(index, &force)| (format!("wall{index}_f"), force));
    let all = forces.arena.map(|force| ("arena_f".into(), force)).into_iter().chain(walls);
    let mut gauges: Vec<_> = all.flat_map(|(name, force)| components(name, force)).collect();
    if let Some(flow) = super::shear_flow(state, rules) {
        gauges.extend(components("dispersion_".into(), flow.dispersion));
        let stresses =
            [("kinetic", flow.kinetic_stress), ("contact", flow.contact_stress), ("far", flow.far_stress)];
        gauges.extend(stresses.map(|(name, stress)| (format!("stress_{name}"), stress + 0.0)));
    }
    gauges
}
