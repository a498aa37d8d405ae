//! The program itself, with a display and without one.

use std::io::BufReader;
use std::process::{Command, Output};

use motes::{Scene, Simulation};

const VIEWER: &str = env!("CARGO_BIN_EXE_motes-viewer");

fn without_display(command: &mut Command) -> Output {
    let output =
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET").output();
    output.expect("the tests need xvfb-run, from the package xvfb")
}

#[test]
fn a_screenshot_under_xvfb_shows_the_ring_and_prints_the_hash_of_a_plain_run() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new("xvfb-run");
    command.args(["-a", "-s", "-screen 0 1280x800x24", VIEWER]).current_dir(&folder);
    let output = without_display(command.args(["dust-ring", "--frames", "20", "--screenshot", "out.png"]));
    assert!(output.status.success(), "{output:?}");
    let mut plain = Simulation::new(&Scene::load("dust-ring").unwrap()).unwrap();
    plain.step(80).unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(printed.contains(&format!("step 80, hash {}", plain.hash().unwrap())), "{printed}");

    let file = BufReader::new(std::fs::File::open(folder.path().join("out.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    assert_eq!(reader.next_frame(&mut pixels).map(|frame| (frame.width, frame.height)).unwrap(), (1280, 800));
    let blue = |x: usize| {
        (380..420)
            .flat_map(|y| (x..x + 20).map(move |x| 3 * (1280 * y + x) + 2))
            .map(|at| u32::from(pixels[at]))
            .sum::<u32>()
    };
    // In the ring on either side of the star, and outside it.
    let [left, right, outside] = [330, 640, 40].map(blue);
    assert!(left.min(right) > 2 * outside, "{left} {right} {outside}");
}

#[test]
fn with_no_display_it_points_to_the_command_line() {
    let output = without_display(Command::new(VIEWER).arg("swarm"));
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("`motes run swarm --png"), "{output:?}");
}

#[test]
fn bad_arguments_are_refused_before_a_window_is_needed() {
    for (arguments, words) in [
        (&["dust-rign"][..], "dust-ring"),
        (&["--screenshot", "out.jpg"], ".png"),
        (&["--screenshot", "no/such/folder/out.png"], "no/such/folder"),
        (&["--backend", "abacus"], "cpu, gpu, embedded"),
    ] {
        let output = without_display(Command::new(VIEWER).args(arguments));
        assert_eq!(output.status.code(), Some(2), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(words), "{output:?}");
    }
}
