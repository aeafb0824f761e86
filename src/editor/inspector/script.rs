//! A scenario's script and its expectations.

use egui::{Sense, Ui};

use crate::editor::form::{Form, name_choice_ui, name_items};
use crate::editor::theme::palette;
use crate::editor::widgets::{self, Item, glyphs};
use crate::model::{
    ActorName, AssetKind, CommandId, Expectation, Expr, Real, ScriptStep, Table, Tag, Type,
    in_words,
};

pub fn script_ui(ui: &mut Ui, form: &mut Form<'_>, script: &mut Vec<(Real, ScriptStep)>) {
    let actor = || ActorName(form.cast.iter().flatten().next().cloned().unwrap_or_default());
    let (unit, tag, task) =
        (actor, Tag::default, form.project.task_types.keys().next().cloned().unwrap_or_default());
    macro_rules! order {
        ($way:ident) => {
            ScriptStep::$way {
                unit: unit(),
                command: form.project.first_command(),
                target: None,
                issuer: None,
                arguments: Table::default(),
                only_best: false,
            }
        };
    }
    let attribute = form.attribute_names().into_iter().next().unwrap_or_default();
    let starters = vec![
        order!(Issue),
        order!(Append),
        order!(InsertFront),
        ScriptStep::Cancel { unit: unit() },
        ScriptStep::ClearQueue { unit: unit() },
        ScriptStep::AddTag { actor: actor(), tag: tag(), seconds: None },
        ScriptStep::RemoveTag { actor: actor(), tag: tag() },
        ScriptStep::SetAttribute { actor: actor(), attribute, to: Real::ZERO },
        ScriptStep::SendEvent { actor: actor(), event: tag(), magnitude: Real::ZERO },
        ScriptStep::Remove { actor: actor() },
        ScriptStep::Post { task, object: actor() },
    ];
    timed_list_ui(ui, "step", script, starters, step_label, |ui, step| step_ui(ui, form, step));
}

pub fn expectations_ui(
    ui: &mut Ui,
    form: &mut Form<'_>,
    expectations: &mut Vec<(Real, Expectation)>,
) {
    let actor = || ActorName(form.cast.iter().flatten().next().cloned().unwrap_or_default());
    let task = form.project.task_types.keys().next().cloned().unwrap_or_default();
    let starters = vec![
        Expectation::Orders {
            unit: actor(),
            current: form.project.first_command(),
            queue: Vec::new(),
        },
        Expectation::Holds(Expr::Always),
        Expectation::Working { unit: actor(), task, object: actor() },
        Expectation::Said { actor: actor(), words: String::new() },
    ];
    let label = |expectation: &Expectation| match expectation {
        Expectation::Orders { .. } => "A unit's orders are",
        Expectation::Holds(_) => "A condition holds",
        Expectation::Working { .. } => "A worker holds a task",
        Expectation::Said { .. } => "An actor has said",
    };
    timed_list_ui(ui, "expectation", expectations, starters, label, |ui, expected| {
        expectation_ui(ui, form, expected)
    });
}

/// Entries that each have a time. A new one is one of `starters`, at the time of the last.
fn timed_list_ui<T>(
    ui: &mut Ui,
    noun: &str,
    entries: &mut Vec<(Real, T)>,
    starters: Vec<T>,
    label: fn(&T) -> &'static str,
    mut fields: impl FnMut(&mut Ui, &mut T),
) {
    widgets::boxes_ui(ui, noun, entries, None, |ui, (time, entry)| {
        widgets::box_title(ui, "Time", (glyphs::CLOCK, palette(ui).accent.text), |ui| {
            widgets::bounded_number_ui(ui, time, 0.0, " s");
            ui.label(label(entry));
        });
        fields(ui, entry);
    });
    let items =
        || starters.into_iter().map(|starter| Item::new(label(&starter), starter)).collect();
    let time = entries.last().map_or(Real::ZERO, |(time, _)| *time);
    entries.extend(
        widgets::pick(&widgets::add_button(ui, &format!("Add {noun}")), items)
            .map(|entry| (time, entry)),
    );
}

fn step_label(step: &ScriptStep) -> &'static str {
    match step {
        ScriptStep::Issue { .. } => "Issue an order",
        ScriptStep::Append { .. } => "Append an order",
        ScriptStep::InsertFront { .. } => "Insert an order in front",
        ScriptStep::Cancel { .. } => "Cancel the order",
        ScriptStep::ClearQueue { .. } => "Clear the queue",
        ScriptStep::AddTag { .. } => "Add a tag",
        ScriptStep::RemoveTag { .. } => "Remove a tag",
        ScriptStep::SetAttribute { .. } => "Set an attribute",
        ScriptStep::SendEvent { .. } => "Send an event",
        ScriptStep::Remove { .. } => "Remove an actor",
        ScriptStep::Post { .. } => "Post a task",
    }
}

