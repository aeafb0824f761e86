//! The rows for when a command can be given, and when a unit refuses it.

use adjutant_core::model::{Choice, Expr, Need, Refusal, TagList, Type};
use egui::Ui;

use super::CommandPage;
use crate::editor::form::Form;
use crate::editor::inspector::inherited::edit_override;
use crate::editor::theme::palette;
use crate::editor::widgets::{self, FieldPath, NO_FIELD, glyphs, row};

impl CommandPage<'_, '_, '_> {
    pub(super) fn requirements_ui(&mut self, ui: &mut Ui) {
        for &list in TagList::ALL {
            self.tag_list_ui(ui, list);
        }
        let form = &mut *self.page.form;
        let help = "Checked when the order is about to start.";
        field!(ui, self.valid_target, "Valid target", help, |ui, when| {
            form.condition_ui(ui, when, &Expr::Always);
        });
        let help = "By default, requirements are checked only when the order is given. \
            With this, a running order that loses one fails, or follows If blocked.";
        field!(ui, self.watch_requirements, "While it runs", help, |ui, watched| {
            widgets::switch_ui(ui, watched, "Stop if one lapses");
        });
        self.needs_ui(ui);
    }

    /// Adding a need keeps the inherited ones inherited; changing one of those replaces them all.
    fn needs_ui(&mut self, ui: &mut Ui) {
        let command = &mut *self.command;
        let form = &mut *self.page.form;
        let origin = self.ancestry.origin(command, |it| it.needs.is_some() || it.replaces_needs);
        let before = command.flatten_onto(&self.ancestry.inherited).needs;
        let mut needs = before.clone();
        let inherited = &self.ancestry.inherited.needs;
        let help = "Conditions beyond tags, such as mana. They add to the inherited ones.";
        let is_reverted = origin.list_heading(ui, "needs", "Further needs", help);
        ui.push_id("needs", |ui| {
            widgets::boxes_ui(ui, "needs", "need", &mut needs, |ui, need| {
                // The scope keeps ids stable, so typing in an inherited need keeps the focus.
                ui.scope(|ui| {
                    if inherited.contains(need) {
                        ui.weak("Inherited. To change it here makes all needs this command's own.");
                    }
                });
                let condition = ("that", "Needs", &mut need.that);
                let message = ("reason", "Or else", &mut need.reason);
                condition_and_message_ui(ui, form, condition, message);
                row(ui, "hides", "Its button is", "While the need does not hold.", |ui| {
                    let options = [
                        (false, "Grey", "Players see it, and why not."),
                        (true, "Hidden", "Its slot stays empty."),
                    ];
                    widgets::segmented(ui, &mut need.hides, &options);
                });
            });
            if widgets::add_button(ui, "Add need").clicked() {
                needs.push(Need {
                    that: Expr::Always,
                    reason: "Not ready".to_owned(),
                    hides: false,
                });
            }
        });
        if is_reverted {
            (command.needs, command.replaces_needs) = (None, false);
        } else if needs != before {
            let keeps = inherited.iter().all(|need| needs.contains(need));
            needs.retain(|need| !(keeps && inherited.contains(need)));
            command.replaces_needs = !keeps && !needs.is_empty();
            command.needs = Some(needs).filter(|needs| !(keeps && needs.is_empty()));
        }
    }

    /// Adding to an inherited list keeps it inherited; changing an inherited tag replaces the list.
    fn tag_list_ui(&mut self, ui: &mut Ui, list: TagList) {
        let command = &mut *self.command;
        let inherited = self.ancestry.inherited.requires.get(list);
        let origin = self.ancestry.origin(command, |it| {
            it.requires.get(list).is_some() || !it.also_requires.get(list).is_empty()
        });
        let before = command.flatten_onto(&self.ancestry.inherited).requires.get(list).clone();
        let mut tags = before.clone();
        let tone = if list.forbids_tags() { palette(ui).bad } else { palette(ui).good };
        let path = format!("requires.{0}|also_requires.{0}", list.field_name());
        let edit = |ui: &mut Ui| self.page.form.tags_ui(ui, &mut tags, tone);
        let is_reverted = origin.row(ui, FieldPath::Field(&path), list.label(), list.help(), edit);
        if is_reverted || tags != before {
            let extends = !inherited.is_empty()
                && command.requires.get(list).is_none()
                && tags.starts_with(inherited);
            let (own, added) = match extends {
                _ if is_reverted => (None, Vec::new()),
                true => (None, tags.split_off(inherited.len())),
                false => (Some(tags), Vec::new()),
            };
            *command.requires.get_mut(list) = own;
            *command.also_requires.get_mut(list) = added;
        }
    }

    pub(super) fn obedience_ui(&mut self, ui: &mut Ui) {
        let form = &mut *self.page.form;
        let help = "The unit refuses for the first one that is true.";
        list!(ui, self.refuses, "Refusals", help, |ui: &mut Ui, refusals: &mut Vec<Refusal>| {
            widgets::boxes_ui(ui, "refuses", "refusal", refusals, |ui, refusal| {
                let condition = ("when", "Refuses when", &mut refusal.when);
                let message = ("says", "And says", &mut refusal.says);
                condition_and_message_ui(ui, form, condition, message);
            });
            if widgets::add_button(ui, "Add refusal").clicked() {
                let when = Expr::Chance(Box::new(Expr::number(0.5)));
                refusals.push(Refusal { when, says: "No!".to_owned() });
            }
        });
    }
}

/// Edits a condition and its message. Each is given as its field, its label and its value.
fn condition_and_message_ui(
    ui: &mut Ui,
    form: &mut Form<'_>,
    (field, label, condition): (&str, &str, &mut Expr),
    (message_field, message_label, message): (&str, &str, &mut String),
) {
    let icon = (glyphs::QUESTION, palette(ui).condition);
    widgets::box_title(ui, NO_FIELD, "Title", icon, |ui| widgets::joining_word_ui(ui, label));
    widgets::field_flow(ui, field, label, |ui| form.expr_ui(ui, condition, Type::Bool));
    let help = "Players read this.";
    row(ui, message_field, message_label, help, |ui| widgets::text_ui(ui, message, ""));
}
