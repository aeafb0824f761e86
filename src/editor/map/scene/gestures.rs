//! Pointer and keyboard input in Edit mode. A drag only previews its effect until it is released.

use adjutant_core::model::{ActorName, KindId, Landmark, Location, PlacedActor};
use adjutant_nav::{Area, Tile};
use adjutant_project::Project;
use adjutant_sandbox::center_of;
use egui::{CursorIcon, Key, Modifiers, PointerButton, Pos2, Response, Ui};

use super::changes::{Occupancy, map_position};
use super::edited_scene::EditedScene;
use super::{BrushShape, SceneEditor, Tool, marks};
use crate::editor::dock_layout::Pane;
use crate::editor::map::camera::{Camera, Projection};
use crate::editor::map::crowd::MAX_DETAILED;
use crate::editor::theme::palette;
use crate::editor::workspace::{PickedPlace, Request, Workspace};

pub struct Drag {
    /// The tiles that the pointer has crossed, with no gaps. There is at least one.
    trail: Vec<Tile>,
    moves_actors: bool,
}

impl Drag {
    fn at(tile: Tile) -> Self {
        Self { trail: vec![tile], moves_actors: false }
    }

    fn ends(&self) -> (Tile, Tile) {
        (self.trail[0], self.trail[self.trail.len() - 1])
    }

    /// Returns how far the selected actors have been dragged.
    pub fn actor_offset(&self) -> Location {
        let (from, to) = self.ends();
        if self.moves_actors { center_of(to) - center_of(from) } else { Location::default() }
    }

    /// Extends the trail without diagonal steps, so that a quickly painted wall has no gaps.
    fn extend_to(&mut self, goal: Tile) {
        let (from, mut at) = (self.ends().1, self.ends().1);
        let (across, down) = (i64::from(goal.x - from.x).abs(), i64::from(goal.y - from.y).abs());
        while at != goal {
            let (x, y) = (i64::from(at.x - from.x).abs(), i64::from(at.y - from.y).abs());
            if (2 * x + 1) * down < (2 * y + 1) * across {
                at.x += (goal.x - at.x).signum();
            } else {
                at.y += (goal.y - at.y).signum();
            }
            self.trail.push(at);
        }
    }

    fn areas(&self, shape: BrushShape, scene: &EditedScene) -> Vec<Area> {
        let (from, to) = self.ends();
        let whole = scene.extent.clip(Area::from_corners(from, to));
        match (shape, whole.map(Area::corners)) {
            (BrushShape::Brush, _) => {
                let tiles = self.trail.iter().map(|&tile| Area::from_corners(tile, tile));
                tiles.filter_map(|area| scene.extent.clip(area)).collect()
            }
            (BrushShape::Outline, Some([a, c])) => {
                let (b, d) = (Tile::new(c.x, a.y), Tile::new(a.x, c.y));
                let edges = [(a, b), (b, c), (d, c), (a, d)];
                edges.map(|(from, to)| Area::from_corners(from, to)).into()
            }
            _ => whole.into_iter().collect(),
        }
    }
}

struct PointerFrame<'a> {
    ui: &'a Ui,
    proj: Projection,
    scene: &'a EditedScene,
    /// With no button down, this covers only the hovered tile.
    drag: &'a Drag,
    is_dragging: bool,
    /// Whether this frame has a click or the end of a drag.
    is_done: bool,
    hovered: Option<usize>,
}

