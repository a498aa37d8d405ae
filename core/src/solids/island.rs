//! One island's rounds, from the start of a step to its end.

use super::law::{self, Edges, Meeting, Setting, Stride};
use super::{Mover, Pair};
use crate::Real;

/// How many rounds an island of this many solids, walls apart, may take in a step. Unless the restitution is
/// 1, nothing bounces in the second half of them: bounces that lose speed can be endless in a finite time.
pub const fn budget(members: usize) -> usize {
    256 + 8 * members
}

/// A hard blow. The weight of a stack is none, but a jammed pusher strikes once in every step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The id of the solid with the lower coordinate, or `None` for the arena.
    pub behind: Option<u32>,
    /// The id of the solid with the higher coordinate, or `None` for the arena.
    pub ahead: Option<u32>,
    /// 0 for x, 1 for y, 2 for z.
    pub axis: usize,
    /// How fast they closed.
    pub speed: f64,
    /// The time since the start of the step.
    pub time: f64,
}

/// How far an island has come through a step.
#[derive(Clone, Copy, Debug)]
pub struct Rounds<T> {
    taken: usize,
    budget: usize,
    left: T,
    cornered: bool,
    strayed: bool,
}

impl<T: Real> Rounds<T> {
    /// Whether there is time and budget for another.
    pub fn go_on(&self) -> bool {
        self.taken < self.budget && self.left > T::ZERO
    }

    /// Whether the last one found a corner, so that the next keeps its links.
    pub fn cornered(&self) -> bool {
        self.cornered
    }
}

/// Solids that can affect each other within a step.
#[derive(Debug)]
pub struct Island<'a, T, const D: usize> {
    /// Holds at least the members, and the walls that they are paired with.
    pub movers: &'a mut [Mover<T, D>],
    /// Indices of movers, in ascending id order. There is at least one, and none is a wall.
    pub members: &'a [u32],
    /// All the members' pairs, by lower id and then higher.
    pub pairs: &'a mut [Pair<T>],
    /// The rules.
    pub setting: &'a Setting<T, D>,
}

