//! Helpers that paint text, glyphs and pills at given positions, without layout.

use std::sync::Arc;

use egui::emath::TSTransform;
use egui::epaint::TextShape;
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Response, RichText, Sense, Stroke,
    StrokeKind, Ui, vec2,
};

use crate::editor::fonts;
use crate::editor::theme::{self, Tone, palette};

pub fn body_font() -> FontId {
    FontId::proportional(theme::TEXT)
}

pub fn small_font() -> FontId {
    FontId::proportional(theme::SMALL)
}

pub fn glyph(glyph: &str) -> RichText {
    RichText::new(glyph).font(fonts::icons(theme::ICON))
}

pub fn strong(text: &str, ui: &Ui) -> RichText {
    RichText::new(text).font(fonts::strong(theme::TEXT)).color(palette(ui).strong)
}

/// Lays out one line of text, cut short with an ellipsis if it is wider than `width`.
pub fn layout_line(painter: &Painter, text: &str, font: FontId, width: f32) -> Arc<Galley> {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font, Color32::PLACEHOLDER);
    job.wrap = TextWrapping::truncate_at_width(width.max(0.0));
    painter.layout_job(job)
}

pub fn paint_line(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    line: Arc<Galley>,
    color: Color32,
) -> Rect {
    let rect = anchor.anchor_size(at, line.size());
    paint_galley(painter, rect.min, line, color);
    rect
}

/// Paints text of one format sharply at any zoom. On a zoomed layer, egui would stretch the picture of each letter.
pub fn paint_galley(painter: &Painter, at: Pos2, galley: Arc<Galley>, color: Color32) {
    /// Each size fills the atlas anew, so a smooth zoom must not use them all.
    const SIZES_PER_POINT: f32 = 4.0;
    let zoom =
        painter.ctx().layer_transform_to_global(painter.layer_id()).map_or(1.0, |it| it.scaling);
    if (zoom - 1.0).abs() < 1e-3 {
        return painter.galley(at, galley, color);
    }
    let Some(mut format) = galley.job.sections.first().map(|it| it.format.clone()) else { return };
    format.font_id.size =
        ((format.font_id.size * zoom * SIZES_PER_POINT).floor() / SIZES_PER_POINT).max(1.0);
    format.line_height = format.line_height.map(|height| height * zoom);
    // The rows must break where they were measured.
    let job = LayoutJob::single_section(
        Vec::from_iter(galley.rows.iter().map(|row| row.text())).join("\n"),
        format,
    );
    let mut shape = TextShape::new(Pos2::ZERO, painter.layout_job(job), color);
    shape.transform(TSTransform::from_scaling(1.0 / zoom));
    painter.add(TextShape { pos: at, ..shape });
}

pub fn paint_glyph(painter: &Painter, center: Pos2, glyph: &str, color: Color32) {
    let glyph = painter.layout_no_wrap(glyph.to_owned(), fonts::icons(theme::ICON), color);
    paint_line(painter, center, Align2::CENTER_CENTER, glyph, color);
}

pub const PILL_HEIGHT: f32 = 20.0;

pub fn pill_size(line: &Galley) -> egui::Vec2 {
    vec2(line.size().x + 2.0 * theme::GAP, PILL_HEIGHT)
}

pub fn paint_pill(
    painter: &Painter,
    center: Pos2,
    line: Arc<Galley>,
    tone: Tone,
    outline: Stroke,
) -> Rect {
    let rect = Rect::from_center_size(center, pill_size(&line));
    painter.rect(rect, PILL_HEIGHT / 2.0, tone.fill, outline, StrokeKind::Inside);
    paint_line(painter, center, Align2::CENTER_CENTER, line, tone.text);
    rect
}

/// Outlines a widget if it has keyboard focus.
pub fn paint_focus(ui: &Ui, response: &Response, corner: f32) {
    if response.has_focus() {
        let stroke = Stroke::new(1.0, palette(ui).accent.text);
        ui.painter().rect_stroke(response.rect, corner, stroke, StrokeKind::Inside);
    }
}

/// Shows the hint of an empty panel.
pub fn hint_ui(ui: &mut Ui, text: &str) {
    egui::Frame::new().inner_margin(2.0 * theme::GAP).show(ui, |ui| {
        ui.vertical_centered(|ui| ui.add(egui::Label::new(RichText::new(text).weak()).wrap()));
    });
}

/// Allocates a strip that is as tall as the fields in a row.
pub(super) fn allocate_field(ui: &mut Ui, width: f32, sense: Sense) -> (Rect, Response) {
    ui.allocate_exact_size(vec2(width, theme::ROW - 2.0), sense)
}

/// Shows a dim word between fields. It is as tall as they are, so that they share a baseline.
pub fn joining_word_ui(ui: &mut Ui, word: &str) {
    let shown = layout_line(ui.painter(), word, body_font(), f32::INFINITY);
    let (rect, _) = allocate_field(ui, shown.size().x, Sense::hover());
    paint_line(ui.painter(), rect.center(), Align2::CENTER_CENTER, shown, palette(ui).dim);
}
