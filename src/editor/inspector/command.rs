//! The page of a command.

use std::sync::Arc;

use egui::Ui;

use super::inherited::{Heritage, Origin, overriding};
use super::{Page, header_ui, icons, notes_ui};
use crate::editor::form::{Form, Renamed};
use crate::editor::preview::Scene;
use crate::editor::theme::palette;
use crate::editor::widgets::{self, Item, Mark, glyphs};
use crate::model::{
    AssetKind, Choice, Command, Expr, Need, Policy, Refusal, Runs, Table, TagList, TargetType,
    Tree, TreeKind, Type, is_hotkey,
};

/// One command's page, with what it inherits.
struct Sheet<'s, 'p, 'a> {
    page: Page<'p, 'a>,
    heritage: &'s Heritage<'a>,
    command: &'s mut Command,
}

/// Where a field that is inherited whole comes from.
macro_rules! origin {
    ($sheet:ident.$field:ident) => {
        Origin {
            is_own: $sheet.command.$field.is_some(),
            from: $sheet.heritage.source(|ancestor| ancestor.$field.is_some()),
        }
    };
}

/// The row of such a field.
macro_rules! field {
    ($ui:ident, $sheet:ident.$field:ident, $label:literal, $help:literal, $content:expr) => {
        origin!($sheet.$field).field(
            $ui,
            ($label, $help),
            &mut $sheet.command.$field,
            &$sheet.heritage.flat.$field,
            $content,
        )
    };
}

/// The rows of a list that is inherited whole, under a line that says whose it is.
macro_rules! list {
    ($ui:ident, $sheet:ident.$field:ident, $label:literal, $help:literal, $content:expr) => {{
        let origin = origin!($sheet.$field);
        // In a scope, so that the line can come and go without taking a field's focus.
        let line = |ui: &mut Ui| {
            (origin.is_own || origin.from.is_some()) && origin.row(ui, $label, $help, |_| ())
        };
        if $ui.scope(line).inner {
            $sheet.command.$field = None;
        }
        $ui.push_id($label, |ui| {
            ui.multiply_opacity(if $sheet.command.$field.is_some() { 1.0 } else { 0.8 });
            overriding(&mut $sheet.command.$field, &$sheet.heritage.flat.$field, |list| {
                $content(ui, list)
            });
        });
    }};
}

pub fn command_ui(ui: &mut Ui, page: Page<'_, '_>, command: &mut Command) {
    let heritage = &Heritage::of(page.form.project, &page.asset.id);
    page.form.variables = page.form.parameters_of(&page.asset.id);
    page.form.owner = Some(page.asset.clone());
    let mut sheet = Sheet { page, heritage, command };
    sheet.header_ui(ui);
    widgets::section(ui, "Button", |ui| sheet.button_ui(ui));
    widgets::section(ui, "Execution", |ui| sheet.execution_ui(ui));
    widgets::section(ui, "Requirements", |ui| sheet.requirements_ui(ui));
    widgets::section(ui, "Obedience", |ui| sheet.obedience_ui(ui));
    widgets::section(ui, "Parameters", |ui| sheet.parameters_ui(ui));
    widgets::section(ui, "Start and end", |ui| sheet.start_and_end_ui(ui));
    widgets::section(ui, "Queue and group", |ui| sheet.queue_ui(ui));
    widgets::section(ui, "Inheritance", |ui| sheet.inheritance_ui(ui));
    notes_ui(ui, &mut sheet.command.notes);
}

