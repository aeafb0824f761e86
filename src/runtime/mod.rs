//! Compiling a pack, and running its orders, queues and trees against a [`Host`].
//!
//! This layer knows no project files, no maps, no particular world and no clock.

mod checks;
pub(crate) mod compile;
mod context;
pub(crate) mod decision;
mod engine;
mod eval;
mod event;
mod groups;
pub(crate) mod hash;
mod host;
mod index;
mod inspect;
mod order;
mod pack;
pub(crate) mod pack_file;
pub(crate) mod pack_writer;
mod probe;
pub(crate) mod program;
mod rebind;
mod run;
pub(crate) mod save;
pub(crate) mod seal;
mod tags;
mod time;
mod unit;
mod value;
mod world;

pub use checks::Availability;
pub(crate) use checks::Detail;
pub use context::ActionContext;
pub use engine::Runtime;
pub use event::{Event, EventKind, NodeRef, OffendingTag, OrderChange, Reason, Stage, Unmet};
pub use groups::{GroupKind, Whom};
pub use host::{
    ActionHandle, Arguments, ExitReason, Goal, Host, HostAction, Obedience, Question, Relation,
    Stack, Status,
};
pub use index::{AttributeIndex, CommandIndex, KindIndex, TagIndex, TaskTypeIndex, TreeIndex};
pub use inspect::OrderView;
pub(crate) use order::Errand;
pub use order::{Order, OrderId, Outcome, Target, Way};
pub use pack::{CommandInfo, KindInfo, Pack};
pub use pack_file::LoadError;
pub use save::RestoreError;
pub use time::{Tick, Ticks};
pub use value::{ActorId, Text, Value};
pub use world::TreeEvent;

pub(crate) use value::Named;

/// A map that iterates in the order of insertion, which keeps runs deterministic.
pub(crate) type OrderedMap<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
