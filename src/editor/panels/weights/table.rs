//! The table of weights. Its first three factors can be dragged, and it re-sorts as they are.

use adjutant_core::colony::{Ranking, Task, Urgency, Weight};
use adjutant_core::model::Real;
use adjutant_core::runtime::{ActorId, TaskTypeIndex};
use adjutant_project::Input;
use egui::{
    Align, Align2, Color32, DragValue, FontId, Id, Layout, Rect, Sense, Stroke, StrokeKind, Ui,
    UiBuilder, Vec2, pos2, vec2,
};

use super::grid::{BAR_WIDTH, Column, ColumnLayout, MARGIN, cell_of};
use super::{View, unposted};
use crate::editor::fonts;
use crate::editor::preview::Preview;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, glyphs};

pub struct Table<'a> {
    pub preview: &'a Preview,
    pub rows: &'a [Ranking],
    /// The types with no task, which follow the rows.
    pub unposted: &'a [TaskTypeIndex],
    pub view: View,
    pub worker: ActorId,
    pub active_row: &'a mut Option<Id>,
}

pub enum TableAction {
    Select(ActorId, Task),
    OpenTaskType(TaskTypeIndex),
    Input(Input),
    SetTypeWeight(TaskTypeIndex, Real),
}

impl Table<'_> {
    pub fn show(self, ui: &mut Ui) -> Option<TableAction> {
        let only = self.rows.first().filter(|_| self.view == View::ByTask);
        let grid =
            ColumnLayout::new(ui, self.preview.world.pack(), only.map(|row| row.task.task_type));
        let (mut action, active) = (None, self.active_row.take());
        let max_weight = self.rows.iter().filter_map(|row| Some(row.weight.as_ref().ok()?.total));
        let max_weight = max_weight.fold(f64::MIN_POSITIVE, f64::max);
        let mut now_active = None;
        ui.spacing_mut().scroll = widgets::visible_scroll_bars();
        egui::ScrollArea::both().auto_shrink(false).show_viewport(ui, |ui, viewport| {
            let top_of = |index: usize| theme::ROW + index as f32 * grid.row_height();
            let (_, whole) =
                ui.allocate_space(vec2(grid.width, top_of(self.rows.len() + self.unposted.len())));
            let line = |top: f32, height: f32| {
                Rect::from_min_size(whole.min + Vec2::Y * top, vec2(grid.width, height))
            };
            let header = line(viewport.top(), theme::ROW);
            let below = &mut ui.new_child(UiBuilder::new().id_salt("rows"));
            below.shrink_clip_rect(Rect::everything_below(header.bottom()));
            for (index, row) in self.rows.iter().enumerate() {
                let rect = line(top_of(index), grid.row_height());
                let id = || Id::new(("weight", row.worker, row.task.id, row.source));
                // A row that is being dragged must still be built when it is sorted out of view.
                if below.is_rect_visible(rect) || active.is_some_and(|active| active == id()) {
                    let ui = &mut below.new_child(UiBuilder::new().id(id()).max_rect(rect));
                    let is_active = self.row_ui(ui, &grid, index, max_weight, &mut action);
                    now_active = now_active.or(is_active.then(id));
                }
            }
            for (&task_type, index) in self.unposted.iter().zip(self.rows.len()..) {
                let rect = line(top_of(index), grid.row_height());
                let ui = &mut below.new_child(UiBuilder::new().id_salt(task_type).max_rect(rect));
                if unposted::row_ui(ui, &grid, self.preview, task_type) {
                    action = Some(TableAction::OpenTaskType(task_type));
                }
            }
            self.header_ui(ui, &grid, header);
        });
        *self.active_row = now_active;
        action
    }

    fn header_ui(&self, ui: &Ui, grid: &ColumnLayout, rect: Rect) {
        let painter = ui.painter();
        let dim = palette(ui).dim;
        let first = if self.view == View::ByWorker { "Task" } else { "Rank and worker" };
        let first = widgets::layout_line(painter, first, widgets::small_font(), f32::INFINITY);
        if MARGIN + first.size().x <= grid.numbers_left {
            let start = rect.left_center() + Vec2::X * MARGIN;
            widgets::paint_line(painter, start, Align2::LEFT_CENTER, first, dim);
        }
        for (column, span) in &grid.columns {
            let (heading, help) = column.heading();
            let cell = cell_of(rect, *span);
            paint_cell(ui, cell, &heading, widgets::small_font(), dim);
            let response =
                ui.interact(cell, ui.id().with(("heading", span.min.to_bits())), Sense::hover());
            widgets::as_button(response, &format!("Column {heading}"), false).on_hover_text(help);
        }
    }

    /// Returns whether one of the row's numbers is being edited.
    fn row_ui(
        &self,
        ui: &mut Ui,
        grid: &ColumnLayout,
        index: usize,
        max_weight: f64,
        action: &mut Option<TableAction>,
    ) -> bool {
        let (world, row, rect, colors) =
            (&*self.preview.world, &self.rows[index], ui.max_rect(), palette(ui));
        let response = ui.interact(rect, ui.id().with("row"), Sense::click());
        let is_claimed = world.board().claim_of(row.worker) == Some(row.task);
        let is_picked = row.worker == self.worker && self.preview.picked_task() == Some(row.task);
        if is_claimed || response.contains_pointer() {
            let fill = if is_claimed { colors.selection } else { colors.surface };
            ui.painter().rect_filled(rect, 0.0, fill);
        }
        if is_picked {
            let stroke = Stroke::new(1.0, colors.accent.text);
            ui.painter().rect_stroke(rect, 0.0, stroke, StrokeKind::Inside);
        }
        let (color, quiet) = match &row.weight {
            _ if is_claimed => (colors.on_selection, colors.on_selection),
            Ok(_) => (colors.text, colors.dim),
            Err(_) => (colors.dim, colors.dim),
        };
        let name = self.name_ui(ui, grid.name_cell(rect), index, color, quiet);

        let mut is_active = false;
        let summary = match &row.weight {
            Ok(weight) => {
                for (column, cell) in grid.number_cells(rect) {
                    let Some(value) = column.value(weight) else { continue };
                    let text = column.text(value);
                    match column {
                        Column::Type | Column::Object | Column::Preference => {
                            is_active |=
                                field_ui(ui, cell, (column, row, &name), value, color, action);
                        }
                        Column::Total => {
                            paint_cell(ui, cell, &text, fonts::strong(theme::TEXT), color)
                        }
                        Column::Path => paint_cell(ui, cell, &text, widgets::body_font(), quiet),
                        _ => paint_cell(ui, cell, &text, widgets::body_font(), color),
                    }
                }
                if grid.has_bar {
                    let length =
                        ((BAR_WIDTH - MARGIN) * (weight.total / max_weight) as f32).max(2.0);
                    let corner = rect.right_center() - vec2(BAR_WIDTH, 3.0);
                    let bar = Rect::from_min_size(corner, vec2(length, 6.0));
                    ui.painter().rect_filled(bar, 3.0, colors.warning.text);
                }
                formula_text(grid, weight, row.urgency)
            }
            Err(obstacle) => {
                let why = world.describe_obstacle(obstacle);
                grid.paint_reason(ui, rect, &why, color);
                why
            }
        };
        widgets::paint_focus(ui, &response, 0.0);
        let summary = format!("{name}: {summary}");
        if widgets::as_button(response, &summary, is_claimed).on_hover_text(summary).clicked() {
            *action = Some(TableAction::Select(row.worker, row.task));
        }
        is_active
    }

    /// Paints a row's icon and name, and returns the name.
    fn name_ui(&self, ui: &Ui, rect: Rect, index: usize, color: Color32, quiet: Color32) -> String {
        let (world, row) = (&*self.preview.world, &self.rows[index]);
        let center = pos2(rect.left() + MARGIN + 8.0, rect.center().y);
        let icon = Rect::from_center_size(center, Vec2::splat(16.0));
        let from =
            row.source.map_or(String::new(), |source| format!(" from {}", world.name(source)));
        let name = if self.view == View::ByWorker {
            let icons = self.preview.task_icons(row.task.task_type);
            self.preview.row_icon(icons).paint(ui, icon, quiet);
            // Objects without their own names are told apart by their tiles.
            let object = row.task.object;
            let tile = world.tile(object).filter(|_| !world.is_from_scenario(object));
            let at = tile.map_or(String::new(), |tile| format!(" {},{}", tile.x, tile.y));
            world.describe_task(row.task) + &at + &from
        } else {
            let rank = if row.weight.is_ok() { (index + 1).to_string() } else { "–".to_owned() };
            let font = fonts::strong(theme::TEXT);
            ui.painter().text(icon.center(), Align2::CENTER_CENTER, rank, font, quiet);
            format!("{}{from}", world.name(row.worker))
        };
        let badge = match row.urgency {
            Urgency::Usual => None,
            Urgency::Alert => Some(glyphs::SIREN),
            Urgency::Vital => Some(glyphs::HEARTBEAT),
        };
        let left = icon.right() + 6.0;
        let room = rect.right() - left - badge.map_or(0.0, |_| theme::ICON + 4.0);
        let shown = widgets::layout_line(ui.painter(), &name, widgets::body_font(), room);
        let start = pos2(left, rect.center().y);
        let end = widgets::paint_line(ui.painter(), start, Align2::LEFT_CENTER, shown, color);
        if let Some(badge) = badge {
            let at = end.right_center() + Vec2::X * 11.0;
            widgets::paint_glyph(ui.painter(), at, badge, palette(ui).bad.text);
        }
        name
    }
}

