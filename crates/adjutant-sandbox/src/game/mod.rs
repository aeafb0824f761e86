//! A real game, from its recording or live: its runtime is run again against its host's answers.

mod facts;
mod history;
mod inputs;
mod recording;
mod replay_host;
mod resting_host;
mod source;
mod to_scenario;
mod world;

pub use recording::{Recording, RecordingEnd, RecordingError};
pub use source::GameSource;
pub use to_scenario::{MomentScenario, scenario_of};
pub use world::{Damaged, GameWorld};
