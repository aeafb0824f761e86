//! Turns a recorded run into a test: a scenario with expectations.

mod timing;

use std::collections::{BTreeMap, BTreeSet};

use super::history::Act;
use super::{Played, Sandbox, Setup, Take};
use crate::model::{ActorName, Comparison, Expectation, Expr, Real, Scenario, ScriptStep, limits};
use crate::project::{Error, Progress, StagedActor};
use crate::runtime::{ActorId, AttributeIndex, Host, Tick};
use timing::Timing;

/// The limit on expectations of one category at one time, which keeps the list readable.
const MOST_OF_A_SORT: usize = 8;
/// How far from its recorded position a unit may end up, in tiles.
const TOLERANCE: f64 = 0.5;
/// Above this value, a tenth is lost in rounding.
const LARGEST_FIGURE: f64 = 1e12;

type Figures = BTreeMap<(ActorId, AttributeIndex), f64>;

pub struct Kept {
    pub scenario: Scenario,
    /// Descriptions of the inputs that are no longer valid for the project.
    pub left_out: Vec<String>,
}

impl Setup {
    /// Returns a recording of the scenario with no inputs. [`RecordedRun::to_test`] then keeps the
    /// expectations that hold, and replaces the others.
    pub fn whole_run(self) -> Take {
        let end = Tick(0) + self.pack.ticks(self.scenario().seconds.get());
        Take { setup: self, inputs: Vec::new(), end }
    }
}

impl Take {
    /// Builds a test. Its expectations are taken from a run of the test itself, so it passes.
    pub fn as_test(&self, progress: &Progress) -> Result<Kept, Error> {
        let setup = &self.setup;
        let end = self.end.min(Tick(0) + setup.pack.ticks(limits::SCENARIO_SECONDS));
        let (mut inputs, mut left_out) = (Vec::<Played>::new(), Vec::new());
        for input in setup.deeds_of(&self.inputs).into_iter().filter(|input| input.tick <= end) {
            match (input.act, input.played) {
                (Act::Skipped(why), Some(played)) => {
                    left_out.push(format!("{}: {why}", played.words))
                }
                (_, played) => inputs.extend(played),
            }
        }
        let mut scenario = self.scripted(&inputs, end);
        let mut sandbox = setup.with(scenario.clone()).start();
        let start = sandbox.figures();
        let mut timing = Timing::new(&sandbox, &inputs, &scenario);
        let (mut observed, mut next) = (Vec::new(), 0);
        progress.begin("Ticks", end.0 as usize);
        while sandbox.now() <= end {
            progress.step()?;
            let now = sandbox.now();
            let due = &inputs[next..next + inputs[next..].partition_point(|it| it.tick <= now)];
            next += due.len();
            sandbox.step_and_look(|sandbox| {
                let found = match now == end {
                    true => {
                        let subjects = sandbox.subjects(&inputs, &scenario);
                        [sandbox.outcome(&subjects), sandbox.changes_from(&start)].concat()
                    }
                    false => sandbox.answers(due),
                };
                observed.extend(found.into_iter().map(|it| (setup.seconds(now), it)));
                timing.look(sandbox, now);
            });
            sandbox.take_records();
        }
        let passed = sandbox.verdicts.iter().filter(|verdict| verdict.failure.is_none());
        let mut expect: Vec<_> =
            passed.filter_map(|it| it.expectation(&scenario)).cloned().collect();
        observed.retain(|it| !expect.contains(it));
        expect.extend(observed);
        for (tick, found) in timing.expectations(&setup.pack, end) {
            let found = (setup.seconds(tick), found);
            if !expect.contains(&found) {
                expect.push(found);
            }
        }
        expect.sort_by(|a, b| a.0.get().total_cmp(&b.0.get()));
        scenario.expect = expect;
        Ok(Kept { scenario, left_out })
    }

    fn scripted(&self, inputs: &[Played], end: Tick) -> Scenario {
        let (setup, mut scenario) = (&self.setup, self.setup.scenario());
        let tick = |seconds: Real| Tick(0) + setup.pack.ticks(seconds.get());
        // An input comes before the script's own steps of the same tick, as it did in play.
        let (mut script, later) = setup.script_of(inputs.iter());
        script.extend(scenario.script.drain(..).filter(|(at, _)| tick(*at) <= end));
        script.sort_by_key(|(at, _)| tick(*at));
        scenario.expect.retain(|(at, _)| tick(*at) <= end);
        let later: BTreeSet<ActorName> = scenario.later.drain(..).chain(later).collect();
        Scenario {
            description: String::new(),
            notes: String::new(),
            seed: setup.seed.unwrap_or(scenario.seed),
            seconds: setup.seconds(end),
            later: later.into_iter().collect(),
            script,
            ..scenario
        }
    }
}

fn steps_of(inputs: &[Played]) -> impl Iterator<Item = &ScriptStep> {
    inputs.iter().map(|played| &played.step)
}

impl Sandbox {
    /// Returns expectations of the orders of the units that have just been given `inputs`.
    fn answers(&self, inputs: &[Played]) -> Vec<Expectation> {
        self.addressed(steps_of(inputs))
            .into_iter()
            .take(MOST_OF_A_SORT)
            .filter_map(|unit| self.orders_of(unit))
            .collect()
    }

    /// Returns the units that get `inputs`, or else those that the script addresses.
    fn subjects(&self, inputs: &[Played], scenario: &Scenario) -> Vec<ActorId> {
        match self.addressed(steps_of(inputs)) {
            none if none.is_empty() => self.addressed(scenario.script.iter().map(|(_, step)| step)),
            units => units,
        }
    }

