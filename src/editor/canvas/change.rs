//! Changes to a tree's shape and layout. Each is one undo step, or is refused with the reason.

use std::mem::discriminant;
use std::sync::Arc;

use adjutant_core::model::{
    AssetKind, Behavior, BehaviorNode, Comment, Destination, Layout, NodeKey, NodePath, State,
    Tree, TreeId, TreeOf, either_tree,
};

use super::diagram::Diagram;
use super::editing::{EditResult, TreeEditor};
use super::rules::{self, NODE_GONE};
use super::{auto_layout, extract, new_transition};
use crate::editor::form::Form;
use crate::editor::workspace::{CopiedNodes, NewNode, NodeType, TreeChange, Workspace};

impl TreeChange {
    fn label(&self) -> &'static str {
        match self {
            Self::Add { .. } | Self::TransitionToNew { .. } => "Add node",
            Self::Paste { .. } => "Paste nodes",
            Self::Delete(_) => "Delete nodes",
            Self::Duplicate(_) => "Duplicate nodes",
            Self::Group(_) => "Group nodes",
            Self::Reparent { .. } => "Rewire node",
            Self::Swap(..) => "Reorder nodes",
            Self::Move(..) => "Move nodes",
            Self::Tidy => "Tidy the layout",
            Self::Retype(..) => "Change type",
            Self::Disable(_, true) => "Disable nodes",
            Self::Disable(_, false) => "Enable nodes",
            Self::Collapse(_, true) => "Collapse nodes",
            Self::Collapse(_, false) => "Expand nodes",
            Self::Extract(_) => "Extract to a linked tree",
            Self::Transition { .. } => "Add transition",
            Self::DeleteTransition { .. } => "Delete transition",
            Self::WriteComment { .. } => "Write comment",
            Self::MoveComment(..) => "Move comment",
            Self::DeleteComment(_) => "Delete comment",
        }
    }

    /// Returns whether the designer chose a position for the change, so the view must not move.
    pub fn has_position(&self) -> bool {
        match self {
            Self::Add { at, .. } | Self::Paste { at, .. } | Self::TransitionToNew { at, .. } => {
                at.is_some()
            }
            Self::Move(..) | Self::WriteComment { .. } | Self::MoveComment(..) => true,
            _ => false,
        }
    }
}

/// Applies a change to the tree `id`. `diagram` gives the current positions of its nodes.
pub fn apply(workspace: &mut Workspace, id: &TreeId, change: TreeChange, diagram: &Diagram) {
    let project = workspace.document.project();
    let pack = &workspace.document.checked().pack;
    let Some(mut tree) = project.trees.get(id).map(|tree| Tree::clone(tree)) else { return };
    let mut layout = project.layouts.get(id).map_or_else(Layout::default, |it| Layout::clone(it));
    let selected = either_tree!(&tree, tree => tree.keys_at(&workspace.focus.nodes));
    let variables = Form::new(project, pack).variables_of(id);
    let label = change.label();
    let has_position = change.has_position();
    let shows_transition = matches!(change, TreeChange::Transition { .. });
    let mut extracted = None;

    let outcome: Result<Vec<NodeKey>, String> = match change {
        TreeChange::Extract(node) => {
            let title = diagram.card_at_path(&node).map_or("", |card| &diagram.cards[card].title);
            let new_id = extract::new_tree_id(project, (id, &tree), &node, title);
            extract::extract(&mut tree, &node, &new_id, &variables).map(|new_tree| {
                either_tree!(&tree, tree => super::editing::prune_layout(&mut layout, tree));
                extracted = Some((new_id, new_tree));
                selected
            })
        }
        mut change => {
            if let TreeChange::Paste { clip, .. } = &mut change {
                clip.declare_variables(&mut tree, &variables);
            }
            apply_to_tree(&mut tree, &mut layout, diagram, change, selected).map_err(str::to_owned)
        }
    };
    let selected = match outcome {
        Ok(selected) => selected,
        Err(why) => return workspace.notify(why),
    };

    workspace.focus.select_nodes(either_tree!(&tree, tree => tree.find_all(&selected)));
    if shows_transition && let (Tree::State(tree), [path]) = (&tree, &workspace.focus.nodes[..]) {
        let count = tree.node(path).map_or(0, |state| state.transitions.len());
        workspace.focus.transition = count.checked_sub(1);
    }
    workspace.focus.wants_nodes_in_view = !has_position && workspace.focus.nodes.len() == 1;
    if let Some((new_id, _)) = &extracted {
        let title = workspace.document.project().title(&AssetKind::Tree.with_id(new_id));
        workspace.notify(format!("Moved the branch to the tree “{title}”, and linked to it"));
    }
    workspace.document.edit(label, |project| {
        project.trees.insert(id.clone(), Arc::new(tree));
        if let Some((new_id, new_tree)) = extracted {
            project.trees.insert(new_id, Arc::new(new_tree));
        }
        if layout == Layout::default() {
            project.layouts.remove(id)
        } else {
            project.layouts.insert(id.clone(), Arc::new(layout))
        };
    });
}

