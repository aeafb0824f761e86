//! `adjutant diff`, `adjutant merge` and `adjutant setup-git`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use adjutant_core::model::{AssetKind, Source, pluralize};
use adjutant_project::versions::{self, Versions, git};
use adjutant_project::{Folder, Progress, Project, check, disk, ron_text, write_file};
use adjutant_sandbox::Effect;

use super::{Failure, print_line, report};

#[derive(clap::Args)]
pub struct DiffArguments {
    /// The folder of the earlier version
    old: PathBuf,
    /// The folder of the later version
    new: PathBuf,
    /// Also play each scenario in both, and tell from which tick it differs
    #[arg(long)]
    play: bool,
}

#[derive(clap::Args)]
pub struct MergeArguments {
    /// The common ancestor's version (git's %O)
    base: PathBuf,
    /// Our version, which the result replaces (%A)
    ours: PathBuf,
    /// Their version (%B)
    theirs: PathBuf,
    /// The file's path in the repository, which tells what it holds (%P)
    path: String,
}

pub fn diff(arguments: DiffArguments) -> Result<(), Failure> {
    let folders = [Folder::open(&arguments.old)?, Folder::open(&arguments.new)?];
    let [old, new] = folders.each_ref().map(Folder::project);
    let changes = versions::changes(old, new);
    for of_file in changes.chunk_by(|a, b| a.file == b.file) {
        let owner = if new.has_file(&of_file[0].file) { new } else { old };
        print_line(owner.file_path(&of_file[0].file))?;
        for change in of_file {
            let remark = if change.is_cosmetic { " (means the same)" } else { "" };
            print_line(format_args!(
                "  {}{remark}",
                change.to_string().replace(char::is_control, " ")
            ))?;
        }
    }
    let is_same_text = |source: &Source| folders[0].text(source) == folders[1].text(source);
    let mut unreadable = 0;
    for folder in &folders {
        let broken = folder.project().broken_files.iter();
        let broken = broken.filter(|(source, problem)| problem.is_error() && !is_same_text(source));
        let problems = Vec::from_iter(broken.map(|(_, problem)| problem.clone()));
        report::print(folder, &problems);
        unreadable += problems.len();
    }
    if unreadable > 0 {
        return Err(Failure::Other(format!(
            "{} could not be compared",
            pluralize(unreadable, "file")
        )));
    }
    let count = changes.iter().filter(|it| !it.is_cosmetic).count();
    if count == 0 {
        return print_line("The two mean the same.");
    }
    print_line(pluralize(count, "change"))?;
    if arguments.play {
        print_effects(old, new)?;
    }
    Err(Failure::Reported)
}

fn print_effects(old: &Project, new: &Project) -> Result<(), Failure> {
    let checked = [check(old, None), check(new, None)];
    let mut same = 0;
    for id in new.ids(AssetKind::Scenario).into_iter().filter(|&id| old.scenarios.contains_key(id))
    {
        match Effect::on(id, [(old, &checked[0]), (new, &checked[1])], &Progress::default())? {
            Effect::None => same += 1,
            Effect::CannotRun => {
                print_line(format_args!("{id} cannot be played in both, since it has errors"))?
            }
            Effect::Diverges(tick, differences) => {
                print_line(format_args!("{id} plays differently from tick {tick}"))?;
                differences.iter().take(3).try_for_each(|it| print_line(format_args!("  {it}")))?;
            }
        }
    }
    print_line(format_args!("Scenarios that play the same: {same}"))
}

pub fn merge(arguments: MergeArguments) -> Result<(), Failure> {
    let MergeArguments { base, ours, theirs, path } = &arguments;
    let read = |file: &Path| {
        disk::read_file(file).map_err(|why| {
            Failure::Other(format!("cannot merge {path}: cannot read {}: {why}", file.display()))
        })
    };
    let files = Versions { base: read(base)?, ours: read(ours)?, theirs: read(theirs)? };
    let texts = files.as_ref().map(|bytes| ron_text::decode(bytes));
    let (bytes, conflicts) =
        if [&texts.base, &texts.ours, &texts.theirs].iter().all(|it| it.1.is_none()) {
            let merged = versions::merge_file(path, texts.as_ref().map(|it| it.0.as_str()));
            (
                if merged.text == texts.ours.0 { files.ours } else { merged.text.into_bytes() },
                merged.conflicts,
            )
        } else {
            match versions::merge_by_lines(files.as_ref().map(Vec::as_slice)) {
                Ok(bytes) => (bytes, Vec::new()),
                Err(bytes) => (bytes, vec![versions::UNREADABLE_CONFLICT.to_owned()]),
            }
        };
    write_file(ours, bytes)?;
    for conflict in &conflicts {
        _ = writeln!(io::stderr(), "conflict in {path}: {conflict}");
    }
    if conflicts.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}

pub fn set_up_git(project: &Path) -> Result<(), Failure> {
    let folder = Folder::open(project)?;
    git::set_up_merging(folder.root(), &std::env::current_exe()?)?;
    let attributes = folder.root().join(".gitattributes");
    print_line(format_args!(
        "Git now merges this project's files by meaning. Commit {}, and run this once in each clone.",
        attributes.display()
    ))
}
