//! Equal and opposite charges that meet.

use crate::pairs::{PairSearch, Store};
use crate::space::Geometry;
use crate::{Charges, Contact, Number, Real, Vector, motion};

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
pub fn pairing_distance<N: Number, const D: usize>(offset: Vector<N, D>) -> N {
    let squared = offset.length_squared();
    squared.only_if(squared.at_least(N::constant(N::Real::SAME_POINT * N::Real::SAME_POINT)))
}

/// Which bodies recombine in a step: a greedy matching, found by nearest-neighbour chains.
#[derive(Debug)]
pub struct Pairing<'a> {
    /// For each body on the chain, the one that chose it. Otherwise [`Self::GONE`], or anything else.
    links: &'a [u32],
}

impl<'a> Pairing<'a> {
    const GONE: u32 = u32::MAX;

    /// Pairs off bodies in id order, with a link for each. `partners(index, visit)` visits, in any order,
    /// the index and [`pairing_distance`] of each body that [`recombines`] with body `index`. It is called at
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
                partners(at, &mut |partner, distance| {
                    if links[partner] != Self::GONE && best.is_none_or(|best| (distance, partner) < best) {
                        best = Some((distance, partner));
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

/// Finds the bodies that recombine, if any do. In `search` they have the [`recombination_reach`], and `links` has
/// a place for each.
pub fn recombine<'l, T: Real, const D: usize, S: PairSearch<Bodies: Store<T, D>>>(
    (search, geometry): (&mut S, &impl Geometry<T, D>),
    bodies: &S::Bodies,
    reach: T,
    links: &'l mut [u32],
) -> Result<Option<Pairing<'l>>, S::Error> {
    if reach <= T::ZERO {
        return Ok(None);
    }
    search.rebuild(bodies)?;
    let distance = |first: usize, second: usize| {
        let (first, second) = (bodies.body(first), bodies.body(second));
        let offset = geometry.offset(first.position, second.position);
        recombines(offset, first.charge, second.charge, reach).then(|| pairing_distance(offset))
    };
    let mut any = false;
    for index in (0..bodies.count()).filter(|&index| bodies.body(index).charge > T::ZERO) {
        search
            .partners_in_any_order(bodies, index, |partner| any = any || distance(index, partner).is_some());
        if any {
            break;
        }
    }
    Ok(any.then(|| {
        Pairing::new(&mut links[..bodies.count()], |index, visit| {
            if bodies.body(index).charge != T::ZERO {
                search.partners_in_any_order(bodies, index, |partner| {
                    distance(index, partner).into_iter().for_each(|distance| visit(partner, distance));
                });
            }
        })
    }))
}
