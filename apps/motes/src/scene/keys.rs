//! The keys of a scene file, but for those of the [laws](super::laws). The reader checks files against them all,
//! and the JSON Schema is printed from them.

use std::sync::LazyLock;

use motes_core::declare::Values;

use super::grammar::Kind::{Flag, Group, List, Table, Text, Vector, Whole};
use super::grammar::Need::{Optional, Or, Required};
use super::grammar::{Key, Keys, Kind, NOT_NEGATIVE, NUMBER, POSITIVE, SHARE, Variant, key};
use super::laws;
use crate::Column;
use crate::limits::MOST_STEPS;
use crate::units::{LENGTHS, MASSES, TIMES, Unit};

/// The newest `format` that this release reads.
pub const NEWEST_FORMAT: u64 = 1;

pub const FORMAT: Key = key("format", Whole(1, NEWEST_FORMAT), Or("1"), "The version of the scene format.");
pub const DESCRIPTION: Key = key("description", Text, Optional, "One line about the scene.");
pub const DIMENSIONS: Key = key("dimensions", Whole(2, 3), Or("2"), "2 or 3.");
pub const STEPS: Key = key("steps", Whole(0, MOST_STEPS), Or("1000"), "How many steps a run takes.");
pub const SEED: Key = key("seed", Whole(0, u64::MAX), Or("1"), "Chooses the generated bodies.");
pub const TUNED_FOR: Key = key(
    "tuned_for",
    BODY_COUNT,
    Optional,
    "The number of bodies that dt, steps and stiffness are written for. They follow the real number.",
);
pub const BODIES: Key =
    key("bodies", List(&Group), Optional, "Groups of bodies, each from a file, rows or a shape.");
pub const VIEW: Key = key("view", Table(&[super::view::KEYS]), Optional, "How pictures show the scene.");

pub const BARYCENTRIC: Key = key(
    "barycentric",
    Flag,
    Or("false"),
    "Moves the bodies, so that their centre of mass is at rest on the origin.",
);
pub const UNITS: Key =
    key("units", Table(&[&BASE_UNITS]), Optional, "What the numbers are measured in. It sets the default g.");
pub const BASE_UNITS: [Key; 3] = [
    key("length", Kind::Word(&names(LENGTHS)), Required, "The unit of length."),
    key("mass", Kind::Word(&names(MASSES)), Required, "The unit of mass."),
    key("time", Kind::Word(&names(TIMES)), Required, "The unit of time."),
];

const fn names<const N: usize>(units: [Unit; N]) -> [&'static str; N] {
    let (mut names, mut index) = ([""; N], 0);
    while index < N {
        names[index] = units[index].0;
        index += 1;
    }
    names
}

pub static SCENE: LazyLock<Keys> = LazyLock::new(|| {
    let own: &[Key] =
        &[FORMAT, DESCRIPTION, DIMENSIONS, STEPS, SEED, TUNED_FOR, UNITS, BARYCENTRIC, BODIES, VIEW];
    vec![own, laws::keys().leak()].leak()
});

const BODY_COUNT: Kind = Whole(1, u32::MAX as u64);
pub const ID: Key = column(Column::Id);
pub const MASS: Key = column(Column::Mass);
pub const RADIUS: Key = column(Column::Radius);

/// All but the id, which an emitter's body lacks.
pub const COLUMNS: &[Key] = &{
    let (mut keys, mut index) = ([ID; Column::ALL.len() - 1], 0);
    while index < keys.len() {
        keys[index] = column(Column::ALL[index + 1]);
        index += 1;
    }
    keys
};

const fn column(column: Column) -> Key {
    let form = column.form();
    let kind = match form.values {
        Values::Real if matches!(column, Column::Mass) => Kind::Mass,
        Values::Real => Kind::Number(form.field.sign),
        Values::Whole(most) => Whole(0, most as u64),
        Values::Flag => Flag,
    };
    key(column.name(), kind, Optional, form.field.help)
}

pub const FILE: Key = key("file", Text, Required, "A table of bodies, relative to the scene file.");
pub const COLUMN_NAMES: Key =
    key("columns", List(&Text), Optional, "The names of the columns, for a file with no header.");
pub const LINES: Key = key(
    "lines",
    List(&Whole(1, u32::MAX as u64)),
    Optional,
    "The first and the last line to read, counted from 1.",
);
pub const FRAME: Key = key(
    "frame",
    Whole(0, u32::MAX as u64),
    Optional,
    "Which frame to read, counted from 0; the last if absent.",
);

pub const PRIMARY: Key = key(
    "primary",
    Kind::IdsOr("attractor"),
    Optional,
    "What the bodies go round: a body, or the centre of mass of several. They are then given by orbital elements.",
);
pub const ANGLES: Key = key(
    "angles",
    Kind::Word(&["radians", "degrees"]),
    Or("\"radians\""),
    "The unit of the elements' angles.",
);

const ELEMENTS: &[Key] = &[
    key("a", NUMBER, Optional, "The semi-major axis; negative for a hyperbola."),
    key("e", NOT_NEGATIVE, Optional, "The eccentricity."),
    key("inc", NUMBER, Optional, "The inclination to the xy plane."),
    key("node", NUMBER, Optional, "The longitude of the ascending node."),
    key("peri", NUMBER, Optional, "The argument of pericentre."),
    key("anomaly", NUMBER, Optional, "The mean anomaly."),
];

