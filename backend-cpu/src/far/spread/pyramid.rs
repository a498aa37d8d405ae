//! The pyramid on several ranks. The outline is laid out behind a rank's own twigs, and the usual walk goes over both.

use motes_core::pyramid::{Bounds, Cell, GROUP, LEAF, Summing};
use motes_core::{Mutual, Vector};

use super::outline::{Head, Inside, Outline, Twigs};
use super::top::Top;
use crate::far::Source;
use crate::far::build::{Link, Pyramid};
use crate::far::multipole::rows::{Quad, pack, unpack};
use crate::far::shape::Shape;
use crate::ranks::{Network, Parcel, Wired};
use crate::workers::Workers;

/// The cells of a [`signpost`].
const SIGNPOST: usize = 2;

/// Builds this rank's twigs, and fetches the rest of what their groups open.
pub(super) fn build<T: Wired, const D: usize>(
    (network, workers): (&Network, Workers),
    (top, sources, shape): (&Top, &[Source<T, D>], &Shape),
    (force, shifts): (&Mutual, &[Vector<T, D>]),
    (pyramid, outline): (&mut Pyramid<T, D>, &mut Outline<T>),
) {
    pyramid.build(SIGNPOST, workers, sources, shape, force);
    let roots = shape
        .twigs
        .iter()
        .scan(SIGNPOST, |next, twig| Some(std::mem::replace(next, *next + twig.cells) as u32));
    let roots: Vec<_> = roots.collect();
    let twigs = Own { pyramid, shifts };
    outline.begin(network, top, (&twigs, &roots), 4 + D);
    let (signed, theta) = (force.is_coulomb(), force.opening_angle(D));
    for (number, halves) in top.branches_upwards() {
        let [(lower, lower_bounds), (upper, upper_bounds)] =
            halves.map(|half| of_row::<T, D>(outline.row(half)));
        let mut sum = Summing::new(lower_bounds.join(&upper_bounds), lower.weight + upper.weight);
        [lower, upper].iter().for_each(|half| sum.add_cell(half, signed));
        let quads = row(&sum.finish(theta, signed), &sum.bounds);
        outline.row_mut(number).iter_mut().zip(quads).for_each(|(place, quad)| *place = quad);
    }
    outline.complete(network, top, &twigs);

    pyramid.links.truncate(SIGNPOST + shape.cells);
    pyramid.cells.truncate(SIGNPOST + shape.cells);
    pyramid.sources.truncate(shape.bodies);
    let root = signpost(pyramid.links.len() as u32);
    pyramid.links[..SIGNPOST].copy_from_slice(&root);
    lay_out(outline, 0, pyramid);
    pyramid.sources.extend([Source::NONE; LEAF]);
}

/// A cell that is never far, whose lower half is empty and whose upper half is somewhere else. It adds nothing to a
/// sum, and lets a twig stay where it is, though a lower half has to follow its parent.
fn signpost<T: Wired, const D: usize>(upper: u32) -> [Link<T, D>; SIGNPOST] {
    let empty =
        Link { center: Vector::ZERO, far_squared: T::constant(f64::INFINITY), upper: 0, first: 0, count: 0 };
    [Link { upper, ..empty }, empty]
}

fn lay_out<T: Wired, const D: usize>(outline: &Outline<T>, number: u32, pyramid: &mut Pyramid<T, D>) {
    let (inside, place) = (outline.insides[number as usize], pyramid.links.len());
    if let Inside::Own(twig) = inside {
        pyramid.links.extend(signpost(outline.roots[twig]));
        return pyramid.cells.extend([Cell::EMPTY; SIGNPOST]);
    }
    let (cell, _) = of_row(outline.row(number as usize));
    pyramid.links.push(Link {
        center: cell.center,
        far_squared: cell.far_squared,
        upper: 0,
        first: 0,
        count: 0,
    });
    pyramid.cells.push(cell);
    match inside {
        Inside::Halves([lower, upper]) => {
            lay_out(outline, lower, pyramid);
            pyramid.links[place].upper = pyramid.links.len() as u32;
            lay_out(outline, upper, pyramid);
        }
        Inside::Bodies([first, count]) => {
            (pyramid.links[place].first, pyramid.links[place].count) = (pyramid.sources.len() as u32, count);
            let bodies = outline.bodies[first as usize..][..count as usize].iter().map(|&body| unpack(body));
            pyramid.sources.extend(bodies.map(|(position, weight)| Source { position, weight }));
        }
        Inside::Own(_) | Inside::Elsewhere { .. } => {}
    }
}

