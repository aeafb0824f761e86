//! Property rows, which share one label column, and the sections that hold them.

use adjutant_core::model::capitalized;
use egui::collapsing_header::CollapsingState;
use egui::{Align, Align2, Frame, Id, Layout, Response, Sense, Ui, UiBuilder, UiStackInfo, vec2};

use super::field_marks::{HighlightPhase, MarkScope, container_ui, pending_highlight};
use super::paint::allocate_field;
use super::{
    FieldPath, NO_FIELD, as_button, body_font, glyphs, icon_button, layout_line, paint_focus,
    paint_glyph, paint_line,
};
use crate::editor::fonts;
use crate::editor::theme::{self, palette};

pub const LABEL_WIDTH: f32 = 104.0;
const NAME_TAG: &str = "row";
const FIELD_TAG: &str = "field";
/// This tags the area beside a row's label.
const LABELLED_TAG: &str = "labelled";

/// Returns the label of the innermost row around a widget, for accessible names.
pub fn row_name(ui: &Ui) -> String {
    let name = ui.stack().iter().find_map(|level| level.tags().get_downcast::<String>(NAME_TAG));
    name.cloned().unwrap_or_default()
}

/// Returns the hash of the path of the innermost field around a widget.
pub(super) fn field_id(ui: &Ui) -> Option<Id> {
    ui.stack().iter().find_map(|level| level.tags().get_downcast::<Id>(FIELD_TAG)).copied()
}

/// Lays widgets out like wrapping words, and gives them `name` as their accessible name.
pub fn flow<R>(ui: &mut Ui, name: &str, content: impl FnOnce(&mut Ui) -> R) -> R {
    field_flow(ui, NO_FIELD, name, content)
}

/// Shows a [`flow`] that edits `field`: a row without a label.
pub fn field_flow<'f, R>(
    ui: &mut Ui,
    field: impl Into<FieldPath<'f>>,
    name: &str,
    content: impl FnOnce(&mut Ui) -> R,
) -> R {
    tagged_flow(ui, field.into(), name, UiStackInfo::default(), content)
}

/// Ties widgets that have a layout of their own to `field`.
pub fn field_scope<R>(
    ui: &mut Ui,
    field: FieldPath<'_>,
    name: &str,
    content: impl FnOnce(&mut Ui) -> R,
) -> R {
    let info = UiStackInfo::default().with_tag_value(FIELD_TAG, Id::new(field));
    container_ui(ui, MarkScope::Field, field, name, |ui| {
        let scope = ui.scope_builder(UiBuilder::new().ui_stack_info(info), content);
        (scope.inner, scope.response.rect)
    })
}

/// Returns whether `ui` is the area beside a row's label, and is still empty.
pub fn is_at_row_start(ui: &Ui) -> bool {
    let is_row = ui.stack().parent.as_ref().is_some_and(|it| it.tags().contains(LABELLED_TAG));
    is_row && ui.cursor().left() <= ui.max_rect().left()
}

/// Continues a row under its label, where there is more room than beside it.
pub fn under_label_ui(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    ui.end_row();
    let room = ui.available_rect_before_wrap();
    // A value's caret may overhang the end of a line.
    let room = room.with_max_x(room.right() - super::CARET_WIDTH);
    let room = room.with_min_x(room.left() - LABEL_WIDTH + theme::GAP);
    let mut wide =
        ui.new_child(UiBuilder::new().max_rect(room).layout(Layout::top_down(Align::Min)));
    wide.horizontal_wrapped(content);
    let rect = wide.min_rect();
    ui.painter().vline(rect.left() - 6.0, rect.y_range(), egui::Stroke::new(2.0, palette(ui).line));
    ui.allocate_space(vec2(0.0, rect.height()));
}

fn tagged_flow<R>(
    ui: &mut Ui,
    field: FieldPath<'_>,
    name: &str,
    info: UiStackInfo,
    content: impl FnOnce(&mut Ui) -> R,
) -> R {
    let info = info.with_tag_value(NAME_TAG, name.to_owned());
    let info = if field.is_none() { info } else { info.with_tag_value(FIELD_TAG, Id::new(field)) };
    let builder =
        UiBuilder::new().id_salt(name).ui_stack_info(info).layout(Layout::top_down(Align::Min));
    let wrapped = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 3.0);
        ui.horizontal_wrapped(content).inner
    };
    container_ui(ui, MarkScope::Field, field, name, |ui| {
        let scope = ui.scope_builder(builder, wrapped);
        (scope.inner, scope.response.rect)
    })
}

/// Shows a labelled row that edits `field`. Problems in that field are marked on it.
pub fn row<'f, R>(
    ui: &mut Ui,
    field: impl Into<FieldPath<'f>>,
    label: &str,
    help: &str,
    content: impl FnOnce(&mut Ui) -> R,
) -> R {
    row_with_end(ui, field.into(), label, help, 0.0, content, |_| ()).inner
}

