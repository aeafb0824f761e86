//! Making, renaming and deleting assets.

use std::sync::Arc;

use egui::Ui;

use super::dialogs::{answer_ui, sources_ui, title_ui};
use super::{Next, Pane};
use crate::editor::form::Form;
use crate::editor::theme::palette;
use crate::editor::widgets::{self, Item};
use crate::editor::workspace::{Request, Workspace};
use crate::model::{
    Action, ActorKind, AssetKind, AssetRef, Choice, Command, CommandId, Expr, Map, Real, Runs,
    Scenario, Source, TargetType, TaskType, Tree, TreeKind, Type,
};
use crate::project::Project;

pub struct NewAsset {
    kind: AssetKind,
    name: String,
    parent: Option<CommandId>,
    /// For a tree, its kind. For a command, the kind of the tree to make with it.
    tree: Option<TreeKind>,
    target: TargetType,
    /// A derived command leaves its tree and its target to its parent.
    is_derived: bool,
    is_new: bool,
}

impl NewAsset {
    pub fn new(kind: AssetKind, parent: Option<CommandId>) -> Self {
        let is_derived = parent.is_some();
        let tree = (!is_derived).then_some(TreeKind::StateTree);
        Self {
            kind,
            name: String::new(),
            parent,
            tree,
            target: TargetType::NoTarget,
            is_derived,
            is_new: true,
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Next {
        let project = workspace.document.project();
        title_ui(ui, &format!("New {}", self.kind.label()));
        ui.weak(self.kind.help());
        let field = widgets::row(ui, "Name", "", |ui| {
            widgets::named(widgets::text_ui(ui, &mut self.name, ""), "Name of the new asset")
        });
        if std::mem::take(&mut self.is_new) {
            field.request_focus();
            // Most commands want the requirements that a project keeps in its topmost template.
            let template = project
                .commands
                .iter()
                .find(|(_, command)| command.template && command.parent.is_none());
            self.parent = self.parent.take().or(template.map(|(id, _)| id.clone()));
        }
        let kinds = TreeKind::ALL.iter().map(|&kind| (Some(kind), kind.label(), kind.help()));
        if self.kind == AssetKind::Tree {
            widgets::row(ui, "Kind", "", |ui| {
                widgets::segmented(ui, &mut self.tree, &kinds.collect::<Vec<_>>())
            });
        } else if self.kind == AssetKind::Command {
            self.parent_ui(ui, &Form::new(project, &workspace.document.checked().pack));
            if !self.is_derived {
                let options: Vec<_> = kinds
                    .chain([(None, "No tree", "It does only its start and end actions.")])
                    .collect();
                widgets::row(ui, "Runs a new", "", |ui| {
                    widgets::segmented(ui, &mut self.tree, &options)
                });
                widgets::row(ui, "Aims at", "", |ui| widgets::choice_ui(ui, &mut self.target));
            }
        }
        let asset = self.kind.with_id(&project.free_id(self.kind, &self.name));
        let has_name = !self.name.trim().is_empty();
        ui.weak(if has_name {
            format!("Saved as {}", Source::Asset(asset.clone()).path())
        } else {
            "Type a name.".to_owned()
        });
        answer_ui(ui, "Create", has_name, || {
            let pack = Arc::clone(&workspace.document.checked().pack);
            workspace.document.edit(&format!("New {}", self.kind.label()), |project| {
                self.create(project, &pack, &asset.id)
            });
            show(workspace, asset)
        })
    }

    fn parent_ui(&mut self, ui: &mut Ui, form: &Form<'_>) {
        widgets::row(ui, "Inherits from", "", |ui| {
            let button =
                form.asset_button(ui, AssetKind::Command, self.parent.as_deref(), "Nothing");
            let commands = form
                .project
                .commands
                .keys()
                .map(|id| form.asset_item(AssetKind::Command, id).map(|_| Some(id.clone())));
            if let Some(picked) = widgets::pick(&button, || {
                [Item::new("Nothing", None)].into_iter().chain(commands).collect()
            }) {
                self.parent = picked;
            }
        });
    }

    fn create(&self, project: &mut Project, pack: &crate::runtime::Pack, id: &str) {
        let name = self.name.trim().to_owned();
        match self.kind {
            AssetKind::Command => self.create_command(project, id),
            AssetKind::Tree => {
                _ = project
                    .trees
                    .insert(id.into(), Arc::new(Tree::new(self.tree.unwrap_or_default(), &name)))
            }
            AssetKind::ActorKind => {
                let default_command =
                    project.kinds.values().find_map(|kind| kind.default_command.clone());
                let kind = ActorKind {
                    name,
                    default_command,
                    receivers: TreeKind::ALL.into(),
                    ..ActorKind::default()
                };
                project.kinds.insert(id.into(), Arc::new(kind));
            }
            AssetKind::TaskType => {
                let like_others = project
                    .task_types
                    .values()
                    .next()
                    .map(|task_type| Expr::Command(task_type.command.clone()));
                let command = match like_others
                    .unwrap_or_else(|| Form::new(project, pack).constant(Type::Command))
                {
                    Expr::Command(command) => command,
                    _ => CommandId::default(),
                };
                project
                    .task_types
                    .insert(id.into(), Arc::new(TaskType { name, command, ..TaskType::default() }));
            }
            AssetKind::Action => {
                _ = project
                    .actions
                    .insert(id.into(), Arc::new(Action { name, ..Action::default() }))
            }
            AssetKind::Map => _ = project.maps.insert(id.into(), Arc::new(Map::walled(24, 14))),
            AssetKind::Scenario => {
                let map = project.maps.keys().next().cloned().unwrap_or_else(|| id.into());
                project.maps.entry(map.clone()).or_insert_with(|| Arc::new(Map::walled(24, 14)));
                project.scenarios.insert(
                    id.into(),
                    Arc::new(Scenario { map, seconds: Real::new(30.0), ..Scenario::default() }),
                );
            }
        }
    }

    fn create_command(&self, project: &mut Project, id: &str) {
        let name = self.name.trim();
        let runs = self.tree.map(|kind| {
            let tree = project.free_id(AssetKind::Tree, id);
            project.trees.insert(tree.as_str().into(), Arc::new(Tree::new(kind, name)));
            Runs::new(kind, tree.as_str().into())
        });
        let target = (!self.is_derived).then_some(self.target);
        let command = Command {
            parent: self.parent.clone(),
            name: Some(name.to_owned()),
            target,
            runs,
            ..Command::default()
        };
        project.commands.insert(id.into(), Arc::new(command));
        put_on_cards(project, id, self.parent.as_ref().filter(|_| self.is_derived));
    }
}

/// Puts a new command on the cards that show the one that it is `like`, or else on every card.
fn put_on_cards(project: &mut Project, id: &str, like: Option<&CommandId>) {
    let like = like.filter(|&like| project.kinds.values().any(|kind| kind.commands.contains(like)));
    let cards = project
        .kinds
        .values_mut()
        .filter(|kind| like.map_or(!kind.commands.is_empty(), |like| kind.commands.contains(like)));
    cards.for_each(|kind| Arc::make_mut(kind).commands.push(id.into()));
}

fn show(workspace: &mut Workspace, asset: AssetRef) -> Next {
    workspace.open(Source::Asset(asset));
    workspace.requests.push(Request::Show(Pane::Inspector));
    Next::Close
}

pub fn duplicate(workspace: &mut Workspace, asset: &AssetRef) {
    let project = workspace.document.project();
    let (id, title) = (project.free_id(asset.kind, &asset.id), project.title(asset));
    workspace.document.edit(&format!("Duplicate {title}"), |project| {
        project.copy(asset, &id);
        let name = format!("{title} copy");
        let id = id.as_str();
        match asset.kind {
            AssetKind::Command => {
                let Some(command) = project.commands.get_mut(id).map(Arc::make_mut) else { return };
                (command.name, command.hotkey) = (Some(name), None);
                if !command.template {
                    put_on_cards(project, id, Some(&asset.id.as_str().into()));
                }
            }
            AssetKind::ActorKind => project
                .kinds
                .get_mut(id)
                .into_iter()
                .for_each(|kind| Arc::make_mut(kind).name.clone_from(&name)),
            AssetKind::TaskType => project
                .task_types
                .get_mut(id)
                .into_iter()
                .for_each(|task| Arc::make_mut(task).name.clone_from(&name)),
            AssetKind::Action => project
                .actions
                .get_mut(id)
                .into_iter()
                .for_each(|action| Arc::make_mut(action).name.clone_from(&name)),
            AssetKind::Tree | AssetKind::Map | AssetKind::Scenario => {}
        }
    });
    show(workspace, asset.kind.with_id(&id));
}

pub fn rename_ui(
    ui: &mut Ui,
    workspace: &mut Workspace,
    asset: &AssetRef,
    id: &mut String,
) -> Next {
    title_ui(ui, &format!("Rename the {} “{}”", asset.kind.label(), asset.id));
    ui.weak("The id names its file, and is how a game finds it. Every use in the project follows.");
    let field = widgets::row(ui, "Id", "", |ui| widgets::text_ui(ui, id, ""));
    if ui.memory(|memory| memory.focused().is_none()) && !field.lost_focus() {
        field.request_focus();
    }
    let fault = workspace.document.project().new_id_fault(asset.kind, id.trim(), Some(&asset.id));
    if let Some(fault) = fault {
        ui.colored_label(palette(ui).bad.text, format!("That cannot be its id: {fault}."));
    }
    answer_ui(ui, "Rename", fault.is_none(), || {
        workspace
            .document
            .edit(&format!("Rename {}", asset.id), |project| project.rename(asset, id.trim()));
        show(workspace, asset.kind.with_id(id.trim()))
    })
}

pub fn delete_ui(
    ui: &mut Ui,
    workspace: &mut Workspace,
    asset: &AssetRef,
    uses: &[Source],
) -> Next {
    let title = workspace.document.project().title(asset);
    title_ui(ui, &format!("Delete the {} “{title}”?", asset.kind.label()));
    if uses.is_empty() {
        ui.label("Nothing refers to it. You can undo this.");
    } else {
        ui.label("These refer to it. It comes off every command card; any other use will be listed as a problem.");
        sources_ui(ui, workspace, uses);
    }
    answer_ui(ui, "Delete", true, || {
        workspace.document.edit(&format!("Delete {title}"), |project| {
            project.remove(asset);
            for kind in project.kinds.values_mut().filter(|_| asset.kind == AssetKind::Command) {
                Arc::make_mut(kind).commands.retain(|id| id.0 != asset.id);
            }
        });
        Next::Close
    })
}
