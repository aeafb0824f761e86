//! The inspector: the fields of whatever is in focus.
//!
//! Each page edits a draft of its asset. A draft that differs at the end of the frame goes through
//! the document's one door, so no page has any undo code.

mod action;
mod actor_kind;
mod behavior;
mod colony;
mod command;
mod expectations;
mod icons;
mod inherited;
mod map;
mod placed;
mod scenario;
mod script;
mod settings;
mod spots;
mod state;
mod tags;
mod task_type;
mod tree;

use std::sync::Arc;

use egui::{RichText, Sense, Ui, vec2};

use super::form::{Form, ProjectChange};
use super::theme::{self, palette};
use super::widgets::{self, ListRow, Mark, glyphs};
use super::workspace::{Request, Workspace};
use crate::model::{
    AssetKind, AssetRef, Choice, NodePath, Place, Problem, Real, Source, capitalized, in_words,
};
use crate::project::Project;

/// What a page asks for besides the change to its draft.
#[derive(Default)]
struct Wishes {
    requests: Vec<Request>,
    /// A change to other assets, in the same undo step.
    also: Option<ProjectChange>,
    play: Option<super::preview::Scene>,
    select: Option<Vec<NodePath>>,
    /// The actors of the scenario to select.
    actors: Option<Vec<usize>>,
    edits_scene: bool,
}

pub fn inspector_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let Some(source) = workspace.focus.source.clone() else {
        return widgets::hint_ui(ui, "Pick something in Assets to edit it.");
    };
    let node = workspace.focus.tree.clone().zip(workspace.focus.nodes.first().cloned());
    let page = page_place(workspace, &source);
    let spots = spots::spots_on(ui, workspace, &page);
    let (area, footer_id) = (ui.max_rect(), ui.id().with("footer height"));
    let footer_height =
        ui.data(|data| data.get_temp(footer_id)).unwrap_or(0.0_f32).min(area.height() / 2.0);
    let (main, footer) = area.split_top_bottom_at_y(area.bottom() - footer_height);
    let margin = egui::Margin { left: 12, right: 12, top: 8, bottom: 16 };
    // Fields keep no state from one asset to the next.
    let scroll = egui::ScrollArea::vertical().id_salt((&source, &page)).auto_shrink(false);
    scroll.show(&mut ui.new_child(egui::UiBuilder::new().max_rect(main)), |ui| {
        egui::Frame::new().inner_margin(margin).show(ui, |ui| {
            ui.push_id((&source, &page), |ui| {
                widgets::with_spots(ui, spots, |ui| match &node {
                    Some((tree, path)) => tree::node_page(ui, workspace, tree, path),
                    None => source_page(ui, workspace, &source),
                });
            });
        });
    });

    // Problems stand under the fields, so that one that comes or goes moves none of them.
    let problems = spots::problems_on(workspace, &page);
    let footer_ui = &mut ui.new_child(egui::UiBuilder::new().id_salt("footer").max_rect(footer));
    let clicked = problems_ui(footer_ui, problems, if area.height() < 600.0 { 1 } else { 3 });
    clicked.iter().for_each(|place| workspace.reveal(place));
    let height = footer_ui.min_rect().height();
    if ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(footer_id, 0.0), height)) != height
    {
        ui.ctx().request_repaint();
    }
}

/// What the page shows: a node, a placed actor, or else a whole file.
fn page_place(workspace: &mut Workspace, source: &Source) -> Place {
    let (focus, project) = (&mut workspace.focus, workspace.document.project());
    // An undo can take selected actors away.
    let scenario = focus.asset().filter(|asset| asset.kind == AssetKind::Scenario);
    let scenario = scenario.and_then(|asset| project.scenarios.get(asset.id.as_str()));
    focus.actors.retain(|&actor| scenario.is_some_and(|it| actor < it.actors.len()));
    match (focus.tree.as_ref().zip(focus.nodes.first()), &focus.actors[..]) {
        (Some((tree, path)), _) => Place::from(AssetKind::Tree.with_id(tree)).then(path.steps()),
        (None, &[actor]) => Place::from(source.clone()).field("actors").index(actor),
        (None, _) => source.clone().into(),
    }
}

