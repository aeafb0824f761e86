//! Filling in what commands inherit.

use std::collections::BTreeSet;
use std::sync::Arc;

use adjutant_core::model::{
    AssetKind, Command, CommandId, Content, FlatCommand, Place, Problem, limits,
};

use super::Project;

/// Returns a command and its ancestors, nearest first. It stops at a missing parent, before a
/// repeat, and just past the depth limit.
pub fn ancestry<'a>(project: &'a Project, id: &str) -> Vec<(&'a CommandId, &'a Command)> {
    let mut chain: Vec<(&CommandId, &Command)> = Vec::new();
    let mut next = project.commands.get_key_value(id);
    while let Some((id, command)) = next
        && chain.len() <= limits::DEPTH
        && chain.iter().all(|(earlier, _)| *earlier != id)
    {
        chain.push((id, command));
        next = command.parent.as_ref().and_then(|parent| project.commands.get_key_value(parent));
    }
    chain
}

/// Returns the first command of `chain`, with the fields that it inherits from the rest.
pub fn flatten(chain: &[(&CommandId, &Command)]) -> FlatCommand {
    let from_root = chain.iter().rev();
    from_root.fold(FlatCommand::default(), |parent, (_, command)| command.flatten_onto(&parent))
}

/// Returns the commands that were changed, added or removed since `earlier`, and their descendants.
pub fn changed_commands(project: &Project, earlier: &Project) -> BTreeSet<CommandId> {
    let mut changed: BTreeSet<CommandId> =
        project.commands.unshared_ids(&earlier.commands).into_iter().cloned().collect();
    let mut generation = changed.clone();
    while !generation.is_empty() {
        let children = project.commands.iter().filter(|(id, command)| {
            command.parent.as_ref().is_some_and(|parent| generation.contains(parent))
                && changed.insert((*id).clone())
        });
        generation = children.map(|(id, _)| id.clone()).collect();
    }
    changed
}

/// Builds the part of a project that a game runs. Only `changed` commands differ from `earlier`'s.
pub fn build_content(
    project: &Project,
    earlier: &Content,
    changed: &BTreeSet<CommandId>,
) -> Content {
    let mut commands = earlier.commands.clone();
    for id in changed {
        let chain = ancestry(project, id);
        let flat = flatten(&chain);
        if chain.is_empty() {
            commands.remove(id);
        } else if commands.get(id).is_none_or(|old| **old != flat) {
            commands.insert(id.clone(), Arc::new(flat));
        }
    }
    Content {
        text_keys: Arc::default(),
        maps: Default::default(),
        commands,
        settings: Arc::clone(&project.settings),
        tags: Arc::clone(&project.tags),
        trees: project.trees.clone(),
        kinds: project.kinds.clone(),
        task_types: project.task_types.clone(),
        actions: project.actions.clone(),
    }
}

pub fn problem_with_parent(project: &Project, id: &str) -> Option<Problem> {
    let chain = ancestry(project, id);
    let (&(id, command), &(_, root)) = (chain.first()?, chain.last()?);
    let parent = command.parent.as_ref()?;
    let place = Place::from(AssetKind::Command.with_id(id)).field("parent");
    if !project.commands.contains_key(parent) {
        Some(project.unknown_asset(place, AssetKind::Command, parent))
    } else if root.parent.as_ref() == Some(id) {
        let cycle: Vec<&str> = chain.iter().map(|(id, _)| &***id).chain([&**id]).collect();
        let message = format!("these commands inherit in a cycle: {}", cycle.join(" → "));
        Some(Problem::error(place, message, "change or remove one of the parents"))
    } else if chain.len() > limits::DEPTH {
        let message = format!("inheritance runs deeper than the limit of {}", limits::DEPTH);
        Some(Problem::error(place, message, "inherit from a command nearer the top"))
    } else {
        None
    }
}
