//! The energy of a mutual force: that within each tile, and that of each with the tiles before it and with all of their
//! copies. Each member of a team sums those of its own tiles, and is lent the others that are near them.

use motes_core::glam::DVec3;
use motes_core::{Mutual, Rules, SofteningLaw, with_softening};
use rayon::prelude::*;

use super::exact::ExactSum;
use super::pairs::{Group, Source, arrange};
use super::tiles::Tiles;
use crate::spread::Team;
use crate::state::Part;
use crate::wrap::Wrap;

/// Up to this many bodies, every pair is summed.
const EXACT_UP_TO: usize = 4096;
const LEAF: usize = 16;

pub(super) fn energy(part: &Part<'_>, rules: &Rules<'_>, force: &Mutual) -> f64 {
    let amount = |body: &crate::Body| force.amount(body.mass, body.charge);
    let mut tiles =
        Tiles::of(part, |body| Some(amount(body)).filter(|&amount| amount != 0.0 && !body.tracer));
    let leaf = if tiles.sources <= EXACT_UP_TO as u64 { EXACT_UP_TO } else { LEAF };
    tiles.own.par_iter_mut().for_each(|(_, sources)| arrange(sources, leaf));
    // Each also stands for the one opposite.
    let copies: Vec<_> = Wrap::of(part.state, rules).iter().flat_map(Wrap::half_of_the_copies).collect();
    let sum = with_softening!(force.softening, law => of_tiles(part.team, &tiles, (leaf, &copies), &law));
    // Once glibc has freed a large block whole, it stops giving blocks of that size back to the system. A
    // backend that is opened next would then stay in memory after it has been dropped.
    for (_, mut sources) in tiles.own {
        sources.truncate(1);
        sources.shrink_to_fit();
    }
    force.weight(1.0) * sum.total(part.team)
}

fn of_tiles(
    team: &dyn Team,
    tiles: &Tiles,
    (leaf, copies): (usize, &[DVec3]),
    law: &(impl SofteningLaw + Sync),
) -> ExactSum {
    let own: Vec<_> =
        tiles.own.par_iter().map(|(tile, sources)| (*tile, Group::new(sources, leaf))).collect();
    let numbers = team.gather(own.iter().flat_map(|(_, group)| group.numbers()).collect());
    let outlines: Vec<_> = numbers.as_chunks().0.iter().map(Group::from_numbers).collect();
    let shifts = |tile: usize, other: usize| {
        (other < tile).then_some(DVec3::ZERO).into_iter().chain(copies.iter().copied())
    };
    let tiles_of = |member: usize| {
        tiles.homes.partition_point(|&home| home < member)
            ..tiles.homes.partition_point(|&home| home <= member)
    };
    let is_needed = |by: usize, other: usize| {
        tiles_of(by)
            .any(|tile| shifts(tile, other).any(|shift| !outlines[tile].is_far_from(&outlines[other], shift)))
    };
    let with = |other: usize, theirs: &Group<'_>| {
        let of_tile = |(tile, group): &(usize, Group<'_>)| {
            shifts(*tile, other).map(|shift| group.with(theirs, shift, law)).collect()
        };
        own.par_iter().map(of_tile).reduce(ExactSum::default, ExactSum::join)
    };
    let mut sum: ExactSum = own.iter().map(|(_, group)| group.within(law)).collect();
    sum = own.iter().map(|(tile, group)| with(*tile, group)).fold(sum, ExactSum::join);

    // Round a ring, so that a member holds the tiles of only one other at a time.
    let (rank, size) = (team.rank(), team.size());
    for turn in 1..size {
        let (to, from, mut sent) =
            ((rank + turn) % size, (rank + size - turn) % size, vec![Vec::new(); size]);
        for (_, sources) in tiles.own.iter().filter(|(tile, _)| is_needed(to, *tile)) {
            sent[to]
                .extend([sources.len() as f64].into_iter().chain(sources.iter().flat_map(Source::numbers)));
        }
        let lent = team.exchange(sent);
        let mut lent = &lent[..];
        for other in tiles_of(from) {
            sum = sum.join(if is_needed(rank, other) {
                let numbers;
                (numbers, lent) = lent[1..].split_at(4 * lent[0] as usize);
                with(
                    other,
                    &Group::new(
                        &Vec::from_iter(numbers.as_chunks().0.iter().map(Source::from_numbers)),
                        leaf,
                    ),
                )
            } else {
                with(other, &outlines[other])
            });
        }
    }
    sum
}
