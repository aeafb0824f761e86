//! The task board: one more decider, which hands workers ordinary orders.
//!
//! It gets distances from a [`ColonyHost`] and learns outcomes from order events. It knows
//! nothing of the sandbox or the UI.

mod board;
mod task;
mod weight;

pub use board::{Board, BoardEvent, ClaimChange};
pub use task::{Task, TaskId};
pub use weight::{Obstacle, Ranking, Weight};

use crate::runtime::{ActorId, Host};

/// A [`Host`] that can tell how far a worker has to walk.
pub trait ColonyHost: Host {
    /// Adds to `distances` the length of the path from `worker` to each of `objects`, or `None`
    /// where there is no path. One search from the worker should answer them all.
    fn measure(&self, worker: ActorId, objects: &[ActorId], distances: &mut Vec<Option<f64>>);

    /// Whether a path exists, where that can be told without a search. If no task can be
    /// reached, nothing is measured.
    fn can_reach(&self, _worker: ActorId, _object: ActorId) -> bool {
        true
    }
}
