//! Finding the best pairings of workers and tasks without measuring all of them.
//!
//! A search spreads only as far as each candidate needs, and stops once no other could win.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::candidates::{Candidates, TaskRank};
use super::eligibility::{ClaimMode, ClaimOption, Eligibility};
use super::task::Posting;
use super::view::BoardView;
use super::{Task, Urgency, Weight};
use crate::runtime::{ActorId, ReasonDetail};

/// A worker's offer to take a task, with what the task weighs for that worker.
#[derive(Clone, Debug)]
pub(super) struct Bid {
    pub worker: ActorId,
    pub task: Task,
    pub option: ClaimOption,
    pub weight: Weight,
    pub urgency: Urgency,
}

impl Bid {
    pub fn rank(&self) -> TaskRank {
        TaskRank::new(self.urgency, self.weight.total, self.task.id)
    }
}

/// The best few bids so far, the best last.
pub(super) struct Shortlist {
    pub bids: Vec<Bid>,
    capacity: usize,
}

impl Shortlist {
    pub fn new(capacity: usize) -> Self {
        Self { bids: Vec::new(), capacity }
    }

    pub fn cutoff(&self) -> Option<&Bid> {
        self.bids.first().filter(|_| self.bids.len() >= self.capacity)
    }

    /// Among equal bids, the earlier one stays ahead.
    fn add(&mut self, bid: Bid) {
        self.bids.insert(self.bids.partition_point(|other| other.rank() < bid.rank()), bid);
        self.bids.drain(..self.bids.len().saturating_sub(self.capacity));
    }
}

impl Eligibility<'_, '_> {
    /// Returns the worker's best `count` bids of at least `min_urgency`, the best last. `distances`
    /// caches what the worker has measured in this tick, and is extended.
    pub fn best_bids(
        &mut self,
        min_urgency: Urgency,
        count: usize,
        distances: &mut BTreeMap<ActorId, f64>,
    ) -> Vec<Bid> {
        let (view, worker) = (self.view, self.worker);
        let mut candidates = Candidates::new(view, worker, min_urgency, self.mode);
        let (mut search, mut best) = (view.search_from(worker), Shortlist::new(count));
        while let Some((bound, posting)) = candidates.next(best.cutoff().map(Bid::rank)) {
            for bid in self.unmeasured_bids(posting, bound.urgency) {
                let goal = bid.option.approach.goal;
                view.measure_bid(&mut best, bid, |limit| {
                    let known = distances.get(&goal).copied();
                    let distance = known.or_else(|| search.distance_to(goal, limit))?;
                    distances.insert(goal, distance);
                    Some(distance)
                });
            }
        }
        best.bids
    }

    /// Returns a bid for each claim option, weighed as if its distance were zero.
    pub fn unmeasured_bids(
        &mut self,
        posting: &Posting,
        urgency: Urgency,
    ) -> impl Iterator<Item = Bid> + use<> {
        let (worker, task) = (self.worker, posting.task);
        self.detail = ReasonDetail::Brief;
        let held = self.view.vital_task(worker);
        let may_leave =
            held.is_none_or(|held| self.view.need_outranks(worker, task.task_type, held));
        let options = may_leave.then(|| self.claim_options(posting).ok()).flatten();
        options.into_iter().flat_map(move |(weight, options)| {
            let bid = move |option| Bid { worker, task, option, weight: weight.clone(), urgency };
            options.into_iter().map(bid)
        })
    }
}

impl BoardView<'_> {
    /// Returns the bid of the worker for whom a task weighs most. The search starts at the task.
    pub fn best_bid_for(
        &self,
        posting: &Posting,
        workers: impl Iterator<Item = ActorId>,
        mode: ClaimMode,
    ) -> Option<Bid> {
        let bids = workers.flat_map(|worker| {
            Eligibility::new(self, worker, mode)
                .unmeasured_bids(posting, self.urgency(worker, posting))
        });
        let with_bound = |bid: Bid| {
            (self.falloff.max_weight(bid.weight.base(), self.min_bid_distance(&bid)), bid)
        };
        let mut bids: Vec<(f64, Bid)> = bids.map(with_bound).collect();
        let goal = |(_, bid): &(f64, Bid)| bid.option.approach.goal;
        bids.sort_by(|a, b| goal(a).cmp(&goal(b)).then(b.0.total_cmp(&a.0)));

        let mut best = Shortlist::new(1);
        for same_goal in bids.chunk_by(|a, b| goal(a) == goal(b)) {
            let mut search = self.search_toward(goal(&same_goal[0]));
            for (_, bid) in same_goal {
                let measure = |limit| search.distance_to(bid.worker, limit);
                self.measure_bid(&mut best, bid.clone(), measure);
            }
        }
        best.bids.pop()
    }

    /// Measures a bid, and adds it to `best` if it is good enough. `measure` returns the distance
    /// to the bid's goal, and is passed the distance beyond which the bid cannot win.
    pub fn measure_bid(
        &self,
        best: &mut Shortlist,
        bid: Bid,
        measure: impl FnOnce(f64) -> Option<f64>,
    ) {
        let to_beat = match best.cutoff().map(|last| (last.urgency.cmp(&bid.urgency), last)) {
            Some((Ordering::Greater, _)) => return,
            Some((Ordering::Equal, last)) => last.weight.total,
            _ => 0.0,
        };
        let site_distance = bid.option.approach.site_distance;
        let min_weight = bid.option.min_weight();
        let limit = self.falloff.max_distance(bid.weight.base(), to_beat.max(min_weight));
        if self.min_bid_distance(&bid) <= limit
            && let Some(distance) = measure(limit - site_distance)
        {
            let weight = bid.weight.at_distance(distance + site_distance, self.falloff);
            if weight.total >= min_weight {
                best.add(Bid { weight, ..bid });
            }
        }
    }

    pub fn revalidate(&self, bid: Bid) -> Option<Bid> {
        let mode =
            if bid.option.takeover.is_some() { ClaimMode::Takeover } else { ClaimMode::FreeSlot };
        let posting = self.board.postings.get(&bid.task.id)?;
        self.is_available(bid.worker, bid.urgency).then_some(())?;
        let (_, options) = Eligibility::new(self, bid.worker, mode).claim_options(posting).ok()?;
        let mut same = options.into_iter().filter(|it| it.approach == bid.option.approach);
        let option = same.find(|option| option.min_weight() <= bid.weight.total)?;
        Some(Bid { option, ..bid })
    }

    fn min_bid_distance(&self, bid: &Bid) -> f64 {
        let approach = bid.option.approach;
        self.min_distance(self.host.position(bid.worker), self.host.position(approach.goal))
            + approach.site_distance
    }
}
