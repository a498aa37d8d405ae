//! Each integrator as a table of drifts and kicks.

use crate::{Features, Integrator, Rules};

/// The most kicks in one step of any integrator.
pub const MOST_KICKS: usize = 3;

/// One sum of the forces, and the change of velocity that it makes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kick {
    /// Which of the step's kicks this is, from 0.
    pub index: usize,
    /// How long the forces act, less what drag and gas take back meanwhile.
    pub dt: f64,
    /// How far into the step the bodies have drifted.
    pub after: f64,
    /// Whether only the [perturbations](crate::wisdom_holman::perturbations) act.
    pub perturbs: bool,
}

impl Kick {
    /// The time that the forces see, once `steps` whole steps have been taken.
    #[inline(always)]
    pub fn time(&self, steps: u64, rules: &Rules<'_>) -> f64 {
        steps as f64 * rules.dt + self.after
    }
}

/// A time within a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    /// That of a kick.
    Kick(Kick),
    /// That at which the next step starts.
    End,
}

impl Moment {
    /// Its place in a table of [`MOST_KICKS`] + 1.
    pub fn index(&self) -> usize {
        if let Self::Kick(kick) = self { kick.index } else { MOST_KICKS }
    }

    /// The time, once `steps` whole steps have been taken.
    #[inline(always)]
    pub fn time(&self, steps: u64, rules: &Rules<'_>) -> f64 {
        if let Self::Kick(kick) = self { kick.time(steps, rules) } else { (steps + 1) as f64 * rules.dt }
    }
}

/// The kicks of one step, for a backend that works out their times ahead.
pub fn kicks(rules: &Rules<'_>) -> impl Iterator<Item = Kick> + use<> {
    rules.integrator.scheme().legs(rules.dt).map(|(kick, _)| kick)
}

/// An integrator, in shares of a step: a drift, then each kick with the drift that follows it.
pub(super) struct Scheme {
    first_drift: f64,
    legs: &'static [Leg],
}

struct Leg {
    /// The sum of the drifts before the kick.
    after: f64,
    kick: f64,
    drift: f64,
}

const EULER: Scheme = Scheme { first_drift: 0.0, legs: &[Leg { after: 0.0, kick: 1.0, drift: 1.0 }] };

const LEAPFROG: Scheme = Scheme { first_drift: 0.5, legs: &[Leg { after: 0.5, kick: 1.0, drift: 0.5 }] };

/// Three leapfrog steps, the middle one backwards, whose errors of third order cancel. Yoshida, *Construction of
/// higher order symplectic integrators* (1990).
const YOSHIDA4: Scheme = {
    /// 1 / (2 − ∛2).
    const OUTER: f64 = 1.351_207_191_959_657_6;
    const INNER: f64 = 1.0 - 2.0 * OUTER;
    Scheme {
        first_drift: 0.5 * OUTER,
        legs: &[
            Leg { after: 0.5 * OUTER, kick: OUTER, drift: 0.5 * (OUTER + INNER) },
            Leg { after: 0.5, kick: INNER, drift: 0.5 * (OUTER + INNER) },
            Leg { after: 1.0 - 0.5 * OUTER, kick: OUTER, drift: 0.5 * OUTER },
        ],
    }
};

impl Integrator {
    /// Wisdom and Holman's map kicks when leapfrog does. Radau has no table, and never reads the one that it gets.
    #[inline(always)]
    pub(super) const fn scheme(self) -> &'static Scheme {
        match self {
            Self::Euler | Self::Radau => &EULER,
            Self::Leapfrog | Self::WisdomHolman => &LEAPFROG,
            Self::Yoshida4 => &YOSHIDA4,
        }
    }

    pub(crate) const fn features(self) -> Features {
        match self {
            Self::Euler => Features::NONE,
            Self::Leapfrog => Features::LEAPFROG,
            Self::Yoshida4 => Features::YOSHIDA4,
            Self::WisdomHolman => Features::WISDOM_HOLMAN,
            Self::Radau => Features::RADAU,
        }
    }
}

impl Features {
    /// The integrators that move bodies before the first kick.
    pub(crate) const FIRST_DRIFT: Self = Self::LEAPFROG.with(Self::YOSHIDA4);
    /// Those that kick more than once in a step.
    pub(crate) const SEVERAL_KICKS: Self = Self::YOSHIDA4;
}

impl Scheme {
    #[inline(always)]
    pub(super) fn first_drift(&self, dt: f64) -> Option<f64> {
        (self.first_drift.to_bits() != 0).then_some(self.first_drift * dt)
    }

    #[inline(always)]
    pub(super) fn kick_count(&self) -> usize {
        self.legs.len()
    }

    /// Each kick, and how long the drift after it lasts.
    #[inline(always)]
    pub(super) fn legs(&'static self, dt: f64) -> impl Iterator<Item = (Kick, f64)> {
        self.legs.iter().enumerate().map(move |(index, leg)| {
            (Kick { index, dt: leg.kick * dt, after: leg.after * dt, perturbs: false }, leg.drift * dt)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_table_spans_one_step_and_has_the_features_that_it_needs() {
        for integrator in [Integrator::Euler, Integrator::Leapfrog, Integrator::Yoshida4] {
            let (scheme, features) = (integrator.scheme(), integrator.features());
            let mut drifted = scheme.first_drift;
            for leg in scheme.legs {
                assert!((leg.after - drifted).abs() < 1e-15, "{integrator:?}");
                drifted += leg.drift;
            }
            let kicked: f64 = scheme.legs.iter().map(|leg| leg.kick).sum();
            assert!((drifted - 1.0).abs() < 1e-15 && (kicked - 1.0).abs() < 1e-15, "{integrator:?}");
            assert!(scheme.kick_count() <= MOST_KICKS);
            assert_eq!(features.has(Features::FIRST_DRIFT), scheme.first_drift != 0.0);
            assert_eq!(features.has(Features::SEVERAL_KICKS), scheme.kick_count() > 1);
        }
    }
}
