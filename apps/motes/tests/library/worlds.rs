//! The built-in scenes of charges, curvy pucks, solids and merging do what their descriptions say.

use motes::glam::DVec3;
use motes::{Body, EventKind, Scene, Simulation, State, measure};

use crate::{assert_near, last_state};

fn ended(name: &str, overrides: &[&str]) -> (Scene, State) {
    let scene = Scene::load_with(name, overrides).unwrap();
    let state = last_state(&scene);
    (scene, state)
}

#[test]
fn discs_that_touch_part_with_half_the_charge_each() {
    let (scene, last) = ended("charge-sharing", &[]);
    let charges = |state| -> Vec<f64> {
        measure::metal_pieces(state, &scene.rules()).iter().map(|piece| piece.charge).collect()
    };
    assert_eq!(charges(scene.state()), [120.0, 0.0]);
    let [first, second] = charges(&last)[..] else { panic!("the discs have not parted") };
    assert_eq!(first + second, 120.0);
    assert_near(second, 60.0, 6.0);
}

#[test]
fn a_capacitor_keeps_its_field_between_its_plates() {
    let (scene, last) = ended("capacitor", &[]);
    let pieces = measure::metal_pieces(&last, &scene.rules());
    let pieces: Vec<_> = pieces.iter().map(|piece| (&piece.conductors[..], piece.charge)).collect();
    assert_eq!(pieces, [(&[0, 1, 2, 3][..], 70.0), (&[4, 5, 6, 7][..], -70.0)]);
    let field = |x, y| measure::probe(&last, &scene.rules(), DVec3::new(x, y, 0.0)).field;
    assert!(field(0.0, 0.0).y < -20.0 * field(0.0, 0.0).x.abs());
    assert_near(field(1.5, 0.0).y / field(0.0, 0.0).y, 1.0, 0.1);
    assert!(field(1.5, 1.5).length() < 0.15 * field(1.5, 0.0).length());
}

#[test]
fn a_beam_is_bent_by_the_inverse_square_of_its_speed() {
    let (_, last) = ended("crt", &[]);
    // The plates give each electron about the same impulse per unit of path.
    let beyond: Vec<_> = last.bodies.iter().filter(|body| (2.0..3.9).contains(&body.position.x)).collect();
    let kicks: Vec<_> = beyond.iter().map(|body| body.velocity.y * body.velocity.x).collect();
    assert!(kicks.len() > 10 && kicks[0] > 1.0, "{kicks:?}");
    kicks.iter().for_each(|kick| assert_near(kick / kicks[0], 1.0, 0.15));
    assert!(last.bodies.iter().all(|body| body.position.x <= 4.25), "one passed the screen");
    assert!(last.bodies.iter().filter(|body| body.parent.is_some()).count() > 150);
}

#[test]
fn the_cage_cancels_the_field_inside_it() {
    let (scene, last) = ended("faraday-cage", &[]);
    let field = |point| measure::probe(&last, &scene.rules(), point).field;
    assert!(field(DVec3::ZERO).length() < 4.0, "{}", field(DVec3::ZERO));
    // Outside, a conducting ball adds the field of a dipole: E·(1 + 2/r³) on the axis.
    assert_near(field(2.0 * DVec3::X).x, 50.0, 1.5);
}

#[test]
fn the_cradle_passes_its_motion_round_the_ring() {
    let scene = Scene::load("curvy-cradle").unwrap();
    let mut simulation = Simulation::new(&scene).unwrap();
    simulation.step(1200).unwrap();
    for body in simulation.state().unwrap().bodies {
        assert_near(body.position.length(), 5.0, 0.02);
        assert_near(body.velocity.length(), if body.id == 5 { 3.0 } else { 0.0 }, 0.02);
    }
}

#[test]
fn the_break_and_the_gas_keep_their_energy_and_their_turning() {
    for name in ["curvy-billiards", "curvy-gas"] {
        let (scene, last) = ended(name, &[]);
        let turning = |state: &State| state.bodies.iter().map(|body| body.turn * body.turn).sum::<f64>();
        assert_near(measure::kinetic_energy(&last) / measure::kinetic_energy(scene.state()), 1.0, 1e-4);
        assert_near(turning(&last) / turning(scene.state()), 1.0, 1e-4);
        assert!(last.bodies.iter().all(|body| body.velocity != DVec3::ZERO && body.position.length() < 39.0));
    }
}

