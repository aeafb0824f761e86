//! A second host, written as a game would write it: with the public API alone.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use adjutant::{
    ActionContext, ActionHandle, ActorId, Arguments, AttributeIndex, EventKind, ExitReason, Goal,
    Host, HostAction, Location, Obedience, Order, Pack, Question, Relation, Runtime, Status,
    Target, Text, Value, Way,
};

pub const A: ActorId = ActorId(700);
pub const B: ActorId = ActorId(3);

/// Every action of this game takes two polls.
#[derive(Clone, Default)]
pub struct Game {
    positions: BTreeMap<ActorId, Location>,
    attributes: BTreeMap<(ActorId, AttributeIndex), f64>,
    /// The polls that each action has had.
    pub running: BTreeMap<ActionHandle, u32>,
    started: BTreeSet<ActionHandle>,
    pub exits: Vec<ExitReason>,
    /// Whether it uses the hooks that replace what the pack says.
    pub overrides: bool,
}

impl Host for Game {
    fn position(&self, actor: ActorId) -> Option<Location> {
        self.positions.get(&actor).copied()
    }

    fn attribute(&self, actor: ActorId, attribute: AttributeIndex) -> Option<f64> {
        self.attributes.get(&(actor, attribute)).copied()
    }

    fn set_attribute(&mut self, actor: ActorId, attribute: AttributeIndex, value: f64) {
        self.attributes.insert((actor, attribute), value);
    }

    fn start_action(&mut self, action: HostAction<'_>, cx: &mut ActionContext<'_>) -> Status {
        assert!(self.started.insert(cx.handle()), "a handle was used twice");
        self.running.insert(cx.handle(), 0);
        match action {
            HostAction::MoveTo { goal: Goal::Location(at), .. } => {
                self.positions.insert(cx.unit(), at);
            }
            HostAction::Declared { arguments, .. } => {
                let Some(&Value::Number(of)) = arguments.get("of") else { return Status::Failed };
                cx.set_output("twice", Value::Number(of * 2.0));
            }
            _ => {}
        }
        Status::Running
    }

    fn poll_action(&mut self, cx: &mut ActionContext<'_>) -> Status {
        let polls = self.running.get_mut(&cx.handle()).expect("polled after its exit");
        *polls += 1;
        if *polls == 2 { Status::Succeeded } else { Status::Running }
    }

    fn stop_action(&mut self, cx: &mut ActionContext<'_>, reason: ExitReason) {
        self.running.remove(&cx.handle()).expect("an action exited twice");
        self.exits.push(reason);
    }

    fn find_actors(&self, _: Location, _: f64, found: &mut Vec<ActorId>) -> bool {
        // As a grid does in which each body lies across two cells.
        found.extend(self.positions.keys().chain(self.positions.keys()));
        true
    }

    fn relation(&self, unit: ActorId, target: ActorId) -> Option<Relation> {
        Some(if unit == target { Relation::Friendly } else { Relation::Hostile })
    }

    fn implements(&self, id: &str) -> bool {
        self.overrides && ["double", "is_night"].contains(&id)
    }

    fn condition(&self, id: &str, _: Option<ActorId>, _: Arguments<'_>) -> bool {
        id == "is_night"
    }

    fn obeys(&self, question: &Question<'_>) -> Option<Obedience> {
        let is_lunge = question.pack().command_id(question.order().command) == "lunge";
        (self.overrides && is_lunge).then(|| Obedience::Refuses(Text::new("", "Never.")))
    }

    fn is_valid_target(&self, question: &Question<'_>) -> Option<bool> {
        self.overrides.then(|| question.order().target != Target::Actor(question.unit()))
    }

    fn does_work_of(&self, command: &str) -> bool {
        self.overrides && command == "native"
    }
}

/// A runtime and its game.
#[derive(Clone)]
pub struct Match {
    pub runtime: Runtime,
    pub game: Game,
}

impl Match {
    /// It starts with the troopers [`A`] and [`B`].
    pub fn new(pack: impl Into<Arc<Pack>>, seed: u64) -> Self {
        let mut new = Self { runtime: Runtime::new(pack, seed), game: Game::default() };
        new.add(A);
        new.add(B);
        new
    }

    pub fn add(&mut self, actor: ActorId) {
        let kind = self.runtime.pack().kind("trooper");
        self.game.positions.insert(actor, Location::new(0.0, 0.0));
        self.runtime.add_actor(&mut self.game, actor, kind);
    }

    pub fn order(&self, command: &str, target: Target) -> Order {
        Order::new(self.runtime.pack().command(command).unwrap(), target)
    }

    pub fn give(&mut self, unit: ActorId, way: Way, command: &str, target: Target) {
        let order = self.order(command, target);
        self.runtime.give(&mut self.game, unit, order, way);
    }

    pub fn add_tag(&mut self, actor: ActorId, tag: &str, seconds: Option<f64>) {
        let pack = Arc::clone(self.runtime.pack());
        let span = seconds.map(|seconds| pack.ticks(seconds));
        self.runtime.add_tag(&mut self.game, actor, pack.tag(tag).unwrap(), span);
    }

    pub fn tick(&mut self, ticks: usize) {
        (0..ticks).for_each(|_| self.runtime.tick(&mut self.game));
    }

    /// What has happened to orders since the last call, but for states.
    pub fn news(&mut self) -> Vec<String> {
        let pack = Arc::clone(self.runtime.pack());
        let lines = self.runtime.drain_events().filter_map(|event| match event.kind {
            EventKind::Order { command, change, .. } => {
                Some(format!("{} {change:?}", pack.command_id(command)))
            }
            _ => None,
        });
        lines.filter(|line| !line.contains("NodeRef")).collect()
    }
}
