//! Finds a tile for each member of a formation, efficiently for any number of members.

use std::collections::VecDeque;

use adjutant_core::model::Location;
use adjutant_core::runtime::OrderedMap;
use rustc_hash::FxHashSet;

use crate::{Grid, Tile, center_of, tile_of};

/// The width of a chunk of tiles that a search can skip as a whole.
const CHUNK_SIZE: i32 = 16;

/// A breadth-first search over the open tiles around a center.
#[derive(Debug)]
pub struct BreadthFirst {
    pending: VecDeque<Tile>,
    seen: FxHashSet<Tile>,
}

impl BreadthFirst {
    pub fn new(grid: &Grid, center: Tile) -> Self {
        let pending: VecDeque<Tile> = grid.approaches(center).take(1).collect();
        Self { seen: pending.iter().copied().collect(), pending }
    }

    pub fn next(&mut self, grid: &Grid) -> Option<Tile> {
        let tile = self.pending.pop_front()?;
        self.pending.extend(grid.steps_from(tile).filter(|&next| self.seen.insert(next)));
        Some(tile)
    }
}

/// The search state for the members placed so far. It is valid until the grid changes.
#[derive(Debug)]
pub struct FormationSearch {
    center: Tile,
    outward: BreadthFirst,
    reached: usize,
    taken: Vec<Location>,
    taken_tiles: FxHashSet<Tile>,
    /// The free tiles, each with its rank in the search, grouped by their chunk's corner.
    free: OrderedMap<Tile, Vec<(usize, Tile)>>,
}

impl FormationSearch {
    pub fn new(grid: &Grid, center: Tile) -> Self {
        let (reached, taken, taken_tiles, free) = Default::default();
        Self { center, outward: BreadthFirst::new(grid, center), reached, taken, taken_tiles, free }
    }

    /// Returns whether this search is an earlier step of the given formation.
    pub fn is_prefix_of(&self, center: Tile, taken: &[Location]) -> bool {
        self.center == center && taken.starts_with(&self.taken)
    }

    /// Returns the tile nearest `wanted` that is not `taken`, among the first `searched` tiles.
    pub fn next_tile(
        &mut self,
        grid: &Grid,
        wanted: Location,
        searched: usize,
        taken: &[Location],
    ) -> Option<Tile> {
        for &at in &taken[self.taken.len()..] {
            self.taken.push(at);
            self.taken_tiles.insert(tile_of(at));
            let chunk = self.free.entry(chunk_corner(tile_of(at)));
            chunk.and_modify(|tiles| tiles.retain(|&(_, tile)| tile != tile_of(at)));
        }
        while self.reached < searched
            && let Some(tile) = self.outward.next(grid)
        {
            if !self.taken_tiles.contains(&tile) {
                self.free.entry(chunk_corner(tile)).or_default().push((self.reached, tile));
            }
            self.reached += 1;
        }

        // The bits of a non-negative float sort in the same order as its value.
        let distance = |at: Location| at.distance(wanted).abs().to_bits();
        let min_distance = |corner: Tile| {
            let along =
                |it: f64, first: i32| it.clamp(first.into(), (first + CHUNK_SIZE - 1).into());
            distance(Location::new(along(wanted.x, corner.x), along(wanted.y, corner.y)))
        };
        let chunks = self.free.iter().map(|(&corner, tiles)| (min_distance(corner), tiles));
        let mut chunks: Vec<_> = chunks.collect();
        chunks.sort_unstable_by_key(|&(least, _)| least);
        let mut best: Option<(u64, usize, Tile)> = None;
        for (least, tiles) in chunks {
            if best.is_some_and(|(distance, ..)| distance < least) {
                break;
            }
            let tiles = tiles.iter().take_while(|&&(rank, _)| rank < searched);
            let ranked = tiles.map(|&(rank, tile)| (distance(center_of(tile)), rank, tile));
            best = ranked.chain(best).min();
        }
        best.map(|(.., tile)| tile)
    }
}

fn chunk_corner(tile: Tile) -> Tile {
    Tile::new(tile.x - tile.x.rem_euclid(CHUNK_SIZE), tile.y - tile.y.rem_euclid(CHUNK_SIZE))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::terrain::Terrain;
    use adjutant_core::model::{Map, WALL};

    #[test]
    fn a_formation_gets_the_places_that_a_new_search_for_each_would() {
        let row = |y: usize| {
            (0..50).map(move |x| if (x * 7 + y * y).is_multiple_of(9) { WALL } else { '.' })
        };
        let rows = (0..40).map(|y| row(y).collect()).collect();
        let mut terrain = Terrain::new(Arc::new(Map { rows, ..Map::default() }));
        for center in [Tile::new(17, 15), Tile::new(17, 15), Tile::new(40, 30)] {
            let mut taken = Vec::new();
            for member in 0..100 {
                let offset = f64::from(member) * if member % 2 == 0 { 0.5 } else { -0.5 };
                let wanted = center_of(center) + Location::new(offset, offset / 3.0);
                let (searched, is_free) =
                    (1 + member as usize % 40 * 20, |tile| !taken.contains(&center_of(tile)));
                if member == 50 {
                    terrain.set_symbol(center.offset(1, 0), WALL);
                }
                let place = terrain.formation_tile(center, wanted, searched, &taken);
                assert_eq!(place, terrain.nearest_free_tile(center, wanted, searched, is_free));
                taken.push(center_of(place.unwrap_or(center)));
            }
        }
    }
}
