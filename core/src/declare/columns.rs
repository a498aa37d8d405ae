//! The declaration of each column of a table of bodies.

use super::{Dimension, Field, Span};
use crate::Body;

/// What is declared of one column, beside its [`Field`].
#[derive(Clone, Copy, Debug)]
pub struct ColumnForm {
    /// Its name, its tag in a checkpoint's state, its range and its help.
    pub field: Field,
    /// Other names that a table may give it, in lower case and with no punctuation.
    pub aliases: &'static [&'static str],
    /// Its tag in a state's hash.
    pub hash_tag: u8,
    /// The field of [`Body`] that holds it.
    pub member: &'static str,
    /// Which component of that field it is, if that is a vector.
    pub axis: Option<usize>,
    /// The values that the field's type holds.
    pub values: Values,
}

/// The values of a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Values {
    /// Numbers of the world's precision.
    Real,
    /// Whole numbers from 0 to this.
    Whole(u32),
    /// 0 or 1.
    Flag,
}

/// A type that stores a column.
trait Stored: Copy {
    const VALUES: Values;

    fn to_number(self) -> f64;
    fn from_number(number: f64) -> Self;
    fn to_hash_bits(self) -> u64;
}

macro_rules! stored {
    ($($type:ty: $values:expr, |$number:ident| $from:expr, $bits:expr;)+) => {$(
        impl Stored for $type {
            const VALUES: Values = $values;

            #[inline]
            fn to_number(self) -> f64 {
                self.into()
            }

            #[inline]
            fn from_number($number: f64) -> Self {
                $from
            }

            #[inline]
            fn to_hash_bits(self) -> u64 {
                $bits(self)
            }
        }
    )+};
}

stored! {
    f64: Values::Real, |number| number, f64::to_bits;
    bool: Values::Flag, |number| number == 1.0, u64::from;
    u8: Values::Whole(u8::MAX as u32), |number| number as u8, u64::from;
    // The last id is left for `Progress::next_id`.
    u32: Values::Whole(u32::MAX - 1), |number| number as u32, u64::from;
}

const fn values_of<T: Stored>(_like: T) -> Values {
    T::VALUES
}

/// Each field of [`Body`] but `parent`, with its columns: the variant, any axis, the checkpoint tag, the hash
/// tag, the names and the [`Field`]. A field that is left out does not compile. Defaults are [`Body::at`]'s.
macro_rules! columns {
    ($($member:ident {
        $($column:ident $([$axis:ident $index:literal])? $tag:literal $hash_tag:literal
            $name:literal $aliases:tt $about:expr,)+
    })+) => {
        /// A column. `motes::Column` is the stable name for it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs, reason = "each has its line of help")]
        pub enum Column {
            $($($column,)+)+
        }

        impl Column {
            /// In the order of results and of checkpoints.
            pub const ALL: &[Self] = &[$($(Self::$column,)+)+];

            /// Its declaration.
            pub const fn form(self) -> &'static ColumnForm {
                match self {
                    $($(Self::$column => &const {
                        ColumnForm {
                            field: $about.named($tag, $name),
                            aliases: &$aliases,
                            hash_tag: $hash_tag,
                            member: stringify!($member),
                            axis: [$(Some($index),)? None][0],
                            values: values_of(DEFAULT.$member $(.$axis)?),
                        }
                    },)+)+
                }
            }

            /// Its value for a body.
            #[inline]
            pub fn get(self, body: &Body) -> f64 {
                match self {
                    $($(Self::$column => body.$member $(.$axis)?.to_number(),)+)+
                }
            }

            /// Sets it to one of its [`Values`].
            #[inline]
            pub fn set(self, body: &mut Body, value: f64) {
                match self {
                    $($(Self::$column => body.$member $(.$axis)? = Stored::from_number(value),)+)+
                }
            }
        }

        /// What a hash takes of each column, and last of the parent.
        #[inline]
        pub(crate) fn hash_bits(body: &Body) -> [u64; HASHED] {
            let Body { $($member,)+ parent } = *body;
            [$($($member $(.$axis)?.to_hash_bits(),)+)+ parent.map_or(0, |index| u64::from(index) + 1)]
        }
    };
}

const POSITION: Field = Field::of(Dimension::LENGTH, "Position.").within(Span::UpToScale);
const VELOCITY: Field = Field::of(Dimension::SPEED, "Velocity.");
const HALF: Field = Field { help: "Half a solid's side.", ..POSITION.not_negative() };
const SPIN: Field =
    Field::of(Dimension::RATE, "Angular velocity, anticlockwise about z.").within(Span::UpToScale);
