//! `motes collision`.

use motes::curvy::Twist;
use motes::files::{Output, check_output};
use motes::picture::Diagram;
use motes::{CurvyCollision, Error, Simulation};
use serde_json::json;

use super::summary::short;
use crate::arguments::Collision;
use crate::console;

pub fn collision(Collision { source, number, out }: &Collision) -> Result<(), Error> {
    let scene = source.load()?;
    out.iter().try_for_each(|out| check_output(out, Output::Plot, scene.inputs()))?;
    let found = find(&mut Simulation::new(&scene)?, number.get(), scene.steps())?;
    out.iter().try_for_each(|out| Diagram::new(&found).save(out))?;

    let CurvyCollision { step, ids, positions, exchange, .. } = found;
    let stages = [
        ("initial", exchange.initial),
        ("impulse", exchange.impulse),
        ("residual", exchange.residual),
        ("final", exchange.outgoing),
    ];
    if source.json {
        let positions = positions.map(|position| position.to_array());
        let mut object =
            json!({ "step": step, "ids": ids, "positions": positions, "shares": exchange.share });
        for (name, pair) in stages {
            object[name] =
                json!(pair.map(|twist| json!({ "velocity": twist.velocity.0, "turn": twist.turn })));
        }
        return console::print_json(&object);
    }
    let mut rows = vec![["vector", "puck", "vx", "vy", "turn"].map(String::from)];
    for (name, pair) in stages {
        for (id, Twist { velocity, turn, .. }) in ids.into_iter().zip(pair) {
            rows.push([name.into(), id.to_string(), short(velocity.x()), short(velocity.y()), short(turn)]);
        }
    }
    console::print(&format!("collision {number}, in step {step}\n{}", console::table(&rows)))
}

fn find(simulation: &mut Simulation, number: u64, steps: u64) -> Result<CurvyCollision, Error> {
    let mut seen = 0;
    loop {
        let collisions = simulation.step_to_curvy_collisions(steps - simulation.progress().step)?;
        if let Some((_, found)) = (seen + 1..).zip(&collisions).find(|&(place, _)| place == number) {
            return Ok(*found);
        }
        if collisions.is_empty() {
            return Err(Error::input(format!("there is no collision {number}: {steps} steps had {seen}")));
        }
        seen += collisions.len() as u64;
    }
}
