//! Buttons, chips and segmented choices.

use adjutant_core::model::Choice;
use egui::{Align2, Button, Response, RichText, Sense, Stroke, Ui, WidgetInfo, WidgetType, vec2};

use super::paint::allocate_field;
use super::picker::note_current_choice;
use super::{
    Item, body_font, glyph, glyphs, layout_line, named, paint_focus, paint_glyph, paint_line,
    paint_pill, pill_size, row_name, small_font,
};
use crate::editor::theme::{self, Tone, palette};

/// Makes a painted widget a button for screen readers and tests.
pub fn as_button(response: Response, name: &str, is_selected: bool) -> Response {
    response.widget_info(|| {
        WidgetInfo::selected(WidgetType::Button, response.enabled(), is_selected, name)
    });
    // egui reports a widget on a panned or zoomed canvas in the canvas's own coordinates.
    if let Some(to_screen) = response.ctx.layer_transform_to_global(response.layer_id) {
        let egui::Rect { min, max } = to_screen * response.rect;
        let bounds =
            egui::accesskit::Rect::new(min.x.into(), min.y.into(), max.x.into(), max.y.into());
        response.ctx.accesskit_node_builder(response.id, |node| node.set_bounds(bounds));
    }
    response
}

/// Shows an icon that has no fill until it is hovered. `name` is also its tooltip.
pub fn icon_button(ui: &mut Ui, icon: &str, name: &str) -> Response {
    tinted_icon_button(ui, icon, name, palette(ui).dim).on_hover_text(name)
}

pub fn tinted_icon_button(ui: &mut Ui, icon: &str, name: &str, color: egui::Color32) -> Response {
    let (rect, response) = allocate_field(ui, theme::ROW - 2.0, Sense::click());
    let colors = palette(ui);
    if response.hovered() {
        ui.painter().rect_filled(rect, theme::CORNER, colors.hover);
    }
    let color = if response.hovered() { colors.strong } else { color };
    paint_glyph(ui.painter(), rect.center(), icon, color);
    paint_focus(ui, &response, theme::CORNER);
    as_button(response, name, false)
}

pub fn button(ui: &mut Ui, icon: &str, text: &str) -> Response {
    named(ui.add(Button::new((glyph(icon), text))), text)
}

/// Shows a button that has no fill until it is hovered.
pub fn flat_button(ui: &mut Ui, icon: &str, text: &str) -> Response {
    let content = (glyph(icon).weak(), RichText::new(text).weak());
    named(ui.add(Button::new(content).frame_when_inactive(false)), text)
}

pub fn add_button(ui: &mut Ui, text: &str) -> Response {
    flat_button(ui, glyphs::PLUS, text)
}

/// Shows the button that confirms a dialog.
pub fn primary_button(ui: &mut Ui, is_enabled: bool, text: &str) -> Response {
    let colors = palette(ui);
    let button = Button::new(RichText::new(text).color(colors.on_selection)).fill(colors.selection);
    ui.add_enabled(is_enabled, button.min_size(vec2(72.0, theme::ROW)))
}

/// Shows a menu's button with the current choice. Its accessible name includes the row's label.
pub fn dropdown(ui: &mut Ui, text: &str) -> Response {
    let shown = layout_line(ui.painter(), text, body_font(), ui.max_rect().width() - 36.0);
    let (rect, response) = allocate_field(ui, shown.size().x + 30.0, Sense::click());
    let colors = palette(ui);
    let fill = if response.hovered() { colors.hover } else { colors.surface };
    ui.painter().rect_filled(rect, theme::CORNER, fill);
    let text_pos = rect.left_center() + vec2(7.0, 0.0);
    paint_line(ui.painter(), text_pos, Align2::LEFT_CENTER, shown, colors.text);
    paint_caret(ui, rect.right_center() - vec2(11.0, 0.0));
    paint_focus(ui, &response, theme::CORNER);
    as_button(note_current_choice(response, text), &format!("{}: {text}", row_name(ui)), false)
}

pub const CARET_WIDTH: f32 = 12.0;

/// Shows a narrow button that opens a menu for the field before it.
pub fn caret_button(ui: &mut Ui, name: &str) -> Response {
    let (rect, response) = allocate_field(ui, CARET_WIDTH, Sense::click());
    if response.hovered() {
        ui.painter().rect_filled(rect, theme::CORNER, palette(ui).hover);
    }
    paint_caret(ui, rect.center());
    paint_focus(ui, &response, theme::CORNER);
    as_button(response, name, false).on_hover_text(name)
}

fn paint_caret(ui: &Ui, center: egui::Pos2) {
    let points = vec![center + vec2(-3.0, -1.5), center + vec2(0.0, 1.5), center + vec2(3.0, -1.5)];
    ui.painter().line(points, Stroke::new(1.2, palette(ui).dim));
}

