//! A state tree in progress: the active path, completion and transitions.

use smallvec::SmallVec;

use super::RunContext;
use super::action::ActionRun;
use super::select::select;
use super::timer::{Deadline, MAX_WAITS_PER_TICK, Remainder};
use super::transition::{check_condition, check_trigger, listens_for, record_transition};
use super::tree::TreeView;
use crate::model::{Completes, Destination, Trigger, limits};
use crate::runtime::decision::{DecisionResult, Failure, NodeField, TransitionResult};
use crate::runtime::eval::Frame;
use crate::runtime::facts::InboxEvent;
use crate::runtime::index::{Idx, NodeIndex};
use crate::runtime::program::{StateDef, TransitionDef};
use crate::runtime::validate::{InvalidState, ensure};
use crate::runtime::{ExitReason, OrderChange, Pack, Status, Tick, TreeEvent};

/// Without a limit, states that complete immediately could transition to each other for ever.
const MAX_TRANSITION_CHAIN: usize = 5;

type States<'a> = TreeView<'a, StateDef>;

#[derive(Clone, Debug)]
pub struct StateRun {
    /// The active states, from the root.
    pub(super) path: SmallVec<[ActiveState; 3]>,
    /// Their actions, in the same order.
    pub(super) actions: SmallVec<[ActionRun; 4]>,
    pub(super) delays: Vec<DelayedTransition>,
    /// The serial of the last event that was offered to the transitions.
    pub(super) event_serial: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ActiveState {
    pub state: NodeIndex,
    pub first_action: usize,
    /// The state completed, and a transition to a state below it handled that completion.
    pub is_handled: bool,
    /// The serial of the last event that this state skipped. States entered later may still take
    /// it.
    pub skipped_serial: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct DelayedTransition {
    pub level: usize,
    pub transition: usize,
    pub due: Tick,
    pub remainder: Remainder,
    pub event: Option<TreeEvent>,
}

/// The effect of a transition that is known to be possible.
#[derive(Clone, Copy)]
enum StateChange {
    /// This switches to the selected path, and keeps the first `kept` active states.
    Switch {
        kept: usize,
    },
    End(Status),
}

enum Attempt {
    Skipped,
    Delayed,
    Fires(StateChange),
}

/// The triggers, other than completion, that transitions are tried against.
#[derive(Clone, Copy)]
struct TriggerSet {
    event: Option<InboxEvent>,
    /// Tick transitions and expired delays are tried as well.
    includes_tick: bool,
}

#[derive(Clone, Copy)]
struct FiredTransition {
    change: StateChange,
    consumed_serial: Option<u64>,
}

impl StateRun {
    pub fn new(event_serial: u64) -> Self {
        Self { path: SmallVec::new(), actions: SmallVec::new(), delays: Vec::new(), event_serial }
    }

    pub fn start(
        &mut self,
        cx: &mut RunContext<'_>,
        view: &States<'_>,
        frame: &mut Frame,
    ) -> Status {
        self.with_selection(cx, view, |this, cx, selected| {
            let first = this.select_from_root(cx, view, frame, selected);
            if matches!(first, StateChange::Switch { .. }) {
                cx.preempt();
            }
            let status =
                cx.with_preempting(false, |cx| this.apply_change(first, cx, view, frame, selected));
            // A tree that fails to start may be retried each tick, and would defer them for ever.
            if status == Status::Running {
                cx.defer_events_after(this.event_serial);
            }
            status
        })
    }

    pub fn tick(
        &mut self,
        cx: &mut RunContext<'_>,
        view: &States<'_>,
        frame: &mut Frame,
    ) -> Status {
        for active in &self.path {
            let calls = &view[active.state].actions;
            let actions = self.actions[active.first_action..].iter_mut().zip(calls);
            for (index, (progress, call)) in actions.enumerate() {
                progress.poll_at(cx, &call.outputs, frame, || {
                    view.site(active.state, NodeField::Action(index))
                });
            }
        }
        self.with_selection(cx, view, |this, cx, selected| {
            this.run_transitions(cx, view, frame, selected)
        })
    }

    fn run_transitions(
        &mut self,
        cx: &mut RunContext<'_>,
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
            let includes_tick =
                chained < MAX_TRANSITION_CHAIN && (is_first || completion.is_some());
            let may_take_event = events_taken < limits::EVENTS_PER_TICK;
            let event = self.next_event(cx, view).filter(|_| may_take_event);
            if !is_first {
                if cx.has_yielded || (!includes_tick && event.is_none()) {
                    break;
                }
                view.reevaluate(cx, frame, &evaluation);
            }
            let completion = completion.filter(|_| includes_tick);
            if let Some((level, succeeded)) = completion {
                cx.record_node(view, self.path[level].state, DecisionResult::Finished(succeeded));
            }
            let triggers = TriggerSet { event, includes_tick };
            let fired =
                self.try_tick_and_events(triggers, cx, view, frame, selected).or_else(|| {
                    let change = self.try_completion(completion?, cx, view, frame, selected)?;
                    Some(FiredTransition { change, consumed_serial: None })
                });
            let Some(FiredTransition { change, consumed_serial }) = fired else { break };
            if let Some(serial) = consumed_serial {
                self.event_serial = serial;
                chained = 0;
                events_taken += 1;
                cx.event_cursor.skip_to(serial);
            }
            let began = cx.clock;
            status = self.apply_change(change, cx, view, frame, selected);
            // A wait that ends within the tick also begins a chain, or a loop of waits would lag.
            let has_waited = cx.clock.timers_ended > began.timers_ended
                && cx.clock.remainder != began.remainder
                && cx.clock.timers_ended < MAX_WAITS_PER_TICK;
            chained = if has_waited { 1 } else { chained + 1 };
        }
        if events_taken == limits::EVENTS_PER_TICK
            || (events_taken > 0 && status != Status::Running)
        {
            cx.defer_events_after(self.event_serial);
        } else {
            self.event_serial = cx.world.events_sent;
        }
        status
    }

    /// Returns the oldest event that an active state listens for, and has not skipped.
    fn next_event(&self, cx: &RunContext<'_>, view: &States<'_>) -> Option<InboxEvent> {
        let offered = self.path.iter().map(|active| active.skipped_serial).min()?;
        cx.events_after(self.event_serial.max(offered)).iter().copied().find(|delivery| {
            let listening =
                self.path.iter().filter(|active| active.skipped_serial < delivery.serial);
            let mut transitions = listening.flat_map(|active| &view[active.state].transitions);
            transitions.any(|transition| listens_for(cx.pack, transition, delivery.event))
        })
    }

    /// Calls `work` with a buffer for the selected path, and blames the leaf if the fuel runs out.
    fn with_selection(
        &mut self,
        cx: &mut RunContext<'_>,
        view: &States<'_>,
        work: impl FnOnce(&mut Self, &mut RunContext<'_>, &mut Vec<NodeIndex>) -> Status,
    ) -> Status {
        let mut selected = std::mem::take(&mut cx.world.scratch.selected);
        let status = work(self, cx, &mut selected);
        cx.world.scratch.selected = selected;
        cx.blame_stall(0, || {
            view.node_ref(self.path.last().map_or(NodeIndex::ROOT, |leaf| leaf.state))
        });
        status
    }

    /// Returns the level of the completed state nearest the root, and whether it succeeded.
    fn completion(&self, view: &States<'_>) -> Option<(usize, bool)> {
        let (mut has_action, mut has_work) = (false, false);
        for (level, active) in self.path.iter().enumerate().filter(|(_, active)| !active.is_handled)
        {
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
    fn try_tick_and_events(
        &mut self,
        mut triggers: TriggerSet,
        cx: &mut RunContext<'_>,
        view: &States<'_>,
        frame: &mut Frame,
        selected: &mut Vec<NodeIndex>,
    ) -> Option<FiredTransition> {
        loop {
            if let Some(fired) = self.try_triggers(triggers, cx, view, frame, selected) {
                return Some(fired);
            }
            let skipped = triggers.event.filter(|_| !cx.is_stalled())?.serial;
            for active in &mut self.path {
                active.skipped_serial = active.skipped_serial.max(skipped);
            }
            triggers = TriggerSet { event: Some(self.next_event(cx, view)?), includes_tick: false };
        }
    }

    /// Tries transitions from leaf to root. The first possible one of the highest priority wins.
    fn try_triggers(
        &mut self,
        triggers: TriggerSet,
        cx: &mut RunContext<'_>,
        view: &States<'_>,
        frame: &mut Frame,
        selected: &mut Vec<NodeIndex>,
    ) -> Option<FiredTransition> {
        let listed = self.path.iter().flat_map(|active| &view[active.state].transitions);
        let ranks = (listed.filter(|transition| !transition.on.is_completion()))
            .fold(0_u8, |ranks, transition| ranks | 1 << transition.priority.rank());
        let mut winner = None;
        for rank in (0..u8::BITS as u8).rev().filter(|rank| ranks & 1 << rank != 0) {
            for level in (0..self.path.len()).rev() {
                for (index, transition) in
                    view[self.path[level].state].transitions.iter().enumerate()
                {
                    let delivery = triggers.event.filter(|it| {
                        it.serial > self.path[level].skipped_serial
                            && listens_for(cx.pack, transition, it.event)
                    });
                    if transition.on.is_completion()
                        || transition.priority.rank() != rank
                        || (delivery.is_none() && !triggers.includes_tick)
                    {
                        continue;
                    }
                    let event = delivery.map(|delivery| delivery.event);
                    let passes = |cx: &mut RunContext<'_>, frame: &mut Frame| {
                        check_trigger(cx, transition, event, frame)
                    };
                    let is_delayed = self.find_delay((level, index)).is_some();
                    if winner.is_none() {
                        let attempt =
                            self.try_transition((level, index), passes, cx, view, frame, selected);
                        if let Attempt::Fires(change) = attempt {
                            let consumed_serial =
                                delivery.filter(|_| !is_delayed).map(|it| it.serial);
                            winner =
                                Some((FiredTransition { change, consumed_serial }, frame.event));
                        }
                        continue;
                    }
                    // Start the delay anyway: the state may stay, and the event will not recur.
                    if transition.delay_seconds > 0.0 && !is_delayed && passes(cx, frame).is_ok() {
                        self.start_delay((level, index), transition, cx, frame);
                    }
                    record_transition(
                        cx,
                        view,
                        self.path[level].state,
                        transition,
                        TransitionResult::Superseded,
                    );
                }
            }
        }
        let (fired, event) = winner?;
        frame.event = event;
        Some(fired)
    }

    /// Tries transitions from the completed state up. If none fires, it selects from the root.
    fn try_completion(
        &mut self,
        (completed, succeeded): (usize, bool),
        cx: &mut RunContext<'_>,
        view: &States<'_>,
        frame: &mut Frame,
        selected: &mut Vec<NodeIndex>,
    ) -> Option<StateChange> {
        let result = if succeeded { Trigger::Succeeded } else { Trigger::Failed };
        for level in (0..=completed).rev() {
            for (index, transition) in view[self.path[level].state].transitions.iter().enumerate() {
                if transition.on != Trigger::Completed && transition.on != result {
                    if transition.on.is_completion() {
                        record_transition(
                            cx,
                            view,
                            self.path[level].state,
                            transition,
                            TransitionResult::WrongResult,
                        );
                    }
                    continue;
                }
                let passes = |cx: &mut RunContext<'_>, frame: &mut Frame| {
                    check_condition(cx, transition, frame)
                };
                match self.try_transition((level, index), passes, cx, view, frame, selected) {
                    Attempt::Skipped => {}
                    Attempt::Delayed => return None,
                    Attempt::Fires(next) => {
                        self.path[completed].is_handled = true;
                        return Some(next);
                    }
                }
            }
        }
        Some(self.select_from_root(cx, view, frame, selected))
    }

    fn try_transition(
        &mut self,
        at: (usize, usize),
        passes: impl FnOnce(&mut RunContext<'_>, &mut Frame) -> Result<(), TransitionResult>,
        cx: &mut RunContext<'_>,
        view: &States<'_>,
        frame: &mut Frame,
        selected: &mut Vec<NodeIndex>,
    ) -> Attempt {
        let owner = self.path[at.0].state;
        let transition = &view[owner].transitions[at.1];
        if self.find_delay(at).is_none() {
            if let Err(passage) = passes(cx, frame) {
                record_transition(cx, view, owner, transition, passage);
                return Attempt::Skipped;
            } else if transition.delay_seconds > 0.0 {
                self.start_delay(at, transition, cx, frame);
            }
        }
        if let Some(position) = self.find_delay(at) {
            let DelayedTransition { due, remainder, .. } = self.delays[position];
            if !cx.poll_deadline(Deadline::new(due, remainder)) {
                record_transition(cx, view, owner, transition, TransitionResult::Delayed(due));
                return Attempt::Delayed;
            }
            frame.event = self.delays.remove(position).event;
        }

        let siblings = view[owner].parent.map_or(&[][..], |parent| &view[parent].children);
        let mut later = siblings.iter().copied().skip_while(|&state| state != owner).skip(1);
        let mut switch = |target: NodeIndex| self.select_state(target, cx, view, frame, selected);
        let next = match transition.to {
            Destination::Succeed => Some(StateChange::End(Status::Succeeded)),
            Destination::Fail => Some(StateChange::End(Status::Failed)),
            Destination::State(target) => switch(target),
            Destination::Next => later.next().and_then(switch),
            Destination::NextSelectable => later.find_map(switch),
        };
        record_transition(
            cx,
            view,
            owner,
            transition,
            next.map_or(TransitionResult::NoEnterableState, |_| TransitionResult::Taken),
        );
        next.map_or(Attempt::Skipped, Attempt::Fires)
    }

    fn find_delay(&self, at: (usize, usize)) -> Option<usize> {
        self.delays.iter().position(|delay| (delay.level, delay.transition) == at)
    }

    fn start_delay(
        &mut self,
        at: (usize, usize),
        def: &TransitionDef,
        cx: &RunContext<'_>,
        frame: &Frame,
    ) {
        let Deadline { tick: due, remainder } = cx.deadline(def.delay_seconds);
        let (level, transition) = at;
        self.delays.push(DelayedTransition {
            level,
            transition,
            due,
            remainder,
            event: frame.event,
        });
    }

    fn select_from_root(
        &self,
        cx: &mut RunContext<'_>,
        view: &States<'_>,
        frame: &Frame,
        selected: &mut Vec<NodeIndex>,
    ) -> StateChange {
        self.select_state(NodeIndex::ROOT, cx, view, frame, selected).unwrap_or_else(|| {
            cx.record_node(
                view,
                NodeIndex::ROOT,
                DecisionResult::Failed(Failure::NoEnterableState),
            );
            StateChange::End(Status::Failed)
        })
    }

    fn select_state(
        &self,
        target: NodeIndex,
        cx: &mut RunContext<'_>,
        view: &States<'_>,
        frame: &Frame,
        selected: &mut Vec<NodeIndex>,
    ) -> Option<StateChange> {
        let is_active = |state: NodeIndex| self.path.iter().any(|active| active.state == state);
        select(cx, view, frame, target, is_active, selected).then(|| {
            let shared = self.path.iter().zip(selected.iter());
            let kept =
                shared.take_while(|&(active, &state)| active.state == state && state != target);
            StateChange::Switch { kept: kept.count() }
        })
    }

    fn apply_change(
        &mut self,
        next: StateChange,
        cx: &mut RunContext<'_>,
        view: &States<'_>,
        frame: &mut Frame,
        selected: &[NodeIndex],
    ) -> Status {
        let kept = match next {
            StateChange::End(status) => return status,
            StateChange::Switch { kept } => kept,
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
        cx: &mut RunContext<'_>,
        view: &States<'_>,
        frame: &mut Frame,
    ) -> bool {
        let state = &view[index];
        let first_action = self.actions.len();
        self.path.push(ActiveState {
            state: index,
            first_action,
            is_handled: false,
            skipped_serial: 0,
        });
        cx.cancel_locks += u32::from(state.is_uncancellable);
        cx.report(|| OrderChange::Entered(view.node_ref(index)));
        cx.record_node(view, index, DecisionResult::Entered);
        let mut has_failed = false;
        for (position, call) in state.actions.iter().enumerate() {
            let site = || view.site(index, NodeField::Action(position));
            let progress = if has_failed {
                ActionRun::FAILED
            } else {
                ActionRun::start_at(cx, call, frame, site)
            };
            has_failed |= progress.status() == Status::Failed && !call.is_background;
            self.actions.push(progress);
        }
        !has_failed
    }

    /// Exits states from the leaf up, until `kept` remain.
    pub fn exit_to(
        &mut self,
        cx: &mut RunContext<'_>,
        view: &States<'_>,
        kept: usize,
        reason: ExitReason,
    ) {
        for active in self.path.drain(kept..).rev() {
            for mut progress in self.actions.drain(active.first_action..).rev() {
                progress.halt(cx, reason);
            }
            cx.report(|| OrderChange::Exited(view.node_ref(active.state)));
            cx.record_node(view, active.state, DecisionResult::Halted);
            if view[active.state].is_uncancellable {
                cx.release_cancel_lock();
            }
        }
        self.delays.retain(|delay| delay.level < kept);
    }

    pub fn validate(&self, pack: &Pack, states: &[StateDef]) -> Result<(), InvalidState> {
        let (mut parent, mut actions) = (None, 0);
        for active in &self.path {
            let state = states.get(active.state.position()).filter(|state| state.parent == parent);
            ensure(state.is_some(), "active states are no path of their tree")?;
            ensure(active.first_action == actions, "actions do not fit their states")?;
            actions += state.map_or(0, |state| state.actions.len());
            parent = Some(active.state);
        }
        ensure(self.actions.len() == actions, "actions do not fit their states")?;
        let is_known = |delay: &DelayedTransition| {
            let state = self.path.get(delay.level).map(|active| &states[active.state.position()]);
            state.is_some_and(|state| delay.transition < state.transitions.len())
        };
        ensure(self.delays.iter().all(is_known), "a delayed transition is unknown")?;
        self.actions.iter().try_for_each(|progress| progress.validate(pack))
    }

    pub fn active(&self) -> impl Iterator<Item = (NodeIndex, &[ActionRun])> {
        self.path.iter().enumerate().map(|(level, active)| {
            let end = self.path.get(level + 1).map_or(self.actions.len(), |next| next.first_action);
            (active.state, &self.actions[active.first_action..end])
        })
    }
}
