//! The [toy](motes_firmware::toy) on a Raspberry Pi Pico 2, which steps while DMA sends pixels. `docs/boards.md` has the
//! wiring. This image has been built, but never run on hardware.
#![no_std]
#![no_main]

use core::cell::RefCell;
use core::fmt;

use embassy_executor::Spawner;
use embassy_rp::gpio::{Input, Level, Output, Pull};
use embassy_rp::peripherals::{DMA_CH0, SPI1};
use embassy_rp::spi::{self, Spi};
use embassy_rp::uart::{self, UartTx};
use embassy_rp::{bind_interrupts, dma, i2c};
use embassy_time::{Delay, Duration, Instant, Timer};
use embedded_hal::spi::SpiBus;
use motes_firmware::toy::{BAUD, Buffer, Panel, Parts, PixelBus, Sensors, Toy};
use motes_firmware::{FRAMES_PER_SECOND, once};

mod scenes {
    include!("../../generated/sand.rs");
}

bind_interrupts!(struct Interrupts {
    DMA_IRQ_0 => dma::InterruptHandler<DMA_CH0>;
});

/// A quarter of the 150 MHz clock. Half of it would be more than the panel's 62.5 MHz.
const BUS_HZ: u32 = 37_500_000;

struct Dma(Spi<'static, SPI1, spi::Async>);

impl PixelBus for Dma {
    fn spi(&mut self) -> &mut impl SpiBus {
        &mut self.0
    }

    async fn stream(&mut self, bytes: &[u8]) -> bool {
        self.0.write(bytes).await.is_ok()
    }
}

struct Serial(UartTx<'static, uart::Blocking>);

impl fmt::Write for Serial {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.blocking_write(text.as_bytes()).map_err(|_| fmt::Error)
    }
}

#[embassy_executor::main]
async fn main(_spawner: Spawner) {
    let chip = embassy_rp::init(Default::default());

    let mut settings = spi::Config::default();
    settings.frequency = BUS_HZ;
    settings.polarity = spi::Polarity::IdleHigh;
    settings.phase = spi::Phase::CaptureOnSecondTransition;
    let bus = Dma(Spi::new_txonly(chip.SPI1, chip.PIN_10, chip.PIN_11, chip.DMA_CH0, Interrupts, settings));
    let select_and_data = [Output::new(chip.PIN_9, Level::High), Output::new(chip.PIN_8, Level::Low)];
    let mut reset = Output::new(chip.PIN_12, Level::Low);
    let panel = Panel::start(bus, select_and_data, &mut reset, &mut Delay).unwrap();
    let _backlight = Output::new(chip.PIN_13, Level::High);

    let mut settings = i2c::Config::default();
    settings.frequency = 400_000;
    let i2c = RefCell::new(i2c::I2c::new_blocking(chip.I2C0, chip.PIN_5, chip.PIN_4, settings));
    let mut settings = uart::Config::default();
    settings.baudrate = BAUD;
    let log = Serial(UartTx::new_blocking(chip.UART0, chip.PIN_0, settings));

    let mut parts = Parts { panel, sensors: Sensors::new(&i2c), button: Input::new(chip.PIN_15, Pull::Up) };
    let world = once!(scenes::World = scenes::World::new());
    let painter = once!(scenes::Painter = scenes::Painter::new());
    let mut toy = Toy::new(&scenes::SCENES, (world, painter, once!(Buffer = [0; _])), log);
    loop {
        let started = Instant::now();
        toy.frame(&mut parts, started.as_millis() as u32).await;
        Timer::at(started + Duration::from_hz(FRAMES_PER_SECOND.into())).await;
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        cortex_m::asm::wfi();
    }
}
