//! How fast a world runs in the window, and what happens at its end.

use std::time::Duration;

use eframe::egui;

use crate::worker::About;

/// A faster screen does not make the world run faster than about 60 frames a second.
const SHORTEST_FRAME_SECONDS: f64 = 0.014;
const FRAMES_PER_SECOND: f64 = 60.0;
pub const STEPS_PER_FRAME: std::ops::RangeInclusive<f64> = 0.05..=500.0;

#[derive(Clone, Copy, PartialEq)]
pub enum AtEnd {
    Stop,
    Loop,
    GoOn,
}

pub struct Pace {
    pub is_playing: bool,
    pub steps_per_frame: f64,
    /// Whether a late frame takes more steps, to keep the pace on a slow screen.
    catches_up: bool,
    pub at_end: AtEnd,
    /// The scene's last step, if it has one.
    pub end: Option<u64>,
    /// Whether it has stopped there.
    pub has_ended: bool,
    /// Whether this run is to pass the end, as the user has taken it over.
    runs_on: bool,
    /// The part of a step that is owed.
    fraction: f64,
    /// The step that was last asked for.
    target: u64,
    /// When the next steps may be asked for, by the window's clock.
    next_frame: f64,
}

/// What a frame should ask of the simulation.
pub enum Due {
    Steps(u64),
    Restart,
    Wait,
    Rest,
}

/// A unit of time takes a second, unless the whole scene would then take under 6 s or over 20.
pub fn natural(about: &About) -> f64 {
    let (steps, dt) = (about.steps as f64, about.settings.dt.abs());
    let per_second = if about.steps == 0 { 1.0 / dt } else { steps / (steps * dt).clamp(6.0, 20.0) };
    (per_second / FRAMES_PER_SECOND).clamp(*STEPS_PER_FRAME.start(), *STEPS_PER_FRAME.end())
}

/// The world's time that passes in a second at that pace.
pub fn natural_second(about: &About) -> f64 {
    natural(about) * FRAMES_PER_SECOND * about.settings.dt.abs()
}

impl Pace {
    pub fn new(about: &About, is_playing: bool, steps_per_frame: Option<u64>) -> Self {
        Self {
            is_playing,
            steps_per_frame: steps_per_frame.map_or_else(|| natural(about), |steps| steps as f64),
            catches_up: steps_per_frame.is_none(),
            at_end: if steps_per_frame.is_some() { AtEnd::GoOn } else { AtEnd::Stop },
            end: Some(about.steps).filter(|&steps| steps > 0),
            has_ended: false,
            runs_on: false,
            fraction: 0.0,
            target: 0,
            next_frame: 0.0,
        }
    }

    /// Lets this run pass the end. If it has stopped there, it plays.
    pub fn run_on(&mut self) {
        self.runs_on = true;
        self.is_playing |= std::mem::take(&mut self.has_ended);
    }

    /// For a world that has gone back in time.
    pub fn go_back(&mut self) {
        (self.runs_on, self.has_ended, self.target) = (false, false, 0);
    }

    /// The steps by which to draw bodies ahead, so that they glide when steps are few.
    pub fn lead(&self, step: u64) -> f64 {
        let glides = self.is_playing && self.steps_per_frame < 1.0;
        if glides { self.fraction + f64::from(self.target > step) } else { 0.0 }
    }

    pub fn due(&mut self, context: &egui::Context, step: u64, is_pushed: bool) -> Due {
        if !(self.is_playing || is_pushed) {
            return Due::Rest;
        }
        let now = context.input(|input| input.time);
        if now < self.next_frame {
            context.request_repaint_after(Duration::from_secs_f64(self.next_frame - now));
            return Due::Wait;
        }
        let late = now - std::mem::replace(&mut self.next_frame, now + SHORTEST_FRAME_SECONDS);
        let frames = if self.catches_up {
            ((late + SHORTEST_FRAME_SECONDS) * FRAMES_PER_SECOND).min(4.0)
        } else {
            1.0
        };
        let end = self.end.filter(|_| self.at_end != AtEnd::GoOn && !self.runs_on && !is_pushed);
        let left = end.map_or(u64::MAX, |end| end.saturating_sub(step));
        if left == 0 && self.at_end == AtEnd::Loop {
            return Due::Restart;
        }
        self.fraction +=
            if is_pushed { self.steps_per_frame.max(1.0) } else { frames * self.steps_per_frame };
        let steps = (self.fraction as u64).min(left);
        (self.fraction, self.target) = (self.fraction.fract(), step + steps);
        if left == 0 {
            (self.is_playing, self.has_ended) = (false, true);
        }
        if steps == 0 {
            context.request_repaint();
            return Due::Wait;
        }
        Due::Steps(steps)
    }
}
