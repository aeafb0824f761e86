//! Snapshots of the world at regular intervals, thinned to fit a memory budget.

use std::sync::Arc;

use adjutant_core::runtime::hash::size_of_text;
use adjutant_core::runtime::{Tick, Ticks};

use crate::Sandbox;

/// Units times ticks between two keyframes: few enough to simulate again within a frame or two.
const UNIT_TICKS_PER_KEYFRAME: u64 = 20_000;
/// A snapshot costs as much as several ticks, so snapshots must be much rarer than ticks.
const SPACING_TICKS: std::ops::RangeInclusive<u64> = 100..=400;
/// Measuring a world's size costs more than copying it, so this many keyframes share a measure.
const MEASURE_INTERVAL: usize = 32;

/// Dragging a number makes an edit on each frame, and a seek past them applies them all again.
const MAX_INPUTS_PER_KEYFRAME: u64 = 64;
/// The spacing grows no further than this, even if no keyframe fits the budget.
const MAX_SPACING_SCALE: u64 = 1 << 12;

pub struct Keyframe {
    pub sandbox: Sandbox,
    pub changes_applied: usize,
}

#[derive(Clone, Default)]
pub struct Keyframes {
    /// Each keyframe with its size in bytes. The first is the start of the run.
    frames: Vec<(Arc<Keyframe>, usize)>,
    bytes: usize,
    next_due: Tick,
    /// The multiplier of the usual spacing, which doubles with each thinning.
    spacing_scale: u64,
    /// The size of the last world that was measured, and its number of actors and tasks.
    measured: (usize, usize),
}

impl Keyframes {
    pub fn new(start: &Sandbox) -> Self {
        let mut keyframes = Self { spacing_scale: 1, ..Self::default() };
        keyframes.add(start, 0);
        keyframes
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn is_due(&self, now: Tick, changes_applied: usize) -> bool {
        let since =
            self.frames.last().map_or(0, |(last, _)| changes_applied - last.changes_applied);
        now >= self.next_due || since as u64 >= MAX_INPUTS_PER_KEYFRAME * self.spacing_scale
    }

    pub fn add(&mut self, sandbox: &Sandbox, changes_applied: usize) {
        let count = sandbox.world.host.actor_count() + sandbox.world.board.task_count() + 1;
        if self.frames.len().is_multiple_of(MEASURE_INTERVAL) {
            self.measured = (estimate_bytes(sandbox), count);
        }
        let bytes = self.measured.0 * count.max(self.measured.1) / self.measured.1;
        self.frames.push((Arc::new(Keyframe { sandbox: sandbox.clone(), changes_applied }), bytes));
        self.bytes += self.bytes_at(self.frames.len() - 1);
        let units = sandbox.world.runtime.units().count() as u64 + 1;
        let spacing =
            (UNIT_TICKS_PER_KEYFRAME / units).clamp(*SPACING_TICKS.start(), *SPACING_TICKS.end());
        self.next_due = sandbox.now() + Ticks(spacing * self.spacing_scale);
    }

    /// Drops every second keyframe until they fit in `max_bytes`. The first always stays.
    pub fn thin_to(&mut self, max_bytes: usize) {
        while self.bytes > max_bytes && self.frames.len() > 1 {
            let mut turns = [true, false].into_iter().cycle();
            self.frames.retain(|_| turns.next() == Some(true));
            self.spacing_scale = (self.spacing_scale * 2).min(MAX_SPACING_SCALE);
            self.recount_bytes();
        }
    }

    pub fn truncate(&mut self, end: Tick) {
        let count = self.count_until(end);
        if let Some((first_dropped, _)) = self.frames.get(count) {
            self.next_due = first_dropped.sandbox.now();
            self.frames.truncate(count);
            self.recount_bytes();
        }
    }

    pub fn at_or_before(&self, moment: Tick) -> &Keyframe {
        &self.frames[self.count_until(moment) - 1].0
    }

    pub fn after(&self, moment: Tick) -> Option<&Keyframe> {
        self.frames.get(self.count_until(moment)).map(|(keyframe, _)| &**keyframe)
    }

    fn count_until(&self, moment: Tick) -> usize {
        self.frames.partition_point(|(keyframe, _)| keyframe.sandbox.now() <= moment).max(1)
    }

    fn recount_bytes(&mut self) {
        self.bytes = (0..self.frames.len()).map(|at| self.bytes_at(at)).sum();
    }

    /// Keyframes share the map for as long as it does not change.
    fn bytes_at(&self, at: usize) -> usize {
        /// The size of a tile's cost, moves and region.
        const TILE_BYTES: usize = 8;
        let ((keyframe, bytes), earlier) =
            (&self.frames[at], at.checked_sub(1).map(|at| &self.frames[at].0));
        let (grid, map) =
            (keyframe.sandbox.world.host.terrain().grid(), &keyframe.sandbox.scenario.map);
        let is_shared =
            earlier.is_some_and(|it| std::ptr::eq(it.sandbox.world.host.terrain().grid(), grid));
        bytes + if is_shared { 0 } else { map.width() * map.rows.len() * TILE_BYTES }
    }
}

/// Estimates a snapshot's size. State takes up to three times as much memory as its RON text.
fn estimate_bytes(sandbox: &Sandbox) -> usize {
    const TASK_BYTES: usize = 512;
    let text = size_of_text(&(
        sandbox.world.runtime.hashable_state(),
        &sandbox.world.host,
        &sandbox.spoken_lines,
    ));
    size_of::<Sandbox>() + 3 * text + sandbox.world.board.task_count() * TASK_BYTES
}
