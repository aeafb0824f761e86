//! Rules for colony work that compiles but cannot work as intended.

use std::collections::BTreeSet;

use adjutant_core::model::catalog::Builtin;
use adjutant_core::model::{
    ActionCall, AssetKind, Content, Expr, FlatKind, Node, Posted, Tag, TargetType, TaskType,
    TreeId, either_tree,
};

use super::{Checker, place_of};

pub fn commands_target_objects(cx: &mut Checker<'_>) {
    for (id, task) in &cx.content.task_types {
        let aim = match cx.content.commands.get(&task.command).map(|command| command.target) {
            Some(TargetType::NoTarget) => "nothing",
            Some(TargetType::Direction) => "a direction",
            _ => continue,
        };
        cx.warn(
            place_of(AssetKind::TaskType, id).field("command"),
            format!("\"{}\" aims at {aim}, so it cannot target the task's object", task.command),
            "use a command that aims at an actor or a location",
        );
    }
}

pub fn objects_suit_commands(cx: &mut Checker<'_>) {
    for (id, task) in &cx.content.task_types {
        let Some(objects) = &task.objects else { continue };
        let Some(command) = cx.content.commands.get(&task.command) else { continue };
        let can_have = |kind: &FlatKind, tag: &Tag| {
            let by_rule = kind.tag_rules.iter().map(|rule| &rule.tag);
            kind.tags.iter().chain(by_rule).any(|own| own.satisfies(tag))
        };
        let kinds = || cx.content.kinds.values().filter(|kind| can_have(kind, objects));
        // A tag that no kind has must be granted at run time, so any actor may get it.
        let is_out_of_reach = |tag: &&Tag| {
            cx.content.kinds.values().any(|kind| can_have(kind, tag))
                && kinds().next().is_some()
                && !kinds().any(|kind| can_have(kind, tag))
        };
        if let Some(tag) = command.requires.target_has.iter().find(is_out_of_reach) {
            let place = place_of(AssetKind::TaskType, id).field("command");
            let message = format!(
                "\"{}\" requires a target with {tag}, and no kind with {objects} has that",
                task.command
            );
            let fix = "choose another command, or change what that one requires";
            cx.warn(place, message, fix);
        }
    }
}

pub fn materials_are_supplied(cx: &mut Checker<'_>) {
    // An actor can gain a tag in play, so any supplied task type may come to apply to it.
    if cx.content.task_types.values().any(|task| task.supplied_by.is_some()) {
        return;
    }
    for (id, _) in cx.content.kinds.iter().filter(|(_, kind)| !kind.materials.is_empty()) {
        cx.warn(
            place_of(AssetKind::ActorKind, id).field("materials"),
            "no task type waits for materials, so these are never brought",
            "give the task type that works on it a `supplied_by`",
        );
    }
}

pub fn materials_are_used_up(cx: &mut Checker<'_>) {
    for (id, task) in &cx.content.task_types {
        let is_supplied = |kind: &FlatKind| !kind.materials.is_empty() && needs_supply(task, kind);
        let has_materials =
            !task.materials.is_empty() || cx.content.kinds.values().any(|it| is_supplied(it));
        if has_materials && !may_consume(cx.content, &task.command) {
            cx.warn(
                place_of(AssetKind::TaskType, id).field("command"),
                format!("\"{}\" never uses the materials up, so they last for ever", task.command),
                "add use_up or transform to its tree",
            );
        }
    }
}

pub fn materials_fit(cx: &mut Checker<'_>) {
    for (id, kind) in &cx.content.kinds {
        let tasks = cx.content.task_types.values().filter(|task| needs_supply(task, kind));
        let totals = tasks.map(|task| {
            task.materials.iter().chain(&kind.materials).map(|it| u64::from(it.count)).sum::<u64>()
        });
        if let Some((needed, capacity)) = totals.max().zip(kind.capacity)
            && needed > capacity.into()
        {
            cx.warn(
                place_of(AssetKind::ActorKind, id).field("capacity"),
                format!("it needs {needed} items brought to it, and has room for {capacity}"),
                "raise the capacity, or leave it out",
            );
        }
    }
}

pub fn threshold_precedes_vital(cx: &mut Checker<'_>) {
    for (id, task) in &cx.content.task_types {
        if let Posted::ForNeed { is, threshold, vital_at: Some(vital), .. } = task.posted
            && is.holds(threshold.get(), vital.get())
            && !is.holds(vital.get(), threshold.get())
        {
            cx.warn(
                place_of(AssetKind::TaskType, id).field("posted").field("vital_at"),
                format!("the need is vital at {vital}, before its threshold of {threshold}"),
                "swap the two",
            );
        }
    }
}

pub fn workers_can_step_aside(cx: &mut Checker<'_>) {
    if cx.content.settings.colony.step_aside.is_some() || cx.pack.step_aside.is_some() {
        return;
    }
    for (id, kind) in cx.content.kinds.iter().filter(|(_, kind)| kind.blueprint) {
        let mut products = kind.becomes.iter().filter_map(|it| cx.content.kinds.get(&it.kind));
        if products.any(|product| product.blocks) {
            cx.warn(
                place_of(AssetKind::ActorKind, id).field("becomes"),
                "this will block its tile, and no command can send an idle worker out of its way",
                "add a command that only walks to a location, or name one as `step_aside` in the colony settings",
            );
        }
    }
}

/// Whether a task type waits for materials on objects of a kind, judging by the kind's own tags.
fn needs_supply(task: &TaskType, kind: &FlatKind) -> bool {
    task.supplied_by.is_some()
        && task.objects.as_ref().is_none_or(|tag| kind.tags.iter().any(|own| own.satisfies(tag)))
}

/// Whether a command, or one that it runs, can remove items. Anything unknown is assumed to.
fn may_consume(content: &Content, command: &str) -> bool {
    let (mut pending, mut seen) = (vec![command], BTreeSet::new());
    while let Some(id) = pending.pop() {
        if !seen.insert(id) {
            continue;
        }
        let Some(command) = content.commands.get(id) else { return true };
        let tree = command.runs.tree().map(|(_, tree)| tree);
        let Some(calls) = reachable_calls(content, tree) else { return true };
        for call in calls.into_iter().chain(&command.on_start).chain(&command.on_end) {
            use Builtin::{Remove, RunCommand, Transform, UseAbility, UseUp};
            match (Builtin::find(&content.actions, &call.action), call.with.get("command")) {
                (Some(RunCommand), Some(Expr::Command(inner))) => pending.push(inner),
                (None | Some(UseUp | Transform | Remove | RunCommand | UseAbility), _) => {
                    return true;
                }
                _ => {}
            }
        }
    }
    false
}

/// Returns the calls in a tree and in all trees that it links to, or `None` if one is missing.
fn reachable_calls<'a>(
    content: &'a Content,
    tree: Option<&'a TreeId>,
) -> Option<Vec<&'a ActionCall>> {
    let (mut pending, mut seen, mut calls) = (Vec::from_iter(tree), BTreeSet::new(), Vec::new());
    while let Some(id) = pending.pop() {
        if seen.insert(id) {
            either_tree!(&**content.trees.get(id)?, tree => {
                calls.extend(&tree.global_actions);
                for (_, node) in tree.runnable_nodes() {
                    pending.extend(node.link().map(|link| &link.tree));
                    calls.extend(node.actions());
                }
            });
        }
    }
    Some(calls)
}
