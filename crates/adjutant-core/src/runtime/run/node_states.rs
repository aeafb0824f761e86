//! The state that the nodes of a behavior tree keep between ticks.
//!
//! It is saved node by node, but stored as one array per field. A tick reads many statuses, few
//! counts and one action, and with many units it would otherwise be dominated by cache misses.

use smallvec::{SmallVec, smallvec};

use super::action::ActionRun;
use super::preemption::NodeActions;
use super::timer::Deadline;
use crate::runtime::Status;
use crate::runtime::index::{Idx, NodeIndex};
use crate::runtime::prefetch::{PrefetchDepth, prefetch};

#[derive(Clone, Debug, Default)]
pub struct NodeStates {
    pub(super) statuses: SmallVec<[Option<Status>; 32]>,
    pub(super) counts: Vec<usize>,
    /// This is empty until a node needs one.
    pub(super) deadlines: Vec<Deadline>,
    /// Only running nodes have an entry. The entries are sorted by node.
    pub(super) actions: SmallVec<[(NodeIndex, ActionRun); 1]>,
}

impl NodeStates {
    /// `counts` is a buffer to reuse, since many trees start and end within one tick.
    #[inline]
    pub fn new(nodes: usize, mut counts: Vec<usize>) -> Self {
        counts.clear();
        counts.resize(nodes, 0);
        Self { statuses: smallvec![None; nodes], counts, ..Self::default() }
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
        self.deadlines.resize(self.len(), Deadline::default());
        &mut self.deadlines[node.position()]
    }

    pub fn action(&self, node: NodeIndex) -> Option<&ActionRun> {
        self.action_position(node).ok().map(|place| &self.actions[place].1)
    }

    #[inline]
    pub fn action_mut(&mut self, node: NodeIndex) -> Option<&mut ActionRun> {
        self.action_position(node).ok().map(|place| &mut self.actions[place].1)
    }

    /// Does nothing if the node has an action.
    pub fn add_action(&mut self, node: NodeIndex, action: ActionRun) {
        if let Err(place) = self.action_position(node) {
            self.actions.insert(place, (node, action));
        }
    }

    #[inline]
    pub fn take_action(&mut self, node: NodeIndex) -> Option<ActionRun> {
        self.action_position(node).ok().map(|place| self.actions.remove(place).1)
    }

    pub fn take_actions(&mut self, first: NodeIndex, last: NodeIndex) -> NodeActions {
        let start = self.actions.partition_point(|(of, _)| of.position() < first.position());
        let end = self.actions.partition_point(|(of, _)| of.position() <= last.position());
        self.actions.drain(start..end).collect()
    }

    pub fn actions(&self) -> impl Iterator<Item = &ActionRun> {
        self.actions.iter().map(|(_, action)| action)
    }

    #[inline]
    pub fn prefetch(&self, depth: PrefetchDepth) {
        if let PrefetchDepth::Parts = depth {
            // The nodes near the root are visited most.
            prefetch(&self.counts[..self.counts.len().min(32)]);
        }
        self.actions().for_each(|action| action.prefetch(depth));
    }

    #[inline]
    fn action_position(&self, node: NodeIndex) -> Result<usize, usize> {
        self.actions.binary_search_by_key(&node.position(), |(of, _)| of.position())
    }
}
