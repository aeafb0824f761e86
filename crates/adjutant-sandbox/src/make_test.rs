//! Turns a recorded run into a test: a scenario with expectations.

mod timing;

use std::collections::{BTreeMap, BTreeSet};

use adjutant_core::model::InputOf::{Append, InsertFront, Issue, Smart};
use adjutant_core::model::{
    ActorName, Comparison, Expectation, Expr, Real, Scenario, ScriptStep, limits,
};
use adjutant_core::runtime::{ActorId, AttributeIndex, Host, KindIndex, Tick};
use adjutant_project::{Error, Progress};

use super::correction::{MAX_EXPECTED_NUMBER, is_about, location_within};
use super::history::Change;
use super::{RecordedInput, RecordedRun, Sandbox};
use timing::ChangeTracker;

/// The limit on expectations of one category at one time, which keeps the list readable.
const MAX_PER_CATEGORY: usize = 8;
/// How far from its recorded position a unit may end up, in tiles.
const POSITION_TOLERANCE: f64 = 0.5;

type AttributeValues = BTreeMap<(ActorId, AttributeIndex), f64>;

pub struct GeneratedTest {
    pub scenario: Scenario,
    /// Descriptions of the inputs that are no longer valid for the project.
    pub skipped_inputs: Vec<String>,
}

impl RecordedRun {
    /// Builds a test. Its expectations are taken from a run of the test itself, so it passes.
    pub fn to_test(&self, progress: &Progress) -> Result<GeneratedTest, Error> {
        let setup = &self.setup;
        let end = self.end.min(Tick(0) + setup.pack.ticks(limits::SCENARIO_SECONDS));
        let (mut inputs, mut skipped_inputs) = (Vec::<RecordedInput>::new(), Vec::new());
        for input in setup.resolve_inputs(&self.inputs).into_iter().filter(|it| it.tick <= end) {
            match (input.change, input.recorded) {
                (Change::Skipped(why), Some(recorded)) => {
                    skipped_inputs.push(format!("{}: {why}", recorded.description))
                }
                (_, recorded) => inputs.extend(recorded),
            }
        }
        let mut scenario = self.scenario_with_inputs(&inputs, end);
        let mut sandbox = setup.with_scenario(scenario.clone()).start();
        let start = sandbox.attribute_values();
        let mut tracker = ChangeTracker::new(&sandbox, &inputs, &scenario);
        let (mut observed, mut next) = (Vec::new(), 0);
        progress.begin("Ticks", end.0 as usize);
        while sandbox.now() <= end {
            progress.step()?;
            let now = sandbox.now();
            let due = &inputs[next..next + inputs[next..].partition_point(|it| it.tick <= now)];
            next += due.len();
            sandbox.step_and_inspect(|sandbox| {
                let found = if now == end {
                    let units = sandbox.tested_units(&inputs, &scenario);
                    [sandbox.expect_final_state(&units), sandbox.expect_changes_from(&start)]
                        .concat()
                } else {
                    sandbox.expect_responses(due)
                };
                observed.extend(found.into_iter().map(|it| (setup.seconds_at(now), it)));
                tracker.sample(sandbox, now);
            });
            sandbox.take_records();
        }
        let passed = sandbox.verdicts.iter().filter(|verdict| verdict.failure.is_none());
        let mut expect: Vec<_> =
            passed.filter_map(|it| it.expectation(&scenario)).cloned().collect();
        observed.retain(|it| !expect.contains(it));
        expect.extend(observed);
        for (tick, found) in tracker.expectations(&setup.pack, end) {
            let found = (setup.seconds_at(tick), found);
            if !expect.contains(&found) {
                expect.push(found);
            }
        }
        expect.sort_by(|a, b| a.0.get().total_cmp(&b.0.get()));
        scenario.expect = expect;
        Ok(GeneratedTest { scenario, skipped_inputs })
    }

