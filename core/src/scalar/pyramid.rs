//! The [pyramid](crate::pyramid), built level by level into flat storage and walked without a stack.

use core::ops::Range;

use super::Full;
use crate::pyramid::{Bounds, Cell, CellReport, GROUP, Keying, LEAF, Summing, split};
use crate::{Mutual, Real, Record, SofteningLaw, Vector};

/// A place in the pyramid's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Keyed {
    key: u32,
    index: u32,
}

impl Keyed {
    /// To fill storage with.
    pub const EMPTY: Self = Self { key: 0, index: 0 };
}

/// A cell and its links.
#[derive(Clone, Copy, Debug)]
pub struct Node<T, const D: usize> {
    first: u32,
    count: u32,
    /// The lower half, with the upper one after it. Zero in a leaf.
    lower: u32,
    /// Where a walk goes once it is done with this cell. Zero at the end.
    next: u32,
    bounds: Bounds<T, D>,
    cell: Cell<T, D>,
}

impl<T: Real, const D: usize> Node<T, D> {
    /// To fill storage with.
    pub const EMPTY: Self = Self {
        first: 0,
        count: 0,
        lower: 0,
        next: 0,
        bounds: Bounds { min: Vector::ZERO, max: Vector::ZERO },
        cell: Cell::EMPTY,
    };

    fn range(&self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }
}

/// A pyramid over some bodies.
#[derive(Debug)]
pub struct Pyramid<'a, T, const D: usize> {
    force: &'a Mutual,
    bodies: &'a [Record<T, D>],
    order: &'a [Keyed],
    nodes: &'a [Node<T, D>],
}

impl<'a, T: Real, const D: usize> Pyramid<'a, T, D> {
    /// Builds it. `order` needs a place for each body, and `nodes` up to
    /// [`most_cells`](crate::pyramid::most_cells).
    pub fn build(
        force: &'a Mutual,
        bodies: &'a [Record<T, D>],
        order: &'a mut [Keyed],
        nodes: &'a mut [Node<T, D>],
    ) -> Result<Self, Full> {
        let order = Full::take("bodies in the pyramid", order, bodies.len())?;
        let used = if bodies.is_empty() { 0 } else { shape(bodies, order, nodes)? };
        let nodes = &mut nodes[..used];
        let signed = force.is_coulomb();
        for index in (0..used).rev() {
            let node = nodes[index];
            let mut sum;
            if node.lower == 0 {
                let members = &order[node.range()];
                let sources = || members.iter().map(|keyed| source(force, &bodies[keyed.index as usize]));
                let weight = sources()
                    .fold(T::ZERO, |sum, (_, weight)| sum + Summing::<T, D>::size_of(weight, signed));
                sum = Summing::new(bounds(bodies, members), weight);
                sources().for_each(|(position, weight)| sum.add_body(position, weight, signed));
            } else {
                let (lower, upper) = (&nodes[node.lower as usize], &nodes[node.lower as usize + 1]);
                sum = Summing::new(lower.bounds.join(&upper.bounds), lower.cell.weight + upper.cell.weight);
                [lower, upper].iter().for_each(|half| sum.add_cell(&half.cell, signed));
            }
            nodes[index].bounds = sum.bounds;
            nodes[index].cell = sum.finish(force.opening_angle(D), signed);
        }
        Ok(Self { force, bodies, order, nodes })
    }

    /// Visits the index of each body with the field there.
    pub fn fields(&self, softening: &impl SofteningLaw, mut visit: impl FnMut(usize, Vector<T, D>)) {
        self.walk(|group| {
            let is_group = group.count as usize <= GROUP;
            for keyed in if is_group { &self.order[group.range()] } else { &[] } {
                let index = keyed.index as usize;
                visit(index, self.field(softening, &group.bounds, self.bodies[index].position));
            }
            !is_group
        });
    }

    /// Visits the ids in sorted order, then the cells depth first.
    pub fn inspect(&self, order: &mut dyn FnMut(u32), cell: &mut dyn FnMut(&CellReport)) {
        self.order.iter().for_each(|keyed| order(self.bodies[keyed.index as usize].id));
        self.walk(|node| {
            cell(&CellReport::new(node.first, node.count, &node.bounds, &node.cell));
            true
        });
    }

    fn field(
        &self,
        softening: &impl SofteningLaw,
        group: &Bounds<T, D>,
        target: Vector<T, D>,
    ) -> Vector<T, D> {
        let (mut far, mut near) = (Vector::ZERO, Vector::ZERO);
        self.walk(|node| {
            if Cell::is_far(node.cell.center, node.cell.far_squared, group) {
                far += node.cell.pull(softening, self.force.is_coulomb(), target);
                return false;
            }
            for keyed in if node.lower == 0 { &self.order[node.range()] } else { &[] } {
                let (position, weight) = source(self.force, &self.bodies[keyed.index as usize]);
                near += Mutual::pull(softening, target, position, weight);
            }
            true
        });
        far + near
    }

    /// Visits cells depth first, and enters those for which `enter` says so.
    fn walk(&self, mut enter: impl FnMut(&Node<T, D>) -> bool) {
        let mut at = self.nodes.first();
        while let Some(node) = at {
            let next = if enter(node) && node.lower != 0 { node.lower } else { node.next };
            at = (next != 0).then(|| &self.nodes[next as usize]);
        }
    }
}

#[inline(always)]
pub(super) fn source<T: Real, const D: usize>(force: &Mutual, body: &Record<T, D>) -> (Vector<T, D>, T) {
    (body.position, force.weight(force.amount(body.mass, body.charge)))
}

fn bounds<T: Real, const D: usize>(bodies: &[Record<T, D>], members: &[Keyed]) -> Bounds<T, D> {
    let point = |keyed: &Keyed| Bounds::point(bodies[keyed.index as usize].position);
    members[1..].iter().fold(point(&members[0]), |bounds, keyed| bounds.join(&point(keyed)))
}

/// Sorts the bodies and links the cells. Returns how many there are.
fn shape<T: Real, const D: usize>(
    bodies: &[Record<T, D>],
    order: &mut [Keyed],
    nodes: &mut [Node<T, D>],
) -> Result<usize, Full> {
    const CELLS: &str = "cells of the pyramid";
    (0..).zip(order.iter_mut()).for_each(|(index, keyed)| *keyed = Keyed { key: 0, index });
    Full::take(CELLS, nodes, 1)?[0] = Node { count: bodies.len() as u32, ..Node::EMPTY };
    let (mut index, mut used) = (0, 1);
    while index < used {
        let node = nodes[index];
        let members = &mut order[node.range()];
        if members.len() > LEAF {
            if members[0].key == members[members.len() - 1].key {
                key_again(bodies, members);
            }
            let below = split(members, |keyed| keyed.key) as u32;
            let halves = &mut Full::take(CELLS, nodes, used + 2)?[used..];
            halves[0] = Node { count: below, next: used as u32 + 1, ..node };
            halves[1] = Node { first: node.first + below, count: node.count - below, ..node };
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
