//! Places around a spot for the members of a formation, however many they are.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{center_of, tile_of};
use crate::grid::{Grid, Tile};
use crate::model::Location;
use crate::runtime::OrderedMap;

/// The side of a patch of tiles that a search can pass over at once.
const PATCH: i32 = 16;

/// The open tiles around one, by how many steps lead to them.
#[derive(Debug)]
pub struct Outward {
    pending: VecDeque<Tile>,
    seen: FxHashSet<Tile>,
}

impl Outward {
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

/// What has been found out for the members so far. It holds until the grid changes.
#[derive(Debug)]
pub struct Muster {
    center: Tile,
    outward: Outward,
    reached: usize,
    taken: Vec<Location>,
    taken_tiles: FxHashSet<Tile>,
    /// By the corner of their patch, the free tiles, each after how many were reached before it.
    free: OrderedMap<Tile, Vec<(usize, Tile)>>,
}

impl Muster {
    pub fn new(grid: &Grid, center: Tile) -> Self {
        let (reached, taken, taken_tiles, free) = Default::default();
        Self { center, outward: Outward::new(grid, center), reached, taken, taken_tiles, free }
    }

    /// Whether this is an earlier moment of a formation.
    pub fn leads_to(&self, center: Tile, taken: &[Location]) -> bool {
        self.center == center && taken.starts_with(&self.taken)
    }

    /// Of the first `searched` tiles outward, the first that is nearest `wanted` and not `taken`.
    pub fn place(
        &mut self,
        grid: &Grid,
        wanted: Location,
        searched: usize,
        taken: &[Location],
    ) -> Option<Tile> {
        for &at in &taken[self.taken.len()..] {
            self.taken.push(at);
            self.taken_tiles.insert(tile_of(at));
            let patch = self.free.entry(corner_of(tile_of(at)));
            patch.and_modify(|tiles| tiles.retain(|&(_, tile)| tile != tile_of(at)));
        }
        while self.reached < searched
            && let Some(tile) = self.outward.next(grid)
        {
            if !self.taken_tiles.contains(&tile) {
                self.free.entry(corner_of(tile)).or_default().push((self.reached, tile));
            }
            self.reached += 1;
        }

        // The bits of a number that is not negative sort as the number does.
        let miss = |at: Location| at.distance(wanted).abs().to_bits();
        let least_miss = |corner: Tile| {
            let along = |it: f64, first: i32| it.clamp(first.into(), (first + PATCH - 1).into());
            miss(Location::new(along(wanted.x, corner.x), along(wanted.y, corner.y)))
        };
        let patches = self.free.iter().map(|(&corner, tiles)| (least_miss(corner), tiles));
        let mut patches: Vec<_> = patches.collect();
        patches.sort_unstable_by_key(|&(least, _)| least);
        let mut best: Option<(u64, usize, Tile)> = None;
        for (least, tiles) in patches {
            if best.is_some_and(|(miss, ..)| miss < least) {
                break;
            }
            let tiles = tiles.iter().take_while(|&&(rank, _)| rank < searched);
            best = tiles.map(|&(rank, tile)| (miss(center_of(tile)), rank, tile)).chain(best).min();
        }
        best.map(|(.., tile)| tile)
    }
}

fn corner_of(tile: Tile) -> Tile {
    Tile::new(tile.x - tile.x.rem_euclid(PATCH), tile.y - tile.y.rem_euclid(PATCH))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::model::{Map, WALL};
    use crate::sandbox::terrain::Terrain;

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
                let place = terrain.next_place(center, wanted, searched, &taken);
                assert_eq!(place, terrain.free_tile(center, wanted, searched, is_free));
                taken.push(center_of(place.unwrap_or(center)));
            }
        }
    }
}
