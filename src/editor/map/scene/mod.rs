//! The map's Edit mode: a scenario's initial state, with tools to paint tiles and place actors.

mod bar;
mod changes;
mod edited_scene;
mod gestures;
mod landmark_tool;
mod marks;
mod palette;
mod start_world;

use egui::{Rect, Sense, Ui, UiBuilder};

pub use bar::{MODE_SWITCH_WIDTH, mode_switch_ui};

use adjutant_core::model::{ActorName, AssetKind, KindId, Landmark, MapId, PlacedActor, Source};
use adjutant_core::runtime::ActorId;

use super::camera::{Camera, Projection};
use super::heat_map::{HeatMap, Scene, WorldVersion};
use super::landmarks::{self, Emphasis};
use super::{TeamStyles, ground, senses, toolbar};
use crate::editor::theme;
use crate::editor::widgets::{self, glyphs};
use crate::editor::workspace::{Prompt, Workspace};
use edited_scene::EditedScene;
use gestures::Drag;
use start_world::{DragPreviewHost, StartWorld};

#[derive(Default)]
pub struct SceneEditor {
    tool: Tool,
    shape: BrushShape,
    team_of_units: TeamChoice,
    /// It is chosen apart, so that a rock does not join a soldier's team.
    team_of_objects: Option<ActorName>,
    drag: Option<Drag>,
    start_world: StartWorld,
    /// A map that is shown alone, since no scenario uses it.
    standalone_map: Option<MapId>,
    /// The focused source on the last frame, and whether the map was in Edit mode.
    last_focus: (Option<Source>, bool),
}

/// The team that newly placed units join.
#[derive(Default)]
enum TeamChoice {
    /// The scenario's first team, since a unit without one has no foes.
    #[default]
    First,
    Chosen(Option<ActorName>),
}

#[derive(Clone, Default, PartialEq)]
enum Tool {
    #[default]
    Select,
    Paint(char),
    Place(KindId),
    /// Draws the route or the zone at this position among its kind.
    Draw(Landmark, usize),
}

/// The tiles that a drag covers.
#[derive(Clone, Copy, Default, PartialEq)]
enum BrushShape {
    #[default]
    Brush,
    Rectangle,
    Outline,
}

