//! Why scenarios fail their expectations.

use super::time_of;
use crate::editor::finding::{Bearing, Cause, Finding, Link};
use crate::editor::sentence;
use crate::editor::workspace::Workspace;
use crate::model::{Expectation, counted, in_words};
use crate::runtime::Ticks;

const MOST_LISTED: usize = 30;

impl Workspace {
    /// Says what one scenario, or each that fails, expected and found.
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
            let (time, failure) = (
                time_of(&self.preview.sandbox, verdict.tick),
                verdict.failure.as_deref().unwrap_or_default(),
            );
            let scenario = self.document.project().scenarios.get(id);
            let failure = match scenario.and_then(|it| verdict.expectation(it)) {
                Some((_, Expectation::Holds(it))) => failure.replacen(
                    "the condition",
                    &format!("“{}”", sentence::of_expr(it, self.document.project())),
                    1,
                ),
                _ => failure.to_owned(),
            };
            let mut cause =
                Cause::new(Bearing::Against, format!("At {time}, {} {failure}.", in_words(id)));
            cause.links.push(Link::Moment(id.clone(), verdict.tick + Ticks(1)));
            cause.at(verdict.place.clone())
        });
        let (failed, all) = failing.iter().fold((0, 0), |(failed, all), (_, mark)| {
            (failed + mark.failures.len(), all + mark.expectations)
        });
        self.finding = Some(Finding {
            title: match failing[..] {
                [(id, _)] => format!("{} fails", in_words(id)),
                _ => format!("{} fail", counted(failing.len(), "scenario")),
            },
            context: format!("{failed} of {} not met", counted(all, "expectation")),
            causes: causes.collect(),
        });
    }
}
