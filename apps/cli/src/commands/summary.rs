//! What a run says when it ends.

use std::path::Path;

use motes::glam::DVec3;
use motes::measure::{self, Energies, WallForces};
use motes::{Force, Rules, State, Summation, Units};
use serde_json::{Value, json};

use super::electric::Electric;
use crate::console;

/// The shares of the mass that the Lagrangian radii hold.
const SHARES: [f64; 5] = [0.1, 0.25, 0.5, 0.75, 0.9];

pub struct Summary<'a> {
    pub state: &'a State,
    pub rules: Rules<'a>,
    /// At step 0.
    pub first_energies: Energies,
    pub energies: Energies,
    /// The bodies at step 0.
    pub first_sources: usize,
    pub units: Option<Units>,
    pub electric: Electric,
    /// Fewer than the state's if the run was resumed.
    pub steps_taken: u64,
    pub seconds: f64,
    pub backend: &'static str,
    pub device: String,
    pub ranks: usize,
    /// Bytes, messages and collective calls, if it ran on MPI.
    pub traffic: Option<[u64; 3]>,
    pub files: Vec<&'a Path>,
    pub warnings: Vec<String>,
}

impl Summary<'_> {
    pub fn json(&self) -> Value {
        let state = self.state;
        let center = measure::density_center(state);
        let radii = measure::lagrangian_radii(state, center, &SHARES);
        let mut object = json!({
            "steps": state.progress.step,
            "bodies": state.body_count(),
            "hash": state.hash().to_string(),
            "backend": self.backend,
            "device": self.device,
            "ranks": self.ranks,
            "seconds": self.seconds,
            "time": self.time(),
            "energy": free(self.energies),
            "initial_energy": free(self.first_energies),
            "elastic_energy": self.energies.elastic,
            "initial_elastic_energy": self.first_energies.elastic,
            "momentum": self.momentum(),
            "angular_momentum": self.angular_momentum(),
            "half_mass_radius": measure::half_mass_radius(state),
            "density_center": components(center, state.dimensions),
            "lagrangian_radii": SHARES.iter().map(f64::to_string).zip(radii).collect::<Value>(),
            "solver": self.solver(),
            "warnings": self.warnings,
            "removed": self.removed(),
            "stalled": state.progress.stalled,
        });
        for (name, count) in self.tallies() {
            object[name] = count.into();
        }
        if let Some([bytes, messages, collectives]) = self.traffic {
            object["traffic"] = json!({ "bytes": bytes, "messages": messages, "collectives": collectives });
        }
        if let Some([length, mass, time]) = self.units.map(|units| units.names()) {
            object["units"] = json!({ "length": length, "mass": mass, "time": time });
        }
        if let Some(WallForces { walls, arena, .. }) = self.wall_forces() {
            object["wall_forces"] =
                walls.into_iter().map(|force| components(force, state.dimensions)).collect();
            if let Some(force) = arena {
                object["arena_force"] = components(force, state.dimensions).into();
            }
        }
        self.electric.add_to(&mut object);
        object
    }

    pub fn text(&self) -> String {
        let state = self.state;
        let tallies = self.tallies().into_iter().filter(|&(_, count)| count > 0);
        let tallies: String = tallies.map(|(name, count)| format!("; {count} {name}")).collect();
        let pace = 1e3 * self.seconds / self.steps_taken.max(1) as f64;
        let unit = |powers| self.units.map(|units| format!(" {}", units.label(powers))).unwrap_or_default();
        let change = |of: fn(Energies) -> f64| {
            format!(
                "{}{}, from {}",
                short(of(self.energies)),
                unit([2, 1, -2]),
                short(of(self.first_energies))
            )
        };
        let mut rows = vec![
            ("steps", format!("{}, to time {}{}", state.progress.step, short(self.time()), unit([0, 0, 1]))),
            ("bodies", format!("{}, with {} removed{tallies}", state.body_count(), self.removed())),
            ("hash", state.hash().to_string()),
            ("energy", change(free)),
        ];
        if self.rules.forces.iter().any(|force| matches!(force, Force::Contact(_))) {
            rows.push(("with contacts", change(|energies| energies.total())));
        }
        rows.push(("momentum", list(&self.momentum()) + &unit([1, 1, -1])));
        rows.push(("angular momentum", list(&self.angular_momentum()) + &unit([2, 1, -1])));
        if let Some(WallForces { walls, arena, .. }) = self.wall_forces() {
            let force = |force: DVec3| list(&components(force, state.dimensions)) + &unit([1, 1, -2]);
            rows.extend(arena.map(|arena| ("force on", format!("the arena: {}", force(arena)))));
            let each = walls.into_iter().enumerate();
            rows.extend(each.map(|(index, wall)| ("force on", format!("wall {index}: {}", force(wall)))));
        }
        rows.extend(self.electric.rows());
        rows.extend(self.solver().map(|solver| ("solver", solver)));
        rows.extend([
            ("backend", format!("{}: {}", self.backend, self.device)),
            ("stepping", format!("{:.3} s, {pace:.3} ms a step", self.seconds)),
        ]);
        if state.progress.stalled > 0 {
            rows.push((
                "stalled",
                format!(
                    "{} times a group of solids ran out of impacts and stopped short; shorten dt",
                    state.progress.stalled
                ),
            ));
        }
        rows.extend(self.files.iter().map(|path| ("wrote", path.display().to_string())));
        console::table(&rows.into_iter().map(|(label, value)| [label.into(), value]).collect::<Vec<_>>())
    }

    /// A world of release 1 keeps the summary that it had.
    fn wall_forces(&self) -> Option<WallForces> {
        let has_walls = !self.rules.walls.is_empty() || self.rules.arena.is_some();
        (has_walls && self.rules.is_granular()).then(|| measure::wall_forces(self.state, &self.rules))
    }

    /// How gravity and Coulomb's law were summed. A solver may have changed its way with the number of bodies.
    fn solver(&self) -> Option<String> {
        let mut names = Vec::new();
        for force in self.rules.forces {
            let Force::Mutual(mutual) = force else { continue };
            for count in [self.first_sources, sources(self.state)] {
                let name = match mutual.solver.choose(count) {
                    Summation::Direct => "direct",
                    Summation::Pyramid => "pyramid",
                    Summation::Multipole => "multipole",
                };
                names.extend(Some(name).filter(|name| !names.contains(name)));
            }
        }
        (!names.is_empty()).then(|| names.join(" and "))
    }

    fn time(&self) -> f64 {
        self.state.progress.step as f64 * self.rules.dt
    }

    fn removed(&self) -> u64 {
        let progress = self.state.progress;
        progress.escaped + progress.recombined + progress.merged
    }

    fn tallies(&self) -> [(&'static str, u64); 4] {
        let progress = self.state.progress;
        [
            ("escaped", progress.escaped),
            ("recombined", progress.recombined),
            ("merged", progress.merged),
            ("emitted", progress.emitted),
        ]
    }

    fn momentum(&self) -> Vec<f64> {
        components(measure::momentum(self.state), self.state.dimensions)
    }

    /// In a plane it has only one component.
    fn angular_momentum(&self) -> Vec<f64> {
        let vector = measure::angular_momentum(self.state);
        if self.state.dimensions == 2 { vec![vector.z] } else { components(vector, 3) }
    }
}

/// What `measure::energy` gives: all but that of squeezed contacts.
fn free(energies: Energies) -> f64 {
    energies.kinetic + energies.potential
}

pub fn components(vector: DVec3, dimensions: usize) -> Vec<f64> {
    vector.to_array()[..dimensions].into()
}

/// To seven significant digits, with an exponent only where that is shorter.
pub fn short(value: f64) -> String {
    let rounded = format!("{value:.6e}").parse().unwrap_or(value) + 0.0;
    if rounded == 0.0 || (1e-4..1e7).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

pub fn list(values: &[f64]) -> String {
    values.iter().map(|&value| short(value)).collect::<Vec<_>>().join(", ")
}

/// How many bodies pull on others.
pub fn sources(state: &State) -> usize {
    state.each_body().filter(|body| !body.tracer).count()
}
