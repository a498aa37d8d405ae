//! Orbital elements, units, the centre of mass, and time that runs backwards.

use std::f64::consts::{PI, TAU};
use std::fs;

use motes::glam::DVec3;
use motes::{Elements, Force, Scene, Simulation, Units, measure};
use proptest::prelude::*;

use crate::{assert_near, assert_says, last_state, refusal, scene};

const STAR: &str = "dt = 0.001\nprecision = 'f64'\ndimensions = 3\nforces = [{ type = 'gravity', g = 2 }]
    [[bodies]]\nrows = [{ x = 7, vz = 1, mass = 3 }]\n[[bodies]]\nprimary = 0\n";

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn elements_keep_the_integrals_and_come_back_to_the_same_place(
        e in prop::sample::select(&[0.0, 1e-15, 1e-9, 0.3, 0.5, 0.99, 1.0 - 1e-7, 1.0 + 1e-7, 1.5, 80.0][..]),
        inc in prop::sample::select(&[0.0, 1e-12, 1.0, PI / 2.0, PI - 1e-12, PI][..]),
        angles in [0.0..TAU, 0.0..TAU, -20.0..20.0],
        nearness in prop::sample::select(&[0.0, 1e-9, 1e-3, 1.0, 1.0][..]),
    ) {
        let mut orbit = Elements::new(if e < 1.0 { 2.0 } else { -2.0 }, e);
        (orbit.inc, orbit.node, orbit.peri, orbit.anomaly) = (inc, angles[0], angles[1], angles[2] * nearness);
        let (position, velocity) = orbit.to_motion(5.0).unwrap();
        let (depth, spin) = (5.0 / position.length(), position.cross(velocity));
        prop_assert!((velocity.length_squared() - 2.0 * depth + 5.0 / orbit.a).abs() < 1e-13 * (depth + 2.5));
        let expected = (5.0 * orbit.a * (1.0 - e) * (1.0 + e)).sqrt();
        prop_assert!((spin.z - expected * inc.cos()).abs() < 1e-13 * position.length() * velocity.length());

        let (again, moving) = Elements::from_motion(position, velocity, 5.0).unwrap().to_motion(5.0).unwrap();
        let allowed = 1e-12 + 1e-14 / (1.0 - e).abs();
        prop_assert!(again.distance(position) < allowed * position.length(), "{again} {position}");
        prop_assert!(moving.distance(velocity) < allowed * (velocity.length() + 1.0), "{moving} {velocity}");
    }
}

#[test]
fn the_mean_anomaly_grows_steadily_along_a_real_orbit_of_either_kind() {
    for (a, e) in [(2.0f64, 0.6), (-2.0, 1.4)] {
        let row = format!("a = {a}, e = {e}, inc = 30, node = 100, peri = 250, anomaly = -20, mass = 1");
        let scene =
            scene(&format!("integrator = 'yoshida4'\n{STAR}angles = 'degrees'\nrows = [{{ {row} }}]"));
        let [None, Some(orbit)] = measure::elements(&last_state(&scene), &scene.rules())[..] else {
            panic!()
        };
        let found =
            [orbit.a, orbit.e, orbit.inc.to_degrees(), orbit.node.to_degrees(), orbit.peri.to_degrees()];
        found
            .into_iter()
            .zip([a, e, 30.0, 100.0, 250.0])
            .for_each(|(found, given)| assert_near(found, given, 1e-7));
        // g (3 + 1) / |a|³ is 1, and the run lasts one unit of time.
        assert_near(orbit.anomaly, 1.0 - 20f64.to_radians(), 1e-8);
    }
}

#[test]
fn the_angles_have_their_usual_senses() {
    let body =
        scene(&format!("{STAR}angles = 'degrees'\nrows = [{{ a = 2, inc = 90, node = 90, peri = 90 }}]"))
            .state()
            .bodies[1];
    assert!(body.position.distance(DVec3::new(7.0, 0.0, 2.0)) < 1e-14, "{body:?}");
    assert!(body.velocity.distance(DVec3::new(0.0, -2.0, 1.0)) < 1e-14, "{body:?}");
    let flat = "dt = 0.001\nforces = [{ type = 'attractor', mass = 4, at = [1, 0] }]
        bodies = [{ primary = 'attractor', angles = 'degrees', a = 1, rows = [{ inc = 180, mass = 50 }] }]";
    let body = scene(flat).state().bodies[0];
    assert_eq!((body.position, body.velocity), (2.0 * DVec3::X, -2.0 * DVec3::Y));
}

