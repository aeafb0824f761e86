//! Rows for the fields that a command inherits.

use adjutant_core::model::{AssetKind, Command, CommandId, FlatCommand};
use adjutant_project::Project;
use egui::{RichText, Ui};

use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, FieldPath, glyphs};

/// A command's ancestors, and the values that it inherits from them.
pub struct Ancestry<'a> {
    project: &'a Project,
    ancestors: Vec<(&'a CommandId, &'a Command)>,
    pub inherited: FlatCommand,
}

pub struct FieldOrigin {
    pub is_own: bool,
    /// This is the title of the nearest ancestor that sets the field.
    pub ancestor: Option<String>,
}

impl<'a> Ancestry<'a> {
    pub fn of(project: &'a Project, id: &str) -> Self {
        let ancestors: Vec<_> =
            adjutant_project::ancestry(project, id).into_iter().skip(1).collect();
        Self {
            project,
            inherited: adjutant_project::flatten(&ancestors).into_inherited(),
            ancestors,
        }
    }

    /// Returns the title of the nearest ancestor that `sets` a field.
    pub fn nearest_setter(&self, sets: impl Fn(&Command) -> bool) -> Option<String> {
        let (id, _) = self.ancestors.iter().find(|(_, ancestor)| sets(ancestor))?;
        Some(self.project.title(&AssetKind::Command.with_id(id)))
    }
}

impl FieldOrigin {
    /// Shows a row. An inherited value is dim and names its source, and an override has a bar and a
    /// revert button. Returns whether that button was clicked.
    pub fn row(
        &self,
        ui: &mut Ui,
        field: FieldPath<'_>,
        label: &str,
        help: &str,
        content: impl FnOnce(&mut Ui),
    ) -> bool {
        const WIDEST_SOURCE: f32 = 64.0;
        let from = self.ancestor.as_deref().filter(|_| !self.is_own);
        let source = from.map(|from| {
            widgets::layout_line(ui.painter(), from, widgets::small_font(), WIDEST_SOURCE)
        });
        let end_width = source.as_ref().map_or(theme::ROW, |source| source.size().x + 4.0);
        let mut is_reverted = false;
        let dimmed = |ui: &mut Ui| {
            // Dim by color, since lower opacity would leave too little contrast.
            if from.is_some() {
                let dim = palette(ui).dim;
                let widgets = &mut ui.visuals_mut().widgets;
                (widgets.noninteractive.fg_stroke.color, widgets.inactive.fg_stroke.color) =
                    (dim, dim);
            }
            content(ui);
        };
        let end = |ui: &mut Ui| match from {
            Some(from) => {
                let label = egui::Label::new(RichText::new(from).small().weak()).truncate();
                ui.add(label).on_hover_text(format!("Inherited from {from}"));
            }
            None if self.is_own => {
                let to = self
                    .ancestor
                    .as_ref()
                    .map_or("its default".to_owned(), |from| format!("what {from} has"));
                let name = format!("Revert {label}");
                let button = widgets::tinted_icon_button(
                    ui,
                    glyphs::ARROW_U_UP_LEFT,
                    &name,
                    palette(ui).dim,
                );
                is_reverted = button.on_hover_text(format!("Revert to {to}")).clicked();
            }
            None => {}
        };
        let rect =
            widgets::row_with_end(ui, field, label, help, end_width, dimmed, end).response.rect;
        if self.is_own {
            let span = rect.y_range().expand(ui.spacing().item_spacing.y / 2.0);
            let stroke = egui::Stroke::new(2.0, palette(ui).accent.text);
            ui.painter().vline(ui.clip_rect().left() + 1.0, span, stroke);
        }
        is_reverted
    }

    /// Shows the row of a field that is inherited as a whole. Editing the value overrides it.
    pub fn field<T: Clone + PartialEq>(
        &self,
        ui: &mut Ui,
        field: FieldPath<'_>,
        (label, help): (&str, &str),
        own: &mut Option<T>,
        inherited: &T,
        content: impl FnOnce(&mut Ui, &mut T),
    ) {
        let edit = |ui: &mut Ui| edit_override(own, inherited, |value| content(ui, value));
        if self.row(ui, field, label, help, edit) {
            *own = None;
        }
    }
}

/// Lets `change` edit the effective value, and stores the result as an override if it differs.
pub fn edit_override<T: Clone + PartialEq>(
    own: &mut Option<T>,
    inherited: &T,
    change: impl FnOnce(&mut T),
) {
    let current = own.as_ref().unwrap_or(inherited);
    let mut value = current.clone();
    change(&mut value);
    if value != *current {
        *own = Some(value);
    }
}
