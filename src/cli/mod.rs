//! The command line.

mod compare;
mod desktop;
mod export;
mod formats;
mod import;
mod report;
mod scenarios;
mod test;
mod trace;
mod versions;

// The fuzzer calls these with text of its own.
pub use compare::parse_variation;
pub use report::render_file;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use adjutant_core::model::{Problem, suggest};
use adjutant_project::{Checked, Folder, to_nfc};
use adjutant_sandbox::game::{Recording, RecordingError};
use clap::builder::PossibleValuesParser;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

#[cfg(feature = "editor")]
use crate::editor::show_window;
use crate::samples;

pub(crate) const APP_ICON: &[u8] = include_bytes!("../../icons/app.svg");

/// Design the commands that game units obey, watch them run, and export them to a game.
#[derive(Parser)]
#[command(name = "adjutant", version, args_conflicts_with_subcommands = true)]
#[command(
    after_help = "Exit status: 0 fine; 1 errors in the input, or a failed expectation; 2 wrong usage."
)]
struct Arguments {
    /// A project's folder or a game's recording, to open in the editor
    project: Option<PathBuf>,
    #[command(subcommand)]
    subcommand: Option<CliCommand>,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Make a project with the starter commands, or a copy of a sample
    New {
        /// A new or empty folder
        dir: PathBuf,
        /// The sample to copy
        #[arg(long, value_name = "SAMPLE", value_parser = PossibleValuesParser::new(samples::names()))]
        from: Option<String>,
    },
    /// Print a project's problems
    Check {
        /// The project's folder
        project: PathBuf,
        /// Print them for another program, to standard output
        #[arg(long, default_value = "text")]
        format: CheckFormat,
    },
    /// Write the pack that a game loads
    Export {
        /// The project's folder
        project: PathBuf,
        /// The folder to write to
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// Also write the project's ids as constants, to a .rs, .h, .cs, .js or .ts file; may be repeated
        #[arg(long, value_name = "FILE")]
        constants: Vec<PathBuf>,
    },
    /// Bring in gameplay tags, a table of numbers or a map
    Import(import::Arguments),
    /// Write the numbers of all actor kinds, or of all commands, for a spreadsheet
    ExportTable(import::TableArguments),
    /// Write the tags to an Unreal .ini file, keeping what else it holds
    ExportTags {
        /// The project's folder
        project: PathBuf,
        /// Such as Config/DefaultGameplayTags.ini, or a file in Config/Tags
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Run a scenario without a window, and print a summary
    Run {
        /// The project's folder
        project: PathBuf,
        /// The scenario's id
        #[arg(value_parser = parse_id)]
        scenario: String,
        /// Use this seed in place of the scenario's
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
        /// Write every event as JSON Lines; with -, to standard output alone
        #[arg(long, value_name = "FILE")]
        trace: Option<PathBuf>,
        /// Add more to the trace; separate several with commas
        #[arg(long, value_name = "LIST", value_delimiter = ',', requires = "trace")]
        detail: Vec<trace::TraceDetail>,
    },
    /// Print the events in a game's recording as JSON Lines
    Trace {
        /// The recording's file
        recording: PathBuf,
        /// Add more to the trace; separate several with commas
        #[arg(long, value_name = "LIST", value_delimiter = ',')]
        detail: Vec<trace::TraceDetail>,
    },
    /// Check the expectations of every scenario, or of one
    Test(test::Arguments),
    /// Play a scenario under several values of a setting, over many seeds
    Compare(compare::Arguments),
    /// List the changes between two versions of a project; exits with 1 if they do not mean the same
    Diff(versions::DiffArguments),
    /// Merge three versions of a file by meaning, as git's merge driver; exits with 1 on a conflict
    Merge(versions::MergeArguments),
    /// Have git merge this project's files with `adjutant merge`
    SetupGit {
        /// The project's folder, which is in a git repository
        #[arg(default_value = ".")]
        project: PathBuf,
    },
    /// Put the editor in the menu of a Linux or BSD desktop
    AddToMenu,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CheckFormat {
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
}

/// The reason for exiting with status 1.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// What went wrong has been printed already.
    #[error("")]
    Reported,
    #[error(transparent)]
    Project(#[from] adjutant_project::Error),
    #[error(transparent)]
    Recording(#[from] RecordingError),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error("{0}")]
    Other(String),
}

/// Runs the `adjutant` binary.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let result = match arguments.subcommand {
        None => open_editor(arguments.project.as_deref()),
        Some(CliCommand::New { dir, from }) => create_project(&dir, from.as_deref()),
        Some(CliCommand::Check { project, format }) => check(&project, format),
        Some(CliCommand::Export { project, out, constants }) => {
            export::run(&project, &out, &constants)
        }
        Some(CliCommand::AddToMenu) => desktop::add_to_menu(),
        Some(CliCommand::Import(arguments)) => import::import(arguments),
        Some(CliCommand::ExportTable(arguments)) => import::export_table(arguments),
        Some(CliCommand::ExportTags { project, out }) => import::export_tags(&project, &out),
        Some(CliCommand::Run { project, scenario, seed, trace, detail }) => {
            scenarios::run(&project, &scenario, seed, trace.as_deref(), &detail)
        }
        Some(CliCommand::Test(arguments)) => test::test(arguments),
        Some(CliCommand::Diff(arguments)) => versions::diff(arguments),
        Some(CliCommand::Merge(arguments)) => versions::merge(arguments),
        Some(CliCommand::SetupGit { project }) => versions::set_up_git(&project),
        Some(CliCommand::Trace { recording, detail }) => {
            trace::print_recording(&recording, &detail)
        }
        Some(CliCommand::Compare(arguments)) => compare::compare(arguments),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Reported) => ExitCode::FAILURE,
        Err(failure) => {
            _ = writeln!(io::stderr(), "error: {failure}");
            ExitCode::FAILURE
        }
    }
}

