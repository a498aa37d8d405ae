//! What a button and a finger mean, from one look at each in every frame.

use motes_embedded::embedded_graphics::prelude::Point;

const LONG_PRESS_MILLISECONDS: u32 = 1000;
/// A touch that is shorter, and moves less, is a tap.
const TAP_MILLISECONDS: u32 = 200;
const TAP_PIXELS: u32 = 4;

pub enum Press {
    Short,
    Long,
}

/// It counts as down for a frame if it was at any time in it, so its bounces do not count.
#[derive(Default)]
pub struct Button {
    was_down: bool,
    /// When it went down, and whether that has already counted as a long press.
    held: Option<(u32, bool)>,
}

impl Button {
    pub fn sample(&mut self, is_down: bool) {
        self.was_down |= is_down;
    }

    pub fn press(&mut self, now: u32) -> Option<Press> {
        if !core::mem::take(&mut self.was_down) {
            return self.held.take().filter(|&(_, was_long)| !was_long).map(|_| Press::Short);
        }
        let (since, was_long) = self.held.get_or_insert((now, false));
        let is_long = now.wrapping_sub(*since) >= LONG_PRESS_MILLISECONDS;
        (is_long && !core::mem::replace(was_long, true)).then_some(Press::Long)
    }
}

pub enum Gesture {
    Tap(Point),
    /// How a finger moved in the last frame.
    Drag {
        from: Point,
        to: Point,
    },
    /// The end of a drag.
    Lift,
}

#[derive(Clone, Copy, Default)]
pub enum Finger {
    #[default]
    Up,
    Landed {
        at: Point,
        when: u32,
    },
    Dragging(Point),
}

impl Finger {
    pub fn gesture(&mut self, touch: Option<Point>, now: u32) -> Option<Gesture> {
        let is_near = |a: Point, b: Point| a.x.abs_diff(b.x).max(a.y.abs_diff(b.y)) <= TAP_PIXELS;
        let gesture;
        (*self, gesture) = match (*self, touch) {
            (Self::Up, None) => return None,
            (Self::Up, Some(at)) => (Self::Landed { at, when: now }, None),
            (Self::Landed { at, .. }, None) => (Self::Up, Some(Gesture::Tap(at))),
            (Self::Landed { at, when }, Some(to))
                if is_near(at, to) && now.wrapping_sub(when) < TAP_MILLISECONDS =>
            {
                return None;
            }
            (Self::Landed { at: from, .. } | Self::Dragging(from), Some(to)) => {
                (Self::Dragging(to), Some(Gesture::Drag { from, to }))
            }
            (Self::Dragging(_), None) => (Self::Up, Some(Gesture::Lift)),
        };
        gesture
    }
}
