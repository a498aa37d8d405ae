//! The linear spring and dashpot between bodies that overlap. Cundall and Strack, *A discrete numerical model for
//! granular assemblies* (1979).
//!
//! A body's contacts are summed from zero in ascending partner id, then the walls are added, and that
//! total joins the other forces. A partner that does not touch adds zero, so a broadphase may propose it.

use core::f64::consts::PI;

use crate::declare::{Dimension, Field, Relation, Span, declare};
use crate::vector::each_axis;
use crate::{Number, Particle, Shape, Vector, subnormal};

/// While two bodies overlap they feel 2μ(stiffness · overlap − damping · speed of separation), where μ is
/// their reduced mass. So one pair of settings gives the same bounce for any masses.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// For equal masses, acceleration per unit of overlap.
    pub stiffness: f64,
    /// For equal masses, acceleration per unit of closing speed.
    pub damping: f64,
    /// Whether the damping may pull on bodies that are parting.
    pub sticky: bool,
    /// Coulomb's coefficient: surfaces slip at this many times the normal force. Until then a tangential spring
    /// holds them, with 2/7 of the stiffness and half the damping.
    pub friction: f64,
    /// A like spring resists rolling, with a torque of up to this times the reduced radius times the normal force.
    pub rolling: f64,
}

declare! {
    Contact::new(stiffness, damping);
    1 stiffness = 0.0 => Field::of(Dimension::STIFFNESS, "For equal masses, acceleration per unit of overlap.")
        .required().positive().within(Span::Amount),
    2 damping = 0.0 => Field {
        follows_others: true,
        ..Field::of(Dimension::RATE, "For equal masses, acceleration per unit of closing speed.").not_negative()
    },
    3 sticky = true => Field::plain("Whether damping may pull on bodies that are parting."),
    4 friction = 0.0 => Field::plain("Surfaces slip at this many times the normal force.").not_negative().within(Span::Scale),
    5 rolling = 0.0 => Field::plain("The most torque against rolling, over the reduced radius times the normal force.")
        .not_negative().within(Span::Scale),
    ; relations |contact| [Relation::Within {
        key: "damping",
        what: "damping over stiffness",
        value: if contact.is_rough() { contact.damping / contact.stiffness } else { 0.0 },
        span: Span::UpToScale,
    }]
}

impl Contact {
    /// A sticky contact with no friction.
    pub const fn new(stiffness: f64, damping: f64) -> Self {
        Self { stiffness, damping, sticky: true, friction: 0.0, rolling: 0.0 }
    }

    /// Whether it resists sliding or rolling.
    #[doc(hidden)]
    pub const fn is_rough(&self) -> bool {
        (self.friction.to_bits() | self.rolling.to_bits()) << 1 != 0
    }

    /// This contact with the damping that gives a restitution between 0 and 1.
    pub fn with_restitution(self, restitution: f64) -> Self {
        if restitution >= 1.0 {
            return Self { damping: 0.0, ..self };
        }
        // Critical damping stops a sticky contact. One that lets go only approaches zero.
        let critical = libm::sqrt(2.0 * self.stiffness);
        let (mut low, mut high) = (0.0, if self.sticky { critical } else { 16.0 * critical });
        for _ in 0..64 {
            let damping = 0.5 * (low + high);
            if (Self { damping, ..self }).restitution() > restitution {
                low = damping;
            } else {
                high = damping;
            }
        }
        Self { damping: high, ..self }
    }

    /// The share of their closing speed with which two bodies part, for a short enough step.
    pub fn restitution(&self) -> f64 {
        let c = self.damping;
        let frequency_squared = 2.0 * self.stiffness - c * c;
        let frequency = libm::sqrt(frequency_squared.abs());
        let duration = match (self.sticky, frequency_squared > 0.0) {
            (true, true) => PI / frequency,
            (true, false) => return 0.0,
            (false, true) => 2.0 * libm::atan2(frequency, c) / frequency,
            (false, false) if frequency == 0.0 => 2.0 / c,
            (false, false) => libm::log((c + frequency) / (c - frequency)) / frequency,
        };
        libm::exp(-c * duration)
    }

    /// The longest step at which a packed heap of equal bodies stays stable.
    pub fn longest_step(&self, dimensions: usize) -> f64 {
        // The stiffest mode of a close packing has this many times the stiffness and damping of one contact: 6 or 8,
        // and a margin for walls, which are twice as stiff.
        // With friction it is the one in which all turn the same way.
        let (stiffer, more_damped) = match (dimensions, self.is_rough()) {
            (2, false) => (6.5, 6.5),
            (_, false) => (9.0, 9.0),
            (2, true) => (8.0, 13.0),
            (_, true) => (12.5, 21.0),
        };
        let (k, c) = (stiffer * self.stiffness, more_damped * self.damping);
        4.0 / (c + libm::sqrt(c * c + 4.0 * k))
    }

    /// Whether two bodies overlap, given the offset between them and the sum of their radii.
    #[doc(hidden)]
    #[inline(always)]
    pub fn touches<N: Number, const D: usize>(offset: Vector<N, D>, reach: N) -> N::Mask {
        offset.length_squared().less(reach * reach)
    }

    /// The force on a body from a partner. `offset` and `velocity` are the partner's less the body's;
    /// `reach` and `mobility` are the sums of both radii and both [mobilities](crate::motion::mobility).
    #[doc(hidden)]
    #[inline(always)]
    pub fn between<N: Number, const D: usize>(
        &self,
        offset: Vector<N, D>,
        velocity: Vector<N, D>,
        reach: N,
        mobility: N,
    ) -> Vector<N, D> {
        let (normal, distance) = offset.direction_and_length();
        let push = self.push(reach - distance, velocity.dot(normal), mobility.inverse());
        subnormal::flush(normal * -push.only_if(Self::touches(offset, reach)))
    }

    /// The force on a body from the walls of an arena, which have infinite mass.
    #[doc(hidden)]
    #[inline(always)]
    pub fn walls<N: Number, const D: usize>(&self, arena: &Shape, body: &Particle<N, D>) -> Vector<N, D> {
        let Particle { position, velocity, mass, radius, .. } = *body;
        subnormal::flush(match *arena {
            Shape::Box { min, max } => {
                let (min, max) = (Vector::<N, D>::parameter(min), Vector::<N, D>::parameter(max));
                each_axis!(axis => self.wall(radius - (position[axis] - min[axis]), velocity[axis], mass)
                    - self.wall(radius - (max[axis] - position[axis]), -velocity[axis], mass))
            }
            Shape::Ball { center, radius: size } => {
                let (inwards, distance) = (Vector::parameter(center) - position).direction_and_length();
                inwards * self.wall(radius - (N::parameter(size) - distance), velocity.dot(inwards), mass)
            }
        })
    }

    #[inline(always)]
    fn wall<N: Number>(&self, overlap: N, parting: N, mass: N) -> N {
        self.push(overlap, parting, mass).only_if(overlap.greater(N::zero())).unless_subnormal()
    }

    /// The size of the force along the normal, positive when it pushes apart.
    #[doc(hidden)]
    #[inline(always)]
    pub fn push<N: Number>(&self, overlap: N, parting: N, reduced_mass: N) -> N {
        let push = N::parameter(2.0 * self.stiffness) * overlap - N::parameter(2.0 * self.damping) * parting;
        reduced_mass * if self.sticky { push } else { push.larger(N::zero()) }
    }
}
