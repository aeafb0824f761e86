//! The sandbox as the task board's host.

use std::collections::BTreeSet;
use std::f64::consts::SQRT_2;

use adjutant_core::colony::{ColonyHost, Enclosure, Search};
use adjutant_core::model::Location;
use adjutant_core::runtime::{ActorId, Host};
use adjutant_nav::{DistanceField, Tile};

use super::terrain::center_of;
use super::world::World;

/// How many tiles around a site are searched for a free one.
const EXIT_SEARCH_TILES: usize = 256;

impl ColonyHost for World {
    fn search(&self, from: ActorId) -> Box<dyn Search + '_> {
        let (grid, mut field) = (self.terrain.grid(), self.terrain.acquire_field());
        match self.tile(from) {
            // A unit that stands in a wall can walk out of it.
            Some(tile) if self.is_unit(from) => field.start(grid, [tile]),
            tile => field.start(grid, tile.into_iter().flat_map(|tile| grid.approaches(tile))),
        }
        Box::new(FloodSearch { world: self, field, goal: None })
    }

    fn search_toward(&self, object: ActorId) -> Box<dyn Search + '_> {
        let (grid, mut field) = (self.terrain.grid(), self.terrain.acquire_field());
        field.start(grid, self.tile(object).into_iter().flat_map(|tile| grid.approaches(tile)));
        Box::new(FloodSearch { world: self, field, goal: self.tile(object) })
    }

    fn can_reach(&self, worker: ActorId, object: ActorId) -> bool {
        self.has_path(worker, object)
    }

    fn openings(&self) -> u64 {
        self.terrain.times_opened()
    }

    /// Either end may be off its tile's center, and one may be worked on from beside it.
    fn shortest_path(&self, straight: f64) -> f64 {
        straight - 2.0 * SQRT_2
    }

    fn route_left(&self, worker: ActorId) -> Option<f64> {
        self.motion_of(worker)?.route_left(&self.terrain, self.bodies.position(worker)?)
    }

    fn enclosure(&self, site: ActorId) -> Enclosure {
        let Some(tile) = self.tile(site) else { return Enclosure::default() };
        let covered =
            self.bodies.on_tile(tile).map(|(id, _)| id).filter(|&id| id != site).collect();
        let pocket = self.terrain.enclosed_by(tile);
        let shut_in = if pocket.len() < self.bodies.len() {
            pocket.iter().flat_map(|&tile| self.bodies.on_tile(tile)).map(|(id, _)| id).collect()
        } else {
            let is_inside = |&id: &ActorId| self.tile(id).is_some_and(|at| pocket.contains(&at));
            self.bodies.ids().filter(is_inside).collect::<BTreeSet<_>>().into_iter().collect()
        };
        Enclosure::new(covered, shut_in)
    }

    fn way_out(&self, site: ActorId) -> Option<Location> {
        let tile = self.tile(site)?;
        let (door, pocket) =
            (self.terrain.outer_sides(tile).next()?, self.terrain.enclosed_by(tile));
        let is_free = |spot: Tile| {
            !pocket.contains(&spot)
                && self.bodies.on_tile(spot).all(|(_, body)| body.stack.is_some())
        };
        let spot =
            self.terrain.nearest_free_tile(door, center_of(door), EXIT_SEARCH_TILES, is_free);
        Some(center_of(spot.unwrap_or(door)))
    }
}

/// A flood fill, whose distance field goes back to the terrain's pool when it is dropped.
struct FloodSearch<'a> {
    world: &'a World,
    field: DistanceField,
    /// The tile where the flood began, if it runs from an object toward workers.
    goal: Option<Tile>,
}

impl Search for FloodSearch<'_> {
    fn distance_to(&mut self, actor: ActorId, limit: f64) -> Option<f64> {
        let (grid, tile) = (self.world.terrain.grid(), self.world.tile(actor)?);
        let Some(goal) = self.goal.filter(|_| !grid.is_open(tile)) else {
            return self.field.reach(grid, tile, limit).map(|cost| cost.tiles());
        };
        // A worker in a wall must step out, and cannot cut the corners that it could reach across.
        let ways = grid.steps_from(tile).filter_map(|next| {
            grid.approaches(goal).find(|&near| self.world.terrain.connects(near, next))?;
            Some(self.field.reach(grid, next, limit)? + grid.step_cost(tile, next)?)
        });
        ways.min().map(|cost| cost.tiles())
    }

    fn tiles_visited(&self) -> u64 {
        self.field.tiles_visited(self.world.terrain.grid()) as u64
    }
}

impl Drop for FloodSearch<'_> {
    fn drop(&mut self) {
        self.world.terrain.release_field(std::mem::take(&mut self.field));
    }
}
