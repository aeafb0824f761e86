//! The page of a behavior node.

use egui::Ui;

use super::tree::placement_ui;
use super::{Page, notes_ui};
use crate::editor::canvas::CanvasNode;
use crate::editor::form::Form;
use crate::editor::widgets;
use crate::editor::workspace::{Change, NodeType, Request};
use crate::model::{Behavior, BehaviorNode, Node, NodePath, TreeOf, Type};

pub fn behavior_ui(
    ui: &mut Ui,
    mut page: Page<'_, '_>,
    tree: &mut TreeOf<BehaviorNode>,
    path: &NodePath,
) {
    let Some(mut node) = tree.node(path).cloned() else { return };
    widgets::section(ui, "Node", |ui| {
        widgets::row(ui, "Type", "Changing it keeps the children.", |ui| {
            let button = widgets::dropdown(ui, node.node.label()).on_hover_text(node.node.help());
            if let Some(picked) = widgets::pick(&button, || BehaviorNode::menu(page.form)) {
                let change =
                    Change::Retype(path.clone(), NodeType::Behavior(Box::new(picked.node)));
                page.wishes.requests.push(Request::ChangeTree(Box::new(change)));
            }
        });
        widgets::row(ui, "Name", "A title of your own.", |ui| {
            let usual = node.title();
            widgets::text_ui(ui, &mut node.name, &usual)
        });
        placement_ui(ui, &mut page, tree, path);
    });
    widgets::section(ui, "Settings", |ui| settings_ui(ui, page.form, &mut node.node));
    notes_ui(ui, &mut node.notes);
    if tree.node(path) != Some(&node)
        && let Some(slot) = tree.node_mut(path)
    {
        *slot = node;
    }
}

fn settings_ui(ui: &mut Ui, form: &mut Form<'_>, behavior: &mut Behavior) {
    ui.weak(format!("{}.", behavior.help()));
    let (label, value, wanted) = match behavior {
        Behavior::Repeat(count) => ("Successes", count, Type::Number),
        Behavior::Retry(count) => ("Attempts", count, Type::Number),
        Behavior::Timeout(time) | Behavior::Delay(time) | Behavior::Cooldown(time) => {
            ("Seconds", time, Type::Number)
        }
        Behavior::Condition(condition) => ("Condition", condition, Type::Bool),
        Behavior::Action(call) => return form.call_ui(ui, call, true),
        Behavior::Subtree(link) => return form.link_ui(ui, link),
        Behavior::Parallel { successes, failures } => {
            for (label, count, usual) in
                [("Successes", successes, "All"), ("Failures", failures, "One")]
            {
                widgets::row(ui, label, "So many end it.", |ui| {
                    form.optional_expr_ui(ui, count, Type::Number, usual)
                });
            }
            return;
        }
        _ => return,
    };
    widgets::row(ui, label, "", |ui| form.expr_ui(ui, value, wanted));
}
