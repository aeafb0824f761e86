//! Property rows, which share one label column, and the sections that hold them.

use egui::collapsing_header::CollapsingState;
use egui::{Align, Align2, Layout, Response, Sense, Ui, UiBuilder, UiStackInfo, vec2};

use super::spotlight::{Holder, Phase, holder_ui, pending_light};
use super::{as_button, body, glyphs, icon_button, line, paint_focus, paint_glyph, paint_line};
use crate::editor::fonts;
use crate::editor::theme::{self, palette};

pub const LABEL_WIDTH: f32 = 104.0;
const NAME_TAG: &str = "row";
/// On the values of a row, which have its label at their left.
const LABELLED_TAG: &str = "labelled";

/// The label of the innermost row around a widget.
pub fn row_name(ui: &Ui) -> String {
    let name = ui.stack().iter().find_map(|level| level.tags().get_downcast::<String>(NAME_TAG));
    name.cloned().unwrap_or_default()
}

/// Widgets that flow like words, and take `name` for their own.
pub fn flow<R>(ui: &mut Ui, name: &str, content: impl FnOnce(&mut Ui) -> R) -> R {
    tagged_flow(ui, name, UiStackInfo::default(), content)
}

/// Whether these are the values of a row, with nothing in them yet.
pub fn is_at_row_start(ui: &Ui) -> bool {
    let is_row = ui.stack().parent.as_ref().is_some_and(|it| it.tags().contains(LABELLED_TAG));
    is_row && ui.cursor().left() <= ui.max_rect().left()
}

/// Goes on under a row's label, where there is more room than beside it.
pub fn under_label_ui(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    ui.end_row();
    let room = ui.available_rect_before_wrap();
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
    name: &str,
    info: UiStackInfo,
    content: impl FnOnce(&mut Ui) -> R,
) -> R {
    let info = info.with_tag_value(NAME_TAG, name.to_owned());
    let builder =
        UiBuilder::new().id_salt(name).ui_stack_info(info).layout(Layout::top_down(Align::Min));
    let wrapped = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 3.0);
        ui.horizontal_wrapped(content).inner
    };
    holder_ui(ui, Holder::Row, name, |ui| {
        let scope = ui.scope_builder(builder, wrapped);
        (scope.inner, scope.response.rect)
    })
}

pub fn row<R>(ui: &mut Ui, label: &str, help: &str, content: impl FnOnce(&mut Ui) -> R) -> R {
    row_with_end(ui, label, help, 0.0, content, |_| ()).inner
}

/// A row that keeps `end_width` free at its right for `end`.
pub fn row_with_end<R>(
    ui: &mut Ui,
    label: &str,
    help: &str,
    end_width: f32,
    content: impl FnOnce(&mut Ui) -> R,
    end: impl FnOnce(&mut Ui),
) -> egui::InnerResponse<R> {
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let (rect, response) =
            ui.allocate_exact_size(vec2(LABEL_WIDTH, theme::ROW - 2.0), Sense::hover());
        let shown = line(ui.painter(), label, body(), LABEL_WIDTH - 2.0);
        if !help.is_empty() || shown.elided {
            response.on_hover_text(if help.is_empty() { label } else { help });
        }
        paint_line(ui.painter(), rect.left_center(), Align2::LEFT_CENTER, shown, palette(ui).dim);
        let info = UiStackInfo::default().with_tag(LABELLED_TAG);
        with_end(ui, end_width, |ui| tagged_flow(ui, label, info, content), end)
    })
}

/// Fills the width with `content`, but for `end_width` at the right, where `end` goes from the right.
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

/// Buttons from the right, on the first line of `room`. They take no room of their own.
pub fn end_ui<R>(ui: &mut Ui, room: egui::Rect, end: impl FnOnce(&mut Ui) -> R) -> R {
    let line = room.with_max_y(room.top() + theme::ROW - 2.0);
    let ui = &mut ui
        .new_child(UiBuilder::new().max_rect(line).layout(Layout::right_to_left(Align::Center)));
    ui.spacing_mut().item_spacing.x = 0.0;
    end(ui)
}

