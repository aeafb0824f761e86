//! Moves a branch into a tree of its own, and replaces it with a link.
//!
//! A linked tree gets copies of its arguments when it starts, and has its own transitions and its
//! own end. A branch that relies on more than that is refused.

use std::collections::HashSet;
use std::mem::take;
use std::sync::Arc;

use adjutant_core::model::{
    AssetKind, Behavior, BehaviorNode, Destination, Expr, Link, Node, NodeKey, NodePath, Select,
    State, Transition, Tree, TreeId, TreeOf, Trigger, Type,
};
use adjutant_project::Project;

use super::CanvasNode;
use super::rules::NODE_GONE;
use super::usage::VariableUsage;
use crate::editor::form::type_in;

/// Returns an id for the tree that is extracted from `path`, whose card has `title`.
pub fn new_tree_id(
    project: &Project,
    (id, tree): (&TreeId, &Tree),
    path: &NodePath,
    title: &str,
) -> TreeId {
    let is_named = match tree {
        Tree::State(_) => true,
        Tree::Behavior(tree) => tree.node(path).is_some_and(|node| !node.name.is_empty()),
    };
    // Add a prefix to a bare type such as "Sequence", and to an id that suggests a command's tree.
    let own = Some(project.free_id(AssetKind::Tree, title));
    let own = own.filter(|own| is_named && !project.commands.contains_key(own.as_str()));
    TreeId(own.unwrap_or_else(|| project.free_id(AssetKind::Tree, &format!("{id} {title}"))))
}

/// Extracts a branch, and returns the new tree. `variables` are all that the old one can read.
pub fn extract(
    tree: &mut Tree,
    path: &NodePath,
    id: &TreeId,
    variables: &[(String, Type)],
) -> Result<Tree, String> {
    let extracted = match tree {
        Tree::State(tree) => extract_state(tree, path, id, variables).map(Tree::State),
        Tree::Behavior(tree) => extract_behavior(tree, path, id, variables).map(Tree::Behavior),
    };
    extracted.map_err(|why| format!("It cannot be extracted: {why}"))
}

fn extract_behavior(
    tree: &mut TreeOf<BehaviorNode>,
    path: &NodePath,
    id: &TreeId,
    variables: &[(String, Type)],
) -> Result<TreeOf<BehaviorNode>, String> {
    use Behavior::*;
    let mut root = tree.node(path).ok_or(NODE_GONE)?.clone();
    let disabled = take(&mut root.disabled);
    if root.is_skipped() {
        return Err("all its children are disabled".to_owned());
    }
    // Under these, other nodes run while the branch does.
    let ancestors = path.ancestors().filter_map(|ancestor| tree.node(&ancestor));
    let outermost = ancestors
        .filter(|it| matches!(it.node, Parallel { .. } | ReactiveSequence | ReactiveFallback))
        .last();
    let concurrent = VariableUsage::of_branches(outermost.map_or(&[][..], Node::children));
    let placeholder =
        BehaviorNode { id: root.id, name: root.name.clone(), disabled, ..BehaviorNode::default() };
    let (new_tree, link) = build_linked_tree(tree, root, id, variables, concurrent)?;
    *tree.node_mut(path).ok_or(NODE_GONE)? = BehaviorNode { node: Subtree(link), ..placeholder };
    Ok(new_tree)
}

/// Moves a state's actions and children. The state keeps its conditions and transitions.
fn extract_state(
    tree: &mut TreeOf<State>,
    path: &NodePath,
    id: &TreeId,
    variables: &[(String, Type)],
) -> Result<TreeOf<State>, String> {
    let mut state = tree.node(path).ok_or(NODE_GONE)?.clone();
    check_transitions(tree, path, &state)?;
    if !always_reaches_leaf(&state) {
        return Err(format!(
            "“{}” is passed over when none of its children can start, and a link would fail instead",
            state.name
        ));
    }
    let ancestors: Vec<&State> = path.ancestors().filter_map(|it| tree.node(&it)).collect();
    let is_under_actions = ancestors.iter().any(|it| has_actions(it));
    if is_under_actions && let Some(idle) = find_idle_state(&state) {
        return Err(format!(
            "“{}” has no action and waits on the states above it, but in a tree of its own it would succeed at once",
            idle.name
        ));
    }
    // The outputs of the states above can arrive while this one is active.
    let mut concurrent = VariableUsage::default();
    let calls = ancestors.iter().flat_map(|ancestor| &ancestor.actions);
    concurrent.writes.extend(calls.flat_map(|call| call.into.values().cloned()));

    // An unhandled completion ends the linked tree, and so completes the state.
    let ends = [(Trigger::Succeeded, Destination::Succeed), (Trigger::Failed, Destination::Fail)];
    let root = State {
        select: take(&mut state.select),
        actions: take(&mut state.actions),
        link: take(&mut state.link),
        completes: take(&mut state.completes),
        children: take(&mut state.children),
        transitions: ends.map(|(on, to)| Transition { on, to, ..Transition::default() }).into(),
        ..State::named(&state.name)
    };
    let (new_tree, link) = build_linked_tree(tree, root, id, variables, concurrent)?;
    *tree.node_mut(path).ok_or(NODE_GONE)? = State { link: Some(link), ..state };
    Ok(new_tree)
}

