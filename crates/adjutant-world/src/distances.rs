//! The world as the task board's host.

use std::collections::BTreeSet;

use adjutant_core::colony::{ColonyHost, Enclosure, Search};
use adjutant_core::model::{Extent, Location};
use adjutant_core::runtime::{ActorId, Host};
use adjutant_nav::{Navigator, Tile};

use super::host::WorldHost;

impl ColonyHost for WorldHost {
    fn search(&self, from: ActorId) -> Box<dyn Search + '_> {
        if !self.measures_on_tiles() {
            return Box::new(PairwiseSearch { host: self, from });
        }
        self.navigator.search_from(self, from, self.is_unit(from))
    }

    fn search_toward(&self, object: ActorId) -> Box<dyn Search + '_> {
        if !self.measures_on_tiles() {
            return self.search(object);
        }
        self.navigator.search_toward(self, object)
    }

    fn can_reach(&self, worker: ActorId, object: ActorId) -> bool {
        self.has_path(worker, object)
    }

    fn openings(&self) -> u64 {
        self.terrain().times_opened()
    }

    fn shortest_path(&self, straight: f64) -> f64 {
        // A game's own lengths may be `f32`, and round to a little less.
        if self.measures_on_tiles() {
            Navigator::shortest_path(straight)
        } else {
            straight * (1.0 - 1e-6)
        }
    }

    fn route_left(&self, worker: ActorId) -> Option<f64> {
        self.navigator.route_left(self, worker)
    }

    fn enclosure(&self, site: ActorId) -> Enclosure {
        let area = self.area(site).filter(|_| !self.delegation.is_unbounded);
        let Some(area) = area else { return Enclosure::default() };
        let covered = self.bodies.in_area(area).filter(|&id| id != site).collect();
        let pocket = self.terrain().enclosed_by(area);
        let shut_in = if pocket.len() < self.bodies.len() {
            pocket.iter().flat_map(|&tile| self.on_tile(tile)).map(|(id, _)| id).collect()
        } else {
            let is_inside = |&id: &ActorId| self.tile(id).is_some_and(|at| pocket.contains(&at));
            self.bodies.ids().filter(is_inside).collect::<BTreeSet<_>>().into_iter().collect()
        };
        Enclosure::new(covered, shut_in)
    }

    fn way_out(&self, site: ActorId) -> Option<Location> {
        let is_free = |spot: Tile| self.on_tile(spot).all(|(_, body)| body.stack.is_some());
        self.navigator.way_out(self.area(site)?, is_free)
    }
}

/// Measures each distance by itself, as the straight line or by asking the game.
struct PairwiseSearch<'a> {
    host: &'a WorldHost,
    from: ActorId,
}

impl Search for PairwiseSearch<'_> {
    fn distance_to(&mut self, actor: ActorId, _: f64) -> Option<f64> {
        let extent = |actor: ActorId| -> Option<Extent> { self.host.extent(actor) };
        self.host.path_length(extent(self.from)?, extent(actor)?)
    }
}
