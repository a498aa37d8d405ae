//! How mass is spread about a centre. The density centre follows Casertano and Hut (1985), "Core radius and density
//! measurements in N-body experiments".

use motes_core::glam::DVec3;
use rayon::prelude::*;

use super::pairs::{Source, arrange};
use super::{center_of_mass, total_mass};
use crate::State;
use crate::settings::massive;

/// A body's density is that of the ball which reaches to this many others.
const NEIGHBOURS: usize = 6;
/// They are sought in a compact group of about this many, so the cost is linear in the bodies.
const GROUP: usize = 32;

/// The mean of the positions, weighted by mass times the density round each. Unlike the centre of mass, it stays
/// with a cluster that bodies escape from.
pub fn density_center(state: &State) -> DVec3 {
    let mut sources: Vec<_> =
        massive(&state.bodies).map(|body| Source { position: body.position, amount: body.mass }).collect();
    let surroundings =
        |group: &[Source]| Vec::from_iter(group.iter().map(|source| surroundings(source, group)));
    arrange(&mut sources, GROUP);
    let mut groups = vec![&sources[..]];
    while groups.iter().any(|group| group.len() > GROUP) {
        let halves = |group: &&'_ [Source]| if group.len() > GROUP { group.len() / 2 } else { group.len() };
        groups = groups.iter().flat_map(|group| <[_; 2]>::from(group.split_at(halves(group)))).collect();
    }
    let balls: Vec<_> = groups.into_par_iter().flat_map_iter(surroundings).collect();
    // Volumes are in units of the least, so that none leaves the range of f64.
    let least = balls.iter().map(|&(_, radius)| radius).fold(f64::INFINITY, f64::min);
    let (mut total, mut moment) = (0.0, DVec3::ZERO);
    for (source, (mass, radius)) in sources.iter().zip(balls) {
        let weight = source.amount
            * mass
            * if radius > least { (least / radius).powi(state.dimensions as i32) } else { 1.0 };
        total += weight;
        moment += source.position * weight;
    }
    if total > 0.0 { moment / total } else { DVec3::ZERO }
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
    let mut shells: Vec<_> =
        massive(&state.bodies).map(|body| (body.position.distance(center), body.mass)).collect();
    shells.par_sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let radius = |share: &f64| {
        let mut wanted = share * total_mass(state);
        let holds_it = |&&(_, mass): &&(f64, f64)| {
            wanted -= mass;
            wanted <= 0.0
        };
        shells.iter().find(holds_it).or(shells.last()).map_or(0.0, |&(radius, _)| radius)
    };
    shares.iter().map(radius).collect()
}

/// The distance from the centre of mass within which half of the mass lies. Bodies that escape drag that centre
/// with them, which [`lagrangian_radii`] can avoid.
pub fn half_mass_radius(state: &State) -> f64 {
    lagrangian_radii(state, center_of_mass(state), &[0.5])[0]
}