fn check_transitions(tree: &TreeOf<State>, path: &NodePath, top: &State) -> Result<(), String> {
    let inside: HashSet<NodeKey> = top.subtree().skip(1).map(Node::key).collect();
    for (other, state) in tree.nodes() {
        let name = &state.name;
        let is_inside = other != *path && other.is_within(path);
        for transition in &state.transitions {
            match &transition.to {
                Destination::Succeed | Destination::Fail if is_inside => {
                    return Err(format!(
                        "a transition of “{name}” ends the whole tree, and would end only the linked one"
                    ));
                }
                Destination::State(to) if is_inside != inside.contains(to) => {
                    return Err(format!(
                        "the transition from “{name}” to “{to}” would cross between two trees"
                    ));
                }
                _ => {}
            }
        }
    }
    Ok(())
}

fn enabled_children(state: &State) -> impl Iterator<Item = &State> {
    state.children.iter().map(Arc::as_ref).filter(|child| !child.disabled)
}

/// Returns whether state selection is certain to get from this state to a leaf.
fn always_reaches_leaf(state: &State) -> bool {
    let can_win = |child: &State| match (&child.utility, state.select) {
        (None, _) | (_, Select::InOrder | Select::AtRandom) => true,
        (Some(utility), _) => matches!(utility, Expr::Number(score) if score.get() > 0.0),
    };
    state.select == Select::Enter
        || enabled_children(state).next().is_none()
        || enabled_children(state)
            .any(|it| it.enter_when == Expr::Always && can_win(it) && always_reaches_leaf(it))
}

fn has_actions(state: &State) -> bool {
    !state.actions.is_empty() || state.link.is_some()
}

/// Returns a state at which selection can stop without having passed any action.
fn find_idle_state(state: &State) -> Option<&State> {
    if has_actions(state) {
        None
    } else if state.select == Select::Enter || enabled_children(state).next().is_none() {
        Some(state)
    } else {
        enabled_children(state).find_map(find_idle_state)
    }
}

/// Returns a tree around `root`, and a link that passes it the variables that it reads.
/// `concurrent` is what other nodes read and write while it runs.
fn build_linked_tree<N: CanvasNode>(
    old: &TreeOf<N>,
    root: N,
    id: &TreeId,
    variables: &[(String, Type)],
    mut concurrent: VariableUsage,
) -> Result<(TreeOf<N>, Link), String> {
    let (mut tree, mut link) = (TreeOf::new(root), Link { tree: id.clone(), ..Link::default() });
    let usage = VariableUsage::of_branches(std::slice::from_ref(&tree.root));
    if let Some(name) = usage.writes.first() {
        return Err(format!(
            "it sets the variable “{name}”, and a linked tree would set only its own copy"
        ));
    }
    if usage.reads_event {
        return Err("it reads the last event, and a linked tree keeps its own last event".into());
    }
    concurrent.record(&mut old.global_actions.clone());
    for name in usage.reads {
        if concurrent.writes.contains(&name) || old.evaluators.contains_key(&name) {
            return Err(format!(
                "the variable “{name}” can change while it runs, and a linked tree would keep the first value"
            ));
        }
        let ty = type_in(variables, &name);
        // The value only gives the variable its type, since the link overrides it.
        let value = match (ty, old.variables.get(&name)) {
            (None | Some(Type::Any), _) => {
                return Err(format!("the variable “{name}” is unknown or has an error"));
            }
            (Some(Type::Target), _) => Expr::Target,
            (Some(ty), Some(value)) if value.children().is_empty() && value.result_type() == ty => {
                value.clone()
            }
            (Some(ty), _) => ty.default_constant(),
        };
        link.with.insert(name.clone(), Expr::Var(name.clone()));
        tree.variables.insert(name, value);
    }
    Ok((tree, link))
}