impl Sheet<'_, '_, '_> {
    fn header_ui(&mut self, ui: &mut Ui) {
        let (project, asset) = (self.page.form.project, self.page.asset);
        let subtitle = match (&self.command.parent, self.command.template) {
            (Some(parent), _) => {
                format!("inherits from {}", project.title(&AssetKind::Command.with_id(parent)))
            }
            (None, true) => "a template to inherit from".to_owned(),
            (None, false) => "inherits nothing".to_owned(),
        };
        let icons = self.command.over(&self.heritage.flat).icons;
        header_ui(ui, Mark::Command(project, &icons), &project.title(asset), &subtitle, |ui| {
            let button = ui
                .add_enabled_ui(!self.command.template, |ui| {
                    widgets::button(ui, glyphs::PLAY, "Try")
                })
                .inner;
            let button = button.on_hover_text("Give this order in a small ready-made scene");
            if button.on_disabled_hover_text("A template cannot be given").clicked() {
                self.page.wishes.play = Some(Scene::Trial(Some(asset.id.as_str().into())));
            }
        });
    }

    fn button_ui(&mut self, ui: &mut Ui) {
        field!(ui, self.name, "Name", "", |ui, name| _ =
            widgets::text_ui(ui, name, "What players read"));
        field!(ui, self.description, "Description", "", |ui, text| _ =
            widgets::paragraph_ui(ui, text, "The tooltip"));
        let origin = Origin { is_own: self.command.hotkey.is_some(), from: None };
        let is_cleared = origin.row(
            ui,
            "Hotkey",
            "A letter, a digit, or F1 to F12. It is not inherited.",
            |ui| {
                let mut key = self.command.hotkey.clone().unwrap_or_default();
                if widgets::sized_text_ui(ui, &mut key, "None", 48.0).changed() {
                    // Typing over a letter replaces it.
                    let last = key.chars().last().map(String::from).filter(|last| is_hotkey(last));
                    self.command.hotkey = Some(key)
                        .filter(|key| is_hotkey(key))
                        .or(last)
                        .map(|key| key.to_uppercase());
                }
            },
        );
        self.command.hotkey.take_if(|_| is_cleared);
        icons::icons_ui(ui, &mut self.page, self.heritage, self.command);
    }

    fn execution_ui(&mut self, ui: &mut Ui) {
        let flat = self.command.over(&self.heritage.flat);
        field!(
            ui,
            self.policy,
            "Policy",
            "How its orders get on with other orders.",
            widgets::choice_ui
        );
        field!(
            ui,
            self.target,
            "Target",
            "What the player picks when giving it.",
            widgets::choice_ui
        );
        field!(ui, self.runs, "Runs", "The tree that carries it out.", |ui, runs| runs_ui(
            ui,
            &mut self.page,
            runs
        ));
        let form = &mut *self.page.form;
        field!(
            ui,
            self.succeeds_when,
            "Succeeds when",
            "Checked each tick, before the tree runs.",
            |ui, when| {
                form.condition_ui(ui, when, &Expr::Never);
            }
        );
        field!(
            ui,
            self.fails_when,
            "Fails when",
            "Checked each tick, after success.",
            |ui, when| {
                form.condition_ui(ui, when, &Expr::Never);
            }
        );
        if flat.target == TargetType::Actor || self.command.outlives_target.is_some() {
            field!(
                ui,
                self.outlives_target,
                "Target is gone",
                "By default the order then fails.",
                |ui, goes_on| {
                    widgets::segmented(
                        ui,
                        goes_on,
                        &[
                            (false, "Fail", "The order fails."),
                            (true, "Go on", "The order goes on."),
                        ],
                    );
                }
            );
        }
        if flat.policy != Policy::Instant || self.command.endless.is_some() {
            field!(
                ui,
                self.endless,
                "Endless",
                "Quiets the warning that it has no way to end.",
                |ui, endless| {
                    widgets::switch_ui(ui, endless, "Not meant to end");
                }
            );
        }
    }

    fn requirements_ui(&mut self, ui: &mut Ui) {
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
            "By default, requirements gate only the giving.",
            |ui, watched| {
                widgets::switch_ui(ui, watched, "Fail if one lapses");
            }
        );
        list!(
            ui,
            self.needs,
            "Further needs",
            "Conditions beyond tags, such as mana.",
            |ui: &mut Ui, needs: &mut Vec<Need>| {
                widgets::boxes_ui(ui, "need", needs, None, |ui, need| {
                    reasoned_ui(ui, form, ("Needs", &mut need.that), ("Or else", &mut need.reason));
                });
                if widgets::add_button(ui, "Add need").clicked() {
                    needs.push(Need { that: Expr::Always, reason: "Not ready".to_owned() });
                }
            }
        );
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

    fn obedience_ui(&mut self, ui: &mut Ui) {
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

    fn parameters_ui(&mut self, ui: &mut Ui) {
        let (form, parameters) = (&mut *self.page.form, &mut self.command.parameters);
        let inherited = &self.heritage.flat.parameters;
        for (name, value) in inherited.iter() {
            let from = self.heritage.source(|ancestor| ancestor.parameters.contains_key(name));
            let mut own = parameters.get(name).cloned();
            let origin = Origin { is_own: own.is_some(), from };
            origin
                .field(ui, (name, ""), &mut own, value, |ui, value| form.typed_value_ui(ui, value));
            match own {
                Some(own) => parameters.insert(name.clone(), own),
                None => parameters.shift_remove(name),
            };
        }
        let before: Table<Expr> = parameters
            .iter()
            .filter(|(name, _)| !inherited.contains_key(*name))
            .map(|(name, value)| (name, value.clone()))
            .collect();
        let mut added = before.clone();
        let renamed = form.values_ui(ui, "parameter", &mut added);
        if added != before {
            parameters.retain(|name, _| inherited.contains_key(name));
            parameters.extend(added.drain(..));
        }
        if let Some(Renamed(old, new)) = renamed {
            let owner = self.page.asset.clone();
            self.page.wishes.also =
                Some(Box::new(move |project| project.rename_value(&owner, &old, &new)));
        }
    }

    fn start_and_end_ui(&mut self, ui: &mut Ui) {
        let form = &mut *self.page.form;
        list!(
            ui,
            self.on_start,
            "At the start",
            "Instant actions. An instant command is nothing but these.",
            |ui, calls| {
                form.calls_ui(ui, "start action", calls, false);
            }
        );
        form.knows_ending = true;
        list!(
            ui,
            self.on_end,
            "At the end",
            "They run however it ends, and when it is displaced.",
            |ui, calls| {
                form.calls_ui(ui, "end action", calls, false);
            }
        );
        form.knows_ending = false;
    }

    fn queue_ui(&mut self, ui: &mut Ui) {
        field!(
            ui,
            self.after_failure,
            "After failure",
            "What becomes of the queue.",
            widgets::choice_ui
        );
        field!(
            ui,
            self.when_displaced,
            "If displaced",
            "When another order is inserted in front.",
            widgets::choice_ui
        );
        field!(
            ui,
            self.clears_queue,
            "If instant",
            "An instant order leaves the queue alone by default.",
            |ui, clears| {
                widgets::switch_ui(ui, clears, "Clears the queue");
            }
        );
        field!(
            ui,
            self.formation,
            "Formation",
            "How a group spreads around a location.",
            widgets::choice_ui
        );
    }

    fn inheritance_ui(&mut self, ui: &mut Ui) {
        let (form, id) = (&mut *self.page.form, self.page.asset.id.as_str());
        widgets::row(ui, "Parent", "It inherits every field that it does not set.", |ui| {
            form.parent_ui(ui, &mut self.command.parent, id);
            self.command
                .parent
                .iter()
                .for_each(|parent| form.follow_ui(ui, AssetKind::Command, parent));
        });
        widgets::row(ui, "Template", "A template cannot be given.", |ui| {
            widgets::switch_ui(ui, &mut self.command.template, "Only for inheriting from");
        });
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

fn runs_ui(ui: &mut Ui, page: &mut Page<'_, '_>, runs: &mut Runs) {
    let (project, form) = (page.form.project, &mut *page.form);
    let button =
        form.asset_button(ui, AssetKind::Tree, runs.tree().map(|(_, id)| &**id), "Nothing");
    let items = || {
        let new_id = project.free_id(AssetKind::Tree, &page.asset.id);
        let new = TreeKind::ALL.iter().map(|&kind| {
            let label = format!("New {}", kind.label().to_lowercase());
            Item::new(label, Runs::new(kind, new_id.as_str().into()))
                .glyph(glyphs::PLUS)
                .help(kind.help())
        });
        let trees = project.trees.iter().map(|(id, tree)| {
            form.asset_item(AssetKind::Tree, id).map(|_| Runs::new(tree.kind(), id.clone()))
        });
        [Item::new("Nothing", Runs::Nothing).glyph(glyphs::PROHIBIT)]
            .into_iter()
            .chain(new)
            .chain(trees)
            .collect()
    };
    if let Some(picked) = widgets::pick(&button, items) {
        if let Some((kind, id)) = picked.tree().filter(|(_, id)| !project.trees.contains_key(*id)) {
            let (id, tree) = (id.clone(), Tree::new(kind, &project.title(page.asset)));
            page.wishes.also =
                Some(Box::new(|project| _ = project.trees.insert(id, Arc::new(tree))));
        }
        *runs = picked;
    }
    runs.tree().iter().for_each(|(_, id)| form.follow_ui(ui, AssetKind::Tree, id));
}
