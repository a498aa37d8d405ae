//! The declarations of the softenings, and of the rules other than forces.

use glam::DVec3;

use super::{
    Choice, Construction, Declared, Dimension, Field, Form, Relation, Slot, Span, Structure, Variant,
    declare, declare_choice,
};
use crate::{
    Arena, Body, Charges, Collisions, Conductor, Curvy, CurvyRules, Emitter, Floor, Integrator, Plummer,
    Precision, Shape, Softening, Solids, Spline, Transfer, wall,
};

declare_choice! {
    Precision = Self::F32;
    1 "f32" F32,
    2 "f64" F64,
}

declare_choice! {
    Integrator = Self::Euler;
    1 "euler" Euler,
    2 "leapfrog" Leapfrog,
    3 "yoshida4" Yoshida4,
    4 "wisdom-holman" WisdomHolman,
    5 "radau" Radau,
}

declare_choice! {
    Softening = Self::None;
    1 "none" None,
    2 "floor" Floor(Floor),
    3 "plummer" Plummer(Plummer),
    4 "spline" Spline(Spline),
}

impl Softening {
    /// The field of a force that has one.
    pub(crate) const FIELD: Field = Field::plain("What becomes of the inverse square at close range.");
}

const SOFTENING_LENGTH: Field =
    Field::of(Dimension::LENGTH, "The softening length. 0 means none.").required().positive();

declare! {
    Floor::new(length, ceiling);
    1 length = 0.0 => SOFTENING_LENGTH,
    2 ceiling = None => Field::of(Dimension::LENGTH, "The pull fades no more beyond this.").positive(),
    ; relations |floor| [Relation::Holds {
        key: "ceiling",
        condition: floor.ceiling.is_none_or(|ceiling| ceiling >= floor.length),
        otherwise: "must be at least the length",
    }]
}

declare! {
    Plummer::new(length);
    1 length = 0.0 => SOFTENING_LENGTH,
}

declare! {
    Spline::new(length);
    1 length = 0.0 => SOFTENING_LENGTH,
}

const SHAPE: Field = Field { flattened: true, ..Field::plain("Its outline.").required() };

declare! {
    Arena::new(shape);
    1 shape = Shape::BLANK => SHAPE,
    2 restitution = 1.0 => Field::plain("The share of speed that a reflection keeps.").share(),
    3 velocity = DVec3::ZERO => wall::VELOCITY,
    4 shake = None => wall::SHAKE,
    5 spin = 0.0 => wall::SPIN,
}

declare! {
    Conductor::new(shape);
    1 shape = Shape::BLANK => SHAPE,
    2 velocity = DVec3::ZERO => Field::of(Dimension::SPEED, "How it moves."),
    3 since = 0 => Field::UNLISTED,
}

declare! {
    Charges::DEFAULT;
    1 timeshare = 4 => Field::plain("How many steps a body inside several conductors stays with each.").positive(),
    2 recombine = 0.0 => Field::of(
        Dimension::LENGTH,
        "Equal and opposite charges closer than this are removed. 0 means never.",
    ).not_negative(),
}

declare! {
    Emitter::new(every, body);
    1 every = 1 => Field::plain("The steps between bodies.").required().positive(),
    2 body = Body::BLANK => Field::plain("What it emits.").required(),
    ; relations |emitter| [Relation::Holds {
        key: "body",
        condition: emitter.body.half == DVec3::ZERO,
        otherwise: "an emitter cannot add a solid, as another may be in the way",
    }]
}

declare_choice! {
    Collisions = Self::Merge;
    1 "curvy" Curvy(Curvy),
    2 "solid" Solid(Solids),
    3 "merge" Merge,
}

declare! {
    Curvy::new(rules);
    1 rules = CurvyRules::Conserving => Field::plain("What a collision conserves."),
    2 transfer = Transfer::StitchedRoot => Field {
        follows_others: true,
        ..Field::plain("How much motion a puck hands over; chosen by rules if absent.")
    },
}

