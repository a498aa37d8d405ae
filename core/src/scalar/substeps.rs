//! [Radau's substeps](crate::radau), one body at a time.

use core::marker::PhantomData;

use super::{FeatureSet, Full, Scratch, Sums};
use crate::extras::Layout;
use crate::radau::{self, Clock, Pause, System, Track};
use crate::{CustomForces, Real, Record, Rules, Vector};

pub(super) struct Substeps<'a, 's, F, T, const D: usize, U> {
    pub bodies: &'a mut [Record<T, D>],
    pub extras: (Layout, &'a [T]),
    pub scratch: &'a mut Scratch<'s, T, D>,
    pub rules: &'a Rules<'a>,
    pub custom: &'a U,
    /// The time at the start of the step.
    pub time: f64,
    pub features: PhantomData<F>,
}

impl<F: FeatureSet, T: Real, const D: usize, U: CustomForces> Substeps<'_, '_, F, T, D, U> {
    /// The caller has made sure that there is a track for each body.
    pub fn take(mut self, clock: &mut Clock) -> Result<Pause, Full> {
        let storage = core::mem::take(&mut self.scratch.tracks);
        let tracks = &mut storage[..self.bodies.len()];
        tracks
            .iter_mut()
            .zip(&*self.bodies)
            .for_each(|(track, body)| *track = Track::new(body.position, body.velocity));
        let pause = radau::integrate(&mut self, tracks, clock);
        self.scratch.tracks = storage;
        pause
    }
}

impl<F: FeatureSet, T: Real, const D: usize, U: CustomForces> System<D> for Substeps<'_, '_, F, T, D, U> {
    type Lanes = T;
    type Error = Full;

    fn feels_velocity(&self) -> bool {
        true
    }

    fn set_position(&mut self, index: usize, position: Vector<T, D>) {
        self.bodies[index].position = position;
    }

    fn set_velocity(&mut self, index: usize, velocity: Vector<T, D>) {
        self.bodies[index].velocity = velocity;
    }

    #[inline(never)]
    fn sum_forces(&mut self, after: f64) -> Result<(), Full> {
        let sums = Sums::<T, D, F>::admitted(self.scratch, self.bodies.len(), self.time + after)?;
        sums.with_extras(self.extras, 0.0).add_all(self.bodies, self.rules, self.custom, None)
    }

    fn acceleration(&self, index: usize) -> Vector<T, D> {
        self.scratch.sums[index] * self.bodies[index].mobility()
    }

    fn greatest(value: T) -> f64 {
        value.to_f64()
    }

    fn first_touch(&self, tracks: &[Track<T, D>], length: f64) -> Option<f64> {
        let bodies = self.bodies.iter().zip(tracks).map(|(body, track)| (track, body.radius, body.tracer));
        self.rules.merges().then(|| radau::first_touch(bodies, length)).flatten()
    }

    fn lowest_id(&self, marked: impl Fn(usize) -> bool) -> Option<u32> {
        (0..self.bodies.len()).find(|&index| marked(index)).map(|index| self.bodies[index].id)
    }
}
