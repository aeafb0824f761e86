//! A state tree in progress: the active path, completion and transitions.

use smallvec::SmallVec;

use super::RunContext;
use super::action::ActionRun;
use super::timer::{Deadline, MAX_WAITS_PER_TICK, Remainder};
use super::tree::{TreeView, rerun_evaluators, run_evaluators};
use crate::model::{Completes, Destination, Trigger, limits};
use crate::runtime::decision::{DecisionResult, Failure, NodeField, TransitionResult};
use crate::runtime::eval::Frame;
use crate::runtime::facts::InboxEvent;
use crate::runtime::index::{Idx, NodeIndex};
use crate::runtime::program::{StateDef, TransitionDef};
use crate::runtime::validate::{InvalidState, ensure};
use crate::runtime::{ExitReason, Pack, Status, Tick, TreeEvent};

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

/// The state that is borrowed for one tick of one tree.
pub struct StateTicker<'t, 'a> {
    pub(super) run: &'t mut StateRun,
    pub(super) cx: &'t mut RunContext<'a>,
    pub(super) view: &'t States<'t>,
    pub(super) frame: &'t mut Frame,
    /// The path that was last selected, from the root.
    pub(super) selected: Vec<NodeIndex>,
}

impl StateRun {
    pub fn new(event_serial: u64) -> Self {
        Self { path: SmallVec::new(), actions: SmallVec::new(), delays: Vec::new(), event_serial }
    }

    /// Returns the oldest event that an active state listens for, and has not skipped.
    fn next_event(&self, cx: &RunContext<'_>, view: &States<'_>) -> Option<InboxEvent> {
        cx.events_after(self.event_serial).first()?;
        let offered = self.path.iter().map(|active| active.skipped_serial).min()?;
        cx.events_after(self.event_serial.max(offered)).iter().copied().find(|entry| {
            let listening = self.path.iter().filter(|active| active.skipped_serial < entry.serial);
            let mut transitions = listening.flat_map(|active| &view[active.state].transitions);
            transitions.any(|transition| listens_for(cx.pack, transition, entry.event))
        })
    }

    /// Returns the level of the completed state nearest the root, and whether it succeeded.
    fn completion(&self, view: &States<'_>) -> Option<(usize, bool)> {
        let (mut has_action, mut has_work) = (false, false);
        for (level, active) in self.path.iter().enumerate().filter(|(_, it)| !it.is_handled) {
            let state = &view[active.state];
            has_action |= !state.actions.is_empty();
            let actions = state.actions.iter().zip(&self.actions[active.first_action..]);
            // For the instant actions, and then the lasting: how many there are, and have succeeded.
            let mut tallies = [(0, 0); 2];
            for (call, action) in actions.filter(|(call, _)| !call.is_background) {
                let status = action.status();
                if status == Status::Failed {
                    return Some((level, false));
                }
                let (count, done) = &mut tallies[usize::from(call.is_lasting)];
                (*count, *done) = (*count + 1, *done + usize::from(status == Status::Succeeded));
            }
            let has_lasting = tallies[1].0 > 0_usize;
            // A parent's instant actions only prepare for its children.
            if !has_lasting && level + 1 < self.path.len() {
                has_work |= state.actions.iter().any(|call| call.is_background);
                continue;
            }
            has_work |= !state.actions.is_empty();
            let (count, done) = tallies[usize::from(has_lasting)];
            let is_complete = done > 0 && (state.completes == Completes::Any || done == count);
            if is_complete {
                return Some((level, true));
            }
        }
        let leaf = self.path.len().checked_sub(1).filter(|_| !has_work)?;
        // An empty leaf that waits for a trigger must not make its parent's actions repeat.
        let mut transitions = view[self.path[leaf].state].transitions.iter();
        (!has_action || transitions.all(|it| it.on.is_completion())).then_some((leaf, true))
    }

    fn find_delay(&self, at: (usize, usize)) -> Option<usize> {
        self.delays.iter().position(|delay| (delay.level, delay.transition) == at)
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
            for mut action in self.actions.drain(active.first_action..).rev() {
                action.halt(cx, reason);
            }
            cx.report_state(view.node_ref(active.state), false);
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
        self.actions.iter().try_for_each(|action| action.validate(pack))
    }

    pub fn active(&self) -> impl Iterator<Item = (NodeIndex, &[ActionRun])> {
        self.path.iter().enumerate().map(|(level, active)| {
            let end = self.path.get(level + 1).map_or(self.actions.len(), |next| next.first_action);
            (active.state, &self.actions[active.first_action..end])
        })
    }
}

