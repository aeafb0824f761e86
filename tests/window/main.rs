//! Tests of the editor. They find widgets by their accessible names, and need no display.
#![expect(clippy::unwrap_used, reason = "a helper that cannot go on should fail its test")]

mod access;
mod bodies;
mod canvas;
mod canvas_clipboard;
mod canvas_hands;
mod canvas_layout;
mod canvas_nodes;
mod card;
mod colony;
mod compare;
mod debugger;
mod declared;
mod defaults;
mod desk;
mod files;
mod folders;
mod format_1;
mod forms;
mod harvester;
mod import;
mod inspector;
mod jobs;
mod main_job;
mod monkey;
mod outside;
mod problems;
mod recovery;
mod sandbox;
mod scene;
mod senses;
mod shell;
mod spell;
mod squad;
mod table;
mod tutorial;
