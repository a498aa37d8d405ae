//! Gravity for plain arrays, with no scene.
//!
//! Lengths and masses are scaled by powers of two, so any units fit `f32` and none changes a digit.

mod potentials;

use motes_core::glam::DVec3;
use motes_core::{Body, Force, Mutual, Plummer, Precision, Rules, Softening, Solver};

use crate::check::Range;
use crate::limits::MOST_BODIES;
use crate::measure::pairs::Source;
use crate::{Error, Hardware, memory};

/// The widest coordinate is scaled to about this, and the greatest mass to about 1.
const SIZE: f64 = 1024.0;
/// In those units, a shorter softening is none in `f32`.
const LEAST_SOFTENING: f64 = 1e-11;
/// The least mass and the least typical distance that `f32` holds, and that `f64` does.
const LEAST: [[f64; 2]; 2] = [[1e-15, 1e-3], [1e-200, 1e-50]];
/// About how many sources tell where most of them are.
const SAMPLE: usize = 128;
/// A target in the tree has this share of the lightest mass, which no sum can show.
const GHOST: f64 = 1.0 / (1u64 << 50) as f64;
/// A body in the tree costs as much as this many pairs.
const PAIRS_FOR_A_BODY: usize = 3000;

/// Some masses, and how to sum their gravity.
#[derive(Clone, Copy, Debug)]
pub struct Masses<'a> {
    /// 2 or 3.
    pub dimensions: usize,
    /// A row of finite numbers for each body.
    pub positions: &'a [f64],
    /// One for each: finite, and zero or more.
    pub masses: &'a [f64],
    /// Rows at which to find the field. Without them it is found at each body, from all the others.
    pub targets: Option<&'a [f64]>,
    /// The constant of gravity.
    pub g: f64,
    /// Plummer's length.
    pub softening: f64,
    /// The median relative error to aim at.
    pub tolerance: f64,
}

/// What takes the arrays to the engine's units.
struct Frame {
    origin: DVec3,
    per_length: f64,
    per_mass: f64,
    /// Of those that are not zero, in the engine's units.
    lightest: f64,
    /// How far the sources typically are from their middle, likewise.
    spread: f64,
}