impl<'t, 'a> StateTicker<'t, 'a> {
    pub fn new(
        run: &'t mut StateRun,
        cx: &'t mut RunContext<'a>,
        view: &'t States<'t>,
        frame: &'t mut Frame,
    ) -> Self {
        Self { run, cx, view, frame, selected: Vec::new() }
    }

    pub fn start(&mut self) -> Status {
        self.with_selection(Self::enter_first_states)
    }

    pub fn tick(&mut self) -> Status {
        for active in &self.run.path {
            let calls = &self.view[active.state].actions;
            let actions = self.run.actions[active.first_action..].iter_mut().zip(calls);
            for (index, (action, call)) in actions.enumerate() {
                let site = || self.view.site(active.state, NodeField::Action(index));
                action.poll_at(self.cx, call, self.frame, site);
            }
        }
        self.with_selection(Self::run_transitions)
    }

    /// Calls `work` with a buffer for the selected path, and blames the leaf if the fuel runs out.
    fn with_selection(&mut self, work: impl FnOnce(&mut Self) -> Status) -> Status {
        self.selected = std::mem::take(&mut self.cx.world.scratch.selected);
        let status = work(self);
        self.cx.world.scratch.selected = std::mem::take(&mut self.selected);
        let leaf = || self.run.path.last().map_or(NodeIndex::ROOT, |leaf| leaf.state);
        self.cx.blame_stall(0, || self.view.node_ref(leaf()));
        status
    }

    fn enter_first_states(&mut self) -> Status {
        let first = self.select_from_root();
        if matches!(first, StateChange::Switch { .. }) {
            self.cx.preempt();
        }
        let was_preempting = std::mem::replace(&mut self.cx.is_preempting, false);
        let status = self.apply_change(first);
        self.cx.is_preempting = was_preempting;
        // A tree that fails to start may be retried each tick, and would defer events for ever.
        if status == Status::Running {
            self.cx.defer_events_after(self.run.event_serial);
        }
        status
    }

    fn run_transitions(&mut self) -> Status {
        let view = self.view;
        let rng = run_evaluators(self.cx, view.def, self.frame);
        // Each event begins a new chain of transitions.
        let mut chained = 0;
        let mut events_taken = 0;
        let mut status = Status::Running;
        while status == Status::Running && !self.cx.is_stalled() {
            let completion = self.run.completion(view);
            let is_first = chained + events_taken == 0;
            // Only an event, or a state that completes at once, leads to a further transition.
            let includes_tick =
                chained < MAX_TRANSITION_CHAIN && (is_first || completion.is_some());
            let may_take_event = events_taken < limits::EVENTS_PER_TICK;
            let event = self.run.next_event(self.cx, view).filter(|_| may_take_event);
            if !is_first {
                if self.cx.has_yielded || (!includes_tick && event.is_none()) {
                    break;
                }
                rerun_evaluators(self.cx, view.def, self.frame, &rng);
            }
            let completion = completion.filter(|_| includes_tick);
            if let Some((level, succeeded)) = completion {
                let state = self.run.path[level].state;
                self.cx.record_node(view, state, DecisionResult::Finished(succeeded));
            }
            let triggers = TriggerSet { event, includes_tick };
            let fired = self.try_tick_and_events(triggers).or_else(|| {
                let change = self.try_completion(completion?)?;
                Some(FiredTransition { change, consumed_serial: None })
            });
            let Some(FiredTransition { change, consumed_serial }) = fired else { break };
            if let Some(serial) = consumed_serial {
                self.run.event_serial = serial;
                chained = 0;
                events_taken += 1;
                self.cx.event_cursor.skip_to(serial);
            }
            let began = self.cx.clock;
            status = self.apply_change(change);
            let clock = self.cx.clock;
            // A wait that ends within the tick also begins a chain, or a loop of waits would lag.
            let has_waited = clock.timers_ended > began.timers_ended
                && clock.remainder != began.remainder
                && clock.timers_ended < MAX_WAITS_PER_TICK;
            chained = if has_waited { 1 } else { chained + 1 };
        }
        let has_ended = status != Status::Running;
        if events_taken == limits::EVENTS_PER_TICK || (events_taken > 0 && has_ended) {
            self.cx.defer_events_after(self.run.event_serial);
        } else {
            self.run.event_serial = self.cx.world.events_sent;
        }
        status
    }

