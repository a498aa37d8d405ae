//! The multipole solver on several ranks. A rank sums the moments of its own twigs, and then runs the usual passes over
//! one tree of those and its outline.

use motes_core::Vector;
use motes_core::multipole::{self, Centering, MOST_TERMS, Method, add_half};
use motes_core::pyramid::Bounds;
use motes_core::space::separation;

use super::moments::Cells;
use super::rows::{self, HEAD, Quad, pack, unpack};
use super::tree::Tree;
use super::{Input, Multipoles};
use crate::far::Source;
use crate::far::shape::Shape;
use crate::far::spread::outline::{Head, Inside, Outline, Twigs};
use crate::far::spread::top::Top;
use crate::ranks::{Network, Parcel, Wired};
use crate::workers::Workers;

/// A row of the outline has a cell's reach and then its extent, which take two quads each, and then its moments.
const EXTENT: usize = 2;
const MOMENTS: usize = 4;

/// A rank's own twigs. The first cells stand for their parents, of which only the ambient field is known.
#[derive(Debug, Default)]
pub(in crate::far) struct Forest<T, const D: usize> {
    tree: Tree,
    cells: Cells<T>,
    bodies: Vec<Quad<T>>,
}

/// A cell of the whole tree.
#[derive(Clone, Copy)]
enum Known {
    Outline(u32),
    Own(u32),
}

impl<T: Wired, const D: usize> Forest<T, D> {
    /// The field at each source of this rank's stretch, in the shape's order.
    pub fn fields(
        &mut self,
        (network, workers): (&Network, Workers),
        method: &Method,
        (top, sources, shape): (&Top, &[Source<T, D>], &Shape),
        (whole, outline): (&mut Multipoles<T, D>, &mut Outline<T>),
        fields: &mut [Vector<T, D>],
    ) {
        whole.dominant.set_apart_on_ranks((network, workers), (sources, shape.order()), &mut self.bodies);
        let roots = self.link(shape, method.leaf);
        let input = Input { workers, method, tree: &self.tree, bodies: &self.bodies };
        self.cells.sum_moments::<D>(input);
        let width = MOMENTS + self.cells.moments.width;
        outline.begin(network, top, (&Own::<T, D> { input, cells: &self.cells }, &roots), width);
        sum_top::<T, D>(method, top, outline);
        let ambients = reach_down::<T, D>(method, top, outline);
        for (&twig, inside) in top.twigs.iter().map(|twig| (twig, outline.insides[*twig])) {
            if let Inside::Own(number) = inside {
                self.cells.reaches.row_mut(number)[1][1] = ambients[twig];
            }
        }
        self.cells.find_reaches::<D>(input);
        let own = Own::<T, D> { input, cells: &self.cells };
        outline.complete(network, top, &own);
        if shape.bodies > 0 {
            own.join(outline, whole);
            whole.sum_pairs(workers, method, fields);
        }
        let first = top.twigs_of(network.rank()).next().map_or(0, |twig| twig.places.start);
        whole.dominant.add_on_ranks(network, input, first, fields);
    }

    /// Returns the root of each twig.
    fn link(&mut self, shape: &Shape, leaf: usize) -> Vec<u32> {
        // A cell is its count of bodies, and its place among the divisions.
        let roots: Vec<_> = shape.twigs.iter().map(|twig| (twig.bodies.len(), twig.bodies.start)).collect();
        let halves = |(count, place): (usize, usize)| {
            let below = (count > leaf).then(|| shape.divisions[place].lower_bodies as usize)?;
            Some([(below, place + 1), (count - below, place + below)])
        };
        self.tree.link_from(roots.len(), &roots, &halves, &mut |(count, _), _| count)
    }
}

/// Sums the moments of the top from those of its twigs. Each of its cells is too full to be measured by its bodies.
fn sum_top<T: Wired, const D: usize>(method: &Method, top: &Top, outline: &mut Outline<T>) {
    let terms = method.term_counts(D)[0];
    for (number, halves) in top.branches_upwards() {
        let rows = halves.map(|half| outline.row(half));
        let [lower, upper] =
            rows.map(|row| Bounds { min: unpack(row[EXTENT]).0, max: unpack(row[EXTENT + 1]).0 });
        let (bounds, cells) = (lower.join(&upper), rows.map(cell_of::<T, D>));
        let cell = Centering::of_halves(bounds, &cells);
        let cell = cell.reaching(cell.corner_squared(&bounds));
        let [mut moments, mut work] = [[T::ZERO; MOST_TERMS]; 2];
        for (row, half) in rows.iter().zip(&cells) {
            work[..terms].copy_from_slice(&moments_of(row)[..terms]);
            add_half(method, &cell, half, &mut work[..terms], &mut moments[..terms]);
        }
        let size = multipole::size(cell.radius, rows.map(|row| row[EXTENT][3]));
        let known =
            [(bounds.min, size), (bounds.max, size), (cell.center, cell.radius), (cell.residue, cell.weight)];
        let quads = known.map(|(vector, number)| pack(vector, number)).into_iter();
        let places = outline.row_mut(number)[EXTENT..].iter_mut();
        places
            .zip(quads.chain(moments.as_chunks().0.iter().copied()))
            .for_each(|(place, quad)| *place = quad);
    }
}

