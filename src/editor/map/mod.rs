//! The Map panel. It plays like an RTS or a colony game, and it also edits scenarios.

mod actors;
mod camera;
mod card;
mod command_button;
mod crowd;
mod figure;
mod ghost;
mod ground;
mod header;
mod heat_map;
mod hits;
mod landmarks;
mod layers;
mod objects;
mod orders;
mod overlays;
mod page;
mod production;
mod range;
mod routes;
mod scene;
mod senses;
mod smart;
mod steering;
mod teams;
mod toolbar;
mod tools;
mod wheel;

use std::fmt::Debug;
use std::hash::Hash;

use adjutant_core::colony::Task;
use adjutant_core::runtime::{ActorId, GroupKind};
use egui::{Key, PointerButton, Pos2, Rect, Response, Sense, Stroke, StrokeKind, Ui};
use rustc_hash::FxHashSet;

use super::preview::Preview;
use super::theme::{self, palette};
use super::widgets;
use super::workspace::Workspace;
use actors::ActorSprite;
use camera::{Camera, MapExtent, Projection};
use heat_map::{HeatMap, Scene, WorldVersion};
use layers::Layers;
use orders::OrderControls;
use scene::SceneEditor;
pub use teams::TeamStyles;
use tools::{Tool, Tools};
use wheel::Wheel;

/// The height that the map reserves for one row of chips.
const HEADER_HEIGHT: f32 = 26.0;

#[derive(Default)]
pub struct MapView {
    camera: Camera,
    scene: SceneEditor,
    orders: OrderControls,
    tools: Tools,
    layers: Layers,
    hides_senses: bool,
    heat_map: HeatMap,
    wheel: Option<Wheel>,
    /// The right button has opened the wheel by being held, so its release does nothing more.
    is_wheel_held: bool,
    /// Where a box selection began.
    box_start: Option<Pos2>,
}

/// The map as it is drawn in the current frame.
#[derive(Clone, Copy)]
struct MapFrame<'a> {
    ui: &'a Ui,
    response: &'a Response,
    proj: Projection,
    sprites: &'a [ActorSprite],
}

