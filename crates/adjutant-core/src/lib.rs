//! The model, the runtime and the task board of Adjutant.
//!
//! A game depends on the `adjutant` crate, which has the guide and re-exports the items that are
//! documented here. Hidden items serve Adjutant's other crates, and can change in any release.

pub mod colony;
#[cfg(not(doc))]
#[doc(hidden)]
pub mod model;
#[cfg(not(doc))]
#[doc(hidden)]
pub mod recording;
#[cfg(not(doc))]
#[doc(hidden)]
pub mod runtime;

// Rustdoc drops all that a hidden module defines, even what is re-exported below.
#[cfg(doc)]
mod model;
#[cfg(doc)]
mod recording;
#[cfg(doc)]
mod runtime;

pub use model::{
    CardSlot, Extent, Footprint, Hauling, IconState, Location, Policy, SenseChange, SupplyScheme,
    TagList, TargetType, Way, ZoneArea,
};
pub use runtime::{
    ActionContext, ActionHandle, ActorId, Arguments, AttributeIndex, Availability, Body,
    ButtonState, Card, CardCommand, CardSubmenu, ChangeCause, CommandIndex, CommandInfo,
    DriftEntries, Event, EventKind, ExitReason, Goal, GroupKind, Host, HostAction, KindIndex,
    KindInfo, LoadError, Memory, MoveFailure, MovePhase, NodeRef, Obedience, OffendingTag, Order,
    OrderChange, OrderId, OrderView, Outcome, Pack, Production, Question, Reason, Relation,
    RestoreError, Runner, Runtime, Shortfall, SmartVerdict, Stack, Status, TagIndex, Target,
    TaskTypeIndex, Text, Tick, Ticks, TreeEvent, TreeIndex, Unmet, Value, Whom, WorldMap,
};
