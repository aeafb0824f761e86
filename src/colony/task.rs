//! Tasks, and the claims on them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Release, Urgency};
use crate::model::Location;
use crate::runtime::{ActorId, Errand, OrderId, TagIndex, TaskTypeIndex, Tick};

/// A posted task. An older task has a smaller id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TaskId(pub(super) u64);

/// A piece of colony work: a task type applied to an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Task {
    /// Which task this is.
    pub id: TaskId,
    /// What is to be done.
    pub task_type: TaskTypeIndex,
    /// What it is to be done to.
    pub object: ActorId,
}

/// Why a worker holds a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// It was the top of its queue, and this urgent.
    Chosen(Urgency),
    /// The player ordered it.
    Ordered,
}

/// A task on the board. It holds copies of what bounds its weight, and boxes what few tasks have.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Posting {
    pub task: Task,
    /// Where the object is, unless it can walk or is carried.
    pub at: Option<Location>,
    pub object_weight: f64,
    pub is_alert: bool,
    pub is_by_hand: bool,
    /// It is no longer wanted, and stays only for the workers that have begun it.
    pub has_lapsed: bool,
    /// When it began to wait.
    pub since: Tick,
    pub claims: Vec<OrderId>,
    pub history: Option<Box<History>>,
    pub offers: Option<Box<Offers>>,
}

/// What has gone wrong with a task.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct History {
    pub failures: u32,
    /// When anyone may try again.
    pub retry_at: Tick,
    /// When each worker whose try went wrong may.
    pub setbacks: BTreeMap<ActorId, Tick>,
}

/// The sub-tasks of a site that is supplied per source.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Offers {
    pub stale_at: Tick,
    /// The tags that the site lacked.
    pub wanted: Vec<TagIndex>,
    pub sources: Vec<Offer>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Offer {
    pub tag: TagIndex,
    pub source: ActorId,
    /// From the source to the site.
    pub onward: f64,
}

/// A worker's hold on a task, for as long as one order lasts. All that it reserves goes with it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Claim {
    pub worker: ActorId,
    pub task: Task,
    pub approach: Approach,
    pub load: Option<Load>,
    pub urgency: Urgency,
    pub made_at: Tick,
    /// The distance that it was weighed at.
    pub distance: f64,
    pub is_direct: bool,
    /// The workers that it has been taken from in turn. None takes it back, wherever its tree leads.
    pub ousted: Vec<ActorId>,
    /// The stacks that its worker has had in hand.
    #[serde(default)]
    pub carried: Vec<ActorId>,
    pub phase: Phase,
    /// Why the board is ending it.
    pub ending: Option<Release>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Phase {
    /// Its order is a direct one that waits its turn.
    Queued,
    Started,
    Walking,
    /// The worker has arrived, or has taken its load.
    Begun,
}

/// What a task's distance is made of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Approach {
    /// The object, or the source of a sub-task.
    pub goal: ActorId,
    /// From that source to the site.
    pub onward: f64,
}

impl Approach {
    pub fn source(self, task: Task) -> Option<ActorId> {
        (self.goal != task.object).then_some(self.goal)
    }
}

/// The items that a claim reserves, and the room for them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Load {
    /// What a site wants of it.
    pub tag: Option<TagIndex>,
    pub errand: Errand,
    pub stage: LoadStage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum LoadStage {
    Reserved,
    Carried,
    Delivered,
}

impl Load {
    pub fn new(
        tag: Option<TagIndex>,
        material: Option<ActorId>,
        count: u32,
        destination: Option<ActorId>,
    ) -> Self {
        let errand = Errand { material, count, destination, in_hand: 0, seeks_within: None };
        Self { tag, errand, stage: LoadStage::Reserved }
    }

    /// How many items will come to the destination.
    pub fn size(self) -> u32 {
        self.errand.count.saturating_add(self.errand.in_hand)
    }

    /// Whether none of it has been picked up.
    pub fn is_untouched(self) -> bool {
        self.stage == LoadStage::Reserved && self.errand.in_hand == 0
    }

    /// The actors on which it has a reservation.
    pub fn reserves(self) -> impl Iterator<Item = ActorId> {
        let material = self.errand.material.filter(|_| self.stage == LoadStage::Reserved);
        let destination = self.errand.destination.filter(|_| self.stage != LoadStage::Delivered);
        material.into_iter().chain(destination)
    }
}
