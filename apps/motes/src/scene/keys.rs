//! Every key of a scene file. The reader checks files against this, and the JSON Schema is printed from it.

use super::grammar::Kind::{
    Flag, Group, List, NotNegative, Number, Positive, Share, Table, Tagged, Text, Vector, Whole, Word,
};
use super::grammar::Need::{Optional, Or, Required};
use super::grammar::{Key, Keys, Kind, Variant, key};
use crate::limits::{MOST_BODIES, MOST_STEPS};

/// The newest `format` that this release reads.
pub const FORMAT: u64 = 1;

#[rustfmt::skip]
pub const SCENE: Keys = &[&[
    key("format", Whole(1, FORMAT), Or("1"), "The version of the scene format."),
    key("description", Text, Optional, "One line about the scene."),
    key("dimensions", Whole(2, 3), Or("2"), "2 or 3."),
    key("precision", Word(&["f32", "f64"]), Or("\"f32\""), "The size of the numbers. A GPU offers only f32."),
    key("dt", Positive, Required, "The length of a step."),
    key("steps", Whole(0, MOST_STEPS), Or("1000"), "How many steps a run takes."),
    key("integrator", Word(&["euler", "leapfrog", "yoshida4"]), Or("\"euler\""), "When in a step the bodies move."),
    key("seed", Whole(0, u64::MAX), Or("1"), "Chooses the generated bodies."),
    key("tuned_for", COUNT, Optional, "The number of bodies that dt, steps and stiffness are written for. They follow the real number."),
    key("bodies", List(&Group), Optional, "Groups of bodies, each from a file, rows or a shape."),
    key("forces", List(&Tagged("type", FORCES)), Optional, "The forces, which add up in this order."),
    key("arena", Tagged("shape", ARENAS), Optional, "Walls round everything."),
    key("escape", Table(&[&[key("radius", Positive, Required, "The distance from the origin.")]]), Optional, "Removes bodies that stray too far."),
    key("conductors", List(&Tagged("shape", CONDUCTORS)), Optional, "Metal that traps charged bodies."),
    key("charges", Table(&[CHARGES]), Optional, "How charges share conductors and recombine."),
    key("emitters", List(&Table(&[EMITTER])), Optional, "Sources of new bodies."),
    key("collisions", Tagged("type", COLLISIONS), Optional, "What bodies do when they meet."),
    key("view", Table(&[super::view::KEYS]), Optional, "How pictures show the scene."),
]];

const COUNT: Kind = Whole(1, MOST_BODIES as u64);
const ID: &[Key] = &[key("id", Whole(0, u32::MAX as u64 - 1), Optional, "The id, or a group's first id.")];

#[rustfmt::skip]
const COLUMNS: &[Key] = &[
    key("x", Number, Optional, "Position."),
    key("y", Number, Optional, "Position."),
    key("z", Number, Optional, "Position, in three dimensions."),
    key("vx", Number, Optional, "Velocity."),
    key("vy", Number, Optional, "Velocity."),
    key("vz", Number, Optional, "Velocity, in three dimensions."),
    key("mass", Positive, Optional, "The mass of each body; 1 if absent."),
    key("radius", NotNegative, Optional, "The radius of each body."),
    key("charge", Number, Optional, "Electric charge."),
    key("turn", Number, Optional, "A curvy puck's turn rate."),
    key("hx", NotNegative, Optional, "Half a solid's side."),
    key("hy", NotNegative, Optional, "Half a solid's side."),
    key("hz", NotNegative, Optional, "Half a solid's side, in three dimensions."),
    key("fixed", Flag, Optional, "Whether forces and blows leave its velocity alone."),
];

#[rustfmt::skip]
pub const FILE_GROUP: Keys = &[ID, COLUMNS, &[
    key("file", Text, Required, "A table of bodies, relative to the scene file."),
    key("columns", List(&Text), Optional, "The names of the columns, for a file with no header."),
    key("lines", List(&Whole(1, u32::MAX as u64)), Optional, "The first and the last line to read, counted from 1."),
    key("frame", Whole(0, u32::MAX as u64), Optional, "Which frame to read, counted from 0; the last if absent."),
]];

