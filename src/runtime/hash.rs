//! A hash of everything that serde sees, so that no field can be forgotten.

use std::fmt;

use serde::Serialize;

/// 64-bit FNV-1a over the value as RON text, which is the same on every platform.
pub fn hash_of(state: &impl Serialize) -> u64 {
    struct Fnv(u64);

    impl fmt::Write for Fnv {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            for byte in text.bytes() {
                self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
            }
            Ok(())
        }
    }

    let mut hasher = Fnv(0xcbf2_9ce4_8422_2325);
    let written = ron::Options::default().without_recursion_limit().to_writer(&mut hasher, state);
    debug_assert!(written.is_ok(), "state is plain data: {written:?}");
    hasher.0
}
