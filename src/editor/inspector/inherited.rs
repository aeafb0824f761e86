//! Rows for the fields that a command inherits.

use adjutant_core::model::{AssetKind, Command, CommandId, FlatCommand};
use adjutant_project::{Project, ancestry, flatten};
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
        let ancestors: Vec<_> = ancestry(project, id).into_iter().skip(1).collect();
        Self { project, inherited: flatten(&ancestors).into_inherited(), ancestors }
    }

    /// Returns where a field of `command` comes from, given a test of whether a command `sets` it.
    pub fn origin(&self, command: &Command, sets: impl Fn(&Command) -> bool) -> FieldOrigin {
        let setter = self.ancestors.iter().find(|(_, ancestor)| sets(ancestor));
        let ancestor = setter.map(|(id, _)| self.project.title(&AssetKind::Command.with_id(id)));
        FieldOrigin { is_own: sets(command), ancestor }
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
        const MAX_SOURCE_WIDTH: f32 = 64.0;
        let source = self.ancestor.as_deref().filter(|_| !self.is_own);
        let lay_out = |text| {
            widgets::layout_line(ui.painter(), text, widgets::small_font(), MAX_SOURCE_WIDTH)
        };
        let end_width = source.map_or(theme::ROW, |source| lay_out(source).size().x + 4.0);
        let dim = palette(ui).dim;
        let mut is_reverted = false;
        let dimmed = |ui: &mut Ui| {
            // Dim by color, since lower opacity would leave too little contrast.
            if source.is_some() {
                let widgets = &mut ui.visuals_mut().widgets;
                widgets.noninteractive.fg_stroke.color = dim;
                widgets.inactive.fg_stroke.color = dim;
            }
            content(ui);
        };
        let end = |ui: &mut Ui| match source {
            Some(source) => {
                let label = egui::Label::new(RichText::new(source).small().weak()).truncate();
                ui.add(label).on_hover_text(format!("Inherited from {source}"));
            }
            None if self.is_own => {
                let name = format!("Revert {label}");
                let button = widgets::tinted_icon_button(ui, glyphs::ARROW_U_UP_LEFT, &name, dim);
                let help = match &self.ancestor {
                    Some(ancestor) => format!("Revert to what {ancestor} has"),
                    None => "Revert to its default".to_owned(),
                };
                is_reverted = button.on_hover_text(help).clicked();
            }
            None => {}
        };
        let row = widgets::row_with_end(ui, field, label, help, end_width, dimmed, end).response;
        if self.is_own {
            let span = row.rect.y_range().expand(ui.spacing().item_spacing.y / 2.0);
            let stroke = egui::Stroke::new(2.0, palette(ui).accent.text);
            ui.painter().vline(ui.clip_rect().left() + 1.0, span, stroke);
        }
        is_reverted
    }

    /// Shows a row above a list, if any command sets the list. Returns whether it was reverted.
    pub fn list_heading(&self, ui: &mut Ui, field: &str, label: &str, help: &str) -> bool {
        let is_set = self.is_own || self.ancestor.is_some();
        // The scope keeps later ids stable, so no field loses focus when this row appears.
        ui.scope(|ui| is_set && self.row(ui, FieldPath::Exact(field), label, help, |_| ())).inner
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
