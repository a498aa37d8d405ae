//! The energy in the springs of contacts: for each, the stiffness times the reduced mass times the overlap squared.

use motes_core::glam::DVec3;
use motes_core::{Body, Force, Rules};
use rayon::prelude::*;

use super::exact::ExactSum;
use super::{ask, contacts};
use crate::State;
use crate::grids::Grids;
use crate::spread::Question;
use crate::state::{Part, counts};
use crate::wrap::{self, Wrap};

/// The energy held by squeezed contacts: between round bodies, and against solids and walls. With friction it
/// includes that of the tangential springs.
pub fn elastic_energy(state: &State, rules: &Rules<'_>) -> f64 {
    let stiffness = |force: &Force| if let Force::Contact(contact) = force { contact.stiffness } else { 0.0 };
    let stiffness: f64 = rules.forces.iter().map(stiffness).sum();
    if stiffness == 0.0 {
        return 0.0;
    }
    let answer = ask(Question::Squeeze, state, rules);
    stiffness * (answer[0] + contacts::squeeze_on_walls(state, rules)) + answer[1]
}

/// The sum of reduced mass times overlap squared, over all contacts between bodies.
pub(super) fn squeeze_of_bodies(&Part { state, ghosts, team, .. }: &Part<'_>, rules: &Rules<'_>) -> f64 {
    let wrap = Wrap::of(state, rules);
    let (bodies, grids) = (&state.bodies, Grids::new(state, wrap, |body| body.radius + body.half.length()));
    let squeezed_at = |place| {
        let (mut sum, mut presses) = (ExactSum::default(), Vec::new());
        grids.pairs_at(place, |a, b| match (bodies[a].half == DVec3::ZERO, bodies[b].half == DVec3::ZERO) {
            _ if !counts(ghosts, a, b) => {}
            (true, true) => {
                let (a, b) = (&bodies[a], &bodies[b]);
                sum.add(squeeze(
                    a.radius + b.radius - wrap::offset(wrap.as_ref(), a.position, b.position).length(),
                    reduced_mass(a, b),
                ));
            }
            (true, false) => presses.extend(Press::of(state, a, b)),
            (false, _) => presses.extend(Press::of(state, b, a)),
        });
        (sum, presses)
    };
    let (sums, presses): (Vec<_>, Vec<_>) =
        Vec::from_iter(grids.places()).into_par_iter().map(squeezed_at).unzip();
    sums.into_iter().fold(ExactSum::default(), ExactSum::join).total(team) + against_solids(presses.concat())
}

/// Zero for two fixed bodies, whose overlap can do no work.
pub(super) fn reduced_mass(a: &Body, b: &Body) -> f64 {
    match (a.fixed, b.fixed) {
        (false, false) => 1.0 / (1.0 / a.mass + 1.0 / b.mass),
        (false, true) => a.mass,
        (true, false) => b.mass,
        (true, true) => 0.0,
    }
}

fn squeeze(overlap: f64, reduced_mass: f64) -> f64 {
    reduced_mass * overlap.max(0.0).powi(2)
}

/// A round body that reaches into a solid.
#[derive(Clone, Copy)]
struct Press {
    grain: usize,
    /// Out of the solid.
    normal: DVec3,
    /// From the solid's surface to the grain's centre, along the normal.
    height: f64,
    squeeze: f64,
}

impl Press {
    fn of(state: &State, grain: usize, solid: usize) -> Option<Self> {
        let (round, solid) = (&state.bodies[grain], &state.bodies[solid]);
        let offset = round.position - solid.position;
        let (normal, height) = match (offset - offset.clamp(-solid.half, solid.half)).normalize_and_length() {
            (normal, height) if height > 0.0 => (normal, height),
            _ => {
                let above = offset.abs() - solid.half;
                let face = (0..state.dimensions).max_by(|&a, &b| above[a].total_cmp(&above[b]))?;
                (DVec3::AXES[face] * offset[face].signum(), above[face])
            }
        };
        let squeeze = squeeze(round.radius - height, reduced_mass(round, solid));
        (squeeze > 0.0).then_some(Self { grain, normal, height, squeeze })
    }

    /// Whether the other's point of contact lies on or behind this one's surface, as at the seam of two tiles.
    fn hides(&self, other: &Self) -> bool {
        other.height * other.normal.dot(self.normal) >= self.height - 1e-6 * self.height.abs()
    }
}

fn against_solids(mut presses: Vec<Press>) -> f64 {
    presses.sort_by(|a, b| a.grain.cmp(&b.grain).then(a.height.total_cmp(&b.height)));
    let of_grain = |own: &[Press]| {
        let felt = own
            .iter()
            .enumerate()
            .filter(|&(index, press)| !own[..index].iter().any(|deeper| deeper.hides(press)));
        felt.map(|(_, press)| press.squeeze).sum::<f64>()
    };
    presses.chunk_by(|a, b| a.grain == b.grain).map(of_grain).sum()
}
