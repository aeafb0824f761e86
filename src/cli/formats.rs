//! Problems and test results, for other programs to read.

use std::path::Path;

use adjutant_core::model::{AssetKind, Problem, Source};
use adjutant_project::Folder;
use adjutant_project::ron_text::{Tokens, line_at};
use serde_json::{Value, json};

use super::report::MAX_PROBLEMS_PER_FILE;
use super::test::{TestResult, Verdict, count};

/// A problem with its place. Lines and columns count from 1, and columns count characters.
struct Located<'a> {
    problem: &'a Problem,
    file: String,
    line: usize,
    column: usize,
}

/// Returns a file's path from the current folder if it is within that, with `/` on every system.
fn path_of(folder: &Folder, source: &Source) -> String {
    let path = folder.root().join(folder.project().path_of(source));
    let here = std::env::current_dir().unwrap_or_default();
    let short = [&here, Path::new(".")].into_iter().find_map(|start| path.strip_prefix(start).ok());
    short.unwrap_or(&path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn locate<'a>(folder: &Folder, problems: &'a [Problem]) -> Vec<Located<'a>> {
    let mut located = Vec::new();
    for of_file in problems.chunk_by(|a, b| a.place.source == b.place.source) {
        let (text, file) =
            (folder.text(&of_file[0].place.source), path_of(folder, &of_file[0].place.source));
        let tokens = Tokens::new(&text);
        located.extend(of_file.iter().take(MAX_PROBLEMS_PER_FILE).map(|problem| {
            let start = tokens.locate(&problem.place.steps).start;
            let (line, bytes) = line_at(&text, start);
            Located {
                problem,
                file: file.clone(),
                line,
                column: text[bytes.start..start].chars().count() + 1,
            }
        }));
    }
    located
}

impl Located<'_> {
    fn severity(&self) -> &'static str {
        if self.problem.is_error() { "error" } else { "warning" }
    }

    fn to_json(&self) -> Value {
        let Self { problem: Problem { message, fix, .. }, file, line, column } = self;
        json!({"severity": self.severity(), "file": file, "line": line, "column": column, "message": message, "fix": fix})
    }
}

pub fn problems_as_json(folder: &Folder, problems: &[Problem]) -> String {
    let errors = problems.iter().filter(|it| it.is_error()).count();
    let listed = Vec::from_iter(locate(folder, problems).iter().map(Located::to_json));
    format!(
        "{:#}",
        json!({"errors": errors, "warnings": problems.len() - errors, "problems": listed})
    )
}

/// Returns the workflow commands that make GitHub Actions mark each problem's line.
pub fn problems_for_github(folder: &Folder, problems: &[Problem]) -> Vec<String> {
    let escape = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let command = |it: Located<'_>| {
        let file = escape(&it.file).replace(':', "%3A").replace(',', "%2C");
        let text = escape(&format!("{}; {}", it.problem.message, it.problem.fix));
        format!("::{} file={file},line={},col={}::{text}", it.severity(), it.line, it.column)
    };
    locate(folder, problems).into_iter().map(command).collect()
}

fn file_of(folder: &Folder, result: &TestResult) -> String {
    path_of(folder, &Source::Asset(AssetKind::Scenario.with_id(&result.scenario)))
}

pub fn tests_as_json(folder: &Folder, results: &[TestResult]) -> String {
    let scenarios = results.iter().map(|result| {
        let verdict = match result.verdict {
            Verdict::Passed => "passed",
            Verdict::Failed => "failed",
            Verdict::Unrunnable => "error",
        };
        json!({
            "id": result.scenario,
            "file": file_of(folder, result),
            "result": verdict,
            "expectations": result.expectations,
            "problems": Vec::from_iter(locate(folder, &result.problems).iter().map(Located::to_json)),
        })
    });
    let passed = count(results, Verdict::Passed);
    format!(
        "{:#}",
        json!({"passed": passed, "failed": results.len() - passed, "scenarios": Vec::from_iter(scenarios)})
    )
}

pub fn tests_as_junit(folder: &Folder, results: &[TestResult]) -> String {
    // XML has no way to write most control characters.
    let is_illegal =
        |it: char| (it.is_control() && it != '\n') || matches!(it, '\u{fffe}' | '\u{ffff}');
    let escape =
        |text: &str| quick_xml::escape::escape(&text.replace(is_illegal, " ")).into_owned();
    let suite = escape(&folder.project().settings.name);
    let cases = String::from_iter(results.iter().map(|result| {
        let (name, file, time) =
            (escape(&result.scenario), escape(&file_of(folder, result)), result.time.as_secs_f64());
        let start = format!(
            r#"    <testcase classname="{suite}" name="{name}" file="{file}" time="{time:.3}""#
        );
        let Some(first) = result.problems.first() else { return format!("{start}/>\n") };
        let lines = locate(folder, &result.problems)
            .into_iter()
            .map(|it| format!("{}:{}: {}\n", it.file, it.line, it.problem.message));
        let (message, body) = (escape(&first.message), escape(&String::from_iter(lines)));
        let element = if result.verdict == Verdict::Failed { "failure" } else { "error" };
        format!(
            "{start}>\n      <{element} message=\"{message}\">{body}</{element}>\n    </testcase>\n"
        )
    }));
    let (failures, errors) = (count(results, Verdict::Failed), count(results, Verdict::Unrunnable));
    let time: f64 = results.iter().map(|it| it.time.as_secs_f64()).sum();
    let totals = format!(
        r#"name="{suite}" tests="{}" failures="{failures}" errors="{errors}" time="{:.3}""#,
        results.len(),
        time + 0.0
    );
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  <testsuite {totals}>\n{cases}  </testsuite>\n</testsuites>"
    )
}
