//! The debugger: the timeline, the event log, the matrix, and answers to "why?".

mod abilities;
mod causes;
mod details;
mod events;
mod explanation_window;
mod failures;
mod matrix;
mod sites;
#[cfg(test)]
mod tests;
mod timeline;
mod toolbar;
pub mod why;

pub use abilities::ability_blockers;
pub use events::EventLog;
pub use explanation_window::{causes_ui, explanation_ui};
pub use matrix::Matrix;
pub use timeline::Timeline;

use adjutant_core::runtime::Tick;
use adjutant_sandbox::WorldView;

/// Returns text such as "1.5 s (tick 45)".
pub fn describe_moment(world: &dyn WorldView, tick: Tick) -> String {
    format!("{} (tick {tick})", world.describe_time(tick))
}
