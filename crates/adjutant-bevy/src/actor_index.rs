//! Where the actors are, for the searches of one tick.

use adjutant_core::{ActorId, Location};
use adjutant_nav::{Area, SpatialHash, Tile};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct ActorIndex {
    cells: SpatialHash<ActorId, ()>,
    tiles: FxHashMap<ActorId, Tile>,
}

impl ActorIndex {
    pub fn insert(&mut self, actor: ActorId, at: Location) {
        let from = self.tiles.insert(actor, tile_of(at));
        self.cells.relocate(actor, from, Some((tile_of(at), ())));
    }

    /// Implements [`Host::find_actors`](adjutant_core::Host::find_actors).
    pub fn find(&self, center: Location, radius: f64, found: &mut Vec<ActorId>) -> bool {
        let reach = Location::new(radius, radius);
        let area = Area::from_corners(tile_of(center - reach), tile_of(center + reach));
        let is_quicker = self.cells.is_quicker(area, self.tiles.len());
        if is_quicker {
            found.extend(self.cells.near(area).map(|&(actor, ())| actor));
        }
        is_quicker
    }
}

/// The cast saturates, so the outermost tiles include everything beyond them.
fn tile_of(at: Location) -> Tile {
    Tile::new(at.x.floor() as i32, at.y.floor() as i32)
}
