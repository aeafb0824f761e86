//! Loading the memory of the next turns while one runs.
//!
//! Turns come in a random order, so the processor cannot foresee them, and with thousands of units
//! it would spend most of a tick waiting for memory.

use super::Runtime;
use super::round::{Phase, Turn};

const CACHE_LINE_BYTES: usize = 64;
/// Fewer units than this stay in the cache anyway.
pub const MIN_PREFETCHED_UNITS: usize = 512;

#[inline]
pub fn prefetch<T: ?Sized>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    // An empty slice points nowhere, and looking that page up is slow.
    let skew = if size_of_val(value) == 0 { 0 } else { start.addr() % CACHE_LINE_BYTES };
    for line in 0..(skew + size_of_val(value)).div_ceil(CACHE_LINE_BYTES) {
        branches::prefetch_read_data::<u8, 0>(start.wrapping_add(line * CACHE_LINE_BYTES));
    }
}

/// How many pointers to follow from a run.
#[derive(Clone, Copy)]
pub enum PrefetchDepth {
    Parts,
    PartsOfInnerRuns,
}

impl Runtime {
    /// Each step follows a pointer that the one before it has loaded, a few turns earlier.
    #[inline]
    pub(super) fn prefetch_turns(&self, phase: Phase, upcoming: &[Turn]) {
        let &[nearest, _, near, _, far, _, furthest, ..] = upcoming else { return };
        let unit = |turn: Turn| self.units.get_index(turn.rank).map(|(_, unit)| unit);
        let actor = |turn: Turn| self.world.facts.actors.get_index(turn.actor_position);
        if let Some((unit, (id, actor))) = unit(furthest).zip(actor(furthest)) {
            prefetch(unit);
            prefetch(id);
            prefetch(actor);
        }
        if let Some((unit, (_, actor))) = unit(far).zip(actor(far)) {
            prefetch(&unit.event_serial);
            prefetch(&actor.memories[..]);
            prefetch(&actor.inbox[..]);
            if phase == Phase::Think {
                prefetch(&unit.brain);
            } else {
                prefetch(&unit.current);
                prefetch(&unit.queue);
                prefetch(&unit.run);
            }
        }
        for (turn, depth) in
            [(near, PrefetchDepth::Parts), (nearest, PrefetchDepth::PartsOfInnerRuns)]
        {
            match unit(turn) {
                Some(unit) if phase == Phase::Think => {
                    unit.brain.iter().for_each(|it| it.prefetch(depth))
                }
                Some(unit) => unit.run.iter().for_each(|it| it.prefetch(depth)),
                None => {}
            }
        }
    }
}
