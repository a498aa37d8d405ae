//! Reading scene files: what each key means, and what each mistake is called.

use std::fs;

use motes::glam::DVec3;
use motes::{Builtin, Collisions, CurvyRules, Force, Scene, Shape, Softening, Transfer};
use proptest::prelude::*;

use crate::{assert_near, assert_says, last_state, refusal, scene};

#[test]
fn mistakes_name_the_line_the_key_and_the_cause() {
    let curvy = "collisions.type = 'curvy'";
    let cases: &[(&str, &[&str])] = &[
        ("stepz = 3", &["line 2", "stepz", "did you mean `steps`"]),
        ("steps = 1.5", &["line 2", "whole number"]),
        ("steps = '3'", &["the text \"3\""]),
        ("steps = ", &["line 2", "not valid TOML"]),
        ("steps = .5", &["a digit on each side"]),
        ("view.min = [0, -5.]", &["a digit on each side"]),
        ("description = \"one, 3/4", &["string"]),
        ("steps = 10,000", &["no commas"]),
        ("steps = 60 * 60", &["no arithmetic"]),
        ("steps = 6.67*10^-11", &["no arithmetic"]),
        ("integrator = leapfrog", &["quotation marks"]),
        ("view.min = (1, 2)", &["square brackets"]),
        ("[forces]\n[forces]", &["line 3", "double brackets"]),
        ("[[arena]]\nshape = 'box'", &["single brackets"]),
        ("[[body]]", &["did you mean `bodies`"]),
        ("bodies = [{ rows = [{ m = 1 }] }]", &["did you mean `mass`"]),
        ("bodies = [{ rows = [{ u = 1 }] }]", &["choose from"]),
        ("[[bodies]]\nrows = []\ntype = 'drag'", &["line 4", "[[forces]] header"]),
        ("arena = { shape = 'circle' }", &["did you mean `ball`"]),
        ("forces = [{ type = 'gravity', acceleration = [0, -1] }]", &["goes with type = \"weight\""]),
        ("format = 2\nnovelty = 1", &["format 1, not 2", "update"]),
        ("dimensions = 4", &["dimensions", "from 2 to 3"]),
        ("[[forces]]\ntype = 'gravty'", &["line 3", "did you mean `gravity`"]),
        ("[[forces]]\ntyp = 'drag'", &["line 3", "did you mean `type`"]),
        ("[[forces]]\ntype = 'drag'", &["line 2", "`rate` is missing"]),
        ("[[forces]]\ntype = 'drag'\nrate = 1\nsteps = 5", &["line 5", "top of the file"]),
        ("[forces]\ntype = 'drag'", &["double brackets"]),
        ("forces = [{ type = 'gravity', theta = 0 }]", &["forces.0.theta", "direct"]),
        ("forces = [{ type = 'gravity', softening = 0.1 }]", &["softening", "type = \"plummer\", length"]),
        ("forces = [{ type = 'contact', stiffness = 1, damping = 1, restitution = 1 }]", &["not both"]),
        ("[[bodies]]\nrows = [\n{ x = 1 },\n{ vy = inf },\n]", &["line 5", "bodies.0.rows.1.vy", "finite"]),
        ("[[bodies]]\nrows = [\n{ x = 1 },\n{ z = 1 },\n]", &["line 5", "dimensions = 3"]),
        ("[[bodies]]\nrows = [\n{ id = 1 },\n{},\n]", &["line 5", "already has the id 1"]),
        ("bodies = [{ id = 4294967294, rows = [{}, {}] }]", &["bodies.0.id", "4294967294"]),
        ("bodies = [{ rows = [], shape = 'ring' }]", &["only one of"]),
        (
            "bodies = [{ shape = 'disc', count = 40000000 }, { shape = 'disc', count = 40000000 }]",
            &["1.count", "limit"],
        ),
        ("bodies = [{ shape = 'ring', count = 1, inner = 2 }]", &["inner", "less than `outer`"]),
        ("bodies = [{ shape = 'plummer', count = 1 }]", &["dimensions = 3"]),
        ("arena = { shape = 'box', min = [0, 0], max = [1, 0] }", &["arena.max", "greater"]),
        ("emitters = [{ every = 0, body = {} }]", &["emitters.0.every"]),
        ("view.png = '../elsewhere.png'", &["view.png", "no folder"]),
        ("view.min = [0, 0]", &["line 2", "view.max"]),
        (&format!("dimensions = 3\n{curvy}"), &["line 3", "plane"]),
        (&format!("integrator = 'leapfrog'\n{curvy}"), &["leapfrog"]),
        (&format!("forces = [{{ type = 'contact', stiffness = 1 }}]\n{curvy}"), &["contact"]),
        ("integrator = 'leapfrog'\ncollisions.type = 'solid'", &["leapfrog"]),
    ];
    for (text, parts) in cases {
        assert_says(&refusal(&format!("dt = 1\n{text}")), parts);
    }
    assert_says(&refusal(""), &["`dt` is missing"]);
}

