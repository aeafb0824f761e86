//! Explains why an order was rejected, changed state, ended or was interrupted.

use adjutant_core::colony::Record;
use adjutant_core::model::Place;
use adjutant_core::runtime::decision::{
    CommandField, DecisionResult, NodeField, Site, TransitionResult,
};
use adjutant_core::runtime::{
    CommandIndex, Event, EventKind, NodeRef, OrderChange, OrderId, Outcome, Reason, Ticks,
};
use adjutant_sandbox::history::LogEntry;
use adjutant_sandbox::{Topic, TracedDecision};

use super::{Describer, RunSnapshot, entry_causes};
use crate::editor::debugger::sites;
use crate::editor::explanation::{Cause, Polarity::Neutral};

/// The minimum time before an order's end that is searched for its cause.
const LOOKBACK_SECONDS: f64 = 10.0;
const MAX_CAUSES: usize = 12;

pub fn order_causes(
    run: &RunSnapshot,
    entry: &LogEntry,
    (order, command): (OrderId, CommandIndex),
    change: &OrderChange,
) -> Vec<Cause> {
    use OrderChange::*;
    let unit = entry.record.subject();
    let answerer = entry.record.speech().map_or(unit, |(by, _)| by);
    let lookback = run.world.pack().ticks(LOOKBACK_SECONDS).max(Ticks(1));
    let mut decisions = Vec::<TracedDecision>::new();
    let world = run.history.rerun(entry.moment, lookback, &[unit, answerer], &mut |traced| {
        let it = &traced.decision;
        let is_answer =
            it.order.is_none() && matches!(it.site, Site::Command(_, CommandField::Refusal(_)));
        // The result of a global action ends nothing.
        let is_global = matches!(it.site, Site::Node(_, NodeField::GlobalAction(_)));
        let is_change = it.result == DecisionResult::Changed;
        if (it.order == Some(order) && !is_global && !is_change) || is_answer {
            // From earlier ticks, only the decisive decisions are kept.
            if decisions.last().is_some_and(|last| last.decision.tick < it.tick) {
                decisions.retain(is_decisive);
            }
            // A failure that repeats on each iteration of a loop is listed once.
            if is_decisive(&traced) {
                decisions.retain(|old| old.decision.site != it.site || !is_decisive(old));
            }
            decisions.push(traced);
        }
    });
    let describer = Describer { world: &*world, project: &run.project };
    let mut causes = match change {
        Rejected(reason) | Dropped(reason) if *reason != Reason::Cleared => {
            return describer.rejection_causes(unit, command, reason, &decisions);
        }
        Blocked(unmet) => {
            let reason = Reason::Requirements(unmet.clone());
            return describer.rejection_causes(unit, command, &reason, &decisions);
        }
        Ended(Outcome::Cancelled) | Displaced | Dropped(_) => {
            return describer.interruption_causes(run, entry, command);
        }
        _ => {
            let last = decisions.last().map(|it| it.decision.tick);
            // After a failure, the failure is listed first, and then how it was reached.
            let leads = |it: &TracedDecision| {
                matches!(change, Exited(_) | Ended(Outcome::Failed))
                    && matches!(it.decision.result, DecisionResult::Failed(_))
            };
            decisions.sort_by_key(leads);
            let is_relevant =
                |it: &&TracedDecision| !is_routine(it) || matches!(change, Entered(_));
            let relevant = decisions.iter().rev().filter(is_relevant);
            let listed = relevant.filter_map(|it| Some((it, describer.cause(it)?)));
            let mut listed: Vec<_> = listed.take(MAX_CAUSES).collect();
            listed.sort_by_key(|(it, _)| leads(it));
            for (it, cause) in listed.iter_mut().filter(|(it, _)| Some(it.decision.tick) != last) {
                cause.text =
                    format!("At {}: {}", world.describe_time(it.decision.tick), cause.text);
            }
            listed.into_iter().map(|(_, cause)| cause).collect::<Vec<_>>()
        }
    };
    causes.reverse();
    causes.dedup();
    let stall = run.history.log().at(entry.moment).map(|(_, it)| it).find(|it| {
        matches!(it.record, Record::Runtime(Event { actor, kind: EventKind::Stalled(_), .. }) if actor == unit)
    });
    causes.extend(stall.into_iter().flat_map(|stall| entry_causes(run, stall)));
    if causes.is_empty() {
        let place = match change {
            Entered(state) | Exited(state) => describer.place_of_state(state),
            _ => Some(sites::command_field(&run.project, world.pack().command_id(command), "runs")),
        };
        let text = match change {
            Entered(_) => "It is the first state that can start.",
            Exited(_) => "It completed, or its order ended or was interrupted.",
            _ => "It reached the end of its tree or actions.",
        };
        causes.push(Cause::new(Neutral, text).link_to(place));
    }
    causes
}

