//! The stages of a [step](motes_core::step) on one rank. Each is the engine's own, with what the ranks must tell each
//! other before and after. None returns early on one rank alone.

use std::convert::Infallible;
use std::time::Duration;

use motes_core::backend::Accumulator;
use motes_core::features::Only;
use motes_core::radau::Clock;
use motes_core::space::Space;
use motes_core::step::{self, Confinement, Kick, Moment, Path, Stages, Start};
use motes_core::wisdom_holman::Drift;
use motes_core::{Curvy, Fault, Features, Force, Kind, Rules, motion};

use super::balance::Stopwatch;
use super::halo::{Halo, Own};
use super::share::{Share, reach_of};
use super::{Network, Wired};
use crate::Error;
use crate::bodies::Bodies;
use crate::custom::Custom;
use crate::far::spread::{Census, SpreadField};
use crate::instructions::on_lanes;
use crate::motion::flush;
use crate::stages::Step;
use crate::sums::Sums;

/// All that runs on ranks. The rest reads or changes the whole world in some order.
pub(super) const SUPPORTED: Features = Features::ALL.without(
    Features::CONDUCTORS
        .with(Features::RECOMBINATION)
        .with(Features::EMITTERS)
        .with(Features::CURVY)
        .with(Features::SOLIDS)
        .with(Features::WISDOM_HOLMAN)
        .with(Features::RADAU),
);

impl<T: Wired, const D: usize> Share<T, D> {
    pub fn steps(
        &mut self,
        rules: &Rules<'_>,
        custom: &dyn Custom<T, D>,
        count: u64,
    ) -> Result<(), Fault<Error>> {
        if !rules.is_rough() && count > 0 {
            self.take_springs_out().clear();
        }
        for _ in 0..count {
            let number = self.engine.progress.step + 1;
            step::step(&mut RankStep { share: self, rules, custom, number }, rules)?;
            self.engine.progress.step = number;
            self.age += 1;
        }
        Ok(())
    }
}

/// The engine's accumulator, but for the mutual forces. It keeps a failure for later, since other ranks go on.
pub(super) struct SpreadSums<'a, T: Wired, const D: usize> {
    local: Sums<'a, T, D>,
    network: &'a Network,
    halo: &'a Halo,
    far: &'a mut SpreadField<T, D>,
    census: Census,
    outcome: Result<(), Error>,
    /// The time spent on trees.
    on_trees: Duration,
}

impl<'a, T: Wired, const D: usize> SpreadSums<'a, T, D> {
    pub fn new(
        Share { network, engine, halo, far, census, .. }: &'a mut Share<T, D>,
        custom: &'a dyn Custom<T, D>,
        time: f64,
        outcome: Result<(), Error>,
    ) -> (Self, &'a mut Bodies<T, D>) {
        let (local, bodies) = engine.sums(custom, time);
        (Self { local, network, halo, far, census: *census, outcome, on_trees: Duration::ZERO }, bodies)
    }

    /// Returns how all the sums went on this rank.
    pub fn add_custom_pairs(&mut self, bodies: &Bodies<T, D>, rules: &Rules<'_>) -> Result<(), Error> {
        self.outcome.clone().and_then(|()| self.local.add_custom_pairs(bodies, rules))
    }
}

impl<T: Wired, const D: usize> Accumulator for SpreadSums<'_, T, D> {
    type Bodies = Bodies<T, D>;
    type Error = Infallible;

    fn add(&mut self, bodies: &Bodies<T, D>, force: &Force, rules: &Rules<'_>) -> Result<(), Infallible> {
        match force.kind() {
            Kind::Far(_) if self.census.sources == 0 => {}
            Kind::Far(mutual) => {
                let (workers, tracers, totals) = self.local.add_field(mutual, rules);
                let world = (self.halo.own(bodies), tracers, self.census);
                self.on_trees += self.far.sum((self.network, workers), world, mutual, totals);
            }
            _ => self.outcome = self.outcome.clone().and_then(|()| self.local.add(bodies, force, rules)),
        }
        Ok(())
    }

    fn spend(&mut self, bodies: &mut Bodies<T, D>, dt: f64) {
        self.local.spend(bodies, dt);
    }
}

struct RankStep<'a, T: Wired, const D: usize> {
    share: &'a mut Share<T, D>,
    rules: &'a Rules<'a>,
    custom: &'a dyn Custom<T, D>,
    /// Counted from 1.
    number: u64,
}

impl<T: Wired, const D: usize> RankStep<'_, T, D> {
    fn local(&mut self) -> Step<'_, T, D> {
        Step { engine: &mut self.share.engine, rules: self.rules, custom: self.custom, number: self.number }
    }

    fn prepare(&mut self, time: f64) -> Result<(), Error> {
        let prepared = self.share.prepare(reach_of(self.rules, self.custom), time, self.rules.dt);
        if self.rules.is_rough() {
            self.share.engine.bodies.make_room_for(Features::SPIN);
        }
        prepared
    }

    fn agree(&self, outcome: Result<(), Error>, blown: Option<u32>) -> Result<(), Fault<Error>> {
        self.share.agree_on(outcome, blown)?.map_or(Ok(()), |id| Err(Fault::BlowUp { step: self.number, id }))
    }

    /// A ghost may seem to blow up in a kick, where its body does not.
    fn lowest_blown_up(&self) -> Option<u32> {
        let lowest = |own: Own<'_, T, D>| {
            let is_blown = |&index: &usize| {
                let [position, velocity] = own.bodies.motion(index);
                motion::blown_up(position, velocity)
            };
            own.indices().find(is_blown).map(|index| own.bodies.id(index))
        };
        [self.share.own(), Own::all(&self.share.engine.tracers)].into_iter().filter_map(lowest).min()
    }
}

