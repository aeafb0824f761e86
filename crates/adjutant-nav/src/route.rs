//! Pathfinding from one tile to one destination.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Cost, Grid, Tile};

/// Finds routes with A*. Keep one: it reuses its memory.
#[derive(Clone, Debug, Default)]
pub struct Router {
    /// For each tile, the cost so far and the tile that it was reached from.
    reached: Vec<(Cost, usize)>,
    /// The tiles to reset, so that a short search costs little on a large map.
    touched: Vec<usize>,
    /// The open set, ordered by estimated total cost, and then with the furthest along first.
    frontier: BinaryHeap<(Reverse<Cost>, Cost, usize)>,
}

#[derive(Clone, Copy)]
pub(super) struct SearchLimits {
    /// A longer route counts as none.
    pub length: f64,
    pub tiles_touched: usize,
}

impl SearchLimits {
    const NONE: Self = Self { length: f64::INFINITY, tiles_touched: usize::MAX };
}

/// A search has touched more tiles than it may.
pub(super) struct OverBudget;

impl Router {
    /// Finds a shortest route to the nearest of `goals`, and returns its length.
    ///
    /// `route` gets the tiles after `from`, last first, so that a walker pops them.
    pub fn find(
        &mut self,
        grid: &Grid,
        from: Tile,
        goals: &[Tile],
        route: &mut Vec<Tile>,
    ) -> Option<Cost> {
        route.clear();
        let (cost, mut index) = self.search(grid, from, goals, SearchLimits::NONE).ok()??;
        while Some(index) != grid.index(from) {
            route.push(grid.tile(index));
            index = self.reached[index].1;
        }
        Some(cost)
    }

    /// Returns the distance to the nearest of `goals`, and its index, if one is within the limits.
    pub(super) fn search(
        &mut self,
        grid: &Grid,
        from: Tile,
        goals: &[Tile],
        limits: SearchLimits,
    ) -> Result<Option<(Cost, usize)>, OverBudget> {
        self.reset(grid);
        let Some(start) = grid.index(from).filter(|_| !goals.is_empty()) else { return Ok(None) };
        let estimate = |index: usize| {
            let tile = grid.tile(index);
            goals
                .iter()
                .map(|&goal| Cost::octile_distance(tile, goal))
                .fold(Cost::UNREACHED, Cost::min)
        };
        self.relax(start, start, Cost(0), estimate(start));

        while let Some((Reverse(total), cost, index)) = self.frontier.pop() {
            if cost > self.reached[index].0 {
                continue;
            }
            if total.tiles() > limits.length {
                break;
            }
            if total == cost {
                return Ok(Some((cost, index)));
            }
            if self.touched.len() > limits.tiles_touched {
                return Err(OverBudget);
            }
            for (next, step) in grid.steps_at(index) {
                if cost + step < self.reached[next].0 {
                    self.relax(next, index, cost + step, estimate(next));
                }
            }
        }
        Ok(None)
    }

    /// Returns how many times the last search reached a tile.
    pub(super) fn tiles_touched(&self) -> usize {
        self.touched.len()
    }

    fn relax(&mut self, index: usize, from: usize, cost: Cost, estimate: Cost) {
        self.reached[index] = (cost, from);
        self.touched.push(index);
        self.frontier.push((Reverse(cost + estimate), cost, index));
    }

    fn reset(&mut self, grid: &Grid) {
        for index in self.touched.drain(..) {
            self.reached[index].0 = Cost::UNREACHED;
        }
        self.reached.resize(grid.len(), (Cost::UNREACHED, 0));
        self.frontier.clear();
    }
}
