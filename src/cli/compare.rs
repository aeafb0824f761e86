//! The subcommand that plays variants of a setting over many seeds.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use adjutant_project::{Progress, Project};
use adjutant_sandbox::compare::{Error, Goal, Plan, Results, Row, SeedCount, Setting, Variation};
use indicatif::{ProgressBar, ProgressStyle};

use super::{Failure, ignore_broken_pipe, open_checked, print_line, scenarios};

const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder
    project: PathBuf,
    /// The scenario's id
    #[arg(value_parser = super::parse_id)]
    scenario: String,
    /// How many seeds each variant plays, counting up from the scenario's
    #[arg(long, value_name = "N", required_unless_present = "list")]
    seeds: Option<SeedCount>,
    /// What to vary, such as tasks.mine.weight=2,4,8 or attributes.speed=2..4:0.5. Give it twice to
    /// play every pair. Defaults to the supply scheme, if any
    #[arg(long, value_name = "SETTING[=VALUES]")]
    vary: Vec<String>,
    /// Search the range of --vary for the value that gives this mean, such as "red wins=0.5"
    #[arg(long, value_name = "MEASURE=MEAN", requires = "vary")]
    solve: Option<Goal>,
    /// Write a line for each run; with -, to standard output alone
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Print each setting that can be varied, with its value, and play nothing
    #[arg(long, conflicts_with_all = ["vary", "solve", "csv"])]
    list: bool,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let is_unknown = matches!(error, Error::UnknownSetting { .. });
        Self::Other(format!("{error}{}", if is_unknown { "\n--list prints them all." } else { "" }))
    }
}

pub fn compare(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { project, scenario, seeds, vary, solve, csv, list } = arguments;
    let (folder, checked) = open_checked(&project)?;
    scenarios::require_runnable(&folder, &checked, &scenario)?;
    let project = folder.project();
    let Some(seeds) = seeds.filter(|_| !list) else {
        let mut listed = Setting::all(project, &scenario).into_iter();
        listed
            .try_for_each(|it| print_line(format_args!("{it}={}", it.get(project, &scenario)?)))?;
        let mut literals = Setting::literals(project, &scenario).into_iter();
        return literals.try_for_each(|(it, value)| print_line(format_args!("{it}={value}")));
    };
    let default = Setting::default_for(project).filter(|_| vary.is_empty());
    let default = default.map(|it| Variation::with_suggested_values(project, &scenario, it));
    let parse = |vary: &String| parse_variation(project, &scenario, vary, solve.is_some());
    let variations = vary.iter().map(parse).chain(default);
    let plan = Plan {
        variations: variations.collect::<Result<_, _>>()?,
        scenario: scenario.as_str().into(),
        seeds,
    };
    let is_csv_alone = csv.as_deref() == Some(Path::new("-"));
    let file = csv.filter(|_| !is_csv_alone);
    file.as_deref().map(require_writable).transpose()?;

    let (results, report, is_solved) = match solve {
        Some(goal) => {
            let solution = with_progress(|progress| plan.solve(&goal, project, progress))?;
            let answer =
                solution.value.map(|it| format!("{} = {it}", plan.variations[0].setting()));
            let table = format_results(&solution.results, Some(&goal.measure));
            let lines = [table, String::new()].into_iter().chain(solution.findings).chain(answer);
            (solution.results, Vec::from_iter(lines).join("\n"), solution.value.is_some())
        }
        None => {
            let results = with_progress(|progress| plan.run(project, progress))?;
            let report = format_results(&results, None);
            (results, report, true)
        }
    };
    if is_csv_alone {
        ignore_broken_pipe(io::stdout().write_all(&results.to_csv()))?;
    } else {
        print_line(report)?;
    }
    file.map(|file| adjutant_project::write_file(&file, results.to_csv())).transpose()?;
    match (is_solved, is_csv_alone) {
        (true, _) => Ok(()),
        (false, true) => Err(Failure::Other("no value in the range gives that mean".to_owned())),
        (false, false) => Err(Failure::Reported),
    }
}

