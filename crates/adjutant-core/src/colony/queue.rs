//! Task queues, which are read-only views of the board.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::candidates::TaskRank;
use super::eligibility::{ClaimMode, Eligibility};
use super::task::Posting;
use super::view::BoardView;
use super::{Board, ColonyHost, Obstacle, Task, TaskId, Urgency, Weight};
use crate::runtime::{ActorId, Runtime};

/// What one task weighs for one worker, or why the worker cannot take it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Ranking {
    /// The worker.
    pub worker: ActorId,
    /// The task.
    pub task: Task,
    /// The material, for a sub-task of a site that is supplied per source.
    pub source: Option<ActorId>,
    /// How urgent it is. A more urgent task outranks any weight.
    pub urgency: Urgency,
    /// Its weight, or why the worker cannot take it. A holder's uses its remaining path length.
    pub weight: Result<Weight, Obstacle>,
}

/// Which distances a queue is sorted on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum Distances {
    /// From where the worker is now, by a flood of its own.
    Exact,
    /// What the worker measured when it last chose.
    Remembered,
}

impl Board {
    /// A worker's task queue: what it would take first comes first, and what it cannot take last.
    /// Of the objects that serve one need, only the best is listed.
    pub fn queue(
        &self,
        runtime: &Runtime,
        host: &dyn ColonyHost,
        worker: ActorId,
        distances: Distances,
    ) -> Vec<Ranking> {
        let view = BoardView::new(self, runtime, host);
        let is_idle = runtime.current_order(worker).is_none();
        let mode = if is_idle { ClaimMode::Takeover } else { ClaimMode::FreeSlot };
        let mut eligibility = Eligibility::new(&view, worker, mode);
        let mut search = view.search_from(worker);
        let mut measure = |goal: ActorId| match distances {
            Distances::Exact => {
                search.distance_to(goal, f64::INFINITY).ok_or(Obstacle::Unreachable)
            }
            Distances::Remembered => (self.workers.get(&worker))
                .and_then(|state| state.distances.get(&goal).copied())
                .ok_or(Obstacle::NotMeasured),
        };
        let mut queue = Vec::new();
        for posting in self.postings.values() {
            eligibility.push_rankings(posting, &mut measure, &mut queue);
        }
        sort_rankings(&mut queue);
        let (mut needs, held) = (BTreeSet::new(), self.claim_of(worker));
        queue.retain(|Ranking { task, .. }| {
            view.def(*task).need().is_none() || needs.insert(task.task_type) || held == Some(*task)
        });
        queue
    }

    #[doc(hidden)]
    pub fn rankings_for_task(
        &self,
        runtime: &Runtime,
        host: &dyn ColonyHost,
        task: TaskId,
    ) -> Vec<Ranking> {
        let Some(posting) = self.postings.get(&task) else { return Vec::new() };
        let view = BoardView::new(self, runtime, host);
        // Measure every worker at once, so that only one distance field is in use at a time.
        let measure_workers = |goal: ActorId| -> BTreeMap<ActorId, f64> {
            let mut search = view.search_toward(goal);
            let workers = self.workers.keys().filter(|&&worker| host.can_reach(worker, goal));
            workers.filter_map(|&it| Some((it, search.distance_to(it, f64::INFINITY)?))).collect()
        };
        let (mut measured, mut ranked) = (BTreeMap::new(), Vec::new());
        for &worker in self.workers.keys() {
            let mut measure = |goal: ActorId| {
                let distances = measured.entry(goal).or_insert_with(|| measure_workers(goal));
                distances.get(&worker).copied().ok_or(Obstacle::Unreachable)
            };
            let mut rows = Vec::new();
            let mut eligibility = Eligibility::new(&view, worker, ClaimMode::Preview);
            eligibility.push_rankings(posting, &mut measure, &mut rows);
            sort_rankings(&mut rows);
            ranked.extend(rows.into_iter().next());
        }
        sort_rankings(&mut ranked);
        ranked
    }
}

impl Eligibility<'_, '_> {
    /// Adds a row for each way to take a task, or one that says why there is none.
    fn push_rankings(
        &mut self,
        posting: &Posting,
        measure: &mut dyn FnMut(ActorId) -> Result<f64, Obstacle>,
        rows: &mut Vec<Ranking>,
    ) {
        let (view, worker, task) = (self.view, self.worker, posting.task);
        let urgency = view.urgency(worker, posting);
        let row = |source, weight| Ranking { worker, task, source, urgency, weight };
        let mut claims = posting.claims.iter().filter_map(|order| view.board.claims.get(order));
        if let Some(own) = claims.find(|claim| claim.worker == worker) {
            let held = row(own.approach.source(task), Ok(view.holder_weight(own, posting)));
            return rows.push(Ranking { urgency: own.urgency.max(urgency), ..held });
        }
        let (weight, mut options) = match self.claim_options(posting) {
            Ok(found) => found,
            Err(obstacle) => return rows.push(row(None, Err(obstacle))),
        };
        let mut seen = Vec::new();
        // If the same approach could replace several holders, the weakest one counts.
        options.sort_by(|a, b| a.min_weight().total_cmp(&b.min_weight()));
        for option in options {
            if seen.contains(&option.approach) {
                continue;
            }
            seen.push(option.approach);
            let weight = measure(option.approach.goal).and_then(|distance| {
                let distance = distance + option.approach.site_distance;
                let weight = weight.clone().at_distance(distance, view.falloff);
                match option.takeover.and_then(|(order, _)| view.board.claims.get(&order)) {
                    Some(holder) if weight.total < option.min_weight() => {
                        Err(self.taken_by(holder.worker, posting))
                    }
                    _ => Ok(weight),
                }
            });
            rows.push(row(option.approach.source(task), weight));
        }
    }
}

fn sort_rankings(rankings: &mut [Ranking]) {
    rankings.sort_by_key(|Ranking { task, urgency, weight, .. }| {
        let rank = weight.as_ref().ok().map(|it| TaskRank::new(*urgency, it.total, task.id));
        (Reverse(rank), task.id)
    });
}
