//! `motes run`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use motes::run::{Plan, Run};
use motes::{Error, Scene, Settings, Simulation, measure};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::summary::Summary;
use super::watch::Watch;
use crate::{arguments, console};

pub fn run(arguments: &arguments::Run) -> Result<(), Error> {
    let json = arguments.source.json;
    let scene = arguments.source.load()?;
    let plan = plan(arguments, &scene);
    plan.check()?;
    let (name, first_energy) = (scene.name().to_owned(), measure::energy(scene.state(), &scene.rules()));
    let mut watch = arguments.watch.map(|id| Watch::new(id, &scene, json)).transpose()?;
    let simulation = Simulation::builder(&scene).hardware(arguments.placement.hardware()).build()?;
    // A second copy of a million bodies is 120 MB.
    drop(scene);

    let interrupted = catch_signals()?;
    let mut run = Run::start(simulation, plan.clone())?;
    run.warnings().iter().for_each(console::warn);
    let first_step = run.step();
    let bar = watch.is_none().then(|| console::progress_bar(first_step, plan.until));
    let files = [&plan.last_state, &plan.trajectory, &plan.checkpoint, &plan.picture];
    let files: Vec<&Path> = files.into_iter().filter_map(Option::as_deref).collect();
    loop {
        if let Some(watching) = &mut watch
            && !watching.show(run.simulation())?
        {
            if files.is_empty() {
                return Ok(());
            }
            watch = None;
        }
        if run.is_done() {
            break;
        }
        if interrupted.load(Ordering::Relaxed) {
            return Err(suspend(&mut run, &plan, &name));
        }
        run.advance(if watch.is_some() { 1 } else { u64::MAX })?;
        bar.iter().for_each(|bar| bar.set_position(run.step()));
    }
    drop(bar);

    let (steps_taken, seconds) = (run.step() - first_step, run.stepping_time().as_secs_f64());
    let simulation = run.simulation();
    let (backend, device) = (simulation.backend(), simulation.device().to_owned());
    let settings = Settings::from(simulation.rules());
    let state = run.finish()?;
    let rules = settings.rules();
    let summary =
        Summary { state: &state, rules, first_energy, steps_taken, seconds, backend, device, files };
    if json {
        console::print_json(&summary.json())
    } else if summary.files.contains(&Path::new("/dev/stdout")) {
        console::note(summary.text().trim_end());
        Ok(())
    } else {
        console::print(&summary.text())
    }
}

fn plan(arguments: &arguments::Run, scene: &Scene) -> Plan {
    let own_picture = scene.picture().filter(|_| !arguments.no_png && !arguments.source.json);
    let mut plan = Plan::new(scene);
    plan.until = arguments.steps.unwrap_or(plan.until);
    plan.last_state.clone_from(&arguments.last_state);
    plan.picture = arguments.png.clone().or(own_picture.map(PathBuf::from));
    plan.trajectory.clone_from(&arguments.trajectory);
    plan.every = arguments.every;
    plan.checkpoint.clone_from(&arguments.checkpoint);
    plan.checkpoint_every = arguments.checkpoint_every;
    plan.resume.clone_from(&arguments.resume);
    plan
}

/// The flag is raised by Ctrl-C or SIGTERM. A second Ctrl-C ends the program at once.
fn catch_signals() -> Result<Arc<AtomicBool>, Error> {
    let raised = Arc::new(AtomicBool::new(false));
    flag::register_conditional_default(SIGINT, Arc::clone(&raised))
        .and_then(|_| flag::register(SIGINT, Arc::clone(&raised)))
        .and_then(|_| flag::register(SIGTERM, Arc::clone(&raised)))
        .map_err(|error| Error::run(format!("cannot catch Ctrl-C: {error}")))?;
    Ok(raised)
}

/// Saves an interrupted run, and says how to carry it on.
fn suspend(run: &mut Run, plan: &Plan, name: &str) -> Error {
    let path = plan.checkpoint.clone().unwrap_or_else(|| {
        let mut path = PathBuf::from(format!("{name}.checkpoint"));
        let mut number = 1;
        while path.exists() {
            number += 1;
            path = format!("{name}-{number}.checkpoint").into();
        }
        path
    });
    let step = run.step();
    Error::run(match run.write_checkpoint(&path) {
        Ok(()) => format!("interrupted at step {step}; to carry on, add --resume {}", path.display()),
        Err(error) => format!("interrupted at step {step}, and not saved: {error}"),
    })
}
