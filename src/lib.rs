//! The runtime for the commands that game units obey, as designed in the Adjutant editor.
//!
//! A game depends on this crate with `default-features = false`, and then:
//!
//! 1. loads a [`Pack`] that the editor exported;
//! 2. implements [`Host`] for its world: positions, attributes and movement;
//! 3. adds its actors to a [`Runtime`], gives orders, and calls [`Runtime::tick`] at a fixed rate;
//! 4. reads what happened from [`Runtime::drain_events`].
//!
//! ```
//! use adjutant::*;
//!
//! /// A world of one soldier, who teleports.
//! struct World(Location);
//!
//! impl Host for World {
//!     fn position(&self, _: ActorId) -> Option<Location> {
//!         Some(self.0)
//!     }
//!
//!     fn attribute(&self, _: ActorId, _: AttributeIndex) -> Option<f64> {
//!         None
//!     }
//!
//!     fn set_attribute(&mut self, _: ActorId, _: AttributeIndex, _: f64) {}
//!
//!     fn start_action(&mut self, action: HostAction<'_>, _: &mut ActionContext<'_>) -> Status {
//!         let HostAction::MoveTo { goal: Goal::Location(at), .. } = action else {
//!             return Status::Failed;
//!         };
//!         self.0 = at;
//!         Status::Succeeded
//!     }
//!
//!     fn poll_action(&mut self, _: &mut ActionContext<'_>) -> Status {
//!         Status::Failed
//!     }
//!
//!     fn stop_action(&mut self, _: &mut ActionContext<'_>, _: ExitReason) {}
//! }
//!
//! let pack = Pack::load("assets/starter")?;
//! let (kind, walk) = (pack.kind("soldier"), pack.command("move").ok_or("no such command")?);
//! let (mut world, soldier) = (World(Location::new(0.0, 0.0)), ActorId(1));
//! let mut runtime = Runtime::new(pack, 7);
//! runtime.add_actor(&mut world, soldier, kind);
//!
//! let order = Order::new(walk, Target::Location(Location::new(3.0, 4.0)));
//! runtime.give(&mut world, soldier, order, Way::Issue);
//! runtime.tick(&mut world);
//!
//! assert_eq!(world.0, Location::new(3.0, 4.0));
//! assert!(runtime.drain_events().any(|event| matches!(
//!     event.kind,
//!     EventKind::Order { change: OrderChange::Ended(Outcome::Succeeded), .. }
//! )));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Runtime::availability`] tells why a button is grey. [`colony`] has the task board, and
//! [`grid`] the distance fields that a tile-based game can answer it with.

#![cfg_attr(
    not(feature = "editor"),
    expect(dead_code, unused_imports, reason = "the lower layers also serve the editor")
)]

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod colony;
#[cfg(feature = "editor")]
#[doc(hidden)]
pub mod editor;
pub mod grid;
mod model;
#[cfg(feature = "cli")]
mod project;
mod runtime;
#[cfg(feature = "cli")]
mod sandbox;

pub use model::{IconState, Location, Policy, TagList, TargetType};
pub use runtime::*;
