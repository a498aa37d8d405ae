//! Where the charge is, and the field that it makes.

use motes_core::charges::{self, Probe};
use motes_core::glam::DVec3;
use motes_core::{Emitter, Precision, Rules};

use crate::State;

/// What became of a run's charge: `start + emitted - escaped = left`. Recombination takes no net charge.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChargeAccount {
    /// The total at step 0.
    pub start: f64,
    /// What emitters have added.
    pub emitted: f64,
    /// What has passed the escape radius. It is the balance of the others, or zero if no body has.
    pub escaped: f64,
    /// The total now.
    pub left: f64,
}

/// Accounts for the charge of a world that began with a [total](super::total_charge) of `start`, and whose
/// bodies and emitters have not been edited since.
pub fn charge_account(start: f64, state: &State, rules: &Rules<'_>) -> ChargeAccount {
    let of_emitter = |&Emitter { every, body, .. }: &Emitter| {
        let charge =
            if state.precision == Precision::F32 { (body.charge as f32).into() } else { body.charge };
        charge * state.progress.step.checked_div(every).unwrap_or(0) as f64
    };
    let emitted = rules.emitters.iter().map(of_emitter).fold(0.0, |sum, charge| sum + charge);
    let left = super::total_charge(state);
    let escaped = if state.progress.escaped == 0 { 0.0 } else { start + emitted - left };
    ChargeAccount { start, emitted, escaped, left }
}

/// Conductors that touch, directly or through others.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MetalPiece {
    /// Their places in the rules' list, ascending.
    pub conductors: Vec<usize>,
    /// How many charged bodies they hold, fixed ones included.
    pub bodies: usize,
    /// The total charge of those.
    pub charge: f64,
}

/// Each connected piece of metal as it lies now, in the order of its first conductor.
pub fn metal_pieces(state: &State, rules: &Rules<'_>) -> Vec<MetalPiece> {
    let (step, count) = (state.progress.step, rules.conductors.len());
    let (mut labels, mut pieces) = (vec![0; count], vec![MetalPiece::default(); count]);
    charges::pieces(rules, step, state.dimensions, &mut labels);
    labels.iter().enumerate().for_each(|(index, &label)| pieces[label].conductors.push(index));
    for body in state.each_body().take_while(|_| count > 0) {
        if let Some(index) = charges::holder(rules, step, state.dimensions, &body) {
            let piece = &mut pieces[labels[index]];
            piece.bodies += 1;
            piece.charge += body.charge;
        }
    }
    pieces.retain(|piece| !piece.conductors.is_empty());
    pieces
}

/// The electric field and potential at a point, by a direct sum with the scene's softening.
pub fn probe(state: &State, rules: &Rules<'_>, point: DVec3) -> Probe {
    Probe::among(point, rules.forces, state.each_body())
}
