//! The Bevy plugin, in apps with no window.
#![expect(clippy::unwrap_used, reason = "a helper that cannot go on should fail its test")]

mod actions;
mod card;
mod colony;
#[path = "../hosts/duel.rs"]
mod duel;
mod loading;
mod navigation;
mod orders;
#[cfg(feature = "link")]
mod recording;
mod saving;
mod senses;
mod support;
mod world;
