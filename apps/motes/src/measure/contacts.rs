//! The force in each contact, by the laws that a step uses.

use motes_core::glam::DVec3;
use motes_core::granular::{Ball, Friction, Kept, Key, Piece, Springs, each_piece, recall};
use motes_core::space::Space;
use motes_core::{Body, Contact, Partner, Record, Rules};
use rayon::prelude::*;

use super::elastic::reduced_mass;
use super::exact::ExactSum;
use crate::State;
use crate::grids::Grids;
use crate::settings::contacts;
use crate::state::{Part, counts};
use crate::wrap::{self, Wrap};

/// The forces that the bodies exert on the walls.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WallForces {
    /// On each of the rules' walls, in order.
    pub walls: Vec<DVec3>,
    /// On the whole arena, if there is one and a contact force pushes from it.
    pub arena: Option<DVec3>,
}

/// The force between two round bodies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    /// The indices of both.
    pub ends: [usize; 2],
    /// From the first to the nearest copy of the second.
    pub offset: DVec3,
    /// On the first.
    pub force: DVec3,
}

macro_rules! in_dimension {
    ($function:ident($state:ident $(, $argument:expr)*)) => {
        if $state.dimensions == 2 { $function::<2>($state $(, $argument)*) } else { $function::<3>($state $(, $argument)*) }
    };
}

fn time(state: &State, rules: &Rules<'_>) -> f64 {
    state.progress.step as f64 * rules.dt
}

fn kept<const D: usize>(state: &State) -> Vec<Kept<f64, D>> {
    state.springs.iter().filter_map(Kept::rounded).collect()
}

/// Each piece of wall, with the index of its wall.
fn pieces<const D: usize>(state: &State, rules: &Rules<'_>) -> Vec<(Option<usize>, Piece<f64, D>)> {
    let mut pieces = Vec::new();
    each_piece(rules, time(state, rules), &mut |wall, piece| pieces.push((wall, piece)));
    pieces
}

/// The bodies whose push on a wall counts.
fn pressing(state: &State) -> impl Iterator<Item = Body> {
    state.each_body().filter(|body| !body.fixed && !body.tracer && body.half == DVec3::ZERO)
}

/// The force on each wall at this moment, friction included. Fixed bodies and tracers exert none.
pub fn wall_forces(state: &State, rules: &Rules<'_>) -> WallForces {
    let arena = rules.arena.filter(|_| rules.has_near_forces()).map(|_| DVec3::ZERO);
    let mut forces = WallForces { walls: vec![DVec3::ZERO; rules.walls.len()], arena };
    contacts(rules.forces).for_each(|contact| in_dimension!(press_walls(state, rules, contact, &mut forces)));
    forces
}

fn press_walls<const D: usize>(state: &State, rules: &Rules<'_>, contact: &Contact, forces: &mut WallForces) {
    let (friction, pieces) = (Friction::new(contact, 0.0), pieces::<D>(state, rules));
    let (mut springs, mut kept) = (state.each_spring().peekable(), Vec::new());
    for (body, record) in pressing(state).map(|body| (body, Record::from(&body))) {
        kept.clear();
        while let Some(spring) = springs.next_if(|spring| spring.body <= body.id) {
            kept.extend(Kept::rounded(&spring));
        }
        for (number, (wall, piece)) in (0..).zip(&pieces) {
            let answer = friction.on_piece((&record, body.spin.into()), (number, piece), &kept);
            if let Some((answer, total)) =
                answer.zip(wall.map(|wall| &mut forces.walls[wall]).or(forces.arena.as_mut()))
            {
                *total -= DVec3::from(answer.force);
            }
        }
    }
}

/// The sum of mass times overlap squared, over all contacts with the walls and the arena.
pub(super) fn squeeze_on_walls(state: &State, rules: &Rules<'_>) -> f64 {
    fn squeeze<const D: usize>(state: &State, rules: &Rules<'_>) -> f64 {
        let pieces = pieces::<D>(state, rules);
        let of_body = |body: Body| {
            let feet = pieces.iter().map(|(_, piece)| piece.feet(Record::from(&body).position, body.radius));
            let squares =
                feet.map(|feet| feet.map(|foot| if foot.touching { foot.overlap.powi(2) } else { 0.0 }));
            body.mass * squares.map(|[foot, joint]| foot - joint).sum::<f64>()
        };
        pressing(state).map(of_body).sum()
    }
    in_dimension!(squeeze(state, rules))
}

pub(super) fn energy_of_springs(&Part { state, ghosts, team, .. }: &Part<'_>, rules: &Rules<'_>) -> f64 {
    let Some(contact) = contacts(rules.forces).find(|contact| contact.is_rough()) else { return 0.0 };
    let of_spring = |kept: &Kept<f64, 3>| {
        state.index_of(kept.key.body).filter(|&index| counts(ghosts, index, index))?;
        let [own, other] = kept.key.ids().map(|id| state.body(id));
        let mass = if kept.key.class == Key::WALL {
            own.filter(|own| !own.fixed)?.mass
        } else {
            reduced_mass(own?, other?)
        };
        Some(mass * Friction::new(contact, 0.0).energy(&kept.springs))
    };
    kept::<3>(state).iter().filter_map(of_spring).collect::<ExactSum>().total(team)
}

/// Every contact between two round bodies, once.
pub(crate) fn links(state: &State, rules: &Rules<'_>) -> Vec<Link> {
    in_dimension!(links_in(state, rules))
}

fn links_in<const D: usize>(state: &State, rules: &Rules<'_>) -> Vec<Link> {
    let (bodies, wrap, space) =
        (&state.bodies, Wrap::of(state, rules), Space::<f64, D>::at(rules, time(state, rules)));
    let (grids, kept) = (Grids::new(state, wrap, |body| body.radius), kept::<D>(state));
    let link = |ends: [usize; 2]| {
        let [a, b] = ends.map(|index| &bodies[index]);
        let offset = wrap::offset(wrap.as_ref(), a.position, b.position);
        (offset.length() < a.radius + b.radius).then(|| {
            let springs = recall(&kept, Key::new(a.id, Partner::Grain(b.id))).unwrap_or(Springs::slack());
            let balls = [a, b].map(|body| Ball::of(&body.into(), body.spin.into()));
            let answer =
                |contact| Friction::new(contact, 0.0).between(&space, balls.each_ref(), true, springs);
            Link {
                ends,
                offset,
                force: contacts(rules.forces).map(|contact| DVec3::from(answer(contact).force)).sum(),
            }
        })
    };
    let links_at = |place| {
        let mut links = Vec::new();
        grids.pairs_at(place, |a, b| links.extend(link([a.min(b), a.max(b)])));
        links
    };
    Vec::from_iter(grids.places()).into_par_iter().flat_map_iter(links_at).collect()
}
