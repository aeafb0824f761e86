//! Task queues, as views over the board. Looking changes nothing.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::prospects::Standing;
use super::screen::{Manner, Screen};
use super::survey::Survey;
use super::task::{Claim, Posting};
use super::{Board, ColonyHost, Obstacle, Task, TaskId, Urgency, Weight};
use crate::runtime::{ActorId, Runtime};

/// How one task stands with one worker.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ranking {
    /// The worker.
    pub worker: ActorId,
    /// The task.
    pub task: Task,
    /// The material, for a sub-task of a site that is supplied per source.
    pub source: Option<ActorId>,
    /// Whether it outranks weights.
    pub urgency: Urgency,
    /// Its weight, or why the worker cannot take it. A holder's goes by what is left of its route.
    pub weight: Result<Weight, Obstacle>,
}

/// Which distances a queue is sorted on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
        let survey = Survey::new(self, runtime, host);
        let (mut screen, mut flood) = (survey.screen_for(worker), survey.flood(worker));
        let mut measure = |goal: ActorId| match distances {
            Distances::Exact => flood.distance_to(goal, f64::INFINITY).ok_or(Obstacle::Unreachable),
            Distances::Remembered => (self.seats.get(&worker))
                .and_then(|seat| seat.distances.get(&goal).copied())
                .ok_or(Obstacle::NotMeasured),
        };
        let mut queue = Vec::new();
        for posting in self.postings.values() {
            screen.rank(posting, &mut measure, &mut queue);
        }
        sort(&mut queue);
        let (mut needs, held) = (BTreeSet::new(), self.claim_of(worker));
        queue.retain(|Ranking { task, .. }| {
            survey.def(*task).need().is_none()
                || needs.insert(task.task_type)
                || held == Some(*task)
        });
        queue
    }

    /// How a task stands with each worker, the best placed first.
    pub(crate) fn contenders(
        &self,
        runtime: &Runtime,
        host: &dyn ColonyHost,
        task: TaskId,
    ) -> Vec<Ranking> {
        let Some(posting) = self.postings.get(&task) else { return Vec::new() };
        let survey = Survey::new(self, runtime, host);
        let (mut measured, mut contenders) = (BTreeMap::new(), Vec::new());
        for &worker in self.seats.keys() {
            let mut measure = |goal: ActorId| {
                // All at once, so that only one field is in use at a time.
                let distances: &BTreeMap<ActorId, f64> =
                    measured.entry(goal).or_insert_with(|| {
                        let mut flood = survey.flood_toward(goal);
                        let workers =
                            self.seats.keys().filter(|&&worker| host.can_reach(worker, goal));
                        workers
                            .filter_map(|&it| Some((it, flood.distance_to(it, f64::INFINITY)?)))
                            .collect()
                    });
                distances.get(&worker).copied().ok_or(Obstacle::Unreachable)
            };
            let mut ways = Vec::new();
            Screen::new(&survey, worker, Manner::Curious).rank(posting, &mut measure, &mut ways);
            sort(&mut ways);
            contenders.extend(ways.into_iter().next());
        }
        sort(&mut contenders);
        contenders
    }
}

impl<'a> Survey<'a> {
    fn screen_for(&self, worker: ActorId) -> Screen<'_, 'a> {
        let is_idle = self.runtime.current_order(worker).is_none();
        Screen::new(self, worker, if is_idle { Manner::Bold } else { Manner::Polite })
    }
}

impl Screen<'_, '_> {
    /// Adds a row for each way to take a task, or one that says why there is none.
    fn rank(
        &mut self,
        posting: &Posting,
        measure: &mut dyn FnMut(ActorId) -> Result<f64, Obstacle>,
        rows: &mut Vec<Ranking>,
    ) {
        let (survey, worker, task) = (self.survey, self.worker, posting.task);
        let urgency = survey.urgency(worker, posting);
        let row = |source, weight| Ranking { worker, task, source, urgency, weight };
        let mut claims = posting.claims.iter().filter_map(|order| survey.board.claims.get(order));
        if let Some(own) = claims.find(|claim| claim.worker == worker) {
            let held = row(own.approach.source(task), Ok(survey.held_weight(own, posting)));
            return rows.push(Ranking { urgency: own.urgency.max(urgency), ..held });
        }
        let (weight, mut openings) = match self.openings(posting) {
            Ok(found) => found,
            Err(obstacle) => return rows.push(row(None, Err(obstacle))),
        };
        let mut seen = Vec::new();
        // Of several holders that it could replace by the same way, the weakest counts.
        openings.sort_by(|a, b| a.price().total_cmp(&b.price()));
        for opening in openings {
            if seen.contains(&opening.approach) {
                continue;
            }
            seen.push(opening.approach);
            let weight = measure(opening.approach.goal).and_then(|distance| {
                let weight = weight.clone().at(distance + opening.approach.onward, survey.falloff);
                match opening.ousts.and_then(|(order, _)| survey.board.claims.get(&order)) {
                    Some(Claim { worker: by, .. }) if weight.total < opening.price() => {
                        Err(self.by_holder(posting, Obstacle::Taken { by: *by, weight: None }))
                    }
                    _ => Ok(weight),
                }
            });
            rows.push(row(opening.approach.source(task), weight));
        }
    }
}

fn sort(rankings: &mut [Ranking]) {
    rankings.sort_by_key(|Ranking { task, urgency, weight, .. }| {
        let standing = weight.as_ref().ok().map(|it| Standing::new(*urgency, it.total, task.id));
        (Reverse(standing), task.id)
    });
}
