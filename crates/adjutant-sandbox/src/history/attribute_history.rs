//! The changes of one actor's attribute, picked from the log as that grows.

use std::collections::VecDeque;

use adjutant_core::colony::Record;
use adjutant_core::runtime::{ActorId, AttributeIndex, ChangeCause, Event, EventKind, Tick};

use super::{Log, Serial};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AttributeStep {
    pub serial: Serial,
    /// When it began and ended. Only a drift takes time.
    pub ticks: [Tick; 2],
    pub values: [f64; 2],
}

#[derive(Clone, Debug)]
pub struct AttributeHistory {
    pub actor: ActorId,
    pub attribute: AttributeIndex,
    steps: VecDeque<AttributeStep>,
    next_serial: Serial,
    truncations: u64,
}

impl AttributeHistory {
    pub fn new(actor: ActorId, attribute: AttributeIndex) -> Self {
        let (steps, next_serial, truncations) = Default::default();
        Self { actor, attribute, steps, next_serial, truncations }
    }

    pub fn catch_up(&mut self, log: &Log) {
        if self.truncations != log.truncations() {
            *self =
                Self { truncations: log.truncations(), ..Self::new(self.actor, self.attribute) };
        }
        while self.steps.pop_front_if(|step| step.serial < log.start()).is_some() {}
        for (serial, entry) in log.range(self.next_serial..log.end()) {
            if let Record::Runtime(Event { tick, actor, ref kind }) = entry.record
                && let EventKind::AttributeChanged { attribute, from, to, ref cause } = *kind
                && (actor, attribute) == (self.actor, self.attribute)
            {
                let since = if let ChangeCause::Drift(since) = *cause { since } else { tick };
                self.steps.push_back(AttributeStep {
                    serial,
                    ticks: [since, tick],
                    values: [from, to],
                });
            }
        }
        self.next_serial = log.end();
    }

    /// Returns the steps that are in the past at a moment.
    pub fn steps_until(
        &self,
        log: &Log,
        moment: Tick,
    ) -> impl DoubleEndedIterator<Item = &AttributeStep> + ExactSizeIterator + Clone + use<'_> {
        let end = log.end_at(moment);
        self.steps.range(..self.steps.partition_point(|step| step.serial < end))
    }
}
