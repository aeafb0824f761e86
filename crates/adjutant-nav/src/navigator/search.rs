//! The navigator's answers to the task board and to trees.

use std::f64::consts::SQRT_2;
use std::sync::Arc;

use adjutant_core::colony::Search;
use adjutant_core::model::Map;
use adjutant_core::recording::entry::ChangedTile;
use adjutant_core::{ActorId, Extent, Host, Location, WorldMap, ZoneArea};

use super::Navigator;
use super::path_search::PathSearch;
use crate::{Area, Tile, tile_of};

impl Navigator {
    /// Answers [`ColonyHost::search`](adjutant_core::colony::ColonyHost::search).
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
        let sources = match self.tiles_of(host, from) {
            Some(area) if is_unit && area.tile_count() == 1 => area.tiles().collect(),
            area => self.approaches(area).collect(),
        };
        Box::new(PathSearch::new(self, host, sources, None))
    }

    #[doc(hidden)]
    pub fn search_toward<'a>(
        &'a self,
        host: &'a dyn Host,
        object: ActorId,
    ) -> Box<dyn Search + 'a> {
        let goal = self.tiles_of(host, object);
        Box::new(PathSearch::new(self, host, self.approaches(goal).collect(), goal))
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
            None => self.motions.latest(unit).and_then(|_| self.crowd.route_left(unit)),
        }
    }

    /// Either end may be off its tile's center, and one may be worked on from beside it.
    #[doc(hidden)]
    pub fn shortest_path(straight: f64) -> f64 {
        straight - 2.0 * SQRT_2
    }

    pub(super) fn tiles_of(&self, host: &dyn Host, actor: ActorId) -> Option<Area> {
        Some(self.area_of(actor, host.position(actor)?))
    }

    pub(super) fn approaches(&self, area: Option<Area>) -> impl Iterator<Item = Tile> {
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
