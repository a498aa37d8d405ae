//! One scene, chosen by `MOTES_SCENE` at build time, stepped and drawn as on a 240×240 panel. It prints what
//! that costs. It is for QEMU's `mps2-an386` with `-icount shift=0`, where an instruction takes 1 ns.
#![no_std]
#![no_main]

use core::convert::Infallible;
use core::hint::black_box;

use cortex_m::peripheral::SYST;
use cortex_m::peripheral::syst::SystClkSource;
use cortex_m_rt::{STACK_PAINT_VALUE, entry};
use motes_embedded::Palette;
use motes_embedded::embedded_graphics::pixelcolor::Rgb565;
use motes_embedded::embedded_graphics::prelude::*;
use motes_embedded::embedded_graphics::primitives::Rectangle;
use semihosting::{println, process};

mod scenes {
    include!(concat!("../../generated/single/", env!("MOTES_SCENE"), ".rs"));
}

/// The board's clock runs at 25 MHz.
const INSTRUCTIONS_PER_TICK: u64 = 40;
const TICK_MASK: u32 = 0xFF_FFFF;
const RAM_START: usize = 0x2000_0000;
const FRAMES: u64 = 10;

/// Counts the bytes that an ST7789 would be sent.
struct Panel {
    bytes: u32,
}

impl Panel {
    /// Three commands and their arguments address an area.
    const ADDRESSING: u32 = 11;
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
            pixels.fold(Self::ADDRESSING, |bytes, color| bytes + size_of_val(&black_box(color)) as u32);
        Ok(())
    }
}

fn instructions(work: impl FnOnce()) -> u64 {
    let before = SYST::get_current();
    work();
    u64::from(before.wrapping_sub(SYST::get_current()) & TICK_MASK) * INSTRUCTIONS_PER_TICK
}

unsafe extern "C" {
    // Addresses that cortex-m-rt's linker script defines.
    static __sdata: u32;
    static __edata: u32;
    static __sidata: u32;
    static _stack_end: u32;
    static _stack_start: u32;
    // Rounds `f64` to `f32` in software. The emulator can count its calls.
    fn __aeabi_d2f(value: f64) -> f32;
}

/// The deepest that the stack has been: start-up paints it, and use spoils the paint.
fn stack_bytes() -> usize {
    let (mut word, top) = (&raw const _stack_end, &raw const _stack_start);
    // SAFETY: all from the stack's end to its start is RAM, and the search stops at the first word in use.
    while word < top && unsafe { word.read_volatile() } == STACK_PAINT_VALUE {
        word = word.wrapping_add(1);
    }
    top.addr() - word.addr()
}

#[entry]
fn main() -> ! {
    static mut WORLD: scenes::World = scenes::World::new();
    static mut PAINTER: scenes::Painter = scenes::Painter::new();

    // SAFETY: nothing else uses the peripherals.
    let mut timer = unsafe { cortex_m::Peripherals::steal() }.SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(TICK_MASK);
    timer.clear_current();
    timer.enable_counter();

    // The compiler must not fold the rules into the code, as it cannot in an image of several scenes.
    let scene = black_box(&scenes::SCENES[0]);
    let (mut panel, palette) = (Panel { bytes: 0 }, Palette::default());
    let (mut stepping, mut drawing) = (0, 0);
    WORLD.start(scene).unwrap();
    for frame in 0..=FRAMES {
        let step = WORLD.progress().step;
        drawing += instructions(|| PAINTER.draw(&mut panel, &palette, scene, step, WORLD.bodies()).unwrap());
        if frame == 0 {
            // The first picture covers the whole screen.
            (drawing, panel.bytes) = (0, 0);
        }
        for _ in 0..if frame < FRAMES { scene.frame_after(step) } else { 0 } {
            stepping += instructions(|| WORLD.advance(&scene.rules, &(), 1).unwrap());
        }
    }

    let steps = WORLD.progress().step;
    println!("hash {}", WORLD.state_hash().0);
    let data = (&raw const __edata).addr() - (&raw const __sdata).addr();
    for (name, value) in [
        ("steps", steps),
        ("step", stepping / steps),
        ("frame", (stepping + drawing) / FRAMES),
        ("draw", drawing / FRAMES),
        ("sent", u64::from(panel.bytes) / FRAMES),
        ("flash", ((&raw const __sidata).addr() + data) as u64),
        ("data", data as u64),
        ("statics", ((&raw const _stack_end).addr() - RAM_START) as u64),
        ("rounding", (__aeabi_d2f as *const ()).addr() as u64 & !1),
        ("stack", stack_bytes() as u64),
    ] {
        println!("{name} {value}");
    }
    process::exit(0)
}

#[panic_handler]
fn panic(panic: &core::panic::PanicInfo<'_>) -> ! {
    motes_firmware::fail(panic)
}
