//! Explains why scenarios fail their expectations.

use super::time_of;
use crate::editor::finding::{Bearing, Cause, Finding, Link};
use crate::editor::sentence;
use crate::editor::workspace::Workspace;
use crate::model::{ActorName, Expectation, Expr, counted, in_words};
use crate::runtime::Ticks;

const MOST_LISTED: usize = 30;

impl Workspace {
    /// Shows what was expected and what was found, for one scenario or for all that fail.
    pub fn explain_failures(&mut self, only: Option<&str>) {
        let failing: Vec<_> = self
            .tester
            .failing()
            .filter(|(id, _)| only.is_none_or(|only| only == &***id))
            .collect();
        let failures = failing
            .iter()
            .flat_map(|(id, mark)| mark.failures.iter().map(move |verdict| (*id, verdict)));
        let causes = failures.take(MOST_LISTED).map(|(id, verdict)| {
            let time = time_of(&self.preview.sandbox, verdict.tick);
            let failure = verdict.failure.as_ref().map_or("", |it| &it.for_window);
            let scenario = self.document.project().scenarios.get(id);
            let expectation = scenario.and_then(|it| verdict.expectation(it)).map(|(_, it)| it);
            let failure = match expectation {
                Some(Expectation::Holds(it)) => failure.replacen(
                    "the condition",
                    &format!("“{}”", sentence::of_expr(it, self.document.project())),
                    1,
                ),
                _ => failure.to_owned(),
            };
            let mut cause =
                Cause::new(Bearing::Against, format!("At {time}, {} {failure}.", in_words(id)));
            let subject = expectation.and_then(subject_of);
            cause.links.push(Link::Moment(id.clone(), verdict.tick + Ticks(1), subject));
            cause.at(verdict.place.clone())
        });
        let links = failing.iter().take(MOST_LISTED).map(|(id, _)| Link::Accept((*id).clone()));
        let words = "If the change is intended, you can update the failing expectations.";
        let accept = Cause { links: links.collect(), ..Cause::new(Bearing::Neutral, words) };
        let (failed, all) = failing.iter().fold((0, 0), |(failed, all), (_, mark)| {
            (failed + mark.failures.len(), all + mark.expectations)
        });
        self.finding = Some(Finding {
            title: match failing[..] {
                [(id, _)] => format!("{} fails", in_words(id)),
                _ => format!("{} fail", counted(failing.len(), "scenario")),
            },
            context: format!("{failed} of {} not met", counted(all, "expectation")),
            causes: [accept].into_iter().filter(|it| !it.links.is_empty()).chain(causes).collect(),
        });
    }
}

fn subject_of(expectation: &Expectation) -> Option<ActorName> {
    fn first_actor(expr: &Expr) -> Option<ActorName> {
        match expr {
            Expr::Actor(name) => Some(name.clone()),
            _ => expr.children().into_iter().find_map(first_actor),
        }
    }
    use Expectation::*;
    match expectation {
        Orders { unit, .. } | Working { unit, .. } | Cannot { unit, .. } => Some(unit.clone()),
        Said { actor, .. } => Some(actor.clone()),
        Holds(condition) => first_actor(condition),
        Posted { .. } | Completed { .. } => None,
    }
}
