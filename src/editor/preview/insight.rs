//! Cached queries of the sandbox, which the colony's panels and overlays share.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Preview;
use crate::colony::{Distances, Ranking, Task};
use crate::grid::{DistanceField, Tile};
use crate::runtime::ActorId;

pub struct Insight {
    /// The worker that was shown last, which stays while something else is selected.
    worker: Option<ActorId>,
    /// The task that is picked, in the table or by its object.
    pub task: Option<Task>,
    pub distances: Distances,
    queue: Measured<(ActorId, Distances), Arc<[Ranking]>>,
    contenders: Measured<Task, Arc<[Ranking]>>,
    field: Measured<Tile, Arc<DistanceField>>,
}

impl Default for Insight {
    fn default() -> Self {
        let (queue, contenders, field) = Default::default();
        Self { worker: None, task: None, distances: Distances::Exact, queue, contenders, field }
    }
}

/// A value that is computed again when the world has changed. While only time passes, a costly
/// value is refreshed less often, so that watching a large colony does not slow it down.
pub struct Measured<K, T>(Option<(K, Stamp, Instant, T)>);

impl<K, T> Default for Measured<K, T> {
    fn default() -> Self {
        Self(None)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Stamp {
    version: u64,
    changes_by_hand: u64,
    is_playing: bool,
}

impl<K: PartialEq, T: Clone> Measured<K, T> {
    /// A value is reused for this many times as long as it took to compute.
    const PATIENCE: u32 = 10;
    /// A value that is computed this quickly is never throttled.
    const CHEAP: Duration = Duration::from_millis(2);

    pub fn get(&mut self, key: K, stamp: Stamp, compute: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        if let Some((cached_key, at, due, value)) = &self.0
            && *cached_key == key
            && at.changes_by_hand == stamp.changes_by_hand
            && (at.version == stamp.version || (stamp.is_playing && started < *due))
        {
            return value.clone();
        }
        let value = compute();
        let wait = started.elapsed().saturating_sub(Self::CHEAP) * Self::PATIENCE;
        self.0 = Some((key, stamp, Instant::now() + wait, value.clone()));
        value
    }
}

impl Preview {
    pub fn workers(&self) -> impl Iterator<Item = ActorId> + '_ {
        let runtime = &self.sandbox.runtime;
        runtime.units().filter(|&unit| runtime.is_worker(unit))
    }

    pub fn selected_worker(&self) -> Option<ActorId> {
        self.each_selected_unit().find(|&unit| self.sandbox.runtime.is_worker(unit))
    }

    /// Returns the selected worker, or else the one that was shown last, or else the first.
    pub fn shown_worker(&mut self) -> Option<ActorId> {
        let last = self.insight.worker.filter(|&worker| self.sandbox.runtime.is_worker(worker));
        self.insight.worker = self.selected_worker().or(last).or_else(|| self.workers().next());
        self.insight.worker
    }

    /// Returns the picked task, while it is on the board.
    pub fn picked_task(&self) -> Option<Task> {
        self.insight.task.and_then(|task| self.sandbox.board.find(task.task_type, task.object))
    }

    pub fn queue_of(&mut self, worker: ActorId) -> Arc<[Ranking]> {
        let (stamp, sandbox, distances) = (self.stamp(), &self.sandbox, self.insight.distances);
        self.insight.queue.get((worker, distances), stamp, || {
            sandbox.board.queue(&sandbox.runtime, &sandbox.world, worker, distances).into()
        })
    }

    pub fn contenders_for(&mut self, task: Task) -> Arc<[Ranking]> {
        let (stamp, sandbox) = (self.stamp(), &self.sandbox);
        self.insight.contenders.get(task, stamp, || {
            sandbox.board.contenders(&sandbox.runtime, &sandbox.world, task.id).into()
        })
    }

    pub fn field_from(&mut self, tile: Tile) -> Arc<DistanceField> {
        let (stamp, grid) = (self.stamp(), self.sandbox.world.terrain.grid());
        self.insight.field.get(tile, stamp, || {
            let mut field = DistanceField::default();
            field.flood(grid, tile);
            Arc::new(field)
        })
    }

    pub fn stamp(&self) -> Stamp {
        let Self { version, changes_by_hand, is_playing, .. } = *self;
        Stamp { version, changes_by_hand, is_playing }
    }
}
