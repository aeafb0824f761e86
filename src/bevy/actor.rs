//! The components of an actor, and which entity is which actor.

use std::collections::VecDeque;
use std::sync::Arc;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use rustc_hash::FxHashMap;

use crate::{ActorId, GroupKind, KindIndex, Pack};

/// Makes an entity an actor: a unit if its kind takes orders, and else an object or a group.
///
/// It stands where its `Transform` and those of its parents put it. While it is `Disabled`, it does
/// nothing and nobody finds it. Despawning it, or taking this off, ends its orders. When a tree removes the actor, the entity is despawned.
#[derive(Component, Clone, Debug)]
#[component(immutable)]
#[require(Attributes)]
pub struct Actor {
    pub(super) kind: Option<String>,
    pub(super) group: Option<GroupKind>,
    pub(super) joins: Vec<Entity>,
    pub(super) count: u32,
}

impl Actor {
    /// An actor of the kind with this id.
    pub fn new(kind: impl Into<String>) -> Self {
        Self { kind: Some(kind.into()), group: None, joins: Vec::new(), count: 1 }
    }

    /// A squad or a team with no kind. The first actor to join it leads.
    pub fn group(group: GroupKind) -> Self {
        Self { kind: None, group: Some(group), joins: Vec::new(), count: 1 }
    }

    /// Gives a squad or a team a kind, for its brain, tags and attributes.
    #[must_use]
    pub fn of_kind(self, kind: impl Into<String>) -> Self {
        Self { kind: Some(kind.into()), ..self }
    }

    /// Starts it in a squad or a team.
    #[must_use]
    pub fn joining(mut self, group: Entity) -> Self {
        self.joins.push(group);
        self
    }

    /// Starts a stack of items with so many, and not one.
    #[must_use]
    pub fn with_count(self, count: u32) -> Self {
        Self { count: count.max(1), ..self }
    }

    /// The id of its kind.
    pub fn kind(&self) -> Option<&str> {
        self.kind.as_deref()
    }
}

/// An actor's attributes, by name. One that has not been set follows the pack.
#[derive(Component, Debug, Default)]
pub struct Attributes {
    pub(super) own: Vec<(Box<str>, f64)>,
    pub(super) defaults: Option<(Arc<Pack>, Option<KindIndex>)>,
    /// The actor's tag rules have seen what the game has set.
    pub(super) is_seen: bool,
}

/// The tag rules of whichever actor gets the copy have still to see it.
impl Clone for Attributes {
    fn clone(&self) -> Self {
        Self { own: self.own.clone(), defaults: self.defaults.clone(), is_seen: false }
    }
}

impl Attributes {
    /// These, with one more set.
    #[must_use]
    pub fn with(mut self, name: &str, value: f64) -> Self {
        self.set(name, value);
        self
    }

    /// An attribute's value. Defaults are known from the actor's first tick.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.own(name).or_else(|| {
            let (pack, kind) = self.defaults.as_ref()?;
            Some(pack.default_attribute(*kind, pack.attribute(name)?))
        })
    }

    /// Sets an attribute, and has the actor's tag rules run. A value that is not finite is ignored.
    pub fn set(&mut self, name: &str, value: f64) {
        if value.is_finite() {
            self.store(name, value);
            self.is_seen = false;
        }
    }

    pub(super) fn own(&self, name: &str) -> Option<f64> {
        self.own.iter().find(|(held, _)| **held == *name).map(|&(_, value)| value)
    }

    pub(super) fn store(&mut self, name: &str, value: f64) {
        match self.own.iter_mut().find(|(held, _)| **held == *name) {
            Some((_, held)) => *held = value,
            None => self.own.push((name.into(), value)),
        }
    }
}

/// Which entity is which actor. Ids go by the order of spawning, so that runs repeat.
#[derive(Resource, Debug, Default)]
pub struct Roster {
    actors: EntityHashMap<ActorId>,
    /// An actor that has left stays until its last events have been reported.
    entities: FxHashMap<ActorId, Entity>,
    pub(super) count: u64,
    /// The id for the entity that the plugin itself is spawning.
    reserved: Option<ActorId>,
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

    /// In no useful order.
    pub(super) fn ids(&self) -> impl Iterator<Item = ActorId> + '_ {
        self.actors.values().copied()
    }

    /// The entity, unless it has stopped being this actor.
    pub(super) fn body(&self, actor: ActorId) -> Option<Entity> {
        self.entity(actor).filter(|&entity| self.actor(entity) == Some(actor))
    }

    pub(super) fn into_bodies(self) -> Vec<Entity> {
        let mut bodies: Vec<_> = self.actors.into_iter().collect();
        bodies.sort_unstable_by_key(|&(_, actor)| actor);
        bodies.into_iter().map(|(entity, _)| entity).collect()
    }

    pub(super) fn next_id(&mut self) -> ActorId {
        self.count += 1;
        ActorId(self.count - 1)
    }

    /// Spawns the entity of an actor that the runtime has, or adds itself. `bundle` has an [`Actor`].
    pub(super) fn spawn(
        world: &mut World,
        actor: ActorId,
        bundle: impl Bundle,
        at: Option<Transform>,
    ) {
        world.resource_mut::<Self>().reserved = Some(actor);
        match at {
            Some(transform) => world.spawn((bundle, transform)),
            None => world.spawn(bundle),
        };
    }

    /// Despawns the entities of removed actors, but for those that the game has kept as something
    /// else. An observer may restore a game on the way, whose actors must stay.
    pub(super) fn despawn_removed(world: &mut World) {
        while let Some(actor) = world.resource_mut::<Self>().removed.pop_front() {
            let mut roster = world.resource_mut::<Self>();
            let body = roster.body(actor);
            roster.entities.remove(&actor);
            if let Some(entity) = body {
                roster.actors.remove(&entity);
                _ = world.try_despawn(entity);
            }
        }
    }
}

pub(super) fn arrive(
    event: On<Insert, Actor>,
    mut roster: ResMut<Roster>,
    mut attributes: Query<&mut Attributes>,
) {
    let actor = roster.reserved.take().unwrap_or_else(|| {
        // They may be those of what the entity was before, or a copy of another's.
        attributes.get_mut(event.entity).into_iter().for_each(|mut it| it.defaults = None);
        let actor = roster.next_id();
        roster.arrivals.push(actor);
        actor
    });
    roster.actors.insert(event.entity, actor);
    roster.entities.insert(actor, event.entity);
}

pub(super) fn depart(event: On<Discard, Actor>, mut roster: ResMut<Roster>) {
    let actor = roster.actors.remove(&event.entity);
    roster.departures.extend(actor);
}
