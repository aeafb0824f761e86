//! A heat map of a measure's mean over every pair of two settings.

use adjutant_sandbox::compare::{Stats, Value, Variation};
use egui::{Align2, Rect, Sense, Stroke, StrokeKind, Ui, pos2, vec2};

use super::plots::Chart;
use super::report::RunChoice;
use crate::editor::theme::palette;
use crate::editor::widgets;

const CELL_HEIGHT: f32 = 24.0;
const HEADING_WIDTH: f32 = 52.0;

/// The first setting goes down, and the second across.
pub fn grid_ui(ui: &mut Ui, chart: &Chart, [down, across]: [&Variation; 2]) -> Option<RunChoice> {
    let (colors, columns) = (palette(ui), across.values().len());
    let size = vec2(ui.available_width(), CELL_HEIGHT * (down.values().len() + 1) as f32);
    let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
    let cell = vec2((rect.width() - HEADING_WIDTH) / columns as f32, CELL_HEIGHT);
    let cell_at = |row: f32, column: f32| {
        Rect::from_min_size(
            pos2(rect.left() + HEADING_WIDTH, rect.top()) + cell * vec2(column, row + 1.0),
            cell,
        )
    };
    let write = |rect: Rect, text: &str, color| {
        let line =
            widgets::layout_line(ui.painter(), text, widgets::small_font(), rect.width() - 2.0);
        if !line.elided {
            widgets::paint_line(ui.painter(), rect.center(), Align2::CENTER_CENTER, line, color);
        }
    };
    let [row_of, column_of] = [down, across].map(ranks);
    for (&column, value) in column_of.iter().zip(across.values()) {
        write(cell_at(-1.0, column), &value.label(), colors.dim);
    }
    for (&row, value) in row_of.iter().zip(down.values()) {
        let first = cell_at(row, 0.0);
        write(first.with_min_x(rect.left()).with_max_x(first.left()), &value.label(), colors.dim);
    }
    let means = Stats::of(chart.rows.iter().filter_map(|row| Some(row.stats?.mean)))?;
    let (low, high) = if chart.measure.is_rate { (0.0, 1.0) } else { (means.min, means.max) };
    let mut clicked = None;
    for (variant, row) in chart.rows.iter().enumerate() {
        let Some(stats) = row.stats else { continue };
        let rect = cell_at(row_of[variant / columns], column_of[variant % columns]).shrink(1.0);
        // The middle is plain, so that an even fight stands out between the two sides.
        let lean =
            if high > low { 2.0 * ((stats.mean - low) / (high - low)) as f32 - 1.0 } else { 0.0 };
        let hue = if lean < 0.0 { colors.accent.text } else { colors.warning.text };
        ui.painter().rect_filled(rect, 2.0, colors.surface.lerp_to_gamma(hue, 0.45 * lean.abs()));
        write(rect, &row.format(stats.mean), colors.strong);
        let text =
            format!("{} at {}: {}", chart.measure.label, row.variant.label(), row.describe_mean());
        let response =
            ui.interact(rect, ui.id().with((&chart.measure.label, variant)), Sense::click());
        if response.hovered() {
            ui.painter().rect_stroke(
                rect,
                2.0,
                Stroke::new(1.0, colors.strong),
                StrokeKind::Inside,
            );
        }
        let response = widgets::as_button(response, &text, false);
        if response.on_hover_text(format!("{text}\nClick to watch a typical run.")).clicked() {
            clicked = chart.typical_run(variant);
        }
    }
    clicked
}

/// Returns each value's place along its axis. Numbers rise, in whatever order they were typed.
fn ranks(variation: &Variation) -> Vec<f32> {
    let number = |it: &Value| if let Value::Number(it) = it { it.get() } else { f64::INFINITY };
    let keys = Vec::from_iter(variation.values().iter().map(number).zip(0_usize..));
    keys.iter().map(|key| keys.iter().filter(|&other| other < key).count() as f32).collect()
}
