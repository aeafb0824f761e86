//! Finding the best pairings of workers and tasks without measuring all of them.
//!
//! A flood spreads as far as each prospect needs, and stops when none that is left could win.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::prospects::{Prospects, Standing};
use super::screen::{Manner, Opening, Screen};
use super::survey::Survey;
use super::task::Posting;
use super::{Task, Urgency, Weight};
use crate::runtime::{ActorId, Detail};

/// A worker's wish to take a task.
#[derive(Clone, Debug)]
pub(super) struct Bid {
    pub worker: ActorId,
    pub task: Task,
    pub opening: Opening,
    pub weight: Weight,
    pub urgency: Urgency,
}

impl Bid {
    pub fn standing(&self) -> Standing {
        Standing::new(self.urgency, self.weight.total, self.task.id)
    }
}

/// The best few bids so far, the best last.
pub(super) struct Shortlist {
    pub bids: Vec<Bid>,
    room: usize,
}

impl Shortlist {
    pub fn new(room: usize) -> Self {
        Self { bids: Vec::new(), room }
    }

    fn to_beat(&self) -> Option<&Bid> {
        self.bids.first().filter(|_| self.bids.len() >= self.room)
    }

    /// Of equal bids, the one that came first stays ahead.
    fn add(&mut self, bid: Bid) {
        self.bids.insert(self.bids.partition_point(|other| other.standing() < bid.standing()), bid);
        self.bids.drain(..self.bids.len().saturating_sub(self.room));
    }
}

impl Screen<'_, '_> {
    /// The top `count` of the worker's queue that are at least so urgent, the best last.
    /// `distances` has what the worker has measured in this tick, and gets what it measures now.
    pub fn choose(
        &mut self,
        least: Urgency,
        count: usize,
        distances: &mut BTreeMap<ActorId, f64>,
    ) -> Vec<Bid> {
        let (survey, worker) = (self.survey, self.worker);
        let mut prospects = Prospects::new(survey, worker, least);
        let (mut flood, mut best) = (survey.flood(worker), Shortlist::new(count));
        while let Some((bound, posting)) = prospects.next(best.to_beat().map(Bid::standing)) {
            for bid in self.bids(posting, bound.urgency) {
                let goal = bid.opening.approach.goal;
                survey.consider(&mut best, bid, |limit| {
                    let known = distances.get(&goal).copied();
                    let distance = known.or_else(|| flood.distance_to(goal, limit))?;
                    distances.insert(goal, distance);
                    Some(distance)
                });
            }
        }
        best.bids
    }

    /// One for each way to take a task, weighed at no distance yet.
    fn bids(&mut self, posting: &Posting, urgency: Urgency) -> impl Iterator<Item = Bid> + use<> {
        let (worker, task) = (self.worker, posting.task);
        self.detail = Detail::Brief;
        let held = self.survey.vital_task(worker);
        let may_leave = held.is_none_or(|held| self.survey.outranks(worker, task.task_type, held));
        let openings = may_leave.then(|| self.openings(posting).ok()).flatten();
        openings.into_iter().flat_map(move |(weight, openings)| {
            let bid = move |opening: Opening| Bid {
                worker,
                task,
                opening,
                weight: weight.clone(),
                urgency,
            };
            openings.into_iter().map(bid)
        })
    }
}

impl Survey<'_> {
    /// The bid of the worker for whom a task weighs most. The flood starts at the task.
    pub fn best_placed(
        &self,
        posting: &Posting,
        workers: impl Iterator<Item = ActorId>,
        manner: Manner,
    ) -> Option<Bid> {
        let bids = workers.flat_map(|worker| {
            Screen::new(self, worker, manner).bids(posting, self.urgency(worker, posting))
        });
        let hoped =
            |bid: Bid| (self.falloff.bound(bid.weight.base(), self.shortest_for(&bid)), bid);
        let mut bids: Vec<(f64, Bid)> = bids.map(hoped).collect();
        let goal = |(_, bid): &(f64, Bid)| bid.opening.approach.goal;
        bids.sort_by(|a, b| goal(a).cmp(&goal(b)).then(b.0.total_cmp(&a.0)));

        let mut best = Shortlist::new(1);
        for same_goal in bids.chunk_by(|a, b| goal(a) == goal(b)) {
            let mut flood = self.flood_toward(goal(&same_goal[0]));
            for (_, bid) in same_goal {
                self.consider(&mut best, bid.clone(), |limit| flood.distance_to(bid.worker, limit));
            }
        }
        best.bids.pop()
    }

    /// Lists a bid that is weighed at no distance yet, if it turns out good enough. `measure` gives
    /// the distance to its goal, and is told past which one that no longer matters.
    pub fn consider(
        &self,
        best: &mut Shortlist,
        bid: Bid,
        measure: impl FnOnce(f64) -> Option<f64>,
    ) {
        let to_beat = match best.to_beat().map(|last| (last.urgency.cmp(&bid.urgency), last)) {
            Some((Ordering::Greater, _)) => return,
            Some((Ordering::Equal, last)) => last.weight.total,
            _ => 0.0,
        };
        let (onward, price) = (bid.opening.approach.onward, bid.opening.price());
        let limit = self.falloff.limit(bid.weight.base(), to_beat.max(price));
        if self.shortest_for(&bid) <= limit
            && let Some(distance) = measure(limit - onward)
        {
            let weight = bid.weight.at(distance + onward, self.falloff);
            if weight.total >= price {
                best.add(Bid { weight, ..bid });
            }
        }
    }

    /// A bid as it stands after other claims have been made, if it still does.
    pub fn renew(&self, bid: Bid) -> Option<Bid> {
        let manner = if bid.opening.ousts.is_some() { Manner::Bold } else { Manner::Polite };
        let posting = self.board.postings.get(&bid.task.id)?;
        self.is_at_leisure(bid.worker, bid.urgency).then_some(())?;
        let (_, openings) = Screen::new(self, bid.worker, manner).openings(posting).ok()?;
        let mut same = openings.into_iter().filter(|it| it.approach == bid.opening.approach);
        let opening = same.find(|opening| opening.price() <= bid.weight.total)?;
        Some(Bid { opening, ..bid })
    }

    fn shortest_for(&self, bid: &Bid) -> f64 {
        let approach = bid.opening.approach;
        self.shortest(self.host.position(bid.worker), self.host.position(approach.goal))
            + approach.onward
    }
}
