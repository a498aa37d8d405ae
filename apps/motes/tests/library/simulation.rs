//! Editing, saving and moving a running simulation.

use motes::files::Checkpoint;
use motes::glam::DVec3;
use motes::{
    BackendKind, Body, ErrorKind, Force, ForceLaw, Number, Particle, Scene, Simulation, Vector, Wind,
};

use crate::{assert_near, assert_says, scene};

/// A push along x that grows with time.
struct Ramp(f64);

impl ForceLaw for Ramp {
    const NAME: &'static str = "ramp";

    fn force<N: Number, const D: usize>(&self, _body: &Particle<N, D>, time: N) -> Vector<N, D> {
        Vector::parameter(DVec3::X * self.0) * time
    }
}

/// Dense enough that grains touch from the start.
pub fn cloud() -> Scene {
    Scene::load_with("dust-cloud", &["bodies.0.count=100", "bodies.0.cover=0.5"]).unwrap()
}

fn one_body() -> Scene {
    scene("dt = 0.125\nintegrator = 'leapfrog'\nbodies = [{ rows = [{ mass = 2 }] }]")
}

#[test]
fn a_rollback_repeats_the_same_bits() {
    let scene = cloud();
    let mut simulation = Simulation::new(&scene).unwrap();
    assert_eq!(&simulation.state().unwrap(), scene.state());
    let mut saved = simulation.save().unwrap();
    simulation.step(20).unwrap();
    simulation.save_into(&mut saved).unwrap();
    simulation.step(30).unwrap();
    let first_time = simulation.hash().unwrap();

    simulation.edit_settings(|settings| settings.dt *= 0.5).unwrap();
    simulation.remove_body(3).unwrap();
    simulation.step(5).unwrap();
    simulation.restore(&saved).unwrap();
    simulation.step(30).unwrap();
    assert_eq!(simulation.hash().unwrap(), first_time);
}

#[test]
fn changing_backend_amid_contacts_changes_no_bit() {
    let [mut unbroken, mut moving] = [(); 2].map(|()| Simulation::new(&cloud()).unwrap());
    for &backend in BackendKind::ALL.iter().rev() {
        let mut touches = 0;
        moving.for_each_contact(|_, _| touches += 1).unwrap();
        assert!(touches > 0);
        moving.move_to(backend).unwrap();
        moving.step(10).unwrap();
        unbroken.step(10).unwrap();
        assert_eq!((moving.backend(), moving.hash()), (backend.name(), unbroken.hash()));
    }
}

#[test]
fn edits_take_effect_and_bad_ones_change_nothing() {
    let mut simulation = Simulation::new(&one_body()).unwrap();
    let id = simulation.add_body(Body::at(DVec3::Y)).unwrap();
    let mut body = simulation.body(id).unwrap().unwrap();
    body.mass = 4.0;
    simulation.set_body(body).unwrap();
    simulation.edit_settings(|settings| settings.forces.push(Force::Wind(Wind::new(DVec3::X)))).unwrap();
    assert_eq!(simulation.accelerations().unwrap(), [DVec3::X * 0.5, DVec3::X * 0.25]);

    let before = simulation.save().unwrap();
    body.velocity.x = f64::NAN;
    assert_says(&simulation.set_body(body).unwrap_err().to_string(), &["body 1", "vx"]);
    assert_says(&simulation.edit_settings(|settings| settings.dt = 0.0).unwrap_err().to_string(), &["dt"]);
    assert_says(&simulation.remove_body(7).unwrap_err().to_string(), &["no body with id 7"]);
    assert_eq!(simulation.save().unwrap(), before);
}

#[test]
fn a_custom_force_runs_on_every_backend_and_a_checkpoint_needs_it() {
    let scene = one_body();
    for &backend in BackendKind::ALL {
        let build = || Simulation::builder(&scene).backend(backend).custom_forces(Ramp(4.0)).build().unwrap();
        let mut simulation = build();
        simulation.step(8).unwrap();
        assert_near(simulation.body(0).unwrap().unwrap().velocity.x, 1.0, 1e-6);
        let checkpoint = Checkpoint::from_bytes(&simulation.checkpoint().unwrap().to_bytes()).unwrap();
        let refusal = Simulation::new(&scene).unwrap().resume(&checkpoint).unwrap_err();
        assert_says(&refusal.to_string(), &["ramp"]);

        let mut resumed = build();
        resumed.resume(&checkpoint).unwrap();
        resumed.custom_forces_mut().0 = -4.0;
        resumed.step(8).unwrap();
        assert_near(resumed.body(0).unwrap().unwrap().velocity.x, -2.0, 1e-6);
    }
}

#[test]
fn a_blow_up_names_the_step_the_body_and_the_cause() {
    let scene =
        scene("dt = 1\nbodies = [{ rows = [{}, { vx = 1 }] }]\nforces = [{ type = 'drag', rate = 1001 }]");
    let mut simulation = Simulation::new(&scene).unwrap();
    let start = simulation.save().unwrap();
    let error = simulation.step(100).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Run);
    assert_says(&error.to_string(), &["body 1", "step 5", "too long for this drag"]);
    assert_eq!(simulation.hash(), Err(error));
    simulation.restore(&start).unwrap();
    assert_eq!(simulation.hash(), Ok(scene.state().hash()));
}
