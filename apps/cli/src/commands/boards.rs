//! `motes firmware`, `motes preview` and `motes record`.

use std::num::NonZeroU64;

use motes::files::{Output, check_output, write_atomically};
use motes::firmware::{BoardScene, fitted, source};
use motes::recording::{Recording, Session};
use motes::{BackendKind, Error, Scene};

use crate::arguments::{Firmware, Pace, Preview, Record, load};
use crate::console;

/// Slower pictures no longer look like motion.
const LEAST_FRAME_RATE: f64 = 10.0;
/// What a board's stack and its panel's driver are left.
const RESERVED_RAM: usize = 8 << 10;

pub fn firmware(Firmware { scenes, pace, ram, out }: &Firmware) -> Result<(), Error> {
    let scenes: Vec<_> = scenes.iter().map(|scene| load(scene, &pace.set)).collect::<Result<_, _>>()?;
    if let Some(out) = out {
        let inputs: Vec<_> = scenes.iter().flat_map(Scene::inputs).cloned().collect();
        check_output(out, Output::Any, &inputs)?;
    }
    let wanted: Vec<_> = scenes.iter().map(|scene| paced(scene, pace)).collect::<Result<_, _>>()?;
    let ram = ram.or(free_ram(pace));
    let code = source(&wanted, ram)?;
    for (board, wanted) in fitted(&wanted, ram).iter().zip(&wanted) {
        if wanted.neighbour_lists && !board.neighbour_lists {
            let name = &board.name;
            console::warn(format_args!(
                "there is no room for neighbour lists, so the contacts of {name} are slower"
            ));
        }
        if out.is_some() || pace.board.is_some() {
            report(board, pace)?;
        }
    }
    let Some(out) = out else { return console::print(&code) };
    write_atomically(out, |file| file.write_all(code.as_bytes()))?;
    console::note(format_args!("wrote {}", out.display()));
    Ok(())
}

pub fn preview(Preview { scene, pace, out }: &Preview) -> Result<(), Error> {
    let board = &fitted(&[paced(&load(scene, &pace.set)?, pace)?], free_ram(pace))[0];
    board.preview(pace.panel, out)?;
    if let Some((chip, free)) = pace.board.zip(free_ram(pace)) {
        report(board, pace)?;
        if board.ram() > free {
            console::warn(format_args!(
                "{} does not fit the {free} bytes that the {chip} has free",
                board.name
            ));
        }
    }
    console::note(format_args!("wrote {}", out.display()));
    Ok(())
}

pub fn record(Record { scene, log, set, session, out }: &Record) -> Result<(), Error> {
    let scene = load(scene, set)?;
    check_output(out, Output::Any, &[scene.inputs(), std::slice::from_ref(log)].concat())?;
    let recording = Recording::from_board_log(&scene, log, *session)?;
    recording.warning().iter().for_each(console::warn);
    let (mut replay, steps) = (Session::replay(&recording, BackendKind::Cpu)?, recording.scene().steps());
    replay.step(steps)?;
    recording.write(out)?;
    console::note(format_args!(
        "{} inputs in {steps} steps, hash {}",
        recording.actions().count(),
        replay.hash()?
    ));
    console::note(format_args!("wrote {}", out.display()));
    Ok(())
}

fn paced(scene: &Scene, pace: &Pace) -> Result<BoardScene, Error> {
    let mut board = BoardScene::new(scene)?;
    board.steps_per_frame = pace.every.map_or(board.steps_per_frame, NonZeroU64::get);
    board.capacity += usize::from(pace.spare);
    board.pushes = pace.pushes;
    board.status = !pace.no_status;
    Ok(board)
}

fn free_ram(pace: &Pace) -> Option<usize> {
    pace.board.map(|chip| chip.ram() - RESERVED_RAM)
}

fn report(board: &BoardScene, pace: &Pace) -> Result<(), Error> {
    let size = format!("{}: {} bodies, {} bytes of RAM", board.name, board.capacity, board.ram());
    let Some(chip) = pace.board else {
        console::note(size);
        return Ok(());
    };
    let rate = board.cost(chip, pace.panel)?.frames_per_second;
    let digits = (1.0 - rate.log10().floor()).max(0.0) as usize;
    console::note(format_args!("{size}, at most about {rate:.digits$} frames a second on the {chip}"));
    if rate < LEAST_FRAME_RATE {
        console::warn(format_args!(
            "{} will look jerky under {LEAST_FRAME_RATE} frames a second: use fewer bodies, fewer steps a frame with \
             --every, or f32 on a board with a floating-point unit",
            board.name
        ));
    }
    Ok(())
}