    /// Offers the waiting events in order, until a transition fires.
    fn try_tick_and_events(&mut self, mut triggers: TriggerSet) -> Option<FiredTransition> {
        loop {
            if let Some(fired) = self.try_triggers(triggers) {
                return Some(fired);
            }
            let skipped = triggers.event.filter(|_| !self.cx.is_stalled())?.serial;
            for active in &mut self.run.path {
                active.skipped_serial = active.skipped_serial.max(skipped);
            }
            let event = self.run.next_event(self.cx, self.view)?;
            triggers = TriggerSet { event: Some(event), includes_tick: false };
        }
    }

    /// Tries transitions from leaf to root. The first possible one of the highest priority wins.
    fn try_triggers(&mut self, triggers: TriggerSet) -> Option<FiredTransition> {
        let view = self.view;
        let mut ranks = self.run.path.iter().fold(0, |all, it| all | view[it.state].trigger_ranks);
        let mut winner = None;
        while let Some(rank) = ranks.checked_ilog2().map(|rank| rank as u8) {
            ranks ^= 1 << rank;
            for level in (0..self.run.path.len()).rev() {
                let ActiveState { state, skipped_serial, .. } = self.run.path[level];
                for (index, transition) in view[state].transitions.iter().enumerate() {
                    if transition.on.is_completion() || transition.priority.rank() != rank {
                        continue;
                    }
                    let entry = triggers.event.filter(|it| {
                        it.serial > skipped_serial
                            && listens_for(self.cx.pack, transition, it.event)
                    });
                    if entry.is_none() && !triggers.includes_tick {
                        continue;
                    }
                    let event = entry.map(|entry| entry.event);
                    let is_delayed = self.run.find_delay((level, index)).is_some();
                    if winner.is_none() {
                        if let Attempt::Fires(change) = self.try_transition((level, index), event) {
                            let consumed_serial = entry.filter(|_| !is_delayed).map(|it| it.serial);
                            let fired = FiredTransition { change, consumed_serial };
                            winner = Some((fired, self.frame.event));
                        }
                        continue;
                    }
                    // Start the delay anyway: the state may stay, and the event will not recur.
                    let needs_delay = transition.delay_seconds > 0.0 && !is_delayed;
                    if needs_delay && self.check(transition, event).is_ok() {
                        self.start_delay((level, index), transition.delay_seconds);
                    }
                    self.record(state, transition, TransitionResult::Superseded);
                }
            }
        }
        let (fired, event) = winner?;
        self.frame.event = event;
        Some(fired)
    }

    /// Tries transitions from the completed state up. If none fires, it selects from the root.
    fn try_completion(&mut self, (completed, succeeded): (usize, bool)) -> Option<StateChange> {
        let result = if succeeded { Trigger::Succeeded } else { Trigger::Failed };
        for level in (0..=completed).rev() {
            let state = self.run.path[level].state;
            for (index, transition) in self.view[state].transitions.iter().enumerate() {
                if transition.on != Trigger::Completed && transition.on != result {
                    if transition.on.is_completion() {
                        self.record(state, transition, TransitionResult::WrongResult);
                    }
                    continue;
                }
                match self.try_transition((level, index), None) {
                    Attempt::Skipped => {}
                    Attempt::Delayed => return None,
                    Attempt::Fires(change) => {
                        self.run.path[completed].is_handled = true;
                        return Some(change);
                    }
                }
            }
        }
        Some(self.select_from_root())
    }

    /// `at` is the level of the transition's state, and the transition's index in that state.
    fn try_transition(&mut self, at: (usize, usize), event: Option<TreeEvent>) -> Attempt {
        let (view, owner) = (self.view, self.run.path[at.0].state);
        let transition = &view[owner].transitions[at.1];
        if self.run.find_delay(at).is_none() {
            if let Err(result) = self.check(transition, event) {
                self.record(owner, transition, result);
                return Attempt::Skipped;
            } else if transition.delay_seconds > 0.0 {
                self.start_delay(at, transition.delay_seconds);
            }
        }
        if let Some(position) = self.run.find_delay(at) {
            let DelayedTransition { due, remainder, .. } = self.run.delays[position];
            if !self.cx.poll_deadline(Deadline::new(due, remainder)) {
                self.record(owner, transition, TransitionResult::Delayed(due));
                return Attempt::Delayed;
            }
            self.frame.event = self.run.delays.remove(position).event;
        }

        let siblings = view[owner].parent.map_or(&[][..], |parent| &view[parent].children);
        let mut later = siblings.iter().copied().skip_while(|&state| state != owner).skip(1);
        let change = match transition.to {
            Destination::Succeed => Some(StateChange::End(Status::Succeeded)),
            Destination::Fail => Some(StateChange::End(Status::Failed)),
            Destination::State(target) => self.select_state(target),
            Destination::Next => later.next().and_then(|state| self.select_state(state)),
            Destination::NextSelectable => later.find_map(|state| self.select_state(state)),
        };
        let result = change.map_or(TransitionResult::NoEnterableState, |_| TransitionResult::Taken);
        self.record(owner, transition, result);
        change.map_or(Attempt::Skipped, Attempt::Fires)
    }

