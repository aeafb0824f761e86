//! Expectations that hold a kept run to the times at which orders ended.

use std::collections::BTreeSet;

use super::{MOST_OF_A_SORT, steps_of};
use crate::model::{Expectation, Scenario};
use crate::runtime::{ActorId, Tick, Ticks};
use crate::sandbox::{Played, Sandbox};

/// How much sooner or later an order may end.
const SLACK_SECONDS: f64 = 0.25;

/// What a unit's orders were from a tick on. One that is gone has none.
type Stretch = (Tick, Option<Expectation>);

pub struct Timing {
    units: Vec<(ActorId, Vec<Stretch>)>,
    /// A change at one of these is the script's doing.
    scripted: BTreeSet<Tick>,
    slack: Ticks,
}

impl Timing {
    /// Follows the units that get `inputs`, or else those that the script addresses.
    pub fn new(sandbox: &Sandbox, inputs: &[Played], scenario: &Scenario) -> Self {
        let (pack, script) = (sandbox.pack(), &scenario.script);
        let mut units = sandbox.addressed(steps_of(inputs));
        if units.is_empty() {
            units = sandbox.addressed(script.iter().map(|(_, step)| step));
        }
        Self {
            units: units.into_iter().take(MOST_OF_A_SORT).map(|unit| (unit, Vec::new())).collect(),
            scripted: script.iter().map(|(at, _)| Tick(0) + pack.ticks(at.get())).collect(),
            slack: pack.ticks(SLACK_SECONDS),
        }
    }

    pub fn look(&mut self, sandbox: &Sandbox, now: Tick) {
        for (unit, stretches) in &mut self.units {
            let orders = sandbox.orders_of(*unit);
            if stretches.last().is_none_or(|(_, before)| *before != orders) {
                stretches.push((now, orders));
            }
        }
    }

    /// The orders shortly before and shortly after each of the first changes.
    pub fn expectations(&self, end: Tick) -> Vec<(Tick, Expectation)> {
        let mut changes = Vec::new();
        for (_, stretches) in &self.units {
            for (place, pair) in stretches.windows(2).enumerate() {
                let ((since, before), (at, after)) = (&pair[0], &pair[1]);
                let last = stretches.get(place + 2).map_or(end, |(next, _)| Tick(next.0 - 1));
                let early = Tick(at.0.saturating_sub(self.slack.0 + 1)).max(*since);
                changes.push((*at, [(early, before), ((*at + self.slack).min(last), after)]));
            }
        }
        changes.retain(|(at, _)| !self.scripted.contains(at));
        changes.sort_by_key(|(at, _)| *at);
        let sides = changes.into_iter().take(MOST_OF_A_SORT).flat_map(|(_, sides)| sides);
        sides.filter_map(|(tick, orders)| Some((tick, orders.clone()?))).collect()
    }
}
