//! What is declared of one parameter.

/// One parameter of a force or a rule.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// Its name in Rust.
    pub name: &'static str,
    /// Its key in a scene. It is empty if a scene cannot set it.
    pub key: &'static str,
    /// Its tag in a checkpoint.
    pub tag: u16,
    /// Whether a scene must give it.
    pub required: bool,
    /// Whether its default in a scene depends on other keys.
    pub follows_others: bool,
    /// Whether its keys stand in its owner's table, where its own key names the variant.
    pub flattened: bool,
    /// Whether it is a vector of which a flat world has only z, given as one number.
    pub axial: bool,
    /// What it measures.
    pub dimension: Dimension,
    /// The values that make sense.
    pub sign: Sign,
    /// The magnitudes that a precision handles.
    pub span: Span,
    /// One line for people.
    pub help: &'static str,
}

impl Field {
    /// What only a program sets, so that it has no key in a scene.
    pub const UNLISTED: Self = Self::plain("");

    /// A number or a vector of either sign, which a scene may leave out.
    pub const fn of(dimension: Dimension, help: &'static str) -> Self {
        Self {
            name: "",
            key: "",
            tag: 0,
            required: false,
            follows_others: false,
            flattened: false,
            axial: false,
            dimension,
            sign: Sign::Any,
            span: dimension.span,
            help,
        }
    }

    /// Anything that has no unit, such as a flag, a count or a table.
    pub const fn plain(help: &'static str) -> Self {
        Self::of(Dimension::NONE, help)
    }

    /// Gives it its tag and name. The name is its key too, unless it has one or is [unlisted](Self::UNLISTED).
    pub const fn named(self, tag: u16, name: &'static str) -> Self {
        let key = if self.help.is_empty() || !self.key.is_empty() { self.key } else { name };
        Self { tag, name, key, ..self }
    }

    /// One that a scene must give.
    pub const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    /// With [`Sign::Positive`].
    pub const fn positive(self) -> Self {
        Self { sign: Sign::Positive, ..self }
    }

    /// With [`Sign::NotNegative`].
    pub const fn not_negative(self) -> Self {
        Self { sign: Sign::NotNegative, ..self }
    }

    /// With [`Sign::Share`].
    pub const fn share(self) -> Self {
        Self { sign: Sign::Share, ..self }
    }

    /// With another span than its dimension's.
    pub const fn within(self, span: Span) -> Self {
        Self { span, ..self }
    }
}

/// A physical dimension, as powers of the base units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimension {
    /// Of length, mass, time and charge.
    pub powers: [i8; 4],
    /// What suits most quantities of this dimension.
    pub span: Span,
}

#[allow(missing_docs, reason = "each is the quantity that it names")]
impl Dimension {
    pub const NONE: Self = Self::new([0, 0, 0, 0], Span::UpToScale);
    pub const LENGTH: Self = Self::new([1, 0, 0, 0], Span::Scale);
    pub const MASS: Self = Self::new([0, 1, 0, 0], Span::Amount);
    pub const TIME: Self = Self::new([0, 0, 1, 0], Span::Scale);
    pub const CHARGE: Self = Self::new([0, 0, 0, 1], Span::UpToAmount);
    pub const SPEED: Self = Self::new([1, 0, -1, 0], Span::UpToScale);
    pub const ACCELERATION: Self = Self::new([1, 0, -2, 0], Span::UpToAmount);
    pub const FORCE: Self = Self::new([1, 1, -2, 0], Span::Product);
    pub const RATE: Self = Self::new([0, 0, -1, 0], Span::UpToAmount);
    /// Acceleration per unit of length.
    pub const STIFFNESS: Self = Self::new([0, 0, -2, 0], Span::UpToAmount);
    pub const ELECTRIC_FIELD: Self = Self::new([1, 1, -2, -1], Span::UpToAmount);
    pub const MAGNETIC_FIELD: Self = Self::new([0, 1, -1, -1], Span::UpToAmount);
    pub const GRAVITATIONAL_CONSTANT: Self = Self::new([3, -1, -2, 0], Span::Product);
    /// That constant times a mass.
    pub const GRAVITATIONAL_PARAMETER: Self = Self::new([3, 0, -2, 0], Span::Amount);
    pub const COULOMB_CONSTANT: Self = Self::new([3, 1, -2, -2], Span::Product);

    /// With these powers of length, mass, time and charge.
    pub const fn new(powers: [i8; 4], span: Span) -> Self {
        Self { powers, span }
    }
}

/// The values of a number that make sense.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    /// Any finite number.
    Any,
    /// Above zero.
    Positive,
    /// Zero or more.
    NotNegative,
    /// From 0 to 1.
    Share,
}

impl Sign {
    /// Whether a number is one of them.
    #[inline]
    pub fn allows(self, value: f64) -> bool {
        match self {
            Self::Any => true,
            Self::Positive => value > 0.0,
            Self::NotNegative => value >= 0.0,
            Self::Share => (0.0..=1.0).contains(&value),
        }
    }

    /// What follows "must be" in a message.
    pub const fn words(self) -> &'static str {
        match self {
            Self::Any => "a number",
            Self::Positive => "positive",
            Self::NotNegative => "zero or more",
            Self::Share => "from 0 to 1",
        }
    }
}

/// A range of magnitudes, whose ends each precision sets. Zero is always within it, and a component of a vector
/// may be as small as it likes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    /// That of lengths and of `dt`.
    Scale,
    /// The same, with no least.
    UpToScale,
    /// The same, with no greatest.
    FromScale,
    /// That of masses, and of a constant times a mass.
    Amount,
    /// The same, with no least.
    UpToAmount,
    /// Whatever a law may form on its way.
    Product,
    /// No limit of its own, as a law sees it only in a product, which a [`Relation`] limits.
    Any,
}

/// What must hold between the fields of one struct. `key` is the one to blame.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the variants describe their fields")]
pub enum Relation {
    /// A condition, and what to say if it fails.
    Holds { key: &'static str, condition: bool, otherwise: &'static str },
    /// A value formed from several fields, which `what` names, lies within a span.
    Within { key: &'static str, what: &'static str, value: f64, span: Span },
}