pub const SPREADS: [Key; 2] = [
    key("e_spread", SHARE, Optional, "The root mean square of the eccentricities, round a primary."),
    key("inc_spread", NOT_NEGATIVE, Optional, "The root mean square of the inclinations, round a primary."),
];

pub const ROWS: Key =
    key("rows", List(&Table(&[&[ID], COLUMNS, ELEMENTS])), Required, "One table for each body.");

pub const FILE_GROUP: Keys =
    &[&[ID], COLUMNS, &[FILE, COLUMN_NAMES, LINES, FRAME, PRIMARY, ANGLES], ELEMENTS];

pub const ROWS_GROUP: Keys = &[&[ID], COLUMNS, &[ROWS, PRIMARY, ANGLES], ELEMENTS];

pub const ARRAYS_GROUP: Keys = &[&[ID], COLUMNS, &[PRIMARY, ANGLES], ELEMENTS];

pub const COUNT: Key = key("count", BODY_COUNT, Required, "How many bodies.");
pub const TOTAL_MASS: Key =
    key("total_mass", POSITIVE, Optional, "The mass of the whole group, in place of mass.");
pub const COVER: Key = key(
    "cover",
    POSITIVE,
    Optional,
    "The share of the area or volume that the bodies fill, in place of radius.",
);
pub const RADIUS_SPREAD: Key =
    key("radius_spread", SHARE, Or("0"), "Radii differ by up to this share either way, and masses follow.");
pub const CENTER: Key = key("center", Vector, Optional, "Moves the whole group.");
pub const VELOCITY: Key = key("velocity", Vector, Optional, "Added to every body's velocity.");
pub const DISPERSION: Key =
    key("dispersion", NOT_NEGATIVE, Or("0"), "The standard deviation of a random velocity on each axis.");
pub const SPIN: Key =
    key("spin", NUMBER, Or("0"), "A rigid turn about the z axis, in radians per unit of time.");

const GENERATED: &[Key] = &[COUNT, TOTAL_MASS, COVER, RADIUS_SPREAD, CENTER, VELOCITY, DISPERSION, SPIN];

pub const OUTER: Key = key("outer", POSITIVE, Or("1"), "The radius of the outer edge.");
/// The key that says which of the [`SHAPES`] a group has.
pub const SHAPE: Key = key("shape", Text, Required, "How the bodies are laid out.");

pub const THICKNESS: Key = key("thickness", NOT_NEGATIVE, Or("0"), "The whole height, in three dimensions.");
pub const SLOPE: Key =
    key("slope", NUMBER, Or("0"), "The bodies per unit of area go as the radius to this power.");
pub const TAPER: Key =
    key("taper", SHARE, Or("0"), "The share of the width over which the bodies thin out towards the edges.");
pub const ORBIT: Key = key(
    "orbit",
    NUMBER,
    Or("0"),
    "Speed round the centre, as a multiple of a circular orbit's in the whole field.",
);

const FLAT: &[Key] = &[THICKNESS, SLOPE, TAPER, ORBIT, PRIMARY, ANGLES, SPREADS[0], SPREADS[1]];

pub const MIN: Key = key("min", Vector, Required, "The corner with the least coordinates.");
pub const MAX: Key = key("max", Vector, Required, "The opposite corner.");

const BOX: &[Key] = &[MIN, MAX];

pub const INNER: Key =
    key("inner", NOT_NEGATIVE, Optional, "The radius of the inner edge; half of outer if absent.");
pub const SCALE: Key = key("scale", POSITIVE, Or("1"), "The scale radius of the profile.");
pub const JITTER: Key =
    key("jitter", SHARE, Or("0"), "The share of its cell within which each body is placed at random.");
pub const CUTOFF: Key =
    key("outer", POSITIVE, Optional, "Where the profile is cut off; 10 times scale if absent.");

pub const HEIGHT: Key = key(
    "height",
    NOT_NEGATIVE,
    Optional,
    "The scale height, in three dimensions; a tenth of scale if absent.",
);
pub const TOOMRE: Key =
    key("toomre", NOT_NEGATIVE, Or("1.5"), "Toomre's Q, which sets the random motions in the plane.");
pub const TILT: Key = key("tilt", NUMBER, Or("0"), "Turns the group about the x axis, in radians.");
pub const AZIMUTH: Key = key("azimuth", NUMBER, Or("0"), "Then turns it about the z axis, in radians.");

const GALAXY: &[Key] = &[SCALE, CUTOFF, TILT, AZIMUTH];

#[rustfmt::skip]
pub const SHAPES: &[Variant] = &[
    Variant { name: "ring", keys: &[&[ID], COLUMNS, GENERATED, &[OUTER], FLAT, &[INNER]] },
    Variant { name: "disc", keys: &[&[ID], COLUMNS, GENERATED, &[OUTER], FLAT] },
    Variant { name: "ball", keys: &[&[ID], COLUMNS, GENERATED, &[OUTER]] },
    Variant { name: "plummer", keys: &[&[ID], COLUMNS, GENERATED, &[SCALE, CUTOFF]] },
    Variant { name: "hernquist", keys: &[&[ID], COLUMNS, GENERATED, GALAXY] },
    Variant { name: "exponential", keys: &[&[ID], COLUMNS, GENERATED, GALAXY, &[HEIGHT, TOOMRE]] },
    Variant { name: "box", keys: &[&[ID], COLUMNS, GENERATED, BOX] },
    Variant { name: "lattice", keys: &[&[ID], COLUMNS, GENERATED, BOX, &[JITTER]] },
];
