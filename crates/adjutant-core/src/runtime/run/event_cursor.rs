//! This module tracks which events a tree has not handled yet.
//!
//! Each state tree reads the unit's inbox at its own pace, by serial number. A new tree continues
//! where earlier ones stopped, so it misses no event and sees none twice.

use super::RunContext;
use crate::runtime::facts::InboxEvent;

#[derive(Clone, Copy, Debug, Default)]
pub struct EventCursor {
    /// A tree that starts now sees only the events after this serial.
    pub(super) serial: u64,
    /// A tree has left events for the next tick.
    is_behind: bool,
}

impl EventCursor {
    pub fn skip_to(&mut self, serial: u64) {
        self.serial = self.serial.max(serial);
    }
}

impl RunContext<'_> {
    pub(super) fn events_after(&self, serial: u64) -> &[InboxEvent] {
        if serial >= self.world.events_sent {
            return &[];
        }
        let inbox = self.world.facts.actor(self.unit).map_or(&[][..], |unit| &unit.inbox);
        &inbox[inbox.partition_point(|entry| entry.serial <= serial)..]
    }

    /// Keeps the events after the one with this serial for the next tick.
    pub(super) fn defer_events_after(&mut self, serial: u64) {
        let (waiting, now) = (self.events_after(serial).len(), self.world.facts.now);
        if waiting > 0
            && let Some(unit) = self.world.facts.actor_mut(self.unit)
        {
            for entry in unit.inbox.iter_mut().rev().take(waiting) {
                entry.sent_tick = now;
            }
            self.event_cursor.is_behind = true;
        }
    }

    /// Returns the serial from which the unit's next turn continues.
    pub fn serial_after_turn(&self) -> u64 {
        if self.event_cursor.is_behind { self.event_cursor.serial } else { self.world.events_sent }
    }
}
