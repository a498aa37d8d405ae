//! The stages of a [step](crate::step), one body at a time.

use core::marker::PhantomData;

use super::forces::each_arena;
use super::granular;
use super::orbit::orbit;
use super::substeps::Substeps;
use super::tree::list_massive;
use super::{Everything, Extras, FeatureSet, Features, Full, Lack, Reach, Scratch, SpatialHash, Sums, World};
use crate::backend::Accumulator;
use crate::extras::Layout;
use crate::features::{has, only_with};
use crate::merge::{self, Merger};
use crate::radau::{Clock, Pause};
use crate::solids::{self, Impact, Workspace, is_solid};
use crate::space::{Geometry, Space, Travel};
use crate::step::{Confinement, Kick, Moment, Path, Stages, Start, Walls};
use crate::wisdom_holman::Drift;
use crate::{
    Curvy, CustomForces, Event, EventKind, Fault, Integrator, Precision, Progress, Real, Record, Rules,
    Vector, charges, curvy, motion,
};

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
    Lack::check::<F>(used(rules, custom, world.count))?;
    if has!(F, RADAU) && T::PRECISION == Precision::F32 && rules.integrator == Integrator::Radau {
        return Err(Lack::Feature("radau, and so f64").into());
    }
    advance::<F, T, D>(world, scratch, rules, custom, log).map_err(|fault| match fault {
        Fault::BlowUp { step, id } => Fault::BlowUp { step, id },
        Fault::Backend(full) => Fault::Backend(full.into()),
    })
}

#[inline(always)]
fn used<U: CustomForces>(rules: &Rules<'_>, _: &U, bodies: usize) -> Features {
    Features::of(rules, bodies).with(Features::of_custom::<U>())
}

fn advance<F: FeatureSet, T: Real, const D: usize>(
    world: &mut World<'_, T, D>,
    scratch: &mut Scratch<'_, T, D>,
    rules: &Rules<'_>,
    custom: &impl CustomForces,
    log: Option<&mut (dyn FnMut(&Event) + '_)>,
) -> Result<(), Fault<Full>> {
    let number = world.progress.step + 1;
    let log = Log { number, listener: log };
    let features = PhantomData::<F>;
    let removed = |progress: &Progress| progress.escaped + progress.merged + progress.recombined;
    let removed_before = if has!(F, FRICTION) { removed(world.progress) } else { 0 };
    crate::step::step(
        &mut Scalar { world, scratch, rules, custom, log, number, drifted: false, turned: false, features },
        rules,
    )?;
    if has!(F, FRICTION) && removed(world.progress) != removed_before {
        granular::prune(scratch.springs, world.bodies());
    }
    world.progress.step = number;
    Ok(())
}

struct Scalar<'a, 'w, 's, 'l, F, T, const D: usize, U> {
    world: &'a mut World<'w, T, D>,
    scratch: &'a mut Scratch<'s, T, D>,
    rules: &'a Rules<'a>,
    custom: &'a U,
    log: Log<'a, 'l>,
    /// The step's number, counted from 1.
    number: u64,
    /// Whether bodies have left their origins.
    drifted: bool,
    /// Whether the step's torques and springs have become the state.
    turned: bool,
    features: PhantomData<F>,
}

struct Log<'a, 'l> {
    number: u64,
    listener: Option<&'a mut (dyn FnMut(&Event) + 'l)>,
}

impl Log<'_, '_> {
    fn tell(&mut self, kind: EventKind, ids: [u32; 2], speed: f64) {
        if let Some(listener) = &mut self.listener {
            listener(&Event::new(self.number, kind, ids, speed));
        }
    }
}

