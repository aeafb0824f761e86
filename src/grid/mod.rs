//! Tile maps, regions, distance fields and routes. This layer knows nothing of the others.
//!
//! A step goes in one of eight directions, and a diagonal step needs both of its sides open.

mod field;
mod map;
mod regions;
mod route;
#[cfg(test)]
mod tests;

pub use field::DistanceField;
pub use map::{Cost, Grid, Tile};
pub use regions::Regions;
pub use route::Router;
