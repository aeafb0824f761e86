//! The part of a project that a game runs.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::catalog::Builtin;
use super::{
    Action, ActionId, Assets, CommandId, FlatCommand, FlatKind, KindId, Map, MapId, Settings,
    TagDeclaration, TaskType, TaskTypeId, Tree, TreeId,
};

/// The input from which a pack is compiled. It has no inheritance or scenarios.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Content {
    pub settings: Arc<Settings>,
    pub tags: Arc<Vec<TagDeclaration>>,
    pub commands: Assets<CommandId, FlatCommand>,
    pub trees: Assets<TreeId, Tree>,
    pub kinds: Assets<KindId, FlatKind>,
    pub task_types: Assets<TaskTypeId, TaskType>,
    pub actions: Assets<ActionId, Action>,
    /// Only an exported pack has the maps, so that painting one compiles nothing.
    pub maps: Assets<MapId, Map>,
    pub text_keys: Arc<TextKeys>,
}

/// The translation keys of texts that were moved within their list, or added to it, after the first
/// export. They are stored by list, and then by position counting from 1.
pub type TextKeys = BTreeMap<String, BTreeMap<usize, String>>;

/// Returns the built-in action with this id, or else the declared one.
pub fn find_action<'a>(declared: &'a Assets<ActionId, Action>, id: &str) -> Option<&'a Action> {
    let builtin = Builtin::find(declared, id).map(|builtin| builtin.action());
    builtin.or_else(|| declared.get(id).map(Arc::as_ref))
}

pub fn all_actions(declared: &Assets<ActionId, Action>) -> impl Iterator<Item = (&str, &Action)> {
    let builtins = Builtin::ALL.iter().filter(|it| Builtin::find(declared, it.id()).is_some());
    let builtins = builtins.map(|it| (it.id(), it.action()));
    builtins.chain(declared.iter().map(|(id, action)| (&**id, &**action)))
}
