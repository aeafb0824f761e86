//! References between assets: finding them, and renaming an asset with all of them.

use std::sync::Arc;

use adjutant_core::model::{
    ActorKind, AssetKind, AssetRef, Assets, CardLayout, Command, Expectation, Expr, InputPart,
    Runs, Scenario, Source, Table, TaskType, Tree, Walk, WalkItem,
};

use super::Project;
use super::assets::with_assets;
use super::paths::to_nfc;
use super::rename_parts::for_each_link;

/// Gets each reference to an asset, and may change its id.
type Visitor<'a> = &'a mut dyn FnMut(AssetKind, &mut String);

impl Project {
    /// Gives an asset a free id, and updates every use of it.
    pub fn rename(&mut self, asset: &AssetRef, new_id: &str) {
        let new_id = &to_nfc(new_id);
        if asset.id != *new_id {
            self.copy(asset, new_id);
            self.remove(asset);
            self.replace_references(asset, new_id);
            if asset.kind == AssetKind::ActorKind {
                self.rename_spawned_actors(&asset.id, new_id);
            }
        }
    }

    /// Returns the assets that one file refers to.
    pub(super) fn references_in(&self, source: &Source) -> Vec<AssetRef> {
        let (mut single, mut references) = (Self::default(), Vec::new());
        match source {
            Source::Settings => single.settings = Arc::clone(&self.settings),
            Source::Asset(asset) => with_assets!(asset.kind, ours = &mut single, theirs = self => {
                Assets::clone_from(ours, &theirs.subset([&asset.id.as_str().into()]));
            }),
            Source::Tags | Source::Layout(_) | Source::Stray(_) => {}
        }
        single.edit_references(|kind, id| references.push(kind.with_id(id)));
        references
    }

    /// Converts each referenced id to Unicode NFC, the form that the ids of files have.
    pub(super) fn normalize_references(&mut self) {
        self.edit_references(|_, id| *id = to_nfc(id));
    }

    pub fn replace_references(&mut self, asset: &AssetRef, new_id: &str) {
        self.edit_references(|kind, id| {
            if kind == asset.kind && *id == asset.id {
                new_id.clone_into(id);
            }
        });
    }

    fn edit_references(&mut self, mut replace: impl FnMut(AssetKind, &mut String)) {
        edit(&mut self.settings, |settings| {
            if let Some(id) = &mut settings.opens_with {
                replace(AssetKind::Scenario, &mut id.0);
            }
            if let Some(id) = &mut settings.colony.step_aside {
                replace(AssetKind::Command, &mut id.0);
            }
            visit_expressions(&mut settings.blackboard, &mut replace);
        });
        // Cloning a map may be costly, and only its terrain refers to assets.
        for map in self.maps.values_mut().filter(|map| !map.terrain.is_empty()) {
            edit(map, |map| {
                let kinds = map.terrain.values_mut().flat_map(|terrain| &mut terrain.kind);
                kinds.for_each(|id| replace(AssetKind::ActorKind, &mut id.0));
            });
        }
        edit_each(&mut self.commands, visit_command, &mut replace);
        edit_each(&mut self.trees, visit_tree, &mut replace);
        edit_each(&mut self.kinds, visit_kind, &mut replace);
        edit_each(&mut self.task_types, visit_task_type, &mut replace);
        edit_each(&mut self.actions, visit_expressions, &mut replace);
        edit_each(&mut self.scenarios, visit_scenario, &mut replace);
    }
}

/// Applies `change`, and keeps the asset shared if that changes nothing.
fn edit<T: Clone + PartialEq>(asset: &mut Arc<T>, change: impl FnOnce(&mut T)) {
    let mut draft = T::clone(asset);
    change(&mut draft);
    if draft != **asset {
        *asset = Arc::new(draft);
    }
}

