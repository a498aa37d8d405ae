//! `motes forces`.

use std::time::Instant;

use motes::files::{Output, check_output, write_accelerations};
use motes::{Error, Simulation};
use serde_json::json;

use crate::arguments::Forces;
use crate::console;

pub fn forces(Forces { source, out, placement }: &Forces) -> Result<(), Error> {
    let scene = source.load()?;
    check_output(out, Output::Accelerations, scene.inputs())?;
    let mut simulation = Simulation::builder(&scene).hardware(placement.hardware()).build()?;
    let start = Instant::now();
    let accelerations = simulation.accelerations()?;
    let seconds = start.elapsed().as_secs_f64();

    let bodies = &scene.state().bodies;
    if let Some((body, _)) =
        bodies.iter().zip(&accelerations).find(|(_, acceleration)| !acceleration.is_finite())
    {
        let cure = "give the force a softening, or set precision = \"f64\"";
        return Err(Error::run(format!("the force on body {} is too great to hold; {cure}", body.id)));
    }
    write_accelerations(out, scene.state(), &accelerations)?;
    let (count, backend, device) = (bodies.len(), simulation.backend(), simulation.device());
    if source.json {
        return console::print_json(
            &json!({ "bodies": count, "seconds": seconds, "backend": backend, "device": device }),
        );
    }
    console::note(format_args!(
        "wrote {}: {count} bodies, {:.3} ms on {device}",
        out.display(),
        1e3 * seconds
    ));
    Ok(())
}
