//! Imitations of the toy's devices, as their buses see them.

use core::cell::RefCell;
use core::convert::Infallible;

use embassy_futures::yield_now;
use embedded_hal::delay::DelayNs;
use embedded_hal::digital::{self, InputPin, OutputPin};
use embedded_hal::i2c::{self, I2c, NoAcknowledgeSource, Operation};
use embedded_hal::spi::{self, SpiBus};
use motes_firmware::emulator::Stopwatch;
use motes_firmware::toy::{PixelBus, SIZE};

use crate::script::Hands;

const WIDTH: usize = SIZE.width as usize;
/// A byte at 37.5 MHz lasts as long as 64 / 3 instructions of 1.5 cycles at 150 MHz.
const INSTRUCTIONS_PER_THREE_BYTES: u64 = 64;
/// Nine bits at 400 kHz, likewise.
const INSTRUCTIONS_PER_I2C_BYTE: u64 = 2250;

/// What one frame has cost.
#[derive(Clone, Copy)]
pub struct Tally {
    /// Instructions that only the imitations take.
    pub imitating: u64,
    /// How long an RP2350 would wait for its buses, in instructions.
    pub waiting: u64,
    pub bytes: u64,
}

pub struct Bench {
    pub tally: Tally,
    hands: Hands,
    is_selected: bool,
    is_data: bool,
    command: u8,
    /// How many bytes have followed the command.
    received: usize,
    /// The first and last column, and then row.
    window: [[u8; 4]; 2],
    is_on: bool,
    pixels: [[u16; WIDTH]; SIZE.height as usize],
    accelerometer: [u8; 0x40],
}

type Shared = &'static RefCell<Bench>;

impl Bench {
    pub const NEW: Self = Self {
        tally: Tally { imitating: 0, waiting: 0, bytes: 0 },
        hands: Hands { support: [0; 2], is_pressing: false, finger: None },
        is_selected: false,
        is_data: false,
        command: 0,
        received: 0,
        window: [[0; 4]; 2],
        is_on: false,
        pixels: [[0; _]; _],
        accelerometer: [0; _],
    };

    pub fn begin(&mut self, hands: Hands) {
        self.hands = hands;
        self.tally = Tally { imitating: 0, waiting: 0, bytes: 0 };
    }

    /// What the panel shows, which is nothing until it is switched on.
    pub fn rows(&self) -> impl Iterator<Item = &[u16; WIDTH]> {
        self.pixels.iter().filter(|_| self.is_on)
    }

    /// Takes bytes as an ST7789 does. Returns how long they are on the wire.
    fn receive(&mut self, bytes: &[u8]) -> u64 {
        let watch = Stopwatch::start();
        assert!(self.is_selected);
        for &byte in bytes {
            match (self.is_data, self.command) {
                (false, _) => {
                    (self.command, self.received) = (byte, 0);
                    self.is_on |= byte == 0x29;
                    continue;
                }
                (true, command @ (0x2A | 0x2B)) => {
                    self.window[usize::from(command - 0x2A)][self.received] = byte
                }
                (true, 0x2C) => {
                    let [[left, right], [top, bottom]] = self.window.map(|[a, b, c, d]| {
                        [[a, b], [c, d]].map(|pair| usize::from(u16::from_be_bytes(pair)))
                    });
                    let (place, width) = (self.received / 2, right + 1 - left);
                    let pixel = &mut self.pixels[..=bottom][top + place / width][left + place % width];
                    *pixel = *pixel << 8 | u16::from(byte);
                }
                // Sixteen bits a pixel, and rows and columns in their own order.
                (true, 0x3A) => assert!(byte & 0x07 == 0x05),
                (true, 0x36) => assert!(byte == 0),
                (true, _) => {}
            }
            self.received += 1;
        }
        self.tally.bytes += bytes.len() as u64;
        self.tally.imitating += watch.instructions();
        bytes.len() as u64 * INSTRUCTIONS_PER_THREE_BYTES / 3
    }

