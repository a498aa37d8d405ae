//! The toy, in QEMU, with a scripted player.

use std::collections::HashSet;

use motes::recording::{Recording, Session};
use motes::{BackendKind, Scene, State};
use motes_embedded::embedded_graphics::pixelcolor::Rgb565;
use motes_embedded::embedded_graphics::prelude::*;
use motes_embedded::embedded_graphics::{framebuffer::Framebuffer, image::GetPixel, pixelcolor::raw};
use motes_embedded::motes_core::{Record, Shape};
use motes_embedded::{Colouring, Painter, Palette, View};

use crate::catalog::with_sand;
use crate::emulator::{M33, count, figures};

type Screen = Framebuffer<Rgb565, raw::RawU16, raw::LittleEndian, 240, 240, { 2 * 240 * 240 }>;

/// A state as a host draws it afresh, thing by thing.
fn picture(scene: &Scene, state: &State, colouring: Colouring) -> Vec<u16> {
    let mut view = match scene.rules().arena.unwrap().shape {
        Shape::Box { min, max } => View::new(min.truncate(), max.truncate()),
        Shape::Ball { center, radius } => View::new(center.truncate() - radius, center.truncate() + radius),
        other => panic!("{other:?}"),
    };
    view.colouring = colouring;
    let bodies: Vec<Record<f32, 2>> = state.bodies.iter().map(Record::from).collect();
    let (board, mut screen) =
        (motes_embedded::Scene::new(scene.name(), scene.rules(), &bodies, view), Screen::new());
    Painter::<600>::new()
        .draw(&mut screen, &Palette::default(), &board, state.progress.step, &bodies)
        .unwrap();
    screen.bounding_box().points().map(|point| screen.pixel(point).unwrap().into_storage()).collect()
}

#[test]
fn the_toy_shows_what_its_log_replays_to_and_sand_has_30_frames_a_second() {
    let lines = count("scripted", M33, "all", &[]);
    let log = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&log, lines.join("\n")).unwrap();
    let runs = lines.iter().filter_map(|line| line.strip_prefix("row ")).flat_map(|row| row.split(' '));
    let runs = runs.map(|run| run.split_once('x').unwrap());
    let shown: Vec<u16> =
        runs.flat_map(|(count, color)| vec![color.parse().unwrap(); count.parse().unwrap()]).collect();
    assert_eq!(shown.len(), 2 * 240 * 240);

    let scenes = with_sand();
    let played = [(&scenes[0], Colouring::Kind, 5), (&scenes[1], Colouring::Plain, 3)];
    for ((scene, colouring, kinds_of_input), shown) in played.into_iter().zip(shown.chunks(240 * 240)) {
        let recording = Recording::from_board_log(scene, &log, None).unwrap();
        let kinds: HashSet<_> =
            recording.actions().map(|(_, action)| std::mem::discriminant(action)).collect();
        assert_eq!(kinds.len(), kinds_of_input, "{}", scene.name());
        for backend in [BackendKind::Cpu, BackendKind::Gpu] {
            let mut replay = Session::replay(&recording, backend).unwrap();
            replay.step(recording.scene().steps()).unwrap();
            assert_eq!(Some(replay.hash().unwrap()), recording.hashes().last().map(|(_, hash)| hash));
            let state = replay.simulation_mut().state().unwrap();
            assert!(picture(scene, &state, colouring) == shown, "{} differs on the {backend}", scene.name());
        }
    }

    let cost = figures(&lines);
    assert!(M33.chip.seconds((cost["frame"] + cost["waiting"]) as f64, 0.0) <= 1.0 / 30.0, "{cost:?}");
    assert!(cost["statics"] - cost["imitations"] + cost["stack"] <= 128 << 10, "{cost:?}");
}
