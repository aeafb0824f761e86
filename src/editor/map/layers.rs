//! The colony's overlays: distance, weights, routes, claims and regions.

use std::collections::BTreeMap;

use adjutant_core::colony::{Board, Obstacle, Urgency};
use adjutant_nav::Tile;
use egui::{Color32, Mesh, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::camera::{MapExtent, Projection};
use super::{MapFrame, add_accessible_label, routes, steering};
use crate::editor::preview::Preview;
use crate::editor::theme::{self, palette};
use crate::editor::widgets;

#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    Distance,
    Weights,
    Routes,
    Claims,
    Regions,
}

/// Each layer, with its label and its tooltip.
pub const LAYERS: [(Layer, &str, &str); 5] = [
    (
        Layer::Distance,
        "Distance",
        "The position weight of each tile, for the selected worker. Point at a tile for its distance.",
    ),
    (Layer::Weights, "Weights", "The weight of each task for the selected worker."),
    (
        Layer::Routes,
        "Routes",
        "The routes of units. On the selection, a plain arrow shows where it wants to go, and a green \
         one where it goes. An amber arrow points at whom a unit waits for, and a red one at who \
         blocks it.",
    ),
    (Layer::Claims, "Claims", "A line from each worker to the object of its task."),
    (Layer::Regions, "Regions", "Connected areas. No path leads from one region to another."),
];

pub struct Layers([bool; LAYERS.len()]);

impl Default for Layers {
    fn default() -> Self {
        Self(LAYERS.map(|(it, ..)| matches!(it, Layer::Distance | Layer::Weights | Layer::Routes)))
    }
}

impl Layers {
    pub fn shows(&self, layer: Layer) -> bool {
        self.0[layer as usize]
    }

    pub fn enabled_mut(&mut self, layer: Layer) -> &mut bool {
        &mut self.0[layer as usize]
    }

    /// Paints the overlays that go under the actors.
    pub fn paint_ground(&self, ui: &Ui, proj: Projection, preview: &mut Preview) {
        if self.shows(Layer::Regions) {
            paint_regions(ui, proj, preview);
        } else if self.shows(Layer::Distance) {
            paint_distance(ui, proj, preview);
        }
    }

    pub fn paint_lines(&self, MapFrame { ui, proj, sprites, .. }: MapFrame<'_>, preview: &Preview) {
        let (world, colors) = (&*preview.world, palette(ui));
        let place = |actor| world.host().position(actor).map(|at| proj.to_screen(at));
        let workers = routes::units_to_draw(preview.workers().collect(), sprites);
        for &worker in &workers {
            let Some(from) = place(worker) else { continue };
            if self.shows(Layer::Routes) && !preview.selection.contains(&worker) {
                let route = world.route(worker).map(|at| proj.to_screen(at));
                let points: Vec<Pos2> = [from].into_iter().chain(route).collect();
                routes::paint(ui, points, workers.len(), colors.dim, |points| {
                    Shape::dotted_line(points, colors.dim, 6.0, 1.0)
                });
            }
            let object = world.board().claim_of(worker).and_then(|task| place(task.object));
            if let Some(to) = object.filter(|_| self.shows(Layer::Claims)) {
                let stroke = Stroke::new(1.4, colors.good.text);
                ui.painter().line_segment([from, to], stroke);
                ui.painter().circle_stroke(to, (proj.tile_size * 0.68).max(4.0), stroke);
            }
        }
    }

    /// Draws the overlays that go over the actors.
    pub fn labels_ui(&self, frame: MapFrame<'_>, preview: &mut Preview) {
        let MapFrame { ui, proj, .. } = frame;
        if self.shows(Layer::Routes) {
            steering::paint(frame, preview);
        }
        if let Some(tile) = preview.picked_task().and_then(|task| preview.world.tile(task.object)) {
            let stroke = Stroke::new(1.6, palette(ui).accent.text);
            let rect = proj.tile_rect(tile).expand(2.0);
            ui.painter().rect_stroke(rect, theme::CORNER + 1.0, stroke, StrokeKind::Outside);
        }
        if self.shows(Layer::Weights) {
            weights_ui(ui, proj, preview);
        }
    }

    /// Returns the tooltip for a tile with no actor on it.
    pub fn describe_tile(&self, preview: &mut Preview, tile: Tile) -> Option<String> {
        let from = preview.selected_worker().and_then(|worker| preview.world.tile(worker));
        let from = from.filter(|_| self.shows(Layer::Distance));
        let field = from.map(|from| preview.distance_field_from(from));
        let terrain = preview.world.terrain();
        let kind = terrain.type_at(tile).map(|kind| match kind.cost {
            cost if cost > 1 && !kind.wall => format!("{}, cost {cost}", kind.name),
            _ => kind.name.clone(),
        });
        let distance = field.filter(|_| terrain.grid().is_open(tile)).map(|field| {
            let distance = field.distance_to(terrain.grid(), tile);
            distance.map_or("unreachable".to_owned(), |it| format!("{:.1} tiles away", it.tiles()))
        });
        let text: Vec<String> = kind.into_iter().chain(distance).collect();
        (!text.is_empty()).then(|| format!("{}, {} · {}", tile.x, tile.y, text.join(" · ")))
    }
}

