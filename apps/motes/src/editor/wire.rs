//! The library's values as bytes, for threads that share no memory. Both ends are of one build.

use crate::files::checkpoint::{Packed, Taken, Value};
use crate::{BackendKind, Error, ErrorKind, State, StateHash};

/// A value that can be sent as bytes, exactly.
pub trait Wire: Sized {
    /// Encodes it.
    fn to_wire(&self) -> Vec<u8>;

    /// Decodes it.
    ///
    /// # Errors
    ///
    /// If the bytes are of something else.
    fn from_wire(bytes: &[u8]) -> Result<Self, String>;
}

impl<T: Value> Wire for T {
    fn to_wire(&self) -> Vec<u8> {
        self.encoded()
    }

    fn from_wire(bytes: &[u8]) -> Result<Self, String> {
        Self::take(bytes)
    }
}

impl Value for State {
    fn put(&self, out: &mut Vec<u8>) {
        Packed::from(self).put(out);
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        Ok(Packed::take(bytes)?.unpacked())
    }
}

impl Value for StateHash {
    fn put(&self, out: &mut Vec<u8>) {
        self.0.put(out);
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        u64::take(bytes).map(Self)
    }
}

impl Value for BackendKind {
    fn put(&self, out: &mut Vec<u8>) {
        out.extend(self.name().as_bytes());
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        String::take(bytes)?.parse().map_err(|error: Error| error.to_string())
    }
}

impl Value for Error {
    fn put(&self, out: &mut Vec<u8>) {
        (u32::from(self.kind() == ErrorKind::Input), self.to_string()).put(out);
    }

    fn take(bytes: &[u8]) -> Taken<Self> {
        let (is_input, message) = <(u32, String)>::take(bytes)?;
        Ok(if is_input == 1 { Self::input(message) } else { Self::run(message) })
    }
}
