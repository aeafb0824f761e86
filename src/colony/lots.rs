//! Tasks grouped by type and neighborhood, so that a choice can pass over a whole group at once.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::TaskId;
use super::task::Posting;
use crate::model::Location;
use crate::runtime::{OrderedMap, TaskTypeIndex, Tick};

/// The side of a neighborhood. Any size gives the same choices; this one suits tiles and meters.
const SIDE: f64 = 32.0;

/// Objects that can walk have none.
type Neighborhood = Option<(i32, i32)>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Lots {
    by_type: BTreeMap<TaskTypeIndex, OrderedMap<Neighborhood, Lot>>,
    /// Those whose summaries are looser than they need be.
    stale: BTreeSet<(TaskTypeIndex, Neighborhood)>,
    /// The empty set of the last lot to go. A review takes a task out and puts it back, which
    /// would otherwise allocate.
    #[serde(skip)]
    spare: BTreeSet<TaskId>,
}

/// Some tasks of one type, and the best that can be said of any of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Lot {
    pub tasks: BTreeSet<TaskId>,
    /// The corners of a box around their objects.
    corners: Option<[Location; 2]>,
    pub object_weight: f64,
    pub since: Tick,
    pub has_alert: bool,
}

impl Default for Lot {
    fn default() -> Self {
        Self {
            tasks: BTreeSet::new(),
            corners: None,
            object_weight: 0.0,
            since: Tick(u64::MAX),
            has_alert: false,
        }
    }
}

impl Lot {
    fn include(&mut self, posting: &Posting) {
        self.corners = posting.at.map(|at| {
            let [low, high] = self.corners.unwrap_or([at; 2]);
            let low = Location::new(low.x.min(at.x), low.y.min(at.y));
            [low, Location::new(high.x.max(at.x), high.y.max(at.y))]
        });
        self.object_weight = self.object_weight.max(posting.object_weight);
        self.since = self.since.min(posting.since);
        self.has_alert |= posting.is_alert;
    }

    /// A place that none of its objects is nearer to `from` than.
    pub fn nearest_to(&self, from: Location) -> Option<Location> {
        let [low, high] = self.corners?;
        Some(Location::new(from.x.max(low.x).min(high.x), from.y.max(low.y).min(high.y)))
    }
}

impl Lots {
    /// A lot's position among those of its type is for [`Self::get`].
    pub fn by_type(&self) -> impl Iterator<Item = (TaskTypeIndex, impl Iterator<Item = &Lot>)> {
        self.by_type.iter().map(|(&task_type, lots)| (task_type, lots.values()))
    }

    pub fn get(&self, task_type: TaskTypeIndex, position: usize) -> &Lot {
        &self.by_type[&task_type][position]
    }

    pub fn insert(&mut self, posting: &Posting) {
        let (task_type, neighborhood) = key_of(posting);
        let lot =
            self.by_type.entry(task_type).or_default().entry(neighborhood).or_insert_with(|| Lot {
                tasks: std::mem::take(&mut self.spare),
                ..Lot::default()
            });
        lot.include(posting);
        lot.tasks.insert(posting.task.id);
    }

    /// `posting` must be where it was when it was inserted.
    pub fn remove(&mut self, posting: &Posting) {
        let (task_type, neighborhood) = key_of(posting);
        let Some(lots) = self.by_type.get_mut(&task_type) else { return };
        let Some(lot) = lots.get_mut(&neighborhood) else { return };
        if lot.tasks.remove(&posting.task.id) {
            self.stale.insert((task_type, neighborhood));
        }
        if lot.tasks.is_empty() {
            self.spare = std::mem::take(&mut lot.tasks);
            lots.swap_remove(&neighborhood);
        }
    }

    /// Tightens the summaries that have lost a task.
    pub fn sum_up(&mut self, postings: &OrderedMap<TaskId, Posting>) {
        while let Some((task_type, neighborhood)) = self.stale.pop_first() {
            if let Some(lot) =
                self.by_type.get_mut(&task_type).and_then(|it| it.get_mut(&neighborhood))
            {
                let tasks = std::mem::take(lot).tasks;
                tasks
                    .iter()
                    .filter_map(|task| postings.get(task))
                    .for_each(|posting| lot.include(posting));
                lot.tasks = tasks;
            }
        }
    }
}

fn key_of(posting: &Posting) -> (TaskTypeIndex, Neighborhood) {
    let step = |coordinate: f64| (coordinate / SIDE).floor() as i32;
    (posting.task.task_type, posting.at.map(|at| (step(at.x), step(at.y))))
}
