//! Serde helpers that save and hash a `SmallVec` in the same way as a `Vec`.
//!
//! Data that each tick reads is stored inline in its actor or unit, because in a large world
//! following a pointer is a cache miss.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::{Array, SmallVec};

pub fn serialize<T: Serialize, S: Serializer>(list: &[T], to: S) -> Result<S::Ok, S::Error> {
    list.serialize(to)
}

pub fn deserialize<'de, A: Array<Item: Deserialize<'de>>, D: Deserializer<'de>>(
    from: D,
) -> Result<SmallVec<A>, D::Error> {
    Vec::deserialize(from).map(SmallVec::from_vec)
}
