//! Collocation at the eight Gauss-Radau nodes, which is of order 15, with substeps of adaptive length. Everhart, *An
//! efficient integrator that uses Gauss-Radau spacings* (1985), and Rein and Spiegel, *IAS15* (2015).
//!
//! The accelerations at the nodes give the positions there, and those the accelerations, until nothing changes. Each
//! step starts afresh from the bodies alone, so there is nothing to save, and a resumed run is exact.

mod tables;
mod touch;
mod track;

pub use touch::first_touch;
pub use track::Track;

use tables::{NODES, TIMES};

use crate::{Number, Rules, Vector, motion};

/// The most substeps in one step, counting those that are taken again.
pub const MOST_SUBSTEPS: u32 = 10_000_000;

/// A substep is taken again if it should have been shorter than this share of itself.
const TOO_LONG: f64 = 0.6;
/// The most that one substep may be longer or shorter than the last.
const MOST_GROWTH: f64 = 3.0;
const MOST_SHRINKING: f64 = 1.0 / 16.0;
/// The shortest substep, as a share of the step. Only a collision of points asks for less.
const SHORTEST: f64 = f64::EPSILON * f64::EPSILON;
const MOST_SWEEPS: usize = 12;
/// An acceleration under this share of the greatest may be all rounding.
const FAINT: f64 = 1e-8;

/// The bodies of a backend, a [`Track`] for each vector of them. Lanes with no body hold zeros, and get no acceleration.
pub trait System<const D: usize> {
    /// One value for each body of a vector.
    type Lanes: Number;
    /// A failure of the backend's own.
    type Error;

    /// Whether any force may depend on velocity.
    fn feels_velocity(&self) -> bool;
    /// Moves one vector of bodies.
    fn set_position(&mut self, vector: usize, position: Vector<Self::Lanes, D>);
    /// Sets their velocity.
    fn set_velocity(&mut self, vector: usize, velocity: Vector<Self::Lanes, D>);
    /// Sums the forces where the bodies are now, this long after the start of the step.
    fn sum_forces(&mut self, after: f64) -> Result<(), Self::Error>;
    /// What those forces do to one vector of bodies.
    fn acceleration(&self, vector: usize) -> Vector<Self::Lanes, D>;
    /// The greatest of some values that are not negative.
    fn greatest(values: Self::Lanes) -> f64;
    /// If bodies merge, their [`first_touch`].
    fn first_touch(&self, tracks: &[Track<Self::Lanes, D>], length: f64) -> Option<f64>;
    /// The lowest id in the lanes that `marked` gives for each vector.
    fn lowest_id(&self, marked: impl Fn(usize) -> <Self::Lanes as Number>::Mask) -> Option<u32>;
}

/// Why [`integrate`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// The step is over.
    End,
    /// Some bodies touch, and must merge before it goes on.
    Touch,
    /// The body with this id has blown up, or needs more or shorter substeps than there can be.
    BlowUp(u32),
}

/// How far a step has come.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    dt: f64,
    tolerance: f64,
    /// What is left of the step, and what rounding has left out of that.
    left: f64,
    left_rest: f64,
    /// The length that the next substep should have.
    wanted: f64,
    substeps: u32,
}

impl Clock {
    /// At the start of a step.
    pub fn new(&Rules { dt, tolerance, .. }: &Rules<'_>) -> Self {
        Self { dt, tolerance, left: dt, left_rest: 0.0, wanted: dt, substeps: 0 }
    }

    /// The length of the next substep, and whether it is the last. The last two share what is left, so neither is tiny.
    #[inline(always)]
    fn next(&self) -> (f64, bool) {
        let (left, share) = (self.left + self.left_rest, self.left / self.wanted);
        if share <= 1.0 { (left, true) } else { (if share < 2.0 { 0.5 * left } else { self.wanted }, false) }
    }

    #[inline(always)]
    fn pass(&mut self, length: f64) {
        let left = self.left - length;
        let rest = self.left_rest + ((self.left - left) - length);
        self.left = left + rest;
        self.left_rest = rest - (self.left - left);
    }
}

