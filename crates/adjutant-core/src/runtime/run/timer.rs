//! Times that fall between ticks.
//!
//! A timer ends in the nearest tick. The next timer counts from the exact moment, so rounding
//! errors never accumulate.

use serde::{Deserialize, Serialize};

use super::RunContext;
use crate::runtime::{Tick, Ticks};

/// After this many waits end in one turn, a loop of them continues in the next tick.
pub const MAX_WAITS_PER_TICK: u32 = 256;
/// This is longer than any game lasts, and still a whole number as an `f64`.
const MAX_TICKS: f64 = 1e18;

/// The offset of a moment from its tick, as a fraction of a tick in `-0.5..0.5`.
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
    /// The remainder of the timer that ended last.
    pub remainder: Remainder,
    pub timers_ended: u32,
}

impl RunContext<'_> {
    pub(super) fn deadline(&self, seconds: f64) -> Deadline {
        let span = (seconds * f64::from(self.pack.ticks_per_second())).clamp(0.0, MAX_TICKS);
        let exact = span + self.clock.remainder.0;
        let whole = (exact + 0.5).floor();
        Deadline::new(self.world.facts.now + Ticks(whole as u64), Remainder(exact - whole))
    }

    /// Returns whether the deadline has come. If it is in this tick, the next timer counts from it.
    #[inline]
    pub(super) fn poll_deadline(&mut self, deadline: Deadline) -> bool {
        if deadline.tick == self.world.facts.now {
            self.clock.remainder = deadline.remainder;
        }
        deadline.tick <= self.world.facts.now
    }

    /// Polls the deadline of a timer that holds up its tree, and counts it for pacing loops.
    #[inline]
    pub(super) fn poll_wait(&mut self, deadline: Deadline) -> bool {
        let is_due = self.poll_deadline(deadline);
        self.clock.timers_ended = self.clock.timers_ended.saturating_add(is_due.into());
        is_due
    }
}
