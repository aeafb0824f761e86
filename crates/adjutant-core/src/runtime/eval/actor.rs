//! Queries about one actor, which combine the runtime's state and the host's.

use std::cell::LazyCell;

use super::Eval;
use crate::model::{Extent, Location, TagList};
use crate::runtime::decision::Failure;
use crate::runtime::facts::Actor;
use crate::runtime::movement::{TOUCHING, TOUCHING_WALL};
use crate::runtime::program::{AbilityDef, Code};
use crate::runtime::{ActorId, AttributeIndex, Relation, TagIndex, Value};

impl<'a> Eval<'a> {
    pub(super) fn actor_state(&mut self, actor: &Code) -> Option<&'a Actor> {
        self.facts.actor(self.actor(actor)?)
    }

    /// Returns the actor whose position counts. For a group, that is its leader.
    pub(super) fn body_of(&self, actor: ActorId) -> Option<ActorId> {
        match &self.facts.actor(actor)?.group {
            Some(group) => group.leader(),
            None => Some(actor),
        }
    }

    pub fn position(&self, actor: ActorId) -> Option<Location> {
        self.seen_position(self.body_of(actor)?).filter(|at| at.is_finite())
    }

    /// Returns the tiles that an actor stands on.
    pub fn extent_of(&self, actor: ActorId) -> Option<Extent> {
        let body = self.body_of(actor)?;
        let at = self.seen_position(body).filter(|at| at.is_finite())?;
        Some(Extent { at, footprint: self.pack.footprint(self.facts.kind_of(body)) })
    }

    /// Returns whether an actor's body touches another's, or the tiles that the other blocks.
    pub(super) fn touches(&self, actor: ActorId, other: ActorId) -> Option<bool> {
        let kind = |id: ActorId| self.pack.kinds.get(self.facts.kind_of(id)?);
        let (at, Extent { at: corner, footprint }) =
            (self.position(actor)?, self.extent_of(other)?);
        let (Some((radius, _)), theirs) = (&kind(actor)?.body, kind(other)?) else {
            return Some(false);
        };
        let last = corner + footprint.diagonal();
        let edge = Location::new(
            at.x.clamp(corner.x - 0.5, last.x + 0.5),
            at.y.clamp(corner.y - 0.5, last.y + 0.5),
        );
        let distance = |to: Location| at.flat().distance(to.flat());
        let touches_body =
            theirs.body.as_ref().is_some_and(|it| distance(corner) <= TOUCHING * (radius + it.0));
        Some(touches_body || (theirs.blocks && distance(edge) <= radius + TOUCHING_WALL))
    }

    /// Evaluates `code` as a place, which keeps its footprint if it is an actor.
    pub(super) fn extent(&mut self, code: &Code) -> Option<Extent> {
        if self.pack.longest_footprint == 0.0 {
            return self.location(code).map(Extent::point);
        }
        match self.value(code)? {
            Value::Actor(actor) => self.extent_of(actor?),
            Value::Location(at) if at.is_finite() => Some(Extent::point(at)),
            _ => None,
        }
    }

    #[inline]
    pub fn seen_position(&self, body: ActorId) -> Option<Location> {
        self.facts.snapshot.position(self.unit, body).or_else(|| self.host.position(body))
    }

    pub fn attribute(&self, actor: ActorId, attribute: AttributeIndex) -> Option<f64> {
        let own = self.snapshot_unit.filter(|&unit| unit == actor);
        let seen = own.and_then(|unit| self.facts.snapshot.attribute(unit, attribute));
        seen.filter(|value| value.is_finite()).or_else(|| self.live_attribute(actor, attribute))
    }

    /// Returns the host's current value, ignoring the snapshot. A change must start from this.
    pub fn live_attribute(&self, actor: ActorId, attribute: AttributeIndex) -> Option<f64> {
        let kind = self.facts.actor(actor)?.kind;
        let stored = self.host.attribute(actor, attribute);
        Some(stored.unwrap_or_else(|| self.pack.default_attribute(kind, attribute)))
            .filter(|value| value.is_finite())
    }

    /// Returns whether an actor has a tag, including the tags of its relation to the unit.
    pub fn has_tag(&self, id: ActorId, tag: TagIndex) -> bool {
        self.facts.actor(id).is_some_and(|actor| {
            let own = self.snapshot_unit.filter(|&unit| unit == id);
            let seen = own.and_then(|_| self.facts.snapshot.has_tag(id, tag));
            seen.unwrap_or_else(|| actor.tags.has(tag))
                || self.is_related(id, actor, tag, || self.own_team())
        })
    }

    pub(super) fn own_team(&self) -> Option<ActorId> {
        self.facts.actors.get(&self.unit?)?.team
    }

    #[inline]
    pub(super) fn is_related(
        &self,
        id: ActorId,
        actor: &Actor,
        tag: TagIndex,
        own_team: impl FnOnce() -> Option<ActorId>,
    ) -> bool {
        let Some(unit) = self.unit.filter(|_| tag <= TagIndex::SELF) else { return false };
        match tag {
            TagIndex::RELATION => true,
            TagIndex::SELF => id == unit,
            _ => {
                let by_teams = || match (own_team(), actor.team) {
                    (Some(ours), Some(theirs)) if ours == theirs => Relation::Friendly,
                    (Some(_), Some(_)) => Relation::Hostile,
                    _ => Relation::Neutral,
                };
                tag == match self.host.relation(unit, id).unwrap_or_else(by_teams) {
                    Relation::Friendly => TagIndex::FRIENDLY,
                    Relation::Hostile => TagIndex::HOSTILE,
                    Relation::Neutral => TagIndex::NEUTRAL,
                }
            }
        }
    }

    /// Counts the items with a tag that are allowed and, if there are workers, reachable by one.
    pub(super) fn stock(&self, tag: TagIndex) -> f64 {
        let facts = self.facts;
        // A worker without the tags that its default command requires, such as a dead one, is out.
        let is_worker = |&(_, actor): &(&ActorId, &Actor)| {
            let kind = actor.kind.filter(|_| !actor.is_gone).map(|it| &self.pack.kinds[it]);
            kind.filter(|kind| kind.is_worker).is_some_and(|kind| {
                let tags =
                    kind.default_command.iter().flat_map(|&it| &self.pack.commands[it].rules.tags);
                tags.filter(|(list, _)| *list == TagList::UnitHas)
                    .all(|&(_, tag)| actor.tags.has(tag))
            })
        };
        let mut workers = facts.actors.iter().filter(is_worker).map(|(&id, _)| id);
        // The first worker can nearly always reach the item, and listing the others allocates.
        let first = workers.next();
        let others = LazyCell::new(|| workers.collect::<Vec<_>>());
        let is_usable = |&item: &ActorId| {
            let holder = self.host.stack(item).and_then(|stack| stack.holder);
            let is_allowed = |id: ActorId| facts.actor(id).is_none_or(|it| !it.is_forbidden);
            let reaches = |worker: ActorId| {
                self.can_reach.is_none_or(|can_reach| can_reach(worker, item))
                    && self.host.has_path(worker, item)
            };
            let is_site =
                |id: ActorId| facts.kind_of(id).is_some_and(|it| self.pack.kinds[it].is_blueprint);
            holder.into_iter().chain([item]).all(is_allowed)
                && !holder.is_some_and(is_site)
                && (first.is_none_or(reaches) || others.iter().copied().any(reaches))
        };
        let items = facts.actors.iter().filter(|(_, actor)| actor.tags.has(tag)).map(|(&id, _)| id);
        self.count_items(items.filter(is_usable), tag)
    }

    pub fn count_items(&self, actors: impl Iterator<Item = ActorId>, tag: TagIndex) -> f64 {
        let stacks = actors.filter(|&actor| self.facts.has_tag(actor, tag));
        let counts = stacks.filter_map(|actor| self.host.stack(actor)).map(|it| it.count);
        counts.fold(0.0, |sum, count| sum + f64::from(count))
    }

    /// Returns the unit's ability, if the unit can pay for it and it is not on cooldown.
    pub fn ready_ability(&self, unit: ActorId, tag: TagIndex) -> Result<&'a AbilityDef, Failure> {
        let kind = self.facts.actor(unit).and_then(|actor| actor.kind);
        let ability = kind.and_then(|kind| self.pack.kinds[kind].ability(tag));
        let ability = ability.ok_or(Failure::NoSuchAbility)?;
        for &(attribute, cost) in &ability.cost {
            let held = self.attribute(unit, attribute);
            if held.is_none_or(|held| held < cost) {
                return Err(Failure::CannotPay { attribute, cost, held: held.unwrap_or_default() });
            }
        }
        match ability.cooldown {
            Some((tag, _)) if self.facts.sees_own_tag(unit, tag) => {
                Err(Failure::CoolingDown(Some(tag)))
            }
            _ => Ok(ability),
        }
    }
}
