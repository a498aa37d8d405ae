//! The geometry of a contact.

use motes_core::glam::DVec3;
use motes_core::granular::{Outline, Piece, each_piece};
use motes_core::{Body, Precision, Rules, Vector};

use super::{Touch, Touched, is_solid, time};
use crate::wrap::Wrap;

/// The walls and the box of a world at one step.
pub(crate) struct Surroundings {
    pub(super) dimensions: usize,
    pub(super) wrap: Option<Wrap>,
    /// The share of their coordinates by which two solids that the sweep has brought together may be apart.
    rounding: f64,
    pub(super) pieces: Vec<(Touched, Piece<f64, 3>)>,
}

impl Surroundings {
    pub fn new(rules: &Rules<'_>, (dimensions, precision): (usize, Precision), step: u64) -> Self {
        let mut pieces = Vec::new();
        each_piece::<f64, 3>(rules, time(rules, step), &mut |wall, piece| {
            let face = Touched::Arena(pieces.len() as u32);
            if dimensions == 3 || piece.direction.z() == 0.0 {
                pieces.push((wall.map_or(face, |index| Touched::Wall(index as u32)), piece));
            }
        });
        let rounding = 16.0 * if precision == Precision::F32 { f32::EPSILON.into() } else { f64::EPSILON };
        Self { dimensions, wrap: Wrap::at(rules, dimensions, step), rounding, pieces }
    }

    /// How far from its centre a body can touch.
    pub(super) fn reach(&self, body: &Body) -> f64 {
        body.radius + body.half.length() + if is_solid(body) { self.slack(body) } else { 0.0 }
    }

    /// How far the sweep may leave a solid from one that it rests on, or inside it.
    pub fn slack(&self, solid: &Body) -> f64 {
        self.rounding * (solid.position.abs() + solid.half).max_element()
    }

    pub fn between(&self, body: &Body, other: &Body) -> Option<Touch> {
        if body.tracer || other.tracer {
            return None;
        }
        let other = &self.wrap.map_or(*other, |wrap| wrap.beside(body.position, *other));
        let (point, normal) = match (is_solid(body), is_solid(other)) {
            (false, false) => {
                let offset = body.position - other.position;
                let overlap =
                    Some(body.radius + other.radius - offset.length()).filter(|&overlap| overlap > 0.0)?;
                let normal = offset.normalize_or(DVec3::X);
                (other.position + normal * (other.radius - 0.5 * overlap), normal)
            }
            (false, true) => self.on_solid(body, other)?,
            (true, false) => self.on_solid(other, body).map(|(point, normal)| (point, -normal))?,
            (true, true) => {
                let (slack, gaps) = (self.slack(body) + self.slack(other), gaps(body, other));
                let axis = self.widest(gaps);
                // Two that meet only at an edge slide past each other.
                let share_a_face = (0..self.dimensions).all(|other| other == axis || gaps[other] < -slack);
                (gaps[axis] <= slack && share_a_face).then(|| face_to_face(body, other, axis))?
            }
        };
        let speed = (other.velocity - body.velocity).dot(normal);
        Some(Touch { body: body.id, other: Touched::Body(other.id), point, normal, speed })
    }

    /// The axis with the greatest value.
    pub(super) fn widest(&self, values: DVec3) -> usize {
        (1..self.dimensions).fold(0, |best, axis| if values[axis] > values[best] { axis } else { best })
    }

    fn on_solid(&self, round: &Body, solid: &Body) -> Option<(DVec3, DVec3)> {
        let offset = round.position - solid.position;
        let mut nearest = offset.clamp(-solid.half, solid.half);
        let (mut normal, height) = (offset - nearest).normalize_and_length();
        if height == 0.0 {
            let axis = self.widest(offset.abs() - solid.half);
            normal = DVec3::AXES[axis] * offset[axis].signum();
            nearest[axis] = solid.half[axis] * normal[axis];
        }
        (height == 0.0 || height < round.radius).then_some((solid.position + nearest, normal))
    }

    /// Adds a body's contacts with the arena and the walls. Of a chain it takes the deepest.
    pub fn add_walls(&self, body: &Body, touches: &mut Vec<Touch>) {
        for pieces in self.pieces.chunk_by(|a, b| a.0 == b.0) {
            let feet = pieces.iter().map(|(_, piece)| {
                let is_flush = is_solid(body) && piece.outline == Outline::Plane;
                let reach =
                    if is_flush { body.half.dot(DVec3::from(piece.direction).abs()) } else { body.radius };
                let reach = reach + if is_flush { self.slack(body) } else { 0.0 };
                (piece, reach, piece.feet(Vector(body.position.to_array()), reach)[0])
            });
            let deepest =
                feet.filter(|(.., foot)| foot.touching).max_by(|a, b| a.2.overlap.total_cmp(&b.2.overlap));
            touches.extend(deepest.map(|(piece, reach, foot)| {
                let normal = DVec3::ZERO - DVec3::from(foot.normal);
                let point = body.position - normal * (reach - foot.overlap);
                let surface = DVec3::from(piece.velocity)
                    + DVec3::Z.cross(point - DVec3::from(piece.point)) * piece.spin;
                Touch {
                    body: body.id,
                    other: pieces[0].0,
                    point,
                    normal,
                    speed: (surface - body.velocity).dot(normal),
                }
            }));
        }
    }
}

/// How far apart two solids are along each axis.
pub(super) fn gaps(a: &Body, b: &Body) -> DVec3 {
    (a.position - b.position).abs() - a.half - b.half
}

/// The middle of where two solids meet across an axis, and the normal on the first.
pub(super) fn face_to_face(a: &Body, b: &Body, axis: usize) -> (DVec3, DVec3) {
    let (min, max) =
        ((a.position - a.half).max(b.position - b.half), (a.position + a.half).min(b.position + b.half));
    let mut normal = DVec3::ZERO;
    normal[axis] = (a.position[axis] - b.position[axis]).signum();
    (0.5 * (min + max), normal)
}
