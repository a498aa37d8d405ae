//! The far pairs. Each lane has a target, which keeps its local expansion there while it goes through its list. Then
//! the lane takes the next target, so only the sources have to be transposed.

use motes_core::Number;
use motes_core::multipole::{MOST_TERMS, interact};
use rayon::prelude::*;

use super::Input;
use super::moments::Cells;
use super::rows::{self, HEAD, Quad, Rows, Terms, View};
use super::walk::Lists;
use crate::abreast::Abreast;
use crate::instructions::on_lanes;
use crate::lanes::{Lanes, Scalar, WIDEST};

type Four<L> = Abreast<Abreast<L>>;

#[inline(always)]
fn quarter<L>(number: &mut Four<L>, part: usize) -> &mut L {
    number.half_mut(part & 2 != 0).half_mut(part & 1 != 0)
}

/// Lanes fall idle as a piece ends, so a piece has many cells for each.
const FEWEST_CELLS: usize = 384;

/// Leaves in `locals` each cell's sum over its far cells.
pub(super) fn sum<T: Scalar, const D: usize>(
    input: Input<'_, T>,
    cells: &Cells<T>,
    lists: &Lists,
    locals: &mut Rows<T>,
) {
    let (workers, count) = (input.workers, input.tree.leaves().end);
    let width = input.method.term_counts(D)[1].div_ceil(4);
    let piece = (count / (8 * workers.threads)).clamp(FEWEST_CELLS, 8 * FEWEST_CELLS);
    workers.each(
        locals.reshape(count, width).par_chunks_mut(piece * width).enumerate(),
        |(number, locals)| {
            let targets = Targets { lists, first: number * piece, taken: 0, locals, width };
            on_lanes!(workers.unit, sum_piece::<T, D>(input, cells.moments.view(), targets));
        },
    );
}

struct Targets<'a, T> {
    lists: &'a Lists,
    first: usize,
    taken: usize,
    locals: &'a mut [Quad<T>],
    width: usize,
}

impl<'a, T: Scalar> Targets<'a, T> {
    #[inline(always)]
    fn row(&mut self, cell: usize) -> &mut [T] {
        self.locals[(cell - self.first) * self.width..][..self.width].as_flattened_mut()
    }

    /// The next that has far cells, and those cells.
    #[inline(always)]
    fn take(&mut self) -> Option<(usize, &'a [u32])> {
        while self.taken * self.width < self.locals.len() {
            let cell = self.first + self.taken;
            self.taken += 1;
            match self.lists.far(cell) {
                [] => self.row(cell).fill(T::ZERO),
                far => return Some((cell, far)),
            }
        }
        None
    }
}

#[inline(always)]
fn value<L: Lanes>(number: &mut Four<L>, lane: usize) -> &mut L::Real {
    &mut quarter(number, lane / L::WIDTH).values()[lane % L::WIDTH]
}

#[inline(always)]
fn sum_piece<L: Lanes<Real = T>, T: Scalar, const D: usize>(
    Input { method, .. }: Input<'_, T>,
    rows: View<'_, T>,
    mut targets: Targets<'_, T>,
) {
    let [moment_count, local_count] = method.term_counts(D);
    let [mut moments, mut locals, mut work]: [Terms<Four<L>>; 3] = [[Four::zero(); MOST_TERMS]; 3];
    let [mut target, mut source] = [[[Four::<L>::zero(); 4]; HEAD]; 2];
    let mut lanes: [Option<(usize, &[u32])>; 4 * WIDEST] = [None; 4 * WIDEST];
    // An idle lane keeps its last source, and its sums are never read.
    let mut sources = [0; 4 * WIDEST];
    // Gravity reads neither a monopole nor a dipole.
    let unread = if method.signed { 0 } else { (1 + D) / 4 };
    loop {
        let mut busy = false;
        for (lane, held) in lanes[..4 * L::WIDTH].iter_mut().enumerate() {
            if let Some((cell, [])) = *held {
                for (kept, local) in targets.row(cell).iter_mut().zip(&mut locals) {
                    *kept = std::mem::replace(value(local, lane), T::ZERO);
                }
                *held = None;
            }
            if held.is_none() {
                *held = targets.take();
                let Some((cell, _)) = *held else { continue };
                for (number, &own) in target.as_flattened_mut().iter_mut().zip(rows.row(cell).as_flattened())
                {
                    *value(number, lane) = own;
                }
            }
            if let Some((_, far)) = held {
                sources[lane] = far[0] as usize;
                *far = &far[1..];
                busy = true;
            }
        }
        if !busy {
            return;
        }
        for part in 0..4 {
            let picked = rows.pick::<L>(|lane| sources[part * L::WIDTH + lane]);
            for quad in 0..HEAD {
                spread(picked.quad(quad), &mut source[quad], part);
            }
            for (quad, moments) in (HEAD..rows.width).zip(moments.as_chunks_mut().0).skip(unread) {
                spread(picked.quad(quad), moments, part);
            }
        }
        let (target, source) = (rows::cell::<_, D>(target), rows::cell(source));
        interact(
            method,
            &target,
            &source,
            &mut moments[..moment_count],
            &mut locals[..local_count],
            &mut work,
        );
    }
}

#[inline(always)]
fn spread<L: Lanes>(quad: Quad<L>, wide: &mut Quad<Four<L>>, part: usize) {
    for at in 0..4 {
        *quarter(&mut wide[at], part) = quad[at];
    }
}