/// Shows a clickable word of a sentence. A filled one stands for a value.
pub fn word_button(ui: &mut Ui, text: &str, is_filled: bool) -> Response {
    let colors = palette(ui);
    let padding = if is_filled { 6.0 } else { 1.0 };
    let shown = layout_line(ui.painter(), text, body_font(), ui.max_rect().width() - 2.0 * padding);
    let (rect, response) = allocate_field(ui, shown.size().x + 2.0 * padding, Sense::click());
    if response.hovered() || is_filled {
        let fill = if response.hovered() { colors.hover } else { colors.surface };
        ui.painter().rect_filled(rect, theme::CORNER, fill);
    }
    paint_line(ui.painter(), rect.center(), Align2::CENTER_CENTER, shown, colors.text);
    paint_focus(ui, &response, theme::CORNER);
    as_button(note_current_choice(response, text), &format!("{}: {text}", row_name(ui)), false)
}

pub fn chip(ui: &mut Ui, text: &str, tone: Tone, sense: Sense) -> Response {
    let shown =
        layout_line(ui.painter(), text, small_font(), ui.max_rect().width() - 2.0 * theme::GAP);
    let (rect, response) = ui.allocate_exact_size(pill_size(&shown), sense);
    let response = if shown.elided { response.on_hover_text(text) } else { response };
    let is_lit = sense.senses_click() && (response.hovered() || response.has_focus());
    let outline = if is_lit { Stroke::new(1.0, tone.text) } else { Stroke::NONE };
    paint_pill(ui.painter(), rect.center(), shown, tone, outline);
    let role = if sense.senses_click() { WidgetType::Button } else { WidgetType::Label };
    response.widget_info(|| WidgetInfo::labeled(role, true, text));
    note_current_choice(response, text)
}

/// Shows `(value, label, help)` options side by side. Returns whether the value changed.
pub fn segmented<T: Copy + PartialEq>(
    ui: &mut Ui,
    value: &mut T,
    options: &[(T, &str, &str)],
) -> bool {
    const PADDING: f32 = 6.0;
    let colors = palette(ui);
    let lay_out = |label: &str| layout_line(ui.painter(), label, body_font(), f32::INFINITY);
    let lines: Vec<_> = options.iter().map(|(_, label, _)| lay_out(label)).collect();
    let width = lines.iter().map(|line| line.size().x + 2.0 * PADDING).sum();
    let (rect, whole) = allocate_field(ui, width, Sense::hover());
    ui.painter().rect_filled(rect, theme::CORNER, colors.surface);

    let before = *value;
    let mut left = rect.left();
    for (&(option, label, help), line) in options.iter().zip(lines) {
        let part = rect.with_min_x(left).with_max_x(left + line.size().x + 2.0 * PADDING);
        left = part.right();
        let response = ui.interact(part, whole.id.with(label), Sense::click());
        let response = as_button(response, label, before == option).on_hover_text(help);
        if response.clicked() {
            *value = option;
        }
        let (fill, text) = match (*value == option, response.hovered()) {
            (true, _) => (colors.selection, colors.on_selection),
            (false, true) => (colors.hover, colors.strong),
            (false, false) => (colors.surface, colors.dim),
        };
        ui.painter().rect_filled(part, theme::CORNER, fill);
        paint_line(ui.painter(), part.center(), Align2::CENTER_CENTER, line, text);
        paint_focus(ui, &response, theme::CORNER);
    }
    *value != before
}

/// Shows the options side by side if they fit, and otherwise in a dropdown.
pub fn choice_ui<T: Choice>(ui: &mut Ui, value: &mut T) {
    let options: Vec<_> = T::ALL.iter().map(|&it| (it, it.label(), it.help())).collect();
    let lay_out = |label: &str| layout_line(ui.painter(), label, body_font(), f32::INFINITY);
    let width: f32 = T::ALL.iter().map(|option| lay_out(option.label()).size().x + 12.0).sum();
    if width <= ui.available_size_before_wrap().x {
        segmented(ui, value, &options);
    } else {
        let button = dropdown(ui, value.label()).on_hover_text(value.help());
        choice_menu(&button, value, T::ALL);
    }
}

pub fn choice_menu<T: Choice>(button: &Response, value: &mut T, options: &[T]) {
    let item = |&option: &T| Item::new(option.label(), option).help(option.help());
    *value = super::pick(button, || options.iter().map(item).collect()).unwrap_or(*value);
}

/// A row reserves this width for [`why_button`].
pub const WHY_WIDTH: f32 = 56.0;

pub fn why_button(ui: &mut Ui, what: &str) -> Response {
    let button = chip(ui, "Why?", palette(ui).accent, Sense::click());
    as_button(button, &format!("Why? {what}"), false)
}
