//! Labels that tell whether two tiles are connected, without a search.
//!
//! A diagonal step needs both of its sides open, so straight steps alone decide what is connected.

use super::vec2::Vec2;
use super::{Grid, Tile, pockets};

/// The label of a connected set of open tiles. It is invalid after the map changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(hidden)]
pub struct Region(u32);

impl Region {
    const NONE: Self = Self(u32::MAX);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The connected regions of a map. Tell it of each change with [`Self::update`].
#[derive(Clone, Debug, Default)]
pub struct Regions {
    labels: Vec<Region>,
    sizes: Vec<usize>,
    unused: Vec<Region>,
}

impl Regions {
    /// Labels every open tile.
    pub fn new(grid: &Grid) -> Self {
        let mut regions = Self { labels: vec![Region::NONE; grid.len()], ..Self::default() };
        for index in 0..grid.len() {
            if regions.labels[index] == Region::NONE && grid.is_open(grid.tile(index)) {
                let region = regions.new_region();
                regions.relabel_from(grid, index, region);
            }
        }
        regions
    }

    #[doc(hidden)]
    pub fn region_at(&self, grid: &Grid, tile: Tile) -> Option<Region> {
        self.labels.get(grid.index(tile)?).copied().filter(|&region| region != Region::NONE)
    }

    /// Whether a path leads from `from`, which may be blocked, to the open tile `to`.
    pub fn connects(&self, grid: &Grid, from: Tile, to: Tile) -> bool {
        let Some(goal) = self.region_at(grid, to) else { return false };
        match self.region_at(grid, from) {
            Some(start) => start == goal,
            None => from.sides().any(|side| self.region_at(grid, side) == Some(goal)),
        }
    }

    /// Lists the tiles nearest to `goal` among those that `from` leads to. The goal is on the map.
    pub(super) fn nearest_to(&self, grid: &Grid, from: Tile, goal: Vec2, nearest: &mut Vec<Tile>) {
        let distance = |tile: Tile| goal.distance(tile.into());
        let mut min_distance = distance(from);
        nearest.clear();
        nearest.push(from);
        // A tile of a ring is at least its radius from the middle, and the goal may be off that.
        for radius in 0..=i32::from(grid.width().max(grid.height())) {
            if f64::from(radius - 1) > min_distance {
                break;
            }
            for tile in goal.tile().ring(radius).filter(|&tile| self.connects(grid, from, tile)) {
                if distance(tile) < min_distance {
                    min_distance = distance(tile);
                    nearest.clear();
                }
                nearest.extend((distance(tile) == min_distance).then_some(tile));
            }
        }
    }

    /// Updates the labels after one tile of `grid` was opened or blocked. When regions merge or
    /// split, only the smaller ones are labelled again.
    pub fn update(&mut self, grid: &Grid, tile: Tile) {
        let Some(index) = grid.index(tile) else { return };
        match (self.region_at(grid, tile), grid.is_open(tile)) {
            (None, true) => {
                let around = tile.sides().filter_map(|side| self.region_at(grid, side));
                let largest = around.max_by_key(|region| self.sizes[region.index()]);
                let region = largest.unwrap_or_else(|| self.new_region());
                self.relabel_from(grid, index, region);
            }
            (Some(_), false) => {
                self.label(index, Region::NONE);
                for pocket in pockets(grid, tile) {
                    let region = self.new_region();
                    for index in pocket.into_iter().filter_map(|tile| grid.index(tile)) {
                        self.label(index, region);
                    }
                }
            }
            _ => {}
        }
    }

    fn new_region(&mut self) -> Region {
        self.unused.pop().unwrap_or_else(|| {
            self.sizes.push(0);
            Region(self.sizes.len() as u32 - 1)
        })
    }

    fn label(&mut self, index: usize, region: Region) {
        let old = std::mem::replace(&mut self.labels[index], region);
        if let Some(size) = self.sizes.get_mut(region.index()) {
            *size += 1;
        }
        if let Some(size) = self.sizes.get_mut(old.index()) {
            *size -= 1;
            self.unused.extend((*size == 0).then_some(old));
        }
    }

    /// Flood-fills `region` from `start`, and stops at tiles that already have that label.
    fn relabel_from(&mut self, grid: &Grid, start: usize, region: Region) {
        self.label(start, region);
        let mut pending = vec![start];
        while let Some(index) = pending.pop() {
            for (next, _) in grid.steps_at(index) {
                if self.labels[next] != region {
                    self.label(next, region);
                    pending.push(next);
                }
            }
        }
    }
}
