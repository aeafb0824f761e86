//! The page of an action or a condition that the game implements.

use egui::Ui;

use super::{Page, notes_ui};
use crate::editor::form::{Form, Renamed, pick_type, type_items};
use crate::editor::theme::palette;
use crate::editor::widgets::{self, glyphs};
use crate::model::{
    Action, Argument, Choice, Form as ActionForm, Table, Type, free_name, in_words,
};

pub fn action_ui(ui: &mut Ui, page: Page<'_, '_>, action: &mut Action) {
    page.start(ui, |_| ());
    let (form, is_condition) = (page.form, action.form == ActionForm::Condition);
    widgets::section(ui, "Declaration", |ui| {
        widgets::row(ui, "Name", "", |ui| widgets::text_ui(ui, &mut action.name, ""));
        widgets::row(ui, "Help", "", |ui| {
            widgets::paragraph_ui(ui, &mut action.help, "What it does")
        });
        widgets::row(
            ui,
            "Summary",
            "How a node sums up a call. Put an argument's name in braces.",
            |ui| {
                widgets::text_ui(ui, &mut action.summary, "Such as: Play {clip}");
            },
        );
        widgets::row(ui, "Form", "Whether it takes time, or only answers yes or no.", |ui| {
            widgets::choice_ui(ui, &mut action.form)
        });
        if !is_condition {
            widgets::row(ui, "Role", "Brains only decide, and commands do.", |ui| {
                widgets::choice_ui(ui, &mut action.role)
            });
        }
    });
    widgets::section(ui, "Arguments", |ui| {
        if let Some(Renamed(old, new)) = arguments_ui(ui, form, &mut action.arguments) {
            let id = page.asset.id.clone();
            page.wishes.also =
                Some(Box::new(move |project| project.rename_argument(&id, &old, &new)));
        }
    });

    form.variables =
        action.arguments.iter().map(|(name, argument)| (name.clone(), argument.takes)).collect();
    widgets::section(ui, "Stand-in", |ui| {
        ui.weak("This plays wherever the game has no code for it, as in the sandbox.");
        let stand_in = &mut action.stand_in;
        if action.form == ActionForm::Lasting || stand_in.seconds.is_some() {
            widgets::row(ui, "Seconds", "How long it takes.", |ui| {
                form.optional_expr_ui(ui, &mut stand_in.seconds, Type::Number, "Set")
            });
        }
        let label = if is_condition { "Holds when" } else { "Succeeds when" };
        widgets::row(ui, label, "", |ui| form.expr_ui(ui, &mut stand_in.result, Type::Bool));
        if !is_condition || !stand_in.effects.is_empty() {
            form.calls_ui(ui, "effect", &mut stand_in.effects, false);
        }
    });
    if !is_condition {
        widgets::section(ui, "Outputs", |ui| {
            ui.weak("What a call can write to variables, each with the stand-in's value.");
            if let Some(Renamed(old, new)) = form.values_ui(ui, "output", &mut action.outputs) {
                let id = page.asset.id.clone();
                page.wishes.also =
                    Some(Box::new(move |project| project.rename_output(&id, &old, &new)));
            }
        });
    }
    notes_ui(ui, &mut action.notes);
}

fn arguments_ui(
    ui: &mut Ui,
    form: &mut Form<'_>,
    arguments: &mut Table<Argument>,
) -> Option<Renamed> {
    let names: Vec<String> = arguments.keys().cloned().collect();
    let (mut entries, mut renamed): (Vec<(String, Argument)>, _) =
        (arguments.drain(..).collect(), None);
    widgets::boxes_ui(ui, "argument", &mut entries, None, |ui, (name, argument)| {
        let fault = |new: &str| names.iter().any(|it| it == new).then_some("That name is taken");
        let mark = (glyphs::SIGN_IN, palette(ui).dim);
        let new = widgets::box_title(ui, "Argument name", mark, |ui| {
            widgets::name_ui(ui, name, ui.available_size_before_wrap().x, fault)
        });
        if let Some(new) = new {
            renamed = Some(Renamed(std::mem::replace(name, new.clone()), new));
        }
        argument_ui(ui, form, argument);
    });
    arguments.extend(entries);
    if let Some(takes) = pick_type(ui, "argument") {
        let name =
            free_name(&takes.label().replace(' ', "_"), '_', |name| arguments.contains_key(name));
        arguments.insert(
            name,
            Argument { takes, default: Some(form.constant(takes)), ..Argument::default() },
        );
    }
    renamed
}

fn argument_ui(ui: &mut Ui, form: &mut Form<'_>, argument: &mut Argument) {
    widgets::row(ui, "Takes", "", |ui| {
        let before = argument.takes;
        let button = widgets::dropdown(ui, &in_words(before.label()));
        argument.takes = widgets::pick(&button, type_items).unwrap_or(before);
        argument.default.take_if(|_| argument.takes != before);
    });
    widgets::row(ui, "Default", "What a call that leaves it out passes.", |ui| {
        form.optional_expr_ui(ui, &mut argument.default, argument.takes, "Set");
        if argument.default.is_none() {
            widgets::switch_ui(ui, &mut argument.optional, "Optional")
                .on_hover_text("A call may leave it out, although it has no default.");
        }
    });
    widgets::row(ui, "Tooltip", "", |ui| {
        widgets::paragraph_ui(ui, &mut argument.help, "What it is for")
    });
}
