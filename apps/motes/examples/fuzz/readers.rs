//! Each reader of users' files, with sound samples to start from.

use motes::files::{Checkpoint, MAX_BODIES, TableOptions, parse_table};
use motes::glam::DVec3;
use motes::recording::{Action, Recording, Session};
use motes::{BackendKind, Body, Builtin, Formula, Scene, Simulation};

pub struct Reader {
    pub samples: Vec<Vec<u8>>,
    /// Whether the bytes are accepted.
    pub read: fn(&[u8]) -> bool,
    /// Whether they have a length and a checksum.
    pub sealed: bool,
}

impl Reader {
    pub fn named(name: &str) -> Option<Self> {
        let (samples, read): (_, fn(&[u8]) -> bool) = match name {
            "table" => (tables(), read_table),
            "scene" => (scenes(), read_scene),
            "formula" => (formulas(), read_formula),
            "checkpoint" => (checkpoints(), read_checkpoint),
            "recording" => (recordings(), read_recording),
            "log" => (logs(), read_log),
            _ => return None,
        };
        Some(Self { samples, read, sealed: matches!(name, "checkpoint" | "recording") })
    }
}

fn tables() -> Vec<Vec<u8>> {
    let array = |descr: &str, shape: &str| {
        let header = format!("{{'descr': {descr}, 'fortran_order': True, 'shape': {shape}, }}\n");
        [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes(), &[0x3F; 48]].concat()
    };
    vec![
        b"id,x,y,mass,fixed\n0,1.5,-2e3,1,0\n1,\"1,000.5\",3,2,true\n".into(),
        b"Title\r\n;X [m];Y;note\r\n0;1,5;1.234,5;\"a\r\nb\"\r\n;;;\r\n".into(),
        b"# x y z\n 1.0D+03  0.3-101\t2 # remark\n".into(),
        "\u{FEFF}x\ty\n1\t2\n".encode_utf16().flat_map(u16::to_le_bytes).collect(),
        b"1\nProperties=species:S:1:pos:R:3:momenta:R:3:masses:R:1\nX 1 2 3 4 5 6 7\n1\n\nH 1 2 3\n".into(),
        b"ITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS\n0 4 1\n0 4 0\n0 4 0\nITEM: ATOMS type xs yu diameter\n1 0.5 3 2\n".into(),
        b"JDTDB\n X Y Z\n***\n$$SOE\n1.5 = A.D. 1\n 1 2 3\n$$EOE\n$$SOE\n1.5 = A.D. 1\n X = 1 Y =-2 Z = 3\n$$EOE\n".into(),
        b"3\n\"TimeStep\",\"v:0\",\"Points:0\"\n0,1,2\n1,3,4\n\nA note\n".into(),
        array("'<f8'", "(2, 3)"),
        array("[('pos', '>f4', (3,)), ('name', '<U1'), ('m', '<i8')]", "(2,)"),
    ]
}

fn read_table(bytes: &[u8]) -> bool {
    let mut options = TableOptions::new(3);
    let plain = parse_table("fuzz", bytes, &options).is_ok();
    options.columns = Some(["x", "y", "mass"].map(String::from).into());
    let named = parse_table("fuzz", bytes, &options).is_ok();
    options.columns = None;
    options.lines = Some([2, 3]);
    options.frame = Some(0);
    parse_table("fuzz", bytes, &options).is_ok() || named || plain
}

/// The built-in scenes that need no table, with few bodies.
fn scenes() -> Vec<Vec<u8>> {
    let shrunk = |line| if str::starts_with(line, "count =") { "count = 12" } else { line };
    let whole = Builtin::ALL.iter().filter(|scene| scene.tables.is_empty());
    let texts = whole.map(|scene| {
        let lines: Vec<_> = scene.text.lines().filter(|line| !line.starts_with('#')).map(shrunk).collect();
        lines.join("\n").into_bytes()
    });
    texts.filter(|text| read_scene(text)).collect()
}

/// A scene that rightly asks for many bodies takes time and memory for them, so it is passed over.
fn read_scene(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let count = |line: &str| {
        let words = line.split(['=', ',', '[', ']', '#', ' ', '\t']);
        words.filter_map(|word| word.parse::<f64>().ok()).product::<f64>()
    };
    let large = |line: &str| line.contains("count") && (2e4..=MAX_BODIES as f64).contains(&count(line));
    !text.split(['\n', '\r']).any(large) && Scene::parse(&text).is_ok()
}

