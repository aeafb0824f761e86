//! The tasks that a worker might take over from their holders.
//!
//! A search of the grid skips tasks that are full. Few of them can be taken over, and only from
//! nearby, which this list tells without checking each.

use super::Task;
use super::task::ClaimPhase;
use super::task_grid::TaskBounds;
use super::view::BoardView;
use super::weight::Falloff;
use crate::model::Location;

/// The last ring starts about 700 tiles away, and has no end.
const RINGS: usize = 20;

#[derive(Clone, Debug, Default)]
pub(super) struct ContestedTasks {
    pub tasks: Vec<ContestedTask>,
    /// Entry `i` is the shortest path between actors whose squared distance is `2ⁱ` or more.
    min_paths: [f64; RINGS],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ContestedTask {
    pub task: Task,
    pub bounds: TaskBounds,
    /// It must weigh at least this for another worker.
    pub least_weight: f64,
    /// The product of its object weight and its aging.
    own_factors: f64,
}

impl ContestedTasks {
    /// Returns whether a task is plainly too far for a worker to whom its type weighs `base`.
    /// Nearly all are, so this must be cheaper than weighing it.
    #[inline]
    pub fn is_too_far(
        &self,
        it: &ContestedTask,
        here: Location,
        base: f64,
        falloff: Falloff,
    ) -> bool {
        let square = it.bounds.position().map_or(0, |at| at.ground_distance_squared(here) as u32);
        square.checked_ilog2().is_some_and(|ring| {
            let min_path = self.min_paths[(ring as usize).min(RINGS - 1)];
            min_path > falloff.max_distance(base * it.own_factors, it.least_weight)
        })
    }
}

impl BoardView<'_> {
    pub fn list_contested(&self, list: &mut ContestedTasks) {
        let Some(margin) = self.settings.takeover_margin else { return };
        let walking = self.board.claims.values().filter(|it| it.phase == ClaimPhase::Walking);
        let open = walking.filter(|it| !it.is_direct && self.def(it.task).need().is_none());
        list.tasks.extend(open.filter_map(|claim| {
            let posting = self.board.postings.get(&claim.task.id)?;
            let held = self.holder_weight_at(claim, posting, claim.route_left);
            let aging = self.aging(self.def(claim.task).aging, posting.waiting_since);
            Some(ContestedTask {
                task: claim.task,
                bounds: TaskBounds { awaits: None, ..TaskBounds::of(posting) },
                least_weight: margin.get() * held.total,
                own_factors: posting.object_weight * aging,
            })
        }));
        if !list.tasks.is_empty() {
            list.min_paths = std::array::from_fn(|ring| {
                let away = Location::new(f64::from(1_u32 << ring).sqrt(), 0.0);
                self.min_distance(Some(Location::default()), Some(away))
            });
        }
    }
}
