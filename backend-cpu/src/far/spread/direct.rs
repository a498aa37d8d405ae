//! Direct sums on several ranks. The sources pass through every rank in id order, and each adds their pulls to its
//! own targets.

use motes_core::{Mutual, Vector};
use rayon::prelude::*;

use crate::far::{Source, kernels};
use crate::ranks::pages::{Audience, page};
use crate::ranks::{Network, Own, Wired};
use crate::workers::Workers;

/// The field at each target. `sources` go by the index of their body.
pub(super) fn fields<T: Wired, const D: usize>(
    (network, workers): (&Network, Workers),
    (own, sources): (Own<'_, T, D>, &[Source<T, D>]),
    (force, shifts): (&Mutual, &[Vector<T, D>]),
    targets: &[Vector<T, D>],
) -> Vec<Vector<T, D>> {
    let page_from = |from: u32| {
        let ids = own.starting_at(from).map(|index| (own.bodies.id(index), sources[index]));
        let page = page(network, Audience::All, from, ids, |source| (source.position, source.weight));
        (
            Vec::from_iter(page.items.into_iter().map(|(position, weight)| Source { position, weight })),
            page.next,
        )
    };
    // In most such worlds it is the only one, and then it serves every copy of a box.
    let first = page_from(0);
    let mut fields = vec![Vector::ZERO; targets.len()];
    for copy in 0..shifts.len().max(1) {
        let (shift, mut sums) =
            (shifts.get(copy).copied().unwrap_or(Vector::ZERO), vec![Vector::ZERO; targets.len()]);
        let later = std::iter::successors(first.1.map(page_from), |(_, next)| next.map(page_from));
        let mut add = |sources: &[Source<T, D>]| {
            let groups = targets.par_chunks(kernels::TARGETS).zip(sums.par_chunks_mut(kernels::TARGETS));
            workers.each(groups, |(targets, sums)| {
                kernels::add_on(workers.unit, force, (targets, shift), sources, sums)
            });
        };
        add(&first.0);
        later.for_each(|(sources, _)| add(&sources));
        fields.iter_mut().zip(sums).for_each(|(field, sum)| *field += sum);
    }
    fields
}
