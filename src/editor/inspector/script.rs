//! A scenario's script.

use adjutant_core::model::{
    ActorName, AssetKind, Expr, InputOf, InputPart, Real, ScriptStep, TargetType, TaskTypeId, Type,
    id_to_title,
};
use egui::Ui;

use crate::editor::form::{Form, name_choice_ui, name_items, optional_name_items};
use crate::editor::theme::palette;
use crate::editor::widgets::{self, Item, glyphs, row, switch_ui, within};
use crate::editor::workspace::PickedPlace;

pub fn script_ui(ui: &mut Ui, form: &mut Form<'_>, script: &mut Vec<(Real, ScriptStep)>) {
    let project = form.project;
    let actor = ActorName(form.actor_names().first().cloned().unwrap_or_default());
    let attribute = form.attribute_names().into_iter().next().unwrap_or_default();
    let kind = project.kinds.flat().iter().max_by_key(|(_, it)| it.blueprint).map(|(id, _)| id);
    let mut defaults = ScriptStep::blanks();
    for part in defaults.iter_mut().flat_map(ScriptStep::parts_mut).map(|(_, part)| part) {
        match part {
            InputPart::Actor(name) => name.clone_from(&actor),
            InputPart::Attribute(name) => name.clone_from(&attribute),
            InputPart::Command(id) => *id = project.first_command(),
            InputPart::Kind(id) => *id = kind.cloned().unwrap_or_default(),
            InputPart::TaskType(id) => *id = form.first_task_type(),
            InputPart::Target(_) | InputPart::Arguments(_) | InputPart::Tag(_) => {}
        }
    }
    timed_list_ui(ui, "script", "step", script, defaults, ScriptStep::label, |ui, step| {
        step_ui(ui, form, step)
    });
}

/// Edits a list of `(time, entry)`. A new entry is one of `defaults`, at the last entry's time.
pub fn timed_list_ui<T>(
    ui: &mut Ui,
    field: &str,
    noun: &str,
    entries: &mut Vec<(Real, T)>,
    defaults: Vec<T>,
    label: fn(&T) -> &'static str,
    mut fields: impl FnMut(&mut Ui, &mut T),
) {
    widgets::boxes_ui(ui, field, noun, entries, |ui, (time, entry)| {
        widgets::box_title(ui, "0", "Time", (glyphs::CLOCK, palette(ui).accent.text), |ui| {
            widgets::bounded_number_ui(ui, time, 0.0, " s");
            ui.label(label(entry));
        });
        within(ui, "1", |ui| fields(ui, entry));
    });
    let add = widgets::add_button(ui, &format!("Add {noun}"));
    let items = || defaults.into_iter().map(|entry| Item::new(label(&entry), entry)).collect();
    let time = entries.last().map_or(Real::ZERO, |(time, _)| *time);
    entries.extend(widgets::pick(&add, items).map(|entry| (time, entry)));
}

