//! Orbital elements, to and from a position and a velocity.

use std::f64::consts::{PI, TAU};

use motes_core::Body;
use motes_core::glam::DVec3;

/// Under this, an eccentricity or the sine of an inclination is rounding, and the angle that it defines is zero.
const ROUNDING: f64 = 1e-14;
/// Each is found by a pass over the bodies.
const MOST_PRIMARIES: usize = 100;

/// The mass that an orbit goes round.
#[derive(Clone, Copy)]
pub(crate) struct CentralMass {
    pub position: DVec3,
    pub velocity: DVec3,
    pub gm: f64,
    /// g, if an orbiting body's own mass moves it.
    recoil: f64,
}

impl CentralMass {
    pub fn of_attractor(position: DVec3, gm: f64) -> Self {
        Self { position, velocity: DVec3::ZERO, gm, recoil: 0.0 }
    }

    pub fn of_body(body: &Body, g: f64) -> Self {
        let recoil = if body.fixed { 0.0 } else { g };
        Self { position: body.position, velocity: body.velocity, gm: g * body.active_mass(), recoil }
    }

    /// The bodies with some ids as one, at their centre of mass. `g` is that of the rules' gravity.
    pub fn of_ids(
        ids: &[u32],
        g: Option<f64>,
        find: impl Fn(u32) -> Result<Body, String>,
    ) -> Result<Self, String> {
        let g = g.ok_or("needs a force with type = \"gravity\"")?;
        if ids.len() > MOST_PRIMARIES {
            return Err(format!("has {} ids, and the limit is {MOST_PRIMARIES}", ids.len()));
        }
        if let Some(at) = (0..ids.len()).find(|&at| ids[..at].contains(&ids[at])) {
            return Err(format!("has the id {} twice", ids[at]));
        }
        let bodies = ids.iter().map(|&id| find(id)).collect::<Result<Vec<_>, _>>()?;
        let mass: f64 = bodies.iter().map(Body::active_mass).sum();
        let mean = |of: fn(&Body) -> DVec3| {
            let shares = bodies.iter().map(|body| of(body) * (body.active_mass() / mass));
            shares.reduce(|sum, share| sum + share).unwrap_or_default()
        };
        let recoil = if bodies.iter().all(|body| body.fixed) { 0.0 } else { g };
        Self {
            position: mean(|body| body.position),
            velocity: mean(|body| body.velocity),
            gm: g * mass,
            recoil,
        }
        .attracting()
    }

    pub fn attracting(self) -> Result<Self, String> {
        if self.gm > 0.0 { Ok(self) } else { Err("must attract, for there to be an orbit".into()) }
    }

    /// `None` for a body that is at the mass itself.
    pub fn orbit_of(&self, body: &Body) -> Option<Elements> {
        Elements::from_motion(
            body.position - self.position,
            body.velocity - self.velocity,
            self.gm_with(body),
        )
    }

    /// The nearest and the farthest that a body's orbit comes, and its speed at the nearest. It holds on any conic.
    pub fn apsides(&self, body: &Body) -> Apsides {
        let (offset, velocity, gm) =
            (body.position - self.position, body.velocity - self.velocity, self.gm_with(body));
        let (spin, binding) =
            (offset.cross(velocity).length(), 2.0 * gm / offset.length() - velocity.length_squared());
        let sum = gm + (gm * gm - spin * spin * binding).max(0.0).sqrt();
        let farthest = if binding > 0.0 { sum / binding } else { f64::INFINITY };
        Apsides { nearest: spin * spin / sum, farthest, fastest: sum / spin }
    }

