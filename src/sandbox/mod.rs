//! The preview world: a [`Host`](crate::runtime::Host) on a tile map, playing a scenario.
//!
//! It runs a pack as a game would. It knows nothing of files or the UI.

mod bodies;
mod clearing;
pub mod compare;
mod decrees;
mod distances;
mod expect;
mod motion;
mod play;
#[cfg_attr(not(test), expect(dead_code, reason = "it proves saving on every sample"))]
mod save;
mod terrain;
#[cfg(test)]
mod tests;
mod trace;
mod words;
mod world;

pub use expect::Verdict;
pub use play::{Input, Sandbox};
pub use terrain::{center_of, tile_of};