impl<F: FeatureSet, T: Real, const D: usize, U: CustomForces> Scalar<'_, '_, '_, '_, F, T, D, U> {
    /// Refuses a step that would find storage too small once it could no longer be undone.
    #[inline(always)]
    fn check_room(&mut self) -> Result<(), Full> {
        let Self { world, scratch, rules, .. } = self;
        if has!(F, EMITTERS) {
            charges::room_to_emit(rules.emitters, world.progress, world.count, world.storage.len())?;
        }
        if has!(F, CONDUCTORS) {
            Full::take("conductors", scratch.metals, rules.conductors.len())?;
        }
        if has!(F, RADAU) && rules.integrator == Integrator::Radau {
            Full::take("bodies in Radau's substeps", scratch.tracks, world.count)?;
        }
        if has!(F, TRACER) && world.bodies().iter().any(|body| body.tracer) {
            Full::take("bodies beside tracers", scratch.order, world.count)?;
        }
        let links = has!(F, MERGE) && rules.merges() || has!(F, RECOMBINATION) && rules.recombines();
        if links {
            Full::take("bodies", scratch.links, world.count)?;
        }
        if links || has!(F, CURVY) && rules.pucks().is_some() {
            Full::take("bodies in the spatial hash", scratch.entries, world.count)?;
            Full::take("buckets", scratch.buckets, 2)?;
        }
        Ok(())
    }

    /// If storage runs out, the bodies are put back as the step found them.
    #[inline(always)]
    fn kick(&mut self, kick: Kick) -> Result<(), Full> {
        let World { storage, extras: Extras { layout, rows }, count, .. } = &mut *self.world;
        let (bodies, time) = (&mut storage[..*count], kick.time(self.number - 1, self.rules));
        let kicked = Sums::<T, D, F>::admitted(self.scratch, bodies.len(), time).and_then(|sums| {
            let mut sums = sums.with_extras((*layout, rows), self.rules.dt);
            if has!(F, WISDOM_HOLMAN) && kick.perturbs {
                sums.add_perturbations(bodies, self.rules, self.custom)?;
            } else {
                sums.add_all(bodies, self.rules, self.custom, Some(self.number - 1))?;
            }
            sums.turn(bodies, self.rules, kick.dt);
            sums.spend(bodies, kick.dt);
            Ok(())
        });
        if kicked.is_err() {
            let later = has!(F, SEVERAL_KICKS) && kick.index > 0
                || has!(F, WISDOM_HOLMAN) && kick.perturbs
                || has!(F, BOUNDARY) && self.rules.boundary.is_some();
            if later || has!(F, FIRST_DRIFT) && self.drifted {
                bodies
                    .iter_mut()
                    .zip(&*self.scratch.origins)
                    .for_each(|(body, origin)| body.position = *origin);
            }
            if later {
                bodies.iter_mut().zip(&*self.scratch.kept).for_each(|(body, before)| body.velocity = *before);
            }
        }
        kicked
    }

    /// It waits until no stage can undo the step.
    #[inline(always)]
    fn turn(&mut self) {
        if has!(F, FRICTION) && !core::mem::replace(&mut self.turned, true) {
            let World { storage, extras: Extras { layout, rows }, count, .. } = &mut *self.world;
            granular::commit(self.scratch, &storage[..*count], layout.spins(rows), self.rules);
        }
    }

    fn absorb_tracers(&mut self, geometry: &impl Geometry<T, D>) -> Result<(), Full> {
        let (Scratch { origins, order, links, .. }, bodies) = (&mut *self.scratch, &*self.world.bodies());
        if !bodies.iter().any(|body| body.tracer) {
            return Ok(());
        }
        let massive = list_massive("bodies", bodies, order)?.iter().map(|keyed| bodies[keyed.index as usize]);
        for (goes, body) in links.iter_mut().zip(bodies) {
            let merger = if body.tracer { merge::absorber(geometry, body, massive.clone()) } else { None };
            merger
                .iter()
                .for_each(|one| self.log.tell(EventKind::Merge, [one.survivor, one.absorbed], one.speed));
            *goes = merger.is_some().into();
        }
        self.world.progress.merged += self.world.remove::<F>(origins, |index, _| links[index] != 0);
        Ok(())
    }

