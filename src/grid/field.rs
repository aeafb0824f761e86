//! The distance from one tile to all others.

use super::{Cost, Grid, Tile};

/// The dearest step is shorter than 13 straight ones, so this ring holds the whole frontier.
const BUCKETS: usize = 16;

/// Path lengths from one place. Keep one and flood it again and again: it reuses its memory.
///
/// This is Dijkstra's search with buckets one straight step wide. No tile in a bucket can shorten
/// the way to another in it, so a bucket needs no sorting. Every call until the next start must
/// get the same grid.
#[derive(Clone, Debug, Default)]
pub struct DistanceField {
    costs: Vec<Cost>,
    /// The tiles to reset, so that a short flood costs little on a large map.
    touched: Vec<u32>,
    buckets: [Vec<u32>; BUCKETS],
    /// How many buckets have been emptied.
    depth: u64,
}

impl DistanceField {
    /// Measures the distance from `from` to every tile.
    pub fn flood(&mut self, grid: &Grid, from: Tile) {
        self.start(grid, [from]);
        while !self.is_finished() {
            self.spread(grid);
        }
    }

    /// Begins a flood from the nearest of `sources`, which [`Self::reach`] spreads on demand.
    pub fn start(&mut self, grid: &Grid, sources: impl IntoIterator<Item = Tile>) {
        for index in self.touched.drain(..) {
            self.costs[index as usize] = Cost::UNREACHED;
        }
        self.costs.resize(grid.len(), Cost::UNREACHED);
        self.buckets.iter_mut().for_each(Vec::clear);
        self.depth = 0;
        for index in sources.into_iter().filter_map(|tile| grid.index(tile)) {
            self.costs[index] = Cost(0);
            self.touched.push(index as u32);
            self.buckets[0].push(index as u32);
        }
    }

    /// The same as [`Self::distance_to`], after spreading just far enough to know it. It is
    /// `None` as well if the tile is further than `limit` tiles.
    pub fn reach(&mut self, grid: &Grid, tile: Tile, limit: f64) -> Option<Cost> {
        loop {
            let found = self.distance_to(grid, tile);
            if found.is_some() || self.is_finished() || self.horizon().tiles() > limit {
                return found.filter(|cost| cost.tiles() <= limit);
            }
            self.spread(grid);
        }
    }

    /// The distance to a tile, or, if it is blocked, to its nearest open neighbor. It is `None`
    /// where the flood has not come.
    pub fn distance_to(&self, grid: &Grid, tile: Tile) -> Option<Cost> {
        let costs = grid.approaches(tile).filter_map(|near| self.costs.get(grid.index(near)?));
        costs.copied().min().filter(|&cost| cost < self.horizon())
    }

    /// How many tiles the flood has come to.
    pub fn tiles_visited(&self) -> usize {
        self.touched.len()
    }

    /// Costs below this are final.
    fn horizon(&self) -> Cost {
        Cost((self.depth + 1) * Cost::STRAIGHT.0)
    }

    fn is_finished(&self) -> bool {
        self.buckets.iter().all(Vec::is_empty)
    }

    /// Empties the nearest bucket.
    fn spread(&mut self, grid: &Grid) {
        let (slot, floor) = (self.depth as usize % BUCKETS, Cost(self.depth * Cost::STRAIGHT.0));
        let mut bucket = std::mem::take(&mut self.buckets[slot]);
        for index in bucket.drain(..) {
            let cost = self.costs[index as usize];
            // A shorter way has put the tile in an earlier bucket too.
            if cost < floor {
                continue;
            }
            for (next, step) in grid.steps_at(index as usize) {
                let (reached, known) = (cost + step, self.costs[next]);
                if reached >= known {
                    continue;
                }
                self.costs[next] = reached;
                if known == Cost::UNREACHED {
                    self.touched.push(next as u32);
                }
                let depth = reached.0 / Cost::STRAIGHT.0;
                if depth != known.0 / Cost::STRAIGHT.0 {
                    self.buckets[depth as usize % BUCKETS].push(next as u32);
                }
            }
        }
        self.buckets[slot] = bucket;
        self.depth += 1;
    }
}
