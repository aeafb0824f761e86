//! Opening, saving and exporting, as steps that may each ask a question.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Ui;

use super::dialogs::{buttons_ui, default_button, title_ui};
use super::job::{Done, Job};
use super::outside::{self, Then};
use super::path_dialog::PathDialog;
use super::{Dialog, Leaving, Next, PathPurpose};
use crate::editor::dock_layout::Pane;
use crate::editor::document::Document;
use crate::editor::watcher::Scan;
use crate::editor::workspace::{Outside, Request, Workspace};
use crate::model::{CommandId, Icon, IconState};
use crate::project::{self, Error, Folder, Progress, samples};

/// Saves, and `then` leaves. It asks first for a folder, or about changes on disk, where it must.
pub fn save(workspace: &mut Workspace, then: Option<Leaving>) -> Next {
    let Some(folder) = workspace.document.folder().cloned() else {
        return save_elsewhere(workspace, then);
    };
    // Scan first: the watcher may be behind, and some file systems send no events.
    Job::saving(then, move |progress, then| {
        Ok(Done::Scanned(Box::new(folder.rescan(progress)), then))
    })
}

/// Continues a save once its folder has been scanned.
pub fn save_after(workspace: &mut Workspace, scan: Scan, then: Option<Leaving>) -> Next {
    outside::take_scan(workspace, scan);
    if let Some(question) = workspace.outside.question_before(Then::Save(then.clone())) {
        return Next::Ask(question);
    }
    write(workspace, then)
}

pub fn save_elsewhere(workspace: &Workspace, then: Option<Leaving>) -> Next {
    let suffix = if workspace.document.folder().is_some() { "_copy" } else { "" };
    Next::Ask(Dialog::path(PathPurpose::Save(then), suggest(workspace, suffix)))
}

pub fn write(workspace: &mut Workspace, then: Option<Leaving>) -> Next {
    let Some((mut folder, project)) = workspace.document.begin_save() else {
        return save_elsewhere(workspace, then);
    };
    Job::saving(then, move |progress, then| {
        folder.save_with(&project, progress)?;
        Ok(Done::Saved(Box::new(folder), then))
    })
}

pub fn failure_ui(
    ui: &mut Ui,
    workspace: &mut Workspace,
    why: &str,
    then: &Option<Leaving>,
) -> Next {
    title_ui(ui, "Nothing was saved");
    ui.add(egui::Label::new(why).selectable(true));
    ui.label("Your edits are still here.");
    buttons_ui(ui, |ui| {
        let elsewhere = default_button(ui, "Save to another folder…", None);
        match (elsewhere, ui.button("Try again").clicked(), ui.button("Cancel").clicked()) {
            (_, _, true) => Next::Close,
            (_, true, _) => save(workspace, then.clone()),
            (true, ..) => save_elsewhere(workspace, then.clone()),
            _ => Next::Stay,
        }
    })
}

pub fn saved(workspace: &mut Workspace, folder: Folder, then: Option<Leaving>) -> Next {
    if workspace.document.folder().map(Folder::root) != Some(folder.root()) {
        workspace.outside = Outside::default();
    }
    workspace.outside.note_saved();
    let root = std::path::absolute(folder.root()).unwrap_or_else(|_| folder.root().to_owned());
    workspace.notify(format!("Saved to {}", root.display()));
    workspace.document.finish_save(folder);
    if let Some(export) = super::export_on_save::after_save(workspace, &then) {
        return export;
    }
    // The user is asked about anything that this save did not cover.
    then.map_or(Next::Close, |leaving| leave_or_ask(workspace, leaving))
}

/// Leaves at once if that loses nothing.
pub fn leave_or_ask(workspace: &Workspace, leaving: Leaving) -> Next {
    match workspace.document.unsaved() {
        [] if workspace.document.has_work_at_risk() => Next::Ask(Dialog::Damaged(Some(leaving))),
        [] => leave(workspace, leaving),
        _ => Next::Ask(Dialog::Unsaved(leaving)),
    }
}

pub fn leave(workspace: &Workspace, leaving: Leaving) -> Next {
    match leaving {
        Leaving::Quit => Next::Quit,
        Leaving::Open => Next::Ask(Dialog::path(PathPurpose::Open, String::new())),
        Leaving::NewProject => {
            let path = home().join("my_game").display().to_string();
            Next::Ask(Dialog::path(PathPurpose::NewProject, path))
        }
        Leaving::Sample(name) => Next::Open(Box::new(Document::unsaved_copy(samples::load(name)))),
        Leaving::Recent(root) => open_project(root),
        Leaving::Reload => workspace.document.folder().map_or(Next::Close, |folder| {
            open(folder.root().to_owned(), |why| Dialog::failure("Cannot reload", why))
        }),
    }
}

