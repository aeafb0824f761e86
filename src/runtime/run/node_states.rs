//! The state that the nodes of a behavior tree keep between ticks.
//!
//! It is saved node by node, but stored as one array per field. A tick reads many statuses, few
//! counts and one action, and with many units it would otherwise be dominated by cache misses.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::{SmallVec, smallvec};

use super::action::Progress;
use super::standby::NodeActions;
use super::timer::{Deadline, Remainder};
use crate::model::is_default;
use crate::runtime::index::{Idx, NodeIndex};
use crate::runtime::{Status, Tick};

#[derive(Clone, Debug, Default)]
pub struct NodeStates {
    statuses: SmallVec<[Option<Status>; 32]>,
    counts: Vec<usize>,
    deadlines: Vec<Deadline>,
    /// Only running nodes have an entry. The entries are sorted by node.
    actions: SmallVec<[(NodeIndex, Progress); 1]>,
}

impl NodeStates {
    pub fn new(nodes: usize) -> Self {
        Self {
            statuses: smallvec![None; nodes],
            counts: vec![0; nodes],
            deadlines: vec![Deadline::default(); nodes],
            actions: SmallVec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.statuses.len()
    }

    /// Returns `None` before the node's first tick and after a halt.
    #[inline]
    pub fn status(&self, node: NodeIndex) -> Option<Status> {
        self.statuses[node.position()]
    }

    #[inline]
    pub fn set_status(&mut self, node: NodeIndex, status: Option<Status>) {
        self.statuses[node.position()] = status;
    }

    /// Returns the child to resume, the iterations so far, or a reactive node's failed attempts.
    #[inline]
    pub fn count(&mut self, node: NodeIndex) -> &mut usize {
        &mut self.counts[node.position()]
    }

    pub fn deadline(&mut self, node: NodeIndex) -> &mut Deadline {
        &mut self.deadlines[node.position()]
    }

    pub fn action(&self, node: NodeIndex) -> Option<&Progress> {
        self.place_of(node).ok().map(|place| &self.actions[place].1)
    }

    #[inline]
    pub fn action_mut(&mut self, node: NodeIndex) -> Option<&mut Progress> {
        self.place_of(node).ok().map(|place| &mut self.actions[place].1)
    }

    /// Does nothing if the node has an action.
    pub fn add_action(&mut self, node: NodeIndex, action: Progress) {
        if let Err(place) = self.place_of(node) {
            self.actions.insert(place, (node, action));
        }
    }

    #[inline]
    pub fn take_action(&mut self, node: NodeIndex) -> Option<Progress> {
        self.place_of(node).ok().map(|place| self.actions.remove(place).1)
    }

    pub fn take_actions(&mut self, first: NodeIndex, last: NodeIndex) -> NodeActions {
        let start = self.actions.partition_point(|(of, _)| of.position() < first.position());
        let end = self.actions.partition_point(|(of, _)| of.position() <= last.position());
        self.actions.drain(start..end).collect()
    }

    pub fn actions(&self) -> impl Iterator<Item = &Progress> {
        self.actions.iter().map(|(_, action)| action)
    }

    #[inline]
    fn place_of(&self, node: NodeIndex) -> Result<usize, usize> {
        self.actions.binary_search_by_key(&node.position(), |(of, _)| of.position())
    }
}

#[derive(Serialize, Deserialize)]
struct NodeState<'a> {
    status: Option<Status>,
    count: usize,
    until: Tick,
    #[serde(default, skip_serializing_if = "is_default")]
    remainder: Remainder,
    action: Option<Cow<'a, Progress>>,
}

impl Serialize for NodeStates {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.len()).map(|at| NodeState {
            status: self.statuses[at],
            count: self.counts[at],
            until: self.deadlines[at].tick,
            remainder: self.deadlines[at].remainder,
            action: self.action(NodeIndex::new(at)).map(Cow::Borrowed),
        }))
    }
}

impl<'de> Deserialize<'de> for NodeStates {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut states = Self::default();
        for (at, node) in Vec::<NodeState<'_>>::deserialize(deserializer)?.into_iter().enumerate() {
            states.statuses.push(node.status);
            states.counts.push(node.count);
            states.deadlines.push(Deadline::new(node.until, node.remainder));
            if let (Some(Status::Running), Some(action)) = (node.status, node.action) {
                states.actions.push((NodeIndex::new(at), action.into_owned()));
            }
        }
        Ok(states)
    }
}
