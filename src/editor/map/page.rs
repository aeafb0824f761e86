//! Splits buttons into pages when the card or the wheel cannot fit them all.

use egui::{Align2, Id, Rect, Sense, Ui};

use crate::editor::theme::{self, palette};
use crate::editor::widgets;

pub struct Page<'a, T> {
    pub buttons: &'a [T],
    /// The number of button slots. With several pages, the last one holds the next-page button.
    pub slots: usize,
    /// The widget that shows the pages: "card" or "wheel".
    owner: &'static str,
    index: usize,
    count: usize,
}

impl<'a, T> Page<'a, T> {
    pub fn current(ui: &Ui, owner: &'static str, all: &'a [T], room: usize) -> Self {
        if all.len() <= room {
            return Self { buttons: all, slots: all.len(), owner, index: 0, count: 1 };
        }
        let length = room.max(2) - 1;
        let count = all.len().div_ceil(length);
        let index = ui.data(|data| data.get_temp(id(owner))).unwrap_or(0usize) % count;
        let buttons = all.chunks(length).nth(index).unwrap_or_default();
        Self { buttons, slots: length + 1, owner, index, count }
    }

    /// Shows the next-page button, if there are several pages.
    pub fn next_button_ui(&self, ui: &Ui, rect: Rect) {
        if self.count == 1 {
            return;
        }
        let (response, colors) = (ui.interact(rect, id(self.owner), Sense::click()), palette(ui));
        if response.hovered() {
            ui.painter().rect_filled(rect, theme::CORNER, colors.hover);
        }
        let text = format!("{}/{}", self.index + 1, self.count);
        let line = widgets::layout_line(ui.painter(), &text, widgets::small_font(), rect.width());
        let center = rect.center();
        widgets::paint_line(ui.painter(), center, Align2::CENTER_CENTER, line, colors.strong);
        widgets::paint_focus(ui, &response, theme::CORNER);
        let name = format!("Next page of the {}", self.owner);
        if widgets::as_button(response, &name, false).on_hover_text(name).clicked() {
            ui.data_mut(|data| data.insert_temp(id(self.owner), self.index + 1));
        }
    }
}

fn id(owner: &str) -> Id {
    Id::new(("page", owner))
}
