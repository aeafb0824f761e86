//! The page of an action or a condition that the game implements.

use adjutant_core::model::{
    Action, Argument, Choice, Form as ActionForm, Table, Type, id_to_title, unique_name,
};
use egui::Ui;

use super::{Page, notes_ui};
use crate::editor::form::{Form, Renamed, pick_type, type_items};
use crate::editor::theme::palette;
use crate::editor::widgets::{self, FieldPath, NO_FIELD, glyphs, row, section};

pub fn action_ui(ui: &mut Ui, page: Page<'_, '_>, action: &mut Action) {
    page.header_ui(ui, |_| ());
    let form = page.form;
    let is_condition = action.form == ActionForm::Condition;
    section(ui, NO_FIELD, "Declaration", |ui| {
        row(ui, "name", "Name", "", |ui| widgets::text_ui(ui, &mut action.name, ""));
        row(ui, "help", "Help", "", |ui| {
            widgets::paragraph_ui(ui, &mut action.help, "What it does")
        });
        let help = "The text on a node. Put an argument's name in braces to show its value.";
        row(ui, "summary", "Summary", help, |ui| {
            widgets::text_ui(ui, &mut action.summary, "Such as: Play {clip}");
        });
        let help = "Whether it takes time, or only answers yes or no.";
        row(ui, "form", "Form", help, |ui| widgets::choice_ui(ui, &mut action.form));
        if !is_condition {
            let help = "Brains use actions that decide, such as giving orders. Commands use those that do.";
            row(ui, "role", "Role", help, |ui| widgets::choice_ui(ui, &mut action.role));
        }
    });
    section(ui, "arguments", "Arguments", |ui| {
        if let Some(Renamed(old, new)) = arguments_ui(ui, form, &mut action.arguments) {
            let id = page.asset.id.clone();
            page.effects.also_edit(move |project| project.rename_argument(&id, &old, &new));
        }
    });

    form.variables =
        action.arguments.iter().map(|(name, argument)| (name.clone(), argument.takes)).collect();
    section(ui, "stand_in", "Stand-in", |ui| {
        ui.weak("This runs in the sandbox, and in a game that has no code for the action.");
        let stand_in = &mut action.stand_in;
        if action.form == ActionForm::Lasting || stand_in.seconds.is_some() {
            row(ui, "stand_in.seconds", "Seconds", "How long it takes.", |ui| {
                form.optional_expr_ui(ui, &mut stand_in.seconds, Type::Number, "Set")
            });
        }
        let label = if is_condition { "Holds when" } else { "Succeeds when" };
        row(ui, "stand_in.result", label, "", |ui| {
            form.expr_ui(ui, &mut stand_in.result, Type::Bool)
        });
        if !is_condition || !stand_in.effects.is_empty() {
            form.calls_ui(ui, "stand_in.effects", "effect", &mut stand_in.effects, false);
        }
    });
    if !is_condition {
        section(ui, "outputs", "Outputs", |ui| {
            ui.weak("Results that a call can store in variables. The stand-in gives these values.");
            let renamed = form.values_ui(ui, "outputs", "output", &mut action.outputs);
            if let Some(Renamed(old, new)) = renamed {
                let id = page.asset.id.clone();
                page.effects.also_edit(move |project| project.rename_output(&id, &old, &new));
            }
        });
    }
    notes_ui(ui, &mut action.notes);
}

fn arguments_ui(ui: &mut Ui, form: &mut Form<'_>, table: &mut Table<Argument>) -> Option<Renamed> {
    let names: Vec<String> = table.keys().cloned().collect();
    let mut entries: Vec<(String, Argument)> = table.drain(..).collect();
    let mut renamed = None;
    let path_of = |index: usize| FieldPath::Key("arguments", &names[index]);
    widgets::keyed_boxes_ui(ui, path_of, "argument", &mut entries, None, |ui, (name, argument)| {
        let icon = (glyphs::SIGN_IN, palette(ui).dim);
        let title = |ui: &mut Ui| widgets::unique_name_ui(ui, name, &names);
        if let Some(new) = widgets::box_title(ui, NO_FIELD, "Argument name", icon, title) {
            renamed = Some(Renamed(std::mem::replace(name, new.clone()), new));
        }
        argument_ui(ui, form, argument);
    });
    table.extend(entries);
    if let Some(takes) = pick_type(ui, "argument") {
        let name =
            unique_name(&takes.label().replace(' ', "_"), '_', |name| table.contains_key(name));
        let default = Some(form.default_constant(takes));
        table.insert(name, Argument { takes, default, ..Argument::default() });
    }
    renamed
}

fn argument_ui(ui: &mut Ui, form: &mut Form<'_>, argument: &mut Argument) {
    row(ui, "takes", "Takes", "", |ui| {
        let before = argument.takes;
        let button = widgets::dropdown(ui, &id_to_title(before.label()));
        argument.takes = widgets::pick(&button, type_items).unwrap_or(before);
        argument.default.take_if(|_| argument.takes != before);
    });
    row(ui, "default", "Default", "The value that is used if a call leaves it out.", |ui| {
        form.optional_expr_ui(ui, &mut argument.default, argument.takes, "Set");
        if argument.default.is_none() {
            widgets::switch_ui(ui, &mut argument.optional, "Optional")
                .on_hover_text("A call may leave it out, although it has no default.");
        }
    });
    row(ui, "help", "Tooltip", "", |ui| {
        widgets::paragraph_ui(ui, &mut argument.help, "What it is for")
    });
}