fn paint_cell(ui: &Ui, cell: Rect, text: &str, font: FontId, color: Color32) {
    let shown = widgets::layout_line(ui.painter(), text, font, cell.width() - 2.0);
    widgets::paint_line(ui.painter(), cell.right_center(), Align2::RIGHT_CENTER, shown, color);
}

/// Shows a number that looks like a label until it is hovered. Returns whether it is being edited.
fn field_ui(
    ui: &mut Ui,
    cell: Rect,
    (column, row, name): (&Column, &Ranking, &str),
    mut value: f64,
    color: Color32,
    action: &mut Option<TableAction>,
) -> bool {
    const PADDING: f32 = 3.0;
    let heading = column.heading().0;
    let size = vec2(cell.width(), theme::ROW - 4.0);
    let cell = Rect::from_center_size(cell.center() + Vec2::X * PADDING, size);
    let builder = UiBuilder::new().id(ui.id().with(&heading)).max_rect(cell);
    let ui = &mut ui.new_child(builder.layout(Layout::right_to_left(Align::Center)));
    ui.spacing_mut().button_padding = vec2(PADDING, 1.0);
    ui.spacing_mut().interact_size = vec2(14.0, cell.height());
    let resting = &mut ui.visuals_mut().widgets.inactive;
    resting.weak_bg_fill = Color32::TRANSPARENT;
    resting.fg_stroke.color = color;

    // At zero a preference would mean never, and the row would lose its numbers under the pointer.
    let field = DragValue::new(&mut value).range(0.1..=f64::MAX).clamp_existing_to_range(false);
    let field = field.speed(0.05).max_decimals(1).custom_formatter(|value, _| column.text(value));
    let response = ui.add(field.custom_parser(widgets::parse_number));
    let response = widgets::named(response, &format!("{heading} of {name}"));
    if response.changed() {
        let Task { task_type: task, object, .. } = row.task;
        let value = Real::new(value);
        *action = Some(match column {
            Column::Type => TableAction::SetTypeWeight(task, value),
            Column::Object => TableAction::Input(Input::Weigh { object, weight: value }),
            _ => TableAction::Input(Input::Prefer { unit: row.worker, task, preference: value }),
        });
    }
    response.is_pointer_button_down_on() || response.has_focus()
}

fn formula_text(grid: &ColumnLayout, weight: &Weight, urgency: Urgency) -> String {
    let columns = grid.columns.iter().map(|(column, _)| column);
    let factors = columns.filter(|column| !matches!(column, Column::Path | Column::Total));
    let factors: Vec<String> = factors.filter_map(|it| Some(it.text(it.value(weight)?))).collect();
    let note = match urgency {
        Urgency::Usual => "",
        Urgency::Alert => ", an alert",
        Urgency::Vital => ", vital",
    };
    format!("{} = {}{note}", factors.join(" × "), Column::Total.text(weight.total))
}
