//! How a body gets, keeps and changes its parent.

use super::{MISS, Metal};
use crate::scalar::Full;
use crate::{Charges, Number, Real, Record, Rules, Vector};

/// The most conductors in a world: every index has to fit a body's `parent`.
pub const MOST_CONDUCTORS: usize = u16::MAX as usize;

/// Whether metal acts on a body. It ignores those that are uncharged or fixed.
#[inline(always)]
pub fn trappable<N: Number>(charge: N, fixed: N::Mask) -> N::Mask {
    !charge.equals(N::zero()) & !fixed
}

/// Whether bodies change parent at the end of the step with this number, counted from 1.
pub fn ends_slice(charges: &Charges, number: u64) -> bool {
    number.is_multiple_of(charges.timeshare.max(1).into())
}

/// Places every conductor for the step with this number, counted from 1.
pub fn place_all<'s, T: Real, const D: usize>(
    storage: &'s mut [Metal<T, D>],
    rules: &Rules<'_>,
    number: u64,
) -> Result<&'s [Metal<T, D>], Full> {
    let room = storage.len().min(MOST_CONDUCTORS);
    let metals = Full::take("conductors", &mut storage[..room], rules.conductors.len())?;
    for (metal, conductor) in metals.iter_mut().zip(rules.conductors) {
        *metal = Metal::place(conductor, number, rules.dt);
    }
    Ok(metals)
}

/// The part of a body that metal changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Held<T, const D: usize> {
    /// Where it is.
    pub position: Vector<T, D>,
    /// How it moves.
    pub velocity: Vector<T, D>,
    /// The index of the conductor that holds it.
    pub parent: Option<u16>,
}

/// What metal does to one [`trappable`] body, which began the step at `origin`.
#[inline]
pub fn hold<T: Real, const D: usize>(
    metals: &[Metal<T, D>],
    ends_slice: bool,
    origin: Vector<T, D>,
    body: Held<T, D>,
) -> Held<T, D> {
    let kept = body.parent.map(usize::from).filter(|&parent| parent < metals.len());
    let Some(mut parent) = kept.or_else(|| first_met(metals, origin, body.position)) else {
        return Held { parent: None, ..body };
    };
    let (position, velocity) = metals[parent].confine(body.position, body.velocity);
    if ends_slice {
        let mut others = (parent + 1..metals.len()).chain(0..parent);
        parent = others.find(|&other| metals[other].admits(position)).unwrap_or(parent);
    }
    Held { position, velocity, parent: Some(parent as u16) }
}

/// What metal does to every body. `origins` has each one's position at the start of the step, and is not
/// read if there is no metal: then this only clears parents.
pub(crate) fn hold_all<T: Real, const D: usize>(
    metals: &[Metal<T, D>],
    ends_slice: bool,
    origins: &[Vector<T, D>],
    bodies: &mut [Record<T, D>],
) {
    for (index, body) in bodies.iter_mut().enumerate() {
        if metals.is_empty() || !trappable(body.charge, body.fixed) {
            body.parent = None;
            continue;
        }
        let before = Held { position: body.position, velocity: body.velocity, parent: body.parent };
        let Held { position, velocity, parent } = hold(metals, ends_slice, origins[index], before);
        body.position = position;
        body.velocity = velocity;
        body.parent = parent;
    }
}

fn first_met<T: Real, const D: usize>(
    metals: &[Metal<T, D>],
    origin: Vector<T, D>,
    position: Vector<T, D>,
) -> Option<usize> {
    let (mut first, mut earliest) = (None, T::constant(MISS));
    for (index, metal) in metals.iter().enumerate() {
        let entry = metal.entry(origin, position);
        if entry.less(earliest) {
            (first, earliest) = (Some(index), entry);
        }
    }
    first
}
