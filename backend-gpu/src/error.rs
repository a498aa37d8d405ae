//! What can go wrong on a GPU.

use std::fmt;

use motes_core::charges::MOST_CONDUCTORS;

use crate::batch::MOST_DISPATCHES;
use crate::submission::MOST_TRIES;

/// Why the GPU backend could not start or go on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A world has two or three dimensions, not this many.
    Dimensions(usize),
    /// No adapter can run compute shaders.
    NoAdapter,
    /// No adapter has the index or name that was asked for.
    #[non_exhaustive]
    NoSuchAdapter {
        /// What was asked for.
        wanted: String,
        /// The adapters that there are, in order.
        available: Vec<String>,
    },
    /// The adapter would not open, or failed the arithmetic self-test.
    #[non_exhaustive]
    Refused {
        /// Its name and API.
        adapter: String,
        /// What it got wrong.
        reason: String,
    },
    /// The world needs a larger buffer than the adapter offers. The state is as it was.
    #[non_exhaustive]
    TooManyBodies {
        /// How many bodies there are.
        bodies: usize,
        /// How many would fit.
        fit: usize,
    },
    /// An emitter is due, and every id has been used. The state is as it was before that step.
    NoMoreIds,
    /// The rules have this many conductors, which is more than a body's `parent` can tell apart.
    TooManyConductors(usize),
    /// So many impacts follow each other within one step that it takes too many dispatches. The state is as
    /// it was.
    TooMuchWork,
    /// The driver ended a loop early, so the result was thrown away. The state is as it was.
    LoopCut,
    /// The device kept reporting work as done that it had not done. The state is as it was.
    WorkDropped,
    /// The device was lost, and the state with it. A new [`Gpu`](crate::Gpu) opens it again.
    Lost(String),
    /// The driver refused some work, perhaps for lack of memory.
    Driver(String),
    /// The integrator is `radau`, which needs `f64`.
    RadauInF32,
}

impl Error {
    pub(crate) fn driver(cause: impl fmt::Display) -> Self {
        Self::Driver(cause.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dimensions(count) => write!(f, "a world has 2 or 3 dimensions, not {count}"),
            Self::NoAdapter => f.write_str(
                "no GPU adapter was found: install a Vulkan driver (mesa-vulkan-drivers has a software one), \
                 check WGPU_BACKEND, or use the CPU backend",
            ),
            Self::NoSuchAdapter { wanted, available } => {
                write!(f, "no GPU adapter matches {wanted:?}; give an index or part of a name:")?;
                available.iter().enumerate().try_for_each(|(index, name)| write!(f, "\n  {index}: {name}"))
            }
            Self::Refused { adapter, reason } => {
                write!(f, "{adapter} cannot be used: {reason}; choose another adapter or the CPU backend")
            }
            Self::TooManyBodies { bodies, fit } => write!(
                f,
                "{bodies} bodies are too many for this GPU adapter: {fit} fit; use fewer, or the CPU backend"
            ),
            Self::RadauInF32 => write!(f, "radau needs f64, which the GPU backend lacks"),
            Self::NoMoreIds => write!(f, "an emitter is due, but all {} ids have been used", u32::MAX),
            Self::TooManyConductors(count) => {
                write!(f, "{count} conductors are too many: {MOST_CONDUCTORS} fit")
            }
            Self::TooMuchWork => write!(
                f,
                "one step needs over {MOST_DISPATCHES} dispatches on the GPU; use a shorter step, or the CPU backend"
            ),
            Self::LoopCut => f.write_str("the GPU driver ended a loop early; use another adapter or backend"),
            Self::WorkDropped => write!(
                f,
                "the GPU dropped the same work {MOST_TRIES} times; close other programs that use it, or use \
                 the CPU backend"
            ),
            Self::Lost(reason) => write!(f, "the GPU was lost: {reason}"),
            Self::Driver(message) => write!(f, "the GPU driver failed: {message}"),
        }
    }
}

impl std::error::Error for Error {}
