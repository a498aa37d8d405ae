//! The geometry of the space that bodies move in: open, or a [`Boundary`] at one moment.

mod travel;

pub use travel::Travel;

use crate::vector::each_axis;
use crate::{Boundary, Number, Particle, Precision, Real, Rules, Vector, motion};

/// The vector from one body to another in open space. Every law of a pair starts from it.
#[inline(always)]
pub fn separation<N: Number, const D: usize>(from: Vector<N, D>, to: Vector<N, D>) -> Vector<N, D> {
    to - from
}

/// The nearest whole number. Ties go to the even one, so that both bodies of a pair choose the same copy.
#[inline(always)]
fn nearest_whole<N: Number>(value: N) -> N {
    let bits = if N::Real::PRECISION == Precision::F32 { 22 } else { 51 };
    let coarse = N::constant((3u64 << bits) as f64);
    (value + coarse) - coarse
}

/// A box and its copies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space<N, const D: usize> {
    wraps: [bool; 3],
    shears: bool,
    min: Vector<N, D>,
    max: Vector<N, D>,
    side: Vector<N, D>,
    per_side: Vector<N, D>,
    slide: N,
    slide_speed: N,
    /// More than the rounding of any position in a neighbouring copy.
    slack: N,
}

impl<N: Number, const D: usize> Space<N, D> {
    /// At a moment when the copies have this [slide](Boundary::slide).
    #[inline(always)]
    pub fn new(boundary: &Boundary, slide: N) -> Self {
        let Boundary { min, max, .. } = *boundary;
        let (wraps, side) = (boundary.wraps(D), max - min);
        let extent = (0..D).filter(|&axis| wraps[axis]).map(|axis| min[axis].abs().max(max[axis].abs()));
        let epsilon = if N::Real::PRECISION == Precision::F32 { f32::EPSILON.into() } else { f64::EPSILON };
        Self {
            wraps,
            shears: boundary.omega().is_some(),
            min: motion::flush_vector(Vector::parameter(min)),
            max: motion::flush_vector(Vector::parameter(max)),
            side: Vector::parameter(side),
            per_side: each_axis!(axis => N::parameter(if wraps[axis] { 1.0 / side[axis] } else { 0.0 })),
            slide: motion::flush(slide),
            slide_speed: N::parameter(boundary.slide_speed()),
            slack: N::parameter(16.0 * epsilon * extent.fold(0.0, f64::max)),
        }
    }

    /// That of some rules at some time, if they have a boundary.
    #[inline(always)]
    pub fn at(rules: &Rules<'_>, time: f64) -> Option<Self> {
        let boundary = rules.boundary.as_ref()?;
        Some(Self::new(boundary, N::parameter(boundary.slide(time))))
    }

    /// The same in another type of number.
    #[inline(always)]
    pub fn map<M: Number>(&self, convert: impl Fn(N) -> M) -> Space<M, D> {
        Space {
            wraps: self.wraps,
            shears: self.shears,
            min: each_axis!(axis => convert(self.min[axis])),
            max: each_axis!(axis => convert(self.max[axis])),
            side: each_axis!(axis => convert(self.side[axis])),
            per_side: each_axis!(axis => convert(self.per_side[axis])),
            slide: convert(self.slide),
            slide_speed: convert(self.slide_speed),
            slack: convert(self.slack),
        }
    }

    /// Whether the copies move.
    pub fn shears(&self) -> bool {
        self.shears
    }

    /// The same for some points in the box, without the axes along which none is within `reach` of a face. That
    /// changes no offset that is shorter than `reach`, and makes no other one so short. Far inside, none is left.
    #[inline(always)]
    pub fn around(mut self, points: Vector<N, D>, reach: N) -> Option<Self> {
        for axis in 0..D {
            let gap = (points[axis] - self.min[axis]).smaller(self.max[axis] - points[axis]);
            let slides = axis == 1 && self.shears && self.wraps[0];
            self.wraps[axis] &= slides || N::anywhere(gap.at_most(reach + self.slack));
        }
        (self.wraps != [false; 3]).then_some(self)
    }

    /// Takes whole boxes off a point and its velocity, as many along each axis as `count` says.
    #[inline(always)]
    fn reduce(
        &self,
        [mut point, mut velocity]: [Vector<N, D>; 2],
        count: impl Fn(usize, N) -> N,
    ) -> [Vector<N, D>; 2] {
        for axis in 0..D {
            if self.wraps[axis] {
                let boxes = count(axis, point[axis]);
                point[axis] = point[axis] - boxes * self.side[axis];
                if axis == 0 && self.shears {
                    point[1] = point[1] - boxes * self.slide;
                    velocity[1] = velocity[1] - boxes * self.slide_speed;
                }
            }
        }
        [point, velocity]
    }

