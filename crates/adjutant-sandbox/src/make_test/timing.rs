//! Expectations that check when a test's orders change, and when its tags are added or removed.

use std::collections::{BTreeMap, BTreeSet};

use adjutant_core::model::{ActorName, Expectation, Expr, Scenario};
use adjutant_core::runtime::{ActorId, Pack, TagIndex, Tick, Ticks};

use super::MAX_PER_CATEGORY;
use crate::{RecordedInput, Sandbox};

/// How much sooner or later a change may come.
const SLACK_SECONDS: f64 = 0.25;
const MAX_CHANGES_PER_TAG: usize = 2;

pub struct ChangeTracker {
    units: Vec<TrackedUnit>,
    /// The ticks of script steps. Changes at these ticks are not tested.
    script_ticks: BTreeSet<Tick>,
    slack: Ticks,
}

struct TrackedUnit {
    unit: ActorId,
    name: ActorName,
    /// The unit's orders, or `None` once it is gone.
    orders: ValueHistory<Option<Expectation>>,
    tags: ValueHistory<BTreeSet<TagIndex>>,
}

/// The values that something had, each with the tick from which it held.
#[derive(Default)]
struct ValueHistory<T>(Vec<(Tick, T)>);

/// The tick of a change, and what held shortly before and shortly after it.
type Change<T> = (Tick, [(Tick, T); 2]);

impl ChangeTracker {
    pub fn new(sandbox: &Sandbox, inputs: &[RecordedInput], scenario: &Scenario) -> Self {
        let (pack, script) = (sandbox.pack(), &scenario.script);
        let units = sandbox.tested_units(inputs, scenario);
        let track = |unit: ActorId| {
            let (orders, tags) = Default::default();
            TrackedUnit { unit, name: sandbox.actor_name(unit), orders, tags }
        };
        Self {
            units: units.into_iter().take(MAX_PER_CATEGORY).map(track).collect(),
            script_ticks: script.iter().map(|(at, _)| Tick(0) + pack.ticks(at.get())).collect(),
            slack: pack.ticks(SLACK_SECONDS),
        }
    }

    pub fn sample(&mut self, sandbox: &Sandbox, now: Tick) {
        for TrackedUnit { unit, orders, tags, .. } in &mut self.units {
            orders.record(now, sandbox.expect_orders(*unit));
            tags.record(now, sandbox.world.runtime.tags(*unit).map(|(tag, _)| tag).collect());
        }
    }

    /// Returns expectations for shortly before and shortly after each of the earliest changes.
    pub fn expectations(&self, pack: &Pack, end: Tick) -> Vec<(Tick, Expectation)> {
        let orders = self.units.iter().flat_map(|it| it.orders.changes(self.slack, end));
        let orders =
            self.earliest(orders).filter_map(|(tick, orders)| Some((tick, orders.clone()?)));
        let tags = self.units.iter().flat_map(|it| it.tag_changes(pack, self.slack, end));
        orders.chain(self.earliest(tags)).collect()
    }

    fn earliest<T>(
        &self,
        changes: impl Iterator<Item = Change<T>>,
    ) -> impl Iterator<Item = (Tick, T)> {
        let mut changes: Vec<_> =
            changes.filter(|(at, _)| !self.script_ticks.contains(at)).collect();
        changes.sort_by_key(|(at, _)| *at);
        changes.into_iter().take(MAX_PER_CATEGORY).flat_map(|(_, sides)| sides)
    }
}

impl TrackedUnit {
    fn tag_changes(&self, pack: &Pack, slack: Ticks, end: Tick) -> Vec<Change<Expectation>> {
        // Adding or removing a tag changes nothing while one of its child tags stays.
        let has = |granted: &BTreeSet<TagIndex>, tag: TagIndex| {
            granted.iter().any(|&it| pack.tags[it].lineage.contains(&tag))
        };
        // One round shows how a tag is timed. Those of a cooldown would crowd out all else.
        let (mut changes, mut counts) = (Vec::new(), BTreeMap::<TagIndex, usize>::new());
        for (at, sides @ [(_, before), (_, after)]) in self.tags.changes(slack, end) {
            let changed = before.symmetric_difference(after).copied();
            for tag in changed.filter(|&tag| has(before, tag) != has(after, tag)) {
                let count = counts.entry(tag).or_default();
                *count += 1;
                if *count > MAX_CHANGES_PER_TAG {
                    continue;
                }
                let sides = sides.map(|(tick, granted)| {
                    let actor = Box::new(Expr::Actor(self.name.clone()));
                    let test = Expr::HasTag(actor, pack.tag_name(tag).into());
                    let test = if has(granted, tag) { test } else { Expr::Not(Box::new(test)) };
                    (tick, Expectation::Holds(test))
                });
                changes.push((at, sides));
            }
        }
        changes
    }
}

impl<T: PartialEq> ValueHistory<T> {
    fn record(&mut self, now: Tick, value: T) {
        if self.0.last().is_none_or(|(_, before)| *before != value) {
            self.0.push((now, value));
        }
    }

    fn changes(&self, slack: Ticks, end: Tick) -> impl Iterator<Item = Change<&T>> {
        self.0.windows(2).enumerate().map(move |(place, pair)| {
            let ((since, before), (at, after)) = (&pair[0], &pair[1]);
            let last = self.0.get(place + 2).map_or(end, |(next, _)| Tick(next.0 - 1));
            let early = Tick(at.0.saturating_sub(slack.0 + 1)).max(*since);
            (*at, [(early, before), ((*at + slack).min(last), after)])
        })
    }
}
