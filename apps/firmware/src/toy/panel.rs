//! A 240×240 ST7789. `mipidsi` starts it, and patches then go straight to the bus, which may have DMA.

use embedded_hal::delay::DelayNs;
use embedded_hal::digital::OutputPin;
use embedded_hal::spi::SpiBus;
use embedded_hal_bus::spi::ExclusiveDevice;
use mipidsi::interface::SpiInterface;
use mipidsi::models::ST7789;
use mipidsi::options::ColorInversion;
use motes_embedded::embedded_graphics::prelude::Size;
use motes_embedded::embedded_graphics::primitives::Rectangle;

/// In pixels.
pub const SIZE: Size = Size::new(240, 240);

const SET_COLUMNS: u8 = 0x2A;
const SET_ROWS: u8 = 0x2B;
const WRITE_PIXELS: u8 = 0x2C;

/// An SPI bus in mode 3, which also suits the panels that have no chip-select pin.
pub trait PixelBus {
    /// The bus itself.
    fn spi(&mut self) -> &mut impl SpiBus;

    /// Sends many bytes, and says whether that went well. A bus with DMA lets other work run meanwhile.
    fn stream(&mut self, bytes: &[u8]) -> impl Future<Output = bool> {
        async { write(self.spi(), bytes) }
    }
}

/// The pins may change only once the last bit has left.
fn write(bus: &mut impl SpiBus, bytes: &[u8]) -> bool {
    bus.write(bytes).and_then(|()| bus.flush()).is_ok()
}

/// The screen.
pub struct Panel<B, O> {
    bus: B,
    select: O,
    is_data: O,
}

impl<B: PixelBus, O: OutputPin> Panel<B, O> {
    /// Resets it and switches it on. The pins are CS, DC and RES, and the last must then stay high.
    pub fn start(
        mut bus: B,
        [mut select, mut is_data]: [O; 2],
        reset: &mut O,
        delay: &mut impl DelayNs,
    ) -> Option<Self> {
        let mut buffer = [0; 16];
        let device = ExclusiveDevice::new_no_delay(bus.spi(), &mut select).ok()?;
        mipidsi::Builder::new(ST7789, SpiInterface::new(device, &mut is_data, &mut buffer))
            .display_size(SIZE.width as u16, SIZE.height as u16)
            .invert_colors(ColorInversion::Inverted)
            .reset_pin(reset)
            .init(delay)
            .ok()?;
        Some(Self { bus, select, is_data })
    }

    /// Each pixel has its high byte first. Says whether they were sent.
    pub(super) async fn send(&mut self, area: Rectangle, pixels: &[u16]) -> bool {
        let span =
            |first: i32, length: u32| ((first as u32) << 16 | (first as u32 + length - 1)).to_be_bytes();
        let is_sent = self.select.set_low().is_ok()
            && self.command(SET_COLUMNS, &span(area.top_left.x, area.size.width))
            && self.command(SET_ROWS, &span(area.top_left.y, area.size.height))
            && self.command(WRITE_PIXELS, &[])
            && self.bus.stream(bytemuck::cast_slice(pixels)).await;
        self.select.set_high().is_ok() && is_sent
    }

    fn command(&mut self, command: u8, arguments: &[u8]) -> bool {
        self.is_data.set_low().is_ok()
            && write(self.bus.spi(), &[command])
            && self.is_data.set_high().is_ok()
            && (arguments.is_empty() || write(self.bus.spi(), arguments))
    }
}

/// A bus that the processor waits for.
pub struct Blocking<S>(pub S);

impl<S: SpiBus> PixelBus for Blocking<S> {
    fn spi(&mut self) -> &mut impl SpiBus {
        &mut self.0
    }
}
