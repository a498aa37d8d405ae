//! The Wisdom-Holman map. What REBOUND's IAS15 finds is printed by `benches/peers/run orbits`.

use std::f64::consts::TAU;

use motes::glam::DVec3;
use motes::run::{Plan, Run};
use motes::{Elements, Scene, Simulation, State, measure};

use crate::{assert_near, assert_says, last_state, refusal, scene};

pub const OUTER_PLANETS: &str = include_str!("../scenes/outer-planets.toml");

/// Where IAS15 has the four giants at the end of that scene.
pub const GIANTS_AT_LAST: [[f64; 3]; 4] = [
    [-3.240864, 3.899616, 0.045769],
    [7.033235, -7.454698, -0.231002],
    [8.637171, -16.395273, 0.231333],
    [8.633176, -29.075090, 0.311121],
];

const HEAD: &str = "dimensions = 3\nprecision = 'f64'\nintegrator = 'wisdom-holman'\n";

fn farthest_apart(a: &State, b: &State) -> f64 {
    assert_eq!(a.bodies.len(), b.bodies.len());
    a.bodies.iter().zip(&b.bodies).map(|(a, b)| a.position.distance(b.position)).fold(0.0, f64::max)
}

#[test]
fn the_outer_planets_end_100_000_years_where_ias15_has_them() {
    for (planet, expected) in last_state(&scene(OUTER_PLANETS)).bodies[1..].iter().zip(GIANTS_AT_LAST) {
        assert_near(planet.position.distance(expected.into()), 0.0, 0.1);
    }
}

#[test]
fn mercurys_perihelion_turns_by_526_seconds_a_century() {
    let scene = Scene::load_with("solar-system", &[&format!("dt={}", 1.0 / 365.25)]).unwrap();
    let mut simulation = Simulation::new(&scene).unwrap();
    // The slope of a straight line through five centuries, since the planets also make it wobble.
    let (mut moment, mut spread) = (0.0, 0.0);
    for year in -250..=250 {
        let Elements { node, peri, .. } =
            measure::elements(&simulation.state().unwrap(), &scene.rules())[1].unwrap();
        moment += f64::from(year) * (node + peri).to_degrees() * 3600.0;
        spread += f64::from(year * year);
        simulation.step(365).unwrap();
    }
    assert_near(moment / spread * 100.0 * 365.25 / 365.0, 526.0, 10.0);
}

#[test]
fn two_bodies_of_any_masses_move_exactly_with_steps_longer_than_an_orbit() {
    let scene = scene(&format!(
        "{HEAD}dt = {}\nsteps = 10\nforces = [{{ type = 'gravity' }}]
        bodies = [{{ rows = [{{ mass = 0.4, vz = 1 }}] }}, {{ primary = 0, rows = [{{ mass = 0.6, a = 1, e = 0.9, anomaly = 2 }}] }}]",
        2.7 * TAU
    ));
    let (mut expected, time) = (scene.state().clone(), 27.0 * TAU);
    let drift = measure::momentum(&expected) * time;
    expected.bodies.iter_mut().for_each(|body| body.position += drift);
    assert_near(farthest_apart(&last_state(&scene), &expected), 0.0, 1e-10);
}

/// Planets round a star that is a body, a fixed body or an attractor, with some other force.
fn systems() -> [String; 5] {
    let planets = "rows = [{ mass = 1e-3, a = 1, e = 0.2, inc = 0.1 }, { mass = 2e-3, a = 2, e = 0.1, anomaly = 2 }, { a = 3, tracer = true }]";
    let round = |star: &str, forces: &str| {
        format!("forces = [{forces}]\nbodies = [{{ rows = [{star}] }}, {{ primary = 0, {planets} }}]")
    };
    [
        round("{ vx = 0.3 }", "{ type = 'gravity' }"),
        round("{ vx = 0.3, fixed = true }", "{ type = 'gravity' }"),
        round("{}", "{ type = 'gravity', softening = { type = 'plummer', length = 0.1 } }"),
        round(
            "{ fixed = true }",
            "{ type = 'gas', rate = 0.02, gm = 1, lag = 0.1 }, { type = 'gravity', solver = 'auto' }",
        ),
        format!(
            "forces = [{{ type = 'gravity' }}, {{ type = 'attractor', at = [1, 2, 3], mass = 1 }}]\nbodies = [{{ primary = 'attractor', {planets} }}]"
        ),
    ]
}

#[test]
fn it_is_of_second_order_and_far_better_than_leapfrog() {
    for system in systems() {
        let end = |integrator: &str, steps: u32| {
            let changes = [
                format!("integrator={integrator}"),
                format!("steps={steps}"),
                format!("dt={}", 10.0 / f64::from(steps)),
            ];
            last_state(
                &Scene::parse_with(
                    &format!("{HEAD}dt = 1\n{system}"),
                    &changes.each_ref().map(String::as_str),
                )
                .unwrap(),
            )
        };
        let truth = end("radau", 1);
        let [coarse, fine, leapfrog] = [("wisdom-holman", 200), ("wisdom-holman", 400), ("leapfrog", 400)]
            .map(|(integrator, steps)| farthest_apart(&end(integrator, steps), &truth));
        assert_near(coarse / fine, 4.0, 0.1);
        assert!(leapfrog > 10.0 * fine, "{leapfrog:e} and {fine:e} for {system}");
    }
}

