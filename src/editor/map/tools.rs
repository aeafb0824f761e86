//! The colony tools: previewing and applying each one to an area of the map.

use adjutant_core::model::{Real, pluralize};
use adjutant_core::runtime::program::TaskOrigin;
use adjutant_core::runtime::{ActorId, KindIndex, TaskTypeIndex};
use adjutant_nav::{Area, Tile};
use adjutant_project::Input;
use adjutant_sandbox::{WorldView, center_of};
use egui::{Align2, Pos2, Stroke, StrokeKind, Ui, vec2};

use super::camera::Projection;
use crate::editor::preview::Preview;
use crate::editor::theme::{Tone, palette};
use crate::editor::widgets;

/// A larger area is not searched during the drag, only when it is released.
const MAX_PREVIEWED_TILES: usize = 10_000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Select,
    /// There is one such tool for each task type that the player posts.
    Designate(TaskTypeIndex),
    Build,
    SetWeight,
    Alert,
    Forbid,
    Cancel,
}

pub struct Tools {
    pub tool: Tool,
    pub blueprint: Option<KindIndex>,
    /// What the weight brush paints, from 1 to 9.
    pub weight: u8,
    /// The tile at which the current drag began.
    pub anchor: Option<Tile>,
    /// Whether blueprints are placed only along the edge of the area.
    is_hollow: bool,
}

impl Default for Tools {
    fn default() -> Self {
        Self { tool: Tool::Select, blueprint: None, weight: 9, anchor: None, is_hollow: false }
    }
}

/// What a stroke of a tool would do.
struct StrokePlan {
    inputs: Vec<Input>,
    tiles: Vec<Tile>,
    /// The verb and noun of the cursor's note, as in "Forbid 3 objects".
    verb: String,
    noun: &'static str,
}

/// The task types that have a tool.
pub fn designations(preview: &Preview) -> Vec<TaskTypeIndex> {
    preview.task_types().into_iter().filter(|&it| preview.world.has_tool(it)).collect()
}

pub fn blueprints(preview: &Preview) -> Vec<KindIndex> {
    let kinds = preview.world.pack().kinds.iter();
    kinds.filter(|(_, _, def)| def.is_blueprint).map(|(kind, ..)| kind).collect()
}

impl Tools {
    pub fn is_active(&self) -> bool {
        self.tool != Tool::Select
    }

    pub fn set_tool(&mut self, tool: Tool) {
        self.tool = tool;
        self.anchor = None;
    }

    /// Deselects a tool or blueprint that an edit has removed.
    pub fn update(&mut self, preview: &Preview, modifiers: egui::Modifiers) {
        self.is_hollow = modifiers.shift;
        let blueprints = blueprints(preview);
        let kept = self.blueprint.filter(|kind| blueprints.contains(kind));
        let wall =
            || blueprints.iter().copied().find(|&kind| preview.world.pack().will_block(kind));
        self.blueprint = kept.or_else(wall).or(blueprints.first().copied());
        let is_gone = match self.tool {
            Tool::Designate(task_type) => !designations(preview).contains(&task_type),
            Tool::Build => self.blueprint.is_none(),
            _ => preview.task_types().is_empty(),
        };
        if is_gone {
            self.set_tool(Tool::Select);
        }
    }

    /// Applies the tool from its anchor to a tile. Returns a message if that had no effect.
    pub fn apply_stroke(&mut self, preview: &mut Preview, to: Tile) -> Option<String> {
        let area = Area::from_corners(self.anchor.take().unwrap_or(to), to);
        let plan = self.plan(&*preview.world, area);
        if plan.tiles.is_empty() {
            return Some(self.no_effect_reason(&*preview.world));
        }
        preview.input(plan.inputs);
        None
    }

    /// Shows what a stroke that ends at the pointer would do.
    pub fn aim_ui(&self, ui: &Ui, preview: &Preview, proj: Projection, pointer: Pos2) {
        let world = &*preview.world;
        let (to, painter, colors) = (proj.tile_at(pointer), ui.painter(), palette(ui));
        let area = Area::from_corners(self.anchor.unwrap_or(to), to);
        let plan = (area.tile_count() <= MAX_PREVIEWED_TILES).then(|| self.plan(world, area));
        let text = match &plan {
            None => pluralize(area.tile_count(), "tile"),
            Some(plan) if plan.tiles.is_empty() => self.no_effect_reason(world),
            Some(plan) => format!("{} {}", plan.verb, pluralize(plan.tiles.len(), plan.noun)),
        };
        let (text, color) = match preview.discard_warning() {
            _ if plan.as_ref().is_some_and(|plan| plan.tiles.is_empty()) => (text, colors.dim),
            Some(warning) => (format!("{text}. {warning}"), colors.warning.text),
            None => (text, colors.accent.text),
        };
        for &tile in plan.iter().flat_map(|plan| &plan.tiles) {
            painter.rect_filled(proj.tile_rect(tile).shrink(1.0), 2.0, color.gamma_multiply(0.35));
        }
        painter.rect_stroke(proj.area_rect(area), 2.0, Stroke::new(1.5, color), StrokeKind::Inside);
        ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
        paint_cursor_note(ui, pointer, &text, color);
    }

