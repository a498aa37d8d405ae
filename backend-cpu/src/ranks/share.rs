//! One rank's share of a world of one precision and dimension: what it holds, and how that is read and replaced.

use motes_core::glam::DVec3;
use motes_core::{Body, ContactSpring, Progress, Rules, step};

use super::balance::Balance;
use super::halo::{Halo, Own, Reach};
use super::pages::{self, Audience, Page};
use super::stages::SpreadSums;
use super::{Network, Wired};
use crate::Error;
use crate::custom::Custom;
use crate::engine::Engine;
use crate::far::spread::{Census, SpreadField};
use crate::tracers::in_id_order;
use crate::workers::Workers;

#[derive(Debug)]
pub(super) struct Share<T: Wired, const D: usize> {
    pub network: Network,
    /// Its bodies include the ghosts. Its counters are those of the whole world.
    pub engine: Engine<T, D>,
    pub halo: Halo,
    pub springs: Springs,
    pub census: Census,
    pub far: SpreadField<T, D>,
    /// Of all but the trees, which have their own.
    pub balance: Balance,
    /// The steps since the bodies were regrouped, and how many may pass before they are again.
    pub age: u64,
    pub patience: u64,
}

/// The springs that have an end here. One between two ranks is on both.
#[derive(Debug, Default)]
pub(super) struct Springs {
    /// In order. None while only the engine has them, and then every partner is here.
    pub listed: Option<Vec<ContactSpring>>,
    pub are_in_engine: bool,
    /// Whether some may be to bodies that have gone from another rank. It is the same on all ranks.
    pub are_doubtful: bool,
}

impl<T: Wired, const D: usize> Share<T, D> {
    pub fn new(network: Network, workers: Workers) -> Self {
        let (halo, springs, census, far, balance) = Default::default();
        Self {
            network,
            engine: Engine::new(workers),
            halo,
            springs,
            census,
            far,
            balance,
            age: 0,
            patience: 0,
        }
    }

    /// Replaces the state, given this rank's own bodies in id order.
    pub fn load(&mut self, progress: Progress, own: &[Body]) {
        *self = Self::new(self.network.clone(), self.engine.workers);
        self.engine.load(progress, own);
        self.count();
    }

    /// Adds those of some springs that have an end here, and returns how many ends that is.
    pub fn add_springs(&mut self, springs: &[ContactSpring]) -> usize {
        let ends = |spring: &ContactSpring| spring.ids().into_iter().filter(|&id| self.owns(id)).count();
        let (own, count) = (
            Vec::from_iter(springs.iter().filter(|spring| ends(spring) > 0)),
            springs.iter().map(ends).sum(),
        );
        self.take_springs_out().extend(own);
        count
    }

    /// A copy of the state alone.
    pub fn copy_from(&mut self, other: &mut Self) {
        other.settle_springs();
        *self = Self::new(self.network.clone(), self.engine.workers);
        self.springs.listed = Some(other.listed_springs().clone());
        self.engine.progress = other.engine.progress;
        self.engine.bodies.copy_from(&other.engine.bodies);
        self.engine.tracers.copy_from(&other.engine.tracers);
        self.engine
            .bodies
            .remove_each(&Vec::from_iter(other.halo.ghosts.iter().map(|&ghost| ghost as usize)));
        self.census = other.census;
    }

    pub fn edit(&mut self, body: &Body) -> bool {
        self.drop_ghosts();
        let found = self.engine.edit(body);
        self.count();
        self.network.any(found)
    }

    pub fn count(&mut self) {
        let own = [self.own().len(), self.engine.tracers.len()];
        let [sources, tracers] = self.network.sums(own.map(|count| count as u64)).map(|count| count as usize);
        self.census = Census { sources, tracers };
    }

