//! The task board, which assigns colony work by giving workers ordinary orders.
//!
//! It gets distances and items from a [`ColonyHost`], and learns outcomes from order events. It
//! knows nothing of the sandbox or the UI. A game calls [`Board::tick`] in place of the runtime's,
//! and reads [`Board::drain_records`] in place of its events. The guide of the `adjutant` crate
//! has an example.

// A `Posting` is a task on the board. An `AssignPass` is one tick of assigning tasks, and reads the
// board through a `BoardView`. There, `Candidates` lists a worker's tasks from the `TaskGrid`,
// `Eligibility` finds the `ClaimOption`s for each, and an option with a weight is a `Bid`.
mod alerts;
mod assign;
mod auction;
#[cfg(feature = "audit")]
mod audit;
mod board;
mod candidates;
mod choose;
mod claims;
mod contested;
mod eligibility;
mod host;
mod loads;
pub(crate) mod materials;
mod nearby;
mod needs;
mod queue;
mod rationing;
mod record;
mod save;
mod stock;
mod task;
mod task_grid;
mod upkeep;
mod view;
mod walls;
mod weight;

pub use board::Board;
#[doc(hidden)]
pub use host::SearchStats;
pub use host::{ColonyHost, Enclosure, Search};
pub use queue::{Distances, Ranking};
pub use record::{BoardEvent, ClaimChange, Record, Release};
#[doc(hidden)]
pub use task::ClaimCause;
pub use task::{Task, TaskId};
pub use weight::{Obstacle, Urgency, Weight};

/// A list that is nearly always so short that it needs no allocation.
type SmallList<T> = smallvec::SmallVec<[T; 4]>;
