//! Plays a scenario, one tick at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use adjutant_core::colony::{Board, ClaimChange, Record};
use adjutant_core::runtime::decision::Decision;
use adjutant_core::runtime::hash::hash_of;
use adjutant_core::runtime::program::Code;
use adjutant_core::runtime::{
    ActorId, Event, EventKind, Host, Pack, Runtime, Stack, TaskTypeIndex, Tick, Value,
};
use adjutant_project::ResolvedScenario;

use super::Verdict;
use super::world::World;

/// A running world. Between calls it is between two ticks, just after timed tags have expired.
#[derive(Clone, Debug)]
pub struct Sandbox {
    pub runtime: Runtime,
    pub world: World,
    pub board: Board,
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
        let next_id = scenario.actors.iter().map(|actor| actor.id.0 + 1).max().unwrap_or(0);
        let mut world = World::new(Arc::clone(&pack), Arc::clone(&scenario.map), ActorId(next_id));
        let mut board = Board::default();
        let mut runtime = Runtime::new(Arc::clone(&pack), seed);
        board.set_supply_scheme(scenario.supply);
        board.set_hauling(&runtime, scenario.haul);
        for actor in &scenario.actors {
            if runtime.contains(actor.id) {
                continue;
            }
            world.add(actor.id, actor.name.clone(), actor.kind, actor.at);
            for &(attribute, value) in &actor.attributes {
                world.set_attribute(actor.id, attribute, value);
            }
            world.set_facing(actor.id, actor.facing);
            runtime.add_actor(&mut world, actor.id, actor.kind);
            if let Some(route) = &actor.route {
                runtime.set_route(actor.id, Some(route));
            }
            for &tag in &actor.tags {
                runtime.add_tag(&mut world, actor.id, tag, None);
            }
            if let Some((kind, _)) = actor.group {
                runtime.make_group(actor.id, kind);
            }
            for &(task, preference) in &actor.preferences {
                board.set_preference(actor.id, task, preference);
            }
            if let Some(weight) = actor.weight {
                board.set_object_weight(actor.id, weight);
            }
        }
        // Groups are listed after their members, so all have joined before a leader is set.
        for actor in &scenario.actors {
            for &group in &actor.member_of {
                runtime.join(actor.id, group);
            }
            if let Some(Stack { count, holder }) = actor.stack {
                let holder = holder.filter(|&it| runtime.contains(it));
                world.set_stack(actor.id, Stack::new(count, holder));
            }
            if let Some((_, Some(leader))) = actor.group {
                runtime.set_leader(actor.id, leader);
            }
        }
        for actor in &scenario.actors {
            if actor.kind.is_some_and(|kind| pack.kinds[kind].has_polled_rules) {
                runtime.actor_changed(&mut world, actor.id);
            }
        }
        let mut sandbox = Self {
            runtime,
            world,
            board,
            scenario,
            verdicts: Vec::new(),
            end: None,
            script_position: 0,
            spoken_lines: BTreeSet::new(),
            completed_tasks: BTreeMap::new(),
            records: Vec::new(),
        };
        sandbox.collect_records();
        sandbox
    }

    pub fn pack(&self) -> &Pack {
        self.runtime.pack()
    }

    /// Returns the tick that will run next.
    pub fn now(&self) -> Tick {
        self.runtime.now()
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
        self.world.forget_old_names();
        let scenario = Arc::clone(&self.scenario);
        let ahead = scenario.script.get(self.script_position..).unwrap_or_default();
        let due = &ahead[..ahead.iter().take_while(|(due, _)| *due <= self.now()).count()];
        self.script_position += due.len();
        self.apply_script(due.iter().map(|(_, step)| step), &scenario.later_actors);
        self.runtime.decide(&mut self.world);
        self.board.assign(&mut self.runtime, &mut self.world);
        self.runtime.act(&mut self.world);
        self.collect_records();
        self.check_end();
        self.check_expectations();
        inspect(self);
        self.runtime.next_tick(&mut self.world);
        self.records.extend(self.runtime.drain_journal().map(Record::Runtime));
    }

    fn check_end(&mut self) {
        let Self { runtime, world, scenario, .. } = &*self;
        let holds = |code: &Code| runtime.evaluate(world, code) == Some(Value::Bool(true));
        let is_due =
            || self.now() >= scenario.last_tick || scenario.ends_when.as_ref().is_some_and(holds);
        if self.end.is_none() && is_due() {
            let measures = scenario.measures.iter().map(|measure| match measure.is_condition {
                true => Some(f64::from(holds(&measure.value))),
                false => runtime.evaluate(world, &measure.value)?.as_number(),
            });
            self.end = Some(RunEnd { tick: self.now(), measures: measures.collect() });
        }
    }

    /// Applies an edited pack to the running world.
    pub fn rebind(&mut self, pack: Arc<Pack>) {
        self.runtime.rebind(&mut self.world, pack);
        self.world.set_pack(Arc::clone(self.runtime.pack()));
        self.collect_records();
    }

    /// Takes what has happened since the last call, in order.
    pub fn take_records(&mut self) -> Vec<Record> {
        std::mem::take(&mut self.records)
    }

    /// Takes what the runtime's probe has noted since the last call.
    pub fn take_decisions(&mut self) -> impl Iterator<Item = TracedDecision> {
        let decisions = self.runtime.take_decisions().into_iter();
        decisions.map(|decision| TracedDecision { pack: Arc::clone(self.runtime.pack()), decision })
    }

    /// Returns a hash of the whole state.
    pub fn hash(&self) -> u64 {
        hash_of(&(self.runtime.state_hash(), &self.world, self.board.state_hash()))
    }

    pub fn collect_records(&mut self) {
        self.board.catch_up(&mut self.runtime, &mut self.world);
        let first = self.records.len();
        for record in self.board.drain_records() {
            self.spoken_lines.extend(record.speech().map(|(who, line)| (who, line.to_string())));
            if let Record::Board(event) = &record
                && let ClaimChange::Completed = event.change
            {
                *self.completed_tasks.entry(event.task.task_type).or_default() += 1;
            }
            self.records.push(record);
        }
        self.insert_journal(first);
    }

    /// Puts the journal's entries among the records from `first` on, as they read best: a smart
    /// order before the order that it gave, and a blow before the removal of its victim.
    fn insert_journal(&mut self, first: usize) {
        let is_removal =
            |it: &Record| matches!(it, Record::Runtime(Event { kind: EventKind::Removed, .. }));
        let is_choice = |it: &Record| {
            matches!(it, Record::Runtime(Event { kind: EventKind::SmartOrder { .. }, .. }))
        };
        let events_end = self.records.len();
        self.records.extend(self.runtime.drain_journal().map(Record::Runtime));
        let added = self.records.len() - events_end;
        if added == 0 {
            return;
        }
        if let Some(removal) = self.records[first..events_end].iter().position(is_removal) {
            self.records[first + removal..].rotate_right(added);
        }
        if self.records[first..].iter().any(is_choice) {
            self.records[first..].sort_by_key(|it| !is_choice(it));
        }
    }
}
