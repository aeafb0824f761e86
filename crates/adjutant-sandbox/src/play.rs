//! Plays a scenario, one tick at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use adjutant_core::colony::{ClaimChange, Record};
use adjutant_core::runtime::decision::Decision;
use adjutant_core::runtime::program::Code;
use adjutant_core::runtime::{ActorId, Pack, TaskTypeIndex, Tick, Value};
use adjutant_project::{ResolvedActor, ResolvedScenario};
use adjutant_world::{NewActor, World, WorldOptions};

use super::{ScriptCall, Verdict};

/// A world that plays a scenario. Between calls it is between two ticks.
#[derive(Clone, Debug)]
pub struct Sandbox {
    pub world: World,
    pub scenario: Arc<ResolvedScenario>,
    /// The result of each expectation that has been checked so far.
    pub verdicts: Vec<Verdict>,
    /// How the scenario ended, once it has. The world can go on after that.
    pub end: Option<RunEnd>,
    pub(super) script_position: usize,
    /// The lines that each actor has said, for expectations.
    pub(super) spoken_lines: BTreeSet<(ActorId, String)>,
    /// How many tasks of each type have been done.
    pub completed_tasks: BTreeMap<TaskTypeIndex, u32>,
    records: Vec<Record>,
}

#[derive(Clone, Debug)]
pub struct RunEnd {
    /// The last tick that ran.
    pub tick: Tick,
    /// The scenario's own measures, in their order. One that has no value is `None`.
    pub measures: Vec<Option<f64>>,
}

/// A decision, with the pack under which it was made.
#[derive(Clone, Debug)]
pub struct TracedDecision {
    pub pack: Arc<Pack>,
    pub decision: Decision,
}

impl Sandbox {
    /// Starts a run. `scenario` must have been resolved against `pack`.
    pub fn new(pack: Arc<Pack>, scenario: Arc<ResolvedScenario>, seed: u64) -> Self {
        let mut options = WorldOptions::default();
        (options.seed, options.supply, options.hauling) = (seed, scenario.supply, scenario.haul);
        let mut world = World::on_map(Arc::clone(&scenario.map), pack, options);
        world.runtime.set_seed_offset(scenario.seed_offset);
        world.reserve_ids(scenario.actors.iter().map(|actor| actor.id.0 + 1).max().unwrap_or(0));
        for actor in &scenario.actors {
            if !world.runtime.contains(actor.id) {
                world.add_actor_as(actor.id, new_actor(actor));
            }
        }
        // Groups are listed after their members, so all have joined before a leader is set.
        for actor in &scenario.actors {
            actor.member_of.iter().for_each(|&group| world.join(actor.id, group));
            if let Some(stack) = actor.stack {
                world.set_stack(actor.id, stack);
            }
            if let Some((_, Some(leader))) = actor.group {
                world.set_leader(actor.id, leader);
            }
        }
        world.settle();
        let mut sandbox = Self {
            world,
            scenario,
            verdicts: Vec::new(),
            end: None,
            script_position: 0,
            spoken_lines: BTreeSet::new(),
            completed_tasks: BTreeMap::new(),
            records: Vec::new(),
        };
        sandbox.take_in_records();
        sandbox
    }

    pub fn pack(&self) -> &Pack {
        self.world.runtime.pack()
    }

    /// Returns the tick that will run next.
    pub fn now(&self) -> Tick {
        self.world.runtime.now()
    }

    /// Returns whether the scenario's last tick has run. The world can go on after it.
    pub fn is_over(&self) -> bool {
        self.end.is_some()
    }

    pub fn step(&mut self) {
        self.step_and_inspect(|_| ());
    }

    /// Runs a tick. `inspect` sees what expectations see: after the orders, before time advances.
    pub fn step_and_inspect(&mut self, inspect: impl FnOnce(&Self)) {
        self.step_observed(&mut |_, _| (), inspect);
    }

    /// The same, and `observe` sees each of the script's calls just before it is made.
    pub fn step_observed(
        &mut self,
        observe: &mut dyn FnMut(&Self, ScriptCall<'_>),
        inspect: impl FnOnce(&Self),
    ) {
        let scenario = Arc::clone(&self.scenario);
        let ahead = scenario.script.get(self.script_position..).unwrap_or_default();
        let due = &ahead[..ahead.iter().take_while(|(due, _)| *due <= self.now()).count()];
        self.script_position += due.len();
        self.apply_script(due.iter().map(|(_, step)| step), &scenario.later_actors, observe);
        self.world.act();
        self.take_in_records();
        self.check_end();
        self.check_expectations();
        inspect(self);
        self.world.next_tick();
        self.take_in_records();
    }

    fn check_end(&mut self) {
        let Self { world: World { runtime, host, .. }, scenario, .. } = &*self;
        let holds = |code: &Code| runtime.evaluate(host, code) == Some(Value::Bool(true));
        let is_due =
            || self.now() >= scenario.last_tick || scenario.ends_when.as_ref().is_some_and(holds);
        if self.end.is_none() && is_due() {
            let measures = scenario.measures.iter().map(|measure| match measure.is_condition {
                true => Some(f64::from(holds(&measure.value))),
                false => runtime.evaluate(host, &measure.value)?.as_number(),
            });
            self.end = Some(RunEnd { tick: self.now(), measures: measures.collect() });
        }
    }

    /// Applies an edited pack to the running world.
    pub fn rebind(&mut self, pack: Arc<Pack>) {
        self.world.rebind(pack);
        self.take_in_records();
    }

    /// Takes what has happened since the last call, in order.
    pub fn take_records(&mut self) -> Vec<Record> {
        std::mem::take(&mut self.records)
    }

    /// Takes what the runtime's probe has noted since the last call.
    pub fn take_decisions(&mut self) -> impl Iterator<Item = TracedDecision> {
        let decisions = self.world.runtime.take_decisions().into_iter();
        decisions.map(|decision| TracedDecision {
            pack: Arc::clone(self.world.runtime.pack()),
            decision,
        })
    }

    /// Returns a hash of the whole state.
    pub fn hash(&self) -> u64 {
        self.world.state_hash()
    }

    /// Call it after changing the runtime or the board directly.
    pub fn collect_records(&mut self) {
        self.world.collect_records();
        self.take_in_records();
    }

    /// Takes the world's records, and counts what expectations ask about.
    pub(super) fn take_in_records(&mut self) {
        for record in self.world.drain_records() {
            self.spoken_lines.extend(record.speech().map(|(who, line)| (who, line.to_string())));
            if let Record::Board(event) = &record
                && let ClaimChange::Completed = event.change
            {
                *self.completed_tasks.entry(event.task.task_type).or_default() += 1;
            }
            self.records.push(record);
        }
    }
}

fn new_actor(placed: &ResolvedActor) -> NewActor {
    let mut actor = NewActor::default();
    (actor.name, actor.kind) = (placed.name.to_string(), placed.kind);
    (actor.at, actor.facing) = (placed.at, placed.facing);
    actor.route = placed.route.as_deref().map(str::to_owned);
    (actor.tags, actor.attributes) = (placed.tags.clone(), placed.attributes.clone());
    (actor.preferences, actor.weight) = (placed.preferences.clone(), placed.weight);
    actor.group = placed.group.map(|(kind, _)| kind);
    actor
}
