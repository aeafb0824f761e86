//! State is hashed through serde, so that no field can be forgotten.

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

/// Hashes the value's RON text, which is the same on every platform.
pub fn hash_of(state: &impl Serialize) -> u64 {
    let mut hasher = Fnv::EMPTY;
    write_text(&mut hasher, state);
    hasher.0
}

pub fn hash_of_bytes(bytes: impl Iterator<Item = u8>) -> u64 {
    let mut hasher = Fnv::EMPTY;
    hasher.add(bytes);
    hasher.0
}

pub fn size_of_text(state: &impl Serialize) -> usize {
    struct Counter(usize);

    impl fmt::Write for Counter {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 += text.len();
            Ok(())
        }
    }

    let mut counter = Counter(0);
    write_text(&mut counter, state);
    counter.0
}

fn write_text(out: &mut impl fmt::Write, state: &impl Serialize) {
    let written = ron::Options::default().without_recursion_limit().to_writer(out, state);
    debug_assert!(written.is_ok(), "state is plain data: {written:?}");
}