declare_choice! {
    CurvyRules = Self::Conserving;
    1 "conserving" Conserving,
    2 "curls" Curls,
    3 "wezorek" Wezorek,
}

declare_choice! {
    Transfer = Self::StitchedRoot;
    1 "linear" Linear,
    2 "inversion" Inversion,
    3 "ratio" Ratio,
    4 "stitched-angle" StitchedAngle,
    5 "stitched-sine" StitchedSine,
    6 "stitched-root" StitchedRoot,
}

declare! {
    Solids::DEFAULT;
    1 bin = 16.0 => Field::of(
        Dimension::LENGTH,
        "The side of the smallest bins. It changes the speed, never the result.",
    ).positive(),
    2 restitution = 0.0 => Field::plain("From 0, where solids push, to 1, where they bounce without loss.").share(),
}

// A shape's variants hold their fields themselves, so it is both a choice and a structure.

const BOX: Variant = Variant { tag: 1, word: "box", name: "Box", has_fields: true };
const BALL: Variant = Variant { tag: 2, word: "ball", name: "Ball", has_fields: true };

const BOX_FIELDS: &[Field] = &[
    Field::of(Dimension::LENGTH, "The corner with the least coordinates.").required().named(1, "min"),
    Field::of(Dimension::LENGTH, "The opposite corner.").required().named(2, "max"),
];
const BALL_FIELDS: &[Field] = &[
    Field::of(Dimension::LENGTH, "Its middle; the origin if absent.").named(1, "center"),
    Field::of(Dimension::LENGTH, "Its radius.").required().positive().named(2, "radius"),
];

impl Declared for Shape {
    const BLANK: Self = Self::Ball { center: DVec3::ZERO, radius: 0.0 };

    fn slot(&mut self) -> Slot<'_> {
        Slot::Choice(self)
    }
}

impl Choice for Shape {
    fn type_name(&self) -> &'static str {
        "Shape"
    }

    fn variants(&self) -> &'static [Variant] {
        &[BOX, BALL]
    }

    fn tag(&self) -> u16 {
        match self {
            Self::Box { .. } => BOX.tag,
            Self::Ball { .. } => BALL.tag,
        }
    }

    fn choose(&mut self, variant: &Variant) {
        *self = if variant.tag == BOX.tag {
            Self::Box { min: DVec3::ZERO, max: DVec3::ZERO }
        } else {
            Self::BLANK
        };
    }

    fn content(&mut self) -> Option<&mut dyn Structure> {
        Some(self)
    }
}

impl Structure for Shape {
    fn form(&self) -> &'static Form {
        match self {
            Self::Box { .. } => {
                &Form { name: "Shape", construction: Construction::Literal, fields: BOX_FIELDS }
            }
            Self::Ball { .. } => {
                &Form { name: "Shape", construction: Construction::Literal, fields: BALL_FIELDS }
            }
        }
    }

    fn field(&mut self, index: usize) -> Slot<'_> {
        match self {
            Self::Box { min, max } => Slot::pick([min.slot(), max.slot()], index),
            Self::Ball { center, radius } => Slot::pick([center.slot(), radius.slot()], index),
        }
    }

    fn reset(&mut self) {
        self.choose(self.chosen());
    }

    fn construct(&mut self) {}

    fn with_copy(&self, visit: &mut dyn FnMut(&mut dyn Structure)) {
        visit(&mut { *self });
    }

    fn relations(&self, dimensions: usize, require: &mut dyn FnMut(Relation)) {
        let Self::Box { min, max } = *self else { return };
        for axis in 0..dimensions {
            let (key, side) = ("max", max[axis] - min[axis]);
            let otherwise = "must be greater than `min` on every axis";
            require(Relation::Holds { key, condition: side > 0.0, otherwise });
            require(Relation::Within { key, what: "the side", value: side, span: Span::FromScale });
        }
    }
}
