//! Keeping the board in sync with the world: posting automatic tasks, and removing lapsed ones.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::task::{ClaimPhase, Posting};
use super::view::{BoardView, refresh_period, ticks_until_refresh};
use super::{Board, ColonyHost, Release, SmallList, Task, Urgency};
use crate::model::Extent;
use crate::recording::call::BoardCall;
use crate::runtime::program::{Code, TaskOrigin};
use crate::runtime::{ActorId, Runtime, StockCache, TaskTypeIndex, Ticks};

/// A worker that stands this near its goal has arrived.
pub(super) const REACH_DISTANCE: f64 = 2.0;
/// With more objects, a task is due on most ticks, and polling all would undo the staggering.
const MAX_POLLED_AT_ONCE: usize = 128;

impl Board {
    /// Processes the runtime's events, posts and removes the tasks that follow from them, and
    /// cancels the orders of claims that are no longer valid. It assigns no tasks.
    ///
    /// Call it after [`Runtime::act`], and after a change that should show before the next tick.
    pub fn catch_up(&mut self, runtime: &mut Runtime, host: &mut dyn ColonyHost) {
        if runtime.is_recorded() {
            return self.recorded(runtime, host, BoardCall::CatchUp, Self::catch_up);
        }
        self.log.stop();
        self.sync_with_pack(runtime);
        loop {
            self.process_events(runtime, host);
            self.dirty_objects.extend(runtime.drain_changed_actors());
            // Update all flags first, since one object's task may depend on another's stock.
            for &object in &self.dirty_objects {
                runtime.set_forbidden(object, self.is_forbidden(object));
            }
            let stocks = StockCache::default();
            while let Some(object) = self.dirty_objects.pop_first() {
                self.sync_object(runtime, host, object, &stocks);
            }
            if self.pending_cancels.is_empty() && !self.top_up_next_load(runtime, host) {
                return;
            }
            for order in std::mem::take(&mut self.pending_cancels) {
                self.cancel_claim(runtime, host, order);
            }
        }
    }

    /// Polls this tick's share of what can change without an event.
    pub(super) fn refresh(&mut self, runtime: &Runtime, host: &dyn ColonyHost) {
        let poll_all = self.should_poll_all(runtime, host);
        let is_due =
            |&&object: &&ActorId| poll_all || ticks_until_refresh(runtime, object) == Ticks(0);
        self.dirty_objects.extend(self.indexes.polled_objects.iter().filter(is_due));

        let Ticks(period) = refresh_period(runtime.pack());
        let first = runtime.now().0 % period;
        let stride = usize::try_from(period).unwrap_or(usize::MAX);
        let (mut dirty, view) =
            (std::mem::take(&mut self.dirty_objects), BoardView::new(self, runtime, host));
        let share = self.postings.values().skip(first as usize).step_by(stride);
        let is_stale = |&&Posting { task, position, awaits, .. }: &&Posting| {
            // A game may change what a site holds without saying so.
            (position.is_some() && position != host.position(task.object))
                || (awaits.is_some() && awaits != view.awaited_materials(task))
        };
        dirty.extend(share.filter(is_stale).map(|posting| posting.task.object));
        drop(view);
        self.dirty_objects = dirty;

        let openings = host.openings();
        self.revision +=
            u64::from(std::mem::replace(&mut self.host_openings, openings) != openings);

        let mut orphans = Vec::new();
        for (&order, claim) in &mut self.claims {
            // The board misses an order's end if the game drains the runtime's events itself.
            if ticks_until_refresh(runtime, claim.worker) == Ticks(0) {
                let current = runtime.current_order(claim.worker);
                let mut held = current.into_iter().chain(runtime.queue(claim.worker));
                orphans.extend(held.all(|it| it.id != order).then_some(order));
            }
            let is_near = || {
                let places = host.position(claim.worker).zip(host.position(claim.approach.goal));
                let footprint = runtime.pack().footprint(runtime.kind_of(claim.approach.goal));
                places.is_some_and(|(here, at)| {
                    here.distance(Extent { at, footprint }.nearest_to(here)) <= REACH_DISTANCE
                })
            };
            if matches!(claim.phase, ClaimPhase::Queued | ClaimPhase::Working) {
                continue;
            }
            claim.phase = match host.route_left(claim.worker) {
                Some(left) => {
                    claim.route_left = left;
                    ClaimPhase::Walking
                }
                None if matches!(claim.phase, ClaimPhase::Started) && !is_near() => continue,
                None => ClaimPhase::Working,
            };
        }
        for order in orphans {
            self.cancel_later(order, Release::Cancelled);
        }
    }

