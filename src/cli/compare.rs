//! The subcommand that plays variants of a setting over many seeds.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use adjutant_project::{Progress, Project};
use adjutant_sandbox::compare::{Error, Plan, Results, Row, SeedCount, Setting, Variation};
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
    /// What to vary, such as tasks.mine.weight=2,4,8. Defaults to the supply scheme, if any
    #[arg(long, value_name = "SETTING[=VALUES]")]
    vary: Option<String>,
    /// Write a line for each run; with -, to standard output alone
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Print each setting that can be varied, with its value, and play nothing
    #[arg(long, conflicts_with_all = ["vary", "csv"])]
    list: bool,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let is_unknown = matches!(error, Error::UnknownSetting { .. });
        Self::Other(format!("{error}{}", if is_unknown { "\n--list prints them all." } else { "" }))
    }
}

pub fn compare(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { project, scenario, seeds, vary, csv, list } = arguments;
    let (folder, checked) = open_checked(&project)?;
    scenarios::require_runnable(&folder, &checked, &scenario)?;
    let project = folder.project();
    let Some(seeds) = seeds.filter(|_| !list) else {
        return Setting::all(project, &scenario)
            .iter()
            .try_for_each(|it| print_line(format_args!("{it}={}", it.get(project, &scenario)?)));
    };
    let variation = parse_variation(project, &scenario, vary.as_deref())?;
    let is_csv_alone = csv.as_deref() == Some(Path::new("-"));
    let file = csv.filter(|_| !is_csv_alone);
    file.as_deref().map(require_writable).transpose()?;

    let results = run(&Plan { scenario: scenario.as_str().into(), variation, seeds }, project)?;
    if is_csv_alone {
        return Ok(ignore_broken_pipe(io::stdout().write_all(&results.to_csv()))?);
    }
    print_line(format_results(&results))?;
    file.map_or(Ok(()), |file| Ok(adjutant_project::write_file(&file, results.to_csv())?))
}

pub fn parse_variation(
    project: &Project,
    scenario: &str,
    vary: Option<&str>,
) -> Result<Option<Variation>, Error> {
    let suggested = |setting: Setting| Variation::with_suggested_values(project, scenario, setting);
    let Some(vary) = vary else { return Setting::default_for(project).map(suggested).transpose() };
    let named = |name: &str| Setting::from_name(project, scenario, name.trim());
    // A name may hold an equals sign, and a value may not.
    let variation = match (named(vary), vary.rsplit_once('=')) {
        (Err(_), Some((name, values))) => Variation::parse(project, scenario, named(name)?, values),
        (setting, _) => suggested(setting?),
    };
    variation.map(Some)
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

/// Runs the plan with a progress bar, which is drawn only on a terminal.
fn run(plan: &Plan, project: &Project) -> Result<Results, Error> {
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
        plan.run(project, progress)
    })
}

fn format_results(results: &Results) -> String {
    let table = results.table();
    let is_varied = table.iter().any(|(_, rows)| rows.len() > 1);
    let columns = 1 + if is_varied { Row::HEADINGS.len() } else { Row::SINGLE_VARIANT_COLUMNS };
    let line = |first: String, cells: [String; 7], is_significant: bool| {
        ([first].into_iter().chain(cells).take(columns).collect::<Vec<_>>(), is_significant)
    };
    let mut lines = vec![line(String::new(), Row::HEADINGS.map(Into::into), false)];
    for (measure, rows) in &table {
        if results.setting().is_some() {
            lines.push(line(measure.label().to_owned(), Default::default(), false));
        }
        for row in rows {
            let name = row.value.map_or(measure.label().to_owned(), |value| format!("  {value}"));
            lines.push(line(name, row.cells(), row.is_significant()));
        }
    }

    let varied = results.setting().map_or("as it is".to_owned(), |it| format!("varying {it}"));
    let mut text = format!("{}, {varied}, {}\n", results.plan.scenario, results.describe_seeds());
    let width = |column: usize| lines.iter().map(|(cells, _)| cells[column].len()).max();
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
