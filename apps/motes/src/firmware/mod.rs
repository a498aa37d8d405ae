//! Scenes for microcontrollers: as constant data for `motes-embedded`, and as a small screen would show them.

/// Runs an expression with a [`BoardScene`] as `motes_embedded` sees it, in its own precision and dimension.
macro_rules! typed {
    ($board:expr, $scene:ident => $run:expr) => {
        match ($board.state.precision, $board.state.dimensions) {
            (motes_core::Precision::F32, 2) => $board.with_type::<f32, 2, _>(|$scene| $run),
            (motes_core::Precision::F32, _) => $board.with_type::<f32, 3, _>(|$scene| $run),
            (_, 2) => $board.with_type::<f64, 2, _>(|$scene| $run),
            (_, _) => $board.with_type::<f64, 3, _>(|$scene| $run),
        }
    };
}

mod board;
mod chip;
mod code;
mod cost;
mod panel;
mod preview;
mod source;

pub use board::BoardScene;
pub use chip::Chip;
pub use cost::Cost;
pub use panel::{Depth, Panel};
pub use source::{build, fitted, source};

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/boards.md")]
struct Manual;
