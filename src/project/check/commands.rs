//! Rules for commands that compile, but cannot work as meant.

use super::{Project, place_of};
use crate::model::{
    AssetKind, Choice, Content, Destination, Expr, FlatCommand, Policy, Problem, TagList,
    TargetType, Tree, Walk,
};

pub fn can_end(_: &Project, content: &Content, problems: &mut Vec<Problem>) {
    for (id, command) in &content.commands {
        let is_exempt = command.template || command.endless || command.policy == Policy::Instant;
        let has_condition =
            command.succeeds_when != Expr::Never || command.fails_when != Expr::Never;
        let tree_can_end = command.runs.tree().is_some_and(|(_, tree)| {
            match content.trees.get(tree).map(|t| &**t) {
                Some(Tree::State(tree)) => {
                    let mut transitions =
                        tree.wired_nodes().into_iter().flat_map(|(_, state)| &state.transitions);
                    transitions.any(|transition| {
                        matches!(transition.to, Destination::Succeed | Destination::Fail)
                    })
                }
                Some(Tree::Behavior(_)) | None => true,
            }
        });
        if !(is_exempt || has_condition || tree_can_end) {
            problems.push(Problem::warning(
                place_of(AssetKind::Command, id).field("runs"),
                "this command has no way to end",
                "add a transition to Succeed or a success condition, or mark it endless",
            ));
        }
    }
}

pub fn tags_do_not_conflict(_: &Project, content: &Content, problems: &mut Vec<Problem>) {
    for (id, command) in &content.commands {
        for (has, lacks) in
            [(TagList::UnitHas, TagList::UnitLacks), (TagList::TargetHas, TagList::TargetLacks)]
        {
            for (index, blocked) in command.requires.get(lacks).iter().enumerate() {
                if let Some(required) =
                    command.requires.get(has).iter().find(|tag| tag.satisfies(blocked))
                {
                    problems.push(Problem::warning(
                        place_of(AssetKind::Command, id).field("requires").field(lacks.field()).index(index),
                        format!("{required} is required and {blocked} is blocked, so the order can never be given"),
                        "remove one of the two",
                    ));
                }
            }
        }
    }
}

pub fn target_suits_its_uses(project: &Project, content: &Content, problems: &mut Vec<Problem>) {
    for (id, command) in content.commands.iter().filter(|(_, command)| !command.template) {
        let place = place_of(AssetKind::Command, id);
        let own = &project.commands[id];
        for &list in TagList::ALL.iter().filter(|list| list.is_of_target()) {
            let is_set = own
                .requires
                .get(list)
                .iter()
                .flatten()
                .chain(own.also_requires.get(list))
                .next()
                .is_some();
            if is_set && command.target != TargetType::Actor {
                problems.push(Problem::warning(
                    place.field("requires").field(list.field()),
                    "only an actor has tags, and this command does not aim at one",
                    "empty the list, or set the target type to Actor",
                ));
            }
        }
        if command.target == TargetType::NoTarget && tree_reads_target(content, command) {
            problems.push(Problem::warning(
                place.field("target"),
                "the tree reads Target, but this command has none",
                "choose a target type",
            ));
        }
    }
}

fn tree_reads_target(content: &Content, command: &FlatCommand) -> bool {
    let Some(tree) = command.runs.tree().and_then(|(_, id)| content.trees.get(id)) else {
        return false;
    };
    let mut reads = false;
    tree.wired().for_each_expr(|expr| reads |= expr.any(&|expr| *expr == Expr::Target));
    reads
}

pub fn defaults_can_run(_: &Project, content: &Content, problems: &mut Vec<Problem>) {
    for (id, kind) in &content.kinds {
        let place = place_of(AssetKind::ActorKind, id);
        if kind.worker && kind.default_command.is_none() {
            let message = "a worker with no default command takes no orders, and so no tasks";
            problems.push(Problem::warning(
                place.field("worker"),
                message,
                "give it a default command",
            ));
        }
        let Some(default) = kind.default_command.as_ref().and_then(|id| content.commands.get(id))
        else {
            continue;
        };
        let place = place.field("default_command");
        if let Some((tree, _)) =
            default.runs.tree().filter(|(tree, _)| !kind.receivers.contains(tree))
        {
            let message = format!(
                "the default command runs a {}, and this kind cannot",
                tree.label().to_lowercase()
            );
            problems.push(Problem::warning(
                place,
                message,
                format!("add {tree:?} to its receivers"),
            ));
        } else if default.target != TargetType::NoTarget {
            let message = "the default command needs a target, and an idle unit has none";
            problems.push(Problem::warning(place, message, "use a command with no target"));
        }
    }
}
