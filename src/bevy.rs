//! A plugin that runs a pack in a Bevy 0.19 game. It needs the feature `bevy_0_19`.
//!
//! ```no_run
//! # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_math::Vec3, bevy_transform::prelude::*};
//! use adjutant::bevy::{Action, Actor, AdjutantApp, AdjutantPlugin, GiveOrder, OrderChanged};
//! use adjutant::Status;
//!
//! fn start(mut commands: Commands) {
//!     let soldier = commands.spawn((Actor::new("soldier"), Transform::default())).id();
//!     commands.write_message(GiveOrder::new(soldier, "move").to(Vec3::new(3.0, 4.0, 0.0)));
//! }
//!
//! /// Runs as the action starts, and then once a tick for as long as it is running.
//! fn play_montage(action: Action) -> Status {
//!     let is_over = action.elapsed() >= action.number("length").unwrap_or(1.0);
//!     if is_over { Status::Succeeded } else { Status::Running }
//! }
//!
//! App::new()
//!     // After `DefaultPlugins`, or at least the task pool, time and asset plugins.
//!     .add_plugins(AdjutantPlugin::new("skirmish/pack.ron"))
//!     .add_action("play_montage", play_montage)
//!     .add_systems(Startup, start)
//!     .add_observer(|event: On<OrderChanged>| println!("{} {:?}", event.command, event.change))
//!     .run();
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Make an entity a unit, an object, a squad or a team | [`Actor`], with a `Transform` if it has a body |
//! | Read and set health, speed and the like | [`Attributes`] |
//! | Give orders, and post tasks | The messages [`GiveOrder`] and [`PostTask`] |
//! | Learn what happened | [`OrderChanged`], [`ClaimChanged`] and [`Happened`], as messages or with observers |
//! | Draw buttons, and act on them | [`CommandCard`] and [`Adjutant::icon`]; the messages [`CancelOrder`] and [`SetAutocast`] |
//! | Write actions and conditions, or replace movement and distances | [`AdjutantApp`] |
//! | Save and restore a game | [`Adjutant::save`] and [`Adjutant::restore`] |
//! | Look at queues, tags and the board; do anything else | [`Adjutant`], and [`Adjutant::scope`] within [`Adjutant::when_ready`] |
//!
//! Ticks run in `FixedUpdate`, in [`AdjutantSystems`], at the pack's own rate. With Bevy's
//! `file_watcher`, a pack that is exported again replaces the running one. One that fails to load
//! is logged by Bevy, and changes nothing.

#[doc(inline)]
pub use adjutant_bevy::*;
