//! The [multipole](motes_core::multipole) solver. What is known of each cell lies in a [row](rows), and a kernel
//! transposes some rows to work on a cell in each lane.

mod dominant;
mod interact;
mod locals;
mod moments;
mod near;
pub(super) mod rows;
pub(super) mod spread;
mod tree;
mod walk;

use motes_core::Vector;
use motes_core::multipole::Method;

use super::Source;
use super::shape::Shape;
use crate::lanes::Scalar;
use crate::workers::Workers;
use rows::{Quad, Rows};

#[derive(Debug, Default)]
pub(super) struct Multipoles<T, const D: usize> {
    tree: tree::Tree,
    /// Each body's position and weight, in sorted order.
    bodies: Vec<Quad<T>>,
    dominant: dominant::Dominant<T, D>,
    cells: moments::Cells<T>,
    lists: walk::Lists,
    locals: Rows<T>,
    near: near::Near<T>,
}

/// What every pass reads.
#[derive(Clone, Copy)]
struct Input<'a, T> {
    workers: Workers,
    method: &'a Method,
    tree: &'a tree::Tree,
    bodies: &'a [Quad<T>],
}

impl<T: Scalar, const D: usize> Multipoles<T, D> {
    /// The field at each source, in the shape's order.
    pub fn fields(
        &mut self,
        workers: Workers,
        method: &Method,
        sources: &[Source<T, D>],
        shape: &Shape,
        fields: &mut [Vector<T, D>],
    ) {
        let Self { tree, bodies, dominant, cells, .. } = self;
        workers.join(
            || dominant.set_apart(workers, sources, shape.order(), bodies),
            || tree.link(shape, method.leaf),
        );
        let input = Input { workers, method, tree, bodies };
        cells.sum_moments::<D>(input);
        cells.find_reaches::<D>(input);
        self.sum_pairs(workers, method, fields);
        self.dominant.add(Input { workers, method, tree: &self.tree, bodies: &self.bodies }, fields);
    }

    /// The field of the tree at each body of the leaves that are wanted, once each cell has its moments and its reach.
    fn sum_pairs(&mut self, workers: Workers, method: &Method, fields: &mut [Vector<T, D>]) {
        let Self { tree, bodies, cells, lists, locals, near, .. } = self;
        let input = Input { workers, method, tree, bodies };
        lists.find::<T, D>(input, cells);
        // The far pairs come in small pieces, which fill the gaps between the near ones' large pieces.
        let (near, ()) = workers.join(
            || near.sum::<D>(input, lists),
            || {
                interact::sum::<T, D>(input, cells, lists, locals);
                locals::pass_down::<T, D>(input, cells, locals);
            },
        );
        locals::fields(input, cells, locals, near, fields);
    }
}