    /// The offset and the relative velocity of the nearest copy of a body, given those of the body itself.
    #[inline(always)]
    pub fn nearest(&self, relative: [Vector<N, D>; 2]) -> [Vector<N, D>; 2] {
        self.reduce(
            relative,
            #[inline(always)]
            |axis, along| nearest_whole(along * self.per_side[axis]),
        )
    }

    /// The position and the velocity of the copy of a body that is in the box.
    #[inline(always)]
    pub fn wrap(&self, motion: [Vector<N, D>; 2]) -> [Vector<N, D>; 2] {
        let [mut position, velocity] = self.reduce(
            motion,
            #[inline(always)]
            |axis, along| ((along - self.min[axis]) * self.per_side[axis]).floor(),
        );
        for axis in 0..D {
            if self.wraps[axis] {
                position[axis] = position[axis].smaller(self.max[axis]).larger(self.min[axis]);
            }
        }
        [position, velocity]
    }

    /// From the box to the copy that is so many whole steps away along each axis.
    #[inline(always)]
    pub fn shift(&self, steps: Vector<N, D>) -> Vector<N, D> {
        let mut shift = each_axis!(axis => steps[axis] * self.side[axis]);
        shift[1] = shift[1] + steps[0] * self.slide;
        shift
    }

    /// [`shift`](Self::shift) for one of [`Boundary::copies`].
    #[inline(always)]
    pub fn shift_to(&self, copy: [i32; 3]) -> Vector<N, D> {
        self.shift(each_axis!(axis => N::parameter(copy[axis].into())))
    }

    /// How much farther a search from a copy of a body must reach, to cover rounding.
    #[inline(always)]
    pub fn slack(&self) -> N {
        self.slack
    }

    /// Whether any body in the box can be within `reach` of a point.
    #[inline(always)]
    pub fn is_reached_from(&self, point: Vector<N, D>, reach: N) -> N::Mask {
        let mut gap = N::zero();
        for axis in 0..D {
            if self.wraps[axis] {
                gap = gap.larger((self.min[axis] - point[axis]).larger(point[axis] - self.max[axis]));
            }
        }
        gap.at_most(reach + self.slack)
    }
}

impl<T: Real, const D: usize> Space<T, D> {
    /// Visits the copies of a point in the box, other than itself, from which a search may find something within
    /// `reach`. It must then reach farther by the [slack](Self::slack), and may find a body more than once.
    #[inline(always)]
    pub fn each_copy_near(&self, point: Vector<T, D>, reach: T, mut visit: impl FnMut(Vector<T, D>)) {
        let far = reach + self.slack + self.slack;
        let (mut first, mut last) = ([0; 3], [0; 3]);
        for axis in (0..D).filter(|&axis| self.wraps[axis]) {
            let slides = axis == 1 && self.shears && first[0] != last[0];
            first[axis] = -i8::from(slides || self.max[axis] - point[axis] <= far);
            last[axis] = i8::from(slides || point[axis] - self.min[axis] <= far);
        }
        for i in first[0]..last[0] + 1 {
            for j in first[1]..last[1] + 1 {
                for k in first[2]..last[2] + 1 {
                    if [i, j, k] != [0; 3] {
                        let copy = point + self.shift_to([i.into(), j.into(), k.into()]);
                        if self.is_reached_from(copy, reach) {
                            visit(copy);
                        }
                    }
                }
            }
        }
    }
}

/// Space that may have a boundary. A world that never has one uses [`Open`], and so has no code for it.
pub trait Geometry<N: Number, const D: usize>: Copy {
    /// The boundary.
    fn space(&self) -> Option<&Space<N, D>>;

    /// The offset and the relative velocity of the nearest copy of a body, given those of the body itself.
    #[inline(always)]
    fn nearest(&self, relative: [Vector<N, D>; 2]) -> [Vector<N, D>; 2] {
        match self.space() {
            Some(space) => space.nearest(relative),
            None => relative,
        }
    }

    /// The vector from one body to the nearest copy of another.
    #[inline(always)]
    fn offset(&self, from: Vector<N, D>, to: Vector<N, D>) -> Vector<N, D> {
        self.nearest([separation(from, to), Vector::zero()])[0]
    }

    /// The copy of a body that is nearest to a point.
    #[inline(always)]
    fn beside(&self, point: Vector<N, D>, mut body: Particle<N, D>) -> Particle<N, D> {
        if let Some(space) = self.space() {
            let [offset, velocity] = space.nearest([separation(point, body.position), body.velocity]);
            (body.position, body.velocity) = (point + offset, velocity);
        }
        body
    }
}

/// Space with no boundary.
#[derive(Clone, Copy, Debug)]
pub struct Open;

impl<N: Number, const D: usize> Geometry<N, D> for Open {
    #[inline(always)]
    fn space(&self) -> Option<&Space<N, D>> {
        None
    }
}

impl<N: Number, const D: usize> Geometry<N, D> for Option<Space<N, D>> {
    #[inline(always)]
    fn space(&self) -> Option<&Space<N, D>> {
        self.as_ref()
    }
}
