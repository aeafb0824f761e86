//! Finding the best pairings of workers and tasks without measuring all of them.
//!
//! A search spreads only as far as each candidate needs, and stops once no other could win.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::prospects::{Prospects, Standing};
use super::screen::{Manner, Opening, Screen};
use super::survey::Survey;
use super::task::Posting;
use super::{Task, Urgency, Weight};
use crate::runtime::{ActorId, Detail};

/// A worker's offer to take a task, with what the task weighs for that worker.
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
    pub fn new(capacity: usize) -> Self {
        Self { bids: Vec::new(), room: capacity }
    }

    fn to_beat(&self) -> Option<&Bid> {
        self.bids.first().filter(|_| self.bids.len() >= self.room)
    }

    /// Among equal bids, the earlier one stays ahead.
    fn add(&mut self, bid: Bid) {
        self.bids.insert(self.bids.partition_point(|other| other.standing() < bid.standing()), bid);
        self.bids.drain(..self.bids.len().saturating_sub(self.room));
    }
}

impl Screen<'_, '_> {
    /// Returns the worker's best `count` bids of at least `min_urgency`, the best last. `distances`
    /// caches what the worker has measured in this tick, and is extended.
    pub fn choose(
        &mut self,
        min_urgency: Urgency,
        count: usize,
        distances: &mut BTreeMap<ActorId, f64>,
    ) -> Vec<Bid> {
        let (view, worker) = (self.survey, self.worker);
        let mut candidates = Prospects::new(view, worker, min_urgency);
        let (mut search, mut best) = (view.flood(worker), Shortlist::new(count));
        while let Some((bound, posting)) = candidates.next(best.to_beat().map(Bid::standing)) {
            for bid in self.bids(posting, bound.urgency) {
                let goal = bid.opening.approach.goal;
                view.consider(&mut best, bid, |limit| {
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
    fn bids(&mut self, posting: &Posting, urgency: Urgency) -> impl Iterator<Item = Bid> + use<> {
        let (worker, task) = (self.worker, posting.task);
        self.detail = Detail::Brief;
        let held = self.survey.vital_task(worker);
        let may_leave = held.is_none_or(|held| self.survey.outranks(worker, task.task_type, held));
        let options = may_leave.then(|| self.openings(posting).ok()).flatten();
        options.into_iter().flat_map(move |(weight, options)| {
            let bid = move |option: Opening| Bid {
                worker,
                task,
                opening: option,
                weight: weight.clone(),
                urgency,
            };
            options.into_iter().map(bid)
        })
    }
}

impl Survey<'_> {
    /// Returns the bid of the worker for whom a task weighs most. The search starts at the task.
    pub fn best_placed(
        &self,
        posting: &Posting,
        workers: impl Iterator<Item = ActorId>,
        mode: Manner,
    ) -> Option<Bid> {
        let bids = workers.flat_map(|worker| {
            Screen::new(self, worker, mode).bids(posting, self.urgency(worker, posting))
        });
        let with_bound =
            |bid: Bid| (self.falloff.bound(bid.weight.base(), self.shortest_for(&bid)), bid);
        let mut bids: Vec<(f64, Bid)> = bids.map(with_bound).collect();
        let goal = |(_, bid): &(f64, Bid)| bid.opening.approach.goal;
        bids.sort_by(|a, b| goal(a).cmp(&goal(b)).then(b.0.total_cmp(&a.0)));

        let mut best = Shortlist::new(1);
        for same_goal in bids.chunk_by(|a, b| goal(a) == goal(b)) {
            let mut search = self.flood_toward(goal(&same_goal[0]));
            for (_, bid) in same_goal {
                self.consider(&mut best, bid.clone(), |limit| {
                    search.distance_to(bid.worker, limit)
                });
            }
        }
        best.bids.pop()
    }

    /// Measures a bid, and adds it to `best` if it is good enough. `measure` returns the distance
    /// to the bid's goal, and is passed the distance beyond which the bid cannot win.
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
        let (onward, min_weight) = (bid.opening.approach.onward, bid.opening.price());
        let limit = self.falloff.limit(bid.weight.base(), to_beat.max(min_weight));
        if self.shortest_for(&bid) <= limit
            && let Some(distance) = measure(limit - onward)
        {
            let weight = bid.weight.at(distance + onward, self.falloff);
            if weight.total >= min_weight {
                best.add(Bid { weight, ..bid });
            }
        }
    }

    pub fn renew(&self, bid: Bid) -> Option<Bid> {
        let mode = if bid.opening.ousts.is_some() { Manner::Bold } else { Manner::Polite };
        let posting = self.board.postings.get(&bid.task.id)?;
        self.is_at_leisure(bid.worker, bid.urgency).then_some(())?;
        let (_, options) = Screen::new(self, bid.worker, mode).openings(posting).ok()?;
        let mut same = options.into_iter().filter(|it| it.approach == bid.opening.approach);
        let option = same.find(|option| option.price() <= bid.weight.total)?;
        Some(Bid { opening: option, ..bid })
    }

    fn shortest_for(&self, bid: &Bid) -> f64 {
        let approach = bid.opening.approach;
        self.shortest(self.host.position(bid.worker), self.host.position(approach.goal))
            + approach.onward
    }
}
