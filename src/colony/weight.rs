//! What a task weighs for a worker, or why the worker cannot take it.

use super::task::Posting;
use super::{Board, ColonyHost, Task};
use crate::runtime::{ActorId, Availability, Order, Reason, Runtime, Target, Ticks};

/// The factors of a task's weight for one worker.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weight {
    /// The task type's weight.
    pub task_type: f64,
    /// The weight that the player set on the object.
    pub object: f64,
    /// The worker's preference for the task type.
    pub preference: f64,
    /// The length of the path to the object.
    pub distance: f64,
    /// `1 / (1 + distance / half_weight_distance)`.
    pub position: f64,
    /// The product of the four weights.
    pub total: f64,
}

/// Why a worker cannot take a task.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Obstacle {
    /// Its preference for the task type is zero.
    Never,
    /// This worker holds it.
    Taken(ActorId),
    /// No path leads to the object.
    Unreachable,
    /// Its last try went wrong, and it waits this much longer.
    BackingOff(Ticks),
    /// The order that carries it out would be rejected.
    Rejected(Reason),
}

/// One entry of a worker's task queue.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ranking {
    /// The task.
    pub task: Task,
    /// Its weight, or why the worker cannot take it.
    pub weight: Result<Weight, Obstacle>,
}

impl Board {
    /// A worker's task queue: every task, heaviest first, then those that it cannot take. Ties go
    /// to the older task. It costs at most one search, and changes nothing.
    pub fn rank(&self, runtime: &Runtime, host: &dyn ColonyHost, worker: ActorId) -> Vec<Ranking> {
        let screened: Vec<_> = (self.postings.values())
            .map(|posting| (posting.task, self.obstacle(runtime, host, worker, posting)))
            .collect();
        let open = screened.iter().filter(|(_, obstacle)| obstacle.is_none());
        let objects: Vec<ActorId> = open.map(|(task, _)| task.object).collect();
        let mut distances = Vec::with_capacity(objects.len());
        if !objects.is_empty() {
            host.measure(worker, &objects, &mut distances);
        }

        let mut distances = distances.into_iter();
        let rankings = screened.into_iter().map(|(task, obstacle)| {
            let weight = obstacle.map_or_else(
                || {
                    let distance = distances.next().flatten().ok_or(Obstacle::Unreachable)?;
                    Ok(self.weigh(runtime, worker, task, distance))
                },
                Err,
            );
            Ranking { task, weight }
        });
        let mut rankings: Vec<Ranking> = rankings.collect();
        let total =
            |ranking: &Ranking| ranking.weight.as_ref().map_or(f64::NEG_INFINITY, |w| w.total);
        rankings.sort_by(|a, b| total(b).total_cmp(&total(a)));
        rankings
    }

    fn obstacle(
        &self,
        runtime: &Runtime,
        host: &dyn ColonyHost,
        worker: ActorId,
        posting: &Posting,
    ) -> Option<Obstacle> {
        let task = posting.task;
        match posting.claim {
            Some((holder, _)) if holder == worker => return None,
            Some((holder, _)) => return Some(Obstacle::Taken(holder)),
            None => {}
        }
        if self.preference(worker, task.task_type) == 0.0 {
            return Some(Obstacle::Never);
        }
        let mut setbacks = posting.setbacks.iter();
        if let Some(setback) = setbacks.find(|s| s.worker == worker && s.retry_at > runtime.now()) {
            return Some(Obstacle::BackingOff(setback.retry_at - runtime.now()));
        }
        if !host.can_reach(worker, task.object) {
            return Some(Obstacle::Unreachable);
        }
        match order_for(runtime, host, task).map(|order| runtime.availability(host, worker, &order))
        {
            None => Some(Obstacle::Rejected(Reason::Removed)),
            Some(Availability::Unavailable(reason)) => Some(Obstacle::Rejected(reason)),
            Some(_) => None,
        }
    }

    fn weigh(&self, runtime: &Runtime, worker: ActorId, task: Task, distance: f64) -> Weight {
        let pack = runtime.pack();
        let half_weight_distance = pack.settings().colony.half_weight_distance.get();
        let task_type = pack.task_types.get(task.task_type).map_or(0.0, |def| def.weight);
        let (object, preference) =
            (self.object_weight(task.object), self.preference(worker, task.task_type));
        let half = half_weight_distance.max(f64::MIN_POSITIVE);
        let position = half / (half + distance);
        // Dividing last rounds once, so weights that tie on paper tie here too.
        let total =
            crate::model::Real::new(task_type * object * preference * half / (half + distance))
                .get();
        Weight { task_type, object, preference, distance, position, total }
    }
}

/// The order that carries a task out. A command that aims at a location gets the object's.
pub(super) fn order_for(runtime: &Runtime, host: &dyn ColonyHost, task: Task) -> Option<Order> {
    let pack = runtime.pack();
    let command = pack.task_types.get(task.task_type)?.command?;
    let target = match pack.command_info(command)?.target {
        crate::model::TargetType::Location => Target::Location(host.position(task.object)?),
        _ => Target::Actor(task.object),
    };
    Some(Order::new(command, target).never_resumed())
}
