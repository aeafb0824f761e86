//! Queries about one actor, which combine the runtime's state and the host's.

use super::Eval;
use crate::model::{Extent, Location};
use crate::runtime::decision::Failure;
use crate::runtime::facts::Actor;
use crate::runtime::movement::{TOUCHING, TOUCHING_WALL};
use crate::runtime::program::{AbilityDef, Code};
use crate::runtime::{ActorId, AttributeIndex, TagIndex, Value};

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
        let state = self.facts.actor(actor)?;
        let (body, kind) = match &state.group {
            Some(group) => group.leader().map(|leader| (leader, self.facts.kind_of(leader)))?,
            None => (actor, state.kind),
        };
        let at = self.seen_position(body).filter(|at| at.is_finite())?;
        Some(Extent { at, footprint: self.pack.footprint(kind) })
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
        if let Some(actor) = self.named_actor(code) {
            return self.scratch.use_fuel().and_then(|()| self.extent_of(actor));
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
    #[inline]
    pub fn has_tag(&self, id: ActorId, tag: TagIndex) -> bool {
        self.facts.actor(id).is_some_and(|actor| {
            let own = self.snapshot_unit.filter(|&unit| unit == id);
            let seen = own.and_then(|_| self.facts.snapshot.has_tag(id, tag));
            seen.unwrap_or_else(|| actor.tags.has(tag))
                || (tag <= TagIndex::SELF && self.is_related(id, actor, tag))
        })
    }

    #[inline]
    pub(super) fn own_team(&self) -> Option<ActorId> {
        self.facts.entry(self.unit?)?.team
    }

    #[inline(never)]
    fn is_related(&self, id: ActorId, actor: &Actor, tag: TagIndex) -> bool {
        let Some(unit) = self.unit else { return false };
        match tag {
            TagIndex::RELATION => true,
            TagIndex::SELF => id == unit,
            _ => {
                let by_teams = || actor.relation_to(self.own_team());
                tag == self.host.relation(unit, id).unwrap_or_else(by_teams).tag()
            }
        }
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
