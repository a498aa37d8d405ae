//! The parts of the step that a program can leave out, so that they cost it no flash.

use core::fmt;

use super::Full;
use crate::{Collisions, Force, Integrator, Rules, Shape, Softening, Solver};

/// A set of parts of the step: each force, softening, solver, kind of arena and kind of world is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Features(u64);

macro_rules! features {
    ($($bit:literal $feature:ident $name:literal,)*) => {
        impl Features {
            $(
                #[doc = concat!("The code for ", $name, ".")]
                pub const $feature: Self = Self(1 << $bit);
            )*

            const NAMES: &[&str] = &[$($name),*];
        }
    };
}

features! {
    0 LEAPFROG "leapfrog",
    1 WIND "wind",
    2 WEIGHT "weight",
    3 ATTRACTOR "attractors",
    4 ELECTRIC "electric fields",
    5 LEASH "leashes",
    6 DRAG "drag",
    7 GAS "gas",
    8 CONTACT "contacts",
    9 DIRECT "the direct solver",
    10 PYRAMID "the pyramid",
    11 UNSOFTENED "unsoftened pulls",
    12 FLOOR "floor softening",
    13 PLUMMER "Plummer softening",
    14 SPLINE "spline softening",
    15 BOX_ARENA "box arenas",
    16 BALL_ARENA "ball arenas",
    17 REFLECTION "reflecting walls",
    18 ESCAPE "escape",
    19 CONDUCTORS "conductors",
    20 RECOMBINATION "recombination",
    21 EMITTERS "emitters",
    22 CURVY "curvy pucks",
    23 SOLIDS "solids",
    24 MERGE "merging",
}

impl Features {
    /// Bodies that only drift.
    pub const NONE: Self = Self(0);
    /// Everything, including what later releases add.
    pub const ALL: Self = Self(u64::MAX);

    /// What these rules use in a world of up to this many bodies.
    pub const fn of(rules: &Rules<'_>, bodies: usize) -> Self {
        let Rules { dt: _, integrator, mut forces, arena, escape, collisions, conductors, charges, emitters } =
            *rules;
        let mut set = Self::NONE;
        while let [force, rest @ ..] = forces {
            set = set.with(Self::of_force(force, bodies));
            forces = rest;
        }
        if let Some(arena) = arena {
            set = set.with(Self::REFLECTION.only_if(!set.has(Self::CONTACT))).with(match arena.shape {
                Shape::Box { .. } => Self::BOX_ARENA,
                Shape::Ball { .. } => Self::BALL_ARENA,
            });
        }
        set.with(Self::LEAPFROG.only_if(matches!(integrator, Integrator::Leapfrog)))
            .with(Self::ESCAPE.only_if(escape.is_some()))
            .with(Self::CONDUCTORS.only_if(!conductors.is_empty()))
            .with(Self::RECOMBINATION.only_if(charges.recombine.abs().to_bits() != 0))
            .with(Self::EMITTERS.only_if(!emitters.is_empty()))
            .with(match collisions {
                None => Self::NONE,
                Some(Collisions::Curvy(_)) => Self::CURVY,
                Some(Collisions::Solid(_)) => Self::SOLIDS,
                Some(Collisions::Merge) => Self::MERGE,
            })
    }

    const fn of_force(force: &Force, bodies: usize) -> Self {
        match force {
            Force::Wind(_) => Self::WIND,
            Force::Weight(_) => Self::WEIGHT,
            Force::Attractor(attractor) => Self::ATTRACTOR.with(Self::of_softening(&attractor.softening)),
            Force::Electric(_) => Self::ELECTRIC,
            Force::Leash(_) => Self::LEASH,
            Force::Drag(_) => Self::DRAG,
            Force::Gas(_) => Self::GAS,
            Force::Contact(_) => Self::CONTACT,
            Force::Mutual(mutual) => Self::of_softening(&mutual.softening)
                .with(Self::DIRECT.only_if(!matches!(mutual.solver, Solver::Pyramid)))
                .with(Self::PYRAMID.only_if(mutual.solver.uses_pyramid(bodies))),
        }
    }

    const fn of_softening(softening: &Softening) -> Self {
        match softening {
            Softening::None => Self::UNSOFTENED,
            Softening::Floor(_) => Self::FLOOR,
            Softening::Plummer(_) => Self::PLUMMER,
            Softening::Spline(_) => Self::SPLINE,
        }
    }

    /// Everything in either set.
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether the sets have anything in common.
    pub const fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }

    /// The argument of [`Only`]. The meaning of each bit may change between releases.
    #[doc(hidden)]
    pub const fn bits(self) -> u64 {
        self.0
    }

    const fn only_if(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    /// Refuses rules that use something outside this set.
    #[inline(always)]
    pub(super) fn admit(self, rules: &Rules<'_>, bodies: usize) -> Result<(), Lack> {
        match Self::of(rules, bodies).0 & !self.0 {
            0 => Ok(()),
            missing => Err(Lack::Feature(Self::NAMES[missing.trailing_zeros() as usize])),
        }
    }
}

/// [`Features`] as a type, so that the compiler never sees the code that they leave out.
pub trait FeatureSet {
    /// The set.
    const FEATURES: Features;
}

/// The [`FeatureSet`] with these [bits](Features::bits).
#[derive(Debug)]
pub struct Only<const BITS: u64>;

impl<const BITS: u64> FeatureSet for Only<BITS> {
    const FEATURES: Features = Features(BITS);
}

/// The [`FeatureSet`] that runs any rules.
pub type Everything = Only<{ Features::ALL.bits() }>;

/// Whether a [`FeatureSet`] has a feature, as a constant: the branch that it rules out is never compiled.
macro_rules! has {
    ($set:ty, $feature:ident) => {
        const { <$set as $crate::scalar::FeatureSet>::FEATURES.has($crate::scalar::Features::$feature) }
    };
}
pub(crate) use has;

/// What a program was built without. The state is as it was before the step that needed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lack {
    /// Room in some storage.
    Room(Full),
    /// The code for something that the rules use, by name.
    Feature(&'static str),
}

impl From<Full> for Lack {
    fn from(full: Full) -> Self {
        Self::Room(full)
    }
}

impl fmt::Display for Lack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Room(full) => full.fmt(f),
            Self::Feature(name) => write!(f, "the rules use {name}, which this program was built without"),
        }
    }
}

impl core::error::Error for Lack {}
