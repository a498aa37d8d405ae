//! The parts of the engine that a world uses. A board leaves out the rest, so that they cost it no flash, and a
//! backend names those that it has.

use crate::force::Kind;
use crate::{
    Collisions, CustomForces, Force, OneBody, Precision, Rules, Shape, Softening, Solver, Summation,
};

/// A set of parts of the engine: each force, softening, solver, integrator, optional column, kind of arena and
/// kind of world is one.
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

// The forces of one body take the bits after these.
features! {
    0 LEAPFROG "leapfrog",
    1 CONTACT "contacts",
    2 DIRECT "the direct solver",
    3 PYRAMID "the pyramid",
    4 UNSOFTENED "unsoftened pulls",
    5 FLOOR "floor softening",
    6 PLUMMER "Plummer softening",
    7 SPLINE "spline softening",
    8 BOX_ARENA "box arenas",
    9 BALL_ARENA "ball arenas",
    10 REFLECTION "reflecting walls",
    11 ESCAPE "escape",
    12 CONDUCTORS "conductors",
    13 RECOMBINATION "recombination",
    14 EMITTERS "emitters",
    15 CURVY "curvy pucks",
    16 SOLIDS "solids",
    17 MERGE "merging",
    18 KIND "kinds of body",
    19 YOSHIDA4 "yoshida4",
    20 MULTIPOLE "the multipole solver",
    21 MULTIRATE "forces that skip steps",
    22 BACKWARDS "a negative dt",
    23 TRACER "tracers",
    24 WISDOM_HOLMAN "wisdom-holman",
    25 RADAU "radau",
    26 FRICTION "friction",
    27 WALLS "walls, or an arena that moves",
    28 BOUNDARY "periodic and shearing boxes",
    29 SPIN "spin",
    30 PUSH "pushes on one body",
    31 FORMULA "formulas",
    32 PAIR "forces of pairs",
    33 NEIGHBOUR_LISTS "neighbour lists, with which a board's contacts take less time and more RAM",
}

impl Features {
    /// Bodies that only drift.
    pub const NONE: Self = Self(0);
    /// Everything, including what later releases add.
    pub const ALL: Self = Self(u64::MAX);
    /// All that release 1 has. It never grows.
    pub const RELEASE_1: Self = Self::union(&[
        Self::LEAPFROG,
        Self::WIND,
        Self::WEIGHT,
        Self::ATTRACTOR,
        Self::ELECTRIC,
        Self::LEASH,
        Self::DRAG,
        Self::GAS,
        Self::CONTACT,
        Self::DIRECT,
        Self::PYRAMID,
        Self::UNSOFTENED,
        Self::FLOOR,
        Self::PLUMMER,
        Self::SPLINE,
        Self::BOX_ARENA,
        Self::BALL_ARENA,
        Self::REFLECTION,
        Self::ESCAPE,
        Self::CONDUCTORS,
        Self::RECOMBINATION,
        Self::EMITTERS,
        Self::CURVY,
        Self::SOLIDS,
        Self::MERGE,
    ]);

    /// What makes contacts [granular](crate::granular).
    #[doc(hidden)]
    pub const GRANULAR: Self = Self::union(&[Self::FRICTION, Self::WALLS, Self::BOUNDARY]);

    /// What these rules use in a world of up to this many bodies.
    pub const fn of(rules: &Rules<'_>, bodies: usize) -> Self {
        let Rules {
            dt,
            integrator,
            tolerance: _,
            mut forces,
            arena,
            escape,
            collisions,
            conductors,
            charges,
            emitters,
            walls,
            wall_points: _,
            formulas: _,
            boundary,
        } = *rules;
        let mut set = Self::NONE;
        while let [force, rest @ ..] = forces {
            set = set.with(Self::of_force(force, bodies));
            forces = rest;
        }
        if let Some(arena) = arena {
            set = set.with(Self::WALLS.only_if(arena.moves()));
            set = set.with(Self::REFLECTION.only_if(!set.has(Self::CONTACT))).with(match arena.shape {
                Shape::Box { .. } => Self::BOX_ARENA,
                Shape::Ball { .. } => Self::BALL_ARENA,
            });
        }
        let mut emitting = emitters;
        while let [emitter, rest @ ..] = emitting {
            set = set.with(Self::EMITTERS).with(Self::of_body(&emitter.body));
            emitting = rest;
        }
        set.with(integrator.features())
            .with(Self::BACKWARDS.only_if(dt.is_sign_negative()))
            .with(Self::WALLS.only_if(!walls.is_empty()))
            .with(Self::BOUNDARY.only_if(boundary.is_some()))
            .with(Self::ESCAPE.only_if(escape.is_some()))
            .with(Self::CONDUCTORS.only_if(!conductors.is_empty()))
            .with(Self::RECOMBINATION.only_if(charges.recombine.abs().to_bits() != 0))
            .with(match collisions {
                None => Self::NONE,
                Some(Collisions::Curvy(_)) => Self::CURVY,
                Some(Collisions::Solid(_)) => Self::SOLIDS,
                Some(Collisions::Merge) => Self::MERGE,
            })
    }

