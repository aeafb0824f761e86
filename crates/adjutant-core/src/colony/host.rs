//! What the board asks of a world.

use crate::model::Location;
use crate::runtime::{ActorId, Host};

/// A [`Host`] that can tell how far a worker has to walk. A path is as long in both directions,
/// unless it implements [`Self::search_toward`].
pub trait ColonyHost: Host {
    /// Begins a search from an actor. The board asks it for one distance after another, and keeps
    /// only a few open at a time.
    fn search(&self, from: ActorId) -> Box<dyn Search + '_>;

    /// Begins a search that tells how far each of several workers has to walk to an object.
    fn search_toward(&self, object: ActorId) -> Box<dyn Search + '_> {
        self.search(object)
    }

    /// Whether a path exists, where that can be told without a search. Nothing is measured for a
    /// task that cannot be reached.
    fn can_reach(&self, _worker: ActorId, _object: ActorId) -> bool {
        true
    }

    /// Returns a counter that increases whenever a new path opens. Idle workers then search again
    /// at once, and not only at their next refresh.
    fn openings(&self) -> u64 {
        0
    }

    /// Returns a lower bound on the path length between two actors that are at least `straight` apart
    /// on the ground. The tighter the bound, the sooner a search stops.
    fn shortest_path(&self, _straight: f64) -> f64 {
        0.0
    }

    /// Returns a walking worker's remaining path length. Without this, no task is taken over.
    fn route_left(&self, _worker: ActorId) -> Option<f64> {
        None
    }

    /// Returns the actors that a wall on a site would cover or shut in.
    fn enclosure(&self, _site: ActorId) -> Enclosure {
        Enclosure::default()
    }

    /// A free spot near a site, which a wall there would not shut in.
    fn way_out(&self, _site: ActorId) -> Option<Location> {
        None
    }
}

/// Distances from one actor, such as a flood that spreads as far as it is asked to.
pub trait Search {
    /// The length of the path to an actor. It is `None` if there is no path, and may be if the
    /// path is longer than `limit`.
    fn distance_to(&mut self, actor: ActorId, limit: f64) -> Option<f64>;

    /// Returns the tiles, or similar units of work, spent so far. They count against the budget.
    fn tiles_visited(&self) -> u64 {
        0
    }
}

/// The actors that are in a new wall's way.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Enclosure {
    /// Those that stand where it would.
    pub covered: Vec<ActorId>,
    /// Those that it would cut off from the rest of the map.
    pub shut_in: Vec<ActorId>,
}

impl Enclosure {
    /// Creates it from the actors that a wall would cover, and those that it would shut in.
    pub fn new(covered: Vec<ActorId>, shut_in: Vec<ActorId>) -> Self {
        Self { covered, shut_in }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
#[doc(hidden)]
pub struct SearchStats {
    pub floods: u64,
    pub tiles: u64,
}
