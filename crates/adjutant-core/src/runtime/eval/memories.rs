//! Expressions that read what an actor, or any member of a group, sees and remembers.

use super::Eval;
use super::search::Hit;
use crate::model::Operator;
use crate::runtime::program::Code;
use crate::runtime::{ActorId, Memory};

impl<'a> Eval<'a> {
    /// Returns the memories of an actor, and of each of its members.
    fn memory_lists(&self, actor: ActorId) -> impl Iterator<Item = &'a [Memory]> + use<'a> {
        let (facts, own) = (self.facts, self.facts.actor(actor));
        let members = own.into_iter().flat_map(|it| &it.group).flat_map(|group| &group.members);
        let perceivers = own.into_iter().chain(members.filter_map(|&member| facts.actor(member)));
        perceivers.map(|perceiver| perceiver.memories.as_slice())
    }

    /// Returns the freshest memory that one actor has of another.
    pub(super) fn memory(&mut self, actor: &Code, other: &Code) -> Option<Memory> {
        let (actor, other) = (self.actor(actor)?, self.actor(other)?);
        let memories = self.memory_lists(actor).filter_map(|list| {
            self.scratch.use_fuel()?;
            Some(list[list.binary_search_by_key(&other, |memory| memory.other).ok()?])
        });
        memories.max_by_key(|memory| (memory.is_seen, memory.sensed))
    }

    /// Adds the actors for `Seen` or `Known`, nearest first.
    pub(super) fn list_sensed(
        &mut self,
        operator: Operator,
        actor: &Code,
        found: &mut Vec<ActorId>,
    ) -> Option<()> {
        let ties = self.facts.tie_breaker;
        self.with_sensed(operator, actor, |hits| {
            hits.sort_unstable_by(|a, b| a.cmp_distance(b, ties));
            found.extend(hits.iter().map(|hit| hit.actor));
        })
    }

    /// Returns the first actor of `Seen` or `Known`, without sorting the rest.
    pub(super) fn nearest_sensed(
        &mut self,
        operator: Operator,
        actor: &Code,
    ) -> Option<Option<ActorId>> {
        let ties = self.facts.tie_breaker;
        self.scratch.use_fuel()?;
        let (nearest, count) = self.with_sensed(operator, actor, |hits| {
            (hits.iter().min_by(|a, b| a.cmp_distance(b, ties)).map(|hit| hit.actor), hits.len())
        })?;
        // A run must use the same fuel whether or not the debugger lists them all.
        self.scratch.spend_fuel(count).and(Some(nearest))
    }

    fn with_sensed<T>(
        &mut self,
        operator: Operator,
        actor: &Code,
        then: impl FnOnce(&mut [Hit]) -> T,
    ) -> Option<T> {
        let Some(actor) = self.actor(actor) else { return Some(then(&mut [])) };
        let mut memories = std::mem::take(&mut self.scratch.memories);
        let is_wanted = |memory: &&Memory| {
            if operator == Operator::Seen { memory.is_seen } else { memory.is_noticed }
        };
        let mut lists = 0;
        for list in self.memory_lists(actor).filter(|list| !list.is_empty()) {
            memories.extend(list.iter().filter(is_wanted));
            lists += 1;
        }
        let has_fuel = self.scratch.spend_fuel(memories.len() / 16).is_some();
        if lists > 1 {
            memories.sort_unstable_by(|a, b| {
                let freshness =
                    |it: &Memory| (it.is_seen, it.sensed, it.at.x.to_bits(), it.at.y.to_bits());
                a.other.cmp(&b.other).then_with(|| freshness(b).cmp(&freshness(a)))
            });
            memories.dedup_by_key(|memory| memory.other);
        }
        let center =
            (!memories.is_empty()).then(|| self.position(actor)).flatten().unwrap_or_default();
        let mut hits = std::mem::take(&mut self.scratch.hits);
        let present = memories.drain(..).filter(|memory| self.facts.actor(memory.other).is_some());
        hits.extend(present.map(|it| Hit { distance: it.at.distance(center), actor: it.other }));
        let result = has_fuel.then(|| then(&mut hits));
        hits.clear();
        (self.scratch.hits, self.scratch.memories) = (hits, memories);
        result
    }
}
