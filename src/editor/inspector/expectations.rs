//! A scenario's expectations.

use adjutant_core::model::{
    ActorName, AssetKind, CommandId, Expectation, Expr, ObstacleKind, Real, Type,
};
use egui::{Sense, Ui};

use super::script::{actor_row, task_row, timed_list_ui};
use crate::editor::form::Form;
use crate::editor::theme::palette;
use crate::editor::widgets::{self, glyphs, row};

pub fn expectations_ui(
    ui: &mut Ui,
    form: &mut Form<'_>,
    expectations: &mut Vec<(Real, Expectation)>,
) {
    use Expectation::*;
    let actor = || ActorName(form.actor_names().first().cloned().unwrap_or_default());
    let task = || form.first_task_type();
    let because = ObstacleKind::default();
    let defaults = vec![
        Orders { unit: actor(), current: form.project.first_command(), queue: Vec::new() },
        Holds(Expr::Always),
        Working { unit: actor(), task: task(), object: actor() },
        Cannot { unit: actor(), task: task(), object: actor(), because },
        Posted { task: task(), count: 0 },
        Completed { task: task(), at_least: 1, at_most: None },
        Said { actor: actor(), words: String::new() },
    ];
    let label = |expectation: &Expectation| match expectation {
        Orders { .. } => "A unit's orders are",
        Holds(_) => "A condition holds",
        Working { .. } => "A worker holds a task",
        Cannot { .. } => "A worker cannot take a task",
        Posted { .. } => "Tasks are on the board",
        Completed { .. } => "Tasks have been completed",
        Said { .. } => "An actor has said",
    };
    timed_list_ui(ui, "expect", "expectation", expectations, defaults, label, |ui, expected| {
        expectation_ui(ui, form, expected)
    });
}

fn expectation_ui(ui: &mut Ui, form: &mut Form<'_>, expectation: &mut Expectation) {
    use Expectation::*;
    let names = form.actor_names();
    match expectation {
        Orders { unit, current, queue } => {
            actor_row(ui, "unit", "Unit", unit, &names);
            row(ui, "current", "Current", "For an idle unit, its default command.", |ui| {
                form.asset_ui(ui, AssetKind::Command, &mut current.0)
            });
            row(ui, "queue", "Queue", "", |ui| {
                queue.retain(|id| {
                    let title = form.project.title(&AssetKind::Command.with_id(id));
                    let chip = widgets::chip(ui, &title, palette(ui).plain(), Sense::click());
                    !chip.on_hover_text("Click to remove it").clicked()
                });
                let add = widgets::icon_button(ui, glyphs::PLUS, "Add a command to the queue");
                let added = form.pick_asset(&add, AssetKind::Command, None).flatten();
                queue.extend(added.map(CommandId));
            });
        }
        Holds(condition) => {
            widgets::field_flow(ui, "0", "Condition", |ui| form.expr_ui(ui, condition, Type::Bool))
        }
        Working { unit, task, object } | Cannot { unit, task, object, .. } => {
            actor_row(ui, "unit", "Worker", unit, &names);
            task_row(ui, form, task);
            actor_row(ui, "object", "Object", object, &names);
            if let Cannot { because, .. } = expectation {
                row(ui, "because", "Because", "", |ui| widgets::choice_ui(ui, because));
            }
        }
        Posted { task, count } => {
            task_row(ui, form, task);
            row(ui, "count", "Exactly", "", |ui| widgets::count_ui(ui, count, 0, ""));
        }
        Completed { task, at_least, at_most } => {
            task_row(ui, form, task);
            row(ui, "at_least", "At least", "", |ui| widgets::count_ui(ui, at_least, 0, ""));
            row(ui, "at_most", "At most", "", |ui| {
                widgets::optional_ui(ui, at_most, "Any number", *at_least, |ui, max| {
                    _ = widgets::count_ui(ui, max, 0, "")
                });
            });
        }
        Said { actor, words } => {
            actor_row(ui, "actor", "Actor", actor, &names);
            row(ui, "words", "Words", "", |ui| widgets::text_ui(ui, words, ""));
        }
    }
}