/// Edits a step. The rows for its subject and its task type are drawn for every kind of step.
fn step_ui(ui: &mut Ui, form: &mut Form<'_>, step: &mut ScriptStep) {
    use InputOf::*;
    let names = form.actor_names();
    let subject = step.subject().map(|(field, _)| field);
    for (field, part) in step.parts_mut() {
        match part {
            InputPart::Actor(actor) if Some(field) == subject => {
                actor_row(ui, field, &id_to_title(field), actor, &names);
            }
            InputPart::TaskType(task) => task_row(ui, form, task),
            _ => {}
        }
    }
    match step {
        Issue { also, command, target, issuer, arguments, only_best, sequential, .. }
        | Append { also, command, target, issuer, arguments, only_best, sequential, .. }
        | InsertFront { also, command, target, issuer, arguments, only_best, sequential, .. } => {
            let help = "They move in one formation.";
            row(ui, "also", "Along with", help, |ui| other_units_ui(ui, also, &names));
            let id = &mut command.0;
            row(ui, "command", "Command", "", |ui| form.asset_ui(ui, AssetKind::Command, id));
            row(ui, "target", "Target", "", |ui| target_ui(ui, form, command, target));
            row(ui, "issuer", "Issuer", "", |ui| optional_name_ui(ui, issuer, &names, "Nobody"));
            row(
                ui,
                "only_best",
                "In a group",
                "Which members of a squad or team get the order.",
                |ui| switch_ui(ui, only_best, "Only the most suitable"),
            );
            let help = "Otherwise, orders with the same time are given simultaneously.";
            row(ui, "sequential", "Timing", help, |ui| {
                switch_ui(ui, sequential, "Given by itself")
            });
            form.command_arguments_ui(ui, command, arguments);
        }
        Smart { also, target, way, .. } => {
            row(ui, "also", "Along with", "", |ui| other_units_ui(ui, also, &names));
            row(ui, "target", "Target", "", |ui| target_ui(ui, form, "", target));
            row(ui, "way", "Given by", "", |ui| widgets::choice_ui(ui, way));
        }
        SetAutocast { command, on, .. } => {
            let id = &mut command.0;
            row(ui, "command", "Command", "", |ui| form.asset_ui(ui, AssetKind::Command, id));
            row(ui, "on", "Autocast", "", |ui| switch_ui(ui, on, "On"));
        }
        AddTag { tag, seconds, .. } => {
            row(ui, "tag", "Tag", "", |ui| form.tag_ui(ui, tag));
            row(ui, "seconds", "For", "Zero keeps it until it is removed.", |ui| {
                let mut time = seconds.unwrap_or_default();
                if widgets::bounded_number_ui(ui, &mut time, 0.0, " s").changed() {
                    *seconds = Some(time).filter(|time| *time != Real::ZERO);
                }
            });
        }
        RemoveTag { tag, .. } => row(ui, "tag", "Tag", "", |ui| form.tag_ui(ui, tag)),
        SetAttribute { attribute, to, .. } => row(ui, "attribute|to", "Attribute", "", |ui| {
            form.attribute_ui(ui, attribute);
            widgets::number_ui(ui, to, "");
        }),
        SendEvent { event, magnitude, at, .. } => {
            row(ui, "event", "Event", "", |ui| form.tag_ui(ui, event));
            row(ui, "magnitude", "Magnitude", "", |ui| widgets::number_ui(ui, magnitude, ""));
            row(ui, "at", "Place", "Trees read it as Event place.", |ui| {
                widgets::optional_ui(ui, at, "None", Default::default(), |ui, at| {
                    form.location_ui(ui, at)
                });
            });
        }
        Designate { at, to, .. } => form.area_ui(ui, at, to),
        Place { kind, at, to } => {
            row(ui, "kind", "Kind", "", |ui| form.asset_ui(ui, AssetKind::ActorKind, &mut kind.0));
            form.area_ui(ui, at, to);
        }
        Weigh { weight, .. } => {
            row(ui, "weight", "Weight", "", |ui| widgets::bounded_number_ui(ui, weight, 0.1, ""));
        }
        Alert { on, .. } => _ = row(ui, "on", "Alert", "", |ui| switch_ui(ui, on, "Raised")),
        Forbid { on, .. } => _ = row(ui, "on", "Use", "", |ui| switch_ui(ui, on, "Forbidden")),
        Prefer { preference, .. } => {
            row(ui, "preference", "Preference", "Zero means never.", |ui| {
                widgets::bounded_number_ui(ui, preference, 0.0, "")
            });
        }
        DoNow { object, way, .. } => {
            actor_row(ui, "object", "Object", object, &names);
            row(ui, "way", "Given by", "", |ui| widgets::choice_ui(ui, way));
        }
        RemoveQueued { place, .. } => queue_position_row(ui, "place", "Position", place),
        MoveQueued { place, to, .. } => {
            queue_position_row(ui, "place", "Position", place);
            queue_position_row(ui, "to", "To position", to);
        }
        SetWall { at, wall } => row(ui, "at|wall", "At", "In tiles, from the top left.", |ui| {
            form.location_ui(ui, at);
            switch_ui(ui, wall, "Wall");
        }),
        Cancel { .. } | ClearQueue { .. } | Remove { .. } | Post { .. } | Withdraw { .. } => {}
    }
}

fn queue_position_row(ui: &mut Ui, field: &str, label: &str, place: &mut u32) {
    row(ui, field, label, "In the queue, from 1.", |ui| widgets::count_ui(ui, place, 1, ""));
}

fn other_units_ui(ui: &mut Ui, others: &mut Vec<ActorName>, names: &[String]) {
    let tone = palette(ui).plain();
    others.retain(|name| {
        let chip = widgets::chip(ui, &format!("{name} ×"), tone, egui::Sense::click());
        !chip.on_hover_text("Leave out").clicked()
    });
    let add = widgets::icon_button(ui, glyphs::PLUS, "Add another unit");
    others.extend(widgets::pick(&add, || name_items(names)).map(ActorName));
}

pub fn task_row(ui: &mut Ui, form: &mut Form<'_>, task: &mut TaskTypeId) {
    row(ui, "task", "Task type", "", |ui| form.asset_ui(ui, AssetKind::TaskType, &mut task.0));
}

/// Edits an order's target. Picking an actor targets it, unless the command takes a location.
fn target_ui(ui: &mut Ui, form: &mut Form<'_>, command: &str, target: &mut Option<Expr>) {
    form.optional_expr_ui(ui, target, Type::Target, "Set");
    let target_type = form.pack.content.commands.get(command).map(|command| command.target);
    // A location has a button of its own.
    if matches!(target, Some(Expr::Location(..))) || target_type == Some(TargetType::NoTarget) {
        return;
    }
    if let Some(PickedPlace { at, actor, .. }) = form.pick_place_ui(ui, false) {
        let place = Expr::Location(Real::new(at.x), Real::new(at.y), Real::ZERO);
        let actor = actor.filter(|_| target_type != Some(TargetType::Location));
        *target = Some(actor.map_or(place, Expr::Actor));
    }
}

pub fn actor_row(ui: &mut Ui, field: &str, label: &str, actor: &mut ActorName, names: &[String]) {
    row(ui, field, label, "", |ui| name_choice_ui(ui, &mut actor.0, names));
}

pub fn optional_name_ui(ui: &mut Ui, name: &mut Option<ActorName>, names: &[String], none: &str) {
    let button = widgets::dropdown(ui, name.as_deref().unwrap_or(none));
    if let Some(picked) = widgets::pick(&button, || optional_name_items(names, none)) {
        *name = picked.map(ActorName);
    }
}
