//! One scene, chosen by `MOTES_SCENE` at build time, stepped and drawn as on a 240×240 panel. It prints what
//! that costs in QEMU.
#![no_std]
#![no_main]

use core::convert::Infallible;
use core::hint::black_box;

use motes_embedded::Palette;
use motes_embedded::embedded_graphics::pixelcolor::Rgb565;
use motes_embedded::embedded_graphics::prelude::*;
use motes_embedded::embedded_graphics::primitives::Rectangle;
use motes_firmware::emulator::{self, Stopwatch, entry};
use motes_firmware::once;
use semihosting::process;

mod scenes {
    include!(concat!("../../generated/single/", env!("MOTES_SCENE"), ".rs"));
}

/// It ends with the scene, or with the frame in which it passes so many instructions.
const MOST_INSTRUCTIONS: u64 = 500_000_000;

/// Counts the bytes that an ST7789 would be sent.
struct Panel {
    bytes: u64,
}

impl Panel {
    /// Three commands and their arguments address an area.
    const ADDRESSING: u64 = 11;
}

impl OriginDimensions for Panel {
    fn size(&self) -> Size {
        Size::new(240, 240)
    }
}

impl DrawTarget for Panel {
    type Color = Rgb565;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb565>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        pixels.into_iter().try_for_each(|Pixel(at, color)| {
            self.fill_contiguous(&Rectangle::new(at, Size::new_equal(1)), [color])
        })
    }

    fn fill_contiguous<I: IntoIterator<Item = Rgb565>>(
        &mut self,
        area: &Rectangle,
        colors: I,
    ) -> Result<(), Infallible> {
        let pixels = colors.into_iter().take((area.size.width * area.size.height) as usize);
        self.bytes +=
            Self::ADDRESSING + pixels.map(|color| size_of_val(&black_box(color))).sum::<usize>() as u64;
        Ok(())
    }
}

#[cfg(target_arch = "arm")]
unsafe extern "C" {
    // Rounds `f64` to `f32` in software. The emulator can count its calls.
    fn __aeabi_d2f(value: f64) -> f32;
}

#[entry]
fn main() -> ! {
    emulator::start();
    let world = once!(scenes::World = scenes::World::new());
    let painter = once!(scenes::Painter = scenes::Painter::new());
    // The compiler must not fold the rules into the code, as it cannot in an image of several scenes.
    let scene = black_box(&scenes::SCENES[0]);
    let (mut panel, palette) = (Panel { bytes: 0 }, Palette::default());
    let (mut stepping, mut drawing, mut frames) = (0, 0, 0);
    // `unwrap` would bring in 8 KB of code to print an error.
    assert!(world.start(scene).is_ok());
    loop {
        let watch = Stopwatch::start();
        assert!(painter.draw_world(&mut panel, &palette, scene, world).is_ok());
        drawing += watch.instructions();
        if frames == 0 {
            // The first picture covers the whole screen.
            (drawing, panel.bytes) = (0, 0);
        }
        let steps = scene.frame_after(world.progress().step);
        if steps == 0 || stepping + drawing > MOST_INSTRUCTIONS {
            break;
        }
        for _ in 0..steps {
            let watch = Stopwatch::start();
            assert!(world.advance(&scene.rules, &(), 1).is_ok());
            stepping += watch.instructions();
        }
        frames += 1;
    }

    let steps = world.progress().step;
    emulator::print(&[
        ("hash", world.state_hash().0),
        ("steps", steps),
        ("step", stepping / steps),
        ("frame", (stepping + drawing) / frames),
        ("draw", drawing / frames),
        ("sent", panel.bytes / frames),
        #[cfg(target_arch = "arm")]
        ("rounding", (__aeabi_d2f as *const ()).addr() as u64 & !1),
    ]);
    emulator::print_sizes();
    process::exit(0)
}

#[panic_handler]
fn panic(panic: &core::panic::PanicInfo<'_>) -> ! {
    emulator::fail(panic)
}
