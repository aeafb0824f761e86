//! Runs the project's scenarios on another thread, for the pass or fail marks in the asset list.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use adjutant_core::model::{AssetKind, AssetRef, ScenarioId, Source, id_to_title, pluralize};
use adjutant_project::Project;
use adjutant_sandbox::{Setup, Verdict};

use super::document::{Document, Revision};
use super::thread::BackgroundTask;

/// How long after the last edit the tests start.
const DEBOUNCE_SECONDS: f64 = 0.8;
/// A longer scenario would keep a core busy after each edit, so it runs only when asked.
const MAX_AUTO_RUN_SECONDS: f64 = 600.0;

const POLL_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Tester {
    results: BTreeMap<ScenarioId, TestResult>,
    /// The version of the project that the up-to-date results belong to.
    tested_version: Option<(Revision, Project)>,
    /// The time at which the next automatic run starts.
    due: Option<f64>,
    run: Option<Run>,
    is_requested: bool,
}

pub struct TestResult {
    pub failures: Vec<Verdict>,
    pub expectations: usize,
    /// The project has been edited since, or the scenario has yet to be tested.
    pub is_stale: bool,
}

struct Run {
    work: BackgroundTask<(ScenarioId, Vec<Verdict>)>,
    /// The scenarios that have no result yet, with the running one last.
    pending: Vec<ScenarioId>,
    is_requested: bool,
}

impl Tester {
    pub fn result(&self, id: &str) -> Option<&TestResult> {
        self.results.get(id)
    }

    pub fn is_running(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.is_requested)
    }

    pub fn failing(&self) -> impl Iterator<Item = (&ScenarioId, &TestResult)> {
        self.results.iter().filter(|(_, result)| !result.is_stale && !result.failures.is_empty())
    }

    /// Runs every scenario, however long.
    pub fn test_all(&mut self) {
        self.is_requested = true;
    }

    /// Call it on each frame. It returns the summary of a requested run when that run ends.
    pub fn update(
        &mut self,
        ctx: &egui::Context,
        document: &Document,
        is_automatic: bool,
    ) -> Option<String> {
        let now = ctx.input(|input| input.time);
        if self.tested_version.as_ref().is_none_or(|(tested, _)| *tested != document.revision())
            && self.mark_stale(document)
        {
            self.run = None;
            self.due = is_automatic.then_some(now + DEBOUNCE_SECONDS);
        }
        if self.due.take_if(|due| *due <= now).is_some() || self.is_requested {
            let is_requested = std::mem::take(&mut self.is_requested);
            self.run = Some(self.start(document, is_requested));
            self.due = None;
        }
        if let Some(due) = self.due {
            ctx.request_repaint_after(Duration::from_secs_f64(due - now));
        }
        loop {
            let run = self.run.as_mut()?;
            match run.work.poll() {
                Poll::Ready(Some((id, mut failures))) => {
                    run.pending.pop();
                    let expectations = failures.len();
                    failures.retain(|verdict| verdict.failure.is_some());
                    self.results.insert(id, TestResult { failures, expectations, is_stale: false });
                    ctx.request_repaint();
                }
                Poll::Pending => {
                    ctx.request_repaint_after(POLL_INTERVAL);
                    return None;
                }
                Poll::Ready(None) => break,
            }
        }
        let run = self.run.take()?;
        if let Some(id) = run.pending.last() {
            return Some(format!("Testing ended on a fault in Adjutant, in {}", id_to_title(id)));
        }
        if !run.is_requested {
            return None;
        }
        let fresh = self.results.values().filter(|it| !it.is_stale).count();
        let failed = self.failing().count();
        let broken = match count_broken_scenarios(document) {
            0 => String::new(),
            count => format!(", {count} could not run: see Problems"),
        };
        Some(format!("{} passed, {failed} failed{broken}", pluralize(fresh - failed, "scenario")))
    }

    /// Marks the results that edits have made stale. Returns whether any scenario is affected.
    fn mark_stale(&mut self, document: &Document) -> bool {
        let project = document.project();
        let tests = project.scenarios.iter().filter(|(_, it)| !it.expect.is_empty());
        let mut earlier = std::mem::take(&mut self.results);
        let untested = || TestResult { failures: Vec::new(), expectations: 0, is_stale: true };
        self.results = tests
            .map(|(id, _)| (id.clone(), earlier.remove(id).unwrap_or_else(untested)))
            .collect();
        let Some((_, old)) = self.tested_version.replace((document.revision(), project.clone()))
        else {
            return true;
        };
        let mut changes = project.changed_sources(&old);
        changes.retain(|source| !matches!(source, Source::Layout(_)));
        for (id, result) in &mut self.results {
            result.is_stale |=
                changes.iter().any(|it| scenario_id(it).is_none_or(|it| it == &**id));
        }
        !changes.is_empty()
    }

    fn start(&self, document: &Document, is_requested: bool) -> Run {
        let (project, pack) = (document.project().clone(), Arc::clone(&document.checked().pack));
        let mut wanted: Vec<_> = (project.scenarios.iter())
            .filter(|(id, scenario)| {
                let source = Source::Asset(AssetKind::Scenario.with_id(id));
                !scenario.expect.is_empty()
                    && (is_requested || scenario.seconds.get() <= MAX_AUTO_RUN_SECONDS)
                    && self.results.get(*id).is_none_or(|result| result.is_stale)
                    && !document.problems_in(&source).any(|problem| problem.is_error())
            })
            .map(|(id, scenario)| (pack.ticks(scenario.seconds.get()), id.clone()))
            .collect();
        wanted.sort();
        let pending = wanted.iter().rev().map(|(_, id)| id.clone()).collect();
        let work = BackgroundTask::stream(move |progress, results| {
            let mut setup = Setup { project, pack, scenario: ScenarioId::default(), seed: None };
            for (_, id) in wanted {
                setup.scenario.clone_from(&id);
                let Ok(verdicts) = setup.run_to_end(progress) else { return };
                _ = results.send((id, verdicts));
            }
        });
        Run { work, pending, is_requested }
    }
}

/// Returns how many scenarios do not load, or have an error.
fn count_broken_scenarios(document: &Document) -> usize {
    let errors = document.checked().problems.iter().filter(|problem| problem.is_error());
    errors.filter_map(|problem| scenario_id(&problem.place.source)).collect::<BTreeSet<_>>().len()
}

fn scenario_id(source: &Source) -> Option<&str> {
    let Source::Asset(AssetRef { kind: AssetKind::Scenario, id }) = source else { return None };
    Some(id)
}
