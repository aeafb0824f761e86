//! Expressions that read what an actor, or any member of a group, sees and remembers.

use super::Eval;
use super::nearby::{Hit, sort_nearest_first};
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
            sort_nearest_first(hits, facts.tie_breaker);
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
        self.with_sensed(operator, actor, |hits| {
            let nearer = |a: &&Hit, b: &&Hit| a.cmp_distance(b, facts.tie_breaker);
            let is_present = |hit: &&Hit| facts.actor(hit.actor).is_some();
            // Looking up each one is slow, and the nearest has seldom been removed.
            let nearest = hits.iter().min_by(nearer).filter(is_present);
            nearest.or_else(|| hits.iter().filter(is_present).min_by(nearer)).map(|hit| hit.actor)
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
        let mut merged = std::mem::take(&mut self.scratch.memories);
        let (memories, merged_from) = match self.facts.actor(actor) {
            Some(own) if own.group.is_none() => (&own.memories, 0),
            _ => {
                let read = self.merge_memories(operator, actor, &mut merged);
                (&merged, read)
            }
        };
        let center =
            (!memories.is_empty()).then(|| self.position(actor)).flatten().unwrap_or_default();
        let mut lists = self.scratch.take_search_buffers();
        let sensed = memories.iter().filter(|it| is_sensed(operator, it));
        lists
            .hits
            .extend(sensed.map(|it| Hit { distance: it.at.distance(center), actor: it.other }));
        let has_fuel = self
            .scratch
            .spend_fuel(merged_from.max(lists.hits.len()) / MEMORIES_PER_STEP)
            .is_some();
        let result = has_fuel.then(|| then(&mut lists.hits));
        self.scratch.return_search_buffers(lists);
        merged.clear();
        self.scratch.memories = merged;
        result
    }

    /// Lists the freshest memory that a group has of each actor. Returns how many it has read.
    fn merge_memories(
        &self,
        operator: Operator,
        group: ActorId,
        merged: &mut Vec<Memory>,
    ) -> usize {
        merged.extend(self.memory_lists(group).flatten().filter(|it| is_sensed(operator, it)));
        let read = merged.len();
        merged.sort_unstable_by(|a, b| {
            let freshness =
                |it: &Memory| (it.is_seen, it.sensed, it.at.x.to_bits(), it.at.y.to_bits());
            a.other.cmp(&b.other).then_with(|| freshness(b).cmp(&freshness(a)))
        });
        merged.dedup_by_key(|memory| memory.other);
        read
    }
}

fn is_sensed(operator: Operator, memory: &Memory) -> bool {
    if operator == Operator::Seen { memory.is_seen } else { memory.is_noticed }
}
