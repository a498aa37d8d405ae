//! Bodies made from a shape and a seed. Only exactly rounded operations and `libm` are used, so one seed
//! gives the same bits on every platform.

mod equilibrium;
mod galaxy;
mod layout;
mod orbit;
mod random;

use std::f64::consts::PI;

use motes_core::Body;
use motes_core::glam::DVec3;

pub use equilibrium::{Tilt, set_in_equilibrium};
pub use galaxy::{Disc, Halo};
pub use layout::{Layout, Ring};
pub use orbit::set_orbiting;
use random::Random;

use crate::spread::Stretch;

/// A group of generated bodies.
pub struct Recipe {
    pub layout: Layout,
    /// Its position and velocity are those of the group as a whole.
    pub template: Body,
    pub total_mass: Option<f64>,
    pub cover: Option<f64>,
    pub radius_spread: f64,
    pub dispersion: f64,
    pub spin: f64,
    pub tilt: Tilt,
}

/// What a recipe takes from the scene round it.
pub struct Context {
    pub dimensions: usize,
    pub seed: u64,
    /// The group's place in the scene.
    pub group: usize,
    /// The constant of gravity.
    pub g: f64,
}

impl Context {
    fn stream(&self, purpose: u64) -> Random {
        Random::new([self.seed, self.group as u64, purpose])
    }
}

impl Recipe {
    /// Fills in all but the ids, and the velocities that depend on other groups.
    pub fn fill(&self, bodies: &mut Stretch<'_>, context: &Context) {
        let stream = |purpose| context.stream(purpose);
        let mut resting = self.template;
        resting.velocity = DVec3::ZERO;
        bodies.update(|body| *body = resting);
        self.layout.place(bodies, context.dimensions, &mut stream(0));
        self.size(bodies, context.dimensions, &mut stream(1));
        if let Layout::Plummer { scale, outer } = self.layout {
            let mass: f64 = bodies.iter().map(|body| body.mass).sum();
            layout::plummer_velocities(bodies, scale, outer, context.g * mass, &mut stream(2));
        }
        let mut random = stream(3);
        bodies.update(|body| {
            body.velocity +=
                self.template.velocity + self.tilt.apply(DVec3::Z.cross(body.position) * self.spin);
            if self.dispersion > 0.0 {
                body.velocity += random.vector(context.dimensions, Random::gaussian) * self.dispersion;
            }
            body.position = self.tilt.apply(body.position) + self.template.position;
        });
    }

    /// Sets radii and masses. The bodies are all of one density.
    fn size(&self, bodies: &mut Stretch<'_>, dimensions: usize, random: &mut Random) {
        let (room, measured_in) = self.layout.extent(dimensions);
        let power = |size: f64, exponent| if exponent == 2 { size * size } else { size * size * size };
        let (mut filled, mut bulk) = (0.0, 0.0);
        bodies.update(|body| {
            body.radius = 1.0 + self.radius_spread * random.signed();
            filled += power(body.radius, measured_in);
            bulk += power(body.radius, dimensions);
        });
        let radius = match self.cover {
            Some(cover) if measured_in == 2 => libm::sqrt(cover * room / (PI * filled)),
            Some(cover) => libm::cbrt(cover * room / (4.0 / 3.0 * PI * filled)),
            None => self.template.radius,
        };
        let mass = self.total_mass.map_or(self.template.mass, |total| total / bulk);
        bodies.update(|body| {
            body.mass = mass * power(body.radius, dimensions);
            body.radius *= radius;
        });
    }
}

/// Turns a place in a ring into orbital elements, with eccentricities and inclinations from Rayleigh distributions
/// of these root mean squares. A whole `turn` gives the unit of the angles.
pub fn drawn_elements(
    [e_spread, inc_spread]: [f64; 2],
    turn: f64,
    context: &Context,
) -> impl FnMut(DVec3) -> [f64; 6] + use<> {
    let mut random = context.stream(4);
    move |place| {
        // Cut off at `most`, so that each orbit is an ellipse.
        let mut rayleigh = |spread: f64, most: f64| {
            let kept = -libm::expm1(-(most / spread) * (most / spread));
            spread * libm::sqrt(-libm::log1p(-kept * random.share()))
        };
        let (e, inc) = (rayleigh(e_spread, 1.0), rayleigh(inc_spread, 0.5 * turn));
        let (node, peri) = (turn * random.share(), turn * random.share());
        [place.length(), e, inc, node, peri, turn * libm::atan2(place.y, place.x) / (2.0 * PI) - node - peri]
    }
}