    pub fn own(&self) -> Own<'_, T, D> {
        self.halo.own(&self.engine.bodies)
    }

    pub fn owns(&self, id: u32) -> bool {
        let Engine { bodies, tracers, .. } = &self.engine;
        bodies.index_of(id).map_or_else(|| tracers.index_of(id).is_some(), |index| !self.halo.is_ghost(index))
    }

    pub fn listed_springs(&mut self) -> &mut Vec<ContactSpring> {
        let listed = self.springs.listed.take().unwrap_or_else(|| {
            let mut listed = Vec::new();
            self.engine.read_springs(&mut |spring| {
                listed.extend(Some(*spring).filter(|_| spring.ids().into_iter().any(|id| self.owns(id))));
            });
            listed
        });
        self.springs.listed.insert(listed)
    }

    /// The list, to change it.
    pub fn take_springs_out(&mut self) -> &mut Vec<ContactSpring> {
        self.springs.are_in_engine = false;
        self.listed_springs()
    }

    fn settle_springs(&mut self) {
        if self.springs.are_doubtful {
            self.regroup(Reach::default(), 0.0, 0.0);
        }
    }

    /// Readies the engine for a sum of forces, or for a search of pairs.
    pub fn prepare(&mut self, reach: Reach, time: f64, dt: f64) -> Result<(), Error> {
        let Engine { workers, bodies, tracers, .. } = &self.engine;
        let cover = self.halo.cover.filter(|cover| cover.reach == reach && self.age < self.patience);
        if self.network.any(!cover.is_some_and(|cover| cover.holds(*workers, [bodies, tracers], time))) {
            self.regroup(reach, time, dt);
        }
        match (std::mem::replace(&mut self.springs.are_in_engine, true), &self.springs.listed) {
            (false, Some(listed)) => self.engine.granular.load(listed),
            _ => Ok(()),
        }
    }

    /// Has every rank fail if one has.
    pub fn agree(&self, outcome: Result<(), Error>) -> Result<(), Error> {
        self.agree_on(outcome, None).map(drop)
    }

    /// The same, and finds the lowest of some ids.
    pub fn agree_on(&self, outcome: Result<(), Error>, id: Option<u32>) -> Result<Option<u32>, Error> {
        let failure = outcome.err().map_or(0.0, |error| if error == Error::TooManyPairs { 2.0 } else { 1.0 });
        match self.network.maxima([failure, id.map_or(f64::NEG_INFINITY, |id| -f64::from(id))]) {
            [0.0, lowest] => Ok(lowest.is_finite().then_some(-lowest as u32)),
            [1.0, _] => Err(Error::OutOfMemory),
            _ => Err(Error::TooManyPairs),
        }
    }

    pub fn bodies(&self, audience: Audience, from: u32) -> Page<Body> {
        let mut homes = [self.own(), Own::all(&self.engine.tracers)].map(|own| {
            own.starting_at(from).map(move |index| (own.bodies.id(index), (own.bodies, index))).peekable()
        });
        let own = std::iter::from_fn(|| {
            let [body, tracer] =
                homes.each_mut().map(|home| home.peek().map_or(u64::MAX, |&(id, _)| id.into()));
            homes[usize::from(tracer < body)].next()
        });
        pages::page(&self.network, audience, from, own, |(home, index)| home.read(index))
    }

    pub fn springs(&mut self, audience: Audience, from: u32) -> Page<ContactSpring> {
        self.settle_springs();
        self.listed_springs();
        let listed = self.springs.listed.as_deref().unwrap_or_default();
        let rest = listed[listed.partition_point(|spring| spring.body < from)..].iter();
        let own = rest.filter(|spring| self.owns(spring.body)).map(|spring| (spring.body, spring));
        pages::page(&self.network, audience, from, own, |&spring| spring)
    }

    /// The force on each of this rank's own bodies, in id order.
    pub fn forces(
        &mut self,
        rules: &Rules<'_>,
        custom: &dyn Custom<T, D>,
    ) -> Result<Vec<(u32, DVec3)>, Error> {
        let time = self.engine.progress.step as f64 * rules.dt;
        let prepared = self.prepare(reach_of(rules, custom), time, rules.dt);
        let (mut sums, bodies) = SpreadSums::new(self, custom, time, prepared);
        let Ok(()) = step::add_forces(&mut sums, bodies, rules, None);
        let outcome = sums.add_custom_pairs(bodies, rules);
        self.agree(outcome)?;
        let (mut ids, mut forces) = (Vec::new(), Vec::new());
        self.read(&mut |body, is_own| ids.push(is_own.then_some(body.id)));
        let mut ids = ids.into_iter();
        self.engine.visit_forces(rules, custom, &mut |force| {
            forces.extend(ids.next().flatten().map(|id| (id, force)))
        });
        Ok(forces)
    }

    /// Visits the pairs that touch and whose lower id is this rank's own, in order.
    pub fn pairs(&mut self, rules: Option<&Rules<'_>>, visit: &mut dyn FnMut(u32, u32)) -> Result<(), Error> {
        let dt = rules.map_or(0.0, |rules| rules.dt);
        let reach = Reach { touches: true, ..rules.map(Reach::of).unwrap_or_default() };
        let prepared = self.prepare(reach, self.engine.progress.step as f64 * dt, dt);
        let ghosts =
            Vec::from_iter(self.halo.ghosts.iter().map(|&ghost| self.engine.bodies.id(ghost as usize)));
        let mut visit_own = |id, partner| {
            if ghosts.binary_search(&id).is_err() {
                visit(id, partner);
            }
        };
        let found = self.engine.inspect_pairs(rules, &mut visit_own);
        self.agree(prepared.and(found))
    }

    /// Visits this rank's bodies and all their neighbours in id order, and says which are its own. Returns the springs
    /// of those.
    pub fn neighbourhood(
        &mut self,
        rules: &Rules<'_>,
        visit: &mut dyn FnMut(Body, bool),
    ) -> Vec<ContactSpring> {
        self.regroup(
            Reach { touches: true, ..Reach::of(rules) },
            self.engine.progress.step as f64 * rules.dt,
            0.0,
        );
        self.read(visit);
        self.listed_springs().clone()
    }

    /// Visits all that this rank holds in id order, and says which are its own.
    pub fn read(&self, visit: &mut dyn FnMut(Body, bool)) {
        in_id_order(&self.engine.bodies, &self.engine.tracers, |home, index| {
            visit(home.read(index), home.are_tracers || !self.halo.is_ghost(index));
        });
    }
}

pub(super) fn reach_of<T, const D: usize>(rules: &Rules<'_>, custom: &dyn Custom<T, D>) -> Reach {
    let reach = Reach::of(rules);
    Reach { cutoff: (0..).map_while(|law| custom.cutoff(law)).fold(reach.cutoff, f64::max), ..reach }
}
