//! This module compiles a pack, and runs its orders, queues and trees against a [`Host`].
//!
//! It does not depend on project files, maps, a particular world or the system clock.

mod actor_grid;
mod actor_map;
mod admission;
mod attribute_rules;
mod autocast;
mod button;
mod card;
pub mod checksum;
pub mod compile;
mod context;
pub mod decision;
mod dispatch;
mod dyn_serde;
mod engine;
mod eval;
mod event;
mod facts;
mod formation;
mod groups;
pub mod hash;
mod held_order;
mod host;
pub(crate) mod index;
mod inspect;
pub mod journal;
pub mod judging;
mod kd_tree;
pub mod large_stack;
mod move_phase;
pub mod movement;
mod order;
pub mod pack;
pub mod pack_file;
pub mod pack_writer;
mod payment;
mod placement;
pub mod prefetch;
mod probe;
pub mod program;
mod rebind;
mod rng;
mod round;
mod run;
pub mod save;
mod search_index;
pub mod senses;
mod smart;
mod snapshot;
mod switches;
mod tag_filter;
mod tags;
mod time;
mod unit;
pub mod validate;
mod value;
mod world;
mod world_map;

pub use crate::model::Way;
pub use actor_map::ActorMap;
pub use admission::{Availability, ReasonDetail};
pub use button::{ButtonState, Production};
pub use card::{Card, CardCommand, CardSubmenu};
pub use context::ActionContext;
pub use engine::Runtime;
pub(crate) use eval::StockCache;
pub use event::{
    CheckStage, Event, EventKind, NodeRef, OffendingTag, OrderChange, Reason, Runner, Unmet,
};
pub use facts::{GroupKind, TreeEvent};
pub use host::{
    ActionHandle, Arguments, ExitReason, Goal, Host, HostAction, MoveFailure, Obedience, Question,
    Relation, Stack, Status,
};
pub use index::{AttributeIndex, CommandIndex, KindIndex, TagIndex, TaskTypeIndex, TreeIndex};
pub use inspect::OrderView;
pub use journal::{ChangeCause, DriftEntries};
pub use move_phase::{Body, MovePhase};
pub use order::{Order, OrderId, Outcome, ReservedItems, Target, Whom};
pub use pack::{CommandInfo, KindInfo, Pack};
pub use pack_file::LoadError;
pub use payment::Shortfall;
pub use save::RestoreError;
pub use senses::Memory;
pub use smart::SmartVerdict;
pub use time::{Tick, Ticks};
pub use value::{ActorId, Named, Text, Value};
pub use world::OrderRequest;
pub use world_map::WorldMap;

/// A map that iterates in the order of insertion, which keeps runs deterministic.
pub type OrderedMap<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