    #[inline(always)]
    fn follow_arcs(&mut self, time: f64) -> Result<(), Fault<Full>> {
        for body in self.world.bodies() {
            (body.position, body.velocity) = if curvy::turns_gently(body.turn, time) {
                curvy::advance_gently(body.position, body.velocity, body.turn, time)
            } else {
                curvy::advance(body.position, body.velocity, body.turn, time)
            };
            if curvy::blown_up(body.position, body.velocity, body.turn) {
                return Err(Fault::BlowUp { step: self.number, id: body.id });
            }
        }
        Ok(())
    }

    /// With `swept`, round bodies wait for the sweep, which may yet run out of room and undo the step.
    #[inline(always)]
    fn follow_lines(&mut self, time: f64, swept: bool) -> Result<(), Fault<Full>> {
        for body in self.world.bodies() {
            let position = motion::drift(body.position, body.velocity, time);
            if motion::blown_up(position, body.velocity) {
                return Err(Fault::BlowUp { step: self.number, id: body.id });
            }
            if !swept {
                body.position = position;
            }
        }
        Ok(())
    }
}

impl<F: FeatureSet, T: Real, const D: usize, U: CustomForces> Stages for Scalar<'_, '_, '_, '_, F, T, D, U> {
    type Features = F;
    type Error = Fault<Full>;

    #[inline(always)]
    fn start(
        &mut self,
        Start { keeps_origins, keeps_velocities, drift, kicks, moves_apart }: Start,
    ) -> Result<(), Fault<Full>> {
        self.check_room()?;
        let bodies = self.world.bodies();
        if has!(F, KEEPS_ORIGINS) && (keeps_origins || drift.is_some() || kicks > 1 || moves_apart) {
            let origins = Full::take("bodies", self.scratch.origins, bodies.len())?;
            origins.iter_mut().zip(&*bodies).for_each(|(origin, body)| *origin = body.position);
        }
        if has!(F, KEEPS_VELOCITIES) && (keeps_velocities || kicks > 1 || moves_apart) {
            let before = Full::take("bodies", self.scratch.kept, bodies.len())?;
            before.iter_mut().zip(&*bodies).for_each(|(velocity, body)| *velocity = body.velocity);
        }
        if let Some(time) = drift {
            bodies
                .iter_mut()
                .for_each(|body| body.position = motion::drift(body.position, body.velocity, time));
            self.drifted = true;
        }
        Ok(())
    }

    #[inline(always)]
    fn kick_and_move(&mut self, kick: Kick, path: Path, time: f64) -> Result<(), Fault<Full>> {
        self.kick(kick)?;
        match path {
            Path::Arc => only_with!(F, CURVY, self.follow_arcs(time)?),
            Path::Line | Path::Onward | Path::Sweep => {
                self.follow_lines(time, has!(F, SOLIDS) && path == Path::Sweep)?;
            }
        }
        if (has!(F, SEVERAL_KICKS) || has!(F, MOVES_APART)) && path == Path::Onward {
            flush(self.world.bodies());
        }
        Ok(())
    }

    fn travel(&mut self, time: f64, until: Moment) -> Result<(), Fault<Full>> {
        let Some(boundary) = &self.rules.boundary else { return Ok(()) };
        let space =
            Space::new(boundary, T::constant(boundary.slide(until.time(self.number - 1, self.rules))));
        let travel = Travel::new(boundary, time);
        for body in self.world.bodies() {
            let moved = travel.follow([body.position, body.velocity]);
            if motion::blown_up(moved[0], moved[1]) {
                return Err(Fault::BlowUp { step: self.number, id: body.id });
            }
            [body.position, body.velocity] = Travel::end(&space, moved);
        }
        Ok(())
    }

    #[inline(always)]
    fn orbit(&mut self, drift: &Drift<'_>) -> Result<(), Fault<Full>> {
        orbit(self.world.bodies(), drift).map_err(|id| Fault::BlowUp { step: self.number, id })
    }

    #[inline(always)]
    fn integrate(&mut self, clock: &mut Clock) -> Result<bool, Fault<Full>> {
        let Self { world, scratch, rules, custom, number, features, .. } = self;
        let time = (*number - 1) as f64 * rules.dt;
        match (Substeps {
            bodies: &mut world.storage[..world.count],
            extras: (world.extras.layout, world.extras.rows),
            scratch,
            rules,
            custom: *custom,
            time,
            features: *features,
        })
        .take(clock)?
        {
            Pause::BlowUp(id) => Err(Fault::BlowUp { step: *number, id }),
            pause => Ok(pause == Pause::Touch),
        }
    }

