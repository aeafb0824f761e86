//! Rectangles of tiles.

use adjutant_core::model::Extent;

use super::{Grid, Tile, tile_of};

/// A rectangle of at least one tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub struct Area {
    min: Tile,
    max: Tile,
}

impl Area {
    pub fn from_corners(a: Tile, b: Tile) -> Self {
        let min = Tile::new(a.x.min(b.x), a.y.min(b.y));
        Self { min, max: Tile::new(a.x.max(b.x), a.y.max(b.y)) }
    }

    /// Returns the tiles under a footprint.
    pub fn under(extent: Extent) -> Self {
        Self::from_corners(tile_of(extent.at), tile_of(extent.at + extent.footprint.diagonal()))
    }

    /// Returns the area with a border of tiles around it.
    pub fn grown(self, by: i32) -> Self {
        Self::from_corners(self.min.offset(-by, -by), self.max.offset(by, by))
    }

    /// Returns the smallest area that has both.
    pub fn union(self, other: Self) -> Self {
        let min = Tile::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y));
        Self { min, max: Tile::new(self.max.x.max(other.max.x), self.max.y.max(other.max.y)) }
    }

    pub fn clip_to(self, grid: &Grid) -> Option<Self> {
        let (right, bottom) = (i32::from(grid.width()) - 1, i32::from(grid.height()) - 1);
        let min = Tile::new(self.min.x.max(0), self.min.y.max(0));
        let max = Tile::new(self.max.x.min(right), self.max.y.min(bottom));
        (min.x <= max.x && min.y <= max.y).then_some(Self { min, max })
    }

    pub fn corners(self) -> [Tile; 2] {
        [self.min, self.max]
    }

    pub fn contains(self, tile: Tile) -> bool {
        (self.min.x..=self.max.x).contains(&tile.x) && (self.min.y..=self.max.y).contains(&tile.y)
    }

    pub fn tile_count(self) -> usize {
        let side = |first: i32, last: i32| (first.abs_diff(last) as usize).saturating_add(1);
        side(self.min.x, self.max.x).saturating_mul(side(self.min.y, self.max.y))
    }

    pub fn tiles(self) -> impl Iterator<Item = Tile> {
        let row = move |y: i32| (self.min.x..=self.max.x).map(move |x| Tile::new(x, y));
        (self.min.y..=self.max.y).flat_map(row)
    }
}
