//! A scenario's script.

use egui::Ui;

use crate::editor::form::{Form, name_choice_ui, name_items};
use crate::editor::theme::palette;
use crate::editor::widgets::{self, Item, glyphs};
use crate::editor::workspace::Picked;
use crate::model::{
    ActorName, AssetKind, Expr, Location, Real, ScriptStep, Tag, TargetType, TaskTypeId, Type, Way,
    in_words,
};

pub fn script_ui(ui: &mut Ui, form: &mut Form<'_>, script: &mut Vec<(Real, ScriptStep)>) {
    let actor = || ActorName(form.cast().first().cloned().unwrap_or_default());
    let (unit, tag, task) = (actor, Tag::default, || {
        form.project.task_types.keys().next().cloned().unwrap_or_default()
    });
    let order =
        |way| ScriptStep::order(way, unit(), Vec::new(), form.project.first_command(), None, false);
    let attribute = form.attribute_names().into_iter().next().unwrap_or_default();
    let (at, kind) =
        (Location::new(1.0, 1.0), form.project.kinds.iter().max_by_key(|(_, it)| it.blueprint));
    let kind = kind.map(|(id, _)| id.clone()).unwrap_or_default();
    let starters = vec![
        order(Way::Issue),
        order(Way::Append),
        order(Way::InsertFront),
        ScriptStep::Cancel { unit: unit() },
        ScriptStep::ClearQueue { unit: unit() },
        ScriptStep::RemoveQueued { unit: unit(), place: 1 },
        ScriptStep::MoveQueued { unit: unit(), place: 2, to: 1 },
        ScriptStep::AddTag { actor: actor(), tag: tag(), seconds: None },
        ScriptStep::RemoveTag { actor: actor(), tag: tag() },
        ScriptStep::SetAttribute { actor: actor(), attribute, to: Real::ZERO },
        ScriptStep::SendEvent { actor: actor(), event: tag(), magnitude: Real::ZERO },
        ScriptStep::Remove { actor: actor() },
        ScriptStep::Post { task: task(), object: actor() },
        ScriptStep::Designate { task: task(), at, to: None },
        ScriptStep::Place { kind, at, to: None },
        ScriptStep::Withdraw { object: actor() },
        ScriptStep::Weigh { object: actor(), weight: Real::new(9.0) },
        ScriptStep::Alert { object: actor(), on: true },
        ScriptStep::Forbid { object: actor(), on: true },
        ScriptStep::Prefer { unit: unit(), task: task(), preference: Real::ONE },
        ScriptStep::DoNow { unit: unit(), task: task(), object: actor(), way: Way::Issue },
        ScriptStep::SetWall { at, wall: true },
    ];
    timed_list_ui(ui, "step", script, starters, step_label, |ui, step| step_ui(ui, form, step));
}

/// Entries that each have a time. A new one is one of `starters`, at the time of the last.
pub fn timed_list_ui<T>(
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
        ScriptStep::RemoveQueued { .. } => "Remove a queued order",
        ScriptStep::MoveQueued { .. } => "Move a queued order",
        ScriptStep::AddTag { .. } => "Add a tag",
        ScriptStep::RemoveTag { .. } => "Remove a tag",
        ScriptStep::SetAttribute { .. } => "Set an attribute",
        ScriptStep::SendEvent { .. } => "Send an event",
        ScriptStep::Remove { .. } => "Remove an actor",
        ScriptStep::Post { .. } => "Post a task",
        ScriptStep::Designate { .. } => "Designate an area",
        ScriptStep::Place { .. } => "Place blueprints or objects",
        ScriptStep::Withdraw { .. } => "Withdraw an object's tasks",
        ScriptStep::Weigh { .. } => "Set an object's weight",
        ScriptStep::Alert { .. } => "Raise or end an alert",
        ScriptStep::Forbid { .. } => "Forbid or allow",
        ScriptStep::Prefer { .. } => "Set a preference",
        ScriptStep::DoNow { .. } => "Order a task done now",
        ScriptStep::SetWall { .. } => "Raise or remove a wall",
    }
}

