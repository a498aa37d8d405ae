//! The structures inside the engine, for showing to people. None of this feeds a run.

use std::collections::{BTreeMap, BTreeSet};

use motes_core::glam::DVec3;
use motes_core::grid::{self, LEVELS, Lattice};
use motes_core::{Body, CustomForces, Solids, Vector};

use super::Simulation;
use crate::settings::mutual_forces;
use crate::{Error, State};

/// A cell of one of the engine's structures.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cell {
    /// The corner with the least coordinates.
    pub min: DVec3,
    /// The opposite corner.
    pub max: DVec3,
    /// In a pyramid or a hash, 0 is the coarsest. Among bins, 0 is the finest.
    pub level: usize,
}

impl<U: CustomForces> Simulation<U> {
    /// The cells of the pyramid (the Barnes-Hut tree) for the first gravity or Coulomb force, each before
    /// those inside it. There are none without such a force.
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Self#errors).
    pub fn pyramid_cells(&mut self) -> Result<Vec<Cell>, Error> {
        self.intact()?;
        let (mut cells, mut ends) = (Vec::new(), Vec::new());
        if let Some(force) = mutual_forces(&self.settings.forces).next() {
            self.engine.pyramid(force, &mut |cell| {
                ends.retain(|&end| end > cell.first);
                cells.push(Cell { min: cell.min, max: cell.max, level: ends.len() });
                ends.push(cell.first + cell.count);
            })?;
        }
        Ok(cells)
    }

    /// Brings a drawing up to date. On the GPU backend with the drawing's own
    /// [device](crate::Hardware::shared_device), it points at the simulation's buffers and no body is touched.
    /// Otherwise it takes one upload.
    ///
    /// # Errors
    ///
    /// If the [bodies cannot be read](Self#errors), or are more than the drawing's device can hold.
    #[cfg(feature = "wgpu-30")]
    pub fn draw(&mut self, drawing: &mut crate::wgpu_30::Drawing) -> Result<(), Error> {
        self.intact()?;
        if self.engine.as_gpu().is_some_and(|gpu| drawing.borrow_from(gpu)) {
            return Ok(());
        }
        let failed = |error| Error::run(format!("cannot draw the bodies: {error}"));
        drawing.upload(self.body_count(), |visit| self.engine.read(visit), failed)
    }
}

/// What the spatial hash offers to a body that looks for partners.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct HashSearch {
    /// The cells round the body.
    pub cells: Vec<Cell>,
    /// The occupied cells elsewhere that share a bucket with one of those.
    pub unrelated: Vec<Cell>,
    /// The places in the state's list of the bodies in the first kind of cell.
    pub neighbours: Vec<usize>,
    /// Those of the bodies in the second kind, which only the test of distance rejects.
    pub impostors: Vec<usize>,
}

impl HashSearch {
    /// Searches the cells next to a point, on each level, in a table of `2^bits` buckets. `bits` is brought
    /// within 1 to 31. It takes a pass over the bodies, and finds nothing if none has a radius.
    pub fn new(state: &State, point: DVec3, bits: u32) -> Self {
        let search = if state.dimensions == 2 { Self::in_dimension::<2> } else { Self::in_dimension::<3> };
        search(&state.bodies, point, bits.clamp(1, 31))
    }

