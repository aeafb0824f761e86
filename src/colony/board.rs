//! Posting, claiming and releasing tasks.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::task::{Posting, Setback};
use super::weight::order_for;
use super::{ColonyHost, Task, TaskId, Weight};
use crate::runtime::{
    ActorId, Event, EventKind, OrderChange, Outcome, Runtime, TaskTypeIndex, Tick, Way,
};

/// The longest that a worker waits before trying a task again. The wait doubles from a second.
const LONGEST_BACK_OFF_SECONDS: f64 = 16.0;

/// The colony's tasks, and who holds them.
///
/// Each tick, call [`Self::assign`] between [`Runtime::decide`] and [`Runtime::act`], and show
/// every event of the runtime to [`Self::observe`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Board {
    pub(super) postings: BTreeMap<TaskId, Posting>,
    posted: BTreeMap<(ActorId, TaskTypeIndex), TaskId>,
    claims: BTreeMap<ActorId, TaskId>,
    object_weights: BTreeMap<ActorId, f64>,
    preferences: BTreeMap<(ActorId, TaskTypeIndex), f64>,
    tasks_posted: u64,
}

/// A change to a worker's claim.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BoardEvent {
    /// When.
    pub tick: Tick,
    /// Whose claim.
    pub worker: ActorId,
    /// On which task.
    pub task: Task,
    /// What happened.
    pub change: ClaimChange,
}

/// What a [`BoardEvent`] reports.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClaimChange {
    /// The worker took the task, at this weight.
    Claimed(Weight),
    /// The claim ended with the task not done.
    Released,
    /// The task is done, and off the board.
    Completed,
}

impl Board {
    /// The weight of an object on which none is set.
    pub const DEFAULT_OBJECT_WEIGHT: f64 = 5.0;

    /// Posts a task, unless the same one is already on the board.
    pub fn post(&mut self, task_type: TaskTypeIndex, object: ActorId) -> TaskId {
        *self.posted.entry((object, task_type)).or_insert_with(|| {
            self.tasks_posted += 1;
            let task = Task { id: TaskId(self.tasks_posted), task_type, object };
            self.postings.insert(task.id, Posting { task, claim: None, setbacks: Vec::new() });
            task.id
        })
    }

