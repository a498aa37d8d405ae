//! Dealing the bodies out afresh, and choosing new ghosts.

use motes_core::pairs::Store;
use motes_core::pyramid::Bounds;
use motes_core::{Body, ContactSpring, Vector};

use super::halo::{Cover, Finder, Halo, Reach};
use super::pages::{Bundle, merge_bundles};
use super::share::Share;
use super::{Parcel, Wired};
use crate::bodies::Bodies;
use crate::engine::Engine;
use crate::far::Source;
use crate::far::spread::top::{Brought, Top, join_bounds};
use crate::motion::First;
use crate::sort::Entry;

/// A skin is meant to last this many steps.
const STEPS_IN_A_SKIN: f64 = 24.0;
/// But it is at most this share of the width of a rank's bodies, unless they are wider themselves.
const THICKEST_SKIN: f64 = 0.02;
/// Work is balanced after the first of these many steps, and then ever more seldom, down to the second.
const PATIENCE: [u64; 2] = [8, 128];

impl<T: Wired, const D: usize> Share<T, D> {
    pub fn regroup(&mut self, reach: Reach, time: f64, dt: f64) {
        self.drop_ghosts();
        let Engine { workers, bodies, tracers, .. } = &self.engine;
        // Here the tracers follow the other bodies, and a source's weight is its radius.
        let each =
            || [bodies, tracers].into_iter().flat_map(|home| (0..home.len()).map(|index| home.body(index)));
        let (mut sources, mut fastest) = (Vec::with_capacity(self.engine.count()), T::ZERO);
        each().for_each(|body| {
            sources.push(Source { position: body.position, weight: body.radius });
            fastest = fastest.larger(body.velocity.length_squared());
        });
        let mut order: Vec<_> = (0..sources.len()).map(|index| Entry::new(0, index)).collect();
        let brought = Brought { sources: &sources, spare: &mut order.clone(), order: &mut order };
        let top = Top::agree((&self.network, *workers), brought, self.balance.cut(&self.network), 1);

        let mut ranks = vec![0; sources.len()];
        let survey = top.twigs.iter().map(|&twig| {
            let reached = order[top.cells[twig].brought.clone()].iter().map(|entry| {
                ranks[entry.index()] = top.cells[twig].ranks[0] as u32;
                let Source { position, weight: radius } = sources[entry.index()];
                let (position, far) = (widen(position), Vector([reach.of_body(radius.to_f64()); D]));
                Bounds { min: position - far, max: position + far }
            });
            reached.reduce(|a, b| a.join(&b))
        });
        let reached = join_bounds(&self.network, survey);
        let mean = sources.iter().map(|source| reach.of_body(source.weight.to_f64())).sum::<f64>()
            / sources.len().max(1) as f64;
        let [fastest, mean] = self.network.maxima([fastest.to_f64().sqrt(), mean]);
        drop((sources, order));
        let skin = self.skin(&reach, (&top, &reached), [fastest, mean], dt);
        // Logarithms need not round alike on all ranks.
        let cover = Cover { reach, time, skin: self.network.maxima([skin])[0] };

        self.migrate(ranks);
        let finder =
            (!reach.is_nothing()).then(|| Finder::new::<T>(self.network.rank(), &cover, &top, reached));
        self.invite_ghosts(finder.as_ref());
        let Engine { workers, bodies, tracers, .. } = &mut self.engine;
        for home in [bodies, tracers] {
            home.each_block(*workers, |block| {
                block.origin = block.position;
                First::NONE
            });
        }
        self.halo.cover = Some(cover);
        self.patience = (2 * self.patience).clamp(PATIENCE[0], PATIENCE[1]);
        self.age = 0;
    }

    /// `mean` is how far a typical body reaches. With a `dt` of zero no step follows.
    fn skin(
        &self,
        reach: &Reach,
        (top, reached): (&Top, &[Bounds<f64, D>]),
        [fastest, mean]: [f64; 2],
        dt: f64,
    ) -> f64 {
        let total = top.cells.first().map_or(1, |root| root.places.len()) as f64;
        // A geometric mean over the bodies, which a stray hardly moves.
        let log_width = top.twigs.iter().zip(reached).map(|(&twig, bounds)| {
            let (count, sides) = (top.cells[twig].places.len() as f64, (bounds.max - bounds.min).0);
            let twigs_in_a_share = total / self.network.size() as f64 / count;
            (sides.into_iter().fold(f64::MIN_POSITIVE, f64::max) * twigs_in_a_share.powf(1.0 / D as f64)).ln()
                * count
                / total
        });
        let (mut thickest, mut slide) = ((THICKEST_SKIN * log_width.sum::<f64>().exp()).max(mean), 0.0);
        if let Some(boundary) = reach.boundary {
            let sides = (0..D)
                .filter(|&axis| boundary.wraps(D)[axis])
                .map(|axis| boundary.max[axis] - boundary.min[axis]);
            thickest = sides.fold(thickest, |least, side| least.min(0.25 * side));
            slide = boundary.slide_speed().abs();
        }
        (STEPS_IN_A_SKIN * dt.abs() * (2.0 * fastest + slide))
            .max(if dt == 0.0 { 0.0 } else { mean })
            .min(thickest)
    }

    pub fn drop_ghosts(&mut self) {
        self.take_springs_out();
        let Halo { ghosts, .. } = std::mem::take(&mut self.halo);
        self.engine.bodies.remove_each(&Vec::from_iter(ghosts.into_iter().map(|ghost| ghost as usize)));
    }