#[test]
fn a_table_has_elements_only_under_a_primary_and_a_moon_may_follow_its_planet() {
    let folder = tempfile::tempdir().unwrap();
    let load = |table: &str, groups: &str| {
        fs::write(folder.path().join("t.csv"), table).unwrap();
        fs::write(folder.path().join("s.toml"), groups).unwrap();
        Scene::load(folder.path().join("s.toml"))
    };
    let moon = "[[bodies]]\nprimary = 1\nrows = [{ a = 0.1, mass = 1e-3 }]";
    let groups = format!("{STAR}angles = 'degrees'\nfile = 't.csv'\n{moon}");
    let rows = scene(&format!(
        "{STAR}angles = 'degrees'\nrows = [{{ a = 4, e = 0.5, inc = 9, anomaly = 70 }}]\n{moon}"
    ));
    for header in ["a,e,inc,anomaly", "a,e,i,ma", "a,e,inc,M"] {
        assert_eq!(
            load(&format!("Asteroids\n{header}\n4,0.5,9,70\n"), &groups).unwrap().state(),
            rows.state()
        );
    }
    let bodies = &rows.state().bodies;
    assert_near(bodies[2].position.distance(bodies[1].position), 0.1, 1e-14);
    assert_says(&load("a,e\n4,0.5\n4,2\n", &groups).unwrap_err().to_string(), &["t.csv, row 2", "negative"]);
    let plain = load("x,a\n1,4\n", "dt = 1\nbodies = [{ file = 't.csv' }]").unwrap();
    assert_eq!(plain.state().bodies[0].position, DVec3::X);
    assert_says(&plain.warnings().join("\n"), &["ignored"]);
}

#[test]
fn a_planet_circles_the_centre_of_mass_of_a_binary() {
    let planet = "[[bodies]]\nprimary = [0, 1]\nrows = [{ a = 5, tracer = true }]";
    let scene = scene(&format!(
        "integrator = 'radau'\nsteps = 20000\n{STAR}rows = [{{ a = 0.3, mass = 1 }}]\n{planet}"
    ));
    let (first, last) = (scene.state(), last_state(&scene));
    assert_near(first.bodies[2].position.distance(measure::center_of_mass(first)), 5.0, 1e-13);
    assert_near(last.bodies[2].position.distance(measure::center_of_mass(&last)), 5.0, 0.01);
    let about = |ids: &[u32]| measure::elements_about(first, &scene.rules(), ids);
    let [None, None, Some(orbit)] = about(&[1, 0]).unwrap()[..] else { panic!() };
    assert_near(orbit.a + orbit.e, 5.0, 1e-12);
    assert_near(about(&[1]).unwrap()[0].unwrap().a, 0.3, 1e-12);
    for (ids, why) in [(&[0, 0][..], "twice"), (&[3], "id 3"), (&[2], "attract"), (&[], "attract")] {
        assert_says(&about(ids).unwrap_err().to_string(), &["primary", why]);
    }
}

#[test]
fn defaults_that_spoil_an_orbit_get_a_warning() {
    for (spoilt, mended, word) in [
        ("rows = [{ a = 5 }]", "rows = [{ a = 5, mass = 1 }, { a = 9, tracer = true }]", "weighs 1"),
        (
            "mass = 1e-3\nrows = [{ a = 5, inc = 23 }]",
            "mass = 1e-3\nangles = 'radians'\nrows = [{ a = 5, inc = 23 }]",
            "degrees",
        ),
        ("mass = 1e-3\nrows = [{ a = 0.1 }]", "mass = 1e-3\nrows = [{ a = 1 }]", "euler"),
    ] {
        assert_says(&scene(&format!("{STAR}{spoilt}")).warnings().join("\n"), &["bodies.1.primary", word]);
        assert_eq!(scene(&format!("{STAR}{mended}")).warnings(), [""; 0]);
    }
    // The warning's figure is the true one: half a step's turn.
    let hasty = scene(&format!("steps = 1\n{STAR}mass = 1e-9\nrows = [{{ a = 0.1 }}]"));
    let mut simulation = Simulation::new(&hasty).unwrap();
    let distance = |_| {
        simulation.step(1).unwrap();
        let bodies = simulation.state().unwrap().bodies;
        bodies[0].position.distance(bodies[1].position)
    };
    assert_says(&hasty.warnings()[0], &["3.9e-2"]);
    assert_near((0..100).map(distance).fold(0.0, f64::max) / 0.1 - 1.0, 0.039, 0.004);
}

#[test]
fn a_ring_has_its_spreads() {
    let ring = "shape = 'ring'\ncount = 4000\ninner = 2\nouter = 3\nmass = 1e-9\ne_spread = 0.1\ninc_spread = 3\nangles = 'degrees'";
    let scene = scene(&format!("{STAR}{ring}"));
    let orbits: Vec<_> = measure::elements(scene.state(), &scene.rules()).into_iter().flatten().collect();
    let mean = |of: fn(&Elements) -> f64| orbits.iter().map(of).sum::<f64>() / 4000.0;
    assert!(orbits.len() == 4000 && orbits.iter().all(|orbit| (2.0..3.0).contains(&orbit.a)));
    assert_near(mean(|orbit| orbit.e * orbit.e).sqrt(), 0.1, 0.003);
    assert_near(mean(|orbit| orbit.inc * orbit.inc).sqrt().to_degrees(), 3.0, 0.1);
    assert_near(mean(|orbit| orbit.node.cos() + orbit.peri.cos() + orbit.anomaly.cos()), 0.0, 0.06);
}

