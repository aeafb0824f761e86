//! `adjutant test`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use adjutant_core::model::Scenario;
use adjutant_core::model::{AssetKind, Problem, Source, pluralize};
use adjutant_project::{Checked, Folder, Progress};
use adjutant_sandbox::CorrectedExpectations;

use super::scenarios::{failed_expectations, play, require_exists, set_up};
use super::{Failure, formats, open_checked, parse_id, print_line, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder
    project: PathBuf,
    /// The scenario's id
    #[arg(value_parser = parse_id)]
    scenario: Option<String>,
    /// Replace the expectations that fail with what the run shows now
    #[arg(long, conflicts_with = "format")]
    update: bool,
    /// Print the results for another program, to standard output
    #[arg(long)]
    format: Option<Format>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// JUnit's XML, with a test case for each scenario
    Junit,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    Failed,
    /// It has errors, or the project has.
    Unrunnable,
}

pub struct TestResult {
    pub scenario: String,
    pub verdict: Verdict,
    pub expectations: usize,
    /// The expectations that have failed, or the errors that keep it from running.
    pub problems: Vec<Problem>,
    pub time: Duration,
}

pub fn count(results: &[TestResult], verdict: Verdict) -> usize {
    results.iter().filter(|it| it.verdict == verdict).count()
}

pub fn test(arguments: Arguments) -> Result<(), Failure> {
    let (project, only) = (&arguments.project, arguments.scenario.as_deref());
    let format = arguments.format.unwrap_or(Format::Text);
    if format == Format::Text {
        let (folder, checked) = open_checked(project)?;
        return if arguments.update {
            update(folder, &checked, only)
        } else {
            test_in_words(&folder, &checked, only)
        };
    }
    let folder = Folder::open(project)?;
    let checked = adjutant_project::check(folder.project(), None);
    report::print(&folder, &checked.problems);
    let results = test_each(&folder, &checked, only, |_| Ok(()))?;
    let write =
        if format == Format::Json { formats::tests_as_json } else { formats::tests_as_junit };
    print_line(write(&folder, &results))?;
    let is_well =
        count(&results, Verdict::Passed) == results.len() && checked.pack_errors().next().is_none();
    if is_well { Ok(()) } else { Err(Failure::Reported) }
}

fn test_in_words(folder: &Folder, checked: &Checked, only: Option<&str>) -> Result<(), Failure> {
    let results = test_each(folder, checked, only, |result| print_result(folder, result))?;
    note_if_vacuous(&results)?;
    let passed = count(&results, Verdict::Passed);
    print_line(format_args!("{passed} passed, {} failed", results.len() - passed))?;
    if passed == results.len() { Ok(()) } else { Err(Failure::Reported) }
}

fn print_result(folder: &Folder, result: &TestResult) -> Result<(), Failure> {
    let TestResult { scenario: id, problems, .. } = result;
    let checks = pluralize(result.expectations, "expectation");
    print_line(match result.verdict {
        Verdict::Passed => format!("ok      {id} ({checks})"),
        Verdict::Failed => format!("FAILED  {id} ({} of {checks})", problems.len()),
        Verdict::Unrunnable => {
            format!("FAILED  {id} (it cannot run: {})", report::count_summary(problems))
        }
    })?;
    report::print(folder, problems);
    Ok(())
}

fn note_if_vacuous(results: &[TestResult]) -> Result<(), Failure> {
    if results.is_empty() {
        print_line("Nothing to test: the project has no scenarios.")
    } else if results.iter().all(|it| it.expectations == 0 && it.verdict == Verdict::Passed) {
        print_line(
            "Nothing to test: there are no expectations. Add some under `expect` in a scenario.",
        )
    } else {
        Ok(())
    }
}

/// Rewrites the expectations of each failing scenario to match what happens now.
fn update(mut folder: Folder, checked: &Checked, only: Option<&str>) -> Result<(), Failure> {
    let mut edited = folder.project().clone();
    let results = test_each(&folder, checked, only, |result| {
        if result.verdict != Verdict::Failed {
            return print_result(&folder, result);
        }
        let id = result.scenario.as_str();
        let setup = set_up(&folder, checked, id, None);
        let CorrectedExpectations { expect, corrected, dropped } =
            setup.correct_expectations(&Progress::default())?;
        let scenario = Scenario { expect, ..setup.scenario() };
        let all = pluralize(result.expectations, "expectation");
        print_line(format_args!(
            "updated {id} ({corrected} of {all} corrected, {dropped} dropped)"
        ))?;
        edited.scenarios.insert(id.into(), Arc::new(scenario));
        result.problems.iter().try_for_each(|it| print_line(format_args!("        {}", it.message)))
    })?;
    note_if_vacuous(&results)?;
    let [passed, updated, unrunnable] =
        [Verdict::Passed, Verdict::Failed, Verdict::Unrunnable].map(|it| count(&results, it));
    if updated > 0 {
        folder.save_with(&edited, &Progress::default())?;
    }
    let failed = if unrunnable > 0 { format!(", {unrunnable} failed") } else { String::new() };
    print_line(format_args!("{passed} passed, {updated} updated{failed}"))?;
    if unrunnable == 0 { Ok(()) } else { Err(Failure::Reported) }
}

fn test_each(
    folder: &Folder,
    checked: &Checked,
    only: Option<&str>,
    mut on_result: impl FnMut(&TestResult) -> Result<(), Failure>,
) -> Result<Vec<TestResult>, Failure> {
    let unreadable = folder.project().unreadable_files().filter_map(|source| match source {
        Source::Asset(asset) if asset.kind == AssetKind::Scenario => Some(asset.id.as_str()),
        _ => None,
    });
    let all = folder.project().ids(AssetKind::Scenario).into_iter().chain(unreadable);
    let ids: BTreeSet<&str> = only.map_or_else(|| all.collect(), |id| [id].into());
    let test = |id: &str| {
        let started = Instant::now();
        let errors = checked.scenario_errors(id).into_iter().chain(checked.pack_errors());
        let mut problems = Vec::from_iter(errors.take(report::MAX_PROBLEMS_PER_FILE).cloned());
        let (mut verdict, mut expectations) = (Verdict::Unrunnable, 0);
        if problems.is_empty() {
            require_exists(folder, id)?;
            let mut sandbox = set_up(folder, checked, id, None).start();
            play(&mut sandbox, |_, _, _| Ok(()))?;
            (problems, expectations) = (failed_expectations(&sandbox), sandbox.verdicts.len());
            verdict = if problems.is_empty() { Verdict::Passed } else { Verdict::Failed };
        }
        let result = TestResult {
            scenario: id.to_owned(),
            verdict,
            expectations,
            problems,
            time: started.elapsed(),
        };
        on_result(&result).map(|()| result)
    };
    ids.into_iter().map(test).collect()
}
