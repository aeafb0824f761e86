//! The colony's overlays: distance, weights, routes, claims and regions.

use std::collections::BTreeMap;

use egui::{Color32, Mesh, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::actors::Figure;
use super::camera::{Extent, Lens};
use super::ways;
use crate::colony::{Board, Obstacle, Urgency};
use crate::editor::preview::Preview;
use crate::editor::theme::{self, Tone, palette};
use crate::editor::widgets;
use crate::grid::Tile;
use crate::runtime::{ActorId, Host};
use crate::sandbox::center_of;

#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    Distance,
    Weights,
    Routes,
    Claims,
    Regions,
}

impl Layer {
    pub const ALL: [Self; 5] =
        [Self::Distance, Self::Weights, Self::Routes, Self::Claims, Self::Regions];

    pub fn label(self) -> &'static str {
        match self {
            Self::Distance => "Distance",
            Self::Weights => "Weights",
            Self::Routes => "Routes",
            Self::Claims => "Claims",
            Self::Regions => "Regions",
        }
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::Distance => {
                "The position weight of each tile, for the selected worker. Point at a tile for its distance."
            }
            Self::Weights => "What each task weighs for the selected worker.",
            Self::Routes => "The way that every worker is walking.",
            Self::Claims => "A line from each worker to the object of its task.",
            Self::Regions => "The parts of the map between which no path leads.",
        }
    }
}

pub struct Layers([bool; Layer::ALL.len()]);

impl Default for Layers {
    fn default() -> Self {
        Self(
            Layer::ALL
                .map(|layer| matches!(layer, Layer::Distance | Layer::Weights | Layer::Routes)),
        )
    }
}

impl Layers {
    pub fn shows(&self, layer: Layer) -> bool {
        self.0[layer as usize]
    }

    pub fn switch(&mut self, layer: Layer) -> &mut bool {
        &mut self.0[layer as usize]
    }

    /// What lies under the actors.
    pub fn paint_ground(&self, ui: &Ui, lens: Lens, preview: &mut Preview) {
        if self.shows(Layer::Regions) {
            paint_regions(ui, lens, preview);
        } else if self.shows(Layer::Distance) {
            paint_distance(ui, lens, preview);
        }
    }

    pub fn paint_lines(&self, ui: &Ui, lens: Lens, preview: &Preview, figures: &[Figure]) {
        let (sandbox, colors) = (&preview.sandbox, palette(ui));
        let place = |actor| sandbox.world.position(actor).map(|at| lens.to_screen(at));
        let workers = ways::followed(preview.workers().collect(), figures);
        for &worker in &workers {
            let Some(from) = place(worker) else { continue };
            if self.shows(Layer::Routes) && !preview.selection.contains(&worker) {
                let route = sandbox.world.route(worker).map(|tile| lens.to_screen(center_of(tile)));
                let points: Vec<Pos2> = [from].into_iter().chain(route).collect();
                ways::paint(ui, points, workers.len(), colors.dim, |points| {
                    Shape::dotted_line(points, colors.dim, 6.0, 1.0)
                });
            }
            let object = sandbox.board.claim_of(worker).and_then(|task| place(task.object));
            if let Some(to) = object.filter(|_| self.shows(Layer::Claims)) {
                let stroke = Stroke::new(1.4, colors.good.text);
                ui.painter().line_segment([from, to], stroke);
                ui.painter().circle_stroke(to, (lens.tile * 0.68).max(4.0), stroke);
            }
        }
    }

    /// What lies over the actors.
    pub fn labels_ui(&self, ui: &Ui, lens: Lens, preview: &mut Preview) {
        if let Some(tile) =
            preview.picked_task().and_then(|task| preview.sandbox.world.tile(task.object))
        {
            let stroke = Stroke::new(1.6, palette(ui).accent.text);
            ui.painter().rect_stroke(
                lens.rect_of(tile).expand(2.0),
                theme::CORNER + 1.0,
                stroke,
                StrokeKind::Outside,
            );
        }
        if self.shows(Layer::Weights) {
            weights_ui(ui, lens, preview);
        }
    }

    /// What there is to say about a tile that has nobody on it.
    pub fn describe(&self, preview: &mut Preview, tile: Tile) -> Option<String> {
        let from = preview.selected_worker().and_then(|worker| preview.sandbox.world.tile(worker));
        let field =
            from.filter(|_| self.shows(Layer::Distance)).map(|from| preview.field_from(from));
        let terrain = &preview.sandbox.world.terrain;
        let kind = terrain.type_at(tile).map(|kind| match kind.cost {
            cost if cost > 1 && !kind.wall => format!("{}, cost {cost}", kind.name),
            _ => kind.name.clone(),
        });
        let distance = field.filter(|_| terrain.grid().is_open(tile)).map(|field| {
            let distance = field.distance_to(terrain.grid(), tile);
            distance.map_or("unreachable".to_owned(), |it| format!("{:.1} tiles away", it.tiles()))
        });
        let words: Vec<String> = kind.into_iter().chain(distance).collect();
        (!words.is_empty()).then(|| format!("{}, {} · {}", tile.x, tile.y, words.join(" · ")))
    }
}

