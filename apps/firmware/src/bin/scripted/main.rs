//! The [toy](motes_firmware::toy) in QEMU, with the RP2350's scenes, imitations of its devices and a scripted player. It
//! prints its log, what `sand` costs, and what the panel shows at the end of each scene.
#![no_std]
#![no_main]

mod devices;
mod script;

use core::cell::RefCell;
use core::fmt;

use embassy_futures::block_on;
use motes_firmware::emulator::{self, Stopwatch, entry};
use motes_firmware::toy::{Buffer, Panel, Parts, Sensors, Toy};
use motes_firmware::{FRAMES_PER_SECOND, once};
use semihosting::{print, println, process};

use devices::{Bench, Bus, Button, NoDelay, Pin, SensorBus};

mod scenes {
    include!("../../../generated/sand.rs");
}

struct Console;

impl fmt::Write for Console {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        print!("{text}");
        Ok(())
    }
}

#[entry]
fn main() -> ! {
    emulator::start();
    let bench = &*once!(RefCell<Bench> = RefCell::new(Bench::NEW));
    let pins = [Pin::Select(bench), Pin::IsData(bench)];
    let panel = Panel::start(Bus(bench), pins, &mut Pin::Reset, &mut NoDelay).unwrap();
    let i2c = RefCell::new(SensorBus(bench));
    let mut parts = Parts { panel, sensors: Sensors::new(&i2c), button: Button(bench) };
    let world = once!(scenes::World = scenes::World::new());
    let painter = once!(scenes::Painter = scenes::Painter::new());
    let mut toy = Toy::new(&scenes::SCENES, (world, painter, once!(Buffer = [0; _])), Console);

    let (mut instructions, mut waits, mut sent, mut slowest) = (0, 0, 0, 0);
    for frame in 0..script::FRAMES {
        bench.borrow_mut().begin(script::hands(frame));
        let watch = Stopwatch::start();
        block_on(toy.frame(&mut parts, frame * 1000 / FRAMES_PER_SECOND));
        let (all, tally) = (watch.instructions(), bench.borrow().tally);
        if frame < script::SAND_FRAMES {
            instructions += all - tally.imitating;
            waits += tally.waiting;
            sent += tally.bytes;
            slowest = slowest.max(all - tally.imitating + tally.waiting);
        }
        if frame + 1 == script::NEXT_SCENE || frame + 1 == script::FRAMES {
            toy.session().log_hash();
            block_on(toy.show_and_advance(&mut parts, 0));
            for row in bench.borrow().rows() {
                print!("row");
                row.chunk_by(|a, b| a == b).for_each(|run| print!(" {}x{}", run.len(), run[0]));
                println!();
            }
        }
    }
    let frames = u64::from(script::SAND_FRAMES);
    emulator::print(&[
        ("frame", instructions / frames),
        ("waiting", waits / frames),
        ("slowest", slowest),
        ("sent", sent / frames),
        ("imitations", size_of::<RefCell<Bench>>() as u64),
    ]);
    emulator::print_sizes();
    process::exit(0)
}

#[panic_handler]
fn panic(panic: &core::panic::PanicInfo<'_>) -> ! {
    emulator::fail(panic)
}