impl SceneEditor {
    pub(super) fn handle_pointer(
        &mut self,
        ui: &Ui,
        response: &Response,
        proj: Projection,
        workspace: &mut Workspace,
        scene: &EditedScene,
    ) {
        let tile_at = |at: Pos2| scene.extent.clamp_to_border(proj.tile_at(at));
        let is_picking = is_picking(workspace);
        let project = workspace.document.project();
        let Some(at) = response.interact_pointer_pos().or(response.hover_pos()) else {
            return self.drag = None;
        };
        let hovered = marks::actor_at(proj, project, scene, at);
        if response.secondary_clicked() {
            if let Tool::Draw(landmark, position) = self.tool
                && scene.erase_landmark_part(workspace, (landmark, position), tile_at(at)).is_some()
            {
                return;
            }
            self.tool = Tool::Select;
            workspace.set_pick(None);
        } else if response.drag_started_by(PointerButton::Primary) {
            let start = ui.input(|input| input.pointer.press_origin()).unwrap_or(at);
            let held = marks::actor_at(proj, project, scene, start)
                .filter(|_| self.tool == Tool::Select && !is_picking);
            if let Some(held) = held.filter(|held| !scene.selection(workspace).contains(held)) {
                scene.select(workspace, vec![held]);
            }
            self.drag = Some(Drag { moves_actors: held.is_some(), ..Drag::at(tile_at(start)) });
        }
        // Escape ends a drag too, and must not apply it.
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            return self.drag = None;
        }
        let is_dragging = self.drag.is_some();
        let mut drag = self.drag.take().unwrap_or_else(|| Drag::at(tile_at(at)));
        drag.extend_to(tile_at(at));
        let is_done = response.clicked() || (is_dragging && response.drag_stopped());
        let pointer = PointerFrame { ui, proj, scene, drag: &drag, is_dragging, is_done, hovered };
        match &self.tool {
            _ if is_picking => pointer.pick(workspace),
            Tool::Select if drag.moves_actors => pointer.move_actors(workspace),
            Tool::Select => pointer.select(workspace),
            &Tool::Draw(landmark, position) => pointer.draw_landmark(workspace, landmark, position),
            tool => self.stroke(&pointer, tool, workspace),
        }
        self.drag = Some(drag).filter(|_| is_dragging && response.dragged());
        if is_done {
            ui.ctx().request_repaint();
        }
    }

    fn stroke(&self, pointer: &PointerFrame<'_>, tool: &Tool, workspace: &mut Workspace) {
        let scene = pointer.scene;
        let colors = palette(pointer.ui);
        let areas = pointer.drag.areas(self.shape, scene);
        let fill = match tool {
            &Tool::Paint(symbol) => {
                marks::terrain_color(pointer.ui, &scene.map, symbol).gamma_multiply(0.85)
            }
            // The actor that was just placed shows through.
            _ => colors.accent.text.gamma_multiply(0.2),
        };
        marks::paint_areas(pointer.ui, pointer.proj, &areas, fill, colors.accent.text);
        match tool {
            &Tool::Paint(symbol) if pointer.is_done => scene.paint(workspace, &areas, symbol),
            Tool::Place(kind) => {
                let project = workspace.document.project();
                let team = self.team_for(project, scene, kind);
                if pointer.is_done {
                    scene.place(workspace, &areas, kind, team.as_ref());
                } else if !pointer.is_dragging && pointer.hovered.is_none() {
                    pointer.preview_placement(project, kind, team);
                }
            }
            _ => {}
        }
    }

    pub(super) fn handle_keys(
        &mut self,
        ui: &Ui,
        workspace: &mut Workspace,
        scene: &EditedScene,
        camera: &mut Camera,
    ) {
        if crate::editor::widgets::is_menu_open(ui.ctx()) {
            return;
        }
        let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        if pressed(Modifiers::NONE, Key::Delete) || pressed(Modifiers::NONE, Key::Backspace) {
            scene.delete_selected(workspace);
        } else if pressed(Modifiers::COMMAND, Key::D) {
            scene.duplicate_selected(workspace);
        } else if pressed(Modifiers::NONE, Key::F) {
            camera.frame_all();
        } else if pressed(Modifiers::NONE, Key::Escape) {
            let was_picking = workspace.focus.pick.is_some();
            workspace.set_pick(None);
            if !was_picking && std::mem::take(&mut self.tool) == Tool::Select {
                workspace.focus.actors.clear();
            }
        } else {
            return;
        }
        ui.ctx().request_repaint();
    }
}

pub fn is_picking(workspace: &Workspace) -> bool {
    workspace.focus.pick.as_ref().is_some_and(|pick| pick.result.is_none())
}

