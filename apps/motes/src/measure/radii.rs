//! How mass is spread about a centre. The density centre follows Casertano and Hut (1985), "Core radius and density
//! measurements in N-body experiments".

use motes_core::glam::DVec3;
use rayon::prelude::*;

use super::exact::ExactSum;
use super::pairs::{Source, arrange};
use super::tiles::Tiles;
use super::{ask, center_of_mass, total_mass};
use crate::settings::massive;
use crate::spread::Question;
use crate::state::Part;
use crate::{Rules, State};

/// A body's density is that of the ball which reaches to this many others.
const NEIGHBOURS: usize = 6;
/// They are sought in a compact group of about this many, so the cost is linear in the bodies.
const GROUP: usize = 32;
/// A radius is sought among at most this many bodies at once.
const SORTED_UP_TO: usize = 1 << 17;

/// The mean of the positions, weighted by mass times the density round each. Unlike the centre of mass, it stays
/// with a cluster that bodies escape from.
pub fn density_center(state: &State) -> DVec3 {
    DVec3::from_slice(&ask(Question::DensityCenter, state, &Rules::new(1.0, &[])))
}

pub(super) fn densest_place(part: &Part<'_>) -> DVec3 {
    let mut tiles = Tiles::of(part, |body| (!body.tracer).then_some(body.mass));
    let balls: Vec<_> = tiles.own.par_iter_mut().map(|(_, sources)| balls(sources)).collect();
    // Volumes are in units of the least, so that none leaves the range of f64.
    let mut least = [-balls.iter().flatten().map(|&(_, radius)| radius).fold(f64::INFINITY, f64::min)];
    part.team.maximise(&mut least);
    let (least, dimensions, mut sums) = (-least[0], part.state.dimensions as i32, <[ExactSum; 4]>::default());
    for (source, (mass, radius)) in
        tiles.own.iter().flat_map(|(_, sources)| sources).zip(balls.into_iter().flatten())
    {
        let weight =
            source.amount * mass * if radius > least { (least / radius).powi(dimensions) } else { 1.0 };
        sums.iter_mut()
            .zip((source.position.extend(1.0) * weight).to_array())
            .for_each(|(sum, term)| sum.add(term));
    }
    let [x, y, z, total] = sums.map(|sum| sum.total(part.team));
    if total > 0.0 { DVec3::new(x, y, z) / total } else { DVec3::ZERO }
}

/// Arranges some sources, and finds the [`surroundings`] of each.
fn balls(sources: &mut [Source]) -> Vec<(f64, f64)> {
    arrange(sources, GROUP);
    let mut groups = vec![&*sources];
    while groups.iter().any(|group| group.len() > GROUP) {
        let halves = |group: &&'_ [Source]| if group.len() > GROUP { group.len() / 2 } else { group.len() };
        groups = groups.iter().flat_map(|group| <[_; 2]>::from(group.split_at(halves(group)))).collect();
    }
    groups
        .into_par_iter()
        .flat_map_iter(|group| group.iter().map(move |source| surroundings(source, group)))
        .collect()
}

/// The mass and the radius of the ball round a body that reaches its neighbours. In a group of few it reaches only
/// half of the others, or one escaper would widen every ball alike.
fn surroundings(source: &Source, group: &[Source]) -> (f64, f64) {
    let mut others: Vec<_> =
        group.iter().map(|other| (other.position.distance_squared(source.position), other.amount)).collect();
    let (nearer, farthest, _) =
        others.select_nth_unstable_by(NEIGHBOURS.min(group.len() / 2), |a, b| a.0.total_cmp(&b.0));
    (nearer.iter().map(|&(_, mass)| mass).sum::<f64>() + farthest.1, farthest.0.sqrt())
}

/// For each share, from 0 to 1, the least distance from `center` within which that share of the mass lies. With the
/// [`density_center`], these are a cluster's Lagrangian radii.
pub fn lagrangian_radii(state: &State, center: DVec3, shares: &[f64]) -> Vec<f64> {
    // The bits of a distance are in its own order.
    let shells = || massive(state.list()).map(|body| (body.position.distance(center).to_bits(), body.mass));
    let (mass, count) = (total_mass(state), state.body_count());
    let mut searches: Vec<_> =
        shares.iter().map(|share| Search { wanted: share * mass, least: 0, bits: 64, count }).collect();
    while searches.iter().any(Search::is_wide) {
        let mut wide: Vec<_> = searches
            .iter_mut()
            .filter(|search| search.is_wide())
            .map(|search| (search, vec![(0, 0.0); 1 << 16]))
            .collect();
        for (distance, mass) in shells() {
            for (search, bins) in wide.iter_mut().filter(|(search, _)| search.holds(distance)) {
                let bin = &mut bins[usize::from((distance >> (search.bits - 16)) as u16)];
                *bin = (bin.0 + 1, bin.1 + mass);
            }
        }
        wide.into_iter().for_each(|(search, bins)| search.narrow(&bins));
    }
    let is_sought =
        |&(distance, _): &(u64, f64)| searches.iter().any(|search| search.bits > 0 && search.holds(distance));
    let mut sought: Vec<_> = shells().filter(is_sought).collect();
    sought.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let radius = |search: &Search| {
        let within = sought.iter().copied().filter(|&(distance, _)| search.holds(distance));
        f64::from_bits(reach(search.wanted, within).map_or(search.least, |(distance, _)| distance))
    };
    searches.iter().map(radius).collect()
}

/// The search for one radius, which knows all but some low bits of it. Each pass over the bodies finds 16 more.
struct Search {
    /// The mass that it has to hold beyond the least distance.
    wanted: f64,
    least: u64,
    bits: u32,
    /// How many bodies are still in question.
    count: usize,
}

impl Search {
    fn is_wide(&self) -> bool {
        self.count > SORTED_UP_TO && self.bits > 0
    }

    fn holds(&self, distance: u64) -> bool {
        (distance ^ self.least).unbounded_shr(self.bits) == 0
    }

    /// Takes the count and the mass for each value of the next bits.
    fn narrow(&mut self, bins: &[(usize, f64)]) {
        let filled = bins.iter().enumerate().filter(|(_, bin)| bin.0 > 0).map(|(place, bin)| (place, bin.1));
        let (place, wanted) = reach(self.wanted, filled).unwrap_or_default();
        let bits = self.bits - 16;
        *self = Self { wanted, least: self.least | (place as u64) << bits, bits, count: bins[place].0 };
    }
}

/// The first of some shells with which their mass reaches what is wanted, or else the last, and how much is wanted of it.
fn reach<S>(mut wanted: f64, shells: impl Iterator<Item = (S, f64)>) -> Option<(S, f64)> {
    let mut found = None;
    for (shell, mass) in shells {
        found = Some((shell, wanted));
        wanted -= mass;
        if wanted <= 0.0 {
            break;
        }
    }
    found
}

/// The distance from the centre of mass within which half of the mass lies. Bodies that escape drag that centre
/// with them, which [`lagrangian_radii`] can avoid.
pub fn half_mass_radius(state: &State) -> f64 {
    lagrangian_radii(state, center_of_mass(state), &[0.5])[0]
}