#[test]
fn what_is_no_orbit_is_refused_at_its_place() {
    for (rest, parts) in [
        ("rows = [{ e = 0.1 }]", ["rows.0.a", "semi-major"]),
        ("rows = [{ a = 1 }, { a = 1, e = 1 }]", ["rows.1.e", "parabola"]),
        ("rows = [{ a = 1, e = 2 }]", ["rows.0.a", "negative"]),
        ("rows = [{ a = 1, i = 2 }]", ["rows.0.i", "`inc`"]),
        ("rows = [{ a = 1, Omega = 2 }]", ["rows.0.Omega", "`node`"]),
        ("rows = [{ a = 1, x = 2 }]", ["rows.0.x", "elements"]),
        ("rows = [{ a = 1 }]\n[[bodies]]\nrows = [{ a = 1 }]", ["bodies.2.rows.0.a", "`primary`"]),
        ("rows = [{ a = 1 }]\n[[bodies]]\nprimary = 2\nrows = [{ a = 1 }]", ["bodies.2.primary", "id 2"]),
        (
            "rows = [{ a = 1 }]\n[[bodies]]\nprimary = 'attractor'\nrows = [{ a = 1 }]",
            ["bodies.2.primary", "attractor"],
        ),
    ] {
        assert_says(&refusal(&format!("{STAR}{rest}")), &parts);
    }
}

#[test]
fn units_give_the_default_g_and_never_change_a_given_one() {
    let g = |length, mass, time| Units::named(length, mass, time).unwrap().g();
    assert_near(g("m", "kg", "s"), 6.6743e-11, 1e-20);
    // The square of Gauss's constant.
    assert_near(g("au", "msun", "day") / 0.017_202_098_95f64.powi(2), 1.0, 1e-9);
    assert_near(g("pc", "msun", "myr"), 4.4985e-3, 1e-7);
    let scene = scene(
        "dt = 0.01\nunits = { length = 'au', mass = 'msun', time = 'yr' }\nbodies = [{ rows = [{ x = 1 }] }]
        forces = [{ type = 'gravity' }, { type = 'attractor', mass = 1 }, { type = 'gravity', g = 1 }]",
    );
    let [Force::Mutual(first), Force::Attractor(point), Force::Mutual(given)] = scene.rules().forces else {
        panic!()
    };
    assert_eq!(
        [first.constant, point.g, given.constant],
        [g("au", "msun", "yr"), g("au", "msun", "yr"), 1.0]
    );
    assert_eq!(scene.units().unwrap().label([2, 1, -2]), "msun au^2/yr^2");
    assert_says(
        &refusal("dt = 1\nunits = { length = 'AU', mass = 'kg', time = 's' }"),
        &["units.length", "au"],
    );
}

#[test]
fn a_barycentric_scene_starts_at_rest_on_the_origin() {
    let scene = scene(&format!("barycentric = true\n{STAR}rows = [{{ a = 2, e = 0.3 }}]"));
    assert!(
        measure::center_of_mass(scene.state()).length() + measure::momentum(scene.state()).length() < 1e-14
    );
    assert_near(measure::elements(scene.state(), &scene.rules())[1].unwrap().e, 0.3, 1e-14);
}

#[test]
fn a_negative_step_is_the_same_run_with_every_velocity_reversed() {
    let text = |sign: f64| {
        format!(
            "dt = {}\nsteps = 900\nintegrator = 'leapfrog'\narena = {{ shape = 'box', min = [-1, -1], max = [1, 1] }}
            forces = [{{ type = 'gravity', g = 0.01, softening = {{ type = 'plummer', length = 0.1 }} }}]
            bodies = [{{ rows = [{{ x = 0.3, vx = {sign}, vy = {} }}, {{ y = 0.5, vy = {sign} }}] }}]",
            0.01 * sign,
            0.3 * sign
        )
    };
    assert_eq!(scene(&text(-1.0)).warnings(), [""; 0]);
    let [forwards, backwards] = [1.0, -1.0].map(|sign| last_state(&scene(&text(sign))).bodies);
    for (forwards, backwards) in forwards.iter().zip(backwards) {
        assert_eq!((forwards.position, forwards.velocity), (backwards.position, -backwards.velocity));
    }
}

#[test]
fn a_run_retraces_its_steps_unless_something_dissipates() {
    let scene = scene(&format!("integrator = 'leapfrog'\n{STAR}rows = [{{ a = 1, e = 0.7 }}]"));
    let mut simulation = Simulation::new(&scene).unwrap();
    simulation.step(3000).unwrap();
    simulation.edit_settings(|settings| settings.dt = -settings.dt).unwrap();
    simulation.step(3000).unwrap();
    assert!(
        simulation.state().unwrap().bodies[1].position.distance(scene.state().bodies[1].position) < 1e-10
    );

    for (rest, word) in
        [("forces = [{ type = 'drag', rate = 1 }]", "drag"), ("collisions = { type = 'merge' }", "merge")]
    {
        assert_says(&refusal(&format!("dt = -1\n{rest}")), &["dt", "positive", word]);
    }
    assert_says(&refusal("dt = 0"), &["dt", "not be 0"]);
}
