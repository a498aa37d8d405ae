//! The potential at many points, by a Barnes-Hut walk with quadrupoles in `f64`. The engine itself sums only forces.

use motes_core::glam::DVec3;
use rayon::prelude::*;

use crate::measure::pairs::{Group, Source, arrange};

const LEAF: usize = 12;
/// This many neighbouring points share a walk.
const GANG: usize = 32;
/// With no more sources, or with so few points, all pairs are summed.
const EXACT_UP_TO: usize = 2048;

/// The sum of mass / √(r² + ε²) at each point, but for its own mass if the points are bodies. Without ε, a source adds
/// nothing at its own place.
pub fn depths(
    mut sources: Vec<Source>,
    points: &[DVec3],
    own: &(dyn Fn(usize) -> f64 + Sync),
    softening: f64,
    tolerance: f64,
) -> Vec<f64> {
    let leaf = if sources.len() <= EXACT_UP_TO || points.len() <= GANG { usize::MAX } else { LEAF };
    // Each point carries its place as its amount.
    let mut places: Vec<_> = points
        .iter()
        .zip(0..)
        .map(|(&position, place)| Source { position, amount: f64::from(place) })
        .collect();
    rayon::join(|| arrange(&mut sources, leaf), || arrange(&mut places, GANG));
    let (root, mut gangs) = (Group::new(&sources, leaf), Vec::new());
    split(&places, &mut gangs);
    // Fitted to a flat disc, where the errors add up and go as the fourth power of the angle.
    let opening = if leaf == LEAF { (3.5 * tolerance.powf(0.25)).min(0.8) } else { 0.0 };
    let sums: Vec<_> =
        gangs.par_iter().map(|points| Gang::new(points, own, softening, opening).under(&root)).collect();
    let mut depths = vec![0.0; points.len()];
    for (gang, sums) in gangs.iter().zip(sums) {
        gang.iter().zip(sums).for_each(|(point, sum)| depths[point.amount as usize] = sum);
    }
    depths
}

/// Into the compact runs that [`arrange`] has made.
fn split<'a>(points: &'a [Source], gangs: &mut Vec<&'a [Source]>) {
    if points.len() > GANG {
        <[_; 2]>::from(points.split_at(points.len() / 2)).into_iter().for_each(|half| split(half, gangs));
    } else if !points.is_empty() {
        gangs.push(points);
    }
}

struct Gang {
    axes: [[f64; GANG]; 3],
    /// The mass of each that has yet to be met, and passed over.
    own: [f64; GANG],
    count: usize,
    bounds: [DVec3; 2],
    softening_squared: f64,
    opening: f64,
    sums: [f64; GANG],
}

impl Gang {
    fn new(points: &[Source], own: &dyn Fn(usize) -> f64, softening: f64, opening: f64) -> Self {
        let positions = || points.iter().map(|point| point.position);
        Self {
            axes: [0, 1, 2].map(|axis| std::array::from_fn(|at| points[at % points.len()].position[axis])),
            own: std::array::from_fn(|at| own(points[at % points.len()].amount as usize)),
            count: points.len(),
            bounds: [positions().fold(DVec3::MAX, DVec3::min), positions().fold(DVec3::MIN, DVec3::max)],
            softening_squared: softening * softening,
            opening,
            sums: [0.0; GANG],
        }
    }

    fn under(mut self, root: &Group<'_>) -> [f64; GANG] {
        self.visit(root);
        self.sums
    }

    fn visit(&mut self, group: &Group<'_>) {
        let gap = group.center.distance(group.center.clamp(self.bounds[0], self.bounds[1]));
        if group.radius < self.opening * gap && group.sources.len() > 2 {
            let (moment, amount) = (group.second_moment, group.amount);
            let trace = moment.x_axis.x + moment.y_axis.y + moment.z_axis.z;
            self.add(group.center, move |offset, inverse| {
                let squared = inverse * inverse;
                inverse * (amount + squared * (1.5 * offset.dot(moment * offset) * squared - 0.5 * trace))
            });
        } else if let Some((low, high)) = group.halves.as_deref() {
            self.visit(low);
            self.visit(high);
        } else {
            for &source in group.sources {
                // Subtracting a star's own well afterwards would leave nothing of its planets'.
                let is_itself = |&at: &usize| {
                    self.own[at] == source.amount
                        && source.position.to_array() == self.axes.each_ref().map(|axis| axis[at])
                };
                let is_among = source.position.clamp(self.bounds[0], self.bounds[1]) == source.position;
                let selves: Vec<_> = (0..if is_among { self.count } else { 0 })
                    .filter(is_itself)
                    .map(|at| (at, self.sums[at]))
                    .collect();
                self.add(source.position, move |_, inverse| source.amount * inverse);
                for (at, sum) in selves {
                    (self.sums[at], self.own[at]) = (sum, 0.0);
                }
            }
        }
    }

    /// Apart and with no branch, it is compiled to vector instructions.
    #[inline(never)]
    fn add(&mut self, center: DVec3, term: impl Fn(DVec3, f64) -> f64) {
        let ([x, y, z], softening_squared) = (&self.axes, self.softening_squared);
        for (at, sum) in self.sums[..self.count.next_multiple_of(4)].iter_mut().enumerate() {
            let offset = DVec3::new(x[at], y[at], z[at]) - center;
            let squared = offset.length_squared() + softening_squared;
            *sum += term(offset, f64::from(squared > 0.0) / (squared + f64::MIN_POSITIVE).sqrt());
        }
    }
}
