//! A worker's tasks in the order of the most that they could weigh, going by the straight line.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::lots::{District, Lot, Summary};
use super::survey::Survey;
use super::task::Posting;
use super::{TaskId, Urgency, Weight};
use crate::model::{Location, SupplyScheme};
use crate::runtime::program::Origin;
use crate::runtime::{ActorId, Availability, Detail, Order, Target, TaskTypeIndex, Tick};

/// About what bounding a task or a lot takes, in tiles of a flood.
const BOUNDING_COST: u64 = 2;

/// What puts one task before another: urgency, then weight, then age.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Standing {
    pub urgency: Urgency,
    /// The bits of a number that is not negative sort as the number does.
    total: u64,
    age: Reverse<TaskId>,
}

impl Standing {
    /// Older than any task.
    const NO_TASK: TaskId = TaskId(0);
    pub const HIGHEST: Self =
        Self { urgency: Urgency::Vital, total: u64::MAX, age: Reverse(Self::NO_TASK) };

    pub fn new(urgency: Urgency, total: f64, task: TaskId) -> Self {
        Self { urgency, total: total.abs().to_bits(), age: Reverse(task) }
    }
}

/// Gives each task that its type does not rule out, with what it cannot outrank. A district or a
/// lot is opened only when it is the best that is left.
pub(super) struct Prospects<'s, 'a> {
    survey: &'s Survey<'a>,
    worker: ActorId,
    here: Option<Location>,
    least: Urgency,
    work: ProspectBuffers,
}

/// The memory of one worker's prospects, which passes to the next.
#[derive(Clone, Debug, Default)]
pub(super) struct ProspectBuffers {
    groups: Vec<Group>,
    /// Each is a group by its position in `groups`, or the task that its standing names.
    pending: BinaryHeap<(Standing, usize)>,
}

/// A district or one of its lots, by their positions.
#[derive(Clone, Copy, Debug)]
struct Group {
    outlook: Outlook,
    task_type: TaskTypeIndex,
    district: usize,
    lot: Option<usize>,
}

/// What all tasks of one type share for one worker.
#[derive(Clone, Copy, Debug)]
struct Outlook {
    /// The type weight, the preference and the factors, unless those read the object.
    base: Option<f64>,
    need: Option<Urgency>,
    aging: f64,
    /// Its path goes by way of a source, and may cut a corner there too.
    has_two_legs: bool,
}

impl<'s, 'a> Prospects<'s, 'a> {
    /// Of the tasks that are at least so urgent.
    pub fn new(survey: &'s Survey<'a>, worker: ActorId, least: Urgency) -> Self {
        let (here, work) = (survey.host.position(worker), survey.workspace.take());
        let mut prospects = Self { survey, worker, here, least, work };
        for (task_type, districts) in survey.board.lots.by_type() {
            let mut districts = districts.peekable();
            let sample = districts.peek().and_then(|district| {
                survey.board.postings.get(district.lots.first()?.1.tasks.first()?.0)
            });
            let is_live = survey.pack.task_types.get(task_type).is_some();
            let Some(outlook) = sample.filter(|_| is_live).and_then(|it| prospects.outlook(it))
            else {
                continue;
            };
            for (district, District { lots, summary }) in districts.enumerate() {
                // Charged by the lot, so that districts do not bear on what a tick's budget covers.
                if prospects.list(Group { outlook, task_type, district, lot: None }, summary) {
                    survey.spend(BOUNDING_COST * lots.len() as u64);
                }
            }
        }
        prospects
    }

    /// Says whether the group is urgent enough to be listed.
    fn list(&mut self, group: Group, summary: &Summary) -> bool {
        let outlook = group.outlook;
        let Some(urgency) = self.urgency(outlook, summary.has_alert) else { return false };
        let base = outlook.base.map_or(f64::MAX, |base| {
            base * summary.object_weight * self.aging(outlook, summary.since)
        });
        let bound = self.bound(outlook, base, self.here.and_then(|here| summary.nearest_to(here)));
        let ProspectBuffers { groups, pending } = &mut self.work;
        pending.push((Standing::new(urgency, bound, Standing::NO_TASK), groups.len()));
        groups.push(group);
        true
    }

    /// The next task, unless none that is left could reach `to_beat`.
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
        let (survey, group) = (self.survey, self.work.groups[position]);
        let (lots, outlook) =
            (&survey.board.lots.get(group.task_type, group.district).lots, group.outlook);
        let Some(Lot { tasks, .. }) = group.lot.map(|lot| &lots[lot]) else {
            for (lot, Lot { summary, .. }) in lots.values().enumerate() {
                self.list(Group { lot: Some(lot), ..group }, summary);
            }
            return;
        };
        survey.spend(BOUNDING_COST * tasks.len() as u64);
        for (&task, it) in tasks {
            let Some(urgency) = self.urgency(outlook, it.has_alert) else { continue };
            let base = match outlook.base {
                Some(base) => Some(base * it.object_weight * self.aging(outlook, it.since)),
                None => {
                    survey.board.postings.get(&task).map(|it| survey.weigh(self.worker, it).base())
                }
            };
            let Some(bound) = base.map(|base| self.bound(outlook, base, it.at())) else { continue };
            self.work.pending.push((Standing::new(urgency, bound, task), position));
        }
    }

    fn urgency(&self, outlook: Outlook, is_alert: bool) -> Option<Urgency> {
        let usual = if is_alert { Urgency::Alert } else { Urgency::Usual };
        Some(outlook.need.unwrap_or(usual)).filter(|&urgency| urgency >= self.least)
    }

    fn aging(&self, outlook: Outlook, since: Tick) -> f64 {
        if outlook.aging > 0.0 { self.survey.aging(outlook.aging, since) } else { 1.0 }
    }

    fn bound(&self, outlook: Outlook, base: f64, at: Option<Location>) -> f64 {
        let mut shortest = self.survey.shortest(self.here, at);
        if outlook.has_two_legs {
            shortest = self.survey.host.shortest_path(shortest).max(0.0);
        }
        self.survey.falloff.bound(base, shortest)
    }

    /// `None` if the worker can take no task of this one's type.
    fn outlook(&self, posting: &Posting) -> Option<Outlook> {
        let (survey, def) = (self.survey, self.survey.def(posting.task));
        let need = survey.need(self.worker, def).transpose().ok()?;
        let weight = Weight { object: 1.0, aging: None, ..survey.weigh(self.worker, posting) };
        let button = Order::new(def.command?, Target::None);
        let is_barred = || {
            matches!(
                survey.runtime.availability_in(Detail::Brief, survey.host, self.worker, &button),
                Availability::Unavailable(_)
            )
        };
        (weight.preference > 0.0 && !is_barred()).then(|| Outlook {
            base: (!def.factors_read_object).then(|| weight.base()),
            need,
            aging: def.aging,
            has_two_legs: matches!(def.origin, Origin::Supply)
                && survey.supply() == SupplyScheme::PerSource,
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