#[test]
fn every_table_reaches_the_rules() {
    let scene = scene(
        "dt = 0.5
        forces = [
            { type = 'coulomb', k = 3, theta = 0.25, softening = { type = 'spline', length = 0 } },
            { type = 'gas', rate = 1, gm = 2, lag = 0.1, at = [1, 2] },
        ]
        arena = { shape = 'ball', radius = 9, restitution = 0.5 }
        escape.radius = 20
        conductors = [{ shape = 'box', min = [0, 0], max = [1, 2], velocity = [3, 4] }]
        charges.recombine = 0.25
        emitters = [{ every = 7, body = { vx = 2, charge = -1, fixed = true } }]
        collisions = { type = 'curvy', rules = 'curls' }",
    );
    let rules = scene.rules();
    let [Force::Mutual(coulomb), Force::Gas(gas)] = rules.forces else { panic!("{rules:?}") };
    assert!(coulomb.is_coulomb());
    assert_eq!((coulomb.constant, coulomb.theta, coulomb.softening), (3.0, Some(0.25), Softening::None));
    assert_eq!((gas.rate, gas.gm, gas.lag, gas.at), (1.0, 2.0, 0.1, DVec3::new(1.0, 2.0, 0.0)));
    let arena = rules.arena.unwrap();
    assert_eq!((arena.shape, arena.restitution), (Shape::Ball { center: DVec3::ZERO, radius: 9.0 }, 0.5));
    assert_eq!((rules.escape, rules.charges.timeshare, rules.charges.recombine), (Some(20.0), 4, 0.25));
    assert_eq!(rules.conductors[0].velocity, DVec3::new(3.0, 4.0, 0.0));
    let emitter = rules.emitters[0];
    assert_eq!((emitter.every, emitter.body.charge, emitter.body.fixed), (7, -1.0, true));
    let Some(Collisions::Curvy(curvy)) = rules.collisions else { panic!("{rules:?}") };
    assert_eq!((curvy.rules, curvy.transfer), (CurvyRules::Curls, Transfer::StitchedSine));
}

#[test]
fn a_group_fills_in_what_its_rows_lack_and_ids_sort_them() {
    let scene = scene(
        "dt = 1\nbodies = [{ mass = 3, rows = [{ id = 9 }, { mass = 2 }] }, { id = 4, rows = [{}, {}] }]",
    );
    let bodies: Vec<_> = scene.state().bodies.iter().map(|body| (body.id, body.mass)).collect();
    assert_eq!(bodies, [(1, 2.0), (4, 1.0), (5, 1.0), (9, 3.0)]);
    assert_eq!(scene.state().progress.next_id, 10);
}

#[test]
fn overrides_change_add_and_remove() {
    let text =
        "dt = 1\nforces = [{ type = 'drag', rate = 1 }, { type = 'contact', stiffness = 1, damping = 9 }]";
    let with = |overrides: &[&str]| Scene::parse_with(text, overrides);
    let changed = with(&[
        "dt=.5",
        "integrator=leapfrog",
        "forces.1.restitution=0.5",
        "forces.0=",
        "bodies.0.rows.0.x=4",
    ]);
    let changed = changed.unwrap();
    let [Force::Contact(contact)] = changed.rules().forces else { panic!("{changed:?}") };
    assert_near(contact.restitution(), 0.5, 1e-12);
    assert_eq!((changed.rules().dt, changed.state().bodies[0].position.x), (0.5, 4.0));
    for (assignment, part) in [
        ("dt", "KEY=VALUE"),
        ("forces.5.rate=1", "has 2"),
        ("dt.x=1", "plain value"),
        ("forces.0.rat=1", "--set forces.0.rat: unknown key; did you mean `rate`"),
        ("stepz=", "no `stepz`"),
    ] {
        assert_says(&with(&[assignment]).unwrap_err().to_string(), &[part]);
    }
}

