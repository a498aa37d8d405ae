//! A LIS3DH accelerometer and a CST816 touch panel, on one I²C bus. The toy works without either.

use core::cell::RefCell;

use embedded_hal::i2c::I2c;
use embedded_hal_bus::i2c::RefCellDevice;
use lis3dh::accelerometer::RawAccelerometer;
use lis3dh::{Lis3dh, Lis3dhI2C, SlaveAddr};
use motes_embedded::embedded_graphics::prelude::Point;

const TOUCH_ADDRESS: u8 = 0x15;
/// The number of fingers. Then come x and y, each with four high bits in its first byte.
const FINGERS_REGISTER: u8 = 0x02;
/// The sensor starts with a range of 2 g, in which it counts 16,384 to one g.
const COUNTS_PER_64TH: i16 = 256;

/// The accelerometer's x points to the screen's right, and its y to the top.
pub struct Sensors<'a, I> {
    bus: &'a RefCell<I>,
    accelerometer: Option<Lis3dh<Lis3dhI2C<RefCellDevice<'a, I>>>>,
}

impl<'a, I: I2c> Sensors<'a, I> {
    /// Looks for the accelerometer at both of its addresses.
    pub fn new(bus: &'a RefCell<I>) -> Self {
        let at = |address| Lis3dh::new_i2c(RefCellDevice::new(bus), address).ok();
        Self { bus, accelerometer: at(SlaveAddr::Default).or_else(|| at(SlaveAddr::Alternate)) }
    }

    /// What things on the board weigh, to the right and upwards, in 64ths of g.
    pub(super) fn tilt(&mut self) -> Option<[i16; 2]> {
        // It measures what holds them up, which is the opposite.
        let support = self.accelerometer.as_mut()?.accel_raw().ok()?;
        Some([support.x, support.y].map(|count| -(count / COUNTS_PER_64TH)))
    }

    /// The panel does not answer while it sleeps, and a touch wakes it.
    pub(super) fn touch(&mut self) -> Option<Point> {
        let mut bytes = [0; 5];
        self.bus.borrow_mut().write_read(TOUCH_ADDRESS, &[FINGERS_REGISTER], &mut bytes).ok()?;
        let coordinate = |at: usize| i32::from(u16::from_be_bytes([bytes[at] & 0x0F, bytes[at + 1]]));
        (bytes[0] & 0x0F != 0).then(|| Point::new(coordinate(1), coordinate(3)))
    }
}
