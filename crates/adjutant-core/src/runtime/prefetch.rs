//! Loading the memory of the next turns while one runs.
//!
//! Turns come in a random order, so the processor cannot foresee them, and with thousands of units
//! it would spend most of a tick waiting for memory.

use super::round::{Phase, Turn};
use super::{Host, Runtime};

const CACHE_LINE_BYTES: usize = 64;
/// WebAssembly has no instruction for it.
pub const CAN_PREFETCH: bool = !cfg!(target_family = "wasm");
/// Fewer actors than this stay in the cache anyway.
pub const MIN_PREFETCHED_ACTORS: usize = 512;

/// How far ahead a loop over all actors prefetches.
pub const PREFETCH_AHEAD: usize = 8;

/// Begins to load a value into the cache.
#[inline(always)]
pub fn prefetch<T: ?Sized>(value: &T) {
    let (start, size) = (std::ptr::from_ref(value).cast::<u8>(), size_of_val(value));
    let load = |offset: usize| branches::prefetch_read_data::<u8, 0>(start.wrapping_add(offset));
    // An empty slice points nowhere, and looking that page up is slow.
    if size > 0 {
        (0..size.div_ceil(CACHE_LINE_BYTES)).for_each(|line| load(line * CACHE_LINE_BYTES));
        load(size - 1);
    }
}

#[inline(always)]
pub fn prefetch_some<T>(value: Option<&T>) {
    if let Some(value) = value {
        prefetch(value);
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
    pub(super) fn prefetch_turns(&self, host: &dyn Host, phase: Phase, upcoming: &[Turn]) {
        let &[nearest, near, _, far, _, furthest, ..] = upcoming else { return };
        let unit = |turn: Turn| &self.units[turn.rank];
        let actor = |turn: Turn| self.world.facts.actors.get(&turn.unit);
        prefetch(unit(furthest));
        prefetch_some(actor(furthest));
        host.prefetch(furthest.unit, phase == Phase::Act);
        if let Some(actor) = actor(far) {
            prefetch(&actor.memories[..]);
            prefetch(&actor.inbox[..]);
        }
        if phase == Phase::Think {
            prefetch(&unit(far).brain);
            prefetch_some(unit(near).brain.as_deref());
            if let Some(brain) = &unit(nearest).brain {
                brain.prefetch(PrefetchDepth::Parts);
            }
            return;
        }
        prefetch(&**unit(far));
        prefetch_some(unit(near).queue.front().map(|it| &it.replaces_current));
        if let Some(run) = &unit(near).run {
            run.prefetch(PrefetchDepth::Parts);
        }
        let Some(run) = &unit(nearest).run else { return };
        run.prefetch(PrefetchDepth::PartsOfInnerRuns);
        if let Some(target) = run.innermost_target()
            && let Some(state) = self.world.facts.actors.get(&target)
        {
            state.prefetch_head();
            host.prefetch(target, false);
        }
    }
}
