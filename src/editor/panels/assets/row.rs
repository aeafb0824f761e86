//! A file's row in the list of assets.

use adjutant_core::model::{AssetKind, Choice, Policy, Source, Tree, id_to_title, pluralize};
use egui::{Rect, Sense, Ui, Vec2};

use super::folders;
use crate::editor::dock_layout::Pane;
use crate::editor::preview::Scene;
use crate::editor::tester::TestResult;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, ListRow, RowIcon, RowSuffix, glyphs};
use crate::editor::workspace::{Request, UiAction, Workspace};

pub fn row_ui(ui: &mut Ui, workspace: &mut Workspace, source: &Source, indent: usize) {
    let (document, colors) = (&workspace.document, palette(ui));
    let project = document.project();
    let content = &document.checked().pack.content;
    let asset = if let Source::Asset(asset) = source { Some(asset) } else { None };
    let of_kind =
        |kind: AssetKind| asset.filter(|asset| asset.kind == kind).map(|asset| asset.id.as_str());
    let command = of_kind(AssetKind::Command).and_then(|id| content.commands.get(id));
    let tree = of_kind(AssetKind::Tree).and_then(|id| project.trees.get(id));
    let is_brain = of_kind(AssetKind::Tree).is_some_and(|id| {
        project.kinds.flat().values().any(|kind| kind.brain.as_deref() == Some(id))
    });
    let task_type = of_kind(AssetKind::TaskType).and_then(|id| project.task_types.get(id));
    let task_icons =
        task_type.and_then(|it| content.commands.get(&it.command)).map(|it| it.icons.clone());
    let kind_icon =
        of_kind(AssetKind::ActorKind).and_then(|id| project.kinds.flat().get(id)?.icon.as_deref());
    let own_icons = task_icons.or(kind_icon.map(widgets::builtin_icons));
    let icon = match (source, command) {
        _ if project.broken_files.contains_key(source) => RowIcon::Glyph(glyphs::FILE_X),
        (_, Some(command)) if command.template => RowIcon::Glyph(glyphs::CIRCLE_DASHED),
        (_, Some(command)) => RowIcon::Command(project, &command.icons),
        _ if let Some(icons) = &own_icons => RowIcon::Command(project, icons),
        _ if is_brain => RowIcon::Glyph(glyphs::BRAIN),
        _ if matches!(tree.map(|tree| &**tree), Some(Tree::Behavior(_))) => {
            RowIcon::Glyph(glyphs::GIT_FORK)
        }
        (Source::Asset(asset), _) => RowIcon::Glyph(widgets::asset_glyph(asset.kind)),
        (Source::Tags, _) => RowIcon::Glyph(glyphs::TAG),
        _ => RowIcon::Glyph(glyphs::GEAR_SIX),
    };
    let tag_count = project.tags.len().to_string();
    let playing = workspace.playing_scenario().map(|(id, _)| &**id);
    let is_playing = playing.is_some() && playing == of_kind(AssetKind::Scenario);
    let test = of_kind(AssetKind::Scenario).and_then(|id| Some((id, workspace.tester.result(id)?)));
    let is_error = document.problems_in(source).next().map(|problem| problem.is_error());
    let is_in_conflict = workspace.is_conflicted(source);
    let suffix = match is_error.map(|is_error| widgets::severity_icon(ui, is_error)) {
        _ if is_in_conflict => RowSuffix::Glyph(glyphs::GIT_MERGE, colors.bad.text),
        Some((glyph, color)) => RowSuffix::Glyph(glyph, color),
        None if is_playing => RowSuffix::Glyph(glyphs::PLAY, colors.good.text),
        None if command.is_some_and(|command| command.policy == Policy::Uncancellable) => {
            RowSuffix::Glyph(glyphs::LOCK_SIMPLE, colors.dim)
        }
        None if *source == Source::Tags => RowSuffix::Text(&tag_count),
        None => RowSuffix::None,
    };

    let layout = of_kind(AssetKind::Tree).map(|id| Source::Layout(id.into()));
    let is_unsaved =
        document.unsaved().iter().any(|it| it == source || Some(it) == layout.as_ref());
    let title = project.title_of(source);
    let text = if is_unsaved { format!("{title} •") } else { title.clone() };
    let row = ListRow {
        suffix,
        end_margin: test.map_or(0.0, |_| theme::ICON + 2.0),
        indent,
        is_selected: workspace.focus.source.as_ref() == Some(source),
        is_dim: command.is_some_and(|command| command.template),
        is_strong: matches!(source, Source::Settings | Source::Tags),
        sense: Sense::click_and_drag(),
        ..ListRow::new(icon, &text)
    };
    let name =
        asset.map_or(title.clone(), |it| format!("{} {title}", id_to_title(it.kind.label())));
    let response = row.show(ui, &name);
    let response = match is_in_conflict {
        true => response.on_hover_text(
            "It has a merge conflict. Click the warning in the status bar to settle it.",
        ),
        false => response,
    };
    let clicked_test = test
        .filter(|(_, result)| test_mark_ui(ui, response.rect, &title, result))
        .map(|(id, result)| (id, result.is_stale));
    let is_editable = asset.is_some_and(|asset| project.contains(asset));
    let scenario = of_kind(AssetKind::Scenario).map(Into::into);
    let can_be_parent = command.is_some() || of_kind(AssetKind::ActorKind).is_some();

    if let Some(asset) = asset.filter(|_| is_editable) {
        let folder = project.folder_of(asset);
        folders::drag_source(ui, &response, asset, &title);
        folders::drop_target(ui, workspace, &response, &folder);
    }
    match clicked_test {
        Some((_, true)) => workspace.tester.test_all(),
        Some((id, false)) => workspace.explain_failures(Some(id)),
        None => {}
    }
    if response.clicked() || response.secondary_clicked() {
        workspace.open(source.clone());
        // The inspector may be a tab beside this list, and would then hide the context menu.
        workspace.requests.extend(response.clicked().then_some(Request::ShowPane(Pane::Inspector)));
    }
    if response.double_clicked() {
        workspace.tabs.keep(source);
    }
    if let Some(id) = scenario.filter(|_| response.double_clicked()) {
        workspace.preview.play(Scene::Scenario(id));
    }
    if is_editable {
        response.context_menu(|ui| {
            use UiAction::*;
            let actions =
                [KeepTab, Split, RenameAsset, MoveAsset, DuplicateAsset, Derive, DeleteAsset];
            for action in actions.into_iter().filter(|&it| can_be_parent || it != Derive) {
                action.menu_button(ui, workspace);
            }
        });
    }
}

