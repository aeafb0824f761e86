//! A worker's task queue: every task with its factors and their product, or why not.

use egui::{Align2, Rect, Sense, Ui, pos2, vec2};

use crate::colony::{Ranking, Weight};
use crate::editor::preview::Preview;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, Item, glyphs};
use crate::editor::{fonts, map};
use crate::model::Real;
use crate::runtime::ActorId;
use crate::sandbox::Sandbox;

/// Each column's heading and width.
const COLUMNS: [(&str, f32); 6] = [
    ("Type", 34.0),
    ("Object", 44.0),
    ("Pref.", 38.0),
    ("Path", 40.0),
    ("Position", 54.0),
    ("Weight", 50.0),
];
const BAR_WIDTH: f32 = 60.0;
/// The task's name gets this much before the bar gets any.
const NAME_WIDTH: f32 = 150.0;
const MARGIN: f32 = 12.0;

#[derive(Default)]
pub struct TaskWeights {
    /// The worker that was shown last, which stays while a soldier is selected.
    worker: Option<ActorId>,
    /// The ranking, and the worker and the version of the world that it is for.
    ranked: Option<((ActorId, u64), Vec<Ranking>)>,
}

impl TaskWeights {
    pub fn ui(&mut self, ui: &mut Ui, preview: &mut Preview) {
        let (sandbox, runtime) = (&preview.sandbox, &preview.sandbox.runtime);
        let is_worker = |&actor: &ActorId| {
            runtime.kind_of(actor).is_some_and(|kind| sandbox.pack().kinds[kind].is_worker)
        };
        self.worker = preview
            .selected_units()
            .into_iter()
            .chain(self.worker)
            .chain(runtime.actors())
            .find(is_worker);
        let Some(worker) = self.worker else {
            return widgets::hint_ui(
                ui,
                "This scenario has no workers. Add an actor whose kind takes tasks from the board.",
            );
        };
        let stamp = (worker, preview.version);
        self.ranked.take_if(|(held, _)| *held != stamp);
        let (_, rankings) = self.ranked.get_or_insert_with(|| {
            (
                stamp,
                sandbox.board.queue(
                    runtime,
                    &sandbox.world,
                    worker,
                    crate::colony::Distances::Exact,
                ),
            )
        });

        let heading = |ui: &mut Ui| {
            let button = widgets::dropdown(ui, sandbox.world.name(worker));
            ui.add(
                egui::Label::new(
                    egui::RichText::new("type × object × preference × position").weak(),
                )
                .truncate(),
            );
            let item = |worker| Item::new(sandbox.world.name(worker), worker).glyph(glyphs::USER);
            widgets::pick(&button, || runtime.actors().filter(is_worker).map(item).collect())
        };
        let margin = egui::Margin { left: 12, right: 12, top: 8, bottom: 0 };
        let picked = egui::Frame::new()
            .inner_margin(margin)
            .show(ui, |ui| widgets::flow(ui, "Worker", heading))
            .inner;
        if rankings.is_empty() {
            widgets::hint_ui(ui, "No tasks are on the board. A scenario's script posts them.");
        } else {
            table_ui(ui, sandbox, worker, rankings);
        }
        picked.into_iter().for_each(|worker| map::select(preview, vec![worker], false));
    }
}

fn table_ui(ui: &mut Ui, sandbox: &Sandbox, worker: ActorId, rankings: &[Ranking]) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let dim = palette(ui).dim;
    ui.painter().text(
        rect.left_center() + vec2(MARGIN, 0.0),
        Align2::LEFT_CENTER,
        "Task",
        widgets::small(),
        dim,
    );
    for ((heading, _), right) in COLUMNS.into_iter().zip(Grid::of(rect).rights) {
        ui.painter().text(
            pos2(right, rect.center().y),
            Align2::RIGHT_CENTER,
            heading,
            widgets::small(),
            dim,
        );
    }
    let heaviest = rankings
        .first()
        .and_then(|ranking| ranking.weight.as_ref().ok())
        .map_or(1.0, |weight| weight.total);
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        theme::ROW,
        rankings.len(),
        |ui, visible| {
            for ranking in &rankings[visible] {
                row_ui(
                    ui,
                    sandbox,
                    ranking,
                    heaviest,
                    sandbox.board.claim_of(worker) == Some(ranking.task),
                );
            }
        },
    );
}

