//! Tile maps, regions, distance fields and routes. This layer knows nothing of the others.
//!
//! A step goes in one of eight directions, and a diagonal step needs both of its sides open.

mod area;
mod field;
mod map;
mod pockets;
mod regions;
mod route;
mod steps;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use area::Area;
pub use field::DistanceField;
pub use map::{Cost, Grid, Tile};
pub(crate) use pockets::pockets;

pub use regions::Regions;
pub use route::Router;
