//! Paints cards and transitions.

use std::sync::Arc;

use adjutant_core::model::{Destination, capitalized};
use adjutant_project::sentence::destination_label;
use egui::text::LayoutJob;
use egui::{
    Align2, Color32, CornerRadius, FontId, Galley, Painter, Pos2, Rect, Response, Sense, Shape,
    Stroke, StrokeKind, Ui, vec2,
};

use super::diagram::{Card, HEADER_HEIGHT, WireEnd};
use super::live::LiveOverlay;
use super::marks;
use super::node::LineKind;
use super::wires::Wire;
use crate::editor::theme::{self, Tone, palette};
use crate::editor::{fonts, widgets};

const CORNER_RADIUS: u8 = 6;
/// A card's line is this tall, plus `ROW_HEIGHT` for each extra row that it wraps onto.
const LINE_HEIGHT: f32 = 20.0;
const ROW_HEIGHT: f32 = 15.0;
const MAX_ROWS: usize = 5;

#[derive(Clone, Copy)]
pub struct CardState {
    pub is_active: bool,
    pub is_selected: bool,
    pub is_hovered: bool,
}

/// Paints a card, and returns whether any of its text was cut short.
pub fn paint_card(ui: &Ui, rect: Rect, card: &Card, state: CardState) -> bool {
    let mut painter = ui.painter().clone();
    let colors = palette(ui);
    if card.is_collapsed {
        // Draw a stack of cards under a collapsed one.
        for step in [8.0, 4.0] {
            let under = rect.shrink2(vec2(step * 1.5, 0.0)).translate(vec2(0.0, step));
            let edge = Stroke::new(1.0, colors.wire);
            painter.rect(under, CORNER_RADIUS, colors.surface, edge, StrokeKind::Inside);
        }
    }
    // A dimmed card still hides the wires behind it.
    painter.rect_filled(rect, CORNER_RADIUS, colors.canvas);
    if card.is_skipped {
        painter.multiply_opacity(0.5);
    } else if !card.path.is_under_root() {
        painter.multiply_opacity(0.7);
    }
    painter.rect_filled(rect, CORNER_RADIUS, colors.surface);
    let header = rect.with_max_y(rect.top() + HEADER_HEIGHT);
    let change = card.change.map(|kind| colors.of_change(kind));
    let fill =
        change.map_or(if state.is_active { colors.good.fill } else { colors.raised }, |it| it.fill);
    let top_corners = CornerRadius { nw: CORNER_RADIUS, ne: CORNER_RADIUS, sw: 0, se: 0 };
    painter.rect_filled(header, top_corners, fill);

    let badge = match card.path.parent() {
        _ if let Some(kind) = card.change => marks::word(kind).to_owned(),
        _ if card.is_disabled => "disabled".to_owned(),
        _ if card.is_skipped => "skipped".to_owned(),
        Some((_, index)) => (index + 1).to_string(),
        None => (if card.path.is_root() { "root" } else { "not wired" }).to_owned(),
    };
    let badge = widgets::layout_line(&painter, &badge, widgets::small_font(), f32::INFINITY);
    let badge_pos = header.right_center() - vec2(12.0, 0.0);
    let mut right = widgets::paint_line(
        &painter,
        badge_pos,
        Align2::RIGHT_CENTER,
        badge,
        change.map_or(colors.dim, |it| it.text),
    )
    .left();
    if let Some(problem) = card.problems.first() {
        let (glyph, color) = widgets::severity_icon(ui, problem.is_error());
        widgets::paint_glyph(&painter, egui::pos2(right - 12.0, header.center().y), glyph, color);
        right -= 20.0;
    }
    let title_width = right - header.left() - 16.0;
    let title =
        widgets::layout_line(&painter, &card.title, fonts::strong(theme::TEXT), title_width);
    let mut is_cut = title.elided;
    let title_pos = header.left_center() + vec2(12.0, 0.0);
    widgets::paint_line(&painter, title_pos, Align2::LEFT_CENTER, title, colors.strong);

    let mut start = header.left_bottom() + vec2(18.0, 5.0 + LINE_HEIGHT / 2.0);
    for (line, height) in &card.lines {
        let color = match line.kind {
            LineKind::Plain => colors.dim,
            LineKind::Condition => colors.condition,
            LineKind::Action => colors.accent.text,
            LineKind::Transition => colors.warning.text,
        };
        widgets::paint_glyph(&painter, start, line.glyph, color);
        let text = wrap_text(&painter, &line.text, rect.width(), rows_in(*height));
        is_cut |= text.elided;
        widgets::paint_galley(&painter, start + vec2(13.0, -ROW_HEIGHT / 2.0), text, colors.text);
        start.y += height;
    }

    let outline = match state {
        CardState { is_active: true, .. } => Stroke::new(1.8, colors.good.text),
        _ if let Some(tone) = change => Stroke::new(1.4, tone.text),
        CardState { is_hovered: true, .. } => Stroke::new(1.0, colors.wire),
        _ => Stroke::new(1.0, colors.hover),
    };
    painter.rect_stroke(rect, CORNER_RADIUS, outline, StrokeKind::Inside);
    if state.is_selected {
        let stroke = Stroke::new(2.0, colors.accent.text);
        painter.rect_stroke(rect.expand(1.5), CORNER_RADIUS + 1, stroke, StrokeKind::Outside);
    }
    is_cut
}

