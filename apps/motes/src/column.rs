//! The columns of a table of bodies.

use std::borrow::Borrow;
use std::fmt;

use motes_core::Features;
use motes_core::declare::{self, ColumnForm, Values};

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
    /// A label of your own, from 0 to 255. Results have it only if the world uses it.
    Kind,
    /// 1 if the body feels forces but exerts none, or else 0. Results have it only if the world uses it.
    Tracer,
    /// Angular velocity about x. Results have these three only if the world has spin.
    Wx,
    /// Angular velocity about y.
    Wy,
    /// Angular velocity about z, which is all that a flat world has.
    Wz,
    /// A force along x for the next step only. Results have these three only while one is pending.
    PushX,
    /// Likewise along y.
    PushY,
    /// Likewise along z.
    PushZ,
}

const _: () =
    assert!(Column::ALL.len() == declare::Column::ALL.len(), "each declared column needs a variant");

impl Column {
    /// Every column, in the order in which results have them.
    pub const ALL: &'static [Self] = {
        use Column::*;
        &[
            Id, X, Y, Z, Vx, Vy, Vz, Mass, Radius, Charge, Turn, Hx, Hy, Hz, Fixed, Kind, Tracer, Wx, Wy, Wz,
            PushX, PushY, PushZ,
        ]
    };

    /// The variants are in the order of the core's declarations.
    #[inline]
    const fn declared(self) -> declare::Column {
        declare::Column::ALL[self as usize]
    }

    #[inline]
    pub(crate) const fn form(self) -> &'static ColumnForm {
        self.declared().form()
    }

    /// Its name, then the others by which it is known.
    fn names(self) -> impl Iterator<Item = &'static str> {
        [self.name()].into_iter().chain(self.form().aliases.iter().copied())
    }

    /// Its name in scenes and results.
    pub const fn name(self) -> &'static str {
        self.form().field.name
    }

    /// The column with this name or alias. Letter case, spaces, `_`, `-` and `.` make no difference.
    #[doc(hidden)]
    pub fn parse(name: &str) -> Option<Self> {
        let name = plain(name);
        Self::ALL.iter().copied().find(|column| column.names().any(|known| known == name))
    }

    /// The column that an unknown name most resembles, if any does.
    pub(crate) fn suggest(name: &str) -> Option<Self> {
        let name = plain(name);
        let likeness = |column: &Self| {
            let each = column.names().map(|known| strsim::normalized_damerau_levenshtein(&name, known));
            each.fold(0.0, f64::max)
        };
        let like = Self::ALL.iter().rev().copied().filter(|column| likeness(column) >= 0.5);
        like.max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
    }

    /// Whether a world of 2 or 3 dimensions has this column.
    pub const fn exists_in(self, dimensions: usize) -> bool {
        match self {
            Self::Wx | Self::Wy => dimensions > 2,
            Self::Wz => true,
            _ => dimensions > 2 || !matches!(self.form().axis, Some(2)),
        }
    }

    /// Whether files have it only if the world uses it.
    pub(crate) const fn is_optional(self) -> bool {
        self.declared().is_optional()
    }

    pub(crate) fn optional() -> impl Iterator<Item = Self> + Clone {
        Self::ALL.iter().copied().filter(|column| column.is_optional())
    }

    /// The optional columns in which any of these bodies is not at its default.
    pub(crate) fn used_by(bodies: impl IntoIterator<Item: Borrow<Body>>) -> Vec<Self> {
        Self::among(
            bodies
                .into_iter()
                .map(|body| Features::of_body(body.borrow()))
                .fold(Features::NONE, Features::with),
        )
    }

    /// The optional columns that some features include.
    pub(crate) fn among(used: Features) -> Vec<Self> {
        Self::optional().filter(|column| used.has(column.feature())).collect()
    }

    /// What a backend needs to hold it. That is nothing, unless it is optional.
    pub(crate) fn feature(self) -> Features {
        let mut body = Body::default();
        self.set_unchecked(&mut body, self.default_value() + 1.0);
        Features::of_body(&body)
    }

    /// Its value for a body.
    #[inline]
    pub fn get(self, body: &Body) -> f64 {
        self.declared().get(body)
    }

    #[inline]
    pub(crate) fn default_value(self) -> f64 {
        self.declared().default_value()
    }

    /// Whether a body has another value than the default. −0 is one.
    #[inline]
    pub(crate) fn is_set(self, body: &Body) -> bool {
        self.get(body).to_bits() != self.default_value().to_bits()
    }

    /// Sets its value for a body.
    ///
    /// # Errors
    ///
    /// If no body can have that value, such as a mass of zero. The message begins with the column's name.
    #[inline]
    pub fn set(self, body: &mut Body, value: f64) -> Result<(), Error> {
        let valid = match self.form().values {
            Values::Real => value.is_finite() && self.form().field.sign.allows(value),
            Values::Whole(most) => value == f64::from((value as u32).min(most)),
            Values::Flag => value == 0.0 || value == 1.0,
        };
        if !valid {
            let rule = if value.is_finite() { self.rule() } else { "a finite number".into() };
            let hint = if self == Self::Mass && value == 0.0 { MASSLESS } else { "" };
            return Err(Error::input(format!("{self} must be {rule}, not {value:?}{hint}")));
        }
        self.set_unchecked(body, value);
        Ok(())
    }

    /// [Sets](Self::set) it as a scene would, where a tracer's mass of 0 stands for the default.
    #[doc(hidden)]
    #[inline]
    pub fn give(self, body: &mut Body, value: f64) -> Result<(), Error> {
        let is_massless = self == Self::Mass && value == 0.0 && body.tracer;
        self.set(body, if is_massless { self.default_value() } else { value })
    }

    /// The values that it takes, in words.
    pub(crate) fn rule(self) -> String {
        match self.form().values {
            Values::Real => self.form().field.sign.words().into(),
            Values::Whole(most) => format!("a whole number from 0 to {most}"),
            Values::Flag => "0 or 1".into(),
        }
    }

    #[inline]
    pub(crate) fn set_unchecked(self, body: &mut Body, value: f64) {
        self.declared().set(body, value);
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What to add to the refusal of a mass of 0.
pub(crate) const MASSLESS: &str = "; a body that pulls on nothing is a `tracer`";

/// The body with the default mass, if it is a tracer that was given none.
pub(crate) fn with_inertia(mut body: Body) -> Body {
    if body.tracer && body.mass == 0.0 {
        body.mass = Column::Mass.default_value();
    }
    body
}

/// Cut well past the longest name, so that comparing a huge cell costs nothing.
fn plain(name: &str) -> String {
    let letters = name.chars().filter(|c| !c.is_whitespace() && !matches!(c, '_' | '-' | '.'));
    letters.take(40).map(|c| c.to_ascii_lowercase()).collect()
}

#[test]
fn each_variant_is_the_declared_column_of_its_name() {
    for column in Column::ALL {
        assert_eq!(format!("{column:?}"), format!("{:?}", column.declared()));
    }
}
