//! Adjutant's C library: a world that a game writes to before a tick, and reads afterwards.
//!
//! `bindings/generator` turns the public items of `api` into the C header and the other languages'
//! wrappers, comments included. So those items use only the types that it knows.

pub mod api;
mod error;
mod ffi;
mod handles;
mod session;
#[cfg(target_family = "wasm")]
mod wasm;
