//! A state tree in progress: the active path, completion and transitions.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Cx;
use super::action::Progress;
use super::select::select;
use super::transition::{holds, note, passes};
use super::tree::Shape;
use crate::model::{Completes, Destination, Trigger};
use crate::runtime::decision::{Facet, Failure, Passage, Ruling};
use crate::runtime::eval::Frame;
use crate::runtime::index::{Idx, NodeIndex};
use crate::runtime::inline;
use crate::runtime::program::{StateDef, TransitionDef};
use crate::runtime::validate::{Fault, ensure};
use crate::runtime::{ExitReason, OrderChange, Pack, Status, Tick, Ticks, TreeEvent};

/// States that complete at once could otherwise hand over to each other for ever.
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
    /// The serial of the last event that the transitions have had their chance at.
    heard: u64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Active {
    state: NodeIndex,
    first_action: usize,
    /// It completed, and a transition to a state below it took that completion.
    is_spent: bool,
}

/// A transition that has passed, and waits for its delay.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Delay {
    level: usize,
    transition: usize,
    due: Tick,
    event: Option<TreeEvent>,
}

/// Where a transition leads, now that it is known to be possible.
#[derive(Clone, Copy)]
enum Move {
    /// To the selected path, keeping this many of the active states.
    Switch {
        kept: usize,
    },
    End(Status),
}

/// What came of trying a transition.
enum Attempt {
    PassedOver,
    Delayed,
    Fires(Move),
}

impl StateRun {
    pub fn new(heard: u64) -> Self {
        Self { path: SmallVec::new(), actions: SmallVec::new(), delays: Vec::new(), heard }
    }

    pub fn start(&mut self, cx: &mut Cx<'_>, shape: &States<'_>, frame: &mut Frame) -> Status {
        self.with_selection(cx, shape, |this, cx, selected| {
            let first = this.move_to_root(cx, shape, frame, selected);
            this.make(first, cx, shape, frame, selected)
        })
    }

    pub fn tick(&mut self, cx: &mut Cx<'_>, shape: &States<'_>, frame: &mut Frame) -> Status {
        for active in &self.path {
            let calls = &shape[active.state].actions;
            let actions = self.actions[active.first_action..].iter_mut().zip(calls);
            for (index, (progress, call)) in actions.enumerate() {
                progress.poll_at(cx, &call.outputs, frame, || {
                    shape.site(active.state, Facet::Action(index))
                });
            }
        }
        self.with_selection(cx, shape, |this, cx, selected| {
            for round in 0..TRANSITIONS_PER_TICK {
                let completion = this.completion(shape);
                // Only states that complete at once lead to a further transition in the same tick.
                if cx.is_stalled() || (round > 0 && (completion.is_none() || cx.has_yielded)) {
                    break;
                }
                if let Some((level, succeeded)) = completion {
                    cx.note_node(shape, this.path[level].state, Ruling::Finished(succeeded));
                }
                let next = this
                    .on_tick_or_event(cx, shape, frame, selected)
                    .or_else(|| this.on_completion(completion?, cx, shape, frame, selected));
                let Some(next) = next else { break };
                let status = this.make(next, cx, shape, frame, selected);
                if status != Status::Running {
                    return status;
                }
            }
            Status::Running
        })
    }