fn small_scenes() -> impl Iterator<Item = Scene> {
    scenes().into_iter().filter_map(|text| Scene::parse(&String::from_utf8_lossy(&text)).ok())
}

fn formulas() -> Vec<Vec<u8>> {
    [
        "-mass / (sqrt(x^2 + y^2) + k) + ln(1 + abs(x)^2.3) * cos(y - t) + exp(-min(x, y)^2)",
        "if(kind == 3, -vx, sin(3 * y)) + 1 / x * (abs(x) >= 1) - max(vy, 0)^(kind - 1)",
        "4e-3 * k * (r^-12 - r^-6) * charge1 * charge2 / pi",
    ]
    .map(Vec::from)
    .into()
}

/// What compiles is also run, as the compiler's fault would show only then.
fn read_formula(bytes: &[u8]) -> bool {
    let (text, k) = (&*String::from_utf8_lossy(bytes), &[("k", 0.5)]);
    let formulas =
        [Formula::potential(text, k), Formula::force(&[text, "0"], k), Formula::pair(text, 2.0, k)];
    let run = |formula: &Formula| {
        let bodies = [DVec3::ZERO, DVec3::X].map(Body::at);
        let scene = Scene::builder(0.01).bodies(bodies).formula(formula).build()?;
        Simulation::builder(&scene).backend(BackendKind::Embedded).build()?.step(1)
    };
    formulas.into_iter().flatten().filter(|formula| run(formula).is_ok()).count() > 0
}

/// After some steps, so that there are springs and tallies.
fn checkpoints() -> Vec<Vec<u8>> {
    let stepped = |scene| {
        let mut simulation = Simulation::new(&scene).ok()?;
        simulation.step(200).ok()?;
        Some(simulation.checkpoint().ok()?.to_bytes())
    };
    let first = include_bytes!("../../tests/files/format-1.checkpoint").into();
    small_scenes().filter_map(stepped).chain([first]).collect()
}

fn read_checkpoint(bytes: &[u8]) -> bool {
    let Ok(read) = Checkpoint::from_bytes(bytes) else { return false };
    let again = Checkpoint::from_bytes(&read.to_bytes()).expect("what was read can be written");
    assert_eq!(again.to_state().hash(), read.to_state().hash());
    true
}

fn recordings() -> Vec<Vec<u8>> {
    let played = |scene: Scene| {
        let mut session = Session::new(&scene, BackendKind::Cpu).ok()?;
        let body = *scene.state().bodies.first()?;
        for action in [
            Action::ApplyForce { id: body.id, force: DVec3::X },
            Action::ApplyImpulse { id: body.id, impulse: DVec3::Y * body.mass },
            Action::Set(body),
            Action::Settings(Box::new(scene.settings().clone())),
        ] {
            session.apply(action).and_then(|()| session.step(1)).ok()?;
        }
        Some(session.recording().ok()?.to_bytes())
    };
    let first = include_bytes!("../../tests/recording/format-1.recording").into();
    small_scenes().filter_map(played).chain([first]).collect()
}

/// The start is replayed, since actions are checked only as they are taken. It may well go astray.
fn replay(recording: Result<Recording, motes::Error>) -> bool {
    let start = |recording| Session::replay(&recording, BackendKind::Embedded)?.step(4);
    recording.map(start).is_ok()
}

fn read_recording(bytes: &[u8]) -> bool {
    replay(Recording::from_bytes(bytes))
}

fn logged_scene() -> Scene {
    Scene::load_with("pile", &["bodies.0.count=6"]).expect("it is built in")
}

fn logs() -> Vec<Vec<u8>> {
    let hash = logged_scene().state().hash();
    let lines = format!(
        "boot\nmotes 0 start 2 {hash}\nmotes 0 tilt 3fd 0 0\nmotes 1 stir 0 3ff 0 3fe 3ff 0 0 403 0 0 0\n\
         motes 1 add x=3fe y=3ff radius=3fa kind=4008\nmotes 2 force 6 3fb 0 0\nmotes 2 impulse 2 0 3fe 0\n\
         motes 3 remove 5\nmotes 4 hash {hash}\n"
    );
    vec![lines.into()]
}

fn read_log(bytes: &[u8]) -> bool {
    let file = tempfile::NamedTempFile::new().expect("there is a folder for temporary files");
    std::fs::write(&file, bytes).expect("it has room");
    replay(Recording::from_board_log(&logged_scene(), &file, None))
}
