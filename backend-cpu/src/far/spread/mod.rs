//! Mutual forces between bodies that are spread over ranks, with the bits of one process.
//!
//! For either tree, each rank takes a stretch of the sorted order, whichever rank its bodies are on. The ranks agree on
//! the [`top`], build their own twigs, and [fetch](outline) what their walks open of the others'.

mod direct;
pub(super) mod outline;
mod pyramid;
mod stretch;
pub(crate) mod top;

use std::time::Duration;

use motes_core::multipole::{MEASURED_UP_TO, Method};
use motes_core::pyramid::{GROUP, LEAF};
use motes_core::{Mutual, Summation, Vector};

use self::top::{Brought, Top};
use super::{FarField, multipole, walk};
use crate::bodies::Bodies;
use crate::ranks::balance::{Balance, Stopwatch};
use crate::ranks::{Network, Own, Wired};
use crate::sort::Entry;
use crate::sums::Totals;
use crate::workers::{Workers, room};

#[derive(Debug, Default)]
pub(crate) struct SpreadField<T: Wired, const D: usize> {
    local: FarField<T, D>,
    /// Of the bodies that this rank brings.
    order: Vec<Entry>,
    spare: Vec<Entry>,
    stretch: stretch::Stretch<T, D>,
    outline: outline::Outline<T>,
    forest: multipole::spread::Forest<T, D>,
    balance: Balance,
}

/// How many bodies all ranks have together.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Census {
    pub sources: usize,
    pub tracers: usize,
}

impl<T: Wired, const D: usize> SpreadField<T, D> {
    /// Fills in the field at each of this rank's bodies and tracers. Returns the time that it spent on a tree.
    pub fn sum(
        &mut self,
        (network, workers): (&Network, Workers),
        (own, tracers, census): (Own<'_, T, D>, &Bodies<T, D>, Census),
        force: &Mutual,
        totals: &mut Totals<T, D>,
    ) -> Duration {
        if own.bodies.len() > 0 {
            self.local.pack(workers, own.bodies, force);
        }
        let direct = |targets: Vec<_>| {
            direct::fields((network, workers), (own, &self.local.sources), (force, &totals.shifts), &targets)
        };
        if census.tracers > 0 {
            totals.at_tracers = direct((0..tracers.len()).map(|index| tracers.position(index)).collect());
        }
        let method = match force.solver.choose(census.sources) {
            Summation::Direct => {
                totals.values = direct(own.indices().map(|index| own.bodies.position(index)).collect());
                let places = room(&mut totals.places, own.bodies.len(), 0);
                (0..).zip(own.indices()).for_each(|(place, index)| places[index] = place);
                own.give_ghosts_nothing(&mut totals.values, places);
                return Duration::ZERO;
            }
            Summation::Pyramid => None,
            Summation::Multipole => Some(Method::of(force, D)),
        };
        let stopwatch = Stopwatch::start(network);
        self.sum_by_tree((network, workers), own, (force, method), totals);
        let busy = stopwatch.busy(network);
        self.balance.busy += busy;
        busy
    }

    fn sum_by_tree(
        &mut self,
        team @ (network, workers): (&Network, Workers),
        own: Own<'_, T, D>,
        (force, method): (&Mutual, Option<Method>),
        totals: &mut Totals<T, D>,
    ) {
        let Self { local, order, spare, stretch, outline, forest, balance } = self;
        let FarField { sources, shape, multipoles, pyramid, lists, .. } = local;
        order.clear();
        order.extend(own.indices().map(|index| Entry::new(0, index)));
        let brought = Brought { sources, spare: room(spare, order.len(), Entry::default()), order };
        // No cell of the top then needs its bodies for its radius, or shares a walk.
        let (whole, leaf) = method.map_or((GROUP, LEAF), |method| (MEASURED_UP_TO, method.leaf));
        let top = Top::agree(team, brought, balance.cut(network), whole);
        stretch.gather(network, &top, (own, sources, order), shape);
        shape.divide(workers, &stretch.sources, stretch.twigs.iter().cloned(), leaf);

        totals.values.resize(shape.bodies, Vector::ZERO);
        let tree = (&top, &stretch.sources[..], &*shape);
        if let Some(method) = method {
            forest.fields(team, &method, tree, (multipoles, outline), &mut totals.values);
        } else {
            pyramid::build(team, tree, (force, &totals.shifts), (pyramid, outline));
            lists.prepare(workers);
            walk::fields(workers, pyramid, (force, &totals.shifts), lists, &mut totals.values);
        }
        stretch.give_back(network, &top, (own, order), (shape, totals));
    }
}
