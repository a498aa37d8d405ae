//! Plays the scenes on the OLED of QEMU's `lm3s6965evb`. At the end of each it prints the hash on the serial
//! port, and a key sent there starts the next.
#![no_std]
#![no_main]

mod board;
mod ssd0323;

use core::fmt::Write;

use cortex_m_rt::entry;
use motes_embedded::Palette;

use board::Serial;
use ssd0323::Oled;

mod scenes {
    include!("../../../generated/display.rs");
}

#[entry]
fn main() -> ! {
    static mut WORLD: scenes::World = scenes::World::new();
    static mut PAINTER: scenes::Painter = scenes::Painter::new();
    static mut OLED: Oled = Oled::new();

    board::start();
    OLED.switch_on();
    loop {
        for scene in &scenes::SCENES {
            WORLD.start(scene).unwrap();
            let mut playing = true;
            while playing && !Serial.key_pressed() {
                PAINTER.draw_world(OLED, &Palette::default(), scene, WORLD).unwrap();
                let steps = scene.frame_after(WORLD.progress().step);
                playing = steps > 0 && WORLD.advance(&scene.rules, &(), steps).is_ok();
                OLED.flush();
                board::wait_for_frame();
            }
            writeln!(Serial, "{} step {} hash {}", scene.name, WORLD.progress().step, WORLD.state_hash())
                .unwrap();
            while !playing && !Serial.key_pressed() {
                board::wait_for_frame();
            }
        }
    }
}

#[panic_handler]
fn panic(panic: &core::panic::PanicInfo<'_>) -> ! {
    let _ = writeln!(Serial, "{panic}");
    loop {
        board::wait_for_frame();
    }
}
