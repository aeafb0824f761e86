//! The preview world: a [`Host`](crate::runtime::Host) on a tile map, playing a scenario.
//!
//! It runs a pack as a game would. It knows nothing of files or the UI.

mod bodies;
mod clearing;
pub mod compare;
mod cues;
mod decrees;
mod distances;
mod expect;
mod flight;
pub mod history;
mod keep;
mod motion;
mod play;
mod played;
mod replay;
#[cfg_attr(not(test), expect(dead_code, reason = "it proves saving on every sample"))]
mod save;
mod setup;
mod terrain;
#[cfg(test)]
mod tests;
mod topic;
mod trace;
mod words;
mod world;

pub use expect::Verdict;
pub use keep::Kept;
pub use play::{Input, Ruled, Sandbox, Tweak};
pub use played::Played;
pub use replay::{Divergence, Replay, Take};
pub use setup::Setup;
pub use terrain::{center_of, tile_of};
pub use topic::Topic;
