//! Lets `serde` carry the library's values. Only in a browser are messages ever encoded.

use motes::editor::Wire;
use serde::{Deserialize, Deserializer, Serializer};

pub fn serialize<S: Serializer>(value: &impl Wire, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_bytes(&value.to_wire())
}

pub fn deserialize<'de, T: Wire, D: Deserializer<'de>>(input: D) -> Result<T, D::Error> {
    T::from_wire(Deserialize::deserialize(input)?).map_err(serde::de::Error::custom)
}
