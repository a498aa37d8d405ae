//! The stages of a [step](motes_core::step), as passes over blocks of bodies.

use motes_core::backend::Accumulator;
use motes_core::charges::{self, Metal};
use motes_core::features::Everything;
use motes_core::merge::{Merger, merge};
use motes_core::radau::{Clock, Pause};
use motes_core::solids::Impact;
use motes_core::space::{Space, Travel};
use motes_core::step::{self, Confinement, Kick, Moment, Path, Stages, Start, Walls};
use motes_core::wisdom_holman::{Drift, perturbations};
use motes_core::{Curvy, Event, EventKind, Fault, Precision, Rules, curvy::collide, motion::escaped};

use crate::bodies::Bodies;
use crate::custom::Custom;
use crate::engine::Engine;
use crate::instructions::on_lanes;
use crate::lanes::Scalar;
use crate::motion::{First, drift, flush, reflect, travel};
use crate::substeps::take;
use crate::tracers::absorb;
use crate::workers::room;
use crate::{Error, conductors, curvy};

pub(crate) struct Step<'a, T: Scalar, const D: usize> {
    pub engine: &'a mut Engine<T, D>,
    pub rules: &'a Rules<'a>,
    pub custom: &'a dyn Custom<T, D>,
    /// Counted from 1.
    pub number: u64,
}

fn log(events: &mut Option<Vec<Event>>, step: u64, kind: EventKind, ids: [u32; 2], speed: f64) {
    if let Some(events) = events {
        events.push(Event::new(step, kind, ids, speed));
    }
}

impl<T: Scalar, const D: usize> Step<'_, T, D> {
    pub fn absorb_tracers(&mut self) {
        let Engine { workers, bodies, tracers, progress, events, .. } = self.engine;
        let space = Space::at(self.rules, self.number as f64 * self.rules.dt);
        progress.merged += absorb(*workers, &space, bodies, tracers, log_merges(events, self.number));
    }

    /// `others_spin` says that a body does which is not in this engine.
    pub fn merge_bodies(&mut self, others_spin: bool) -> Result<(), Error> {
        let Engine { bodies, progress, near, links, events, .. } = self.engine;
        let space = Space::at(self.rules, self.number as f64 * self.rules.dt);
        let (links, observe) = (room(links, bodies.len(), 0), log_merges(events, self.number));
        near.enter(space);
        let absorbed = bodies.with_spins(|bodies, spins| {
            merge((near, &space), bodies, (spins, self.rules.is_rough() || others_spin), links, observe)
        })?;
        if let Some(absorbed) = absorbed {
            progress.merged += bodies.remove(0, |_, index| absorbed.contains(index));
        }
        Ok(())
    }
}

fn log_merges(events: &mut Option<Vec<Event>>, step: u64) -> impl FnMut(Merger) {
    move |one| log(events, step, EventKind::Merge, [one.survivor, one.absorbed], one.speed)
}

