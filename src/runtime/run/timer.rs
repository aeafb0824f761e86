//! Times that fall between ticks.
//!
//! A timer ends in the nearest tick. The one that follows it counts from the exact moment, so
//! rounding never adds up.

use serde::{Deserialize, Serialize};

use super::Cx;
use crate::runtime::{Tick, Ticks};

/// How many waits may end in one turn before a loop of them goes on in the next tick.
pub const WAITS_PER_TICK: u32 = 256;
/// Further off than any game lasts, and still a whole number as an `f64`.
const LONGEST: f64 = 1e18;

/// How long after a tick's own time a moment is, as a share of a tick from -0.5 up to 0.5.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Remainder(f64);

#[derive(Clone, Copy, Debug, Default)]
pub struct Deadline {
    pub tick: Tick,
    pub remainder: Remainder,
}

impl Deadline {
    pub fn new(tick: Tick, remainder: Remainder) -> Self {
        Self { tick, remainder }
    }
}

/// The exact time within a unit's turn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    /// Of the timer that ended last.
    pub remainder: Remainder,
    pub timers_ended: u32,
}

impl Cx<'_> {
    pub(super) fn deadline(&self, seconds: f64) -> Deadline {
        let span = (seconds * f64::from(self.pack.ticks_per_second())).clamp(0.0, LONGEST);
        let exact = span + self.clock.remainder.0;
        let whole = (exact + 0.5).floor();
        Deadline::new(self.world.facts.now + Ticks(whole as u64), Remainder(exact - whole))
    }

    /// Whether the time has come. If that is in this tick, what starts next counts from it.
    #[inline]
    pub(super) fn reaches(&mut self, deadline: Deadline) -> bool {
        if deadline.tick == self.world.facts.now {
            self.clock.remainder = deadline.remainder;
        }
        deadline.tick <= self.world.facts.now
    }

    /// The same for a timer that holds its tree up, and so paces a loop.
    #[inline]
    pub(super) fn has_waited(&mut self, deadline: Deadline) -> bool {
        let is_due = self.reaches(deadline);
        self.clock.timers_ended = self.clock.timers_ended.saturating_add(is_due.into());
        is_due
    }
}
