//! The built-in scenes do what their descriptions say.

use motes::{Builtin, Force, Scene, Simulation, measure};

use crate::{assert_near, last_state};

#[test]
fn each_loads_without_a_warning() {
    for builtin in Builtin::ALL {
        let scene = Scene::load(builtin.name).unwrap();
        // Its steps are as long as is stable, for a board's sake.
        let is_rough = |warning: &String| builtin.name == "sand" && warning.contains("will be inaccurate");
        assert!(scene.warnings().iter().all(is_rough), "{:?}", scene.warnings());
        assert!(!scene.description().is_empty());
    }
}

#[test]
fn more_grains_are_the_same_ring_ground_finer() {
    let [coarse, fine] = ["bodies.0.count=10000", "bodies.0.count=160000"].map(|count| {
        let scene = Scene::load_with("dust-ring", &[count]).unwrap();
        assert_eq!(scene.warnings(), [""; 0]);
        let (state, rules) = (scene.state(), scene.rules());
        let stiffness =
            |force: &Force| if let Force::Contact(contact) = force { contact.stiffness } else { 0.0 };
        let area: f64 = state.bodies.iter().map(|body| body.radius * body.radius).sum();
        let stiffness: f64 = rules.forces.iter().map(stiffness).sum();
        let duration = rules.dt * scene.steps() as f64;
        [
            measure::total_mass(state),
            area,
            stiffness * rules.dt * rules.dt,
            duration,
            measure::angular_momentum(state).z,
        ]
    });
    coarse.into_iter().zip(fine).for_each(|(coarse, fine)| assert_near(fine / coarse, 1.0, 0.01));
}

/// The half-mass radius at 30 moments of the run, as a share of the first.
fn cloud_sizes(overrides: &[&str]) -> Vec<f64> {
    let scene = Scene::load_with("dust-cloud", &[overrides, &["bodies.0.count=500"]].concat()).unwrap();
    let mut simulation = Simulation::new(&scene).unwrap();
    let size = |_| {
        simulation.step(scene.steps() / 30).unwrap();
        measure::half_mass_radius(&simulation.state().unwrap()) / measure::half_mass_radius(scene.state())
    };
    (0..30).map(size).collect()
}

#[test]
fn a_cloud_needs_gravity_contacts_and_damping_to_stay_a_clump() {
    let least = |sizes: &[f64]| sizes.iter().copied().fold(f64::MAX, f64::min);
    let most_late = |sizes: &[f64]| sizes[15..].iter().copied().fold(0.0, f64::max);

    let both = cloud_sizes(&[]);
    assert!(most_late(&both) < 0.35 && both[29] < 1.15 * least(&both), "{both:.2?}");
    let gravity_alone = cloud_sizes(&["forces.1="]);
    assert!(
        least(&gravity_alone) < 0.4 && most_late(&gravity_alone) > 1.5 * least(&gravity_alone),
        "{gravity_alone:.2?}"
    );
    let contacts_alone = cloud_sizes(&["forces.0="]);
    assert!(least(&contacts_alone) > 0.98 && contacts_alone[29] > 1.25, "{contacts_alone:.2?}");
    let undamped = cloud_sizes(&["forces.1.damping=0"]);
    assert!(most_late(&undamped) > 1.5 * most_late(&both), "{undamped:.2?}");
}

#[test]
fn the_pile_settles_in_its_box() {
    let state = last_state(&Scene::load_with("pile", &["bodies.0.count=400"]).unwrap());
    assert!(
        state.bodies.iter().all(|body| body.position.x.abs() < 1.0 && (0.0..0.9).contains(&body.position.y))
    );
    assert_near(measure::kinetic_energy(&state) / 400.0, 0.0, 1e-3);
}

#[test]
fn the_galaxy_keeps_its_size_and_energy() {
    let scene = Scene::load_with("galaxy", &["bodies.0.count=1500", "steps=300"]).unwrap();
    let (first, last, rules) = (scene.state(), &last_state(&scene), scene.rules());
    assert_near(measure::half_mass_radius(last) / measure::half_mass_radius(first), 1.0, 0.1);
    assert_near(measure::energy(last, &rules) / measure::energy(first, &rules), 1.0, 1e-3);
}

/// At steps 0, 30, 60, 90 and 120: how many are on the field, the greatest speed and the least distance.
fn swarm(change: &str) -> Vec<(usize, String, String)> {
    let mut simulation =
        Simulation::new(&Scene::load_with("swarm", &["precision=f64", change]).unwrap()).unwrap();
    let row = |steps| {
        simulation.step(steps).unwrap();
        let (mut on_field, mut fastest, mut nearest) = (0, 0f64, f64::MAX);
        for body in simulation.state().unwrap().bodies {
            let (x, y) = (body.position.x - 96.0, body.position.y - 64.0);
            on_field += usize::from(x.abs() <= 96.0 && y.abs() <= 64.0);
            (fastest, nearest) = (fastest.max(body.velocity.length()), nearest.min(x.hypot(y)));
        }
        (on_field, format!("{fastest:.2}"), format!("{nearest:.2}"))
    };
    [0, 30, 30, 30, 30].map(row).into()
}