#[test]
fn it_keeps_both_momenta_and_retraces_its_steps() {
    let scene = scene(&format!("{HEAD}dt = 0.2\nsteps = 500\n{}", systems()[0]));
    let mut simulation = Simulation::new(&scene).unwrap();
    simulation.step(500).unwrap();
    let totals = |state: &State| [measure::momentum(state), measure::angular_momentum(state)];
    for (first, last) in totals(scene.state()).into_iter().zip(totals(&simulation.state().unwrap())) {
        assert_near(first.distance(last), 0.0, 1e-13);
    }
    simulation.edit_settings(|settings| settings.dt = -0.2).unwrap();
    simulation.step(500).unwrap();
    assert_near(farthest_apart(&simulation.state().unwrap(), scene.state()), 0.0, 1e-10);
}

fn warnings_of_run(scene: &Scene) -> String {
    let mut plan = Plan::default();
    plan.until = scene.steps();
    let mut run = Run::start(Simulation::new(scene).unwrap(), plan).unwrap();
    while !run.is_done() {
        run.advance(u64::MAX).unwrap();
    }
    run.conclude().unwrap().warnings.concat()
}

#[test]
fn an_encounter_gets_a_warning_unless_the_step_resolves_it() {
    // Going opposite ways, they pass 0.02 apart after a quarter of an orbit.
    let text = format!(
        "{HEAD}dt = 0.1\nsteps = 30\nforces = [{{ type = 'gravity' }}]\nbodies = [{{ rows = [{{}}] }}, {{ primary = 0, angles = 'degrees',
        rows = [{{ mass = 1e-3, a = 1 }}, {{ tracer = true, a = 1.02, inc = 180, anomaly = 180 }}] }}]"
    );
    assert_says(&warnings_of_run(&scene(&text)), &["bodies 1 and 2", "close encounter at step 1", "radau"]);
    assert_eq!(warnings_of_run(&Scene::parse_with(&text, &["dt=0.001", "steps=3000"]).unwrap()), "");
    assert_eq!(warnings_of_run(&Scene::load_with("solar-system", &["steps=20000"]).unwrap()), "");
}

#[test]
fn what_it_cannot_do_is_refused_or_gets_a_warning() {
    let (head, point) = ("dt = 0.1\nintegrator = 'wisdom-holman'\n", "{ type = 'attractor', mass = 1 }");
    assert_says(&refusal(head), &["integrator", "an attractor or a gravity"]);
    assert_says(&refusal(&format!("{head}forces = [{{ type = 'gravity', g = -1 }}]")), &["attracts"]);
    assert_says(&refusal(&format!("{head}forces = [{point}, {point}]")), &["several attractors"]);
    assert_says(
        &refusal(&format!("{head}forces = [{{ type = 'gravity', every = 3 }}]")),
        &["forces.0.every"],
    );
    let advice = |name, change| {
        Scene::load_with(name, &["integrator=wisdom-holman", change]).unwrap().accuracy_warnings().concat()
    };
    assert_says(&advice("three-body", "dt=0.01"), &["far outweighs", "140%"]);
    assert_says(&advice("solar-system", "dt=0.05"), &["body 1", "pericentre"]);
}

#[test]
fn gas_round_a_free_star_gets_a_warning() {
    let in_gas = format!("{HEAD}dt = 0.05\n{}", systems()[3]);
    assert_eq!(scene(&in_gas).warnings(), [""; 0]);
    assert_says(
        &scene(&in_gas.replace("fixed = true", "")).accuracy_warnings().concat(),
        &["body 0", "`fixed`"],
    );
}

#[test]
fn jupiter_clears_a_gap_and_keeps_its_trojans() {
    let scene = Scene::load_with(
        "kirkwood",
        &["bodies.2.count=400", "bodies.2.inner=2.3", "bodies.2.outer=2.7", "steps=10000"],
    )
    .unwrap();
    let last = last_state(&scene);
    let (belt, trojans): (Vec<_>, Vec<_>) = last
        .bodies
        .iter()
        .zip(measure::elements(&last, &scene.rules()))
        .skip(2)
        .partition(|(body, _)| body.id < 402);
    // Three orbits there take as long as one of Jupiter's, which pumps their eccentricities up.
    let greatest_e = |at: f64| {
        belt.iter()
            .filter_map(|(_, orbit)| *orbit)
            .filter(|orbit| (orbit.a - at).abs() < 0.04)
            .map(|orbit| orbit.e)
            .fold(0.0, f64::max)
    };
    assert!(greatest_e(2.5) > 1.5 * greatest_e(2.36), "{} and {}", greatest_e(2.5), greatest_e(2.36));
    assert_eq!(trojans.len(), 100);
    for (trojan, _) in trojans {
        assert_near(DVec3::angle_between(trojan.position, last.bodies[1].position).to_degrees(), 62.0, 25.0);
    }
}
