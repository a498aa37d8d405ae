//! Gives the solids of an island velocities along one axis at which no link closes.

use super::law::{self, Blow, Pool, Range};
use super::mover::NONE;
use super::{Impact, Island, Mover, Pair};
use crate::Real;

/// The one behind and the one ahead, for each link on an axis.
fn links<T: Real>(pairs: &[Pair<T>], axis: usize) -> impl DoubleEndedIterator<Item = (usize, usize)> + Clone {
    pairs.iter().filter(move |pair| pair.linked && usize::from(pair.axis) == axis).map(Pair::ends)
}

/// The root of a mover's pool in a union-find, with path halving. The root holds the pool.
fn root<T, const D: usize>(movers: &mut [Mover<T, D>], mut index: usize) -> usize {
    while movers[index].pooled_with != NONE {
        let next = movers[index].pooled_with as usize;
        if movers[next].pooled_with != NONE {
            movers[index].pooled_with = movers[next].pooled_with;
        }
        index = next;
    }
    index
}

fn pooled_velocity<T: Real, const D: usize>(movers: &mut [Mover<T, D>], index: usize) -> T {
    let root = root(movers, index);
    movers[root].pool.velocity(&movers[index].range)
}

impl<T: Real, const D: usize> Island<'_, T, D> {
    /// Says whether there was a bounce, which needs `lively`.
    pub(super) fn settle(&mut self, axis: usize, lively: bool) -> bool {
        let mut fastest = Blow { speed: T::ZERO, hard: false };
        self.blows(axis, |_, _, blow| {
            if blow.speed > fastest.speed {
                fastest = blow;
            }
        });
        if fastest.speed == T::ZERO {
            return false;
        }
        self.find_ranges(axis);
        self.join_pools(axis);
        let bounce = lively && fastest.hard;
        for &member in self.members {
            let settled = pooled_velocity(self.movers, member as usize);
            let mover = &mut self.movers[member as usize];
            let before = mover.now.velocity[axis];
            mover.now.velocity[axis] = settled;
            if bounce && !mover.fixed {
                mover.now.velocity[axis] = law::rebound(before, settled, self.setting.restitution);
            } else if settled != before {
                mover.kick[axis] = T::ZERO;
            }
        }
        bounce
    }

    pub(super) fn report(&self, axis: usize, time: f64, observe: &mut dyn FnMut(Impact)) {
        self.blows(axis, |behind, ahead, blow| {
            if blow.hard {
                let (behind, ahead) = (behind.map(|mover| mover.id), ahead.map(|mover| mover.id));
                observe(Impact { behind, ahead, axis, speed: blow.speed.to_f64(), time });
            }
        });
    }

    /// Visits each link, then each solid at an edge of the arena, which is `None`.
    fn blows(&self, axis: usize, mut visit: impl FnMut(Option<&Mover<T, D>>, Option<&Mover<T, D>>, Blow<T>)) {
        let mut between = |behind: Option<&Mover<T, D>>, ahead: Option<&Mover<T, D>>| {
            let [one, other] = [behind, ahead].map(|mover| {
                mover.map_or((T::ZERO, T::ZERO), |mover| (mover.now.velocity[axis], mover.kick[axis]))
            });
            visit(behind, ahead, Blow::new((one.0, other.0), (one.1, other.1), self.setting.soft_steps));
        };
        for (behind, ahead) in links(self.pairs, axis) {
            between(Some(&self.movers[behind]), Some(&self.movers[ahead]));
        }
        for &member in self.members {
            let (edges, mover) = (self.edges(member as usize, axis), Some(&self.movers[member as usize]));
            if edges.at_min {
                between(None, mover);
            }
            if edges.at_max {
                between(mover, None);
            }
        }
    }

    fn find_ranges(&mut self, axis: usize) {
        for &member in self.members {
            let edges = self.edges(member as usize, axis);
            let mover = &mut self.movers[member as usize];
            mover.range = Range::new(&edges, mover.fixed, mover.launch.velocity[axis]);
        }
        self.spread_ranges(axis);
        for &member in self.members {
            let mover = &mut self.movers[member as usize];
            if mover.fixed {
                let headway = mover.range.limit(mover.launch.velocity[axis]);
                mover.range = Range { least: headway, most: headway };
            }
        }
        self.spread_ranges(axis);
    }

    /// The result is the same in any order, and a wall's range never changes. Going there and back settles
    /// a stack in one pass, whichever way its ids run.
    fn spread_ranges(&mut self, axis: usize) {
        let (links, mut changed) = (links(self.pairs, axis), true);
        while core::mem::take(&mut changed) {
            for (behind, ahead) in links.clone().chain(links.clone().rev()) {
                let (rear, front) = (self.movers[behind].range, self.movers[ahead].range);
                if rear.least > front.least {
                    self.movers[ahead].range.least = rear.least;
                    changed = true;
                }
                if front.most < rear.most {
                    self.movers[behind].range.most = front.most;
                    changed = true;
                }
            }
        }
    }

    /// The ranges see to it that no link closes within a pool, or at a fixed solid.
    fn join_pools(&mut self, axis: usize) {
        let movers = &mut *self.movers;
        for &member in self.members {
            let mover = &mut movers[member as usize];
            mover.pooled_with = NONE;
            mover.pool = Pool { mass: mover.mass, mean: mover.now.velocity[axis], range: mover.range };
        }
        let closing = |movers: &mut [Mover<T, D>], (behind, ahead)| {
            Blow::closing(pooled_velocity(movers, behind), pooled_velocity(movers, ahead))
        };
        loop {
            let fastest =
                links(self.pairs, axis).fold(T::ZERO, |fastest, link| closing(movers, link).larger(fastest));
            if fastest == T::ZERO {
                return;
            }
            for link in links(self.pairs, axis) {
                if law::about_as_fast(closing(movers, link), fastest) {
                    let (behind, ahead) = (root(movers, link.0), root(movers, link.1));
                    movers[behind].pool = movers[behind].pool.join(&movers[ahead].pool);
                    movers[ahead].pooled_with = behind as u32;
                }
            }
        }
    }
}