    fn in_dimension<const D: usize>(bodies: &[Body], point: DVec3, bits: u32) -> Self {
        let largest = bodies.iter().map(|body| body.radius).fold(0.0, f64::max);
        if largest == 0.0 {
            return Self::default();
        }
        let mut radii = [None::<f64>; LEVELS];
        for body in bodies {
            let radius = radii[grid::level(body.radius, largest)].get_or_insert(0.0);
            *radius = radius.max(body.radius);
        }
        let lattices = radii.map(|radius| Lattice::new(radius.unwrap_or(0.0), largest));
        let cell_of = |level: usize, at| (level, lattices[level].cell(Vector::<f64, D>::parameter(at)));
        let outline = |(level, cell): (usize, [i32; D])| {
            let corner = |offset| {
                DVec3::from(Vector(cell.map(|at| f64::from(at + offset)))) / lattices[level].per_cell
            };
            Cell { min: corner(0), max: corner(1), level }
        };
        let mut near = BTreeSet::new();
        for (level, middle) in
            (0..LEVELS).filter(|&level| radii[level].is_some()).map(|level| cell_of(level, point))
        {
            let shifted =
                |code: i32| std::array::from_fn(|axis| middle[axis] + code / 3i32.pow(axis as u32) % 3 - 1);
            near.extend((0..3i32.pow(D as u32)).map(|code| (level, shifted(code))));
        }
        let bucket = |&(level, cell): &(usize, [i32; D])| grid::bucket(cell, level, bits);
        let mut buckets: Vec<_> = near.iter().map(bucket).collect();
        buckets.sort_unstable();

        let (mut search, mut unrelated) = (Self::default(), BTreeMap::new());
        for (index, body) in bodies.iter().enumerate() {
            let cell = cell_of(grid::level(body.radius, largest), body.position);
            if buckets.binary_search(&bucket(&cell)).is_err() {
                continue;
            }
            if near.contains(&cell) {
                search.neighbours.push(index);
            } else {
                search.impostors.push(index);
                unrelated.insert(cell, outline(cell));
            }
        }
        Self {
            cells: near.into_iter().map(outline).collect(),
            unrelated: unrelated.into_values().collect(),
            ..search
        }
    }
}

/// The bins that one solid's swept AABB covers.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Bins {
    /// Those that it overlaps now.
    pub spanned: Vec<Cell>,
    /// The others that it passes through as it moves.
    pub swept: Vec<Cell>,
}

impl Bins {
    /// A box that overlaps more goes to a level of bins four times as wide.
    const MOST_SPANNED: f64 = 64.0;
    /// The sweep is cut short so that it has no more sides of a bin than this along any axis.
    const LONGEST_SWEEP: f64 = 48.0;

    /// The bins of a solid that keeps its velocity for `time`, for up to 48 bins along each axis.
    pub fn new(solid: &Body, solids: &Solids, dimensions: usize, time: f64) -> Self {
        let (min, max) = (solid.position - solid.half, solid.position + solid.half);
        let count = |side: f64| ((max / side).floor() - (min / side).floor() + 1.0).element_product();
        let side_of = |level: usize| solids.bin * f64::from(1 << (2 * level));
        let level = (0..12).find(|&level| count(side_of(level)) <= Self::MOST_SPANNED).unwrap_or(12);
        let side = side_of(level);
        let (min, max, motion) = (min / side, max / side, solid.velocity * (time / side));
        if count(side) > Self::MOST_SPANNED || !(min + max + motion).is_finite() {
            return Self::default();
        }
        let motion = motion * (Self::LONGEST_SWEEP / motion.abs().max_element()).min(1.0);
        let (first, last) = (min.min(min + motion).floor(), max.max(max + motion).floor());
        let [nx, ny, nz] = (last - first + 1.0).to_array().map(|count| count as u32);
        let depth = if dimensions == 2 { DVec3::ONE.with_z(0.0) } else { DVec3::ONE };

        let mut bins = Self::default();
        for code in 0..nx * ny * nz {
            let bin = first + DVec3::from([code % nx, code / nx % ny, code / (nx * ny)].map(f64::from));
            let cell = Cell { min: bin * side, max: (bin + depth) * side, level };
            // The shares of the motion between which the box overlaps this bin on every axis.
            let (mut enters, mut leaves) = (0.0f64, 1.0f64);
            for axis in (0..3).filter(|&axis| motion[axis] != 0.0) {
                let [a, b] =
                    [bin[axis] - max[axis], bin[axis] + 1.0 - min[axis]].map(|gap| gap / motion[axis]);
                enters = enters.max(a.min(b));
                leaves = leaves.min(a.max(b));
            }
            if bin.cmpge(min.floor()).all() && bin.cmple(max.floor()).all() {
                bins.spanned.push(cell);
            } else if enters <= leaves {
                bins.swept.push(cell);
            }
        }
        bins
    }
}
