//! Explains why an order was rejected, changed state, ended or was interrupted.

use super::{Teller, causes_of};
use crate::colony::Record;
use crate::editor::debugger::sites;
use crate::editor::finding::{Bearing, Cause};
use crate::editor::preview::Preview;
use crate::runtime::decision::{Clause, Facet, Passage, Ruling, Site};
use crate::runtime::{
    CommandIndex, Event, EventKind, OrderChange, OrderId, Outcome, Reason, Ticks,
};
use crate::sandbox::history::Entry;
use crate::sandbox::{Ruled, Topic};

/// The minimum time before an order's end that is searched for its cause.
const LEAD_SECONDS: f64 = 10.0;
const MOST_CAUSES: usize = 12;

pub fn of_order(
    preview: &Preview,
    entry: &Entry,
    (order, command): (OrderId, CommandIndex),
    change: &OrderChange,
) -> Vec<Cause> {
    let unit = entry.record.subject();
    let answerer = entry.record.speech().map_or(unit, |(by, _)| by);
    let lead = preview.sandbox.pack().ticks(LEAD_SECONDS);
    let mut decisions = Vec::<Ruled>::new();
    let sandbox =
        preview.history.rerun(entry.moment, lead.max(Ticks(1)), &[unit, answerer], |traced| {
            let it = &traced.decision;
            let is_answer =
                it.order.is_none() && matches!(it.site, Site::Command(_, Clause::Refusal(_)));
            // The result of a global action ends nothing.
            let is_global = matches!(it.site, Site::Node(_, Facet::GlobalAction(_)));
            if (it.order == Some(order) && !is_global) || is_answer {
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
    let describer = Teller { sandbox: &sandbox, project: preview.project() };
    let mut causes = match change {
        OrderChange::Rejected(reason) | OrderChange::Dropped(reason)
            if *reason != Reason::Cleared =>
        {
            return describer.rejection(unit, command, reason, &decisions);
        }
        OrderChange::Blocked(unmet) => {
            let reason = Reason::Requirements(unmet.clone());
            return describer.rejection(unit, command, &reason, &decisions);
        }
        OrderChange::Ended(Outcome::Cancelled)
        | OrderChange::Displaced
        | OrderChange::Dropped(_) => {
            return describer.interruption(preview, entry, command);
        }
        _ => {
            let last = decisions.last().map(|it| it.decision.tick);
            // After a failure, the failure is listed first, and then how it was reached.
            let leads = |it: &Ruled| {
                matches!(change, OrderChange::Exited(_) | OrderChange::Ended(Outcome::Failed))
                    && matches!(it.decision.ruling, Ruling::Fault(_))
            };
            decisions.sort_by_key(leads);
            let is_relevant =
                |it: &&Ruled| !is_routine(it) || matches!(change, OrderChange::Entered(_));
            let listed = decisions
                .iter()
                .rev()
                .filter(is_relevant)
                .filter_map(|it| Some((it, describer.cause(it)?)));
            let mut listed: Vec<_> = listed.take(MOST_CAUSES).collect();
            listed.sort_by_key(|(it, _)| leads(it));
            let dated = listed.into_iter().map(|(it, cause)| match it.decision.tick {
                tick if Some(tick) == last => cause,
                tick => Cause {
                    words: format!("At {}: {}", sandbox.describe_time(tick), cause.words),
                    ..cause
                },
            });
            dated.collect::<Vec<_>>()
        }
    };
    causes.reverse();
    causes.dedup();
    let stall = preview.history.log().at(entry.moment).map(|(_, it)| it).find(|it| {
        matches!(it.record, Record::Runtime(Event { actor, kind: EventKind::Stalled(_), .. }) if actor == unit)
    });
    causes.extend(stall.into_iter().flat_map(|stall| causes_of(preview, stall)));
    if causes.is_empty() {
        let place =
            sites::command_field(describer.project, sandbox.pack().command_id(command), "runs");
        let words = match change {
            OrderChange::Entered(_) => "It is the first state that can start.",
            OrderChange::Exited(_) => "It completed, or its order ended or was interrupted.",
            _ => "It reached the end of its tree or actions.",
        };
        causes.push(Cause::new(Bearing::Neutral, words).at(place));
    }
    causes
}

fn is_decisive(traced: &Ruled) -> bool {
    matches!(
        (&traced.decision.ruling, &traced.decision.site),
        (Ruling::Fault(_), _)
            | (_, Site::Effect { .. })
            | (Ruling::Holds(true), Site::Command(_, Clause::Refusal(_)))
    )
}

/// Returns whether a decision is the same on every tick of an order that goes well.
fn is_routine(traced: &Ruled) -> bool {
    match (&traced.decision.ruling, &traced.decision.site) {
        (&Ruling::Holds(holds), Site::Command(_, Clause::SucceedsWhen | Clause::FailsWhen)) => {
            !holds
        }
        (_, Site::Command(_, Clause::Refusal(_))) => true,
        (&Ruling::Holds(holds), _) => holds,
        (Ruling::Passage(passage), _) => {
            matches!(passage, Passage::NoEvent | Passage::OtherResult | Passage::Outranked)
        }
        _ => false,
    }
}

impl Teller<'_> {
    /// Lists what else happened to a unit in the tick in which its order was interrupted.
    pub(super) fn interruption(
        &self,
        preview: &Preview,
        entry: &Entry,
        command: CommandIndex,
    ) -> Vec<Cause> {
        let same_tick = preview.history.log().at(entry.moment).map(|(_, it)| &it.record);
        let others = same_tick.filter(|it| {
            it.subject() == entry.record.subject()
                && **it != entry.record
                && Topic::of(it) != Topic::State
        });
        let inputs = preview.history.deeds().iter().filter(|input| input.tick == entry.moment);
        let inputs = inputs.map(|input| {
            input.played.as_ref().map_or("The project was edited.".to_owned(), |it| {
                format!("You gave the input “{}”.", it.words)
            })
        });
        let others = others
            .map(|record| format!("In the same tick: {}.", self.sandbox.describe_record(record)));
        let mut causes: Vec<_> = inputs
            .chain(others)
            .take(MOST_CAUSES)
            .map(|words| Cause::new(Bearing::Neutral, words))
            .collect();
        let policy =
            sites::command_field(self.project, self.sandbox.pack().command_id(command), "policy");
        let text = "Its policy decides when it can be interrupted.";
        causes.push(Cause::new(Bearing::Neutral, text).at(policy));
        causes
    }
}
