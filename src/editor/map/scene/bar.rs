//! The Play/Edit switch, and the scene editor's toolbar and footer.

use adjutant_core::model::ActorName;
use adjutant_core::model::{AssetKind, KindId, Landmark};
use adjutant_core::runtime::GroupKind;
use adjutant_nav::Tile;
use adjutant_project::Project;
use egui::{Align, Align2, Layout, Rect, Ui, UiBuilder, vec2};

use super::edited_scene::EditedScene;
use super::gestures::is_picking;
use super::{BrushShape::*, SceneEditor, TeamChoice, Tool};
use crate::editor::form::group_name_ui;
use crate::editor::map::{add_accessible_label, toolbar::tool_button};
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, RowIcon, glyphs};
use crate::editor::workspace::Workspace;

pub const MODE_SWITCH_WIDTH: f32 = 92.0;

fn strip(ui: &mut Ui, name: &str, rect: Rect, layout: fn(Align) -> Layout) -> Ui {
    let mut strip =
        ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect).layout(layout(Align::Center)));
    strip.spacing_mut().item_spacing.x = 2.0;
    strip
}

pub fn mode_switch_ui(ui: &mut Ui, rect: Rect, workspace: &mut Workspace) {
    if workspace.preview.game().is_some() {
        return;
    }
    let rect = rect.with_min_x(rect.left() + theme::GAP);
    let ui = &mut strip(ui, "mode", rect, Layout::left_to_right);
    ui.spacing_mut().item_spacing.x = 0.0;
    let backdrop = ui.painter().add(egui::Shape::Noop);
    let is_editing = workspace.focus.is_editing_scene;
    let [play, edit] = [
        ("Play", !is_editing, "Run the scenario, and give orders."),
        ("Edit", is_editing, "Paint the map, and place the actors that the scenario starts with."),
    ]
    .map(|(label, is_chosen, help)| {
        let button = tool_button(ui, RowIcon::None, label, is_chosen);
        widgets::as_button(button, &format!("{label} the scene"), is_chosen).on_hover_text(help)
    });
    let fill = egui::Shape::rect_filled(play.rect | edit.rect, theme::CORNER, palette(ui).surface);
    ui.painter().set(backdrop, fill);
    if play.clicked() {
        workspace.preview.is_playing = true;
        ui.ctx().request_repaint();
    } else if edit.clicked() && !is_editing {
        workspace.switch_to_edit();
    }
}

fn is_unit(project: &Project, kind: &KindId) -> bool {
    project.kinds.flat().get(kind).is_some_and(|kind| kind.default_command.is_some())
}

impl SceneEditor {
    pub(super) fn team_for(
        &self,
        project: &Project,
        scene: &EditedScene,
        kind: &KindId,
    ) -> Option<ActorName> {
        match &self.team_of_units {
            _ if !is_unit(project, kind) => self.team_of_objects.clone(),
            TeamChoice::First => scene.actors().iter().find_map(|it| it.team.clone()),
            TeamChoice::Chosen(team) => team.clone(),
        }
    }

