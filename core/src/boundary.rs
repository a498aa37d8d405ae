//! A box whose opposite faces are joined.

use glam::DVec3;

use crate::declare::{Dimension, Field, Relation, Span, declare, declare_choice};

/// A box that is repeated without end, so that what leaves by one face comes in by the other.
///
/// Near forces act between each body and the nearest copy of each other one. Gravity and Coulomb's law add the
/// pulls of [`images`](Self::images) rings of copies of the whole box.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Boundary {
    /// How the copies move.
    pub kind: BoundaryKind,
    /// The corner with the least coordinates.
    pub min: DVec3,
    /// The opposite corner.
    pub max: DVec3,
    /// The axes that wrap. `None` takes all that the kind allows.
    pub axes: Option<Axes>,
    /// How many rings of copies pull on the bodies, up to 5.
    pub images: u32,
}

/// How the copies of a [`Boundary`] move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum BoundaryKind {
    /// They stand still.
    Periodic,
    /// They slide past each other, as neighbouring orbits do.
    Shear(Shear),
}

/// A patch of a ring or a disc, in a circular orbit: x is outwards, y along the orbit, and z does not wrap. Bodies
/// feel Hill's forces, and their velocities include the shear of −1.5 · `omega` · x along y.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shear {
    /// The angular velocity of the orbit.
    pub omega: f64,
}

/// A set of axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each has the axes of its name")]
pub enum Axes {
    X = 1,
    Y = 2,
    Xy = 3,
    Z = 4,
    Xz = 5,
    Yz = 6,
    Xyz = 7,
}

impl Shear {
    /// An orbit of this angular velocity.
    pub const fn new(omega: f64) -> Self {
        Self { omega }
    }
}

impl Boundary {
    /// The most rings of copies. In three dimensions they are 1,331 boxes.
    const MOST_IMAGES: u32 = 5;

    /// A box that wraps on all the axes that it can, with one ring of copies.
    pub const fn new(kind: BoundaryKind, min: DVec3, max: DVec3) -> Self {
        Self { kind, min, max, axes: None, images: 1 }
    }

    /// Whether it wraps along x, y and z, in a world of 2 or 3 dimensions.
    #[doc(hidden)]
    pub const fn wraps(&self, dimensions: usize) -> [bool; 3] {
        let bits = match (self.kind, self.axes) {
            (BoundaryKind::Shear(_), _) => Axes::Xy,
            (BoundaryKind::Periodic, Some(axes)) => axes,
            (BoundaryKind::Periodic, None) => Axes::Xyz,
        } as u8;
        [bits & 1 != 0, bits & 2 != 0, bits & 4 != 0 && dimensions > 2]
    }

    /// The angular velocity of its orbit, if it shears.
    #[doc(hidden)]
    pub const fn omega(&self) -> Option<f64> {
        if let BoundaryKind::Shear(shear) = self.kind { Some(shear.omega) } else { None }
    }

    /// The velocity along y of the next copy along x.
    #[doc(hidden)]
    pub fn slide_speed(&self) -> f64 {
        self.omega().map_or(0.0, |omega| -1.5 * omega * (self.max.x - self.min.x))
    }

    /// How far along y that copy is at some time: at most half the box either way.
    #[doc(hidden)]
    pub fn slide(&self, time: f64) -> f64 {
        if self.omega().is_none() {
            return 0.0;
        }
        let (far, side) = (self.slide_speed() * time, self.max.y - self.min.y);
        far - side * libm::floor(far / side + 0.5)
    }

    /// The copies that pull, the box itself among them, as steps along each axis. Sums follow this order.
    #[doc(hidden)]
    pub fn copies(&self, dimensions: usize) -> impl Iterator<Item = [i32; 3]> + Clone + use<> {
        let [x, y, z] = self.wraps(dimensions).map(|wraps| if wraps { self.images as i32 } else { 0 });
        (-x..x + 1).flat_map(move |i| (-y..y + 1).flat_map(move |j| (-z..z + 1).map(move |k| [i, j, k])))
    }
}

declare! {
    Boundary::new(kind, min, max);
    1 kind = BoundaryKind::Periodic => Field { key: "type", flattened: true, ..Field::plain("How the copies move.").required() },
    2 min = DVec3::ZERO => Field::of(Dimension::LENGTH, "The corner with the least coordinates.").required(),
    3 max = DVec3::ZERO => Field::of(Dimension::LENGTH, "The opposite corner.").required(),
    4 axes = None => Field::plain("The axes that wrap; all if absent."),
    5 images = 1 => Field::plain("How many rings of copies add to gravity and Coulomb's law."),
    ; relations |boundary| [
        Relation::Holds { key: "images", condition: boundary.images <= Self::MOST_IMAGES, otherwise: "must be at most 5" },
        Relation::Holds {
            key: "axes",
            condition: boundary.omega().is_none() || matches!(boundary.axes, None | Some(Axes::Xy)),
            otherwise: "a shearing box wraps along x and y, and never along z",
        },
    ]
}

declare_choice! {
    BoundaryKind = Self::Periodic;
    1 "periodic" Periodic,
    2 "shear" Shear(Shear),
}

declare! {
    Shear::new(omega);
    1 omega = 0.0 => Field::of(Dimension::RATE, "The angular velocity of the orbit.").required().positive().within(Span::Scale),
}

declare_choice! {
    Axes = Self::Xy;
    1 "x" X,
    2 "y" Y,
    3 "xy" Xy,
    4 "z" Z,
    5 "xz" Xz,
    6 "yz" Yz,
    7 "xyz" Xyz,
}
