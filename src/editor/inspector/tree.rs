//! The page of a tree, and the parts that the pages of its nodes share.

use adjutant_core::model::{
    AssetKind, Expr, Node, NodePath, Source, Tree, TreeId, TreeOf, either_tree,
};
use egui::Ui;

use super::{Page, behavior, edit_draft, header_ui, notes_ui, state};
use crate::editor::canvas::{self, CanvasNode};
use crate::editor::form::{Form, Renamed, name_items};
use crate::editor::theme::palette;
use crate::editor::widgets::{self, Item, NO_FIELD, RowIcon, glyphs, row, section};
use crate::editor::workspace::{Request, TreeChange, Workspace};

pub fn tree_ui(ui: &mut Ui, page: Page<'_, '_>, tree: &mut Tree) {
    page.header_ui(ui, |_| ());
    page.form.owner = Some(page.asset.clone());
    page.form.variables = page.form.variables_of(&page.asset.id);
    let renamed = either_tree!(tree, tree => tree_fields_ui(ui, page.form, tree));
    if let Some(Renamed(old, new)) = renamed {
        let owner = page.asset.clone();
        page.effects.also_edit(move |project| project.rename_value(&owner, &old, &new));
    }
}

fn tree_fields_ui<N>(ui: &mut Ui, form: &mut Form<'_>, tree: &mut TreeOf<N>) -> Option<Renamed> {
    let mut renamed = None;
    section(ui, "variables", "Variables", |ui| {
        ui.weak("A command's parameter of the same name overrides the value here.");
        renamed = form.values_ui(ui, "variables", "variable", &mut tree.variables);
        if !tree.evaluators.is_empty() {
            let names: Vec<&str> = tree.evaluators.names().collect();
            ui.weak(format!("Set by the evaluators below: {}.", names.join(", ")));
        }
    });
    section(ui, "keep", "Kept when displaced", |ui| {
        widgets::field_flow(ui, "keep", "Kept", |ui| {
            tree.keep.retain(|name| {
                let chip = widgets::chip(ui, name, palette(ui).plain(), egui::Sense::click());
                !chip.on_hover_text("Click to stop keeping it").clicked()
            });
            let mut others = form.variable_names();
            others.retain(|name| !tree.keep.contains(name));
            let add = widgets::add_button(ui, "Keep a variable");
            tree.keep.extend(widgets::pick(&add, || name_items(&others)));
        });
    });
    section(ui, "evaluators", "Evaluators", |ui| {
        ui.weak("These variables are recomputed at the start of each tick.");
        let variables = form.variables.clone();
        let before = tree.evaluators.len();
        form.overrides_ui(ui, "evaluators", &mut tree.evaluators, &variables, "Add evaluator");
        let is_read = tree.evaluators.names().nth(before).is_some_and(|name| {
            let own = Expr::Var(name.to_owned());
            let mut earlier = tree.variables.values().chain(tree.evaluators.values().take(before));
            earlier.any(|other| other.any(&|part| *part == own))
        });
        if let Some((name, value)) = tree.evaluators.iter_mut().nth(before) {
            // A variable's computed initial value is usually what its new evaluator should compute.
            *value = match tree.variables.get_mut(name).filter(|it| !it.children().is_empty()) {
                Some(start) if is_read => start.clone(),
                // Move it, since editing a copy that stayed behind would have no effect.
                Some(start) => {
                    let blank = form.default_constant(form.type_of(start));
                    std::mem::replace(start, blank)
                }
                None => Expr::Var(name.clone()),
            };
        }
    });
    section(ui, "global_actions", "Global actions", |ui| {
        form.calls_ui(ui, "global_actions", "global action", &mut tree.global_actions, true)
    });
    notes_ui(ui, &mut tree.notes);
    renamed
}

pub fn node_page(ui: &mut Ui, workspace: &mut Workspace, id: &TreeId, path: &NodePath) {
    let asset = AssetKind::Tree.with_id(id);
    let source = Source::Asset(asset.clone());
    edit_draft(
        workspace,
        &source,
        |project| project.trees.get_mut(id),
        |tree, form, effects, workspace| {
            node_ui(ui, Page { asset: &asset, form, effects, workspace }, tree, path);
        },
    );
}

