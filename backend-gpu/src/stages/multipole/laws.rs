//! The solver's laws, printed for one order. Recording unrolls their loops over terms.

use motes_core::Number;
use motes_core::multipole::{self, Cell, Centering, Method, term_count};
use motes_core::pyramid::{Bounds, Summing};
use motes_core::space::separation;

use crate::law::{Float, Vector, structure};
use crate::shader::Shader;

structure!(Centering { bounds: Bounds<Float, D>, weight: Float, per_weight: Float, offset: Vector<D> });
structure!(Cell { center: Vector<D>, radius: Float, residue: Vector<D>, weight: Float });

pub fn declare<const D: usize>(shader: &mut Shader, method: &Method) {
    macro_rules! with_order {
        ($($order:literal)*) => {
            match (D, method.order) {
                $((2, $order) => expansions::<D, { term_count($order - 1, 2) }, { term_count($order, 2) }>(shader, method),)*
                $((3, $order) => expansions::<D, { term_count($order - 1, 3) }, { term_count($order, 3) }>(shader, method),)*
                (_, order) => unreachable!("no tolerance has order {order}"),
            }
        };
    }
    with_order!(4 5 6 7);

    shader.law("unless_subnormal", Float::unless_subnormal).law("larger", Float::larger);
    shader.law("start_centering", Centering::<Float, D>::new);
    shader.law("center_body", |mut sum: Centering<Float, D>, position: Vector<D>, weight: Float| {
        sum.add_body(position, Summing::<Float, D>::size_of(weight, method.signed));
        sum
    });
    shader.law("finish_centering", |sum: Centering<Float, D>| sum.finish());
    shader.law("center_halves", |bounds: Bounds<Float, D>, halves: [Cell<Float, D>; 2]| {
        Centering::of_halves(bounds, &halves)
    });
    shader.law("farther", |most: Float, cell: Cell<Float, D>, position: Vector<D>| {
        most.larger(cell.offset_of(position).length_squared())
    });
    shader
        .law("corner_squared", |cell: Cell<Float, D>, bounds: Bounds<Float, D>| cell.corner_squared(&bounds));
    shader.law("with_radius", Cell::<Float, D>::reaching).law("branch_size", multipole::size::<Float>);
    shader
        .law("net_field", |cell: Cell<Float, D>, monopole: Float| method.surface_field(&cell, monopole).net);
    shader.law("are_far", |one: Vector<D>, other: Vector<D>, reaches: [Float; 2]| {
        method.are_far(separation(one, other), reaches)
    });
}

/// The laws that take `M` moments or `L` local terms.
fn expansions<const D: usize, const M: usize, const L: usize>(shader: &mut Shader, method: &Method) {
    let work = || [Float::zero(); L];
    shader.law(
        "add_body",
        |mut sum: [Float; M], cell: Cell<Float, D>, position: Vector<D>, weight: Float| {
            multipole::add_body(&cell, cell.units(), (position, weight), &mut sum, &mut work());
            sum
        },
    );
    shader.law(
        "add_half",
        |mut sum: [Float; M], cell: Cell<Float, D>, half: Cell<Float, D>, mut its: [Float; M]| {
            multipole::add_half(method, &cell, &half, &mut its, &mut sum);
            sum
        },
    );
    shader.law("reach_of", |cell: Cell<Float, D>, moments: [Float; M], count: Float, ambient: Float| {
        method.reach(&cell, &moments, count, ambient)
    });
    shader.law(
        "interact",
        |mut sum: [Float; L], cell: Cell<Float, D>, source: Cell<Float, D>, mut its: [Float; M]| {
            multipole::interact(method, &cell, &source, &mut its, &mut sum, &mut work());
            sum
        },
    );
    shader.law(
        "add_parent",
        |mut sum: [Float; L], cell: Cell<Float, D>, parent: Cell<Float, D>, mut its: [Float; L]| {
            multipole::add_parent(method, &cell, &parent, &mut its, &mut sum);
            sum
        },
    );
    shader.law("field_at", |cell: Cell<Float, D>, position: Vector<D>, locals: [Float; L]| {
        multipole::field_at(method, &cell, cell.units()[0], position, &locals, &mut work())
    });
}
