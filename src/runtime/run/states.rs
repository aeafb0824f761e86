//! A state tree in progress: the active path, completion and transitions.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Cx;
use super::action::Progress;
use super::select::select;
use super::timer::{Deadline, Remainder, WAITS_PER_TICK};
use super::transition::{holds, listens_for, note, passes};
use super::tree::Shape;
use crate::model::{Completes, Destination, Trigger, limits};
use crate::runtime::decision::{Facet, Failure, Passage, Ruling};
use crate::runtime::eval::Frame;
use crate::runtime::facts::Delivery;
use crate::runtime::index::{Idx, NodeIndex};
use crate::runtime::inline;
use crate::runtime::program::{StateDef, TransitionDef};
use crate::runtime::validate::{Fault, ensure};
use crate::runtime::{ExitReason, OrderChange, Pack, Status, Tick, TreeEvent};

/// Without a limit, states that complete immediately could transition to each other for ever.
const TRANSITIONS_PER_TICK: usize = 5;

type States<'a> = Shape<'a, StateDef>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StateRun {
    /// The active states, from the root.
    #[serde(with = "inline")]
    path: SmallVec<[Active; 3]>,
    /// Their actions, in the same order.
    #[serde(with = "inline")]
    actions: SmallVec<[Progress; 4]>,
    delays: Vec<Delay>,
    /// The serial of the last event that was offered to the transitions.
    heard: u64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Active {
    state: NodeIndex,
    first_action: usize,
    /// The state completed, and a transition to a state below it handled that completion.
    is_spent: bool,
    /// The serial of the last event that this state skipped. States entered later may still take
    /// it.
    #[serde(skip)]
    offered: u64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Delay {
    level: usize,
    transition: usize,
    due: Tick,
    #[serde(default)]
    remainder: Remainder,
    event: Option<TreeEvent>,
}

/// The effect of a transition that is known to be possible.
#[derive(Clone, Copy)]
enum Move {
    /// This switches to the selected path, and keeps the first `kept` active states.
    Switch {
        kept: usize,
    },
    End(Status),
}

enum Attempt {
    PassedOver,
    Delayed,
    Fires(Move),
}

/// The triggers, other than completion, that transitions are tried against.
#[derive(Clone, Copy)]
struct Occasion {
    delivery: Option<Delivery>,
    /// Tick transitions and expired delays are tried as well.
    is_for_all: bool,
}

#[derive(Clone, Copy)]
struct Firing {
    next: Move,
    takes: Option<u64>,
}

impl StateRun {
    pub fn new(heard: u64) -> Self {
        Self { path: SmallVec::new(), actions: SmallVec::new(), delays: Vec::new(), heard }
    }

    pub fn start(&mut self, cx: &mut Cx<'_>, view: &States<'_>, frame: &mut Frame) -> Status {
        self.with_selection(cx, view, |this, cx, selected| {
            let first = this.move_to_root(cx, view, frame, selected);
            if matches!(first, Move::Switch { .. }) {
                cx.make_way();
            }
            let status = cx.taking_over(false, |cx| this.make(first, cx, view, frame, selected));
            // A tree that fails to start may be retried each tick, and would defer them for ever.
            if status == Status::Running {
                cx.put_off_events_after(this.heard);
            }
            status
        })
    }

    pub fn tick(&mut self, cx: &mut Cx<'_>, view: &States<'_>, frame: &mut Frame) -> Status {
        for active in &self.path {
            let calls = &view[active.state].actions;
            let actions = self.actions[active.first_action..].iter_mut().zip(calls);
            for (index, (progress, call)) in actions.enumerate() {
                progress.poll_at(cx, &call.outputs, frame, || {
                    view.site(active.state, Facet::Action(index))
                });
            }
        }
        self.with_selection(cx, view, |this, cx, selected| this.go_on(cx, view, frame, selected))
    }

    fn go_on(
        &mut self,
        cx: &mut Cx<'_>,
        view: &States<'_>,
        frame: &mut Frame,
        selected: &mut Vec<NodeIndex>,
    ) -> Status {
        let evaluation = view.evaluate(cx, frame);
        // Each event begins a new chain of transitions.
        let mut chained = 0;
        let mut events_taken = 0;
        let mut status = Status::Running;
        while status == Status::Running && !cx.is_stalled() {
            let completion = self.completion(view);
            let is_first = chained + events_taken == 0;
            // Only an event, or a state that completes at once, leads to a further transition.
            let is_for_all = chained < TRANSITIONS_PER_TICK && (is_first || completion.is_some());
            let may_take_event = events_taken < limits::EVENTS_PER_TICK;
            let delivery = self.next_event(cx, view).filter(|_| may_take_event);
            if !is_first {
                if cx.has_yielded || (!is_for_all && delivery.is_none()) {
                    break;
                }
                view.reevaluate(cx, frame, &evaluation);
            }
            let completion = completion.filter(|_| is_for_all);
            if let Some((level, succeeded)) = completion {
                cx.note_node(view, self.path[level].state, Ruling::Finished(succeeded));
            }
            let triggers = Occasion { delivery, is_for_all };
            let fired = self.on_tick_or_events(triggers, cx, view, frame, selected).or_else(|| {
                let next = self.on_completion(completion?, cx, view, frame, selected)?;
                Some(Firing { next, takes: None })
            });
            let Some(Firing { next, takes }) = fired else { break };
            if let Some(serial) = takes {
                self.heard = serial;
                chained = 0;
                events_taken += 1;
                cx.hearing.skip_to(serial);
            }
            let began = cx.clock;
            status = self.make(next, cx, view, frame, selected);
            // A wait that ends within the tick also begins a chain, or a loop of waits would lag.
            let has_waited = cx.clock.timers_ended > began.timers_ended
                && cx.clock.remainder != began.remainder
                && cx.clock.timers_ended < WAITS_PER_TICK;
            chained = if has_waited { 1 } else { chained + 1 };
        }
        if events_taken == limits::EVENTS_PER_TICK
            || (events_taken > 0 && status != Status::Running)
        {
            cx.put_off_events_after(self.heard);
        } else {
            self.heard = cx.world.events_sent;
        }
        status
    }

    /// Returns the oldest event that an active state listens for, and has not skipped.
    fn next_event(&self, cx: &Cx<'_>, view: &States<'_>) -> Option<Delivery> {
        let offered = self.path.iter().map(|active| active.offered).min()?;
        cx.events_after(self.heard.max(offered)).iter().copied().find(|delivery| {
            let listening = self.path.iter().filter(|active| active.offered < delivery.serial);
            let mut transitions = listening.flat_map(|active| &view[active.state].transitions);
            transitions.any(|transition| listens_for(cx.pack, transition, delivery.event))
        })
    }

    /// Calls `work` with a buffer for the selected path, and blames the leaf if the fuel runs out.
    fn with_selection(
        &mut self,
        cx: &mut Cx<'_>,
        view: &States<'_>,
        work: impl FnOnce(&mut Self, &mut Cx<'_>, &mut Vec<NodeIndex>) -> Status,
    ) -> Status {
        let mut selected = std::mem::take(&mut cx.world.scratch.selected);
        let status = work(self, cx, &mut selected);
        cx.world.scratch.selected = selected;
        cx.blame(0, || view.node_ref(self.path.last().map_or(NodeIndex::ROOT, |leaf| leaf.state)));
        status
    }

    /// Returns the level of the completed state nearest the root, and whether it succeeded.
    fn completion(&self, view: &States<'_>) -> Option<(usize, bool)> {
        let (mut has_action, mut has_work) = (false, false);
        for (level, active) in self.path.iter().enumerate().filter(|(_, active)| !active.is_spent) {
            let state = &view[active.state];
            has_action |= !state.actions.is_empty();
            let actions = state.actions.iter().zip(&self.actions[active.first_action..]);
            let counted = actions.filter(|(call, _)| !call.is_background);
            if counted.clone().any(|(_, progress)| progress.status() == Status::Failed) {
                return Some((level, false));
            }
            let has_lasting = counted.clone().any(|(call, _)| call.is_lasting);
            // A parent's instant actions only prepare for its children.
            if !has_lasting && level + 1 < self.path.len() {
                has_work |= state.actions.iter().any(|call| call.is_background);
                continue;
            }
            has_work |= !state.actions.is_empty();
            let mut done = (counted.filter(|(call, _)| call.is_lasting == has_lasting))
                .map(|(_, progress)| progress.status() == Status::Succeeded)
                .peekable();
            let is_complete = match state.completes {
                Completes::Any => done.any(|done| done),
                Completes::All => done.peek().is_some() && done.all(|done| done),
            };
            if is_complete {
                return Some((level, true));
            }
        }
        let leaf = self.path.len().checked_sub(1).filter(|_| !has_work)?;
        // An empty leaf that waits for a trigger must not make its parent's actions repeat.
        let mut transitions = view[self.path[leaf].state].transitions.iter();
        (!has_action || transitions.all(|it| it.on.is_completion())).then_some((leaf, true))
    }

    /// Offers the waiting events in order, until a transition fires.
    fn on_tick_or_events(
        &mut self,
        mut triggers: Occasion,
        cx: &mut Cx<'_>,
        view: &States<'_>,
        frame: &mut Frame,
        selected: &mut Vec<NodeIndex>,
    ) -> Option<Firing> {
        loop {
            if let Some(fired) = self.on_occasion(triggers, cx, view, frame, selected) {
                return Some(fired);
            }
            let skipped = triggers.delivery.filter(|_| !cx.is_stalled())?.serial;
            for active in &mut self.path {
                active.offered = active.offered.max(skipped);
            }
            triggers = Occasion { delivery: Some(self.next_event(cx, view)?), is_for_all: false };
        }
    }

    /// Tries transitions from leaf to root. The first possible one of the highest priority wins.
    fn on_occasion(
        &mut self,
        triggers: Occasion,
        cx: &mut Cx<'_>,
        view: &States<'_>,
        frame: &mut Frame,
        selected: &mut Vec<NodeIndex>,
    ) -> Option<Firing> {
        let listed = self.path.iter().flat_map(|active| &view[active.state].transitions);
        let ranks = (listed.filter(|transition| !transition.on.is_completion()))
            .fold(0_u8, |ranks, transition| ranks | 1 << transition.priority.rank());
        let mut winner = None;
        for rank in (0..u8::BITS as u8).rev().filter(|rank| ranks & 1 << rank != 0) {
            for level in (0..self.path.len()).rev() {
                for (index, transition) in
                    view[self.path[level].state].transitions.iter().enumerate()
                {
                    let delivery = triggers.delivery.filter(|it| {
                        it.serial > self.path[level].offered
                            && listens_for(cx.pack, transition, it.event)
                    });
                    if transition.on.is_completion()
                        || transition.priority.rank() != rank
                        || (delivery.is_none() && !triggers.is_for_all)
                    {
                        continue;
                    }
                    let event = delivery.map(|delivery| delivery.event);
                    let passes =
                        |cx: &mut Cx<'_>, frame: &mut Frame| passes(cx, transition, event, frame);
                    let is_delayed = self.delay((level, index)).is_some();
                    if winner.is_none() {
                        let attempt =
                            self.attempt((level, index), passes, cx, view, frame, selected);
                        if let Attempt::Fires(next) = attempt {
                            let takes = delivery.filter(|_| !is_delayed).map(|it| it.serial);
                            winner = Some((Firing { next, takes }, frame.event));
                        }
                        continue;
                    }
                    // Start the delay anyway: the state may stay, and the event will not recur.
                    if transition.delay_seconds > 0.0 && !is_delayed && passes(cx, frame).is_ok() {
                        self.start_delay((level, index), transition, cx, frame);
                    }
                    note(cx, view, self.path[level].state, transition, Passage::Outranked);
                }
            }
        }
        let (fired, event) = winner?;
        frame.event = event;
        Some(fired)
    }

    /// Tries transitions from the completed state up. If none fires, it selects from the root.
    fn on_completion(
        &mut self,
        (completed, succeeded): (usize, bool),
        cx: &mut Cx<'_>,
        view: &States<'_>,
        frame: &mut Frame,
        selected: &mut Vec<NodeIndex>,
    ) -> Option<Move> {
        let result = if succeeded { Trigger::Succeeded } else { Trigger::Failed };
        for level in (0..=completed).rev() {
            for (index, transition) in view[self.path[level].state].transitions.iter().enumerate() {
                if transition.on != Trigger::Completed && transition.on != result {
                    if transition.on.is_completion() {
                        note(cx, view, self.path[level].state, transition, Passage::OtherResult);
                    }
                    continue;
                }
                let passes = |cx: &mut Cx<'_>, frame: &mut Frame| holds(cx, transition, frame);
                match self.attempt((level, index), passes, cx, view, frame, selected) {
                    Attempt::PassedOver => {}
                    Attempt::Delayed => return None,
                    Attempt::Fires(next) => {
                        self.path[completed].is_spent = true;
                        return Some(next);
                    }
                }
            }
        }
        Some(self.move_to_root(cx, view, frame, selected))
    }

    fn attempt(
        &mut self,
        at: (usize, usize),
        passes: impl FnOnce(&mut Cx<'_>, &mut Frame) -> Result<(), Passage>,
        cx: &mut Cx<'_>,
        view: &States<'_>,
        frame: &mut Frame,
        selected: &mut Vec<NodeIndex>,
    ) -> Attempt {
        let owner = self.path[at.0].state;
        let transition = &view[owner].transitions[at.1];
        if self.delay(at).is_none() {
            if let Err(passage) = passes(cx, frame) {
                note(cx, view, owner, transition, passage);
                return Attempt::PassedOver;
            } else if transition.delay_seconds > 0.0 {
                self.start_delay(at, transition, cx, frame);
            }
        }
        if let Some(position) = self.delay(at) {
            let Delay { due, remainder, .. } = self.delays[position];
            if !cx.reaches(Deadline::new(due, remainder)) {
                note(cx, view, owner, transition, Passage::Delayed(due));
                return Attempt::Delayed;
            }
            frame.event = self.delays.remove(position).event;
        }

        let siblings = view[owner].parent.map_or(&[][..], |parent| &view[parent].children);
        let mut later = siblings.iter().copied().skip_while(|&state| state != owner).skip(1);
        let mut switch = |target: NodeIndex| self.switch_to(target, cx, view, frame, selected);
        let next = match transition.to {
            Destination::Succeed => Some(Move::End(Status::Succeeded)),
            Destination::Fail => Some(Move::End(Status::Failed)),
            Destination::State(target) => switch(target),
            Destination::Next => later.next().and_then(switch),
            Destination::NextSelectable => later.find_map(switch),
        };
        note(cx, view, owner, transition, next.map_or(Passage::Unselectable, |_| Passage::Taken));
        next.map_or(Attempt::PassedOver, Attempt::Fires)
    }

    fn delay(&self, at: (usize, usize)) -> Option<usize> {
        self.delays.iter().position(|delay| (delay.level, delay.transition) == at)
    }

    fn start_delay(&mut self, at: (usize, usize), def: &TransitionDef, cx: &Cx<'_>, frame: &Frame) {
        let Deadline { tick: due, remainder } = cx.deadline(def.delay_seconds);
        let (level, transition) = at;
        self.delays.push(Delay { level, transition, due, remainder, event: frame.event });
    }

    fn move_to_root(
        &self,
        cx: &mut Cx<'_>,
        view: &States<'_>,
        frame: &Frame,
        selected: &mut Vec<NodeIndex>,
    ) -> Move {
        self.switch_to(NodeIndex::ROOT, cx, view, frame, selected).unwrap_or_else(|| {
            cx.note_node(view, NodeIndex::ROOT, Ruling::Fault(Failure::NoState));
            Move::End(Status::Failed)
        })
    }

    fn switch_to(
        &self,
        target: NodeIndex,
        cx: &mut Cx<'_>,
        view: &States<'_>,
        frame: &Frame,
        selected: &mut Vec<NodeIndex>,
    ) -> Option<Move> {
        let is_active = |state: NodeIndex| self.path.iter().any(|active| active.state == state);
        select(cx, view, frame, target, is_active, selected).then(|| {
            let shared = self.path.iter().zip(selected.iter());
            let kept =
                shared.take_while(|&(active, &state)| active.state == state && state != target);
            Move::Switch { kept: kept.count() }
        })
    }

    fn make(
        &mut self,
        next: Move,
        cx: &mut Cx<'_>,
        view: &States<'_>,
        frame: &mut Frame,
        selected: &[NodeIndex],
    ) -> Status {
        let kept = match next {
            Move::End(status) => return status,
            Move::Switch { kept } => kept,
        };
        self.exit_to(cx, view, kept, ExitReason::Interrupted);
        // A delayed completion belongs to the path that has just been left.
        let path = &self.path;
        self.delays.retain(|delay| {
            !view[path[delay.level].state].transitions[delay.transition].on.is_completion()
        });
        for &state in &selected[kept..] {
            if cx.has_yielded || cx.is_stalled() || !self.enter(state, cx, view, frame) {
                break;
            }
        }
        Status::Running
    }

    /// Enters a state, and returns `false` if an action failed. Later actions are then not started.
    fn enter(
        &mut self,
        index: NodeIndex,
        cx: &mut Cx<'_>,
        view: &States<'_>,
        frame: &mut Frame,
    ) -> bool {
        let state = &view[index];
        let first_action = self.actions.len();
        self.path.push(Active { state: index, first_action, is_spent: false, offered: 0 });
        cx.guards += u32::from(state.is_uncancellable);
        cx.report(|| OrderChange::Entered(view.node_ref(index)));
        cx.note_node(view, index, Ruling::Entered);
        let mut has_failed = false;
        for (position, call) in state.actions.iter().enumerate() {
            let site = || view.site(index, Facet::Action(position));
            let progress = if has_failed {
                Progress::FAILED
            } else {
                Progress::start_at(cx, call, frame, site)
            };
            has_failed |= progress.status() == Status::Failed && !call.is_background;
            self.actions.push(progress);
        }
        !has_failed
    }

    /// Exits states from the leaf up, until `kept` remain.
    pub fn exit_to(&mut self, cx: &mut Cx<'_>, view: &States<'_>, kept: usize, reason: ExitReason) {
        for active in self.path.drain(kept..).rev() {
            for mut progress in self.actions.drain(active.first_action..).rev() {
                progress.halt(cx, reason);
            }
            cx.report(|| OrderChange::Exited(view.node_ref(active.state)));
            cx.note_node(view, active.state, Ruling::Halted);
            if view[active.state].is_uncancellable {
                cx.release_guard();
            }
        }
        self.delays.retain(|delay| delay.level < kept);
    }

    pub fn validate(&self, pack: &Pack, states: &[StateDef]) -> Result<(), Fault> {
        let (mut parent, mut actions) = (None, 0);
        for active in &self.path {
            let state = states.get(active.state.position()).filter(|state| state.parent == parent);
            ensure(state.is_some(), "active states are no path of their tree")?;
            ensure(active.first_action == actions, "actions do not fit their states")?;
            actions += state.map_or(0, |state| state.actions.len());
            parent = Some(active.state);
        }
        ensure(self.actions.len() == actions, "actions do not fit their states")?;
        let is_known = |delay: &Delay| {
            let state = self.path.get(delay.level).map(|active| &states[active.state.position()]);
            state.is_some_and(|state| delay.transition < state.transitions.len())
        };
        ensure(self.delays.iter().all(is_known), "a delayed transition is unknown")?;
        self.actions.iter().try_for_each(|progress| progress.validate(pack))
    }

    pub fn active(&self) -> impl Iterator<Item = (NodeIndex, &[Progress])> {
        self.path.iter().enumerate().map(|(level, active)| {
            let end = self.path.get(level + 1).map_or(self.actions.len(), |next| next.first_action);
            (active.state, &self.actions[active.first_action..end])
        })
    }
}