/// The `turn`th entry of a list that may be long. Past the first few, one that is out of view only
/// keeps its room.
pub fn culled_ui(
    ui: &mut Ui,
    key: impl std::hash::Hash + std::fmt::Debug,
    turn: usize,
    content: impl FnOnce(&mut Ui),
) {
    const ALWAYS_DRAWN: usize = 24;
    let id = ui.id().with(key);
    ui.scope_builder(UiBuilder::new().id(id), |ui| {
        let is_needed =
            turn < ALWAYS_DRAWN || pending_light(ui).is_some_and(|it| it != Phase::Stay);
        let height = ui.data(|data| data.get_temp::<f32>(id)).filter(|_| !is_needed);
        // The margin lets the Tab key reach the next entry.
        let (near, top) = (ui.clip_rect().y_range().expand(4.0 * theme::ROW), ui.cursor().top());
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

pub fn section(ui: &mut Ui, title: &str, content: impl FnOnce(&mut Ui)) {
    foldable(ui, title, true, content);
}

/// A section that starts folded, for a list that may be long.
pub fn folded_section(ui: &mut Ui, title: &str, content: impl FnOnce(&mut Ui)) {
    foldable(ui, title, false, content);
}

fn foldable(ui: &mut Ui, title: &str, starts_open: bool, content: impl FnOnce(&mut Ui)) {
    ui.add_space(theme::GAP);
    let mut state = CollapsingState::load_with_default_open(
        ui.ctx(),
        ui.id().with(("section", title)),
        starts_open,
    );
    holder_ui(ui, Holder::Section, title, |ui| {
        let heading = heading_ui(ui, title, state.is_open());
        if heading.clicked() {
            state.set_open(!state.is_open());
        }
        // Only drawing a folded section tells whether the field that is sought lies in it.
        let is_searched = pending_light(ui) == Some(Phase::Unfold);
        if state.is_open() || is_searched {
            ui.push_id(title, content);
        }
        if is_searched && !state.is_open() {
            state.set_open(pending_light(ui).is_none());
            ui.ctx().request_discard("a folded section was searched");
        }
        ((), heading.rect)
    });
    state.store(ui.ctx());
}

fn heading_ui(ui: &mut Ui, title: &str, is_open: bool) -> Response {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW - 2.0), Sense::click());
    let (painter, colors) = (ui.painter(), palette(ui));
    let caret = if is_open { glyphs::CARET_DOWN } else { glyphs::CARET_RIGHT };
    painter.text(rect.left_center(), Align2::LEFT_CENTER, caret, fonts::icons(12.0), colors.dim);
    let shown = line(painter, title, fonts::strong(theme::TEXT), rect.width() - 18.0);
    paint_line(
        painter,
        rect.left_center() + vec2(18.0, 0.0),
        Align2::LEFT_CENTER,
        shown,
        colors.strong,
    );
    paint_focus(ui, &response, theme::CORNER);
    as_button(response, &format!("{title} section"), is_open)
}

/// A list whose entries are boxes that can be moved and removed. `entry` draws the inside of one,
/// and `lit` is outlined. `noun` names the entries in the buttons.
pub fn boxes_ui<T>(
    ui: &mut Ui,
    noun: &str,
    items: &mut Vec<T>,
    lit: Option<usize>,
    mut entry: impl FnMut(&mut Ui, &mut T),
) {
    let (count, mut removed, mut raised) = (items.len(), None, None);
    let (key, frame_number) = (ui.id().with((noun, "count")), ui.ctx().cumulative_frame_nr());
    let before = ui.data_mut(|data| {
        std::mem::replace(data.get_temp_mut_or(key, (count, frame_number)), (count, frame_number))
    });
    let has_grown = before.0 + 1 == count && before.1 + 1 >= frame_number;
    for (index, item) in items.iter_mut().enumerate() {
        let (colors, top) = (palette(ui), ui.cursor().top());
        let outline = egui::Stroke::new(
            1.0,
            if lit == Some(index) { colors.accent.text } else { colors.line },
        );
        let frame =
            egui::Frame::new().stroke(outline).corner_radius(theme::CORNER).inner_margin(6.0);
        let inside = |ui: &mut Ui| {
            ui.set_width(ui.available_width());
            let corner = ui.available_rect_before_wrap();
            entry(ui, item);
            let corner = corner.with_max_y(corner.top() + theme::ROW - 2.0);
            let ui = &mut ui.new_child(
                UiBuilder::new().max_rect(corner).layout(Layout::right_to_left(Align::Center)),
            );
            ui.spacing_mut().item_spacing.x = 0.0;
            if icon_button(ui, glyphs::X, &format!("Remove {noun} {}", index + 1)).clicked() {
                removed = Some(index);
            }
            if count > 1
                && index > 0
                && icon_button(ui, glyphs::ARROW_UP, &format!("Move {noun} {} up", index + 1))
                    .clicked()
            {
                raised = Some(index);
            }
        };
        culled_ui(ui, (noun, index), index, |ui| {
            let name = format!("{} {}", crate::model::capitalized(noun), index + 1);
            holder_ui(ui, Holder::Box, &name, |ui| ((), frame.show(ui, inside).response.rect));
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

/// A list of short entries, each on a line that ends in a button to remove it.
pub fn lines_ui<T>(
    ui: &mut Ui,
    noun: &str,
    items: &mut Vec<T>,
    mut entry: impl FnMut(&mut Ui, &mut T),
) {
    let mut number = 0;
    items.retain_mut(|item| {
        number += 1;
        flow(ui, &format!("{} {number}", crate::model::capitalized(noun)), |ui| {
            entry(ui, item);
            !icon_button(ui, glyphs::X, &format!("Remove {noun} {number}")).clicked()
        })
    });
}

/// The first line of an entry of [`boxes_ui`], which leaves room for its buttons.
pub fn box_title<R>(
    ui: &mut Ui,
    name: &str,
    icon: (&str, egui::Color32),
    content: impl FnOnce(&mut Ui) -> R,
) -> R {
    let title = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let (rect, _) =
            ui.allocate_exact_size(vec2(theme::ICON + 2.0, theme::ROW - 2.0), Sense::hover());
        paint_glyph(ui.painter(), rect.center(), icon.0, icon.1);
        with_end(ui, 2.0 * (theme::ROW - 2.0), |ui| flow(ui, name, content), |_| ())
    };
    ui.horizontal_top(title).inner
}
