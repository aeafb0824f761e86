//! When a command can be given, and when a unit refuses it.

use egui::Ui;

use super::Sheet;
use crate::editor::form::Form;
use crate::editor::inspector::inherited::{Origin, overriding};
use crate::editor::theme::palette;
use crate::editor::widgets::{self, glyphs};
use crate::model::{Choice, Command, Expr, Need, Refusal, TagList, Type};

impl Sheet<'_, '_, '_> {
    pub(super) fn requirements_ui(&mut self, ui: &mut Ui) {
        TagList::ALL.iter().for_each(|&list| self.tag_list_ui(ui, list));
        let form = &mut *self.page.form;
        field!(
            ui,
            self.valid_target,
            "Valid target",
            "Checked when the order is about to start.",
            |ui, when| {
                form.condition_ui(ui, when, &Expr::Always);
            }
        );
        field!(
            ui,
            self.watch_requirements,
            "While it runs",
            "By default, requirements gate only the giving. It stops by failing, or as If blocked says.",
            |ui, watched| {
                widgets::switch_ui(ui, watched, "Stop if one lapses");
            }
        );
        self.needs_ui(ui);
    }

    /// Adding a need keeps the inherited ones inherited; changing one of those replaces them all.
    fn needs_ui(&mut self, ui: &mut Ui) {
        let (command, form) = (&mut *self.command, &mut *self.page.form);
        let sets = |command: &Command| command.needs.is_some() || command.replaces_needs;
        let origin = Origin { is_own: sets(command), from: self.heritage.source(sets) };
        let before = command.over(&self.heritage.flat).needs;
        let (mut needs, inherited) = (before.clone(), &self.heritage.flat.needs);
        let help = "Conditions beyond tags, such as mana. They add to the inherited ones.";
        // In a scope, so that the line can come and go without taking a field's focus.
        let line = |ui: &mut Ui| {
            (origin.is_own || origin.from.is_some())
                && origin.row(ui, "Further needs", help, |_| ())
        };
        let is_reverted = ui.scope(line).inner;
        ui.push_id("Further needs", |ui| {
            widgets::boxes_ui(ui, "need", &mut needs, None, |ui, need| {
                // In a scope, so that typing in an inherited need does not lose the keyboard.
                ui.scope(|ui| {
                    if inherited.contains(need) {
                        ui.weak("Inherited. To change it here makes all needs this command's own.");
                    }
                });
                reasoned_ui(ui, form, ("Needs", &mut need.that), ("Or else", &mut need.reason));
            });
            if widgets::add_button(ui, "Add need").clicked() {
                needs.push(Need { that: Expr::Always, reason: "Not ready".to_owned() });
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
        let (command, inherited) = (&mut *self.command, self.heritage.flat.requires.get(list));
        let sets = |command: &Command| {
            command.requires.get(list).is_some() || !command.also_requires.get(list).is_empty()
        };
        let origin = Origin { is_own: sets(command), from: self.heritage.source(sets) };
        let before = command.over(&self.heritage.flat).requires.get(list).clone();
        let mut tags = before.clone();
        let tone = if list.blocks() { palette(ui).bad } else { palette(ui).good };
        let is_reverted = origin
            .row(ui, list.label(), list.help(), |ui| self.page.form.tags_ui(ui, &mut tags, tone));
        if is_reverted || tags != before {
            let extends = !inherited.is_empty()
                && command.requires.get(list).is_none()
                && tags.starts_with(inherited);
            (*command.requires.get_mut(list), *command.also_requires.get_mut(list)) = match extends
            {
                _ if is_reverted => (None, Vec::new()),
                true => (None, tags.split_off(inherited.len())),
                false => (Some(tags), Vec::new()),
            };
        }
    }

    pub(super) fn obedience_ui(&mut self, ui: &mut Ui) {
        let form = &mut *self.page.form;
        list!(
            ui,
            self.refuses,
            "Refusals",
            "The first that holds is the unit's answer.",
            |ui: &mut Ui, refusals: &mut Vec<Refusal>| {
                widgets::boxes_ui(ui, "refusal", refusals, None, |ui, refusal| {
                    reasoned_ui(
                        ui,
                        form,
                        ("Refuses when", &mut refusal.when),
                        ("And says", &mut refusal.says),
                    );
                });
                if widgets::add_button(ui, "Add refusal").clicked() {
                    refusals.push(Refusal {
                        when: Expr::Chance(Box::new(Expr::number(0.5))),
                        says: "No!".to_owned(),
                    });
                }
            }
        );
    }
}

/// A condition and the words that go with it.
fn reasoned_ui(
    ui: &mut Ui,
    form: &mut Form<'_>,
    condition: (&str, &mut Expr),
    words: (&str, &mut String),
) {
    widgets::box_title(ui, "Title", (glyphs::QUESTION, palette(ui).condition), |ui| {
        widgets::joining_word_ui(ui, condition.0);
    });
    widgets::flow(ui, condition.0, |ui| form.expr_ui(ui, condition.1, Type::Bool));
    widgets::row(ui, words.0, "Players read this.", |ui| widgets::text_ui(ui, words.1, ""));
}
