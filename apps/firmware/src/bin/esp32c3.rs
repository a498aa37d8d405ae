//! The [toy](motes_firmware::toy) on an ESP32-C3. `docs/boards.md` has the wiring, which keeps off the pins of its flash, its
//! USB port and its straps, but for the BOOT button. This image has been built, but never run on hardware.
#![no_std]
#![no_main]

use core::cell::RefCell;

use embassy_futures::block_on;
use esp_hal::clock::CpuClock;
use esp_hal::delay::Delay;
use esp_hal::gpio::{Input, InputConfig, Level, Output, OutputConfig, Pull};
use esp_hal::i2c::master::{self as i2c, I2c};
use esp_hal::spi::Mode;
use esp_hal::spi::master::{self as spi, Spi};
use esp_hal::time::{Duration, Instant, Rate};
use esp_hal::uart::{self, UartTx};
use motes_firmware::toy::{BAUD, Blocking, Buffer, Panel, Parts, Sensors, Toy};
use motes_firmware::{FRAMES_PER_SECOND, once};

mod scenes {
    include!("../../generated/display.rs");
}

esp_bootloader_esp_idf::esp_app_desc!();

const FRAME: Duration = Duration::from_micros(1_000_000 / FRAMES_PER_SECOND as u64);

#[esp_hal::main]
fn main() -> ! {
    let chip = esp_hal::init(esp_hal::Config::default().with_cpu_clock(CpuClock::max()));

    let settings = spi::Config::default().with_frequency(Rate::from_mhz(40)).with_mode(Mode::_3);
    let bus = Spi::new(chip.SPI2, settings).unwrap().with_sck(chip.GPIO6).with_mosi(chip.GPIO7);
    let plain = OutputConfig::default();
    let select_and_data =
        [Output::new(chip.GPIO10, Level::High, plain), Output::new(chip.GPIO1, Level::Low, plain)];
    let mut reset = Output::new(chip.GPIO0, Level::Low, plain);
    let panel = Panel::start(Blocking(bus), select_and_data, &mut reset, &mut Delay::new()).unwrap();
    let _backlight = Output::new(chip.GPIO3, Level::High, plain);

    let settings = i2c::Config::default().with_frequency(Rate::from_khz(400));
    let i2c = RefCell::new(I2c::new(chip.I2C0, settings).unwrap().with_sda(chip.GPIO4).with_scl(chip.GPIO5));
    let log =
        UartTx::new(chip.UART0, uart::Config::default().with_baudrate(BAUD)).unwrap().with_tx(chip.GPIO21);

    let button = Input::new(chip.GPIO9, InputConfig::default().with_pull(Pull::Up));
    let mut parts = Parts { panel, sensors: Sensors::new(&i2c), button };
    let world = once!(scenes::World = scenes::World::new());
    let painter = once!(scenes::Painter = scenes::Painter::new());
    let mut toy = Toy::new(&scenes::SCENES, (world, painter, once!(Buffer = [0; _])), log);
    loop {
        let started = Instant::now();
        block_on(toy.frame(&mut parts, started.duration_since_epoch().as_millis() as u32));
        while started.elapsed() < FRAME {}
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