fn source_page(ui: &mut Ui, workspace: &mut Workspace, source: &Source) {
    /// A page for an asset in one of the project's maps.
    macro_rules! page {
        ($assets:ident, $asset:expr, $page:path) => {
            edit(
                workspace,
                source,
                |project| project.$assets.get_mut($asset.id.as_str()),
                |draft, form, wishes, workspace| {
                    $page(ui, Page { asset: $asset, form, wishes, workspace }, draft);
                },
            )
        };
    }

    let project = workspace.document.project();
    if project.broken.contains_key(source) {
        return broken_page(ui, workspace, source);
    }
    match source {
        Source::Layout(_) => {}
        Source::Settings => edit(
            workspace,
            source,
            |project| Some(&mut project.settings),
            |draft, form, wishes, _| {
                header_ui(
                    ui,
                    Mark::Glyph(glyphs::GEAR_SIX),
                    "Project settings",
                    "project.ron",
                    |_| (),
                );
                settings::settings_ui(ui, form, wishes, draft);
            },
        ),
        Source::Tags => edit(
            workspace,
            source,
            |project| Some(&mut project.tags),
            |draft, form, wishes, _| {
                header_ui(ui, Mark::Glyph(glyphs::TAG), "Tags", "Dotted names for states", |_| ());
                tags::tags_ui(ui, form, wishes, draft);
            },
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

/// Shows a page for a draft of what `locate` finds, and applies what comes of it.
fn edit<T: Clone + PartialEq>(
    workspace: &mut Workspace,
    source: &Source,
    locate: impl Fn(&mut Project) -> Option<&mut Arc<T>>,
    page: impl FnOnce(&mut T, &mut Form<'_>, &mut Wishes, &Workspace),
) {
    let document = &workspace.document;
    let Some(original) = locate(&mut document.project().clone()).cloned() else { return };
    let (mut draft, mut wishes) = (T::clone(&original), Wishes::default());
    let mut form = Form::new(document.project(), &document.checked().pack);
    form.pick.clone_from(&workspace.focus.pick);
    page(&mut draft, &mut form, &mut wishes, workspace);

    let Form { new_tags, new_attributes, beforehand, pick, revealed, followed, .. } = form;
    let declares = !new_tags.is_empty() || !new_attributes.is_empty();
    if draft != *original || declares || wishes.also.is_some() || !beforehand.is_empty() {
        let label = format!("Edit {}", title_of(workspace.document.project(), source));
        workspace.document.edit(&label, |project| {
            beforehand.into_iter().for_each(|change| change(project));
            if let Some(slot) = locate(project) {
                *slot = Arc::new(draft);
            }
            if !new_tags.is_empty() {
                Arc::make_mut(&mut project.tags).extend(new_tags);
            }
            for name in new_attributes {
                Arc::make_mut(&mut project.settings).attributes.insert(name, Real::ZERO);
            }
            wishes.also.into_iter().for_each(|change| change(project));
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
    revealed.iter().for_each(|place| workspace.reveal(place));
    if let Some(asset) = followed {
        workspace.open(Source::Asset(asset));
    }
    if let Some(nodes) = wishes.select {
        workspace.focus.select_nodes(nodes);
    }
    if let Some(scene) = wishes.play {
        workspace.preview.play(scene);
        workspace.requests.push(Request::Show(super::shell::Pane::Map));
    }
}

/// All that the page of one asset works with.
struct Page<'p, 'a> {
    asset: &'p AssetRef,
    form: &'p mut Form<'a>,
    wishes: &'p mut Wishes,
    workspace: &'p Workspace,
}

impl Page<'_, '_> {
    /// The usual header.
    fn start(&self, ui: &mut Ui, end: impl FnOnce(&mut Ui)) {
        let subtitle = format!("{} · {}", in_words(self.asset.kind.label()), self.asset.id);
        header_ui(
            ui,
            Mark::Glyph(widgets::asset_glyph(self.asset.kind)),
            &self.form.project.title(self.asset),
            &subtitle,
            end,
        );
    }
}

pub fn title_of(project: &Project, source: &Source) -> String {
    match source {
        Source::Settings => "Project settings".to_owned(),
        Source::Tags => "Tags".to_owned(),
        Source::Asset(asset) => project.title(asset),
        Source::Layout(tree) => format!("Layout of {tree}"),
    }
}

fn header_ui(ui: &mut Ui, mark: Mark<'_>, title: &str, subtitle: &str, end: impl FnOnce(&mut Ui)) {
    const SIDE: f32 = 40.0;
    const END_WIDTH: f32 = 64.0;
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), SIDE), Sense::hover());
    let (painter, colors) = (ui.painter(), palette(ui));
    let tile = rect.with_max_x(rect.left() + SIDE);
    painter.rect_filled(tile, theme::CORNER + 1.0, colors.raised);
    mark.paint(ui, tile.shrink(8.0), colors.strong);
    let (left, room) = (tile.right() + 10.0, rect.width() - SIDE - 10.0 - END_WIDTH);
    let lines = [
        (title, super::fonts::strong(16.0), colors.strong, 11.0),
        (subtitle, widgets::body(), colors.dim, 30.0),
    ];
    for (text, font, color, y) in lines {
        let shown = widgets::line(painter, text, font, room);
        widgets::paint_line(
            painter,
            egui::pos2(left, rect.top() + y),
            egui::Align2::LEFT_CENTER,
            shown,
            color,
        );
    }
    end(&mut ui.new_child(
        egui::UiBuilder::new()
            .max_rect(rect)
            .layout(egui::Layout::right_to_left(egui::Align::Center)),
    ));
}

/// The first few that differ. Gives the place of one that was clicked.
fn problems_ui<'a>(
    ui: &mut Ui,
    problems: impl Iterator<Item = &'a Problem>,
    most: usize,
) -> Option<Place> {
    ui.spacing_mut().item_spacing.y = 1.0;
    let (mut said, mut clicked) = (std::collections::HashSet::<&str>::new(), None);
    for problem in problems.filter(|problem| said.insert(&problem.message)).take(most) {
        let tone = if problem.is_error() { palette(ui).bad } else { palette(ui).warning };
        let frame = egui::Frame::new().fill(tone.fill).inner_margin(egui::Margin::symmetric(12, 6));
        let shown = frame.show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.label(RichText::new(capitalized(&problem.message)).color(tone.text));
            ui.label(RichText::new(capitalized(&problem.fix)).small());
        });
        let button =
            ui.interact(shown.response.rect, ui.id().with(&problem.message), Sense::click());
        let button =
            widgets::as_button(button, &format!("Go to the field: {}", problem.message), false);
        if button.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
            clicked = Some(problem.place.clone());
        }
    }
    clicked
}

