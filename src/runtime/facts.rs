//! The state of the actors that expressions can read.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::dice::TieBreaker;
use super::index::EntryIndex;
use super::inline;
use super::outset::Outset;
use super::run::Cooldown;
use super::tags::Tags;
use super::{
    ActorId, CommandIndex, Errand, Host, KindIndex, OrderedMap, Stack, TagIndex, Target, Tick,
    Value,
};
use crate::model::is_default;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Facts {
    pub now: Tick,
    pub actors: OrderedMap<ActorId, Actor>,
    /// The number of entries left by removed actors. They are dropped in batches to save shifting.
    pub blanks: usize,
    #[serde(default)]
    pub tie_breaker: TieBreaker,
    #[serde(default, skip_serializing_if = "Outset::is_empty")]
    pub outset: Outset,
}

impl Facts {
    pub fn actor(&self, id: ActorId) -> Option<&Actor> {
        self.actors.get(&id).filter(|actor| !actor.is_gone)
    }

    pub fn actor_mut(&mut self, id: ActorId) -> Option<&mut Actor> {
        self.actors.get_mut(&id).filter(|actor| !actor.is_gone)
    }

    pub fn kind_of(&self, id: ActorId) -> Option<KindIndex> {
        self.actors.get(&id)?.kind
    }

    pub fn has_tag(&self, id: ActorId, tag: TagIndex) -> bool {
        self.actor(id).is_some_and(|actor| actor.tags.has(tag))
    }

    /// Returns whether a unit has a tag, ignoring what other units changed in this tick.
    pub fn feels_tag(&self, unit: ActorId, tag: TagIndex) -> bool {
        self.outset.has_tag(unit, tag).unwrap_or_else(|| self.has_tag(unit, tag))
    }

    /// Returns whether an actor has no order, and none is pending for it or for its groups.
    pub fn is_idle(&self, id: ActorId) -> bool {
        self.actor(id).is_some_and(|actor| {
            let groups = [actor.squad, actor.team].into_iter().filter_map(|it| self.actor(it?));
            actor.doing.is_none() && groups.chain([actor]).all(|it| it.letters_pending == 0)
        })
    }

    pub fn population(&self) -> usize {
        self.actors.len() - self.blanks
    }

    pub fn errand(&self, unit: ActorId) -> Option<Errand> {
        self.actors.get(&unit)?.doing?.errand
    }

    pub fn set_errand(&mut self, unit: ActorId, errand: Option<Errand>) {
        if let Some(doing) = self.actors.get_mut(&unit).and_then(|actor| actor.doing.as_mut()) {
            doing.errand = errand;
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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Actor {
    pub kind: Option<KindIndex>,
    pub is_gone: bool,
    pub tags: Tags,
    /// Only the entries that have been written are stored.
    pub blackboard: Vec<(EntryIndex, Value)>,
    pub squad: Option<ActorId>,
    pub team: Option<ActorId>,
    /// This is set if the actor is itself a squad or a team.
    pub group: Option<Group>,
    pub doing: Option<Doing>,
    pub inbox: Vec<Delivery>,
    /// Cooldowns outlive the order that started them.
    pub cooldowns: Vec<Cooldown>,
    pub letters_pending: usize,
    #[serde(with = "inline")]
    pub toil: SmallVec<[Toil; 1]>,
    pub is_stirred: bool,
    pub is_restless: bool,
    pub is_blank: bool,
    /// The task board sets this flag.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_forbidden: bool,
}

impl Actor {
    pub fn stir(&mut self, id: ActorId, stirred: &mut Vec<ActorId>) {
        if !std::mem::replace(&mut self.is_stirred, true) {
            stirred.push(id);
        }
    }
}

/// The fraction of the work on an object that orders of one command have done.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Toil {
    pub command: Option<CommandIndex>,
    pub done: f64,
}

/// The part of a unit's current order that other trees can see.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Doing {
    pub command: CommandIndex,
    pub target: Target,
    pub issuer: Option<ActorId>,
    pub errand: Option<Errand>,
    #[serde(default)]
    pub has_picked_up: bool,
}

/// An event that state trees can react to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TreeEvent {
    /// The kind of event. A transition that listens for `A` also matches `A.B`.
    pub tag: TagIndex,
    /// The actor that caused it.
    pub source: Option<ActorId>,
    /// The actor that it is about.
    pub target: Option<ActorId>,
    /// An amount, such as the damage dealt.
    pub magnitude: f64,
}

impl TreeEvent {
    /// Creates an event with no source, no target and a magnitude of zero.
    pub fn new(tag: TagIndex) -> Self {
        Self { tag, source: None, target: None, magnitude: 0.0 }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Delivery {
    /// The serial rises with each event sent, so a tree can tell which it has handled.
    pub serial: u64,
    /// The event is kept through the following tick. Deferring it moves this forward.
    pub sent: Tick,
    pub event: TreeEvent,
}

/// The two kinds of bodiless actor that have members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum GroupKind {
    /// A few units that act together. An actor is in at most one.
    Squad,
    /// A side. An actor is in at most one, and teams decide relations unless the host does.
    Team,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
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
