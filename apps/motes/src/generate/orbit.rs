//! Circular orbits in the whole field of a scene.
//!
//! The pull of the other bodies is that of their mass smeared into hoops round the axis. Each grain's real
//! pull is mostly that of its nearest neighbour, and speeds taken from it would heat the ring.

use std::collections::BTreeMap;
use std::f64::consts::PI;
use std::ops::Range;

use motes_core::formula::Role;
use motes_core::glam::DVec3;
use motes_core::{Body, Force, Grade, Kind, Mutual, Record, Rules, SofteningLaw};

use super::Ring;
use crate::settings::{evaluator, massive, mutual_forces};
use crate::spread::{BodyList, Store};

/// The bands across a ring. The field is tabulated at their edges, halfway between hoops.
const BANDS: usize = 64;
/// The points on half a hoop.
const POINTS: usize = 96;

/// Adds `factor` times the circular speed round `center` to each of the group's bodies. Returns how many are
/// pulled outwards, and so have no orbit.
pub fn set_orbiting(
    bodies: &mut Store,
    group: Range<usize>,
    (ring, center): (&Ring, DVec3),
    factor: f64,
    rules: &Rules<'_>,
) -> usize {
    let fields: Vec<_> =
        mutual_forces(rules.forces).map(|force| MeanField::new(force, bodies.list(), ring, center)).collect();
    let mut adrift = 0;
    bodies.stretch(group).update(|body| {
        let offset = (body.position - center).with_z(0.0);
        let radius = offset.length();
        if radius == 0.0 {
            return;
        }
        // A pull that is the same on the far side moves the whole ring, as a star's does a planet's moons.
        let mut opposite = *body;
        opposite.position -= 2.0 * offset;
        let external = 0.5 * (central_force(body, rules) - central_force(&opposite, rules));
        let mutual: f64 = fields
            .iter()
            .map(|field| field.inwards(radius) * field.force.amount(body.mass, body.charge))
            .sum();
        let speed_squared = (mutual * radius - external.dot(offset)) / body.mass;
        if speed_squared > 0.0 {
            body.velocity += DVec3::Z.cross(offset) * (factor * libm::sqrt(speed_squared) / radius);
        } else {
            adrift += 1;
        }
    });
    adrift
}

/// Of the forces that pull towards a point, and the formulas that are potentials.
fn central_force(body: &Body, rules: &Rules<'_>) -> DVec3 {
    let particle = Record::<f64, 3>::from(body).particle();
    let of_force = |force: &Force| match force.kind() {
        Kind::OneBody(law) if law.physics().character().central => law.force(&particle, 0.0).into(),
        Kind::Formula(law) if rules.formulas.role(law.formula) == Role::Potential => {
            evaluator(rules.formulas.force(law.formula), 0.0)(body)
        }
        _ => DVec3::ZERO,
    };
    rules.forces.iter().map(of_force).sum()
}

#[derive(Clone, Copy, Default)]
struct Hoop {
    weight: f64,
    radius: f64,
    height: f64,
}

struct MeanField<'a> {
    force: &'a Mutual,
    inner: f64,
    band: f64,
    /// Sources on the axis, such as a star. Their pull is too steep to tabulate.
    axial: Vec<Hoop>,
    table: Vec<f64>,
}

impl<'a> MeanField<'a> {
    fn new(force: &'a Mutual, bodies: BodyList<'_>, ring: &Ring, center: DVec3) -> Self {
        let band = (ring.outer - ring.inner) / BANDS as f64;
        let (axial, hoops): (Vec<_>, Vec<_>) =
            hoops(force, bodies, ring.inner, band, center).partition(|hoop| hoop.radius == 0.0);
        // The points crowd towards the near side of the hoop, where the pull changes fastest.
        let points: Vec<(f64, f64)> = (0..POINTS)
            .map(|point| (point as f64 + 0.5) / POINTS as f64)
            .map(|t| (libm::cos(PI * t * t), 2.0 * t / POINTS as f64))
            .collect();
        let at_edge = |edge: usize| {
            let radius = ring.inner + band * edge as f64;
            let mut sum = 0.0;
            for hoop in &hoops {
                for &(cos, share) in &points {
                    let inwards = radius - hoop.radius * cos;
                    let squared = inwards * inwards + hoop.radius * hoop.radius * (1.0 - cos * cos);
                    let squared = (squared + hoop.height * hoop.height).max(0.2 * band * band);
                    sum += inwards * force.softening.pull(squared, hoop.weight * share, Grade::Full);
                }
            }
            sum
        };
        let rough: Vec<f64> = (0..=BANDS).map(at_edge).collect();
        let mut table = rough.clone();
        for (smooth, near) in table[1..].iter_mut().zip(rough.windows(3)) {
            *smooth = 0.25 * (near[0] + near[2]) + 0.5 * near[1];
        }
        Self { force, inner: ring.inner, band, axial, table }
    }

    fn inwards(&self, radius: f64) -> f64 {
        let across = (radius - self.inner) / self.band;
        let edge = (across as usize).min(BANDS - 1);
        let smooth = self.table[edge] + (self.table[edge + 1] - self.table[edge]) * (across - edge as f64);
        self.axial.iter().fold(smooth, |sum, point| {
            let squared = radius * radius + point.height * point.height;
            sum + radius * self.force.softening.pull(squared, point.weight, Grade::Full)
        })
    }
}

/// Gathers the bodies into one hoop for each band, and into ever wider ones away from the ring.
fn hoops(
    force: &Mutual,
    bodies: BodyList<'_>,
    inner: f64,
    band: f64,
    center: DVec3,
) -> impl Iterator<Item = Hoop> {
    let widening = |bands: f64| if bands > 0.0 { 1 + (4.0 * libm::log(1.0 + bands)) as i64 } else { 0 };
    let mut sums = BTreeMap::<_, Hoop>::new();
    for body in massive(bodies) {
        let weight: f64 = force.weight(force.amount(body.mass, body.charge));
        let offset = body.position - center;
        let (radius, height) = (offset.truncate().length(), offset.z.abs());
        let across = (radius - inner) / band;
        let place =
            (across as i64).clamp(0, BANDS as i64) + widening(across - BANDS as f64) - widening(-across);
        let sum = sums.entry((place, widening(height / band) / 2, weight > 0.0, radius > 0.0)).or_default();
        sum.weight += weight;
        sum.radius += weight * radius;
        sum.height += weight * height;
    }
    let mean = |sum: Hoop| Hoop { radius: sum.radius / sum.weight, height: sum.height / sum.weight, ..sum };
    sums.into_values().filter(|sum| sum.weight != 0.0).map(mean)
}
