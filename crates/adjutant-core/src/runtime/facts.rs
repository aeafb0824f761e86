//! The state of the actors that expressions can read.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::index::EntryIndex;
use super::prefetch::prefetch;
use super::rng::TieBreaker;
use super::run::Cooldown;
use super::snapshot::TickSnapshot;
use super::tag_filter::TeamKey;
use super::tags::Tags;
use super::{
    ActorId, ActorMap, CommandIndex, Host, KindIndex, Memory, Order, OrderedMap, Relation,
    ReservedItems, Stack, TagIndex, Target, Text, Tick, Ticks, Value,
};
use crate::model::Location;

#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub now: Tick,
    pub actors: ActorMap<Actor>,
    /// The number of entries left by removed actors. They are dropped in batches to save shifting.
    pub tombstones: usize,
    pub tie_breaker: TieBreaker,
    /// The time that had passed in the run which this one continues.
    pub seed_offset: Ticks,
    pub snapshot: TickSnapshot,
    /// The place that each unit last chose with `apart`, and when.
    pub reserved_places: OrderedMap<ActorId, (Location, Tick)>,
    /// The orders of each unit that place a building. They follow from its orders, so are not saved.
    pub placements: BTreeMap<ActorId, Vec<Order>>,
}

impl Facts {
    /// Returns the tick that decides the order of turns, and when actors look around.
    pub fn seed_tick(&self) -> Tick {
        self.now + self.seed_offset
    }

    #[inline]
    pub fn actor(&self, id: ActorId) -> Option<&Actor> {
        self.entry(id).filter(|actor| !actor.is_gone)
    }

    /// Returns an actor, even if it is gone.
    #[inline]
    pub fn entry(&self, id: ActorId) -> Option<&Actor> {
        self.actors.get(&id)
    }

    /// Returns `None` for a team that is not among the actors.
    #[inline]
    pub fn team_key(&self, team: Option<ActorId>) -> Option<TeamKey> {
        team.map_or(Some(TeamKey::NONE), |team| self.actors.get_index_of(&team).map(TeamKey::at))
    }

    #[inline]
    pub fn actor_mut(&mut self, id: ActorId) -> Option<&mut Actor> {
        self.actors.get_mut(&id).filter(|actor| !actor.is_gone)
    }

    #[inline]
    pub fn kind_of(&self, id: ActorId) -> Option<KindIndex> {
        self.entry(id)?.kind
    }

    #[inline]
    pub fn has_tag(&self, id: ActorId, tag: TagIndex) -> bool {
        self.actor(id).is_some_and(|actor| actor.tags.has(tag))
    }

    /// Returns whether a unit has a tag, ignoring what other units changed in this tick.
    #[inline]
    pub fn sees_own_tag(&self, unit: ActorId, tag: TagIndex) -> bool {
        self.snapshot.has_tag(unit, tag).unwrap_or_else(|| self.has_tag(unit, tag))
    }

    /// Returns whether an actor has no order, and none is pending for it or for its groups.
    pub fn is_idle(&self, id: ActorId) -> bool {
        self.actor(id).is_some_and(|actor| {
            let groups = [actor.squad, actor.team].into_iter().filter_map(|it| self.actor(it?));
            actor.current_order.is_none()
                && groups.chain([actor]).all(|it| it.pending_requests == 0)
        })
    }

    pub fn actor_count(&self) -> usize {
        self.actors.len() - self.tombstones
    }

    pub fn reserved_items(&self, unit: ActorId) -> Option<ReservedItems> {
        self.actors.get(&unit)?.current_order?.reserved_items
    }

    pub fn set_reserved_items(&mut self, unit: ActorId, reserved: Option<ReservedItems>) {
        if let Some(Actor { current_order: Some(order), .. }) = self.actors.get_mut(&unit) {
            order.reserved_items = reserved;
        }
    }

    pub fn stack(&self, host: &dyn Host, id: ActorId) -> Option<Stack> {
        self.actor(id).and_then(|_| host.stack(id))
    }

    pub fn contents<'a>(
        &'a self,
        host: &'a dyn Host,
        holder: ActorId,
    ) -> impl Iterator<Item = (ActorId, Stack)> + 'a {
        host.contents(holder).iter().filter_map(move |&id| Some((id, self.stack(host, id)?)))
    }
}

