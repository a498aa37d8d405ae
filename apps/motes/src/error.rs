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
    of_backend: bool,
}

impl Error {
    /// An error of the kind [`ErrorKind::Input`].
    pub fn input(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Input, message: message.into(), of_backend: false }
    }

    /// An error of the kind [`ErrorKind::Run`].
    pub fn run(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Run, message: message.into(), of_backend: false }
    }

    pub(crate) fn backend(message: impl Into<String>) -> Self {
        Self { of_backend: true, ..Self::run(message) }
    }

    /// Whether a backend itself failed, so that another might carry on.
    #[doc(hidden)]
    pub fn is_of_backend(&self) -> bool {
        self.of_backend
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

/// What is wrong, or unwise, at a dotted path such as `forces.0.rate`.
#[derive(Clone, Debug)]
pub(crate) struct Complaint {
    pub path: String,
    pub message: String,
}

impl Complaint {
    pub fn new(path: impl Into<String>, message: impl Into<String>) -> Self {
        Self { path: path.into(), message: message.into() }
    }

    /// The same, seen from the table or list that holds it at `key`.
    pub fn within(self, key: impl fmt::Display) -> Self {
        let path = if self.path.is_empty() { key.to_string() } else { format!("{key}.{}", self.path) };
        Self { path, ..self }
    }
}

impl fmt::Display for Complaint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path.escape_debug())?;
        }
        f.write_str(&self.message)
    }
}

impl From<Complaint> for Error {
    fn from(complaint: Complaint) -> Self {
        Self::input(complaint.to_string())
    }
}
