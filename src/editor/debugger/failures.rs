//! Explains why scenarios fail their expectations.

use std::iter::repeat;

use adjutant_core::model::{ActorName, Expectation, Expr, id_to_title, pluralize};
use adjutant_core::runtime::Ticks;
use adjutant_project::sentence;

use super::describe_moment;
use crate::editor::explanation::{Cause, Explanation, Link, Polarity};
use crate::editor::workspace::Workspace;

const MAX_LISTED: usize = 30;

impl Workspace {
    /// Shows what was expected and what was found, for one scenario or for all that fail.
    pub fn explain_failures(&mut self, only: Option<&str>) {
        let project = self.document.project();
        let mut failing: Vec<_> = self.tester.failing().collect();
        failing.retain(|(id, _)| only.is_none_or(|only| only == &***id));
        let failures = failing.iter().flat_map(|&(id, it)| repeat(id).zip(&it.failures));
        let causes = failures.take(MAX_LISTED).map(|(id, verdict)| {
            let time = describe_moment(&*self.preview.world, verdict.tick);
            let failure = verdict.failure.as_ref().map_or("", |it| &it.for_window);
            let scenario = project.scenarios.get(id);
            let expectation = scenario.and_then(|it| verdict.expectation(it)).map(|(_, it)| it);
            let failure = match expectation {
                Some(Expectation::Holds(it)) => {
                    let condition = format!("“{}”", sentence::describe_expr(it, project));
                    failure.replacen("the condition", &condition, 1)
                }
                _ => failure.to_owned(),
            };
            let mut cause =
                Cause::new(Polarity::Against, format!("At {time}, {} {failure}.", id_to_title(id)));
            let subject = expectation.and_then(subject_of);
            cause.links.push(Link::Moment(id.clone(), verdict.tick + Ticks(1), subject));
            cause.link_to(verdict.place.clone())
        });
        let links =
            failing.iter().take(MAX_LISTED).map(|(id, _)| Link::UpdateExpectations((*id).clone()));
        let text = "If the change is intended, you can update the failing expectations.";
        let accept = Cause { links: links.collect(), ..Cause::new(Polarity::Neutral, text) };
        let failed: usize = failing.iter().map(|(_, result)| result.failures.len()).sum();
        let all = failing.iter().map(|(_, result)| result.expectations).sum();
        self.explanation = Some(Explanation {
            title: match failing[..] {
                [(id, _)] => format!("{} fails", id_to_title(id)),
                _ => format!("{} fail", pluralize(failing.len(), "scenario")),
            },
            context: format!("{failed} of {} not met", pluralize(all, "expectation")),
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