    /// Returns expectations of the final state, with the `addressed` units first.
    fn outcome(&self, addressed: &[ActorId]) -> Vec<Expectation> {
        let runtime = &self.runtime;
        let others =
            runtime.units().filter(|it| self.world.has_own_name(*it) && !addressed.contains(it));
        let units = addressed.iter().copied().chain(others).take(MOST_OF_A_SORT);
        let mut found: Vec<_> = units.filter_map(|unit| self.orders_of(unit)).collect();
        found.extend(addressed.iter().take(MOST_OF_A_SORT).filter_map(|&unit| {
            let at = self.world.position(unit)?;
            let round = |it: f64| Real::new((it * 10.0).round() / 10.0);
            let spot = Expr::Location(round(at.x), round(at.y), round(at.z));
            let distance =
                Expr::Distance(Box::new(Expr::Actor(self.own_name(unit))), Box::new(spot));
            let limit = Box::new(Expr::number(TOLERANCE));
            Some(Expectation::Holds(Expr::Compare(Box::new(distance), Comparison::AtMost, limit)))
        }));
        // A blueprint disappears by being built, which the counts of completed tasks cover.
        let is_plan = |actor: &&StagedActor| {
            actor.kind.is_some_and(|kind| self.pack().kinds[kind].is_blueprint)
        };
        let gone =
            self.stage.actors.iter().filter(|actor| !runtime.contains(actor.id) && !is_plan(actor));
        found.extend(gone.take(MOST_OF_A_SORT).map(|actor| {
            let exists = Expr::Exists(Box::new(Expr::Actor(actor.name.clone())));
            Expectation::Holds(Expr::Not(Box::new(exists)))
        }));
        let heard = self.heard.iter().filter(|(actor, _)| addressed.contains(actor));
        found.extend(heard.take(MOST_OF_A_SORT).map(|(actor, words)| Expectation::Said {
            actor: self.own_name(*actor),
            words: words.clone(),
        }));
        found.extend(self.completed.iter().map(|(&task_type, &count)| Expectation::Completed {
            task: self.pack().task_type_id(task_type).into(),
            at_least: count,
            at_most: Some(count),
        }));
        found
    }

    /// Returns every attribute of every scenario actor.
    fn figures(&self) -> Figures {
        let attributes = || self.pack().attributes.iter().map(|(attribute, ..)| attribute);
        let actors = self.stage.actors.iter().filter(|actor| self.runtime.contains(actor.id));
        let pairs = actors.flat_map(|actor| attributes().map(|attribute| (actor.id, attribute)));
        pairs.map(|key| (key, self.runtime.attribute(&self.world, key.0, key.1))).collect()
    }

    /// Returns expectations of the attributes that have changed, except those that drift.
    fn changes_from(&self, start: &Figures) -> Vec<Expectation> {
        let pack = self.pack();
        let drifts = |actor: ActorId, name: &str| {
            let kind = self.runtime.kind_of(actor).map(|kind| pack.kind_id(kind));
            let kind = kind.and_then(|id| pack.content.kinds.get(id));
            kind.is_some_and(|kind| kind.drifts.iter().any(|drift| drift.attribute == name))
        };
        let changed = self.figures().into_iter().filter(|&(key, value)| {
            start.get(&key).is_some_and(|&was| was != value)
                && value.abs() < LARGEST_FIGURE
                && !drifts(key.0, pack.attribute_name(key.1))
        });
        let expected = changed.take(MOST_OF_A_SORT).map(|((actor, attribute), value)| {
            let is = |comparison: Comparison, number: f64| {
                let actor = Box::new(Expr::Actor(self.own_name(actor)));
                let held = Expr::Attribute(actor, pack.attribute_name(attribute).to_owned());
                Expr::Compare(Box::new(held), comparison, Box::new(Expr::number(number)))
            };
            let tenths = (value * 10.0).round();
            Expectation::Holds(if tenths / 10.0 == value {
                is(Comparison::Equal, value)
            } else {
                let (low, high) = ((tenths - 1.0) / 10.0, (tenths + 1.0) / 10.0);
                Expr::All(vec![is(Comparison::Above, low), is(Comparison::Below, high)])
            })
        });
        expected.collect()
    }

    /// Returns the scenario's units that `steps` are addressed to.
    fn addressed<'a>(&self, steps: impl Iterator<Item = &'a ScriptStep>) -> Vec<ActorId> {
        use ScriptStep::{Append, InsertFront, Issue};
        let names = steps.flat_map(|step| {
            let also = match step {
                Issue { also, .. } | Append { also, .. } | InsertFront { also, .. } => &also[..],
                _ => &[],
            };
            step.subject().map(|(_, name)| name).into_iter().chain(also)
        });
        let names: BTreeSet<&ActorName> = names.collect();
        if names.is_empty() {
            return Vec::new();
        }
        let actors = self.stage.actors.iter().filter(|actor| names.contains(&actor.name));
        let mut units = self.runtime.units_of(&actors.map(|actor| actor.id).collect::<Vec<_>>());
        units.retain(|&unit| self.runtime.is_unit(unit) && self.world.has_own_name(unit));
        units
    }

    fn orders_of(&self, unit: ActorId) -> Option<Expectation> {
        let (runtime, id) = (&self.runtime, |command| self.pack().command_id(command).into());
        let current = runtime.current_order(unit).map(|held| held.order.command);
        Some(Expectation::Orders {
            unit: self.own_name(unit),
            current: id(current.or(runtime.default_command(unit))?),
            queue: runtime.queue(unit).map(|held| id(held.order.command)).collect(),
        })
    }

    fn own_name(&self, actor: ActorId) -> ActorName {
        self.world.name(actor).into()
    }
}