impl SceneEditor {
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        camera: &mut Camera,
        heat_map: &mut HeatMap,
    ) {
        let whole = ui.available_rect_before_wrap();
        let (bar, rest) = whole.split_top_bottom_at_y(whole.top() + toolbar::HEIGHT);
        let (switch, bar) = bar.split_left_right_at_x(bar.left() + MODE_SWITCH_WIDTH);
        mode_switch_ui(ui, switch, workspace);
        let scene = match EditedScene::current(workspace, self.standalone_map.as_ref()) {
            Ok(scene) => scene,
            Err(missing) => return missing_asset_ui(ui, rest, workspace, missing),
        };
        if !scene.allows(&self.tool, workspace.document.project()) {
            self.tool = Tool::Select;
        }
        let mut area = rest;
        // The tools would push the map aside, just as the user aims at it.
        if !(workspace.focus.pick.is_some() && workspace.focus.plays_after_pick) {
            let side;
            let width = (rest.width() * 0.2).clamp(136.0, 184.0);
            (side, area) = rest.split_left_right_at_x(rest.left() + width);
            self.bar_ui(ui, bar, workspace, &scene);
            self.palette_ui(ui, side, workspace, &scene);
        }

        let (area, footer) = area.split_top_bottom_at_y(area.bottom() - theme::ROW);
        let response = ui.interact(area, ui.id().with("scene"), Sense::click_and_drag());
        let response = widgets::as_button(response, "Scene", false);
        let view = &mut ui.new_child(UiBuilder::new().id_salt("view").max_rect(area));
        view.set_clip_rect(area.intersect(ui.clip_rect()));
        let size = (area.size() - egui::Vec2::splat(16.0)).max(egui::Vec2::splat(1.0));
        let room = Rect::from_center_size(area.center(), size);
        let proj = camera.update(view, &response, room, scene.extent);

        let project = workspace.document.project();
        ground::paint_floor(view, proj, scene.extent);
        ground::paint_terrain(view, proj, scene.extent, project, |tile| {
            let symbol = scene.symbol_at(tile).unwrap_or(adjutant_core::model::WALL);
            (scene.map.is_wall(symbol), scene.map.terrain_of(symbol))
        });
        let drawn = if let Tool::Draw(landmark, position) = self.tool {
            Some((landmark, position))
        } else {
            None
        };
        self.senses_ui(view, &response, proj, workspace, &scene, heat_map);
        landmarks::paint(view, proj, &scene.map, Emphasis::Editing(drawn));
        marks::paint_script(view, proj, &scene);
        marks::actors_ui(view, proj, project, &scene, scene.selection(workspace));
        self.handle_pointer(view, &response, proj, workspace, &scene);
        if ui.rect_contains_pointer(whole) && !ui.ctx().text_edit_focused() {
            self.handle_keys(ui, workspace, &scene, camera);
        }
        let hovered = response.hover_pos().map(|at| proj.tile_at(at));
        self.footer_ui(ui, footer, workspace, &scene, hovered);
    }

    /// Shows the heat map and the cones, which follow the actors that are being dragged.
    fn senses_ui(
        &mut self,
        ui: &mut Ui,
        response: &egui::Response,
        proj: Projection,
        workspace: &Workspace,
        scene: &EditedScene,
        heat_map: &mut HeatMap,
    ) -> Option<()> {
        let (preview, project) = (&workspace.preview, workspace.document.project());
        let has_senses = |actor: &&PlacedActor| {
            project.kinds.flat().get(&actor.kind).is_some_and(|it| it.senses.is_some())
        };
        let perceivers = scene.actors().iter().filter(has_senses).count();
        (scene.scenario.is_some() && (perceivers > 0 || heat_map.is_shown())).then_some(())?;
        let (version, world) = self.start_world.of(preview, scene.actors().len())?;
        // An actor's id is its position in the scenario's list.
        let selection: Vec<ActorId> =
            scene.selection(workspace).iter().map(|&it| ActorId(it as u64)).collect();
        let by = self.drag.as_ref().map(Drag::actor_offset).unwrap_or_default();
        let host = &DragPreviewHost { host: world.host(), actors: &selection, by };
        let judged = Scene {
            world,
            host,
            project,
            selection: &selection,
            moment: WorldVersion(version, by),
            keeps_team: true,
        };
        heat_map.paint(ui, proj, judged);
        let teams = TeamStyles::new(ui, world);
        let shown = world.runtime().actors().map(|actor| (actor, selection.contains(&actor)));
        for (actor, is_selected) in
            shown.filter(|it| perceivers <= senses::MAX_SHOWN || selection == [it.0])
        {
            senses::paint_sight(
                ui,
                proj,
                world,
                host,
                (actor, is_selected),
                teams.of(world, actor).color,
            );
        }
        heat_map.legend_ui(ui, ui.clip_rect().min + egui::Vec2::splat(4.0), world);
        heat_map.tooltip(response, proj, judged)
    }
}

/// Shows a hint in place of the scene when the map or scenario that it needs is missing.
fn missing_asset_ui(ui: &mut Ui, rect: Rect, workspace: &mut Workspace, missing: AssetKind) {
    let ui = &mut ui.new_child(UiBuilder::new().id_salt("missing").max_rect(rect));
    if missing == AssetKind::Map {
        return widgets::hint_ui(ui, "This scenario's map is missing. Choose one on its page.");
    }
    widgets::hint_ui(ui, "A scenario holds a map and the actors on it. There is none yet.");
    ui.vertical_centered(|ui| {
        if widgets::button(ui, glyphs::PLUS, "New scenario…").clicked() {
            workspace.prompt(Prompt::NewAsset(missing));
        }
    });
}
