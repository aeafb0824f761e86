//! The distance from one tile to all others.

use super::{Cost, Grid, Tile};

/// A step is shorter than two buckets, so three buckets in a ring hold the whole frontier.
const BUCKETS: usize = 3;

/// Path lengths from one tile. Keep one and flood it again and again: it reuses its memory.
#[derive(Clone, Debug, Default)]
pub struct DistanceField {
    costs: Vec<Cost>,
    buckets: [Vec<(usize, Cost)>; BUCKETS],
}

impl DistanceField {
    /// Measures the distance from `from` to every tile.
    ///
    /// This is Dijkstra's search with buckets one straight step wide. No tile in a bucket can
    /// shorten the way to another in it, so a bucket needs no sorting.
    pub fn flood(&mut self, grid: &Grid, from: Tile) {
        self.costs.clear();
        self.costs.resize(grid.len(), Cost::UNREACHED);
        let Some(start) = grid.index(from) else { return };
        self.costs[start] = Cost(0);
        self.buckets[0].push((start, Cost(0)));

        let mut current = 0;
        while self.buckets.iter().any(|bucket| !bucket.is_empty()) {
            while let Some((index, cost)) = self.buckets[current].pop() {
                if cost > self.costs[index] {
                    continue;
                }
                for (next, step) in grid.steps_at(index) {
                    let reached = cost + step;
                    if reached < self.costs[next] {
                        self.costs[next] = reached;
                        let bucket = (reached.0 / Cost::STRAIGHT.0) as usize % BUCKETS;
                        self.buckets[bucket].push((next, reached));
                    }
                }
            }
            current = (current + 1) % BUCKETS;
        }
    }

    /// The distance to a tile, or, if it is blocked, to its nearest open neighbor.
    /// `grid` must be the one that was flooded.
    pub fn distance_to(&self, grid: &Grid, tile: Tile) -> Option<Cost> {
        let costs = grid.approaches(tile).filter_map(|near| self.costs.get(grid.index(near)?));
        costs.copied().filter(|&cost| cost != Cost::UNREACHED).min()
    }
}
