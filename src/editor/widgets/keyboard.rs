//! Handing the keyboard to a field that is about to appear, so that its value can be typed at once.

use egui::text::{CCursor, CCursorRange};
use egui::{Context, Id, Response, TextEdit, Ui};

use super::row_name;

/// The edit that makes the field, and a panel that comes to the front, each take a frame.
pub const PATIENCE_FRAMES: u64 = 4;

fn key() -> Id {
    Id::new("wants the keyboard")
}

/// For the first field of the row of this name.
pub fn ask_for_keyboard(ctx: &Context, row: &str) {
    let until = ctx.cumulative_frame_nr() + PATIENCE_FRAMES;
    ctx.data_mut(|data| data.insert_temp(key(), (row.to_owned(), until)));
    ctx.request_repaint();
}

/// Gives a field the keyboard, with all its text selected.
pub fn take_keyboard(field: &Response) {
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(usize::from(u16::MAX)));
    state.cursor.set_char_range(Some(all));
    state.store(&field.ctx, field.id);
    field.request_focus();
}

/// The same, if that was asked for its row.
pub(super) fn offer_keyboard(ui: &Ui, field: Response) -> Response {
    let Some((row, until)) = ui.data(|data| data.get_temp::<(String, u64)>(key())) else {
        return field;
    };
    let is_late = ui.ctx().cumulative_frame_nr() > until;
    if !is_late && row != row_name(ui) {
        return field;
    }
    ui.data_mut(|data| data.remove::<(String, u64)>(key()));
    if !is_late {
        take_keyboard(&field);
        field.scroll_to_me(None);
    }
    field
}
