//! Fleeing from a threat: finds an escape route and follows it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use adjutant_core::model::Location;
use adjutant_core::runtime::{Goal, Status};
use rustc_hash::FxHashMap;

use super::motion::MoveStep;
use super::{Grid, Tile, center_of, tile_of};

/// The limit of one search. At the limit, the unit runs to the best tile and searches again.
const MAX_SEARCH_TILES: usize = 65_536;
/// The extra cost of a step, for each tile by which it is nearer the threat than the start is.
const THREAT_COST: f64 = 2.0;

#[derive(Clone, Debug)]
pub struct FleeState {
    pub from: Goal,
    pub distance: f64,
    /// The remaining tiles, with the next one last.
    pub route: Vec<Tile>,
    /// The threat's tile and the terrain's change count when the route was found.
    pub planned_for: Option<(Tile, u64)>,
}

impl FleeState {
    pub fn new(from: Goal, distance: f64) -> Self {
        Self { from, distance, route: Vec::new(), planned_for: None }
    }

    pub fn advance(&mut self, step: &mut MoveStep<'_>) -> Status {
        let (terrain, Some(threat)) = (step.terrain, step.goal.map(|it| it.nearest_to(step.at)))
        else {
            return Status::Succeeded;
        };
        while step.at.distance(threat) < self.distance {
            let (here, situation) = (tile_of(step.at), (tile_of(threat), terrain.change_count()));
            let is_on_route = self.route.last().is_some_and(|&next| terrain.is_step(here, next));
            if self.planned_for != Some(situation) || !is_on_route {
                let search = &mut EscapeSearch::default();
                search.find(terrain.grid(), here, threat, self.distance, &mut self.route);
                self.planned_for = Some(situation);
                // It may stand off the center of a tile that is far enough.
                if self.route.is_empty() && center_of(here).distance(threat) >= self.distance {
                    self.route.push(here);
                }
            }
            let Some(&next) = self.route.last() else { return Status::Failed };
            if !step.step_toward(center_of(next)) {
                return Status::Running;
            }
            self.route.pop();
        }
        Status::Succeeded
    }
}

/// Finds escape routes, and keeps its memory between searches.
#[derive(Debug, Default)]
pub struct EscapeSearch {
    /// The cost so far, and the tile before.
    reached: FxHashMap<Tile, (f64, Tile)>,
    frontier: BinaryHeap<(Reverse<u64>, Tile)>,
}

impl EscapeSearch {
    /// Finds the best route to a tile that is `distance` from the threat, or else to the furthest
    /// tile. It is empty if that is `start`. No route leads through the threat itself.
    pub fn find(
        &mut self,
        grid: &Grid,
        start: Tile,
        threat: Location,
        distance: f64,
        route: &mut Vec<Tile>,
    ) {
        let gap = |tile: Tile| center_of(tile).distance(threat);
        // The bits of a non-negative float sort in the same order as its value.
        let estimate =
            |tile: Tile, cost: f64| Reverse((cost + (distance - gap(tile)).max(0.0)).to_bits());
        let Self { reached, frontier } = self;
        reached.clear();
        reached.insert(start, (0.0, start));
        frontier.clear();
        frontier.push((estimate(start, 0.0), start));
        let mut furthest = start;
        while let Some((rank, tile)) = frontier.pop() {
            let cost = reached[&tile].0;
            if rank != estimate(tile, cost) {
                continue;
            }
            if gap(tile) > gap(furthest) {
                furthest = tile;
            }
            if gap(tile) >= distance || reached.len() > MAX_SEARCH_TILES {
                break;
            }
            for next in grid.steps_from(tile).filter(|&next| next != tile_of(threat)) {
                let length = grid.step_cost(tile, next).unwrap_or_default().tiles();
                let total = cost + length * (1.0 + THREAT_COST * (gap(start) - gap(next)).max(0.0));
                if reached.get(&next).is_none_or(|&(known, _)| total < known) {
                    reached.insert(next, (total, tile));
                    frontier.push((estimate(next, total), next));
                }
            }
        }
        let way_back = std::iter::successors(Some(furthest), |tile| Some(reached[tile].1));
        route.clear();
        route.extend(way_back.take_while(|&tile| tile != start));
    }
}