impl MapView {
    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        self.scene.sync(workspace);
        self.heat_map.follow_focus(workspace);
        if workspace.focus.is_editing_scene {
            self.scene.ui(ui, workspace, &mut self.camera, &mut self.heat_map);
        } else {
            self.play_ui(ui, workspace);
        }
    }

    fn play_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let preview = &mut workspace.preview;
        let whole = ui.available_rect_before_wrap();
        let mut area = whole;
        let is_hovered = ui.rect_contains_pointer(whole);
        self.tools.update(preview, ui.input(|input| input.modifiers));
        let switch_width = if preview.game().is_some() { 0.0 } else { scene::MODE_SWITCH_WIDTH };
        let switch = Rect::from_min_size(whole.min, egui::vec2(switch_width, toolbar::HEIGHT));
        let mut header = whole.with_min_x(switch.right()).translate(egui::Vec2::Y * 5.0);
        let has_toolbar = preview.workers().next().is_some() && !preview.task_types().is_empty();
        if has_toolbar {
            let bar;
            (bar, area) = area.split_top_bottom_at_y(area.top() + toolbar::HEIGHT);
            header = area;
            let tool_area = bar.with_min_x(switch.right());
            toolbar::toolbar_ui(ui, tool_area, preview, &mut self.tools, &mut self.layers);
        } else {
            self.tools.set_tool(Tool::Select);
        }
        if self.tools.is_active() {
            self.wheel = None;
            self.orders.disarm();
        }
        let response = ui.allocate_rect(area, Sense::click_and_drag());
        let response = widgets::as_button(response, "Ground", false);
        let panel = ui;
        let extent = MapExtent::of_world(&*preview.world);
        let ui = &mut panel.new_child(egui::UiBuilder::new().max_rect(area));
        ui.set_clip_rect(area.intersect(ui.clip_rect()));

        let top = header.top() + HEADER_HEIGHT;
        let bottom =
            (area.bottom() - card::reserved_height(preview.world.pack(), area)).max(top + 1.0);
        let room = Rect::from_x_y_ranges(area.x_range(), top..=bottom);
        let proj = self.camera.update(ui, &response, room, extent);
        let sprites = actors::visible_sprites(ui, preview, proj, area);
        let frame = MapFrame { ui, response: &response, proj, sprites: &sprites };
        let pointer = response.hover_pos().or(response.interact_pointer_pos());
        self.orders.update(preview, ui.input(|input| input.modifiers));

        ground::paint_floor(ui, proj, extent);
        self.layers.paint_ground(ui, proj, preview);
        let terrain = preview.world.terrain();
        ground::paint_terrain(ui, proj, MapExtent::of(terrain.grid()), preview.project(), |tile| {
            (terrain.is_wall(tile), terrain.type_at(tile))
        });
        if self.layers.shows(layers::Layer::Routes) {
            landmarks::paint(ui, proj, terrain.map(), landmarks::Emphasis::Faint);
        }
        self.heat_map.paint(ui, proj, judged(preview));
        let has_senses = preview.world.pack().kinds.iter().any(|(.., kind)| kind.senses.is_some());
        if has_senses && !self.hides_senses {
            senses::paint(frame, preview);
        }
        self.sprites_ui(frame, preview, room);
        self.layers.labels_ui(frame, preview);
        overlays::paint_bubbles(ui, room, &sprites, preview);
        match pointer.filter(|_| self.wheel.is_none()) {
            Some(at) if self.tools.is_active() => self.tools.aim_ui(ui, preview, proj, at),
            Some(at) if self.orders.is_aiming() => self.orders.aim_ui(frame, preview, at),
            Some(at) if self.box_start.is_none() => self.tooltip(frame, preview, at),
            _ => {}
        }

        let notice = if self.tools.is_active() {
            self.use_tool(frame, preview)
        } else {
            self.handle_pointer(frame, preview);
            None
        };
        self.wheel.take_if(|_| !is_hovered && ui.input(|input| input.pointer.any_pressed()));
        // After a click on Play, the pointer is still on the top bar.
        let is_on_top_bar =
            ui.input(|it| it.pointer.hover_pos()).is_some_and(|at| at.y < theme::TOP_BAR);
        if (is_hovered || is_on_top_bar)
            && !ui.ctx().text_edit_focused()
            && !widgets::is_menu_open(ui.ctx())
        {
            self.handle_keys(ui, preview);
        }
        self.heat_map.legend_ui(ui, room.min + egui::Vec2::splat(4.0), &*preview.world);
        self.header_ui(ui, header, preview, has_senses, has_toolbar);
        if self.tools.is_active() {
            toolbar::tray_ui(ui, area, preview, &mut self.tools);
        } else {
            card::card_ui(ui, area, preview, &mut self.orders);
        }
        self.wheel.take_if(|wheel| !wheel.show(ui, area, preview, &mut self.orders));
        if overlays::ending_ui(ui, room, &*preview.world) {
            workspace.summarize_fight();
        }
        scene::mode_switch_ui(panel, switch, workspace);
        if let Some(notice) = notice {
            workspace.notify(notice);
        }
    }

    /// Routes are drawn over objects and under units.
    fn sprites_ui(&self, frame: MapFrame<'_>, preview: &Preview, room: Rect) {
        let MapFrame { ui, sprites, .. } = frame;
        let (crowd, detailed) = sprites.split_at(sprites.partition_point(|it| !it.is_detailed));
        let (objects, units) = detailed.split_at(detailed.partition_point(|it| !it.is_unit));
        let validity = self.orders.target_validator(preview, detailed.len());
        if !crowd.is_empty() {
            actors::build_crowd(ui, &*preview.world, crowd).show(ui, sprites.len(), room.bottom());
        }
        for object in objects {
            actors::sprite_ui(ui, preview, object, validity(object.actor));
        }
        for object in objects {
            objects::paint_badges(ui, preview, object.actor, object.rect());
        }
        self.layers.paint_lines(frame, preview);
        overlays::paint_routes(frame, preview);
        production::paint_rally_points(frame, preview);
        hits::paint_lines(frame, preview);
        for unit in units {
            actors::sprite_ui(ui, preview, unit, validity(unit.actor));
        }
        actors::paint_stack_counts(ui, units);
        hits::paint_numbers(frame, preview);
    }

    fn tooltip(&self, frame: MapFrame<'_>, preview: &mut Preview, pointer: Pos2) {
        let (response, tile) = (frame.response, frame.proj.tile_at(pointer));
        let units = self.orders.sampled_units();
        smart::paint_note(frame, preview, &units, pointer);
        if let Some(actor) = actors::actor_at(frame.sprites, pointer) {
            response.clone().on_hover_ui_at_pointer(|ui| {
                actors::tooltip_ui(ui, preview, actor);
                senses::sight_tooltip_ui(ui, (frame.ui, frame.proj), preview, actor);
                if let Some(&unit) = units.first().filter(|&&unit| unit != actor) {
                    smart::tooltip_ui(ui, preview, unit, smart::target_at(frame, pointer));
                }
            });
        } else if self.heat_map.tooltip(response, frame.proj, judged(preview)).is_none()
            && let Some(text) = self.layers.describe_tile(preview, tile)
        {
            response.clone().on_hover_text_at_pointer(text);
        }
    }

    /// Returns a message for the user if a stroke had no effect.
    fn use_tool(&mut self, frame: MapFrame<'_>, preview: &mut Preview) -> Option<String> {
        let MapFrame { ui, response, proj, .. } = frame;
        let tile = proj.tile_at(response.interact_pointer_pos()?);
        if response.secondary_clicked() {
            self.tools.set_tool(Tool::Select);
        } else if response.drag_started_by(PointerButton::Primary) {
            self.tools.anchor =
                ui.input(|input| input.pointer.press_origin()).map(|at| proj.tile_at(at));
        }
        // Escape ends a drag too, and must not apply it.
        self.tools.anchor.take_if(|_| ui.input(|input| input.key_pressed(Key::Escape)));
        let is_stroke =
            response.clicked() || (response.drag_stopped() && self.tools.anchor.is_some());
        is_stroke.then(|| self.tools.apply_stroke(preview, tile))?
    }

    fn handle_pointer(&mut self, frame: MapFrame<'_>, preview: &mut Preview) {
        let MapFrame { ui, response, proj, sprites } = frame;
        let Some(at) = response.interact_pointer_pos() else { return self.box_start = None };
        let hovered = actors::actor_at(sprites, at);
        let modifiers = ui.input(|input| input.modifiers);
        if response.secondary_clicked() || ui.input(|input| input.pointer.secondary_down()) {
            self.handle_right_button(frame, preview, at);
        } else if response.clicked() && self.wheel.take().is_some() {
            // That click only closed the wheel.
        } else if response.clicked() && self.orders.is_aiming() {
            self.orders.give_armed(preview, proj.to_world(at), hovered, modifiers);
        } else if let Some(task) =
            hovered.and_then(|it| next_task_on(preview, it)).filter(|_| response.clicked())
        {
            // The worker stays selected, so that the table goes on showing its queue.
            preview.colony_view.task = Some(task);
            if preview.selected_worker().is_none() {
                select(preview, vec![task.object], modifiers.shift);
            }
        } else if response.clicked() {
            preview.colony_view.task = None;
            let squad =
                hovered.and_then(|actor| preview.world.runtime().group_of(actor, GroupKind::Squad));
            let clicked = squad.filter(|_| response.double_clicked()).or(hovered);
            select(preview, clicked.into_iter().collect(), modifiers.shift);
        } else if response.drag_started_by(PointerButton::Primary) && !self.orders.is_aiming() {
            self.box_start = ui.input(|input| input.pointer.press_origin());
        }

        let Some(rect) = self.box_start.map(|start| Rect::from_two_pos(start, at)) else { return };
        let color = palette(ui).accent.text;
        let stroke = Stroke::new(1.0, color);
        ui.painter().rect(rect, 0.0, color.gamma_multiply(0.1), stroke, StrokeKind::Inside);
        if response.drag_stopped() {
            self.box_start = None;
            select(preview, units_in_box(preview, sprites, rect), modifiers.shift);
        }
    }

    /// A click gives the smart order, and holding opens the wheel. So does a click, for units that
    /// have no smart order.
    fn handle_right_button(&mut self, frame: MapFrame<'_>, preview: &mut Preview, at: Pos2) {
        let MapFrame { ui, response, proj, sprites } = frame;
        let units = self.orders.sampled_units();
        let is_free = !self.orders.is_aiming() && self.wheel.is_none() && !units.is_empty();
        let is_smart = is_free && smart::is_offered(preview, &units);
        let wheel = Wheel {
            center: at,
            at: proj.to_world(at),
            target_actor: actors::actor_at(sprites, at),
        };
        let (held, has_moved, modifiers) = ui.input(|input| {
            self.is_wheel_held &= !input.pointer.secondary_pressed();
            let held = input.pointer.press_start_time().map_or(0.0, |since| input.time - since);
            let moved = input.pointer.press_origin().map_or(0.0, |from| from.distance(at));
            (held, moved > 6.0, input.modifiers)
        });
        if !response.secondary_clicked() {
            if is_smart && !has_moved && held >= smart::HOLD_SECONDS {
                (self.wheel, self.is_wheel_held) = (Some(wheel), true);
            }
            ui.ctx().request_repaint();
        } else if is_smart {
            smart::give(preview, smart::target_at(frame, at), self.orders.way_with(modifiers));
        } else if !self.is_wheel_held {
            self.wheel = is_free.then_some(wheel);
            self.orders.disarm();
        }
    }

    fn handle_keys(&mut self, ui: &Ui, preview: &mut Preview) {
        let press = |event: &egui::Event| match *event {
            egui::Event::Key { key, pressed: true, repeat: false, modifiers, .. } => {
                Some((key, modifiers))
            }
            _ => None,
        };
        let presses: Vec<_> = ui.input(|input| input.events.iter().filter_map(press).collect());
        for (key, modifiers) in presses.into_iter().filter(|(_, modifiers)| !modifiers.command) {
            if self.tools.is_active() {
                match (key, key.name().parse()) {
                    (Key::Escape, _) => self.tools.set_tool(Tool::Select),
                    (Key::F, _) => self.camera.frame_all(),
                    (_, Ok(weight @ 1..=9)) if self.tools.tool == Tool::SetWeight => {
                        self.tools.weight = weight
                    }
                    _ => {}
                }
                continue;
            }
            match key {
                _ if self.orders.press_key(preview, key.name(), modifiers) => {}
                Key::F => self.camera.frame_all(),
                Key::Escape if self.wheel.take().is_some() || self.orders.is_aiming() => {
                    self.orders.disarm()
                }
                Key::Escape if self.orders.page().is_some() => self.orders.open_page(None),
                Key::Escape => preview.selection.clear(),
                _ => {}
            }
        }
    }
}

