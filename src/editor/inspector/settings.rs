//! The page of the project's settings.

use egui::{DragValue, Ui};

use super::{Wishes, notes_ui};
use crate::editor::form::{Form, Renamed, name_choice_ui};
use crate::editor::widgets;
use crate::model::{AssetKind, Real, Settings, free_name, limits};
use crate::project::Declared;

pub fn settings_ui(ui: &mut Ui, form: &mut Form<'_>, wishes: &mut Wishes, settings: &mut Settings) {
    widgets::section(ui, "Project", |ui| {
        widgets::row(ui, "Name", "", |ui| widgets::text_ui(ui, &mut settings.name, ""));
        widgets::row(ui, "Tick rate", "How often orders and brains run.", |ui| {
            let field =
                DragValue::new(&mut settings.ticks_per_second).range(1..=limits::TICKS_PER_SECOND);
            widgets::named(
                ui.add(field.clamp_existing_to_range(false).suffix(" a second")),
                "Tick rate",
            );
        });
        widgets::row(ui, "Opens with", "The scenario that the editor plays first.", |ui| {
            form.optional_asset_ui(
                ui,
                AssetKind::Scenario,
                &mut settings.opens_with,
                "The first scenario",
            );
        });
        widgets::row(
            ui,
            "Refusals",
            "Otherwise a unit that refuses an issued order has already dropped its work.",
            |ui| {
                widgets::switch_ui(
                    ui,
                    &mut settings.check_before_cancel,
                    "Check before cancelling",
                );
            },
        );
    });
    widgets::section(ui, "Colony", |ui| super::colony::settings_ui(ui, form, &mut settings.colony));
    widgets::section(ui, "Attributes", |ui| {
        ui.weak("Every number that an actor may have, with its default.");
        form.declares = Some(Declared::Attribute);
        let renamed =
            form.entries_ui(ui, "attribute", &mut settings.attributes, |_, ui, _, value| {
                _ = widgets::number_ui(ui, value, "")
            });
        if let Some(Renamed(old, new)) = renamed {
            wishes.also = Some(Box::new(move |project| project.rename_attribute(&old, &new)));
        }
        if widgets::add_button(ui, "Add attribute").clicked() {
            let name = free_name("attribute", '_', |name| settings.attributes.contains_key(name));
            settings.attributes.insert(name, Real::ZERO);
        }
        let names = form.attribute_names();
        widgets::row(ui, "Speed is", "The attribute for speed, in tiles a second.", |ui| {
            name_choice_ui(ui, &mut settings.speed_attribute, &names);
        });
        widgets::row(
            ui,
            "Health is",
            "The map draws it as a bar. Damage and Heal change it.",
            |ui| {
                name_choice_ui(ui, &mut settings.health_attribute, &names);
            },
        );
    });
    widgets::section(ui, "Blackboard", |ui| {
        ui.weak(
            "What each actor can remember from one order to the next, and share with its brain.",
        );
        form.declares = Some(Declared::Entry);
        if let Some(Renamed(old, new)) = form.values_ui(ui, "entry", &mut settings.blackboard) {
            wishes.also = Some(Box::new(move |project| project.rename_entry(&old, &new)));
        }
    });
    notes_ui(ui, &mut settings.notes);
}
