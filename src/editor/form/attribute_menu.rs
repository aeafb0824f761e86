//! The menu of attributes, which can also declare one, or take a formula.

use adjutant_core::model::{Expr, Type};
use egui::{Response, Ui};

use super::Form;
use crate::editor::widgets::{self, Item, glyphs};

impl Form<'_> {
    pub fn attribute_ui(&mut self, ui: &mut Ui, name: &mut String) {
        if let Some(picked) = self.pick_attribute(&attribute_button(ui, name), |_| true) {
            *name = picked;
        }
    }

    /// Edits the attribute that a value reads. Returns a formula that was typed in its place.
    pub(super) fn read_attribute_ui(&mut self, ui: &mut Ui, name: &mut String) -> Option<String> {
        let button = attribute_button(ui, name);
        let items = |typed: &str| {
            let names = self.attribute_items(typed, |_| true).into_iter().map(|it| it.map(Ok));
            let formula = self
                .is_formula(typed)
                .then(|| Item::new(format!("The formula “{typed}”"), Err(typed.to_owned())).last());
            names.chain(formula).collect()
        };
        widgets::pick_with(&button, true, items)?.map(|it| *name = self.declared(it)).err()
    }

    /// Shows a menu of attributes. Typing an unknown name offers to declare it.
    pub fn pick_attribute(
        &mut self,
        button: &Response,
        is_offered: impl Fn(&str) -> bool,
    ) -> Option<String> {
        let items = |typed: &str| self.attribute_items(typed, &is_offered);
        widgets::pick_with(button, true, items).map(|picked| self.declared(picked))
    }

    fn attribute_items(&self, typed: &str, is_offered: impl Fn(&str) -> bool) -> Vec<Item<String>> {
        let known = &self.project.settings.attributes;
        let offered = known.names().filter(|name| is_offered(name));
        let is_new = !typed.is_empty() && !known.contains_key(typed) && !self.is_formula(typed);
        let new = is_new.then(|| {
            Item::new(format!("New attribute “{typed}”"), typed.to_owned()).glyph(glyphs::PLUS)
        });
        offered.map(|name| Item::new(name, name.to_owned())).chain(new).collect()
    }

    fn is_formula(&self, typed: &str) -> bool {
        // A single word, such as `time`, may be wanted as a name.
        let is_reading = |it: Expr| !it.children().is_empty() || matches!(it, Expr::Number(_));
        !self.project.settings.attributes.contains_key(typed)
            && (has_operator(typed)
                || self.parse_formula(typed, Type::Number).is_some_and(is_reading))
    }

    fn declared(&mut self, attribute: String) -> String {
        if !self.project.settings.attributes.contains_key(&attribute) {
            self.new_attributes.push(attribute.clone());
        }
        attribute
    }
}

fn attribute_button(ui: &mut Ui, name: &str) -> Response {
    widgets::word_button(ui, if name.is_empty() { "Choose…" } else { name }, true)
}

/// Returns whether a text is meant as a formula, and so must not become a name.
fn has_operator(text: &str) -> bool {
    text.contains(['(', '*', '/', '+', '^', '<', '>', '=']) || text.contains(" - ")
}
