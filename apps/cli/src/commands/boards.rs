//! `motes firmware` and `motes preview`.

use std::num::NonZeroU64;

use motes::files::{Output, check_output, write_atomically};
use motes::firmware::{BoardScene, source};
use motes::{Error, Scene};

use crate::arguments::{Firmware, Pace, Preview, load};
use crate::console;

pub fn firmware(Firmware { scenes, pace, ram, out }: &Firmware) -> Result<(), Error> {
    let scenes: Vec<_> = scenes.iter().map(|scene| load(scene, &pace.set)).collect::<Result<_, _>>()?;
    if let Some(out) = out {
        let inputs: Vec<_> = scenes.iter().flat_map(Scene::inputs).cloned().collect();
        check_output(out, Output::Any, &inputs)?;
    }
    let boards: Vec<_> = scenes.iter().map(|scene| paced(scene, pace)).collect::<Result<_, _>>()?;
    let code = source(&boards, *ram)?;
    let Some(out) = out else { return console::print(&code) };
    write_atomically(out, |file| file.write_all(code.as_bytes()))?;
    for board in &boards {
        console::note(format_args!(
            "{}: {} bodies, {} bytes of RAM",
            board.name,
            board.capacity,
            board.ram()
        ));
    }
    console::note(format_args!("wrote {}", out.display()));
    Ok(())
}

pub fn preview(Preview { scene, pace, panel, out }: &Preview) -> Result<(), Error> {
    paced(&load(scene, &pace.set)?, pace)?.preview(*panel, out)?;
    console::note(format_args!("wrote {}", out.display()));
    Ok(())
}

fn paced(scene: &Scene, pace: &Pace) -> Result<BoardScene, Error> {
    let mut board = BoardScene::new(scene)?;
    board.steps_per_frame = pace.every.map_or(board.steps_per_frame, NonZeroU64::get);
    Ok(board)
}
