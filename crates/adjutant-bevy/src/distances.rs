//! Bevy's world as the task board's host.

use adjutant_core::colony::{ColonyHost, Enclosure, Search};
use adjutant_core::{ActorId, Goal, Host, Location};
use adjutant_nav::{Area, Navigator, Tile};

use super::host::WorldHost;
use super::systems::Implementations;

impl ColonyHost for WorldHost<'_> {
    fn search(&self, from: ActorId) -> Box<dyn Search + '_> {
        match self.measuring_navigator() {
            Some(navigator) => navigator.search_from(self, from, self.is_unit(from)),
            None => Box::new(PathSearch { host: self, from }),
        }
    }

    fn search_toward(&self, object: ActorId) -> Box<dyn Search + '_> {
        match self.measuring_navigator() {
            Some(navigator) => navigator.search_toward(self, object),
            None => self.search(object),
        }
    }

    fn enclosure(&self, site: ActorId) -> Enclosure {
        self.enclosure_of(site).unwrap_or_default()
    }

    fn way_out(&self, site: ActorId) -> Option<Location> {
        let is_free = |tile: Tile| {
            self.actors_in(Area::from_corners(tile, tile))
                .iter()
                .all(|&it| self.stack(it).is_some())
        };
        let navigator = self.navigator()?;
        navigator.way_out(navigator.area_of(site, self.position(site)?), is_free)
    }

    fn can_reach(&self, worker: ActorId, object: ActorId) -> bool {
        self.measuring_navigator().is_none_or(|it| it.has_path(self, worker, object))
    }

    fn openings(&self) -> u64 {
        self.navigator().map_or(0, |it| it.terrain().times_opened())
    }

    fn shortest_path(&self, straight: f64) -> f64 {
        if self.measuring_navigator().is_some() {
            return Navigator::shortest_path(straight);
        }
        // A game's own lengths are `f32`, and may round to a little less.
        straight * (1.0 - 1e-6)
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn route_left(&self, worker: ActorId) -> Option<f64> {
        let &(handle, goal) = self.state.walks.get(&worker)?;
        if let Some(navigator) =
            self.navigator().filter(|_| !self.state.running.contains_key(&handle))
        {
            return navigator.route_left(self, worker);
        }
        match goal {
            Goal::Actor(actor) => self.distance_between(worker, actor),
            Goal::Location(at) => Some(self.position(worker)?.distance(at)),
            _ => None,
        }
    }
}

impl WorldHost<'_> {
    /// Returns the navigator, unless the game measures distances itself.
    pub(super) fn measuring_navigator(&self) -> Option<&Navigator> {
        self.navigator().filter(|_| self.world().resource::<Implementations>().distances.is_none())
    }

    pub(super) fn distance_between(&self, from: ActorId, to: ActorId) -> Option<f64> {
        match &self.world().resource::<Implementations>().distances {
            _ if self.is_disabled(from) || self.is_disabled(to) => None,
            Some(system) => {
                let ends = self.roster().live_entity(from).zip(self.roster().live_entity(to))?;
                system.run("distances", ends, self.world())?.map(f64::from)
            }
            None => Some(self.position(from)?.distance(self.position(to)?)),
        }
    }
}

struct PathSearch<'a, 'w> {
    host: &'a WorldHost<'w>,
    from: ActorId,
}

impl Search for PathSearch<'_, '_> {
    fn distance_to(&mut self, actor: ActorId, _: f64) -> Option<f64> {
        self.host.distance_between(self.from, actor)
    }
}
