//! The language of formulas, its mistakes and its limits.

use std::f64::consts::{E, PI};

use motes::files::Checkpoint;
use motes::glam::DVec3;
use motes::{Formula, Scene, Simulation, measure};

use crate::{assert_near, assert_says, last_state, on_each_backend, refusal, scene};

const BODY: &str =
    "bodies = [{ rows = [{ x = 2, y = -3, vx = 0.5, mass = 4, radius = 0.25, charge = -1, kind = 7 }] }]";

fn with_force(force: &str) -> String {
    format!("dt = 0.1\n{BODY}\nforces = [{{ type = \"formula\", {force} }}]")
}

fn value(text: &str, precision: &str) -> f64 {
    let force = format!("force = [{text:?}, 0], parameters = {{ two = 2, r = 1.5 }}");
    let scene = scene(&format!("precision = {precision:?}\n{}", with_force(&force)));
    Simulation::new(&scene).unwrap().net_forces().unwrap()[0].x
}

#[test]
fn each_operator_and_function_has_its_usual_meaning() {
    let cases = [
        ("1 + x * y - 8 / x / x", -7.0),
        ("x - y - 1", 4.0),
        ("-x^2", -4.0),
        ("x^-2", 0.25),
        ("x^3^two", 512.0),
        ("y^3 + y^two + y^(two + 1)", -45.0),
        ("x^0.5 * x^1.5 + x^r", 4.0 + 2f64.powf(1.5)),
        ("(y^2)^0.5 + 1 / sqrt(mass)^3", 3.125),
        ("2 * -y + +x", 8.0),
        (".5e1 + 1.E-1 + 3e+0", 8.1),
        ("(x < 2) + 2 * (x <= 2) + 4 * (x > y) + 8 * (y >= x) + 16 * (kind == 7) + 32 * (x != 2)", 22.0),
        ("x + 1 < y + 7", 1.0),
        ("if(charge, vx, 9) + if(z, 9, radius)", 0.75),
        ("abs(y) + min(x, y) * max(x, y)", -3.0),
        ("exp(x) + ln(mass)", E * E + 4f64.ln()),
        ("sin(pi / 3 * x) + cos(y)", (PI / 1.5).sin() + 3f64.cos()),
        ("vy + vz + t", 0.0),
    ];
    for (text, expected) in cases {
        for (precision, tolerance) in [("f32", 1e-6), ("f64", 1e-14)] {
            let found = value(text, precision);
            assert!(
                (found - expected).abs() <= tolerance * expected.abs(),
                "{text} is {found} in {precision}"
            );
        }
    }
}

