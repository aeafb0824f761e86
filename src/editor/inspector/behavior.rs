//! The page of a behavior node.

use adjutant_core::model::{Behavior, BehaviorNode, Node, NodePath, TreeOf, Type};
use egui::Ui;

use super::tree::placement_ui;
use super::{Page, notes_ui};
use crate::editor::canvas::CanvasNode;
use crate::editor::form::Form;
use crate::editor::widgets::{self, FieldPath, NO_FIELD, row, section, within};
use crate::editor::workspace::{NodeType, Request, TreeChange};

pub fn behavior_ui(
    ui: &mut Ui,
    mut page: Page<'_, '_>,
    tree: &mut TreeOf<BehaviorNode>,
    path: &NodePath,
) {
    let Some(mut node) = tree.node(path).cloned() else { return };
    section(ui, NO_FIELD, "Node", |ui| {
        row(ui, FieldPath::Exact("node"), "Type", "Changing it keeps the children.", |ui| {
            let button = widgets::dropdown(ui, node.node.label()).on_hover_text(node.node.help());
            if let Some(picked) = widgets::pick(&button, || BehaviorNode::menu_items(page.form)) {
                let new_type = NodeType::Behavior(Box::new(picked.node));
                let change = TreeChange::Retype(path.clone(), new_type);
                page.effects.requests.push(Request::ChangeTree(Box::new(change)));
            }
        });
        row(ui, "name", "Name", "An optional title for the node.", |ui| {
            let usual = node.title();
            widgets::text_ui(ui, &mut node.name, &usual)
        });
        placement_ui(ui, &mut page, tree, path);
    });
    section(ui, "node", "Settings", |ui| settings_ui(ui, page.form, &mut node.node));
    notes_ui(ui, &mut node.notes);
    if tree.node(path) != Some(&node)
        && let Some(slot) = tree.node_mut(path)
    {
        *slot = node;
    }
}

fn settings_ui(ui: &mut Ui, form: &mut Form<'_>, behavior: &mut Behavior) {
    use Behavior::*;
    ui.weak(format!("{}.", behavior.help()));
    let (label, value, wanted) = match behavior {
        Repeat(count) => ("Successes", count, Type::Number),
        Retry(count) => ("Attempts", count, Type::Number),
        Timeout(time) | Delay(time) | Cooldown(time) => ("Seconds", time, Type::Number),
        Condition(condition) => ("Condition", condition, Type::Bool),
        Action(call) => return within(ui, "node.0", |ui| form.call_ui(ui, call, true)),
        Subtree(link) => return within(ui, "node.0", |ui| form.link_ui(ui, link)),
        Parallel { successes, failures } => {
            let help = "The node ends once this many children have this result.";
            row(ui, "node.successes", "Successes", help, |ui| {
                form.optional_expr_ui(ui, successes, Type::Number, "All")
            });
            return row(ui, "node.failures", "Failures", help, |ui| {
                form.optional_expr_ui(ui, failures, Type::Number, "One")
            });
        }
        _ => return,
    };
    row(ui, "node.0", label, "", |ui| form.expr_ui(ui, value, wanted));
}