fn open_editor(project: Option<&Path>) -> Result<(), Failure> {
    if let Some(path) = project.filter(|path| !path.exists()) {
        let mut command = Arguments::command();
        let typed = path.to_string_lossy();
        let fix = suggest(&typed, command.get_subcommands().map(|it| it.get_name()));
        let message = format!("\"{typed}\" is neither a project's folder nor a subcommand; {fix}");
        command.error(ErrorKind::InvalidSubcommand, message).exit();
    }
    match project {
        Some(path) if Recording::is_meant(path) => Recording::check_can_open(path)?,
        Some(path) => Folder::check_can_open(path)?,
        None => {}
    }
    if desktop::relaunch_without_console() {
        return Ok(());
    }
    show_window(project).map_err(|why| {
        Failure::Other(format!("{why}\nThe command line needs no window: see `adjutant --help` for check, run, test, compare and export."))
    })
}

#[cfg(not(feature = "editor"))]
fn show_window(_: Option<&Path>) -> Result<(), String> {
    Err("this build has no editor, and so needs no display. Build it with the `editor` feature to get one.".to_owned())
}

fn create_project(dir: &Path, sample: Option<&str>) -> Result<(), Failure> {
    let absolute = std::path::absolute(dir).unwrap_or_default();
    let name = absolute.file_name().unwrap_or_default().to_string_lossy();
    let project = sample.map_or_else(|| samples::new_project(&name), samples::load);
    Folder::create(dir, &project)?;
    print_line(format_args!("Made a project in {0}. Open it with: adjutant {0}", dir.display()))
}

fn check(project: &Path, format: CheckFormat) -> Result<(), Failure> {
    let folder = Folder::open(project)?;
    let checked = adjutant_project::check(folder.project(), None);
    let problems = &checked.problems;
    match format {
        CheckFormat::Text => report::print(&folder, problems),
        CheckFormat::Json => print_line(formats::problems_as_json(&folder, problems))?,
        CheckFormat::Github => {
            formats::problems_for_github(&folder, problems).iter().try_for_each(print_line)?
        }
    }
    match format {
        _ if checked.has_errors() => Err(problems_failure(&folder, problems)),
        CheckFormat::Text => print_line(format_args!(
            "{}: {}",
            folder.root().display(),
            report::count_summary(problems)
        )),
        _ => Ok(()),
    }
}

/// Opens a project and prints its warnings. Fails on errors, unless they are all in scenarios
/// and maps, which are reported when they are played.
fn open_checked(project: &Path) -> Result<(Folder, Checked), Failure> {
    let folder = Folder::open(project)?;
    let checked = adjutant_project::check(folder.project(), None);
    if checked.pack_errors().next().is_some() {
        report::print(&folder, &checked.problems);
        return Err(problems_failure(&folder, &checked.problems));
    }
    let first_warning = checked.problems.partition_point(Problem::is_error);
    report::print(&folder, &checked.problems[first_warning..]);
    Ok((folder, checked))
}

fn problems_failure(folder: &Folder, problems: &[Problem]) -> Failure {
    Failure::Other(format!("{} has {}", folder.root().display(), report::count_summary(problems)))
}

/// Normalizes an id, since a shell may complete it from a file name with decomposed accents.
fn parse_id(typed: &str) -> Result<String, std::convert::Infallible> {
    Ok(to_nfc(typed))
}

/// Prints a line to standard output. A closed pipe, as from `head`, is not a failure.
fn print_line(line: impl std::fmt::Display) -> Result<(), Failure> {
    Ok(ignore_broken_pipe(writeln!(io::stdout(), "{line}"))?)
}

fn ignore_broken_pipe(result: io::Result<()>) -> io::Result<()> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
