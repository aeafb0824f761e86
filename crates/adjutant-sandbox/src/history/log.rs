//! The log of a run's events, in order.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use adjutant_core::colony::Record;
use adjutant_core::runtime::Tick;

/// An entry's number, which it keeps when older ones are dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Serial(usize);

#[derive(Clone, Debug)]
pub struct LogEntry {
    /// The first moment at which the event is in the past.
    pub moment: Tick,
    pub record: Record,
}

/// A clone of the log shares its chunks, so that an entry added afterwards copies one at most.
const CHUNK_LEN: usize = 256;

#[derive(Clone, Default)]
pub struct Log {
    /// Each starts at a multiple of [`CHUNK_LEN`], so the first can have entries before `start`.
    chunks: VecDeque<Arc<Vec<LogEntry>>>,
    start: usize,
    end: usize,
    truncations: u64,
}

impl Log {
    /// The size of an entry, doubled for its heap data and the buffer's spare capacity.
    const ENTRY_BYTES: usize = 2 * size_of::<LogEntry>();

    pub fn get(&self, serial: Serial) -> Option<&LogEntry> {
        (self.start..self.end).contains(&serial.0).then(|| self.entry(serial.0))
    }

    pub fn start(&self) -> Serial {
        Serial(self.start)
    }

    pub fn end(&self) -> Serial {
        Serial(self.end)
    }

    /// Returns the serial of the first entry after a moment.
    pub fn end_at(&self, moment: Tick) -> Serial {
        let is_past = |entry: &LogEntry| entry.moment <= moment;
        if self.chunks.back().and_then(|chunk| chunk.last()).is_none_or(is_past) {
            return self.end();
        }
        let at = self.chunks.partition_point(|chunk| chunk.last().is_some_and(is_past));
        let chunk_start = (self.start / CHUNK_LEN + at) * CHUNK_LEN;
        Serial((chunk_start + self.chunks[at].partition_point(is_past)).max(self.start))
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
        serials.map(|serial| (Serial(serial), self.entry(serial)))
    }

    /// Returns a count that rises whenever serials are reused, which makes derived data stale.
    pub fn truncations(&self) -> u64 {
        self.truncations
    }

    pub(crate) fn bytes(&self) -> usize {
        (self.end - self.start) * Self::ENTRY_BYTES
    }

    pub(crate) fn extend(&mut self, moment: Tick, records: impl IntoIterator<Item = Record>) {
        for record in records {
            if self.end.is_multiple_of(CHUNK_LEN) {
                self.chunks.push_back(Arc::default());
            }
            let last = self.chunks.len() - 1;
            Arc::make_mut(&mut self.chunks[last]).push(LogEntry { moment, record });
            self.end += 1;
        }
    }

    pub(crate) fn truncate(&mut self, end: Tick) {
        let kept = self.end_at(end);
        self.truncations += u64::from(kept != self.end());
        self.end = kept.0;
        self.chunks.truncate(self.end.div_ceil(CHUNK_LEN) - self.start / CHUNK_LEN);
        if let Some(last) = self.chunks.back_mut().filter(|_| !self.end.is_multiple_of(CHUNK_LEN)) {
            Arc::make_mut(last).truncate(self.end % CHUNK_LEN);
        }
    }

    /// Makes those who have read an `earlier` log of the same run start again.
    pub(crate) fn count_on_from(&mut self, earlier: &Self) {
        self.truncations = earlier.truncations + 1;
    }

    /// Drops the oldest entries until the log fits in `bytes`.
    pub(crate) fn trim_to(&mut self, bytes: usize) {
        self.drop_before(self.end.saturating_sub(bytes / Self::ENTRY_BYTES));
    }

    /// Drops the entries up to a moment.
    pub(crate) fn drop_until(&mut self, moment: Tick) {
        self.drop_before(self.end_at(moment).0);
    }

    fn drop_before(&mut self, serial: usize) {
        let start = self.start.max(serial);
        self.chunks.drain(..start / CHUNK_LEN - self.start / CHUNK_LEN);
        self.start = start;
    }

    fn entry(&self, serial: usize) -> &LogEntry {
        &self.chunks[serial / CHUNK_LEN - self.start / CHUNK_LEN][serial % CHUNK_LEN]
    }
}

#[cfg(test)]
#[path = "../../../../tests/shared/property.rs"]
mod property;

#[cfg(test)]
mod tests {
    use adjutant_core::runtime::{ActorId, Event, EventKind};
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_log_and_its_clones_behave_as_plain_lists() {
        property::check(32, prop::collection::vec((0..4, 0..3 * CHUNK_LEN), 1..24), |steps| {
            let mut log = Log::default();
            let mut model: Vec<(Serial, Tick)> = Vec::new();
            let mut clones = Vec::new();
            for (now, (operation, amount)) in (1..).zip(steps) {
                match operation {
                    0 => {
                        log.trim_to(amount * Log::ENTRY_BYTES);
                        model.drain(..model.len().saturating_sub(amount));
                    }
                    1 => {
                        let end = Tick(amount as u64 % now);
                        log.truncate(end);
                        model.retain(|&(_, moment)| moment <= end);
                    }
                    _ => {
                        let event =
                            Event { tick: Tick(now), actor: ActorId(0), kind: EventKind::Spawned };
                        model
                            .extend((log.end().0..).take(amount).map(|it| (Serial(it), Tick(now))));
                        log.extend(Tick(now), vec![Record::Runtime(event); amount]);
                    }
                }
                clones.push((log.clone(), model.clone()));
            }
            for (log, model) in clones {
                let entries = (0..=24).flat_map(|moment| log.at(Tick(moment)));
                assert_eq!(
                    entries.map(|(serial, it)| (serial, it.moment)).collect::<Vec<_>>(),
                    model
                );
            }
        });
    }
}