fn paint_distance(ui: &Ui, lens: Lens, preview: &mut Preview) {
    let Some(from) = preview.selected_worker().and_then(|it| preview.sandbox.world.tile(it)) else {
        return;
    };
    let (field, colors) = (preview.field_from(from), palette(ui));

    let (grid, mut mesh) = (preview.sandbox.world.terrain.grid(), Mesh::default());
    for (tile, rect) in
        lens.tiles_in(ui.clip_rect(), Extent::of(grid)).filter(|&(tile, _)| grid.is_open(tile))
    {
        let color = field.distance_to(grid, tile).map_or(colors.canvas, |distance| {
            let position = Board::position_weight(preview.sandbox.pack(), distance.tiles()) as f32;
            colors.panel.lerp_to_gamma(colors.field, (position * position.sqrt()).clamp(0.0, 1.0))
        });
        mesh.add_colored_rect(rect, color);
    }
    ui.painter().add(mesh);
}

fn paint_regions(ui: &Ui, lens: Lens, preview: &Preview) {
    let (terrain, colors) = (&preview.sandbox.world.terrain, palette(ui));
    let (mut mesh, mut corners) = (Mesh::default(), BTreeMap::new());
    for (tile, rect) in lens.tiles_in(ui.clip_rect(), Extent::of(terrain.grid())) {
        if let Some(region) = terrain.regions().of(terrain.grid(), tile) {
            mesh.add_colored_rect(
                rect,
                colors.teams[region.number() % colors.teams.len()].gamma_multiply(0.28),
            );
            corners.entry(region.number() + 1).or_insert(rect);
        }
    }
    ui.painter().add(mesh);
    for (number, rect) in corners.into_iter().filter(|(_, rect)| rect.width() >= theme::TEXT) {
        ui.painter().text(
            rect.center(),
            egui::Align2::CENTER_CENTER,
            number,
            widgets::small(),
            colors.strong,
        );
        label(ui, rect, number, &format!("Region {number}"));
    }
}

/// The heaviest are labelled first, and a label that would hide another, a task or a unit is left out.
fn weights_ui(ui: &Ui, lens: Lens, preview: &mut Preview) {
    /// Labels keep this far apart, and those that only say "unreachable" much further.
    const GAPS: [f32; 2] = [2.0, 90.0];
    const MOST: usize = 60;
    /// Among dense tasks few labels find room, and each try costs.
    const MOST_TRIED: usize = 300;

    /// On smaller tiles the labels would bury the map.
    const SMALLEST_TILE: f32 = 16.0;

    let Some(worker) = preview.selected_worker().filter(|_| lens.tile >= SMALLEST_TILE) else {
        return;
    };
    let (queue, colors) = (preview.queue_of(worker), palette(ui));
    let mut taken: [Vec<Rect>; 2] = Default::default();
    let in_view = queue.iter().filter_map(|row| {
        let at =
            lens.to_screen(preview.sandbox.world.position(row.source.unwrap_or(row.task.object))?);
        ui.clip_rect().contains(at).then_some((row, at))
    });
    for (row, at) in in_view.take(MOST_TRIED) {
        let (words, color): (String, Color32) = match &row.weight {
            Ok(weight) if row.urgency == Urgency::Usual => {
                (format!("{:.1}", weight.total), colors.warning.text)
            }
            Ok(weight) => (format!("{:.1} !", weight.total), colors.bad.text),
            Err(Obstacle::Unreachable) => ("unreachable".to_owned(), colors.dim),
            Err(_) => continue,
        };
        let line = widgets::line(ui.painter(), &words, widgets::small(), 80.0);
        let (size, kind) = (line.size() + vec2(10.0, 3.0), usize::from(row.weight.is_err()));
        let is_clear = |&rect: &Rect| {
            let crowds =
                |others: &[Rect], gap: f32| others.iter().any(|it| it.expand(gap).intersects(rect));
            let under =
                lens.area_in(rect.shrink(3.0), Extent::of(preview.sandbox.world.terrain.grid()));
            let hides = under.is_some_and(|area| {
                preview.sandbox.world.actors_in(area).any(|it| is_marked(preview, it))
            });
            !hides && !crowds(&taken[0], GAPS[0]) && !crowds(&taken[1], GAPS[kind])
        };
        let reach = (size + Vec2::splat(lens.tile)) / 2.0 + Vec2::splat(2.0);
        let places = [-Vec2::Y, Vec2::X, -Vec2::X]
            .map(|side| Rect::from_center_size(at + side * reach, size));
        let Some(rect) = places.into_iter().find(is_clear) else { continue };
        let tone = Tone { text: color, fill: colors.canvas };
        ui.painter().rect(
            rect,
            rect.height() / 2.0,
            tone.fill,
            Stroke::new(1.0, color.gamma_multiply(0.6)),
            StrokeKind::Inside,
        );
        widgets::paint_line(
            ui.painter(),
            rect.center(),
            egui::Align2::CENTER_CENTER,
            line,
            tone.text,
        );
        label(
            ui,
            rect,
            (row.task.id, row.source),
            &format!("{} weighs {words}", preview.sandbox.describe_task(row.task)),
        );
        taken[kind].push(rect);
        if taken[0].len() + taken[1].len() == MOST {
            return;
        }
    }
}

fn is_marked(preview: &Preview, actor: ActorId) -> bool {
    preview.sandbox.board.tasks_on(actor).next().is_some() || preview.sandbox.runtime.is_unit(actor)
}

/// Names what was painted, for screen readers and tests.
fn label(ui: &Ui, rect: Rect, salt: impl std::hash::Hash + std::fmt::Debug, words: &str) {
    let response = ui.interact(rect, ui.id().with(("layer", salt)), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, words));
}
