//! `motes run`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use motes::glam::DVec3;
use motes::measure::Energies;
use motes::recording::{Recording, Session};
use motes::run::{Plan, Run};
use motes::{BackendKind, CustomForces, Error, Scene, Simulation, measure};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::electric::{self, Electric};
use super::rescue::{Backup, suspend};
use super::summary::Summary;
use super::watch::Watch;
use crate::arguments::{self, Source};
use crate::{console, launcher};

#[cfg(not(feature = "mpi"))]
pub fn run(arguments: &arguments::Run) -> Result<(), Error> {
    launcher::warning().iter().for_each(console::warn);
    run_alone(arguments)
}

/// Under an MPI launcher, only the first rank gets past the start.
#[cfg(feature = "mpi")]
pub fn run(arguments: &arguments::Run) -> Result<(), Error> {
    if launcher::ranks().is_none() {
        return run_alone(arguments);
    }
    let interrupted = catch_signals()?;
    let Some(cluster) = motes::cluster::Cluster::lead_until(Arc::clone(&interrupted))? else { return Ok(()) };
    launcher::check_found(cluster.ranks())?;
    let Source { scene: path, set, .. } = &arguments.source;
    if Recording::is_at(path) {
        return Err(Error::input("a recording cannot be spread over MPI ranks; run it as one process"));
    }
    let scene = arguments::load_by(path, set, |path, set| cluster.load(path, set))?;
    let traffic = || {
        let most = cluster.traffic();
        Some([most.bytes, most.messages, most.collectives])
    };
    run_scene(arguments, scene, || Ok(interrupted), &traffic)
}

fn run_alone(arguments: &arguments::Run) -> Result<(), Error> {
    if Recording::is_at(&arguments.source.scene) {
        return replay(arguments);
    }
    run_scene(arguments, arguments.source.load()?, catch_signals, &|| None)
}

/// On MPI ranks, gives the most bytes, messages and collective calls that any has received in its steps.
type Traffic<'a> = &'a dyn Fn() -> Option<[u64; 3]>;

fn run_scene(
    arguments: &arguments::Run,
    scene: Scene,
    catch_signals: impl FnOnce() -> Result<Arc<AtomicBool>, Error>,
    traffic: Traffic<'_>,
) -> Result<(), Error> {
    if arguments.strict && !scene.accuracy_warnings().is_empty() {
        return Err(Error::run(
            "the result would probably be wrong, as the warning says, and --strict is set",
        ));
    }
    let job = Job::new(arguments, &scene, plan(arguments, &scene))?;
    let simulation = Simulation::builder(&scene).hardware(arguments.placement.hardware()).build()?;
    // A second copy of a million bodies is 120 MB.
    drop(scene);
    let interrupted = catch_signals()?;
    let run = Run::start(simulation, job.plan.clone())?;
    let on_gpu = arguments.placement.hardware().backend == BackendKind::Gpu;
    let (mut backup, plan, name) = (Backup::default(), job.plan.clone(), job.name.clone());
    let outcome = job.carry_out(run, &interrupted, on_gpu.then_some(&mut backup), traffic);
    outcome.map_err(|error| backup.rescue(error, &plan, &name))
}

fn replay(arguments: &arguments::Run) -> Result<(), Error> {
    let Source { scene: path, set, .. } = &arguments.source;
    if !set.is_empty() {
        return Err(Error::input("--set cannot change a recording"));
    }
    let recording = Recording::read(path)?;
    recording.warning().iter().for_each(console::warn);
    let mut plan = plan(arguments, recording.scene());
    plan.inputs.push(path.clone());
    let job = Job {
        first_charge: None,
        warnings: recording.warning().into_iter().collect(),
        ..Job::new(arguments, recording.scene(), plan)?
    };
    let run = Run::replay(Session::replay(&recording, arguments.placement.hardware())?, job.plan.clone())?;
    // The recording is its own checkpoint, so Ctrl-C may simply end it.
    job.carry_out(run, &AtomicBool::new(false), None, &|| None)
}

/// What a run needs of its scene and its options, once both have been checked.
struct Job {
    name: String,
    plan: Plan,
    json: bool,
    watch: Option<Watch>,
    probes: Vec<DVec3>,
    /// Those at step 0, if the run begins later.
    first_energies: Option<Energies>,
    first_sources: usize,
    /// Those that have been shown before the run.
    warnings: Vec<String>,
    /// A recording may add and remove bodies, so its charge need not add up.
    first_charge: Option<f64>,
}

impl Job {
    fn new(arguments: &arguments::Run, scene: &Scene, plan: Plan) -> Result<Self, Error> {
        plan.check()?;
        let (json, state) = (arguments.source.json, scene.first_state());
        Ok(Self {
            name: scene.name().into(),
            json,
            watch: arguments.watch.map(|id| Watch::new(id, scene, json)).transpose()?,
            probes: electric::points(&arguments.probe, state.dimensions)?,
            first_energies: plan.resume.as_ref().map(|_| Energies::of(state, &scene.rules())),
            first_sources: super::summary::sources(state),
            warnings: scene.warnings().into(),
            plan,
            first_charge: Some(measure::total_charge(state)),
        })
    }

