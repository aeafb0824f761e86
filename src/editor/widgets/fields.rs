//! Fields for text, numbers and checkboxes. Each takes its accessible name from its row.

use std::cell::Cell;

use adjutant_core::model::{Real, is_hotkey};
use egui::{DragValue, Margin, Response, TextEdit, Ui};

use super::keyboard::focus_if_requested;
use super::{glyphs, icon_button, named, row_name, word_button};
use crate::editor::theme::palette;

const MARGIN: Margin = Margin::symmetric(7, 3);

/// Shows a text field that fills the remaining width.
pub fn text_ui(ui: &mut Ui, text: &mut String, hint: &str) -> Response {
    let width = ui.available_size_before_wrap().x;
    sized_text_ui(ui, text, hint, width)
}

pub fn sized_text_ui(ui: &mut Ui, text: &mut String, hint: &str, width: f32) -> Response {
    let field = TextEdit::singleline(text).hint_text(hint.to_owned()).margin(MARGIN);
    let field = ui.add(field.desired_width(width));
    named(focus_if_requested(ui, field), &row_name(ui))
}

/// Shows a text field that wraps and grows with its text.
pub fn paragraph_ui(ui: &mut Ui, text: &mut String, hint: &str) -> Response {
    let field = TextEdit::multiline(text).hint_text(hint.to_owned()).margin(MARGIN).desired_rows(1);
    named(ui.add(field.desired_width(ui.available_size_before_wrap().x)), &row_name(ui))
}

/// Edits a name that other things refer to. Returns the new name on each keystroke that leaves it
/// valid, so nothing is lost if the field disappears. An invalid name shows `validate`'s message.
pub fn name_ui(
    ui: &mut Ui,
    name: &str,
    width: f32,
    validate: impl Fn(&str) -> Option<&'static str>,
) -> Option<String> {
    let id = ui.next_auto_id().with("name");
    let has_focus = ui.memory(|memory| memory.has_focus(id));
    let draft = ui.data(|data| data.get_temp::<String>(id)).filter(|_| has_focus);
    let mut draft = draft.unwrap_or_else(|| name.to_owned());
    let validate = |draft: &str| match draft.trim() {
        trimmed if trimmed == name => None,
        "" => Some("It needs a name"),
        trimmed => validate(trimmed),
    };
    let color = validate(&draft).map(|_| palette(ui).bad.text);
    let field = TextEdit::singleline(&mut draft).id(id).margin(MARGIN).text_color_opt(color);
    let field = ui.add(field.desired_width(width));
    let response = named(focus_if_requested(ui, field), &row_name(ui));
    let problem = validate(&draft);
    if let Some(problem) = problem.filter(|_| response.has_focus()) {
        response.show_tooltip_text(problem);
    }
    let renamed = (response.changed() && problem.is_none() && draft.trim() != name)
        .then(|| draft.trim().to_owned());
    ui.data_mut(|data| data.insert_temp(id, draft));
    renamed
}

/// Edits a name like [`name_ui`], across the remaining width. It must not be one of `taken`.
pub fn unique_name_ui(ui: &mut Ui, name: &str, taken: &[String]) -> Option<String> {
    let validate = |new: &str| taken.iter().any(|it| it == new).then_some("That name is taken");
    name_ui(ui, name, ui.available_size_before_wrap().x, validate)
}

/// Edits a hotkey. Typing over a letter replaces it.
pub fn hotkey_ui(ui: &mut Ui, hotkey: &mut Option<String>) {
    let mut key = hotkey.clone().unwrap_or_default();
    if sized_text_ui(ui, &mut key, "None", 48.0).changed() {
        let last = key.chars().last().map(String::from).filter(|last| is_hotkey(last));
        *hotkey = Some(key).filter(|key| is_hotkey(key)).or(last).map(|key| key.to_uppercase());
    }
}

pub fn number_ui(ui: &mut Ui, number: &mut Real, suffix: &str) -> Response {
    bounded_number_ui(ui, number, f64::MIN, suffix)
}

/// Edits a number. One that is already below `min` is kept, since showing a field must not edit it.
pub fn bounded_number_ui(ui: &mut Ui, number: &mut Real, min: f64, suffix: &str) -> Response {
    number_field(ui, number, min, suffix).0
}

/// Edits a number. Returns the text that the user has entered, if that is no number.
pub fn number_or_text_ui(ui: &mut Ui, number: &mut Real) -> Option<String> {
    let (response, text) = number_field(ui, number, f64::MIN, "");
    text.filter(|text| !response.has_focus() && !text.trim().is_empty())
}

/// Also returns any text that it could not parse in this frame.
fn number_field(
    ui: &mut Ui,
    number: &mut Real,
    min: f64,
    suffix: &str,
) -> (Response, Option<String>) {
    let (mut value, unparsed) = (number.get(), Cell::new(None));
    let speed = (value.abs() * 0.01).clamp(0.05, 1e6);
    let field = DragValue::new(&mut value)
        .speed(speed)
        .range(min..=f64::MAX)
        .clamp_existing_to_range(false)
        .custom_formatter(|value, _| Real::new(value).to_string())
        .custom_parser(|text| {
            let parsed = parse_number(text);
            unparsed.set(parsed.is_none().then(|| text.to_owned()));
            parsed
        })
        .suffix(suffix);
    let field = ui.add(field);
    let response = named(focus_if_requested(ui, field), &row_name(ui));
    if response.changed() {
        *number = Real::new(value);
    }
    (response, unparsed.into_inner())
}

/// Parses a finite number.
pub fn parse_number(text: &str) -> Option<f64> {
    text.trim().replace('−', "-").parse().ok().filter(|value: &f64| value.is_finite())
}

pub fn count_ui(ui: &mut Ui, count: &mut u32, min: u32, suffix: &str) -> Response {
    let speed = (f64::from(*count) * 0.01).max(0.1);
    let field = DragValue::new(count).range(min..=u32::MAX).clamp_existing_to_range(false);
    named(ui.add(field.speed(speed).suffix(suffix)), &row_name(ui))
}

/// Edits an optional value. Without one it shows `none`, and a click on that sets `initial`.
pub fn optional_ui<T>(
    ui: &mut Ui,
    value: &mut Option<T>,
    none: &str,
    initial: T,
    field: impl FnOnce(&mut Ui, &mut T),
) {
    let Some(inner) = value else {
        let button = word_button(ui, none, true).on_hover_text("Click to set it");
        *value = button.clicked().then_some(initial);
        return;
    };
    field(ui, inner);
    if icon_button(ui, glyphs::X, none).clicked() {
        *value = None;
    }
}

pub fn switch_ui(ui: &mut Ui, value: &mut bool, text: &str) -> Response {
    ui.checkbox(value, text)
}