/// [`SUPPORTED`] keeps the step from calling some stages.
fn unsupported<R>() -> Result<R, Fault<Error>> {
    Err(Error::NotOnRanks("this stage").into())
}

impl<T: Wired, const D: usize> Stages for RankStep<'_, T, D> {
    type Features = Only<{ SUPPORTED.bits() }>;
    type Error = Fault<Error>;

    fn start(&mut self, start: Start) -> Result<(), Fault<Error>> {
        self.local().start(start)
    }

    fn kick_and_move(&mut self, kick: Kick, path: Path, time: f64) -> Result<(), Fault<Error>> {
        let (rules, now) = (self.rules, kick.time(self.number - 1, self.rules));
        let prepared = self.prepare(now);
        let stopwatch = Stopwatch::start(&self.share.network);
        let (mut sums, bodies) = SpreadSums::new(self.share, self.custom, now, prepared);
        sums.local.then_move = Some((path, time));
        sums.local.step = Some(rules.dt);
        let Ok(()) = step::add_forces(&mut sums, bodies, rules, Some(self.number - 1));
        let outcome = sums.add_custom_pairs(bodies, rules);
        if outcome.is_ok() {
            sums.local.turn(bodies, rules);
            sums.spend(bodies, kick.dt);
        }
        let (blown, on_trees, share) = (sums.local.blown, sums.on_trees, &mut *self.share);
        share.balance.busy += stopwatch.busy(&share.network).saturating_sub(on_trees);
        if rules.is_rough() {
            share.springs.listed = None;
        }
        share.halo.refresh(&share.network, &mut share.engine.bodies, rules.is_rough());
        self.agree(outcome, blown.and_then(|_| self.lowest_blown_up()))
    }

    fn travel(&mut self, time: f64, until: Moment) -> Result<(), Fault<Error>> {
        let blown = if let Err(Fault::BlowUp { id, .. }) = self.local().travel(time, until) {
            Some(id)
        } else {
            None
        };
        self.agree(Ok(()), blown)
    }

    fn merge(&mut self) -> Result<(), Fault<Error>> {
        let (now, before) = (self.number as f64 * self.rules.dt, self.share.engine.progress.merged);
        let prepared = self.prepare(now);
        self.local().absorb_tracers();
        let groups = prepared.and_then(|()| self.share.groups(Space::at(self.rules, now)));
        let (groups, mut outcome) = (groups.as_deref().unwrap_or_default(), groups.clone().map(drop));
        if self.share.network.any(!groups.is_empty()) {
            self.share.bring_together(groups);
            let spins = self.share.anything_spins();
            outcome = outcome.and(self.local().merge_bodies(spins));
            self.share.springs.are_doubtful = self.rules.is_rough();
        }
        let progress = &mut self.share.engine.progress;
        progress.merged = before + self.share.network.sums([progress.merged - before])[0];
        Ok(self.share.agree(outcome)?)
    }

    fn confine(&mut self, confinement: Confinement<'_>) -> Result<(), Fault<Error>> {
        self.local().confine(Confinement { escape: None, ..confinement })
    }

    /// A ghost escapes with its body.
    fn remove(&mut self) -> Result<(), Fault<Error>> {
        let Share { network, engine, halo, springs, .. } = &mut *self.share;
        if let Some(radius) = self.rules.escape {
            let (workers, mut own) = (engine.workers, 0);
            for home in [&mut engine.bodies, &mut engine.tracers] {
                let first = home
                    .each_block(workers, |block| on_lanes!(workers.unit, flush::<T, D>(block, Some(radius))));
                let rest = first.unwrap_or(home.len())..home.len();
                let gone: Vec<_> =
                    rest.filter(|&index| motion::escaped(home.position(index), radius)).collect();
                own += gone.iter().filter(|&&index| home.are_tracers || !halo.is_ghost(index)).count();
                if !home.are_tracers && !gone.is_empty() {
                    halo.forget(&gone);
                }
                home.remove_each(&gone);
            }
            let [escaped] = network.sums([own as u64]);
            engine.progress.escaped += escaped;
            springs.are_doubtful |= escaped > 0 && self.rules.is_rough() && springs.listed.is_some();
        }
        self.share.count();
        Ok(())
    }

    fn orbit(&mut self, _: &Drift<'_>) -> Result<(), Fault<Error>> {
        unsupported()
    }

    fn integrate(&mut self, _: &mut Clock) -> Result<bool, Fault<Error>> {
        unsupported()
    }

    fn collide_pucks(&mut self, _: &Curvy) -> Result<(), Fault<Error>> {
        unsupported()
    }

    fn sweep_solids(&mut self) -> Result<(), Fault<Error>> {
        unsupported()
    }

    fn recombine(&mut self) -> Result<(), Fault<Error>> {
        unsupported()
    }

    fn emit(&mut self) -> Result<(), Fault<Error>> {
        unsupported()
    }
}
