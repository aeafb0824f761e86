//! Tests of everything but the window.
#![expect(clippy::unwrap_used, reason = "a helper that cannot go on should fail its test")]

mod actions;
mod behavior_trees;
mod board;
mod brains;
mod check;
mod colony_actions;
mod colony_alerts;
mod colony_faults;
mod colony_hauling;
mod colony_input;
mod colony_needs;
mod colony_orders;
mod colony_supply;
mod colony_takeover;
mod colony_weights;
mod command_line;
mod compare;
mod disabled_nodes;
mod export;
mod game;
mod groups;
mod host;
mod hosts_agree;
mod import_corpus;
mod import_maps;
mod import_tags;
mod install;
mod movement;
mod orders;
mod properties;
mod samples;
mod saving;
mod state_trees;
mod support;
mod tags;