/// Finds the reach of each cell of the top. Returns the ambient field that each was handed.
fn reach_down<T: Wired, const D: usize>(method: &Method, top: &Top, outline: &mut Outline<T>) -> Vec<T> {
    let mut handed = vec![T::ZERO; top.cells.len()];
    for (number, branch) in top.cells.iter().enumerate() {
        let row = outline.row_mut(number);
        let (cell, moments, size) = (cell_of::<T, D>(row), moments_of(row), row[EXTENT][3]);
        let crowd = T::constant(multipole::crowd(branch.places.len() as u32).into());
        let reach = method.reach(&cell, moments, crowd, handed[number]);
        let ambient = handed[number].larger(method.surface_field(&cell, moments[0]).net);
        row[..EXTENT].copy_from_slice(&[pack(cell.center, reach), [size, ambient, size, size]]);
        branch.halves.into_iter().flatten().for_each(|half| handed[half] = ambient);
    }
    handed
}

fn cell_of<T: Wired, const D: usize>(row: &[Quad<T>]) -> multipole::Cell<T, D> {
    rows::cell([row[MOMENTS], row[MOMENTS + 1]])
}

fn moments_of<T>(row: &[Quad<T>]) -> &[T] {
    row[MOMENTS + HEAD..].as_flattened()
}

struct Own<'a, T, const D: usize> {
    input: Input<'a, T>,
    cells: &'a Cells<T>,
}

impl<T: Wired, const D: usize> Own<'_, T, D> {
    /// Lays out the twigs and the outline as one tree. A cell whose inside is unknown is far from all own cells that
    /// could open it, and stands there as a leaf with one body of no weight.
    fn join(&self, outline: &Outline<T>, whole: &mut Multipoles<T, D>) {
        let known = |number: u32| match outline.insides[number as usize] {
            Inside::Own(twig) => Known::Own(outline.roots[twig]),
            _ => Known::Outline(number),
        };
        let halves = |cell: Known| match cell {
            Known::Own(cell) => self.halves(cell).map(|halves| halves.map(Known::Own)),
            Known::Outline(number) => match outline.insides[number as usize] {
                Inside::Halves(halves) => Some(halves.map(known)),
                _ => None,
            },
        };
        let Multipoles { tree, bodies, cells, .. } = whole;
        let most = self.input.tree.leaves().end + outline.insides.len();
        cells.moments.reshape(most, self.cells.moments.width);
        cells.reaches.reshape(most, EXTENT);
        bodies.clear();
        let mut own = None;
        tree.link_from(0, &[known(0)], &halves, &mut |cell, place| {
            let before = bodies.len();
            let (reach, moments) = match cell {
                Known::Own(cell) => {
                    (self.cells.reaches.row(cell as usize), self.cells.moments.row(cell as usize))
                }
                Known::Outline(number) => {
                    (&outline.row(number as usize)[..EXTENT], &outline.row(number as usize)[MOMENTS..])
                }
            };
            cells.reaches.row_mut(place).copy_from_slice(reach);
            cells.moments.row_mut(place).copy_from_slice(moments);
            match (cell, halves(cell)) {
                (_, Some(_)) => {}
                (Known::Own(leaf), None) => {
                    bodies
                        .extend_from_slice(&self.input.bodies[self.input.tree.links[leaf as usize].bodies()]);
                    own.get_or_insert(place..place).end = place + 1;
                }
                (Known::Outline(number), None) => match outline.insides[number as usize] {
                    Inside::Bodies([first, count]) => {
                        bodies.extend_from_slice(&outline.bodies[first as usize..][..count as usize]);
                    }
                    _ => {
                        bodies.push(pack(unpack::<T, D>(reach[0]).0, T::ZERO));
                        cells.reaches.row_mut(place)[1][0] = T::ZERO;
                    }
                },
            }
            bodies.len() - before
        });
        tree.wanted = own.unwrap_or_default();
    }
}

impl<T: Wired, const D: usize> Twigs<T> for Own<'_, T, D> {
    fn halves(&self, cell: u32) -> Option<[u32; 2]> {
        let tree = self.input.tree;
        ((cell as usize) < tree.leaves().start).then(|| tree.links[cell as usize].halves)
    }

    fn halves_as_target(&self, cell: u32) -> Option<[u32; 2]> {
        self.halves(cell)
    }

    fn head(&self, cell: u32) -> Head<T> {
        let reach = self.cells.reaches.row(cell as usize);
        [reach[0], reach[1], self.cells.extents.row(cell as usize)[0]]
    }

    fn put_row(&self, cell: u32, parcel: &mut Parcel) {
        let Cells { moments, extents, reaches } = self.cells;
        [reaches, extents, moments]
            .iter()
            .flat_map(|rows| rows.row(cell as usize))
            .for_each(|quad| parcel.put(quad));
    }

    fn bodies(&self, leaf: u32) -> Vec<Quad<T>> {
        self.input.bodies[self.input.tree.links[leaf as usize].bodies()].into()
    }

    fn walks(&self) -> usize {
        1
    }

    fn opens(&self, _: usize, cells: [&Head<T>; 2], [target_has_halves, _]: [bool; 2]) -> [bool; 2] {
        let [(target, own_reach), (source, its_reach)] = cells.map(|head| unpack::<T, D>(head[0]));
        let [own_size, its_size] = cells.map(|head| head[1][0]);
        let is_near = !self.input.method.are_far(separation(target, source), [own_reach, its_reach]);
        [is_near && target_has_halves && own_size >= its_size, is_near && its_size >= own_size]
    }
}
