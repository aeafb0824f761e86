//! The box in which a formula is typed, with completion and with errors marked in place.

use adjutant_core::model::{Expr, Type};
use adjutant_project::sentence;
use egui::text::{CCursor, CCursorRange, LayoutJob};
use egui::{
    FontId, Id, Key, Popup, PopupCloseBehavior, Response, Stroke, TextEdit, TextFormat, Ui,
};

use super::Form;
use crate::editor::formula::{self, Completion, FormulaError, Names};
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, ListRow, RowIcon, RowSuffix};

const WIDTH: f32 = 440.0;
const MAX_COMPLETIONS: usize = 7;
const EXAMPLE: &str = "unit.health / 100 < 0.3 and not target has Status.Stunned";

#[derive(Clone)]
struct FormulaDraft {
    text: String,
    /// The completion that Tab takes.
    chosen: usize,
    /// Whether the field has yet to take the keyboard.
    is_new: bool,
}

fn draft_id(button: &Response) -> Id {
    button.id.with("formula")
}

pub(super) fn open_formula_text(button: &Response, text: String) {
    let draft = FormulaDraft { text, chosen: 0, is_new: true };
    button.ctx.data_mut(|data| data.insert_temp(draft_id(button), draft));
}

impl Form<'_> {
    fn with_names<T>(&self, read: impl FnOnce(Names<'_>) -> T) -> T {
        let actors = self.actor_names();
        read(Names { project: self.project, variables: &self.variables, actors: &actors })
    }

    pub(super) fn open_formula(&self, button: &Response, current: Option<&Expr>) {
        let text =
            current.map_or(String::new(), |expr| self.with_names(|it| formula::print(expr, it)));
        open_formula_text(button, text);
    }

    pub(super) fn parse_formula(&self, text: &str, wanted: Type) -> Option<Expr> {
        self.with_names(|names| formula::parse(text, wanted, names).ok())
    }

    /// Shows the box under a button, if it is open. Returns the expression once it is entered.
    pub(super) fn formula_box(&self, button: &Response, expected: Type) -> Option<Expr> {
        let id = draft_id(button);
        let mut draft: FormulaDraft = button.ctx.data(|data| data.get_temp(id))?;
        let closing = if draft.is_new {
            PopupCloseBehavior::IgnoreClicks
        } else {
            PopupCloseBehavior::CloseOnClickOutside
        };
        let mut is_open = true;
        let popup = Popup::from_response(button)
            .id(id)
            .open_bool(&mut is_open)
            .close_behavior(closing)
            .gap(2.0);
        let shown = popup
            .show(|ui| self.with_names(|names| draft.ui(ui, id.with("field"), expected, names)));
        let entered = shown.and_then(|it| it.inner);
        button.ctx.data_mut(|data| match entered {
            None if is_open => _ = data.insert_temp(id, draft),
            _ => data.remove::<FormulaDraft>(id),
        });
        entered
    }
}

impl FormulaDraft {
    fn ui(&mut self, ui: &mut Ui, field: Id, expected: Type, names: Names<'_>) -> Option<Expr> {
        ui.set_width(WIDTH);
        let [down, up, tab, enter] = [Key::ArrowDown, Key::ArrowUp, Key::Tab, Key::Enter]
            .map(|key| widgets::take_key(ui, key));
        let is_new = self.is_new;
        if is_new {
            select(ui, field, 0, self.text.chars().count());
        }
        let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, width: f32| {
            let error = formula::parse(text.as_str(), expected, names).err();
            ui.painter().layout_job(marked(ui, text.as_str(), error, width))
        };
        let edit =
            TextEdit::multiline(&mut self.text).id(field).hint_text(EXAMPLE).lock_focus(true);
        let output =
            edit.desired_rows(1).desired_width(WIDTH).margin(6.0).layouter(&mut layouter).show(ui);
        let response = widgets::named(output.response.response, "Formula");
        self.is_new &= !response.has_focus();
        widgets::hold_focus(&response);

        let parsed = formula::parse(&self.text, expected, names);
        let cursor =
            output.cursor_range.and_then(|range| range.single()).map(|it| usize::from(it.index));
        let cursor =
            cursor.map(|letters| self.text.chars().take(letters).map(char::len_utf8).sum());
        let (span, mut completions) =
            cursor.map(|at: usize| formula::complete(&self.text[..at], names)).unwrap_or_default();
        completions.retain(|it| it.text != self.text[span.clone()]);
        completions.truncate(MAX_COMPLETIONS);
        let usage = cursor.and_then(|at| formula::usage(&self.text[..at]));
        match &parsed {
            _ if self.text.trim().is_empty() => {
                ui.weak(format!("Type {}.", expected.with_article()))
            }
            Ok(expr) => {
                ui.weak(format!("Reads as: {}", sentence::describe_expr(expr, names.project)))
            }
            // A word that is half typed is no mistake yet, and nor is a call that is still open.
            Err(_) if !completions.is_empty() => ui.weak(usage.unwrap_or_default()),
            Err(error) if let Some(usage) = usage.filter(|_| error.span.is_empty()) => {
                ui.weak(usage)
            }
            Err(error) => ui.colored_label(palette(ui).bad.text, &error.message),
        };
        let chosen = if response.changed() { 0 } else { self.chosen + usize::from(down) };
        self.chosen =
            chosen.saturating_sub(usize::from(up)).min(completions.len().saturating_sub(1));
        let clicked = completions_ui(ui, &completions, self.chosen);
        ui.small("Enter applies. Tab completes. Esc cancels.");

        let takes = tab || (enter && (parsed.is_err() || self.chosen > 0));
        if let Some(completion) =
            clicked.or(takes.then_some(self.chosen)).and_then(|it| completions.get(it))
        {
            self.text.replace_range(span.clone(), &completion.text);
            let end = self.text[..span.start + completion.text.len()].chars().count();
            select(ui, field, end, end);
            self.chosen = 0;
            ui.ctx().request_repaint();
            return None;
        }
        parsed.ok().filter(|_| enter && !is_new)
    }
}

/// Returns the position of the completion that was clicked.
fn completions_ui(ui: &mut Ui, completions: &[Completion], chosen: usize) -> Option<usize> {
    let list = ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let rows =
            completions.iter().enumerate().filter(|(position, Completion { text, detail })| {
                let suffix = RowSuffix::Text(detail);
                let row = ListRow {
                    is_selected: *position == chosen,
                    suffix,
                    ..ListRow::new(RowIcon::None, text)
                };
                row.show(ui, &format!("Complete {text}")).clicked()
            });
        rows.map(|(position, _)| position).max()
    });
    list.inner
}

/// Selects the letters between two positions.
fn select(ui: &Ui, field: Id, from: usize, to: usize) {
    let mut state = TextEdit::load_state(ui.ctx(), field).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(from), CCursor::new(to))));
    state.store(ui.ctx(), field);
}

fn marked(ui: &Ui, text: &str, error: Option<FormulaError>, width: f32) -> LayoutJob {
    let (colors, mut job) = (palette(ui), LayoutJob::default());
    let plain = TextFormat::simple(FontId::monospace(theme::TEXT), colors.strong);
    let wrong = TextFormat {
        color: colors.bad.text,
        background: colors.bad.fill,
        underline: Stroke::new(1.5, colors.bad.text),
        ..plain.clone()
    };
    let span = error.map_or(0..0, |error| error.span);
    job.append(&text[..span.start], 0.0, plain.clone());
    job.append(&text[span.clone()], 0.0, wrong);
    job.append(&text[span.end..], 0.0, plain);
    job.wrap.max_width = width;
    job
}
