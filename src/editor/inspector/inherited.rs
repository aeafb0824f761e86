//! Rows for the fields that a command inherits.

use egui::{RichText, Ui};

use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, glyphs};
use crate::model::{AssetKind, Command, CommandId, FlatCommand};
use crate::project::{self, Project};

/// A command's ancestors, and what they hand down.
pub struct Heritage<'a> {
    project: &'a Project,
    ancestors: Vec<(&'a CommandId, &'a Command)>,
    pub flat: FlatCommand,
}

/// Where a field's value comes from.
pub struct Origin {
    pub is_own: bool,
    /// The nearest ancestor that sets it.
    pub from: Option<String>,
}

impl<'a> Heritage<'a> {
    pub fn of(project: &'a Project, id: &str) -> Self {
        let ancestors: Vec<_> = project::ancestry(project, id).into_iter().skip(1).collect();
        Self { project, flat: project::flatten(&ancestors).handed_down(), ancestors }
    }

    /// The title of the nearest ancestor that `sets` a field.
    pub fn source(&self, sets: impl Fn(&Command) -> bool) -> Option<String> {
        let (id, _) = self.ancestors.iter().find(|(_, ancestor)| sets(ancestor))?;
        Some(self.project.title(&AssetKind::Command.with_id(id)))
    }
}

impl Origin {
    /// A row in which an inherited value is dim and names its source, and an override has a mark
    /// and a button. Says whether that button, which reverts it, was clicked.
    pub fn row(&self, ui: &mut Ui, label: &str, help: &str, content: impl FnOnce(&mut Ui)) -> bool {
        const WIDEST_SOURCE: f32 = 64.0;
        let from = self.from.as_deref().filter(|_| !self.is_own);
        let source =
            from.map(|from| widgets::line(ui.painter(), from, widgets::small(), WIDEST_SOURCE));
        let end_width = source.as_ref().map_or(theme::ROW, |source| source.size().x + 4.0);
        let mut is_reverted = false;
        let dimmed = |ui: &mut Ui| {
            // By color, since less opacity would leave too little contrast.
            if from.is_some() {
                let (dim, widgets) = (palette(ui).dim, &mut ui.visuals_mut().widgets);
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
                    .from
                    .as_ref()
                    .map_or("its default".to_owned(), |from| format!("what {from} has"));
                let button = widgets::tinted_icon_button(
                    ui,
                    glyphs::ARROW_U_UP_LEFT,
                    &format!("Revert {label}"),
                    palette(ui).dim,
                );
                is_reverted = button.on_hover_text(format!("Revert to {to}")).clicked();
            }
            None => {}
        };
        let rect = widgets::row_with_end(ui, label, help, end_width, dimmed, end).response.rect;
        if self.is_own {
            let span = rect.y_range().expand(ui.spacing().item_spacing.y / 2.0);
            ui.painter().vline(
                ui.clip_rect().left() + 1.0,
                span,
                egui::Stroke::new(2.0, palette(ui).accent.text),
            );
        }
        is_reverted
    }

    /// A row for a field that is inherited whole. Changing an inherited value overrides it.
    pub fn field<T: Clone + PartialEq>(
        &self,
        ui: &mut Ui,
        (label, help): (&str, &str),
        own: &mut Option<T>,
        inherited: &T,
        content: impl FnOnce(&mut Ui, &mut T),
    ) {
        if self.row(ui, label, help, |ui| overriding(own, inherited, |value| content(ui, value))) {
            *own = None;
        }
    }
}

/// Lets `change` edit the value that holds, and makes the result the command's own if it differs.
pub fn overriding<T: Clone + PartialEq>(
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
