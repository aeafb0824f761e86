//! The rules for bodies. `Scene` checks in every tick that none overlap, cross a wall, are flung
//! or are pushed by an enemy.

#![allow(clippy::unwrap_used, reason = "these are tests")]

mod arriving;
mod passing;
#[path = "../../../../tests/shared/property.rs"]
mod property;
mod random;
mod routes;
mod scene;
