//! Series, logs, catalogues, charge, collisions, boards and replays.

use std::fs;

use motes::glam::DVec3;
use motes::recording::{Action, Session, Stir};
use motes::{BackendKind, Scene};
use serde_json::json;

use crate::Desk;

fn desk_with(scene: &str) -> Desk {
    let desk = Desk::new();
    fs::write(desk.path("s.toml"), scene).unwrap();
    desk
}

#[test]
fn a_series_a_log_and_a_catalogue_hold_the_textbook_values() {
    let desk = desk_with(
        "dt = 1\nsteps = 4\nprecision = 'f64'\nbodies = [{ radius = 1, rows = [{ y = 2, vx = 2 }, { x = 5, y = 2 }] }]",
    );
    desk.ok("run s.toml --steps 2 --series t.csv --series-every 2 --plot t.svg --clumps c.csv");
    let header = "step,time,bodies,contacts,energy,kinetic,potential,px,py,lz";
    assert_eq!(desk.text("t.csv"), format!("{header}\n0,0,2,0,2,2,0,2,0,-4\n2,2,2,1,2,2,0,2,0,-4\n"));
    assert!(desk.text("t.svg").contains(">angular momentum"));
    assert!(desk.text("c.csv").contains("\n0,2,2,1.5,4.5,2,0,1,0,0,NaN"), "{}", desk.text("c.csv"));

    let summary = desk.ok("run s.toml --set collisions.type=merge --log l.csv");
    assert!(summary.contains("1 merged"), "{summary}");
    assert_eq!(desk.text("l.csv"), "step,time,kind,id,other,speed\n2,2,merge,0,1,2\n");
    desk.fails("run s.toml --series same.csv --log same.csv", 2, "overwrite");
    desk.fails("run s.toml --plot t.csv", 2, ".svg");
}

#[test]
fn a_log_of_touches_survives_a_resume_and_keeps_its_columns() {
    let desk = desk_with(
        "dt = 1\nsteps = 6\nbodies = [{ radius = 1, rows = [{ vx = 2 }, { x = 5 }] }]\n\
         arena = { shape = 'box', min = [-9, -9], max = [10.5, 9] }",
    );
    desk.ok("run s.toml --log whole.csv --log-touches");
    let rows = [
        "step,time,kind,id,other,speed,x,y,z,nx,ny,nz",
        "2,2,touch-begins,0,1,2,4.5,0,0,-1,0,0",
        "4,4,touch-ends,0,1,-2,5.5,0,0,1,0,0",
        "5,5,arena-begins,0,1,2,10.5,0,0,-1,0,0",
        "6,6,arena-ends,0,1,-2,10.5,0,0,-1,0,0",
    ];
    assert_eq!(desk.text("whole.csv"), rows.join("\n") + "\n");
    desk.ok("run s.toml --steps 3 --log broken.csv --log-touches --checkpoint wide");
    desk.ok("run s.toml --log broken.csv --log-touches --resume wide");
    assert_eq!(desk.text("broken.csv"), desk.text("whole.csv"));
    desk.ok("run s.toml --steps 3 --log narrow.csv --checkpoint narrow");
    desk.ok("run s.toml --steps 4 --log narrow.csv --log-touches --resume narrow");
    assert_eq!(desk.text("narrow.csv"), "step,time,kind,id,other,speed\n4,4,touch-ends,0,1,-2\n");
    desk.fails("run s.toml --log-touches", 2, "--log");
}

#[test]
fn logs_and_series_are_the_same_on_every_backend() {
    let desk = Desk::new();
    for scene in [
        "accretion --set bodies.0.count=200 --set bodies.0.cover=0.1",
        "curvy-gas --set bodies.0.radius=2.5",
        "bullets",
    ] {
        let files = BackendKind::ALL.iter().map(|backend| {
            desk.json(&format!(
                "run {scene} --steps 30 --backend {backend} --log l.csv --series t.csv --series-every 10"
            ));
            (desk.text("l.csv"), desk.text("t.csv"))
        });
        let files: Vec<_> = files.collect();
        assert!(files[0].0.lines().count() > 1, "{scene} logged nothing");
        files.iter().for_each(|other| assert_eq!(other, &files[0], "{scene}"));
    }
}

#[test]
fn a_long_plot_is_thinned_and_still_covers_the_run() {
    let desk = Desk::new();
    let run = "run swarm --series-every 1 --plot";
    desk.json(&format!("{run} whole.svg --steps 10000"));
    desk.json(&format!("{run} broken.svg --steps 7001 --checkpoint saved"));
    assert!(desk.read("saved").len() < 1 << 20);
    desk.json(&format!("{run} broken.svg --steps 10000 --resume saved"));
    assert!(desk.text("whole.svg") == desk.text("broken.svg"));
}

