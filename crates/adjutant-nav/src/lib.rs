//! Tile maps, regions, distance fields and routes. This layer knows nothing of the others.
//!
//! A step goes in one of eight directions, and a diagonal step needs both of its sides open.

mod area;
mod field;
mod map;
mod pockets;
mod regions;
mod route;
mod spatial_hash;
mod steps;
#[cfg(test)]
mod tests;

#[doc(hidden)]
pub use area::Area;
pub use field::DistanceField;
pub use map::{Cost, Grid, Tile};
#[doc(hidden)]
pub use pockets::pockets;

pub use regions::Regions;
pub use route::Router;
#[doc(hidden)]
pub use spatial_hash::SpatialHash;
