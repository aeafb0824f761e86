//! Keeping the board in sync with the world: posting automatic tasks, and removing lapsed ones.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::survey::{Survey, refresh_period, until_refresh};
use super::task::{Phase, Posting};
use super::{Board, ColonyHost, Few, Release, Task, Urgency};
use crate::runtime::program::{Code, Origin};
use crate::runtime::{ActorId, Runtime, TaskTypeIndex, Ticks};

/// A worker that stands this near its goal has arrived.
pub(super) const ARM_LENGTH: f64 = 2.0;
/// With more objects, a task is due on most ticks, and polling all would undo the staggering.
const FEW_WATCHED: usize = 128;

impl Board {
    /// Processes the runtime's events, posts and removes the tasks that follow from them, and
    /// cancels the orders of claims that are no longer valid. It assigns no tasks.
    ///
    /// Call it after [`Runtime::act`], and after a change that should show before the next tick.
    pub fn catch_up(&mut self, runtime: &mut Runtime, host: &mut dyn ColonyHost) {
        self.follow_pack(runtime);
        loop {
            self.listen(runtime, host);
            self.changed.extend(runtime.drain_stirred());
            // Update all flags first, since one object's task may depend on another's stock.
            for &object in &self.changed {
                runtime.set_forbidden(object, self.is_forbidden(object));
            }
            while let Some(object) = self.changed.pop_first() {
                self.review(runtime, host, object);
            }
            if self.doomed.is_empty() && !self.gather(runtime, host) {
                return;
            }
            for order in std::mem::take(&mut self.doomed) {
                self.cancel(runtime, host, order);
            }
        }
    }

    /// Polls this tick's share of what can change without an event.
    pub(super) fn refresh(&mut self, runtime: &Runtime, host: &dyn ColonyHost) {
        let poll_all = self.is_wave(runtime, host);
        let is_due = |&&object: &&ActorId| poll_all || until_refresh(runtime, object) == Ticks(0);
        self.changed.extend(self.files.watched.iter().filter(is_due));

        let Ticks(period) = refresh_period(runtime.pack());
        let first = runtime.now().0 % period;
        let stride = usize::try_from(period).unwrap_or(usize::MAX);
        let share = self.postings.values().skip(first as usize).step_by(stride);
        let has_moved = |posting: &&Posting| {
            posting.at.is_some() && posting.at != host.position(posting.task.object)
        };
        self.changed.extend(share.filter(has_moved).map(|posting| posting.task.object));

        let openings = host.openings();
        self.news += u64::from(std::mem::replace(&mut self.openings, openings) != openings);

        let mut orphans = Vec::new();
        for (&order, claim) in &mut self.claims {
            // The board misses an order's end if the game drains the runtime's events itself.
            if until_refresh(runtime, claim.worker) == Ticks(0) {
                let mut held = runtime
                    .current_order(claim.worker)
                    .into_iter()
                    .chain(runtime.queue(claim.worker));
                orphans.extend(held.all(|it| it.id != order).then_some(order));
            }
            let is_near = || {
                let places = host.position(claim.worker).zip(host.position(claim.approach.goal));
                places.is_some_and(|(here, there)| here.distance(there) <= ARM_LENGTH)
            };
            claim.phase = match claim.phase {
                Phase::Queued | Phase::Begun => continue,
                _ if host.route_left(claim.worker).is_some() => Phase::Walking,
                Phase::Started if !is_near() => continue,
                Phase::Started | Phase::Walking => Phase::Begun,
            };
        }
        for order in orphans {
            self.doom(order, Release::Cancelled);
        }
    }

    /// Returns whether this tick's refresh posts a task, and there are few enough objects to poll
    /// them all. Otherwise a worker would see only the first of tasks that become due together.
    fn is_wave(&self, runtime: &Runtime, host: &dyn ColonyHost) -> bool {
        let (polled, task_types) = (&self.files.watched, &runtime.pack().task_types);
        let falls_due = |&object: &ActorId| {
            until_refresh(runtime, object) == Ticks(0)
                && task_types.iter().any(|(task_type, _, def)| {
                    matches!(def.origin, Origin::While(_))
                        && self.find(task_type, object).is_none()
                        && Survey::new(self, runtime, host).is_wanted(task_type, object, false)
                })
        };
        polled.len() <= FEW_WATCHED && polled.iter().any(falls_due)
    }