/// Shows a labelled row outside the inspector, where there is no file to point into.
pub fn dialog_row<R>(ui: &mut Ui, label: &str, help: &str, add: impl FnOnce(&mut Ui) -> R) -> R {
    row(ui, NO_FIELD, label, help, add)
}

/// Shows a row that keeps `end_width` free at its right for `end`.
pub fn row_with_end<R>(
    ui: &mut Ui,
    field: FieldPath<'_>,
    label: &str,
    help: &str,
    end_width: f32,
    content: impl FnOnce(&mut Ui) -> R,
    end: impl FnOnce(&mut Ui),
) -> egui::InnerResponse<R> {
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let (rect, response) = allocate_field(ui, LABEL_WIDTH, Sense::hover());
        let shown = layout_line(ui.painter(), label, body_font(), LABEL_WIDTH - 2.0);
        if !help.is_empty() || shown.elided {
            response.on_hover_text(if help.is_empty() { label } else { help });
        }
        paint_line(ui.painter(), rect.left_center(), Align2::LEFT_CENTER, shown, palette(ui).dim);
        let info = UiStackInfo::default().with_tag(LABELLED_TAG);
        with_end(ui, end_width, |ui| tagged_flow(ui, field, label, info, content), end)
    })
}

/// Shows `content`, and then `end` from right to left in the last `end_width` of the line.
pub fn with_end<R>(
    ui: &mut Ui,
    end_width: f32,
    content: impl FnOnce(&mut Ui) -> R,
    end: impl FnOnce(&mut Ui),
) -> R {
    let room = ui.available_rect_before_wrap();
    let (main, rest) = room.split_left_right_at_x((room.right() - end_width).max(room.left()));
    let result = ui.scope_builder(UiBuilder::new().max_rect(main), content).inner;
    end_ui(ui, rest, end);
    result
}

/// Lays out buttons from the right on the first line of `room`, without allocating space.
pub fn end_ui<R>(ui: &mut Ui, room: egui::Rect, end: impl FnOnce(&mut Ui) -> R) -> R {
    let line = room.with_max_y(room.top() + theme::ROW - 2.0);
    let builder = UiBuilder::new().max_rect(line).layout(Layout::right_to_left(Align::Center));
    let ui = &mut ui.new_child(builder);
    ui.spacing_mut().item_spacing.x = 0.0;
    end(ui)
}

/// Shows one entry of a long list. Past the first few, one out of view only reserves its height.
pub fn culled_ui(
    ui: &mut Ui,
    key: impl std::hash::Hash + std::fmt::Debug,
    position: usize,
    content: impl FnOnce(&mut Ui),
) {
    const ALWAYS_DRAWN: usize = 24;
    let id = ui.id().with(key);
    ui.scope_builder(UiBuilder::new().id(id), |ui| {
        let is_needed = position < ALWAYS_DRAWN
            || pending_highlight(ui).is_some_and(|it| it != HighlightPhase::Shown);
        let height = ui.data(|data| data.get_temp::<f32>(id)).filter(|_| !is_needed);
        // The margin lets the Tab key reach the next entry.
        let near = ui.clip_rect().y_range().expand(4.0 * theme::ROW);
        let top = ui.cursor().top();
        match height.filter(|height| top > near.max || top + height < near.min) {
            Some(height) => _ = ui.allocate_space(vec2(0.0, height)),
            None => {
                content(ui);
                let height = ui.min_rect().height();
                ui.data_mut(|data| data.insert_temp(id, height));
            }
        }
    });
}

/// Shows a section that can be folded. `fields` names the lists and tables in it, as in
/// [`FieldPath::Field`]: their problems are marked on the heading when no row takes them.
pub fn section(ui: &mut Ui, fields: &str, title: &str, content: impl FnOnce(&mut Ui)) {
    foldable(ui, fields, title, true, content);
}

/// Shows a section that starts folded, for a list that may be long.
pub fn folded_section(ui: &mut Ui, fields: &str, title: &str, content: impl FnOnce(&mut Ui)) {
    foldable(ui, fields, title, false, content);
}

fn foldable(ui: &mut Ui, fields: &str, title: &str, starts_open: bool, add: impl FnOnce(&mut Ui)) {
    ui.add_space(theme::GAP);
    let id = ui.id().with(("section", title));
    let mut state = CollapsingState::load_with_default_open(ui.ctx(), id, starts_open);
    container_ui(ui, MarkScope::Section, fields.into(), title, |ui| {
        let heading = heading_ui(ui, title, state.is_open());
        if heading.clicked() {
            state.set_open(!state.is_open());
        }
        // A folded section has to be drawn to find out whether the highlighted field is in it.
        let is_searched = pending_highlight(ui) == Some(HighlightPhase::Unfold);
        if state.is_open() || is_searched {
            ui.push_id(title, add);
        }
        if is_searched && !state.is_open() {
            state.set_open(pending_highlight(ui).is_none());
            ui.ctx().request_discard("a folded section was searched");
        }
        ((), heading.rect)
    });
    state.store(ui.ctx());
}

