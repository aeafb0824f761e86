//! One cast and one script on the skirmish pack, for every host to play.
//!
//! `duel.txt` has the order events that the sandbox gives, and where everybody ends.

use adjutant::{CommandIndex, Location, OrderChange, OrderId, Pack, Tick, Way};

pub const EVENTS: &str = include_str!("duel.txt");
pub const MAP: &str = "pass";
pub const SEED: u64 = 7;
pub const LAST_TICK: u64 = 420;
pub const SPEED: f64 = 2.9;
pub const HEALTH: f64 = 45.0;
pub const TEAMS: [&str; 2] = ["Blue", "Red"];

/// The name, the kind, the place and the team, in the order in which they run.
pub const CAST: [(&str, &str, (f64, f64), usize); 7] = [
    ("hero", "soldier", (2.0, 1.0), 0),
    ("mage", "mage", (2.0, 10.0), 0),
    ("dummy", "dummy", (12.0, 1.0), 1),
    ("post", "dummy", (33.0, 1.0), 1),
    // These have to get round a wall, and past each other.
    ("left", "soldier", (14.0, 16.0), 0),
    ("right", "soldier", (21.0, 16.0), 0),
    ("scout", "soldier", (14.0, 13.0), 0),
];

#[derive(Clone, Copy)]
pub enum Aim {
    /// One of the cast.
    At(usize),
    To(f64, f64),
}

/// The tick, one of the cast, and its order.
pub const SCRIPT: [(u64, usize, Way, &str, Aim); 15] = [
    (0, 0, Way::Issue, "move", Aim::To(5.0, 1.0)),
    (0, 0, Way::Append, "attack", Aim::At(2)),
    (0, 1, Way::Issue, "fireball", Aim::To(10.0, 10.0)),
    (0, 4, Way::Issue, "move", Aim::To(22.0, 16.0)),
    (0, 5, Way::Issue, "move", Aim::To(11.0, 16.0)),
    (0, 6, Way::Issue, "move", Aim::To(22.0, 16.0)),
    (5, 0, Way::Issue, "move", Aim::To(5.0, 1.0)),
    (6, 0, Way::Issue, "execute", Aim::At(2)),
    (30, 1, Way::Issue, "move", Aim::To(1.0, 10.0)),
    (60, 0, Way::InsertFront, "move", Aim::To(6.0, 1.0)),
    (70, 1, Way::Issue, "fireball", Aim::To(10.0, 10.0)),
    (170, 0, Way::Append, "patrol", Aim::To(3.0, 1.0)),
    (190, 0, Way::Issue, "execute", Aim::At(2)),
    (190, 0, Way::Append, "patrol", Aim::To(7.0, 1.0)),
    (400, 0, Way::Issue, "move", Aim::To(8.0, 1.0)),
];

/// An event as the trace words it.
pub fn line(
    pack: &Pack,
    tick: Tick,
    unit: usize,
    (order, command): (OrderId, CommandIndex),
    change: &OrderChange,
) -> String {
    let what = match change {
        OrderChange::Entered(state) => format!("entered {}", state.name()),
        OrderChange::Exited(state) => format!("exited {}", state.name()),
        other => {
            let words = format!("{other:?}").to_lowercase();
            words.split(['(', ')', ' ']).take(2).collect::<Vec<_>>().join(" ")
        }
    };
    format!("{tick} {} {} #{order} {what}\n", CAST[unit].0, pack.command_id(command))
}

/// Where the cast stands, as finely as an `f32` can tell.
pub fn places(places: [Location; CAST.len()]) -> String {
    let line = |(at, (name, ..)): (Location, (&str, _, _, _))| {
        format!("{name} ends at {}, {}\n", at.x as f32, at.y as f32)
    };
    places.into_iter().zip(CAST).map(line).collect()
}
