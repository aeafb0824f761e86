//! `adjutant export`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use adjutant_core::model::pluralize;
use adjutant_core::recording::link::state_folder;
use adjutant_project::{ExportStamp, Progress, export, export_constants, touch_manifest};
use annotate_snippets::Renderer;

use super::{Failure, open_checked, print_line, report};

/// The file in the state folder that has the last large export's stamp, and the warnings that it
/// printed. Without it, an export is only slower.
const LAST_EXPORT: &str = "last_export.json";

pub fn run(project: &Path, out: &Path, constants: &[PathBuf]) -> Result<(), Failure> {
    let last_export = state_folder().map(|folder| folder.join(LAST_EXPORT));
    let announce =
        |files: usize| print_line(format_args!("Exported {files} files to {}", out.display()));
    if constants.is_empty()
        && let Some((stamp, warnings)) = last_export.as_deref().and_then(read_stamp)
        && stamp.is_current(project, out)
    {
        touch_manifest(out);
        _ = io::stderr().write_all(warnings.as_bytes());
        return announce(stamp.files);
    }

    let (folder, checked) = open_checked(project)?;
    let home = Some(folder.root());
    let exported = export(folder.project(), &checked, home, out, &Progress::default())?;
    constants.iter().try_for_each(|file| export_constants(folder.project(), file))?;
    announce(exported.files)?;
    exported.note.iter().try_for_each(|note| print_line(format_args!("{note}.")))?;
    let errors = checked.problems.iter().filter(|problem| problem.is_error()).count();
    if errors > 0 {
        return print_line(format_args!(
            "The scenarios and maps, which are not exported, have {}: see `adjutant check`.",
            pluralize(errors, "error")
        ));
    }
    if let Some((path, stamp)) = last_export.zip(ExportStamp::new(&folder, &exported)) {
        let warnings = report::render(&Renderer::plain(), &folder, &checked.problems);
        _ = write_stamp(&path, &(stamp, warnings));
    }
    Ok(())
}

fn read_stamp(path: &Path) -> Option<(ExportStamp, String)> {
    serde_json::from_slice(&adjutant_project::disk::read_file(path).ok()?).ok()
}

fn write_stamp(path: &Path, stamp: &(ExportStamp, String)) -> io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    fs::write(path, serde_json::to_vec(stamp)?)
}
