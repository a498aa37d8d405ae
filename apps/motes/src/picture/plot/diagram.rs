//! The eight vectors of a curvy collision.

use std::f64::consts::{PI, TAU};
use std::path::Path;

use motes_core::curvy::Twist;

use super::INK;
use super::sheet::{Align, Sheet};
use crate::glam::DVec2;
use crate::picture::Image;
use crate::picture::canvas::Colour;
use crate::picture::colours::DISTINCT;
use crate::{CurvyCollision, Error};

/// A panel's size, and how far its drawing may reach from the middle, in pixels.
const PANEL: DVec2 = DVec2::new(480.0, 440.0);
const REACH: DVec2 = DVec2::new(230.0, 170.0);
/// The lengths of the longest arrow, and of both pucks side by side.
const LONGEST_ARROW: f64 = 125.0;
const PAIR: f64 = 170.0;

/// A curvy collision in four panels: initial, impulse, residual and final. Each vector is an arrow along
/// its own circle, as long as it is fast.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagram(CurvyCollision);

impl Diagram {
    /// The diagram of a collision from [`Simulation::step_to_curvy_collisions`](crate::Simulation::step_to_curvy_collisions).
    pub fn new(collision: &CurvyCollision) -> Self {
        Self(*collision)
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

    /// As pixels.
    pub fn to_image(&self) -> Image {
        self.sheet().to_image()
    }

    fn sheet(&self) -> Sheet {
        let CurvyCollision { ids, positions, radii, exchange, .. } = self.0;
        let stages = [
            ("1. initial: how they arrive", exchange.initial),
            ("2. impulse: what each hands over", exchange.impulse),
            ("3. residual: what each has left", exchange.residual),
            ("4. final: how they leave", exchange.outgoing),
        ];
        let speed = |twist: &Twist<f64>| DVec2::from_array(twist.velocity.0).length();
        let fastest = stages.iter().flat_map(|(_, pair)| pair).map(speed).fold(f64::MIN_POSITIVE, f64::max);
        let (scale, centre) = (0.5 * PAIR / (radii[0] + radii[1]), positions[0].midpoint(positions[1]));

        let mut sheet = Sheet::new(2.0 * PANEL);
        for (index, (title, pair)) in stages.iter().enumerate() {
            let corner = DVec2::new((index % 2) as f64, (index / 2) as f64) * PANEL;
            let mut panel = Panel { sheet: &mut sheet, middle: corner + DVec2::new(0.5 * PANEL.x, 210.0) };
            for (side, twist) in pair.iter().enumerate() {
                let (at, colour) = ((positions[side] - centre) * scale, DISTINCT[side]);
                let rim =
                    |step| at + DVec2::from(libm::sincos(TAU * f64::from(step) / 96.0)) * radii[side] * scale;
                panel.curve((0..=96).map(rim), 1.5, 0.8 * colour);
                let length = LONGEST_ARROW * speed(twist) / fastest;
                if length >= 0.5 {
                    let heading = DVec2::from_array(twist.velocity.0) / speed(twist);
                    panel.vector(at, heading, twist.turn / (speed(twist) * scale), length, colour);
                }
                let note =
                    format!("puck {}: speed {}, turn {}", ids[side], brief(speed(twist)), brief(twist.turn));
                panel.sheet.text(
                    corner.x + 20.0,
                    corner.y + 402.0 + 20.0 * side as f64,
                    Align::Start,
                    &note,
                    colour,
                );
            }
            sheet.text(corner.x + 20.0, corner.y + 28.0, Align::Start, title, INK);
        }
        sheet
    }
}

fn brief(value: f64) -> String {
    if value == 0.0 || (0.01..1e4).contains(&value.abs()) {
        format!("{value:.3}")
    } else {
        format!("{value:.2e}")
    }
}

/// Takes offsets from its middle, in pixels, with y upwards.
struct Panel<'a> {
    sheet: &'a mut Sheet,
    middle: DVec2,
}

impl Panel<'_> {
    fn curve(&mut self, points: impl IntoIterator<Item = DVec2>, width: f64, colour: Colour) {
        let points: Vec<_> = points.into_iter().collect();
        for run in points.split(|point| !point.abs().cmple(REACH).all()).filter(|run| run.len() > 1) {
            let pixels = run.iter().map(|point| self.middle + DVec2::new(point.x, -point.y));
            self.sheet.path(pixels.collect(), width, colour);
        }
    }

    fn vector(&mut self, start: DVec2, heading: DVec2, curvature: f64, length: f64, colour: Colour) {
        // By the chord, which has no trouble with a straight line.
        let point = |along: f64| {
            let half = 0.5 * curvature * along;
            let (sine, cosine) = libm::sincos(half);
            start
                + DVec2::new(cosine, sine).rotate(heading)
                    * if half == 0.0 { along } else { along * sine / half }
        };
        let half_round = PI / curvature.abs();
        let span = half_round.min(4.0 * REACH.x);
        self.curve((-120..=120).map(|step| point(span * f64::from(step) / 120.0)), 1.0, 0.4 * colour);

        let length = length.min(1.8 * half_round);
        self.curve((0..=48).map(|step| point(length * f64::from(step) / 48.0)), 3.0, colour);
        let tip = point(length);
        let back = (point(length - length.min(10.0)) - tip).normalize_or_zero() * length.min(12.0);
        self.curve([tip + back + 0.5 * back.perp(), tip, tip + back - 0.5 * back.perp()], 3.0, colour);
    }
}
