//! `--watch`: one body's numbers at each step, as a table that other programs can read.

use motes::glam::DVec3;
use motes::{CustomForces, Error, Scene, Simulation};

use super::summary::{components, short};
use crate::console;

pub struct Watch {
    id: u32,
    dimensions: usize,
    /// Standard output is kept for the JSON object.
    json: bool,
    /// Whether a row has been shown, and whether the last step had one.
    seen: bool,
    present: bool,
}

impl Watch {
    pub fn new(id: u32, scene: &Scene, json: bool) -> Result<Self, Error> {
        let state = scene.first_state();
        let may_come = id >= state.progress.next_id && !scene.rules().emitters.is_empty();
        if !may_come && !state.has_body(id) {
            return Err(Error::input(format!("--watch {id}: the scene has no body with that id")));
        }
        Ok(Self { id, dimensions: state.dimensions, json, seen: false, present: false })
    }

    /// Says whether anyone is still reading.
    pub fn show(&mut self, simulation: &mut Simulation<impl CustomForces>) -> Result<bool, Error> {
        let (mut index, mut found) = (0, None);
        simulation.for_each_body(|body| {
            index += usize::from(body.id < self.id);
            found = found.or((body.id == self.id).then_some(*body));
        })?;
        let step = simulation.progress().step;
        let was_present = std::mem::replace(&mut self.present, found.is_some());
        let Some(body) = found else {
            if was_present {
                console::note(format_args!("body {} was removed in step {step}", self.id));
            }
            return Ok(true);
        };
        let (mut places, mut force) = (0.., DVec3::ZERO);
        simulation.for_each_net_force(&mut |each| {
            if places.next() == Some(index) {
                force = each;
            }
        })?;
        let acceleration = if body.fixed { DVec3::ZERO } else { force / body.mass };
        let mut text = String::new();
        if !std::mem::replace(&mut self.seen, true) {
            let axes = |prefix| {
                ["x", "y", "z"][..self.dimensions].iter().map(|axis| format!("{prefix}{axis}")).collect()
            };
            text += &row("step", &[axes("f"), axes("a"), vec!["speed".into()], axes("")]);
        }
        let numbers = |vector| components(vector, self.dimensions).into_iter().map(short).collect();
        let speed = vec![short(body.velocity.length())];
        text +=
            &row(&step.to_string(), &[numbers(force), numbers(acceleration), speed, numbers(body.position)]);
        if self.json {
            console::note(text.trim_end());
            return Ok(true);
        }
        console::offer(&text)
    }
}

fn row(step: &str, groups: &[Vec<String>]) -> String {
    let cells: String = groups.iter().flatten().map(|cell| format!(" {cell:>13}")).collect();
    format!("{step:>8}{cells}\n")
}
