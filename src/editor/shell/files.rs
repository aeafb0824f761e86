//! Opening, saving and exporting, as steps that may each ask a question.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use adjutant_core::model::{CommandId, Icon, IconState};
use adjutant_project::{Error, Folder, Progress};
use adjutant_sandbox::game::Recording;
use egui::Ui;

use super::dialogs::{buttons_ui, default_button, title_ui};
use super::disk_changes::{self, AfterConflict};
use super::export_on_save::{after_save, finish_export};
use super::job::{Job, JobOutput};
use super::path_dialog::PathDialog;
use super::{Dialog, LeaveAction, Next, PathPurpose};
use crate::editor::dock_layout::Pane;
use crate::editor::document::Document;
use crate::editor::workspace::{DiskChanges, Request, Workspace};
use crate::samples;

/// Saves, and `then` leaves. It asks first for a folder, or about changes on disk, where it must.
pub fn save(workspace: &mut Workspace, then: Option<LeaveAction>) -> Next {
    let Some(folder) = workspace.document.folder().cloned() else {
        return save_as(workspace, then);
    };
    // Scan first: the watcher may be behind, and some file systems send no events.
    Job::start_save(then, move |progress, then| {
        let scan = folder.rescan(progress);
        let output = JobOutput::new(move |workspace| {
            disk_changes::apply_scan(workspace, scan);
            let dialog = workspace.disk_changes.dialog_before(AfterConflict::Save(then.clone()));
            dialog.map_or_else(|| write(workspace, then), Next::Show)
        });
        Ok(JobOutput { is_cancellable: true, ..output })
    })
}

pub fn save_as(workspace: &Workspace, then: Option<LeaveAction>) -> Next {
    let suffix = if workspace.document.folder().is_some() { "_copy" } else { "" };
    Next::Show(Dialog::path(PathPurpose::Save(then), suggested_path(workspace, suffix)))
}

pub fn write(workspace: &mut Workspace, then: Option<LeaveAction>) -> Next {
    let Some((mut folder, project)) = workspace.document.begin_save() else {
        return save_as(workspace, then);
    };
    Job::start_save(then, move |progress, then| {
        folder.save_with(&project, progress)?;
        Ok(JobOutput::new(move |workspace| finish_save(workspace, folder, then)))
    })
}

pub fn save_failed_ui(
    ui: &mut Ui,
    workspace: &mut Workspace,
    why: &str,
    then: &Option<LeaveAction>,
) -> Next {
    title_ui(ui, "Nothing was saved");
    ui.add(egui::Label::new(why).selectable(true));
    ui.label("Your edits are still here.");
    buttons_ui(ui, |ui| {
        let elsewhere = default_button(ui, "Save to another folder…", None);
        match (elsewhere, ui.button("Try again").clicked(), ui.button("Cancel").clicked()) {
            (_, _, true) => Next::Close,
            (_, true, _) => save(workspace, then.clone()),
            (true, ..) => save_as(workspace, then.clone()),
            _ => Next::Stay,
        }
    })
}

fn finish_save(workspace: &mut Workspace, folder: Folder, then: Option<LeaveAction>) -> Next {
    if workspace.document.folder().map(Folder::root) != Some(folder.root()) {
        workspace.disk_changes = DiskChanges::default();
    }
    workspace.disk_changes.loss = None;
    let root = std::path::absolute(folder.root()).unwrap_or_else(|_| folder.root().to_owned());
    workspace.notify(format!("Saved to {}", root.display()));
    workspace.document.finish_save(folder);
    if let Some(export) = after_save(workspace, &then) {
        return export;
    }
    // The user is asked about anything that this save did not cover.
    then.map_or(Next::Close, |leaving| leave_or_ask(workspace, leaving))
}

/// Leaves at once if that loses nothing.
pub fn leave_or_ask(workspace: &Workspace, leaving: LeaveAction) -> Next {
    match workspace.document.unsaved() {
        [] if workspace.document.has_work_at_risk() => Next::Show(Dialog::Damaged(Some(leaving))),
        [] => leave(workspace, leaving),
        _ => Next::Show(Dialog::Unsaved(leaving)),
    }
}

pub fn leave(workspace: &Workspace, leaving: LeaveAction) -> Next {
    match leaving {
        LeaveAction::Quit => Next::Quit,
        LeaveAction::Open => Next::Show(Dialog::path(PathPurpose::Open, String::new())),
        LeaveAction::NewProject => {
            let path = documents_folder().join("my_game").display().to_string();
            Next::Show(Dialog::path(PathPurpose::NewProject, path))
        }
        LeaveAction::Sample(name) => {
            Next::Open(Box::new(Document::unsaved_copy(samples::load(name))))
        }
        LeaveAction::Recent(root) => open_project(root),
        LeaveAction::Game(waiting) => waiting.open(),
        LeaveAction::Reload => workspace.document.folder().map_or(Next::Close, |folder| {
            open(folder.root().to_owned(), |why| Dialog::failure("Cannot reload", why))
        }),
    }
}

pub fn export(workspace: &mut Workspace) -> Next {
    if workspace.document.checked().pack_errors().next().is_some() {
        workspace.requests.push(Request::ShowPane(Pane::Problems));
        let why = "A project with errors does not export. The Problems panel lists them.";
        return Next::Show(Dialog::failure("Cannot export yet", why));
    }
    workspace.export.prepare_dialog(false);
    let last = workspace.export.folder().map(|out| out.display().to_string());
    let path = last.unwrap_or_else(|| suggested_path(workspace, "_pack"));
    Next::Show(Dialog::path(PathPurpose::Export, path))
}