/// The fields that other units read come first, so that they share a cache line.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub struct Actor {
    pub kind: Option<KindIndex>,
    pub is_gone: bool,
    pub is_tombstone: bool,
    pub is_changed_for_board: bool,
    pub needs_tick: bool,
    /// The task board sets this flag.
    pub is_forbidden: bool,
    pub team: Option<ActorId>,
    /// This is set if the actor is itself a squad or a team.
    pub group: Option<Box<Group>>,
    pub tags: Tags,
    pub squad: Option<ActorId>,
    pub current_order: Option<OrderSummary>,
    pub pending_requests: usize,
    pub inbox: Vec<InboxEvent>,
    /// Whom it sees or remembers, sorted by their ids.
    pub memories: Vec<Memory>,
    /// Only the entries that have been written are stored.
    pub blackboard: Vec<(EntryIndex, Value)>,
    /// Cooldowns outlive the order that started them.
    pub cooldowns: Vec<Cooldown>,
    pub itinerary: Option<Box<Itinerary>>,
    pub controls: Option<Box<CardSettings>>,
    pub work_progress: SmallVec<[WorkProgress; 1]>,
}

impl Actor {
    /// Prefetches what other units read.
    #[inline]
    pub fn prefetch_head(&self) {
        prefetch(&self.kind);
        prefetch(&self.tags.bits);
    }

    #[inline]
    pub fn relation_to(&self, team: Option<ActorId>) -> Relation {
        match (team, self.team) {
            (Some(ours), Some(theirs)) if ours == theirs => Relation::Friendly,
            (Some(_), Some(_)) => Relation::Hostile,
            _ => Relation::Neutral,
        }
    }

    pub fn flag_for_board(&mut self, id: ActorId, changed: &mut Vec<ActorId>) {
        if !std::mem::replace(&mut self.is_changed_for_board, true) {
            changed.push(id);
        }
    }
}

/// What the player has set on a unit's card.
#[derive(Clone, Debug, Default)]
pub struct CardSettings {
    pub rally_point: Target,
    /// The commands whose autocast has been turned on or off.
    pub autocasts: Vec<(CommandIndex, bool)>,
}

/// A unit's own route, and how far it has come on each that it has begun.
#[derive(Clone, Debug, Default)]
pub struct Itinerary {
    pub own_route: Option<Text>,
    pub progress: Vec<RouteProgress>,
}

#[derive(Clone, Debug)]
pub struct RouteProgress {
    pub route: Text,
    /// The position of the point that the unit is heading for.
    pub next: usize,
    pub is_returning: bool,
}

/// The fraction of the work on an object that orders of one command have done.
#[derive(Clone, Copy, Debug)]
pub struct WorkProgress {
    pub command: Option<CommandIndex>,
    pub done: f64,
}

/// The part of a unit's current order that other trees can see.
#[derive(Clone, Copy, Debug)]
pub struct OrderSummary {
    pub command: CommandIndex,
    pub target: Target,
    pub issuer: Option<ActorId>,
    pub reserved_items: Option<ReservedItems>,
    pub has_picked_up: bool,
}

/// An event that state trees can react to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct TreeEvent {
    /// The kind of event. A transition that listens for `A` also matches `A.B`.
    pub tag: TagIndex,
    /// The actor that caused it.
    pub source: Option<ActorId>,
    /// The actor that it is about.
    pub target: Option<ActorId>,
    /// An amount, such as the damage dealt.
    pub magnitude: f64,
    /// A place, such as where a noise was made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Location>,
}

impl TreeEvent {
    /// Creates an event with no source, no target, no place and a magnitude of zero.
    pub fn new(tag: TagIndex) -> Self {
        Self { tag, source: None, target: None, magnitude: 0.0, place: None }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct InboxEvent {
    /// The serial rises with each event sent, so a tree can tell which it has handled.
    pub serial: u64,
    /// The event is kept through the following tick. Deferring it moves this forward.
    pub sent_tick: Tick,
    pub event: TreeEvent,
}

/// The two kinds of bodiless actor that have members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum GroupKind {
    /// A few units that act together. An actor is in at most one.
    Squad,
    /// A side. An actor is in at most one, and teams decide relations unless the host does.
    Team,
}

#[derive(Clone, Debug)]
pub struct Group {
    pub kind: GroupKind,
    /// The leader comes first.
    pub members: Vec<ActorId>,
}

impl Group {
    pub fn leader(&self) -> Option<ActorId> {
        self.members.first().copied()
    }
}
