//! Forces. Each adds to a body's sum and knows of no other.

mod attractor;
mod contact;
mod custom;
mod drag;
mod electric;
mod formula;
mod gas;
mod leash;
mod magnetic;
mod mutual;
mod weight;
mod wind;

pub use contact::Contact;
pub use custom::{CustomForces, ForceLaw};
pub use formula::{FormulaForce, PairForce};
pub use mutual::{Mutual, Solver, Summation};

use self::one_body::*;
use crate::declare::{Choice, Declared, Physics, Slot, Structure, Variant};
use crate::features::{FeatureSet, each_softening, only_with};
use crate::{Features, Number, Particle, Vector};

/// What a force depends on, which decides the stage that sums it. It is exhaustive, so a backend that overlooks
/// a new kind does not compile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind<'a> {
    /// One body alone.
    OneBody(OneBody),
    /// Every other body.
    Far(&'a Mutual),
    /// The bodies that a broadphase finds.
    Near(&'a Contact),
    /// One body alone, and the rules' formulas.
    Formula(&'a FormulaForce),
    /// The bodies within a cutoff, and the rules' formulas.
    Pair(&'a PairForce),
}

/// Something to do with a law whose type is known when it is compiled.
pub(crate) trait WithLaw {
    fn run(&mut self, law: impl ForceLaw);
}

/// Makes all that each force of one body needs from its checkpoint tag, its type, its feature and that feature's
/// name.
macro_rules! one_body_forces {
    (@run $set:ty, $work:ident, $law:ident) => { $work.run($law) };
    (@run $set:ty, $work:ident, $law:ident, $softening:ident) => {
        each_softening!($set, $law.$softening, |_, known| {
            let mut law = $law;
            law.$softening = known;
            $work.run(law)
        })
    };
    ($($tag:literal $module:ident::$law:ident $feature:ident $name:literal $(softened by $softening:ident)?,)*) => {
        /// The built-in forces of one body, for other crates to export all at once.
        pub mod one_body {
            $(pub use super::$module::$law;)*
        }

        /// One of the built-in forces.
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum Force {
            $(
                #[doc = concat!("See [`", stringify!($law), "`].")]
                $law($law),
            )*
            /// Gravity or Coulomb's law. See [`Mutual`].
            Mutual(Mutual),
            /// See [`Contact`].
            Contact(Contact),
            /// See [`FormulaForce`].
            Formula(FormulaForce),
            /// See [`PairForce`].
            Pair(PairForce),
        }

        /// A built-in force that depends on one body alone.
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[allow(missing_docs, reason = "each variant is its law")]
        pub enum OneBody {
            $($law($law),)*
        }

        enum Place {
            $($law,)*
        }

        impl Features {
            $(
                #[doc = concat!("The code for ", $name, ".")]
                pub const $feature: Self = Self::of_one_body(Place::$law as usize);
            )*
        }

        impl Force {
            /// What it depends on.
            #[doc(hidden)]
            #[inline(always)]
            pub const fn kind(&self) -> Kind<'_> {
                match self {
                    $(Self::$law(law) => Kind::OneBody(OneBody::$law(*law)),)*
                    Self::Mutual(mutual) => Kind::Far(mutual),
                    Self::Contact(contact) => Kind::Near(contact),
                    Self::Formula(formula) => Kind::Formula(formula),
                    Self::Pair(pair) => Kind::Pair(pair),
                }
            }

            /// Its `type` in a scene file.
            pub const fn name(&self) -> &'static str {
                match self {
                    $(Self::$law(_) => $law::NAME,)*
                    Self::Mutual(mutual) if mutual.is_coulomb() => COULOMB.word,
                    Self::Mutual(_) => GRAVITY.word,
                    Self::Contact(_) => CONTACT.word,
                    Self::Formula(_) => FORMULA.word,
                    Self::Pair(_) => PAIR.word,
                }
            }
        }

        impl Choice for Force {
            fn type_name(&self) -> &'static str {
                "Force"
            }

            fn variants(&self) -> &'static [Variant] {
                const { &[$(variant($tag, $law::NAME, stringify!($law)),)* GRAVITY, COULOMB, CONTACT, FORMULA, PAIR] }
            }

            fn tag(&self) -> u16 {
                match self {
                    $(Self::$law(_) => $tag,)*
                    Self::Mutual(mutual) if mutual.is_coulomb() => COULOMB.tag,
                    Self::Mutual(_) => GRAVITY.tag,
                    Self::Contact(_) => CONTACT.tag,
                    Self::Formula(_) => FORMULA.tag,
                    Self::Pair(_) => PAIR.tag,
                }
            }

            fn choose(&mut self, variant: &Variant) {
                *self = match variant.tag {
                    $($tag => Self::$law($law::BLANK),)*
                    tag if tag == GRAVITY.tag => Self::Mutual(Mutual::gravity(1.0)),
                    tag if tag == COULOMB.tag => Self::Mutual(Mutual::coulomb(1.0)),
                    tag if tag == FORMULA.tag => Self::Formula(FormulaForce::BLANK),
                    tag if tag == PAIR.tag => Self::Pair(PairForce::BLANK),
                    _ => Self::Contact(Contact::BLANK),
                };
            }

            fn content(&mut self) -> Option<&mut dyn Structure> {
                Some(match self {
                    $(Self::$law(law) => law,)*
                    Self::Mutual(mutual) => mutual,
                    Self::Contact(contact) => contact,
                    Self::Formula(formula) => formula,
                    Self::Pair(pair) => pair,
                })
            }
        }

        impl OneBody {
            /// Its potential, and what checks need of it.
            pub fn physics(&self) -> &dyn Physics {
                match self {
                    $(Self::$law(law) => law,)*
                }
            }

            pub(crate) const FEATURE_NAMES: &[&str] = &[$($name),*];

            /// The force on a body.
            #[inline(always)]
            pub fn force<N: Number, const D: usize>(&self, body: &Particle<N, D>, time: N) -> Vector<N, D> {
                match self {
                    $(Self::$law(law) => crate::subnormal::force(law, body, time),)*
                }
            }

            /// Hands the law to `work`, with only the code that `F` names.
            #[inline(always)]
            pub(crate) fn specialise<F: FeatureSet>(self, work: &mut impl WithLaw) {
                match self {
                    $(Self::$law(law) => only_with!(F, $feature, one_body_forces!(@run F, work, law $(, $softening)?)),)*
                }
            }

            #[allow(unused_variables, reason = "only a law with a softening is looked into")]
            pub(crate) const fn features(&self) -> Features {
                match self {
                    $(Self::$law(law) => Features::$feature$(.with(Features::of_softening(&law.$softening)))?,)*
                }
            }
        }
    };
}

const GRAVITY: Variant = variant(8, "gravity", "Mutual");
const COULOMB: Variant = variant(9, "coulomb", "Mutual");
const CONTACT: Variant = variant(10, "contact", "Contact");
const FORMULA: Variant = variant(12, "formula", "Formula");
const PAIR: Variant = variant(13, "pair", "Pair");

const fn variant(tag: u16, word: &'static str, name: &'static str) -> Variant {
    Variant { tag, word, name, has_fields: true }
}

// A new force goes last, with a tag that is neither here nor above.
one_body_forces! {
    1 wind::Wind WIND "wind",
    2 weight::Weight WEIGHT "weight",
    3 attractor::Attractor ATTRACTOR "attractors" softened by softening,
    4 electric::Electric ELECTRIC "electric fields",
    5 leash::Leash LEASH "leashes",
    6 drag::Drag DRAG "drag",
    7 gas::Gas GAS "gas",
    11 magnetic::Magnetic MAGNETIC "magnetic fields",
}

impl Declared for Force {
    const BLANK: Self = Self::Wind(Wind::BLANK);

    fn slot(&mut self) -> Slot<'_> {
        Slot::Choice(self)
    }
}