    fn scenario_with_inputs(&self, inputs: &[RecordedInput], end: Tick) -> Scenario {
        let (setup, mut scenario) = (&self.setup, self.setup.scenario());
        let tick = |seconds: Real| Tick(0) + setup.pack.ticks(seconds.get());
        // An input comes before the script's own steps of the same tick, as it did in play.
        let (mut script, later) = setup.script_of(inputs.iter());
        let mut steps_at: BTreeMap<Tick, usize> = BTreeMap::new();
        for (at, _) in script.iter().chain(&scenario.script) {
            *steps_at.entry(tick(*at)).or_default() += 1;
        }
        // Play gave its orders one after the other, whereas a script would give them simultaneously.
        for (at, step) in &mut script {
            if let Issue { sequential, .. }
            | Append { sequential, .. }
            | InsertFront { sequential, .. } = step
            {
                *sequential = steps_at[&tick(*at)] > 1;
            }
        }
        script.extend(scenario.script.drain(..).filter(|(at, _)| tick(*at) <= end));
        script.sort_by_key(|(at, _)| tick(*at));
        scenario.expect.retain(|(at, _)| tick(*at) <= end);
        let later: BTreeSet<ActorName> = scenario.later.drain(..).chain(later).collect();
        Scenario {
            ends_when: None,
            description: String::new(),
            notes: String::new(),
            seed: setup.seed.unwrap_or(scenario.seed),
            seconds: setup.seconds_at(end),
            later: later.into_iter().collect(),
            script,
            ..scenario
        }
    }
}

fn steps_of(inputs: &[RecordedInput]) -> impl Iterator<Item = &ScriptStep> {
    inputs.iter().map(|recorded| &recorded.step)
}

impl Sandbox {
    /// Returns expectations of the orders of the units that have just been given `inputs`.
    fn expect_responses(&self, inputs: &[RecordedInput]) -> Vec<Expectation> {
        let units = self.addressed_units(steps_of(inputs)).into_iter().take(MAX_PER_CATEGORY);
        units.filter_map(|unit| self.expect_orders(unit)).collect()
    }

    /// Returns the units that get `inputs`, or else those that the script addresses.
    fn tested_units(&self, inputs: &[RecordedInput], scenario: &Scenario) -> Vec<ActorId> {
        let units = self.addressed_units(steps_of(inputs));
        let script = scenario.script.iter().map(|(_, step)| step);
        if units.is_empty() { self.addressed_units(script) } else { units }
    }

    /// Returns expectations of the final state, with the `addressed` units first.
    fn expect_final_state(&self, addressed: &[ActorId]) -> Vec<Expectation> {
        let runtime = &self.world.runtime;
        let placed = runtime.units().filter(|&it| self.world.host.is_from_scenario(it));
        let others = placed.filter(|it| !addressed.contains(it));
        let units = addressed.iter().copied().chain(others).take(MAX_PER_CATEGORY);
        let mut found: Vec<_> = units.filter_map(|unit| self.expect_orders(unit)).collect();
        found.extend(addressed.iter().take(MAX_PER_CATEGORY).filter_map(|&unit| {
            let at = self.world.host.position(unit)?;
            let spot = location_within(at, POSITION_TOLERANCE);
            let distance =
                Expr::Distance(Box::new(Expr::Actor(self.actor_name(unit))), Box::new(spot));
            let limit = Box::new(Expr::number(POSITION_TOLERANCE));
            Some(Expectation::Holds(Expr::Compare(Box::new(distance), Comparison::AtMost, limit)))
        }));
        // A blueprint disappears by being built, which the counts of completed tasks cover.
        let is_blueprint = |kind: KindIndex| self.pack().kinds[kind].is_blueprint;
        let gone = self.scenario.actors.iter().filter(|actor| !runtime.contains(actor.id));
        let gone = gone.filter(|actor| !actor.kind.is_some_and(is_blueprint));
        let absences = gone.filter_map(|actor| self.absence_of(actor.id));
        found.extend(absences.take(MAX_PER_CATEGORY).map(Expectation::Holds));
        let spoken = self.spoken_lines.iter().filter(|(actor, _)| addressed.contains(actor));
        for (actor, line) in spoken.take(MAX_PER_CATEGORY) {
            found.push(Expectation::Said { actor: self.actor_name(*actor), words: line.clone() });
        }
        for (&task_type, &count) in &self.completed_tasks {
            let task = self.pack().task_type_id(task_type).into();
            found.push(Expectation::Completed { task, at_least: count, at_most: Some(count) });
        }
        found
    }

