//! The library's one error type.

use std::fmt;

/// Whose problem an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A scene, table, checkpoint, edit, path or option is wrong. Nothing was run.
    Input,
    /// The input was sound, but the run or the writing of its results failed.
    Run,
}

/// What went wrong and where, in words meant for the person who can put it right. The words may
/// change between releases.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    /// An error of the kind [`ErrorKind::Input`].
    pub fn input(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Input, message: message.into() }
    }

    /// An error of the kind [`ErrorKind::Run`].
    pub fn run(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Run, message: message.into() }
    }

    /// Whose problem it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
