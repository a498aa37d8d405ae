//! From the world to pixels.

use motes_core::{Force, Rules, Shape};

use super::colours::quantile;
use super::{Frame, Trails, View, WallLines};
use crate::glam::{DVec2, DVec3};
use crate::{State, measure};

/// An orthographic camera.
pub(super) struct Camera {
    pub width: u32,
    pub height: u32,
    pub frame: Frame,
    /// Pixels in a unit of length.
    pub scale: f64,
    pub flat: bool,
    /// The world's directions to the right, upwards and towards the eye.
    pub axes: [DVec3; 3],
    y_down: bool,
}

impl Camera {
    pub fn new(state: &State, rules: &Rules<'_>, view: &View, trails: &Trails) -> Self {
        let flat = state.dimensions < 3;
        let (tilt, azimuth) = if flat { (0.0, 0.0) } else { (view.tilt, view.azimuth) };
        let (tilt, azimuth) = (libm::sincos(tilt.to_radians()), libm::sincos(azimuth.to_radians()));
        let right = DVec3::new(azimuth.1, azimuth.0, 0.0);
        let up = DVec3::new(-azimuth.0 * tilt.1, azimuth.1 * tilt.1, tilt.0);
        let axes = [right, up, right.cross(up)];
        let mut camera = Self {
            width: view.width,
            height: 0,
            frame: Frame::default(),
            scale: 1.0,
            flat,
            axes,
            y_down: view.y_down,
        };
        camera.frame = view.frame.unwrap_or_else(|| camera.framing(state, rules, trails));
        let size = camera.frame.size();
        let shape = if view.frame.is_some() { size.y / size.x } else { (size.y / size.x).clamp(0.4, 1.25) };
        let fitting = (f64::from(view.width) * shape).round() as u32;
        camera.height = view.height.unwrap_or(fitting.clamp(1, View::MAX_SIDE));
        camera.scale = (camera.size() / size).min_element();
        camera
    }

    pub fn size(&self) -> DVec2 {
        DVec2::new(self.width.into(), self.height.into())
    }

    /// The middle of what is shown, and how far from there a plane has to be drawn.
    pub fn extent(&self, state: &State) -> (DVec3, f64) {
        let size = self.size().length() / self.scale;
        if self.flat {
            (self.world(0.5 * self.size()), size)
        } else {
            (measure::center_of_mass(state), 0.4 * size)
        }
    }

    pub fn project(&self, point: DVec3) -> DVec2 {
        DVec2::new(point.dot(self.axes[0]), point.dot(self.axes[1]))
    }

    /// An offset in the world as one in pixels.
    pub fn along(&self, offset: DVec3) -> DVec2 {
        self.project(offset) * self.signed_scale()
    }

    pub fn pixel(&self, point: DVec3) -> DVec2 {
        (self.project(point) - self.middle()) * self.signed_scale() + 0.5 * self.size()
    }

    /// The point that a pixel shows, in the plane through the origin.
    pub fn world(&self, pixel: DVec2) -> DVec3 {
        let plane = (pixel - 0.5 * self.size()) / self.signed_scale() + self.middle();
        self.axes[0] * plane.x + self.axes[1] * plane.y
    }

    fn middle(&self) -> DVec2 {
        self.frame.min + 0.5 * self.frame.size()
    }

    fn signed_scale(&self) -> DVec2 {
        DVec2::new(self.scale, if self.y_down { self.scale } else { -self.scale })
    }

    /// How far a rounded box reaches from its middle, across and up the picture.
    pub fn reach(&self, half: DVec3, radius: f64) -> DVec2 {
        DVec2::new(half.dot(self.axes[0].abs()), half.dot(self.axes[1].abs())) + radius
    }

    fn bounds(&self, shape: Shape) -> (DVec2, DVec2) {
        match shape {
            Shape::Box { min, max } => (self.project(0.5 * (min + max)), self.reach(0.5 * (max - min), 0.0)),
            Shape::Ball { center, radius } => (self.project(center), DVec2::splat(radius)),
            _ => Default::default(),
        }
    }

    /// The arena, or else the metal, the attractors, the chains, the box and the bodies other than strays.
    fn framing(&self, state: &State, rules: &Rules<'_>, trails: &Trails) -> Frame {
        let mut shown = Vec::new();
        let lines = WallLines::at(rules, state.progress.step, state.dimensions, (DVec3::ZERO, 0.0));
        let point = |at: DVec3| (self.project(at), DVec2::ZERO);
        if let Some(arena) = rules.arena {
            shown.push(self.bounds(match arena.shape {
                Shape::Box { min, max } if arena.spin != 0.0 => {
                    Shape::Ball { center: min.midpoint(max), radius: 0.5 * min.distance(max) }
                }
                shape => lines.arena.filter(|_| arena.velocity != DVec3::ZERO).unwrap_or(shape),
            }));
        } else {
            shown.extend(
                state
                    .bodies
                    .iter()
                    .map(|body| (self.project(body.position), self.reach(body.half, body.radius))),
            );
            shown.extend(trails.samples.iter().flatten().map(|&(_, at)| (self.project(at), DVec2::ZERO)));
            drop_strays(&mut shown);
            shown.extend(
                rules
                    .conductors
                    .iter()
                    .map(|conductor| self.bounds(conductor.shape_at(state.progress.step, rules.dt))),
            );
            let stars = rules
                .forces
                .iter()
                .filter_map(|f| if let Force::Attractor(star) = f { Some(star.at) } else { None });
            let points = stars.chain(rules.emitters.iter().map(|emitter| emitter.body.position));
            let chains = rules.walls.iter().flat_map(|wall| wall.points(rules.wall_points));
            shown.extend(points.chain(chains.chain(lines.faces.as_flattened()).copied()).map(point));
        }
        let grow = |(min, max): (DVec2, DVec2), &(at, reach): &(DVec2, DVec2)| {
            (min.min(at - reach), max.max(at + reach))
        };
        let (min, max) = shown.iter().fold((DVec2::INFINITY, DVec2::NEG_INFINITY), grow);
        let (middle, size) = (0.5 * (min + max), max - min);
        if !(middle.is_finite() && size.abs().max_element() < 1e300) {
            return Frame::new(DVec2::NEG_ONE, DVec2::ONE);
        }
        let side = size.max_element();
        let margin =
            if side > 1e-290 { side * if rules.arena.is_some() { 0.025 } else { 0.05 } } else { 1.0 };
        let half = 0.5 * size.abs() + margin.max(1e-12 * middle.abs().max_element());
        Frame::new(middle - half, middle + half)
    }
}

/// Drops what lies well beyond nineteen in twenty of the others. A handful of bodies are all kept, unless
/// one would shrink the rest to a dot.
fn drop_strays(points: &mut Vec<(DVec2, DVec2)>) {
    points.retain(|(at, _)| at.is_finite());
    if points.len() < 4 {
        return;
    }
    let quantile =
        |share, of: &dyn Fn(DVec2) -> f64| quantile(points.iter().map(|&(at, _)| of(at)).collect(), share);
    let middle = DVec2::new(quantile(0.5, &|at| at.x), quantile(0.5, &|at| at.y));
    let distance = |at: DVec2| (at - middle).abs().max_element();
    let limit = match points.len() {
        ..20 => 50.0 * quantile(0.7, &distance),
        20..500 => 3.0 * quantile(0.9, &distance),
        _ => (1.3 * quantile(0.95, &distance)).min(4.0 * quantile(0.7, &distance)),
    };
    if limit > 0.0 {
        points.retain(|&(at, _)| distance(at) <= limit);
    }
}
