//! What a run says when it ends.

use std::path::Path;

use motes::glam::DVec3;
use motes::{Rules, State, measure};
use serde_json::{Value, json};

use super::electric::Electric;
use crate::console;

pub struct Summary<'a> {
    pub state: &'a State,
    pub rules: Rules<'a>,
    /// The energy at step 0.
    pub first_energy: f64,
    pub electric: Electric,
    /// Fewer than the state's if the run was resumed.
    pub steps_taken: u64,
    pub seconds: f64,
    pub backend: &'static str,
    pub device: String,
    pub files: Vec<&'a Path>,
}

impl Summary<'_> {
    pub fn json(&self) -> Value {
        let state = self.state;
        let mut object = json!({
            "steps": state.progress.step,
            "bodies": state.bodies.len(),
            "hash": state.hash().to_string(),
            "backend": self.backend,
            "device": self.device,
            "seconds": self.seconds,
            "time": self.time(),
            "energy": measure::energy(state, &self.rules),
            "initial_energy": self.first_energy,
            "momentum": self.momentum(),
            "angular_momentum": self.angular_momentum(),
            "half_mass_radius": measure::half_mass_radius(state),
            "removed": self.removed(),
            "stalled": state.progress.stalled,
        });
        for (name, count) in self.tallies() {
            object[name] = count.into();
        }
        self.electric.add_to(&mut object);
        object
    }

    pub fn text(&self) -> String {
        let state = self.state;
        let tallies = self.tallies().into_iter().filter(|&(_, count)| count > 0);
        let tallies: String = tallies.map(|(name, count)| format!("; {count} {name}")).collect();
        let pace = 1e3 * self.seconds / self.steps_taken.max(1) as f64;
        let energy = measure::energy(state, &self.rules);
        let mut rows = vec![
            ("steps", format!("{}, to time {}", state.progress.step, short(self.time()))),
            ("bodies", format!("{}, with {} removed{tallies}", state.bodies.len(), self.removed())),
            ("hash", state.hash().to_string()),
            ("energy", format!("{}, from {}", short(energy), short(self.first_energy))),
            ("momentum", list(&self.momentum())),
            ("angular momentum", list(&self.angular_momentum())),
        ];
        rows.extend(self.electric.rows());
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