pub fn line_height(painter: &Painter, text: &str, card_width: f32) -> f32 {
    let rows = wrap_text(painter, text, card_width, MAX_ROWS).rows.len();
    LINE_HEIGHT + ROW_HEIGHT * rows.saturating_sub(1) as f32
}

fn rows_in(line_height: f32) -> usize {
    1 + ((line_height - LINE_HEIGHT) / ROW_HEIGHT) as usize
}

fn wrap_text(painter: &Painter, text: &str, card_width: f32, max_rows: usize) -> Arc<Galley> {
    let font = FontId::proportional(12.5);
    let width = card_width - 38.0;
    let mut job = LayoutJob::simple(text.to_owned(), font, Color32::PLACEHOLDER, width);
    (job.wrap.max_rows, job.break_on_newline) = (max_rows, false);
    for section in &mut job.sections {
        section.format.line_height = Some(ROW_HEIGHT);
    }
    painter.layout_job(job)
}

/// Shows the card's full text, since its lines may be cut short.
pub fn card_tooltip_ui(ui: &mut Ui, card: &Card) {
    ui.label(widgets::strong(&card.title, ui));
    for (line, _) in &card.lines {
        ui.label(&line.text);
    }
    for problem in &card.problems {
        let color = widgets::severity_icon(ui, problem.is_error()).1;
        ui.colored_label(color, capitalized(&problem.message));
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Emphasis {
    /// Only a thin line, for a wire that its card lists.
    Faint,
    Normal,
    Selected,
}

/// Draws a transition, and returns the response of its label.
pub fn transition_ui(
    ui: &Ui,
    card: &Card,
    wire: &Wire,
    emphasis: Emphasis,
    live: &LiveOverlay<'_>,
) -> Response {
    let painter = ui.painter();
    let colors = palette(ui);
    let transition = &card.transitions[wire.transition];
    let id = ui.id().with(("transition", &card.path, wire.transition));
    let response = ui.interact(wire.label, id, Sense::click());
    let was_just_taken = live.was_just_taken(card, wire.transition);
    let is_selected = emphasis == Emphasis::Selected;
    let name = format!("Transition {} of {}", wire.transition + 1, card.title);
    let name =
        transition.change.map_or(name.clone(), |kind| format!("{name}, {}", marks::word(kind)));
    let response = widgets::as_button(response, &name, is_selected);
    let stands_out =
        was_just_taken || transition.change.is_some() || response.hovered() || response.has_focus();
    if emphasis == Emphasis::Faint && !stands_out {
        painter
            .line(wire.points.clone(), Stroke::new(1.0, colors.warning.text.gamma_multiply(0.2)));
        return response;
    }
    let color = match (is_selected, transition.is_skipped) {
        (true, _) => colors.accent.text,
        _ if let Some(kind) = transition.change => colors.of_change(kind).text,
        _ if was_just_taken => colors.good.text,
        (false, true) => colors.dim,
        (false, false) => colors.warning.text,
    };
    if was_just_taken {
        painter.line(wire.points.clone(), Stroke::new(2.2, color));
    }
    paint_arrow(painter, &wire.points, color);

    let edge = if is_selected || response.hovered() { color } else { color.gamma_multiply(0.5) };
    let outline = Stroke::new(1.0, edge);
    let text_width = transition.label_width - 2.0 * theme::GAP + 1.0;
    let label = widgets::layout_line(painter, &transition.label, widgets::small_font(), text_width);
    let tone = Tone { text: color, fill: colors.canvas };
    widgets::paint_pill(painter, wire.label.center(), label, tone, outline);
    if let (Some(rect), WireEnd::Terminal { to, .. }) = (wire.terminal, &transition.to) {
        let tone = match to {
            _ if let Some(kind) = transition.change => colors.of_change(kind),
            _ if transition.is_skipped => Tone { text: colors.dim, fill: colors.surface },
            Destination::Succeed => colors.good,
            Destination::Fail => colors.bad,
            _ => colors.warning,
        };
        painter.rect_filled(rect, rect.height() / 2.0, tone.fill);
        let label = destination_label(to);
        let label = widgets::layout_line(painter, label, widgets::small_font(), rect.width());
        widgets::paint_line(painter, rect.center(), Align2::CENTER_CENTER, label, tone.text);
    }
    response.on_hover_ui(|ui| {
        ui.label(&transition.label);
        live.tooltip_ui(ui, card, Some(wire.transition));
    })
}

pub fn paint_arrow(painter: &Painter, points: &[Pos2], color: Color32) {
    let &[.., before, tip] = points else { return };
    let along = (tip - before).normalized();
    let (base, across) = (tip - along * 9.0, along.rot90() * 4.5);
    // A wire across a huge tree would have a great many dashes, nearly all out of view.
    let near = painter.clip_rect().expand(600.0);
    let corners = points[..points.len() - 1].iter().copied().chain([base]);
    let shaft: Vec<Pos2> = corners.map(|corner| near.clamp(corner)).collect();
    painter.extend(Shape::dashed_line(&shaft, Stroke::new(1.5, color), 5.0, 4.0));
    let head = vec![tip - along, base + across, base - across];
    painter.add(Shape::convex_polygon(head, color, Stroke::NONE));
}
