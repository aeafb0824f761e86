//! A spatial hash, so that a search visits only what is nearby.

use rustc_hash::FxHashMap;

use super::{Area, Tile};

/// The side of a cell, in tiles: about as far as a unit looks.
const CELL_SIDE: i32 = 8;

/// Values by the cell that they are in. A cell is sorted by key, so the order of a search does not
/// depend on what entered the cell first.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct SpatialHash<K, V>(FxHashMap<Tile, Vec<(K, V)>>);

impl<K, V> Default for SpatialHash<K, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Copy + Ord, V> SpatialHash<K, V> {
    /// Moves `key` from the tile that it was last put on. With no `to`, it is removed.
    pub fn relocate(&mut self, key: K, from: Option<Tile>, to: Option<(Tile, V)>) {
        let to = to.map(|(tile, value)| (cell_of(tile), value));
        let left = from.map(cell_of).filter(|&from| to.as_ref().is_none_or(|to| to.0 != from));
        if let Some(entries) = left.and_then(|cell| self.0.get_mut(&cell))
            && let Ok(position) = entries.binary_search_by_key(&key, |(other, _)| *other)
        {
            entries.remove(position);
        }
        if let Some((cell, value)) = to {
            let entries = self.0.entry(cell).or_default();
            match entries.binary_search_by_key(&key, |(other, _)| *other) {
                Ok(position) => entries[position].1 = value,
                Err(position) => entries.insert(position, (key, value)),
            }
        }
    }

    /// Returns everything in the cells that overlap an area, which can include some outside it.
    pub fn near(&self, area: Area) -> impl Iterator<Item = &(K, V)> {
        cells_of(area).tiles().filter_map(|cell| self.0.get(&cell)).flatten()
    }

    /// Returns whether searching an area is quicker than looking at all `count` entries.
    pub fn is_quicker(&self, area: Area, count: usize) -> bool {
        cells_of(area).tile_count() < count
    }
}

fn cell_of(tile: Tile) -> Tile {
    Tile::new(tile.x.div_euclid(CELL_SIDE), tile.y.div_euclid(CELL_SIDE))
}

fn cells_of(area: Area) -> Area {
    let [first, last] = area.corners().map(cell_of);
    Area::from_corners(first, last)
}
