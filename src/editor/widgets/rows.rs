//! Property rows, which share one label column, and the sections that hold them.

use egui::collapsing_header::CollapsingState;
use egui::{Align, Align2, Layout, Response, Sense, Ui, UiBuilder, UiStackInfo, vec2};

use super::{as_button, body, glyphs, icon_button, line, paint_focus, paint_glyph, paint_line};
use crate::editor::fonts;
use crate::editor::theme::{self, palette};

pub const LABEL_WIDTH: f32 = 104.0;
const NAME_TAG: &str = "row";

/// The label of the innermost row around a widget.
pub fn row_name(ui: &Ui) -> String {
    let name = ui.stack().iter().find_map(|level| level.tags().get_downcast::<String>(NAME_TAG));
    name.cloned().unwrap_or_default()
}

/// Widgets that flow like words, and take `name` for their own.
pub fn flow<R>(ui: &mut Ui, name: &str, content: impl FnOnce(&mut Ui) -> R) -> R {
    let info = UiStackInfo::default().with_tag_value(NAME_TAG, name.to_owned());
    let builder =
        UiBuilder::new().id_salt(name).ui_stack_info(info).layout(Layout::top_down(Align::Min));
    let wrapped = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 3.0);
        ui.horizontal_wrapped(content).inner
    };
    ui.scope_builder(builder, wrapped).inner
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
        with_end(ui, end_width, |ui| flow(ui, label, content), end)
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
    let rest = rest.with_max_y(room.top() + theme::ROW - 2.0);
    let result = ui.scope_builder(UiBuilder::new().max_rect(main), content).inner;
    let mut end_ui =
        ui.new_child(UiBuilder::new().max_rect(rest).layout(Layout::right_to_left(Align::Center)));
    end_ui.spacing_mut().item_spacing.x = 0.0;
    end(&mut end_ui);
    result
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
    if heading_ui(ui, title, state.is_open()).clicked() {
        state.set_open(!state.is_open());
    }
    state.store(ui.ctx());
    if state.is_open() {
        ui.push_id(title, content);
    }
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
    for (index, item) in items.iter_mut().enumerate() {
        let colors = palette(ui);
        let outline = egui::Stroke::new(
            1.0,
            if lit == Some(index) { colors.accent.text } else { colors.line },
        );
        let frame =
            egui::Frame::new().stroke(outline).corner_radius(theme::CORNER).inner_margin(6.0);
        ui.push_id((noun, index), |ui| {
            frame.show(ui, |ui| {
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
            });
        });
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
