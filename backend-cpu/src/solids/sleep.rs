//! Resolves a large island while its solids at rest sleep, so that a round costs only what moves in it.
//!
//! The bits are those of [`Island::resolve`]. A round changes nothing in a solid at rest that no chain of links joins
//! to a moving one, and finds the same for a pair of them as it did before.

use motes_core::Real;
use motes_core::solids::{Impact, Island, Pair};

/// Smaller islands are not worth the bookkeeping.
pub(super) const WORTH_SLEEPING: usize = 24;

#[derive(Debug, Default)]
pub(super) struct Sleep<T> {
    /// Each member with the index of each of its pairs, sorted.
    incidence: Vec<(u32, u32)>,
    /// By mover: where its entries start. Only members have any.
    starts: Vec<u32>,
    /// By mover.
    is_awake: Vec<bool>,
    awake: Vec<u32>,
    /// The pairs that have an end awake, by index, and a copy of them for the core to work on.
    chosen: Vec<u32>,
    pairs: Vec<Pair<T>>,
}

impl<T: Real> Sleep<T> {
    /// The members are consecutive movers, and the walls come after them.
    pub fn resolve<const D: usize>(
        &mut self,
        island: &mut Island<'_, T, D>,
        mut observe: Option<&mut (dyn FnMut(Impact) + '_)>,
    ) -> bool {
        self.wake_all(island);
        let mut rounds = island.begin();
        while rounds.go_on() {
            if !rounds.cornered() {
                self.on_awake(island, |part| part.link());
                self.awake.retain(|&member| {
                    let stays = !island.movers[member as usize].is_at_rest();
                    self.is_awake[(member - island.members[0]) as usize] = stays;
                    stays
                });
            }
            self.wake_linked(island);
            self.on_awake(island, |part| part.round(&mut rounds, observe.as_deref_mut()));
        }
        island.finish(&rounds)
    }

    fn wake_all<const D: usize>(&mut self, island: &Island<'_, T, D>) {
        let (first, count) = (island.members[0], island.members.len() as u32);
        self.incidence.clear();
        for (index, pair) in (0..).zip(&*island.pairs) {
            let ends = pair.movers.into_iter().map(|mover| mover - first);
            self.incidence.extend(ends.filter(|&member| member < count).map(|member| (member, index)));
        }
        self.incidence.sort_unstable();
        self.starts.clear();
        self.starts.extend(
            (0..=count).map(|member| self.incidence.partition_point(|entry| entry.0 < member) as u32),
        );
        self.is_awake.clear();
        self.is_awake.resize(count as usize, true);
        self.awake.clear();
        self.awake.extend(island.members);
    }

    /// Where in `incidence` a member's pairs are.
    fn entries(&self, member: u32) -> std::ops::Range<usize> {
        self.starts[member as usize] as usize..self.starts[member as usize + 1] as usize
    }

    fn wake_linked<const D: usize>(&mut self, island: &Island<'_, T, D>) {
        let (first, mut next) = (island.members[0], 0);
        while self.awake.len() < island.members.len()
            && let Some(&member) = self.awake.get(next)
        {
            for entry in self.entries(member - first) {
                let pair = &island.pairs[self.incidence[entry].1 as usize];
                for end in pair.movers.into_iter().filter(|_| pair.is_linked()) {
                    if let Some(is_awake @ false) = self.is_awake.get_mut((end - first) as usize) {
                        *is_awake = true;
                        self.awake.push(end);
                    }
                }
            }
            next += 1;
        }
    }

    /// Does some work on the part of the island that is awake, or on all of it if that costs no more.
    fn on_awake<const D: usize>(
        &mut self,
        island: &mut Island<'_, T, D>,
        work: impl FnOnce(&mut Island<'_, T, D>),
    ) {
        if 2 * self.awake.len() > island.members.len() {
            return work(island);
        }
        self.awake.sort_unstable();
        self.chosen.clear();
        for &member in &self.awake {
            let entries = self.entries(member - island.members[0]);
            self.chosen.extend(self.incidence[entries].iter().map(|entry| entry.1));
        }
        self.chosen.sort_unstable();
        self.chosen.dedup();
        self.pairs.clear();
        self.pairs.extend(self.chosen.iter().map(|&index| island.pairs[index as usize]));
        work(&mut Island {
            movers: island.movers,
            members: &self.awake,
            pairs: &mut self.pairs,
            setting: island.setting,
        });
        self.chosen.iter().zip(&self.pairs).for_each(|(&index, &pair)| island.pairs[index as usize] = pair);
    }
}
