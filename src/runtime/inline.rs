//! Saves and hashes a `SmallVec` as a `Vec` is.
//!
//! What is read of an actor or a unit in each tick is kept within it, since in a large world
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
