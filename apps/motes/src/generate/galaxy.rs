//! Haloes and discs that are in equilibrium together. A galaxy is all such groups with one centre, and any point mass
//! there. Its profiles are smooth, so no body's velocity depends on where the others happen to lie.
//!
//! Hernquist, *An analytical model for spherical galaxies and bulges* (1990), and *N-body realizations of compound
//! galaxies* (1993).

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use motes_core::glam::DVec3;

use super::random::Random;

/// The radii at which a profile is tabulated.
const RADII: usize = 256;

/// A Hernquist sphere, less its density at `outer`, so that it ends there and is still in equilibrium.
#[derive(Clone, Copy)]
pub struct Halo {
    pub scale: f64,
    pub outer: f64,
}

/// An exponential disc, whose density falls with the square of the hyperbolic secant of z / `height`.
#[derive(Clone, Copy)]
pub struct Disc {
    pub scale: f64,
    pub outer: f64,
    pub height: f64,
    /// Toomre's Q.
    pub toomre: f64,
}

/// The radius that holds a share of the mass.
fn radius_holding(share: f64, outer: f64, enclosed: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (0.0, outer);
    for _ in 0..48 {
        let middle = 0.5 * (low + high);
        *(if enclosed(middle) < share { &mut low } else { &mut high }) = middle;
    }
    high
}

impl Halo {
    /// For a whole sphere of unit mass.
    fn uncut_density(&self, radius: f64) -> f64 {
        let beyond = radius + self.scale;
        self.scale / (TAU * radius * beyond * beyond * beyond)
    }

    fn enclosed(&self, radius: f64) -> f64 {
        let within = |radius: f64| {
            let part = radius / (radius + self.scale);
            part * part - 4.0 / 3.0 * PI * radius * radius * radius * self.uncut_density(self.outer)
        };
        within(radius.min(self.outer)) / within(self.outer)
    }

    pub fn place(&self, share: f64, random: &mut Random) -> DVec3 {
        random.direction(3) * radius_holding(share, self.outer, |radius| self.enclosed(radius))
    }
}

impl Disc {
    fn uncut_enclosed(&self, radius: f64) -> f64 {
        let x = radius.min(self.outer) / self.scale;
        -libm::expm1(-x) - x * libm::exp(-x)
    }

    fn enclosed(&self, radius: f64) -> f64 {
        self.uncut_enclosed(radius) / self.uncut_enclosed(self.outer)
    }

    pub fn place(&self, share: f64, random: &mut Random) -> DVec3 {
        let radius =
            radius_holding(share * self.uncut_enclosed(self.outer), self.outer, |r| self.uncut_enclosed(r));
        random.direction(2) * radius + DVec3::Z * (self.height * libm::atanh(random.signed()))
    }

    /// For unit mass.
    fn surface_density(&self, radius: f64) -> f64 {
        libm::exp(-radius / self.scale) / (TAU * self.scale * self.scale * self.uncut_enclosed(self.outer))
    }

    /// The square of the circular speed for unit g times mass, by a Hankel transform. Each wavelength is weakened by
    /// the disc's height and by the softening.
    fn circular_squared(&self, radius: f64, softening: f64) -> f64 {
        const STEP: f64 = 0.02;
        let x = radius / self.scale;
        if x > 20.0 {
            return 1.0 / radius;
        }
        let term = |k: f64| {
            let weakened =
                libm::exp(-k * (softening / self.scale + k / 900.0)) / (1.0 + k * self.height / self.scale);
            k * libm::j1(k * x) * weakened / ((1.0 + k * k) * libm::sqrt(1.0 + k * k))
        };
        let sum: f64 = (0..4000).map(|index| term((f64::from(index) + 0.5) * STEP)).sum();
        x * sum * STEP / (self.scale * self.uncut_enclosed(self.outer))
    }
}

/// The parts of one galaxy, each with g times its mass.
#[derive(Default)]
pub struct Galaxy {
    pub haloes: Vec<(Halo, f64)>,
    pub discs: Vec<(Disc, f64)>,
    pub point: f64,
    /// That of gravity, as a Plummer length.
    pub softening: f64,
}

impl Galaxy {
    /// g times the mass of all but the discs within a radius.
    fn round_within(&self, radius: f64) -> f64 {
        self.point + self.haloes.iter().map(|(halo, gm)| gm * halo.enclosed(radius)).sum::<f64>()
    }