pub fn parse_variation(
    project: &Project,
    scenario: &str,
    vary: &str,
    is_search: bool,
) -> Result<Variation, Error> {
    let parse = if is_search { Variation::parse_range } else { Variation::parse };
    let named = |name: &str| Setting::from_name(project, scenario, name.trim());
    // A name may hold an equals sign, and a value may not.
    match (named(vary), vary.rsplit_once('=')) {
        (Err(_), Some((name, values))) => parse(project, scenario, named(name)?, values),
        (setting, _) => Variation::with_suggested_values(project, scenario, setting?),
    }
}

/// Fails early on a file that cannot be written, since the runs may take minutes.
fn require_writable(file: &Path) -> Result<(), Failure> {
    let probe = || match std::path::absolute(file)?.parent() {
        Some(folder) if file.is_file() || !file.exists() => tempfile::tempfile_in(folder),
        _ => Err(io::Error::other("it is not a plain file")),
    };
    let explain = |why: io::Error| format!("cannot write the CSV to {}: {why}", file.display());
    probe().map(drop).map_err(|why| Failure::Other(explain(why)))
}

/// Does the work with a progress bar, which is drawn only on a terminal.
fn with_progress<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left");
    let bar = ProgressBar::no_length().with_style(style.expect("the template is well formed"));
    let progress = &Progress::default();
    let (running, stopped) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while stopped.recv_timeout(REDRAW_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let status = progress.status();
                bar.set_message(status.phase);
                bar.set_length(status.total.max(1) as u64);
                bar.set_position(status.done as u64);
            }
            bar.finish_and_clear();
        });
        // The sender is dropped however the work ends, which stops the bar.
        let _running = running;
        work(progress)
    })
}

/// With `only`, the table has just the measure of that name.
fn format_results(results: &Results, only: Option<&str>) -> String {
    let mut table = results.table();
    table.retain(|(metric, _)| only.is_none_or(|name| name == metric.column()));
    let settings =
        Vec::from_iter(results.plan.variations.iter().map(|it| it.setting().to_string()));
    let is_varied = table.iter().any(|(_, rows)| rows.len() > 1);
    let columns = 1 + if is_varied { Row::HEADINGS.len() } else { Row::SINGLE_VARIANT_COLUMNS };
    let line = |first: String, cells: [String; 7], is_significant: bool| {
        ([first].into_iter().chain(cells).take(columns).collect::<Vec<_>>(), is_significant)
    };
    let mut lines = vec![line(String::new(), Row::HEADINGS.map(Into::into), false)];
    for (measure, rows) in &table {
        if !settings.is_empty() {
            lines.push(line(measure.label.clone(), Default::default(), false));
        }
        for row in rows {
            let name = if settings.is_empty() {
                measure.label.clone()
            } else {
                format!("  {}", row.variant)
            };
            lines.push(line(name, row.cells(), row.is_significant()));
        }
    }

    let varied = if settings.is_empty() {
        "as it is".to_owned()
    } else {
        format!("varying {}", settings.join(" and "))
    };
    let mut text = format!("{}, {varied}, {}\n", results.plan.scenario, results.describe_seeds());
    let width = |column: usize| lines.iter().map(|(cells, _)| cells[column].chars().count()).max();
    let widths: Vec<usize> = (0..columns).filter_map(width).collect();
    for (cells, is_significant) in &lines {
        let mut line = format!("{:1$}", cells[0], widths[0]);
        for (cell, width) in cells.iter().zip(&widths).skip(1) {
            line += &format!("  {cell:>width$}");
        }
        text += &format!("\n{}{}", line.trim_end(), if *is_significant { " *" } else { "" });
    }
    let mut notes = results.caveats();
    if lines.iter().any(|(_, is_significant)| *is_significant) {
        let note = "* It differs from the first value by more than the seeds explain.";
        notes.insert(0, note.to_owned());
    }
    if notes.is_empty() { text } else { format!("{text}\n\n{}", notes.join("\n")) }
}