    /// What a program's own forces use.
    #[doc(hidden)]
    pub const fn of_custom<U: CustomForces>() -> Self {
        Self::PAIR.only_if(U::PAIR_LAWS > 0)
    }

    const fn of_force(force: &Force, bodies: usize) -> Self {
        match force.kind() {
            Kind::OneBody(law) => law.features(),
            Kind::Formula(_) => Self::FORMULA,
            Kind::Pair(_) => Self::FORMULA.with(Self::PAIR),
            Kind::Near(contact) => {
                Self::CONTACT.with(Self::FRICTION.with(Self::SPIN).only_if(contact.is_rough()))
            }
            Kind::Far(mutual) => Self::of_softening(&mutual.softening)
                .with(Self::DIRECT.only_if(!matches!(mutual.solver, Solver::Pyramid)))
                .with(Self::MULTIRATE.only_if(mutual.every > 1))
                .with(match mutual.solver.choose(bodies) {
                    Summation::Direct => Self::NONE,
                    Summation::Pyramid => Self::PYRAMID,
                    Summation::Multipole => Self::MULTIPOLE,
                }),
        }
    }

    pub(crate) const fn of_one_body(index: usize) -> Self {
        Self(1 << (Self::NAMES.len() + index))
    }

    pub(crate) const fn of_softening(softening: &Softening) -> Self {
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

    /// What is in this set and not in the other.
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Names one of its parts, for people. An empty set has none.
    #[inline(always)]
    pub fn name_one(self) -> Option<&'static str> {
        if self.0 == 0 {
            return None;
        }
        let bit = self.0.trailing_zeros() as usize;
        Self::NAMES.get(bit).or_else(|| OneBody::FEATURE_NAMES.get(bit - Self::NAMES.len())).copied()
    }

    /// What is left of this set in a world of some precision.
    #[doc(hidden)]
    pub const fn in_precision(self, precision: Precision) -> Self {
        self.without(Self::RADAU.only_if(matches!(precision, Precision::F32)))
    }

    pub(crate) const fn within(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub(crate) const fn only_if(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    const fn union(sets: &[Self]) -> Self {
        match sets {
            [] => Self::NONE,
            [first, rest @ ..] => first.with(Self::union(rest)),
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
        const { <$set as $crate::features::FeatureSet>::FEATURES.has($crate::Features::$feature) }
    };
}

/// Runs a statement only in a [`FeatureSet`] that [`has!`] the feature.
macro_rules! only_with {
    ($set:ty, $feature:ident, $run:expr) => {
        if $crate::features::has!($set, $feature) {
            $run
        }
    };
}

/// Runs a statement with a softening that is known when it is compiled, as a law and as a [`Softening`].
macro_rules! each_softening {
    ($set:ty, $softening:expr, |$law:pat_param, $known:pat_param| $run:expr) => {
        $crate::features::each_softening!(@ $set, $softening, $law, $known, $run, Floor FLOOR Plummer PLUMMER Spline SPLINE)
    };
    (@ $set:ty, $softening:expr, $law:pat, $known:pat, $run:expr, $($variant:ident $feature:ident)*) => {
        match $softening {
            $crate::Softening::None => $crate::features::only_with!($set, UNSOFTENED, {
                let ($law, $known) = ($crate::Unsoftened, $crate::Softening::None);
                $run
            }),
            $($crate::Softening::$variant(law) => $crate::features::only_with!($set, $feature, {
                let ($law, $known) = (law, $crate::Softening::$variant(law));
                $run
            }),)*
        }
    };
}

pub(crate) use {each_softening, has, only_with};