/// Acts on the path that the user entered, or asks again with an error.
pub fn use_path(workspace: &mut Workspace, purpose: PathPurpose, path: PathBuf) -> Next {
    let (asked, typed) = (purpose.clone(), path.clone());
    let ask_again =
        move |why: &str| Dialog::Path(PathDialog::with_error(asked.clone(), &typed, why));
    let close_or_ask_again = |result: Result<(), String>| {
        result.map_or_else(|why| Next::Show(ask_again(&why)), |()| Next::Close)
    };
    let project = workspace.document.project().clone();
    match purpose {
        PathPurpose::Recording => super::open_recording(path, ask_again),
        PathPurpose::Open if Recording::is_meant(&path) => super::open_recording(path, ask_again),
        PathPurpose::Open => open(path, ask_again),
        PathPurpose::NewProject => {
            Job::start_write("Making the project", ask_again, move |progress| {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let folder = Folder::create_with(&path, &samples::new_project(&name), progress);
                check_opened(folder, progress)
            })
        }
        PathPurpose::Save(then) => {
            let old = workspace.document.folder().cloned();
            Job::start_write("Saving the project", ask_again, move |progress| {
                let new = match old {
                    Some(old) => old.copy_to(&path, &project, progress),
                    None => Folder::create_with(&path, &project, progress),
                }?;
                Ok(JobOutput::new(move |workspace| finish_save(workspace, new, then)))
            })
        }
        PathPurpose::Export => {
            let home = workspace.document.folder().map(|folder| folder.root().to_owned());
            Job::start_write("Exporting the pack", ask_again, move |progress| {
                progress.begin("Checking", 0);
                let checked = adjutant_project::check(&project, None);
                let exported =
                    adjutant_project::export(&project, &checked, home.as_deref(), &path, progress)?;
                Ok(JobOutput::new(move |workspace| finish_export(workspace, exported, path)))
            })
        }
        PathPurpose::Csv(bytes) => close_or_ask_again(write_as(workspace, &path, "csv", &bytes)),
        PathPurpose::SaveRecording(bytes) => {
            let extension = adjutant_core::recording::frame::EXTENSION;
            let written = write_as(workspace, &path, extension, &bytes);
            close_or_ask_again(written.map(|()| workspace.preview.note_saved_recording(&bytes)))
        }
        PathPurpose::Import => super::import::import(workspace, path),
        PathPurpose::ExportTags => super::import::export_tags(workspace, path),
        PathPurpose::Icon(id, state) => close_or_ask_again(use_icon(workspace, &id, state, &path)),
    }
}

/// Requires the extension, so that a mistyped path cannot overwrite another kind of file.
fn write_as(
    workspace: &mut Workspace,
    path: &Path,
    extension: &str,
    bytes: &[u8],
) -> Result<(), String> {
    if path.extension().is_none_or(|ending| !ending.eq_ignore_ascii_case(extension)) {
        return Err(format!("the file's name must end in .{extension}"));
    }
    adjutant_project::write_file(path, bytes.to_vec()).map_err(|error| error.to_string())?;
    workspace.notify(format!("Saved to {}", path.display()));
    Ok(())
}

pub fn use_icon(
    workspace: &mut Workspace,
    command: &CommandId,
    state: IconState,
    file: &Path,
) -> Result<(), String> {
    let icon = adjutant_project::icons::IconFile::read(file)
        .map_err(|why| format!("{} cannot be an icon: {why}", file.display()))?;
    let root = workspace.document.folder().map(|folder| folder.root().to_owned());
    let is_on_disk = |path: &str| root.as_ref().is_some_and(|root| root.join(path).exists());
    workspace.document.edit("Set an icon", |project| {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let path = project.add_icon(&stem, icon, is_on_disk);
        if let Some(command) = project.commands.get_mut(command) {
            *Arc::make_mut(command).icons.get_mut(state) = Some(Icon::File(path));
        }
    });
    Ok(())
}

/// Opens a project's folder, or a recording.
pub fn open_project(root: PathBuf) -> Next {
    if Recording::is_meant(&root) {
        return super::open_recording(root, |why| {
            Dialog::failure("Cannot open the recording", why)
        });
    }
    open(root, |why| Dialog::failure("Cannot open the project", why))
}

fn open(root: PathBuf, on_failure: impl Fn(&str) -> Dialog + Send + 'static) -> Next {
    Job::start_read("Opening the project", on_failure, move |progress| {
        check_opened(Folder::open_with(&root, progress), progress)
    })
}

fn check_opened(folder: Result<Folder, Error>, progress: &Progress) -> Result<JobOutput, Error> {
    progress.begin("Checking", 0);
    let document = Box::new(Document::in_folder(folder?));
    Ok(JobOutput::new(|_| Next::Open(document)))
}

/// Returns a path named after the project, beside its folder or else in the user's documents.
pub(super) fn suggested_path(workspace: &Workspace, suffix: &str) -> String {
    let (document, project) = (&workspace.document, workspace.document.project());
    let root = document.folder().and_then(|folder| std::path::absolute(folder.root()).ok());
    let beside = root.as_deref().and_then(Path::parent).map(Path::to_owned);
    let name =
        project.settings.name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "_");
    beside.unwrap_or_else(documents_folder).join(format!("{name}{suffix}")).display().to_string()
}

fn documents_folder() -> PathBuf {
    let Some(folders) = directories::UserDirs::new() else { return PathBuf::new() };
    folders.document_dir().unwrap_or(folders.home_dir()).to_owned()
}
