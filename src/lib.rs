//! This crate runs the commands that game units obey, as designed in the Adjutant editor.
//!
//! A game depends on this crate with `default-features = false`. This guide takes the steps in
//! order, and `examples/game_loop.rs` is a complete small game. A Bevy game turns on the feature
//! `bevy_0_19` instead, and starts at the `bevy` module.
//!
//! # 1. Load a pack
//!
//! A [`Pack`] is what the editor exports. A pack that is truncated, edited or from a newer version
//! gives a [`LoadError`] that names the file. Look names up once, and keep the indices.
//!
//! ```
//! use adjutant::Pack;
//!
//! let pack = Pack::load("assets/skirmish")?;
//! let attack = pack.command("attack").ok_or("no such command")?;
//!
//! // From an archive, or from bytes in memory: each file is asked for by its path.
//! let pack = Pack::load_with(|file| std::fs::read(format!("assets/skirmish/{file}")))?;
//! assert_eq!(pack.command_id(attack), "attack");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # 2. Implement `Host`
//!
//! The [`Runtime`] owns queues, trees, tags and the random number generator. The game owns
//! positions, attributes and movement, and provides them through [`Host`], which has six required
//! methods. An action is started, polled once a tick while it runs, and stopped exactly once.
//!
//! ```
#![doc = include_str!("guide/world.rs")]
//! # let pack = Pack::load("assets/skirmish").unwrap();
//!
//! // The game's own actions that it has not written yet. Their stand-ins will play.
//! assert_eq!(pack.missing_from(&World::default()), ["play_montage"]);
//! ```
//!
//! # 3. Give orders, tick, and read events
//!
//! Call [`Runtime::tick`] [`Pack::ticks_per_second`] times a second. Events report what happens to
//! each order, including a rejection.
//!
//! ```
//! # include!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/guide/world.rs"));
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let pack = Pack::load("assets/skirmish")?;
//! let (kind, walk) = (pack.kind("soldier"), pack.command("move").ok_or("no such command")?);
//! let (mut world, mut runtime, soldier) = (World::default(), Runtime::new(pack, 7), ActorId(1));
//! world.positions.insert(soldier, Location::new(0.0, 0.0));
//! runtime.add_actor(&mut world, soldier, kind);
//!
//! let there = Location::new(3.0, 4.0);
//! let id = runtime.give(&mut world, soldier, Order::new(walk, Target::Location(there)), Way::Issue);
//! while runtime.current_order(soldier).is_some() {
//!     runtime.tick(&mut world);
//! }
//!
//! assert_eq!(world.positions[&soldier], there);
//! assert!(runtime.drain_events().any(|event| matches!(
//!     event.kind,
//!     EventKind::Order { order, change: OrderChange::Ended(Outcome::Succeeded), .. } if order == id
//! )));
//! # Ok(()) }
//! ```
//!
//! # 4. Draw the buttons
//!
//! [`Pack::card`] lists a kind's commands, and [`Runtime::availability`] tells why one is disabled.
//! It runs the same checks as giving the order, but changes no state and draws no random numbers.
//!
//! ```
//! # include!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/guide/world.rs"));
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let (mut world, mage) = (World::default(), ActorId(1));
//! # let mut runtime = Runtime::new(Pack::load("assets/skirmish")?, 7);
//! let pack = runtime.pack().clone();
//! runtime.add_actor(&mut world, mage, pack.kind("mage"));
//! world.set_attribute(mage, pack.attribute("mana").ok_or("no such attribute")?, 10.0);
//!
//! let fireball = pack.command("fireball").ok_or("no such command")?;
//! let button = pack.command_info(fireball).ok_or("no such command")?;
//! assert_eq!(button.icon_path(IconState::Disabled), "icons/fireball.disabled.png");
//! match runtime.availability(&world, mage, &Order::new(fireball, Target::None)) {
//!     Availability::Unavailable(Reason::Requirements(unmet)) => {
//!         assert_eq!(unmet.needs[0].as_str(), "Needs 40 mana");
//!     }
//!     other => panic!("{} should be grey, not {other:?}", button.name),
//! }
//! # Ok(()) }
//! ```
//!
//! # 5. The task board
//!
//! A [`colony::Board`] gives workers ordinary orders. It weighs tasks by distances that come from
//! a [`colony::ColonyHost`], which can use a navmesh, the fields of [`grid`], or a formula as here.
//! Hauling and building also need [`Host::stack`], [`Host::set_stack`] and [`Host::contents`].
//!
//! ```
//! # include!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/guide/world.rs"));
//! use adjutant::colony::{Board, ClaimChange, ColonyHost, Record, Search};
//!
//! /// Distances along a city's streets.
//! struct Streets<'a>(&'a World, Option<Location>);
//!
//! impl Search for Streets<'_> {
//!     fn distance_to(&mut self, actor: ActorId, _limit: f64) -> Option<f64> {
//!         let way = self.0.position(actor)? - self.1?;
//!         Some(way.x.abs() + way.y.abs())
//!     }
//! }
//!
//! impl ColonyHost for World {
//!     fn search(&self, from: ActorId) -> Box<dyn Search + '_> {
//!         Box::new(Streets(self, self.position(from)))
//!     }
//! }
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let pack = std::sync::Arc::new(Pack::load("assets/colony")?);
//! let (mut world, mut runtime) = (World::default(), Runtime::new(pack.clone(), 7));
//! let [worker, corner, ahead] = [1, 2, 3].map(ActorId);
//! for (id, kind, x, y) in [(worker, "worker", 0, 0), (corner, "rock", 3, 3), (ahead, "rock", 5, 0)] {
//!     world.positions.insert(id, Location::new(x.into(), y.into()));
//!     runtime.add_actor(&mut world, id, pack.kind(kind));
//! }
//!
//! let (mut board, mine) = (Board::default(), pack.task_type("mine").ok_or("no such task type")?);
//! board.post(&runtime, &world, mine, corner);
//! board.post(&runtime, &world, mine, ahead);
//! board.tick(&mut runtime, &mut world);
//! assert_eq!(board.claim_of(worker).map(|task| task.object), Some(ahead));
//!
//! (0..600).for_each(|_| board.tick(&mut runtime, &mut world));
//! let done = board.drain_records().filter_map(|record| match record {
//!     Record::Board(event) if event.change == ClaimChange::Completed => Some(event.task.object),
//!     _ => None,
//! });
//! assert_eq!(done.collect::<Vec<_>>(), [ahead, corner]);
//! # Ok(()) }
//! ```
//!
//! # 6. Move units as the sandbox does
//!
//! A [`Navigator`] finds routes on one of the pack's maps, or on one that the game builds, and keeps
//! bodies apart. [`NavigatorHost`] shows how a host hands its movement to one. For senses, routes
//! and choosing places, also return it from [`Host::map`], and answer [`Host::facing`].
//!
//! # 7. Save, restore and patch
//!
//! [`Runtime::save`] and [`colony::Board::save`] return text to put in the game's own save file.
//! [`Runtime::restore`] takes the current pack. Orders that a patch has changed restart, as they do
//! when [`Runtime::rebind`] reloads a pack. Damaged or newer state gives a [`RestoreError`].
//!
//! ```
//! # include!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/guide/world.rs"));
//! # use adjutant::colony::Board;
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let (world, board) = (World::default(), Board::default());
//! # let runtime = Runtime::new(Pack::load("assets/colony")?, 7);
//! let file = ron::to_string(&(&world, runtime.save(), board.save(&runtime)))?;
//!
//! let (mut world, saved_runtime, saved_board): (World, String, String) = ron::from_str(&file)?;
//! let restored = Runtime::restore(&mut world, &saved_runtime, Pack::load("assets/colony")?)?;
//! let board = Board::restore(&restored, &saved_board)?;
//! assert_eq!(restored.state_hash(), runtime.state_hash());
//!
//! // Indices that the game saved still hold. New lookups go to the runtime's own pack.
//! let mine = restored.pack().task_type("mine");
//! # Ok(()) }
//! ```