#[test]
fn a_scene_saved_on_windows_reads_the_same() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("data")).unwrap();
    fs::write(folder.path().join("data/new.csv"), "x,y\n1,2\n").unwrap();
    let path = folder.path().join("scene.toml");
    for name in [r#""data\new.csv""#, r#""data\\new.csv""#, r"'data\new.csv'", r#""data/new.csv""#] {
        let text = format!("\u{feff}# caf\u{e9}\r\ndt = 1\r\n[[bodies]]\r\nfile = {name}\r\n");
        for bytes in [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()] {
            fs::write(&path, bytes).unwrap();
            assert_eq!(Scene::load(&path).unwrap().state().bodies[0].position, DVec3::new(1.0, 2.0, 0.0));
        }
    }
}

#[test]
fn a_long_step_gets_a_warning_whose_advice_works() {
    let text =
        "dt = 0.1\nbodies = [{ radius = 1, rows = [{}] }]\nforces = [{ type = 'contact', stiffness = 1e4 }]";
    let warned = scene(text);
    let [warning] = warned.warnings() else { panic!("{:?}", warned.warnings()) };
    let advice = warning.rsplit_once("; ").unwrap().1.strip_suffix(" would do").unwrap();
    assert_eq!(Scene::parse_with(text, &[advice]).unwrap().warnings(), [""; 0]);
}

#[test]
fn what_is_probably_not_meant_gets_one_warning() {
    let [one, two] = ["{ radius = 0.1 }", "{ radius = 0.1, vx = 5 }, { x = 1, radius = 0.1 }"]
        .map(|rows| format!("bodies = [{{ rows = [{rows}] }}]"));
    let solid = "collisions.type = 'solid'";
    let (boxed, weight) =
        ("shape = 'box', min = [-2, -2], max = [2, 2]", "type = 'weight', acceleration = [0, -1]");
    for (text, part) in [
        (String::new(), "no bodies"),
        ("bodies = [{ shape = 'disc', count = 9, radius = 5 }]".into(), "its size is `outer`"),
        ("bodies = [{ rows = [{ turn = 1 }] }]".into(), "`turn` has no effect"),
        ("bodies = [{ rows = [{}, { x = 1 }] }]\ncollisions.type = 'merge'".into(), "no body has a radius"),
        (format!("bodies = [{{ rows = [{{}}] }}]\n{solid}"), "no solids"),
        (
            format!("bodies = [{{ rows = [{{ hx = 1, hy = 1 }}, {{ y = 3, radius = 1 }}] }}]\n{solid}"),
            "pass through the solids",
        ),
        (
            format!(
                "bodies = [{{ rows = [{{ hx = 1, hy = 1 }}] }}]\n{solid}\narena = {{ {boxed}, restitution = 0.5 }}"
            ),
            "no effect on solids",
        ),
        (
            format!(
                "bodies = [{{ rows = [{{ hx = 1, hy = 1 }}] }}]\n{solid}\narena = {{ shape = 'ball', radius = 9 }}"
            ),
            "can sink through",
        ),
        (
            format!("{one}\nforces = [{{ {weight} }}]\narena = {{ {boxed} }}\ncollisions.type = 'curvy'"),
            "never shift a puck",
        ),
        (format!("{one}\nforces = [{{ type = 'coulomb' }}]"), "no body has a charge"),
        (format!("{one}\nconductors = [{{ {boxed} }}]"), "no body has one"),
        (format!("{one}\nforces = [{{ type = 'gravity', g = 9.81 }}]"), "\"weight\""),
        (format!("{one}\nforces = [{{ {weight} }}]\narena = {{ {boxed} }}"), "leapfrog"),
        (
            format!("{two}\narena = {{ shape = 'ball', radius = 0.5 }}"),
            "1 of 2 bodies start outside it; the first is body 1",
        ),
        (format!("{two}\nescape.radius = 0.5"), "removed at once"),
    ] {
        let scene = scene(&format!("dt = 0.01\n{text}"));
        assert!(
            matches!(scene.warnings(), [warning] if warning.contains(part)),
            "{text}\n{:?}",
            scene.warnings()
        );
    }
}