    /// Sends each body to a rank, with its springs. There are no ghosts. Among the `ranks`, those of the tracers
    /// come last.
    pub fn migrate(&mut self, ranks: Vec<u32>) {
        let springs = std::mem::take(self.take_springs_out());
        let (network, Engine { bodies, tracers, .. }) = (&self.network, &mut self.engine);
        let (ranks, mut parcels) = (ranks.split_at(bodies.len()), network.parcels());
        for spring in springs {
            let [one, other] =
                spring.ids().map(|id| bodies.index_of(id).map(|index| ranks.0[index] as usize));
            one.into_iter().chain(other.filter(|_| other != one)).for_each(|rank| parcels[rank].put(&spring));
        }
        let mut springs: Vec<ContactSpring> =
            network.exchange(parcels).into_iter().flat_map(Parcel::rest).collect();
        springs.sort_by_key(|spring| (spring.body, spring.partner));
        springs.dedup_by_key(|spring| (spring.body, spring.partner));
        self.springs.listed = Some(springs);

        for (home, ranks) in [(bodies, ranks.0), (tracers, ranks.1)] {
            let (mut bundles, mut gone) = (vec![Bundle::default(); network.size()], Vec::new());
            for (index, &rank) in
                ranks.iter().enumerate().filter(|&(_, &rank)| rank as usize != network.rank())
            {
                bundles[rank as usize].put(home.id(index), &home.read(index));
                gone.push(index);
            }
            home.remove_each(&gone);
            drop(gone);
            settle_in(home, network.exchange(bundles.into_iter().map(Bundle::seal).collect()));
        }
    }

    /// Chooses the ghosts: the neighbours that a finder gives, and the partner of every spring.
    fn invite_ghosts(&mut self, finder: Option<&Finder<'_, D>>) {
        let mut sent = vec![Vec::new(); self.network.size()];
        if let Some(finder) = finder {
            for body in (0..self.engine.bodies.len()).map(|index| self.engine.bodies.body(index)) {
                finder.ranks_near(widen(body.position), body.radius.to_f64(), &mut |rank| {
                    if sent[rank].last() != Some(&body.id) {
                        sent[rank].push(body.id);
                    }
                });
            }
        }
        let mut received = vec![Vec::new(); self.network.size()];
        self.send_ghosts(&sent, &mut received);

        // Few partners have moved out of reach since their last step, so all ranks can be asked for them.
        let bodies = &self.engine.bodies;
        let ends = self.springs.listed.iter().flatten().flat_map(ContactSpring::ids);
        let missing = self.network.gather(&ends.filter(|&id| bodies.index_of(id).is_none()).collect());
        if missing.iter().any(|ids| !ids.is_spent()) {
            let is_own = |id: &u32| {
                bodies.index_of(*id).is_some() && !received.iter().any(|ids| ids.binary_search(id).is_ok())
            };
            let mut more: Vec<Vec<u32>> =
                missing.into_iter().map(|ids| ids.rest().filter(is_own).collect()).collect();
            for (more, sent) in more.iter_mut().zip(&mut sent) {
                more.sort_unstable();
                more.dedup();
                sent.extend(&*more);
                sent.sort_unstable();
            }
            self.send_ghosts(&more, &mut received);
            received.iter_mut().for_each(|ids| ids.sort_unstable());
            let bodies = &self.engine.bodies;
            let is_whole =
                |spring: &ContactSpring| spring.ids().into_iter().all(|id| bodies.index_of(id).is_some());
            self.springs.listed.iter_mut().for_each(|springs| springs.retain(is_whole));
        }
        self.springs.are_doubtful = false;

        for id in sent.iter_mut().chain(&mut received).flatten() {
            *id = self.engine.bodies.count_before(*id) as u32;
        }
        let mut ghosts = received.concat();
        ghosts.sort_unstable();
        self.halo = Halo { ghosts, sent, received, cover: None };
    }

    /// Sends each rank the bodies with some ids, and notes the ids that came from each.
    fn send_ghosts(&mut self, ids: &[Vec<u32>], received: &mut [Vec<u32>]) {
        let bodies = &mut self.engine.bodies;
        let bundle = |ids: &Vec<u32>| {
            let mut bundle = Bundle::default();
            ids.iter().for_each(|&id| bundle.put(id, &bodies.read(bodies.count_before(id))));
            bundle.seal()
        };
        let bundles = self.network.exchange(ids.iter().map(bundle).collect());
        settle_in(bodies, bundles).into_iter().for_each(|(id, rank)| received[rank as usize].push(id));
    }
}

/// Puts the bodies of some bundles in their places. Returns their ids, each with the rank that it came from.
fn settle_in<T: Wired, const D: usize>(home: &mut Bodies<T, D>, mut bundles: Vec<Parcel>) -> Vec<(u32, u32)> {
    let arrivals = merge_bundles(&mut bundles);
    let places = home.make_places(arrivals.iter().map(|&(id, _)| id));
    for (&(_, rank), index) in arrivals.iter().zip(places) {
        let body: Body = bundles[rank as usize].take();
        home.write(index, &body);
        // Writing flushes tiny values, which in the middle of a step must stay.
        home.set_exactly(index, [body.position, body.velocity].map(narrow), Some(narrow(body.spin).0));
    }
    arrivals
}

fn widen<T: Wired, const D: usize>(vector: Vector<T, D>) -> Vector<f64, D> {
    Vector(vector.0.map(T::to_f64))
}

fn narrow<T: Wired, const D: usize>(vector: motes_core::glam::DVec3) -> Vector<T, D> {
    Vector::from_fn(|axis| T::constant(vector[axis]))
}
