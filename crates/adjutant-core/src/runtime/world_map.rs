//! What trees can ask about a host's map.

use std::sync::Arc;

use crate::model::{Extent, Location, Map, ZoneArea};
use crate::recording::entry::ChangedTile;

/// A map, for choosing places, hearing, routes and zones. See [`Host::map`](super::Host::map).
///
/// A `Navigator` is one. A game with a map of its own can implement this instead.
pub trait WorldMap {
    /// Returns whether a unit could stand at a place. This filters `Area`, `Ring` and `Zone`.
    fn can_stand(&self, at: Location) -> bool;

    /// Returns the length of the shortest walk, or `None` if there is no way. A query asks this for
    /// many places with one end the same, so keep the last search.
    fn path_length(&self, from: Extent, to: Extent) -> Option<f64>;

    /// Returns whether a noise reaches a listener within `range` tiles. The straight line between
    /// them is no longer than that, so only walls can make this false.
    fn carries_sound(&self, _noise: Location, _listener: Location, _range: f64) -> bool {
        true
    }

    /// Returns the points of the route with this name.
    fn route_points(&self, _name: &str) -> Option<&[Location]> {
        None
    }

    /// Returns the rectangles of the zone with this name.
    fn zone_areas(&self, _name: &str) -> Option<&[ZoneArea]> {
        None
    }

    /// Returns a navigator's map for a recording, and lists the tiles that differ from it.
    #[doc(hidden)]
    fn tiles(&self, _changed: &mut Vec<ChangedTile>) -> Option<&Arc<Map>> {
        None
    }
}
