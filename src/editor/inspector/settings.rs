//! The page of the project's settings.

use adjutant_core::model::{AssetKind, Real, Settings, limits, unique_name};
use adjutant_project::DeclarationKind;
use egui::{DragValue, Ui};

use super::{PageEffects, header_ui, notes_ui};
use crate::editor::form::{Form, Renamed, name_items};
use crate::editor::widgets::{self, NO_FIELD, RowIcon, glyphs, row, section, within};

pub fn settings_ui(
    ui: &mut Ui,
    form: &mut Form<'_>,
    effects: &mut PageEffects,
    settings: &mut Settings,
) {
    header_ui(ui, RowIcon::Glyph(glyphs::GEAR_SIX), "Project settings", "project.ron", |_| ());
    section(ui, NO_FIELD, "Project", |ui| {
        row(ui, "name", "Name", "", |ui| widgets::text_ui(ui, &mut settings.name, ""));
        row(ui, "ticks_per_second", "Tick rate", "How often orders and brains run.", |ui| {
            let field = DragValue::new(&mut settings.ticks_per_second).suffix(" a second");
            let field = field.range(1..=limits::TICKS_PER_SECOND).clamp_existing_to_range(false);
            widgets::named(ui.add(field), "Tick rate");
        });
        row(ui, "opens_with", "Opens with", "The scenario that the editor plays first.", |ui| {
            let scenario = &mut settings.opens_with;
            form.optional_asset_ui(ui, AssetKind::Scenario, scenario, "The first scenario");
        });
        let help =
            "If this is off, a unit cancels its current order even if it then refuses the new one.";
        row(ui, "check_before_cancel", "Refusals", help, |ui| {
            widgets::switch_ui(ui, &mut settings.check_before_cancel, "Check before cancelling");
        });
    });
    section(ui, "colony", "Colony", |ui| {
        within(ui, "colony", |ui| super::colony::settings_ui(ui, form, &mut settings.colony));
    });
    section(ui, "attributes", "Attributes", |ui| {
        ui.weak("Every number that an actor may have, with its default.");
        form.declaration_kind = Some(DeclarationKind::Attribute);
        let table = &mut settings.attributes;
        let renamed = form.entries_ui(ui, "attributes", "attribute", table, |_, ui, _, value| {
            _ = widgets::number_ui(ui, value, "")
        });
        if let Some(Renamed(old, new)) = renamed {
            effects.also_edit(move |project| project.rename_attribute(&old, &new));
        }
        if widgets::add_button(ui, "Add attribute").clicked() {
            let name = unique_name("attribute", '_', |name| settings.attributes.contains_key(name));
            settings.attributes.insert(name, Real::ZERO);
        }
        let names = form.attribute_names();
        let help = "The attribute that sets how fast an actor moves, in tiles a second.";
        row(ui, "speed_attribute", "Speed attribute", help, |ui| {
            name_dropdown_ui(ui, &mut settings.speed_attribute, &names);
        });
        let help = "The attribute that the map draws as a bar, and that Damage and Heal change.";
        row(ui, "health_attribute", "Health attribute", help, |ui| {
            name_dropdown_ui(ui, &mut settings.health_attribute, &names);
        });
    });
    section(ui, "blackboard", "Blackboard", |ui| {
        ui.weak(
            "What each actor can remember from one order to the next, and share with its brain.",
        );
        form.declaration_kind = Some(DeclarationKind::Entry);
        let renamed = form.values_ui(ui, "blackboard", "entry", &mut settings.blackboard);
        if let Some(Renamed(old, new)) = renamed {
            effects.also_edit(move |project| project.rename_blackboard_entry(&old, &new));
        }
    });
    notes_ui(ui, &mut settings.notes);
}

fn name_dropdown_ui(ui: &mut Ui, name: &mut String, names: &[String]) {
    let button = widgets::dropdown(ui, if name.is_empty() { "Choose…" } else { name.as_str() });
    if let Some(picked) = widgets::pick(&button, || name_items(names)) {
        *name = picked;
    }
}
