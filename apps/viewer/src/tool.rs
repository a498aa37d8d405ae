//! What dragging in the world does.

use eframe::egui::Pos2;
use motes::glam::DVec3;
use motes::{Body, Collisions, Force, Shape};

use crate::camera::Camera;
use crate::forces::{is_contact, is_electric, is_gravity};
use crate::worker::{About, Held};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Move,
    Stir,
    Shoot,
    Positive,
    Negative,
    Box,
    Ball,
}

impl Tool {
    /// Those that suit a world, the likeliest first.
    pub fn offered(about: &About) -> &'static [Self] {
        let has = |kind: fn(&Force) -> bool| about.settings.forces.iter().any(kind);
        match about.settings.collisions {
            Some(Collisions::Curvy(_)) => &[Self::Shoot, Self::Move, Self::Stir],
            _ if has(is_electric) => {
                &[Self::Move, Self::Positive, Self::Negative, Self::Box, Self::Ball, Self::Stir]
            }
            Some(Collisions::Solid(_)) => &[Self::Move, Self::Stir],
            _ if about.start.dimensions == 2 && (has(is_contact) || has(is_gravity)) => {
                &[Self::Stir, Self::Move]
            }
            _ => &[Self::Move, Self::Stir],
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Move => "Move",
            Self::Stir => "Stir",
            Self::Shoot => "Shoot",
            Self::Positive => "Place +",
            Self::Negative => "Place −",
            Self::Box => "Draw a box",
            Self::Ball => "Draw a ball",
        }
    }

    pub fn sign(self) -> Option<f64> {
        match self {
            Self::Positive => Some(1.0),
            Self::Negative => Some(-1.0),
            _ => None,
        }
    }

    /// The metal between where a drag began and the cursor. It is never too thin to see.
    pub fn metal(self, camera: &Camera, start: DVec3, cursor: Pos2) -> Shape {
        let (end, least) = (camera.world(cursor, start), 4.0 / camera.scale);
        if self == Self::Ball {
            return Shape::Ball { center: start, radius: start.distance(end).max(least) };
        }
        let half = 0.5 * (end - start).abs();
        let half = match camera.flat {
            true => half.max(DVec3::splat(least)).with_z(0.0),
            false => half.max(DVec3::splat(least.max(0.2 * half.max_element()))),
        };
        Shape::Box { min: start.midpoint(end) - half, max: start.midpoint(end) + half }
    }
}

/// A drag in progress. A vector is where the thing was when it began.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    Pan,
    Orbit,
    Stir,
    Carry(Held, DVec3),
    /// The attractor with this place among the forces.
    Point(usize, DVec3),
    Draw(DVec3),
    /// Where the last charge was sown.
    Sow(Pos2),
    Aim(u32),
}

impl Gesture {
    /// Things are pushed rather than placed, so a paused world runs while they are held.
    pub fn needs_steps(&self) -> bool {
        matches!(self, Self::Stir | Self::Carry(..))
    }
}

/// A charge at rest like the world's strongest, so that it matters and can recombine.
pub fn charge(about: &About, at: DVec3, sign: f64) -> Body {
    let known = about.start.bodies.iter().chain(about.settings.emitters.iter().map(|emitter| &emitter.body));
    let charged = known.filter(|body| body.charge != 0.0);
    let model = charged.max_by(|a, b| {
        (!a.fixed, a.charge.abs())
            .partial_cmp(&(!b.fixed, b.charge.abs()))
            .unwrap_or(std::cmp::Ordering::Equal)
    });
    let mut body = Body::at(at);
    (body.mass, body.radius, body.charge) =
        model.map_or((1.0, 0.0, sign), |model| (model.mass, model.radius, sign * model.charge.abs()));
    body
}