    /// Draws isotropic velocities for a halo, with the discs spread over spheres.
    ///
    /// This is Eddington's inversion without its derivatives. The density is a broken line in the depth of the
    /// potential, so it is a sum of ramps, and each ramp is a polytrope of index 1, whose speeds are known.
    pub fn halo_velocities(&self, halo: Halo) -> impl Fn(DVec3, &mut Random) -> DVec3 + use<> {
        let ratio = libm::pow(1e-4 * halo.scale.min(halo.outer) / halo.outer, 1.0 / RADII as f64);
        let radii: Vec<f64> = (0..=RADII).map(|index| halo.outer * libm::pow(ratio, index as f64)).collect();
        let mut depths = vec![0.0];
        // The slope of the density below each depth, and its sum of slope times depth.
        let mut ramps = vec![(0.0, 0.0)];
        for (index, pair) in radii.windows(2).enumerate() {
            let middle = libm::sqrt(pair[0] * pair[1]);
            let discs: f64 = self.discs.iter().map(|(disc, gm)| gm * disc.enclosed(middle)).sum();
            let fall = (self.round_within(middle) + discs) * (1.0 / pair[1] - 1.0 / pair[0]);
            let (before, moment) = ramps[index];
            let slope = ((halo.uncut_density(pair[1]) - halo.uncut_density(pair[0])) / fall).max(before);
            ramps.push((slope, moment + (slope - before) * depths[index]));
            depths.push(depths[index] + fall);
        }
        move |position, random| {
            let radius = position.length().clamp(radii[RADII], radii[0]);
            let inner = radii.partition_point(|&edge| edge > radius).clamp(1, RADII);
            let along = (radii[inner - 1] - radius) / (radii[inner - 1] - radii[inner]);
            let depth = depths[inner - 1] + along * (depths[inner] - depths[inner - 1]);
            let density = |&(slope, moment): &(f64, f64)| slope * depth - moment;
            let drawn = random.share() * density(&ramps[inner]);
            let foot = depths[ramps[1..inner].partition_point(|ramp| density(ramp) < drawn)];
            let share = loop {
                let share = libm::sin(FRAC_PI_2 * random.share());
                if random.share() < share * share {
                    break share;
                }
            };
            random.direction(3) * (share * libm::sqrt(2.0 * (depth - foot).max(0.0)))
        }
    }

    /// Draws velocities for a disc that turns anticlockwise round z, from the moments of Jeans's equations.
    pub fn disc_velocities(&self, disc: Disc, gm: f64) -> impl Fn(DVec3, &mut Random) -> DVec3 + use<> {
        let radius =
            move |index: usize| disc.outer * ((index + 1) * (index + 1)) as f64 / (RADII * RADII) as f64;
        let log_slope = |values: &[f64], index: usize| {
            let (low, high) = (index.max(1) - 1, (index + 1).min(RADII - 1));
            libm::log(values[high] / values[low]) / libm::log(radius(high) / radius(low))
        };
        let softened = |radius: f64| libm::pow(radius * radius + self.softening * self.softening, -1.5);
        let circular_squared = |radius: f64| {
            let discs =
                self.discs.iter().map(|(disc, gm)| gm * disc.circular_squared(radius, self.softening));
            (self.round_within(radius) * radius * radius * softened(radius) + discs.sum::<f64>())
                .max(f64::MIN_POSITIVE)
        };
        let circular: Vec<f64> = (0..RADII).map(radius).map(circular_squared).collect();
        // κ² / 4Ω², which is also the ratio of the variances along and across the orbit.
        let epicyclic: Vec<f64> =
            (0..RADII).map(|at| (0.5 + 0.25 * log_slope(&circular, at)).clamp(0.25, 1.0)).collect();
        let surface = |at: usize| gm * disc.surface_density(radius(at));
        let radial: Vec<f64> = (0..RADII)
            .map(|at| {
                let spread = 3.36 * disc.toomre * surface(at) * radius(at);
                spread * spread / (4.0 * epicyclic[at] * circular[at])
            })
            .collect();
        let pressure: Vec<f64> =
            (0..RADII).map(|at| (surface(at) * radial[at]).max(f64::MIN_POSITIVE)).collect();
        let moments = |at: usize| {
            let lag = radial[at] * (epicyclic[at] - 1.0 - log_slope(&pressure, at));
            let height_squared = PI * PI / 12.0 * disc.height * disc.height;
            let distance = libm::sqrt(radius(at) * radius(at) + height_squared);
            let own_height = libm::sqrt(disc.height * disc.height + 0.45 * self.softening * self.softening);
            let own = if disc.height > 0.0 {
                PI * surface(at) * disc.height * disc.height / own_height
            } else {
                0.0
            };
            let vertical = own + self.round_within(distance) * softened(distance) * height_squared;
            [(circular[at] - lag).max(0.0), radial[at], radial[at] * epicyclic[at], vertical].map(libm::sqrt)
        };
        let table: Vec<[f64; 4]> = (0..RADII).map(moments).collect();
        move |position, random| {
            let flat = position.with_z(0.0);
            let place = (RADII as f64 * libm::sqrt(flat.length() / disc.outer) - 1.0).max(0.0);
            let low = (place as usize).min(RADII - 2);
            let [mean, across, along, up] = [0, 1, 2, 3].map(|part| {
                table[low][part] + (place - low as f64) * (table[low + 1][part] - table[low][part])
            });
            let (outwards, drawn) = (flat.normalize_or_zero(), random.vector(3, Random::gaussian));
            outwards * (across * drawn.x)
                + DVec3::Z.cross(outwards) * (mean + along * drawn.y)
                + DVec3::Z * (up * drawn.z)
        }
    }
}