fn judged(preview: &Preview) -> Scene<'_> {
    let (world, version) = (&*preview.world, egui::Id::new((preview.run.id, preview.run.version)));
    let moment = WorldVersion(version, Default::default());
    Scene {
        world,
        host: world.host(),
        project: preview.project(),
        selection: &preview.selection,
        moment,
        keeps_team: false,
    }
}

/// Names a painted area for screen readers and tests.
fn add_accessible_label(ui: &Ui, rect: Rect, salt: impl Hash + Debug, text: &str) {
    let response = ui.interact(rect, ui.id().with(salt), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, text));
}

/// Returns a task on an object. If it has several, each click picks the next.
fn next_task_on(preview: &Preview, object: ActorId) -> Option<Task> {
    let board = preview.world.board();
    let mut after_picked =
        board.tasks_on(object).skip_while(|&task| Some(task) != preview.picked_task()).skip(1);
    after_picked.next().or_else(|| board.tasks_on(object).next())
}

/// Selects `actors`. With `toggles`, each one is added to or removed from the selection.
pub fn select(preview: &mut Preview, actors: Vec<ActorId>, toggles: bool) {
    if !toggles {
        preview.selection.clear();
    }
    let before: FxHashSet<ActorId> = preview.selection.iter().copied().collect();
    let (leaving, joining): (Vec<_>, Vec<_>) =
        actors.into_iter().partition(|it| before.contains(it));
    let leaving: FxHashSet<ActorId> = leaving.into_iter().collect();
    preview.selection.retain(|actor| !leaving.contains(actor));
    preview.selection.extend(joining);
}

/// Returns the units in a box. Of several teams, only the first (the player's) is included.
fn units_in_box(preview: &Preview, sprites: &[ActorSprite], frame: Rect) -> Vec<ActorId> {
    let runtime = preview.world.runtime();
    let inside = sprites.iter().filter(|it| frame.expand(theme::CORNER).contains(it.center));
    let mut units: Vec<_> = inside.map(|it| it.actor).filter(|&it| runtime.is_unit(it)).collect();
    let team = |&unit: &ActorId| runtime.group_of(unit, GroupKind::Team);
    if let Some(first) = units.iter().filter_map(team).min() {
        units.retain(|unit| team(unit).is_none_or(|own| own == first));
    }
    units
}
