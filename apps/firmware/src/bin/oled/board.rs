//! The few registers of the LM3S6965 that the image uses, as QEMU models them.

use core::fmt;

use cortex_m_rt::exception;
use motes_firmware::FRAMES_PER_SECOND;

const CLOCK_HZ: u32 = 12_500_000;

#[derive(Clone, Copy)]
struct Register(usize);

impl Register {
    fn read(self) -> u32 {
        // SAFETY: only this file makes registers, each from the board's memory map.
        unsafe { (self.0 as *const u32).read_volatile() }
    }

    fn write(self, value: u32) {
        // SAFETY: as for `read`.
        unsafe { (self.0 as *mut u32).write_volatile(value) }
    }

    fn has(self, bit: u32) -> bool {
        self.read() >> bit & 1 != 0
    }
}

/// The address selects pin 7 of port C, the display's data/command line.
const PC7_DATA: Register = Register(0x4000_6200);
const PORT_C_DIRECTION: Register = Register(0x4000_6400);
const PORT_C_ENABLE: Register = Register(0x4000_651C);
const PIN_7: u32 = 1 << 7;

const SSI_FORMAT: Register = Register(0x4000_8000);
const SSI_CONTROL: Register = Register(0x4000_8004);
const SSI_DATA: Register = Register(0x4000_8008);
const SSI_STATUS: Register = Register(0x4000_800C);
const SSI_PRESCALE: Register = Register(0x4000_8010);
const SSI_RECEIVED: u32 = 2;

const UART_DATA: Register = Register(0x4000_C000);
const UART_FLAGS: Register = Register(0x4000_C018);
const UART_CONTROL: Register = Register(0x4000_C030);
const UART_NOTHING_RECEIVED: u32 = 4;
const UART_BUSY: u32 = 5;

const SYSTICK_CONTROL: Register = Register(0xE000_E010);
const SYSTICK_RELOAD: Register = Register(0xE000_E014);

pub fn start() {
    PORT_C_DIRECTION.write(PIN_7);
    PORT_C_ENABLE.write(PIN_7);
    PC7_DATA.write(PIN_7);
    SSI_FORMAT.write(7); // Eight bits a word.
    SSI_PRESCALE.write(4);
    SSI_CONTROL.write(0b10); // On.
    UART_CONTROL.write(0x301); // On, in both directions.
    SYSTICK_RELOAD.write(CLOCK_HZ / FRAMES_PER_SECOND - 1);
    SYSTICK_CONTROL.write(0b111); // On, with interrupts, from the processor's clock.
}

pub fn wait_for_frame() {
    cortex_m::asm::wfi();
}

/// It only has to wake the processor.
#[exception]
fn SysTick() {}

pub fn send_commands(bytes: &[u8]) {
    send(0, bytes);
}

pub fn send_pixels(bytes: &[u8]) {
    send(PIN_7, bytes);
}

fn send(data_line: u32, bytes: &[u8]) {
    PC7_DATA.write(data_line);
    for &byte in bytes {
        SSI_DATA.write(byte.into());
        // A byte comes in for each that goes out, and the port stalls unless it is taken.
        while !SSI_STATUS.has(SSI_RECEIVED) {}
        SSI_DATA.read();
    }
}

pub struct Serial;

impl Serial {
    pub fn key_pressed(self) -> bool {
        let pressed = !UART_FLAGS.has(UART_NOTHING_RECEIVED);
        if pressed {
            UART_DATA.read();
        }
        pressed
    }
}

impl fmt::Write for Serial {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            while UART_FLAGS.has(UART_BUSY) {}
            UART_DATA.write(byte.into());
        }
        Ok(())
    }
}