fn notes_ui(ui: &mut Ui, notes: &mut String) {
    widgets::section(ui, "Notes", |ui| {
        widgets::flow(ui, "Notes", |ui| {
            widgets::paragraph_ui(ui, notes, "For designers. Notes are not exported.")
        });
    });
}

fn uses_ui(ui: &mut Ui, workspace: &mut Workspace, asset: &AssetRef) {
    /// A template may have thousands, and a row each would slow every frame.
    const SHOWN: usize = 30;

    let count = workspace.document.uses().of(asset).len();
    let uses: Vec<Source> = workspace.document.uses().of(asset).take(SHOWN).cloned().collect();
    widgets::section(ui, "Used by", |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        if uses.is_empty() {
            ui.weak("Nothing refers to it.");
        }
        for source in uses {
            let (glyph, kind) = match &source {
                Source::Asset(user) => (widgets::asset_glyph(user.kind), user.kind.label()),
                _ => (glyphs::GEAR_SIX, ""),
            };
            let title = title_of(workspace.document.project(), &source);
            let row = ListRow {
                ending: widgets::Ending::Text(kind),
                ..ListRow::new(Mark::Glyph(glyph), &title)
            };
            if row.show(ui, &format!("Used by {kind} {title}")).clicked() {
                workspace.open(source);
            }
        }
        if count > SHOWN {
            ui.weak(format!("And {} more.", count - SHOWN));
        }
    });
}

/// A file that could not be read: where, why, and the line itself.
fn broken_page(ui: &mut Ui, workspace: &mut Workspace, source: &Source) {
    header_ui(
        ui,
        Mark::Glyph(glyphs::FILE_X),
        &source.path(),
        "This file could not be read",
        |_| (),
    );
    let document = &workspace.document;
    if let Some((problem, folder)) = document.project().broken.get(source).zip(document.folder()) {
        let (line, column, text) = super::panels::position_in(folder, &problem.place);
        ui.label(format!("Line {line}, column {column}:"));
        ui.label(RichText::new(text.trim().chars().take(300).collect::<String>()).monospace());
    }
    ui.add_space(theme::GAP);
    ui.weak("It is left untouched. Repair it in a text editor, then reload.");
    if widgets::button(ui, glyphs::ARROW_CLOCKWISE, "Reload the project").clicked() {
        workspace.requests.push(Request::Action(super::shell::UiAction::Reload));
    }
}