    #[inline(always)]
    fn collide_pucks(&mut self, pucks: &Curvy) -> Result<(), Fault<Full>> {
        let Scratch { origins, buckets, entries, .. } = self.scratch;
        let hash = &mut SpatialHash::new(Reach::Radius, buckets, entries);
        let origin = |_: &[_], index: usize| origins.get(index).copied().unwrap_or(Vector::ZERO);
        let observe = |ids, speed| self.log.tell(EventKind::Impact, ids, speed);
        Ok(curvy::collide(pucks, hash, self.world.bodies(), origin, observe)?)
    }

    #[inline(always)]
    fn sweep_solids(&mut self) -> Result<(), Fault<Full>> {
        let Self { world, scratch, rules, log, .. } = self;
        let Scratch { movers, entries, pairs, kept, .. } = scratch;
        let logging = log.listener.is_some();
        let observe = &mut |impact: Impact| {
            impact.ids().into_iter().for_each(|ids| log.tell(EventKind::Impact, ids, impact.speed))
        };
        let workspace = &mut Workspace { movers, order: entries, pairs };
        world.progress.stalled +=
            solids::sweep(world.bodies(), kept, rules, workspace, logging.then_some(observe))?;
        for body in world.bodies().iter_mut().filter(|body| !is_solid(body)) {
            body.position = motion::drift(body.position, body.velocity, rules.dt);
        }
        Ok(())
    }

    #[inline(always)]
    fn merge(&mut self) -> Result<(), Fault<Full>> {
        self.turn();
        let absorbed = in_geometry!(F, self.rules, self.number as f64 * self.rules.dt, |geometry| {
            only_with!(F, TRACER, self.absorb_tracers(&geometry)?);
            let Scratch { buckets, entries, links, .. } = self.scratch;
            let World { storage, extras: Extras { layout, rows }, count, .. } = &mut *self.world;
            let hash = &mut SpatialHash::within(geometry, Reach::Radius, buckets, entries);
            let spins = (
                has!(F, SPIN).then(|| layout.spins(&mut **rows)).flatten(),
                has!(F, FRICTION) && self.rules.is_rough(),
            );
            let observe =
                |one: Merger| self.log.tell(EventKind::Merge, [one.survivor, one.absorbed], one.speed);
            merge::merge((hash, &geometry), &mut storage[..*count], spins, links, observe)?
        });
        if let Some(absorbed) = absorbed {
            self.world.progress.merged +=
                self.world.remove::<F>(self.scratch.origins, |index, _| absorbed.contains(index));
        }
        Ok(())
    }

    #[inline(always)]
    fn confine(&mut self, Confinement { walls, path, escape }: Confinement<'_>) -> Result<(), Fault<Full>> {
        self.turn();
        let Self { world, scratch, rules, number, .. } = self;
        only_with!(F, PUSH, {
            let Extras { layout, rows } = &mut world.extras;
            layout.clear_pushes(&mut rows[..layout.row(world.count).start]);
        });
        let bodies = world.bodies();
        let pins_solids = has!(F, SOLIDS) && path == Path::Sweep;
        let swept = if pins_solids { &mut scratch.kept[..bodies.len()] } else { &mut [] };
        swept.iter_mut().zip(&*bodies).for_each(|(position, body)| *position = body.position);
        meet_walls::<F, T, D>(bodies, walls, rules.dt);
        if has!(F, CONDUCTORS) {
            let metals = charges::place_all(scratch.metals, rules, *number)?;
            charges::hold_all(metals, charges::ends_slice(&rules.charges, *number), scratch.origins, bodies);
        } else {
            bodies.iter_mut().for_each(|body| body.parent = None);
        }
        for (position, body) in swept.iter().zip(&mut *bodies).filter(|(_, body)| is_solid(body)) {
            body.position = *position;
        }
        flush(bodies);
        if has!(F, CURVY) && path == Path::Arc {
            bodies.iter_mut().for_each(|body| body.turn = motion::flush(body.turn));
        }
        if has!(F, ESCAPE)
            && let Some(radius) = escape
        {
            world.progress.escaped +=
                world.remove::<F>(&mut [], |_, body| motion::escaped(body.position, radius));
        }
        Ok(())
    }