#[test]
fn what_has_no_value_gets_a_stated_one_and_a_warning() {
    let huge = 2f64.powi(100);
    let cases = [
        ("x / z", 0.0),
        ("1 / 0", 0.0),
        ("sqrt(y)", 0.0),
        ("sqrt(y)^2", 0.0),
        ("ln(y) + ln(z)", 0.0),
        ("y^r", 0.0),
        ("z^-r", 0.0),
        ("exp(1000 * x)", huge),
        ("-x^2000", -huge),
    ];
    for (text, expected) in cases {
        assert_eq!(value(text, "f32"), expected, "{text}");
        let scene = scene(&with_force(&format!("force = [{text:?}, 0], parameters = {{ r = 1.5 }}")));
        assert_says(&scene.accuracy_warnings()[0], &["forces.0.force", "body 0", "divides by zero"]);
    }
    let guarded = with_force(r#"force = ["if(z > 0, 1 / z, 0)", "sqrt(z)"]"#);
    assert_eq!(scene(&guarded).warnings(), [""; 0]);
}

#[test]
fn a_mistake_is_pointed_at() {
    let cases = [
        ("x + charg", 5, "did you mean `charge`?"),
        ("log(x)", 1, "did you mean `ln`?"),
        ("2x", 2, "needs its `*`"),
        ("x ** 2", 4, "`^`"),
        ("x = 2", 3, "`==`"),
        ("1 < x < 2", 7, "do not chain"),
        ("2 * (x + 1", 5, "never closed"),
        ("x + 1)", 6, "closes nothing"),
        ("x +", 4, "the formula ends"),
        ("", 1, "the formula ends"),
        ("1 + min(x)", 5, "min(a, b)"),
        ("sqrt x", 1, "sqrt(x)"),
        ("1.2.3", 1, "not a number"),
        ("1e999", 1, "too large"),
        ("x − é", 3, "found `−`"),
        ("x * vx", 5, "velocity"),
        ("1 / r", 5, "only for a `pair`"),
    ];
    for (text, column, advice) in cases {
        let message = refusal(&with_force(&format!("potential = {text:?}")));
        let caret = format!("\n    {text}\n    {:>column$}", "^");
        assert_says(
            &message,
            &["line 3", "forces.0.potential", &format!("character {column}:"), advice, &caret],
        );
    }
    assert_says(&Formula::pair("mass / r", 1.0, &[]).unwrap_err().to_string(), &["a 1 or a 2"]);
}

#[test]
fn the_keys_are_checked() {
    let cases = [
        (r#"force = ["x", "y", "z"]"#, "2 formulas"),
        (r#"force = "x""#, "for each axis"),
        (r#"force = ["x", true]"#, "forces.0.force.1"),
        (r#"magnetic_field = [0, 0, 1]"#, "one formula, along z"),
        (r#"force = [0, 0], potential = "x""#, "exactly one"),
        ("parameters = { k = 1 }", "exactly one"),
        (r#"potential = "x", parameters = { mass = 1 }"#, "parameters.mass: this name is taken"),
        (r#"potential = "x", parameters = { "a;b" = 1 }"#, "ASCII letters"),
        (r#"potential = "k", parameters = { k = "x" }"#, "parameters.k: expected a finite number"),
        (r#"potential = "k * x", parameters = { k = 1e31 }"#, "f64"),
        (r#"potential = "1e-40 * x""#, "a number in it"),
    ];
    cases.iter().for_each(|(force, said)| assert_says(&refusal(&with_force(force)), &[said]));
}

#[test]
fn limits_are_stated_and_kept() {
    let nested =
        |depth: usize| Formula::potential(&format!("{}x{}", "(".repeat(depth), ")".repeat(depth)), &[]);
    assert!(nested(32).is_ok());
    assert_says(&nested(33).unwrap_err().to_string(), &["32 deep"]);
    for text in ["-".repeat(1999) + "x", "x^".repeat(999) + "x"] {
        assert_says(&Formula::potential(&text, &[]).unwrap_err().to_string(), &["32 deep"]);
    }
    assert!(Formula::potential(&("x+".repeat(999) + "x"), &[]).is_ok());
    assert_says(&Formula::potential(&"x".repeat(2001), &[]).unwrap_err().to_string(), &["limit is 2000"]);

    let sum = |count, term: fn(usize) -> String| Vec::from_iter((2..count).map(term)).join("+");
    let wide = Formula::potential(&sum(300, |n| format!("{n}*x")), &[]);
    assert_says(&wide.unwrap_err().to_string(), &["too many values"]);
    let long = format!("potential = {:?}", sum(60, |n| format!("x^(y+{n})")));
    assert_says(&refusal(&with_force(&long)), &["operations", "limit is 2000"]);
}

/// Random runs of tokens. Whatever is accepted gives finite forces.
#[test]
fn no_text_makes_the_parser_panic() {
    let tokens: Vec<_> =
        "x y k t 0 1 2 .5 1e30 1e-30 1e + - * / ^ ^ ( ( ) ) , < == != if( min( sqrt( exp( ln( sin( é \0 ;"
            .split(' ')
            .collect();
    let (mut state, mut accepted) = (1u64, 0);
    let mut throw = |below: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % below
    };
    for _ in 0..100_000 {
        let text: String = (0..1 + throw(9)).map(|_| tokens[throw(tokens.len())]).collect();
        let Ok(formula) = Formula::potential(&text, &[("k", -1.5)]) else { continue };
        let Ok(scene) = Scene::builder(0.1).bodies([motes::Body::at(DVec3::X)]).formula(&formula).build()
        else {
            continue;
        };
        accepted += 1;
        assert!(Simulation::new(&scene).unwrap().net_forces().unwrap()[0].is_finite(), "{text}");
    }
    assert!(accepted > 1000, "{accepted}");
}

#[test]
fn a_potential_gives_the_energy_that_its_force_keeps() {
    let scene = scene(
        r#"dimensions = 3
        precision = "f64"
        integrator = "yoshida4"
        dt = 0.002
        steps = 5000
        bodies = [{ rows = [{ x = 1, vy = 0.6, vz = 0.2, mass = 3 }] }]
        forces = [{ type = "formula", potential = "mass * ln(0.1 + x^2 + (y / 0.9)^2 + z^2) / 2 + cos(x * y)" }]"#,
    );
    let energy = |state| measure::energy(state, &scene.rules());
    assert_near(energy(scene.state()), 0.6 + 1.5 * 1.1f64.ln() + 1.0, 1e-14);
    assert_near(energy(&last_state(&scene)), energy(scene.state()), 1e-8);
}

#[test]
fn a_ring_orbits_in_a_potential() {
    let halo = r#"forces = [{ type = "formula", potential = "mass * 4 * ln(sqrt(x^2 + y^2))" }]"#;
    let scene = scene(&format!("dt = 0.01\nbodies = [{{ shape = \"ring\", count = 9, orbit = 1 }}]\n{halo}"));
    scene.state().bodies.iter().for_each(|body| assert_near(body.velocity.length(), 2.0, 1e-5));
}

#[test]
fn parameters_change_between_steps_and_checkpoints_keep_them() {
    let scene = scene(&with_force(r#"force = ["k * mass", 0], parameters = { k = 10 }"#));
    for mut simulation in on_each_backend(&scene) {
        simulation.step(1).unwrap();
        simulation.set_parameter(0, "k", -30.0).unwrap();
        let checkpoint = Checkpoint::from_bytes(&simulation.checkpoint().unwrap().to_bytes()).unwrap();
        simulation.step(1).unwrap();
        assert_eq!(simulation.body(0).unwrap().unwrap().velocity.x, 0.5 + 1.0 - 3.0);

        let mut resumed = Simulation::new(&scene).unwrap();
        resumed.resume(&checkpoint).unwrap();
        resumed.step(1).unwrap();
        assert_eq!(resumed.hash(), simulation.hash());
        assert!(
            simulation.set_parameter(0, "k", f64::NAN).is_err()
                && simulation.set_parameter(1, "k", 1.0).is_err()
        );
        assert_says(&simulation.set_parameter(0, "kk", 1.0).unwrap_err().to_string(), &["did you mean `k`?"]);
        assert_eq!(simulation.settings().parameters(0), [("k".into(), -30.0)]);
    }
}

#[test]
fn doubtful_formulas_get_warnings() {
    let cases = [
        (r#"potential = "x", parameters = { k = 1 }"#, "parameters.k: has no effect"),
        (r#"force = ["(x * 1e-25)^2 * 1e30 * 1e20", 0]"#, "f32 gets it wrong"),
        (r#"force = ["charge * vy", "-charge * vx"]"#, "`magnetic_field`"),
        (r#"magnetic_field = "20 * x""#, "circles the magnetic field in too few steps"),
    ];
    for (force, said) in cases {
        assert_says(&scene(&with_force(force)).warnings().join("\n"), &[said]);
    }
    assert_eq!(scene(&with_force(r#"force = ["-vx", "-vy"]"#)).warnings(), [""; 0]);
}

#[test]
fn a_force_with_no_formula_is_refused() {
    let orphan = Scene::builder(0.1).forces([motes::Force::Formula(motes::FormulaForce::new(0))]).build();
    assert_says(&orphan.unwrap_err().to_string(), &["forces.0", "add_formula"]);
}

/// With so much that is the same for all bodies, lavapipe compiles the values of uniforms into the kernel.
#[test]
fn a_power_of_a_constant_has_the_same_bits_everywhere() {
    let scene = scene(
        "dt = 1\nforces = [{ type = 'formula', force = ['10^x', '0'] }]
        bodies = [{ shape = 'box', count = 300, min = [0.1, 0.1], max = [2, 2] }]",
    );
    assert_eq!(motes::verify(&mut Vec::from_iter(on_each_backend(&scene)), 1), Ok(None));
}