fn apply_to_tree(
    tree: &mut Tree,
    layout: &mut Layout,
    diagram: &Diagram,
    change: TreeChange,
    selected: Vec<NodeKey>,
) -> EditResult {
    macro_rules! edit {
        ($($call:tt)+) => { either_tree!(tree, tree => TreeEditor::new(tree, layout, diagram).$($call)+) };
    }
    const OTHER_KIND: &str = "That does not fit this kind of tree";

    match change {
        TreeChange::Add { parent, node, at } => match (tree, node) {
            (Tree::State(tree), NewNode::State(node)) => {
                TreeEditor::new(tree, layout, diagram).add(parent, node, at)
            }
            (Tree::Behavior(tree), NewNode::Behavior(node)) => {
                TreeEditor::new(tree, layout, diagram).add(parent, node, at)
            }
            _ => Err(OTHER_KIND),
        },
        TreeChange::Paste { parent, clip, at } => match (tree, clip) {
            (Tree::State(tree), CopiedNodes::StateNodes { nodes, layout: copied, .. }) => {
                TreeEditor::new(tree, layout, diagram).paste(parent, nodes, &copied, at)
            }
            (Tree::Behavior(tree), CopiedNodes::BehaviorNodes { nodes, layout: copied, .. }) => {
                TreeEditor::new(tree, layout, diagram).paste(parent, nodes, &copied, at)
            }
            (Tree::State(_), _) => Err("Behavior nodes cannot be pasted into a state tree"),
            (Tree::Behavior(_), _) => Err("States cannot be pasted into a behavior tree"),
        },
        TreeChange::Delete(nodes) => edit!(delete(&nodes)),
        TreeChange::Duplicate(nodes) => edit!(duplicate(&nodes)),
        TreeChange::Group(nodes) => edit!(group(&nodes)),
        TreeChange::Reparent { node, parent } => edit!(reparent(&node, parent.as_ref())),
        TreeChange::Swap(first, second) => edit!(swap(&first, &second)).map(|()| selected),
        TreeChange::Move(nodes, by) => {
            edit!(move_nodes(&nodes, by));
            Ok(selected)
        }
        TreeChange::Tidy => {
            layout.nodes.clear();
            Ok(selected)
        }
        TreeChange::Retype(node, new) => match (tree, new) {
            (Tree::State(tree), NodeType::State(select)) => {
                tree.node_mut(&node).ok_or(NODE_GONE)?.select = select;
                Ok(selected)
            }
            (Tree::Behavior(tree), NodeType::Behavior(new)) => {
                retype(tree.node_mut(&node).ok_or(NODE_GONE)?, *new).map(|()| selected)
            }
            _ => Err(OTHER_KIND),
        },
        TreeChange::Disable(nodes, is_disabled) => {
            edit!(disable(&nodes, is_disabled));
            Ok(selected)
        }
        TreeChange::Collapse(nodes, is_collapsed) => Ok(edit!(collapse(&nodes, is_collapsed))),
        TreeChange::Transition { from, to } => {
            let Tree::State(tree) = tree else { return Err(OTHER_KIND) };
            add_transition(tree, &from, to)
        }
        TreeChange::DeleteTransition { from, index } => {
            let Tree::State(tree) = tree else { return Err(OTHER_KIND) };
            let transitions = &mut tree.node_mut(&from).ok_or(NODE_GONE)?.transitions;
            if index < transitions.len() {
                transitions.remove(index);
            }
            // With the state selected, a second press of the key would delete that too.
            Ok(Vec::new())
        }
        TreeChange::TransitionToNew { from, state, at } => {
            let Tree::State(tree) = tree else { return Err(OTHER_KIND) };
            let source = tree.keys_at(std::slice::from_ref(&from));
            let added = TreeEditor::new(tree, layout, diagram).add_after(&from, state, at)?;
            let (from, to) = tree.find_all(&source).pop().zip(added.first()).ok_or(NODE_GONE)?;
            add_transition(tree, &from, Destination::State(to.clone())).map(|_| added)
        }
        TreeChange::WriteComment { index, at, text } => {
            // A comment refers to the nodes around it, so pin them in place.
            edit!(pin_all());
            match layout.comments.get_mut(index) {
                Some(comment) => comment.text = text,
                None => layout.comments.push(Comment { at: auto_layout::to_stored(at), text }),
            }
            Ok(selected)
        }
        TreeChange::MoveComment(index, by) => {
            if let Some(comment) = layout.comments.get_mut(index) {
                comment.at = auto_layout::to_stored(auto_layout::to_canvas(comment.at) + by);
            }
            Ok(selected)
        }
        TreeChange::DeleteComment(index) => {
            if index < layout.comments.len() {
                layout.comments.remove(index);
            }
            Ok(selected)
        }
        TreeChange::Extract(_) => Err(OTHER_KIND),
    }
}

/// Changes a node's type. It keeps the children, and a count or time that both types have.
fn retype(node: &mut BehaviorNode, mut new: Behavior) -> Result<(), &'static str> {
    use Behavior::*;
    let max_children = *new.allowed_child_count().end();
    rules::too_many_children(max_children, node.children.len()).map_or(Ok(()), Err)?;
    match (&node.node, &mut new) {
        (Repeat(old) | Retry(old), Repeat(new) | Retry(new)) => new.clone_from(old),
        (Timeout(old) | Delay(old) | Cooldown(old), Timeout(new) | Delay(new) | Cooldown(new)) => {
            new.clone_from(old);
        }
        (Action(old), Action(call)) if old.action != call.action => {}
        (old, new) if discriminant(old) == discriminant(new) => return Ok(()),
        _ => {}
    }
    node.node = new;
    Ok(())
}

fn add_transition(tree: &mut TreeOf<State>, from: &NodePath, to: Destination) -> EditResult {
    if let Destination::State(name) = &to {
        rules::transition_error(from, &tree.find(name).ok_or(NODE_GONE)?).map_or(Ok(()), Err)?;
    }
    let state = tree.node_mut(from).ok_or(NODE_GONE)?;
    state.transitions.push(new_transition(to));
    Ok(vec![state.name.clone()])
}
