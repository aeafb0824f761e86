//! Filling in what commands inherit.

use std::sync::Arc;

use super::Project;
use crate::model::{AssetKind, Command, CommandId, Content, FlatCommand, Place, Problem, limits};

/// A command and its ancestors, nearest first. It stops at a missing parent, before a repeat,
/// and just past the limit of depth.
pub fn ancestry<'a>(project: &'a Project, id: &str) -> Vec<(&'a CommandId, &'a Command)> {
    let mut line: Vec<(&CommandId, &Command)> = Vec::new();
    let mut next = project.commands.get_key_value(id);
    while let Some((id, command)) = next
        && line.len() <= limits::DEPTH
        && line.iter().all(|(earlier, _)| *earlier != id)
    {
        line.push((id, command));
        next = command.parent.as_ref().and_then(|parent| project.commands.get_key_value(parent));
    }
    line
}

/// The first command of `line`, laid over the rest.
pub fn flatten(line: &[(&CommandId, &Command)]) -> FlatCommand {
    line.iter().rev().fold(FlatCommand::default(), |parent, (_, command)| command.over(&parent))
}

/// The part of a project that a game runs.
pub fn content(project: &Project, problems: &mut Vec<Problem>) -> Content {
    let commands = project.commands.keys().map(|id| {
        let line = ancestry(project, id);
        problems.extend(problem_with_parent(project, &line));
        (id.clone(), Arc::new(flatten(&line)))
    });
    Content {
        commands: commands.collect(),
        settings: Arc::clone(&project.settings),
        tags: Arc::clone(&project.tags),
        trees: project.trees.clone(),
        kinds: project.kinds.clone(),
        task_types: project.task_types.clone(),
        actions: project.actions.clone(),
    }
}

fn problem_with_parent(project: &Project, line: &[(&CommandId, &Command)]) -> Option<Problem> {
    let (&(id, command), &(_, eldest)) = (line.first()?, line.last()?);
    let (parent, place) =
        (command.parent.as_ref()?, Place::from(AssetKind::Command.with_id(id)).field("parent"));
    if !project.commands.contains_key(parent) {
        Some(Problem::unknown(place, "command", parent, project.ids(AssetKind::Command)))
    } else if eldest.parent.as_ref() == Some(id) {
        let cycle: Vec<&str> = line.iter().map(|(id, _)| &***id).chain([&**id]).collect();
        let message = format!("these commands inherit in a cycle: {}", cycle.join(" → "));
        Some(Problem::error(place, message, "change or remove one of the parents"))
    } else if line.len() > limits::DEPTH {
        let message = format!("inheritance runs deeper than the limit of {}", limits::DEPTH);
        Some(Problem::error(place, message, "inherit from a command nearer the top"))
    } else {
        None
    }
}
