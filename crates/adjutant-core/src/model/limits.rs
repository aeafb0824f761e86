//! Limits on the size of inputs. An input over a limit is refused, with a message that names it.

/// The size of one file.
pub const FILE_BYTES: u64 = 64 << 20;
/// The depth of a tree, a condition, a value, or inheritance.
pub const DEPTH: usize = 64;
/// The trees in one chain of links.
pub const LINKS: usize = 16;

/// The nodes in one tree, counting the trees that it links to.
pub const TREE_NODES: usize = 20_000;
/// The width and height of a map, in tiles.
pub const MAP_SIDE: usize = 4096;
/// The smallest and the largest radius of a body, in tiles.
pub const BODY_RADIUS: std::ops::RangeInclusive<f64> = 0.05..=16.0;
/// The width and height of a footprint, in tiles.
pub const FOOTPRINT_SIDE: u16 = 64;
/// How far an actor sees, how far a noise carries, and the radius of an `Area`, in tiles.
pub const SENSE_RANGE: f64 = 256.0;
/// The actors that one actor sees at once, which are the nearest. It remembers twice as many.
pub const SEEN_ACTORS: usize = 256;
/// The noises that one actor makes in a tick.
pub const NOISES_PER_TICK: usize = 8;
/// The places that one `BestPlace` chooses among.
pub const PLACES: usize = 16_384;
/// The points of a `Ring`, a curve or a route.
pub const POINTS: usize = 1024;
/// The width and height of an icon, in pixels.
pub const ICON_SIDE: u32 = 4096;
/// The orders queued for one unit, and the orders pending for it in the outbox.
pub const QUEUED_ORDERS: usize = 256;
/// The events that one state tree takes in a tick. Further ones wait for the next.
pub const EVENTS_PER_TICK: usize = 64;
/// The events that wait for one actor's trees. Further ones are dropped.
pub const WAITING_EVENTS: usize = 4096;
/// The steps of work for one unit in one tick.
pub const FUEL: u32 = 200_000;
/// The fuel per node of the pack's largest tree, which applies if it comes to more than `FUEL`.
pub const FUEL_PER_NODE: u32 = 50;
/// The tick rate. Above it, a scenario of ordinary length would seem to hang.
pub const TICKS_PER_SECOND: u32 = 1000;
/// The length of a scenario: one day of game time.
pub const SCENARIO_SECONDS: f64 = 86_400.0;
/// The actors in one world, so that actors which spawn each other cannot fill the memory.
pub const ACTORS: usize = 100_000;
/// The seeds in one comparison. More would not usefully narrow a confidence interval.
pub const SEEDS: u32 = 10_000;
/// The values of a setting in one comparison.
pub const VARIANTS: usize = 64;
/// The columns of a command card, and the rows that its layout can name.
pub const CARD_SIDE: u32 = 12;