    /// Returns whether this tick's refresh posts a task, and there are few enough objects to poll
    /// them all. Otherwise a worker would see only the first of tasks that become due together.
    fn should_poll_all(&self, runtime: &Runtime, host: &dyn ColonyHost) -> bool {
        let (polled, task_types) = (&self.indexes.polled_objects, &runtime.pack().task_types);
        let stocks = StockCache::default();
        let falls_due = |&object: &ActorId| {
            ticks_until_refresh(runtime, object) == Ticks(0)
                && task_types.iter().any(|(task_type, _, def)| {
                    matches!(def.origin, TaskOrigin::While(_))
                        && self.find(task_type, object).is_none()
                        && BoardView::new(self, runtime, host)
                            .should_be_posted(task_type, object, false, &stocks)
                })
        };
        polled.len() <= MAX_POLLED_AT_ONCE && polled.iter().any(falls_due)
    }

    fn sync_with_pack(&mut self, runtime: &mut Runtime) {
        let pack = runtime.pack();
        if self.pack.as_ref().is_some_and(|known| Arc::ptr_eq(known, pack)) {
            return;
        }
        let of_types = pack.task_types.iter().flat_map(|(_, _, def)| &def.materials);
        let of_kinds = pack.kinds.iter().flat_map(|(_, _, def)| &def.materials);
        let needed: BTreeSet<_> = of_types.chain(of_kinds).map(|&(tag, _)| tag).collect();
        self.indexes.stacks_by_tag.retain(|tag, _| needed.contains(tag));
        for tag in needed {
            self.indexes.stacks_by_tag.entry(tag).or_default();
        }
        self.pack = Some(Arc::clone(pack));
        // An earlier board may have drained the runtime's list of changed actors.
        if !std::mem::replace(&mut self.is_initialized, true) {
            self.dirty_objects.extend(runtime.actors());
        }
        // Saved state of format 1 has the forbidden flags only on the board.
        for (&object, settings) in &self.object_settings {
            runtime.set_forbidden(object, settings.is_forbidden);
        }
    }

    fn sync_object(
        &mut self,
        runtime: &Runtime,
        host: &dyn ColonyHost,
        object: ActorId,
        stocks: &StockCache,
    ) {
        self.update_indexes(runtime, host, object);
        let task_types = &runtime.pack().task_types;
        let is_supply =
            |task_type: TaskTypeIndex| task_types[task_type].origin == TaskOrigin::Supply;
        // Supply tasks go last, since they depend on the other tasks.
        for supplies in [false, true] {
            for (task_type, ..) in task_types.iter().filter(|&(it, ..)| is_supply(it) == supplies) {
                if BoardView::new(self, runtime, host)
                    .should_be_posted(task_type, object, false, stocks)
                {
                    self.get_or_post(runtime.now(), task_type, object);
                }
            }
            let tasks = self.tasks_on(object).filter(|task| is_supply(task.task_type) == supplies);
            for task in tasks.collect::<SmallList<_>>() {
                self.sync_task(runtime, host, task, stocks);
            }
        }
        if self.is_forbidden(object) {
            let stacks = [object].into_iter().chain(host.contents(object).iter().copied());
            let orders = stacks.flat_map(|actor| self.orders_reserving(actor));
            for order in orders.collect::<Vec<_>>() {
                self.cancel_later(order, Release::Forbidden);
            }
        }
        for order in BoardView::new(self, runtime, host).overbooked_claims(object) {
            self.cancel_later(order, Release::Withdrawn);
        }
    }

