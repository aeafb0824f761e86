//! The searchable list of assets, with commands shown by inheritance.

use std::collections::BTreeMap;

use egui::{Sense, Ui};

use crate::editor::inspector::title_of;
use crate::editor::preview::Scene;
use crate::editor::shell::{Dialog, Pane, UiAction};
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, Ending, Item, ListRow, Mark, glyphs};
use crate::editor::workspace::{Request, Workspace};
use crate::model::{AssetKind, Choice, Policy, Source, Tree, in_words};
use crate::project::{Project, ancestry};

#[derive(Default)]
pub struct AssetList {
    filter: String,
    folded: Vec<AssetKind>,
}

impl AssetList {
    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        egui::Frame::new()
            .inner_margin(egui::Margin { left: 12, right: 6, top: 8, bottom: 0 })
            .show(ui, |ui| {
                let filter = |ui: &mut Ui| {
                    widgets::flow(ui, "Filter assets", |ui| {
                        widgets::text_ui(ui, &mut self.filter, "Filter")
                    })
                };
                widgets::with_end(ui, theme::ROW + 4.0, filter, |ui| {
                    let item = |&kind: &AssetKind| {
                        Item::new(in_words(kind.label()), kind)
                            .help(kind.help())
                            .glyph(widgets::asset_glyph(kind))
                    };
                    let kind =
                        widgets::pick(&widgets::icon_button(ui, glyphs::PLUS, "New asset"), || {
                            AssetKind::ALL.iter().map(item).collect()
                        });
                    kind.into_iter().for_each(|kind| workspace.ask(Dialog::new_asset(kind)));
                });
            });
        widgets::list_ui(ui, |ui| {
            AssetKind::ALL.iter().for_each(|&kind| self.group_ui(ui, workspace, kind));
            ui.add_space(theme::GAP);
            for source in [Source::Tags, Source::Settings] {
                if self.matches(workspace.document.project(), &source) {
                    row_ui(ui, workspace, &source, 0);
                }
            }
        });
    }

    fn matches(&self, project: &Project, source: &Source) -> bool {
        let id = if let Source::Asset(asset) = source { asset.id.as_str() } else { "" };
        format!("{} {id}", title_of(project, source))
            .to_lowercase()
            .contains(&self.filter.trim().to_lowercase())
    }

    fn group_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, kind: AssetKind) {
        let project = workspace.document.project();
        let mut rows = rows(project, kind);
        rows.retain(|(source, _)| self.matches(project, source));
        let is_filtered = !self.filter.trim().is_empty();
        if rows.is_empty() && is_filtered {
            return;
        }
        let is_open = is_filtered || !self.folded.contains(&kind);
        let (title, count) = (format!("{}s", in_words(kind.label())), rows.len().to_string());
        let caret = Mark::Glyph(if is_open { glyphs::CARET_DOWN } else { glyphs::CARET_RIGHT });
        let ending = if is_open && !rows.is_empty() { Ending::None } else { Ending::Text(&count) };
        ui.add_space(4.0);
        if (ListRow { is_strong: true, ending, ..ListRow::new(caret, &title) })
            .show(ui, &title)
            .clicked()
        {
            self.folded.retain(|&other| other != kind);
            self.folded.extend(is_open.then_some(kind));
        }
        for (source, depth) in rows.iter().filter(|_| is_open) {
            row_ui(ui, workspace, source, 1 + depth.min(&4));
        }
    }
}

/// The assets of a kind, each with its depth. A command follows its parent, and broken files come last.
fn rows(project: &Project, kind: AssetKind) -> Vec<(Source, usize)> {
    let lines = project.ids(kind).into_iter().map(|id| {
        let ancestors = ancestry(project, id).into_iter().rev().map(|(id, _)| &**id);
        (if kind == AssetKind::Command { ancestors.collect() } else { vec![id] }, id)
    });
    let sorted: BTreeMap<Vec<&str>, &str> = lines.collect();
    let assets =
        sorted.into_iter().map(|(line, id)| (Source::Asset(kind.with_id(id)), line.len() - 1));
    let broken = project
        .broken
        .keys()
        .filter(|source| matches!(source, Source::Asset(asset) if asset.kind == kind));
    assets.chain(broken.map(|source| (source.clone(), 0))).collect()
}

