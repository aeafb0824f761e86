//! Saving a board, and restoring it beside its runtime.

mod format;

use super::task_grid::TaskGrid;
use super::{Board, Task, TaskId};
use crate::runtime::hash::hash_of;
use crate::runtime::save::{SavedForm, YAxis, read_state, write_state};
use crate::runtime::validate::{InvalidState, ensure, ensure_no_overflow};
use crate::runtime::{RestoreError, Runtime, TaskTypeIndex};
use format::SavedBoard;

impl Board {
    /// Returns the whole state as text, except for undrained records. Save `runtime` at the same
    /// moment.
    pub fn save(&self, runtime: &Runtime) -> String {
        write_state("board", &SavedBoard { tick: runtime.now(), ..SavedBoard::save(self) })
    }

    /// Returns a hash of the board's whole state, for peers in lockstep to compare.
    pub fn state_hash(&self) -> u64 {
        hash_of(&SavedBoard::save(self))
    }

    /// Restores a board from the text of [`Self::save`], for a runtime that has just been restored.
    /// Changes from a patched pack take effect at the next [`Self::catch_up`].
    pub fn restore(runtime: &Runtime, saved: &str) -> Result<Self, RestoreError> {
        Self::restore_with(runtime, saved, YAxis::Down)
    }

    #[doc(hidden)]
    pub fn restore_with(
        runtime: &Runtime,
        saved: &str,
        y_axis: YAxis,
    ) -> Result<Self, RestoreError> {
        let saved: SavedBoard = read_state("board", saved)?;
        let tick = saved.tick;
        let mut board = saved.restore(y_axis);
        if tick != runtime.now() {
            let message = format!("the board is of tick {tick}, the runtime of {}", runtime.now());
            return Err(RestoreError::Invalid(message));
        }
        board.validate(runtime).map_err(InvalidState::into_error)?;
        // Mirroring has moved the tasks to other cells.
        if y_axis == YAxis::Up {
            let saved_grid: TaskGrid = std::mem::take(&mut board.task_grid);
            for (_, id) in saved_grid.tasks() {
                board.task_grid.insert(&board.postings[&id]);
            }
        }
        Ok(board)
    }

    fn validate(&self, runtime: &Runtime) -> Result<(), InvalidState> {
        let is_known = |task: Task| {
            runtime.pack().task_types.contains(task.task_type)
                && (1..=self.tasks_posted).contains(&task.id.0)
        };
        let is_weight = |weight: f64| weight.is_finite() && weight >= 0.0;
        ensure_no_overflow(&[self.revision, self.tasks_posted, self.search_stats.floods])?;
        ensure(self.task_ids.len() == self.postings.len(), "a task is listed but not posted")?;
        for (&id, posting) in &self.postings {
            let task = posting.task;
            ensure(is_known(task) && id == task.id, "a task is unknown")?;
            ensure(self.find(task.task_type, task.object) == Some(task), "a task is not listed")?;
            let is_held = |order| self.claims.get(order).is_some_and(|claim| claim.task == task);
            ensure(posting.claims.iter().all(is_held), "a task lists a claim that is not on it")?;
        }
        let is_posted = |(task_type, id): (TaskTypeIndex, TaskId)| {
            self.postings.get(&id).is_some_and(|posting| posting.task.task_type == task_type)
        };
        ensure(self.task_grid.tasks().all(is_posted), "a task is filed but not posted")?;
        let mut filed_types = self.task_grid.by_type().map(|(task_type, _)| task_type);
        ensure(filed_types.all(|it| runtime.pack().task_types.contains(it)), "a task is unknown")?;
        for (&order, claim) in &self.claims {
            ensure(is_known(claim.task), "a claim is on an unknown task")?;
            ensure(runtime.is_known_order(order), "a claim has an order that was never given")?;
        }
        let mut weights = (self.postings.values().map(|posting| posting.object_weight))
            .chain(self.object_settings.keys().map(|&object| self.object_weight(object)))
            .chain(self.preferences.values().copied());
        ensure(weights.all(is_weight), "a weight is negative or not finite")
    }
}
