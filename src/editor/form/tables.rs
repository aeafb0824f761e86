//! Tables of named values: variables, parameters, attributes and the like.

use adjutant_core::model::{Choice, Expr, Real, Table, Type, id_to_title, unique_name};
use egui::Ui;

use super::{Form, USES_WIDTH, name_items, type_in};
use crate::editor::theme;
use crate::editor::widgets::{self, FieldPath, Item, glyphs, row};

/// The old and the new name of an entry. The table already has the new one.
pub struct Renamed(pub String, pub String);

impl Form<'_> {
    /// Edits a table whose keys the designer chooses. `value` draws what follows the name.
    pub fn entries_ui<V>(
        &mut self,
        ui: &mut Ui,
        field: &str,
        noun: &str,
        table: &mut Table<V>,
        mut value: impl FnMut(&mut Self, &mut Ui, &str, &mut V),
    ) -> Option<Renamed> {
        let names: Vec<String> = table.keys().cloned().collect();
        let (mut renamed, mut removed) = (None, None);
        for (index, (name, entry)) in table.iter_mut().enumerate() {
            let entry_ui = |ui: &mut Ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                let validate = |new: &str| {
                    let clashes = |owner| self.project.value_name_clashes(owner, name, new);
                    let is_taken = names.iter().any(|name| name == new)
                        || self.owner.as_ref().is_some_and(clashes);
                    is_taken.then_some("That name is taken")
                };
                let width = widgets::LABEL_WIDTH - 4.0;
                let name_ui = |ui: &mut Ui| widgets::name_ui(ui, name, width, validate);
                let new = ui.allocate_ui(egui::vec2(width, theme::ROW), |ui| {
                    widgets::flow(ui, &format!("Name of {noun} {}", index + 1), name_ui)
                });
                renamed = renamed.take().or(new.inner.map(|new| Renamed(name.clone(), new)));
                let room = ui.available_rect_before_wrap();
                let kind = self.declaration_kind;
                let content =
                    |ui: &mut Ui| widgets::flow(ui, name, |ui| value(self, ui, name, entry));
                // A value's caret overhangs, and must not reach the button that removes it.
                let end_width = kind.map_or(theme::ROW, |_| USES_WIDTH) + widgets::CARET_WIDTH;
                widgets::with_end(ui, end_width, content, |_| ());
                let remove = format!("Remove {name}");
                let is_removed = widgets::end_ui(ui, room, |ui| match kind {
                    Some(kind) => self.uses_and_remove_ui(ui, kind, name),
                    None => widgets::icon_button(ui, glyphs::TRASH, &remove).clicked(),
                });
                removed = removed.or(is_removed.then_some(index));
            };
            let path = FieldPath::Key(field, name);
            ui.push_id((noun, index), |ui| {
                widgets::field_scope(ui, path, name, |ui| ui.horizontal_top(entry_ui))
            });
        }
        if let Some(Renamed(old, new)) = &renamed {
            table.rename(old, new);
        }
        if let Some(index) = removed {
            table.shift_remove_index(index);
        }
        renamed
    }

    /// Edits a table of expressions, each of which takes its type from its value.
    pub fn values_ui(
        &mut self,
        ui: &mut Ui,
        field: &str,
        noun: &str,
        table: &mut Table<Expr>,
    ) -> Option<Renamed> {
        self.can_change_type = true;
        let renamed = self.entries_ui(ui, field, noun, table, |form, ui, _, value| {
            form.typed_value_ui(ui, value)
        });
        self.can_change_type = false;
        if let Some(ty) = pick_type(ui, noun) {
            let is_taken =
                |it: &str| table.contains_key(it) || type_in(&self.variables, it).is_some();
            let name = unique_name(&ty.label().replace(' ', "_"), '_', is_taken);
            widgets::request_field_focus(ui.ctx(), FieldPath::Key(field, &name));
            table.insert(name, self.default_constant(ty));
        }
        renamed
    }

    /// Edits an `attributes` table. A new entry starts at the attribute's default.
    pub fn attributes_ui(&mut self, ui: &mut Ui, table: &mut Table<Real>) {
        numbers_ui(ui, "attributes", table);
        self.set_attribute_ui(ui, table);
    }

    /// Shows the button that adds an entry to an `attributes` table, or a new attribute to the project.
    pub fn set_attribute_ui(&mut self, ui: &mut Ui, table: &mut Table<Real>) {
        let add = widgets::add_button(ui, "Set an attribute");
        if let Some(name) = self.pick_attribute(&add, |name| !table.contains_key(name)) {
            let default = self.project.settings.attributes.get(&name).copied();
            widgets::request_field_focus(ui.ctx(), FieldPath::Key("attributes", &name));
            table.insert(name, default.unwrap_or_default());
        }
    }

    pub fn preferences_ui(&self, ui: &mut Ui, table: &mut Table<Real>) {
        numbers_ui(ui, "preferences", table);
        let task_types = self.project.task_types.keys().map(ToString::to_string);
        let unset: Vec<String> = task_types.filter(|name| !table.contains_key(name)).collect();
        if !unset.is_empty() {
            let add = widgets::add_button(ui, "Set a preference");
            table.extend(widgets::pick(&add, || name_items(&unset)).map(|name| (name, Real::ONE)));
        }
    }
}

fn numbers_ui(ui: &mut Ui, field: &str, table: &mut Table<Real>) {
    table.retain(|name, number| {
        row(ui, FieldPath::Key(field, name), name, "", |ui| {
            widgets::number_ui(ui, number, "");
            !widgets::icon_button(ui, glyphs::X, &format!("Remove {name}")).clicked()
        })
    });
}

/// Shows a button that adds a `noun`, and returns the type that was picked for it.
pub fn pick_type(ui: &mut Ui, noun: &str) -> Option<Type> {
    let add = widgets::add_button(ui, &format!("Add {noun}"));
    widgets::pick(&add, type_items)
}

pub fn type_items() -> Vec<Item<Type>> {
    Type::DECLARABLE.map(|ty| Item::new(id_to_title(ty.label()), ty).help(ty.help())).into()
}