    /// Checks a transition's condition. `event` must be one that it listens for, and is left in the
    /// frame if the check passes.
    fn check(
        &mut self,
        transition: &TransitionDef,
        event: Option<TreeEvent>,
    ) -> Result<(), TransitionResult> {
        let earlier = self.frame.event;
        if let Trigger::Event(_) = transition.on {
            self.frame.event = Some(event.ok_or(TransitionResult::NoEvent)?);
        }
        if !self.cx.eval(self.frame).holds(&transition.when) {
            self.frame.event = earlier;
            return Err(TransitionResult::ConditionFalse);
        }
        Ok(())
    }

    fn record(&mut self, owner: NodeIndex, transition: &TransitionDef, result: TransitionResult) {
        let site = || self.view.site(owner, NodeField::Transition(transition.position));
        self.cx.record(Some(&transition.when), || (site(), DecisionResult::Transition(result)));
    }

    fn start_delay(&mut self, (level, transition): (usize, usize), seconds: f64) {
        let Deadline { tick: due, remainder } = self.cx.deadline(seconds);
        let event = self.frame.event;
        self.run.delays.push(DelayedTransition { level, transition, due, remainder, event });
    }

    fn select_from_root(&mut self) -> StateChange {
        self.select_state(NodeIndex::ROOT).unwrap_or_else(|| {
            let failed = DecisionResult::Failed(Failure::NoEnterableState);
            self.cx.record_node(self.view, NodeIndex::ROOT, failed);
            StateChange::End(Status::Failed)
        })
    }

    fn select_state(&mut self, target: NodeIndex) -> Option<StateChange> {
        self.select(target).then(|| {
            let shared = self.run.path.iter().zip(&self.selected);
            let kept = shared.take_while(|&(it, &state)| it.state == state && state != target);
            StateChange::Switch { kept: kept.count() }
        })
    }

    fn apply_change(&mut self, change: StateChange) -> Status {
        let kept = match change {
            StateChange::End(status) => return status,
            StateChange::Switch { kept } => kept,
        };
        self.run.exit_to(self.cx, self.view, kept, ExitReason::Interrupted);
        // A delayed completion belongs to the path that has just been left.
        let StateRun { path, delays, .. } = &mut *self.run;
        delays.retain(|delay| {
            !self.view[path[delay.level].state].transitions[delay.transition].on.is_completion()
        });
        for level in kept..self.selected.len() {
            if self.cx.has_yielded || self.cx.is_stalled() || !self.enter(self.selected[level]) {
                break;
            }
        }
        Status::Running
    }

    /// Enters a state, and returns `false` if an action failed. Later actions are then not started.
    fn enter(&mut self, state: NodeIndex) -> bool {
        let Self { run, cx, view, frame, .. } = self;
        let first_action = run.actions.len();
        run.path.push(ActiveState { state, first_action, is_handled: false, skipped_serial: 0 });
        cx.cancel_locks += u32::from(view[state].is_uncancellable);
        cx.report_state(view.node_ref(state), true);
        cx.record_node(view, state, DecisionResult::Entered);
        let mut has_failed = false;
        for (position, call) in view[state].actions.iter().enumerate() {
            let site = || view.site(state, NodeField::Action(position));
            let action = if has_failed {
                ActionRun::FAILED
            } else {
                ActionRun::start_at(cx, call, frame, site)
            };
            has_failed |= action.status() == Status::Failed && !call.is_background;
            run.actions.push(action);
        }
        !has_failed
    }
}

fn listens_for(pack: &Pack, transition: &TransitionDef, event: TreeEvent) -> bool {
    let lineage = pack.tags.get(event.tag).map_or(&[][..], |tag| &tag.lineage);
    matches!(transition.on, Trigger::Event(tag) if lineage.contains(&tag))
}