    fn carry_out(
        self,
        mut run: Run<impl CustomForces>,
        interrupted: &AtomicBool,
        mut backup: Option<&mut Backup>,
        traffic: Traffic<'_>,
    ) -> Result<(), Error> {
        let Self {
            name,
            plan,
            json,
            mut watch,
            probes,
            first_energies,
            first_sources,
            mut warnings,
            first_charge,
        } = self;
        let mut shown = 0;
        let first_step = step_of(&run);
        let bar = watch.is_none().then(|| console::progress_bar(first_step, plan.until));
        let files: Vec<&Path> = plan.outputs().collect();
        loop {
            for warning in &run.warnings()[shown..] {
                match &bar {
                    Some(bar) => bar.suspend(|| console::warn(warning)),
                    None => console::warn(warning),
                }
                shown += 1;
            }
            if let Some(watching) = &mut watch
                && !watching.show(run.simulation_mut())?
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
            backup.iter_mut().try_for_each(|backup| backup.refresh(&mut run, &plan))?;
            run.advance(if watch.is_some() { 1 } else { u64::MAX })?;
            bar.iter().for_each(|bar| bar.set_position(step_of(&run)));
        }
        drop(bar);

        let (steps_taken, seconds) = (step_of(&run) - first_step, run.stepping_time().as_secs_f64());
        let simulation = run.simulation();
        let (backend, device) = (simulation.backend(), simulation.device().to_owned());
        let (settings, ranks) = (simulation.settings().clone(), simulation.ranks());
        let outcome = run.conclude()?;
        outcome.warnings[shown..].iter().for_each(console::warn);
        warnings.extend(outcome.warnings);
        let (state, rules) = (&outcome.state, settings.rules());
        let summary = Summary {
            state,
            rules,
            first_energies: first_energies.unwrap_or(outcome.first_energies),
            energies: outcome.energies,
            first_sources,
            units: plan.units,
            electric: Electric::new(first_charge, state, &rules, &probes),
            steps_taken,
            seconds,
            backend,
            device,
            ranks,
            traffic: traffic(),
            files,
            warnings,
        };
        if json {
            console::print_json(&summary.json())
        } else if summary.files.contains(&Path::new("/dev/stdout")) {
            console::note(summary.text().trim_end());
            Ok(())
        } else {
            console::print(&summary.text())
        }
    }
}

fn step_of(run: &Run<impl CustomForces>) -> u64 {
    run.simulation().progress().step
}

fn plan(arguments: &arguments::Run, scene: &Scene) -> Plan {
    let own_picture = scene.picture().filter(|_| !arguments.no_png && !arguments.source.json);
    let mut plan = Plan::new(scene);
    plan.until = arguments.steps.unwrap_or(plan.until);
    plan.last_state.clone_from(&arguments.last_state);
    plan.picture = arguments.png.clone().or(own_picture.map(PathBuf::from));
    plan.trajectory.clone_from(&arguments.trajectory);
    plan.trajectory_every = arguments.every;
    plan.view.trails = arguments.trails.map_or(plan.view.trails, usize::from);
    plan.view.circles |= arguments.circles;
    plan.view.field |= arguments.field;
    plan.series.clone_from(&arguments.series);
    plan.plot.clone_from(&arguments.plot);
    plan.series_every = arguments.series_every;
    plan.log.clone_from(&arguments.log);
    plan.log_touches = arguments.log_touches;
    plan.clumps.clone_from(&arguments.clumps);
    plan.elements.clone_from(&arguments.elements);
    plan.eccentricity_plot.clone_from(&arguments.eccentricity_plot);
    plan.orbit_plot.clone_from(&arguments.orbit_plot);
    plan.followed.clone_from(&arguments.follow);
    plan.checkpoint.clone_from(&arguments.checkpoint);
    plan.checkpoint_every = arguments.checkpoint_every;
    plan.resume.clone_from(&arguments.resume);
    plan.strict = arguments.strict;
    plan
}

/// The flag is raised by Ctrl-C, and by the SIGTERM or SIGUSR1 of a scheduler. A second Ctrl-C ends the program at once.
fn catch_signals() -> Result<Arc<AtomicBool>, Error> {
    let raised = Arc::new(AtomicBool::new(false));
    let signals = [
        SIGINT,
        SIGTERM,
        #[cfg(unix)]
        signal_hook::consts::SIGUSR1,
    ];
    flag::register_conditional_default(SIGINT, Arc::clone(&raised))
        .and_then(|_| {
            signals.into_iter().try_for_each(|signal| flag::register(signal, Arc::clone(&raised)).map(drop))
        })
        .map_err(|error| Error::run(format!("cannot catch Ctrl-C: {error}")))?;
    Ok(raised)
}