    fn sync_task(
        &mut self,
        runtime: &Runtime,
        host: &dyn ColonyHost,
        task: Task,
        stocks: &StockCache,
    ) {
        let Task { id, task_type, object } = task;
        let Some(def) = runtime.pack().task_types.get(task_type) else {
            return self.remove_task(id, Release::Withdrawn);
        };
        let (view, posting) = (BoardView::new(self, runtime, host), &self.postings[&id]);
        let is_wanted = view.should_be_posted(task_type, object, posting.is_manual, stocks);
        if !is_wanted && posting.claims.is_empty() {
            self.remove_task(id, Release::Withdrawn);
            if def.origin == TaskOrigin::Haul {
                self.end_alert_if_done(runtime, object);
            }
            return;
        }
        let (settings, object_weight) = (self.settings_of(object), self.object_weight(object));
        let awaits = view.awaited_materials(task);
        let is_possible = is_wanted && view.missing_materials(task_type, object).is_empty();
        let to_cancel = posting.claims.iter().enumerate().filter_map(|(slot, &order)| {
            let claim = self.claims.get(&order)?;
            let current = runtime.current_order(claim.worker).filter(|current| current.id == order);
            // Work that has begun goes on, since it may be what changed the object. If the object
            // is gone, an order that targets an actor is ended by its own rules.
            let is_over = if runtime.contains(object) {
                !is_possible && claim.phase != ClaimPhase::Working
            } else {
                current.is_none_or(|current| current.order.target.actor().is_none())
            };
            let why = if settings.is_forbidden { Release::Forbidden } else { Release::Withdrawn };
            let has_no_slot = slot >= def.slots as usize;
            (is_over || has_no_slot || settings.is_forbidden).then_some((order, why))
        });
        let carrier = host.stack(object).and_then(|stack| stack.holder).unwrap_or(object);
        let is_mobile = runtime.is_unit(carrier);
        for (order, why) in to_cancel.collect::<Vec<_>>() {
            self.cancel_later(order, why);
        }

        let is_alert = (settings.is_alert || def.is_alert) && def.need().is_none();
        if !is_alert {
            self.indexes.alerts.remove(&id);
        } else if self.indexes.alerts.insert(id) {
            self.new_alerts.insert(id);
        }
        let posting = &mut self.postings[&id];
        for order in posting.claims.iter().filter(|_| def.need().is_none()) {
            let urgency = if is_alert { Urgency::Alert } else { Urgency::Usual };
            self.claims.entry(*order).and_modify(|claim| claim.urgency = urgency);
        }
        self.task_grid.remove(posting);
        posting.position = host.position(object).filter(|at| !is_mobile && at.is_finite());
        posting.has_lapsed = !is_wanted;
        posting.awaits = awaits;
        posting.object_weight = object_weight;
        posting.is_alert = is_alert;
        self.task_grid.insert(posting);
        self.task_grid.close_if_full(posting, def.slots);
    }

    pub(super) fn end_alert_if_done(&mut self, runtime: &Runtime, object: ActorId) {
        let is_work = |task: Task| runtime.pack().task_types[task.task_type].need().is_none();
        if self.settings_of(object).is_alert && !self.tasks_on(object).any(is_work) {
            self.set_alert(object, false);
        }
    }

    fn update_indexes(&mut self, runtime: &Runtime, host: &dyn ColonyHost, actor: ActorId) {
        let (pack, exists) = (runtime.pack(), runtime.contains(actor));
        let set_member = |set: &mut BTreeSet<ActorId>, belongs: bool| {
            _ = if belongs { set.insert(actor) } else { set.remove(&actor) };
        };
        let is_stack = exists && host.stack(actor).is_some();
        for (&tag, stacks) in &mut self.indexes.stacks_by_tag {
            set_member(stacks, is_stack && runtime.has_tag(actor, tag));
        }
        let kind = runtime.kind_of(actor).filter(|_| exists);
        let is_store = kind.is_some_and(|kind| !pack.kinds[kind].stores.is_empty());
        if is_store || self.indexes.stores.contains(&actor) {
            let own = is_store.then(|| self.object_weight(actor).to_bits());
            if let Some(own) = own {
                self.indexes.stores_by_weight.entry(own).or_default();
            }
            self.indexes.stores_by_weight.retain(|&weight, stores| {
                set_member(stores, own == Some(weight));
                !stores.is_empty()
            });
        }
        set_member(&mut self.indexes.stores, is_store);
        let is_wall = kind.is_some_and(|it| pack.kinds[it].is_blueprint && pack.will_block(it));
        set_member(&mut self.indexes.wall_blueprints, is_wall);
        let is_polled = pack.task_types.iter().any(|(_, _, def)| {
            matches!(&def.origin, TaskOrigin::While(holds) if *holds != Code::ALWAYS)
                && def.objects.is_some_and(|tag| runtime.has_tag(actor, tag))
        });
        set_member(&mut self.indexes.polled_objects, is_polled);

        if exists && runtime.is_worker(actor) {
            // The worker has changed, so a search that failed may now succeed.
            self.workers.entry(actor).or_default().failed_searches.clear();
        } else if self.workers.shift_remove(&actor).is_some() {
            // Direct orders that wait in its queue hold claims too.
            let own = self.claims.iter().filter(|(_, claim)| claim.worker == actor);
            for order in own.map(|(&order, _)| order).collect::<Vec<_>>() {
                self.cancel_later(order, Release::Cancelled);
            }
        }
        if !exists {
            self.object_settings.remove(&actor);
            let keys = self.preferences.range((actor, TaskTypeIndex::FIRST)..).map(|(&key, _)| key);
            for key in keys.take_while(|&(worker, _)| worker == actor).collect::<Vec<_>>() {
                self.preferences.remove(&key);
            }
        }
    }
}
