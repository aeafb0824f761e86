//! Copies of the world at even steps, thinned to fit a budget.

use crate::runtime::hash::size_of_text;
use crate::runtime::{Tick, Ticks};
use crate::sandbox::Sandbox;

/// Ticks of single units between two keyframes: few enough to run again within a frame or two.
const WORK_BETWEEN: u64 = 20_000;
/// A copy costs as much as several ticks, so it must be rare beside them.
const SPACING: std::ops::RangeInclusive<u64> = 100..=400;
/// Measuring a world costs more than copying it, so one measure serves this many keyframes.
const MEASURED_EVERY: usize = 32;

/// Dragging a number is an edit on each frame, and a seek past them does them all again.
const MOST_DEEDS_BETWEEN: u64 = 64;
/// Past this, a keyframe that does not fit is tried no less often.
const MOST_STRETCH: u64 = 1 << 12;

pub struct Keyframe {
    pub sandbox: Sandbox,
    pub deeds_done: usize,
}

pub struct Keyframes {
    /// The first is the start. Each with its size.
    kept: Vec<(Keyframe, usize)>,
    bytes: usize,
    next_due: Tick,
    /// How many times as far apart as usual they are, since they were thinned.
    stretch: u64,
    /// The size of the last world that was measured, and how many things it had.
    measured: (usize, usize),
}

impl Keyframes {
    pub fn new(start: &Sandbox) -> Self {
        let mut keyframes =
            Self { kept: Vec::new(), bytes: 0, next_due: Tick(0), stretch: 1, measured: (0, 1) };
        keyframes.add(start, 0);
        keyframes
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn is_due(&self, now: Tick, deeds_done: usize) -> bool {
        let since = self.kept.last().map_or(0, |(last, _)| deeds_done - last.deeds_done);
        now >= self.next_due || since as u64 >= MOST_DEEDS_BETWEEN * self.stretch
    }

    pub fn add(&mut self, sandbox: &Sandbox, deeds_done: usize) {
        let things = sandbox.world.bodies.len() + sandbox.board.task_count() + 1;
        if self.kept.len().is_multiple_of(MEASURED_EVERY) {
            self.measured = (own_bytes(sandbox), things);
        }
        let bytes = self.measured.0 * things.max(self.measured.1) / self.measured.1;
        self.kept.push((Keyframe { sandbox: sandbox.clone(), deeds_done }, bytes));
        self.bytes += self.bytes_at(self.kept.len() - 1);
        let units = sandbox.runtime.units().count() as u64 + 1;
        let spacing = (WORK_BETWEEN / units).clamp(*SPACING.start(), *SPACING.end());
        self.next_due = sandbox.now() + Ticks(spacing * self.stretch);
    }

    /// Drops every other one until they fit in `room`. The start always stays.
    pub fn thin_to(&mut self, room: usize) {
        while self.bytes > room && self.kept.len() > 1 {
            let mut turns = [true, false].into_iter().cycle();
            self.kept.retain(|_| turns.next() == Some(true));
            self.stretch = (self.stretch * 2).min(MOST_STRETCH);
            self.count_bytes();
        }
    }

    pub fn cut(&mut self, end: Tick) {
        let count = self.count_until(end);
        if let Some((first_dropped, _)) = self.kept.get(count) {
            self.next_due = first_dropped.sandbox.now();
            self.kept.truncate(count);
            self.count_bytes();
        }
    }

    pub fn at_or_before(&self, moment: Tick) -> &Keyframe {
        &self.kept[self.count_until(moment) - 1].0
    }

    pub fn after(&self, moment: Tick) -> Option<&Keyframe> {
        self.kept.get(self.count_until(moment)).map(|(keyframe, _)| keyframe)
    }

    fn count_until(&self, moment: Tick) -> usize {
        self.kept.partition_point(|(keyframe, _)| keyframe.sandbox.now() <= moment).max(1)
    }

    fn count_bytes(&mut self) {
        self.bytes = (0..self.kept.len()).map(|at| self.bytes_at(at)).sum();
    }

    /// Keyframes share the map for as long as it does not change.
    fn bytes_at(&self, at: usize) -> usize {
        /// A tile's cost, its moves and its region.
        const TILE_BYTES: usize = 8;
        let ((keyframe, bytes), earlier) =
            (&self.kept[at], at.checked_sub(1).map(|at| &self.kept[at].0));
        let (grid, map) = (keyframe.sandbox.world.terrain.grid(), &keyframe.sandbox.stage.map);
        let is_shared =
            earlier.is_some_and(|it| std::ptr::eq(it.sandbox.world.terrain.grid(), grid));
        bytes + if is_shared { 0 } else { map.width() * map.rows.len() * TILE_BYTES }
    }
}

/// State takes up to three times as much in memory as it does as text, with its fields' names.
fn own_bytes(sandbox: &Sandbox) -> usize {
    const TASK_BYTES: usize = 512;
    let text = size_of_text(&(sandbox.runtime.state(), &sandbox.world, &sandbox.heard));
    size_of::<Sandbox>() + 3 * text + sandbox.board.task_count() * TASK_BYTES
}