/// Takes substeps from [new](Track::new) tracks, and leaves the bodies where it pauses.
#[inline(always)]
pub fn integrate<S: System<D>, const D: usize>(
    system: &mut S,
    tracks: &mut [Track<S::Lanes, D>],
    clock: &mut Clock,
) -> Result<Pause, S::Error> {
    let mut substep = Substep {
        system,
        tracks,
        length: 0.0,
        after: 0.0,
        floor: 0.0,
        dt: clock.dt,
        tolerance: clock.tolerance,
    };
    let mut is_last;
    (substep.length, is_last) = clock.next();
    let (mut is_new, mut ends_at_touch) = (true, false);
    loop {
        substep.after = clock.dt - clock.left;
        let ratio = substep.solve(core::mem::take(&mut is_new))?;
        clock.substeps += 1;
        if clock.substeps > MOST_SUBSTEPS || substep.length / clock.dt < SHORTEST {
            substep.place();
            return Ok(Pause::BlowUp(substep.most_demanding()));
        }
        if !ends_at_touch || ratio < TOO_LONG {
            clock.wanted = substep.length * ratio;
        }
        if ratio < TOO_LONG {
            let length;
            (length, is_last) = clock.next();
            ends_at_touch = false;
            substep.shorten(length, ratio > MOST_SHRINKING);
            continue;
        }
        if !ends_at_touch && let Some(share) = substep.system.first_touch(substep.tracks, substep.length) {
            if share == 0.0 {
                substep.place();
                return Ok(Pause::Touch);
            }
            (ends_at_touch, is_last) = (true, false);
            substep.shorten(share * substep.length, true);
            continue;
        }
        clock.pass(substep.length);
        let (length, next_is_last) = clock.next();
        if let Some(id) = substep.advance(length) {
            return Ok(Pause::BlowUp(id));
        }
        if is_last || clock.left / clock.dt <= 0.0 {
            return Ok(Pause::End);
        }
        if ends_at_touch {
            return Ok(Pause::Touch);
        }
        (is_new, is_last) = (true, next_is_last);
    }
}

struct Substep<'a, S: System<D>, const D: usize> {
    system: &'a mut S,
    tracks: &'a mut [Track<S::Lanes, D>],
    length: f64,
    /// How far into the step it starts.
    after: f64,
    /// The square of a [`FAINT`] acceleration.
    floor: f64,
    dt: f64,
    tolerance: f64,
}

