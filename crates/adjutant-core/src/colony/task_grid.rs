//! A two-level spatial index of tasks by type, chunk and cell, so that a worker's search can skip a
//! whole group at once.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use super::TaskId;
use super::materials::MaterialSet;
use super::task::Posting;
use crate::model::Location;
use crate::runtime::{OrderedMap, TaskTypeIndex, Tick};

/// The side of a cell. Any size gives the same choices, and this one suits tiles and meters. Saved
/// boards are indexed by it, so it cannot change without a migration.
const CELL_SIDE: f64 = 32.0;
/// Like `CELL_SIDE`, this cannot change without a migration.
const CELLS_PER_CHUNK_SIDE: i32 = 4;

/// The coordinates of a cell or a chunk. They are `None` for objects that can move.
type GridCoord = Option<(i32, i32)>;

#[derive(Clone, Debug, Default)]
pub(super) struct TaskGrid {
    pub by_type: BTreeMap<TaskTypeIndex, OrderedMap<GridCoord, TaskChunk>>,
    /// The cells whose bounds are looser than they need to be.
    pub stale: BTreeSet<(TaskTypeIndex, GridCoord)>,
    /// The empty maps of the last removed cell and chunk. Syncing a task removes and reinserts it,
    /// which would otherwise allocate.
    pub spare: (OrderedMap<TaskId, TaskBounds>, OrderedMap<GridCoord, TaskCell>),
}

/// A square of cells with tasks of one type. It is never empty.
#[derive(Clone, Debug)]
pub(super) struct TaskChunk {
    pub cells: OrderedMap<GridCoord, TaskCell>,
    pub bounds: TaskBounds,
}

/// The tasks of one type in one cell. It is never empty.
#[derive(Clone, Debug)]
pub(super) struct TaskCell {
    /// Each task has a copy of its bounds here, so that scanning a cell reads contiguous memory.
    pub tasks: OrderedMap<TaskId, TaskBounds>,
    pub bounds: TaskBounds,
}

/// Upper bounds on the weight factors of a set of tasks.
#[derive(Clone, Copy, Debug)]
pub(super) struct TaskBounds {
    pub corners: Option<[Location; 2]>,
    pub object_weight: f64,
    pub waiting_since: Tick,
    pub has_alert: bool,
    /// A worker that has none of these materials finds no free slot that it can use.
    pub awaits: Option<MaterialSet>,
}

impl TaskBounds {
    const EMPTY: Self = Self {
        corners: None,
        object_weight: 0.0,
        waiting_since: Tick(u64::MAX),
        has_alert: false,
        awaits: Some(MaterialSet::NONE),
    };

    pub fn of(posting: &Posting) -> Self {
        let Posting { position, object_weight, waiting_since, is_alert, awaits, .. } = *posting;
        let corners = position.map(|position| [position; 2]);
        Self { corners, object_weight, waiting_since, has_alert: is_alert, awaits }
    }

    fn merge(self, other: Self) -> Self {
        let corners = other.corners.map(|[near, far]| {
            let [low, high] = self.corners.unwrap_or([near, far]);
            let low = Location::new(low.x.min(near.x), low.y.min(near.y));
            [low, Location::new(high.x.max(far.x), high.y.max(far.y))]
        });
        Self {
            corners,
            object_weight: self.object_weight.max(other.object_weight),
            waiting_since: self.waiting_since.min(other.waiting_since),
            has_alert: self.has_alert || other.has_alert,
            awaits: self.awaits.zip(other.awaits).map(|(ours, theirs)| ours.union(theirs)),
        }
    }

    /// Returns the object's position, if these are the bounds of a single task.
    pub fn position(&self) -> Option<Location> {
        Some(self.corners?[0])
    }

    /// Returns the point of the bounding box that is nearest to `from`.
    pub fn nearest_to(&self, from: Location) -> Option<Location> {
        let [low, high] = self.corners?;
        Some(Location::new(from.x.max(low.x).min(high.x), from.y.max(low.y).min(high.y)))
    }
}

impl TaskGrid {
    /// Returns the chunks of each task type, in the order that [`Self::chunk`] indexes.
    pub fn by_type(
        &self,
    ) -> impl Iterator<Item = (TaskTypeIndex, impl Iterator<Item = &TaskChunk>)> {
        self.by_type.iter().map(|(&task_type, chunks)| (task_type, chunks.values()))
    }

