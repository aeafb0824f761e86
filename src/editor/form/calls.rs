//! Action calls and links, with a row for each argument that the catalog declares.

use adjutant_core::model::catalog::Builtin;
use adjutant_core::model::{
    Action, ActionCall, Argument, AssetKind, AssetRef, Expr, FlatCommand, Form as ActionForm, Link,
    Role, Table, TargetType, Type, all_actions, find_action, id_to_title,
};
use adjutant_project::sentence::action_title;
use egui::Ui;

use super::{Form, optional_name_items, presets, tag_prompt, type_in};
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, FieldPath, Item, glyphs, row};

/// Returns a menu item for each allowed action. Lasting actions need `allows_lasting`.
pub fn action_items(form: &Form<'_>, allows_lasting: bool) -> Vec<Item<ActionCall>> {
    let fits = |action: &Action| {
        action.form == ActionForm::Instant || (allows_lasting && action.form == ActionForm::Lasting)
    };
    let target_type = form.target_type();
    // With no target to flee from, the "Flee from enemies" preset replaces Flee.
    let has_no_target = target_type == Some(TargetType::NoTarget);
    let is_brain = form.owner.as_ref().is_some_and(|owner| {
        let mut brains = form.project.kinds.flat().values().filter_map(|kind| kind.brain.as_ref());
        owner.kind == AssetKind::Tree && brains.any(|brain| brain.0 == owner.id)
    });
    let actions = all_actions(&form.project.actions)
        .filter(|(id, action)| fits(action) && !(has_no_target && *id == Builtin::Flee.id()));
    let items = actions.map(|(id, action)| {
        let group = if action.form == ActionForm::Lasting { "lasts" } else { "instant" };
        let item = Item::new(action_title(id, action), form.new_call(id, action));
        let item = item.help(&action.help).glyph(widgets::action_glyph(form.project, id));
        let is_barred = is_brain && action.role == Role::Does;
        if is_barred { item.group("not in a brain").last() } else { item.group(group) }
    });
    let presets = presets::preset_items(form, target_type).into_iter();
    match allows_lasting {
        true => items.chain(presets).chain([presets::flee_item(form.project)]).collect(),
        false => presets.chain(items).collect(),
    }
}

