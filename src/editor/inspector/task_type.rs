//! The page of a task type.

use egui::Ui;

use super::{Page, notes_ui};
use crate::editor::widgets;
use crate::model::{AssetKind, TaskType};

pub fn task_type_ui(ui: &mut Ui, page: Page<'_, '_>, task_type: &mut TaskType) {
    page.start(ui, |_| ());
    widgets::section(ui, "Task type", |ui| {
        widgets::row(ui, "Name", "", |ui| widgets::text_ui(ui, &mut task_type.name, ""));
        widgets::row(
            ui,
            "Weight",
            "The first factor of type × object × preference × position.",
            |ui| {
                widgets::bounded_number_ui(ui, &mut task_type.weight, 0.0, "");
            },
        );
        widgets::row(
            ui,
            "Command",
            "It carries a task out, with the object as its target.",
            |ui| {
                page.form.asset_ui(ui, AssetKind::Command, &mut task_type.command.0);
            },
        );
    });
    notes_ui(ui, &mut task_type.notes);
}
