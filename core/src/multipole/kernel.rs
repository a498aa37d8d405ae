//! What an expansion needs of each softening.
//!
//! A pull is `offset · g(r)`, and each g is in pieces that are sums of powers of r. The operator `(1/r) d/dr` turns
//! rᵏ into k·rᵏ⁻², so every derivative follows from the powers alone.

use super::MOST_ORDER;
use crate::softening::Pieces;
use crate::{Floor, Grade, Number, Softening, SofteningLaw, Spline};

/// The kernel at the distance between two cells.
pub(super) struct Radial<N> {
    /// s, the inverse of the softened distance.
    pub inverse: N,
    /// With `factors[m]`, that operator applied m times to g, over s²ᵐ⁺¹.
    pub strength: N,
    pub factors: [N; MOST_ORDER],
}

/// What that operator has multiplied rᵖᵒʷᵉʳ by, after each number of times.
const fn falling(power: f64) -> [f64; MOST_ORDER] {
    let (mut products, mut times) = ([1.0; MOST_ORDER], 1);
    while times < MOST_ORDER {
        products[times] = products[times - 1] * (power - 2.0 * (times - 1) as f64);
        times += 1;
    }
    products
}

const INVERSE_CUBE: [f64; MOST_ORDER] = falling(-3.0);

#[inline(always)]
pub(super) fn radial<N: Number>(softening: &Softening, distance_squared: N) -> Radial<N> {
    let inverse = softening.inverse_distance(distance_squared, Grade::Quick);
    let mut radial = Radial { inverse, strength: inverse * inverse, factors: [N::zero(); MOST_ORDER] };
    for times in 0..MOST_ORDER {
        radial.factors[times] = N::constant(INVERSE_CUBE[times]);
    }
    match softening {
        Softening::None | Softening::Plummer(_) => {}
        Softening::Floor(floor) => radial.clamp(floor),
        Softening::Spline(spline) => radial.spread(spline, distance_squared),
    }
    radial
}

impl<N: Number> Radial<N> {
    #[inline(always)]
    fn clamp(&mut self, floor: &Floor) {
        const INVERSE: [f64; MOST_ORDER] = falling(-1.0);
        let clamped = floor.clamp(self.inverse);
        let free = clamped.equals(self.inverse);
        self.strength = clamped * clamped;
        for times in 0..MOST_ORDER {
            self.factors[times] = N::select(free, self.factors[times], N::constant(INVERSE[times]));
        }
    }

    #[inline(always)]
    fn spread(&mut self, spline: &Spline, distance_squared: N) {
        const POWERS: [[f64; MOST_ORDER]; 4] = [falling(0.0), falling(1.0), falling(2.0), falling(3.0)];
        let (q, inverse_cube) = spline.scaled(distance_squared, self.inverse);
        let inside = spline.covers(distance_squared);
        self.strength =
            N::select(inside, q * N::parameter(1.0 / (spline.length * spline.length)), self.strength);
        for times in 0..MOST_ORDER {
            let mut pieces = Pieces::KERNEL;
            for power in 0..4 {
                pieces.inner[power] *= POWERS[power][times];
                pieces.outer[power] *= POWERS[power][times];
            }
            pieces.outer_inverse_cube *= INVERSE_CUBE[times];
            self.factors[times] = N::select(inside, pieces.at(q, inverse_cube), self.factors[times]);
        }
    }
}

/// Whether an expansion holds for two cells whose reaches add up to `span`. It knows only the piece of the kernel
/// at their centres, so cells that may straddle two pieces must be small beside the length at which those meet.
#[inline(always)]
pub(super) fn converges<N: Number>(
    softening: &Softening,
    tolerance_root: f64,
    distance_squared: N,
    span: N,
) -> N::Mask {
    // Plummer's kernel is as smooth as if the cells were its length farther apart, along an axis of its own. Only part
    // of that counts, since the field within that length is weak.
    let smooth = match softening {
        Softening::Plummer(plummer) => distance_squared + N::parameter(0.4 * plummer.length * plummer.length),
        _ => distance_squared,
    };
    let apart = smooth.at_least(span * span);
    match *softening {
        Softening::None | Softening::Plummer(_) => apart,
        Softening::Spline(Spline { length }) => {
            apart & clears(length, 2.0 * libm::sqrt(tolerance_root) * length, distance_squared, span)
        }
        Softening::Floor(Floor { length, ceiling }) => {
            let apart = apart & clears(length, 5.0 * tolerance_root * length, distance_squared, span);
            let Some(ceiling) = ceiling else { return apart };
            let room = (N::parameter(ceiling) - span).larger(N::zero());
            let below = distance_squared.less(room * room);
            apart & (below | clears(ceiling, 5.0 * tolerance_root * ceiling, distance_squared, span))
        }
    }
}

/// Whether all is beyond `length`, or the cells are `small`.
#[inline(always)]
fn clears<N: Number>(length: f64, small: f64, distance_squared: N, span: N) -> N::Mask {
    let least = span + N::parameter(length);
    distance_squared.at_least(least * least) | span.at_most(N::parameter(small))
}
