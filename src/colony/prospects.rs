//! A worker's candidate tasks, ordered by an upper bound on weight from straight-line distance.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::lots::{District, Lot, Summary};
use super::survey::Survey;
use super::task::Posting;
use super::{TaskId, Urgency, Weight};
use crate::model::{Location, SupplyScheme};
use crate::runtime::program::Origin;
use crate::runtime::{ActorId, Availability, Detail, Order, Target, TaskTypeIndex, Tick};

const BOUNDING_COST: u64 = 2;

/// The sort key of a task: urgency, then weight, then age.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Standing {
    pub urgency: Urgency,
    /// The bits of a number that is not negative sort as the number does.
    total: u64,
    age: Reverse<TaskId>,
}

impl Standing {
    /// An id that ranks as older than any task's. It marks a group.
    const NO_TASK: TaskId = TaskId(0);
    pub const HIGHEST: Self =
        Self { urgency: Urgency::Vital, total: u64::MAX, age: Reverse(Self::NO_TASK) };

    pub fn new(urgency: Urgency, total: f64, task: TaskId) -> Self {
        Self { urgency, total: total.abs().to_bits(), age: Reverse(task) }
    }
}

/// Yields each task that its type does not rule out, with an upper bound on its rank. A chunk or a
/// cell is expanded only when it is the best entry left.
pub(super) struct Prospects<'s, 'a> {
    survey: &'s Survey<'a>,
    worker: ActorId,
    here: Option<Location>,
    least: Urgency,
    work: ProspectBuffers,
}

#[derive(Clone, Debug, Default)]
pub(super) struct ProspectBuffers {
    groups: Vec<Group>,
    /// Each entry is the task that its rank names, or else the group at its index in `groups`.
    pending: BinaryHeap<(Standing, usize)>,
}

#[derive(Clone, Copy, Debug)]
struct Group {
    outlook: Outlook,
    task_type: TaskTypeIndex,
    district: usize,
    lot: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
struct Outlook {
    /// The product of the type weight, preference and factors, unless those read the object.
    base: Option<f64>,
    need: Option<Urgency>,
    aging: f64,
    /// Whether the path has two legs, through a source, where it may cut a corner too.
    has_two_legs: bool,
}

impl<'s, 'a> Prospects<'s, 'a> {
    pub fn new(view: &'s Survey<'a>, worker: ActorId, min_urgency: Urgency) -> Self {
        let (here, buffers) = (view.host.position(worker), view.workspace.take());
        let mut candidates = Self { survey: view, worker, here, least: min_urgency, work: buffers };
        for (task_type, chunks) in view.board.lots.by_type() {
            let mut chunks = chunks.peekable();
            let sample = chunks
                .peek()
                .and_then(|chunk| view.board.postings.get(chunk.lots.first()?.1.tasks.first()?.0));
            let is_live = view.pack.task_types.get(task_type).is_some();
            let Some(factors) = sample.filter(|_| is_live).and_then(|it| candidates.outlook(it))
            else {
                continue;
            };
            for (chunk, District { lots: cells, summary: bounds }) in chunks.enumerate() {
                // The cost is per cell, so that chunks do not affect what a tick's budget covers.
                let group = Group { outlook: factors, task_type, district: chunk, lot: None };
                if candidates.list(group, bounds) {
                    view.spend(BOUNDING_COST * cells.len() as u64);
                }
            }
        }
        candidates
    }

    /// Returns whether the group is urgent enough to be pushed.
    fn list(&mut self, group: Group, bounds: &Summary) -> bool {
        let factors = group.outlook;
        let Some(urgency) = self.urgency(factors, bounds.has_alert) else { return false };
        let base = factors.base.map_or(f64::MAX, |base| {
            base * bounds.object_weight * self.aging(factors, bounds.since)
        });
        let bound = self.bound(factors, base, self.here.and_then(|here| bounds.nearest_to(here)));
        let ProspectBuffers { groups, pending } = &mut self.work;
        pending.push((Standing::new(urgency, bound, Standing::NO_TASK), groups.len()));
        groups.push(group);
        true
    }

    /// Returns the next task, unless none that is left could reach `to_beat`.
    pub fn next(&mut self, to_beat: Option<Standing>) -> Option<(Standing, &'a Posting)> {
        loop {
            let (bound, group) =
                self.work.pending.pop().filter(|&(bound, _)| Some(bound) >= to_beat)?;
            match bound.age {
                Reverse(Standing::NO_TASK) => self.open(group),
                Reverse(task) => {
                    if let Some(posting) = self.survey.board.postings.get(&task) {
                        return Some((bound, posting));
                    }
                }
            }
        }
    }

    fn open(&mut self, position: usize) {
        let (view, group) = (self.survey, self.work.groups[position]);
        let cells = &view.board.lots.get(group.task_type, group.district).lots;
        let factors = group.outlook;
        let Some(Lot { tasks, .. }) = group.lot.map(|cell| &cells[cell]) else {
            for (cell, Lot { summary: bounds, .. }) in cells.values().enumerate() {
                self.list(Group { lot: Some(cell), ..group }, bounds);
            }
            return;
        };
        view.spend(BOUNDING_COST * tasks.len() as u64);
        for (&task, it) in tasks {
            let Some(urgency) = self.urgency(factors, it.has_alert) else { continue };
            let base = match factors.base {
                Some(base) => Some(base * it.object_weight * self.aging(factors, it.since)),
                None => view.board.postings.get(&task).map(|it| view.weigh(self.worker, it).base()),
            };
            let Some(bound) = base.map(|base| self.bound(factors, base, it.at())) else { continue };
            self.work.pending.push((Standing::new(urgency, bound, task), position));
        }
    }

    fn urgency(&self, factors: Outlook, is_alert: bool) -> Option<Urgency> {
        let usual = if is_alert { Urgency::Alert } else { Urgency::Usual };
        Some(factors.need.unwrap_or(usual)).filter(|&urgency| urgency >= self.least)
    }

    fn aging(&self, factors: Outlook, since: Tick) -> f64 {
        if factors.aging > 0.0 { self.survey.aging(factors.aging, since) } else { 1.0 }
    }

    fn bound(&self, factors: Outlook, base: f64, at: Option<Location>) -> f64 {
        let mut shortest = self.survey.shortest(self.here, at);
        if factors.has_two_legs {
            shortest = self.survey.host.shortest_path(shortest).max(0.0);
        }
        self.survey.falloff.bound(base, shortest)
    }

    /// Returns `None` if the worker cannot take any task of this posting's type.
    fn outlook(&self, posting: &Posting) -> Option<Outlook> {
        let (view, def) = (self.survey, self.survey.def(posting.task));
        let need = view.need(self.worker, def).transpose().ok()?;
        let weight = Weight { object: 1.0, aging: None, ..view.weigh(self.worker, posting) };
        let untargeted = Order::new(def.command?, Target::None);
        let is_barred = || {
            matches!(
                view.runtime.availability_in(Detail::Brief, view.host, self.worker, &untargeted),
                Availability::Unavailable(_)
            )
        };
        (weight.preference > 0.0 && !is_barred()).then(|| Outlook {
            base: (!def.factors_read_object).then(|| weight.base()),
            need,
            aging: def.aging,
            has_two_legs: matches!(def.origin, Origin::Supply)
                && view.supply() == SupplyScheme::PerSource,
        })
    }
}

impl Drop for Prospects<'_, '_> {
    fn drop(&mut self) {
        self.work.groups.clear();
        self.work.pending.clear();
        self.survey.workspace.replace(std::mem::take(&mut self.work));
    }
}
