//! Running the project's scenarios on another thread, for their marks in the list of assets.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::Duration;

use super::finding::{Bearing, Cause, Finding, Link};
use super::time_of;
use crate::editor::document::{Document, Revision};
use crate::editor::workspace::Workspace;
use crate::editor::{sentence, thread};
use crate::model::{AssetKind, AssetRef, Expectation, ScenarioId, Source, counted, in_words};
use crate::project::{Progress, Project};
use crate::runtime::Ticks;
use crate::sandbox::{Setup, Verdict};

/// How long edits must have rested.
const REST_SECONDS: f64 = 0.8;
/// A longer scenario would keep a core busy after each edit, so it runs only when asked.
const LONGEST_UNASKED_SECONDS: f64 = 600.0;
const MOST_LISTED: usize = 30;

#[derive(Default)]
pub struct Tester {
    marks: BTreeMap<ScenarioId, TestMark>,
    /// The version of the project that the fresh marks are for.
    seen: Option<(Revision, Project)>,
    /// When the edits will have rested.
    due: Option<f64>,
    run: Option<Run>,
    is_asked: bool,
}

pub struct TestMark {
    pub failures: Vec<Verdict>,
    pub expectations: usize,
    /// The project has been edited since.
    pub is_stale: bool,
}

struct Run {
    progress: Arc<Progress>,
    results: Receiver<(ScenarioId, Vec<Verdict>)>,
    is_asked: bool,
}

impl Drop for Run {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

impl Tester {
    pub fn mark(&self, id: &str) -> Option<&TestMark> {
        self.marks.get(id)
    }

    pub fn is_running(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.is_asked)
    }

    pub fn failing(&self) -> impl Iterator<Item = (&ScenarioId, &TestMark)> {
        self.marks.iter().filter(|(_, mark)| !mark.is_stale && !mark.failures.is_empty())
    }

    /// Runs every scenario, however long.
    pub fn test_all(&mut self) {
        self.is_asked = true;
    }

    /// Call it on each frame. It gives the summary of a run that was asked for, as that ends.
    pub fn follow(
        &mut self,
        ctx: &egui::Context,
        document: &Document,
        is_automatic: bool,
    ) -> Option<String> {
        let now = ctx.input(|input| input.time);
        if self.seen.as_ref().is_none_or(|(seen, _)| *seen != document.revision())
            && self.outdate(document)
        {
            (self.run, self.due) = (None, is_automatic.then_some(now + REST_SECONDS));
        }
        if self.due.take_if(|due| *due <= now).is_some() || self.is_asked {
            let is_asked = std::mem::take(&mut self.is_asked);
            (self.run, self.due) = (Some(self.start(ctx, document, is_asked)), None);
        }
        self.due
            .iter()
            .for_each(|due| ctx.request_repaint_after(Duration::from_secs_f64(due - now)));
        loop {
            match self.run.as_ref()?.results.try_recv() {
                Ok((id, mut failures)) => {
                    let expectations = failures.len();
                    failures.retain(|verdict| verdict.failure.is_some());
                    self.marks.insert(id, TestMark { failures, expectations, is_stale: false });
                    ctx.request_repaint();
                }
                Err(TryRecvError::Empty) => return None,
                Err(TryRecvError::Disconnected) => break,
            }
        }
        self.run.take().filter(|run| run.is_asked)?;
        let (fresh, failed) =
            (self.marks.values().filter(|it| !it.is_stale).count(), self.failing().count());
        Some(format!("{} passed, {failed} failed", counted(fresh - failed, "scenario")))
    }

    /// Says whether the edits bear on any scenario.
    fn outdate(&mut self, document: &Document) -> bool {
        let project = document.project();
        let Some((_, old)) = self.seen.replace((document.revision(), project.clone())) else {
            return true;
        };
        let mut changes = project.changes_from(&old);
        changes.retain(|source| !matches!(source, Source::Layout(_)));
        self.marks
            .retain(|id, _| project.scenarios.get(id).is_some_and(|it| !it.expect.is_empty()));
        for (id, mark) in &mut self.marks {
            mark.is_stale |= changes.iter().any(|source| match source {
                Source::Asset(AssetRef { kind: AssetKind::Scenario, id: edited }) => {
                    **edited == **id
                }
                _ => true,
            });
        }
        !changes.is_empty()
    }

    fn start(&self, ctx: &egui::Context, document: &Document, is_asked: bool) -> Run {
        let (project, pack) = (document.project().clone(), Arc::clone(&document.checked().pack));
        let mut wanted: Vec<_> = (project.scenarios.iter())
            .filter(|(id, scenario)| {
                let source = Source::Asset(AssetKind::Scenario.with_id(id));
                !scenario.expect.is_empty()
                    && (is_asked || scenario.seconds.get() <= LONGEST_UNASKED_SECONDS)
                    && self.marks.get(*id).is_none_or(|mark| mark.is_stale)
                    && !document.problems_in(&source).any(|problem| problem.is_error())
            })
            .map(|(id, scenario)| (pack.ticks(scenario.seconds.get()), id.clone()))
            .collect();
        wanted.sort();
        let ((sender, results), progress) = (mpsc::channel(), Arc::<Progress>::default());
        let (shared, ctx) = (Arc::clone(&progress), ctx.clone());
        thread::spawn(move || {
            let mut setup = Setup { project, pack, scenario: ScenarioId::default(), seed: None };
            for (_, id) in wanted {
                setup.scenario.clone_from(&id);
                let Ok(verdicts) = setup.verdicts(&shared) else { return };
                _ = sender.send((id, verdicts));
                ctx.request_repaint();
            }
            drop(sender);
            ctx.request_repaint();
        });
        Run { progress, results, is_asked }
    }
}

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
