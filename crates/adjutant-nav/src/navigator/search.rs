//! The navigator's answers to the task board and to trees.

use std::f64::consts::SQRT_2;
use std::sync::Arc;

use adjutant_core::colony::Search;
use adjutant_core::model::Map;
use adjutant_core::recording::entry::ChangedTile;
use adjutant_core::{ActorId, Extent, Host, Location, WorldMap, ZoneArea};

use super::Navigator;
use crate::{Area, DistanceField, Tile, tile_of};

impl Navigator {
    /// Answers [`ColonyHost::search`](adjutant_core::colony::ColonyHost::search) with a flood.
    pub fn search<'a>(&'a self, host: &'a dyn Host, from: ActorId) -> Box<dyn Search + 'a> {
        self.search_from(host, from, false)
    }

    /// With `is_unit`, an actor that stands in a wall has to walk out of it.
    #[doc(hidden)]
    pub fn search_from<'a>(
        &'a self,
        host: &'a dyn Host,
        from: ActorId,
        is_unit: bool,
    ) -> Box<dyn Search + 'a> {
        let (grid, mut field) = (self.grid(), self.terrain.acquire_field());
        match self.tiles_of(host, from) {
            Some(area) if is_unit && area.tile_count() == 1 => field.start(grid, area.tiles()),
            area => field.start(grid, self.approaches(area)),
        }
        Box::new(FloodSearch { navigator: self, host, field, goal: None })
    }

    #[doc(hidden)]
    pub fn search_toward<'a>(
        &'a self,
        host: &'a dyn Host,
        object: ActorId,
    ) -> Box<dyn Search + 'a> {
        let (goal, mut field) = (self.tiles_of(host, object), self.terrain.acquire_field());
        field.start(self.grid(), self.approaches(goal));
        Box::new(FloodSearch { navigator: self, host, field, goal })
    }

    /// Returns whether a unit could walk up to another actor, if no bodies were in the way.
    pub fn has_path(&self, host: &dyn Host, unit: ActorId, to: ActorId) -> bool {
        let Some((at, area)) = host.position(unit).zip(self.tiles_of(host, to)) else {
            return false;
        };
        self.crowd.can_reach(&self.terrain, unit, area).unwrap_or_else(|| {
            self.approaches(Some(area)).any(|near| self.terrain.connects(tile_of(at), near))
        })
    }

    /// Returns how far a unit still has to walk, if it is on its way to a goal.
    pub fn route_left(&self, host: &dyn Host, unit: ActorId) -> Option<f64> {
        match self.tile_motion(unit) {
            Some(motion) => motion.route_left(&self.terrain, host.position(unit)?),
            None => self.latest.get(&unit).and_then(|_| self.crowd.route_left(unit)),
        }
    }

    /// Either end may be off its tile's center, and one may be worked on from beside it.
    #[doc(hidden)]
    pub fn shortest_path(straight: f64) -> f64 {
        straight - 2.0 * SQRT_2
    }

    fn tiles_of(&self, host: &dyn Host, actor: ActorId) -> Option<Area> {
        Some(self.area_of(actor, host.position(actor)?))
    }

    fn approaches(&self, area: Option<Area>) -> impl Iterator<Item = Tile> {
        area.into_iter().flat_map(Area::tiles).flat_map(|tile| self.grid().approaches(tile))
    }
}

impl WorldMap for Navigator {
    fn can_stand(&self, at: Location) -> bool {
        self.grid().is_open(tile_of(at))
    }

    fn path_length(&self, from: Extent, to: Extent) -> Option<f64> {
        let is_on_map = self.contains(from.at) && self.contains(to.at);
        is_on_map.then(|| self.terrain.walk_length(Area::under(from), Area::under(to)))?
    }

    fn carries_sound(&self, noise: Location, listener: Location, range: f64) -> bool {
        self.terrain.carries_sound(noise, listener, range)
    }

    fn route_points(&self, name: &str) -> Option<&[Location]> {
        self.terrain.map().routes.get(name).map(Vec::as_slice)
    }

    fn zone_areas(&self, name: &str) -> Option<&[ZoneArea]> {
        self.terrain.map().zones.get(name).map(Vec::as_slice)
    }

    fn tiles(&self, changed: &mut Vec<ChangedTile>) -> Option<&Arc<Map>> {
        for (&Tile { x, y, .. }, &(symbol, cost)) in self.terrain.changed() {
            changed.push(ChangedTile { x, y, symbol, cost });
        }
        Some(self.terrain.map())
    }
}

/// A flood fill, whose distance field goes back to the terrain's pool when it is dropped.
struct FloodSearch<'a> {
    navigator: &'a Navigator,
    host: &'a dyn Host,
    field: DistanceField,
    /// The tiles where the flood began, if it runs from an object toward workers.
    goal: Option<Area>,
}

impl Search for FloodSearch<'_> {
    fn distance_to(&mut self, actor: ActorId, limit: f64) -> Option<f64> {
        let Self { navigator, host, field, goal } = self;
        let (grid, area) = (navigator.grid(), navigator.tiles_of(*host, actor)?);
        let [tile, _] = area.corners();
        if goal.is_none() || grid.is_open(tile) {
            let is_reachable =
                |near: &Tile| grid.approaches(*near).next().is_some() || area.tile_count() == 1;
            let costs =
                area.tiles().filter(is_reachable).filter_map(|it| field.reach(grid, it, limit));
            return costs.min().map(|cost| cost.tiles());
        }
        // A worker in a wall must step out, and cannot cut the corners that it could reach across.
        let ways = grid.steps_from(tile).filter_map(|next| {
            navigator.approaches(*goal).find(|&near| navigator.terrain.connects(near, next))?;
            Some(field.reach(grid, next, limit)? + grid.step_cost(tile, next)?)
        });
        ways.min().map(|cost| cost.tiles())
    }

    fn tiles_visited(&self) -> u64 {
        self.field.tiles_visited(self.navigator.grid()) as u64
    }
}

impl Drop for FloodSearch<'_> {
    fn drop(&mut self) {
        self.navigator.terrain.release_field(std::mem::take(&mut self.field));
    }
}
