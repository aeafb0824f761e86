//! The draft that a page edits, and how it is applied to the document.

use std::sync::Arc;

use egui::Ui;

use super::header_ui;
use crate::editor::dock_layout::Pane;
use crate::editor::form::{Form, ProjectChange};
use crate::editor::preview::Scene;
use crate::editor::widgets::{self, Mark};
use crate::editor::workspace::{Request, Workspace};
use crate::model::{AssetKind, AssetRef, Choice, NodePath, Real, Source, in_words};
use crate::project::Project;

/// The requests that a page makes besides the change to its draft.
#[derive(Default)]
pub struct Wishes {
    pub requests: Vec<Request>,
    /// This changes other assets after the draft is applied, in the same undo step.
    pub also: Option<ProjectChange>,
    pub play: Option<Scene>,
    pub select: Option<Vec<NodePath>>,
    pub actors: Option<Vec<usize>>,
    pub edits_scene: bool,
}

/// Shows a page for a copy of the asset that `locate` finds, then applies its changes and effects.
pub fn edit<T: Clone + PartialEq>(
    workspace: &mut Workspace,
    source: &Source,
    locate: impl Fn(&mut Project) -> Option<&mut Arc<T>>,
    page: impl FnOnce(&mut T, &mut Form<'_>, &mut Wishes, &Workspace),
) {
    let document = &workspace.document;
    let Some(original) = locate(&mut document.project().clone()).cloned() else { return };
    let mut draft = T::clone(&original);
    let mut wishes = Wishes::default();
    let mut form = Form::new(document.project(), &document.checked().pack);
    form.pick.clone_from(&workspace.focus.pick);
    page(&mut draft, &mut form, &mut wishes, workspace);

    let Form { new_tags, new_attributes, beforehand, pick, revealed, followed, .. } = form;
    let declares = !new_tags.is_empty() || !new_attributes.is_empty();
    if draft != *original || declares || wishes.also.is_some() || !beforehand.is_empty() {
        let label = format!("Edit {}", workspace.document.project().title_of(source));
        workspace.document.edit(&label, |project| {
            for change in beforehand {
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
            if let Some(change) = wishes.also.take() {
                change(project);
            }
        });
    }
    workspace.requests.append(&mut wishes.requests);
    if wishes.edits_scene || (pick.is_some() && pick != workspace.focus.pick) {
        workspace.edit_scene();
    }
    workspace.focus.pick = pick;
    if let Some(actors) = wishes.actors {
        workspace.focus.actors = actors;
    }
    if let Some(place) = &revealed {
        workspace.reveal(place);
    }
    if let Some(asset) = followed {
        workspace.open(Source::Asset(asset));
    }
    if let Some(nodes) = wishes.select {
        workspace.focus.select_nodes(nodes);
    }
    if let Some(scene) = wishes.play {
        workspace.finding = None;
        workspace.preview.play(scene);
        workspace.requests.push(Request::Show(Pane::Map));
    }
}

/// The context that the page of one asset is drawn with.
pub struct Page<'p, 'a> {
    pub asset: &'p AssetRef,
    pub form: &'p mut Form<'a>,
    pub wishes: &'p mut Wishes,
    pub workspace: &'p Workspace,
}

impl Page<'_, '_> {
    pub fn start(&self, ui: &mut Ui, end: impl FnOnce(&mut Ui)) {
        let subtitle = format!("{} · {}", in_words(self.asset.kind.label()), self.asset.id);
        let project = self.form.project;
        let id = self.asset.id.as_str();
        let icons = match self.asset.kind {
            AssetKind::ActorKind => {
                project.kinds.get(id).and_then(|it| it.icon.as_deref()).map(widgets::builtin_icons)
            }
            AssetKind::TaskType => project.task_types.get(id).and_then(|task| {
                Some(self.form.pack.content.commands.get(&task.command)?.icons.clone())
            }),
            _ => None,
        };
        let usual = Mark::Glyph(widgets::asset_glyph(self.asset.kind));
        let icon = icons.as_ref().map_or(usual, |icons| Mark::Command(project, icons));
        header_ui(ui, icon, &self.form.project.title(self.asset), &subtitle, end);
    }
}
