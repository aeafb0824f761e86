//! Breakpoints, which pause the sandbox. They refer to names, and are not part of the project.

use std::sync::Arc;

use adjutant_core::colony::Record;
use adjutant_core::model::{AssetKind, CommandId, Node, NodeKey, TreeId, either_tree};
use adjutant_core::runtime::{ActorId, Event, EventKind, OrderChange, Pack};
use adjutant_project::Project;
use serde::{Deserialize, Serialize};

use super::{Debuggee, Debugger};
use crate::{HistoryView, Topic, WorldView};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Breakpoint {
    /// Any actor enters this state or behavior node.
    Node(TreeId, NodeKey),
    /// An order of this command starts, or is rejected.
    Command(CommandId),
    Topic(Topic),
}

impl Breakpoint {
    /// Returns the id of the tree and the key of the node, if it is on a node.
    pub(super) fn node(&self) -> Option<(&str, &str)> {
        if let Self::Node(tree, key) = self { Some((tree, key)) } else { None }
    }

    pub fn title(&self, project: &Project) -> String {
        match self {
            Self::Node(id, key) => {
                let tree = project.trees.get(id);
                let node = tree.and_then(|tree| either_tree!(&**tree, tree => tree.node(&tree.find(key)?).map(Node::title)));
                let tree = project.title(&AssetKind::Tree.with_id(id));
                format!("{tree} › {}", node.as_deref().unwrap_or(key))
            }
            Self::Command(id) => project.title(&AssetKind::Command.with_id(id)),
            Self::Topic(topic) => topic.label().to_owned(),
        }
    }

    /// Returns the reason why it can never be hit, if there is one.
    pub fn problem(&self, project: &Project) -> Option<&'static str> {
        match self {
            Self::Node(id, key) => {
                let Some(tree) = project.trees.get(id) else { return Some("Its tree was deleted") };
                match either_tree!(&**tree, tree => tree.find(key).map(|path| path.is_under_root() && !tree.skipped_keys().contains(key)))
                {
                    None => Some("Its node was deleted"),
                    Some(runs) => (!runs).then_some("Its node is disabled or not wired"),
                }
            }
            Self::Command(id) => {
                (!project.commands.contains_key(id)).then_some("Its command was deleted")
            }
            Self::Topic(_) => None,
        }
    }

    /// Returns the same breakpoint after an edit, which may have renamed its target.
    pub fn after_edit(self, old: &Project, new: &Project) -> Self {
        let renamed = |kind: AssetKind, id: &str| {
            let is_lost = old.contains(&kind.with_id(id)) && !new.contains(&kind.with_id(id));
            let (before, after) = is_lost.then(|| (old.ids(kind), new.ids(kind)))?;
            let added = after.iter().find(|it| !old.contains(&kind.with_id(it)));
            added.filter(|_| before.len() == after.len()).map(|&id| id.to_owned())
        };
        match self {
            Self::Node(id, key) => {
                let is_edited = |(was, is): &(&Arc<_>, &Arc<_>)| !Arc::ptr_eq(was, is);
                let new_key = old.trees.get(&id).zip(new.trees.get(&id)).filter(is_edited).and_then(|(was, is)| {
                    let path = either_tree!(&**was, tree => tree.find(&key))?;
                    let now = either_tree!(&**is, tree => tree.keys_at(&[path]).pop().filter(|_| tree.find(&key).is_none()))?;
                    either_tree!(&**was, tree => tree.find(&now).is_none()).then_some(now)
                });
                Self::Node(renamed(AssetKind::Tree, &id).map_or(id, TreeId), new_key.unwrap_or(key))
            }
            Self::Command(id) => {
                Self::Command(renamed(AssetKind::Command, &id).map_or(id, CommandId))
            }
            Self::Topic(_) => self,
        }
    }
}

impl Debugger {
    /// Returns the first actor that has hit a breakpoint since the last call, and what it did.
    pub(super) fn take_breakpoint_hit(
        &mut self,
        world: &mut dyn Debuggee,
        history: &dyn HistoryView,
    ) -> Option<(ActorId, String)> {
        if self.breakpoints.is_empty() {
            return None;
        }
        let hit = world.runtime_mut().take_breakpoint_hit();
        let (log, world): (_, &dyn WorldView) = (history.log(), world);
        if let Some((actor, node)) = hit {
            return Some((actor, format!("Entered {}", world.node_title(&node))));
        }
        let unread = log.range(self.status.recent.next_serial()..log.end_at(world.now()));
        let record = unread.map(|(_, it)| &it.record).find(|it| self.stops_at(it, world.pack()))?;
        Some((record.subject(), world.describe_record(record)))
    }

    fn stops_at(&self, record: &Record, pack: &Pack) -> bool {
        let topic = Topic::of(record);
        let command = match record {
            Record::Runtime(Event { kind: EventKind::Order { command, change, .. }, .. })
                if *change == OrderChange::Started
                    || matches!(topic, Topic::Rejection | Topic::Refusal) =>
            {
                Some(pack.command_id(*command))
            }
            _ => None,
        };
        self.breakpoints.contains(&Breakpoint::Topic(topic))
            || command.is_some_and(|id| self.breakpoints.contains(&Breakpoint::Command(id.into())))
    }
}