fn edit_each<Id: Clone, T: Clone + PartialEq>(
    assets: &mut Assets<Id, T>,
    walk: fn(&mut T, Visitor<'_>),
    visit: Visitor<'_>,
) {
    assets.values_mut().for_each(|asset| edit(asset, |draft| walk(draft, visit)));
}

fn visit_expressions(holder: &mut impl Walk, visit: Visitor<'_>) {
    holder.walk(&mut |item| match item {
        WalkItem::Call(call) => visit(AssetKind::Action, &mut call.action.0),
        WalkItem::Expr(expr) => expr.visit_mut(&mut |expr| match expr {
            Expr::Command(id) => visit(AssetKind::Command, &mut id.0),
            Expr::Kind(id) => visit(AssetKind::ActorKind, &mut id.0),
            Expr::TaskType(id) => visit(AssetKind::TaskType, &mut id.0),
            Expr::Declared(id, _) => visit(AssetKind::Action, &mut id.0),
            _ => {}
        }),
    });
}

fn visit_keys<V>(table: &mut Table<V>, kind: AssetKind, visit: Visitor<'_>) {
    let mut entries: Vec<_> = table.drain(..).collect();
    entries.iter_mut().for_each(|(id, _)| visit(kind, id));
    table.extend(entries);
}

fn visit_command(command: &mut Command, visit: Visitor<'_>) {
    command.parent.iter_mut().for_each(|id| visit(AssetKind::Command, &mut id.0));
    if let Some(Runs::StateTree(id) | Runs::BehaviorTree(id)) = &mut command.runs {
        visit(AssetKind::Tree, &mut id.0);
    }
    visit_expressions(command, visit);
}

fn visit_tree(tree: &mut Tree, visit: Visitor<'_>) {
    for_each_link(tree, |link| visit(AssetKind::Tree, &mut link.tree.0));
    visit_expressions(tree, visit);
}

fn visit_kind(kind: &mut ActorKind, visit: Visitor<'_>) {
    kind.parent.iter_mut().for_each(|id| visit(AssetKind::ActorKind, &mut id.0));
    let lists = kind.commands.iter_mut().chain(&mut kind.smart).flatten();
    let commands = kind.default_command.iter_mut().flatten().chain(lists);
    commands.for_each(|id| visit(AssetKind::Command, &mut id.0));
    for slots in kind.card.iter_mut().flat_map(CardLayout::pages_mut) {
        visit_keys(slots, AssetKind::Command, visit);
    }
    kind.brain.iter_mut().flatten().for_each(|id| visit(AssetKind::Tree, &mut id.0));
    let products = kind.becomes.iter_mut().flatten();
    products.for_each(|product| visit(AssetKind::ActorKind, &mut product.kind.0));
    visit_expressions(kind, visit);
}

fn visit_task_type(task_type: &mut TaskType, visit: Visitor<'_>) {
    visit(AssetKind::Command, &mut task_type.command.0);
    task_type.supplied_by.iter_mut().for_each(|id| visit(AssetKind::TaskType, &mut id.0));
    visit_expressions(task_type, visit);
}

fn visit_scenario(scenario: &mut Scenario, visit: Visitor<'_>) {
    visit(AssetKind::Map, &mut scenario.map.0);
    let groups = scenario.teams.iter_mut().chain(&mut scenario.squads);
    for kind in groups.filter_map(|group| group.kind.as_mut()) {
        visit(AssetKind::ActorKind, &mut kind.0);
    }
    for actor in &mut scenario.actors {
        visit(AssetKind::ActorKind, &mut actor.kind.0);
        visit_keys(&mut actor.preferences, AssetKind::TaskType, visit);
    }
    for (_, part) in scenario.script.iter_mut().flat_map(|(_, step)| step.parts_mut()) {
        match part {
            InputPart::Command(id) => visit(AssetKind::Command, &mut id.0),
            InputPart::TaskType(id) => visit(AssetKind::TaskType, &mut id.0),
            InputPart::Kind(id) => visit(AssetKind::ActorKind, &mut id.0),
            _ => {}
        }
    }
    for (_, expectation) in &mut scenario.expect {
        match expectation {
            Expectation::Orders { current, queue, .. } => {
                for id in queue.iter_mut().chain([current]) {
                    visit(AssetKind::Command, &mut id.0);
                }
            }
            Expectation::Working { task, .. }
            | Expectation::Cannot { task, .. }
            | Expectation::Posted { task, .. }
            | Expectation::Completed { task, .. } => visit(AssetKind::TaskType, &mut task.0),
            Expectation::Holds(_) | Expectation::Said { .. } => {}
        }
    }
    visit_expressions(scenario, visit);
}
