//! Full-width rows of lists.

use adjutant_core::model::{IconState, Icons};
use adjutant_project::Project;
use egui::style::ScrollStyle;
use egui::{Align2, Color32, Rect, Response, Sense, Stroke, Ui, vec2};

use super::{
    as_button, body_font, layout_line, paint_focus, paint_glyph, paint_line, paint_pill, pill_size,
    small_font,
};
use crate::editor::fonts;
use crate::editor::theme::{self, Tone, palette};

#[derive(Clone, Copy)]
pub enum RowIcon<'a> {
    None,
    Glyph(&'a str),
    Tinted(&'a str, Color32),
    Command(&'a Project, &'a Icons),
}

#[derive(Clone, Copy)]
pub enum RowSuffix<'a> {
    None,
    Text(&'a str),
    Glyph(&'a str, Color32),
    Pill(&'a str, Tone),
}

pub struct ListRow<'a> {
    pub icon: RowIcon<'a>,
    pub text: &'a str,
    pub suffix: RowSuffix<'a>,
    pub indent: usize,
    pub is_selected: bool,
    pub is_dim: bool,
    pub is_strong: bool,
    /// This width is reserved at the right for a button.
    pub end_margin: f32,
    pub sense: Sense,
}

impl<'a> ListRow<'a> {
    pub fn new(icon: RowIcon<'a>, text: &'a str) -> Self {
        Self {
            icon,
            text,
            suffix: RowSuffix::None,
            indent: 0,
            is_selected: false,
            is_dim: false,
            is_strong: false,
            end_margin: 0.0,
            sense: Sense::click(),
        }
    }

    /// Shows the row. `name` is for screen readers and tests.
    pub fn show(self, ui: &mut Ui, name: &str) -> Response {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), self.sense);
        let response = as_button(response, name, self.is_selected);
        if !ui.is_rect_visible(rect) {
            return response;
        }
        let painter = ui.painter();
        let colors = palette(ui);
        if self.is_selected || response.contains_pointer() {
            let fill = if self.is_selected { colors.selection } else { colors.surface };
            painter.rect_filled(rect, 0.0, fill);
        }
        let (text_color, detail_color) = match self {
            Self { is_selected: true, .. } => (colors.on_selection, colors.on_selection),
            Self { is_dim: true, .. } => (colors.dim, colors.dim),
            Self { is_strong: true, .. } => (colors.strong, colors.dim),
            _ => (colors.text, colors.dim),
        };

        let mut left = rect.left() + 12.0 + 16.0 * self.indent as f32;
        let icon_rect =
            Rect::from_min_size(egui::pos2(left, rect.center().y - 8.0), vec2(16.0, 16.0));
        self.icon.paint(ui, icon_rect, detail_color);
        left += if matches!(self.icon, RowIcon::None) { 0.0 } else { 22.0 };

        let font = if self.is_strong { fonts::strong(theme::TEXT) } else { body_font() };
        let end = rect.right_center() - vec2(12.0 + self.end_margin, 0.0);
        let wanted = layout_line(painter, self.text, font.clone(), f32::INFINITY).size().x;
        let room = (end.x - left - wanted - theme::GAP).max((end.x - left) * 0.35);
        let mut cut_suffix: Option<&str> = None;
        let right = match self.suffix {
            RowSuffix::None => end.x,
            RowSuffix::Text(text) => {
                let shown = layout_line(painter, text, body_font(), room);
                cut_suffix = shown.elided.then_some(text);
                paint_line(painter, end, Align2::RIGHT_CENTER, shown, detail_color).left()
            }
            RowSuffix::Glyph(glyph, color) => {
                let color = if self.is_selected { detail_color } else { color };
                paint_glyph(painter, end - vec2(7.0, 0.0), glyph, color);
                end.x - theme::ICON
            }
            RowSuffix::Pill(text, tone) => {
                let shown = layout_line(painter, text, small_font(), room.max(90.0));
                cut_suffix = shown.elided.then_some(text);
                let center = end - vec2(pill_size(&shown).x / 2.0, 0.0);
                paint_pill(painter, center, shown, tone, Stroke::NONE).left()
            }
        };
        let shown = layout_line(painter, self.text, font, right - left - 4.0);
        let is_cut = shown.elided;
        let text_pos = egui::pos2(left, rect.center().y);
        paint_line(painter, text_pos, Align2::LEFT_CENTER, shown, text_color);
        paint_focus(ui, &response, 0.0);
        match cut_suffix {
            Some(suffix) => response.on_hover_text(format!("{}\n{suffix}", self.text)),
            None if is_cut => response.on_hover_text(self.text),
            None => response,
        }
    }
}

impl RowIcon<'_> {
    pub fn paint(self, ui: &Ui, rect: Rect, color: Color32) {
        let (glyph, color) = match self {
            Self::None => return,
            Self::Glyph(glyph) => (glyph, color),
            Self::Tinted(glyph, tint) => (glyph, tint),
            Self::Command(project, icons) => {
                return super::paint_icon(
                    ui.painter(),
                    project,
                    icons,
                    IconState::Normal,
                    rect,
                    color,
                );
            }
        };
        let font = fonts::icons(rect.width() - 1.0);
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, glyph, font, color);
    }
}

/// Returns a scroll style for tables, where nothing else shows that there is more to see.
pub fn visible_scroll_bars() -> ScrollStyle {
    ScrollStyle { dormant_handle_opacity: 0.5, floating_width: 4.0, ..ScrollStyle::floating() }
}

/// Shows a scroll area with no spacing between its rows.
pub fn list_ui(ui: &mut Ui, rows: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.add_space(4.0);
        rows(ui);
        ui.add_space(theme::GAP);
    });
}
