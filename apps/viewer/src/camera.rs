//! A camera without perspective, with the angles of the library's pictures.

use eframe::egui::{Pos2, Rect, Vec2, pos2, vec2};
use motes::Force;
use motes::glam::{DVec2, DVec3};
use motes::picture::{Frame, View};

use crate::shapes::Outline;
use crate::worker::{About, quantiles};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where it draws, in the window's points.
    pub rect: Rect,
    /// The point of the world in the middle.
    pub center: DVec3,
    /// Points to a unit of length.
    pub scale: f64,
    pub flat: bool,
    tilt: f64,
    azimuth: f64,
    y_down: bool,
    /// The size of the scene's own frame, and how much larger than that it is shown.
    size: DVec2,
    zoom: f64,
}

impl Camera {
    /// Shows the scene's frame, or else all but its strays.
    pub fn new(about: &About) -> Self {
        let (view, flat) = (&about.view, about.start.dimensions == 2);
        let (tilt, azimuth) = if flat { (0.0, 0.0) } else { (view.tilt, view.azimuth) };
        let (rect, center, y_down) = (Rect::ZERO, DVec3::ZERO, view.y_down);
        let camera =
            Self { rect, center, scale: 1.0, flat, tilt, azimuth, y_down, size: DVec2::ONE, zoom: 1.0 };
        let frame = view.frame.unwrap_or_else(|| camera.framing(about));
        let ([right, up, _], middle) = (camera.axes(), 0.5 * (frame.min + frame.max));
        Self { center: right * middle.x + up * middle.y, size: frame.max - frame.min, ..camera }
    }

    fn framing(&self, about: &About) -> Frame {
        let settings = &about.settings;
        let metal = settings.conductors.iter().map(|metal| Outline::from(metal.shape));
        let sources = settings.emitters.iter().map(|emitter| Outline::from(&emitter.body));
        let points = settings.forces.iter().filter_map(|force| match force {
            Force::Attractor(point) => Some(Outline::point(point.at)),
            _ => None,
        });
        let fixtures: Vec<_> = metal.chain(sources).chain(points).collect();
        let strays = if about.start.bodies.len() > 200 { 0.01 } else { 0.0 };
        let [x, y] = [0, 1].map(|index| {
            let axis = self.axes()[index];
            let ends = |outline: Outline| {
                let reach = outline.half.dot(axis.abs()) + outline.radius;
                [outline.center.dot(axis) - reach, outline.center.dot(axis) + reach]
            };
            let bodies = about.start.bodies.iter().flat_map(|body| ends(body.into()));
            let shown = settings
                .arena
                .map_or_else(|| quantiles(bodies, [strays, 1.0 - strays]), |arena| ends(arena.shape.into()));
            quantiles(fixtures.iter().copied().flat_map(ends).chain(shown), [0.0, 1.0])
        });
        let (min, max) = (DVec2::new(x[0], y[0]), DVec2::new(x[1], y[1]));
        let side = (max - min).max_element();
        let margin = if side > 0.0 { side * if settings.arena.is_some() { 0.04 } else { 0.15 } } else { 1.0 };
        Frame::new(min - margin, max + margin)
    }

    /// Right, up and towards the eye, before y is turned down.
    fn axes(&self) -> [DVec3; 3] {
        let (tilt, azimuth) = (self.tilt.to_radians().sin_cos(), self.azimuth.to_radians().sin_cos());
        let right = DVec3::new(azimuth.1, azimuth.0, 0.0);
        let up = DVec3::new(-azimuth.0 * tilt.1, azimuth.1 * tilt.1, tilt.0);
        [right, up, right.cross(up)]
    }

    /// The directions that are right, up and towards the eye on the screen.
    pub fn screen_axes(&self) -> [DVec3; 3] {
        let [right, up, toward] = self.axes();
        [right, if self.y_down { -up } else { up }, toward]
    }

    pub fn set_rect(&mut self, rect: Rect) {
        self.rect = rect;
        self.scale = self.zoom * (self.points().max(DVec2::ONE) / self.size).min_element();
    }

    fn points(&self) -> DVec2 {
        DVec2::new(self.rect.width().into(), self.rect.height().into())
    }

    /// An offset in the world as one on the screen.
    pub fn along(&self, offset: DVec3) -> Vec2 {
        let [right, up, _] = self.screen_axes();
        let far = |length: f64| (length * self.scale).clamp(-1e6, 1e6) as f32;
        vec2(far(offset.dot(right)), far(-offset.dot(up)))
    }

    pub fn screen(&self, point: DVec3) -> Pos2 {
        self.rect.center() + self.along(point - self.center)
    }

    /// The point under a place on the screen that is as far from the eye as `depth`.
    pub fn world(&self, at: Pos2, depth: DVec3) -> DVec3 {
        let ([right, up, _], offset) = (self.screen_axes(), at - self.screen(depth));
        depth + (right * f64::from(offset.x) - up * f64::from(offset.y)) / self.scale
    }

    /// The point under a place on the screen, in the plane of the middle.
    pub fn under(&self, at: Pos2) -> DVec3 {
        self.world(at, self.center)
    }

    /// The same with no more figures than the cursor can tell apart, to keep a scene's text short.
    pub fn snapped(&self, point: DVec3) -> DVec3 {
        let per_unit = 10f64.powf(self.scale.log10().ceil());
        (point * per_unit).round() / per_unit + DVec3::ZERO
    }

    /// The longer side of the scene's own frame.
    pub fn width(&self) -> f64 {
        self.size.max_element()
    }

    pub fn bounds(&self, outline: Outline) -> Rect {
        let [right, up, _] = self.axes();
        let side = |axis: DVec3| {
            (2.0 * (outline.half.dot(axis.abs()) + outline.radius) * self.scale).min(2e6) as f32
        };
        Rect::from_center_size(self.screen(outline.center), vec2(side(right), side(up)))
    }

    /// How far outside an outline a place on the screen is. Negative inside.
    pub fn gap(&self, outline: Outline, at: Pos2) -> f32 {
        let bounds = self.bounds(outline);
        match outline.half == DVec3::ZERO {
            true => bounds.center().distance(at) - 0.5 * bounds.width(),
            false => bounds.signed_distance_to_pos(at),
        }
    }

    pub fn pan(&mut self, by: Vec2) {
        self.center = self.under(self.rect.center() - by);
    }

    /// Keeps the point under `at` where it is.
    pub fn zoom(&mut self, factor: f64, at: Pos2) {
        let held = self.under(at);
        self.zoom = (self.zoom * factor).clamp(1e-4, 1e5);
        self.set_rect(self.rect);
        self.center += held - self.under(at);
    }

    pub fn orbit(&mut self, by: Vec2) {
        self.azimuth -= 0.3 * f64::from(by.x);
        self.tilt = (self.tilt - 0.3 * f64::from(by.y)).clamp(0.0, 180.0);
    }

    /// A camera that magnifies `center` into another part of the window.
    pub fn loupe(&self, center: DVec3, scale: f64, rect: Rect) -> Self {
        Self { center, scale, rect, ..*self }
    }

    /// Gives a picture this camera's frame and angles.
    pub fn aim(&self, view: &mut View) {
        let [right, up, _] = self.axes();
        let (middle, half) =
            (DVec2::new(self.center.dot(right), self.center.dot(up)), 0.5 * self.points() / self.scale);
        view.frame = Some(Frame::new(middle - half, middle + half));
        view.tilt = self.tilt;
        view.azimuth = self.azimuth;
    }
}

/// The whole of a texture.
pub const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
