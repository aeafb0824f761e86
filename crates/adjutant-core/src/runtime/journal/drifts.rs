//! Sums each steady drift into one entry, where an entry for each tick would swamp the rest.

use rustc_hash::FxHashMap;

use super::ChangeCause;
use crate::runtime::{ActorId, AttributeIndex, Event, EventKind, Tick};

type Key = (ActorId, AttributeIndex);

#[derive(Clone, Debug, Default)]
pub struct OpenDrifts(FxHashMap<Key, OpenDrift>);

#[derive(Clone, Copy, Debug)]
struct OpenDrift {
    /// The first and the last tick of the steady stretch, and the values at them.
    ticks: [Tick; 2],
    values: [f64; 2],
    rate: f64,
    /// The value and the summed rates of the drifts that have run in this tick.
    step: Option<(f64, f64)>,
}

impl OpenDrifts {
    pub fn start_of(&self, key: Key) -> Option<(Tick, f64)> {
        self.0.get(&key).map(|drift| (drift.ticks[0], drift.values[0]))
    }

    pub fn extend(&mut self, key: Key, since: Tick, [from, to]: [f64; 2], rate: f64) {
        let new = OpenDrift { ticks: [since; 2], values: [from; 2], rate, step: None };
        let drift = self.0.entry(key).or_insert(new);
        drift.step = Some((to, rate + drift.step.map_or(0.0, |(_, earlier)| earlier)));
    }

    pub fn close(&mut self, key: Key) -> Option<Event> {
        self.0.remove(&key)?.entry(key)
    }

    /// Closes the drifts that did not run in this tick, or ran at another rate.
    pub fn end_tick(&mut self, now: Tick, entries: &mut Vec<Event>) {
        let first = entries.len();
        self.0.retain(|&key, drift| {
            let step = drift.step.take();
            if step.is_none_or(|(_, rate)| rate != drift.rate) {
                entries.extend(drift.entry(key));
                (drift.ticks[0], drift.values[0]) = (drift.ticks[1], drift.values[1]);
            }
            let Some((value, rate)) = step else { return false };
            (drift.ticks[1], drift.values[1], drift.rate) = (now, value, rate);
            true
        });
        entries[first..].sort_by_key(|entry| entry.actor);
    }
}

impl OpenDrift {
    fn entry(&self, key: Key) -> Option<Event> {
        (self.values[0] != self.values[1]).then(|| entry(key, self.ticks, self.values))
    }
}

pub fn entry((actor, attribute): Key, [since, tick]: [Tick; 2], [from, to]: [f64; 2]) -> Event {
    let cause = ChangeCause::Drift(since);
    Event { tick, actor, kind: EventKind::AttributeChanged { attribute, from, to, cause } }
}
