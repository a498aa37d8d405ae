//! Equal and opposite charges that meet.

use crate::backend::Broadphase;
use crate::merge::compact;
use crate::scalar::{Full, Reach, SpatialHash};
use crate::{Charges, Contact, Number, Real, Record, Vector, motion};

/// The radius that a broadphase gives every body to find those that may recombine: half the distance.
pub fn recombination_reach<T: Real>(charges: &Charges) -> T {
    // No two bodies are farther apart, and the square of a greater distance could overflow.
    motion::flush(T::constant(0.5 * charges.recombine.min(4.0 * T::LIMIT)))
}

/// Whether two bodies have equal and opposite charges, and touch if each has the radius `reach`.
#[inline(always)]
pub fn recombines<N: Number, const D: usize>(offset: Vector<N, D>, charge: N, other: N, reach: N) -> N::Mask {
    charge.equals(-other) & !charge.equals(N::zero()) & Contact::touches(offset, reach + reach)
}

/// What pairs are ordered by: the square of their distance. It is zero for two at the
/// [same point](Real::SAME_POINT), so that subnormals never decide.
#[inline(always)]
pub fn separation<N: Number, const D: usize>(offset: Vector<N, D>) -> N {
    let squared = offset.length_squared();
    squared.only_if(squared.at_least(N::constant(N::Real::SAME_POINT * N::Real::SAME_POINT)))
}

/// Which bodies recombine in a step.
#[derive(Debug)]
pub struct Pairing<'a> {
    /// For each body on the chain, the one that chose it. Otherwise [`Self::GONE`], or anything else.
    links: &'a [u32],
}

impl<'a> Pairing<'a> {
    const GONE: u32 = u32::MAX;

    /// Pairs off bodies in id order, with a link for each. `partners(index, visit)` visits, in any order,
    /// the index and [`separation`] of each body that [`recombines`] with body `index`. It is called at
    /// most three times as often as there are bodies.
    pub fn new<T: Real>(
        links: &'a mut [u32],
        mut partners: impl FnMut(usize, &mut dyn FnMut(usize, T)),
    ) -> Self {
        links.fill(0);
        for start in 0..links.len() {
            // Each choice is a better pair than the last, so a chain ends in two that choose each other.
            let mut at = start;
            while links[start] != Self::GONE {
                let mut best: Option<(T, usize)> = None;
                partners(at, &mut |partner, separation| {
                    if links[partner] != Self::GONE && best.is_none_or(|best| (separation, partner) < best) {
                        best = Some((separation, partner));
                    }
                });
                let Some((_, choice)) = best else { break };
                if at != start && links[at] as usize == choice {
                    let earlier = links[choice] as usize;
                    (links[at], links[choice]) = (Self::GONE, Self::GONE);
                    at = earlier;
                } else {
                    links[choice] = at as u32;
                    at = choice;
                }
            }
        }
        Self { links }
    }

    /// Whether this body is removed.
    pub fn is_gone(&self, index: usize) -> bool {
        self.links[index] == Self::GONE
    }
}

/// Removes the bodies that recombine, keeps the rest in order at the front, and returns how many are left.
/// `links` needs a place for each body, and the other storage is a [`SpatialHash`]'s.
pub fn recombine<T: Real, const D: usize>(
    bodies: &mut [Record<T, D>],
    charges: &Charges,
    buckets: &mut [u32],
    entries: &mut [u32],
    links: &mut [u32],
) -> Result<usize, Full> {
    let reach: T = recombination_reach(charges);
    if reach <= T::ZERO {
        return Ok(bodies.len());
    }
    let links = Full::take("bodies that may recombine", links, bodies.len())?;
    let mut hash = SpatialHash::new(Reach::Same(reach), buckets, entries);
    hash.rebuild(bodies)?;
    let pairing = Pairing::new(links, |index, visit| {
        let body = &bodies[index];
        if body.charge == T::ZERO {
            return;
        }
        hash.partners(bodies, index, |partner| {
            let offset = bodies[partner].position - body.position;
            if recombines(offset, body.charge, bodies[partner].charge, reach) {
                visit(partner, separation(offset));
            }
        });
    });
    Ok(compact(bodies, |index| pairing.is_gone(index)))
}
