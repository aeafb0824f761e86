//! A worker's tasks in the order of the most that they could weigh, going by the straight line.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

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

/// Gives each task that its type does not rule out, with what it cannot outrank. A lot is opened
/// only when it is the best that is left.
pub(super) struct Prospects<'s, 'a> {
    survey: &'s Survey<'a>,
    worker: ActorId,
    here: Option<Location>,
    least: Urgency,
    work: Workspace,
}

/// The memory of one worker's prospects, which passes to the next.
#[derive(Clone, Debug, Default)]
pub(super) struct Workspace {
    /// Each with its type, and its position among the lots of that.
    lots: Vec<(Outlook, TaskTypeIndex, usize)>,
    /// Each is a lot by its position in `lots`, or the task that its standing names.
    pending: BinaryHeap<(Standing, usize)>,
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
        let mut bounds = std::mem::take(&mut prospects.work.pending).into_vec();
        for (task_type, lots) in survey.board.lots.by_type() {
            let mut lots = lots.peekable();
            let sample = lots.peek().and_then(|lot| survey.board.postings.get(lot.tasks.first()?));
            let is_live = survey.pack.task_types.get(task_type).is_some();
            let Some(outlook) = sample.filter(|_| is_live).and_then(|it| prospects.outlook(it))
            else {
                continue;
            };
            for (position, lot) in lots.enumerate() {
                let Some(urgency) = prospects.urgency(outlook, lot.has_alert) else { continue };
                let base = outlook.base.map_or(f64::MAX, |base| {
                    base * lot.object_weight * prospects.aging(outlook, lot.since)
                });
                let bound =
                    prospects.bound(outlook, base, here.and_then(|here| lot.nearest_to(here)));
                let lots = &mut prospects.work.lots;
                bounds.push((Standing::new(urgency, bound, Standing::NO_TASK), lots.len()));
                lots.push((outlook, task_type, position));
            }
        }
        survey.spend(BOUNDING_COST * bounds.len() as u64);
        prospects.work.pending = bounds.into();
        prospects
    }

    /// The next task, unless none that is left could reach `to_beat`.
    pub fn next(&mut self, to_beat: Option<Standing>) -> Option<(Standing, &'a Posting)> {
        loop {
            let (bound, lot) =
                self.work.pending.pop().filter(|&(bound, _)| Some(bound) >= to_beat)?;
            match bound.age {
                Reverse(Standing::NO_TASK) => self.open(lot),
                Reverse(task) => return Some((bound, self.survey.board.postings.get(&task)?)),
            }
        }
    }

    fn open(&mut self, lot: usize) {
        let (survey, (outlook, task_type, position)) = (self.survey, self.work.lots[lot]);
        let tasks = &survey.board.lots.get(task_type, position).tasks;
        survey.spend(BOUNDING_COST * tasks.len() as u64);
        for posting in tasks.iter().filter_map(|task| survey.board.postings.get(task)) {
            let Some(urgency) = self.urgency(outlook, posting.is_alert) else { continue };
            let base = match outlook.base {
                Some(base) => base * posting.object_weight * self.aging(outlook, posting.since),
                None => survey.weigh(self.worker, posting).base(),
            };
            let bound = self.bound(outlook, base, posting.at);
            self.work.pending.push((Standing::new(urgency, bound, posting.task.id), lot));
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
        self.work.lots.clear();
        self.work.pending.clear();
        self.survey.workspace.replace(std::mem::take(&mut self.work));
    }
}
