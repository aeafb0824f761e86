//! The log of a run's events, in order.

use std::collections::VecDeque;
use std::ops::Range;

use crate::colony::Record;
use crate::runtime::Tick;

/// An entry's number, which it keeps when older ones are dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Serial(usize);

#[derive(Clone, Debug)]
pub struct LogEntry {
    /// The first moment at which the event is in the past.
    pub moment: Tick,
    pub record: Record,
}

#[derive(Default)]
pub struct Log {
    entries: VecDeque<LogEntry>,
    dropped: usize,
    truncations: u64,
}

impl Log {
    /// The size of an entry, doubled for its heap data and the buffer's spare capacity.
    const ENTRY_BYTES: usize = 2 * size_of::<LogEntry>();

    pub fn get(&self, serial: Serial) -> Option<&LogEntry> {
        self.entries.get(serial.0.checked_sub(self.dropped)?)
    }

    pub fn start(&self) -> Serial {
        Serial(self.dropped)
    }

    pub fn end(&self) -> Serial {
        Serial(self.dropped + self.entries.len())
    }

    /// Returns the serial of the first entry after a moment.
    pub fn end_at(&self, moment: Tick) -> Serial {
        match self.entries.back() {
            Some(last) if last.moment > moment => {
                Serial(self.dropped + self.entries.partition_point(|it| it.moment <= moment))
            }
            _ => self.end(),
        }
    }

    /// Returns the entries between the previous moment and this one.
    pub fn at(&self, moment: Tick) -> impl Iterator<Item = (Serial, &LogEntry)> {
        let start =
            moment.0.checked_sub(1).map_or(self.start(), |before| self.end_at(Tick(before)));
        self.range(start..self.end_at(moment))
    }

    pub fn range(
        &self,
        serials: Range<Serial>,
    ) -> impl DoubleEndedIterator<Item = (Serial, &LogEntry)> {
        let serials = serials.start.max(self.start()).0..serials.end.min(self.end()).0;
        serials.map(|serial| (Serial(serial), &self.entries[serial - self.dropped]))
    }

    /// Returns a count that rises whenever serials are reused, which makes derived data stale.
    pub fn truncations(&self) -> u64 {
        self.truncations
    }

    pub(super) fn bytes(&self) -> usize {
        self.entries.len() * Self::ENTRY_BYTES
    }

    pub(super) fn extend(&mut self, moment: Tick, records: impl IntoIterator<Item = Record>) {
        self.entries.extend(records.into_iter().map(|record| LogEntry { moment, record }));
    }

    pub(super) fn truncate(&mut self, end: Tick) {
        let kept = self.end_at(end);
        self.truncations += u64::from(kept != self.end());
        self.entries.truncate(kept.0 - self.dropped);
    }

    /// Drops the oldest entries until the log fits in `bytes`.
    pub(super) fn trim_to(&mut self, bytes: usize) {
        let excess = self.entries.len().saturating_sub(bytes / Self::ENTRY_BYTES);
        self.dropped += self.entries.drain(..excess).len();
    }
}
