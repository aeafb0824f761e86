//! The tasks that a worker might take over from their holders.
//!
//! A search of the grid skips tasks that are full. Few of them can be taken over, and only from
//! nearby, which this list tells without checking each.

use super::Task;
use super::task::ClaimPhase;
use super::task_grid::TaskBounds;
use super::view::BoardView;

#[derive(Clone, Copy, Debug)]
pub(super) struct ContestedTask {
    pub task: Task,
    pub bounds: TaskBounds,
    /// It must weigh at least this for another worker.
    pub least_weight: f64,
}

impl BoardView<'_> {
    pub fn list_contested(&self, list: &mut Vec<ContestedTask>) {
        let Some(margin) = self.settings.takeover_margin else { return };
        let walking = self.board.claims.values().filter(|it| it.phase == ClaimPhase::Walking);
        list.extend(
            walking.filter(|it| !it.is_direct && self.def(it.task).need().is_none()).filter_map(
                |claim| {
                    let posting = self.board.postings.get(&claim.task.id)?;
                    let held = self.holder_weight_at(claim, posting, claim.route_left);
                    let bounds = TaskBounds { awaits: None, ..TaskBounds::of(posting) };
                    Some(ContestedTask {
                        task: claim.task,
                        bounds,
                        least_weight: margin.get() * held.total,
                    })
                },
            ),
        );
    }
}
