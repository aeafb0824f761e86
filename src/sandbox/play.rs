//! Playing a scenario, one tick at a time.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Verdict;
use super::world::World;
use crate::colony::{Board, BoardEvent};
use crate::project::{Cue, Stage, StagedOrder};
use crate::runtime::hash::hash_of;
use crate::runtime::{
    ActorId, Event, EventKind, Host, Order, OrderChange, OrderId, Pack, Reason, Runtime, Text,
    Tick, TreeEvent, Way, Whom,
};

/// A world in play. It rests between ticks, just after timed tags have expired.
#[derive(Clone, Debug)]
pub struct Sandbox {
    pub runtime: Runtime,
    pub world: World,
    pub board: Board,
    pub stage: Arc<Stage>,
    /// One for each expectation that has fallen due.
    pub verdicts: Vec<Verdict>,
    cues_played: usize,
    /// Who has said what, for expectations.
    pub(super) heard: BTreeSet<(ActorId, String)>,
    records: Vec<Record>,
}

/// Something that happened.
#[derive(Clone, Debug)]
pub enum Record {
    Runtime(Event),
    Board(BoardEvent),
}

impl Record {
    /// Who spoke and the words, for speech and for a refusal.
    pub fn speech(&self) -> Option<(ActorId, &Text)> {
        let Self::Runtime(event) = self else { return None };
        match &event.kind {
            EventKind::Said(words) => Some((event.actor, words)),
            EventKind::Order {
                change:
                    OrderChange::Rejected(Reason::Refused { by, says })
                    | OrderChange::Dropped(Reason::Refused { by, says }),
                ..
            } => Some((*by, says)),
            _ => None,
        }
    }
}

/// Something that the player does.
#[derive(Clone, Debug)]
pub enum Input {
    Give { to: Vec<ActorId>, order: Order, way: Way, whom: Whom },
    Cancel(ActorId),
    ClearQueue(ActorId),
    RemoveQueued(ActorId, OrderId),
    MoveQueued(ActorId, OrderId, usize),
}

impl Sandbox {
    /// `stage` must have been made against `pack`.
    pub fn new(pack: Arc<Pack>, stage: Arc<Stage>, seed: u64) -> Self {
        let (mut world, mut board) = (World::new(Arc::clone(&stage.map)), Board::default());
        world.bind(&pack);
        let mut runtime = Runtime::new(Arc::clone(&pack), seed);
        for actor in &stage.actors {
            if runtime.contains(actor.id) {
                continue;
            }
            let blocks = actor.kind.is_some_and(|kind| pack.kinds[kind].blocks);
            world.add(actor.id, actor.name.clone(), actor.at, blocks);
            actor
                .attributes
                .iter()
                .for_each(|&(attribute, value)| world.set_attribute(actor.id, attribute, value));
            runtime.add_actor(&mut world, actor.id, actor.kind);
            actor.tags.iter().for_each(|&tag| runtime.add_tag(&mut world, actor.id, tag, None));
            actor.group.iter().for_each(|&(kind, _)| runtime.make_group(actor.id, kind));
            actor
                .preferences
                .iter()
                .for_each(|&(task, liking)| board.set_preference(actor.id, task, liking));
            actor.weight.iter().for_each(|&weight| board.set_object_weight(actor.id, weight));
        }
        // Groups are listed after their members, so each has them all by its turn.
        for actor in &stage.actors {
            actor.joins.iter().for_each(|&group| runtime.join(actor.id, group));
            if let Some((_, Some(leader))) = actor.group {
                runtime.set_leader(actor.id, leader);
            }
        }
        for actor in stage
            .actors
            .iter()
            .filter(|actor| actor.kind.is_some_and(|k| pack.kinds[k].has_outward_rules))
        {
            runtime.actor_changed(&mut world, actor.id);
        }
        let (verdicts, heard, records) = Default::default();
        Self { runtime, world, board, stage, verdicts, cues_played: 0, heard, records }
    }

    pub fn pack(&self) -> &Pack {
        self.runtime.pack()
    }

    /// The tick that will run next.
    pub fn now(&self) -> Tick {
        self.runtime.now()
    }

    /// Whether the scenario's last tick has run. The world can go on after it.
    pub fn is_over(&self) -> bool {
        self.now() > self.stage.last_tick
    }

