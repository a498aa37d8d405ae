//! Plots of lines and dots, for time series and diagrams.

mod axis;
mod diagram;
mod sheet;

use std::collections::BTreeSet;
use std::path::Path;

pub use self::diagram::Diagram;

use self::axis::Axis;
use self::sheet::{Align, Sheet};
use super::Image;
use super::canvas::{Colour, rgb};
use super::colours::DISTINCT;
use crate::Error;
use crate::glam::DVec2;

const WIDTH: f64 = 960.0;
const INK: Colour = rgb(0xC8_D2_E6);
const GRID: Colour = rgb(0x22_29_3D);

/// Curves over shared axes, with ticks, labels and a legend.
///
/// ```
/// let squares = (0..10).map(f64::from).map(|x| (x, x * x));
/// let svg = motes::picture::Plot::new("Squares", "x", "y").line("square", squares).to_svg();
/// assert!(svg.contains("Squares"));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plot {
    title: String,
    x_label: String,
    y_label: String,
    curves: Vec<Curve>,
    below: Vec<Plot>,
}

#[derive(Clone, Debug, PartialEq)]
struct Curve {
    name: String,
    points: Vec<DVec2>,
    is_joined: bool,
}

impl Plot {
    /// A plot with no curves yet.
    pub fn new(title: &str, x_label: &str, y_label: &str) -> Self {
        Self { title: title.into(), x_label: x_label.into(), y_label: y_label.into(), ..Self::default() }
    }

    /// Adds a curve through points (x, y). One that is not finite leaves a gap. An empty name stays out of
    /// the legend.
    #[must_use]
    pub fn line(mut self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.curves.push(Curve {
            name: name.into(),
            points: points.into_iter().map(DVec2::from).collect(),
            is_joined: true,
        });
        self
    }

    /// Adds points (x, y) with no line between them.
    #[must_use]
    pub fn dots(self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let mut plot = self.line(name, points);
        plot.curves.last_mut().into_iter().for_each(|curve| curve.is_joined = false);
        plot
    }

    /// Adds a plot with axes of its own beneath this one.
    #[must_use]
    pub fn above(mut self, mut next: Self) -> Self {
        let rest = std::mem::take(&mut next.below);
        self.below.extend([next].into_iter().chain(rest));
        self
    }

    /// Writes it as a PNG or an SVG, by the extension.
    ///
    /// # Errors
    ///
    /// If the extension is another, or the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.sheet().save(path.as_ref())
    }

    /// The text of an SVG file.
    pub fn to_svg(&self) -> String {
        self.sheet().to_svg()
    }

    /// As pixels. Their font has only the Latin-1 characters.
    pub fn to_image(&self) -> Image {
        self.sheet().to_image()
    }

    fn sheet(&self) -> Sheet {
        let height = if self.below.is_empty() { 540.0 } else { 280.0 };
        let mut sheet = Sheet::new(DVec2::new(WIDTH, height * (self.below.len() + 1) as f64));
        let panels = || [self].into_iter().chain(&self.below);
        let names = panels().flat_map(|panel| &panel.curves).map(|curve| 50.0 + Sheet::width_of(&curve.name));
        let legend = names.fold(30.0, f64::max).min(300.0);
        for (index, panel) in panels().enumerate() {
            panel.lay_out(&mut sheet, index as f64 * height, height, legend);
        }
        sheet
    }

    fn lay_out(&self, sheet: &mut Sheet, top: f64, height: f64, legend: f64) {
        let named = || {
            self.curves.iter().zip(DISTINCT.into_iter().cycle()).filter(|(curve, _)| !curve.name.is_empty())
        };
        let (left, right, upper, lower) = (130.0, WIDTH - legend - 10.0, top + 42.0, top + height - 52.0);
        let points = || self.curves.iter().flat_map(|curve| &curve.points).filter(|point| point.is_finite());
        let x = Axis::new(points().map(|point| point.x), left, right, 0.0, 130.0);
        let y = Axis::new(points().map(|point| point.y), lower, upper, 0.05, 55.0);

        for (at, label) in x.ticks() {
            sheet.path(vec![DVec2::new(at, upper), DVec2::new(at, lower + 5.0)], 1.0, GRID);
            sheet.text(at, lower + 20.0, Align::Middle, &label, INK);
        }
        for (at, label) in y.ticks() {
            sheet.path(vec![DVec2::new(left - 5.0, at), DVec2::new(right, at)], 1.0, GRID);
            sheet.text(left - 10.0, at + 4.0, Align::End, &label, INK);
        }
        sheet.path([(left, upper), (left, lower), (right, lower)].map(DVec2::from).into(), 1.0, 0.6 * INK);
        sheet.text(right, top + 28.0, Align::End, &self.title, rgb(0xFF_FF_FF));
        sheet.text(0.5 * (left + right), lower + 42.0, Align::Middle, &x.labelled(&self.x_label), INK);
        sheet.text(20.0, top + 28.0, Align::Start, &y.labelled(&self.y_label), INK);

        for (Curve { points, is_joined, .. }, colour) in self.curves.iter().zip(DISTINCT.into_iter().cycle())
        {
            if !is_joined {
                let finite = points.iter().filter(|point| point.is_finite());
                dots(sheet, finite.map(|point| DVec2::new(x.pixel(point.x), y.pixel(point.y))), colour);
                continue;
            }
            for run in points.split(|point| !point.is_finite()).filter(|run| !run.is_empty()) {
                let mut pixels = thinned(
                    &run.iter()
                        .map(|point| DVec2::new(x.pixel(point.x), y.pixel(point.y)))
                        .collect::<Vec<_>>(),
                );
                if let [only] = pixels[..] {
                    pixels = vec![only - DVec2::X, only + DVec2::X];
                }
                sheet.path(pixels, 1.8, colour);
            }
        }
        for (row, (Curve { name, .. }, colour)) in named().enumerate() {
            let level = upper + 10.0 + 22.0 * row as f64;
            sheet.path(vec![DVec2::new(right + 14.0, level), DVec2::new(right + 36.0, level)], 3.0, colour);
            sheet.text(right + 44.0, level + 4.0, Align::Start, name, INK);
        }
    }
}

/// At most one dot for each pixel, so a million make no larger a file. A few are drawn larger than many.
fn dots(sheet: &mut Sheet, pixels: impl Iterator<Item = DVec2>, colour: Colour) {
    let pixels: BTreeSet<_> =
        pixels.map(|pixel| pixel.round().to_array().map(|along| along as i32)).collect();
    let size = if pixels.len() > 100 { 1.6 } else { 6.0 };
    for pixel in pixels.into_iter().map(|pixel| DVec2::from(pixel.map(f64::from))) {
        sheet.path(vec![pixel - DVec2::X * (0.5 * size), pixel + DVec2::X * (0.5 * size)], size, colour);
    }
}

/// Keeps the ends and the extremes within each column of pixels, so a long series loses no spike.
fn thinned(pixels: &[DVec2]) -> Vec<DVec2> {
    let mut kept = Vec::new();
    for column in pixels.chunk_by(|a, b| a.x.floor() == b.x.floor()) {
        let by_height = |a: &usize, b: &usize| column[*a].y.total_cmp(&column[*b].y);
        let all = 0..column.len();
        let mut chosen = [Some(0), all.clone().min_by(by_height), all.clone().max_by(by_height), all.last()];
        chosen.sort();
        kept.extend(chosen.into_iter().flatten().map(|index| column[index]));
    }
    kept.dedup();
    kept
}
