//! The preview world: a [`Host`](crate::runtime::Host) on a tile map, playing a scenario.
//!
//! It runs a pack as a game would. It knows nothing of files or the UI.

mod bodies;
mod clearing;
pub mod compare;
mod cues;
mod decrees;
mod describe;
mod distances;
mod expect;
mod flee;
pub mod history;
mod make_test;
mod motion;
mod play;
mod played;
mod replay;
mod setup;
mod terrain;
#[cfg(test)]
mod tests;
mod topic;
mod trace;
mod world;

pub use expect::Verdict;
pub use make_test::GeneratedTest;
pub use play::{Input, Sandbox, TracedDecision, Tweak};
pub use played::Played;
pub use replay::{Divergence, RecordedRun, Replay};
pub use setup::Setup;
pub use terrain::{center_of, tile_of};
pub use topic::Topic;
