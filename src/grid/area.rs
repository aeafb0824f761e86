//! Rectangles of tiles.

use super::{Grid, Tile};

/// A rectangle of at least one tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    first: Tile,
    last: Tile,
}

impl Area {
    pub fn between(a: Tile, b: Tile) -> Self {
        let first = Tile::new(a.x.min(b.x), a.y.min(b.y));
        Self { first, last: Tile::new(a.x.max(b.x), a.y.max(b.y)) }
    }

    pub fn on(self, grid: &Grid) -> Option<Self> {
        let (right, bottom) = (i32::from(grid.width()) - 1, i32::from(grid.height()) - 1);
        let first = Tile::new(self.first.x.max(0), self.first.y.max(0));
        let last = Tile::new(self.last.x.min(right), self.last.y.min(bottom));
        (first.x <= last.x && first.y <= last.y).then_some(Self { first, last })
    }

    pub fn corners(self) -> [Tile; 2] {
        [self.first, self.last]
    }

    pub fn contains(self, tile: Tile) -> bool {
        (self.first.x..=self.last.x).contains(&tile.x)
            && (self.first.y..=self.last.y).contains(&tile.y)
    }

    pub fn len(self) -> usize {
        let side = |first: i32, last: i32| (first.abs_diff(last) as usize).saturating_add(1);
        side(self.first.x, self.last.x).saturating_mul(side(self.first.y, self.last.y))
    }

    pub fn tiles(self) -> impl Iterator<Item = Tile> {
        let row = move |y: i32| (self.first.x..=self.last.x).map(move |x| Tile::new(x, y));
        (self.first.y..=self.last.y).flat_map(row)
    }
}
