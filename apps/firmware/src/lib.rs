//! What the images share.
#![no_std]

use core::panic::PanicInfo;

use motes_embedded::embedded_graphics::pixelcolor::Rgb888;
use motes_embedded::embedded_graphics::prelude::DrawTarget;
use motes_embedded::motes_core::Real;
use motes_embedded::{Painter, Palette, Scene, Storage, World};
use semihosting::{println, process};

/// The rate at which the display images draw, where the processor keeps up.
pub const FRAMES_PER_SECOND: u32 = 30;

/// Draws the world as it is, then steps it to the next picture. Says whether there is one: there is none
/// after the scene's last step, or after a step that fails.
pub fn show_and_advance<S: DrawTarget<Color: From<Rgb888>>, T: Real, const D: usize, const SPRITES: usize>(
    screen: &mut S,
    painter: &mut Painter<SPRITES>,
    scene: &Scene<'_, T, D>,
    world: &mut World<T, D, impl Storage<T, D>>,
) -> bool {
    let step = world.progress().step;
    // After a failure the painter draws the next picture whole, which is all that can be done about it.
    let _ = painter.draw(screen, &Palette::default(), scene, step, world.bodies());
    let count = scene.frame_after(step);
    count > 0 && world.advance(&scene.rules, &(), count).is_ok()
}

/// Reports where a panic was, and makes the emulator exit with a failure. Messages would cost flash.
pub fn fail(panic: &PanicInfo<'_>) -> ! {
    if let Some(place) = panic.location() {
        println!("panic in {}, line {}", place.file(), place.line());
    }
    process::exit(1)
}
