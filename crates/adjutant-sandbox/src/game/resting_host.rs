//! The host that panels ask between two frames. What the game was never asked, its map answers.

use adjutant_core::colony::{ColonyHost, Search};
use adjutant_core::recording::entry::{Asked, Subject};
use adjutant_core::*;

use super::facts::HostFacts;

impl HostFacts {
    fn tiles(&self) -> Option<&adjutant_nav::Navigator> {
        self.has_tiles().then_some(&self.navigator)
    }

    fn last_answer(&self, asked: Asked, subject: impl Subject) -> Option<bool> {
        self.world.last_answers.get(&asked.about(subject)).copied()
    }
}

impl Host for HostFacts {
    fn position(&self, actor: ActorId) -> Option<Location> {
        self.actor(actor)?.position.filter(|at| at.is_finite())
    }

    fn attribute(&self, actor: ActorId, attribute: AttributeIndex) -> Option<f64> {
        self.stored_attribute(actor, attribute).filter(|value| value.is_finite())
    }

    fn set_attribute(&mut self, actor: ActorId, attribute: AttributeIndex, value: f64) {
        self.store_attribute(actor, attribute, Some(value));
    }

    fn start_action(&mut self, _: HostAction<'_>, _: &mut ActionContext<'_>) -> Status {
        Status::Failed
    }

    fn poll_action(&mut self, _: &mut ActionContext<'_>) -> Status {
        Status::Failed
    }

    fn stop_action(&mut self, _: &mut ActionContext<'_>, _: ExitReason) {}

    fn find_actors(&self, center: Location, radius: f64, found: &mut Vec<ActorId>) -> bool {
        self.find_in_radius(center, radius, found);
        true
    }

    fn contains(&self, location: Location) -> bool {
        self.tiles().is_none_or(|it| it.contains(location))
    }

    fn is_disabled(&self, actor: ActorId) -> bool {
        self.actor(actor).is_some_and(|it| it.is_disabled)
    }

    fn is_line_clear(&self, from: Location, to: Location) -> bool {
        self.tiles().is_none_or(|it| it.is_line_clear(from, to))
    }

    fn facing(&self, actor: ActorId) -> Option<Location> {
        self.actor(actor)?.heading
    }

    fn map(&self) -> Option<&dyn WorldMap> {
        Some(self.tiles()?)
    }

    fn has_path(&self, worker: ActorId, item: ActorId) -> bool {
        self.tiles().is_none_or(|it| it.has_path(self, worker, item))
    }

    fn relation(&self, unit: ActorId, target: ActorId) -> Option<Relation> {
        self.world.relations.get(&(unit, target)).copied()
    }

    fn stack(&self, actor: ActorId) -> Option<Stack> {
        self.actor(actor)?.stack
    }

    fn contents(&self, holder: ActorId) -> &[ActorId] {
        self.actor(holder).map_or(&[], |it| &it.contents)
    }

    fn implements(&self, id: &str) -> bool {
        self.world.implemented.contains(id)
    }

    fn condition(&self, id: &str, unit: Option<ActorId>, arguments: Arguments<'_>) -> bool {
        self.last_answer(Asked::Condition, (id, (unit, arguments))).unwrap_or(false)
    }

    fn can_use(&self, unit: ActorId, ability: TagIndex) -> bool {
        self.last_answer(Asked::CanUse, (unit, ability)).unwrap_or(true)
    }

    fn does_work_of(&self, command: &str) -> bool {
        self.world.worked_commands.contains(command)
    }
}

impl ColonyHost for HostFacts {
    fn search(&self, from: ActorId) -> Box<dyn Search + '_> {
        match self.tiles() {
            Some(navigator) => navigator.search(self, from),
            None => Box::new(StraightSearch { host: self, from }),
        }
    }

    fn search_toward(&self, object: ActorId) -> Box<dyn Search + '_> {
        self.tiles().map_or_else(|| self.search(object), |it| it.search_toward(self, object))
    }

    fn can_reach(&self, worker: ActorId, object: ActorId) -> bool {
        self.has_path(worker, object)
    }

    fn shortest_path(&self, straight: f64) -> f64 {
        self.tiles().map_or(straight, |_| adjutant_nav::Navigator::shortest_path(straight))
    }
}

struct StraightSearch<'a> {
    host: &'a HostFacts,
    from: ActorId,
}

impl Search for StraightSearch<'_> {
    fn distance_to(&mut self, actor: ActorId, _: f64) -> Option<f64> {
        Some(self.host.position(self.from)?.distance(self.host.position(actor)?))
    }
}
