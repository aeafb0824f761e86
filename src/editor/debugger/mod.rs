//! The debugger: the timeline, the event log, breakpoints, and answers to "why?".

mod breakpoints;
mod causes;
mod events;
mod finding;
mod keep;
mod matrix;
mod readings;
mod replay;
mod sites;
mod tester;
#[cfg(test)]
mod tests;
mod timeline;
mod toolbar;
pub mod why;

pub use breakpoints::{Breakpoint, Breakpoints};
pub use events::EventLog;
pub use finding::{Finding, causes_ui, finding_ui};
pub use keep::{KeepTest, add_test};
pub use matrix::Matrix;
pub use replay::{adopt_replay, start_replay};
pub use tester::{TestMark, Tester};
pub use timeline::Timeline;

use crate::runtime::Tick;
use crate::sandbox::Sandbox;

/// Such as "1.5 s (tick 45)".
fn time_of(sandbox: &Sandbox, tick: Tick) -> String {
    format!("{} (tick {tick})", sandbox.describe_time(tick))
}
