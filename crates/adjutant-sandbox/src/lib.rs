//! The preview world: a [`Host`](adjutant_core::runtime::Host) on a tile map, playing a scenario.
//!
//! It runs a pack as a game would. It knows nothing of files or the UI.

#![allow(missing_docs, reason = "only Adjutant itself uses this crate")]

mod actor_names;
mod apply;
mod bodies;
mod clearing;
mod colony_tools;
pub mod compare;
mod describe;
mod distances;
mod expect;
mod fight_summary;
pub mod history;
mod make_test;
mod play;
mod recorded_input;
mod replay;
mod setup;
pub mod simulation;
mod topic;
mod trace;
mod view;
mod world;

pub use adjutant_nav::{center_of, tile_of};
pub use expect::Verdict;
pub use fight_summary::PartySummary;
pub use make_test::GeneratedTest;
pub use play::{RunEnd, Sandbox, TracedDecision};
pub use recorded_input::RecordedInput;
pub use replay::{Divergence, RecordedRun, Replay};
pub use setup::Setup;
pub use topic::Topic;
pub use trace::PositionTrace;
pub use view::{HistoryView, WorldView};
