//! A state tree in progress: the active path, completion and transitions.

mod transitions;

use smallvec::SmallVec;

use super::RunContext;
use super::action::ActionRun;
use super::timer::Remainder;
use super::tree::TreeView;
use crate::model::{Completes, Trigger};
use crate::runtime::decision::{DecisionResult, Failure, NodeField};
use crate::runtime::eval::Frame;
use crate::runtime::facts::InboxEvent;
use crate::runtime::index::{Idx, NodeIndex};
use crate::runtime::program::{StateDef, TransitionDef};
use crate::runtime::validate::{InvalidState, ensure};
use crate::runtime::{ExitReason, Pack, Status, Tick, TreeEvent};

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