fn row_ui(ui: &mut Ui, workspace: &mut Workspace, source: &Source, indent: usize) {
    let (document, colors) = (&workspace.document, palette(ui));
    let (project, content) = (document.project(), &document.checked().pack.content);
    let asset = if let Source::Asset(asset) = source { Some(asset) } else { None };
    let of_kind =
        |kind: AssetKind| asset.filter(|asset| asset.kind == kind).map(|asset| asset.id.as_str());
    let command = of_kind(AssetKind::Command).and_then(|id| content.commands.get(id));
    let tree = of_kind(AssetKind::Tree).and_then(|id| project.trees.get(id));
    let is_brain = of_kind(AssetKind::Tree)
        .is_some_and(|id| project.kinds.values().any(|kind| kind.brain.as_deref() == Some(id)));
    let task_type = of_kind(AssetKind::TaskType).and_then(|id| project.task_types.get(id));
    let task_icons =
        task_type.and_then(|it| content.commands.get(&it.command)).map(|it| it.icons.clone());
    let kind_icon =
        of_kind(AssetKind::ActorKind).and_then(|id| project.kinds.get(id)?.icon.as_deref());
    let own_icons = task_icons.or(kind_icon.map(widgets::builtin_icons));
    let mark = match (source, command) {
        _ if project.broken.contains_key(source) => Mark::Glyph(glyphs::FILE_X),
        (_, Some(command)) if command.template => Mark::Glyph(glyphs::CIRCLE_DASHED),
        (_, Some(command)) => Mark::Command(project, &command.icons),
        _ if let Some(icons) = &own_icons => Mark::Command(project, icons),
        _ if is_brain => Mark::Glyph(glyphs::BRAIN),
        _ if matches!(tree.map(|tree| &**tree), Some(Tree::Behavior(_))) => {
            Mark::Glyph(glyphs::GIT_FORK)
        }
        (Source::Asset(asset), _) => Mark::Glyph(widgets::asset_glyph(asset.kind)),
        (Source::Tags, _) => Mark::Glyph(glyphs::TAG),
        _ => Mark::Glyph(glyphs::GEAR_SIX),
    };
    let tag_count = project.tags.len().to_string();
    let is_playing = match &workspace.preview.scene {
        Scene::Scenario(id) => of_kind(AssetKind::Scenario) == Some(id),
        Scene::Trial(_) => false,
    };
    let ending = match document
        .problems_in(source)
        .next()
        .map(|problem| widgets::severity_mark(ui, problem.is_error()))
    {
        Some((glyph, color)) => Ending::Glyph(glyph, color),
        None if is_playing => Ending::Glyph(glyphs::PLAY, colors.good.text),
        None if command.is_some_and(|command| command.policy == Policy::Uncancellable) => {
            Ending::Glyph(glyphs::LOCK_SIMPLE, colors.dim)
        }
        None if *source == Source::Tags => Ending::Text(&tag_count),
        None => Ending::None,
    };

    let layout = of_kind(AssetKind::Tree).map(|id| Source::Layout(id.into()));
    let is_unsaved = document
        .unsaved()
        .iter()
        .any(|unsaved| unsaved == source || Some(unsaved) == layout.as_ref());
    let title = title_of(project, source);
    let text = if is_unsaved { format!("{title} •") } else { title.clone() };
    let row = ListRow {
        ending,
        indent,
        is_selected: workspace.focus.source.as_ref() == Some(source),
        is_dim: command.is_some_and(|command| command.template),
        is_strong: asset.is_none(),
        sense: Sense::click(),
        ..ListRow::new(mark, &text)
    };
    let response = row.show(
        ui,
        &asset.map_or(title.clone(), |asset| format!("{} {title}", in_words(asset.kind.label()))),
    );
    let is_editable = asset.is_some_and(|asset| project.contains(asset));
    let (scenario, is_command) = (of_kind(AssetKind::Scenario).map(Into::into), command.is_some());

    if response.clicked() || response.secondary_clicked() {
        workspace.open(source.clone());
        // It may share this list's place, and would hide the menu.
        workspace.requests.extend(response.clicked().then_some(Request::Show(Pane::Inspector)));
    }
    if let Some(id) = scenario.filter(|_| response.double_clicked()) {
        workspace.preview.play(Scene::Scenario(id));
    }
    if is_editable {
        response.context_menu(|ui| {
            let derive = is_command.then_some(UiAction::DeriveCommand);
            for action in [UiAction::RenameAsset, UiAction::DuplicateAsset]
                .into_iter()
                .chain(derive)
                .chain([UiAction::DeleteAsset])
            {
                action.menu_button(ui, workspace);
            }
        });
    }
}
