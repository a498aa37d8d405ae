//! The [toy](motes_firmware::toy) on a Raspberry Pi Pico. `docs/boards.md` has the wiring. This image has been built, but
//! never run on hardware.
#![no_std]
#![no_main]

use core::cell::RefCell;

use embassy_futures::block_on;
use embedded_hal::spi::MODE_3;
use motes_firmware::FRAMES_PER_SECOND;
use motes_firmware::toy::{BAUD, Blocking, Buffer, Panel, Parts, Sensors, Toy};
use rp2040_hal::fugit::RateExtU32;
use rp2040_hal::gpio::{FunctionSpi, FunctionUart, PinState, Pins};
use rp2040_hal::uart::{DataBits, StopBits, UartConfig, UartPeripheral};
use rp2040_hal::{Clock, I2C, Sio, Spi, Timer, Watchdog, clocks, pac};

mod scenes {
    include!("../../generated/display.rs");
}

#[unsafe(link_section = ".boot2")]
#[unsafe(no_mangle)]
#[used]
static BOOT_LOADER: [u8; 256] = rp2040_boot2::BOOT_LOADER_W25Q080;

const CRYSTAL_HZ: u32 = 12_000_000;
const FRAME_MICROSECONDS: u32 = 1_000_000 / FRAMES_PER_SECOND;

#[rp2040_hal::entry]
fn main() -> ! {
    static mut WORLD: scenes::World = scenes::World::new();
    static mut PAINTER: scenes::Painter = scenes::Painter::new();
    static mut BUFFER: Buffer = [0; _];

    let mut chip = pac::Peripherals::take().unwrap();
    let clocks = clocks::init_clocks_and_plls(
        CRYSTAL_HZ,
        chip.XOSC,
        chip.CLOCKS,
        chip.PLL_SYS,
        chip.PLL_USB,
        &mut chip.RESETS,
        &mut Watchdog::new(chip.WATCHDOG),
    )
    .unwrap();
    let mut timer = Timer::new(chip.TIMER, &mut chip.RESETS, &clocks);
    let pins = Pins::new(chip.IO_BANK0, chip.PADS_BANK0, Sio::new(chip.SIO).gpio_bank0, &mut chip.RESETS);

    let wires = (pins.gpio11.into_function::<FunctionSpi>(), pins.gpio10.into_function::<FunctionSpi>());
    let bus = Spi::<_, _, _, 8>::new(chip.SPI1, wires).init(
        &mut chip.RESETS,
        clocks.peripheral_clock.freq(),
        31_250.kHz(),
        MODE_3,
    );
    let select_and_data = [
        pins.gpio9.into_push_pull_output().into_dyn_pin(),
        pins.gpio8.into_push_pull_output().into_dyn_pin(),
    ];
    let mut reset = pins.gpio12.into_push_pull_output().into_dyn_pin();
    let panel = Panel::start(Blocking(bus), select_and_data, &mut reset, &mut timer).unwrap();
    let _backlight = pins.gpio13.into_push_pull_output_in_state(PinState::High);

    let (data, clock) = (pins.gpio4.reconfigure(), pins.gpio5.reconfigure());
    let i2c =
        RefCell::new(I2C::i2c0(chip.I2C0, data, clock, 400.kHz(), &mut chip.RESETS, &clocks.system_clock));
    let wires = (pins.gpio0.into_function::<FunctionUart>(), pins.gpio1.into_function::<FunctionUart>());
    let log = UartPeripheral::new(chip.UART0, wires, &mut chip.RESETS)
        .enable(
            UartConfig::new(BAUD.Hz(), DataBits::Eight, None, StopBits::One),
            clocks.peripheral_clock.freq(),
        )
        .unwrap();

    let mut parts = Parts { panel, sensors: Sensors::new(&i2c), button: pins.gpio15.into_pull_up_input() };
    let mut toy = Toy::new(&scenes::SCENES, (WORLD, PAINTER, BUFFER), log);
    loop {
        let started = timer.get_counter_low();
        block_on(toy.frame(&mut parts, (timer.get_counter().ticks() / 1000) as u32));
        while timer.get_counter_low().wrapping_sub(started) < FRAME_MICROSECONDS {}
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        cortex_m::asm::wfi();
    }
}
