//! Making, duplicating, renaming and deleting assets.

use adjutant_core::model::{
    ActorKind, AssetKind, AssetRef, Choice, CommandId, KindId, Source, TargetType, TreeKind,
};
use adjutant_project::{AssetFolder, NewAssetOptions, ancestry, flatten};
use egui::Ui;

use super::Next;
use super::dialogs::{bullets_ui, confirm_ui, title_ui};
use super::presets::{CardChoices, KindPreset, TaskPreset};
use crate::editor::form::Form;
use crate::editor::theme::palette;
use crate::editor::widgets;
use crate::editor::workspace::Workspace;

pub struct NewAssetDialog {
    kind: AssetKind,
    folder: AssetFolder,
    options: NewAssetOptions,
    cards: CardChoices,
    kind_preset: KindPreset,
    kind_parent: Option<KindId>,
    task: Box<TaskPreset>,
    is_first_frame: bool,
    /// Once the user has chosen a tree or a target, changing the parent no longer resets it.
    has_chosen_tree: bool,
    has_chosen_target: bool,
}

impl NewAssetDialog {
    /// With a parent, the new command inherits its tree and its target.
    pub fn new(kind: AssetKind, parent: Option<CommandId>) -> Self {
        let (tree, target) =
            parent.is_none().then_some((TreeKind::StateTree, TargetType::NoTarget)).unzip();
        let options = NewAssetOptions { name: String::new(), tree, parent, target };
        let (cards, kind_preset, task) = Default::default();
        Self {
            kind,
            folder: AssetFolder::root(kind),
            options,
            cards,
            kind_preset,
            kind_parent: None,
            task,
            is_first_frame: true,
            has_chosen_tree: false,
            has_chosen_target: false,
        }
    }

    pub fn deriving_from(parent: &AssetRef) -> Self {
        let id = parent.id.as_str();
        match parent.kind {
            AssetKind::Command => Self::new(parent.kind, Some(id.into())),
            kind => Self { kind_parent: Some(id.into()), ..Self::new(kind, None) },
        }
    }

    pub fn in_folder(folder: AssetFolder) -> Self {
        Self { folder: folder.clone(), ..Self::new(folder.kind, None) }
    }

    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Next {
        let project = workspace.document.project();
        title_ui(ui, &format!("New {}", self.kind.label()));
        ui.weak(self.kind.help());
        let field = widgets::dialog_row(ui, "Name", "", |ui| {
            let field = widgets::text_ui(ui, &mut self.options.name, "");
            widgets::named(field, "Name of the new asset")
        });
        if std::mem::take(&mut self.is_first_frame) {
            field.request_focus();
            self.options.parent = self.options.parent.take().or(project.base_command().cloned());
        }
        let kinds = TreeKind::ALL.iter().map(|&kind| (Some(kind), kind.label(), kind.help()));
        if self.kind == AssetKind::Tree {
            widgets::dialog_row(ui, "Kind", "", |ui| {
                widgets::segmented(ui, &mut self.options.tree, &kinds.collect::<Vec<_>>())
            });
        } else if self.kind == AssetKind::ActorKind {
            let form = Form::new(project, &workspace.document.checked().pack);
            widgets::dialog_row(ui, "Inherits from", "", |ui| {
                form.parent_ui(ui, self.kind, &mut self.kind_parent, "")
            });
            if self.kind_parent.is_none() {
                widgets::dialog_row(ui, "Starts as", "", |ui| {
                    widgets::choice_ui(ui, &mut self.kind_preset)
                });
                ui.label(self.kind_preset.help());
            }
        } else if self.kind == AssetKind::TaskType {
            self.task.ui(ui, &Form::new(project, &workspace.document.checked().pack));
        } else if self.kind == AssetKind::Command {
            let form = Form::new(project, &workspace.document.checked().pack);
            let earlier = self.options.parent.clone();
            widgets::dialog_row(ui, "Inherits from", "", |ui| {
                form.parent_ui(ui, self.kind, &mut self.options.parent, "")
            });
            let parent = flatten(&ancestry(project, self.options.parent.as_deref().unwrap_or("")));
            let inherits_tree = parent.runs.tree().is_some();
            if let Some(target) = &mut self.options.target {
                if self.options.parent != earlier && !self.has_chosen_target {
                    *target = parent.target;
                }
                if self.options.parent != earlier && !self.has_chosen_tree {
                    self.options.tree = (!inherits_tree).then_some(TreeKind::StateTree);
                }
                let offered = (self.options.tree, *target);
                let none = if inherits_tree {
                    (None, "Inherited", "It runs its parent's tree.")
                } else {
                    (None, "No tree", "It is instant, and does only its start and end actions.")
                };
                let options: Vec<_> = kinds.chain([none]).collect();
                widgets::dialog_row(ui, "New tree", "", |ui| {
                    widgets::segmented(ui, &mut self.options.tree, &options)
                });
                widgets::dialog_row(ui, "Aims at", "", |ui| widgets::choice_ui(ui, target));
                self.has_chosen_tree |= self.options.tree != offered.0;
                self.has_chosen_target |= *target != offered.1;
            }
            self.cards.ui(ui, project, &self.options);
        }
        let asset = self.kind.with_id(&project.free_id(self.kind, &self.options.name));
        let has_name = !self.options.name.trim().is_empty();
        // Pressing Enter before typing a name must not take focus from the field.
        if !has_name && field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
        {
            field.request_focus();
        }
        ui.weak(if has_name {
            format!("Saved as {}.", self.folder.path_of(&format!("{}.ron", asset.id)))
        } else {
            "Type a name.".to_owned()
        });
        let why_not = (!has_name).then_some("Type a name first").or(self.task.disabled_reason());
        confirm_ui(ui, "Create", why_not, || {
            let label = format!("New {}", self.kind.label());
            let name = &self.options.name;
            workspace.document.edit(&label, |project| {
                match self.kind {
                    AssetKind::Command => self.cards.create(project, &asset, &self.options),
                    AssetKind::ActorKind if self.kind_parent.is_some() => {
                        let (parent, name) =
                            (self.kind_parent.clone(), Some(name.trim().to_owned()));
                        let child = ActorKind { parent, name, ..ActorKind::default() };
                        project.kinds.insert(asset.id.as_str().into(), child.into());
                    }
                    AssetKind::ActorKind => _ = self.kind_preset.create(project, name),
                    AssetKind::TaskType => self.task.create(project, &asset.id, name),
                    _ => project.create(&asset, &self.options),
                }
                project.move_asset(&asset, &self.folder);
            });
            if self.kind == AssetKind::Scenario {
                workspace.edit_scene();
            }
            workspace.inspect(asset);
            Next::Close
        })
    }
}