#[test]
fn the_swarm_matches_its_tables() {
    let softened = swarm("forces.0.softening.length=12");
    assert_eq!(softened.iter().map(|row| row.0).collect::<Vec<_>>(), [24, 24, 23, 21, 20]);
    assert_eq!(
        softened.iter().map(|row| &row.1).collect::<Vec<_>>(),
        ["0.45", "5.61", "3.41", "3.19", "5.06"]
    );
    assert_eq!(
        softened.iter().map(|row| &row.2).collect::<Vec<_>>(),
        ["22.82", "4.95", "9.12", "11.84", "0.78"]
    );
    assert_eq!(swarm("forces.0.softening.ceiling=40")[4], (24, "4.35".into(), "7.91".into()));
    let unsoftened = swarm("forces.0.softening.length=0");
    assert_eq!(unsoftened.iter().map(|row| row.0).collect::<Vec<_>>(), [24, 19, 11, 5, 0]);
    assert_eq!(unsoftened[1].2, "0.34");
}

#[test]
fn the_brazil_nut_rises_only_while_it_is_shaken() {
    let height = |overrides: &[&str]| {
        last_state(&Scene::load_with("brazil-nut", overrides).unwrap()).bodies[0].position.y
    };
    assert!(height(&[]) > 20.0 && height(&["arena.shake=", "steps=10000"]) < 4.0);
}

#[test]
fn the_sandpile_stands_only_with_friction() {
    let top = |friction: &[&str]| {
        let small = ["bodies.0.count=500", "bodies.0.max=[14,28]", "steps=20000"];
        let state = last_state(&Scene::load_with("sandpile", &[&small, friction].concat()).unwrap());
        state.bodies.iter().map(|body| body.position.y).fold(0.0, f64::max)
    };
    assert!(top(&[]) > 10.0 && top(&["forces.1.friction=0", "forces.1.rolling=0"]) < 2.0);
}

#[test]
fn projectiles_land_where_galileo_says() {
    for (ball, degrees) in end_of("projectile", &[]).bodies.iter().zip([30f64, 45.0, 60.0]) {
        assert_near(ball.position.x, 400.0 * (2.0 * degrees).to_radians().sin() / 9.8, 0.1);
        assert_near(ball.position.y, 0.5, 0.1);
    }
}

fn end_of(name: &str, overrides: &[&str]) -> motes::State {
    last_state(&Scene::load_with(name, overrides).unwrap())
}

#[test]
fn wind_moves_masses_in_inverse_ratio_and_keplers_planet_comes_back() {
    let bodies = end_of("wind-and-mass", &[]).bodies;
    assert_near(bodies[0].position.x, 18.0, 1e-2);
    assert_near(bodies[1].position.x, 4.5, 1e-2);
    assert!(end_of("kepler", &[]).bodies[0].position.distance([1.6, 0.0, 0.0].into()) < 1e-2);
}

#[test]
fn two_gases_come_to_one_temperature() {
    let bodies = end_of("ideal-gas", &[]).bodies;
    let [hot, cold] = [&bodies[..300], &bodies[300..]]
        .map(|gas| gas.iter().map(|body| body.velocity.length_squared()).sum::<f64>());
    assert_near(hot / cold, 1.0, 0.2);
}

#[test]
fn charges_recombine_but_a_capacitors_only_once_it_is_shorted() {
    let left = end_of("recombination", &[]);
    assert!(left.bodies.len() < 30 && (measure::total_charge(&left) - 1.5).abs() < 1e-6);
    assert_eq!(end_of("shorted-capacitor", &["steps=1200"]).bodies.len(), 90);
    assert!(end_of("shorted-capacitor", &[]).bodies.len() < 30);
}

#[test]
fn the_narrow_ring_settles_back_after_a_stir() {
    use motes::recording::{Action, Session, Stir};
    let scene = Scene::load_with("narrow-ring", &["bodies.0.count=2000"]).unwrap();
    let mut session = Session::new(&scene, motes::BackendKind::Cpu).unwrap();
    let mut strays_after = |stir, steps| {
        session.apply(Action::Stir(stir)).and_then(|()| session.step(steps)).unwrap();
        let bodies = session.simulation_mut().state().unwrap().bodies;
        bodies.iter().filter(|body| (body.position.length() - 1.0).abs() > 0.1).count()
    };
    assert!(strays_after(Stir::new([1.0, 0.0, 0.0].into(), 0.3, [1.0, 0.0, 0.0].into(), 5.0), 150) > 200);
    assert!(strays_after(Stir::default(), 1500) < 20);
}
