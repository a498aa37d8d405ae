//! One whole step, in the order that every backend follows.

use super::forces::each_arena;
use super::{Everything, FeatureSet, Full, Keyed, Lack, Node, Sums, has};
use crate::backend::Accumulator;
use crate::charges::{self, Metal};
use crate::merge::{self, Merger};
use crate::solids::{self, Impact, Mover, Pair, Workspace, is_solid};
use crate::{
    Collisions, Curvy, CustomForces, Event, EventKind, Fault, Integrator, Progress, Real, Record, Rules,
    Vector, curvy, motion,
};

/// A state in storage that the caller owns.
#[derive(Debug)]
pub struct World<'a, T, const D: usize> {
    /// The step number and the tallies.
    pub progress: &'a mut Progress,
    /// The bodies in id order, then spare places for emitters to fill.
    pub storage: &'a mut [Record<T, D>],
    /// How many places hold bodies.
    pub count: usize,
}

/// Working storage. What a world does not use may be empty.
#[derive(Debug, Default)]
pub struct Scratch<'a, T, const D: usize> {
    /// One for each body.
    pub sums: &'a mut [Vector<T, D>],
    /// For leapfrog, conductors and Wezorek's pucks, one for each body: where it began the step.
    pub origins: &'a mut [Vector<T, D>],
    /// For the pyramid, one for each body.
    pub order: &'a mut [Keyed],
    /// For the pyramid, up to [`most_cells`](crate::pyramid::most_cells).
    pub nodes: &'a mut [Node<T, D>],
    /// For the spatial hash, a power of two.
    pub buckets: &'a mut [u32],
    /// For the spatial hash and for solids, one for each body.
    pub entries: &'a mut [u32],
    /// For merging and recombination, one for each body.
    pub links: &'a mut [u32],
    /// One for each conductor.
    pub metals: &'a mut [Metal<T, D>],
    /// For solids, one for each body: its velocity before the kick, and later its position after the sweep.
    pub kept: &'a mut [Vector<T, D>],
    /// One for each solid.
    pub movers: &'a mut [Mover<T, D>],
    /// One for each two solids that may meet in a step.
    pub pairs: &'a mut [Pair<T>],
}

/// Takes one step.
pub fn step<T: Real, const D: usize>(
    world: &mut World<'_, T, D>,
    scratch: &mut Scratch<'_, T, D>,
    rules: &Rules<'_>,
    custom: &impl CustomForces,
) -> Result<(), Fault<Full>> {
    advance::<Everything, T, D>(world, scratch, rules, custom, None)
}

