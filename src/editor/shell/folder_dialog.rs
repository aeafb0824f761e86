//! Making and renaming folders of assets, and moving an asset to one.

use adjutant_core::model::{Choice, id_to_title};
use adjutant_project::AssetFolder;
use egui::{ScrollArea, Ui};

use super::Next;
use super::dialogs::{confirm_ui, title_ui};
use crate::editor::theme::palette;
use crate::editor::widgets;
use crate::editor::workspace::{FolderAction, Workspace};

const MAX_LIST_HEIGHT: f32 = 220.0;

pub struct FolderDialog {
    action: FolderAction,
    /// A name, or several with slashes between them.
    typed: String,
}

impl FolderDialog {
    pub fn new(action: FolderAction) -> Self {
        let typed = match &action {
            FolderAction::Rename(folder) => folder.names().last().unwrap_or_default().to_owned(),
            FolderAction::Create(_) | FolderAction::Move(_) => String::new(),
        };
        Self { action, typed }
    }

    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Next {
        let project = workspace.document.project();
        let (title, verb, base) = match &self.action {
            FolderAction::Create(parent) => ("New folder".to_owned(), "Create", parent.clone()),
            FolderAction::Rename(folder) => {
                let parent = folder.parent().unwrap_or(AssetFolder::root(folder.kind));
                (format!("Rename the folder “{}”", folder.path), "Rename", parent)
            }
            FolderAction::Move(asset) => {
                (format!("Move “{}”", project.title(asset)), "Move", AssetFolder::root(asset.kind))
            }
        };
        let known = workspace.folders(base.kind);
        let is_move = matches!(self.action, FolderAction::Move(_));
        title_ui(ui, &title);
        ui.weak("An asset has the same id in any folder.");
        if is_move {
            let list = ScrollArea::vertical().max_height(MAX_LIST_HEIGHT);
            list.auto_shrink([false, true]).show(ui, |ui| {
                for folder in &known {
                    let top = format!("{}s, in no folder", id_to_title(folder.kind.label()));
                    let name = if folder.path.is_empty() { &top } else { &folder.path };
                    ui.radio_value(&mut self.typed, folder.path.clone(), name);
                }
            });
        }
        let (label, hint) =
            if is_move { ("Folder", "Or type a new one") } else { ("Folder name", "") };
        let field =
            widgets::dialog_row(ui, label, "", |ui| widgets::text_ui(ui, &mut self.typed, hint));
        if ui.memory(|memory| memory.focused().is_none()) && !field.lost_focus() {
            widgets::focus_and_select(&field);
        }

        let wanted = base.join(&self.typed);
        // Some file systems ignore case, so names that differ only in case are the same folder.
        let same = known.iter().find(|it| it.path.to_lowercase() == wanted.path.to_lowercase());
        let is_own = matches!(&self.action, FolderAction::Rename(own) if Some(own) == same);
        let is_blank = !is_move && wanted == base;
        let is_taken = !is_move && !is_blank && !is_own && same.is_some();
        let error = wanted.name_error().or(is_taken.then_some("it already exists"));
        let wanted = same.filter(|_| is_move).cloned().unwrap_or(wanted);
        match error {
            Some(error) => {
                ui.colored_label(palette(ui).bad.text, format!("That cannot be a folder: {error}."))
            }
            None => ui.weak(format!("Its path in the project is {}", wanted.path_of(""))),
        };
        confirm_ui(ui, verb, error.or(is_blank.then_some("Type a name first")), || {
            match &self.action {
                FolderAction::Create(_) => _ = workspace.new_folders.insert(wanted),
                FolderAction::Rename(folder) => workspace.rename_folder(folder, &wanted),
                FolderAction::Move(asset) => workspace.move_asset(asset, &wanted),
            }
            Next::Close
        })
    }
}
