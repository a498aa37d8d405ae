//! Runs conformance scenes in QEMU, and prints their hashes at the steps that the snapshots have.
#![no_std]
#![no_main]

use motes_embedded::motes_core::Real;
use motes_embedded::{Scene, Storage, World};
use motes_firmware::emulator::{self, entry};
use semihosting::{println, process};

/// The generated file has a module for each precision and dimension, and hands their names to this.
macro_rules! groups {
    ($($group:ident)*) => {
        const GROUPS: &[fn()] = &[$(|| run(&mut $group::World::new(), &$group::SCENES, &$group::STOPS)),*];
    };
}

include!(concat!("../../generated/conformance-", env!("MOTES_PROCESSOR"), ".rs"));

fn run<T: Real, const D: usize>(
    world: &mut World<T, D, impl Storage<T, D>>,
    scenes: &[Scene<'_, T, D>],
    stops: &[&[u64]],
) {
    for (scene, stops) in scenes.iter().zip(stops) {
        world.start(scene).unwrap();
        for &stop in *stops {
            match world.advance(&scene.rules, &(), stop - world.progress().step) {
                Ok(()) => println!("{} step {stop} hash {}", scene.name, world.state_hash()),
                Err(fault) => println!("{} failed: {fault}", scene.name),
            }
        }
    }
}

#[entry]
fn main() -> ! {
    GROUPS.iter().for_each(|group| group());
    process::exit(0)
}

#[panic_handler]
fn panic(panic: &core::panic::PanicInfo<'_>) -> ! {
    emulator::fail(panic)
}