    /// Lends `work` a buffer for the selected path, and takes the blame if the fuel runs out.
    fn with_selection(
        &mut self,
        cx: &mut Cx<'_>,
        shape: &States<'_>,
        work: impl FnOnce(&mut Self, &mut Cx<'_>, &mut Vec<NodeIndex>) -> Status,
    ) -> Status {
        let mut selected = std::mem::take(&mut cx.world.scratch.selected);
        let status = work(self, cx, &mut selected);
        cx.world.scratch.selected = selected;
        cx.blame(0, || shape.node_ref(self.path.last().map_or(NodeIndex::ROOT, |leaf| leaf.state)));
        status
    }

    /// The level of the completed state nearest the root, and whether it succeeded.
    fn completion(&self, shape: &States<'_>) -> Option<(usize, bool)> {
        let mut has_action = false;
        for (level, active) in self.path.iter().enumerate().filter(|(_, active)| !active.is_spent) {
            let state = &shape[active.state];
            has_action |= !state.actions.is_empty();
            let actions = state.actions.iter().zip(&self.actions[active.first_action..]);
            let counted = actions.filter(|(call, _)| !call.is_background);
            if counted.clone().any(|(_, progress)| progress.status() == Status::Failed) {
                return Some((level, false));
            }
            let has_lasting = counted.clone().any(|(call, _)| call.is_lasting);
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
        self.path.len().checked_sub(1).filter(|_| !has_action).map(|leaf| (leaf, true))
    }

    /// From leaf to root; the first of the highest priority that can be taken wins.
    fn on_tick_or_event(
        &mut self,
        cx: &mut Cx<'_>,
        shape: &States<'_>,
        frame: &mut Frame,
        selected: &mut Vec<NodeIndex>,
    ) -> Option<Move> {
        let heard = std::mem::replace(&mut self.heard, cx.world.events_sent);
        let listed = self.path.iter().flat_map(|active| &shape[active.state].transitions);
        let ranks = (listed.filter(|transition| !transition.on.is_completion()))
            .fold(0_u8, |ranks, transition| ranks | 1 << transition.priority.rank());
        let mut winner = None;
        for rank in (0..u8::BITS as u8).rev().filter(|rank| ranks & 1 << rank != 0) {
            for level in (0..self.path.len()).rev() {
                for (index, transition) in
                    shape[self.path[level].state].transitions.iter().enumerate()
                {
                    if transition.on.is_completion() || transition.priority.rank() != rank {
                        continue;
                    }
                    let passes =
                        |cx: &mut Cx<'_>, frame: &mut Frame| passes(cx, transition, heard, frame);
                    if winner.is_none() {
                        let attempt =
                            self.attempt((level, index), passes, cx, shape, frame, selected);
                        if let Attempt::Fires(next) = attempt {
                            winner = Some((next, frame.event));
                        }
                        continue;
                    }
                    // Its state may stay active, and its event will not come again.
                    if transition.delay > Ticks(0)
                        && self.delay((level, index)).is_none()
                        && passes(cx, frame).is_ok()
                    {
                        self.start_delay((level, index), transition, cx, frame);
                    }
                    note(cx, shape, self.path[level].state, transition, Passage::Outranked);
                }
            }
        }
        let (next, event) = winner?;
        frame.event = event;
        Some(next)
    }

    /// From the completed state upward. What nothing handles goes to the root.
    fn on_completion(
        &mut self,
        (completed, succeeded): (usize, bool),
        cx: &mut Cx<'_>,
        shape: &States<'_>,
        frame: &mut Frame,
        selected: &mut Vec<NodeIndex>,
    ) -> Option<Move> {
        let result = if succeeded { Trigger::Succeeded } else { Trigger::Failed };
        for level in (0..=completed).rev() {
            for (index, transition) in shape[self.path[level].state].transitions.iter().enumerate()
            {
                if transition.on != Trigger::Completed && transition.on != result {
                    if transition.on.is_completion() {
                        note(cx, shape, self.path[level].state, transition, Passage::OtherResult);
                    }
                    continue;
                }
                let passes = |cx: &mut Cx<'_>, frame: &mut Frame| holds(cx, transition, frame);
                match self.attempt((level, index), passes, cx, shape, frame, selected) {
                    Attempt::PassedOver => {}
                    Attempt::Delayed => return None,
                    Attempt::Fires(next) => {
                        self.path[completed].is_spent = true;
                        return Some(next);
                    }
                }
            }
        }
        Some(self.move_to_root(cx, shape, frame, selected))
    }

    fn attempt(
        &mut self,
        at: (usize, usize),
        passes: impl FnOnce(&mut Cx<'_>, &mut Frame) -> Result<(), Passage>,
        cx: &mut Cx<'_>,
        shape: &States<'_>,
        frame: &mut Frame,
        selected: &mut Vec<NodeIndex>,
    ) -> Attempt {
        let owner = self.path[at.0].state;
        let transition = &shape[owner].transitions[at.1];
        if self.delay(at).is_none() {
            if let Err(passage) = passes(cx, frame) {
                note(cx, shape, owner, transition, passage);
                return Attempt::PassedOver;
            } else if transition.delay > Ticks(0) {
                self.start_delay(at, transition, cx, frame);
            }
        }
        if let Some(position) = self.delay(at) {
            let due = self.delays[position].due;
            if due > cx.world.facts.now {
                note(cx, shape, owner, transition, Passage::Delayed(due));
                return Attempt::Delayed;
            }
            frame.event = self.delays.remove(position).event;
        }

        let siblings = shape[owner].parent.map_or(&[][..], |parent| &shape[parent].children);
        let mut later = siblings.iter().copied().skip_while(|&state| state != owner).skip(1);
        let mut switch = |target: NodeIndex| self.switch_to(target, cx, shape, frame, selected);
        let next = match transition.to {
            Destination::Succeed => Some(Move::End(Status::Succeeded)),
            Destination::Fail => Some(Move::End(Status::Failed)),
            Destination::State(target) => switch(target),
            Destination::Next => later.next().and_then(switch),
            Destination::NextSelectable => later.find_map(switch),
        };
        note(cx, shape, owner, transition, next.map_or(Passage::Unselectable, |_| Passage::Taken));
        next.map_or(Attempt::PassedOver, Attempt::Fires)
    }

    fn delay(&self, at: (usize, usize)) -> Option<usize> {
        self.delays.iter().position(|delay| (delay.level, delay.transition) == at)
    }

    fn start_delay(&mut self, at: (usize, usize), def: &TransitionDef, cx: &Cx<'_>, frame: &Frame) {
        let due = cx.world.facts.now + def.delay;
        self.delays.push(Delay { level: at.0, transition: at.1, due, event: frame.event });
    }

    fn move_to_root(
        &self,
        cx: &mut Cx<'_>,
        shape: &States<'_>,
        frame: &Frame,
        selected: &mut Vec<NodeIndex>,
    ) -> Move {
        self.switch_to(NodeIndex::ROOT, cx, shape, frame, selected).unwrap_or_else(|| {
            cx.note_node(shape, NodeIndex::ROOT, Ruling::Fault(Failure::NoState));
            Move::End(Status::Failed)
        })
    }

    fn switch_to(
        &self,
        target: NodeIndex,
        cx: &mut Cx<'_>,
        shape: &States<'_>,
        frame: &Frame,
        selected: &mut Vec<NodeIndex>,
    ) -> Option<Move> {
        let is_active = |state: NodeIndex| self.path.iter().any(|active| active.state == state);
        select(cx, shape, frame, target, is_active, selected).then(|| {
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
        shape: &States<'_>,
        frame: &mut Frame,
        selected: &[NodeIndex],
    ) -> Status {
        let kept = match next {
            Move::End(status) => return status,
            Move::Switch { kept } => kept,
        };
        self.exit_to(cx, shape, kept, ExitReason::Interrupted);
        // A delayed completion belongs to the path that has just been left.
        let path = &self.path;
        self.delays.retain(|delay| {
            !shape[path[delay.level].state].transitions[delay.transition].on.is_completion()
        });
        for &state in &selected[kept..] {
            if cx.has_yielded || cx.is_stalled() || !self.enter(state, cx, shape, frame) {
                break;
            }
        }
        Status::Running
    }

    /// Says whether the state is fit to go on. After a failure nothing more is started.
    fn enter(
        &mut self,
        index: NodeIndex,
        cx: &mut Cx<'_>,
        shape: &States<'_>,
        frame: &mut Frame,
    ) -> bool {
        let state = &shape[index];
        self.path.push(Active { state: index, first_action: self.actions.len(), is_spent: false });
        cx.guards += u32::from(state.is_uncancellable);
        cx.report(|| OrderChange::Entered(shape.node_ref(index)));
        cx.note_node(shape, index, Ruling::Entered);
        let mut has_failed = false;
        for (position, call) in state.actions.iter().enumerate() {
            let site = || shape.site(index, Facet::Action(position));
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
    pub fn exit_to(
        &mut self,
        cx: &mut Cx<'_>,
        shape: &States<'_>,
        kept: usize,
        reason: ExitReason,
    ) {
        for active in self.path.drain(kept..).rev() {
            for mut progress in self.actions.drain(active.first_action..).rev() {
                progress.halt(cx, reason);
            }
            cx.report(|| OrderChange::Exited(shape.node_ref(active.state)));
            cx.note_node(shape, active.state, Ruling::Halted);
            if shape[active.state].is_uncancellable {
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

    /// The active states, each with its actions.
    pub fn active(&self) -> impl Iterator<Item = (NodeIndex, &[Progress])> {
        self.path.iter().enumerate().map(|(level, active)| {
            let end = self.path.get(level + 1).map_or(self.actions.len(), |next| next.first_action);
            (active.state, &self.actions[active.first_action..end])
        })
    }
}