pub fn export(workspace: &mut Workspace) -> Next {
    if workspace.document.checked().pack_errors().next().is_some() {
        workspace.requests.push(Request::Show(Pane::Problems));
        let why = "A project with errors does not export. The Problems panel lists them.";
        return Next::Ask(Dialog::failure("Cannot export yet", why));
    }
    workspace.exporting.offer(false);
    let last = workspace.exporting.folder().map(|out| out.display().to_string());
    let path = last.unwrap_or_else(|| suggest(workspace, "_pack"));
    Next::Ask(Dialog::path(PathPurpose::Export, path))
}

/// Acts on the path that the user entered, or asks again with an error.
pub fn use_path(workspace: &mut Workspace, purpose: PathPurpose, path: PathBuf) -> Next {
    let (asked, answer) = (purpose.clone(), path.clone());
    let ask_again = move |why: &str| Dialog::Path(PathDialog::again(asked.clone(), &answer, why));
    let project = workspace.document.project().clone();
    match purpose {
        PathPurpose::Open => open(path, ask_again),
        PathPurpose::NewProject => Job::writing("Making the project", ask_again, move |progress| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            opened(Folder::create_with(&path, &samples::new_project(&name), progress), progress)
        }),
        PathPurpose::Save(then) => {
            let old = workspace.document.folder().cloned();
            Job::writing("Saving the project", ask_again, move |progress| {
                let new = match old {
                    Some(old) => old.copy_to(&path, &project, progress),
                    None => Folder::create_with(&path, &project, progress),
                };
                Ok(Done::Saved(Box::new(new?), then))
            })
        }
        PathPurpose::Export => {
            let home = workspace.document.folder().map(|folder| folder.root().to_owned());
            Job::writing("Exporting the pack", ask_again, move |progress| {
                progress.begin("Checking", 0);
                let checked = project::check(&project, None);
                let exported =
                    project::export(&project, &checked, home.as_deref(), &path, progress)?;
                Ok(Done::Exported(exported, path))
            })
        }
        PathPurpose::Csv(bytes) => match write_csv(workspace, &path, bytes) {
            Ok(()) => Next::Close,
            Err(why) => Next::Ask(ask_again(&why)),
        },
        PathPurpose::Import => super::import::import(workspace, path),
        PathPurpose::ExportTags => super::import::export_tags(workspace, path),
        PathPurpose::Icon(command, state) => match use_icon(workspace, &command, state, &path) {
            Ok(()) => Next::Close,
            Err(why) => Next::Ask(ask_again(&why)),
        },
    }
}

/// Requires the .csv extension, so that a mistyped path cannot overwrite another kind of file.
fn write_csv(workspace: &mut Workspace, path: &Path, bytes: Vec<u8>) -> Result<(), String> {
    if path.extension().is_none_or(|ending| !ending.eq_ignore_ascii_case("csv")) {
        return Err("the file's name must end in .csv".to_owned());
    }
    project::write_file(path, bytes).map_err(|error| error.to_string())?;
    workspace.notify(format!("Saved the runs to {}", path.display()));
    Ok(())
}

pub fn use_icon(
    workspace: &mut Workspace,
    command: &CommandId,
    state: IconState,
    file: &Path,
) -> Result<(), String> {
    let icon = project::icons::IconFile::read(file)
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

pub fn open_project(root: PathBuf) -> Next {
    open(root, |why| Dialog::failure("Cannot open the project", why))
}

fn open(root: PathBuf, on_failure: impl Fn(&str) -> Dialog + Send + 'static) -> Next {
    Job::reading("Opening the project", on_failure, move |progress| {
        opened(Folder::open_with(&root, progress), progress)
    })
}

fn opened(folder: Result<Folder, Error>, progress: &Progress) -> Result<Done, Error> {
    progress.begin("Checking", 0);
    Ok(Done::Opened(Box::new(Document::in_folder(folder?))))
}

/// Returns a path named after the project, beside its folder or else in the user's documents.
pub(super) fn suggest(workspace: &Workspace, suffix: &str) -> String {
    let (document, project) = (&workspace.document, workspace.document.project());
    let beside = document
        .folder()
        .and_then(|folder| Some(std::path::absolute(folder.root()).ok()?.parent()?.to_owned()));
    let name =
        project.settings.name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "_");
    beside.unwrap_or_else(home).join(format!("{name}{suffix}")).display().to_string()
}

fn home() -> PathBuf {
    let folders = directories::UserDirs::new();
    folders
        .map(|folders| folders.document_dir().unwrap_or(folders.home_dir()).to_owned())
        .unwrap_or_default()
}