#[test]
fn the_summary_accounts_for_charge() {
    let desk = desk_with(
        "dt = 1\nsteps = 10\nprecision = 'f64'\nescape = { radius = 20 }\nforces = [{ type = 'coulomb' }]\n\
         emitters = [{ every = 3, body = { y = 5, vy = 100, charge = -2 } }]\n\
         conductors = [{ shape = 'ball', radius = 1 }, { shape = 'ball', center = [9, 0], radius = 1 },\n\
         { shape = 'box', min = [0, 0], max = [2, 1] }]\n\
         bodies = [{ rows = [{ charge = 8, fixed = true }] }]",
    );
    let summary = desk.json("run s.toml --probe -2,0");
    let account = ["initial_charge", "emitted_charge", "escaped_charge", "charge"].map(|key| &summary[key]);
    assert_eq!(account, [8.0, -6.0, -6.0, 8.0]);
    let pieces = json!([
        { "conductors": [0, 2], "bodies": 1, "charge": 8.0 },
        { "conductors": [1], "bodies": 0, "charge": 0.0 },
    ]);
    assert_eq!(summary["pieces"], pieces);
    assert_eq!(summary["probes"], json!([{ "at": [-2.0, 0.0], "potential": 4.0, "field": [-2.0, 0.0] }]));
    let text = desk.ok("run s.toml --probe -2,0");
    assert!(
        text.contains("8: 8 at the start, -6 emitted, -6 escaped") && text.contains("potential 4"),
        "{text}"
    );
    desk.fails("run s.toml --probe 1,2,3 --final last.csv", 2, "expected 2 numbers");
}

#[test]
fn the_summary_says_when_solids_stopped_short() {
    let desk = desk_with(
        "dt = 1\nsteps = 3\ncollisions = { type = 'solid', restitution = 1 }\n\
         arena = { shape = 'box', min = [-2, -2], max = [2, 2] }\nbodies = [{ rows = [{ vx = 1e4, hx = 1, hy = 1 }] }]",
    );
    assert!(desk.ok("run s.toml").contains("3 times a group of solids"));
    assert!(!desk.ok("run s.toml --set dt=0.001").contains("stopped short"));
}

#[test]
fn trails_and_circles_add_light_and_change_nothing() {
    let desk = Desk::new();
    let run = |options: &str| {
        let line = format!("run curvy-gas --steps 300 --set view.width=200 --png p.png {options}");
        (desk.json(&line)["hash"].clone(), desk.read("p.png").len())
    };
    let plain = run("--trails 0");
    for options in ["--trails 50", "--trails 0 --circles"] {
        let (hash, size) = run(options);
        assert!(hash == plain.0 && size > plain.1, "{options}");
    }
}

#[test]
fn a_cradle_hands_over_its_whole_vector() {
    let desk = Desk::new();
    let found = desk.json("collision curvy-cradle --number 2 --out d.svg");
    assert_eq!(found["ids"], json!([1, 2]));
    for (stage, turns) in [("initial", [0.6, 0.0]), ("residual", [0.0, 0.0]), ("final", [0.0, 0.6])] {
        for (side, turn) in turns.into_iter().enumerate() {
            assert!((found[stage][side]["turn"].as_f64().unwrap() - turn).abs() < 1e-2, "{found}");
        }
    }
    assert!(desk.text("d.svg").contains("puck 2: speed 3.0"));
    desk.fails("collision curvy-cradle --number 999 --out e.svg", 2, "no collision 999");
    desk.fails("collision swarm", 2, "no curvy collisions");
}

#[test]
fn a_board_is_told_what_a_scene_will_cost_it() {
    let desk = Desk::new();
    let says = |line: &str| crate::stderr(&desk.command(line).output().unwrap());
    let fast = says("firmware sand --spare 20 --board rp2350 --out a.rs");
    assert!(
        fast.contains("520 bodies") && fast.contains("frames a second") && !fast.contains("jerky"),
        "{fast}"
    );
    assert!(
        says("preview sand --set steps=60 --every 6 --board rp2040 --out a.png")
            .contains("under 10 frames a second")
    );
    assert!(says("firmware sand --ram 45000 --out b.rs").contains("no room for neighbour lists"));
    assert!(desk.text("a.rs").contains("NEIGHBOUR_LISTS") && !desk.text("b.rs").contains("NEIGHBOUR_LISTS"));
    desk.fails("firmware pile --board stm32f4 --out c.rs", 2, "does not fit");
    desk.fails("firmware sand --board rp2530", 2, "rp2350");
}