fn head<T: Wired, const D: usize>(cell: &Cell<T, D>, bounds: &Bounds<T, D>) -> Head<T> {
    [pack(cell.center, cell.far_squared), pack(bounds.min, cell.weight), pack(bounds.max, cell.net)]
}

fn row<T: Wired, const D: usize>(
    cell: &Cell<T, D>,
    bounds: &Bounds<T, D>,
) -> impl Iterator<Item = Quad<T>> + use<T, D> {
    let moments = cell.second.map(|second| pack(second, T::ZERO));
    head(cell, bounds).into_iter().chain([pack(cell.dipole, cell.half_trace)]).chain(moments)
}

fn of_row<T: Wired, const D: usize>(row: &[Quad<T>]) -> (Cell<T, D>, Bounds<T, D>) {
    let [(center, far_squared), (min, weight), (max, net), (dipole, half_trace)] =
        std::array::from_fn(|quad| unpack(row[quad]));
    let second = std::array::from_fn(|axis| unpack(row[4 + axis]).0);
    (Cell { center, far_squared, weight, net, dipole, second, half_trace }, Bounds { min, max })
}

struct Own<'a, T, const D: usize> {
    pyramid: &'a Pyramid<T, D>,
    shifts: &'a [Vector<T, D>],
}

impl<T: Wired, const D: usize> Twigs<T> for Own<'_, T, D> {
    fn halves(&self, cell: u32) -> Option<[u32; 2]> {
        let upper = self.pyramid.links[cell as usize].upper;
        (upper != 0).then_some([cell + 1, upper])
    }

    fn halves_as_target(&self, cell: u32) -> Option<[u32; 2]> {
        self.halves(cell).filter(|_| self.pyramid.links[cell as usize].count as usize > GROUP)
    }

    fn head(&self, cell: u32) -> Head<T> {
        head(&self.pyramid.cells[cell as usize], &self.pyramid.bounds[cell as usize])
    }

    fn put_row(&self, cell: u32, parcel: &mut Parcel) {
        row(&self.pyramid.cells[cell as usize], &self.pyramid.bounds[cell as usize])
            .for_each(|quad| parcel.put(&quad));
    }

    fn bodies(&self, leaf: u32) -> Vec<Quad<T>> {
        let sources = &self.pyramid.sources[self.pyramid.links[leaf as usize].bodies()];
        sources.iter().map(|source| pack(source.position, source.weight)).collect()
    }

    fn walks(&self) -> usize {
        self.shifts.len().max(1)
    }

    /// What is far from a cell's bounds is far from each group in it, as rounding keeps the order of numbers.
    fn opens(&self, walk: usize, [target, source]: [&Head<T>; 2], have_halves: [bool; 2]) -> [bool; 2] {
        let shift = self.shifts.get(walk).copied().unwrap_or(Vector::ZERO);
        let [min, max] = [1, 2].map(|corner| unpack::<T, D>(target[corner]).0 - shift);
        let (center, far_squared) = unpack(source[0]);
        if Cell::is_far(center, far_squared, &Bounds { min, max }) {
            return [false; 2];
        }
        let opens_target = have_halves[0] && (!have_halves[1] || (max - min).length_squared() > far_squared);
        [opens_target, !opens_target]
    }
}