#[test]
fn balls_that_would_pass_through_each_other_get_advice_that_works() {
    for (law, key) in [
        ("dt = 1e-4\nsteps = 5000\nforces = [{ type = 'contact', stiffness = 100 }]", "forces.0."),
        ("dt = 0.1\nsteps = 5\ncollisions.type = 'curvy'", ""),
    ] {
        let text = format!("{law}\nbodies = [{{ radius = 0.03, rows = [{{ vx = 5 }}, {{ x = 1.2 }}] }}]");
        let struck = |scene: &Scene| last_state(scene).bodies[1].velocity.x;
        let warned = scene(&text);
        assert!(struck(&warned) < 0.5);
        let advice = warned.warnings()[0].rsplit_once("; ").unwrap().1.strip_suffix(" would do").unwrap();
        let mended = Scene::parse_with(&text, &[&format!("{key}{advice}"), "steps=5000"]).unwrap();
        assert_eq!(mended.warnings(), [""; 0]);
        assert_near(struck(&mended), 5.0, 0.1);
    }
}

#[test]
fn an_override_that_is_rescaled_says_so() {
    let ring = |more: &[&str]| {
        Scene::load_with("dust-ring", &[&["bodies.0.count=200", "steps=10"], more].concat()).unwrap()
    };
    assert_says(&ring(&[]).warnings()[0], &["--set steps", "--set tuned_for="]);
    let as_written = ring(&["tuned_for="]);
    assert_eq!((as_written.steps(), as_written.warnings().len()), (10, 0));
    let endless = Scene::load_with("dust-ring", &["bodies.0.count=8", "tuned_for=2", "steps=6e14"]);
    assert_says(&endless.unwrap_err().to_string(), &["tuned_for", "1200000000000000", "limit"]);
}

#[test]
fn a_trajectory_is_not_taken_for_a_state() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("run.csv"), "id,x\n7,1\n7,2\n").unwrap();
    fs::write(folder.path().join("scene.toml"), "dt = 1\nbodies = [{ file = 'run.csv' }]").unwrap();
    let error = Scene::load(folder.path().join("scene.toml")).unwrap_err();
    assert_says(&error.to_string(), &["row 2", "row 1 already has the id 7", "one step"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn an_odd_value_anywhere_gives_an_error_or_finite_bodies(
        builtin in prop::sample::select(Builtin::ALL),
        place in any::<prop::sample::Index>(),
        value in prop::sample::select(&["0", "-1", "1e308", "5e-324", "1e-30", "1e30", "nan", "[]", "{}", "'x'", "true"][..]),
    ) {
        let mut lines: Vec<_> = builtin.text.lines().map(String::from).collect();
        lines.iter_mut().filter(|line| line.starts_with("count")).for_each(|line| *line = "count = 20".into());
        let line = place.get_mut(&mut lines);
        if let Some((key, _)) = line.split_once('=') {
            *line = format!("{key}= {value}");
        }
        if let Ok(scene) = Scene::parse(&lines.join("\n")) {
            let sound = |body: &motes::Body| body.position.is_finite() && body.velocity.is_finite() && body.mass > 0.0;
            prop_assert!(scene.state().bodies.iter().all(sound));
        }
    }
}

#[test]
fn a_character_that_only_looks_right_is_named() {
    for (line, words) in [
        ("steps\u{A0}= 5", "no-break space (U+00A0)"),
        ("steps =\u{A0}5", "no-break space"),
        ("steps = 5\u{A0}", "no-break space"),
        ("\u{A0}steps = 5", "no-break space"),
        ("precision = \u{201C}f64\u{201D}", "curly quotation mark"),
        ("seed = \u{2212}1", "dash"),
    ] {
        assert_says(&refusal(&format!("dt = 1\n{line}")), &["line 2", words]);
    }
}

#[test]
fn rough_grains_that_start_inside_each_other_get_a_warning() {
    let warns = |shape: &str, count: u32, friction: f64| {
        let scene = Scene::parse(&format!(
            r#"dt = 0.001
            bodies = [{{ shape = "{shape}", count = {count}, min = [0, 0], max = [20, 20], radius = 0.5 }}]
            forces = [{{ type = "contact", stiffness = 1e4, friction = {friction} }}]"#
        ));
        scene.unwrap().warnings().iter().any(|warning| warning.contains("start deep inside another"))
    };
    assert!(warns("box", 300, 0.5) && warns("lattice", 900, 0.5));
    assert!(!warns("lattice", 400, 0.5) && !warns("box", 300, 0.0));
}