    pub fn step(&mut self) {
        let stage = Arc::clone(&self.stage);
        while let Some((_, cue)) =
            stage.script.get(self.cues_played).filter(|(due, _)| *due <= self.now())
        {
            self.cues_played += 1;
            self.play(cue);
        }
        self.runtime.decide(&mut self.world);
        self.collect();
        let mut happened = Vec::new();
        self.board.assign(&mut self.runtime, &mut self.world, |claim, runtime| {
            happened.push(Record::Board(claim));
            happened.extend(runtime.drain_events().map(Record::Runtime));
        });
        happened.into_iter().for_each(|record| self.note(record));
        self.runtime.act(&mut self.world);
        self.collect();
        self.check_expectations();
        self.runtime.next_tick(&mut self.world);
    }

    /// Takes effect at once, as a step of the script would.
    pub fn input(&mut self, input: Input) {
        let (runtime, world) = (&mut self.runtime, &mut self.world);
        match input {
            Input::Give { to, order, way, whom } => {
                _ = runtime.give_to_group(world, &to, &order, way, whom)
            }
            Input::Cancel(unit) => runtime.cancel(world, unit),
            Input::ClearQueue(unit) => runtime.clear_queue(world, unit),
            Input::RemoveQueued(unit, order) => runtime.remove_queued(world, unit, order),
            Input::MoveQueued(unit, order, position) => runtime.move_queued(unit, order, position),
        }
        self.collect();
    }

    /// Applies an edited pack to the running world.
    pub fn rebind(&mut self, pack: Arc<Pack>) {
        self.runtime.rebind(&mut self.world, pack);
        self.world.bind(self.runtime.pack());
        self.collect();
    }

    /// Takes what has happened since the last call, in order.
    pub fn take_records(&mut self) -> Vec<Record> {
        std::mem::take(&mut self.records)
    }

    /// A hash of the whole state.
    pub fn hash(&self) -> u64 {
        hash_of(&(self.runtime.state_hash(), &self.world, &self.board))
    }

    fn play(&mut self, cue: &Cue) {
        let (runtime, world) = (&mut self.runtime, &mut self.world);
        match *cue {
            Cue::Give(to, ref staged) => {
                let order = self.order(staged);
                self.input(Input::Give { to: vec![to], order, way: staged.way, whom: staged.whom });
            }
            Cue::Cancel(to) => {
                runtime.units_of(&[to]).into_iter().for_each(|unit| runtime.cancel(world, unit))
            }
            Cue::ClearQueue(to) => runtime
                .units_of(&[to])
                .into_iter()
                .for_each(|unit| runtime.clear_queue(world, unit)),
            Cue::AddTag(actor, tag, span) => runtime.add_tag(world, actor, tag, span),
            Cue::RemoveTag(actor, tag) => runtime.remove_tag(world, actor, tag),
            Cue::SetAttribute(actor, attribute, value) => {
                world.set_attribute(actor, attribute, value);
                runtime.actor_changed(world, actor);
            }
            Cue::SendEvent(actor, tag, magnitude) => {
                runtime.send_event(actor, TreeEvent { magnitude, ..TreeEvent::new(tag) })
            }
            Cue::Remove(actor) => runtime.remove_actor(world, actor),
            Cue::Post(task_type, object) => _ = self.board.post(task_type, object),
        }
        self.collect();
    }

    fn order(&self, staged: &StagedOrder) -> Order {
        let mut order =
            Order::new(staged.command, self.runtime.evaluate_target(&self.world, &staged.target));
        order.issuer = staged.issuer;
        for (name, code) in &staged.arguments {
            if let Some(value) = self.runtime.evaluate(&self.world, code) {
                order = order.with_argument(name, value);
            }
        }
        order
    }

    fn collect(&mut self) {
        let events: Vec<Event> = self.runtime.drain_events().collect();
        events.into_iter().for_each(|event| self.note(Record::Runtime(event)));
    }

    fn note(&mut self, record: Record) {
        self.heard.extend(record.speech().map(|(speaker, words)| (speaker, words.to_string())));
        let ended_claim = match &record {
            Record::Runtime(event) => self.board.observe(&self.runtime, event),
            Record::Board(_) => None,
        };
        self.records.push(record);
        self.records.extend(ended_claim.map(Record::Board));
    }
}
