//! Keeping serde's code small in WebAssembly, which every player downloads.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A value that is written and read just as `T` is. In WebAssembly that goes through trait objects,
/// so that the code of `ron` is compiled once, and not again for each field of each type.
pub struct DynSerde<T>(pub T);

impl<T: Serialize> Serialize for DynSerde<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[cfg(target_family = "wasm")]
        return erased_serde::serialize(&self.0, serializer);
        #[cfg(not(target_family = "wasm"))]
        self.0.serialize(serializer)
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for DynSerde<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[cfg(target_family = "wasm")]
        return erased_serde::deserialize(&mut <dyn erased_serde::Deserializer>::erase(
            deserializer,
        ))
        .map(Self)
        .map_err(serde::de::Error::custom);
        #[cfg(not(target_family = "wasm"))]
        T::deserialize(deserializer).map(Self)
    }
}
