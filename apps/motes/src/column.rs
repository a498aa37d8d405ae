//! The columns of a table of bodies.

use std::fmt;

use crate::{Body, Error};

/// A column of a table of bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Column {
    /// A whole number that stays with the body.
    Id,
    /// Position along x.
    X,
    /// Position along y.
    Y,
    /// Position along z.
    Z,
    /// Velocity along x.
    Vx,
    /// Velocity along y.
    Vy,
    /// Velocity along z.
    Vz,
    /// Must be positive.
    Mass,
    /// Zero for a point.
    Radius,
    /// Of either sign.
    Charge,
    /// A curvy puck's turn rate.
    Turn,
    /// Half a solid's side along x.
    Hx,
    /// Half a solid's side along y.
    Hy,
    /// Half a solid's side along z.
    Hz,
    /// 1 if nothing changes the body's velocity, or else 0.
    Fixed,
}

/// The number in a body that a column stands for, borrowed as the caller says.
macro_rules! real_field {
    ($column:expr, $($body:tt)+) => {
        match $column {
            Self::X => Some($($body)+.position.x),
            Self::Y => Some($($body)+.position.y),
            Self::Z => Some($($body)+.position.z),
            Self::Vx => Some($($body)+.velocity.x),
            Self::Vy => Some($($body)+.velocity.y),
            Self::Vz => Some($($body)+.velocity.z),
            Self::Mass => Some($($body)+.mass),
            Self::Radius => Some($($body)+.radius),
            Self::Charge => Some($($body)+.charge),
            Self::Turn => Some($($body)+.turn),
            Self::Hx => Some($($body)+.half.x),
            Self::Hy => Some($($body)+.half.y),
            Self::Hz => Some($($body)+.half.z),
            Self::Id | Self::Fixed => None,
        }
    };
}

impl Column {
    /// Every column, in the order in which results have them.
    pub const ALL: &'static [Self] = {
        use Column::*;
        &[Id, X, Y, Z, Vx, Vy, Vz, Mass, Radius, Charge, Turn, Hx, Hy, Hz, Fixed]
    };

    /// Its name, then the others by which it is known.
    const fn names(self) -> &'static [&'static str] {
        match self {
            Self::Id => &["id", "particleid", "bodyid"],
            Self::X => &["x", "posx", "xpos", "positionx", "rx"],
            Self::Y => &["y", "posy", "ypos", "positiony", "ry"],
            Self::Z => &["z", "posz", "zpos", "positionz", "rz"],
            Self::Vx => &["vx", "velx", "xvel", "velocityx"],
            Self::Vy => &["vy", "vely", "yvel", "velocityy"],
            Self::Vz => &["vz", "velz", "zvel", "velocityz"],
            Self::Mass => &["mass", "m", "masses"],
            Self::Radius => &["radius", "r", "rad", "radii"],
            Self::Charge => &["charge", "q", "charges"],
            Self::Turn => &["turn", "turnrate"],
            Self::Hx => &["hx", "halfx"],
            Self::Hy => &["hy", "halfy"],
            Self::Hz => &["hz", "halfz"],
            Self::Fixed => &["fixed", "pinned"],
        }
    }

    /// Its name in scenes and results.
    pub const fn name(self) -> &'static str {
        self.names()[0]
    }

    /// The column with this name or alias. Letter case, spaces, `_`, `-` and `.` make no difference.
    pub(crate) fn parse(name: &str) -> Option<Self> {
        let name = plain(name);
        Self::ALL.iter().copied().find(|column| column.names().contains(&name.as_str()))
    }

    /// The column that an unknown name most resembles, if any does.
    pub(crate) fn suggest(name: &str) -> Option<Self> {
        let name = plain(name);
        let likeness = |column: &Self| {
            let each =
                column.names().iter().map(|known| strsim::normalized_damerau_levenshtein(&name, known));
            each.fold(0.0, f64::max)
        };
        let like = Self::ALL.iter().rev().copied().filter(|column| likeness(column) >= 0.5);
        like.max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
    }

    /// Whether a world of 2 or 3 dimensions has this column.
    pub const fn exists_in(self, dimensions: usize) -> bool {
        dimensions > 2 || !matches!(self, Self::Z | Self::Vz | Self::Hz)
    }

    /// Its value for a body.
    pub fn get(self, body: &Body) -> f64 {
        real_field!(self, body)
            .unwrap_or_else(|| if self == Self::Id { body.id.into() } else { u8::from(body.fixed).into() })
    }

    /// Sets its value for a body.
    ///
    /// # Errors
    ///
    /// If no body can have that value, such as a mass of zero. The message begins with the column's name.
    #[inline]
    pub fn set(self, body: &mut Body, value: f64) -> Result<(), Error> {
        let (valid, rule) = match self {
            _ if !value.is_finite() => (false, "a finite number"),
            Self::Id => (
                value == f64::from(value as u32) && value < f64::from(u32::MAX),
                "a whole number from 0 to 4294967294",
            ),
            Self::Fixed => (value == 0.0 || value == 1.0, "0 or 1"),
            Self::Mass => (value > 0.0, "positive"),
            Self::Radius | Self::Hx | Self::Hy | Self::Hz => (value >= 0.0, "zero or more"),
            _ => (true, ""),
        };
        if !valid {
            return Err(Error::input(format!("{self} must be {rule}, not {value:?}")));
        }
        self.set_unchecked(body, value);
        Ok(())
    }

    #[inline]
    pub(crate) fn set_unchecked(self, body: &mut Body, value: f64) {
        match real_field!(self, &mut body) {
            Some(field) => *field = value,
            None if self == Self::Id => body.id = value as u32,
            None => body.fixed = value == 1.0,
        }
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Cut well past the longest name, so that comparing a huge cell costs nothing.
fn plain(name: &str) -> String {
    let letters = name.chars().filter(|c| !c.is_whitespace() && !matches!(c, '_' | '-' | '.'));
    letters.take(40).map(|c| c.to_ascii_lowercase()).collect()
}
