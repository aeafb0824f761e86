//! Gives keyboard focus to a field that is about to appear, so that it can be typed in at once.

use egui::text::{CCursor, CCursorRange};
use egui::{Context, Id, Key, Modifiers, Response, TextEdit, Ui};

use super::FieldPath;
use super::rows::field_id;

/// A request lasts this long, since creating a field and raising its panel each take a frame.
pub const REQUEST_FRAMES: u64 = 4;

fn request_id() -> Id {
    Id::new("wants the keyboard")
}

/// Asks for focus on the first text or number field in the row of `field`.
pub fn request_field_focus(ctx: &Context, field: FieldPath<'_>) {
    let until = ctx.cumulative_frame_nr() + REQUEST_FRAMES;
    ctx.data_mut(|data| data.insert_temp(request_id(), (Id::new(field), until)));
    ctx.request_repaint();
}

/// Focuses a field and selects all its text.
pub fn focus_and_select(field: &Response) {
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(usize::from(u16::MAX)));
    state.cursor.set_char_range(Some(all));
    state.store(&field.ctx, field.id);
    field.request_focus();
}

/// Keeps the keyboard in a popup's only field, unless a dialog has opened above it.
pub fn hold_focus(field: &Response) {
    if !field.has_focus() && field.ctx.memory(|it| it.is_above_modal_layer(field.layer_id)) {
        field.request_focus();
    }
}

/// Takes a key press for a popup, unless a dialog has opened above it.
pub fn take_key(ui: &Ui, key: Key) -> bool {
    ui.memory(|it| it.is_above_modal_layer(ui.layer_id()))
        && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
}

pub(super) fn focus_if_requested(ui: &Ui, field: Response) -> Response {
    let Some((wanted, until)) = ui.data(|data| data.get_temp::<(Id, u64)>(request_id())) else {
        return field;
    };
    let is_late = ui.ctx().cumulative_frame_nr() > until;
    if !is_late && field_id(ui) != Some(wanted) {
        return field;
    }
    ui.data_mut(|data| data.remove::<(Id, u64)>(request_id()));
    if !is_late {
        focus_and_select(&field);
        field.scroll_to_me(None);
    }
    field
}
