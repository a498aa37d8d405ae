//! Plays the scenes on a Raspberry Pi Pico with a 240×240 ST7789. A scene repeats until the button is
//! pressed. `docs/boards.md` has the wiring. This image has been built, but never run on hardware.
#![no_std]
#![no_main]

use embedded_hal::digital::InputPin;
use embedded_hal::spi::MODE_3;
use embedded_hal_bus::spi::ExclusiveDevice;
use mipidsi::interface::SpiInterface;
use mipidsi::models::ST7789;
use mipidsi::options::ColorInversion;
use motes_firmware::{FRAMES_PER_SECOND, show_and_advance};
use rp2040_hal::fugit::RateExtU32;
use rp2040_hal::gpio::{FunctionSpi, Interrupt, PinState, Pins};
use rp2040_hal::{Clock, Sio, Spi, Timer, Watchdog, clocks, pac};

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

    // Mode 3 also suits the panels that have no chip-select pin.
    let wires = (pins.gpio11.into_function::<FunctionSpi>(), pins.gpio10.into_function::<FunctionSpi>());
    let bus = Spi::<_, _, _, 8>::new(chip.SPI1, wires).init(
        &mut chip.RESETS,
        clocks.peripheral_clock.freq(),
        31_250.kHz(),
        MODE_3,
    );
    let Ok(device) = ExclusiveDevice::new_no_delay(bus, pins.gpio9.into_push_pull_output());
    let mut buffer = [0; 512];
    let interface = SpiInterface::new(device, pins.gpio8.into_push_pull_output(), &mut buffer);
    let mut screen = mipidsi::Builder::new(ST7789, interface)
        .display_size(240, 240)
        .invert_colors(ColorInversion::Inverted)
        .reset_pin(pins.gpio12.into_push_pull_output())
        .init(&mut timer)
        .unwrap();
    let _backlight = pins.gpio13.into_push_pull_output_in_state(PinState::High);
    let mut button = pins.gpio15.into_pull_up_input();
    // The pin latches its edges, so a short press in a slow frame is not missed. The handler stays masked.
    button.set_interrupt_enabled(Interrupt::EdgeLow, true);

    let (mut chosen, mut was_up) = (0, false);
    loop {
        let scene = &scenes::SCENES[chosen];
        WORLD.start(scene).unwrap();
        let mut playing = true;
        while playing {
            let started = timer.get_counter_low();
            playing = show_and_advance(&mut screen, PAINTER, scene, WORLD);
            while timer.get_counter_low().wrapping_sub(started) < FRAME_MICROSECONDS {}

            // An edge counts only if the button was up for the whole frame before, so bounces do not.
            let fell = button.interrupt_status(Interrupt::EdgeLow);
            button.clear_interrupt(Interrupt::EdgeLow);
            if fell && was_up {
                chosen = (chosen + 1) % scenes::SCENES.len();
                playing = false;
            }
            was_up = !fell && button.is_high() == Ok(true);
        }
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        cortex_m::asm::wfi();
    }
}
