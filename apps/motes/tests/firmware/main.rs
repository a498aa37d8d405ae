//! The firmware, in QEMU, and the host's side of it. `scripts/test-firmware` runs these.

mod budgets;
mod catalog;
mod conformance;
mod display;
mod emulator;
mod manual;
#[path = "../samples/mod.rs"]
mod samples;
mod source;
mod toy;
