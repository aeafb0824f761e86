//! Recordings of a game, and the link through which the editor follows one.
//!
//! The runtime is deterministic, so a recording holds only the game's calls and its host's answers.
//! The editor runs the runtime again against those. See `entry` for how the answers stay small.

mod actor_table;
mod api;
pub mod call;
pub mod entry;
mod file;
pub mod frame;
#[cfg(feature = "link")]
pub mod link;
mod recorder;
mod ring;
mod tap;
mod tape;

pub(crate) use recorder::{BoardLog, RecorderSlot};