    fn follow_pack(&mut self, runtime: &mut Runtime) {
        let pack = runtime.pack();
        if self.pack.as_ref().is_some_and(|known| Arc::ptr_eq(known, pack)) {
            return;
        }
        let of_types = pack.task_types.iter().flat_map(|(_, _, def)| &def.materials);
        let of_kinds = pack.kinds.iter().flat_map(|(_, _, def)| &def.materials);
        let needed: BTreeSet<_> = of_types.chain(of_kinds).map(|&(tag, _)| tag).collect();
        self.files.materials.retain(|tag, _| needed.contains(tag));
        for tag in needed {
            self.files.materials.entry(tag).or_default();
        }
        self.pack = Some(Arc::clone(pack));
        // An earlier board may have drained the runtime's list of changed actors.
        if !std::mem::replace(&mut self.has_begun, true) {
            self.changed.extend(runtime.actors());
        }
        // Saved state of format 1 has the forbidden flags only on the board.
        for (&object, settings) in &self.marks {
            runtime.set_forbidden(object, settings.is_forbidden);
        }
    }

    fn review(&mut self, runtime: &Runtime, host: &dyn ColonyHost, object: ActorId) {
        self.file(runtime, host, object);
        let task_types = &runtime.pack().task_types;
        let is_supply = |task_type: TaskTypeIndex| task_types[task_type].origin == Origin::Supply;
        // Supply tasks go last, since they depend on the other tasks.
        for supplies in [false, true] {
            for (task_type, ..) in task_types.iter().filter(|&(it, ..)| is_supply(it) == supplies) {
                if Survey::new(self, runtime, host).is_wanted(task_type, object, false) {
                    self.open(runtime.now(), task_type, object);
                }
            }
            let tasks = self.tasks_on(object).filter(|task| is_supply(task.task_type) == supplies);
            for task in tasks.collect::<Few<_>>() {
                self.review_task(runtime, host, task);
            }
        }
        if self.is_forbidden(object) {
            let stacks = [object].into_iter().chain(host.contents(object).iter().copied());
            let orders = stacks.flat_map(|actor| self.orders_reserving(actor));
            for order in orders.collect::<Vec<_>>() {
                self.doom(order, Release::Forbidden);
            }
        }
        for order in Survey::new(self, runtime, host).overbooked(object) {
            self.doom(order, Release::Withdrawn);
        }
    }

    fn review_task(&mut self, runtime: &Runtime, host: &dyn ColonyHost, task: Task) {
        let Task { id, task_type, object } = task;
        let Some(def) = runtime.pack().task_types.get(task_type) else {
            return self.close(id, Release::Withdrawn);
        };
        let (view, posting) = (Survey::new(self, runtime, host), &self.postings[&id]);
        let is_wanted = view.is_wanted(task_type, object, posting.is_by_hand);
        if !is_wanted && posting.claims.is_empty() {
            self.close(id, Release::Withdrawn);
            if def.origin == Origin::Haul {
                self.end_alert_if_done(runtime, object);
            }
            return;
        }
        let (marks, object_weight) = (self.marks_of(object), self.object_weight(object));
        let is_possible = is_wanted && view.lacks(task_type, object).is_empty();
        let to_cancel = posting.claims.iter().enumerate().filter_map(|(slot, &order)| {
            let claim = self.claims.get(&order)?;
            let current = runtime.current_order(claim.worker).filter(|current| current.id == order);
            // Work that has begun goes on, since it may be what changed the object. If the object
            // is gone, an order that targets an actor is ended by its own rules.
            let is_over = if runtime.contains(object) {
                !is_possible && claim.phase != Phase::Begun
            } else {
                current.is_none_or(|current| current.order.target.actor().is_none())
            };
            let why = if marks.is_forbidden { Release::Forbidden } else { Release::Withdrawn };
            let has_no_slot = slot >= def.slots as usize;
            (is_over || has_no_slot || marks.is_forbidden).then_some((order, why))
        });
        let carrier = host.stack(object).and_then(|stack| stack.holder).unwrap_or(object);
        let is_mobile = runtime.is_unit(carrier);
        for (order, why) in to_cancel.collect::<Vec<_>>() {
            self.doom(order, why);
        }

        let is_alert = (marks.is_alert || def.is_alert) && def.need().is_none();
        if !is_alert {
            self.files.alerts.remove(&id);
        } else if self.files.alerts.insert(id) {
            self.fresh_alerts.insert(id);
        }
        let posting = &mut self.postings[&id];
        for order in posting.claims.iter().filter(|_| def.need().is_none()) {
            let urgency = if is_alert { Urgency::Alert } else { Urgency::Usual };
            self.claims.entry(*order).and_modify(|claim| claim.urgency = urgency);
        }
        self.lots.remove(posting);
        posting.at = host.position(object).filter(|at| !is_mobile && at.is_finite());
        posting.has_lapsed = !is_wanted;
        posting.object_weight = object_weight;
        posting.is_alert = is_alert;
        self.lots.insert(posting);
    }