#[test]
fn the_door_waits_for_the_peg_and_the_peg_for_the_needle() {
    let mut simulation = Simulation::new(&Scene::load("needle-and-peg").unwrap()).unwrap();
    let mut after = |steps| {
        simulation.step(steps).unwrap();
        [0, 1].map(|id| simulation.body(id).unwrap().unwrap().position)
    };
    // The needle's tail clears the peg at time 92/13.
    let [door, peg] = after(700);
    assert_near(door.x, -14.0, 1e-3);
    assert_near(peg.y, -2.0, 1e-3);
    let [door, peg] = after(400);
    assert!(door.x > 20.0);
    assert_near(peg.y, -30.0, 1e-3);
}

#[test]
fn bullets_break_the_wall_but_not_the_foil() {
    let (_, last) = ended("bullets", &[]);
    assert!(last.bodies.iter().all(|body| body.fixed || body.position.x < 180.0));
    assert!(last.bodies.iter().filter(|body| body.mass == 1.0 && body.position.x > 100.0).count() > 15);
    assert_eq!(last.progress.stalled, 0);
}

#[test]
fn grains_leave_the_upper_bulb_only_by_the_neck() {
    let (_, last) = ended("hourglass", &[]);
    let grains = || last.bodies.iter().filter(|body| !body.fixed).map(|body| body.position);
    assert!(grains().all(|at| at.x.abs() < 0.55 && at.y.abs() < 1.4));
    assert!(grains().filter(|at| at.y.abs() < 0.1).all(|at| at.x.abs() < 0.11));
    assert!((100..900).contains(&grains().filter(|at| at.y < 0.0).count()));
}

#[test]
fn rocks_merge_into_planets_and_each_merge_is_logged() {
    let scene = Scene::load_with("accretion", &["bodies.0.count=400", "steps=6000"]).unwrap();
    let mut simulation = Simulation::new(&scene).unwrap();
    simulation.keep_events(true);
    simulation.step(scene.steps()).unwrap();
    let (events, last) = (simulation.take_events(), simulation.state().unwrap());
    assert_near(measure::total_mass(&last), 0.004, 1e-8);
    assert!(last.bodies.len() < 150 && last.bodies.iter().any(|body| body.mass > 2e-4));
    assert!(events.iter().all(|event| event.kind == EventKind::Merge));
    let absorbed = events.iter().map(|event| event.ids[1]);
    let mut ids: Vec<_> = absorbed.chain(last.bodies.iter().map(|body| body.id)).collect();
    ids.sort_unstable();
    assert!(ids.into_iter().eq(0..400));
    assert!(events.is_sorted_by_key(|event| (event.step, event.ids)) && simulation.take_events().is_empty());
}

#[test]
fn gas_settles_the_thick_ring_into_a_sheet() {
    let (scene, last) = ended("dust-ring-3d", &["bodies.0.count=1500"]);
    let height = |state: &State| state.bodies.iter().map(|body: &Body| body.position.z.abs()).sum::<f64>();
    assert!(height(&last) < 0.4 * height(scene.state()));
}

#[test]
fn the_ring_ends_as_moonlets_in_orbit() {
    let (scene, last) = ended("dust-ring", &["bodies.0.count=2500"]);
    let moonlets =
        |state| measure::clumps(state, &scene.rules()).iter().filter(|clump| clump.bodies >= 20).count();
    assert!(moonlets(scene.state()) == 0 && moonlets(&last) >= 4, "{}", moonlets(&last));
    assert_near(measure::angular_momentum(&last).z / measure::angular_momentum(scene.state()).z, 1.0, 0.01);
}

#[test]
fn the_eight_vectors_end_as_the_run_does() {
    let scene =
        Scene::load_with("curvy-gas", &["forces.0={ type = 'weight', acceleration = [0, -1] }", "arena="]);
    let mut simulation = Simulation::new(&scene.unwrap()).unwrap();
    for _ in 0..5 {
        let collision = *simulation.step_to_curvy_collisions(1000).unwrap().last().unwrap();
        assert_eq!(collision.step, simulation.progress().step);
        assert_near(collision.positions[0].distance(collision.positions[1]), 1.9, 0.1);
        for (id, outgoing) in collision.ids.into_iter().zip(collision.exchange.outgoing) {
            let body = simulation.body(id).unwrap().unwrap();
            assert_near(body.velocity.truncate().distance(outgoing.velocity.0.into()), 0.0, 1e-3);
            assert_near(body.turn, outgoing.turn, 1e-3);
        }
    }
}
