//! What the runtime reports, in the order in which it happens.

use serde::{Deserialize, Serialize};

use super::index::NodeIndex;
use super::{
    ActorId, CommandIndex, OrderId, Outcome, TagIndex, TaskTypeIndex, Text, Tick, Ticks, TreeIndex,
};
use crate::model::TagList;

/// Something that happened to an actor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// When.
    pub tick: Tick,
    /// To whom.
    pub actor: ActorId,
    /// What.
    pub kind: EventKind,
}

/// What an [`Event`] reports.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EventKind {
    /// A step in the life of one of the unit's orders.
    #[non_exhaustive]
    Order {
        /// Which order.
        order: OrderId,
        /// Its command.
        command: CommandIndex,
        /// The step.
        change: OrderChange,
    },
    /// The actor spoke.
    Said(Text),
    /// An order or a brain ran out of fuel, in this loop if one is to blame, and so fails.
    Stalled(Option<NodeRef>),
    /// An action brought the actor into the world.
    Spawned,
    /// The actor left the world.
    Removed,
    /// The unit took items in hand.
    #[non_exhaustive]
    PickedUp {
        /// What it now carries.
        stack: ActorId,
        /// The stack that they were in, which is the same one if it took them all.
        from: ActorId,
        /// How many.
        count: u32,
    },
    /// The actor let go of a stack.
    #[non_exhaustive]
    PutDown {
        /// Which. It leaves the world if it tops up others.
        stack: ActorId,
        /// What holds the items now. `None` is the ground.
        into: Option<ActorId>,
        /// How many.
        count: u32,
    },
    /// The unit consumed items.
    #[non_exhaustive]
    UsedUp {
        /// From which stack.
        stack: ActorId,
        /// How many.
        count: u32,
    },
    /// The unit began to work on this object.
    WorkBegun(ActorId),
    /// The unit waits for the task board to find its material.
    MaterialWanted,
    /// An action asks the task board for a task on the actor.
    #[non_exhaustive]
    TaskWanted {
        /// Of which type.
        task_type: TaskTypeIndex,
        /// Whether to raise an alert on it too.
        is_alert: bool,
    },
}

/// A step in an order's life. Every order gets exactly one for which [`Self::is_last`] holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum OrderChange {
    /// It was the same as the current order.
    Ignored,
    /// It failed a check as it was given.
    Rejected(Reason),
    /// It was put in the queue to wait.
    Queued,
    /// It began, or began again.
    Started,
    /// It was pushed to the head of the queue.
    Displaced,
    /// It left the queue without running.
    Dropped(Reason),
    /// It is over.
    Ended(Outcome),
    /// Its state tree entered a state.
    Entered(NodeRef),
    /// Its state tree left a state.
    Exited(NodeRef),
    /// It waits, as the current order, until the unit has lost the tags that block it.
    Blocked(Unmet),
}

impl OrderChange {
    /// Whether the order is gone after this.
    pub fn is_last(&self) -> bool {
        matches!(self, Self::Ignored | Self::Rejected(_) | Self::Dropped(_) | Self::Ended(_))
    }
}

/// A state or a behavior node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeRef {
    pub(super) tree: TreeIndex,
    pub(super) node: NodeIndex,
    /// Shared with the pack, so that an event can be read after the pack is replaced.
    pub(super) name: std::sync::Arc<str>,
}

impl NodeRef {
    /// The tree that it is in.
    pub fn tree(&self) -> TreeIndex {
        self.tree
    }

    /// A state's name, or a behavior node's id.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// Why an order was rejected or dropped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Reason {
    /// The actor takes no orders, cannot run the command's kind of tree, or the command is a
    /// template.
    NoReceiver,
    /// Requirements do not hold.
    Requirements(Unmet),
    /// The unit, or its leader, would not obey.
    #[non_exhaustive]
    Refused {
        /// Who refused.
        by: ActorId,
        /// In these words.
        says: Text,
    },
    /// The target is missing, gone or unsuitable.
    InvalidTarget,
    /// The queue was cleared.
    Cleared,
    /// The unit has as many orders waiting as it can hold.
    QueueFull,
    /// The unit, the command, or this entry of the queue was removed.
    Removed,
}

impl Reason {
    /// The check that gave this reason, if one did.
    pub(crate) fn stage(&self) -> Option<Stage> {
        match self {
            Self::NoReceiver | Self::Requirements(_) => Some(Stage::Admit),
            Self::Refused { .. } | Self::InvalidTarget => Some(Stage::Vet),
            Self::Cleared | Self::QueueFull | Self::Removed => None,
        }
    }
}

/// The two checks that an order passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Stage {
    /// When it is given: the receiver, then the requirements.
    Admit,
    /// When it is about to start: obedience, then the target.
    Vet,
}

/// Every requirement that does not hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Unmet {
    /// The tags that are missing or in the way.
    pub tags: Vec<OffendingTag>,
    /// The reason of each further condition that does not hold.
    pub needs: Vec<Text>,
}

/// A tag that is missing, or in the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OffendingTag {
    /// The list that names it.
    pub list: TagList,
    /// The tag as that list has it.
    pub tag: TagIndex,
    /// For a tag in the way that will expire: how long until it does.
    pub time_left: Option<Ticks>,
}