impl<S: System<D>, const D: usize> Substep<'_, S, D> {
    /// Finds the accelerations at the nodes, and at the start if that `is_new`. Returns how many times longer the
    /// substep should be.
    #[inline(always)]
    fn solve(&mut self, is_new: bool) -> Result<f64, S::Error> {
        if is_new {
            self.start()?;
        }
        let mut last = f64::INFINITY;
        for sweep in 0..MOST_SWEEPS {
            let change = self.sweep()?;
            // Each sweep shrinks the squared error as much as the last did, until rounding stops it.
            let settled = change < 1e-32 || sweep > 0 && (change * change < 1e-36 * last || change >= last);
            // After a poor first guess, a substep that is far too long shows at once.
            if settled || change > 1e-2 {
                let ratio = self.ratio();
                if settled && change < 1e-12 || ratio < TOO_LONG {
                    return Ok(ratio);
                }
            }
            last = change;
        }
        // Friction that is too stiff for this length keeps the sweeps from settling.
        Ok(self.ratio().min(if last < 1e-12 { 1.0 } else { 0.5 }))
    }

    #[inline(always)]
    fn start(&mut self) -> Result<(), S::Error> {
        self.system.sum_forces(self.after)?;
        let mut greatest = S::Lanes::zero();
        for (vector, track) in self.tracks.iter_mut().enumerate() {
            track.acceleration = self.system.acceleration(vector);
            greatest = greatest.larger(finite(track.acceleration.length_squared()));
        }
        self.floor = S::greatest(greatest) * (FAINT * FAINT);
        Ok(())
    }

    /// Works out each node in turn. Returns the greatest square of a relative change at the last.
    #[inline(always)]
    fn sweep(&mut self) -> Result<f64, S::Error> {
        let (feels_velocity, mut greatest) = (self.system.feels_velocity(), S::Lanes::zero());
        for node in 0..NODES {
            for (vector, track) in self.tracks.iter().enumerate() {
                self.system.set_position(vector, track.position_at(node, self.length));
                if feels_velocity {
                    self.system.set_velocity(vector, track.velocity_at(node, self.length));
                }
            }
            self.system.sum_forces(self.after + TIMES[node] * self.length)?;
            for (vector, track) in self.tracks.iter_mut().enumerate() {
                let acceleration = self.system.acceleration(vector);
                let change = acceleration - track.acceleration;
                if node == NODES - 1 {
                    let size = acceleration.length_squared() + track.acceleration.length_squared();
                    let per_size = (size + S::Lanes::constant(self.floor)).inverse();
                    greatest =
                        greatest.larger(finite((change - track.changes[node]).length_squared() * per_size));
                }
                track.changes[node] = change;
            }
        }
        Ok(S::greatest(greatest))
    }

    #[inline(always)]
    fn demand(&self, track: &Track<S::Lanes, D>) -> S::Lanes {
        track.demand(self.floor, [self.length, self.dt], self.tolerance)
    }

    #[inline(always)]
    fn greatest_demand(&self) -> f64 {
        let mut greatest = S::Lanes::zero();
        for track in &*self.tracks {
            greatest = greatest.larger(self.demand(track));
        }
        S::greatest(greatest)
    }

    #[inline(always)]
    fn ratio(&self) -> f64 {
        libm::pow(self.greatest_demand(), -1.0 / 14.0).clamp(MOST_SHRINKING, MOST_GROWTH)
    }

    #[inline(never)]
    fn most_demanding(&self) -> u32 {
        let greatest = S::Lanes::constant(self.greatest_demand());
        self.system.lowest_id(|vector| self.demand(&self.tracks[vector]).at_least(greatest)).unwrap_or(0)
    }

    /// Prepares to take it again. What was found for the old length is a first guess, if it `was_near`.
    #[inline(always)]
    fn shorten(&mut self, length: f64, was_near: bool) {
        if was_near {
            self.foresee(0.0, length);
        } else {
            self.tracks.iter_mut().for_each(|track| track.changes = [Vector::zero(); NODES]);
            self.length = length;
        }
    }

    /// Becomes a substep of this length that starts `from` a share of the way through this one.
    fn foresee(&mut self, from: f64, length: f64) {
        let ratio = length / core::mem::replace(&mut self.length, length);
        self.tracks.iter_mut().for_each(|track| track.foresee(from, ratio));
    }

    /// Moves the bodies to its end, and becomes the next substep. Returns the lowest id that has blown up.
    #[inline(always)]
    fn advance(&mut self, next_length: f64) -> Option<u32> {
        let mut any_blown = false;
        for track in &mut *self.tracks {
            track.advance(self.length);
            any_blown |= S::Lanes::anywhere(motion::blown_up(track.position, track.velocity));
        }
        self.place();
        self.foresee(1.0, next_length);
        if !any_blown {
            return None;
        }
        self.system
            .lowest_id(|vector| motion::blown_up(self.tracks[vector].position, self.tracks[vector].velocity))
    }

    /// Puts the bodies at its start.
    #[inline(always)]
    fn place(&mut self) {
        for (vector, track) in self.tracks.iter().enumerate() {
            self.system.set_position(vector, track.position);
            self.system.set_velocity(vector, track.velocity);
        }
    }
}

/// A great number in place of an infinity or a NaN, so that a maximum does not depend on its order.
#[inline(always)]
fn finite<N: Number>(value: N) -> N {
    N::select(value.beyond(1e200), N::constant(1e200), value)
}