    pub(super) fn end_alert_if_done(&mut self, runtime: &Runtime, object: ActorId) {
        let is_work = |task: Task| runtime.pack().task_types[task.task_type].need().is_none();
        if self.marks_of(object).is_alert && !self.tasks_on(object).any(is_work) {
            self.set_alert(object, false);
        }
    }

    fn file(&mut self, runtime: &Runtime, host: &dyn ColonyHost, actor: ActorId) {
        let (pack, exists) = (runtime.pack(), runtime.contains(actor));
        let set_member = |set: &mut BTreeSet<ActorId>, belongs: bool| {
            if belongs {
                set.insert(actor)
            } else {
                set.remove(&actor)
            };
        };
        let is_stack = exists && host.stack(actor).is_some();
        for (&tag, stacks) in &mut self.files.materials {
            set_member(stacks, is_stack && runtime.has_tag(actor, tag));
        }
        let kind = runtime.kind_of(actor).filter(|_| exists);
        let is_store = kind.is_some_and(|kind| !pack.kinds[kind].stores.is_empty());
        if is_store || self.files.stores.contains(&actor) {
            let own = is_store.then(|| self.object_weight(actor).to_bits());
            if let Some(own) = own {
                self.files.stores_by_weight.entry(own).or_default();
            }
            self.files.stores_by_weight.retain(|&weight, stores| {
                set_member(stores, own == Some(weight));
                !stores.is_empty()
            });
        }
        set_member(&mut self.files.stores, is_store);
        let is_wall = kind.is_some_and(|it| pack.kinds[it].is_blueprint && pack.will_block(it));
        set_member(&mut self.files.walls, is_wall);
        let is_polled = pack.task_types.iter().any(|(_, _, def)| {
            matches!(&def.origin, Origin::While(holds) if *holds != Code::ALWAYS)
                && def.objects.is_some_and(|tag| runtime.has_tag(actor, tag))
        });
        set_member(&mut self.files.watched, is_polled);

        if exists && runtime.is_worker(actor) {
            // The worker has changed, so a search that failed may now succeed.
            self.seats.entry(actor).or_default().misses.clear();
        } else if self.seats.shift_remove(&actor).is_some() {
            // Direct orders that wait in its queue hold claims too.
            let own = self.claims.iter().filter(|(_, claim)| claim.worker == actor);
            for order in own.map(|(&order, _)| order).collect::<Vec<_>>() {
                self.doom(order, Release::Cancelled);
            }
        }
        if !exists {
            self.marks.remove(&actor);
            let keys = self.preferences.range((actor, TaskTypeIndex::FIRST)..).map(|(&key, _)| key);
            for key in keys.take_while(|&(worker, _)| worker == actor).collect::<Vec<_>>() {
                self.preferences.remove(&key);
            }
        }
    }
}
