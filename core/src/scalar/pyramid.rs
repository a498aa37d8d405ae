//! The [pyramid](crate::pyramid), walked without a stack.

use super::Full;
use super::forces::{Copies, of_copies, seen};
use super::tree::{Keyed, Linked, bounds, list_massive, shape};
use crate::pyramid::{Bounds, Cell, CellReport, GROUP, LEAF, Summing};
use crate::{Mutual, Real, Record, SofteningLaw, Vector};

/// A cell of the pyramid, and its links.
pub type Node<T, const D: usize> = Linked<Summed<T, D>>;

/// A cell's bounds and moments.
#[derive(Clone, Copy, Debug)]
pub struct Summed<T, const D: usize> {
    bounds: Bounds<T, D>,
    cell: Cell<T, D>,
}

impl<T: Real, const D: usize> Node<T, D> {
    /// To fill storage with.
    pub const EMPTY: Self =
        Self::alone(Summed { bounds: Bounds { min: Vector::ZERO, max: Vector::ZERO }, cell: Cell::EMPTY });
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
        let order = list_massive("bodies in the pyramid", bodies, order)?;
        let used =
            if order.is_empty() { 0 } else { shape(bodies, LEAF, order, ("cells of the pyramid", nodes))? };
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
                let (lower, upper) = (&nodes[node.lower as usize].own, &nodes[node.lower as usize + 1].own);
                sum = Summing::new(lower.bounds.join(&upper.bounds), lower.cell.weight + upper.cell.weight);
                [lower, upper].iter().for_each(|half| sum.add_cell(&half.cell, signed));
            }
            nodes[index].own =
                Summed { bounds: sum.bounds, cell: sum.finish(force.opening_angle(D), signed) };
        }
        Ok(Self { force, bodies, order, nodes })
    }

    /// Visits the index of each body with the field there.
    #[inline(always)]
    pub(super) fn fields(
        &self,
        softening: &impl SofteningLaw,
        copies: Copies<'_, T, D>,
        mut visit: impl FnMut(usize, Vector<T, D>),
    ) {
        self.walk(|group| {
            let is_group = group.count as usize <= GROUP;
            for keyed in if is_group { &self.order[group.range()] } else { &[] } {
                let index = keyed.index as usize;
                let (Bounds { min, max }, target) = (group.own.bounds, self.bodies[index].position);
                let field = |shift| {
                    self.field(
                        softening,
                        &Bounds { min: seen(min, shift), max: seen(max, shift) },
                        seen(target, shift),
                    )
                };
                visit(index, of_copies(copies, field));
            }
            !is_group
        });
    }

    /// Visits the ids in sorted order, then the cells depth first.
    pub fn inspect(&self, order: &mut dyn FnMut(u32), cell: &mut dyn FnMut(&CellReport)) {
        self.order.iter().for_each(|keyed| order(self.bodies[keyed.index as usize].id));
        self.walk(|node| {
            cell(&CellReport::new(node.first, node.count, &node.own.bounds, &node.own.cell));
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
            if Cell::is_far(node.own.cell.center, node.own.cell.far_squared, group) {
                far += node.own.cell.pull(softening, self.force.is_coulomb(), target);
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
