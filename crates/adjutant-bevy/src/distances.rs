//! Bevy's world as the task board's host.

use adjutant_core::colony::{ColonyHost, Search};
use adjutant_core::{ActorId, Goal, Host};

use super::host::WorldHost;
use super::systems::Implementations;

impl ColonyHost for WorldHost<'_> {
    fn search(&self, from: ActorId) -> Box<dyn Search + '_> {
        Box::new(PathSearch { host: self, from })
    }

    fn shortest_path(&self, straight: f64) -> f64 {
        // A game's own lengths are `f32`, and may round to a little less.
        straight * (1.0 - 1e-6)
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn route_left(&self, worker: ActorId) -> Option<f64> {
        match self.state.walks.get(&worker)?.1 {
            Goal::Actor(actor) => self.path_length(worker, actor),
            Goal::Location(at) => Some(self.position(worker)?.distance(at)),
            _ => None,
        }
    }
}

impl WorldHost<'_> {
    pub(super) fn path_length(&self, from: ActorId, to: ActorId) -> Option<f64> {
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
        self.host.path_length(self.from, actor)
    }
}
