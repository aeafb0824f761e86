//! How a sighting becomes a memory, and how a memory runs out.

use super::sight::{Sighting, sort_nearest_first};
use crate::model::{Location, SenseChange, limits};
use crate::runtime::eval::{Eval, Frame};
use crate::runtime::world::World;
use crate::runtime::{ActorId, Host, Pack, Tick};

/// What an actor knows of another that it has seen or heard.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Memory {
    /// The other actor, which may have been removed since.
    pub other: ActorId,
    /// Where it was last seen, or where its noise was made.
    pub at: Location,
    /// When that was.
    pub sensed: Tick,
    /// Whether it is in sight now.
    pub is_seen: bool,
    /// Whether the actor `notices` it. The noise of a friend is heard, but makes no foe of it.
    pub is_noticed: bool,
}

impl World {
    /// Updates what an actor sees, and what it still remembers.
    pub(super) fn look(&mut self, pack: &Pack, host: &dyn Host, actor: ActorId) -> Option<()> {
        let senses = pack.kinds[self.facts.kind_of(actor)?].senses.as_deref()?;
        let (mut seen, frame, now) =
            (std::mem::take(&mut self.scratch.sightings), Frame::default(), self.facts.now);
        self.scratch.refuel(pack);
        let mut eval = Eval::new(pack, &self.facts, host, &mut self.scratch, Some(actor), &frame);
        let span = pack.ticks(eval.number(&senses.memory).unwrap_or(0.0));
        eval.list_visible(&mut seen);

        let mut memories = std::mem::take(&mut self.facts.actor_mut(actor)?.memories);
        seen.retain(|&Sighting { other, extent, .. }| {
            let memory =
                Memory { other, at: extent.at, sensed: now, is_seen: true, is_noticed: true };
            !remember(&mut memories, memory).is_some_and(|earlier| earlier.is_seen)
        });
        // A tree reacts to the first event, which should be about the nearest.
        sort_nearest_first(&mut seen, self.facts.tie_breaker);
        for Sighting { other, extent, .. } in seen.drain(..) {
            self.report_sense(pack, actor, SenseChange::Saw, (other, extent.at), 0.0);
        }
        let mut surplus = memories.len().saturating_sub(2 * limits::SEEN_ACTORS);
        memories.retain_mut(|memory| {
            let known = (memory.other, memory.at);
            if memory.is_seen && memory.sensed != now {
                memory.is_seen = false;
                self.report_sense(pack, actor, SenseChange::Lost, known, 0.0);
            }
            let forgets = !memory.is_seen && (now - memory.sensed >= span || surplus > 0);
            if forgets {
                surplus = surplus.saturating_sub(1);
                self.report_sense(pack, actor, SenseChange::Forgot, known, 0.0);
            }
            !forgets
        });
        self.scratch.sightings = seen;
        self.facts.actor_mut(actor)?.memories = memories;
        Some(())
    }
}

/// Stores a memory, and returns the one that it replaces.
pub(super) fn remember(memories: &mut Vec<Memory>, memory: Memory) -> Option<Memory> {
    match memories.binary_search_by_key(&memory.other, |held| held.other) {
        Ok(position) => Some(std::mem::replace(&mut memories[position], memory)),
        Err(position) => {
            memories.insert(position, memory);
            None
        }
    }
}
