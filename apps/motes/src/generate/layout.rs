//! Where generated bodies lie. Round layouts give each body its own equal share of the radial distribution,
//! from the inside out, so the mean field is free of counting noise.

use std::f64::consts::PI;

use motes_core::glam::DVec3;

use super::random::Random;
use super::{Disc, Halo};
use crate::spread::Stretch;

/// The radial distribution of a ring is tabulated at this many intervals.
const INTERVALS: usize = 2048;

#[derive(Clone, Copy)]
pub enum Layout {
    Ring(Ring),
    /// In three dimensions.
    Ball {
        outer: f64,
    },
    Plummer {
        scale: f64,
        outer: f64,
    },
    Halo(Halo),
    Disc(Disc),
    Box {
        min: DVec3,
        max: DVec3,
    },
    Lattice {
        min: DVec3,
        max: DVec3,
        jitter: f64,
    },
}

/// A ring, or with `inner` of zero a disc.
#[derive(Clone, Copy)]
pub struct Ring {
    pub inner: f64,
    pub outer: f64,
    pub thickness: f64,
    pub slope: f64,
    pub taper: f64,
}

impl Layout {
    /// The room that it takes up, and the number of dimensions in which that is measured.
    pub fn extent(&self, dimensions: usize) -> (f64, usize) {
        match *self {
            Self::Ring(Ring { inner, outer, thickness, .. }) => match PI * (outer * outer - inner * inner) {
                area if thickness > 0.0 => (area * thickness, 3),
                area => (area, 2),
            },
            Self::Ball { outer: size }
            | Self::Plummer { scale: size, .. }
            | Self::Halo(Halo { scale: size, .. }) => (4.0 / 3.0 * PI * size * size * size, 3),
            Self::Disc(Disc { scale, .. }) => (PI * scale * scale, 2),
            Self::Box { min, max } | Self::Lattice { min, max, .. } => {
                ((max - min).to_array()[..dimensions].iter().product(), dimensions)
            }
        }
    }

    /// Sets each body's position about the origin.
    pub fn place(&self, bodies: &mut Stretch<'_>, dimensions: usize, random: &mut Random) {
        let count = bodies.len();
        let mut each = |place: &dyn Fn(usize, f64, &mut Random) -> DVec3| {
            let mut index = 0;
            bodies.update(|body| {
                body.position = place(index, (index as f64 + random.share()) / count as f64, random);
                index += 1;
            });
        };
        match *self {
            Self::Ring(ring) => {
                let enclosed = ring.enclosed();
                each(&|_, share, random| {
                    let flat = random.direction(2) * ring.radius(&enclosed, share);
                    flat + DVec3::Z * (0.5 * ring.thickness * random.signed())
                });
            }
            Self::Ball { outer } => {
                each(&|_, share, random| random.direction(3) * (outer * libm::cbrt(share)))
            }
            Self::Plummer { scale, outer } => {
                let kept = plummer_enclosed(outer / scale);
                each(&|_, share, random| {
                    let root = libm::cbrt(share * kept);
                    random.direction(3) * (scale * root / libm::sqrt(1.0 - root * root)).min(outer)
                });
            }
            Self::Halo(halo) => each(&|_, share, random| halo.place(share, random)),
            Self::Disc(disc) => each(&|_, share, random| disc.place(share, random)),
            Self::Box { min, max } => {
                each(&|_, _, random| min + (max - min) * random.vector(dimensions, Random::share));
            }
            Self::Lattice { min, max, jitter } => {
                let [across, deep, high] = cells(max - min, count, dimensions);
                let cell = (max - min) / DVec3::new(across as f64, deep as f64, high as f64);
                each(&|index, _, random| {
                    let site = [index % across, index / across % deep, index / across / deep];
                    let shift = random.vector(dimensions, Random::signed) * (0.5 * jitter);
                    min + cell * (DVec3::from_array(site.map(|site| site as f64 + 0.5)) + shift)
                });
            }
        }
    }
}

/// The cells along each axis of a lattice, as near to square as holds `count`.
fn cells(sides: DVec3, count: usize, dimensions: usize) -> [usize; 3] {
    let mut axes: Vec<usize> = (0..dimensions).collect();
    axes.sort_by(|&a, &b| sides[a].total_cmp(&sides[b]));
    let (mut cells, mut left) = ([1; 3], count);
    for (done, &axis) in axes.iter().enumerate() {
        let ratio: f64 = axes[done..].iter().map(|&other| sides[axis] / sides[other]).product();
        let ideal = libm::pow(left as f64 * ratio, 1.0 / (dimensions - done) as f64);
        cells[axis] = (libm::round(ideal) as usize).clamp(1, left);
        left = left.div_ceil(cells[axis]);
    }
    cells
}

impl Ring {
    /// How much lies inside each tabulated radius.
    fn enclosed(&self) -> Vec<f64> {
        let mut table = vec![0.0];
        for interval in 0..INTERVALS {
            let across = (interval as f64 + 0.5) / INTERVALS as f64;
            let from_edge = if self.inner > 0.0 { 2.0 * across.min(1.0 - across) } else { 1.0 - across };
            let rise = if from_edge < self.taper { from_edge / self.taper } else { 1.0 };
            let radius = (self.inner + across * (self.outer - self.inner)) / self.outer;
            table.push(
                table[interval] + libm::pow(radius, 1.0 + self.slope) * rise * rise * (3.0 - 2.0 * rise),
            );
        }
        table
    }

    fn radius(&self, enclosed: &[f64], share: f64) -> f64 {
        let wanted = share * enclosed[INTERVALS];
        let interval = enclosed.partition_point(|&sum| sum < wanted).clamp(1, INTERVALS) - 1;
        let within = (wanted - enclosed[interval]) / (enclosed[interval + 1] - enclosed[interval]);
        self.inner + (self.outer - self.inner) * (interval as f64 + within) / INTERVALS as f64
    }
}

/// The share of a whole Plummer sphere within so many scale radii.
fn plummer_enclosed(radius: f64) -> f64 {
    libm::pow(1.0 + 1.0 / (radius * radius), -1.5)
}

/// Draws velocities from the Plummer sphere's distribution function (Aarseth, Hénon and Wielen, 1974), then
/// takes out the net momentum. `gm` is the constant of gravity times the bodies' mass.
pub fn plummer_velocities(bodies: &mut Stretch<'_>, scale: f64, outer: f64, gm: f64, random: &mut Random) {
    let whole = gm / plummer_enclosed(outer / scale);
    let depth = |squared: f64| whole / libm::sqrt(squared + scale * scale);
    let (mut momentum, mut mass) = (DVec3::ZERO, 0.0);
    bodies.update(|body| {
        let share = loop {
            let share = random.share();
            if 0.1 * random.share() < share * share * libm::pow(1.0 - share * share, 3.5) {
                break share;
            }
        };
        let escape = libm::sqrt(2.0 * depth(body.position.length_squared()));
        body.velocity = random.direction(3) * (share * escape);
        momentum += body.velocity * body.mass;
        mass += body.mass;
    });
    bodies.update(|body| body.velocity -= momentum / mass);
}
