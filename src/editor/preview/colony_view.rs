//! Cached queries of the world, which the colony's panels and overlays share.

use std::sync::Arc;
use std::time::{Duration, Instant};

use adjutant_core::colony::{Distances, Ranking, Task};
use adjutant_core::runtime::ActorId;
use adjutant_nav::{DistanceField, Tile};
use adjutant_sandbox::simulation::RunStatus;

use super::Preview;

pub struct ColonyView {
    /// The worker that was shown last, which stays while something else is selected.
    worker: Option<ActorId>,
    /// The task that is picked, in the table or by its object.
    pub task: Option<Task>,
    pub distances: Distances,
    queue: ThrottledCache<(ActorId, Distances), Arc<[Ranking]>>,
    contenders: ThrottledCache<Task, Arc<[Ranking]>>,
    field: ThrottledCache<Tile, Arc<DistanceField>>,
}

impl Default for ColonyView {
    fn default() -> Self {
        let (queue, contenders, field) = Default::default();
        Self { worker: None, task: None, distances: Distances::Exact, queue, contenders, field }
    }
}

/// A value that is computed again when the world has changed. While only time passes, a costly
/// value is refreshed less often, so that watching a large colony does not slow it down.
pub struct ThrottledCache<K, T>(Option<(K, WorldVersion, Instant, T)>);

impl<K, T> Default for ThrottledCache<K, T> {
    fn default() -> Self {
        Self(None)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct WorldVersion {
    version: u64,
    manual_changes: u64,
    is_playing: bool,
}

impl<K: PartialEq, T: Clone> ThrottledCache<K, T> {
    /// A value is reused for this many times as long as it took to compute.
    const THROTTLE_FACTOR: u32 = 10;
    /// A value that is computed this quickly is never throttled.
    const UNTHROTTLED_TIME: Duration = Duration::from_millis(2);

    pub fn get(&mut self, key: K, stamp: WorldVersion, compute: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        if let Some((cached_key, at, due, value)) = &self.0
            && *cached_key == key
            && at.manual_changes == stamp.manual_changes
            && (at.version == stamp.version || (stamp.is_playing && started < *due))
        {
            return value.clone();
        }
        let value = compute();
        let wait = started.elapsed().saturating_sub(Self::UNTHROTTLED_TIME) * Self::THROTTLE_FACTOR;
        self.0 = Some((key, stamp, Instant::now() + wait, value.clone()));
        value
    }
}

impl Preview {
    pub fn workers(&self) -> impl Iterator<Item = ActorId> + '_ {
        let runtime = self.world.runtime();
        runtime.units().filter(|&unit| runtime.is_worker(unit))
    }

    pub fn selected_worker(&self) -> Option<ActorId> {
        self.each_selected_unit().find(|&unit| self.world.runtime().is_worker(unit))
    }

    /// Returns the selected worker, or else the one that was shown last, or else the first.
    pub fn shown_worker(&mut self) -> Option<ActorId> {
        let last = self.colony_view.worker.filter(|&worker| self.world.runtime().is_worker(worker));
        self.colony_view.worker = self.selected_worker().or(last).or_else(|| self.workers().next());
        self.colony_view.worker
    }

    /// Returns the picked task, while it is on the board.
    pub fn picked_task(&self) -> Option<Task> {
        self.colony_view.task.and_then(|task| self.world.board().find(task.task_type, task.object))
    }

    pub fn queue_of(&mut self, worker: ActorId) -> Arc<[Ranking]> {
        let (stamp, world, distances) =
            (self.world_version(), &*self.world, self.colony_view.distances);
        self.colony_view.queue.get((worker, distances), stamp, || {
            world.board().queue(world.runtime(), world.host(), worker, distances).into()
        })
    }

    pub fn contenders_for(&mut self, task: Task) -> Arc<[Ranking]> {
        let (stamp, world) = (self.world_version(), &*self.world);
        self.colony_view.contenders.get(task, stamp, || {
            world.board().rankings_for_task(world.runtime(), world.host(), task.id).into()
        })
    }

    pub fn distance_field_from(&mut self, tile: Tile) -> Arc<DistanceField> {
        let (stamp, grid) = (self.world_version(), self.world.terrain().grid());
        self.colony_view.field.get(tile, stamp, || {
            let mut field = DistanceField::default();
            field.flood(grid, tile);
            Arc::new(field)
        })
    }

    pub fn world_version(&self) -> WorldVersion {
        let RunStatus { version, manual_changes, .. } = self.run;
        WorldVersion { version, manual_changes, is_playing: self.is_playing }
    }
}
