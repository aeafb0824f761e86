//! The draft that a page edits, and how it is applied to the document.

use std::sync::Arc;

use adjutant_core::model::{
    AssetKind, AssetRef, Choice, KindId, NodePath, Real, Source, id_to_title,
};
use adjutant_project::Project;
use egui::Ui;

use super::header_ui;
use crate::editor::dock_layout::Pane;
use crate::editor::form::{Form, ProjectChange};
use crate::editor::preview::Scene;
use crate::editor::widgets::{self, RowIcon};
use crate::editor::workspace::{Request, Workspace};

/// The requests that a page makes besides the change to its draft.
#[derive(Default)]
pub struct PageEffects {
    pub requests: Vec<Request>,
    /// This changes other assets after the draft is applied, in the same undo step.
    extra_edit: Option<ProjectChange>,
    pub scene_to_play: Option<Scene>,
    pub select_nodes: Option<Vec<NodePath>>,
    pub select_actors: Option<Vec<usize>>,
    pub edits_scene: bool,
    pub kind_to_place: Option<KindId>,
}

impl PageEffects {
    pub fn also_edit(&mut self, change: impl FnOnce(&mut Project) + 'static) {
        self.extra_edit = Some(Box::new(change));
    }
}

/// Shows a page for a copy of the asset that `locate` finds, then applies its changes and effects.
pub fn edit_draft<T: Clone + PartialEq + 'static>(
    workspace: &mut Workspace,
    source: &Source,
    locate: impl Fn(&mut Project) -> Option<&mut Arc<T>>,
    page: impl FnOnce(&mut T, &mut Form<'_>, &mut PageEffects, &Workspace),
) {
    let document = &workspace.document;
    let Some(original) = locate(&mut document.project().clone()).cloned() else { return };
    let kept = workspace.focus.draft.take().and_then(|it| it.downcast::<(Arc<T>, T)>().ok());
    let kept = kept.filter(|it| Arc::ptr_eq(&it.0, &original));
    let mut draft = kept.map_or_else(|| T::clone(&original), |it| it.1);
    let mut effects = PageEffects::default();
    let mut form = Form::new(document.project(), &document.checked().pack);
    form.live = Some((&workspace.preview, workspace.focus.tree.as_ref()));
    form.map_pick.clone_from(&workspace.focus.pick);
    page(&mut draft, &mut form, &mut effects, workspace);

    let Form { new_tags, new_attributes, other_edits, .. } = form;
    let Form { map_pick, place_to_reveal, asset_to_open, .. } = form;
    let declares = !new_tags.is_empty() || !new_attributes.is_empty();
    if draft != *original || declares || effects.extra_edit.is_some() || !other_edits.is_empty() {
        let tree_count = workspace.document.project().trees.len();
        workspace.document.edit_file(source, |project| {
            for change in other_edits {
                change(project);
            }
            if let Some(slot) = locate(project) {
                *slot = Arc::new(draft);
            }
            if !new_tags.is_empty() {
                Arc::make_mut(&mut project.tags).extend(new_tags);
            }
            for name in new_attributes {
                Arc::make_mut(&mut project.settings).attributes.insert(name, Real::ZERO);
            }
            if let Some(change) = effects.extra_edit.take() {
                change(project);
            }
        });
        if workspace.document.project().trees.len() > tree_count {
            workspace.requests.push(Request::ShowPane(Pane::Tree));
        }
    } else {
        workspace.focus.draft = Some(Box::new((original, draft)));
    }
    workspace.requests.append(&mut effects.requests);
    if effects.edits_scene {
        workspace.focus.kind_to_place = effects.kind_to_place;
        workspace.edit_scene();
    }
    workspace.set_pick(map_pick);
    if let Some(actors) = effects.select_actors {
        workspace.focus.actors = actors;
    }
    if let Some(place) = &place_to_reveal {
        workspace.reveal(place);
    }
    if let Some(asset) = asset_to_open {
        workspace.open(Source::Asset(asset));
    }
    if let Some(nodes) = effects.select_nodes {
        workspace.focus.select_nodes(nodes);
    }
    if let Some(scene) = effects.scene_to_play {
        workspace.explanation = None;
        workspace.preview.play(scene);
        workspace.requests.push(Request::ShowPane(Pane::Map));
    }
}

/// The context that the page of one asset is drawn with.
pub struct Page<'p, 'a> {
    pub asset: &'p AssetRef,
    pub form: &'p mut Form<'a>,
    pub effects: &'p mut PageEffects,
    pub workspace: &'p Workspace,
}

impl Page<'_, '_> {
    pub fn header_ui(&self, ui: &mut Ui, end: impl FnOnce(&mut Ui)) {
        let subtitle = format!("{} · {}", id_to_title(self.asset.kind.label()), self.asset.id);
        let project = self.form.project;
        let id = self.asset.id.as_str();
        let icons = match self.asset.kind {
            AssetKind::ActorKind => project
                .kinds
                .flat()
                .get(id)
                .and_then(|it| it.icon.as_deref())
                .map(widgets::builtin_icons),
            AssetKind::TaskType => project.task_types.get(id).and_then(|task| {
                Some(self.form.pack.content.commands.get(&task.command)?.icons.clone())
            }),
            _ => None,
        };
        let usual = RowIcon::Glyph(widgets::asset_glyph(self.asset.kind));
        let icon = icons.as_ref().map_or(usual, |icons| RowIcon::Command(project, icons));
        header_ui(ui, icon, &project.title(self.asset), &subtitle, end);
    }
}
