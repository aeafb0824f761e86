//! Tests of everything but the window.
#![expect(clippy::unwrap_used, reason = "a helper that cannot go on should fail its test")]

mod actions;
mod behavior_trees;
mod board;
mod brains;
mod check;
mod command_line;
mod export;
mod game;
mod groups;
mod host;
mod movement;
mod orders;
mod properties;
mod samples;
mod state_trees;
mod support;
mod tags;
