//! Rules for commands that compile but cannot work as intended.

use std::collections::BTreeSet;

use adjutant_core::model::{
    AssetKind, Choice, Expr, FlatCommand, FlatKind, KindId, Policy, Tag, TagList, TargetType, Walk,
    closest_name,
};

use super::{Checker, place_of};

/// Each suggestion compares a name with every other, so an unlimited number would be quadratic.
const MAX_SUGGESTIONS: usize = 16;

pub fn can_end(cx: &mut Checker<'_>, id: &str) {
    let command = &cx.content.commands[id];
    let is_exempt = command.template || command.endless || command.policy == Policy::Instant;
    let has_condition = command.succeeds_when != Expr::Never || command.fails_when != Expr::Never;
    let tree_can_end =
        command.runs.tree().is_some_and(|(_, tree)| cx.facts.get(tree).is_none_or(|it| it.can_end));
    if !(is_exempt || has_condition || tree_can_end) {
        cx.warn(
            place_of(AssetKind::Command, id).field("runs"),
            "this command has no way to end",
            "add a transition to Succeed or a success condition, or mark it endless",
        );
    }
}

pub fn tags_do_not_conflict(cx: &mut Checker<'_>, id: &str) {
    use TagList::{TargetHas, TargetLacks, UnitHas, UnitLacks};
    let requires = &cx.content.commands[id].requires;
    let place = place_of(AssetKind::Command, id).field("requires");
    for (has, lacks) in [(UnitHas, UnitLacks), (TargetHas, TargetLacks)] {
        for (index, blocked) in requires.get(lacks).iter().enumerate() {
            if let Some(required) = requires.get(has).iter().find(|tag| tag.satisfies(blocked)) {
                let place = place.field(lacks.field_name()).index(index);
                let message = format!(
                    "{required} is required and {blocked} is blocked, so the order can never be given"
                );
                cx.warn(place, message, "remove one of the two");
            }
        }
    }
}

pub fn target_suits_its_uses(cx: &mut Checker<'_>, id: &str) {
    let Some(command) = cx.content.commands.get(id).filter(|command| !command.template) else {
        return;
    };
    let place = place_of(AssetKind::Command, id);
    let own = &cx.project.commands[id];
    for &list in TagList::ALL.iter().filter(|list| list.is_for_target()) {
        let required = own.requires.get(list).iter().flatten();
        let is_set = required.chain(own.also_requires.get(list)).next().is_some();
        if is_set && command.target != TargetType::Actor {
            cx.warn(
                place.field("requires").field(list.field_name()),
                "only an actor has tags, and this command does not aim at one",
                "empty the list, or set the target type to Actor",
            );
        }
    }
    let tree = command.runs.tree().and_then(|(_, tree)| cx.facts.get(tree));
    if command.target == TargetType::NoTarget && tree.is_some_and(|tree| tree.reads_target) {
        let message = "the tree reads Target, but this command has none";
        cx.warn(place.field("target"), message, "choose a target type");
    }
    if command.target == TargetType::Direction && tree.is_some_and(|tree| tree.walks_to_target) {
        let message = "the tree moves to Target, and a direction is no place to move to";
        cx.warn(place.field("target"), message, "aim at a location, or use the action dash");
    }
}

pub fn spawns_what_it_places(cx: &mut Checker<'_>, id: &str) {
    let command = &cx.content.commands[id];
    let Some(tree) = command.runs.tree().and_then(|(_, tree)| cx.facts.get(tree)) else { return };
    let (place, spawned) =
        (place_of(AssetKind::Command, id).field("places"), &tree.spawns_at_target);
    if tree.spawns_at_unit.contains(&command.places) {
        let message = "the tree spawns this building beside the unit, and not where it is placed";
        cx.warn(place, message, "have the action spawn it at Target");
    } else if let (Expr::Kind(placed), [Expr::Kind(other)]) = (&command.places, &spawned[..])
        && placed != other
    {
        let message = format!("this command places \"{placed}\", and its tree spawns \"{other}\"");
        cx.warn(place, message, "name the kind in a parameter that both read, or change one");
    }
}

/// An unread parameter may be for a child command or the game, so only likely typos are reported.
pub fn parameters_are_spelled_right(cx: &mut Checker<'_>, id: &str) {
    let (own, command) = (&cx.project.commands[id], &cx.content.commands[id]);
    if own.parameters.is_empty() || own.template {
        return;
    }
    let tree = command.runs.tree().and_then(|(_, tree)| cx.facts.get(tree));
    let parent = own.parent.as_ref().and_then(|parent| cx.content.commands.get(parent));
    let mut known: BTreeSet<String> = tree.map(|it| it.variables.clone()).unwrap_or_default();
    known.extend(parent.iter().flat_map(|it| it.parameters.names()).map(str::to_owned));
    FlatCommand::clone(command).for_each_expr(|expr| {
        expr.visit_mut(&mut |expr| {
            if let Expr::Var(name) = expr {
                known.insert(name.clone());
            }
        });
    });
    let unset: Vec<&str> =
        known.iter().map(String::as_str).filter(|it| !own.parameters.contains_key(*it)).collect();
    for name in own.parameters.names().filter(|name| !known.contains(*name)).take(MAX_SUGGESTIONS) {
        if let Some(meant) = closest_name(name, &unset) {
            cx.warn(
                place_of(AssetKind::Command, id).field("parameters").key(name),
                format!("neither this command nor its tree reads the parameter \"{name}\""),
                format!("did you mean \"{meant}\"?"),
            );
        }
    }
}

pub fn defaults_can_run(cx: &mut Checker<'_>) {
    for (id, kind) in &cx.content.kinds {
        let place = place_of(AssetKind::ActorKind, id);
        if kind.worker && kind.default_command.is_none() {
            let message = "a worker with no default command takes no orders, and so no tasks";
            cx.warn(place.field("worker"), message, "give it a default command");
        }
        let default = kind.default_command.as_ref().and_then(|id| cx.content.commands.get(id));
        let Some(default) = default else { continue };
        let place = place.field("default_command");
        if let Some((tree, _)) = default.runs.tree()
            && !kind.receivers.contains(&tree)
        {
            let label = tree.label().to_lowercase();
            let message = format!("the default command runs a {label}, and this kind cannot");
            cx.warn(place, message, format!("add {tree:?} to its receivers"));
        } else if default.target != TargetType::NoTarget {
            let message = "the default command needs a target, and an idle unit has none";
            cx.warn(place, message, "use a command with no target");
        } else if let Some(tag) =
            default.requires.unit_has.iter().find(|it| is_withheld(cx, id, it))
        {
            let message = format!("the default command requires {tag}, which this kind never has");
            cx.warn(place, message, "give the kind that tag, or a tag rule for it");
        }
    }
}

/// Returns whether other kinds get a tag by a rule, and nothing gives it to this one.
fn is_withheld(cx: &Checker<'_>, id: &KindId, wanted: &Tag) -> bool {
    let grants = |tag: &Tag| tag.satisfies(wanted);
    let has_rule = |kind: &FlatKind| kind.tag_rules.iter().any(|rule| grants(&rule.tag));
    let kind = &cx.content.kinds[id];
    let placed = cx.project.scenarios.values().flat_map(|it| &it.actors);
    !has_rule(kind)
        && !kind.tags.iter().any(grants)
        && cx.content.kinds.values().any(|other| has_rule(other))
        && !cx.facts.values().any(|tree| tree.tags.iter().any(grants))
        && !placed.filter(|it| it.kind == *id).flat_map(|it| &it.tags).any(grants)
}
