//! What can be read of one actor, from the runtime and the host together.

use super::Eval;
use crate::model::Location;
use crate::runtime::decision::Failure;
use crate::runtime::facts::Actor;
use crate::runtime::program::{AbilityDef, Code};
use crate::runtime::{ActorId, AttributeIndex, Relation, TagIndex};

impl<'a> Eval<'a> {
    pub(super) fn state_of(&mut self, actor: &Code) -> Option<&'a Actor> {
        self.facts.actor(self.actor(actor)?)
    }

    /// A group stands where its leader does.
    pub(super) fn body_of(&self, actor: ActorId) -> Option<ActorId> {
        match &self.facts.actor(actor)?.group {
            Some(group) => group.leader(),
            None => Some(actor),
        }
    }

    pub fn position(&self, actor: ActorId) -> Option<Location> {
        self.host.position(self.body_of(actor)?).filter(|at| at.is_finite())
    }

    pub fn attribute(&self, actor: ActorId, attribute: AttributeIndex) -> Option<f64> {
        let kind = self.facts.actor(actor)?.kind;
        let stored = self.host.attribute(actor, attribute);
        Some(stored.unwrap_or_else(|| self.pack.default_attribute(kind, attribute)))
            .filter(|value| value.is_finite())
    }

    /// Counts the relation tags that the actor has as seen from the unit.
    pub fn has_tag(&self, id: ActorId, tag: TagIndex) -> bool {
        self.facts.actor(id).is_some_and(|actor| {
            actor.tags.has(tag) || self.is_related(id, actor, tag, || self.own_team())
        })
    }

    pub(super) fn own_team(&self) -> Option<ActorId> {
        self.facts.actors.get(&self.unit?)?.team
    }

    /// Whether `tag` is a relation that the actor has to the unit.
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

    /// How many items with a tag are among `actors`.
    pub fn count_items(&self, actors: impl Iterator<Item = ActorId>, tag: TagIndex) -> f64 {
        let stacks = actors.filter(|&actor| self.facts.has_tag(actor, tag));
        stacks
            .filter_map(|actor| self.host.stack(actor))
            .fold(0.0, |sum, it| sum + f64::from(it.count))
    }

    /// The ability of the unit's kind, if the unit can pay for it and it is not cooling down.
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
            Some((tag, _)) if self.facts.has_tag(unit, tag) => Err(Failure::CoolingDown(Some(tag))),
            _ => Ok(ability),
        }
    }
}
