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
    /// Those whose summaries are out of date.
    stale: BTreeSet<(TaskTypeIndex, Neighborhood)>,
}

/// Some tasks of one type, and the best that can be said of any of them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Lot {
    pub tasks: BTreeSet<TaskId>,
    /// The corners of a box around their objects.
    corners: Option<[Location; 2]>,
    pub object_weight: f64,
    pub since: Tick,
    pub has_alert: bool,
}

impl Lot {
    /// A place that none of its objects is nearer to `from` than.
    pub fn nearest_to(&self, from: Location) -> Option<Location> {
        let [low, high] = self.corners?;
        Some(Location::new(from.x.max(low.x).min(high.x), from.y.max(low.y).min(high.y)))
    }
}

impl Lots {
    pub fn by_type(&self) -> impl Iterator<Item = (TaskTypeIndex, impl Iterator<Item = &Lot>)> {
        self.by_type.iter().map(|(&task_type, lots)| (task_type, lots.values()))
    }

    pub fn insert(&mut self, posting: &Posting) {
        let (task_type, neighborhood) = key_of(posting);
        let lot = self.by_type.entry(task_type).or_default().entry(neighborhood).or_default();
        lot.tasks.insert(posting.task.id);
        self.stale.insert((task_type, neighborhood));
    }

    /// `posting` must be where it was when it was inserted.
    pub fn remove(&mut self, posting: &Posting) {
        let (task_type, neighborhood) = key_of(posting);
        if let Some(lot) = self.by_type.get_mut(&task_type).and_then(|it| it.get_mut(&neighborhood))
        {
            lot.tasks.remove(&posting.task.id);
            self.stale.insert((task_type, neighborhood));
        }
    }

    /// Brings the summaries up to date.
    pub fn sum_up(&mut self, postings: &OrderedMap<TaskId, Posting>) {
        for (task_type, neighborhood) in std::mem::take(&mut self.stale) {
            let Some(lots) = self.by_type.get_mut(&task_type) else { continue };
            let Some(lot) = lots.get_mut(&neighborhood) else { continue };
            (lot.corners, lot.object_weight, lot.since, lot.has_alert) =
                (None, 0.0, Tick(u64::MAX), false);
            for posting in lot.tasks.iter().filter_map(|task| postings.get(task)) {
                lot.corners = posting.at.map(|at| {
                    let [low, high] = lot.corners.unwrap_or([at; 2]);
                    let low = Location::new(low.x.min(at.x), low.y.min(at.y));
                    [low, Location::new(high.x.max(at.x), high.y.max(at.y))]
                });
                lot.object_weight = lot.object_weight.max(posting.object_weight);
                lot.since = lot.since.min(posting.since);
                lot.has_alert |= posting.is_alert;
            }
            if lot.tasks.is_empty() {
                lots.swap_remove(&neighborhood);
            }
        }
    }
}

fn key_of(posting: &Posting) -> (TaskTypeIndex, Neighborhood) {
    let step = |coordinate: f64| (coordinate / SIDE).floor() as i32;
    (posting.task.task_type, posting.at.map(|at| (step(at.x), step(at.y))))
}