    pub fn tasks(&self) -> impl Iterator<Item = (TaskTypeIndex, TaskId)> {
        self.by_type().flat_map(|(task_type, chunks)| {
            let cells = chunks.flat_map(|chunk| chunk.cells.values());
            cells.flat_map(|cell| cell.tasks.keys()).map(move |&id| (task_type, id))
        })
    }

    pub fn tasks_of(&self, pick: impl Fn(TaskTypeIndex) -> bool) -> impl Iterator<Item = TaskId> {
        let chunks = self.by_type().filter(move |&(of, _)| pick(of)).flat_map(|(_, all)| all);
        chunks.flat_map(|it| it.cells.values()).flat_map(|cell| cell.tasks.keys().copied())
    }

    pub fn chunk(&self, task_type: TaskTypeIndex, position: usize) -> &TaskChunk {
        &self.by_type[&task_type][position]
    }

    pub fn insert(&mut self, posting: &Posting) {
        let ((task_type, coord), bounds) = (key_of(posting), TaskBounds::of(posting));
        let chunk = (self.by_type.entry(task_type).or_default().entry(chunk_of(coord)))
            .or_insert_with(|| TaskChunk { cells: take(&mut self.spare.1), bounds });
        let cell = (chunk.cells.entry(coord))
            .or_insert_with(|| TaskCell { tasks: take(&mut self.spare.0), bounds });
        chunk.bounds = chunk.bounds.merge(bounds);
        cell.bounds = cell.bounds.merge(bounds);
        cell.tasks.insert(posting.task.id, bounds);
    }

    /// `posting` must be where it was when it was inserted.
    pub fn remove(&mut self, posting: &Posting) {
        let (task_type, coord) = key_of(posting);
        let Some(chunks) = self.by_type.get_mut(&task_type) else { return };
        let Some(TaskChunk { cells, .. }) = chunks.get_mut(&chunk_of(coord)) else { return };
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
            chunks.swap_remove(&chunk_of(coord));
        }
    }

    /// Makes searches skip a task if it has no free slot.
    pub fn close_if_full(&mut self, posting: &Posting, slots: u32) -> Option<()> {
        (posting.claims.len() >= slots as usize).then_some(())?;
        let (task_type, coord) = key_of(posting);
        let chunk = self.by_type.get_mut(&task_type)?.get_mut(&chunk_of(coord))?;
        chunk.cells.get_mut(&coord)?.tasks.get_mut(&posting.task.id)?.awaits =
            Some(MaterialSet::NONE);
        self.stale.insert((task_type, coord));
        Some(())
    }

    /// Returns whether a search could find any task.
    pub fn has_open_tasks(&self) -> bool {
        let mut chunks = self.by_type.values().flat_map(|chunks| chunks.values());
        chunks.any(|chunk| chunk.bounds.awaits != Some(MaterialSet::NONE))
    }

    pub fn refresh_bounds(&mut self) {
        while let Some((task_type, coord)) = self.stale.pop_first() {
            let chunks = self.by_type.get_mut(&task_type);
            let Some(chunk) = chunks.and_then(|it| it.get_mut(&chunk_of(coord))) else { continue };
            if let Some(cell) = chunk.cells.get_mut(&coord) {
                cell.bounds =
                    cell.tasks.values().copied().fold(TaskBounds::EMPTY, TaskBounds::merge);
            }
            let cell_bounds = chunk.cells.values().map(|cell| cell.bounds);
            chunk.bounds = cell_bounds.fold(TaskBounds::EMPTY, TaskBounds::merge);
        }
    }
}

fn key_of(posting: &Posting) -> (TaskTypeIndex, GridCoord) {
    let step = |coordinate: f64| (coordinate / CELL_SIDE).floor() as i32;
    (posting.task.task_type, posting.position.map(|at| (step(at.x), step(at.y))))
}

fn chunk_of(coord: GridCoord) -> GridCoord {
    coord.map(|(x, y)| (x.div_euclid(CELLS_PER_CHUNK_SIDE), y.div_euclid(CELLS_PER_CHUNK_SIDE)))
}
