//! Expressions that read what an actor, or any member of a group, sees and remembers.

use super::Eval;
use super::nearby::Hit;
use crate::model::Operator;
use crate::runtime::program::Code;
use crate::runtime::{ActorId, Memory};

/// Reading this many memories costs one step of fuel.
const MEMORIES_PER_STEP: usize = 16;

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
        let facts = self.facts;
        let actor = self.actor(actor);
        self.with_sensed(operator, actor, |hits| {
            hits.sort_unstable_by(|a, b| a.cmp_distance(b, facts.tie_breaker));
            found.extend(hits.iter().map(|hit| hit.actor).filter(|&it| facts.actor(it).is_some()));
        })
    }

    /// Returns the first actor of `Seen` or `Known`, without sorting the rest.
    pub(super) fn nearest_sensed(
        &mut self,
        operator: Operator,
        actor: &Code,
    ) -> Option<Option<ActorId>> {
        let facts = self.facts;
        self.scratch.use_fuel()?;
        let actor = self.actor(actor);
        let own = actor.and_then(|it| facts.actor(it)).filter(|it| it.group.is_none());
        if let Some((actor, own)) = actor.zip(own) {
            let mut sensed = own.memories.iter().filter(|it| is_sensed(operator, it)).peekable();
            let center = sensed.peek().and_then(|_| self.position(actor)).unwrap_or_default();
            let hits = sensed.map(|it| Hit { distance: it.at.distance(center), actor: it.other });
            let nearest =
                hits.min_by(|a, b| a.cmp_distance(b, facts.tie_breaker)).map(|it| it.actor);
            // Looking up each one is slow, and the nearest has seldom been removed.
            if nearest.is_none_or(|it| facts.actor(it).is_some()) {
                return self
                    .scratch
                    .spend_fuel(own.memories.len() / MEMORIES_PER_STEP)
                    .and(Some(nearest));
            }
        }
        self.with_sensed(operator, actor, |hits| {
            let present = hits.iter().filter(|hit| facts.actor(hit.actor).is_some());
            present.min_by(|a, b| a.cmp_distance(b, facts.tie_breaker)).map(|hit| hit.actor)
        })
    }

    /// `then` gets the actors that have been removed too.
    fn with_sensed<T>(
        &mut self,
        operator: Operator,
        actor: Option<ActorId>,
        then: impl FnOnce(&mut [Hit]) -> T,
    ) -> Option<T> {
        let Some(actor) = actor else { return Some(then(&mut [])) };
        let mut memories = std::mem::take(&mut self.scratch.memories);
        let mut lists = 0;
        for list in self.memory_lists(actor).filter(|list| !list.is_empty()) {
            memories.extend(list.iter().filter(|it| is_sensed(operator, it)));
            lists += 1;
        }
        let has_fuel = self.scratch.spend_fuel(memories.len() / MEMORIES_PER_STEP).is_some();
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
        let mut hits = self.scratch.take_hits();
        hits.extend(
            memories.drain(..).map(|it| Hit { distance: it.at.distance(center), actor: it.other }),
        );
        let result = has_fuel.then(|| then(&mut hits));
        self.scratch.return_hits(hits);
        self.scratch.memories = memories;
        result
    }
}

fn is_sensed(operator: Operator, memory: &Memory) -> bool {
    if operator == Operator::Seen { memory.is_seen } else { memory.is_noticed }
}
