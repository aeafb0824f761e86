//! The map in Edit: a scenario as it starts, with tools to paint its map and to place its actors.

mod bar;
mod changes;
mod gestures;
mod marks;
mod palette;
mod subject;

use egui::{Rect, Sense, Ui, UiBuilder};

pub use bar::{SWITCH_WIDTH, switch_ui};

use super::camera::Camera;
use super::{ground, toolbar};
use crate::editor::theme;
use crate::editor::widgets::{self, glyphs};
use crate::editor::workspace::{Prompt, Workspace};
use crate::model::{ActorName, AssetKind, KindId, MapId, Source};
use gestures::Drag;
use subject::Subject;

#[derive(Default)]
pub struct SceneEditor {
    tool: Tool,
    shape: Shape,
    /// The team of new objects, and that of new units. Rocks should not join the last soldier's.
    teams: [Option<ActorName>; 2],
    drag: Option<Drag>,
    /// A map that is shown alone, since no scenario uses it.
    lone_map: Option<MapId>,
    /// What was in focus on the last frame, and whether the map was in Edit.
    seen: (Option<Source>, bool),
    /// The preview's version then, and its count of changes by hand.
    seen_world: (u64, u64),
}

#[derive(Clone, Default, PartialEq)]
enum Tool {
    #[default]
    Select,
    Paint(char),
    Place(KindId),
}

/// The tiles that a drag covers.
#[derive(Clone, Copy, Default, PartialEq)]
enum Shape {
    #[default]
    Brush,
    Rectangle,
    Outline,
}

impl SceneEditor {
    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, camera: &mut Camera) {
        let whole = ui.available_rect_before_wrap();
        let (bar, rest) = whole.split_top_bottom_at_y(whole.top() + toolbar::HEIGHT);
        let (switch, bar) = bar.split_left_right_at_x(bar.left() + SWITCH_WIDTH);
        switch_ui(ui, switch, workspace);
        let subject = match Subject::of(workspace, self.lone_map.as_ref()) {
            Ok(subject) => subject,
            Err(lack) => return lack_ui(ui, rest, workspace, lack),
        };
        if !subject.allows(&self.tool, workspace.document.project()) {
            self.tool = Tool::Select;
        }
        let width = (rest.width() * 0.2).clamp(136.0, 184.0);
        let (side, area) = rest.split_left_right_at_x(rest.left() + width);
        self.bar_ui(ui, bar, workspace, &subject);
        self.palette_ui(ui, side, workspace, &subject);

        let (area, foot) = area.split_top_bottom_at_y(area.bottom() - theme::ROW);
        let response = ui.interact(area, ui.id().with("scene"), Sense::click_and_drag());
        let response = widgets::as_button(response, "Scene", false);
        let view = &mut ui.new_child(UiBuilder::new().id_salt("view").max_rect(area));
        view.set_clip_rect(area.intersect(ui.clip_rect()));
        let room = Rect::from_center_size(
            area.center(),
            (area.size() - [16.0; 2].into()).max([1.0; 2].into()),
        );
        let lens = camera.lens(view, &response, room, subject.extent);

        let project = workspace.document.project();
        ground::paint_floor(view, lens, subject.extent);
        ground::paint_terrain(view, lens, subject.extent, project, |tile| {
            let symbol = subject.symbol_at(tile).unwrap_or(crate::model::WALL);
            (subject.map.is_wall(symbol), subject.map.terrain_of(symbol))
        });
        marks::paint_script(view, lens, &subject);
        marks::actors_ui(view, lens, project, &subject, subject.selection(workspace));
        self.pointer(view, &response, lens, workspace, &subject);
        if ui.rect_contains_pointer(whole) && !ui.ctx().text_edit_focused() {
            self.keys(ui, workspace, &subject, camera);
        }
        let pointed = response.hover_pos().map(|at| lens.tile_at(at));
        self.foot_ui(ui, foot, workspace, &subject, pointed);
    }
}

/// What stands in for the scene while the project lacks an asset of this kind for it.
fn lack_ui(ui: &mut Ui, rect: Rect, workspace: &mut Workspace, lack: AssetKind) {
    let ui = &mut ui.new_child(UiBuilder::new().id_salt("lack").max_rect(rect));
    if lack == AssetKind::Map {
        return widgets::hint_ui(ui, "This scenario's map is missing. Choose one on its page.");
    }
    widgets::hint_ui(ui, "A scenario holds a map and the actors on it. There is none yet.");
    ui.vertical_centered(|ui| {
        if widgets::button(ui, glyphs::PLUS, "New scenario…").clicked() {
            workspace.ask(Prompt::NewAsset(lack));
        }
    });
}