impl Masses<'_> {
    /// Fills a row for each target. With no precision given, it takes `f32` if that is fine enough.
    pub fn accelerations(
        &self,
        precision: Option<Precision>,
        hardware: &Hardware,
        rows: &mut [f64],
    ) -> Result<(), Error> {
        let frame = self.frame()?;
        let massless = || self.masses.iter().filter(|&&mass| mass == 0.0).count();
        let passive = massless() + self.points(self.targets.unwrap_or_default()).len();
        let active = self.masses.len() - massless();
        let [fits_f32, fits_f64] =
            LEAST.map(|[mass, spread]| frame.lightest >= mass && frame.spread >= spread);
        let precision = precision.unwrap_or(if fits_f32 && self.tolerance >= 1e-5 {
            Precision::F32
        } else {
            Precision::F64
        });
        if !(if precision == Precision::F32 { fits_f32 } else { fits_f64 }) {
            return Err(Error::input("the masses or the distances span too wide a range for the precision"));
        }
        // Tracers are summed directly, so many of them are better off in the tree.
        let are_tracers = passive * active <= PAIRS_FOR_A_BODY * (passive + active);
        let weighed = |mass: f64| match mass {
            0.0 if are_tracers => 1.0,
            0.0 => GHOST * frame.lightest,
            _ => mass * frame.per_mass,
        };
        let body = |(id, (point, mass)): (usize, (DVec3, f64))| {
            let mut body = Body::at((point - frame.origin) * frame.per_length);
            (body.id, body.tracer) = (id as u32, mass == 0.0 && are_tracers);
            body.mass = weighed(mass);
            body
        };
        let targets = self.points(self.targets.unwrap_or_default()).map(|point| (point, 0.0));
        let bodies = self.points(self.positions).zip(self.masses.iter().copied()).chain(targets);

        let mut gravity = self.law(&frame, precision);
        let only_targets = self.targets.is_some() && are_tracers;
        // What the sources do to each other is then not wanted, and the roughest tree spends least on it.
        gravity.tolerance = if only_targets { 1e-2 } else { gravity.tolerance };
        let forces = [Force::Mutual(gravity)];
        let first = if self.targets.is_some() { self.masses.len() } else { 0 };
        let mut masses = self.masses.iter().copied();
        let (mut rows, mut place) = (rows.chunks_exact_mut(self.dimensions), 0);
        let scale = self.g * frame.per_length / frame.per_mass * frame.per_length;
        let mut visit = |force: DVec3| {
            let acceleration = force * (scale / weighed(masses.next().unwrap_or(0.0)));
            if let Some(row) = (place >= first).then(|| rows.next()).flatten() {
                row.iter_mut().zip(acceleration.to_array()).for_each(|(slot, part)| *slot = part);
            }
            place += 1;
        };
        let range = Range::new(precision, self.dimensions);
        hardware.sum_forces(
            &range,
            &Rules::new(1.0, &forces),
            active + passive,
            &mut bodies.enumerate().map(body),
            &mut visit,
        )
    }

    /// Fills the energy of a unit mass at each target.
    pub fn potentials(&self, values: &mut [f64]) -> Result<(), Error> {
        let frame = self.frame()?;
        memory::ensure_each(self.masses.len() + values.len(), memory::SCRATCH, "sum the potential of")?;
        let placed = |point: DVec3| (point - frame.origin) * frame.per_length;
        let all = self.points(self.positions).zip(self.masses).filter(|&(_, &mass)| mass > 0.0);
        let sources =
            all.map(|(point, mass)| Source { position: placed(point), amount: mass * frame.per_mass });
        let points: Vec<_> = self.points(self.targets.unwrap_or(self.positions)).map(placed).collect();
        let softening = self.softening * frame.per_length;
        let own =
            |place: usize| if self.targets.is_none() { self.masses[place] * frame.per_mass } else { 0.0 };
        let depths = potentials::depths(sources.collect(), &points, &own, softening, self.tolerance);
        let scale = self.g * frame.per_length / frame.per_mass;
        values.iter_mut().zip(depths).for_each(|(value, depth)| *value = 0.0 - depth * scale);
        Ok(())
    }

    fn points<'a>(&self, rows: &'a [f64]) -> impl ExactSizeIterator<Item = DVec3> + Clone + use<'a> {
        rows.chunks_exact(self.dimensions)
            .map(|row| DVec3::new(row[0], row[1], row.get(2).copied().unwrap_or(0.0)))
    }

    fn law(&self, frame: &Frame, precision: Precision) -> Mutual {
        let (mut gravity, length) = (Mutual::gravity(1.0), self.softening * frame.per_length);
        (gravity.solver, gravity.tolerance) = (Solver::Multipole, self.tolerance);
        if length >= if precision == Precision::F32 { LEAST_SOFTENING } else { 1e-60 } {
            gravity.softening = Softening::Plummer(Plummer::new(length));
        }
        gravity
    }

    fn frame(&self) -> Result<Frame, Error> {
        let refuse = |message: String| Err(Error::input(message));
        let targets = self.targets.unwrap_or_default();
        let count = (self.positions.len() + targets.len()) / self.dimensions;
        if count > MOST_BODIES {
            return refuse(format!("there are {count} bodies and targets, and the limit is {MOST_BODIES}"));
        } else if !(1e-6..=1e-2).contains(&self.tolerance) {
            return refuse(format!("tolerance: must be from 1e-6 to 1e-2, not {:?}", self.tolerance));
        } else if !(self.softening.is_finite() && self.softening >= 0.0) {
            return refuse(format!("softening: must be finite, and zero or more, not {:?}", self.softening));
        } else if !self.g.is_finite() {
            return refuse(format!("g: must be finite, not {:?}", self.g));
        }
        let (middle, spread) = self.bulk();
        // Sources that lie far from the origin would spend their digits on getting there.
        let origin =
            if middle.abs().max_element() > 4.0 * spread.unwrap_or(0.0) { middle } else { DVec3::ZERO };
        let reaches =
            self.points(self.positions).chain(self.points(targets)).map(|point| (point - origin).abs());
        let widest = reaches.fold(DVec3::splat(self.softening), DVec3::max).max_element();
        if widest == f64::INFINITY {
            return refuse("the distances are too great for f64".into());
        }
        let positive = self.masses.iter().filter(|&&mass| mass > 0.0);
        let (least, most) =
            positive.fold((f64::MAX, 0f64), |(least, most), &mass| (least.min(mass), most.max(mass)));
        let to_one = |size: f64| {
            if size > 0.0 { libm::scalbn(1.0, -libm::ilogb(size).clamp(-1000, 1000)) } else { 1.0 }
        };
        let (per_length, per_mass) = (SIZE * to_one(widest), to_one(most));
        let spread = spread.map_or(SIZE, |spread| spread.max(self.softening) * per_length);
        Ok(Frame { origin, per_length, per_mass, lightest: (least * per_mass).min(1.0), spread })
    }

    /// The middle of the sources, and their typical distance from it unless all are there. Strays sway neither.
    fn bulk(&self) -> (DVec3, Option<f64>) {
        let sample = Vec::from_iter(self.points(self.positions).step_by(self.masses.len() / SAMPLE + 1));
        let median = |mut values: Vec<f64>| {
            values.sort_by(f64::total_cmp);
            values.get(values.len().saturating_sub(1) / 2).copied()
        };
        let middle = DVec3::from_array(
            [0, 1, 2].map(|axis| median(sample.iter().map(|point| point[axis]).collect()).unwrap_or(0.0)),
        );
        let distances = sample.iter().map(|&point| (point - middle).abs().max_element());
        (middle, median(distances.filter(|&distance| distance > 0.0).collect()))
    }
}