pub fn duplicate_ui(
    ui: &mut Ui,
    workspace: &mut Workspace,
    asset: &AssetRef,
    name: &mut String,
) -> Next {
    let project = workspace.document.project();
    let label = format!("Duplicate {}", project.title(asset));
    title_ui(ui, &label);
    only_field_ui(ui, "Name", name);
    let has_name = !name.trim().is_empty();
    ui.weak(match has_name {
        true => format!("Its id will be {}.", project.free_id(asset.kind, name)),
        false => "Type a name.".to_owned(),
    });
    confirm_ui(ui, "Duplicate", (!has_name).then_some("Type a name first"), || {
        let copy = workspace.document.edit(&label, |project| project.duplicate(asset, name));
        workspace.inspect(copy);
        Next::Close
    })
}

/// Shows a dialog's only field, whose text starts out selected.
fn only_field_ui(ui: &mut Ui, label: &str, text: &mut String) {
    let field = widgets::dialog_row(ui, label, "", |ui| widgets::text_ui(ui, text, ""));
    if ui.memory(|memory| memory.focused().is_none()) && !field.lost_focus() {
        widgets::focus_and_select(&field);
    }
}

pub fn rename_ui(
    ui: &mut Ui,
    workspace: &mut Workspace,
    asset: &AssetRef,
    id: &mut String,
) -> Next {
    title_ui(ui, &format!("Rename the {} “{}”", asset.kind.label(), asset.id));
    ui.weak("The id names its file, and is how a game finds it. Every reference is updated.");
    only_field_ui(ui, "Id", id);
    let error = workspace.document.project().new_id_error(asset.kind, id.trim(), Some(&asset.id));
    if let Some(error) = error {
        ui.colored_label(palette(ui).bad.text, format!("That cannot be its id: {error}."));
    }
    confirm_ui(ui, "Rename", error, || {
        let label = format!("Rename {}", asset.id);
        workspace.document.edit(&label, |project| project.rename(asset, id.trim()));
        workspace.preview.follow_rename(asset, id.trim());
        workspace.inspect(asset.kind.with_id(id.trim()));
        Next::Close
    })
}

pub fn delete_ui(
    ui: &mut Ui,
    workspace: &mut Workspace,
    asset: &AssetRef,
    uses: &[Source],
) -> Next {
    let project = workspace.document.project();
    let title = project.title(asset);
    title_ui(ui, &format!("Delete the {} “{title}”?", asset.kind.label()));
    if uses.is_empty() {
        ui.label("Nothing refers to it. You can undo this.");
    } else {
        ui.label(match asset.kind {
            AssetKind::Command => {
                "These refer to it. It comes off every command card, and its children keep what \
                 they inherit from it. Any other use will be listed as a problem."
            }
            AssetKind::ActorKind => {
                "These refer to it. Its children keep what they inherit from it. Any other use \
                 will be listed as a problem."
            }
            _ => "These refer to it, and each use will be listed as a problem.",
        });
        let lines =
            uses.iter().map(|it| format!("{}  ({})", project.caption(it), project.path_of(it)));
        bullets_ui(ui, lines);
    }
    confirm_ui(ui, "Delete", None, || {
        workspace.document.edit(&format!("Delete {title}"), |project| project.delete(asset));
        Next::Close
    })
}
