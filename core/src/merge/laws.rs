//! The arithmetic of a merge.

use crate::space::separation;
use crate::spin::{Axial, inertia_factor};
use crate::{Number, Particle, Precision, Real, Vector, motion, portable};

/// Whether a body replaces the best survivor so far. A fixed body counts as heavier than any that is free.
#[inline(always)]
pub fn outranks<N: Number>(mass: N, fixed: N::Mask, best_mass: N, best_fixed: N::Mask) -> N::Mask {
    (fixed & !best_fixed) | ((fixed | !best_fixed) & mass.greater(best_mass))
}

/// The first pass over a group.
#[derive(Clone, Copy, Debug)]
pub struct Totals<N> {
    /// The sum of the masses.
    pub mass: N,
    /// The sum of the charges.
    pub charge: N,
    /// The largest radius.
    pub largest: N,
}

impl<N: Number> Totals<N> {
    /// Before the first member.
    #[inline(always)]
    pub fn zero() -> Self {
        Self { mass: N::zero(), charge: N::zero(), largest: N::zero() }
    }

    /// With one more member.
    #[inline(always)]
    pub fn with<const D: usize>(&self, member: &Particle<N, D>) -> Self {
        Self {
            mass: self.mass + member.mass,
            charge: self.charge + member.charge,
            largest: self.largest.larger(member.radius),
        }
    }
}

/// The second pass over a group. It sums shares and differences, which neither overflow nor lose digits far
/// from the origin, as mass times position or a radius cubed would.
#[derive(Clone, Copy, Debug)]
pub struct Blend<N, const D: usize> {
    /// The centre of mass less the survivor's position.
    pub offset: Vector<N, D>,
    /// The velocity of the centre of mass less the survivor's.
    pub velocity: Vector<N, D>,
    /// The volume, or area, in units of the largest member's.
    pub volume: N,
}

impl<N: Number, const D: usize> Blend<N, D> {
    /// Before the first member.
    #[inline(always)]
    pub fn zero() -> Self {
        Self { offset: Vector::zero(), velocity: Vector::zero(), volume: N::zero() }
    }

    /// With one more member.
    #[inline(always)]
    pub fn with(&self, totals: &Totals<N>, survivor: &Particle<N, D>, member: &Particle<N, D>) -> Self {
        let share = motion::flush(member.mass * totals.mass.inverse());
        let largest = member.radius.equals(totals.largest);
        let size = N::select(largest, N::constant(1.0), member.radius * totals.largest.inverse());
        Self {
            offset: self.offset + separation(survivor.position, member.position) * share,
            velocity: self.velocity + (member.velocity - survivor.velocity) * share,
            volume: self.volume + if D == 2 { size * size } else { size * size * size },
        }
    }

    /// The merged body. A `fixed` survivor keeps its position and velocity, as if its mass were infinite.
    #[inline(always)]
    pub fn finish(&self, totals: &Totals<N>, survivor: &Particle<N, D>, fixed: N::Mask) -> Particle<N, D> {
        let one = N::constant(1.0);
        let growth = if D == 2 { self.volume.root() } else { cube_root(self.volume) };
        Particle::new(
            Vector::select(fixed, survivor.position, survivor.position + self.offset),
            Vector::select(fixed, survivor.velocity, survivor.velocity + self.velocity),
            totals.mass,
            // A body that only sweeps up points keeps its radius exactly.
            totals.largest * N::select(self.volume.greater(one), growth.larger(one), one),
            // Loading a state flushes charges, so a run that is never reloaded has to as well.
            motion::flush(totals.charge),
        )
    }

    /// The spin of a free merged body of this radius, given the [sum](add_angular_momentum) over its members.
    #[inline(always)]
    pub fn spin(&self, angular: Axial<N, D>, radius: N) -> Axial<N, D> {
        let of_center =
            Axial::between(motion::flush_vector(self.offset), motion::flush_vector(self.velocity));
        let inertia = radius * radius * N::constant(inertia_factor(D));
        ((angular - of_center).unless_subnormal() * inertia.inverse()).settled()
    }
}

/// Adds one member to a group's angular momentum about the survivor, for each unit of the group's mass.
#[inline(always)]
pub fn add_angular_momentum<N: Number, const D: usize>(
    sum: Axial<N, D>,
    totals: &Totals<N>,
    survivor: &Particle<N, D>,
    member: &Particle<N, D>,
    spin: Axial<N, D>,
) -> Axial<N, D> {
    let offset = motion::flush_vector(separation(survivor.position, member.position));
    let orbital = Axial::between(offset, motion::flush_vector(member.velocity - survivor.velocity));
    let own = spin * (member.radius * member.radius * N::constant(inertia_factor(D))).unless_subnormal();
    let share = motion::flush(member.mass * totals.mass.inverse());
    sum.plus((orbital.plus(own.unless_subnormal()) * share).unless_subnormal())
}

/// The cube root, to within two units in the last place. Zero and negative values give zero.
#[inline(always)]
pub fn cube_root<N: Number>(value: N) -> N {
    let (halvings, newton_steps) = if N::Real::PRECISION == Precision::F32 { (6, 3) } else { (9, 4) };
    let (one, third) = (N::constant(1.0), N::constant(1.0 / 3.0));
    let positive = portable::has_root(value);
    // A binary search for the power of 8 that brings the value between 1 and 8. Every product is exact.
    let (mut x, mut scale) = (N::select(positive, value, one), one);
    for halving in (0..halvings).rev() {
        let root = f64::from_bits((1023 + (1 << halving)) << 52);
        let cube = root * root * root;
        let (large, small) = (x.at_least(N::constant(cube)), x.less(N::constant(8.0 / cube)));
        x = x * N::select(large, N::constant(1.0 / cube), N::select(small, N::constant(cube), one));
        scale = scale * N::select(large, N::constant(root), N::select(small, N::constant(1.0 / root), one));
    }
    // Newton's method for the inverse of the root needs no division. The first guess is within 12%.
    let mut y = N::constant(0.95) - N::constant(0.062) * x;
    for _ in 0..newton_steps {
        y = y + y * third * (one - x * y * y * y);
    }
    let root = x * y * y;
    ((root + (x - root * root * root) * (third * y * y)) * scale).only_if(positive)
}
