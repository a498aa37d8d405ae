//! The shape that the [pyramid](crate::pyramid) and the [multipole](crate::multipole) solver share, built level by
//! level into flat storage.

use core::ops::Range;

use super::Full;
use crate::pyramid::{Bounds, Keying, split};
use crate::{Real, Record};

/// A place in the tree's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Keyed {
    key: u32,
    pub(super) index: u32,
}

impl Keyed {
    /// To fill storage with.
    pub const EMPTY: Self = Self { key: 0, index: 0 };
}

/// A cell's links, and what a solver keeps of it.
#[derive(Clone, Copy, Debug)]
pub struct Linked<C> {
    pub(super) first: u32,
    pub(super) count: u32,
    /// The lower half, with the upper one after it. Zero in a leaf.
    pub(super) lower: u32,
    /// Where a walk goes once it is done with this cell. Zero at the end.
    pub(super) next: u32,
    pub(super) own: C,
}

impl<C> Linked<C> {
    pub(super) const fn alone(own: C) -> Self {
        Self { first: 0, count: 0, lower: 0, next: 0, own }
    }

    pub(super) fn range(&self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }
}

pub(super) fn bounds<T: Real, const D: usize>(bodies: &[Record<T, D>], members: &[Keyed]) -> Bounds<T, D> {
    let point = |keyed: &Keyed| Bounds::point(bodies[keyed.index as usize].position);
    members[1..].iter().fold(point(&members[0]), |bounds, keyed| bounds.join(&point(keyed)))
}

/// The bodies that are no tracers, in id order. `storage` needs a place for each body.
#[inline(always)]
pub(super) fn list_massive<'a, T, const D: usize>(
    what: &'static str,
    bodies: &[Record<T, D>],
    storage: &'a mut [Keyed],
) -> Result<&'a mut [Keyed], Full> {
    let (order, mut count) = (Full::take(what, storage, bodies.len())?, 0);
    for (index, _) in (0..).zip(bodies).filter(|(_, body)| !body.tracer) {
        order[count] = Keyed { key: 0, index };
        count += 1;
    }
    Ok(&mut order[..count])
}

/// Sorts a [list](list_massive) of one or more bodies and links the cells. Returns how many there are.
#[inline(always)]
pub(super) fn shape<T: Real, const D: usize, C: Copy>(
    bodies: &[Record<T, D>],
    leaf: usize,
    order: &mut [Keyed],
    (what, nodes): (&'static str, &mut [Linked<C>]),
) -> Result<usize, Full> {
    let root = &mut Full::take(what, nodes, 1)?[0];
    *root = Linked { count: order.len() as u32, ..Linked::alone(root.own) };
    let (mut index, mut used) = (0, 1);
    while index < used {
        let node = nodes[index];
        let members = &mut order[node.range()];
        if members.len() > leaf {
            if members[0].key == members[members.len() - 1].key {
                key_again(bodies, members);
            }
            let below = split(members, |keyed| keyed.key) as u32;
            let halves = &mut Full::take(what, nodes, used + 2)?[used..];
            halves[0] = Linked { count: below, next: used as u32 + 1, ..node };
            halves[1] = Linked { first: node.first + below, count: node.count - below, ..node };
            nodes[index].lower = used as u32;
            used += 2;
        }
        index += 1;
    }
    Ok(used)
}

fn key_again<T: Real, const D: usize>(bodies: &[Record<T, D>], members: &mut [Keyed]) {
    let bounds = bounds(bodies, members);
    if !bounds.is_point() {
        let keying = Keying::new(&bounds);
        members.iter_mut().for_each(|keyed| keyed.key = keying.key(bodies[keyed.index as usize].position));
        members.sort_unstable();
    }
}
