//! The laws that turn force into motion and end a step. [`step`](crate::step) has their order.

use crate::vector::each_axis;
use crate::{Arena, Number, Real, Shape, Vector, subnormal};

/// The inverse of the mass, or zero for a fixed body.
#[inline(always)]
pub fn mobility<N: Number>(mass: N, fixed: N::Mask) -> N {
    mass.inverse().only_if(!fixed)
}

/// The velocity after a force has acted for `dt`. This is the only place where mass turns force into motion.
#[inline(always)]
pub fn kick<N: Number, const D: usize>(
    velocity: Vector<N, D>,
    force: Vector<N, D>,
    mobility: N,
    dt: f64,
) -> Vector<N, D> {
    velocity + subnormal::flush(subnormal::flush(force * mobility) * N::parameter(dt))
}

/// The position after moving in a straight line.
#[inline(always)]
pub fn drift<N: Number, const D: usize>(
    position: Vector<N, D>,
    velocity: Vector<N, D>,
    time: f64,
) -> Vector<N, D> {
    position + velocity * N::parameter(time)
}

/// Whether any component is past [`Real::LIMIT`].
#[inline(always)]
pub fn blown_up<N: Number, const D: usize>(position: Vector<N, D>, velocity: Vector<N, D>) -> N::Mask {
    let limit = N::Real::LIMIT;
    let mut blown = position[0].beyond(limit) | velocity[0].beyond(limit);
    for axis in 1..D {
        blown = blown | position[axis].beyond(limit) | velocity[axis].beyond(limit);
    }
    blown
}

/// +0 in place of a magnitude under [`Real::FLUSH`].
#[inline(always)]
pub fn flush<N: Number>(value: N) -> N {
    value.unless_under(N::Real::FLUSH)
}

/// [`flush`] for each component.
#[inline(always)]
pub fn flush_vector<N: Number, const D: usize>(vector: Vector<N, D>) -> Vector<N, D> {
    each_axis!(axis => flush(vector[axis]))
}

/// Whether a body is farther than `radius` from the origin.
#[inline(always)]
pub fn escaped<N: Number, const D: usize>(position: Vector<N, D>, radius: f64) -> N::Mask {
    // Nothing gets past the limit, and the square of a greater radius could overflow.
    let radius = radius.min(2.0 * N::Real::LIMIT);
    position.length_squared().greater(N::parameter(radius * radius))
}

/// The position and velocity of a body after the arena's walls have acted.
///
/// A free body that touches a wall and moves outwards is reflected. If it was touching before the step
/// too, the step's outward move is taken back, or a body at rest on the floor would sink through it.
#[inline(always)]
pub fn reflect<N: Number, const D: usize>(
    arena: &Arena,
    mut position: Vector<N, D>,
    mut velocity: Vector<N, D>,
    radius: N,
    fixed: N::Mask,
    dt: f64,
) -> (Vector<N, D>, Vector<N, D>) {
    // Backwards in time, a body moves against its velocity.
    if dt.is_sign_negative() {
        velocity = -velocity;
    }
    let wall =
        Wall { free: !fixed, dt: N::parameter(dt.abs()), rebound: N::parameter(1.0 + arena.restitution) };
    match arena.shape {
        Shape::Box { min, max } => {
            let (min, max) = (Vector::<N, D>::parameter(min), Vector::<N, D>::parameter(max));
            for axis in 0..D {
                let rising = velocity[axis].greater(N::zero());
                let gap = N::select(rising, max[axis] - position[axis], position[axis] - min[axis]);
                let (retreat, blow) = wall.answer(radius - gap, velocity[axis].abs());
                position[axis] = position[axis] - N::select(rising, retreat, -retreat);
                velocity[axis] = velocity[axis] - N::select(rising, blow, -blow);
            }
        }
        Shape::Ball { center, radius: size } => {
            let (outwards, distance) = (position - Vector::parameter(center)).direction_and_length();
            let (retreat, blow) =
                wall.answer(radius - (N::parameter(size) - distance), velocity.dot(outwards));
            position = position - outwards * retreat;
            velocity = velocity - outwards * blow;
        }
    }
    (position, if dt.is_sign_negative() { -velocity } else { velocity })
}

struct Wall<N: Number> {
    free: N::Mask,
    dt: N,
    rebound: N,
}

impl<N: Number> Wall<N> {
    /// How far back, and by how much speed, the wall sends a body of this depth and outward speed.
    #[inline(always)]
    fn answer(&self, depth: N, speed: N) -> (N, N) {
        let hit = self.free & depth.at_least(N::zero()) & speed.greater(N::zero());
        let advance = speed * self.dt;
        (advance.only_if(hit & depth.greater(advance)), (speed * self.rebound).only_if(hit))
    }
}
