//! Multirate steps: a slow force acts once in several steps, as one large kick. Each kick is still the gradient of a
//! potential, so the whole stays symplectic. The step's number alone says when, so there is nothing more to save.
//!
//! Tuckerman, Berne and Martyna, *Reversible multiple time scale molecular dynamics* (1992).

use crate::{Force, Mutual};

/// How many steps share one kick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pace(u32);

impl Pace {
    /// The pace of a force that skips steps, and the force that acts for all of them at once.
    #[inline(always)]
    pub fn of(force: &Force) -> Option<(Self, Force)> {
        let Force::Mutual(mutual @ Mutual { every: 2.., .. }) = force else { return None };
        let mut gathered = *mutual;
        gathered.constant *= f64::from(mutual.every);
        gathered.every = 1;
        Some((Self(mutual.every), Force::Mutual(gathered)))
    }

    /// Whether a step, counted from 0, has the kick. It is the middle one.
    #[inline(always)]
    pub fn is_due(self, step: u64) -> bool {
        step % u64::from(self.0) == u64::from(self.0 / 2)
    }
}
