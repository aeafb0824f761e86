//! Why an order was turned down, changed state, ended or gave way.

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

/// How long before an order's end its cause is looked for, at least.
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
    let (mut decisions, lead) = (Vec::<Ruled>::new(), preview.sandbox.pack().ticks(LEAD_SECONDS));
    let sandbox =
        preview.history.rerun(entry.moment, lead.max(Ticks(1)), &[unit, answerer], |ruled| {
            let it = &ruled.decision;
            let is_answer =
                it.order.is_none() && matches!(it.site, Site::Command(_, Clause::Refusal(_)));
            // The result of a global action ends nothing.
            let is_global = matches!(it.site, Site::Node(_, Facet::GlobalAction(_)));
            if (it.order == Some(order) && !is_global) || is_answer {
                // Of earlier ticks, only what led here is kept.
                if decisions.last().is_some_and(|last| last.decision.tick < it.tick) {
                    decisions.retain(is_decisive);
                }
                // What goes wrong on each round of a loop is told once.
                if is_decisive(&ruled) {
                    decisions.retain(|old| old.decision.site != it.site || !is_decisive(old));
                }
                decisions.push(ruled);
            }
        });
    let teller = Teller { sandbox: &sandbox, project: preview.project() };
    let mut causes = match change {
        OrderChange::Rejected(reason) | OrderChange::Dropped(reason)
            if *reason != Reason::Cleared =>
        {
            return teller.rejection(unit, command, reason, &decisions);
        }
        OrderChange::Blocked(unmet) => {
            return teller.rejection(
                unit,
                command,
                &Reason::Requirements(unmet.clone()),
                &decisions,
            );
        }
        OrderChange::Ended(Outcome::Cancelled)
        | OrderChange::Displaced
        | OrderChange::Dropped(_) => {
            return teller.interruption(preview, entry, command);
        }
        _ => {
            let last = decisions.last().map(|it| it.decision.tick);
            // What ended on a fault tells that first, and then how it was reached.
            let leads = |it: &Ruled| {
                matches!(change, OrderChange::Exited(_) | OrderChange::Ended(Outcome::Failed))
                    && matches!(it.decision.ruling, Ruling::Fault(_))
            };
            decisions.sort_by_key(leads);
            let is_telling =
                |it: &&Ruled| !is_routine(it) || matches!(change, OrderChange::Entered(_));
            let told = decisions
                .iter()
                .rev()
                .filter(is_telling)
                .filter_map(|it| Some((it, teller.cause(it)?)));
            let mut told: Vec<_> = told.take(MOST_CAUSES).collect();
            told.sort_by_key(|(it, _)| leads(it));
            let dated = told.into_iter().map(|(it, cause)| match it.decision.tick {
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
            sites::command_field(teller.project, sandbox.pack().command_id(command), "runs");
        let words = match change {
            OrderChange::Entered(_) => "It is the first state that can start.",
            OrderChange::Exited(_) => "It was over, or its order ended or gave way.",
            _ => "It came to the end of what it runs.",
        };
        causes.push(Cause::new(Bearing::Neutral, words).at(place));
    }
    causes
}

fn is_decisive(ruled: &Ruled) -> bool {
    matches!(
        (&ruled.decision.ruling, &ruled.decision.site),
        (Ruling::Fault(_), _)
            | (_, Site::Effect { .. })
            | (Ruling::Holds(true), Site::Command(_, Clause::Refusal(_)))
    )
}

/// What is decided the same way on every tick of an order that goes well.
fn is_routine(ruled: &Ruled) -> bool {
    match (&ruled.decision.ruling, &ruled.decision.site) {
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
    /// What else happened to a unit in the tick in which its order gave way.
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
        let done = preview.history.deeds().iter().filter(|deed| deed.tick == entry.moment);
        let done = done.map(|deed| {
            deed.played.as_ref().map_or("The project was edited.".to_owned(), |it| {
                format!("You played “{}”.", it.words)
            })
        });
        let others = others
            .map(|record| format!("In the same tick: {}.", self.sandbox.describe_record(record)));
        let mut causes: Vec<_> = done
            .chain(others)
            .take(MOST_CAUSES)
            .map(|words| Cause::new(Bearing::Neutral, words))
            .collect();
        let policy =
            sites::command_field(self.project, self.sandbox.pack().command_id(command), "policy");
        causes.push(Cause::new(Bearing::Neutral, "Its policy says when it gives way.").at(policy));
        causes
    }
}
