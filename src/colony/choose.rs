//! Finding the top of a worker's queue without measuring all of it.
//!
//! One flood spreads as far as each prospect needs, and stops when none that is left could win.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::prospects::{Prospects, Standing};
use super::screen::{Opening, Screen};
use super::survey::Survey;
use super::{Task, Urgency, Weight};
use crate::runtime::ActorId;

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

impl Screen<'_, '_> {
    /// The top of the worker's queue, if it is at least so urgent. `distances` has what the worker
    /// has measured in this tick, and gets what it measures now.
    pub fn choose(
        &mut self,
        least: Urgency,
        distances: &mut BTreeMap<ActorId, f64>,
    ) -> Option<Bid> {
        let (survey, worker) = (self.survey, self.worker);
        let mut prospects = Prospects::new(survey, worker, least);
        let (mut flood, mut best) = (survey.flood(worker), None::<Bid>);
        while let Some((bound, posting)) = prospects.next(best.as_ref().map(Bid::standing)) {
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
