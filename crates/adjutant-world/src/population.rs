//! Adding actors to a world, and arranging them in groups and stores.

use adjutant_core::model::ActorName;
use adjutant_core::{
    ActorId, AttributeIndex, GroupKind, Host, KindIndex, Location, Stack, TagIndex, TaskTypeIndex,
    Tick,
};

use crate::World;

/// What an actor starts with, besides what its kind gives it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct NewActor {
    /// Its name in the trace. If this is empty, it is named after its kind.
    pub name: String,
    /// Its kind. Only a squad or a team can do without one.
    pub kind: Option<KindIndex>,
    /// Its position. A group has none, and neither has an item that is held.
    pub at: Option<Location>,
    /// The direction that it looks in.
    pub facing: Option<Location>,
    /// The route of the map that `walk_route` follows.
    pub route: Option<String>,
    /// Its own tags.
    pub tags: Vec<TagIndex>,
    /// Its own attributes.
    pub attributes: Vec<(AttributeIndex, f64)>,
    /// How much it likes each task type, as a worker.
    pub preferences: Vec<(TaskTypeIndex, f64)>,
    /// Its weight as the object of tasks.
    pub weight: Option<f64>,
    /// Whether it is a squad or a team.
    pub group: Option<GroupKind>,
}

impl NewActor {
    /// An actor of a kind, at a place.
    pub fn of_kind(kind: KindIndex, at: Location) -> Self {
        Self { kind: Some(kind), at: Some(at), ..Self::default() }
    }

    /// A squad or a team.
    pub fn group(kind: GroupKind, name: impl Into<String>) -> Self {
        Self { name: name.into(), group: Some(kind), ..Self::default() }
    }
}

impl World {
    /// Adds an actor. Those that are added before the first tick are like a scenario's.
    pub fn add_actor(&mut self, actor: NewActor) -> ActorId {
        let id = self.host.allocate_id();
        if self.runtime.now() == Tick(0) && id == self.host.first_spawned {
            self.host.first_spawned = self.host.next_id;
        }
        self.add_actor_as(id, actor);
        id
    }

    /// Keeps the ids below `count` for [`Self::add_actor_as`].
    #[doc(hidden)]
    pub fn reserve_ids(&mut self, count: u64) {
        (self.host.first_spawned, self.host.next_id) = (ActorId(count), ActorId(count));
    }

    #[doc(hidden)]
    pub fn add_actor_as(&mut self, id: ActorId, actor: NewActor) {
        let Self { runtime, host, board, .. } = self;
        let def = actor.kind.and_then(|kind| runtime.pack().kinds.get(kind));
        let (kind, is_bodiless) = (def.and(actor.kind), def.is_some_and(|it| it.is_bodiless));
        let name = match def {
            _ if !actor.name.is_empty() => ActorName(actor.name),
            def => host.next_name(def.map_or("Group", |it| it.name.as_str())),
        };
        let at = actor.at.filter(|at| at.is_finite() && !is_bodiless && actor.group.is_none());
        host.add(id, name, kind, at);
        for (attribute, value) in actor.attributes.into_iter().filter(|it| it.1.is_finite()) {
            host.set_attribute(id, attribute, value);
        }
        host.set_facing(id, actor.facing.and_then(unit_vector));
        runtime.add_actor(host, id, kind);
        if let Some(route) = &actor.route {
            runtime.set_route(id, Some(route));
        }
        for tag in actor.tags {
            runtime.add_tag(host, id, tag, None);
        }
        if let Some(kind) = actor.group {
            runtime.make_group(id, kind);
        }
        for (task, preference) in actor.preferences {
            board.set_preference(id, task, preference);
        }
        if let Some(weight) = actor.weight {
            board.set_object_weight(id, weight);
        }
        self.newcomers.push(id);
    }

    /// Moves an actor into a squad or a team, out of its former one. The first to join leads.
    pub fn join(&mut self, member: ActorId, group: ActorId) {
        self.runtime.join(member, group);
    }

    /// Makes a member its group's leader.
    pub fn set_leader(&mut self, group: ActorId, leader: ActorId) {
        self.runtime.set_leader(group, leader);
    }

    /// Sets how many items an actor is, and who holds them. An actor that is no item is left alone,
    /// and a holder that is gone or is an item itself counts as the ground.
    pub fn set_stack(&mut self, item: ActorId, stack: Stack) {
        let Some(most) = self.host.kind_def(item).and_then(|kind| kind.stack_limit) else { return };
        let can_hold = |&it: &ActorId| self.runtime.contains(it) && self.host.stack(it).is_none();
        let stack = Stack::new(stack.count.min(most).max(1), stack.holder.filter(can_hold));
        let former = self.host.stack(item).and_then(|it| it.holder);
        self.host.set_stack(item, stack);
        if self.runtime.now() > Tick(0) {
            for actor in [Some(item), former, stack.holder].into_iter().flatten() {
                self.runtime.actor_changed(&mut self.host, actor);
            }
        }
    }

    /// Puts an actor somewhere, and turns it if `facing` is a direction. One that has no position
    /// of its own is left alone.
    pub fn set_pose(&mut self, actor: ActorId, at: Location, facing: Location) {
        if at.is_finite() && self.host.bodies.has_own_position(actor) {
            self.host.bodies.set_position(actor, Some(at));
            self.host.navigator.relocate(actor, at);
            self.host.set_facing(actor, unit_vector(facing));
        }
    }

    /// Runs the tag rules of the newcomers that look at others, now that all have been arranged.
    #[doc(hidden)]
    pub fn settle(&mut self) {
        if self.newcomers.is_empty() {
            return;
        }
        for actor in std::mem::take(&mut self.newcomers) {
            if self.runtime.kind_def(actor).is_some_and(|kind| kind.has_polled_rules) {
                self.runtime.actor_changed(&mut self.host, actor);
            }
        }
        self.collect_records();
    }
}

/// A vector that is of unit length already keeps its very bits.
fn unit_vector(direction: Location) -> Option<Location> {
    let is_unit =
        direction.z == 0.0 && (direction.distance(Location::default()) - 1.0).abs() < 1e-12;
    if is_unit { Some(direction) } else { direction.flat().normalized() }
}