/// [`step`] with only the code that `F` names, and perhaps a log of events. It refuses rules that use more.
pub fn step_with<F: FeatureSet, T: Real, const D: usize>(
    world: &mut World<'_, T, D>,
    scratch: &mut Scratch<'_, T, D>,
    rules: &Rules<'_>,
    custom: &impl CustomForces,
    log: Option<&mut (dyn FnMut(&Event) + '_)>,
) -> Result<(), Fault<Lack>> {
    F::FEATURES.admit(rules, world.count)?;
    advance::<F, T, D>(world, scratch, rules, custom, log).map_err(|fault| match fault {
        Fault::BlowUp { step, id } => Fault::BlowUp { step, id },
        Fault::Backend(full) => Fault::Backend(full.into()),
    })
}

fn advance<F: FeatureSet, T: Real, const D: usize>(
    world: &mut World<'_, T, D>,
    scratch: &mut Scratch<'_, T, D>,
    rules: &Rules<'_>,
    custom: &impl CustomForces,
    log: Option<&mut (dyn FnMut(&Event) + '_)>,
) -> Result<(), Fault<Full>> {
    let number = world.progress.step + 1;
    check_room::<F, T, D>(world, scratch, rules)?;
    kick::<F, T, D>(&mut world.storage[..world.count], scratch, rules, custom, number)?;
    move_and_collide::<F, T, D>(world, scratch, rules, log)?;
    confine::<F, T, D>(&mut world.storage[..world.count], scratch, rules, number)?;
    if has!(F, ESCAPE)
        && let Some(radius) = rules.escape
    {
        world.progress.escaped += world.remove(|body| motion::escaped(body.position, radius));
    }
    if has!(F, RECOMBINATION) {
        let Scratch { buckets, entries, links, .. } = scratch;
        let left =
            charges::recombine(&mut world.storage[..world.count], &rules.charges, buckets, entries, links)?;
        world.progress.recombined += world.shrink_to(left);
    }
    if has!(F, EMITTERS) {
        world.count = charges::emit(rules.emitters, world.progress, world.storage, world.count)?;
    }
    world.progress.step = number;
    Ok(())
}

/// Refuses a step that would find storage too small once it has changed the state.
#[inline(always)]
fn check_room<F: FeatureSet, T: Real, const D: usize>(
    world: &World<'_, T, D>,
    scratch: &mut Scratch<'_, T, D>,
    rules: &Rules<'_>,
) -> Result<(), Full> {
    if has!(F, EMITTERS) {
        charges::room_to_emit(rules.emitters, world.progress, world.count, world.storage.len())?;
    }
    if has!(F, CONDUCTORS) {
        Full::take("conductors", scratch.metals, rules.conductors.len())?;
    }
    let links = has!(F, MERGE) && matches!(rules.collisions, Some(Collisions::Merge))
        || has!(F, RECOMBINATION) && rules.charges.recombine > 0.0;
    if links {
        Full::take("bodies", scratch.links, world.count)?;
    }
    if links || pucks::<F>(rules).is_some() {
        Full::take("bodies in the spatial hash", scratch.entries, world.count)?;
        Full::take("buckets", scratch.buckets, 2)?;
    }
    Ok(())
}

#[inline(always)]
fn pucks<F: FeatureSet>(rules: &Rules<'_>) -> Option<Curvy> {
    match rules.collisions {
        Some(Collisions::Curvy(pucks)) if has!(F, CURVY) => Some(pucks),
        _ => None,
    }
}

#[inline(always)]
pub(super) fn has_solids<F: FeatureSet>(rules: &Rules<'_>) -> bool {
    has!(F, SOLIDS) && matches!(rules.collisions, Some(Collisions::Solid(_)))
}

/// Leapfrog's first move, the forces and the kick. If storage runs out, the bodies are put back.
#[inline(always)]
fn kick<F: FeatureSet, T: Real, const D: usize>(
    bodies: &mut [Record<T, D>],
    scratch: &mut Scratch<'_, T, D>,
    rules: &Rules<'_>,
    custom: &impl CustomForces,
    number: u64,
) -> Result<(), Full> {
    let leapfrog = has!(F, LEAPFROG) && rules.integrator == Integrator::Leapfrog;
    if leapfrog
        || has!(F, CONDUCTORS) && !rules.conductors.is_empty()
        || pucks::<F>(rules).is_some_and(|pucks| pucks.needs_origins())
    {
        let origins = Full::take("bodies", scratch.origins, bodies.len())?;
        origins.iter_mut().zip(&*bodies).for_each(|(origin, body)| *origin = body.position);
    }
    if has_solids::<F>(rules) {
        let before = Full::take("bodies", scratch.kept, bodies.len())?;
        before.iter_mut().zip(&*bodies).for_each(|(velocity, body)| *velocity = body.velocity);
    }
    if leapfrog {
        let time = rules.drift_before();
        bodies.iter_mut().for_each(|body| body.position = motion::drift(body.position, body.velocity, time));
    }
    let time = rules.force_time(number - 1);
    let kicked = Sums::<T, D, F>::admitted(scratch, bodies.len(), time).and_then(|mut sums| {
        sums.add_all(bodies, rules, custom)?;
        sums.spend(bodies, rules.dt);
        Ok(())
    });
    if kicked.is_err() && leapfrog {
        bodies.iter_mut().zip(&*scratch.origins).for_each(|(body, origin)| body.position = *origin);
    }
    kicked
}

#[inline(always)]
fn move_and_collide<F: FeatureSet, T: Real, const D: usize>(
    world: &mut World<'_, T, D>,
    scratch: &mut Scratch<'_, T, D>,
    rules: &Rules<'_>,
    mut log: Option<&mut (dyn FnMut(&Event) + '_)>,
) -> Result<(), Fault<Full>> {
    let (bodies, number, logging) =
        (&mut world.storage[..world.count], world.progress.step + 1, log.is_some());
    let mut log =
        |kind, ids, speed| log.iter_mut().for_each(|log| log(&Event::new(number, kind, ids, speed)));
    if let Some(pucks) = pucks::<F>(rules) {
        return curvy::move_and_collide(&pucks, bodies, scratch, rules.dt, number, |ids, speed| {
            log(EventKind::Impact, ids, speed)
        });
    }
    // A solid is judged by the straight move too, so that the sweep never meets a value past the limit.
    let time = rules.drift_after();
    let moved = |body: &Record<T, D>| motion::drift(body.position, body.velocity, time);
    if let Some(body) = bodies.iter().find(|body| motion::blown_up(moved(body), body.velocity)) {
        return Err(Fault::BlowUp { step: number, id: body.id });
    }
    let swept = has_solids::<F>(rules);
    if swept {
        let Scratch { movers, entries, pairs, kept, .. } = scratch;
        let observe = &mut |impact: Impact| {
            impact.ids().into_iter().for_each(|ids| log(EventKind::Impact, ids, impact.speed))
        };
        let workspace = &mut Workspace { movers, order: entries, pairs };
        world.progress.stalled += solids::sweep(bodies, kept, rules, workspace, logging.then_some(observe))?;
    }
    bodies.iter_mut().filter(|body| !(swept && is_solid(body))).for_each(|body| body.position = moved(body));
    if has!(F, MERGE) && matches!(rules.collisions, Some(Collisions::Merge)) {
        let Scratch { origins, buckets, entries, links, .. } = scratch;
        let observe = |one: Merger| log(EventKind::Merge, [one.survivor, one.absorbed], one.speed);
        let left = merge::merge(bodies, origins, buckets, entries, links, observe)?;
        world.progress.merged += world.shrink_to(left);
    }
    Ok(())
}

/// The arena, the conductors and the flush. Walls and metal may change a solid's velocity, but only the
/// sweep may move it, or it could come to overlap another.
#[inline(always)]
fn confine<F: FeatureSet, T: Real, const D: usize>(
    bodies: &mut [Record<T, D>],
    scratch: &mut Scratch<'_, T, D>,
    rules: &Rules<'_>,
    number: u64,
) -> Result<(), Full> {
    let swept = if has_solids::<F>(rules) { &mut scratch.kept[..bodies.len()] } else { &mut [] };
    swept.iter_mut().zip(&*bodies).for_each(|(position, body)| *position = body.position);
    if pucks::<F>(rules).is_some() {
        for body in bodies.iter_mut() {
            if let Some(arena) = &rules.arena {
                body.velocity = curvy::bounce(arena, body.position, body.velocity, body.radius, body.fixed);
            }
            body.turn = motion::flush(body.turn);
        }
    } else if has!(F, REFLECTION)
        && let Some(arena) = rules.reflecting_arena()
    {
        each_arena::<F>(arena, |arena| {
            for body in bodies.iter_mut() {
                (body.position, body.velocity) =
                    motion::reflect(&arena, body.position, body.velocity, body.radius, body.fixed, rules.dt);
            }
        });
    }
    if has!(F, CONDUCTORS) {
        let metals = charges::place_all(scratch.metals, rules, number)?;
        charges::hold_all(metals, charges::ends_turn(&rules.charges, number), scratch.origins, bodies);
    } else {
        bodies.iter_mut().for_each(|body| body.parent = None);
    }
    for (position, body) in swept.iter().zip(&mut *bodies).filter(|(_, body)| is_solid(body)) {
        body.position = *position;
    }
    for body in bodies.iter_mut() {
        body.position = motion::flush_vector(body.position);
        body.velocity = motion::flush_vector(body.velocity);
    }
    Ok(())
}

/// The net force on each body where it is now, as [`Backend::forces`](crate::Backend::forces) reports it.
pub fn net_forces<'s, T: Real, const D: usize>(
    step: u64,
    bodies: &[Record<T, D>],
    scratch: &'s mut Scratch<'_, T, D>,
    rules: &Rules<'_>,
    custom: &impl CustomForces,
) -> Result<&'s [Vector<T, D>], Full> {
    Sums::new(scratch, bodies.len(), step as f64 * rules.dt)?.add_all(bodies, rules, custom)?;
    Ok(&scratch.sums[..bodies.len()])
}

/// [`net_forces`] with only the code that `F` names. It refuses rules that use more.
pub fn net_forces_with<'s, F: FeatureSet, T: Real, const D: usize>(
    step: u64,
    bodies: &[Record<T, D>],
    scratch: &'s mut Scratch<'_, T, D>,
    rules: &Rules<'_>,
    custom: &impl CustomForces,
) -> Result<&'s [Vector<T, D>], Lack> {
    F::FEATURES.admit(rules, bodies.len())?;
    Sums::<T, D, F>::admitted(scratch, bodies.len(), step as f64 * rules.dt)?
        .add_all(bodies, rules, custom)?;
    Ok(&scratch.sums[..bodies.len()])
}

impl<T: Real, const D: usize> World<'_, T, D> {
    /// Removes bodies and keeps the rest in order. Returns how many went.
    fn remove(&mut self, mut goes: impl FnMut(&Record<T, D>) -> bool) -> u64 {
        let mut kept = 0;
        for index in 0..self.count {
            if !goes(&self.storage[index]) {
                self.storage[kept] = self.storage[index];
                kept += 1;
            }
        }
        self.shrink_to(kept)
    }

    fn shrink_to(&mut self, count: usize) -> u64 {
        (core::mem::replace(&mut self.count, count) - count) as u64
    }
}