    #[inline(always)]
    fn recombine(&mut self) -> Result<(), Fault<Full>> {
        let Scratch { buckets, entries, links, .. } = self.scratch;
        let reach = charges::recombination_reach(&self.rules.charges);
        let pairing = in_geometry!(F, self.rules, self.number as f64 * self.rules.dt, |geometry| {
            let hash = &mut SpatialHash::within(geometry, Reach::Same(reach), buckets, entries);
            charges::recombine((hash, &geometry), self.world.bodies(), reach, links)?
        });
        if let Some(pairing) = pairing {
            self.world.progress.recombined +=
                self.world.remove::<F>(&mut [], |index, _| pairing.is_gone(index));
        }
        Ok(())
    }

    #[inline(always)]
    fn emit(&mut self) -> Result<(), Fault<Full>> {
        let World { progress, storage, extras: Extras { layout, rows }, count } = self.world;
        charges::emit(self.rules.emitters, progress, |body| {
            storage[*count] = body.into();
            only_with!(F, COLUMNS, layout.pack(body, &mut rows[layout.row(*count)]));
            *count += 1;
        });
        Ok(())
    }
}

#[inline(always)]
fn meet_walls<F: FeatureSet, T: Real, const D: usize>(
    bodies: &mut [Record<T, D>],
    walls: Walls<'_>,
    dt: f64,
) {
    match walls {
        Walls::Open => {}
        Walls::Bouncing(arena) => only_with!(F, CURVY, {
            for body in bodies {
                body.velocity = curvy::bounce(arena, body.position, body.velocity, body.radius, body.fixed);
            }
        }),
        Walls::Reflecting(arena) => only_with!(F, REFLECTION, {
            each_arena::<F>(arena, |arena| {
                for body in bodies.iter_mut() {
                    (body.position, body.velocity) =
                        motion::reflect(&arena, body.position, body.velocity, body.radius, body.fixed, dt);
                }
            })
        }),
    }
}

#[inline(always)]
fn flush<T: Real, const D: usize>(bodies: &mut [Record<T, D>]) {
    for body in bodies {
        body.position = motion::flush_vector(body.position);
        body.velocity = motion::flush_vector(body.velocity);
    }
}

/// The net force on each body where it is now, as [`Backend::forces`](crate::Backend::forces) reports it, if none spins or is pushed.
pub fn net_forces<'s, T: Real, const D: usize>(
    step: u64,
    bodies: &[Record<T, D>],
    scratch: &'s mut Scratch<'_, T, D>,
    rules: &Rules<'_>,
    custom: &impl CustomForces,
) -> Result<&'s [Vector<T, D>], Full> {
    Sums::new(scratch, bodies.len(), step as f64 * rules.dt)?.add_all(bodies, rules, custom, None)?;
    Ok(&scratch.sums[..bodies.len()])
}

/// [`net_forces`] with any optional columns, and only the code that `F` names. It refuses rules that use more.
pub fn net_forces_with<'s, F: FeatureSet, T: Real, const D: usize>(
    step: u64,
    (bodies, extras): (&[Record<T, D>], (Layout, &[T])),
    scratch: &'s mut Scratch<'_, T, D>,
    rules: &Rules<'_>,
    custom: &impl CustomForces,
) -> Result<&'s [Vector<T, D>], Lack> {
    Lack::check::<F>(used(rules, custom, bodies.len()))?;
    Sums::<T, D, F>::admitted(scratch, bodies.len(), step as f64 * rules.dt)?
        .with_extras(extras, 0.0)
        .add_all(bodies, rules, custom, None)?;
    Ok(&scratch.sums[..bodies.len()])
}