impl<T: Scalar, const D: usize> Stages for Step<'_, T, D> {
    type Features = Everything;
    type Error = Fault<Error>;

    fn start(&mut self, start: Start) -> Result<(), Fault<Error>> {
        let Engine { workers, bodies, tracers, progress, solids, near, close_charges, .. } = self.engine;
        charges::room_to_emit(self.rules.emitters, progress, bodies.len(), usize::MAX)
            .map_err(|_| Error::OutOfIds)?;
        near.dt = self.rules.dt;
        close_charges.dt = self.rules.dt;
        if start.keeps_velocities {
            solids.gather(bodies);
        }
        if start.keeps_origins || start.drift.is_some() {
            for home in [bodies, tracers] {
                home.each_block(*workers, |block| {
                    if start.keeps_origins {
                        block.origin = block.position;
                    }
                    start
                        .drift
                        .map_or(First::NONE, |time| on_lanes!(workers.unit, drift::<T, D>(block, time)))
                });
            }
        }
        Ok(())
    }

    fn kick_and_move(&mut self, kick: Kick, path: Path, time: f64) -> Result<(), Fault<Error>> {
        let primary = if kick.perturbs { self.engine.orbits.primary(&self.engine.bodies) } else { None };
        let (mut sums, bodies) = self.engine.sums(self.custom, kick.time(self.number - 1, self.rules));
        sums.then_move = Some((path, time));
        sums.step = Some(self.rules.dt);
        if kick.perturbs {
            for (force, without_primary) in perturbations(self.rules) {
                sums.weightless = primary.filter(|_| without_primary);
                sums.add(bodies, force, self.rules)?;
            }
        } else {
            step::add_forces(&mut sums, bodies, self.rules, Some(self.number - 1))?;
        }
        sums.add_custom_pairs(bodies, self.rules)?;
        sums.turn(bodies, self.rules);
        sums.spend(bodies, kick.dt);
        sums.blown.map_or(Ok(()), |id| Err(Fault::BlowUp { step: self.number, id }))
    }

    fn travel(&mut self, time: f64, until: Moment) -> Result<(), Fault<Error>> {
        let Engine { workers, bodies, tracers, .. } = self.engine;
        let Some(boundary) = &self.rules.boundary else { return Ok(()) };
        let space =
            Space::new(boundary, T::constant(boundary.slide(until.time(self.number - 1, self.rules))));
        let way = Travel::new(boundary, time);
        let blown = [bodies, tracers].map(|home| {
            let first = home
                .each_block(*workers, |block| on_lanes!(workers.unit, travel::<T, D>(block, &way, &space)));
            first.map(|index| home.id(index))
        });
        blown.into_iter().flatten().min().map_or(Ok(()), |id| Err(Fault::BlowUp { step: self.number, id }))
    }

    fn orbit(&mut self, drift: &Drift<'_>) -> Result<(), Fault<Error>> {
        let Engine { workers, bodies, tracers, orbits, .. } = self.engine;
        orbits
            .drift(*workers, bodies, tracers, drift)
            .map_or(Ok(()), |id| Err(Fault::BlowUp { step: self.number, id }))
    }

    fn integrate(&mut self, clock: &mut Clock) -> Result<bool, Fault<Error>> {
        if const { matches!(T::PRECISION, Precision::F32) } {
            return Err(Error::RadauInF32.into());
        }
        let (unit, time) = (self.engine.workers.unit, (self.number - 1) as f64 * self.rules.dt);
        match on_lanes!(unit, take::<T, D>(self.engine, self.rules, (self.custom, time), clock))? {
            Pause::BlowUp(id) => Err(Fault::BlowUp { step: self.number, id }),
            pause => Ok(pause == Pause::Touch),
        }
    }

    fn collide_pucks(&mut self, pucks: &Curvy) -> Result<(), Fault<Error>> {
        let Engine { bodies, near, events, .. } = self.engine;
        let observe = |ids, speed| log(events, self.number, EventKind::Impact, ids, speed);
        near.enter(None);
        Ok(collide(pucks, near, bodies, Bodies::origin, observe)?)
    }

    fn sweep_solids(&mut self) -> Result<(), Fault<Error>> {
        let Engine { workers, bodies, progress, solids, events, .. } = self.engine;
        let logging = events.is_some();
        let observe = &mut |impact: Impact| {
            impact
                .ids()
                .into_iter()
                .for_each(|ids| log(events, self.number, EventKind::Impact, ids, impact.speed));
        };
        progress.stalled += solids.sweep(*workers, bodies, self.rules, logging.then_some(observe));
        Ok(())
    }

    fn merge(&mut self) -> Result<(), Fault<Error>> {
        self.absorb_tracers();
        Ok(self.merge_bodies(false)?)
    }

    fn confine(&mut self, Confinement { walls, path, escape }: Confinement<'_>) -> Result<(), Fault<Error>> {
        let Engine { workers, bodies, tracers, progress, metals, solids, .. } = self.engine;
        let (rules, unit) = (self.rules, workers.unit);
        metals.clear();
        metals
            .extend(rules.conductors.iter().map(|conductor| Metal::place(conductor, self.number, rules.dt)));
        for bodies in [bodies, tracers] {
            bodies.clear_pushes();
            let sweeps = !bodies.are_tracers;
            let holds =
                std::mem::replace(&mut bodies.may_have_parents, !metals.is_empty()) || !metals.is_empty();
            let first_escaper = bodies.each_block(*workers, |block| {
                match walls {
                    Walls::Open => {}
                    Walls::Reflecting(arena) => on_lanes!(unit, reflect::<T, D>(block, arena, rules.dt)),
                    Walls::Bouncing(arena) => curvy::bounce(unit, block, arena),
                }
                if holds {
                    conductors::hold(block, metals, charges::ends_slice(&rules.charges, self.number));
                }
                match path {
                    Path::Arc => curvy::flush_turns(unit, block),
                    Path::Sweep if sweeps => solids.put_back(block),
                    Path::Line | Path::Onward | Path::Sweep => {}
                }
                on_lanes!(unit, flush::<T, D>(block, escape))
            });
            if let (Some(first), Some(radius)) = (first_escaper, escape) {
                progress.escaped +=
                    bodies.remove(first, |bodies, index| escaped(bodies.position(index), radius));
            }
        }
        Ok(())
    }

    fn recombine(&mut self) -> Result<(), Fault<Error>> {
        let Engine { bodies, progress, close_charges, links, .. } = self.engine;
        let reach = charges::recombination_reach(&self.rules.charges);
        close_charges.reach_for_charges(reach);
        let space = Space::at(self.rules, self.number as f64 * self.rules.dt);
        close_charges.enter(space);
        if let Some(pairing) =
            charges::recombine((close_charges, &space), bodies, reach, room(links, bodies.len(), 0))?
        {
            progress.recombined += bodies.remove(0, |_, index| pairing.is_gone(index));
        }
        Ok(())
    }

    fn emit(&mut self) -> Result<(), Fault<Error>> {
        let Engine { bodies, tracers, progress, .. } = self.engine;
        charges::emit(self.rules.emitters, progress, |body| {
            if body.tracer { &mut *tracers } else { &mut *bodies }.push(body)
        });
        Ok(())
    }
}
