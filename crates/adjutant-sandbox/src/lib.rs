//! The preview world: the world that games use, playing a scenario.
//!
//! It runs a pack as a game would. It knows nothing of files or the UI.

#![allow(missing_docs, reason = "only Adjutant itself uses this crate")]

mod actor_names;
mod apply;
pub mod compare;
mod correction;
mod describe;
mod expect;
mod fight_summary;
pub mod game;
pub mod history;
mod make_test;
mod play;
mod position_trace;
mod recorded_input;
mod replay;
mod setup;
pub mod simulation;
mod topic;
mod view;

pub use adjutant_nav::{center_of, tile_of};
pub use adjutant_world::{Describe, World};
pub use apply::ScriptCall;
pub use correction::CorrectedExpectations;
pub use expect::Verdict;
pub use fight_summary::PartySummary;
pub use make_test::GeneratedTest;
pub use play::{RunEnd, Sandbox, TracedDecision};
pub use position_trace::PositionTrace;
pub use recorded_input::RecordedInput;
pub use replay::{Divergence, Effect, RecordedRun, Replay};
pub use setup::Setup;
pub use topic::Topic;
pub use view::{HistoryView, WorldView};