fn paint_distance(ui: &Ui, proj: Projection, preview: &mut Preview) {
    let Some(from) = preview.selected_worker().and_then(|it| preview.world.tile(it)) else {
        return;
    };
    let (field, colors) = (preview.distance_field_from(from), palette(ui));

    let grid = preview.world.terrain().grid();
    let mut mesh = Mesh::default();
    let tiles = proj.visible_tiles(ui.clip_rect(), MapExtent::of(grid));
    for (tile, rect) in tiles.filter(|&(tile, _)| grid.is_open(tile)) {
        let color = field.distance_to(grid, tile).map_or(colors.canvas, |distance| {
            let position = Board::position_weight(preview.world.pack(), distance.tiles()) as f32;
            let share = (position * position.sqrt()).clamp(0.0, 1.0);
            colors.panel.lerp_to_gamma(colors.distance_field, share)
        });
        mesh.add_colored_rect(rect, color);
    }
    ui.painter().add(mesh);
}

fn paint_regions(ui: &Ui, proj: Projection, preview: &Preview) {
    let (terrain, colors) = (preview.world.terrain(), palette(ui));
    let mut mesh = Mesh::default();
    let mut corners = BTreeMap::new();
    for (tile, rect) in proj.visible_tiles(ui.clip_rect(), MapExtent::of(terrain.grid())) {
        if let Some(region) = terrain.regions().region_at(terrain.grid(), tile) {
            let color = colors.teams[region.index() % colors.teams.len()];
            mesh.add_colored_rect(rect, color.gamma_multiply(0.28));
            corners.entry(region.index() + 1).or_insert(rect);
        }
    }
    ui.painter().add(mesh);
    for (number, rect) in corners.into_iter().filter(|(_, rect)| rect.width() >= theme::TEXT) {
        let font = widgets::small_font();
        ui.painter().text(rect.center(), egui::Align2::CENTER_CENTER, number, font, colors.strong);
        add_accessible_label(ui, rect, ("region", number), &format!("Region {number}"));
    }
}

/// Labels tasks, highest weight first, and skips a label that would hide a label, task or unit.
fn weights_ui(ui: &Ui, proj: Projection, preview: &mut Preview) {
    /// The minimum gaps between weight labels, and between "unreachable" labels.
    const GAPS: [f32; 2] = [2.0, 90.0];
    const MAX_LABELS: usize = 60;
    /// Among dense tasks few labels fit, and each attempt takes time.
    const MAX_ATTEMPTS: usize = 300;

    /// On smaller tiles the labels would bury the map.
    const MIN_TILE_SIZE: f32 = 16.0;

    let Some(worker) = preview.selected_worker().filter(|_| proj.tile_size >= MIN_TILE_SIZE) else {
        return;
    };
    let (queue, colors) = (preview.queue_of(worker), palette(ui));
    let (world, extent) = (&*preview.world, MapExtent::of_world(&*preview.world));
    let mut taken: [Vec<Rect>; 2] = Default::default();
    let is_important =
        |it| world.board().tasks_on(it).next().is_some() || world.runtime().is_unit(it);
    let in_view = queue.iter().filter_map(|row| {
        let at = proj.to_screen(world.host().position(row.source.unwrap_or(row.task.object))?);
        ui.clip_rect().contains(at).then_some((row, at))
    });
    for (row, at) in in_view.take(MAX_ATTEMPTS) {
        let (text, color): (String, Color32) = match &row.weight {
            Ok(weight) if row.urgency == Urgency::Usual => {
                (format!("{:.1}", weight.total), colors.warning.text)
            }
            Ok(weight) => (format!("{:.1} !", weight.total), colors.bad.text),
            Err(Obstacle::Unreachable) => ("unreachable".to_owned(), colors.dim),
            Err(_) => continue,
        };
        let line = widgets::layout_line(ui.painter(), &text, widgets::small_font(), 80.0);
        let size = line.size() + vec2(10.0, 3.0);
        let kind = usize::from(row.weight.is_err());
        let is_clear = |&rect: &Rect| {
            let overlaps =
                |others: &[Rect], gap: f32| others.iter().any(|it| it.expand(gap).intersects(rect));
            let under = proj.visible_area(rect.shrink(3.0), extent);
            let hides = under.into_iter().flat_map(|area| world.actors_in(area)).any(is_important);
            !hides && !overlaps(&taken[0], GAPS[0]) && !overlaps(&taken[1], GAPS[kind])
        };
        let reach = (size + Vec2::splat(proj.tile_size)) / 2.0 + Vec2::splat(2.0);
        let places = [-Vec2::Y, Vec2::X, -Vec2::X]
            .map(|side| Rect::from_center_size(at + side * reach, size));
        let Some(rect) = places.into_iter().find(is_clear) else { continue };
        let stroke = Stroke::new(1.0, color.gamma_multiply(0.6));
        ui.painter().rect(rect, rect.height() / 2.0, colors.canvas, stroke, StrokeKind::Inside);
        widgets::paint_line(ui.painter(), rect.center(), egui::Align2::CENTER_CENTER, line, color);
        let name = format!("{} weighs {text}", world.describe_task(row.task));
        add_accessible_label(ui, rect, (row.task.id, row.source), &name);
        taken[kind].push(rect);
        if taken[0].len() + taken[1].len() == MAX_LABELS {
            return;
        }
    }
}
