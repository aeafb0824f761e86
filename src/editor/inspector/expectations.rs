//! A scenario's expectations.

use egui::{Sense, Ui};

use super::script::{actor_row, task_row, timed_list_ui};
use crate::editor::form::Form;
use crate::editor::theme::palette;
use crate::editor::widgets::{self, glyphs};
use crate::model::{ActorName, AssetKind, CommandId, Expectation, Expr, ObstacleKind, Real, Type};

pub fn expectations_ui(
    ui: &mut Ui,
    form: &mut Form<'_>,
    expectations: &mut Vec<(Real, Expectation)>,
) {
    let actor = || ActorName(form.cast().first().cloned().unwrap_or_default());
    let task = || form.project.task_types.keys().next().cloned().unwrap_or_default();
    let starters = vec![
        Expectation::Orders {
            unit: actor(),
            current: form.project.first_command(),
            queue: Vec::new(),
        },
        Expectation::Holds(Expr::Always),
        Expectation::Working { unit: actor(), task: task(), object: actor() },
        Expectation::Cannot {
            unit: actor(),
            task: task(),
            object: actor(),
            because: ObstacleKind::default(),
        },
        Expectation::Posted { task: task(), count: 0 },
        Expectation::Completed { task: task(), at_least: 1, at_most: None },
        Expectation::Said { actor: actor(), words: String::new() },
    ];
    let label = |expectation: &Expectation| match expectation {
        Expectation::Orders { .. } => "A unit's orders are",
        Expectation::Holds(_) => "A condition holds",
        Expectation::Working { .. } => "A worker holds a task",
        Expectation::Cannot { .. } => "A worker cannot take a task",
        Expectation::Posted { .. } => "Tasks are on the board",
        Expectation::Completed { .. } => "Tasks have been completed",
        Expectation::Said { .. } => "An actor has said",
    };
    timed_list_ui(ui, "expectation", expectations, starters, label, |ui, expected| {
        expectation_ui(ui, form, expected)
    });
}

fn expectation_ui(ui: &mut Ui, form: &mut Form<'_>, expectation: &mut Expectation) {
    let cast = form.cast();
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
                    form.pick_asset(&add, AssetKind::Command, None).flatten().map(CommandId),
                );
            });
        }
        Expectation::Holds(condition) => {
            widgets::flow(ui, "Condition", |ui| form.expr_ui(ui, condition, Type::Bool))
        }
        Expectation::Working { unit, task, object }
        | Expectation::Cannot { unit, task, object, .. } => {
            actor_row(ui, "Worker", unit, &cast);
            task_row(ui, form, task);
            actor_row(ui, "Object", object, &cast);
            if let Expectation::Cannot { because, .. } = expectation {
                widgets::row(ui, "Because", "", |ui| widgets::choice_ui(ui, because));
            }
        }
        Expectation::Posted { task, count } => {
            task_row(ui, form, task);
            widgets::row(ui, "Exactly", "", |ui| widgets::count_ui(ui, count, 0, ""));
        }
        Expectation::Completed { task, at_least, at_most } => {
            task_row(ui, form, task);
            widgets::row(ui, "At least", "", |ui| widgets::count_ui(ui, at_least, 0, ""));
            widgets::row(ui, "At most", "", |ui| {
                widgets::optional_ui(ui, at_most, "Any number", *at_least, |ui, most| {
                    _ = widgets::count_ui(ui, most, 0, "")
                });
            });
        }
        Expectation::Said { actor, words } => {
            actor_row(ui, "Actor", actor, &cast);
            widgets::row(ui, "Words", "", |ui| widgets::text_ui(ui, words, ""));
        }
    }
}