/// Shows a scenario's test result at the end of its row. Returns whether it was clicked.
fn test_mark_ui(ui: &Ui, row: Rect, title: &str, result: &TestResult) -> bool {
    let (colors, all) = (palette(ui), pluralize(result.expectations, "expectation"));
    let (glyph, color, verdict) = match result.failures.len() {
        _ if result.is_stale => (glyphs::CIRCLE_DASHED, colors.dim, "has yet to be tested".into()),
        0 => (glyphs::CHECK_CIRCLE, colors.good.text, format!("passes: {all} met")),
        count => (glyphs::X_CIRCLE, colors.bad.text, format!("fails: {count} of {all} not met")),
    };
    let text = format!("{title} {verdict}");
    let on_click = match result.failures.len() {
        _ if result.is_stale => Some("test every scenario"),
        0 => None,
        _ => Some("see what was expected"),
    };
    let rect =
        Rect::from_center_size(row.right_center() - Vec2::X * 19.0, Vec2::splat(theme::ICON + 3.0));
    let sense = if on_click.is_some() { Sense::click() } else { Sense::hover() };
    let response = ui.interact(rect, ui.id().with("test"), sense);
    ui.painter().circle_filled(rect.center(), theme::ICON / 2.0, colors.panel);
    widgets::paint_glyph(ui.painter(), rect.center(), glyph, color);
    widgets::paint_focus(ui, &response, theme::CORNER);
    let help = on_click.map_or(text.clone(), |it| format!("{text}. Click to {it}."));
    widgets::as_button(response, &text, false).on_hover_text(help).clicked()
}
