//! What dragging in the world does.

use eframe::egui::Pos2;
use motes::Collisions;
use motes::glam::DVec3;

use crate::forces::{is_contact, is_gravity};
use crate::worker::{About, Held};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Move,
    Throw,
    Shoot,
    Stir,
    Erase,
    Voltmeter,
    Study,
    Body,
    Grains,
    Positive,
    Negative,
    Solid,
    Wall,
    MetalBox,
    MetalBall,
}

impl Tool {
    /// The likeliest for a world.
    pub fn first(about: &About) -> Self {
        let has = |kind: fn(&motes::Force) -> bool| about.settings.forces.iter().any(kind);
        match about.settings.collisions {
            _ if about.start.bodies.is_empty() && about.settings.emitters.is_empty() => Self::Body,
            Some(Collisions::Curvy(_)) => Self::Shoot,
            Some(Collisions::Solid(_)) => Self::Move,
            _ if about.start.dimensions == 2
                && about.start.bodies.len() > 100
                && has(|force| is_contact(force) || is_gravity(force)) =>
            {
                Self::Stir
            }
            _ => Self::Move,
        }
    }

    pub fn name(self) -> &'static str {
        self.words().0
    }

    pub fn hint(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Move => ("Move", "Drag a thing to move it, or tap a body to see its numbers"),
            Self::Throw => ("Throw", "Drag from a body to give it a velocity"),
            Self::Shoot => ("Shoot", "Drag from a puck to aim, and let go to shoot"),
            Self::Stir => ("Stir", "Drag to stir"),
            Self::Erase => ("Erase", "Drag over bodies, or tap metal, a wall or an attractor"),
            Self::Voltmeter => ("Voltmeter", "Drag the red lead and the black one"),
            Self::Study => ("Study a collision", "Drag the orange puck round the blue one"),
            Self::Body => ("Body", "Tap to add a body, or drag to throw one"),
            Self::Grains => ("Grains", "Tap or drag to add grains by the handful"),
            Self::Positive => ("Charge +", "Tap to place a charge, or drag to sow them"),
            Self::Negative => ("Charge −", "Tap to place a charge, or drag to sow them"),
            Self::Solid => ("Solid", "Drag to draw a solid box"),
            Self::Wall => ("Wall", "Drag to draw a wall"),
            Self::MetalBox => ("Metal box", "Drag to draw metal"),
            Self::MetalBall => ("Metal ball", "Drag from the middle to draw metal"),
        }
    }

    /// Whether it works on all within a circle round the cursor.
    pub fn is_brush(self) -> bool {
        matches!(self, Self::Stir | Self::Erase | Self::Grains)
    }
}

/// A drag in progress. A vector is where the thing was when it began.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    Pan,
    Orbit,
    /// Two fingers have taken over.
    Pinch,
    Stir,
    /// Pushes a thing, as the world runs.
    Carry(Held, DVec3),
    /// Moves a thing in no time.
    Place(Held, DVec3),
    /// The attractor with this place among the forces.
    Point(usize, DVec3),
    Draw(DVec3),
    /// Where the tool last acted.
    Sow(Pos2),
    Aim(u32),
    /// One of the voltmeter's two.
    Lead(usize),
    Study,
}

impl Gesture {
    /// Whether a paused world runs while it lasts.
    pub fn needs_steps(&self) -> bool {
        matches!(self, Self::Stir | Self::Carry(..))
    }
}
