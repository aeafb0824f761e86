//! Tile maps, distance fields, routes, and the navigator that moves units on them.
//!
//! Units with no body walk from tile to tile. Those with one move as a `crowd`, in any direction.

#![allow(
    unreachable_patterns,
    reason = "the core's enums are exhaustive in a build with the tools"
)]

mod area;
#[doc(hidden)]
pub mod crowd;
mod field;
mod flee;
mod grid;
mod motion;
mod navigator;
mod pockets;
#[cfg(test)]
#[path = "../../../tests/shared/property.rs"]
mod property;
mod regions;
mod route;
mod spatial_hash;
mod steps;
mod terrain;
#[cfg(test)]
mod tests;
mod vec2;

pub use field::DistanceField;
pub use grid::{Cost, Grid, Tile};
pub use navigator::{Navigator, NavigatorHost, Steering};
pub use regions::Regions;
pub use route::Router;
#[doc(hidden)]
pub use {
    area::Area,
    navigator::{Builder, wait_for_room},
    pockets::pockets,
    spatial_hash::SpatialHash,
    terrain::{Terrain, center_of, tile_of},
};
