//! A ready-made [`Host`](adjutant_core::Host), with its runtime and its task board.
//!
//! The editor's sandbox and the C library are both built on it, which is why a game in any language
//! does what the designer previewed. A Rust game uses it as `adjutant::world`.

#![allow(
    unreachable_patterns,
    reason = "the core's enums are exhaustive in a build with the tools"
)]

mod bodies;
mod clearing;
mod colony_tools;
mod delegation;
mod describe;
mod distances;
mod host;
mod options;
mod orders;
mod population;
mod save;
mod trace;
mod world;

pub use adjutant_core::{Hauling, SupplyScheme};
pub use delegation::{ActionChange, ActionNotice};
pub use host::WorldHost;
pub use options::{Ground, Movement, SetupError, WorldOptions};
pub use orders::GroupOrder;
pub use population::NewActor;
pub use world::World;
#[doc(hidden)]
pub use {delegation::Hooks, describe::Describe, world::insert_journal};
