//! Labels that tell whether two tiles are connected, without a search.

use super::{Grid, Tile};

const NO_REGION: u32 = 0;

/// The connected regions of a map, as it was when they were labelled.
#[derive(Clone, Debug, Default)]
pub struct Regions {
    labels: Vec<u32>,
}

impl Regions {
    /// Labels every open tile.
    pub fn new(grid: &Grid) -> Self {
        let mut labels = vec![NO_REGION; grid.len()];
        let mut last_label = NO_REGION;
        let mut pending = Vec::new();
        for start in 0..grid.len() {
            if labels[start] != NO_REGION || !grid.is_open(grid.tile(start)) {
                continue;
            }
            last_label += 1;
            labels[start] = last_label;
            pending.push(start);
            while let Some(index) = pending.pop() {
                for (next, _) in grid.steps_at(index) {
                    if labels[next] == NO_REGION {
                        labels[next] = last_label;
                        pending.push(next);
                    }
                }
            }
        }
        Self { labels }
    }

    /// Whether a path leads from `from`, which may be blocked, to the open tile `to`.
    pub fn connects(&self, grid: &Grid, from: Tile, to: Tile) -> bool {
        let label = |tile: Tile| grid.index(tile).and_then(|index| self.labels.get(index).copied());
        let Some(goal) = label(to).filter(|&goal| goal != NO_REGION) else { return false };
        [from].into_iter().chain(grid.steps_from(from)).any(|tile| label(tile) == Some(goal))
    }
}
