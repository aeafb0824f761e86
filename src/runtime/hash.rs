//! A hash of everything that serde sees, so that no field can be forgotten.

use std::fmt;

use serde::Serialize;

/// 64-bit FNV-1a.
struct Fnv(u64);

impl Fnv {
    const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);

    fn add(&mut self, bytes: impl Iterator<Item = u8>) {
        for byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }
}

impl fmt::Write for Fnv {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.add(text.bytes());
        Ok(())
    }
}

/// Of the value as RON text, which is the same on every platform.
pub fn hash_of(state: &impl Serialize) -> u64 {
    let mut hasher = Fnv::EMPTY;
    let written = ron::Options::default().without_recursion_limit().to_writer(&mut hasher, state);
    debug_assert!(written.is_ok(), "state is plain data: {written:?}");
    hasher.0
}

pub fn hash_of_bytes(bytes: impl Iterator<Item = u8>) -> u64 {
    let mut hasher = Fnv::EMPTY;
    hasher.add(bytes);
    hasher.0
}
