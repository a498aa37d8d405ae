//! Choosing one frame of a file that has several.

use super::{Builder, TableOptions, margins, paraview};
use crate::Error;

/// The frame that the options ask for. Frames after it are not looked at.
pub(super) fn choose<T>(frames: impl Iterator<Item = T>, builder: &Builder<'_>) -> Result<(usize, T), Error> {
    let wanted = builder.options.frame;
    let last = frames.enumerate().take(wanted.map_or(usize::MAX, |wanted| wanted.saturating_add(1))).last();
    match last {
        Some((number, frame)) if wanted.is_none_or(|wanted| wanted == number) => Ok((number, frame)),
        _ => Err(missing(last.map_or(0, |(number, _)| number + 1), builder)),
    }
}

fn missing(count: usize, builder: &Builder<'_>) -> Error {
    let Some(wanted) = builder.options.frame else { return builder.error("", "it has no frame") };
    builder.error("", format_args!("there is no frame {wanted}: it has {count}, and `frame` counts from 0"))
}

/// Ends a message about a frame that is not whole.
pub(super) fn cure(number: usize) -> String {
    match number {
        0 => margins::CURE.into(),
        _ => format!("; to read the one before, give its group `frame = {}`", number - 1),
    }
}

/// The frames of a table in which a column numbers the steps: our own trajectories, and ParaView's.
pub(super) struct Steps {
    pub column: Option<usize>,
    step: Vec<u8>,
    frames: usize,
}

impl Steps {
    /// The names of the step and the time become `_`.
    pub fn new(names: &mut [String], options: &TableOptions) -> Self {
        let ours = names.get(..5).is_some_and(|start| start == ["step", "time", "id", "x", "y"]);
        let column = if ours { Some(0) } else { names.iter().position(|name| name == paraview::STEP) };
        let column = column.filter(|_| options.one_frame || options.frame.is_some());
        if let Some(column) = column {
            names[column..=column + usize::from(ours)].fill("_".into());
        }
        Self { column, step: Vec::new(), frames: 0 }
    }

    /// Whether to keep a row of this step. A new frame takes the place of the one before.
    pub fn admits(&mut self, step: &[u8], builder: &mut Builder<'_>) -> bool {
        if self.frames == 0 || self.step != step {
            self.step = step.into();
            self.frames += 1;
            if builder.options.frame.is_none() {
                builder.start_again();
            }
        }
        builder.options.frame.is_none_or(|wanted| wanted == self.frames - 1)
    }

    pub fn finish(self, builder: &Builder<'_>) -> Result<(), Error> {
        let count = self.frames.max(1);
        match builder.options.frame {
            Some(wanted) if wanted >= count => Err(missing(count, builder)),
            _ => Ok(()),
        }
    }
}
