//! The distances from one actor to others, which the task board asks for one after another.
//!
//! A flood answers all of them, but costs the square of the furthest. So a far one is first tried
//! along a straight way, and then with A*, which cost little more than its length. All give the same distance.

use adjutant_core::colony::Search;
use adjutant_core::{ActorId, Host};

use super::Navigator;
use crate::route::{OverBudget, SearchLimits};
use crate::{Area, Cost, DistanceField, Grid, Tile};

/// A flood reaches about this many tiles for each square of a tile of distance.
const FLOOD_DENSITY: f64 = 2.5;
/// A* takes as long to touch a tile as a flood takes to reach this many.
const TOUCH_COST: usize = 3;
/// A* may take this share of the time of the flood that it would save.
const ROUTING_SHARE: f64 = 0.5;
/// On open ground, A* touches about this many tiles for each one of its way.
const TOUCHES_PER_TILE: f64 = 5.0;
/// A* measures to each goal from each tile, so it suits only a few.
const MAX_GOALS: usize = 16;

/// Its distance field goes back to the terrain's pool when it is dropped.
pub struct PathSearch<'a> {
    navigator: &'a Navigator,
    host: &'a dyn Host,
    sources: Vec<Tile>,
    field: DistanceField,
    /// The tiles of the object, if the search runs from it toward workers.
    goal: Option<Area>,
    /// The tiles of the actor that is being measured.
    ends: Vec<Tile>,
    routed_tiles: usize,
    /// Whether A* has run out of its budget, which shows that the ground is not open.
    is_obstructed: bool,
}

impl<'a> PathSearch<'a> {
    pub fn new(
        navigator: &'a Navigator,
        host: &'a dyn Host,
        sources: Vec<Tile>,
        goal: Option<Area>,
    ) -> Self {
        let mut field = navigator.terrain.acquire_field();
        field.start(navigator.grid(), sources.iter().copied());
        Self {
            navigator,
            host,
            sources,
            field,
            goal,
            ends: Vec::new(),
            routed_tiles: 0,
            is_obstructed: false,
        }
    }

    /// Returns the distance to an area, or that it is beyond `limit`, if that needs no flood.
    fn measure_directly(&mut self, area: Area, limit: f64) -> Result<Option<Cost>, OverBudget> {
        let grid = self.navigator.grid();
        self.ends.clear();
        self.ends.extend(self.navigator.approaches(Some(area)).take(MAX_GOALS + 1));
        let (from, goals) = match (&self.sources[..], &self.ends[..]) {
            (&[source], ends) if ends.len() <= MAX_GOALS => (source, ends),
            (sources, &[end]) if sources.len() <= MAX_GOALS => (end, sources),
            _ => return Err(OverBudget),
        };
        let each = goals.iter().map(|&goal| (Cost::octile_distance(from, goal), goal));
        let nearest = each.min_by_key(|&(cost, _)| cost).filter(|(cost, _)| cost.tiles() <= limit);
        let Some((least, nearest)) = nearest else { return Ok(None) };
        let straight = least.tiles();
        let saved = FLOOD_DENSITY * straight * straight - self.field.tiles_marked() as f64;
        let budget = ROUTING_SHARE * saved / TOUCH_COST as f64 - self.routed_tiles as f64;
        if self.is_obstructed || budget <= TOUCHES_PER_TILE * straight {
            return Err(OverBudget);
        }
        if direct_cost(grid, from, nearest) == Some(least) {
            self.routed_tiles += straight as usize;
            return Ok(Some(least));
        }
        let mut router = self.navigator.terrain.router();
        let found = router.search(
            grid,
            from,
            goals,
            SearchLimits { length: limit, tiles_touched: budget as usize },
        );
        self.routed_tiles += router.tiles_touched();
        self.is_obstructed = found.is_err();
        Ok(found?.map(|(cost, _)| cost))
    }

    fn flood_to(&mut self, area: Area, limit: f64) -> Option<Cost> {
        let grid = self.navigator.grid();
        let is_reachable =
            |near: &Tile| grid.approaches(*near).next().is_some() || area.tile_count() == 1;
        area.tiles().filter(is_reachable).filter_map(|it| self.field.reach(grid, it, limit)).min()
    }

    /// A worker in a wall must step out, and cannot cut the corners that it could reach across.
    fn flood_into_wall(&mut self, tile: Tile, limit: f64) -> Option<Cost> {
        let Self { navigator, field, goal, .. } = self;
        let grid = navigator.grid();
        let ways = grid.steps_from(tile).filter_map(|next| {
            navigator.approaches(*goal).find(|&near| navigator.terrain.connects(near, next))?;
            Some(field.reach(grid, next, limit)? + grid.step_cost(tile, next)?)
        });
        ways.min()
    }
}

/// Returns the cost of going diagonally and then straight, if nothing is in the way.
fn direct_cost(grid: &Grid, mut from: Tile, to: Tile) -> Option<Cost> {
    let mut cost = Cost::default();
    while from != to {
        let next = from.offset((to.x - from.x).signum(), (to.y - from.y).signum());
        (cost, from) = (cost + grid.step_cost(from, next)?, next);
    }
    Some(cost)
}

impl Search for PathSearch<'_> {
    fn distance_to(&mut self, actor: ActorId, limit: f64) -> Option<f64> {
        let area = self.navigator.tiles_of(self.host, actor)?;
        let [tile, _] = area.corners();
        let cost = if self.goal.is_none() || self.navigator.grid().is_open(tile) {
            self.measure_directly(area, limit)
                .unwrap_or_else(|OverBudget| self.flood_to(area, limit))
        } else {
            self.flood_into_wall(tile, limit)
        };
        cost.map(Cost::tiles)
    }

    fn tiles_visited(&self) -> u64 {
        (self.field.tiles_visited(self.navigator.grid()) + TOUCH_COST * self.routed_tiles) as u64
    }
}

impl Drop for PathSearch<'_> {
    fn drop(&mut self) {
        self.navigator.terrain.release_field(std::mem::take(&mut self.field));
    }
}