    fn plan(&self, world: &dyn WorldView, area: Area) -> StrokePlan {
        let (pack, board, [from, to]) =
            (world.pack(), world.board(), area.corners().map(center_of));
        let on_tiles = |verb: String, input: Input, suits: &dyn Fn(Tile) -> bool| {
            let tiles = area.clip_to(world.terrain().grid()).into_iter().flat_map(Area::tiles);
            let tiles = tiles.filter(|&tile| suits(tile)).collect();
            StrokePlan { inputs: vec![input], tiles, verb, noun: "tile" }
        };
        let has_work = |object: ActorId| {
            board.tasks_on(object).any(|it| pack.task_types[it.task_type].need().is_none())
        };
        let suits = |&object: &ActorId| match self.tool {
            Tool::Alert => has_work(object),
            Tool::Cancel => world.can_withdraw(object),
            _ => has_work(object) || !world.runtime().is_unit(object),
        };
        let objects: Vec<ActorId> = world.actors_in(area).filter(suits).collect();
        let on_objects = |verb: &str, input: &dyn Fn(ActorId) -> Input| StrokePlan {
            inputs: objects.iter().copied().map(input).collect(),
            tiles: objects.iter().filter_map(|&object| world.tile(object)).collect(),
            verb: verb.to_owned(),
            noun: "object",
        };
        match (self.tool, self.blueprint) {
            (Tool::Designate(task_type), _) => {
                let verb = pack.task_types[task_type].name.to_string();
                let input = Input::Designate { task: task_type, at: from, to: Some(to) };
                on_tiles(verb, input, &|tile| world.can_designate(task_type, tile))
            }
            (Tool::Build, Some(kind)) => {
                let verb = format!("{} on", pack.kinds[kind].name);
                let input = Input::Place { kind, at: from, to: Some(to) };
                let mut plan = on_tiles(verb, input, &|tile| world.can_place(kind, tile));
                if self.is_hollow {
                    let [first, last] = area.corners();
                    plan.tiles.retain(|it| {
                        [first.x, last.x].contains(&it.x) || [first.y, last.y].contains(&it.y)
                    });
                    let centers = plan.tiles.iter().map(|&tile| center_of(tile));
                    plan.inputs =
                        centers.map(|at| Input::Place { kind, at, to: Some(at) }).collect();
                }
                plan
            }
            (Tool::SetWeight, _) => {
                let verb = format!("Weight {} on", self.weight);
                let weight = Real::new(self.weight.into());
                on_objects(&verb, &|object| Input::Weigh { object, weight })
            }
            (Tool::Alert, _) => {
                let on = !objects.iter().all(|&object| board.is_alert(object));
                let verb = if on { "Raise an alert on" } else { "End the alert on" };
                on_objects(verb, &|object| Input::Alert { object, on })
            }
            (Tool::Forbid, _) => {
                let on = !objects.iter().all(|&object| board.is_forbidden(object));
                on_objects(if on { "Forbid" } else { "Allow" }, &|object| Input::Forbid {
                    object,
                    on,
                })
            }
            _ => on_objects("Cancel the work on", &|object| Input::Withdraw { object }),
        }
    }

    fn no_effect_reason(&self, world: &dyn WorldView) -> String {
        let pack = world.pack();
        match self.tool {
            Tool::Designate(task_type) => {
                let def = &pack.task_types[task_type];
                let what = match (&def.origin, def.objects) {
                    (_, Some(tag)) => pack.tag_name(tag),
                    (TaskOrigin::Haul, None) => "loose item",
                    (_, None) => "object",
                };
                format!("{}: no unmarked {what} here", def.name)
            }
            Tool::Build => "No free ground here".to_owned(),
            Tool::Alert => "No task here".to_owned(),
            Tool::Cancel => "No designation or blueprint here".to_owned(),
            Tool::Select | Tool::SetWeight | Tool::Forbid => "No object here".to_owned(),
        }
    }
}

/// Paints a short note that follows the pointer and stays in view.
pub fn paint_cursor_note(ui: &Ui, pointer: Pos2, text: &str, color: egui::Color32) {
    let (painter, colors) = (ui.painter(), palette(ui));
    let line =
        widgets::layout_line(painter, text, widgets::small_font(), ui.clip_rect().width() - 32.0);
    let rect = Align2::LEFT_TOP.anchor_size(pointer + vec2(14.0, 14.0), widgets::pill_size(&line));
    let center = rect.center().min(ui.clip_rect().max - rect.size() / 2.0);
    let tone = Tone { text: color, fill: colors.canvas };
    widgets::paint_pill(painter, center, line, tone, Stroke::new(1.0, colors.hover));
}
