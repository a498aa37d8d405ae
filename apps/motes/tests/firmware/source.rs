//! Generated source means exactly what the scene file does, and what does not fit is refused.

use std::fs;
use std::path::Path;
use std::process::Command;

use motes::firmware::{BoardScene, source};
use motes::{Body, Scene};

/// Every force, softening and column, with no parameter at its default.
const FORCES: &str = r#"
dt = 0.001
steps = 3
integrator = "leapfrog"
bodies = [{ rows = [
    { id = 7, x = 0.1, y = -0.2, vx = 1e-7, vy = 3, mass = 2, radius = 0.01, charge = -1, fixed = true },
    { id = 9, x = 0.3 },
] }]
forces = [
    { type = "wind", force = [1, -0.0] },
    { type = "weight", acceleration = [0, -9.81] },
    { type = "attractor", at = [1, 2], mass = 3, g = 0.1, softening = { type = "floor", length = 1, ceiling = 2 } },
    { type = "gravity", g = 2, solver = "pyramid", theta = 0.3, softening = { type = "spline", length = 0.1 } },
    { type = "coulomb", k = 3, solver = "direct", softening = { type = "plummer", length = 0.2 } },
    { type = "electric", field = [4, 5] },
    { type = "contact", stiffness = 100, restitution = 0.3, sticky = false },
    { type = "leash", at = [1, 1], radius = 2, stiffness = 3 },
    { type = "drag", rate = 0.1 },
    { type = "gas", rate = 0.2, at = [2, 1], gm = 1, lag = 0.01 },
]
arena = { shape = "ball", center = [0, 1], radius = 9, restitution = 0.5 }
escape = { radius = 20 }
conductors = [{ shape = "box", min = [2, 2], max = [3, 3], velocity = [0.1, 0] }]
charges = { timeshare = 9, recombine = 0.001 }
emitters = [{ every = 2, body = { x = 4, vy = 1, mass = 3, charge = 1, radius = 0.02 } }]
"#;
const CURVY: &str = r#"
dt = 0.1
bodies = [{ rows = [{ vx = 1, radius = 1, turn = 0.3 }] }]
collisions = { type = "curvy", rules = "curls", transfer = "ratio" }
"#;
const SOLIDS: &str = r#"
dt = 0.1
dimensions = 3
precision = "f64"
bodies = [{ rows = [{ z = 0.1, vz = 0.7, hx = 1, hy = 2, hz = 3 }] }]
collisions = { type = "solid", bin = 3, restitution = 0.5 }
"#;
const MERGE: &str = "dt = 1\nbodies = [{ rows = [{ radius = 1 }] }]\ncollisions = { type = \"merge\" }";

fn board(text: &str) -> BoardScene {
    BoardScene::new(&Scene::parse(text).unwrap()).unwrap()
}

/// Compiles the source into a program that prints what it holds.
#[test]
fn compiled_source_holds_the_scene_to_the_last_bit() {
    let project = Path::new(env!("CARGO_TARGET_TMPDIR")).join("generated-source");
    let (mut modules, mut prints, mut expected) = (String::new(), String::new(), String::new());
    let scenes = [FORCES, CURVY, SOLIDS, MERGE].map(|text| Scene::parse(text).unwrap());
    for (index, scene) in scenes.into_iter().chain([crate::samples::scene()]).enumerate() {
        let mut board = BoardScene::new(&scene).unwrap();
        board.name = "\"quoted\" \\ {braces}\n*/ ü".into();
        let bodies: &[Body] = &scene.state().bodies;
        expected +=
            &format!("{:?}\n", (&board.name, scene.rules(), scene.state().progress, bodies, scene.steps()));
        modules += &format!("mod m{index} {{\n{}}}\n", source(&[board], None).unwrap());
        prints += &format!("print(&m{index}::SCENES[0]);");
    }
    let main = format!(
        "use motes_embedded::motes_core::{{Body, Real, extras::Layout}};
        fn print<T: Real, const D: usize>(it: &motes_embedded::Scene<T, D>) {{
            let mut bodies: Vec<Body> = it.bodies.iter().map(Body::from).collect();
            for &(column, numbers) in it.columns {{
                let layout = Layout::of(column);
                bodies.iter_mut().enumerate().for_each(|(index, body)| layout.unpack(&numbers[layout.row(index)], body));
            }}
            println!(\"{{:?}}\", (it.name, it.rules, it.progress, bodies, it.steps));
        }}
        fn main() {{ {prints} }}
        {modules}"
    );
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let manifest = format!(
        "[package]\nname = \"printer\"\nedition = \"2024\"\n[workspace]\n[profile.dev]\ndebug = false\n\
        [dependencies]\nmotes-embedded.path = {:?}",
        root.join("backend-embedded")
    );
    fs::create_dir_all(project.join("src")).unwrap();
    fs::write(project.join("src/main.rs"), main).unwrap();
    fs::write(project.join("Cargo.toml"), manifest).unwrap();
    fs::copy(root.join("Cargo.lock"), project.join("Cargo.lock")).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    let output = cargo
        .args(["run", "-q", "--offline", "--target-dir", "target"])
        .current_dir(project)
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "", "it must compile with no warning");
    assert_eq!(String::from_utf8_lossy(&output.stdout), expected);
}

#[test]
fn what_does_not_fit_is_refused_with_the_shortfall() {
    let refusal = |scenes: &[BoardScene], ram| source(scenes, ram).unwrap_err().to_string();
    let mut scenes = [board(FORCES)];
    let mut without_lists = scenes[0].clone();
    without_lists.neighbour_lists = false;
    let ram = without_lists.ram();
    assert!(ram < scenes[0].ram());
    let has_lists = |ram| source(&scenes, Some(ram)).unwrap().contains("NEIGHBOUR_LISTS");
    assert_eq!([ram, scenes[0].ram()].map(has_lists), [false, true]);
    assert!(refusal(&scenes, Some(ram - 100)).contains(&format!("need {ram} bytes of RAM, 100 more")));
    scenes[0].capacity = 1;
    assert!(refusal(&scenes, None).contains("2 bodies, 1 more than its capacity"));
    assert!(refusal(&[board(CURVY), board(SOLIDS)], None).contains("f64, 3D"));
    let crowd = Scene::parse("dt = 1\nbodies = [{ shape = \"disc\", count = 9000 }]").unwrap();
    assert!(BoardScene::new(&crowd).unwrap_err().to_string().contains("808 more"));
}

#[test]
fn there_is_room_to_emit_in_a_step_that_also_removes() {
    // Each body escapes in its first step, as the next is emitted.
    let fountain =
        board("dt = 1\nsteps = 9\nescape.radius = 1\nemitters = [{ every = 1, body = { vx = 2 } }]");
    assert_eq!(fountain.capacity, 2);
    let folder = tempfile::tempdir().unwrap();
    fountain.preview("64x64".parse().unwrap(), &folder.path().join("end.png")).unwrap();
}