    /// The gravitational parameter of `body`'s orbit round it.
    pub fn gm_with(&self, body: &Body) -> f64 {
        self.gm + self.recoil * body.active_mass()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Apsides {
    pub nearest: f64,
    pub farthest: f64,
    pub fastest: f64,
}

/// A Kepler orbit, and a place on it. Angles are in radians.
///
/// ```
/// let comet = motes::Elements::new(2.0, 0.5);
/// let (position, velocity) = comet.to_motion(1.0).unwrap();
/// assert_eq!(position.x, 1.0);
/// assert!((motes::Elements::from_motion(position, velocity, 1.0).unwrap().e - 0.5).abs() < 1e-15);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Elements {
    /// The semi-major axis, which is negative for a hyperbola.
    pub a: f64,
    /// The eccentricity.
    pub e: f64,
    /// The inclination to the xy plane: π for a clockwise orbit in it.
    pub inc: f64,
    /// The longitude of the ascending node, from the x axis.
    pub node: f64,
    /// The argument of pericentre, from the node.
    pub peri: f64,
    /// The mean anomaly.
    pub anomaly: f64,
}

impl Elements {
    /// Their names in a scene and in files.
    pub(crate) const NAMES: [&str; 6] = ["a", "e", "inc", "node", "peri", "anomaly"];

    /// An anticlockwise orbit in the xy plane, at its pericentre on the x axis.
    pub const fn new(a: f64, e: f64) -> Self {
        Self { a, e, inc: 0.0, node: 0.0, peri: 0.0, anomaly: 0.0 }
    }

    pub(crate) const fn from_array([a, e, inc, node, peri, anomaly]: [f64; 6]) -> Self {
        Self { a, e, inc, node, peri, anomaly }
    }

    pub(crate) const fn to_array(self) -> [f64; 6] {
        [self.a, self.e, self.inc, self.node, self.peri, self.anomaly]
    }

    /// The position and the velocity relative to the primary, where `gm` is g times both masses. `None` unless
    /// `gm` is positive and this is an ellipse (`a` above 0, `e` from 0 to under 1) or a hyperbola (`a` under 0, `e`
    /// above 1).
    pub fn to_motion(self, gm: f64) -> Option<(DVec3, DVec3)> {
        let Self { a, e, .. } = self;
        let conic = Conic { e };
        if !(gm > 0.0 && (a > 0.0 && (0.0..1.0).contains(&e) || a < 0.0 && e > 1.0)) {
            return None;
        }
        let eccentric = conic.eccentric_anomaly(self.anomaly);
        let (sine, versine) = (conic.sine(eccentric), conic.versine(eccentric));
        // Each term is measured from the pericentre, so that nothing cancels where e is near 1.
        let (size, nearest, width) = (a.abs(), (1.0 - e).abs(), libm::sqrt(((1.0 - e) * (1.0 + e)).abs()));
        let speed = libm::sqrt(gm / size) / (nearest + e * versine);
        let [towards, across] = self.axes();
        let position = (towards * (nearest - versine) + across * (width * sine)) * size;
        Some((position, (across * (width * (1.0 - a.signum() * versine)) - towards * sine) * speed))
    }