fn node_ui(ui: &mut Ui, page: Page<'_, '_>, tree: &mut Tree, path: &NodePath) {
    page.form.variables = page.form.variables_of(&page.asset.id);
    let Some(title) = either_tree!(&*tree, tree => tree.node(path).map(Node::title)) else {
        return;
    };
    let (project, focus) = (page.form.project, &page.workspace.focus);
    let subtitle = match focus.nodes.len() {
        1 if path.is_under_root() => format!("in the tree {}", project.title(page.asset)),
        1 => "not wired in, so it does not run".to_owned(),
        count => format!("the first of {count} selected"),
    };
    header_ui(ui, RowIcon::Glyph(glyphs::RECTANGLE), &title, &subtitle, |ui| {
        let back = focus.source.as_ref().map(|it| project.title_of(it)).unwrap_or_default();
        if widgets::icon_button(ui, glyphs::X, &format!("Back to {back}")).clicked() {
            page.effects.select_nodes = Some(Vec::new());
        }
    });
    match tree {
        Tree::State(tree) => state::state_ui(ui, page, tree, path),
        Tree::Behavior(tree) => behavior::behavior_ui(ui, page, tree, path),
    }
}

/// Edits the node's parent, its position among its siblings, and whether it is disabled.
pub fn placement_ui<N: CanvasNode>(
    ui: &mut Ui,
    page: &mut Page<'_, '_>,
    tree: &TreeOf<N>,
    path: &NodePath,
) {
    let mut change = None;
    if !path.is_root() {
        row(ui, NO_FIELD, "Parent", "Or drag a wire from the parent's lower socket.", |ui| {
            let parent = path.parent().and_then(|(parent, _)| tree.node(&parent));
            let button = widgets::dropdown(ui, &parent.map_or("None".to_owned(), N::title));
            let items = || {
                let error_for = canvas::reparent_errors(tree, path);
                let others =
                    tree.nodes().into_iter().filter(|(other, _)| error_for(other).is_none());
                let others = others.map(|(other, node)| Item::new(node.title(), Some(other)));
                others.chain([Item::new("None", None).glyph(glyphs::PROHIBIT)]).collect()
            };
            change = widgets::pick(&button, items)
                .map(|parent| TreeChange::Reparent { node: path.clone(), parent });
        });
    }
    if let Some((parent, index)) = path.parent() {
        let count = tree.node(&parent).map_or(0, |parent| parent.children().len());
        let help = "Siblings count from left to right. Dragging one past another swaps them too.";
        row(ui, NO_FIELD, "Order", help, |ui| {
            ui.label(format!("{} of {count}", index + 1));
            let earlier = index.checked_sub(1).map(|other| parent.child(other));
            let later = (index + 1 < count).then(|| parent.child(index + 1));
            for (glyph, name, other) in [
                (glyphs::ARROW_LEFT, "Move earlier", earlier),
                (glyphs::ARROW_RIGHT, "Move later", later),
            ] {
                let button = |ui: &mut Ui| widgets::icon_button(ui, glyph, name);
                let button = ui.add_enabled_ui(other.is_some(), button).inner;
                if let Some(other) = other.filter(|_| button.clicked()) {
                    change = Some(TreeChange::Swap(path.clone(), other));
                }
                button.on_disabled_hover_text("It has no sibling on that side");
            }
        });
    }
    let was_disabled = tree.node(path).is_some_and(N::is_disabled);
    if was_disabled || !path.is_root() {
        let help = "A disabled node is saved, but neither checked nor run, with all under it.";
        row(ui, "disabled", "Skip", help, |ui| {
            let mut is_disabled = was_disabled;
            if widgets::switch_ui(ui, &mut is_disabled, "Disabled").changed() {
                change = Some(TreeChange::Disable(vec![path.clone()], is_disabled));
            }
        });
    }
    page.effects.requests.extend(change.map(Box::new).map(Request::ChangeTree));
}
