//! Where a body of one size fits.

use crate::vec2::Vec2;
use crate::{Area, Grid, Regions, Tile};

/// A grid whose tile, called a node, is open if the square of `size` by `size` tiles that has it at
/// its top left is open. So a path of nodes is wide enough for a body of that diameter.
#[derive(Clone, Debug)]
pub struct Passage {
    size: u8,
    grid: Grid,
    regions: Regions,
    /// How often it has changed. This tells whether a cached field still holds.
    revision: u64,
}

impl Passage {
    pub fn size_for(radius: f64) -> u8 {
        ((2.0 * radius).ceil() as u8).max(1)
    }

    /// `ground` gives the extent and the costs.
    pub fn new(ground: &Grid, size: u8, is_open: impl Fn(Tile) -> bool) -> Self {
        // The side of the largest open square at each tile follows from those to its lower right.
        let (width, height) = (usize::from(ground.width()), usize::from(ground.height()));
        let index = |x: usize, y: usize| y * (width + 1) + x;
        let mut sides = vec![0_u8; (width + 1) * (height + 1)];
        for (x, y) in (0..height).rev().flat_map(|y| (0..width).rev().map(move |x| (x, y))) {
            if is_open(Tile::new(x as i32, y as i32)) {
                let [a, b, c] = [index(x + 1, y), index(x, y + 1), index(x + 1, y + 1)];
                sides[index(x, y)] = sides[a].min(sides[b]).min(sides[c]).saturating_add(1);
            }
        }
        let fits = |node: Tile| sides[index(node.x as usize, node.y as usize)] >= size;
        let grid = Grid::new(ground.width(), ground.height(), fits);
        let mut passage = Self { size, regions: Regions::new(&grid), grid, revision: 0 };
        for tile in ground.tiles().take_while(|_| ground.has_costs()) {
            passage.set_cost(tile, ground.cost(tile));
        }
        passage
    }

    pub fn size(&self) -> u8 {
        self.size
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn regions(&self) -> &Regions {
        &self.regions
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn connects(&self, from: Tile, to: Tile) -> bool {
        self.regions.connects(&self.grid, from, to)
    }

    /// Returns the offset from a node to the middle of its square.
    pub fn offset(&self) -> Vec2 {
        Vec2(0.5, 0.5) * f64::from(self.size - 1)
    }

    pub fn center(&self, node: Tile) -> Vec2 {
        Vec2::from(node) + self.offset()
    }

    pub fn node_at(&self, at: Vec2) -> Tile {
        (at - self.offset()).tile()
    }

    /// Returns whether a tile is part of any open square.
    pub fn covers(&self, tile: Tile) -> bool {
        self.nodes_over(tile).tiles().any(|node| self.grid.is_open(node))
    }

    /// A node costs as much as the tile under its middle.
    pub fn set_cost(&mut self, tile: Tile, cost: u8) {
        let back = -i32::from(self.size / 2);
        self.grid.set_cost(tile.offset(back, back), cost);
        self.revision += 1;
    }

    /// Call this after a tile was opened or blocked.
    pub fn update(&mut self, tile: Tile, is_open: impl Fn(Tile) -> bool) {
        let last = i32::from(self.size - 1);
        for node in self.nodes_over(tile).tiles() {
            let square = Area::from_corners(node, node.offset(last, last));
            let fits = is_open(tile) && square.tiles().all(&is_open);
            if fits != self.grid.is_open(node) {
                self.grid.set_open(node, fits);
                self.regions.update(&self.grid, node);
            }
        }
        self.revision += 1;
    }

    /// Returns the nodes whose squares have a tile in them.
    pub fn nodes_over(&self, tile: Tile) -> Area {
        let back = 1 - i32::from(self.size);
        Area::from_corners(tile.offset(back, back), tile)
    }
}
