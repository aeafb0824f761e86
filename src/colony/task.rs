//! Tasks: a task type applied to an object.

use serde::{Deserialize, Serialize};

use crate::runtime::{ActorId, OrderId, TaskTypeIndex, Tick};

/// A posted task. An older task has a smaller id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TaskId(pub(super) u64);

/// A piece of colony work.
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

/// A task on the board.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Posting {
    pub task: Task,
    /// The worker that holds it, and the order that carries it out.
    pub claim: Option<(ActorId, OrderId)>,
    /// Each worker whose try went wrong.
    pub setbacks: Vec<Setback>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Setback {
    pub worker: ActorId,
    pub count: u32,
    pub retry_at: Tick,
}