    /// Returns every attribute of every scenario actor.
    fn attribute_values(&self) -> AttributeValues {
        let attributes = || self.pack().attributes.iter().map(|(attribute, ..)| attribute);
        let actors =
            self.scenario.actors.iter().filter(|actor| self.world.runtime.contains(actor.id));
        let pairs = actors.flat_map(|actor| attributes().map(|attribute| (actor.id, attribute)));
        pairs
            .map(|key| (key, self.world.runtime.attribute(&self.world.host, key.0, key.1)))
            .collect()
    }

    /// Returns expectations of the attributes that have changed, except those that change by themselves.
    fn expect_changes_from(&self, start: &AttributeValues) -> Vec<Expectation> {
        let pack = self.pack();
        let changes_by_itself = |actor: ActorId, name: &str| {
            let kind = self.world.runtime.kind_of(actor).map(|kind| pack.kind_id(kind));
            let kind = kind.and_then(|id| pack.content.kinds.get(id));
            kind.is_some_and(|kind| {
                kind.drifts.iter().any(|drift| drift.attribute == name)
                    || kind.attribute_rules.contains_key(name)
            })
        };
        let changed = self.attribute_values().into_iter().filter(|&(key, value)| {
            start.get(&key).is_some_and(|&was| was != value)
                && value.abs() < MAX_EXPECTED_NUMBER
                && !changes_by_itself(key.0, pack.attribute_name(key.1))
        });
        let expected = changed.take(MAX_PER_CATEGORY).map(|((actor, attribute), value)| {
            let actor = Box::new(Expr::Actor(self.actor_name(actor)));
            let read = Expr::Attribute(actor, pack.attribute_name(attribute).to_owned());
            Expectation::Holds(is_about(read, value))
        });
        expected.collect()
    }

    /// Returns the scenario's units that `steps` are addressed to.
    fn addressed_units<'a>(&self, steps: impl Iterator<Item = &'a ScriptStep>) -> Vec<ActorId> {
        let names = steps.flat_map(|step| {
            let also = match step {
                Issue { also, .. }
                | Append { also, .. }
                | InsertFront { also, .. }
                | Smart { also, .. } => &also[..],
                _ => &[],
            };
            step.subject().map(|(_, name)| name).into_iter().chain(also)
        });
        let names: BTreeSet<&ActorName> = names.collect();
        if names.is_empty() {
            return Vec::new();
        }
        let actors = self.scenario.actors.iter().filter(|actor| names.contains(&actor.name));
        let mut units =
            self.world.runtime.expand_groups(&actors.map(|actor| actor.id).collect::<Vec<_>>());
        units.retain(|&unit| {
            self.world.runtime.is_unit(unit) && self.world.host.is_from_scenario(unit)
        });
        units
    }

    pub(super) fn expect_orders(&self, unit: ActorId) -> Option<Expectation> {
        let (current, queue) = self.orders_of(unit);
        let id = |command| self.pack().command_id(command).into();
        let (current, queue) = (id(current?), queue.into_iter().map(id).collect());
        Some(Expectation::Orders { unit: self.actor_name(unit), current, queue })
    }

    pub(super) fn actor_name(&self, actor: ActorId) -> ActorName {
        self.world.host.name(actor).into()
    }
}