    pub(super) fn bar_ui(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        workspace: &mut Workspace,
        scene: &EditedScene,
    ) {
        const MIN_WIDTH_FOR_LABELS: f32 = 520.0;
        let rect = rect.shrink2(vec2(theme::GAP, 0.0));
        let left = &mut strip(ui, "scene tools", rect, Layout::left_to_right);
        let button = |ui: &mut Ui, glyph: &str, label: &str, is_chosen: bool| {
            let shown = if rect.width() < MIN_WIDTH_FOR_LABELS { "" } else { label };
            let response = tool_button(ui, RowIcon::Glyph(glyph), shown, is_chosen);
            widgets::as_button(response, &format!("Tool {label}"), is_chosen)
        };
        let has_brush = matches!(self.tool, Tool::Paint(_) | Tool::Place(_));
        let select = button(left, glyphs::CURSOR, "Select", self.tool == Tool::Select);
        if select.on_hover_text("Select: click or box actors, and drag them.").clicked() {
            self.tool = Tool::Select;
        }
        for (shape, glyph, label, help) in [
            (Brush, glyphs::PAINT_BRUSH, "Brush", "each tile that the pointer crosses"),
            (Rectangle, glyphs::SQUARE_HALF, "Rectangle", "a filled rectangle"),
            (Outline, glyphs::SQUARE, "Outline", "the edge of a rectangle, as for a room"),
        ] {
            let button = button(left, glyph, label, has_brush && self.shape == shape);
            if button.on_hover_text(format!("{label}: a drag covers {help}.")).clicked() {
                self.shape = shape;
                if !has_brush {
                    self.tool = Tool::Paint(adjutant_core::model::WALL);
                }
            }
        }

        let rest = rect.with_min_x(left.min_rect().right() + theme::GAP);
        let right = &mut strip(ui, "scene actions", rest, Layout::right_to_left);
        match (&self.tool, &scene.scenario) {
            (Tool::Place(kind), Some((_, scenario))) => {
                let project = workspace.document.project();
                let shown = self.team_for(project, scene, kind);
                let team = &mut shown.clone();
                let room = rest.with_min_y(rest.center().y - theme::ROW / 2.0 + 1.0);
                let ui = &mut ui.new_child(UiBuilder::new().id_salt("team").max_rect(room));
                let teams = scenario.group_names(|actor| &actor.team, &scenario.teams);
                widgets::flow(ui, "Team of new actors", |ui| {
                    group_name_ui(ui, GroupKind::Team, team, &teams, &scenario.names());
                });
                if *team != shown && is_unit(project, kind) {
                    self.team_of_units = TeamChoice::Chosen(team.take());
                } else if *team != shown {
                    self.team_of_objects = team.take();
                }
            }
            (Tool::Select, Some(_)) => {
                let has_selection = !scene.selection(workspace).is_empty();
                let mut action = |glyph: &str, name: &str| {
                    let add = |ui: &mut Ui| widgets::icon_button(ui, glyph, name);
                    let button = right.add_enabled_ui(has_selection, add).inner;
                    button.on_disabled_hover_text("Select an actor first").clicked()
                };
                if action(glyphs::TRASH, "Delete the selected actors") {
                    scene.delete_selected(workspace);
                }
                if action(glyphs::COPY, "Duplicate the selected actors") {
                    scene.duplicate_selected(workspace);
                }
            }
            _ => {}
        }
    }

    /// Shows what a click would do, and the hovered tile or else the name of the edited asset.
    pub(super) fn footer_ui(
        &self,
        ui: &Ui,
        rect: Rect,
        workspace: &Workspace,
        scene: &EditedScene,
        hovered: Option<Tile>,
    ) {
        let (project, colors) = (workspace.document.project(), palette(ui));
        let is_picking = is_picking(workspace);
        let pick = workspace.focus.pick.as_ref();
        let hint = match &self.tool {
            _ if is_picking && pick.is_some_and(|pick| pick.takes_area) => {
                "Click a tile or drag an area. Esc cancels."
            }
            _ if is_picking => "Click the place. Esc cancels.",
            _ if workspace.preview.is_outdated => "Fix the errors to play changes.",
            Tool::Select if scene.selection(workspace).is_empty() => {
                "Pick from the list to paint or to place."
            }
            Tool::Select => {
                &widgets::with_platform_keys(ui.ctx(), "Drag to move. Ctrl+D duplicates.")
            }
            Tool::Paint(_) => "Click or drag to paint. Esc stops.",
            Tool::Draw(Landmark::Route, _) => {
                "Click adds a point. Drag moves one. Right-click removes."
            }
            Tool::Draw(Landmark::Zone, _) => "Drag adds a rectangle. Right-click removes one.",
            Tool::Place(_) => "Click or drag to place. Esc stops.",
        };
        let place = match hovered.and_then(|tile| Some((tile, scene.symbol_at(tile)?))) {
            Some((tile, it)) => format!("{} {}, {}", scene.map.terrain_name(it), tile.x, tile.y),
            None => project.title(&match &scene.scenario {
                Some((id, _)) => AssetKind::Scenario.with_id(id),
                None => AssetKind::Map.with_id(&scene.map_id),
            }),
        };
        let painter = ui.painter();
        let inside = rect.shrink2(vec2(theme::GAP, 0.0));
        if is_picking {
            painter.rect_filled(rect, 0.0, colors.accent.fill);
        }
        let color = if is_picking { colors.accent.text } else { colors.dim };
        let line =
            widgets::layout_line(painter, &place, widgets::small_font(), inside.width() * 0.4);
        let end =
            widgets::paint_line(painter, inside.right_center(), Align2::RIGHT_CENTER, line, color);
        let room = end.left() - rect.left() - 16.0;
        let line = widgets::layout_line(painter, hint, widgets::small_font(), room);
        widgets::paint_line(painter, inside.left_center(), Align2::LEFT_CENTER, line, color);
        add_accessible_label(ui, rect, "scene hint", &format!("{hint} {place}"));
    }
}