pub const ROWS_GROUP: Keys =
    &[ID, COLUMNS, &[key("rows", List(&Table(&[ID, COLUMNS])), Required, "One table for each body.")]];

#[rustfmt::skip]
const GENERATED: &[Key] = &[
    key("count", COUNT, Required, "How many bodies."),
    key("total_mass", Positive, Optional, "The mass of the whole group, in place of mass."),
    key("cover", Positive, Optional, "The share of the area or volume that the bodies fill, in place of radius."),
    key("radius_spread", Share, Or("0"), "Radii differ by up to this share either way, and masses follow."),
    key("center", Vector, Optional, "Moves the whole group."),
    key("velocity", Vector, Optional, "Added to every body's velocity."),
    key("dispersion", NotNegative, Or("0"), "The standard deviation of a random velocity on each axis."),
    key("spin", Number, Or("0"), "A rigid turn about the z axis, in radians per unit of time."),
];

const OUTER: &[Key] = &[key("outer", Positive, Or("1"), "The radius of the outer edge.")];

#[rustfmt::skip]
const FLAT: &[Key] = &[
    key("thickness", NotNegative, Or("0"), "The whole height, in three dimensions."),
    key("slope", Number, Or("0"), "The bodies per unit of area go as the radius to this power."),
    key("taper", Share, Or("0"), "The share of the width over which the bodies thin out towards the edges."),
    key("orbit", Number, Or("0"), "Speed round the centre, as a multiple of a circular orbit's in the whole field."),
];

const BOX: &[Key] = &[
    key("min", Vector, Required, "The corner with the least coordinates."),
    key("max", Vector, Required, "The opposite corner."),
];

#[rustfmt::skip]
pub const SHAPES: &[Variant] = &[
    Variant { name: "ring", keys: &[ID, COLUMNS, GENERATED, OUTER, FLAT, &[
        key("inner", NotNegative, Optional, "The radius of the inner edge; half of outer if absent."),
    ]] },
    Variant { name: "disc", keys: &[ID, COLUMNS, GENERATED, OUTER, FLAT] },
    Variant { name: "ball", keys: &[ID, COLUMNS, GENERATED, OUTER] },
    Variant { name: "plummer", keys: &[ID, COLUMNS, GENERATED, &[
        key("scale", Positive, Or("1"), "The Plummer radius."),
        key("outer", Positive, Optional, "Where the sphere is cut off; 10 times scale if absent."),
    ]] },
    Variant { name: "box", keys: &[ID, COLUMNS, GENERATED, BOX] },
    Variant { name: "lattice", keys: &[ID, COLUMNS, GENERATED, BOX, &[
        key("jitter", Share, Or("0"), "The share of its cell within which each body is placed at random."),
    ]] },
];

const LENGTH: Key = key("length", NotNegative, Required, "The softening length. 0 means none.");

#[rustfmt::skip]
const SOFTENING: Key = key("softening", Tagged("type", &[
    Variant { name: "none", keys: &[&[key("length", NotNegative, Optional, "Has no effect.")]] },
    Variant { name: "floor", keys: &[&[LENGTH, key("ceiling", Positive, Optional, "The pull fades no more beyond this.")]] },
    Variant { name: "plummer", keys: &[&[LENGTH]] },
    Variant { name: "spline", keys: &[&[LENGTH]] },
]), Optional, "What becomes of the inverse square at close range.");

#[rustfmt::skip]
const MUTUAL: &[Key] = &[
    SOFTENING,
    key("solver", Word(&["auto", "direct", "pyramid"]), Or("\"auto\""), "How the pulls are summed."),
    key("theta", Share, Optional, "The pyramid's opening angle. Smaller is slower and more accurate."),
];

const G: Key = key("g", Number, Or("1"), "The constant of gravity.");
const RATE: Key = key("rate", NotNegative, Required, "The share of speed lost per unit of time.");
const AT: Key = key("at", Vector, Optional, "Where it is; the origin if absent.");

