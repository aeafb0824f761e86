//! The undo history, as a list in which a click goes to a step.

use std::cmp::Ordering;

use egui::Ui;

use super::Next;
use super::dialogs::{buttons_ui, default_button, title_ui};
use crate::editor::theme;
use crate::editor::widgets::{ListRow, RowIcon, RowSuffix, glyphs};
use crate::editor::workspace::Workspace;

const SHOWN_ROWS: usize = 12;

pub fn history_ui(ui: &mut Ui, workspace: &mut Workspace) -> Next {
    title_ui(ui, "Undo history");
    let (steps, done) = (workspace.document.undo_labels(), workspace.document.steps_done());
    ui.weak(if steps.is_empty() {
        "Each edit that you make will be listed here."
    } else {
        "Newest first. Click a step to go back or forward to it."
    });
    let rows = steps.len() + 1;
    let mut chosen = None;
    let height = rows.min(SHOWN_ROWS) as f32 * theme::ROW;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height);
        area.show_rows(ui, theme::ROW, rows, |ui, shown| {
            for step in shown.map(|row| steps.len() - row) {
                let label = step.checked_sub(1).map_or("The start", |index| steps[index]);
                let (glyph, suffix) = match step.cmp(&done) {
                    Ordering::Less => (glyphs::CHECK, RowSuffix::None),
                    Ordering::Equal => (glyphs::ARROW_RIGHT, RowSuffix::Text("now")),
                    Ordering::Greater => (glyphs::ARROW_U_UP_LEFT, RowSuffix::Text("undone")),
                };
                let row = ListRow::new(RowIcon::Glyph(glyph), label);
                let row = ListRow { suffix, is_selected: step == done, is_dim: step > done, ..row };
                if row.show(ui, &format!("Step {step}: {label}")).clicked() {
                    chosen = Some(step);
                }
            }
        });
    });
    if let Some(step) = chosen {
        workspace.go_to_undo_step(step);
    }
    if buttons_ui(ui, |ui| default_button(ui, "Close", None)) { Next::Close } else { Next::Stay }
}
