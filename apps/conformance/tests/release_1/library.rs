//! The library, from a scene to its files.

use std::error::Error;

use motes::files::{self, Checkpoint, Output, TableOptions, Trajectory};
use motes::glam::{DVec2, DVec3, dvec3};
use motes::picture::{self, Colouring, Diagram, Frame, Plot, Trails, View};
use motes::recording::{Action, Recording, Session, Stir};
use motes::run::{Plan, Run};
use motes::structures::{Bins, HashSearch};
use motes::{
    Arena, Attractor, BackendKind, Body, Builtin, Charges, Collisions, Column, Conductor, Contact, Curvy,
    CurvyRules, Drag, Electric, Emitter, ErrorKind, EventKind, Floor, Force, ForceLaw, Gas, Grade, Hardware,
    Instructions, Integrator, Leash, Mutual, Number, Particle, Plummer, Precision, Scene, Shape, Simulation,
    Softening, SofteningLaw, Solids, Solver, Spline, StateHash, Transfer, Vector, Weight, Wind, measure,
};

type Outcome = Result<(), Box<dyn Error>>;

struct Well(f64);

impl ForceLaw for Well {
    const NAME: &'static str = "well";

    fn force<N: Number, const D: usize>(&self, body: &Particle<N, D>, time: N) -> Vector<N, D> {
        let weight = N::parameter(self.0) * body.mass * time.smaller(N::constant(1.0));
        let pull = Plummer::new(0.5).pull(body.position.length_squared(), weight, Grade::Full);
        (-body.position * pull).only_if(body.charge.at_least(N::zero()))
    }
}

fn every_force() -> Result<Scene, motes::Error> {
    let (mut star, mut gravity) = (Attractor::new(DVec3::ZERO, 1.0), Mutual::gravity(0.01));
    star.softening = Softening::Floor(Floor::new(0.3, None));
    gravity.softening = Softening::Spline(Spline::new(0.2));
    (gravity.solver, gravity.theta) = (Solver::Pyramid, Some(0.5));
    let body = |index: u32| {
        let mut body = Body::at(dvec3(f64::from(index % 6), f64::from(index / 6), 1.0) * 0.3);
        (body.radius, body.charge) = (0.1, f64::from(index % 3) - 1.0);
        body
    };
    Scene::builder(0.005)
        .name("every force")
        .dimensions(3)
        .precision(Precision::F32)
        .steps(40)
        .bodies((0..30).map(body))
        .forces([
            Force::Wind(Wind::new(DVec3::X)),
            Force::Weight(Weight::new(DVec3::NEG_Z)),
            Force::Attractor(star),
            Force::Electric(Electric::new(DVec3::Y)),
            Force::Leash(Leash::new(1.0, 2.0)),
            Force::Drag(Drag::new(0.1)),
            Force::Gas(Gas::new(0.1, 1.0, 0.01)),
            Force::Mutual(gravity),
            Force::Mutual(Mutual::coulomb(0.01)),
            Force::Contact(Contact::new(1000.0, 0.0).with_restitution(0.5)),
        ])
        .edit_settings(|settings| {
            settings.integrator = Integrator::Euler;
            settings.arena = Some(Arena::new(Shape::Ball { center: DVec3::ZERO, radius: 9.0 }));
            settings.escape = Some(20.0);
            settings.conductors.push(Conductor::new(Shape::Box { min: DVec3::ZERO, max: DVec3::ONE }));
            settings.charges = Charges::DEFAULT;
            settings.emitters.push(Emitter::new(30, Body::at(DVec3::splat(3.0))));
        })
        .build()
}

#[test]
fn a_world_built_in_rust_keeps_its_bits_through_edits_and_moves() -> Outcome {
    let mut simulation = Simulation::builder(&every_force()?).custom_forces(Well(1.0)).threads(1).build()?;
    simulation.step(10)?;
    let (start, saved) = (simulation.save()?, simulation.checkpoint()?.to_bytes());
    simulation.step(5)?;
    simulation.resume(&Checkpoint::from_bytes(&saved)?)?;
    assert_eq!(simulation.hash()?, start.state().hash());

    let mut body = simulation.remove_body(3)?;
    Column::Vx.set(&mut body, 2.0)?;
    let id = simulation.add_body(body)?;
    simulation.custom_forces_mut().0 = 2.0;
    simulation.edit_settings(|settings| settings.dt = 0.004)?;
    let mut hardware = Hardware::from(BackendKind::Cpu);
    hardware.instructions = Some(Instructions::Scalar);
    for hardware in [BackendKind::Embedded.into(), BackendKind::Gpu.into(), hardware] {
        simulation.move_to(hardware)?;
        simulation.step(10)?;
    }
    assert_eq!((id, simulation.body_count(), simulation.progress().emitted), (30, 31, 1));
    assert_eq!(simulation.hash()?, StateHash(0xbfd2_f617_f8f7_c593));
    assert_eq!(simulation.remove_body(3).unwrap_err().kind(), ErrorKind::Input);
    assert!(!simulation.pyramid_cells()?.is_empty());
    assert_eq!(simulation.accelerations()?.len(), 31);
    simulation.restore(&start)?;
    assert_eq!(simulation.settings().dt, 0.005);
    Ok(())
}

