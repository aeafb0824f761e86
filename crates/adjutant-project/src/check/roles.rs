//! Rules that keep deciding separate from doing: brains give orders, and commands carry them out.

use std::collections::BTreeSet;

use adjutant_core::model::catalog::Builtin;
use adjutant_core::model::{
    ActionCall, AssetKind, Expr, Node, Place, Role, TargetType, TreeId, TreeKind, either_tree,
    find_action,
};

use super::facts::TreeFacts;
use super::{Checker, place_of};

pub fn brains_only_decide(cx: &mut Checker<'_>) {
    let brains = cx.content.kinds.values().filter_map(|kind| kind.brain.as_ref());
    for (place, call) in calls_with_role(cx, brains, Role::Does) {
        let action = &call.action;
        let message =
            format!("this tree is a brain, which only decides, and \"{action}\" does something");
        let fix = "put the action in a command, and have the brain order that";
        cx.error(place, message, fix);
    }
}

/// A command may still order other units, as when it sends a recruit to the rally point.
pub fn commands_do_not_order_themselves(cx: &mut Checker<'_>) {
    let may_decide =
        |tree: &TreeFacts| tree.roles.contains(&Role::Decides) || !tree.links.is_empty();
    let suspects: BTreeSet<&TreeId> =
        cx.facts.iter().filter(|(_, it)| may_decide(it)).map(|(id, _)| id).collect();
    let trees = cx.content.commands.values().filter_map(|command| Some(command.runs.tree()?.1));
    let trees = trees.filter(|tree| suspects.contains(tree));
    for (place, ActionCall { action, with, .. }) in calls_with_role(cx, trees, Role::Decides) {
        let is_to_itself = with.get("unit").is_none_or(|it| *it == Expr::Unit);
        if is_to_itself && Builtin::find(&cx.content.actions, action).is_some() {
            let message =
                format!("a command runs this tree, and \"{action}\" gives orders to its own unit");
            cx.warn(place, message, "use run_command, or leave the decision to a brain");
        }
    }
}

pub fn orders_have_targets(cx: &mut Checker<'_>) {
    let deciders = cx.facts.iter().filter(|(_, tree)| tree.roles.contains(&Role::Decides));
    for (place, call) in calls_with_role(cx, deciders.map(|(id, _)| id), Role::Decides) {
        if Builtin::find(&cx.content.actions, &call.action).is_some()
            && call.with.get("target").is_none_or(|it| *it == Expr::Nobody)
            && let Some(Expr::Command(id)) = call.with.get("command")
            && cx.content.commands.get(id).is_some_and(|it| it.target != TargetType::NoTarget)
        {
            let message = format!("\"{id}\" needs a target, and this order has none");
            cx.warn(place, message, "give the order a target");
        }
    }
}

/// Returns the calls of actions with `role`, in `trees` and in all trees that they link to.
fn calls_with_role<'a>(
    &Checker { content, facts, .. }: &Checker<'a>,
    trees: impl Iterator<Item = &'a TreeId>,
    role: Role,
) -> Vec<(Place, &'a ActionCall)> {
    let mut pending: Vec<_> = trees.collect();
    let mut seen = BTreeSet::new();
    let mut calls = Vec::new();
    while let Some(id) = pending.pop() {
        let Some(known) = facts.get(id).filter(|_| seen.insert(id)) else { continue };
        pending.extend(&known.links);
        let Some(tree) = content.trees.get(id).filter(|_| known.roles.contains(&role)) else {
            continue;
        };
        let (place, kind) = (place_of(AssetKind::Tree, id), tree.kind());
        either_tree!(&**tree, tree => {
            let globals = tree.global_actions.iter().enumerate();
            let list = place.field("global_actions");
            calls.extend(globals.map(|(index, call)| (list.index(index), call)));
            for (path, node) in tree.runnable_nodes() {
                let field = if kind == TreeKind::StateTree { "actions" } else { "node" };
                let list = place.join(path.steps()).field(field);
                let actions = node.actions().iter().enumerate();
                calls.extend(actions.map(|(index, call)| (list.index(index), call)));
            }
        });
    }
    calls.retain(|(_, call)| {
        find_action(&content.actions, &call.action).is_some_and(|action| action.role == role)
    });
    calls
}