/// Where a row's cells lie.
struct Grid {
    name_right: f32,
    rights: [f32; COLUMNS.len()],
    bar: Option<Rect>,
}

impl Grid {
    fn of(row: Rect) -> Self {
        let numbers: f32 = COLUMNS.iter().map(|(_, width)| width).sum();
        let has_bar = row.width() > numbers + NAME_WIDTH + BAR_WIDTH + 2.0 * MARGIN;
        let end = row.right() - MARGIN - if has_bar { BAR_WIDTH + MARGIN } else { 0.0 };
        let (name_right, mut right) = (end - numbers, end - numbers);
        let rights = COLUMNS.map(|(_, width)| {
            right += width;
            right
        });
        let bar = has_bar.then(|| {
            Rect::from_min_size(pos2(end + MARGIN, row.center().y - 3.0), vec2(BAR_WIDTH, 6.0))
        });
        Self { name_right, rights, bar }
    }
}

fn row_ui(ui: &mut Ui, sandbox: &Sandbox, ranking: &Ranking, heaviest: f64, is_claimed: bool) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::hover());
    let (painter, colors, grid) = (ui.painter(), palette(ui), Grid::of(rect));
    if is_claimed {
        painter.rect_filled(rect, 0.0, colors.selection);
    }
    let color = match &ranking.weight {
        _ if is_claimed => colors.on_selection,
        Ok(_) => colors.text,
        Err(_) => colors.dim,
    };
    let name = sandbox.describe_task(ranking.task);
    let shown =
        widgets::line(painter, &name, widgets::body(), grid.name_right - rect.left() - MARGIN);
    widgets::paint_line(
        painter,
        rect.left_center() + vec2(MARGIN, 0.0),
        Align2::LEFT_CENTER,
        shown,
        color,
    );

    let summary = match &ranking.weight {
        Ok(weight) => {
            let cells = cells(weight);
            for (column, (cell, right)) in cells.iter().zip(grid.rights).enumerate() {
                let font = if column + 1 == COLUMNS.len() {
                    fonts::strong(theme::TEXT)
                } else {
                    widgets::body()
                };
                let cell = widgets::line(painter, cell, font, COLUMNS[column].1);
                widgets::paint_line(
                    painter,
                    pos2(right, rect.center().y),
                    Align2::RIGHT_CENTER,
                    cell,
                    color,
                );
            }
            if let Some(bar) = grid.bar {
                let share = (weight.total / heaviest.max(f64::MIN_POSITIVE)) as f32;
                painter.rect_filled(
                    bar.with_max_x(bar.left() + (bar.width() * share).max(2.0)),
                    3.0,
                    colors.warning.text,
                );
            }
            let [task_type, object, preference, _, position, total] = cells;
            format!("{task_type} × {object} × {preference} × {position} = {total}")
        }
        Err(obstacle) => {
            let why = sandbox.describe_obstacle(obstacle);
            let shown = widgets::line(
                painter,
                &why,
                widgets::body(),
                rect.right() - grid.name_right - 2.0 * MARGIN,
            );
            widgets::paint_line(
                painter,
                pos2(grid.name_right + theme::GAP, rect.center().y),
                Align2::LEFT_CENTER,
                shown,
                color,
            );
            why
        }
    };
    let summary = format!("{name}: {summary}");
    widgets::as_button(response, &summary, is_claimed).on_hover_text(summary);
}

fn cells(weight: &Weight) -> [String; COLUMNS.len()] {
    let plain = |factor: f64| Real::new((factor * 100.0).round() / 100.0).to_string();
    [
        plain(weight.task_type),
        plain(weight.object),
        plain(weight.preference),
        format!("{:.1}", weight.distance),
        format!("{:.2}", weight.position),
        format!("{:.1}", weight.total),
    ]
}
