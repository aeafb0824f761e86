//! The events that the runtime reports, in the order in which they happen.

use serde::{Deserialize, Serialize};

use super::index::NodeIndex;
use super::{
    ActorId, AttributeIndex, ChangeCause, CommandIndex, OrderId, Outcome, Shortfall, SmartVerdict,
    TagIndex, Target, TaskTypeIndex, Text, Tick, Ticks, TreeIndex,
};
use crate::model::{Location, SenseChange, TagList};

/// Something that happened to an actor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Event {
    /// The tick in which it happened.
    pub tick: Tick,
    /// The actor that it happened to.
    pub actor: ActorId,
    /// What happened.
    pub kind: EventKind,
}

/// What an [`Event`] reports.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum EventKind {
    /// A step in the life of one of the unit's orders.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Order {
        /// The order's id.
        order: OrderId,
        /// The order's command.
        command: CommandIndex,
        /// What happened to the order.
        change: OrderChange,
    },
    /// The actor spoke.
    Said(Text),
    /// An order or a brain used up its steps for the tick, and failed. The node is the likely loop.
    Stalled(Option<NodeRef>),
    /// An action spawned the actor.
    Spawned,
    /// The actor left the world.
    Removed,
    /// The unit picked up items.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    PickedUp {
        /// The stack that the unit now carries.
        stack: ActorId,
        /// The stack that they were in, which is the same one if it took them all.
        from: ActorId,
        /// The number of items.
        count: u32,
    },
    /// The actor put down a stack.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    PutDown {
        /// The stack. It is removed if all its items merge into other stacks.
        stack: ActorId,
        /// What holds the items now. `None` is the ground.
        into: Option<ActorId>,
        /// The number of items.
        count: u32,
    },
    /// The unit consumed items.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    UsedUp {
        /// The stack that they were taken from.
        stack: ActorId,
        /// The number of items.
        count: u32,
    },
    /// The unit began to work on this object.
    WorkBegun(ActorId),
    /// The unit waits for the task board to find its material.
    MaterialWanted,
    /// An action asks the task board for a task on the actor.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    TaskWanted {
        /// The type of the task.
        task_type: TaskTypeIndex,
        /// Whether to raise an alert on it too.
        is_alert: bool,
    },
    /// The actor's senses told it something new.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Sensed {
        /// The actor that it is about.
        other: ActorId,
        /// What changed.
        change: SenseChange,
    },
    /// The actor made a noise.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Noise {
        /// Where it was made.
        at: Location,
        /// How many tiles it carries, for a listener whose hearing is 1.
        loudness: f64,
    },
    /// One of the actor's trees sent an event.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Sent {
        /// The receiver.
        to: ActorId,
        /// The event's tag.
        tag: TagIndex,
    },
    /// The actor's default command or brain entered or left a state. An order reports its own.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    StateChanged {
        /// What runs the state's tree.
        runner: Runner,
        /// The state.
        state: NodeRef,
        /// Whether it was entered, and not left.
        is_entered: bool,
    },
    /// One of the actor's attributes changed. Only the [journal](super::Runtime::keep_journal) has it.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    AttributeChanged {
        /// The attribute.
        attribute: AttributeIndex,
        /// Its value before.
        from: f64,
        /// Its value after.
        to: f64,
        /// What changed it.
        cause: ChangeCause,
    },
    /// The actor gained or lost a tag. Only the journal has it.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    TagChanged {
        /// The tag.
        tag: TagIndex,
        /// Whether it was gained, and not lost.
        is_gained: bool,
        /// What changed it.
        cause: ChangeCause,
    },
    /// The unit was given the smart order. Only the journal has it.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    SmartOrder {
        /// What was clicked.
        target: Target,
        /// The commands of its list, up to the one that it took.
        verdicts: Vec<(CommandIndex, SmartVerdict)>,
    },
}