    /// Every task, oldest first, with the worker that holds it.
    pub fn tasks(&self) -> impl Iterator<Item = (Task, Option<ActorId>)> + '_ {
        self.postings
            .values()
            .map(|posting| (posting.task, posting.claim.map(|(worker, _)| worker)))
    }

    /// The task that a worker holds.
    pub fn claim_of(&self, worker: ActorId) -> Option<Task> {
        Some(self.postings.get(self.claims.get(&worker)?)?.task)
    }

    /// The weight that the player set on an object.
    pub fn object_weight(&self, object: ActorId) -> f64 {
        self.object_weights.get(&object).copied().unwrap_or(Self::DEFAULT_OBJECT_WEIGHT)
    }

    /// Sets an object's weight. One that is not a positive, finite number is ignored.
    pub fn set_object_weight(&mut self, object: ActorId, weight: f64) {
        if weight.is_finite() && weight > 0.0 {
            self.object_weights.insert(object, weight);
        }
    }

    /// How much a worker likes a task type: 1 unless set, and 0 for never.
    pub fn preference(&self, worker: ActorId, task_type: TaskTypeIndex) -> f64 {
        self.preferences.get(&(worker, task_type)).copied().unwrap_or(1.0)
    }

    /// Sets a worker's preference. One that is negative or not finite is ignored.
    pub fn set_preference(&mut self, worker: ActorId, task_type: TaskTypeIndex, preference: f64) {
        if preference.is_finite() && preference >= 0.0 {
            self.preferences.insert((worker, task_type), preference);
        }
    }

    /// Has each idle worker claim the top of its queue, and gives it the order. When several want
    /// one task, the one for whom it weighs most gets it.
    ///
    /// The runtime's events must have been observed up to now. `claimed` is called with each
    /// claim, straight after its order is given.
    pub fn assign(
        &mut self,
        runtime: &mut Runtime,
        host: &mut dyn ColonyHost,
        mut claimed: impl FnMut(BoardEvent, &mut Runtime),
    ) {
        self.cancel_orphans(runtime, host);
        self.withdraw_orphans(runtime);
        if self.claims.len() == self.postings.len() {
            return;
        }
        let is_worker = |actor: ActorId| {
            runtime.kind_of(actor).is_some_and(|kind| runtime.pack().kinds[kind].is_worker)
        };
        let mut bids: Vec<(ActorId, Task, Weight)> = Vec::new();
        for worker in
            runtime.actors().filter(|&actor| is_worker(actor) && self.is_free(runtime, actor))
        {
            let rankings = self.rank(runtime, host, worker).into_iter();
            bids.extend(
                rankings.filter_map(|ranking| Some((worker, ranking.task, ranking.weight.ok()?))),
            );
        }
        // The sort is stable, so of equal bids the worker listed first wins.
        bids.sort_by(|a, b| b.2.total.total_cmp(&a.2.total).then(a.1.id.cmp(&b.1.id)));

        for (worker, task, weight) in bids {
            if self.is_free(runtime, worker)
                && let Some(posting) = self.postings.get_mut(&task.id).filter(|p| p.claim.is_none())
                && let Some(order) = order_for(runtime, host, task)
            {
                posting.claim = Some((worker, runtime.give(host, worker, order, Way::Issue)));
                self.claims.insert(worker, task.id);
                let change = ClaimChange::Claimed(weight);
                claimed(BoardEvent { tick: runtime.now(), worker, task, change }, runtime);
            }
        }
    }

    /// Learns from one of the runtime's events, and tells if it ends a claim.
    pub fn observe(&mut self, runtime: &Runtime, event: &Event) -> Option<BoardEvent> {
        let worker = event.actor;
        let (order, change) = match &event.kind {
            EventKind::Order { order, change, .. } if change.is_last() => (*order, change),
            EventKind::Removed => {
                self.object_weights.remove(&worker);
                self.preferences.retain(|&(held_by, _), _| held_by != worker);
                return None;
            }
            _ => return None,
        };
        let posting = self.postings.get_mut(self.claims.get(&worker)?)?;
        posting.claim.take_if(|claim| *claim == (worker, order))?;
        self.claims.remove(&worker);
        let task = posting.task;
        let change = match change {
            OrderChange::Ended(Outcome::Succeeded) => {
                self.remove(task);
                ClaimChange::Completed
            }
            OrderChange::Ended(Outcome::Cancelled) => ClaimChange::Released,
            _ => {
                back_off(posting, worker, event.tick, runtime);
                ClaimChange::Released
            }
        };
        Some(BoardEvent { tick: event.tick, worker, task, change })
    }

    fn is_free(&self, runtime: &Runtime, worker: ActorId) -> bool {
        runtime.contains(worker)
            && runtime.current_order(worker).is_none()
            && !self.claims.contains_key(&worker)
    }

    /// An order that aims at its object ends with it. One that aims at its place must be told.
    fn cancel_orphans(&self, runtime: &mut Runtime, host: &mut dyn ColonyHost) {
        for Posting { task, claim, .. } in
            self.claims.values().filter_map(|id| self.postings.get(id))
        {
            if let Some((worker, order)) = *claim
                && !runtime.contains(task.object)
                && let Some(current) = runtime.current_order(worker)
                && current.id == order
                && current.order.target.actor().is_none()
            {
                runtime.cancel(host, worker);
            }
        }
    }

    /// Takes down the unclaimed tasks whose object or task type is gone.
    fn withdraw_orphans(&mut self, runtime: &Runtime) {
        self.postings.retain(|_, Posting { task, claim, .. }| {
            let stays = claim.is_some()
                || (runtime.contains(task.object)
                    && runtime.pack().task_types.get(task.task_type).is_some());
            if !stays {
                self.posted.remove(&(task.object, task.task_type));
            }
            stays
        });
    }

    fn remove(&mut self, task: Task) {
        self.postings.remove(&task.id);
        self.posted.remove(&(task.object, task.task_type));
    }
}

fn back_off(posting: &mut Posting, worker: ActorId, now: Tick, runtime: &Runtime) {
    let earlier = posting.setbacks.iter().position(|setback| setback.worker == worker);
    let count = earlier.map_or(0, |position| posting.setbacks.remove(position).count);
    let seconds = f64::from(2_u32.saturating_pow(count)).min(LONGEST_BACK_OFF_SECONDS);
    let retry_at = now + runtime.pack().ticks(seconds);
    posting.setbacks.push(Setback { worker, count: count.saturating_add(1), retry_at });
}
