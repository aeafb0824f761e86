//! A spatial hash of actors, so that a search visits only those nearby.

use rustc_hash::FxHashMap;

use crate::{ActorId, Location};

/// The side of a cell, in tiles: about as far as a unit looks.
const CELL_SIDE: f64 = 8.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cell {
    x: i32,
    y: i32,
}

impl Cell {
    /// The cast saturates, so the outermost cells include everything beyond them.
    fn of(at: Location) -> Self {
        Self { x: (at.x / CELL_SIDE).floor() as i32, y: (at.y / CELL_SIDE).floor() as i32 }
    }
}

#[derive(Default)]
pub(super) struct SpatialHash {
    actors: FxHashMap<Cell, Vec<ActorId>>,
    cell_by_actor: FxHashMap<ActorId, Cell>,
}

impl SpatialHash {
    pub fn insert(&mut self, actor: ActorId, at: Location) {
        let to = Cell::of(at);
        let from = self.cell_by_actor.insert(actor, to);
        if from != Some(to) {
            if let Some(left) = from.and_then(|cell| self.actors.get_mut(&cell)) {
                left.retain(|&other| other != actor);
            }
            self.actors.entry(to).or_default().push(actor);
        }
    }

    /// Implements [`Host::find_actors`](crate::Host::find_actors). Returns `false` for an area that
    /// has more cells than there are actors.
    pub fn find(&self, center: Location, radius: f64, found: &mut Vec<ActorId>) -> bool {
        let reach = Location::new(radius, radius);
        let (first, last) = (Cell::of(center - reach), Cell::of(center + reach));
        let span = |from: i32, to: i32| f64::from(to) - f64::from(from) + 1.0;
        let is_quicker =
            span(first.x, last.x) * span(first.y, last.y) <= self.cell_by_actor.len() as f64;
        if is_quicker {
            let row = |y: i32| (first.x..=last.x).map(move |x| Cell { x, y });
            let cells = (first.y..=last.y).flat_map(row);
            found.extend(cells.filter_map(|cell| self.actors.get(&cell)).flatten());
        }
        is_quicker
    }
}