#[rustfmt::skip]
const FORCES: &[Variant] = &[
    Variant { name: "wind", keys: &[&[key("force", Vector, Required, "The force on each body.")]] },
    Variant { name: "weight", keys: &[&[key("acceleration", Vector, Required, "The acceleration of each body.")]] },
    Variant { name: "attractor", keys: &[&[AT, key("mass", Number, Required, "Its mass."), G, SOFTENING]] },
    Variant { name: "gravity", keys: &[&[G], MUTUAL] },
    Variant { name: "coulomb", keys: &[&[key("k", Number, Or("1"), "Coulomb's constant.")], MUTUAL] },
    Variant { name: "electric", keys: &[&[key("field", Vector, Required, "The force on a unit charge.")]] },
    Variant { name: "contact", keys: &[&[
        key("stiffness", Positive, Required, "For equal masses, acceleration per unit of overlap."),
        key("damping", NotNegative, Optional, "For equal masses, acceleration per unit of closing speed."),
        key("restitution", Share, Optional, "The share of speed kept in a bounce, in place of damping."),
        key("sticky", Flag, Or("true"), "Whether damping may pull on bodies that are parting."),
    ]] },
    Variant { name: "leash", keys: &[&[
        AT,
        key("radius", NotNegative, Required, "Bodies inside this distance feel nothing."),
        key("stiffness", NotNegative, Required, "Acceleration per unit of distance beyond the radius."),
    ]] },
    Variant { name: "drag", keys: &[&[RATE]] },
    Variant { name: "gas", keys: &[&[
        RATE,
        AT,
        key("gm", NotNegative, Required, "The constant of gravity times the mass that the gas orbits."),
        key("lag", Number, Or("0"), "The share of the orbital speed by which the gas falls behind."),
    ]] },
];

const BALL: &[Key] = &[
    key("center", Vector, Optional, "Its middle; the origin if absent."),
    key("radius", Positive, Required, "Its radius."),
];

const WALL: &[Key] = &[key("restitution", Share, Or("1"), "The share of speed that a reflection keeps.")];
const ARENAS: &[Variant] =
    &[Variant { name: "box", keys: &[BOX, WALL] }, Variant { name: "ball", keys: &[BALL, WALL] }];

const METAL: &[Key] = &[key("velocity", Vector, Optional, "How it moves.")];
const CONDUCTORS: &[Variant] =
    &[Variant { name: "box", keys: &[BOX, METAL] }, Variant { name: "ball", keys: &[BALL, METAL] }];

#[rustfmt::skip]
const CHARGES: &[Key] = &[
    key("timeshare", Whole(1, u32::MAX as u64), Or("4"), "How many steps a body inside several conductors stays with each."),
    key("recombine", NotNegative, Or("0"), "Equal and opposite charges closer than this are removed. 0 means never."),
];

const EMITTER: &[Key] = &[
    key("every", Whole(1, MOST_STEPS), Required, "The steps between bodies."),
    key("body", Table(&[COLUMNS]), Required, "What it emits."),
];

const TRANSFERS: Kind =
    Word(&["linear", "inversion", "ratio", "stitched-angle", "stitched-sine", "stitched-root"]);

#[rustfmt::skip]
const COLLISIONS: &[Variant] = &[
    Variant { name: "curvy", keys: &[&[
        key("rules", Word(&["conserving", "curls", "wezorek"]), Or("\"conserving\""), "What a collision conserves."),
        key("transfer", TRANSFERS, Optional, "How much motion a puck hands over; chosen by rules if absent."),
    ]] },
    Variant { name: "solid", keys: &[&[
        key("bin", Positive, Or("16"), "The side of the smallest bins. It changes the speed, never the result."),
        key("restitution", Share, Or("0"), "From 0, where solids push, to 1, where they bounce without loss."),
    ]] },
    Variant { name: "merge", keys: &[] },
];
