//! Half of a [Wisdom-Holman](crate::wisdom_holman) drift, one body at a time.

use crate::wisdom_holman::{self, Drift, RUN, Recoil, Survey};
use crate::{Real, Record, Vector};

/// A sum that is taken in runs.
struct Runs<S, J> {
    zero: S,
    join: J,
    total: S,
    run: S,
    count: usize,
}

impl<S: Copy, J: Fn(&S, &S) -> S> Runs<S, J> {
    fn new(zero: S, join: J) -> Self {
        Self { zero, join, total: zero, run: zero, count: 0 }
    }

    fn add(&mut self, term: &S) {
        if self.count == RUN {
            (self.total, self.run, self.count) = (self.sum(), self.zero, 0);
        }
        self.run = (self.join)(&self.run, term);
        self.count += 1;
    }

    fn sum(&self) -> S {
        (self.join)(&self.total, &self.run)
    }
}

/// Fails with the lowest id that has blown up.
pub(super) fn orbit<T: Real, const D: usize>(
    bodies: &mut [Record<T, D>],
    drift: &Drift<'_>,
) -> Result<(), u32> {
    let primary = wisdom_holman::primary(bodies.iter().copied()).filter(|_| drift.has_primary());
    let mut survey = Runs::new(Survey::zero(), Survey::with);
    bodies
        .iter()
        .filter(|body| !body.tracer)
        .for_each(|body| survey.add(&Survey::of(body.mass, body.velocity)));
    let heaviest = primary.map_or(Record::new(0, Vector::ZERO, T::ZERO), |index| bodies[index]);
    let centre = drift.heliocentre(&survey.sum(), &heaviest.particle(), heaviest.fixed);

    let mut recoils = Runs::new(Recoil::zero(), Recoil::with);
    for (index, body) in bodies.iter_mut().enumerate() {
        let (mass, idle) = ((!body.tracer).then_some(body.mass), body.fixed || primary == Some(index));
        let recoil;
        ([body.position, body.velocity], recoil) =
            drift.orbit(&centre, [body.position, body.velocity], mass, idle);
        if !body.tracer {
            recoils.add(&recoil);
        }
    }

    let shift = drift.shift(&centre, &recoils.sum());
    for (index, body) in bodies.iter_mut().enumerate() {
        let blown;
        ([body.position, body.velocity], blown) =
            drift.finish(&shift, [body.position, body.velocity], primary == Some(index), body.fixed);
        if blown {
            return Err(body.id);
        }
    }
    Ok(())
}