/// What runs a tree that belongs to no order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum Runner {
    /// The command that the unit runs when idle.
    DefaultCommand(CommandIndex),
    /// The actor's brain.
    Brain,
}

/// A step in an order's life. For each order, [`Self::is_last`] is true of exactly one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum OrderChange {
    /// It was the same as the current order.
    Ignored,
    /// It failed a check as it was given.
    Rejected(Reason),
    /// It was put in the queue to wait.
    Queued,
    /// It started or restarted.
    Started,
    /// Another order pushed it to the front of the queue.
    Displaced,
    /// It left the queue without running.
    Dropped(Reason),
    /// It ended.
    Ended(Outcome),
    /// Its state tree entered a state.
    Entered(NodeRef),
    /// Its state tree left a state.
    Exited(NodeRef),
    /// It waits, as the current order, until the unit has lost the tags that block it.
    Blocked(Unmet),
}

impl OrderChange {
    /// Returns whether this is the order's final step.
    pub fn is_last(&self) -> bool {
        matches!(self, Self::Ignored | Self::Rejected(_) | Self::Dropped(_) | Self::Ended(_))
    }
}

/// A state or a behavior node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeRef {
    // An event is saved in this form, so the names are pinned.
    #[serde(rename = "tree")]
    pub(super) tree: TreeIndex,
    #[serde(rename = "node")]
    pub(super) node: NodeIndex,
    /// The name is shared with the pack, so an event stays readable after the pack is replaced.
    #[serde(rename = "name")]
    pub(super) name: std::sync::Arc<str>,
}

impl NodeRef {
    /// Returns the tree that the node is in.
    pub fn tree(&self) -> TreeIndex {
        self.tree
    }

    /// Returns a state's name, or a behavior node's id.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// Why an order was rejected or dropped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum Reason {
    /// The actor takes no orders, cannot run the command's kind of tree, or the command is a
    /// template.
    NoReceiver,
    /// Requirements do not hold.
    Requirements(Unmet),
    /// The unit, or its leader, would not obey.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Refused {
        /// The unit that refused.
        by: ActorId,
        /// The text of the refusal.
        says: Text,
    },
    /// The target is missing, gone or unsuitable.
    InvalidTarget,
    /// The order's cost cannot be paid.
    Cost(Vec<Shortfall>),
    /// There is no room for the building that the command places.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    NoRoom {
        /// The actor that stands there, or that is building there. With `None`, the ground is unfit.
        by: Option<ActorId>,
    },
    /// The queue was cleared.
    Cleared,
    /// The unit's queue is full.
    QueueFull,
    /// The unit, the command, or this entry of the queue was removed.
    Removed,
}

impl Reason {
    #[doc(hidden)]
    pub fn check_stage(&self) -> Option<CheckStage> {
        match self {
            Self::NoReceiver | Self::Requirements(_) | Self::Cost(_) => Some(CheckStage::Admission),
            Self::Refused { .. } | Self::InvalidTarget | Self::NoRoom { .. } => {
                Some(CheckStage::BeforeStart)
            }
            Self::Cleared | Self::QueueFull | Self::Removed => None,
        }
    }
}

/// The two checks that an order passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckStage {
    /// The receiver and then the requirements are checked when the order is given.
    Admission,
    /// Obedience and then the target are checked when the order is about to start.
    BeforeStart,
}

/// Every requirement that does not hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Unmet {
    /// The required tags that are missing, and the blocking tags that are present.
    pub tags: Vec<OffendingTag>,
    /// The reason text of each further condition that does not hold.
    pub needs: Vec<Text>,
}

/// A required tag that is missing, or a blocking tag that is present.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct OffendingTag {
    /// The list that names it.
    pub list: TagList,
    /// The tag as it appears in that list.
    pub tag: TagIndex,
    /// The time until a blocking tag expires, if it is timed.
    pub time_left: Option<Ticks>,
    /// Whether the tag is asked of the target, and the order aims at no actor.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_target_missing: bool,
}