    /// The orbit of a body with this position and velocity relative to its primary. `None` if it is at the primary,
    /// or `gm` is not positive.
    ///
    /// In the xy plane the node is 0, and on a circle the pericentre is at the node. Angles are from 0 to 2π, but
    /// the anomaly of an ellipse is from −π to π, which keeps its digits near the pericentre.
    pub fn from_motion(position: DVec3, velocity: DVec3, gm: f64) -> Option<Self> {
        let (distance, spin) = (position.length(), position.cross(velocity));
        if !(gm > 0.0 && distance > 0.0) {
            return None;
        }
        // A fall straight in lies in many planes. This is the least inclined.
        let upright = DVec3::Z.reject_from(position).try_normalize().unwrap_or(DVec3::NEG_Y);
        let normal = spin.try_normalize().unwrap_or(upright);
        let tilt = normal.truncate().length();
        let node = if tilt > ROUNDING { libm::atan2(normal.x, -normal.y) } else { 0.0 };
        let ascending = DVec3::new(libm::cos(node), libm::sin(node), 0.0);
        let latitude = libm::atan2(position.dot(normal.cross(ascending)), position.dot(ascending));

        let (per_a, outwards) = (2.0 / distance - velocity.length_squared() / gm, position.dot(velocity));
        let [e_cos, e_sin] = [spin.length_squared() - gm * distance, spin.length() * outwards]
            .map(|part| part / (gm * distance));
        let e = libm::hypot(e_cos, e_sin);
        let true_anomaly = if e > ROUNDING { libm::atan2(e_sin, e_cos) } else { latitude };
        let e_sine = outwards * libm::sqrt(per_a.abs() / gm);
        let eccentric = if e < 0.5 {
            // Near a circle the pericentre is uncertain, and both angles must err alike.
            libm::atan2(libm::sqrt(1.0 - e * e) * libm::sin(true_anomaly), e + libm::cos(true_anomaly))
        } else if per_a > 0.0 {
            libm::atan2(e_sine, 1.0 - distance * per_a)
        } else {
            libm::asinh(e_sine / e)
        };
        // Rounding must not put e on the wrong side of 1.
        let e = if per_a > 0.0 { e.min(1f64.next_down()) } else { e.max(1f64.next_up()) };
        Some(Self {
            a: 1.0 / per_a,
            e,
            inc: libm::atan2(tilt, normal.z),
            node: node.rem_euclid(TAU),
            peri: (latitude - true_anomaly).rem_euclid(TAU),
            anomaly: Conic { e }.mean_anomaly(eccentric),
        })
    }

    /// Towards the pericentre, and a quarter turn on from it.
    fn axes(self) -> [DVec3; 2] {
        let [(sin_node, cos_node), (sin_inc, cos_inc), (sin, cos)] =
            [self.node, self.inc, self.peri].map(libm::sincos);
        // The sine of π as it is rounded would lift a flat orbit out of its plane.
        let sin_inc = if sin_inc.abs() < ROUNDING { 0.0 } else { sin_inc };
        let ascending = DVec3::new(cos_node, sin_node, 0.0);
        let highest = DVec3::new(-sin_node * cos_inc, cos_node * cos_inc, sin_inc);
        [ascending * cos + highest * sin, highest * cos - ascending * sin]
    }
}

/// Kepler's equation. A hyperbola has the hyperbolic functions in place of the circular ones.
#[derive(Clone, Copy)]
struct Conic {
    e: f64,
}

impl Conic {
    fn sine(self, angle: f64) -> f64 {
        if self.e < 1.0 { libm::sin(angle) } else { libm::sinh(angle) }
    }

    /// How far the cosine is from 1.
    fn versine(self, angle: f64) -> f64 {
        2.0 * self.sine(0.5 * angle) * self.sine(0.5 * angle)
    }

    fn mean_anomaly(self, eccentric: f64) -> f64 {
        let square = (self.e - 1.0).signum() * eccentric * eccentric;
        let series = (2..10).rev().fold(1.0, |sum, n| 1.0 + sum * square / f64::from(2 * n * (2 * n + 1)));
        let excess = match eccentric.abs() < 1.0 {
            true => square.abs() * eccentric / 6.0 * series,
            false => (self.sine(eccentric) - eccentric) * (self.e - 1.0).signum(),
        };
        (1.0 - self.e).abs() * eccentric + self.e * excess
    }

    /// The equation is convex, so Newton's method comes down on the root from any bound above it.
    fn eccentric_anomaly(self, mean: f64) -> f64 {
        let mean = if self.e < 1.0 { libm::remainder(mean, TAU) } else { mean };
        let (wanted, nearest) = (mean.abs(), (1.0 - self.e).abs());
        let bound = if self.e < 1.0 { PI.min(wanted / nearest) } else { libm::asinh(wanted / nearest) };
        let mut root = bound.min(libm::cbrt(12.0 * wanted / self.e));
        loop {
            let better = root - (self.mean_anomaly(root) - wanted) / (nearest + self.e * self.versine(root));
            if !(0.0..root).contains(&better) {
                return root.copysign(mean);
            }
            root = better;
        }
    }
}
