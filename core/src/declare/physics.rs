//! What measurements and checks know of a force of one body. None of it feeds the state.

use glam::DVec3;

use crate::Body;

/// Each built-in force of one body has this beside its law.
pub trait Physics {
    /// The energy whose gradient is minus the force, but for any friction.
    fn potential(&self, body: &Body) -> f64;

    /// To an order of magnitude, the acceleration that it gives such a body. Friction counts for nothing.
    fn acceleration(&self, typical: &Typical) -> f64;

    /// What it does to energy, and what it asks of a scene.
    fn character(&self) -> Character;
}

/// The sizes of a world's usual body.
#[derive(Clone, Copy, Debug)]
pub struct Typical {
    /// From the origin.
    pub distance: f64,
    /// Positive.
    pub mass: f64,
    /// Without its sign.
    pub charge: f64,
}

impl Typical {
    /// Roughly how far the body is from a point.
    pub fn distance_from(&self, point: DVec3) -> f64 {
        self.distance.max(point.abs().max_element())
    }
}

/// The kind of force that a law is, with its present parameters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Character {
    /// The most acceleration that it gains per unit of distance, if it is a spring. It limits `dt`.
    pub stiffness: f64,
    /// The share of a speed that it takes per unit of time. It limits `dt`, and dissipates energy.
    pub damping: f64,
    /// Whether it can add energy that its potential does not account for.
    pub drives: bool,
    /// Whether it leaves neutral bodies alone.
    pub needs_charge: bool,
    /// Whether it pulls towards a point, and so counts in a ring's `orbit`.
    pub central: bool,
}

impl Character {
    /// A smooth force that keeps the energy, and acts on any body.
    pub const CONSERVATIVE: Self =
        Self { stiffness: 0.0, damping: 0.0, drives: false, needs_charge: false, central: false };
}
