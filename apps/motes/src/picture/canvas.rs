//! Anti-aliased painting. Everything is clipped in `f64` first, so no size or distance is too great.

use std::ops::Range;

use super::Image;
use crate::glam::{DVec2, Vec3};

/// sRGB, from 0 to 1.
pub(super) type Colour = Vec3;

pub(super) const fn rgb(hex: u32) -> Colour {
    let [_, red, green, blue] = hex.to_be_bytes();
    Vec3::new(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0)
}

pub(super) const GROUND: Colour = rgb(0x06_08_12);

/// The share of a pixel that lies inside an edge, from how far outside it the pixel's middle is.
pub(super) fn coverage(distance: f64) -> f32 {
    if distance < 0.5 { (0.5 - distance).min(1.0) as f32 } else { 0.0 }
}

/// A grid of values, row by row.
#[derive(Clone)]
pub(super) struct Raster<T> {
    pub width: usize,
    pub height: usize,
    pub cells: Vec<T>,
}

fn span(low: f64, high: f64, limit: usize) -> Range<usize> {
    (low - 1.0).max(0.0) as usize..((high + 2.0) as usize).min(limit)
}

impl<T: Copy> Raster<T> {
    /// It has at least one cell.
    pub fn new(size: DVec2, fill: T) -> Self {
        let [width, height] = size.to_array().map(|side| (side.ceil() as usize).max(1));
        Self { width, height, cells: vec![fill; width * height] }
    }

    pub fn size(&self) -> DVec2 {
        DVec2::new(self.width as f64, self.height as f64)
    }

    /// Visits the cells within `reach` of a point along each axis, and a few more, with their offsets from it.
    #[inline]
    pub fn around(&mut self, middle: DVec2, reach: DVec2, mut visit: impl FnMut(&mut T, DVec2)) {
        let (low, high) = (middle - reach, middle + reach);
        for y in span(low.y, high.y, self.height) {
            for x in span(low.x, high.x, self.width) {
                visit(
                    &mut self.cells[y * self.width + x],
                    DVec2::new(x as f64 + 0.5, y as f64 + 0.5) - middle,
                );
            }
        }
    }

    pub fn each(&mut self, visit: impl FnMut(&mut T, DVec2)) {
        self.around(DVec2::ZERO, self.size(), visit);
    }
}

/// A raster that can be blurred and sampled between its cells.
impl<T: Copy + Default + std::ops::Add<Output = T> + std::ops::Mul<f32, Output = T>> Raster<T> {
    /// The four cells round a point, and their shares.
    #[inline]
    fn corners(&self, at: DVec2) -> [(usize, f32); 4] {
        let (x, y) = (
            (at.x - 0.5).clamp(0.0, self.width as f64 - 1.0),
            (at.y - 0.5).clamp(0.0, self.height as f64 - 1.0),
        );
        let (left, top) = (x as usize, y as usize);
        let (u, v) = ((x - left as f64) as f32, (y - top as f64) as f32);
        let right = (left + 1).min(self.width - 1);
        let (top, bottom) = (top * self.width, (top + 1).min(self.height - 1) * self.width);
        [
            (top + left, (1.0 - u) * (1.0 - v)),
            (top + right, u * (1.0 - v)),
            (bottom + left, (1.0 - u) * v),
            (bottom + right, u * v),
        ]
    }

    pub fn holds(&self, at: DVec2) -> bool {
        at.x >= 0.0 && at.y >= 0.0 && at.x < self.width as f64 && at.y < self.height as f64
    }

    /// Shares a value between the cells round a point, unless that is outside.
    #[inline]
    pub fn deposit(&mut self, at: DVec2, value: T) {
        if self.holds(at) {
            for (index, share) in self.corners(at) {
                self.cells[index] = self.cells[index] + value * share;
            }
        }
    }

    #[inline]
    pub fn sample(&self, at: DVec2) -> T {
        self.corners(at).iter().fold(T::default(), |sum, &(index, share)| sum + self.cells[index] * share)
    }

    /// Each pass adds half a square cell to the variance of a Gaussian blur.
    pub fn blurred(mut self, passes: usize) -> Self {
        let (width, height) = (self.width, self.height);
        for _ in 0..passes {
            for (lines, line_step, length, step) in [(height, width, width, 1), (width, 1, height, width)] {
                for start in (0..lines).map(|line| line * line_step) {
                    let mut before = self.cells[start];
                    for along in 0..length {
                        let here = self.cells[start + along * step];
                        let after = self.cells[start + (along + 1).min(length - 1) * step];
                        self.cells[start + along * step] = (before + after) * 0.25 + here * 0.5;
                        before = here;
                    }
                }
            }
        }
        self
    }
}

pub(super) type Canvas = Raster<Colour>;

/// Paints over a pixel.
#[inline]
pub(super) fn cover(pixel: &mut Colour, colour: Colour, opacity: f32) {
    if opacity > 0.0 {
        *pixel = pixel.lerp(colour, opacity.min(1.0));
    }
}

/// Adds light to a pixel, which approaches white and never passes it.
#[inline]
pub(super) fn shine(pixel: &mut Colour, light: Colour) {
    *pixel += (Vec3::ONE - *pixel) * light.max(Vec3::ZERO).min(Vec3::ONE);
}

impl Canvas {
    /// The width of an ordinary line, which grows with the picture.
    pub fn pen(&self) -> f64 {
        (self.size().max_element() / 1024.0).max(0.7)
    }

    /// Segments that meet end to end cover each pixel once, so a faint line has no beads.
    pub fn line(&mut self, from: DVec2, to: DVec2, width: f64, colour: Colour, opacity: f32) {
        let run = to - from;
        if !run.is_finite() || run == DVec2::ZERO {
            return;
        }
        let (major, minor) = if run.x.abs() >= run.y.abs() { (0, 1) } else { (1, 0) };
        let (limits, steps) = ([self.width, self.height], [1, self.width]);
        let (low, high) = (from[major].min(to[major]), from[major].max(to[major]));
        let slope = run[minor] / run[major];
        let slant = (1.0 + slope * slope).sqrt();
        for along in span(low, high, limits[major]) {
            let share = (high.min(along as f64 + 1.0) - low.max(along as f64)).max(0.0) as f32;
            let middle = from[minor] + (along as f64 + 0.5 - from[major]) * slope;
            for across in span(middle - width, middle + width, limits[minor]) {
                let inside = coverage((across as f64 + 0.5 - middle).abs() / slant - 0.5 * width);
                cover(
                    &mut self.cells[along * steps[major] + across * steps[minor]],
                    colour,
                    opacity * share * inside,
                );
            }
        }
    }

    pub fn path(&mut self, points: &[DVec2], width: f64, colour: Colour, opacity: f32) {
        points.windows(2).for_each(|pair| self.line(pair[0], pair[1], width, colour, opacity));
    }

    pub fn arrow(&mut self, from: DVec2, to: DVec2, width: f64, colour: Colour, opacity: f32) {
        let back = (from - to).clamp_length_max(20.0 * width) * 0.35;
        self.line(from, to, width, colour, opacity);
        self.path(
            &[to + back + 0.5 * back.perp(), to, to + back - 0.5 * back.perp()],
            width,
            colour,
            opacity,
        );
    }

    pub fn into_image(self) -> Image {
        let bytes = |colour: &Colour| colour.to_array().map(|channel| (channel * 255.0 + 0.5) as u8);
        Image {
            width: self.width as u32,
            height: self.height as u32,
            pixels: self.cells.iter().map(bytes).collect(),
        }
    }
}
