//! What solids must be like for their guarantees to hold.

use motes_core::glam::DVec3;
use motes_core::solids::{law, overlaps};
use motes_core::{Arena, Body, Collisions, Precision, Real, Record, Shape};

use super::{Checked, Complaint, Range, require};
use crate::spread::BodyList;
use crate::{Settings, memory};

impl Range {
    /// Passes any body without half extents.
    pub fn solid(&self, body: &Body, settings: &Settings) -> Checked {
        if body.half == DVec3::ZERO {
            return Ok(());
        }
        let solids = matches!(settings.collisions, Some(Collisions::Solid(_)));
        require(solids, "hx", "half extents make a solid, which needs [collisions] with type = \"solid\"")?;
        require(body.radius == 0.0, "radius", "a solid is a box, so it cannot have a radius too")?;
        for (axis, name) in ["hx", "hy", "hz"].into_iter().enumerate().take(self.dimensions) {
            require(body.half[axis] > 0.0, name, "a solid needs a half extent on every axis")?;
            self.within(name, "", body.half[axis], self.scale)?;
        }
        super::walls::feels_walls(body, settings)?;
        let Some(Arena { shape: Shape::Box { min, max }, .. }) = settings.arena.filter(|_| !body.fixed)
        else {
            return Ok(());
        };
        let epsilon = if self.precision == Precision::F32 { f32::EPSILON.into() } else { f64::EPSILON };
        let beyond = (min - body.position).max(body.position - max) + body.half;
        let rounding = (body.position.abs() + body.half) * (8.0 * epsilon);
        ["x", "y", "z"].into_iter().enumerate().take(self.dimensions).try_for_each(|(axis, name)| {
            require(
                beyond[axis] <= rounding[axis],
                name,
                "a solid that is not fixed must lie inside the arena",
            )
        })
    }

    /// Refuses solids that overlap, and names one pair.
    pub fn apart(&self, bodies: BodyList<'_>) -> Checked {
        let solids = bodies.iter().filter(|body| body.half != DVec3::ZERO).count();
        memory::ensure_each(solids, 4 * memory::STATE, "check")
            .map_err(|why| Complaint::new("", why.to_string()))?;
        let pair = match (self.precision, self.dimensions) {
            (Precision::F32, 2) => first_overlap::<f32, 2>(bodies),
            (Precision::F32, _) => first_overlap::<f32, 3>(bodies),
            (_, 2) => first_overlap::<f64, 2>(bodies),
            (_, _) => first_overlap::<f64, 3>(bodies),
        };
        pair.map_or(Ok(()), |(a, b)| Err(overlapping(a, b)))
    }

    /// Refuses two bodies if they are different solids that overlap.
    pub fn pair(&self, a: &Body, b: &Body) -> Checked {
        let solids = a.id != b.id && a.half != DVec3::ZERO && b.half != DVec3::ZERO;
        let overlap = solids
            && match (self.precision, self.dimensions) {
                (Precision::F32, 2) => overlap::<f32, 2>(a, b),
                (Precision::F32, _) => overlap::<f32, 3>(a, b),
                (_, 2) => overlap::<f64, 2>(a, b),
                (_, _) => overlap::<f64, 3>(a, b),
            };
        if overlap { Err(overlapping(a.id.min(b.id), a.id.max(b.id))) } else { Ok(()) }
    }
}

fn overlapping(a: u32, b: u32) -> Complaint {
    Complaint::new("", format!("solids {a} and {b} overlap; solids may touch, but no more"))
}

fn overlap<T: Real, const D: usize>(a: &Body, b: &Body) -> bool {
    let (a, b) = (Record::<T, D>::from(a), Record::<T, D>::from(b));
    law::overlap(a.position, a.half, b.position, b.half)
}

fn first_overlap<T: Real, const D: usize>(bodies: BodyList<'_>) -> Option<(u32, u32)> {
    let solids: Vec<_> = bodies
        .iter()
        .filter(|body| body.half != DVec3::ZERO)
        .map(|body| Record::<T, D>::from(&body))
        .collect();
    // Ever longer beginnings of the list, so that a million solids on one spot are refused at once.
    let mut count = 32;
    loop {
        count = (4 * count).min(solids.len());
        let first = least_overlap(&solids[..count]);
        if first.is_some() || count == solids.len() {
            return first;
        }
    }
}

/// A sweep along one axis meets √n solids for each in a wall of n, so many are first split into halves.
fn least_overlap<T: Real, const D: usize>(solids: &[Record<T, D>]) -> Option<(u32, u32)> {
    if let Some(halves) = (0..D).filter(|_| solids.len() > 512).find_map(|axis| split(solids, axis)) {
        return halves.iter().filter_map(|half| least_overlap(half)).min();
    }
    let mut least = None;
    let note = |a, b| least = Some(least.map_or((a, b), |least: (u32, u32)| least.min((a, b))));
    overlaps(solids, &mut vec![0; solids.len()], note).expect("each solid has a place");
    least
}

/// The solids on each side of the median, unless many reach across it and so belong to both.
fn split<T: Real, const D: usize>(solids: &[Record<T, D>], axis: usize) -> Option<[Vec<Record<T, D>>; 2]> {
    let center = |solid: &Record<T, D>| DVec3::from(solid.position)[axis];
    let mut centers: Vec<_> = solids.iter().map(center).collect();
    let median = *centers.select_nth_unstable_by(solids.len() / 2, f64::total_cmp).1;
    let halves = [-1.0, 1.0].map(|side| {
        // A little more than its half side, to cover rounding.
        let reach = |solid: &Record<T, D>| DVec3::from(solid.half)[axis] * (1.0 + 1e-5) + 1e-6 * median.abs();
        solids
            .iter()
            .filter(|solid| side * (center(solid) - median) >= -reach(solid))
            .copied()
            .collect::<Vec<_>>()
    });
    halves.iter().all(|half| 100 * half.len() <= 55 * solids.len()).then_some(halves)
}
