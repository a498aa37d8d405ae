//! What `f32` is too coarse for.

use motes_core::glam::DVec3;
use motes_core::{Body, Grade, Kind, Precision, Record, SofteningLaw};

use super::scales::Scales;
use super::{Complaint, Range};
use crate::Settings;
use crate::settings::{evaluator, massive, mutual_forces};
use crate::spread::BodyList;

const EPSILON: f64 = f32::EPSILON as f64;
/// A change of fewer units in the last place than this is mostly rounding.
const SWALLOWED: f64 = 4.0 * EPSILON;
/// Losing it matters if the run's changes add up to more than this.
const VISIBLE: f64 = 100.0 * EPSILON;
/// About the most pulls to sum. In a larger world, only the fastest and the farthest bodies are tried.
const PULLS: usize = 1 << 18;

pub fn rounding(range: &Range, settings: &Settings, bodies: BodyList<'_>, steps: u64) -> Vec<Complaint> {
    if range.precision != Precision::F32 {
        return Vec::new();
    }
    let scales = Scales::of(settings, bodies, steps);
    let grain = scales.distance * EPSILON;
    let radius = if touches(settings) { scales.radius } else { 0.0 };
    let sizes = [("a radius", radius, 100.0), ("a step's move", scales.speed * settings.dt, 16.0)];
    let coarse = sizes.into_iter().filter(|&(_, size, least)| size > 0.0 && size < least * grain);
    let typical = |(what, size, _)| {
        format!(
            "at {:.1e} from the origin f32 resolves only {grain:.1e}, too coarse for {what} of {size:.1e}; \
             move the bodies nearer the origin or set precision = \"f64\"",
            scales.distance
        )
    };
    let mut messages: Vec<_> = coarse.map(typical).collect();
    if messages.is_empty() {
        messages.extend(swallowed(settings, bodies, steps));
    }
    messages.into_iter().map(|message| Complaint::new("bodies", message)).collect()
}

fn touches(settings: &Settings) -> bool {
    settings.rules().has_near_forces() || settings.collisions.is_some()
}

/// Names a body whose kicks or moves `f32` would round away, in a run of this many steps from here.
pub fn swallowed(settings: &Settings, bodies: BodyList<'_>, steps: u64) -> Option<String> {
    let (dt, steps) = (settings.dt.abs(), steps as f64);
    let of_body = |body: &Body| {
        let acceleration = if body.fixed { DVec3::ZERO } else { acceleration(settings, bodies, body) };
        let speed = body.velocity.abs() + acceleration * (dt * steps);
        // A body that drifts less than its own size among others is moved by their blows.
        let size = if touches(settings) { body.radius } else { 0.0 };
        let changes = [
            ("kick", acceleration * dt, "velocity", body.velocity, 0.0),
            ("move", speed * dt, "position", body.position, size),
        ];
        changes.into_iter().find_map(|(change, vector, quantity, value, negligible)| {
            // Each axis is rounded by itself, so only those along which it changes count.
            let (length, along) = (vector.length(), value.abs().dot(vector.normalize_or_zero()));
            (length < SWALLOWED * along && length * steps > (VISIBLE * along).max(negligible)).then(|| {
                format!(
                    "in f32, rounding swallows body {}'s {change} of {length:.1e} a step, beside its {quantity} of \
                     {along:.1e}; set precision = \"f64\", or lengthen dt",
                    body.id
                )
            })
        })
    };
    let tried = (PULLS / bodies.len().max(1)).max(4);
    if tried >= bodies.len() || mutual_forces(&settings.forces).next().is_none() {
        return bodies.iter().find_map(|body| of_body(&body));
    }
    let greatest = |of: fn(&Body) -> DVec3| {
        let mut kept: Vec<(f64, Body)> = Vec::new();
        for body in bodies {
            let size = of(&body).length_squared();
            if kept.len() < tried / 2 || size > kept[kept.len() - 1].0 {
                kept.insert(kept.partition_point(|&(other, _)| other >= size), (size, body));
                kept.truncate(tried / 2);
            }
        }
        kept
    };
    greatest(|body| body.velocity)
        .iter()
        .chain(&greatest(|body| body.position))
        .find_map(|(_, body)| of_body(body))
}

/// Along each axis, with no pull cancelling another: a body in balance is about to leave it.
fn acceleration(settings: &Settings, bodies: BodyList<'_>, body: &Body) -> DVec3 {
    let particle = Record::<f64, 3>::from(body).particle();
    let force = |kind| match kind {
        Kind::OneBody(law) => DVec3::from(law.force(&particle, 0.0)).abs(),
        Kind::Far(mutual) => {
            let pull = |other: Body| {
                let (offset, weight) =
                    (other.position - body.position, mutual.weight(mutual.amount(other.mass, other.charge)));
                (offset * mutual.softening.pull(offset.length_squared(), weight, Grade::Full)).abs()
            };
            massive(bodies).map(pull).sum::<DVec3>() * mutual.amount(body.mass, body.charge).abs()
        }
        Kind::Formula(law) => evaluator(settings.rules().formulas.force(law.formula), 0.0)(body).abs(),
        Kind::Near(_) | Kind::Pair(_) => DVec3::ZERO,
    };
    settings.forces.iter().map(|each| force(each.kind())).sum::<DVec3>() / body.mass
}