#[test]
fn states_are_measured_drawn_and_written() -> Outcome {
    let (folder, scene) = (tempfile::tempdir()?, every_force()?);
    let (path, state, rules) = (|name| folder.path().join(name), scene.state(), &scene.rules());
    assert_eq!((measure::total_mass(state), measure::total_charge(state)), (30.0, 0.0));
    assert_eq!(measure::energy(state, rules), measure::potential_energy(state, rules));
    assert_eq!(measure::momentum(state) + measure::angular_momentum(state), DVec3::ZERO);
    assert!(measure::half_mass_radius(state) < measure::center_of_mass(state).length());
    assert_eq!(measure::metal_pieces(state, rules)[0].conductors, [0]);
    assert_eq!(measure::charge_account(0.0, state, rules).left, 0.0);
    assert!(measure::probe(state, rules, DVec3::splat(99.0)).field.distance(DVec3::Y) < 1e-3);
    assert!(!HashSearch::new(state, DVec3::ZERO, 4).cells.is_empty());
    files::write_clumps(path("clumps.csv"), &measure::clumps(state, rules))?;

    files::check_output(path("bodies.npy"), Output::State, &[])?;
    files::write_state(path("bodies.npy"), state)?;
    let table = files::read_table(path("bodies.npy"), &TableOptions::new(3))?;
    assert_eq!(table.bodies, state.bodies);
    let names: Vec<_> = table.columns.iter().map(|column| column.name()).collect();
    assert_eq!(names.join(" "), "id x y z vx vy vz mass radius charge turn hx hy hz fixed");

    let mut view = View::default();
    (view.width, view.colour, view.frame) =
        (64, Colouring::Charge, Some(Frame::new(DVec2::ZERO, DVec2::ONE)));
    let image = picture::draw_with_trails(state, rules, &view, &Trails::new(3))?;
    assert_eq!(image.pixels().len(), 64 * 64);
    let mut film = Trajectory::create(path("film.gif"), &view)?;
    film.write(state, rules)?;
    film.finish()?;
    assert!(Plot::new("title", "x", "y").line("one", [(0.0, 0.0), (1.0, 1.0)]).to_svg().contains("title"));
    Ok(())
}

#[test]
fn a_run_resumes_and_a_recording_replays() -> Outcome {
    let (folder, scene) = (tempfile::tempdir()?, Scene::load(Builtin::named("swarm")?.name)?);
    let mut plan = Plan::new(&scene);
    (plan.series, plan.checkpoint) = (Some(folder.path().join("a.csv")), Some(folder.path().join("saved")));
    for until in [5, 9] {
        plan.until = until;
        let mut run = Run::start(Simulation::new(&scene)?, plan.clone())?;
        while !run.is_done() {
            run.advance(u64::MAX)?;
        }
        assert_eq!(run.finish()?.progress.step, until);
        plan.resume.clone_from(&plan.checkpoint);
    }

    let mut session = Session::new(&scene, BackendKind::Cpu)?;
    let launch = Action::Launch { id: 1, velocity: DVec3::X, turn: 0.0, fixed: false };
    for action in [Action::Stir(Stir::new(DVec3::ZERO, 99.0, DVec3::X, 0.1)), launch, Action::Remove(2)] {
        session.apply(action)?;
        session.step(3)?;
    }
    let mut replay =
        Session::replay(&Recording::from_bytes(&session.recording()?.to_bytes())?, BackendKind::Embedded)?;
    replay.step(9)?;
    assert_eq!(replay.hash()?, session.hash()?);
    Ok(())
}

#[test]
fn collisions_are_reported() -> Outcome {
    let pair = |collisions, change: fn(&mut Body)| {
        let body = |side: f64| {
            let mut body = Body::at(DVec3::X * side);
            body.velocity.x = -side;
            change(&mut body);
            body
        };
        let scene = Scene::builder(0.01).bodies([-1.0, 1.0].map(body));
        Simulation::new(&scene.edit_settings(|settings| settings.collisions = Some(collisions)).build()?)
    };
    let [round, square]: [fn(&mut Body); 2] =
        [|body| body.radius = 0.5, |body| body.half = dvec3(0.5, 0.5, 0.0)];
    let mut curvy = Curvy::new(CurvyRules::Curls);
    curvy.transfer = Transfer::Linear;
    for (mut simulation, kind) in [
        (pair(Collisions::Merge, round)?, EventKind::Merge),
        (pair(Collisions::Solid(Solids::DEFAULT), square)?, EventKind::Impact),
    ] {
        simulation.keep_events(true);
        simulation.step(60)?;
        let event = simulation.take_events()[0];
        assert_eq!((event.kind, event.ids, event.speed), (kind, [0, 1], 2.0));
        assert!(!Bins::new(&simulation.body(0)?.unwrap(), &Solids::DEFAULT, 2, 1.0).spanned.is_empty());
    }
    let collisions = pair(Collisions::Curvy(curvy), round)?.step_to_curvy_collisions(60)?;
    assert_eq!(collisions[0].exchange.initial[0].velocity.x(), 1.0);
    assert!(Diagram::new(&collisions[0]).to_image().width() > 0);
    Ok(())
}