const PUSH: Field = Field::of(Dimension::FORCE, "A force for the next step only.").within(Span::UpToAmount);

// A new column goes last, with the next unused tags. No tag ever moves.
columns! {
    id {
        Id 16 64 "id" ["particleid", "bodyid"] Field::plain("The id, or a group's first id.").within(Span::Any),
    }
    position {
        X [x 0] 17 66 "x" ["posx", "xpos", "positionx", "rx"] POSITION,
        Y [y 1] 18 67 "y" ["posy", "ypos", "positiony", "ry"] POSITION,
        Z [z 2] 19 68 "z" ["posz", "zpos", "positionz", "rz"]
            Field { help: "Position, in three dimensions.", ..POSITION },
    }
    velocity {
        Vx [x 0] 20 69 "vx" ["velx", "xvel", "velocityx"] VELOCITY,
        Vy [y 1] 21 70 "vy" ["vely", "yvel", "velocityy"] VELOCITY,
        Vz [z 2] 22 71 "vz" ["velz", "zvel", "velocityz"]
            Field { help: "Velocity, in three dimensions.", ..VELOCITY },
    }
    mass {
        Mass 23 65 "mass" ["m", "masses"]
            Field::of(Dimension::MASS, "The mass of each body; 1 if absent.").positive(),
    }
    radius {
        Radius 24 72 "radius" ["r", "rad", "radii"] Field { help: "The radius of each body.", ..HALF },
    }
    charge {
        Charge 25 73 "charge" ["q", "charges"] Field::of(Dimension::CHARGE, "Electric charge."),
    }
    turn {
        Turn 26 74 "turn" ["turnrate"]
            Field::of(Dimension::RATE, "A curvy puck's turn rate.").within(Span::UpToScale),
    }
    half {
        Hx [x 0] 27 75 "hx" ["halfx"] HALF,
        Hy [y 1] 28 76 "hy" ["halfy"] HALF,
        Hz [z 2] 29 77 "hz" ["halfz"] Field { help: "Half a solid's side, in three dimensions.", ..HALF },
    }
    fixed {
        Fixed 30 78 "fixed" ["pinned"] Field::plain("Whether forces and blows leave its velocity alone."),
    }
    kind {
        Kind 32 80 "kind" [] Field::plain("A label of your own, which formulas can read."),
    }
    tracer {
        Tracer 33 81 "tracer" [] Field::plain("Whether it feels forces but exerts none."),
    }
    spin {
        Wx [x 0] 34 82 "wx" ["omegax", "spinx"] Field { help: "Angular velocity, in three dimensions.", ..SPIN },
        Wy [y 1] 35 83 "wy" ["omegay", "spiny"] Field { help: "Angular velocity, in three dimensions.", ..SPIN },
        Wz [z 2] 36 84 "wz" ["omegaz", "spinz"] SPIN,
    }
    push {
        PushX [x 0] 37 85 "push_x" ["pushx"] PUSH,
        PushY [y 1] 38 86 "push_y" ["pushy"] PUSH,
        PushZ [z 2] 39 87 "push_z" ["pushz"] PUSH,
    }
}

/// The tag of [`Body::parent`] in a checkpoint's state. It is no column, as a table never has it.
pub const PARENT_TAG: u16 = 31;
const PARENT_HASH_TAG: u8 = 79;

const DEFAULT: Body = Body::at(glam::DVec3::ZERO);
const HASHED: usize = Column::ALL.len() + 1;

/// The tag of the id, from which the others count up.
pub(crate) const FIRST_HASH_TAG: u8 = Column::Id.form().hash_tag;

/// For each tag in turn, its place in [`hash_bits`]. A tag that is skipped or used twice does not compile.
pub(crate) const HASH_ORDER: [u8; HASHED] = {
    let (mut order, mut place) = ([u8::MAX; HASHED], 0);
    while place < HASHED {
        let tag =
            if place < Column::ALL.len() { Column::ALL[place].form().hash_tag } else { PARENT_HASH_TAG };
        assert!(order[(tag - FIRST_HASH_TAG) as usize] == u8::MAX, "two columns have one hash tag");
        order[(tag - FIRST_HASH_TAG) as usize] = place as u8;
        place += 1;
    }
    order
};

impl Column {
    /// The value that a body has if nothing sets it.
    #[inline]
    pub fn default_value(self) -> f64 {
        self.get(&DEFAULT)
    }

    /// Whether files have it only if the world uses it, as they do every column that release 1 lacked.
    pub const fn is_optional(self) -> bool {
        self.form().field.tag > PARENT_TAG
    }
}
