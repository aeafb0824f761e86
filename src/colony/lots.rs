//! Tasks grouped by type, district and neighborhood, so that a choice can pass over a whole group
//! at once.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use serde::{Deserialize, Serialize};

use super::TaskId;
use super::task::Posting;
use crate::model::Location;
use crate::runtime::{OrderedMap, TaskTypeIndex, Tick};

/// The side of a neighborhood. Any size gives the same choices; this one suits tiles and meters.
/// Saved boards are filed by it, so it cannot change without a migration.
const SIDE: f64 = 32.0;
/// How many neighborhoods make the side of a district, of which the same holds.
const DISTRICT_SIDE: i32 = 4;

/// Objects that can walk have none.
type Square = Option<(i32, i32)>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Lots {
    by_type: BTreeMap<TaskTypeIndex, OrderedMap<Square, District>>,
    /// The neighborhoods whose summaries are looser than they need be.
    stale: BTreeSet<(TaskTypeIndex, Square)>,
    /// The empty collections of the last lot and the last district to go. A review takes a task
    /// out and puts it back, which would otherwise allocate.
    #[serde(skip)]
    spare: (OrderedMap<TaskId, Summary>, OrderedMap<Square, Lot>),
}

/// Some lots of one type that lie together. It is never empty.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct District {
    pub lots: OrderedMap<Square, Lot>,
    pub summary: Summary,
}

/// The tasks of one type in one neighborhood. It is never empty.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Lot {
    /// With a copy of what bounds each, so that opening a lot reads memory in one run.
    pub tasks: OrderedMap<TaskId, Summary>,
    pub summary: Summary,
}

/// The best that can be said of any of some tasks.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Summary {
    /// The corners of a box around their objects.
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

    /// Where the object is, if this is of one task.
    pub fn at(&self) -> Option<Location> {
        Some(self.corners?[0])
    }

    /// A place that none of the objects is nearer to `from` than.
    pub fn nearest_to(&self, from: Location) -> Option<Location> {
        let [low, high] = self.corners?;
        Some(Location::new(from.x.max(low.x).min(high.x), from.y.max(low.y).min(high.y)))
    }
}

impl Lots {
    /// A district's position among those of its type is for [`Self::get`].
    pub fn by_type(
        &self,
    ) -> impl Iterator<Item = (TaskTypeIndex, impl Iterator<Item = &District>)> {
        self.by_type.iter().map(|(&task_type, districts)| (task_type, districts.values()))
    }

    pub fn tasks(&self) -> impl Iterator<Item = (TaskTypeIndex, TaskId)> {
        self.by_type().flat_map(|(task_type, districts)| {
            let lots = districts.flat_map(|district| district.lots.values());
            lots.flat_map(|lot| lot.tasks.keys()).map(move |&id| (task_type, id))
        })
    }

    /// The tasks of the types that are picked.
    pub fn tasks_of(&self, pick: impl Fn(TaskTypeIndex) -> bool) -> impl Iterator<Item = TaskId> {
        let districts = self.by_type().filter(move |&(of, _)| pick(of)).flat_map(|(_, all)| all);
        districts.flat_map(|it| it.lots.values()).flat_map(|lot| lot.tasks.keys().copied())
    }

    pub fn get(&self, task_type: TaskTypeIndex, position: usize) -> &District {
        &self.by_type[&task_type][position]
    }

    pub fn insert(&mut self, posting: &Posting) {
        let ((task_type, neighborhood), summary) = (key_of(posting), Summary::of(posting));
        let district =
            (self.by_type.entry(task_type).or_default().entry(district_of(neighborhood)))
                .or_insert_with(|| District { lots: take(&mut self.spare.1), summary });
        let lot = (district.lots.entry(neighborhood))
            .or_insert_with(|| Lot { tasks: take(&mut self.spare.0), summary });
        (district.summary, lot.summary) = (district.summary.and(summary), lot.summary.and(summary));
        lot.tasks.insert(posting.task.id, summary);
    }

    /// `posting` must be where it was when it was inserted.
    pub fn remove(&mut self, posting: &Posting) {
        let (task_type, neighborhood) = key_of(posting);
        let Some(districts) = self.by_type.get_mut(&task_type) else { return };
        let Some(District { lots, .. }) = districts.get_mut(&district_of(neighborhood)) else {
            return;
        };
        let Some(lot) = lots.get_mut(&neighborhood) else { return };
        if lot.tasks.swap_remove(&posting.task.id).is_some() {
            self.stale.insert((task_type, neighborhood));
        }
        if lot.tasks.is_empty() {
            self.spare.0 = take(&mut lot.tasks);
            lots.swap_remove(&neighborhood);
        }
        if lots.is_empty() {
            self.spare.1 = take(lots);
            districts.swap_remove(&district_of(neighborhood));
        }
    }

    /// Tightens the summaries that have lost a task.
    pub fn sum_up(&mut self) {
        while let Some((task_type, neighborhood)) = self.stale.pop_first() {
            let districts = self.by_type.get_mut(&task_type);
            let Some(district) = districts.and_then(|it| it.get_mut(&district_of(neighborhood)))
            else {
                continue;
            };
            if let Some(lot) = district.lots.get_mut(&neighborhood) {
                lot.summary = lot.tasks.values().copied().fold(Summary::EMPTY, Summary::and);
            }
            let summaries = district.lots.values().map(|lot| lot.summary);
            district.summary = summaries.fold(Summary::EMPTY, Summary::and);
        }
    }
}

fn key_of(posting: &Posting) -> (TaskTypeIndex, Square) {
    let step = |coordinate: f64| (coordinate / SIDE).floor() as i32;
    (posting.task.task_type, posting.at.map(|at| (step(at.x), step(at.y))))
}

fn district_of(neighborhood: Square) -> Square {
    neighborhood.map(|(x, y)| (x.div_euclid(DISTRICT_SIDE), y.div_euclid(DISTRICT_SIDE)))
}
