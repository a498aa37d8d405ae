//! What a player can do to a world, and how a log spells it.

use core::fmt;

use motes_core::declare::Column;
use motes_core::glam::DVec3;
use motes_core::{Body, Spoon};

/// One change to a world, between two steps. Each is an action of a recording too.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// Gives the scene's first `weight` this acceleration.
    Tilt(DVec3),
    /// Stirs until the next such input. `Spoon::default()` lifts the spoon out.
    Stir(Spoon),
    /// Adds a body under the next id.
    Add(Body),
    /// Removes the body with this id.
    Remove(u32),
    /// Adds to the force on one body, for the next step only. The plan needs [`Features::PUSH`](crate::Features::PUSH).
    ApplyForce {
        /// Which body.
        id: u32,
        /// What acts on it.
        force: DVec3,
    },
    /// Changes the momentum of one body at once, unless it is fixed.
    ApplyImpulse {
        /// Which body.
        id: u32,
        /// The change.
        impulse: DVec3,
    },
}

/// The bits of a number in hexadecimal, less the zeros at their end. Decimals would cost a board time and flash.
struct Bits(f64);

impl fmt::Display for Bits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let zeros = (self.0.to_bits().trailing_zeros() / 4).min(15);
        write!(f, "{:01$x}", self.0.to_bits() >> (4 * zeros), 16 - zeros as usize)
    }
}

/// Its words in a [log](crate::Session).
impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers = |f: &mut fmt::Formatter<'_>, numbers: &[f64]| {
            numbers.iter().try_for_each(|&number| write!(f, " {}", Bits(number)))
        };
        match *self {
            Self::Tilt(acceleration) => f.write_str("tilt").and(numbers(f, acceleration.as_ref())),
            Self::Stir(Spoon { at, radius, velocity, rate, axis, .. }) => {
                f.write_str("stir")?;
                let parts: [&[f64]; 5] = [at.as_ref(), &[radius], velocity.as_ref(), &[rate], axis.as_ref()];
                parts.iter().try_for_each(|part| numbers(f, part))
            }
            Self::Add(body) => {
                f.write_str("add")?;
                let differs =
                    |column: &&Column| column.get(&body).to_bits() != column.get(&Body::default()).to_bits();
                let mut columns = Column::ALL.iter().filter(differs);
                columns.try_for_each(|column| {
                    write!(f, " {}={}", column.form().field.name, Bits(column.get(&body)))
                })
            }
            Self::Remove(id) => write!(f, "remove {id}"),
            Self::ApplyForce { id, force } => write!(f, "force {id}").and(numbers(f, force.as_ref())),
            Self::ApplyImpulse { id, impulse } => write!(f, "impulse {id}").and(numbers(f, impulse.as_ref())),
        }
    }
}
