//! Each actor's orders and states as spans of time, built from the log.

use std::collections::{BTreeMap, VecDeque};

use adjutant_core::colony::{ClaimChange, Record};
use adjutant_core::runtime::{
    ActorId, CommandIndex, Event, EventKind, NodeRef, OrderChange, OrderId, Outcome, Runner,
    TaskTypeIndex, Tick,
};

use super::{Log, Serial, StateSpans};
use crate::{Topic, WorldView};

#[derive(Default)]
pub struct Lanes {
    lanes: BTreeMap<ActorId, Lane>,
    next_serial: Serial,
    truncations: u64,
}

#[derive(Default)]
pub struct Lane {
    /// The orders that ran. Spans do not overlap.
    pub spans: VecDeque<Span>,
    /// The orders that were rejected, and the instant ones.
    pub marks: VecDeque<(Tick, Serial)>,
    /// What it sensed, the noises that it made and the events that it sent.
    pub signals: VecDeque<(Tick, Serial)>,
    pub default_states: StateSpans,
    pub brain_states: StateSpans,
    /// The claim that the unit's next order event belongs to.
    pending_claim: Option<(TaskTypeIndex, Serial)>,
    /// The claims of orders that have not started.
    queued_claims: BTreeMap<OrderId, (TaskTypeIndex, Serial)>,
}

/// The time during which an order ran.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub from: Tick,
    /// The end's moment, outcome and log entry. An order that was displaced has no outcome.
    pub end: Option<(Tick, Option<Outcome>, Serial)>,
    pub command: CommandIndex,
    pub task_type: Option<TaskTypeIndex>,
    /// The log entry of its claim, or else of its start, unless it began before the log.
    pub cause: Option<Serial>,
    order: OrderId,
}

impl Lanes {
    /// Opens a span for whatever each actor is doing in a world whose past is unknown.
    pub fn starting_from(world: &dyn WorldView) -> Self {
        let (runtime, from) = (world.runtime(), world.now());
        let lane_of = |actor: ActorId| {
            let states = |nodes: Vec<NodeRef>| StateSpans::starting_in(nodes, runtime.pack(), from);
            let brain_states = states(runtime.brain_nodes(actor));
            let mut lane = Lane { brain_states, ..Lane::default() };
            match runtime.current_order(actor) {
                Some(_) if runtime.is_blocked(actor) => {}
                Some(held) => lane.spans.push_back(Span {
                    from,
                    end: None,
                    command: held.order.command,
                    task_type: world.board().claim_of(actor).map(|it| it.task_type),
                    cause: None,
                    order: held.id,
                }),
                None => lane.default_states = states(runtime.active_nodes(actor)),
            }
            lane.forget_before(Serial::default()).then_some((actor, lane))
        };
        Self { lanes: runtime.actors().filter_map(lane_of).collect(), ..Self::default() }
    }

    pub fn get(&self, unit: ActorId) -> Option<&Lane> {
        self.lanes.get(&unit)
    }

    pub fn units(&self) -> impl Iterator<Item = ActorId> {
        self.lanes.keys().copied()
    }

    pub fn catch_up(&mut self, log: &Log) {
        if self.truncations != log.truncations() {
            *self = Self { truncations: log.truncations(), ..Self::default() };
        }
        for (serial, entry) in log.range(self.next_serial..log.end()) {
            self.add_record(serial, entry.moment, &entry.record);
        }
        self.next_serial = log.end();
        if log.start() > Serial::default() {
            self.lanes.retain(|_, lane| lane.forget_before(log.start()));
        }
    }

    fn add_record(&mut self, serial: Serial, moment: Tick, record: &Record) {
        use OrderChange::*;
        let event = match record {
            Record::Runtime(event) => event,
            Record::Board(event) => {
                let lane = self.lanes.entry(event.worker).or_default();
                let is_claim = matches!(event.change, ClaimChange::Claimed { .. });
                lane.pending_claim = is_claim.then_some((event.task.task_type, serial));
                return;
            }
        };
        let &EventKind::Order { order, command, ref change } = &event.kind else {
            return self.add_other_event(serial, moment, event);
        };
        let lane = self.lanes.entry(event.actor).or_default();
        lane.queued_claims.extend(lane.pending_claim.take().map(|claim| (order, claim)));
        let claim =
            (change.is_last() || *change == Started).then(|| lane.queued_claims.remove(&order));
        let open = lane.spans.back_mut().filter(|span| span.end.is_none());
        let end = |outcome: Option<Outcome>| Some((moment, outcome, serial));
        match (change, open) {
            (&Ended(outcome), Some(span)) if span.order == order => span.end = end(Some(outcome)),
            (Displaced, Some(span)) => span.end = end(None),
            (Blocked(_), Some(span)) if span.order == order => span.end = end(None),
            (Dropped(_), Some(span)) if span.order == order => {
                span.end = end(Some(Outcome::Cancelled))
            }
            (Started, None) => {
                let (task_type, claim) = claim.flatten().unzip();
                let cause = claim.or(Some(serial));
                let span = Span { from: moment, end: None, command, task_type, cause, order };
                lane.spans.push_back(span);
            }
            // An instant order ran beside the current one.
            (Ended(_), _) => lane.marks.push_back((moment, serial)),
            _ if Topic::of(record).is_setback() => lane.marks.push_back((moment, serial)),
            _ => {}
        }
    }

    fn add_other_event(&mut self, serial: Serial, moment: Tick, event: &Event) {
        match &event.kind {
            EventKind::StateChanged { runner, state, is_entered } => {
                let lane = self.lanes.entry(event.actor).or_default();
                let is_brain = *runner == Runner::Brain;
                let states =
                    if is_brain { &mut lane.brain_states } else { &mut lane.default_states };
                states.add(serial, moment, state, *is_entered);
            }
            EventKind::Sensed { .. } | EventKind::Noise { .. } | EventKind::Sent { .. } => {
                self.lanes.entry(event.actor).or_default().signals.push_back((moment, serial));
            }
            _ => {}
        }
    }
}

impl Lane {
    /// Drops what ended before `start`, and returns whether anything is left.
    fn forget_before(&mut self, start: Serial) -> bool {
        let has_ended = |span: &mut Span| span.end.is_some_and(|(.., end)| end < start);
        while self.spans.pop_front_if(has_ended).is_some() {}
        let mut has_more = !self.spans.is_empty();
        for marks in [&mut self.marks, &mut self.signals] {
            while marks.pop_front_if(|(_, serial)| *serial < start).is_some() {}
            has_more |= !marks.is_empty();
        }
        for states in [&mut self.default_states, &mut self.brain_states] {
            states.forget_before(start);
            has_more |= !states.spans.is_empty();
        }
        has_more
    }
}
