//! Finding the top of a worker's queue without measuring all of it.
//!
//! Tasks are tried in the order of the most that they could weigh, going by the straight line. One
//! flood spreads as far as each try needs, and stops when no task that is left could win.

use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, BinaryHeap};

use super::screen::{Opening, Screen};
use super::survey::Survey;
use super::task::Posting;
use super::{Task, TaskId, Urgency, Weight};
use crate::model::SupplyScheme;
use crate::runtime::program::Origin;
use crate::runtime::{ActorId, Availability, Order, Target};

/// A worker's wish to take a task.
#[derive(Clone, Debug)]
pub(super) struct Bid {
    pub worker: ActorId,
    pub task: Task,
    pub opening: Opening,
    pub weight: Weight,
    pub urgency: Urgency,
}

/// What puts one task before another: urgency, then weight, then age.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Standing {
    pub urgency: Urgency,
    /// The bits of a number that is not negative sort as the number does.
    total: u64,
    age: Reverse<TaskId>,
}

impl Standing {
    pub const HIGHEST: Self =
        Self { urgency: Urgency::Vital, total: u64::MAX, age: Reverse(TaskId(0)) };

    pub fn new(urgency: Urgency, total: f64, task: TaskId) -> Self {
        Self { urgency, total: total.abs().to_bits(), age: Reverse(task) }
    }
}

impl Bid {
    pub fn standing(&self) -> Standing {
        Standing::new(self.urgency, self.weight.total, self.task.id)
    }
}

/// What all tasks of one type share for one worker.
#[derive(Clone, Copy)]
struct Outlook {
    /// The type weight, the preference, and the factors unless they read the object.
    base: Option<f64>,
    need: Option<Urgency>,
    aging: f64,
    /// Its path goes by way of a source, and may cut a corner there too.
    has_two_legs: bool,
}

impl Screen<'_, '_> {
    /// The top of the worker's queue, if it is at least so urgent. `distances` has what the worker
    /// has measured in this tick, and gets what it measures now.
    pub fn choose(
        &mut self,
        least: Urgency,
        distances: &mut BTreeMap<ActorId, f64>,
    ) -> Option<Bid> {
        let (survey, worker) = (self.survey, self.worker);
        let mut prospects = Vec::new();
        self.prospects(least, |bound, position| prospects.push((bound, position)));
        let mut prospects = BinaryHeap::from(prospects);

        let (mut flood, mut best) = (survey.flood(worker), None::<Bid>);
        while let Some((bound, position)) = prospects.pop()
            && best.as_ref().is_none_or(|best| bound >= best.standing())
        {
            let posting = &survey.board.postings[position];
            let Ok((weight, openings)) = self.openings(posting) else { continue };
            for opening in openings {
                let (weight, task, urgency) = (weight.clone(), posting.task, bound.urgency);
                survey.improve(
                    &mut best,
                    Bid { worker, task, opening, weight, urgency },
                    |limit| {
                        let goal = opening.way.goal;
                        let known = distances.get(&goal).copied();
                        let distance = known.or_else(|| flood.distance_to(goal, limit))?;
                        distances.insert(goal, distance);
                        Some(distance)
                    },
                );
            }
        }
        best
    }

    /// What no task in the worker's queue outranks. It costs no search.
    pub fn hope(&self, least: Urgency) -> Option<Standing> {
        let mut hope = None;
        self.prospects(least, |bound, _| hope = hope.max(Some(bound)));
        hope
    }

    /// Visits each task that is not ruled out by its type, with the best that it could stand.
    fn prospects(&self, least: Urgency, mut visit: impl FnMut(Standing, usize)) {
        let (survey, here) = (self.survey, self.survey.host.position(self.worker));
        let mut outlooks = vec![None; survey.pack.task_types.len()];
        survey.spend(survey.board.postings.len() as u64);
        for (position, posting) in survey.board.postings.values().enumerate() {
            let Some(outlook) = outlooks.get_mut(posting.task.task_type.slot()) else { continue };
            let Some(outlook) = *outlook.get_or_insert_with(|| self.outlook(posting)) else {
                continue;
            };
            let usual = if posting.is_alert { Urgency::Alert } else { Urgency::Usual };
            let urgency = outlook.need.unwrap_or(usual);
            if urgency < least {
                continue;
            }
            let base = match outlook.base {
                Some(base) if outlook.aging == 0.0 => base * posting.object_weight,
                Some(base) => base * posting.object_weight * survey.aging(outlook.aging, posting),
                None => survey.weigh(self.worker, posting).base(),
            };
            let mut shortest = survey.shortest(here, posting.at);
            if outlook.has_two_legs {
                shortest = survey.host.shortest_path(shortest).max(0.0);
            }
            let bound = survey.falloff.bound(base, shortest);
            visit(Standing::new(urgency, bound, posting.task.id), position);
        }
    }

    /// `None` if the worker can take no task of this one's type.
    fn outlook(&self, posting: &Posting) -> Option<Outlook> {
        let (survey, def) = (self.survey, self.survey.def(posting.task));
        let need = survey.need(self.worker, def).transpose().ok()?;
        let weight = Weight { object: 1.0, aging: None, ..survey.weigh(self.worker, posting) };
        let button = Order::new(def.command?, Target::None);
        let is_able = weight.preference > 0.0
            && !matches!(
                survey.runtime.availability(survey.host, self.worker, &button),
                Availability::Unavailable(_)
            );
        is_able.then(|| Outlook {
            base: (!def.factors_read_object).then(|| weight.base()),
            need,
            aging: def.aging,
            has_two_legs: matches!(def.origin, Origin::Supply)
                && survey.settings.supply == SupplyScheme::PerSource,
        })
    }
}

impl Survey<'_> {
    /// Makes `bid`, which is weighed at no distance yet, the best if it turns out so. `measure`
    /// gives the distance to its goal, and is told past which one that no longer matters.
    pub fn improve(
        &self,
        best: &mut Option<Bid>,
        bid: Bid,
        measure: impl FnOnce(f64) -> Option<f64>,
    ) {
        let to_beat = match best.as_ref().map(|best| (best.urgency.cmp(&bid.urgency), best)) {
            Some((Ordering::Greater, _)) => return,
            Some((Ordering::Equal, best)) => best.weight.total,
            _ => 0.0,
        };
        let (way, price) = (bid.opening.way, bid.opening.price());
        let limit = self.falloff.limit(bid.weight.base(), to_beat.max(price)) - way.onward;
        if self.shortest(self.host.position(bid.worker), self.host.position(way.goal)) > limit {
            return;
        }
        let Some(distance) = measure(limit) else { return };
        let bid = Bid { weight: bid.weight.at(distance + way.onward, self.falloff), ..bid };
        if bid.weight.total >= price && best.as_ref().is_none_or(|b| bid.standing() > b.standing())
        {
            *best = Some(bid);
        }
    }
}