fn step_ui(ui: &mut Ui, form: &mut Form<'_>, step: &mut ScriptStep) {
    use ScriptStep::*;
    let cast = form.cast();
    if let Some((field, subject)) = step.subject_mut() {
        actor_row(ui, &in_words(field), subject, &cast);
    }
    step.task_mut().into_iter().for_each(|task| task_row(ui, form, task));
    match step {
        Issue { also, command, target, issuer, arguments, only_best, .. }
        | Append { also, command, target, issuer, arguments, only_best, .. }
        | InsertFront { also, command, target, issuer, arguments, only_best, .. } => {
            widgets::row(ui, "Along with", "They move in one formation.", |ui| {
                others_ui(ui, also, &cast)
            });
            widgets::row(ui, "Command", "", |ui| {
                form.asset_ui(ui, AssetKind::Command, &mut command.0)
            });
            widgets::row(ui, "Target", "", |ui| target_ui(ui, form, command, target));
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
            form.attribute_ui(ui, attribute);
            widgets::number_ui(ui, to, "");
        }),
        SendEvent { event, magnitude, .. } => {
            widgets::row(ui, "Event", "", |ui| form.tag_ui(ui, event));
            widgets::row(ui, "Magnitude", "", |ui| widgets::number_ui(ui, magnitude, ""));
        }
        Designate { at, to, .. } => form.area_ui(ui, at, to),
        Place { kind, at, to } => {
            widgets::row(ui, "Kind", "", |ui| form.asset_ui(ui, AssetKind::ActorKind, &mut kind.0));
            form.area_ui(ui, at, to);
        }
        Weigh { weight, .. } => {
            _ = widgets::row(ui, "Weight", "", |ui| widgets::bounded_number_ui(ui, weight, 0.1, ""))
        }
        Alert { on, .. } => {
            _ = widgets::row(ui, "Alert", "", |ui| widgets::switch_ui(ui, on, "Raised"))
        }
        Forbid { on, .. } => {
            _ = widgets::row(ui, "Use", "", |ui| widgets::switch_ui(ui, on, "Forbidden"))
        }
        Prefer { preference, .. } => {
            _ = widgets::row(ui, "Preference", "Zero means never.", |ui| {
                widgets::bounded_number_ui(ui, preference, 0.0, "")
            })
        }
        DoNow { object, way, .. } => {
            actor_row(ui, "Object", object, &cast);
            widgets::row(ui, "Given by", "", |ui| widgets::choice_ui(ui, way));
        }
        RemoveQueued { place, .. } => place_row(ui, "Place", place),
        MoveQueued { place, to, .. } => {
            place_row(ui, "Place", place);
            place_row(ui, "To place", to);
        }
        SetWall { at, wall } => widgets::row(ui, "At", "In tiles, from the top left.", |ui| {
            form.location_ui(ui, at);
            widgets::switch_ui(ui, wall, "Wall");
        }),
        Cancel { .. } | ClearQueue { .. } | Remove { .. } | Post { .. } | Withdraw { .. } => {}
    }
}

fn place_row(ui: &mut Ui, label: &str, place: &mut u32) {
    widgets::row(ui, label, "In the queue, from 1.", |ui| widgets::count_ui(ui, place, 1, ""));
}

fn others_ui(ui: &mut Ui, others: &mut Vec<ActorName>, cast: &[String]) {
    let tone = palette(ui).plain();
    others.retain(|name| {
        let chip = widgets::chip(ui, &format!("{name} ×"), tone, egui::Sense::click());
        !chip.on_hover_text("Leave out").clicked()
    });
    let add = widgets::icon_button(ui, glyphs::PLUS, "Add another unit");
    others.extend(widgets::pick(&add, || name_items(cast)).map(ActorName));
}

pub fn task_row(ui: &mut Ui, form: &mut Form<'_>, task: &mut TaskTypeId) {
    widgets::row(ui, "Task type", "", |ui| form.asset_ui(ui, AssetKind::TaskType, &mut task.0));
}

/// A click on an actor aims at it, unless the command wants a place.
fn target_ui(ui: &mut Ui, form: &mut Form<'_>, command: &str, target: &mut Option<Expr>) {
    form.optional_expr_ui(ui, target, Type::Target, "Set");
    let aim = form.pack.content.commands.get(command).map(|command| command.target);
    // A location has a button of its own.
    if matches!(target, Some(Expr::Location(..))) || aim == Some(TargetType::NoTarget) {
        return;
    }
    if let Some(Picked { at, actor, .. }) = form.pick_place_ui(ui, false) {
        let place = Expr::Location(Real::new(at.x), Real::new(at.y), Real::ZERO);
        *target =
            Some(actor.filter(|_| aim != Some(TargetType::Location)).map_or(place, Expr::Actor));
    }
}

pub fn actor_row(ui: &mut Ui, label: &str, actor: &mut ActorName, cast: &[String]) {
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
