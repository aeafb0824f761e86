//! Opening, saving and exporting, as steps that may each ask a question.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Dialog, Leaving, Next, Pane, PathPurpose};
use crate::editor::document::Document;
use crate::editor::workspace::{Request, Workspace};
use crate::model::{CommandId, Icon, IconState};
use crate::project::{self, Folder, samples};

/// Saves, and `then` leaves. It asks first for a folder, or about comments, where it must.
pub fn save(workspace: &mut Workspace, then: Option<Leaving>) -> Next {
    let document = &workspace.document;
    match document.folder().map(|folder| folder.comments_at_risk(document.project())) {
        None => Next::Ask(Dialog::path(PathPurpose::Save(then), suggest(workspace, ""))),
        Some(sources) if sources.is_empty() => write(workspace, then),
        Some(sources) => Next::Ask(Dialog::Comments(sources, then)),
    }
}

pub fn write(workspace: &mut Workspace, then: Option<Leaving>) -> Next {
    match workspace.document.save(None) {
        Ok(()) => saved(workspace, then),
        Err(error) => Next::Ask(Dialog::failure(
            "Nothing was saved",
            format!("{error}.\n\nYour edits are still here."),
        )),
    }
}

fn saved(workspace: &mut Workspace, then: Option<Leaving>) -> Next {
    let folder = workspace.document.folder().map(|folder| folder.root().display().to_string());
    workspace.notify(format!("Saved to {}", folder.unwrap_or_default()));
    then.map_or(Next::Close, |leaving| leave(workspace, leaving))
}

pub fn leave(workspace: &Workspace, leaving: Leaving) -> Next {
    let folder = workspace.document.folder().map(Folder::root);
    match leaving {
        Leaving::Quit => Next::Quit,
        Leaving::Open => Next::Ask(Dialog::path(PathPurpose::Open, String::new())),
        Leaving::NewProject => Next::Ask(Dialog::path(
            PathPurpose::NewProject,
            home().join("my_game").display().to_string(),
        )),
        Leaving::Sample(name) => Next::Open(Box::new(Document::unsaved_copy(samples::load(name)))),
        Leaving::Reload => folder.map_or(Next::Close, |root| {
            open(Folder::open(root))
                .unwrap_or_else(|why| Next::Ask(Dialog::failure("Cannot reload", why)))
        }),
    }
}

pub fn export(workspace: &mut Workspace) -> Next {
    if workspace.document.checked().has_errors() {
        workspace.requests.push(Request::Show(Pane::Problems));
        return Next::Ask(Dialog::failure(
            "Cannot export yet",
            "A project with errors does not export. The Problems panel lists them.",
        ));
    }
    let last = workspace.exported_to.as_ref().map(|out| out.display().to_string());
    Next::Ask(Dialog::path(
        PathPurpose::Export,
        last.unwrap_or_else(|| suggest(workspace, "_pack")),
    ))
}

/// Does what a path was asked for, or says why it cannot be done there.
pub fn use_path(
    workspace: &mut Workspace,
    purpose: &PathPurpose,
    path: &Path,
) -> Result<Next, String> {
    match purpose {
        PathPurpose::Open => open(Folder::open(path)),
        PathPurpose::NewProject => {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            open(Folder::create(path, &samples::new_project(&name)))
        }
        PathPurpose::Save(then) => {
            workspace.document.save(Some(path)).map_err(|error| error.to_string())?;
            Ok(saved(workspace, *then))
        }
        PathPurpose::Export => {
            let document = &workspace.document;
            let files = project::export(document.project(), document.checked(), path)
                .map_err(|error| error.to_string())?;
            workspace.notify(format!("Exported {files} files to {}", path.display()));
            workspace.exported_to = Some(path.to_owned());
            Ok(Next::Close)
        }
        PathPurpose::Icon(command, state) => {
            use_icon(workspace, command, *state, path).map(|()| Next::Close)
        }
    }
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
        let path = project.add_icon(
            &file.file_stem().unwrap_or_default().to_string_lossy(),
            icon,
            is_on_disk,
        );
        if let Some(command) = project.commands.get_mut(command) {
            *Arc::make_mut(command).icons.get_mut(state) = Some(Icon::File(path));
        }
    });
    Ok(())
}

fn open(folder: Result<Folder, project::Error>) -> Result<Next, String> {
    folder
        .map(|folder| Next::Open(Box::new(Document::in_folder(folder))))
        .map_err(|error| error.to_string())
}

/// A folder named after the project, beside it or else among the user's documents.
fn suggest(workspace: &Workspace, suffix: &str) -> String {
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