/// Explains why a default command or a brain entered or left a state, by that tick's decisions.
pub fn idle_state_causes(
    run: &RunSnapshot,
    entry: &LogEntry,
    state: &NodeRef,
    is_entered: bool,
) -> Vec<Cause> {
    let mut decisions = Vec::<TracedDecision>::new();
    let world =
        run.history.rerun(entry.moment, Ticks(1), &[entry.record.subject()], &mut |traced| {
            let it = &traced.decision;
            let is_in_tree = matches!(&it.site, Site::Node(node, _) if node.tree() == state.tree());
            if is_in_tree && it.tick == entry.record.tick() && it.order.is_none() {
                decisions.push(traced);
            }
        });
    let describer = Describer { world: &*world, project: &run.project };
    let is_relevant = |it: &&TracedDecision| {
        !is_routine(it) || (is_entered && it.decision.result == DecisionResult::Condition(true))
    };
    let causes = decisions.iter().filter(is_relevant).filter_map(|it| describer.cause(it));
    let mut causes: Vec<Cause> = causes.take(MAX_CAUSES).collect();
    causes.dedup();
    if causes.is_empty() {
        let text = if is_entered {
            "It is the first state that can start."
        } else {
            "It completed, or an order began."
        };
        causes.push(Cause::new(Neutral, text).link_to(describer.place_of_state(state)));
    }
    causes
}

fn is_decisive(traced: &TracedDecision) -> bool {
    matches!(
        (&traced.decision.result, &traced.decision.site),
        (DecisionResult::Failed(_), _)
            | (_, Site::Effect { .. })
            | (DecisionResult::Condition(true), Site::Command(_, CommandField::Refusal(_)))
    )
}

/// Returns whether a decision is the same on every tick of an order that goes well.
fn is_routine(traced: &TracedDecision) -> bool {
    use CommandField::{FailsWhen, Refusal, SucceedsWhen};
    use TransitionResult::{NoEvent, Superseded, WrongResult};
    match (&traced.decision.result, &traced.decision.site) {
        (&DecisionResult::Condition(holds), Site::Command(_, SucceedsWhen | FailsWhen)) => !holds,
        (_, Site::Command(_, Refusal(_))) => true,
        (&DecisionResult::Condition(holds), _) => holds,
        (DecisionResult::Transition(NoEvent | WrongResult | Superseded), _) => true,
        (DecisionResult::Changed, _) => true,
        _ => false,
    }
}

impl Describer<'_> {
    fn place_of_state(&self, state: &NodeRef) -> Option<Place> {
        let site = Site::Node(state.clone(), NodeField::WholeNode);
        sites::field_of(&site, self.world.pack(), self.project).map(|field| field.place)
    }

    /// Lists what else happened to a unit in the tick in which its order was interrupted.
    pub(super) fn interruption_causes(
        &self,
        run: &RunSnapshot,
        entry: &LogEntry,
        command: CommandIndex,
    ) -> Vec<Cause> {
        let same_tick = run.history.log().at(entry.moment).map(|(_, it)| &it.record);
        let of_unit = same_tick.filter(|it| it.subject() == entry.record.subject());
        let others = of_unit.filter(|it| **it != entry.record && Topic::of(it) != Topic::State);
        let inputs = run.history.changes().iter().filter(|input| input.tick == entry.moment);
        let inputs = inputs.map(|input| match &input.recorded {
            Some(it) => format!("You gave the input “{}”.", it.description),
            None => "The project was edited.".to_owned(),
        });
        let others =
            others.map(|it| format!("In the same tick: {}.", self.world.describe_record(it)));
        let texts = inputs.chain(others).take(MAX_CAUSES);
        let mut causes: Vec<_> = texts.map(|text| Cause::new(Neutral, text)).collect();
        let policy =
            sites::command_field(self.project, self.world.pack().command_id(command), "policy");
        let text = "Its policy decides when it can be interrupted.";
        causes.push(Cause::new(Neutral, text).link_to(policy));
        causes
    }
}
