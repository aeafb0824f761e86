//! Tasks, and the claims on them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::materials::MaterialSet;
use super::{Release, Urgency};
use crate::model::Location;
use crate::runtime::{ActorId, OrderId, ReservedItems, TagIndex, TaskTypeIndex, Tick};

/// A posted task. An older task has a smaller id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TaskId(pub(super) u64);

/// A piece of colony work: a task type applied to an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Task {
    /// Which task this is.
    pub id: TaskId,
    /// What is to be done.
    pub task_type: TaskTypeIndex,
    /// What it is to be done to.
    pub object: ActorId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[doc(hidden)]
pub enum ClaimCause {
    /// The task was at the top of the worker's queue, with this urgency.
    Chosen(Urgency),
    Ordered,
}

/// A task on the board. It caches what bounds its weight, and boxes the fields that few tasks use.
#[derive(Clone, Debug)]
pub(super) struct Posting {
    pub task: Task,
    /// Where the object is, unless it can walk or is carried.
    pub position: Option<Location>,
    pub object_weight: f64,
    pub is_alert: bool,
    pub is_manual: bool,
    /// Whether the task is no longer needed, and stays only for the workers that have begun it.
    pub has_lapsed: bool,
    /// See [`BoardView::awaited_materials`](super::view::BoardView::awaited_materials).
    pub awaits: Option<MaterialSet>,
    pub waiting_since: Tick,
    pub claims: Vec<OrderId>,
    pub history: Option<Box<FailureHistory>>,
    pub sources: Option<Box<SupplySources>>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct FailureHistory {
    pub failures: u32,
    pub retry_at: Tick,
    pub worker_retry_at: BTreeMap<ActorId, Tick>,
}

/// The sub-tasks of a site that is supplied per source.
#[derive(Clone, Debug)]
pub(super) struct SupplySources {
    pub stale_at: Tick,
    pub wanted: Vec<TagIndex>,
    pub sources: Vec<SupplySource>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct SupplySource {
    pub tag: TagIndex,
    pub source: ActorId,
    pub site_distance: f64,
}

/// A worker's hold on a task, for as long as one order lasts. All that it reserves goes with it.
#[derive(Clone, Debug)]
pub(super) struct Claim {
    pub worker: ActorId,
    pub task: Task,
    pub approach: Approach,
    pub load: Option<Load>,
    pub urgency: Urgency,
    pub made_at: Tick,
    /// The distance at which the task was weighed.
    pub distance: f64,
    pub is_direct: bool,
    /// The workers that it was taken from. None may take it back, wherever its tree walks.
    pub past_holders: Vec<ActorId>,
    pub carried: Vec<ActorId>,
    pub phase: ClaimPhase,
    /// What was left of a walking worker's route as this tick's assignment began.
    pub route_left: f64,
    pub cancel_reason: Option<Release>,
}

impl Claim {
    /// Returns whether a worker that is much better placed could have the task instead.
    pub fn can_be_taken_over(&self, now: Tick) -> bool {
        self.phase == ClaimPhase::Walking && !self.is_direct && self.made_at < now
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ClaimPhase {
    /// The claim's order is a direct one that is still in the queue.
    Queued,
    Started,
    Walking,
    /// The worker has arrived, or has taken its load.
    Working,
}

/// The legs of the path by which a task is weighed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Approach {
    /// The object, or the source of a sub-task.
    pub goal: ActorId,
    pub site_distance: f64,
}

impl Approach {
    pub fn source(self, task: Task) -> Option<ActorId> {
        (self.goal != task.object).then_some(self.goal)
    }
}

/// The items that a claim reserves, and the room for them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Load {
    /// The material tag that the site asked for.
    pub tag: Option<TagIndex>,
    pub items: ReservedItems,
    pub stage: LoadStage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
        let items = ReservedItems { material, count, destination, in_hand: 0, seeks_within: None };
        Self { tag, items, stage: LoadStage::Reserved }
    }

    /// Returns how many items will reach the destination.
    pub fn size(self) -> u32 {
        self.items.count.saturating_add(self.items.in_hand)
    }

    pub fn is_untouched(self) -> bool {
        self.stage == LoadStage::Reserved && self.items.in_hand == 0
    }

    pub fn reserved_actors(self) -> impl Iterator<Item = ActorId> {
        let material = self.items.material.filter(|_| self.stage == LoadStage::Reserved);
        let destination = self.items.destination.filter(|_| self.stage != LoadStage::Delivered);
        material.into_iter().chain(destination)
    }
}
