//! How much of its motion a puck hands over.

use super::series::{arccosines, cosine, fifth_root};
use crate::{Curvy, CurvyRules, Number, Transfer};

impl Transfer {
    /// The share, from 0 to 1.
    ///
    /// `contact`, from −1 to 1, is the sine of the angle from the giver's heading to the receiver, positive
    /// towards the inside of the turn. `aligned`, from 0 to 1, is the value of that sine which puts the
    /// receiver on the giver's own circle.
    #[inline(always)]
    pub fn share<N: Number>(self, contact: N, aligned: N) -> N {
        let one = N::constant(1.0);
        let share = match self {
            Self::Linear => {
                let (contact_angles, aligned_angles) = (arccosines(contact), arccosines(aligned));
                let outside = contact.at_most(aligned);
                N::select(outside, contact_angles.1, contact_angles.0)
                    * N::select(outside, aligned_angles.1, aligned_angles.0).inverse()
            }
            Self::Inversion => {
                let (cosine_squared, miss) = ((one - contact) * (one + contact), contact - aligned);
                cosine_squared.root() * (cosine_squared + miss * miss).inverse_sqrt()
            }
            Self::Ratio => ratio(contact, aligned),
            Self::StitchedAngle => {
                let (inner, outer) = arccosines(aligned);
                let stretched = cosine(arccosines(contact).1 * inner * outer.inverse());
                ratio(N::select(contact.less(aligned), stretched, contact), aligned)
            }
            Self::StitchedSine => stitched_sine(contact, aligned),
            Self::StitchedRoot => stitched_sine(contact, aligned).inverse_sqrt().inverse_sqrt(),
        };
        share.smaller(one)
    }
}

impl Curvy {
    /// [`Transfer::share`] as this rule set uses it. Wezorek's program raises the angle-stitched share to the
    /// power 0.2.
    #[inline(always)]
    pub fn share<N: Number>(&self, contact: N, aligned: N) -> N {
        let share = self.transfer.share(contact, aligned);
        match (self.rules, self.transfer) {
            (CurvyRules::Wezorek, Transfer::StitchedAngle) => fifth_root(share),
            _ => share,
        }
    }
}

#[inline(always)]
fn ratio<N: Number>(contact: N, aligned: N) -> N {
    let (low, high) = (aligned.smaller(contact.abs()), aligned.larger(contact.abs()));
    peak(low * (N::constant(1.0) - high), high - low)
}

#[inline(always)]
fn stitched_sine<N: Number>(contact: N, aligned: N) -> N {
    let room = N::constant(1.0) + N::select(contact.less(aligned), contact, -contact);
    peak(aligned * room, (contact - aligned).abs())
}

/// 1 where nothing is missed, but 0 if there is no width.
#[inline(always)]
fn peak<N: Number>(width: N, miss: N) -> N {
    width * (width + miss).inverse()
}
