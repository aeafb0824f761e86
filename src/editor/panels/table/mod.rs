//! The Table panel: all of a project's numbers, as in a spreadsheet.

mod entry;
mod grid;
mod keys;
mod selection;
mod view;

use adjutant_core::model::{Source, pluralize};
use adjutant_project::sheet::{CellEdit, DecimalMark, Sheet, Subject};
use egui::{Align, Layout, Margin, Ui};

use crate::editor::theme::palette;
use crate::editor::widgets::{self, Item, glyphs};
use crate::editor::workspace::{Prompt, Request, UiAction, Workspace};
use grid::GridAction;
use selection::Selection;
use view::{Query, TableView};

const FILTER_WIDTH: f32 = 110.0;

#[derive(Default)]
pub struct TablePanel {
    query: Query,
    view: TableView,
    selection: Selection,
    /// The text that is being typed into the cell at the cursor.
    typed: Option<String>,
    /// Why the last entry or paste was refused.
    error: Option<String>,
    wants_cursor_in_view: bool,
}

impl TablePanel {
    pub fn show(&mut self, subject: Subject) {
        self.query = Query { subject, ..Query::default() };
    }

    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let margin = egui::Frame::new().inner_margin(Margin::symmetric(8, 4));
        margin.show(ui, |ui| ui.horizontal(|ui| self.toolbar_ui(ui, workspace)));
        if self.view.update(&workspace.document, &self.query) {
            (self.selection, self.typed, self.error) = Default::default();
        }
        let room = ui.available_rect_before_wrap();
        let (body, footer) = room.split_top_bottom_at_y(room.bottom() - 22.0);
        if self.view.last_cell().is_none() {
            return widgets::hint_ui(ui, self.query.empty_hint());
        }
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(body));
        match self.grid_ui(ui, workspace) {
            Some(GridAction::Sort(by)) => self.query.toggle_sort(by),
            Some(GridAction::Open(row)) => {
                workspace.open(row.asset().map_or(Source::Settings, Source::Asset))
            }
            None => {}
        }
        let help = "Type a number, or *1.1, /2, +=5 or -=5, for all selected cells. Delete makes them inherit.";
        let (text, color) =
            self.error.as_deref().map_or((help, palette(ui).dim), |it| (it, palette(ui).bad.text));
        let mut footer =
            ui.new_child(egui::UiBuilder::new().max_rect(footer.shrink2(egui::vec2(8.0, 3.0))));
        footer.add(egui::Label::new(egui::RichText::new(text).small().color(color)).truncate());
    }

    fn toolbar_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let subject = self.query.subject;
        widgets::choice_ui(ui, &mut self.query.subject);
        if self.query.subject != subject {
            self.show(self.query.subject);
        }
        for (text, name) in
            [(&mut self.query.rows, "Filter rows"), (&mut self.query.columns, "Filter columns")]
        {
            widgets::named(widgets::sized_text_ui(ui, text, name, FILTER_WIDTH), name);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let import = widgets::flat_button(ui, glyphs::DOWNLOAD_SIMPLE, "Import CSV…");
            if import.on_hover_text("You see what would change first.").clicked() {
                workspace.requests.push(Request::Action(UiAction::Import));
            }
            let items = || {
                vec![
                    Item::new("With decimal points: 2.5", DecimalMark::Point)
                        .help("Commas separate the cells."),
                    Item::new("With decimal commas: 2,5", DecimalMark::Comma)
                        .help("Semicolons separate the cells."),
                ]
            };
            if let Some(mark) =
                widgets::pick(&widgets::flat_button(ui, glyphs::EXPORT, "Save CSV…"), items)
            {
                let project = workspace.document.project();
                let name = if subject == Subject::Kinds { "kinds" } else { "commands" };
                workspace.prompt(Prompt::CsvFile(
                    name,
                    Sheet::of(project, subject).to_csv(project, mark),
                ));
            }
        });
    }

    /// Makes the edits as one undo step, or shows why there are none. Returns whether they were made.
    fn apply(&mut self, workspace: &mut Workspace, edits: Result<Vec<CellEdit>, String>) -> bool {
        self.error = edits.as_ref().err().cloned();
        let Ok(edits) = edits else { return false };
        let label = format!("Edit {}", pluralize(edits.len(), "cell"));
        workspace.document.edit(&label, |project| project.set_cells(edits));
        true
    }
}