impl PointerFrame<'_> {
    fn pick(&self, workspace: &mut Workspace) {
        let Some(pick) = &mut workspace.focus.pick else { return };
        let (from, to) = self.drag.ends();
        let area = Area::from_corners(if pick.takes_area { from } else { to }, to);
        let Some(area) = self.scene.extent.clip(area) else { return };
        self.ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        self.outline(area);
        if self.is_done {
            let [first, last] = area.corners();
            let actor = self.hovered.map(|index| self.scene.actors()[index].name.clone());
            let to = (first != last).then(|| center_of(last));
            pick.result = Some(PickedPlace { at: center_of(first), to, actor });
            workspace.requests.push(Request::ShowPane(Pane::Inspector));
        }
    }

    fn draw_landmark(&self, workspace: &mut Workspace, landmark: Landmark, position: usize) {
        let (from, to) = self.drag.ends();
        let area = Area::from_corners(if landmark == Landmark::Zone { from } else { to }, to);
        let area = self.scene.extent.clip(area);
        area.into_iter().for_each(|area| self.outline(area));
        match (landmark, area) {
            (Landmark::Route, _) if self.is_done => {
                self.scene.draw_route(workspace, position, (from, to))
            }
            (Landmark::Zone, Some(area)) if self.is_done => {
                self.scene.draw_zone(workspace, position, area)
            }
            _ => {}
        }
    }

    fn preview_placement(&self, project: &Project, kind: &KindId, team: Option<ActorName>) {
        let tile = self.drag.ends().1;
        let actor = PlacedActor {
            kind: kind.clone(),
            at: Some(center_of(tile)),
            team,
            ..PlacedActor::default()
        };
        let Some(at) =
            map_position(project, &actor).filter(|_| self.scene.symbol_at(tile).is_some())
        else {
            return;
        };
        let error = Occupancy::new(project, self.scene, &[]).placement_error(kind, tile);
        marks::paint_ghosts(
            self.ui,
            self.proj,
            project,
            self.scene,
            [(&actor, at)].into_iter(),
            error,
        );
    }

    fn move_actors(&self, workspace: &mut Workspace) {
        let (from, to) = self.drag.ends();
        let by = self.drag.actor_offset();
        let project = workspace.document.project();
        let selected = self.scene.selection(workspace);
        let error = Occupancy::new(project, self.scene, selected).move_error(selected, by);
        let cursor = if error.is_some() { CursorIcon::NoDrop } else { CursorIcon::Grabbing };
        self.ui.ctx().set_cursor_icon(cursor);
        // A sample is enough to show where a crowd goes.
        let sample = selected.iter().step_by(selected.len().div_ceil(MAX_DETAILED).max(1));
        let actors = sample.filter_map(|&index| self.scene.actors().get(index));
        let ghosts = actors.filter_map(|it| Some((it, map_position(project, it)? + by)));
        marks::paint_ghosts(self.ui, self.proj, project, self.scene, ghosts, error);
        if self.is_done && from != to {
            self.scene.move_selected(workspace, by);
        }
    }

    fn select(&self, workspace: &mut Workspace) {
        let (from, to) = self.drag.ends();
        let area = Area::from_corners(from, to);
        if self.is_dragging {
            self.outline(area);
        } else if self.hovered.is_some() {
            self.ui.ctx().set_cursor_icon(CursorIcon::Grab);
        }
        if !self.is_done {
            return;
        }
        let project = workspace.document.project();
        let frame = self.proj.area_rect(area);
        let mut chosen = Vec::from_iter(self.hovered);
        if self.is_dragging {
            let is_inside = |at| frame.contains(self.proj.to_screen(at));
            let actors = self.scene.actors().iter().enumerate();
            let inside = actors.filter(|(_, it)| map_position(project, it).is_some_and(is_inside));
            chosen = inside.map(|(index, _)| index).collect();
        }
        if self.ui.input(|input| input.modifiers.shift) {
            let before = self.scene.selection(workspace);
            let kept = before.iter().copied().filter(|index| !chosen.contains(index));
            let added = chosen.iter().copied().filter(|index| !before.contains(index));
            chosen = kept.chain(added).collect();
        }
        self.scene.select(workspace, chosen);
    }

    fn outline(&self, area: Area) {
        let color = palette(self.ui).accent.text;
        marks::paint_areas(self.ui, self.proj, &[area], color.gamma_multiply(0.12), color);
    }
}
