//! The pages of the project's settings and of its tags.

use egui::{DragValue, Ui};

use super::{Wishes, notes_ui};
use crate::editor::form::{Form, Renamed};
use crate::editor::theme;
use crate::editor::widgets::{self, glyphs};
use crate::model::{AssetKind, Real, Settings, Tag, TagDeclaration, free_name, limits};

pub fn settings_ui(ui: &mut Ui, form: &mut Form<'_>, wishes: &mut Wishes, settings: &mut Settings) {
    widgets::section(ui, "Project", |ui| {
        widgets::row(ui, "Name", "", |ui| widgets::text_ui(ui, &mut settings.name, ""));
        widgets::row(ui, "Tick rate", "Times are rounded to the nearest tick.", |ui| {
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
        ui.weak("Every number that an actor may have, with its default. The sandbox walks by speed, and shows health.");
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
    });
    widgets::section(ui, "Blackboard", |ui| {
        ui.weak(
            "What each actor can remember from one order to the next, and share with its brain.",
        );
        if let Some(Renamed(old, new)) = form.values_ui(ui, "entry", &mut settings.blackboard) {
            wishes.also = Some(Box::new(move |project| project.rename_entry(&old, &new)));
        }
    });
    notes_ui(ui, &mut settings.notes);
}

pub fn tags_ui(ui: &mut Ui, form: &Form<'_>, wishes: &mut Wishes, tags: &mut Vec<TagDeclaration>) {
    ui.add_space(theme::GAP);
    let mut removed = None;
    for (index, tag) in tags.iter_mut().enumerate() {
        let own = tag.name.folded();
        let fault = |new: &str| {
            let is_taken = new.to_lowercase() != own && form.pack.tag(new).is_some();
            Tag::from(new).fault().or(is_taken.then_some("That tag exists already"))
        };
        let name = format!("Remove {}", tag.name);
        let fields = |ui: &mut Ui| {
            widgets::flow(ui, &format!("Tag {}", index + 1), |ui| {
                let width = ui.available_size_before_wrap().x / 2.0;
                if let Some(new) = widgets::name_ui(ui, &tag.name.0, width, fault) {
                    let (old, new) = (tag.name.clone(), Tag(new));
                    wishes.also = Some(Box::new(move |project| project.rename_tag(&old, &new)));
                }
                widgets::named(
                    widgets::paragraph_ui(ui, &mut tag.description, "Description"),
                    &format!("Description of tag {}", index + 1),
                );
            });
        };
        widgets::with_end(ui, theme::ROW, fields, |ui| {
            removed =
                removed.or(widgets::icon_button(ui, glyphs::X, &name).clicked().then_some(index))
        });
    }
    if let Some(index) = removed {
        tags.remove(index);
    }
    if widgets::add_button(ui, "Add tag").clicked() {
        let name = Tag(free_name("Status.New", '_', |name| form.pack.tag(name).is_some()));
        tags.push(TagDeclaration { name, description: String::new() });
    }
}
