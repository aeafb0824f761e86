//! Tables of named values: variables, parameters, attributes and the like.

use egui::Ui;

use super::{Form, USES_WIDTH, name_items};
use crate::editor::theme;
use crate::editor::widgets::{self, Item, glyphs};
use crate::model::{Choice, Expr, Real, Table, Type, free_name, in_words};

/// An entry's old name and its new one. The table has the new one already.
pub struct Renamed(pub String, pub String);

impl Form<'_> {
    /// Entries whose names the designer chooses. `value` draws what follows the name.
    pub fn entries_ui<V>(
        &mut self,
        ui: &mut Ui,
        noun: &str,
        table: &mut Table<V>,
        mut value: impl FnMut(&mut Self, &mut Ui, &str, &mut V),
    ) -> Option<Renamed> {
        let names: Vec<String> = table.keys().cloned().collect();
        let (mut renamed, mut removed) = (None, None);
        for (index, (name, entry)) in table.iter_mut().enumerate() {
            let row = |ui: &mut Ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                let fault = |new: &str| {
                    let clashes = |owner| self.project.value_name_clashes(owner, name, new);
                    let is_taken = names.iter().any(|name| name == new)
                        || self.owner.as_ref().is_some_and(clashes);
                    is_taken.then_some("That name is taken")
                };
                let width = widgets::LABEL_WIDTH - 4.0;
                let field = |ui: &mut Ui| widgets::name_ui(ui, name, width, fault);
                let new = ui.allocate_ui(egui::vec2(width, theme::ROW), |ui| {
                    widgets::flow(ui, &format!("Name of {noun} {}", index + 1), field)
                });
                renamed = renamed.take().or(new.inner.map(|new| Renamed(name.clone(), new)));
                let (room, declares) = (ui.available_rect_before_wrap(), self.declares);
                let content =
                    |ui: &mut Ui| widgets::flow(ui, name, |ui| value(self, ui, name, entry));
                widgets::with_end(ui, declares.map_or(theme::ROW, |_| USES_WIDTH), content, |_| ());
                let is_removed = widgets::end_ui(ui, room, |ui| match declares {
                    Some(declared) => self.uses_and_remove_ui(ui, declared, name),
                    None => {
                        widgets::icon_button(ui, glyphs::TRASH, &format!("Remove {name}")).clicked()
                    }
                });
                removed = removed.or(is_removed.then_some(index));
            };
            ui.push_id((noun, index), |ui| ui.horizontal_top(row));
        }
        if let Some(Renamed(old, new)) = &renamed {
            table.rename(old, new);
        }
        if let Some(index) = removed {
            table.shift_remove_index(index);
        }
        renamed
    }

    /// Entries that each take their type from their value.
    pub fn values_ui(
        &mut self,
        ui: &mut Ui,
        noun: &str,
        table: &mut Table<Expr>,
    ) -> Option<Renamed> {
        self.sets_type = true;
        let renamed =
            self.entries_ui(ui, noun, table, |form, ui, _, value| form.typed_value_ui(ui, value));
        self.sets_type = false;
        if let Some(of) = pick_type(ui, noun) {
            let is_taken = |name: &str| {
                table.contains_key(name) || self.variables.iter().any(|(held, _)| held == name)
            };
            let name = free_name(&of.label().replace(' ', "_"), '_', is_taken);
            table.insert(name, self.constant(of));
            widgets::ask_for_keyboard(ui.ctx(), &format!("Name of {noun} {}", table.len()));
        }
        renamed
    }

    /// A value that keeps the type that it has.
    pub fn typed_value_ui(&mut self, ui: &mut Ui, value: &mut Expr) {
        let wanted = self.type_of(value);
        self.expr_ui(ui, value, wanted);
    }

    /// A number for some attributes, each of which starts at `initial` or else at its default.
    pub fn attribute_numbers_ui(
        &mut self,
        ui: &mut Ui,
        add: &str,
        table: &mut Table<Real>,
        initial: Option<Real>,
    ) {
        numbers_ui(ui, table);
        let add = widgets::add_button(ui, add);
        if let Some(name) = self.pick_attribute(&add, |name| !table.contains_key(name)) {
            let default = self.project.settings.attributes.get(&name).copied();
            widgets::ask_for_keyboard(ui.ctx(), &name);
            table.insert(name, initial.or(default).unwrap_or_default());
        }
    }

    pub fn attributes_ui(&mut self, ui: &mut Ui, table: &mut Table<Real>) {
        self.attribute_numbers_ui(ui, "Set an attribute", table, None);
    }

    pub fn preferences_ui(&self, ui: &mut Ui, table: &mut Table<Real>) {
        numbers_ui(ui, table);
        let task_types = self.project.task_types.keys().map(ToString::to_string);
        let unset: Vec<String> = task_types.filter(|name| !table.contains_key(name)).collect();
        if !unset.is_empty() {
            let add = widgets::add_button(ui, "Set a preference");
            table.extend(widgets::pick(&add, || name_items(&unset)).map(|name| (name, Real::ONE)));
        }
    }
}

fn numbers_ui(ui: &mut Ui, table: &mut Table<Real>) {
    table.retain(|name, number| {
        widgets::row(ui, name, "", |ui| {
            widgets::number_ui(ui, number, "");
            !widgets::icon_button(ui, glyphs::X, &format!("Remove {name}")).clicked()
        })
    });
}

/// A button that adds a `noun`, and asks for its type.
pub fn pick_type(ui: &mut Ui, noun: &str) -> Option<Type> {
    let add = widgets::add_button(ui, &format!("Add {noun}"));
    widgets::pick(&add, type_items)
}

/// The types that a designer can declare.
pub fn type_items() -> Vec<Item<Type>> {
    Type::DECLARABLE.map(|of| Item::new(in_words(of.label()), of).help(of.help())).into()
}
