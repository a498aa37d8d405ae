//! The microcontrollers whose speed can be estimated.

use std::fmt;
use std::str::FromStr;

use crate::Error;
use crate::suggest::suggest;

/// A board's microcontroller. As text it is its [`name`](Self::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Chip {
    /// The Pico's Cortex-M0+, at 125 MHz. It has no floating-point unit.
    Rp2040,
    /// The Pico 2's Cortex-M33, at 150 MHz. It steps while DMA sends pixels.
    Rp2350,
    /// A 32-bit RISC-V, at 160 MHz. It has no floating-point unit.
    Esp32C3,
    /// A Cortex-M4F, at 168 MHz.
    Stm32F4,
}

struct Facts {
    name: &'static str,
    hertz: f64,
    /// The fastest that it can clock a panel within the ST7789's 62.5 MHz, or that its image does.
    bus_hertz: f64,
    ram: usize,
}

/// What is assumed of every chip, since an emulator counts only instructions.
const CYCLES_PER_INSTRUCTION: f64 = 1.5;

impl Chip {
    /// All of them.
    pub const ALL: &[Self] = &[Self::Rp2040, Self::Rp2350, Self::Esp32C3, Self::Stm32F4];

    const fn facts(self) -> Facts {
        match self {
            Self::Rp2040 => Facts { name: "rp2040", hertz: 125e6, bus_hertz: 31.25e6, ram: 256 << 10 },
            Self::Rp2350 => Facts { name: "rp2350", hertz: 150e6, bus_hertz: 37.5e6, ram: 512 << 10 },
            Self::Esp32C3 => Facts { name: "esp32-c3", hertz: 160e6, bus_hertz: 40e6, ram: 313 << 10 },
            Self::Stm32F4 => Facts { name: "stm32f4", hertz: 168e6, bus_hertz: 42e6, ram: 128 << 10 },
        }
    }

    /// Such as `rp2350`.
    pub const fn name(self) -> &'static str {
        self.facts().name
    }

    /// The bytes of RAM that a program has.
    pub const fn ram(self) -> usize {
        self.facts().ram
    }

    /// The seconds that it takes for some instructions, and then to send some bytes to a panel.
    #[doc(hidden)]
    pub fn seconds(self, instructions: f64, bytes: f64) -> f64 {
        CYCLES_PER_INSTRUCTION * instructions / self.facts().hertz + 8.0 * bytes / self.facts().bus_hertz
    }
}

impl fmt::Display for Chip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Chip {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let names = Self::ALL.iter().map(|chip| chip.name());
        let found = Self::ALL.iter().copied().find(|chip| chip.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::input(format!("no board is called {name:?}; {}", suggest(name, names))))
    }
}