    fn register(&self, address: u8, register: u8) -> u8 {
        let [x, y] = self.hands.finger.unwrap_or_default().map(u16::to_be_bytes);
        match (address, register) {
            (0x15, 2..=6) => [1, x[0] | 0x80, x[1], y[0], y[1]][usize::from(register - 2)],
            (0x18, 0x0F) => 0x33,
            // It measures only once it has been given a rate.
            (0x18, 0x28..=0x2B) if self.accelerometer[0x20] >> 4 != 0 => {
                self.hands.support[usize::from(register - 0x28) / 2].to_le_bytes()[usize::from(register) % 2]
            }
            _ => self.accelerometer[usize::from(register)],
        }
    }
}

pub struct Bus(pub Shared);

impl spi::ErrorType for Bus {
    type Error = spi::ErrorKind;
}

/// The panel has no wire to read from.
impl SpiBus for Bus {
    fn write(&mut self, bytes: &[u8]) -> Result<(), Self::Error> {
        let mut bench = self.0.borrow_mut();
        bench.tally.waiting += bench.receive(bytes);
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }

    fn read(&mut self, _: &mut [u8]) -> Result<(), Self::Error> {
        Err(spi::ErrorKind::Other)
    }

    fn transfer(&mut self, read: &mut [u8], _: &[u8]) -> Result<(), Self::Error> {
        self.read(read)
    }

    fn transfer_in_place(&mut self, words: &mut [u8]) -> Result<(), Self::Error> {
        self.read(words)
    }
}

impl PixelBus for Bus {
    fn spi(&mut self) -> &mut impl SpiBus {
        self
    }

    /// As DMA would, it reads the bytes after other work has had its turn.
    async fn stream(&mut self, bytes: &[u8]) -> bool {
        let watch = Stopwatch::start();
        yield_now().await;
        let (meanwhile, mut bench) = (watch.instructions(), self.0.borrow_mut());
        bench.tally.waiting += bench.receive(bytes).saturating_sub(meanwhile);
        true
    }
}

pub enum Pin {
    Select(Shared),
    IsData(Shared),
    Reset,
}

impl Pin {
    fn set(&mut self, is_high: bool) -> Result<(), Infallible> {
        match self {
            Self::Select(bench) => bench.borrow_mut().is_selected = !is_high,
            Self::IsData(bench) => bench.borrow_mut().is_data = is_high,
            Self::Reset => {}
        }
        Ok(())
    }
}

impl digital::ErrorType for Pin {
    type Error = Infallible;
}

impl OutputPin for Pin {
    fn set_low(&mut self) -> Result<(), Infallible> {
        self.set(false)
    }

    fn set_high(&mut self) -> Result<(), Infallible> {
        self.set(true)
    }
}

pub struct Button(pub Shared);

impl digital::ErrorType for Button {
    type Error = Infallible;
}

impl InputPin for Button {
    fn is_low(&mut self) -> Result<bool, Infallible> {
        Ok(self.0.borrow().hands.is_pressing)
    }

    fn is_high(&mut self) -> Result<bool, Infallible> {
        self.is_low().map(|is_low| !is_low)
    }
}

/// A LIS3DH, and a CST816 that sleeps unless it is touched.
pub struct SensorBus(pub Shared);

impl i2c::ErrorType for SensorBus {
    type Error = i2c::ErrorKind;
}

impl I2c for SensorBus {
    fn transaction(&mut self, address: u8, operations: &mut [Operation<'_>]) -> Result<(), Self::Error> {
        let mut bench = self.0.borrow_mut();
        bench.tally.waiting += INSTRUCTIONS_PER_I2C_BYTE;
        if !(address == 0x18 || address == 0x15 && bench.hands.finger.is_some()) {
            return Err(i2c::ErrorKind::NoAcknowledge(NoAcknowledgeSource::Address));
        }
        match operations {
            [Operation::Write([register, value])] => bench.accelerometer[usize::from(*register)] = *value,
            [Operation::Write([first]), Operation::Read(bytes)] => {
                bench.tally.waiting += (2 + bytes.len() as u64) * INSTRUCTIONS_PER_I2C_BYTE;
                (first & 0x7F..)
                    .zip(&mut **bytes)
                    .for_each(|(register, byte)| *byte = bench.register(address, register));
            }
            _ => return Err(i2c::ErrorKind::Other),
        }
        Ok(())
    }
}

pub struct NoDelay;

impl DelayNs for NoDelay {
    fn delay_ns(&mut self, _: u32) {}
}
