//! Action calls and links, with a row for each argument that the catalog declares.

use egui::Ui;

use super::{Form, blanks, name_items, presets};
use crate::editor::sentence::action_title;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, Item, glyphs};
use crate::model::catalog::Builtin;
use crate::model::{
    Action, ActionCall, Argument, AssetKind, AssetRef, Expr, Form as ActionForm, Link, Table,
    TargetType, Type, all_actions, find_action, in_words,
};

/// A new call of each action that fits. Lasting ones fit only where there is `time` for them.
pub fn action_items(form: &Form<'_>, has_time: bool) -> Vec<Item<ActionCall>> {
    let fits = |action: &Action| {
        action.form == ActionForm::Instant || (has_time && action.form == ActionForm::Lasting)
    };
    let aim = form.aim();
    // With no target to flee from, the preset takes its place.
    let is_aimless = aim == Some(TargetType::NoTarget);
    let actions = all_actions(&form.project.actions)
        .filter(|(id, action)| fits(action) && !(is_aimless && *id == Builtin::Flee.id()));
    let items = actions.map(|(id, action)| {
        Item::new(action_title(id, action), form.starter_call(id, action))
            .help(&action.help)
            .glyph(widgets::action_glyph(id))
            .group(if action.form == ActionForm::Lasting { "lasts" } else { "instant" })
    });
    let presets = presets::preset_items(form, aim).into_iter();
    match has_time {
        true => items.chain(presets).chain([presets::flight_item()]).collect(),
        false => presets.chain(items).collect(),
    }
}

