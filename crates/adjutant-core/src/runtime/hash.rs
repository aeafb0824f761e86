//! State is hashed through serde, so that no field can be forgotten.

use std::cell::Cell;
use std::fmt;

use serde::Serialize;

use super::dyn_serde::DynSerde;

const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0100_0000_01b3;

thread_local! {
    static IS_HASHING: Cell<bool> = const { Cell::new(false) };
}

/// Adds bytes to a 64-bit FNV-1a hash.
fn fnv(hash: u64, bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(hash, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME))
}

/// Hashes the value's RON text, which is the same on every platform.
pub fn hash_of(state: &impl Serialize) -> u64 {
    let mut hash = FNV_OFFSET_BASIS;
    let was_hashing = IS_HASHING.replace(true);
    write_text(state, &mut |piece| hash = fnv(hash, piece.bytes()));
    IS_HASHING.set(was_hashing);
    hash
}

/// Serde passes no context along, so this is how a value learns to leave out what is no state.
pub fn is_hashing() -> bool {
    IS_HASHING.get()
}

pub fn hash_of_bytes(bytes: impl Iterator<Item = u8>) -> u64 {
    fnv(FNV_OFFSET_BASIS, bytes)
}

pub fn size_of_text(state: &impl Serialize) -> usize {
    let mut size = 0;
    write_text(state, &mut |piece| size += piece.len());
    size
}

/// Passes the value's RON text to `write`, piece by piece. All writers share one type, since each
/// type of writer would have the code for every saved type compiled again.
pub fn write_text(state: &impl Serialize, write: &mut dyn FnMut(&str)) {
    struct Sink<'a>(&'a mut dyn FnMut(&str));

    impl fmt::Write for Sink<'_> {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0(text);
            Ok(())
        }
    }

    let written =
        ron::Options::default().without_recursion_limit().to_writer(Sink(write), &DynSerde(state));
    debug_assert!(written.is_ok(), "state is plain data: {written:?}");
}