#[test]
fn a_boards_log_becomes_a_recording() {
    let desk = Desk::new();
    let hash = |line: &str| desk.json(line)["hash"].as_str().unwrap().to_owned();
    let (first, last) =
        (hash("run sand --steps 0"), hash("run sand --steps 9 --set forces.0.acceleration=[2,0]"));
    let version = motes::backend::PHYSICS_VERSION;
    let log = format!("motes 0 start {version} {first}\nmotes 0 tilt 4 0 0\nmotes 9 hash {last}\n");
    std::fs::write(desk.path("port.log"), &log).unwrap();
    desk.ok("record sand port.log --out a.recording");
    assert_eq!(hash("run a.recording"), last);
    desk.fails("record swarm port.log --out b.recording", 2, "no session in it starts as swarm does");
    desk.fails("record sand port.log --out port.log", 2, "port.log");
    std::fs::write(desk.path("port.log"), log.replace("tilt 4", "tilt c")).unwrap();
    desk.fails("record sand port.log --out b.recording", 1, "astray");
}

#[test]
fn scenes_become_firmware_and_previews() {
    let desk = Desk::new();
    desk.ok("firmware swarm curvy-cradle --ram 20000 --out scenes.rs");
    assert!(desk.text("scenes.rs").contains("pub static SCENES: [Scene<'static, f32, 2>; 2]"));
    assert_eq!(desk.ok("firmware swarm curvy-cradle"), desk.text("scenes.rs"));
    desk.fails("firmware swarm --ram 100 --out other.rs", 2, "does not fit");
    desk.ok("preview swarm --panel 128x64:mono --every 30 --out p.gif");
    assert!(desk.read("p.gif").starts_with(b"GIF89a\x80\0\x40\0"));
    desk.fails("preview swarm --panel 0x64 --out p.png", 2, "--panel");
}

#[test]
fn a_recording_replays_on_every_backend() {
    let desk = Desk::new();
    let mut session = Session::new(&Scene::load("swarm").unwrap(), BackendKind::Cpu).unwrap();
    session.step(5).unwrap();
    session.apply(Action::Stir(Stir::new(DVec3::new(96.0, 64.0, 0.0), 80.0, DVec3::X, 0.2))).unwrap();
    session.apply(Action::Remove(3)).unwrap();
    session.step(15).unwrap();
    session.recording().unwrap().write(desk.path("play.recording")).unwrap();
    for backend in BackendKind::ALL {
        let summary = desk.json(&format!("run play.recording --backend {backend} --final last.csv"));
        assert_eq!(summary["hash"], session.hash().unwrap().to_string());
        assert_eq!(desk.text("last.csv").lines().count(), 24);
    }
    desk.fails("run play.recording --set dt=2", 2, "recording");
    desk.fails("run play.recording --checkpoint saved", 2, "no checkpoint");
    desk.fails("verify play.recording", 2, "is a recording");
}

#[test]
fn the_forces_on_walls_are_in_the_summary_and_in_a_series_that_is_resumed() {
    let desk = desk_with(
        "dt = 0.001\nsteps = 1000\nprecision = 'f64'\nbodies = [{ rows = [{ y = 0.5, radius = 0.5, mass = 2 }] }]
        forces = [{ type = 'weight', acceleration = [0, -10] }, { type = 'contact', stiffness = 1e4, damping = 60, friction = 1 }]
        walls = [{ normal = [1, 0], at = [-5, 0] }, { points = [[-1, 0], [1, 0]] }]",
    );
    let series = "--series-every 250 --checkpoint c --trajectory t.csv --every 500 --series";
    let summary = desk.ok(&format!("run s.toml --plot p.svg {series} whole.csv"));
    assert!(summary.contains("wall 0: 0, 0") && summary.contains("wall 1: 0, -20"), "{summary}");
    assert!(desk.text("p.svg").contains("wall1_fy") && desk.text("t.csv").contains(",fixed,wz\n"));
    desk.ok(&format!("run s.toml --steps 500 {series} parts.csv"));
    let report = desk.json(&format!("run s.toml --resume c {series} parts.csv"));
    assert!((report["wall_forces"][1][1].as_f64().unwrap() + 20.0).abs() < 1e-9);
    assert!(desk.text("whole.csv").contains(",lz,wall0_fx,wall0_fy,wall1_fx,wall1_fy\n"));
    assert_eq!(desk.text("parts.csv"), desk.text("whole.csv"));
}
