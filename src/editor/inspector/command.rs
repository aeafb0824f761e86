//! The page of a command.

#[macro_use]
mod rows;

mod ability;
mod card;
mod execution;
mod requirements;

use adjutant_core::model::{AssetKind, Command};
use egui::Ui;

use super::inherited::{Ancestry, FieldOrigin};
use super::{Page, header_ui, icons, notes_ui};
use crate::editor::form::Renamed;
use crate::editor::preview::Scene;
use crate::editor::widgets::{self, FieldPath, NO_FIELD, RowIcon, glyphs, row, section};

struct CommandPage<'s, 'p, 'a> {
    page: Page<'p, 'a>,
    ancestry: &'s Ancestry<'a>,
    command: &'s mut Command,
}

pub fn command_ui(ui: &mut Ui, page: Page<'_, '_>, command: &mut Command) {
    let ancestry = &Ancestry::of(page.form.project, &page.asset.id);
    page.form.variables = page.form.parameters_of(&page.asset.id);
    page.form.owner = Some(page.asset.clone());
    let mut page = CommandPage { page, ancestry, command };
    page.header_ui(ui);
    section(ui, NO_FIELD, "Button", |ui| page.button_ui(ui));
    // The scope keeps later ids stable, so no field loses focus when this section appears.
    ui.scope(|ui| page.abilities_ui(ui));
    section(ui, "parameters", "Parameters", |ui| page.parameters_ui(ui));
    section(ui, NO_FIELD, "Execution", |ui| page.execution_ui(ui));
    section(ui, "needs", "Requirements", |ui| page.requirements_ui(ui));
    section(ui, "cost", "Cost", |ui| page.cost_ui(ui));
    section(ui, "refuses", "Obedience", |ui| page.obedience_ui(ui));
    section(ui, "on_start|on_end", "Start and end", |ui| page.start_and_end_ui(ui));
    section(ui, NO_FIELD, "Queue and group", |ui| page.queue_ui(ui));
    section(ui, "switches|autocast", "Switch and autocast", |ui| page.switch_and_autocast_ui(ui));
    section(ui, NO_FIELD, "Inheritance", |ui| page.inheritance_ui(ui));
    notes_ui(ui, &mut page.command.notes);
}

impl CommandPage<'_, '_, '_> {
    fn header_ui(&mut self, ui: &mut Ui) {
        let project = self.page.form.project;
        let asset = self.page.asset;
        let subtitle = match (&self.command.parent, self.command.template) {
            (Some(parent), _) => {
                format!("inherits from {}", project.title(&AssetKind::Command.with_id(parent)))
            }
            (None, true) => "a template to inherit from".to_owned(),
            (None, false) => "inherits nothing".to_owned(),
        };
        let icons = self.command.flatten_onto(&self.ancestry.inherited).icons;
        header_ui(ui, RowIcon::Command(project, &icons), &project.title(asset), &subtitle, |ui| {
            let button = |ui: &mut Ui| widgets::button(ui, glyphs::PLAY, "Try");
            let button = ui.add_enabled_ui(!self.command.template, button).inner;
            let button = button.on_hover_text("Give this order in a small ready-made scene");
            if button.on_disabled_hover_text("A template cannot be given").clicked() {
                self.page.effects.scene_to_play =
                    Some(Scene::TryScene(Some(asset.id.as_str().into())));
            }
        });
    }

    fn button_ui(&mut self, ui: &mut Ui) {
        let (command, inherited) = (&mut *self.command, &self.ancestry.inherited);
        // The name and description are not inherited from a template.
        let mut origin = self.ancestry.origin(command, |it| it.name.is_some());
        origin.ancestor.take_if(|_| inherited.template);
        let edit =
            |ui: &mut Ui, name: &mut String| _ = widgets::text_ui(ui, name, "What players read");
        origin.field(ui, "name".into(), ("Name", ""), &mut command.name, &inherited.name, edit);

        let mut origin = self.ancestry.origin(command, |it| it.description.is_some());
        origin.ancestor.take_if(|_| inherited.template);
        let edit = |ui: &mut Ui, text: &mut String| {
            _ = widgets::paragraph_ui(ui, text, "The tooltip. {name} shows a number")
        };
        let (path, own) = ("description".into(), &mut command.description);
        origin.field(ui, path, ("Description", ""), own, &inherited.description, edit);

        let origin = FieldOrigin { is_own: self.command.hotkey.is_some(), ancestor: None };
        let help = "A letter, a digit, or F1 to F12. It is not inherited.";
        let is_cleared = origin.row(ui, "hotkey".into(), "Hotkey", help, |ui| {
            widgets::hotkey_ui(ui, &mut self.command.hotkey);
        });
        self.command.hotkey.take_if(|_| is_cleared);
        icons::icons_ui(ui, &mut self.page, self.ancestry, self.command);
    }

    fn parameters_ui(&mut self, ui: &mut Ui) {
        let form = &mut *self.page.form;
        let inherited = &self.ancestry.inherited.parameters;
        for (name, value) in inherited.iter() {
            let origin = self.ancestry.origin(self.command, |it| it.parameters.contains_key(name));
            let parameters = &mut self.command.parameters;
            let mut own = parameters.get(name).cloned();
            let path = FieldPath::Key("parameters", name);
            origin.field(ui, path, (name, ""), &mut own, value, |ui, value| {
                form.typed_value_ui(ui, value)
            });
            match own {
                Some(own) => parameters.insert(name.clone(), own),
                None => parameters.shift_remove(name),
            };
        }
        let parameters = &mut self.command.parameters;
        let mut before = parameters.clone();
        before.retain(|name, _| !inherited.contains_key(name));
        let mut added = before.clone();
        let renamed = form.values_ui(ui, "parameters", "parameter", &mut added);
        if added != before {
            parameters.retain(|name, _| inherited.contains_key(name));
            parameters.extend(added.drain(..));
        }
        if let Some(Renamed(old, new)) = renamed {
            let owner = self.page.asset.clone();
            self.page.effects.also_edit(move |project| project.rename_value(&owner, &old, &new));
        }
    }

    fn inheritance_ui(&mut self, ui: &mut Ui) {
        let form = &mut *self.page.form;
        let id = self.page.asset.id.as_str();
        row(ui, "parent", "Parent", "It inherits every field that it does not set.", |ui| {
            form.parent_ui(ui, AssetKind::Command, &mut self.command.parent, id);
            if let Some(parent) = &self.command.parent {
                form.go_to_ui(ui, AssetKind::Command, parent);
            }
        });
        row(ui, "template", "Template", "A template cannot be given.", |ui| {
            widgets::switch_ui(ui, &mut self.command.template, "Only for inheriting from");
        });
    }
}
