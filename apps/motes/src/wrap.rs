//! A world's boundary at one step, for what looks at its bodies in `f64`.

use motes_core::glam::DVec3;
use motes_core::space::Space;
use motes_core::{Axes, Body, Boundary, Rules, Vector};

use crate::State;

/// A box and its copies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wrap {
    boundary: Boundary,
    space: Space<f64, 3>,
}

fn vector(value: DVec3) -> Vector<f64, 3> {
    Vector(value.to_array())
}

impl Wrap {
    /// That of a state, if its rules have a boundary.
    pub fn of(state: &State, rules: &Rules<'_>) -> Option<Self> {
        Self::at(rules, state.dimensions, state.progress.step)
    }

    pub fn at(rules: &Rules<'_>, dimensions: usize, step: u64) -> Option<Self> {
        let mut boundary = rules.boundary?;
        boundary.axes = boundary.axes.or((dimensions == 2).then_some(Axes::Xy));
        Some(Self { boundary, space: Space::new(&boundary, boundary.slide(step as f64 * rules.dt)) })
    }

    fn axes(&self) -> impl Iterator<Item = usize> + use<> {
        let wraps = self.boundary.wraps(3);
        (0..3).filter(move |&axis| wraps[axis])
    }

    /// The shortest side that wraps.
    pub fn least_side(&self) -> f64 {
        self.axes().map(|axis| (self.boundary.max - self.boundary.min)[axis]).fold(f64::INFINITY, f64::min)
    }

    /// From one point to the nearest copy of another.
    pub fn offset(&self, from: DVec3, to: DVec3) -> DVec3 {
        self.space.nearest([vector(to - from), Vector::ZERO])[0].into()
    }

    /// The copy of a body that is nearest to a point.
    pub fn beside(&self, point: DVec3, mut body: Body) -> Body {
        let [offset, velocity] = self.space.nearest([vector(body.position - point), vector(body.velocity)]);
        (body.position, body.velocity) = (point + DVec3::from(offset), velocity.into());
        body
    }

    /// The position and velocity of the copy that is in the box. One that is there already keeps its bits.
    pub fn inside(&self, position: DVec3, velocity: DVec3) -> (DVec3, DVec3) {
        let Boundary { min, max, .. } = self.boundary;
        if self.axes().all(|axis| (min[axis]..=max[axis]).contains(&position[axis])) {
            return (position, velocity);
        }
        self.space.wrap([vector(position), vector(velocity)]).map(DVec3::from).into()
    }

    /// Moves a body to its copy in the box.
    pub fn bring_in(&self, body: &mut Body) {
        (body.position, body.velocity) = self.inside(body.position, body.velocity);
    }

    /// Visits the other copies of a point that are within `reach` of the box.
    pub fn each_copy_near(&self, point: DVec3, reach: f64, mut visit: impl FnMut(DVec3)) {
        self.space.each_copy_near(vector(point), reach, |copy| visit(copy.into()));
    }

    /// Where the copies are that pull, but only one of each two that lie opposite, and not the box itself.
    pub fn half_of_the_copies(&self) -> impl Iterator<Item = DVec3> {
        self.boundary.copies(3).filter(|&copy| copy > [0; 3]).map(|copy| self.space.shift_to(copy).into())
    }
}

/// From one point to another, or in a box to its nearest copy.
pub(crate) fn offset(wrap: Option<&Wrap>, from: DVec3, to: DVec3) -> DVec3 {
    wrap.map_or(to - from, |wrap| wrap.offset(from, to))
}
