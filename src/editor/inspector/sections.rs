//! The header, notes, uses and problems that surround the fields of every page.

use adjutant_core::model::{AssetRef, Choice, Place, Problem, Source, Step, capitalized};
use adjutant_project::Folder;
use adjutant_project::ron_text::{Tokens, line_at};
use egui::{RichText, Sense, Ui, vec2};

use crate::editor::fonts;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, ListRow, NO_FIELD, RowIcon, RowSuffix, glyphs, section};
use crate::editor::workspace::{Request, UiAction, Workspace};

pub fn header_ui(
    ui: &mut Ui,
    icon: RowIcon<'_>,
    title: &str,
    subtitle: &str,
    end: impl FnOnce(&mut Ui),
) {
    const SIDE: f32 = 40.0;
    const END_WIDTH: f32 = 64.0;
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), SIDE), Sense::hover());
    let painter = ui.painter();
    let colors = palette(ui);
    let tile = rect.with_max_x(rect.left() + SIDE);
    painter.rect_filled(tile, theme::CORNER + 1.0, colors.raised);
    icon.paint(ui, tile.shrink(8.0), colors.strong);
    let left = tile.right() + 10.0;
    let room = rect.width() - SIDE - 10.0 - END_WIDTH;
    let lines = [
        (title, fonts::strong(16.0), colors.strong, 11.0),
        (subtitle, widgets::body_font(), colors.dim, 30.0),
    ];
    for (text, font, color, y) in lines {
        let shown = widgets::layout_line(painter, text, font, room);
        let text_pos = egui::pos2(left, rect.top() + y);
        widgets::paint_line(painter, text_pos, egui::Align2::LEFT_CENTER, shown, color);
    }
    let from_right = egui::Layout::right_to_left(egui::Align::Center);
    end(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect).layout(from_right)));
}

/// Shows the first few distinct problems. Returns the place of one that was clicked.
pub fn problems_ui<'a>(
    ui: &mut Ui,
    problems: impl Iterator<Item = &'a Problem>,
    max: usize,
) -> Option<Place> {
    ui.spacing_mut().item_spacing.y = 1.0;
    let mut seen = std::collections::HashSet::<&str>::new();
    let mut clicked = None;
    for problem in problems.filter(|problem| seen.insert(&problem.message)).take(max) {
        let tone = if problem.is_error() { palette(ui).bad } else { palette(ui).warning };
        let frame = egui::Frame::new().fill(tone.fill).inner_margin(egui::Margin::symmetric(12, 6));
        let shown = frame.show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.label(RichText::new(capitalized(&problem.message)).color(tone.text));
            ui.label(RichText::new(capitalized(&problem.fix)).small());
        });
        let id = ui.id().with(&problem.message);
        let name = format!("Go to the field: {}", problem.message);
        let button =
            widgets::as_button(ui.interact(shown.response.rect, id, Sense::click()), &name, false);
        if button.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
            clicked = Some(problem.place.clone());
        }
    }
    clicked
}

pub fn notes_ui(ui: &mut Ui, notes: &mut String) {
    section(ui, "notes", "Notes", |ui| {
        widgets::field_flow(ui, "notes", "Notes", |ui| {
            widgets::paragraph_ui(ui, notes, "For designers. Notes are not exported.")
        });
    });
}

pub fn uses_ui(ui: &mut Ui, workspace: &mut Workspace, asset: &AssetRef) {
    /// A template may have thousands of uses, and a row for each would slow every frame.
    const MAX_USES: usize = 30;

    let users = workspace.document.uses().users_of(asset);
    let count = users.len();
    let uses: Vec<Source> = users.take(MAX_USES).cloned().collect();
    section(ui, NO_FIELD, "Used by", |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        if uses.is_empty() {
            ui.weak("Nothing refers to it.");
        }
        for source in uses {
            let (glyph, kind) = match &source {
                Source::Asset(user) => (widgets::asset_glyph(user.kind), user.kind.label()),
                _ => (glyphs::GEAR_SIX, ""),
            };
            let title = workspace.document.project().title_of(&source);
            let icon = RowIcon::Glyph(glyph);
            let row = ListRow { suffix: RowSuffix::Text(kind), ..ListRow::new(icon, &title) };
            if row.show(ui, &format!("Used by {kind} {title}")).clicked() {
                workspace.open(source);
            }
        }
        if count > MAX_USES {
            ui.weak(format!("And {} more.", count - MAX_USES));
        }
    });
}

/// Shows the page of a file that could not be read, with the line that has the error.
pub fn broken_file_page(ui: &mut Ui, workspace: &mut Workspace, source: &Source) {
    let path = workspace.document.project().path_of(source);
    let is_stray = matches!(source, Source::Stray(_));
    let subtitle = if is_stray { "This file is not read" } else { "This file could not be read" };
    header_ui(ui, RowIcon::Glyph(glyphs::FILE_X), &path, subtitle, |_| ());
    let problem = workspace.document.project().broken_files.get(source);
    if is_stray && let Some(problem) = problem {
        ui.label(format!("{}.", capitalized(&problem.message)));
        ui.add_space(theme::GAP);
        ui.weak("Rename, move or remove it in your file manager. The editor follows at once.");
        return;
    }
    if let Some((problem, folder)) = problem.zip(workspace.document.folder()) {
        let (line, column, text) = line_and_column(folder, &problem.place);
        ui.label(format!("Line {line}, column {column}:"));
        ui.label(RichText::new(text.trim().chars().take(300).collect::<String>()).monospace());
    }
    ui.add_space(theme::GAP);
    ui.weak("It is left untouched. Repair it in a text editor, then reload.");
    if widgets::button(ui, glyphs::ARROW_CLOCKWISE, "Reload the project").clicked() {
        workspace.requests.push(Request::Action(UiAction::Reload));
    }
}

/// Returns the 1-based line and column of a place in the file as it was read, and the line's text.
fn line_and_column(folder: &Folder, place: &Place) -> (usize, usize, String) {
    let text = &*folder.text(&place.source);
    let offset = match place.steps[..] {
        [Step::Offset(offset)] => text.floor_char_boundary(offset),
        _ => Tokens::new(text).locate(&place.steps).start,
    };
    let (number, line) = line_at(text, offset);
    (number, text[line.start..offset].chars().count() + 1, text[line].to_owned())
}
