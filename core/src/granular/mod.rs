//! Contacts in a world with friction, walls, a moving arena or a boundary. Every backend follows this definition.
//!
//! A body's force and torque are each summed from zero: over its partners in ascending id, and then over the
//! [pieces](each_piece) of the walls in order. That force joins the others. Next come the solids' pushes, as in any
//! world, and last their friction, as a total of its own. The torque then [kicks](crate::spin::Axial::kicked) the spin.
//!
//! A contact's [`Springs`] are state. Each step makes a new list of them from the last, and keeps only those that
//! are not zero. Both bodies of a pair work out the same answer with opposite signs, to the last bit, so a backend
//! may keep one copy or two. A tracer feels only the walls, and those without friction.

mod friction;
mod piece;
mod pose;
mod spring;

pub use friction::{Answer, Ball, Friction};
pub use piece::{Foot, Outline, Piece};
pub use pose::{Pose, each_piece, most_pieces};
pub use spring::{ContactSpring, Kept, Key, Partner, Springs, recall};
