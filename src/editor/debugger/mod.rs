//! The debugger: the timeline, the event log, the matrix, and answers to "why?".

mod abilities;
mod causes;
mod events;
mod failures;
mod finding_window;
mod matrix;
mod readings;
mod sites;
#[cfg(test)]
mod tests;
mod timeline;
mod toolbar;
pub mod why;

pub use abilities::hindrances;
pub use events::EventLog;
pub use finding_window::{causes_ui, finding_ui};
pub use matrix::Matrix;
pub use timeline::Timeline;

use crate::runtime::Tick;
use crate::sandbox::Sandbox;

/// Returns text such as "1.5 s (tick 45)".
pub fn time_of(sandbox: &Sandbox, tick: Tick) -> String {
    format!("{} (tick {tick})", sandbox.describe_time(tick))
}
