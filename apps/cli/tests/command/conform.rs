//! `motes conform`.

use motes_conformance::cases;

use crate::Desk;

#[test]
fn it_runs_every_snapshot_from_an_empty_folder() {
    let desk = Desk::new();
    let report = desk.json("conform");
    assert_eq!((&report["identical"], &report["scenes"]), (&true.into(), &cases().count().into()));
    assert_eq!(report["device"], desk.json("run swarm --steps 0")["device"]);
    assert!(desk.ok("conform --backend embedded --only decay").contains("2 match, 0 differ"));
    assert!(desk.files().is_empty());
}

#[test]
fn on_a_gpu_it_names_the_driver_and_what_it_left_out() {
    let report = Desk::new().ok("conform --device 0 --only direct-f");
    for words in ["driver", "subnormals", "1 match, 0 differ", "direct-f64 (needs f64)"] {
        assert!(report.contains(words), "{report}");
    }
}

#[test]
fn a_wrong_choice_is_refused() {
    Desk::new().fails("conform --only nothing", 2, "\"nothing\"");
    Desk::new().fails("conform --device nothing", 2, "no GPU adapter matches");
}
