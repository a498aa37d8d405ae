//! What an image can find out about itself in QEMU. With `-icount shift=0`, an instruction takes 1 ns there.

use core::panic::PanicInfo;

#[cfg(target_arch = "arm")]
pub use cortex_m_rt::entry;
#[cfg(target_arch = "riscv32")]
pub use riscv_rt::entry;
use semihosting::{println, process};

#[cfg(target_arch = "arm")]
mod clock {
    use cortex_m::peripheral::SYST;
    use cortex_m::peripheral::syst::SystClkSource;

    /// The AN505's clock runs at 20 MHz, and the AN386's at 25.
    pub const INSTRUCTIONS_PER_TICK: u64 =
        if matches!(env!("MOTES_PROCESSOR").as_bytes(), b"m33") { 50 } else { 40 };
    pub const MASK: u32 = 0xFF_FFFF;

    pub fn start() {
        // SAFETY: nothing else uses the timer.
        let mut timer = unsafe { cortex_m::Peripherals::steal() }.SYST;
        timer.set_clock_source(SystClkSource::Core);
        timer.set_reload(MASK);
        timer.clear_current();
        timer.enable_counter();
    }

    pub fn ticks() -> u32 {
        SYST::get_current().wrapping_neg()
    }
}

#[cfg(target_arch = "riscv32")]
mod clock {
    pub const INSTRUCTIONS_PER_TICK: u64 = 1;
    pub const MASK: u32 = u32::MAX;

    pub fn start() {}

    pub fn ticks() -> u32 {
        let count;
        // SAFETY: it only reads a counter.
        unsafe { core::arch::asm!("csrr {}, minstret", out(reg) count) };
        count
    }
}

/// Counts up to 600 million instructions.
#[derive(Clone, Copy, Debug)]
pub struct Stopwatch(u32);

impl Stopwatch {
    /// The image has called [`start`].
    pub fn start() -> Self {
        Self(clock::ticks())
    }

    /// The instructions since then.
    pub fn instructions(self) -> u64 {
        u64::from(clock::ticks().wrapping_sub(self.0) & clock::MASK) * clock::INSTRUCTIONS_PER_TICK
    }
}

unsafe extern "C" {
    // Addresses that the runtime's linker script defines.
    static __sdata: u32;
    static __edata: u32;
    static __sidata: u32;
    static mut __sheap: u32;
    static _stack_start: u32;
}

/// Flash starts at a multiple of this, and is no longer.
const FLASH_ALIGNMENT: usize = 4 << 20;
const STACK_PAINT: u32 = 0xCCCC_CCCC;

/// Starts the clock, and paints the unused stack.
#[inline(never)]
pub fn start() {
    clock::start();
    let (mut word, here) = (&raw mut __sheap, 0u32);
    while word.addr() + 64 < (&raw const here).addr() {
        // SAFETY: all from the end of the statics to this function's own frame is RAM that nothing uses.
        unsafe { word.write_volatile(STACK_PAINT) };
        word = word.wrapping_add(1);
    }
}

/// Prints the bytes of flash, of statics and their first values, and of the deepest that the stack has been.
pub fn print_sizes() {
    let (statics_end, top) = (&raw const __sheap, &raw const _stack_start);
    let mut deepest = statics_end;
    // SAFETY: all from the end of the statics to the stack's start is RAM.
    while deepest < top && unsafe { deepest.read_volatile() } == STACK_PAINT {
        deepest = deepest.wrapping_add(1);
    }
    let data = (&raw const __edata).addr() - (&raw const __sdata).addr();
    print(&[
        ("flash", ((&raw const __sidata).addr() % FLASH_ALIGNMENT + data) as u64),
        ("data", data as u64),
        ("statics", (statics_end.addr() - (&raw const __sdata).addr()) as u64),
        ("stack", (top.addr() - deepest.addr()) as u64),
    ]);
}

/// Prints a line for each figure.
pub fn print(figures: &[(&str, u64)]) {
    figures.iter().for_each(|(name, value)| println!("{name} {value}"));
}

/// Reports where a panic was, and makes the emulator exit with a failure. Messages would cost flash.
pub fn fail(panic: &PanicInfo<'_>) -> ! {
    if let Some(place) = panic.location() {
        println!("panic in {}, line {}", place.file(), place.line());
    }
    process::exit(1)
}
