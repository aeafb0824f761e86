//! A two-level spatial index of tasks by type, chunk and cell, so that a worker's search can skip a
//! whole group at once.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use serde::{Deserialize, Serialize};

use super::TaskId;
use super::task::Posting;
use crate::model::Location;
use crate::runtime::{OrderedMap, TaskTypeIndex, Tick};

/// The side of a cell. Any size gives the same choices, and this one suits tiles and meters. Saved
/// boards are indexed by it, so it cannot change without a migration.
const SIDE: f64 = 32.0;
/// Like `CELL_SIDE`, this cannot change without a migration.
const DISTRICT_SIDE: i32 = 4;

/// The coordinates of a cell or a chunk. They are `None` for objects that can move.
type Square = Option<(i32, i32)>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Lots {
    by_type: BTreeMap<TaskTypeIndex, OrderedMap<Square, District>>,
    /// The cells whose bounds are looser than they need to be.
    stale: BTreeSet<(TaskTypeIndex, Square)>,
    /// The empty maps of the last removed cell and chunk. Syncing a task removes and reinserts it,
    /// which would otherwise allocate.
    #[serde(skip)]
    spare: (OrderedMap<TaskId, Summary>, OrderedMap<Square, Lot>),
}

/// A square of cells with tasks of one type. It is never empty.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct District {
    pub lots: OrderedMap<Square, Lot>,
    pub summary: Summary,
}

/// The tasks of one type in one cell. It is never empty.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Lot {
    /// Each task has a copy of its bounds here, so that scanning a cell reads contiguous memory.
    pub tasks: OrderedMap<TaskId, Summary>,
    pub summary: Summary,
}

/// Upper bounds on the weight factors of a set of tasks.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Summary {
    corners: Option<[Location; 2]>,
    pub object_weight: f64,
    pub since: Tick,
    pub has_alert: bool,
}

impl Summary {
    const EMPTY: Self =
        Self { corners: None, object_weight: 0.0, since: Tick(u64::MAX), has_alert: false };

    fn of(posting: &Posting) -> Self {
        let Posting { at, object_weight, since, is_alert, .. } = *posting;
        Self { corners: at.map(|at| [at; 2]), object_weight, since, has_alert: is_alert }
    }

    fn and(self, other: Self) -> Self {
        let corners = other.corners.map(|[near, far]| {
            let [low, high] = self.corners.unwrap_or([near, far]);
            let low = Location::new(low.x.min(near.x), low.y.min(near.y));
            [low, Location::new(high.x.max(far.x), high.y.max(far.y))]
        });
        Self {
            corners,
            object_weight: self.object_weight.max(other.object_weight),
            since: self.since.min(other.since),
            has_alert: self.has_alert || other.has_alert,
        }
    }

    /// Returns the object's position, if these are the bounds of a single task.
    pub fn at(&self) -> Option<Location> {
        Some(self.corners?[0])
    }

    /// Returns the point of the bounding box that is nearest to `from`.
    pub fn nearest_to(&self, from: Location) -> Option<Location> {
        let [low, high] = self.corners?;
        Some(Location::new(from.x.max(low.x).min(high.x), from.y.max(low.y).min(high.y)))
    }
}

impl Lots {
    /// Returns the chunks of each task type, in the order that [`Self::chunk`] indexes.
    pub fn by_type(
        &self,
    ) -> impl Iterator<Item = (TaskTypeIndex, impl Iterator<Item = &District>)> {
        self.by_type.iter().map(|(&task_type, chunks)| (task_type, chunks.values()))
    }

    pub fn tasks(&self) -> impl Iterator<Item = (TaskTypeIndex, TaskId)> {
        self.by_type().flat_map(|(task_type, chunks)| {
            let cells = chunks.flat_map(|chunk| chunk.lots.values());
            cells.flat_map(|cell| cell.tasks.keys()).map(move |&id| (task_type, id))
        })
    }

    pub fn tasks_of(&self, pick: impl Fn(TaskTypeIndex) -> bool) -> impl Iterator<Item = TaskId> {
        let chunks = self.by_type().filter(move |&(of, _)| pick(of)).flat_map(|(_, all)| all);
        chunks.flat_map(|it| it.lots.values()).flat_map(|cell| cell.tasks.keys().copied())
    }

    pub fn get(&self, task_type: TaskTypeIndex, position: usize) -> &District {
        &self.by_type[&task_type][position]
    }

    pub fn insert(&mut self, posting: &Posting) {
        let ((task_type, coord), bounds) = (key_of(posting), Summary::of(posting));
        let chunk = (self.by_type.entry(task_type).or_default().entry(district_of(coord)))
            .or_insert_with(|| District { lots: take(&mut self.spare.1), summary: bounds });
        let cell = (chunk.lots.entry(coord))
            .or_insert_with(|| Lot { tasks: take(&mut self.spare.0), summary: bounds });
        chunk.summary = chunk.summary.and(bounds);
        cell.summary = cell.summary.and(bounds);
        cell.tasks.insert(posting.task.id, bounds);
    }

    /// `posting` must be where it was when it was inserted.
    pub fn remove(&mut self, posting: &Posting) {
        let (task_type, coord) = key_of(posting);
        let Some(chunks) = self.by_type.get_mut(&task_type) else { return };
        let Some(District { lots: cells, .. }) = chunks.get_mut(&district_of(coord)) else {
            return;
        };
        let Some(cell) = cells.get_mut(&coord) else { return };
        if cell.tasks.swap_remove(&posting.task.id).is_some() {
            self.stale.insert((task_type, coord));
        }
        if cell.tasks.is_empty() {
            self.spare.0 = take(&mut cell.tasks);
            cells.swap_remove(&coord);
        }
        if cells.is_empty() {
            self.spare.1 = take(cells);
            chunks.swap_remove(&district_of(coord));
        }
    }

    pub fn sum_up(&mut self) {
        while let Some((task_type, coord)) = self.stale.pop_first() {
            let chunks = self.by_type.get_mut(&task_type);
            let Some(chunk) = chunks.and_then(|it| it.get_mut(&district_of(coord))) else {
                continue;
            };
            if let Some(cell) = chunk.lots.get_mut(&coord) {
                cell.summary = cell.tasks.values().copied().fold(Summary::EMPTY, Summary::and);
            }
            let cell_bounds = chunk.lots.values().map(|cell| cell.summary);
            chunk.summary = cell_bounds.fold(Summary::EMPTY, Summary::and);
        }
    }
}

fn key_of(posting: &Posting) -> (TaskTypeIndex, Square) {
    let step = |coordinate: f64| (coordinate / SIDE).floor() as i32;
    (posting.task.task_type, posting.at.map(|at| (step(at.x), step(at.y))))
}

fn district_of(coord: Square) -> Square {
    coord.map(|(x, y)| (x.div_euclid(DISTRICT_SIDE), y.div_euclid(DISTRICT_SIDE)))
}
