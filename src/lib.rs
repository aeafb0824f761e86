//! x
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