impl<T: Real, const D: usize> Island<'_, T, D> {
    /// Takes the members through the step. Says whether one left its room, which has then grown.
    pub fn resolve(&mut self, mut observe: Option<&mut (dyn FnMut(Impact) + '_)>) -> bool {
        let mut rounds = self.begin();
        while rounds.go_on() {
            if !rounds.cornered {
                self.link();
            }
            self.round(&mut rounds, observe.as_deref_mut());
        }
        self.finish(&rounds)
    }

    /// Puts the members back at the start of the step.
    pub fn begin(&mut self) -> Rounds<T> {
        for &member in self.members {
            let mover = &mut self.movers[member as usize];
            mover.now.position = mover.origin;
            mover.now.velocity = mover.launch.velocity;
            mover.aim = mover.origin;
            mover.kick = mover.launch.kick;
            mover.stalled = false;
        }
        Rounds {
            taken: 0,
            budget: budget(self.members.len()),
            left: self.setting.dt,
            cornered: false,
            strayed: false,
        }
    }

    /// Makes links of the pairs that meet face to face.
    pub fn link(&mut self) {
        for pair in self.pairs.iter_mut() {
            pair.linked = Self::meet(self.movers, pair).face;
        }
    }

    /// The rest of a round: settles each axis, and moves on to the first hit.
    pub fn round(&mut self, rounds: &mut Rounds<T>, mut observe: Option<&mut (dyn FnMut(Impact) + '_)>) {
        let Setting { dt, restitution, .. } = *self.setting;
        let lively =
            restitution > T::ZERO && (rounds.taken < rounds.budget / 2 || restitution == T::constant(1.0));
        for axis in 0..D {
            if let Some(observe) = &mut observe {
                self.report(axis, dt.to_f64() - rounds.left.to_f64(), observe);
            }
            if self.settle(axis, lively) {
                self.settle(axis, false);
            }
        }
        let time = self.first_hit(rounds.left);
        rounds.taken += 1;
        rounds.cornered = time == T::ZERO;
        if !rounds.cornered {
            rounds.strayed |= self.advance(time);
            rounds.left = law::time_left(rounds.left, time);
        }
    }

    /// Notes how the rounds ended. Says whether a member left its room.
    pub fn finish(&mut self, rounds: &Rounds<T>) -> bool {
        let first = &mut self.movers[self.members[0] as usize];
        first.resolved_with = self.pairs.len() as u32;
        first.stalled = rounds.left > T::ZERO;
        rounds.strayed
    }

    /// Notes the axis that parts a pair, and puts the one behind first.
    #[inline(always)]
    fn meet(movers: &[Mover<T, D>], pair: &mut Pair<T>) -> Meeting<T> {
        let (first, second) = pair.ends();
        let meeting = Meeting::new(&movers[first].now, &movers[second].now);
        pair.axis = meeting.axis.to_i32() as u8;
        if meeting.swapped {
            pair.movers.reverse();
        }
        meeting
    }

    pub(super) fn edges(&self, member: usize, axis: usize) -> Edges<T> {
        let (Mover { now, fixed, .. }, arena) = (&self.movers[member], &self.setting.arena);
        let (min, max) = (arena.min[axis], arena.max[axis]);
        Edges::new(now.position[axis], now.velocity[axis], now.half[axis], *fixed, min, max)
    }

    /// The time to the first hit, at most `left`. Pairs that hit at once become links.
    fn first_hit(&mut self, left: T) -> T {
        let mut first = left;
        for pair in self.pairs.iter_mut() {
            pair.time = law::endless();
            if !pair.linked {
                let meeting = Self::meet(self.movers, pair);
                pair.time = meeting.time;
                pair.linked = meeting.hits && meeting.time == T::ZERO;
                if meeting.hits {
                    first = first.smaller(meeting.time);
                }
            }
        }
        for &member in self.members {
            for axis in 0..D {
                first = first.smaller(self.edges(member as usize, axis).time);
            }
        }
        first
    }

    /// Moves the members. Says whether one left its room.
    fn advance(&mut self, time: T) -> bool {
        for &member in self.members {
            let mover = &mut self.movers[member as usize];
            mover.aim = law::aim(&mover.now, mover.fixed, time, &self.setting.arena);
        }
        while self.keep_apart(time) {}
        let mut strayed = false;
        for &member in self.members {
            let mover = &mut self.movers[member as usize];
            let (room, left) = mover.room.after(mover.origin, mover.aim, mover.now.half);
            mover.now.position = mover.aim;
            mover.room = room;
            strayed |= left;
        }
        strayed
    }

    /// One pass over the pairs. Says whether it shortened an aim.
    fn keep_apart(&mut self, time: T) -> bool {
        let mut changed = false;
        for pair in self.pairs.iter().filter(|pair| usize::from(pair.axis) < D) {
            let ((behind, ahead), axis) = (pair.ends(), usize::from(pair.axis));
            let (one, other) = (&self.movers[behind], &self.movers[ahead]);
            // A pair whose time comes sooner is passing by, and is left alone unless rounding spoils that.
            if pair.time < time && !law::overlap(one.aim, one.now.half, other.aim, other.now.half) {
                continue;
            }
            let stride = |mover: &Mover<T, D>| Stride {
                from: mover.now.position[axis],
                to: mover.aim[axis],
                half: mover.now.half[axis],
            };
            let (rear, front) = law::keep_apart(stride(one), stride(other));
            for (index, aim) in [(behind, rear), (ahead, front)] {
                // Unlike `!=` this is false for NaN, so not even a blow-up can loop for ever.
                if aim.less(self.movers[index].aim[axis]) | aim.greater(self.movers[index].aim[axis]) {
                    self.movers[index].aim[axis] = aim;
                    changed = true;
                }
            }
        }
        changed
    }
}
