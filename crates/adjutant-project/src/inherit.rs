//! Following the parents of commands and actor kinds, and filling in what commands inherit.

use std::borrow::Borrow;
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

use adjutant_core::model::{
    ActorKind, AssetKind, Assets, Choice, Command, CommandId, Content, FlatCommand, KindId,
    NameKind, Place, Problem, SpellChecker, limits,
};

use super::Project;

/// An asset that can have a parent.
pub trait Inherits {
    type Id: Clone + Ord + Borrow<str> + Deref<Target = str>;
    const KIND: AssetKind;

    fn parent(&self) -> Option<&Self::Id>;
}

impl Inherits for Command {
    type Id = CommandId;
    const KIND: AssetKind = AssetKind::Command;

    fn parent(&self) -> Option<&CommandId> {
        self.parent.as_ref()
    }
}

impl Inherits for ActorKind {
    type Id = KindId;
    const KIND: AssetKind = AssetKind::ActorKind;

    fn parent(&self) -> Option<&KindId> {
        self.parent.as_ref()
    }
}

/// Returns an asset and its ancestors, nearest first. It stops at a missing parent, before a
/// repeat, and just past the depth limit.
pub fn lineage<'a, T: Inherits>(assets: &'a Assets<T::Id, T>, id: &str) -> Vec<(&'a T::Id, &'a T)> {
    let mut chain: Vec<(&T::Id, &T)> = Vec::new();
    let mut next = assets.get_key_value(id);
    while let Some((id, asset)) = next
        && chain.len() <= limits::DEPTH
        && chain.iter().all(|(earlier, _)| *earlier != id)
    {
        chain.push((id, asset));
        next = asset.parent().and_then(|parent| assets.get_key_value::<T::Id>(parent));
    }
    chain
}

/// Returns a command and its ancestors, nearest first.
pub fn ancestry<'a>(project: &'a Project, id: &str) -> Vec<(&'a CommandId, &'a Command)> {
    lineage(&project.commands, id)
}

/// Returns the first command of `chain`, with the fields that it inherits from the rest.
pub fn flatten(chain: &[(&CommandId, &Command)]) -> FlatCommand {
    let from_root = chain.iter().rev();
    from_root.fold(FlatCommand::default(), |parent, (_, command)| command.flatten_onto(&parent))
}

/// Returns the assets that were changed, added or removed since `earlier`, and their descendants.
pub fn changed_with_descendants<T: Inherits>(
    assets: &Assets<T::Id, T>,
    earlier: &Assets<T::Id, T>,
) -> BTreeSet<T::Id> {
    let mut changed: BTreeSet<T::Id> = assets.unshared_ids(earlier).into_iter().cloned().collect();
    let mut generation = changed.clone();
    while !generation.is_empty() {
        let children = assets.iter().filter(|(id, asset)| {
            asset.parent().is_some_and(|parent| generation.contains::<T::Id>(parent))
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
        kinds: project.kinds.flat().clone(),
        task_types: project.task_types.clone(),
        actions: project.actions.clone(),
    }
}

pub fn problem_with_parent<T: Inherits>(
    assets: &Assets<T::Id, T>,
    id: &str,
    spell_checker: &OnceCell<SpellChecker>,
) -> Option<Problem> {
    let parent = assets.get(id)?.parent()?;
    let (chain, noun) = (lineage(assets, id), T::KIND.label());
    let place = Place::from(T::KIND.with_id(id)).field("parent");
    if !assets.contains_key::<T::Id>(parent) {
        let spell_checker =
            spell_checker.get_or_init(|| SpellChecker::new(assets.keys().map(|id| &**id)));
        Some(Problem::unknown(
            place,
            NameKind::Asset(T::KIND),
            parent,
            spell_checker.shortlist(parent),
        ))
    } else if chain.last()?.1.parent().is_some_and(|it| **it == *id) {
        let cycle: Vec<&str> = chain.iter().map(|(id, _)| &***id).chain([id]).collect();
        let message = format!("these {noun}s inherit in a cycle: {}", cycle.join(" → "));
        Some(Problem::error(place, message, "change or remove one of the parents"))
    } else if chain.len() > limits::DEPTH {
        let message = format!("inheritance runs deeper than the limit of {}", limits::DEPTH);
        Some(Problem::error(place, message, "inherit from one nearer the top"))
    } else {
        None
    }
}