fn step_ui(ui: &mut Ui, form: &mut Form<'_>, step: &mut ScriptStep) {
    use ScriptStep::*;
    let (cast, label) = (form.cast.clone().unwrap_or_default(), in_words(step.subject().0));
    actor_row(ui, &label, step.subject_mut(), &cast);
    match step {
        Issue { command, target, issuer, arguments, only_best, .. }
        | Append { command, target, issuer, arguments, only_best, .. }
        | InsertFront { command, target, issuer, arguments, only_best, .. } => {
            widgets::row(ui, "Command", "", |ui| {
                form.asset_ui(ui, AssetKind::Command, &mut command.0)
            });
            widgets::row(ui, "Target", "", |ui| {
                form.optional_expr_ui(ui, target, Type::Target, "Set")
            });
            widgets::row(ui, "Issuer", "", |ui| optional_name_ui(ui, issuer, &cast, "Nobody"));
            widgets::row(ui, "Of a group", "", |ui| {
                widgets::switch_ui(ui, only_best, "Only the most suitable")
            });
            form.overrides_ui(ui, arguments, &form.parameters_of(command), "Pass a parameter");
        }
        AddTag { tag, seconds, .. } => {
            widgets::row(ui, "Tag", "", |ui| form.tag_ui(ui, tag));
            widgets::row(ui, "For", "Zero keeps it until it is removed.", |ui| {
                let mut time = seconds.unwrap_or_default();
                if widgets::bounded_number_ui(ui, &mut time, 0.0, " s").changed() {
                    *seconds = Some(time).filter(|time| *time != Real::ZERO);
                }
            });
        }
        RemoveTag { tag, .. } => widgets::row(ui, "Tag", "", |ui| form.tag_ui(ui, tag)),
        SetAttribute { attribute, to, .. } => widgets::row(ui, "Attribute", "", |ui| {
            name_choice_ui(ui, attribute, &form.attribute_names());
            widgets::number_ui(ui, to, "");
        }),
        SendEvent { event, magnitude, .. } => {
            widgets::row(ui, "Event", "", |ui| form.tag_ui(ui, event));
            widgets::row(ui, "Magnitude", "", |ui| widgets::number_ui(ui, magnitude, ""));
        }
        Post { task, .. } => widgets::row(ui, "Task type", "", |ui| {
            form.asset_ui(ui, AssetKind::TaskType, &mut task.0)
        }),
        Cancel { .. } | ClearQueue { .. } | Remove { .. } => {}
    }
}

fn expectation_ui(ui: &mut Ui, form: &mut Form<'_>, expectation: &mut Expectation) {
    let cast = form.cast.clone().unwrap_or_default();
    match expectation {
        Expectation::Orders { unit, current, queue } => {
            actor_row(ui, "Unit", unit, &cast);
            widgets::row(ui, "Current", "For an idle unit, its default command.", |ui| {
                form.asset_ui(ui, AssetKind::Command, &mut current.0)
            });
            widgets::row(ui, "Queue", "", |ui| {
                queue.retain(|id| {
                    let chip = widgets::chip(
                        ui,
                        &form.project.title(&AssetKind::Command.with_id(id)),
                        palette(ui).plain(),
                        Sense::click(),
                    );
                    !chip.on_hover_text("Click to remove it").clicked()
                });
                let add = widgets::icon_button(ui, glyphs::PLUS, "Add a command to the queue");
                queue.extend(
                    widgets::pick(&add, || form.asset_items(AssetKind::Command)).map(CommandId),
                );
            });
        }
        Expectation::Holds(condition) => {
            widgets::flow(ui, "Condition", |ui| form.expr_ui(ui, condition, Type::Bool))
        }
        Expectation::Working { unit, task, object } => {
            actor_row(ui, "Worker", unit, &cast);
            widgets::row(ui, "Task type", "", |ui| {
                form.asset_ui(ui, AssetKind::TaskType, &mut task.0)
            });
            actor_row(ui, "Object", object, &cast);
        }
        Expectation::Said { actor, words } => {
            actor_row(ui, "Actor", actor, &cast);
            widgets::row(ui, "Words", "", |ui| widgets::text_ui(ui, words, ""));
        }
    }
}

fn actor_row(ui: &mut Ui, label: &str, actor: &mut ActorName, cast: &[String]) {
    widgets::row(ui, label, "", |ui| name_choice_ui(ui, &mut actor.0, cast));
}

pub fn optional_name_ui(ui: &mut Ui, name: &mut Option<ActorName>, names: &[String], none: &str) {
    let button = widgets::dropdown(ui, name.as_deref().unwrap_or(none));
    let items = || {
        [Item::new(none, None)]
            .into_iter()
            .chain(name_items(names).into_iter().map(|item| item.map(Some)))
            .collect()
    };
    if let Some(picked) = widgets::pick(&button, items) {
        *name = picked.map(ActorName);
    }
}