impl Form<'_> {
    /// Returns the edited command, or the commands that run the edited tree.
    fn commands(&self) -> Vec<&FlatCommand> {
        let commands = &self.pack.content.commands;
        let found = match &self.owner {
            Some(AssetRef { kind: AssetKind::Command, id }) => {
                Vec::from_iter(commands.get(id.as_str()).filter(|it| !it.template))
            }
            Some(AssetRef { id, .. }) => Vec::from_iter(
                commands
                    .values()
                    .filter(|it| it.runs.tree().is_some_and(|(_, tree)| tree.0 == *id)),
            ),
            None => Vec::new(),
        };
        found.into_iter().map(|it| &**it).collect()
    }

    /// Returns the target type of the edited command, or that shared by the edited tree's commands.
    pub fn target_type(&self) -> Option<TargetType> {
        let mut types = self.commands().into_iter().map(|command| command.target);
        types.next().filter(|&first| types.all(|other| other == first))
    }

    /// Returns the call that the menu offers. A `spawn` makes what its command places, where it aims.
    fn new_call(&self, id: &str, action: &Action) -> ActionCall {
        let mut call = self.default_call(id, action);
        if Builtin::find(&self.project.actions, &call.action) == Some(Builtin::Spawn)
            && self.target_type() == Some(TargetType::Location)
        {
            let mut placed = self.commands().into_iter().map(|it| &it.places);
            if let Some(kind) = placed.find(|it| matches!(it, Expr::Kind(_))) {
                call.with.insert("kind".to_owned(), kind.clone());
            }
            call.with.insert("at".to_owned(), Expr::Target);
        }
        call
    }

    /// Edits a list of actions. `noun` names them in the buttons, as in "start action".
    pub fn calls_ui(
        &mut self,
        ui: &mut Ui,
        field: &str,
        noun: &str,
        calls: &mut Vec<ActionCall>,
        allows_lasting: bool,
    ) {
        widgets::boxes_ui(ui, field, noun, calls, |ui, it| self.call_ui(ui, it, allows_lasting));
        let add = widgets::add_button(ui, &format!("Add {noun}"));
        calls.extend(self.pick_action(&add, allows_lasting));
    }

    fn pick_action(&self, button: &egui::Response, allows_lasting: bool) -> Option<ActionCall> {
        let picked = widgets::pick(button, || action_items(self, allows_lasting))?;
        tag_prompt::request_if_tag_empty(&button.ctx, picked.with.values());
        Some(picked)
    }

    pub fn call_ui(&mut self, ui: &mut Ui, call: &mut ActionCall, allows_lasting: bool) {
        let action = find_action(&self.project.actions, &call.action);
        let icon = (widgets::action_glyph(self.project, &call.action), palette(ui).accent.text);
        let (title, help) = match action {
            Some(action) => (action_title(&call.action, action), action.help.as_str()),
            None => (format!("{} (missing)", call.action), "Choose another action."),
        };
        let dropdown = |ui: &mut Ui| widgets::dropdown(ui, &title);
        let button = widgets::box_title(ui, "action", "Action", icon, dropdown).on_hover_text(help);
        if let Some(picked) = self.pick_action(&button, allows_lasting) {
            // Picking the same action again keeps its arguments, but a preset brings its own.
            let is_preset = action.is_some_and(|it| picked != self.new_call(&call.action, it));
            if picked.action != call.action || is_preset {
                *call = picked;
            }
            return;
        }
        let Some(action) = action else { return };

        let builtin = Builtin::find(&self.project.actions, &call.action);
        let is_per_actor = builtin.is_some_and(Builtin::is_per_actor);
        for (name, argument) in action.arguments.iter() {
            let expected =
                if argument.takes == Type::Any { self.stored_type(call) } else { argument.takes };
            row(ui, FieldPath::Key("with", name), &id_to_title(name), &argument.help, |ui| {
                let outer = self.has_candidate;
                self.has_candidate |= is_per_actor && name != "actor";
                self.argument_ui(ui, &mut call.with, name, argument, expected);
                self.has_candidate = outer;
            });
        }
        unknown_entries_ui(ui, &mut call.with, |name| action.arguments.contains_key(name));
        if builtin.is_some_and(Builtin::takes_command) {
            let typed = |(name, value): (&String, &Expr)| (name.clone(), self.type_of(value));
            if let Some(Expr::Command(id)) = call.with.get("command") {
                self.command_arguments_ui(ui, id, &mut call.arguments);
            } else {
                let given: Vec<_> = call.arguments.iter().map(typed).collect();
                self.overrides_ui(ui, "arguments", &mut call.arguments, &given, "");
            }
        }
        unknown_entries_ui(ui, &mut call.into, |name| action.outputs.contains_key(name));
        for output in action.outputs.names() {
            self.output_ui(ui, &mut call.into, output);
        }
        if action.form == ActionForm::Instant || call.when != Expr::Always {
            row(ui, "when", "Only if", "The action is skipped unless this is true.", |ui| {
                self.condition_ui(ui, &mut call.when, &Expr::Always);
            });
        }
        if (allows_lasting && action.form == ActionForm::Lasting) || call.background {
            row(ui, "background", "", "", |ui| {
                widgets::switch_ui(ui, &mut call.background, "In the background")
            })
            .on_hover_text("Its result does not complete the state.");
        }
    }

    /// Edits an argument. An omitted one shows its default, and is written only once it changes.
    pub(super) fn argument_ui(
        &mut self,
        ui: &mut Ui,
        with: &mut Table<Expr>,
        name: &str,
        argument: &Argument,
        expected: Type,
    ) {
        let before = with.get(name).or(argument.default.as_ref()).cloned();
        let mut value = before.clone();
        match &mut value {
            Some(expr) if !argument.optional => self.expr_ui(ui, expr, expected),
            value => self.optional_expr_ui(ui, value, expected, "Set"),
        }
        match value {
            _ if value == before => {}
            Some(expr) => _ = with.insert(name.to_owned(), expr),
            None => _ = with.shift_remove(name),
        }
    }

    /// Returns the type of the variable or blackboard entry that a call writes.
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
        let label = format!("{} into", id_to_title(output));
        let help = "The variable that stores this output.";
        row(ui, FieldPath::Key("into", output), &label, help, |ui| {
            let button = widgets::dropdown(ui, into.get(output).map_or("Nothing", String::as_str));
            match widgets::pick(&button, || optional_name_items(&self.variable_names(), "Nothing"))
            {
                Some(Some(variable)) => _ = into.insert(output.to_owned(), variable),
                Some(None) => _ = into.shift_remove(output),
                None => {}
            }
        });
    }

    pub fn link_ui(&mut self, ui: &mut Ui, link: &mut Link) {
        let help = "The link succeeds or fails when this tree does.";
        row(ui, "tree", "Tree", help, |ui| self.asset_ui(ui, AssetKind::Tree, &mut link.tree.0));
        let variables = self.variables_of(&link.tree);
        let added = self.overrides_ui(ui, "with", &mut link.with, &variables, "Pass a value");
        let own = self.project.trees.get(&link.tree).map(|tree| tree.variables());
        start_as_own(&mut link.with, added, |name| own?.get(name));
    }

    /// Edits the values that an order passes for its command's parameters.
    pub fn command_arguments_ui(&mut self, ui: &mut Ui, command: &str, values: &mut Table<Expr>) {
        let parameters = self.parameters_of(command);
        let added = self.overrides_ui(ui, "arguments", values, &parameters, "Pass a parameter");
        let own = self.pack.content.commands.get(command);
        start_as_own(values, added, |name| own?.parameters.get(name));
    }

    /// Edits the values that are passed for some of a callee's `known` variables or parameters.
    /// Returns the name of one that has just been added.
    pub fn overrides_ui(
        &mut self,
        ui: &mut Ui,
        field: &str,
        values: &mut Table<Expr>,
        known: &[(String, Type)],
        add: &str,
    ) -> Option<String> {
        values.retain(|name, value| {
            let expected = type_in(known, name).unwrap_or(Type::Any);
            let mut is_kept = true;
            let remove = |ui: &mut Ui| {
                is_kept = !widgets::icon_button(ui, glyphs::X, &format!("Remove {name}")).clicked()
            };
            let content = |ui: &mut Ui| self.expr_ui(ui, value, expected);
            let path = FieldPath::Key(field, name);
            widgets::row_with_end(
                ui,
                path,
                name,
                "",
                theme::ROW + widgets::CARET_WIDTH,
                content,
                remove,
            );
            is_kept
        });
        let unset: Vec<_> = known.iter().filter(|(name, _)| !values.contains_key(name)).collect();
        let button = (!unset.is_empty()).then(|| widgets::add_button(ui, add))?;
        let items = || unset.iter().map(|&entry| Item::new(&entry.0, entry)).collect();
        let (name, ty) = widgets::pick(&button, items)?;
        values.insert(name.clone(), self.default_expr(*ty));
        Some(name.clone())
    }
}

/// Gives a value that was `added` the callee's `own`, so that adding it changes nothing yet. That
/// cannot be done if it reads the callee's variables or target.
fn start_as_own<'a>(
    values: &mut Table<Expr>,
    added: Option<String>,
    own: impl FnOnce(&str) -> Option<&'a Expr>,
) {
    let Some(name) = added else { return };
    if let Some(own) =
        own(&name).filter(|own| !own.any(&|it| matches!(it, Expr::Var(_) | Expr::Target)))
    {
        values.insert(name, own.clone());
    }
}

/// Shows a remove button for each argument or output that the action does not declare.
pub fn unknown_entries_ui<V>(ui: &mut Ui, entries: &mut Table<V>, is_known: impl Fn(&str) -> bool) {
    entries.retain(|name, _| {
        is_known(name) || {
            let label = format!("Remove the unknown “{name}”");
            !widgets::chip(ui, &label, palette(ui).bad, egui::Sense::click()).clicked()
        }
    });
}
