//! The inspector, which shows the fields of whatever is in focus.
//!
//! Each page edits a draft of its asset. A draft that differs at the end of the frame is applied
//! through `Document::edit`, so no page has any undo code.

mod action;
mod actor_kind;
mod behavior;
mod body;
mod card_grid;
mod colony;
mod command;
mod draft;
mod expectations;
mod icons;
mod inherited;
mod kind_rows;
mod landmarks;
mod map;
mod marks;
mod placed_actors;
mod ranking;
mod scenario;
mod script;
mod sections;
mod senses;
mod settings;
mod state;
mod tags;
mod task_type;
mod tree;

use adjutant_core::model::{AssetKind, Place, Source};
use egui::Ui;

use super::widgets;
use super::workspace::Workspace;
use draft::{Page, PageEffects, edit_draft};
use sections::{broken_file_page, header_ui, notes_ui, problems_ui, uses_ui};

pub fn inspector_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let Some(source) = workspace.focus.source.clone() else {
        return widgets::hint_ui(ui, "Pick something in Assets to edit it.");
    };
    let node = workspace.focus.tree.clone().zip(workspace.focus.nodes.first().cloned());
    let page = page_place(workspace, &source);
    let marks = marks::page_marks(ui, workspace, &page);
    let area = ui.max_rect();
    let footer_id = ui.id().with("footer height");
    let old_height = ui.data(|data| data.get_temp(footer_id)).unwrap_or(0.0_f32);
    let footer_top = area.bottom() - old_height.min(area.height() / 2.0);
    let (main, footer) = area.split_top_bottom_at_y(footer_top);
    let margin = egui::Margin { left: 12, right: 12, top: 8, bottom: 16 };
    // Fields keep no state from one asset to the next.
    let scroll = egui::ScrollArea::vertical().id_salt((&source, &page)).auto_shrink(false);
    scroll.show(&mut ui.new_child(egui::UiBuilder::new().max_rect(main)), |ui| {
        egui::Frame::new().inner_margin(margin).show(ui, |ui| {
            ui.push_id((&source, &page), |ui| {
                widgets::with_field_marks(ui, marks, |ui| match &node {
                    Some((tree, path)) => tree::node_page(ui, workspace, tree, path),
                    None => source_page(ui, workspace, &source),
                });
            });
        });
    });

    // Problems go under the fields, so that no field moves when one appears or disappears.
    let problems = marks::page_problems(workspace, &page);
    let footer_ui = &mut ui.new_child(egui::UiBuilder::new().id_salt("footer").max_rect(footer));
    let clicked = problems_ui(footer_ui, problems, if area.height() < 600.0 { 1 } else { 3 });
    if let Some(place) = &clicked {
        workspace.reveal(place);
    }
    let height = footer_ui.min_rect().height();
    if height != old_height {
        ui.data_mut(|data| data.insert_temp(footer_id, height));
        ui.ctx().request_repaint();
    }
}

/// Returns the place that the page shows: a node, a placed actor, or a whole file.
fn page_place(workspace: &mut Workspace, source: &Source) -> Place {
    let focus = &mut workspace.focus;
    let project = workspace.document.project();
    // An undo can take selected actors away.
    let scenario = focus.asset().filter(|asset| asset.kind == AssetKind::Scenario);
    let scenario = scenario.and_then(|asset| project.scenarios.get(asset.id.as_str()));
    focus.actors.retain(|&actor| scenario.is_some_and(|it| actor < it.actors.len()));
    match (focus.tree.as_ref().zip(focus.nodes.first()), &focus.actors[..]) {
        (Some((tree, path)), _) => Place::from(AssetKind::Tree.with_id(tree)).join(path.steps()),
        (None, &[actor]) => Place::from(source.clone()).field("actors").index(actor),
        (None, _) => source.clone().into(),
    }
}

fn source_page(ui: &mut Ui, workspace: &mut Workspace, source: &Source) {
    /// Shows the page of an asset from one of the project's tables.
    macro_rules! page {
        ($assets:ident, $asset:expr, $page:path) => {
            edit_draft(
                workspace,
                source,
                |project| project.$assets.get_mut($asset.id.as_str()),
                |draft, form, effects, workspace| {
                    $page(ui, Page { asset: $asset, form, effects, workspace }, draft);
                },
            )
        };
    }

    let project = workspace.document.project();
    if project.broken_files.contains_key(source) {
        return broken_file_page(ui, workspace, source);
    }
    match source {
        Source::Layout(_) | Source::Stray(_) => {}
        Source::Settings => edit_draft(
            workspace,
            source,
            |project| Some(&mut project.settings),
            |draft, form, effects, _| settings::settings_ui(ui, form, effects, draft),
        ),
        Source::Tags => edit_draft(
            workspace,
            source,
            |project| Some(&mut project.tags),
            |draft, form, effects, _| tags::tags_ui(ui, form, effects, draft),
        ),
        Source::Asset(asset) if !project.contains(asset) => {
            widgets::hint_ui(ui, "This asset is gone. Pick another in Assets.")
        }
        Source::Asset(asset) => {
            match asset.kind {
                AssetKind::Command => page!(commands, asset, command::command_ui),
                AssetKind::Tree => page!(trees, asset, tree::tree_ui),
                AssetKind::ActorKind => page!(kinds, asset, actor_kind::actor_kind_ui),
                AssetKind::TaskType => page!(task_types, asset, task_type::task_type_ui),
                AssetKind::Action => page!(actions, asset, action::action_ui),
                AssetKind::Map => page!(maps, asset, map::map_ui),
                AssetKind::Scenario => page!(scenarios, asset, scenario::scenario_ui),
            }
            if workspace.focus.actors.is_empty() {
                uses_ui(ui, workspace, asset);
            }
        }
    }
}