fn heading_ui(ui: &mut Ui, title: &str, is_open: bool) -> Response {
    let (rect, response) = allocate_field(ui, ui.available_width(), Sense::click());
    let painter = ui.painter();
    let colors = palette(ui);
    let caret = if is_open { glyphs::CARET_DOWN } else { glyphs::CARET_RIGHT };
    painter.text(rect.left_center(), Align2::LEFT_CENTER, caret, fonts::icons(12.0), colors.dim);
    let shown = layout_line(painter, title, fonts::strong(theme::TEXT), rect.width() - 18.0);
    let text_pos = rect.left_center() + vec2(18.0, 0.0);
    paint_line(painter, text_pos, Align2::LEFT_CENTER, shown, colors.strong);
    paint_focus(ui, &response, theme::CORNER);
    as_button(response, &format!("{title} section"), is_open)
}

/// Shows the list in `field` as boxes that can be moved and removed. `entry` draws the inside of
/// one, with paths relative to its item. `noun` names the entries in the buttons.
pub fn boxes_ui<T>(
    ui: &mut Ui,
    field: &str,
    noun: &str,
    items: &mut Vec<T>,
    entry: impl FnMut(&mut Ui, &mut T),
) {
    keyed_boxes_ui(ui, |index| FieldPath::Index(field, index), noun, items, None, entry);
}

/// Shows boxes whose paths `path_of` gives by position, and outlines the one at `outlined`.
pub fn keyed_boxes_ui<'f, T>(
    ui: &mut Ui,
    path_of: impl Fn(usize) -> FieldPath<'f>,
    noun: &str,
    items: &mut Vec<T>,
    outlined: Option<usize>,
    mut entry: impl FnMut(&mut Ui, &mut T),
) {
    let count = items.len();
    let mut removed = None;
    let mut raised = None;
    let key = ui.id().with((noun, "count"));
    let now = (count, ui.ctx().cumulative_frame_nr());
    let before = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(key, now), now));
    let has_grown = before.0 + 1 == now.0 && before.1 + 1 >= now.1;
    let colors = palette(ui);
    for (index, item) in items.iter_mut().enumerate() {
        let top = ui.cursor().top();
        let color = if outlined == Some(index) { colors.accent.text } else { colors.line };
        let frame =
            Frame::new().stroke((1.0, color)).corner_radius(theme::CORNER).inner_margin(6.0);
        let inside = |ui: &mut Ui| {
            ui.set_width(ui.available_width());
            let corner = ui.available_rect_before_wrap();
            entry(ui, item);
            end_ui(ui, corner, |ui| {
                if icon_button(ui, glyphs::X, &format!("Remove {noun} {}", index + 1)).clicked() {
                    removed = Some(index);
                }
                let move_up = format!("Move {noun} {} up", index + 1);
                if index > 0 && icon_button(ui, glyphs::ARROW_UP, &move_up).clicked() {
                    raised = Some(index);
                }
            });
        };
        culled_ui(ui, (noun, index), index, |ui| {
            let name = format!("{} {}", capitalized(noun), index + 1);
            container_ui(ui, MarkScope::Field, path_of(index), &name, |ui| {
                ((), frame.show(ui, inside).response.rect)
            });
        });
        if has_grown && index + 1 == count {
            ui.scroll_to_rect(ui.min_rect().with_min_y(top), None);
        }
    }
    if let Some(index) = removed {
        items.remove(index);
    } else if let Some(index) = raised {
        items.swap(index - 1, index);
    }
}

/// Shows a list with one removable entry per line. It must be inside the row of the list's field.
pub fn lines_ui<T>(
    ui: &mut Ui,
    noun: &str,
    items: &mut Vec<T>,
    mut entry: impl FnMut(&mut Ui, &mut T),
) {
    let mut number = 0_usize;
    items.retain_mut(|item| {
        number += 1;
        let name = format!("{} {number}", capitalized(noun));
        field_flow(ui, FieldPath::Index("", number - 1), &name, |ui| {
            entry(ui, item);
            !icon_button(ui, glyphs::X, &format!("Remove {noun} {number}")).clicked()
        })
    });
}

/// Shows the first line of a box of [`boxes_ui`], and leaves room for the box's buttons.
pub fn box_title<R>(
    ui: &mut Ui,
    field: &str,
    name: &str,
    icon: (&str, egui::Color32),
    content: impl FnOnce(&mut Ui) -> R,
) -> R {
    let title = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let (rect, _) = allocate_field(ui, theme::ICON + 2.0, Sense::hover());
        paint_glyph(ui.painter(), rect.center(), icon.0, icon.1);
        with_end(ui, 2.0 * (theme::ROW - 2.0), |ui| field_flow(ui, field, name, content), |_| ())
    };
    ui.horizontal_top(title).inner
}
