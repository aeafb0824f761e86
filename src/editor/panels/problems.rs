//! The project's problems. They are the ones that `adjutant check` prints.

use egui::{RichText, Sense, Ui};

use crate::editor::theme::palette;
use crate::editor::widgets;
use crate::editor::workspace::Workspace;
use crate::model::{Place, Problem};
use crate::model::{Step, capitalized};
use crate::project::Folder;
use crate::project::ron_text::{Tokens, line_at};

/// More would only slow the window; the first are fixed first.
const SHOWN: usize = 200;

pub fn problems_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let document = &workspace.document;
    let problems = &document.checked().problems;
    if problems.is_empty() {
        return widgets::hint_ui(ui, "No problems. Any that an edit causes will be listed here.");
    }
    let mut clicked = None;
    widgets::list_ui(ui, |ui| {
        for (index, problem) in problems.iter().take(SHOWN).enumerate() {
            let source = &problem.place.source;
            let folder =
                document.folder().filter(|_| document.project().broken.contains_key(source));
            let position = folder.map(|folder| position_in(folder, &problem.place));
            let file = position.map_or(source.path(), |(line, column, _)| {
                format!("{}:{line}:{column}", source.path())
            });
            if ui.push_id(index, |ui| problem_ui(ui, problem, &file)).inner.clicked() {
                clicked = Some(problem.place.clone());
            }
        }
        if problems.len() > SHOWN {
            widgets::hint_ui(ui, &format!("And {} more.", problems.len() - SHOWN));
        }
    });
    clicked.iter().for_each(|place| workspace.reveal(place));
}

fn problem_ui(ui: &mut Ui, problem: &Problem, file: &str) -> egui::Response {
    let row = ui.scope_builder(egui::UiBuilder::new().sense(Sense::click()), |ui| {
        let fill =
            if ui.response().hovered() { palette(ui).surface } else { egui::Color32::TRANSPARENT };
        egui::Frame::new().fill(fill).inner_margin(egui::Margin::symmetric(12, 5)).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.horizontal_top(|ui| {
                let (glyph, color) = widgets::severity_mark(ui, problem.is_error());
                ui.label(widgets::glyph(glyph).color(color));
                ui.vertical(|ui| {
                    ui.label(capitalized(&problem.message));
                    ui.label(
                        RichText::new(format!("{file} · {}", capitalized(&problem.fix)))
                            .small()
                            .weak(),
                    );
                });
            });
        });
    });
    widgets::as_button(row.response, &format!("Problem: {}", problem.message), false)
}

/// The line and the column of a place in the file as it was read, from 1, and that line's text.
pub fn position_in<'a>(folder: &'a Folder, place: &Place) -> (usize, usize, &'a str) {
    let text = folder.text(&place.source);
    let offset = match place.steps[..] {
        [Step::Offset(offset)] => text.floor_char_boundary(offset),
        _ => Tokens::new(text).locate(&place.steps).start,
    };
    let (number, line) = line_at(text, offset);
    (number, text[line.start..offset].chars().count() + 1, &text[line])
}
