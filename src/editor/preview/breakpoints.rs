//! Breakpoints, which pause the sandbox. They refer to names, and are not part of the project.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::colony::Record;
use crate::model::{AssetKind, CommandId, Node, NodeKey, TreeId, either_tree};
use crate::project::Project;
use crate::runtime::{ActorId, Event, EventKind, OrderChange, Pack};
use crate::sandbox::history::{Log, Serial};
use crate::sandbox::{Sandbox, Topic};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Breakpoint {
    /// Any actor enters this state or behavior node.
    Node(TreeId, NodeKey),
    /// An order of this command starts, or is rejected.
    Command(CommandId),
    Topic(Topic),
}

#[derive(Default)]
pub struct Breakpoints {
    set: BTreeSet<Breakpoint>,
    /// The pack in which the nodes were last looked up.
    armed_for: Option<Arc<Pack>>,
    /// A description of the last hit, until it has been shown.
    pub last_hit: Option<String>,
    /// The project's folder and its breakpoints, as they were last remembered.
    pub remembered: Option<(PathBuf, Vec<Breakpoint>)>,
}

impl Breakpoint {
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
    fn after_edit(self, old: &Project, new: &Project) -> Self {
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

impl Breakpoints {
    pub fn iter(&self) -> impl Iterator<Item = &Breakpoint> {
        self.set.iter()
    }

    pub fn contains(&self, breakpoint: &Breakpoint) -> bool {
        self.set.contains(breakpoint)
    }

    pub fn toggle(&mut self, breakpoint: Breakpoint) {
        if !self.set.remove(&breakpoint) {
            self.set.insert(breakpoint);
        }
        self.armed_for = None;
    }

    pub fn follow_renames(&mut self, old: &Project, new: &Project) {
        self.set =
            std::mem::take(&mut self.set).into_iter().map(|it| it.after_edit(old, new)).collect();
    }

    pub fn is_stale(&self, sandbox: &Sandbox) -> bool {
        self.armed_for.as_ref().is_none_or(|pack| !Arc::ptr_eq(pack, sandbox.runtime.pack()))
    }

    pub fn arm(&mut self, sandbox: &mut Sandbox, watched: &[ActorId]) {
        let nodes = self.set.iter().filter_map(|breakpoint| match breakpoint {
            Breakpoint::Node(tree, key) => Some((&**tree, &**key)),
            _ => None,
        });
        sandbox.runtime.set_probe(watched, nodes);
        self.armed_for = Some(Arc::clone(sandbox.runtime.pack()));
    }

    /// Returns the first actor that has hit a breakpoint since the entry `from`.
    pub fn check_hit(&mut self, sandbox: &mut Sandbox, log: &Log, from: Serial) -> Option<ActorId> {
        if self.set.is_empty() {
            return None;
        }
        let trap = sandbox.runtime.take_breakpoint_hit();
        let entered =
            trap.map(|(actor, node)| (actor, format!("Entered {}", sandbox.node_title(&node))));
        let (actor, what) = entered.or_else(|| {
            let mut records = log.range(from..log.end_at(sandbox.now())).map(|(_, it)| &it.record);
            let record = records.find(|record| self.stops_at(record, sandbox.pack()))?;
            Some((record.subject(), sandbox.describe_record(record)))
        })?;
        self.last_hit = Some(format!("Breakpoint. {}: {what}", sandbox.world.name(actor)));
        Some(actor)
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
        self.contains(&Breakpoint::Topic(topic))
            || command.is_some_and(|id| self.contains(&Breakpoint::Command(id.into())))
    }
}
