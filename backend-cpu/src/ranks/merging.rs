//! Merging across ranks. Each group is first brought together on the rank of its lowest id, and merges there as it
//! would in one process.

use motes_core::Features;
use motes_core::backend::Broadphase;
use motes_core::merge::Groups;
use motes_core::pairs::PairSearch;
use motes_core::space::Space;
use motes_core::spin::Axial;

use super::share::Share;
use super::{Parcel, Wired};
use crate::Error;
use crate::engine::Engine;
use crate::workers::room;

impl<T: Wired, const D: usize> Share<T, D> {
    /// The members of each group of bodies that touch, as far as this rank can see it.
    pub fn groups(&mut self, space: Option<Space<T, D>>) -> Result<Vec<Vec<usize>>, Error> {
        let (Engine { bodies, near, links, .. }, mut found) = (&mut self.engine, Vec::new());
        near.enter(space);
        near.rebuild(bodies)?;
        let mut groups = Groups::new(room(links, bodies.len(), 0));
        near.pairs_in_any_order(bodies, |one, other| groups.join(one, other));
        groups.settle(|members| {
            found.push(members.clone().collect());
            members.first()
        });
        Ok(found)
    }

    /// Leaves no ghosts, and every group whole on one rank.
    pub fn bring_together(&mut self, groups: &[Vec<usize>]) {
        let (network, bodies) = (&self.network, &self.engine.bodies);
        // The lowest id that a body is known to be joined to, and the rank of that.
        let mut lowest: Vec<_> =
            (0..bodies.len()).map(|index| [bodies.id(index), network.rank() as u32]).collect();
        loop {
            let put = |lowest: &Vec<[u32; 2]>, index: usize, parcel: &mut Parcel| parcel.put(&lowest[index]);
            let take =
                |lowest: &mut Vec<[u32; 2]>, index: usize, parcel: &mut Parcel| lowest[index] = parcel.take();
            self.halo.spread((network, size_of::<[u32; 2]>()), &mut lowest, put, take);
            let mut changed = false;
            for members in groups {
                let least = members.iter().map(|&index| lowest[index]).fold([u32::MAX; 2], Ord::min);
                for &index in members.iter().filter(|&&index| !self.halo.is_ghost(index)) {
                    changed |= std::mem::replace(&mut lowest[index], least) != least;
                }
            }
            if !network.any(changed) {
                break;
            }
        }
        let tracers = std::iter::repeat_n(network.rank() as u32, self.engine.tracers.len());
        let ranks = self.own().indices().map(|index| lowest[index][1]).chain(tracers).collect();
        self.drop_ghosts();
        self.migrate(ranks);
    }

    /// Whether a survivor takes up angular momentum, which it does if any body spins.
    pub fn anything_spins(&mut self) -> bool {
        let bodies = &mut self.engine.bodies;
        let spins =
            bodies.spins().is_some() && (0..bodies.len()).any(|index| bodies.spin(index) != Axial::ZERO);
        let any = self.network.any(spins);
        if any {
            bodies.make_room_for(Features::SPIN);
        }
        any
    }
}