impl Form<'_> {
    /// What the command at hand aims at, or all the commands that run the tree at hand.
    pub fn aim(&self) -> Option<TargetType> {
        let (AssetRef { kind, id }, commands) = (self.owner.as_ref()?, &self.pack.content.commands);
        if *kind == AssetKind::Command {
            return commands.get(id.as_str()).filter(|it| !it.template).map(|it| it.target);
        }
        let users =
            commands.values().filter(|it| it.runs.tree().is_some_and(|(_, tree)| tree.0 == *id));
        let mut aims = users.map(|command| command.target);
        aims.next().filter(|&first| aims.all(|other| other == first))
    }

    /// A list of actions. `noun` names it in its buttons, as in "start action".
    pub fn calls_ui(
        &mut self,
        ui: &mut Ui,
        noun: &str,
        calls: &mut Vec<ActionCall>,
        has_time: bool,
    ) {
        widgets::boxes_ui(ui, noun, calls, None, |ui, call| self.call_ui(ui, call, has_time));
        let add = widgets::add_button(ui, &format!("Add {noun}"));
        calls.extend(self.pick_action(&add, has_time));
    }

    fn pick_action(&self, button: &egui::Response, has_time: bool) -> Option<ActionCall> {
        let picked = widgets::pick(button, || action_items(self, has_time))?;
        blanks::ask_for_tag(&button.ctx, picked.with.values());
        Some(picked)
    }

    pub fn call_ui(&mut self, ui: &mut Ui, call: &mut ActionCall, has_time: bool) {
        let action = find_action(&self.project.actions, &call.action);
        let icon = (widgets::action_glyph(&call.action), palette(ui).accent.text);
        let title = action.map_or(format!("{} (missing)", call.action), |action| {
            action_title(&call.action, action)
        });
        let button = widgets::box_title(ui, "Action", icon, |ui| widgets::dropdown(ui, &title));
        let button =
            button.on_hover_text(action.map_or("Choose another action.", |action| &action.help));
        if let Some(picked) = self.pick_action(&button, has_time) {
            // Picking the same action again keeps its arguments, but a preset brings its own.
            let is_preset = action.is_some_and(|it| picked != self.starter_call(&call.action, it));
            if picked.action != call.action || is_preset {
                *call = picked;
            }
            return;
        }
        let Some(action) = action else { return };

        let builtin = Builtin::from_id(&call.action);
        let is_per_actor = builtin.is_some_and(Builtin::is_per_actor);
        for (name, argument) in action.arguments.iter() {
            let wanted =
                if argument.takes == Type::Any { self.stored_type(call) } else { argument.takes };
            widgets::row(ui, &in_words(name), &argument.help, |ui| {
                let outer = self.has_candidate;
                self.has_candidate |= is_per_actor && name != "actor";
                self.argument_ui(ui, &mut call.with, name, argument, wanted);
                self.has_candidate = outer;
            });
        }
        strays_ui(ui, &mut call.with, |name| action.arguments.contains_key(name));
        if builtin.is_some_and(Builtin::takes_command) {
            let parameters = match call.with.get("command") {
                Some(Expr::Command(id)) => self.parameters_of(id),
                _ => call
                    .arguments
                    .iter()
                    .map(|(name, value)| (name.clone(), self.type_of(value)))
                    .collect(),
            };
            self.overrides_ui(ui, &mut call.arguments, &parameters, "Pass a parameter");
        }
        strays_ui(ui, &mut call.into, |name| action.outputs.contains_key(name));
        for output in action.outputs.names() {
            self.output_ui(ui, &mut call.into, output);
        }
        if action.form == ActionForm::Instant || call.when != Expr::Always {
            widgets::row(ui, "Only if", "The action is skipped unless this holds.", |ui| {
                self.condition_ui(ui, &mut call.when, &Expr::Always);
            });
        }
        if (has_time && action.form == ActionForm::Lasting) || call.background {
            widgets::row(ui, "", "", |ui| {
                widgets::switch_ui(ui, &mut call.background, "In the background")
            })
            .on_hover_text("Its result does not complete the state.");
        }
    }

    /// An argument that is left out shows its default, and is written only once it is changed.
    pub(super) fn argument_ui(
        &mut self,
        ui: &mut Ui,
        with: &mut Table<Expr>,
        name: &str,
        argument: &Argument,
        wanted: Type,
    ) {
        let before = with.get(name).or(argument.default.as_ref()).cloned();
        let mut value = before.clone();
        match &mut value {
            Some(expr) if !argument.optional => self.expr_ui(ui, expr, wanted),
            value => self.optional_expr_ui(ui, value, wanted, "Set"),
        }
        match value {
            _ if value == before => {}
            Some(expr) => _ = with.insert(name.to_owned(), expr),
            None => _ = with.shift_remove(name),
        }
    }

    /// The type of the variable or the blackboard entry that a call writes.
    fn stored_type(&self, call: &ActionCall) -> Type {
        match (call.with.get("variable"), call.with.get("entry")) {
            (Some(Expr::Text(name) | Expr::Var(name)), _) => self.type_of(&Expr::Var(name.clone())),
            (_, Some(Expr::Text(name))) => {
                self.type_of(&Expr::Blackboard(Box::default(), name.clone()))
            }
            _ => Type::Any,
        }
    }

    fn output_ui(&mut self, ui: &mut Ui, into: &mut Table<String>, output: &str) {
        widgets::row(
            ui,
            &format!("{} into", in_words(output)),
            "The variable that takes this output.",
            |ui| {
                let button =
                    widgets::dropdown(ui, into.get(output).map_or("Nothing", String::as_str));
                let variables =
                    name_items(&self.variable_names()).into_iter().map(|item| item.map(Some));
                match widgets::pick(&button, || {
                    [Item::new("Nothing", None)].into_iter().chain(variables).collect()
                }) {
                    Some(Some(variable)) => _ = into.insert(output.to_owned(), variable),
                    Some(None) => _ = into.shift_remove(output),
                    None => {}
                }
            },
        );
    }

    pub fn link_ui(&mut self, ui: &mut Ui, link: &mut Link) {
        widgets::row(ui, "Tree", "Its Succeed or Fail is the result.", |ui| {
            self.asset_ui(ui, AssetKind::Tree, &mut link.tree.0)
        });
        self.overrides_ui(ui, &mut link.with, &self.variables_of(&link.tree), "Pass a value");
    }

    /// Values for some of a callee's `known` variables or parameters.
    pub fn overrides_ui(
        &mut self,
        ui: &mut Ui,
        values: &mut Table<Expr>,
        known: &[(String, Type)],
        add: &str,
    ) {
        values.retain(|name, value| {
            let wanted =
                known.iter().find(|(held, _)| held == name).map_or(Type::Any, |&(_, holds)| holds);
            let mut stays = true;
            let remove = |ui: &mut Ui| {
                stays = !widgets::icon_button(ui, glyphs::X, &format!("Remove {name}")).clicked()
            };
            widgets::row_with_end(
                ui,
                name,
                "",
                theme::ROW,
                |ui| self.expr_ui(ui, value, wanted),
                remove,
            );
            stays
        });
        let unset: Vec<_> = known.iter().filter(|(name, _)| !values.contains_key(name)).collect();
        if !unset.is_empty() {
            let button = widgets::add_button(ui, add);
            let items = || {
                unset
                    .iter()
                    .map(|(name, holds)| Item::new(name, (name.clone(), self.starter(*holds))))
                    .collect()
            };
            values.extend(widgets::pick(&button, items));
        }
    }
}

/// Arguments or outputs that the action does not have, which can only be removed.
pub fn strays_ui<V>(ui: &mut Ui, entries: &mut Table<V>, is_known: impl Fn(&str) -> bool) {
    entries.retain(|name, _| {
        is_known(name) || {
            let chip = widgets::chip(
                ui,
                &format!("Remove the unknown “{name}”"),
                palette(ui).bad,
                egui::Sense::click(),
            );
            !chip.clicked()
        }
    });
}
