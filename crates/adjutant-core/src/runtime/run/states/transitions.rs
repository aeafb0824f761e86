//! Finding the transitions of a state tree that fire in a tick.

use super::{ActiveState, DelayedTransition, StateChange, StateTicker, listens_for};
use crate::model::{Destination, Trigger, limits};
use crate::runtime::decision::{DecisionResult, NodeField, TransitionResult};
use crate::runtime::facts::InboxEvent;
use crate::runtime::index::NodeIndex;
use crate::runtime::program::TransitionDef;
use crate::runtime::run::timer::{Deadline, MAX_WAITS_PER_TICK};
use crate::runtime::run::tree::{rerun_evaluators, run_evaluators};
use crate::runtime::{Status, TreeEvent};

/// Without a limit, states that complete immediately could transition to each other for ever.
const MAX_TRANSITION_CHAIN: usize = 5;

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

impl StateTicker<'_, '_> {
    pub(super) fn run_transitions(&mut self) -> Status {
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
}
