//! The components of an actor, and which entity is which actor.

use std::collections::VecDeque;
use std::sync::Arc;

use adjutant_core::{ActorId, GroupKind, KindIndex, Pack};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use rustc_hash::FxHashMap;

/// Makes an entity an actor: a unit if its kind takes orders, and else an object or a group.
///
/// Its position comes from its `Transform` and those of its parents. While it is `Disabled`, it
/// does nothing and cannot be found. Despawning it, or removing this component, ends its orders.
/// When a tree removes the actor, the entity is despawned.
#[derive(Component, Clone, Debug)]
#[component(immutable)]
#[require(Attributes)]
pub struct Actor {
    pub(super) kind: Option<String>,
    pub(super) group: Option<GroupKind>,
    pub(super) groups_to_join: Vec<Entity>,
    pub(super) count: u32,
    pub(super) route: Option<String>,
}

impl Actor {
    /// An actor of the kind with this id.
    pub fn new(kind: impl Into<String>) -> Self {
        Self {
            kind: Some(kind.into()),
            group: None,
            groups_to_join: Vec::new(),
            count: 1,
            route: None,
        }
    }

    /// A squad or a team with no kind. The first actor to join it leads.
    pub fn group(group: GroupKind) -> Self {
        Self { kind: None, group: Some(group), groups_to_join: Vec::new(), count: 1, route: None }
    }

    /// Gives a squad or a team a kind, for its brain, tags and attributes.
    #[must_use]
    pub fn of_kind(self, kind: impl Into<String>) -> Self {
        Self { kind: Some(kind.into()), ..self }
    }

    /// Starts it in a squad or a team.
    #[must_use]
    pub fn joining(mut self, group: Entity) -> Self {
        self.groups_to_join.push(group);
        self
    }

    /// Sets how many items a stack starts with. The default is one.
    #[must_use]
    pub fn with_count(self, count: u32) -> Self {
        Self { count: count.max(1), ..self }
    }

    /// Sets the route of the map that `walk_route` walks for it, unless that names another.
    #[must_use]
    pub fn with_route(self, route: impl Into<String>) -> Self {
        Self { route: Some(route.into()), ..self }
    }

    /// The id of its kind.
    pub fn kind(&self) -> Option<&str> {
        self.kind.as_deref()
    }
}

/// An actor's attributes, by name. One that has not been set follows the pack.
#[derive(Component, Debug, Default)]
pub struct Attributes {
    pub(super) overrides: Vec<(Box<str>, f64)>,
    pub(super) defaults: Option<(Arc<Pack>, Option<KindIndex>)>,
    /// Whether the actor's tag rules have run since the game last set a value.
    pub(super) is_synced: bool,
}

/// A clone is not synced, since the tag rules of the actor that gets it have not run on it.
impl Clone for Attributes {
    fn clone(&self) -> Self {
        Self {
            overrides: self.overrides.clone(),
            defaults: self.defaults.clone(),
            is_synced: false,
        }
    }
}

impl Attributes {
    /// Returns these attributes with one more set.
    #[must_use]
    pub fn with(mut self, name: &str, value: f64) -> Self {
        self.set(name, value);
        self
    }

    /// An attribute's value. Defaults are known from the actor's first tick.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.override_of(name).or_else(|| {
            let (pack, kind) = self.defaults.as_ref()?;
            Some(pack.default_attribute(*kind, pack.attribute(name)?))
        })
    }

    /// Sets an attribute, and has the actor's tag rules run. A value that is not finite is ignored.
    pub fn set(&mut self, name: &str, value: f64) {
        if value.is_finite() {
            self.store(name, value);
            self.is_synced = false;
        }
    }

    pub(super) fn override_of(&self, name: &str) -> Option<f64> {
        self.overrides.iter().find(|(held, _)| **held == *name).map(|&(_, value)| value)
    }

    pub(super) fn store(&mut self, name: &str, value: f64) {
        match self.overrides.iter_mut().find(|(held, _)| **held == *name) {
            Some((_, held)) => *held = value,
            None => self.overrides.push((name.into(), value)),
        }
    }
}

/// Which entity is which actor. Ids go by the order of spawning, so that runs repeat.
#[derive(Resource, Debug, Default)]
pub struct Roster {
    actors: EntityHashMap<ActorId>,
    /// An actor that has left stays until its last events have been reported.
    entities: FxHashMap<ActorId, Entity>,
    pub(super) ids_issued: u64,
    spawning_id: Option<ActorId>,
    pub(super) arrivals: Vec<ActorId>,
    pub(super) departures: Vec<ActorId>,
    /// Actors that have left the runtime, whose entities are still to be despawned.
    pub(super) removed: VecDeque<ActorId>,
}

impl Roster {
    /// The id by which the runtime knows an entity.
    pub fn actor(&self, entity: Entity) -> Option<ActorId> {
        self.actors.get(&entity).copied()
    }

    /// The entity of an actor.
    pub fn entity(&self, actor: ActorId) -> Option<Entity> {
        self.entities.get(&actor).copied()
    }

    /// Returns the ids in no particular order.
    pub(super) fn ids(&self) -> impl Iterator<Item = ActorId> + '_ {
        self.actors.values().copied()
    }

    /// Returns the actor's entity, unless that has stopped being this actor.
    pub(super) fn live_entity(&self, actor: ActorId) -> Option<Entity> {
        self.entity(actor).filter(|&entity| self.actor(entity) == Some(actor))
    }

    pub(super) fn into_entities(self) -> Vec<Entity> {
        let mut bodies: Vec<_> = self.actors.into_iter().collect();
        bodies.sort_unstable_by_key(|&(_, actor)| actor);
        bodies.into_iter().map(|(entity, _)| entity).collect()
    }

    pub(super) fn next_id(&mut self) -> ActorId {
        self.ids_issued += 1;
        ActorId(self.ids_issued - 1)
    }

    /// Spawns the entity for an actor that the runtime registers itself. `bundle` has an [`Actor`].
    pub(super) fn spawn(
        world: &mut World,
        actor: ActorId,
        bundle: impl Bundle,
        at: Option<Transform>,
    ) {
        world.resource_mut::<Self>().spawning_id = Some(actor);
        match at {
            Some(transform) => world.spawn((bundle, transform)),
            None => world.spawn(bundle),
        };
    }

    /// Despawns the entities of removed actors, except those that the game has reused. An observer
    /// may restore a game during this loop, and that game's actors must stay.
    pub(super) fn despawn_removed(world: &mut World) {
        while let Some(actor) = world.resource_mut::<Self>().removed.pop_front() {
            let mut roster = world.resource_mut::<Self>();
            let body = roster.live_entity(actor);
            roster.entities.remove(&actor);
            if let Some(entity) = body {
                roster.actors.remove(&entity);
                _ = world.try_despawn(entity);
            }
        }
    }
}

pub(super) fn on_actor_inserted(
    event: On<Insert, Actor>,
    mut roster: ResMut<Roster>,
    mut attributes: Query<&mut Attributes>,
) {
    let actor = roster.spawning_id.take().unwrap_or_else(|| {
        // The defaults may be left from the entity's earlier kind, or copied from another actor.
        if let Ok(mut attributes) = attributes.get_mut(event.entity) {
            attributes.defaults = None;
        }
        let actor = roster.next_id();
        roster.arrivals.push(actor);
        actor
    });
    roster.actors.insert(event.entity, actor);
    roster.entities.insert(actor, event.entity);
}

pub(super) fn on_actor_discarded(event: On<Discard, Actor>, mut roster: ResMut<Roster>) {
    let actor = roster.actors.remove(&event.entity);
    roster.departures.extend(actor);
}
