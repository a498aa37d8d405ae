//! The contracts of [`Broadphase`] and [`PairSearch`], in two dimensions.

use std::collections::BTreeSet;
use std::fmt::Debug;

use motes_core::Body;
use motes_core::backend::Broadphase;
use motes_core::pairs::PairSearch;

type Pair = (usize, usize);

/// Shows a rig each of several worlds a few times, as its bodies move a little and then a lot. Worlds differ in
/// how many bodies they have.
fn each_frame(mut visit: impl FnMut(&[Body], &BTreeSet<Pair>)) {
    for (count, side) in [(0, 1.0), (1, 1.0), (700, 32.0), (400, 1.0)] {
        let mut bodies = crate::crowd(count, side);
        for time in [0.0, 1.0 / 64.0, 1.0 / 64.0, 4.0] {
            bodies.iter_mut().for_each(|body| body.position += body.velocity * time);
            let all = (0..bodies.len()).flat_map(|a| (0..bodies.len()).map(move |b| (a, b)));
            let touch = |a: &Body, b: &Body| a.position.distance(b.position) < a.radius + b.radius;
            visit(&bodies, &all.filter(|&(a, b)| a != b && touch(&bodies[a], &bodies[b])).collect());
        }
    }
}

/// What a broadphase that takes a callback proposes, once it has caught up.
pub fn proposals<B>(broadphase: &mut B, bodies: &B::Bodies) -> Vec<Pair>
where
    B: for<'p> Broadphase<Pairs<'p> = dyn FnMut(usize, usize) + 'p, Error: Debug>,
{
    let mut pairs = Vec::new();
    broadphase.rebuild(bodies).expect("there is room");
    broadphase.propose(bodies, &mut |body, partner| pairs.push((body, partner))).expect("there is room");
    pairs
}

/// Holds a broadphase to its contract. `rig` loads the bodies, and returns the index of each with that of each
/// partner, in the order proposed.
pub fn check(mut rig: impl FnMut(&[Body]) -> Vec<Pair>) {
    each_frame(|bodies, touching| {
        let mut proposed = rig(bodies);
        proposed.sort_by_key(|&(body, _)| body);
        assert!(proposed.is_sorted_by(|a, b| a < b), "a body's partners repeat or are out of order");
        assert!(proposed.iter().all(|(body, partner)| body != partner), "a body is its own partner");
        let missed = touching.iter().find(|pair| proposed.binary_search(pair).is_err());
        assert_eq!(missed, None, "a pair that touches is missed, among {} bodies", bodies.len());
    });
}

/// What a [`PairSearch`] has to find in one world.
#[derive(Debug)]
pub struct Expected<'a> {
    bodies: &'a [Body],
    touching: &'a BTreeSet<Pair>,
}

impl Expected<'_> {
    /// Asks for the pairs in each way.
    pub fn run<S: PairSearch<Error: Debug>>(&self, search: &mut S, bodies: &S::Bodies) {
        search.rebuild(bodies).expect("there is room");
        let mut found = BTreeSet::new();
        search.pairs_in_any_order(bodies, |a, b| found.extend([(a, b), (b, a)]));
        assert_eq!(&found, self.touching, "in any order");

        found.clear();
        for index in 0..self.bodies.len() {
            search.partners_in_any_order(bodies, index, |partner| found.extend([(index, partner)]));
        }
        assert!(found.is_subset(self.touching), "a partner does not touch");
        let missed =
            self.touching.difference(&found).find(|&&(a, b)| self.bodies[b].radius >= self.bodies[a].radius);
        assert_eq!(missed, None, "a partner is missed");

        let (mut listed, mut batch) = (Vec::new(), [[0; 2]; 21]);
        let mut count = batch.len();
        while count == batch.len() {
            count = search.pairs_after(bodies, batch[count - 1], &mut batch).expect("there is room");
            listed.extend(batch[..count].iter().map(|&[a, b]| (a as usize, b as usize)));
        }
        assert!(listed.iter().eq(self.touching.iter().filter(|(a, b)| a < b)), "in ascending order");
    }
}

/// Holds a [`PairSearch`] to its contract. `rig` loads the bodies, and [runs](Expected::run) the test.
pub fn check_search(mut rig: impl FnMut(&[Body], &Expected<'_>)) {
    each_frame(|bodies, touching| rig(bodies, &Expected { bodies, touching }));
}