#[cfg(feature = "bevy_0_19")]
pub mod bevy;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "editor")]
#[doc(hidden)]
pub mod editor;
#[cfg(all(test, feature = "editor"))]
#[path = "../tests/shared/property.rs"]
mod property;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod samples;

#[doc(inline)]
pub use adjutant_core::{
    ActionContext, ActionHandle, ActorId, Arguments, AttributeIndex, Availability, Body,
    ButtonState, Card, CardCommand, CardSlot, CardSubmenu, ChangeCause, CommandIndex, CommandInfo,
    DriftEntries, Event, EventKind, ExitReason, Extent, Footprint, Goal, GroupKind, Host,
    HostAction, IconState, KindIndex, KindInfo, LoadError, Location, Memory, MoveFailure,
    MovePhase, NodeRef, Obedience, OffendingTag, Order, OrderChange, OrderId, OrderView, Outcome,
    Pack, Policy, Production, Question, Reason, Relation, RestoreError, Runner, Runtime,
    SenseChange, Shortfall, SmartVerdict, Stack, Status, TagIndex, TagList, Target, TargetType,
    TaskTypeIndex, Text, Tick, Ticks, TreeEvent, TreeIndex, Unmet, Value, Way, Whom, WorldMap,
    ZoneArea, colony,
};
#[doc(inline)]
pub use adjutant_nav::{Navigator, NavigatorHost, Steering};

/// Tile maps, regions, distance fields and routes.
///
/// A step goes in one of eight directions, and a diagonal step needs both of its sides open.
pub mod grid {
    #[doc(inline)]
    pub use adjutant_nav::{Cost, DistanceField, Grid, Regions, Router, Tile};
}

/// A ready-made host with its runtime and task board: the world that the editor's sandbox plays.
///
/// ```
/// use adjutant::world::{NewActor, World, WorldOptions};
/// use adjutant::{Host, Location, Order, Pack, Target, Way};
///
/// let pack = Pack::load("assets/starter")?;
/// let (soldier, walk) = (pack.kind("soldier").unwrap(), pack.command("move").unwrap());
/// let mut world = World::new(pack, WorldOptions::on_map("field"))?;
/// let unit = world.add_actor(NewActor::of_kind(soldier, Location::new(2.0, 2.0)));
/// let order = Order::new(walk, Target::Location(Location::new(5.0, 2.0)));
/// world.scope(|runtime, host, _| runtime.give(host, unit, order, Way::Issue));
/// (0..90).for_each(|_| world.tick());
/// assert_eq!(world.host().position(unit), Some(Location::new(5.0, 2.0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[cfg(feature = "world")]
pub mod world {
    #[doc(inline)]
    pub use adjutant_world::{
        ActionChange, ActionNotice, Ground, GroupOrder, Hauling, Movement, NewActor, SetupError,
        SupplyScheme, World, WorldHost, WorldOptions,
    };
}
