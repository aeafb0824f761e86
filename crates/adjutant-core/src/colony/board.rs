//! The board's state, and what a player can do to it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use super::assign::Buffers;
use super::task::{Claim, Posting};
use super::task_grid::TaskGrid;
use super::view::{BoardView, Measurements};
use super::weight::Falloff;
use super::{ClaimCause, ColonyHost, Record, Release, SearchStats, Task, TaskId, Urgency};
use crate::model::{Hauling, SupplyScheme};
use crate::recording::BoardLog;
use crate::recording::call::BoardCall;
use crate::runtime::program::TaskOrigin;
use crate::runtime::{
    ActorId, OrderId, OrderedMap, Pack, Runtime, StockCache, TagIndex, TaskTypeIndex, Tick,
};

/// The colony's tasks, and who holds them.
///
/// What a change leads to, such as a cancelled order, comes with the next [`Self::catch_up`].
#[derive(Clone, Debug, Default)]
pub struct Board {
    /// The tasks are in no particular order.
    pub(super) postings: OrderedMap<TaskId, Posting>,
    pub(super) task_ids: BTreeMap<(ActorId, TaskTypeIndex), TaskId>,
    pub(super) task_grid: TaskGrid,
    pub(super) claims: BTreeMap<OrderId, Claim>,
    /// Each stack or container on which a claim has a reservation.
    pub(super) reservations: BTreeSet<(ActorId, OrderId)>,
    pub(super) workers: OrderedMap<ActorId, WorkerState>,
    pub(super) object_settings: BTreeMap<ActorId, ObjectSettings>,
    pub(super) preferences: BTreeMap<(ActorId, TaskTypeIndex), f64>,
    pub(super) indexes: Indexes,
    pub(super) dirty_objects: BTreeSet<ActorId>,
    pub(super) pending_cancels: Vec<OrderId>,
    pub(super) material_requests: VecDeque<OrderId>,
    /// A counter that increases whenever a new task may have become available.
    pub(super) revision: u64,
    /// Alerts that nobody can take are not checked again before this tick.
    pub(super) next_alert_check: Tick,
    pub(super) new_alerts: BTreeSet<TaskId>,
    pub(super) host_openings: u64,
    pub(super) search_stats: SearchStats,
    pub(super) supply_scheme: Option<SupplyScheme>,
    pub(super) hauling: Option<Hauling>,
    pub(super) tasks_posted: u64,
    /// Whether the board has scanned the actors that existed before it did.
    pub(super) is_initialized: bool,

    pub(super) records: Vec<Record>,
    pub(super) pack: Option<Arc<Pack>>,
    pub(super) buffers: Buffers,
    /// Claims whose workers have just picked up a load. It is empty once the board has caught up.
    pub(super) pending_top_ups: Vec<OrderId>,
    pub(crate) log: BoardLog,
}

#[derive(Clone, Debug, Default)]
pub(super) struct WorkerState {
    /// The claim of its current order.
    pub claim: Option<OrderId>,
    /// The distances that its last search measured, which are only those that the choice needed.
    pub distances: BTreeMap<ActorId, f64>,
    pub measured_at: Tick,
    /// For each minimum urgency, its last search for a task, if that found none.
    pub failed_searches: BTreeMap<Urgency, FailedSearch>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct FailedSearch {
    pub at: Tick,
    pub revision: u64,
    pub refresh_at: Tick,
    pub cost_tiles: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct ObjectSettings {
    pub weight: Option<f64>,
    pub is_alert: bool,
    pub is_forbidden: bool,
}

/// Indexes of actors and tasks, so that a tick does not have to scan for them.
#[derive(Clone, Debug, Default)]
pub(super) struct Indexes {
    pub stacks_by_tag: BTreeMap<TagIndex, BTreeSet<ActorId>>,
    pub stores: BTreeSet<ActorId>,
    /// The stores, keyed by the bits of their object weights, which sort as the weights do.
    pub stores_by_weight: BTreeMap<u64, BTreeSet<ActorId>>,
    /// Objects whose tasks depend on a condition, which must be polled.
    pub polled_objects: BTreeSet<ActorId>,
    pub wall_blueprints: BTreeSet<ActorId>,
    pub alerts: BTreeSet<TaskId>,
}

impl Board {
    /// Posts a task, unless the same one is on the board. It gives `None` if the object does not
    /// suit the task type, or if tasks of that type post themselves and this one has not.
    pub fn post(
        &mut self,
        runtime: &Runtime,
        host: &dyn ColonyHost,
        task_type: TaskTypeIndex,
        object: ActorId,
    ) -> Option<TaskId> {
        if self.suits(runtime, host, task_type, object) {
            self.post_at(runtime.now(), task_type, object);
        }
        self.find(task_type, object).map(|task| task.id)
    }

    /// Whether [`Self::post`] can put a task of this type on an object.
    pub fn suits(
        &self,
        runtime: &Runtime,
        host: &dyn ColonyHost,
        task_type: TaskTypeIndex,
        object: ActorId,
    ) -> bool {
        let origin = runtime.pack().task_types.get(task_type).map(|def| &def.origin);
        matches!(origin, Some(TaskOrigin::Manual | TaskOrigin::Haul))
            && BoardView::new(self, runtime, host).should_be_posted(
                task_type,
                object,
                true,
                &StockCache::default(),
            )
    }

    /// Takes a task off the board, and cancels the orders of those that hold it. A task that posts
    /// itself comes back; forbid its object instead.
    pub fn withdraw(&mut self, task: TaskId) {
        self.log.note(BoardCall::Withdraw(task));
        self.remove_task(task, Release::Withdrawn);
    }

    /// Every task, oldest first.
    pub fn tasks(&self) -> Vec<Task> {
        let mut tasks: Vec<Task> = self.postings.values().map(|posting| posting.task).collect();
        tasks.sort_unstable_by_key(|task| task.id);
        tasks
    }

    /// The tasks on one object.
    pub fn tasks_on(&self, object: ActorId) -> impl Iterator<Item = Task> + '_ {
        let from_object = self.task_ids.range((object, TaskTypeIndex::FIRST)..);
        from_object.map_while(move |(&(on, task_type), &id)| {
            (on == object).then_some(Task { id, task_type, object })
        })
    }

    /// The task of a type on an object.
    pub fn find(&self, task_type: TaskTypeIndex, object: ActorId) -> Option<Task> {
        self.task_ids.get(&(object, task_type)).map(|&id| Task { id, task_type, object })
    }

    /// The workers that hold a task.
    pub fn holders(&self, task: TaskId) -> impl Iterator<Item = ActorId> + '_ {
        let orders = self.postings.get(&task).into_iter().flat_map(|posting| &posting.claims);
        orders.filter_map(|order| Some(self.claims.get(order)?.worker))
    }

    /// The task that a worker's current order carries out.
    pub fn claim_of(&self, worker: ActorId) -> Option<Task> {
        Some(self.current_claim(worker)?.task)
    }

    /// The weight that the player set on an object.
    pub fn object_weight(&self, object: ActorId) -> f64 {
        self.settings_of(object).weight.unwrap_or(Self::DEFAULT_OBJECT_WEIGHT)
    }

    /// Sets an object's weight. One that is not a positive, finite number is ignored.
    pub fn set_object_weight(&mut self, object: ActorId, weight: f64) {
        self.log.note(BoardCall::SetObjectWeight(object, weight));
        if weight.is_finite() && weight > 0.0 {
            self.edit_settings(object, |settings| settings.weight = Some(weight));
        }
    }

    /// Whether an alert is raised on an object, or one of its tasks is an alert by its type.
    pub fn is_alert(&self, object: ActorId) -> bool {
        self.settings_of(object).is_alert
            || self.tasks_on(object).any(|task| self.indexes.alerts.contains(&task.id))
    }

    /// Raises or ends an alert on an object's tasks. It ends by itself when the work is done.
    pub fn set_alert(&mut self, object: ActorId, is_alert: bool) {
        self.log.note(BoardCall::SetAlert(object, is_alert));
        self.edit_settings(object, |settings| settings.is_alert = is_alert);
    }

    /// Whether an object is forbidden.
    pub fn is_forbidden(&self, object: ActorId) -> bool {
        self.settings_of(object).is_forbidden
    }

    /// Forbids or allows an object. Nobody takes its tasks, uses it, or takes from it.
    pub fn set_forbidden(&mut self, object: ActorId, is_forbidden: bool) {
        self.log.note(BoardCall::SetForbidden(object, is_forbidden));
        self.edit_settings(object, |settings| settings.is_forbidden = is_forbidden);
    }

    /// How much a worker likes a task type: 1 unless set, and 0 for never.
    pub fn preference(&self, worker: ActorId, task_type: TaskTypeIndex) -> f64 {
        self.preferences.get(&(worker, task_type)).copied().unwrap_or(1.0)
    }

    /// Sets a worker's preference. One that is negative or not finite is ignored.
    pub fn set_preference(&mut self, worker: ActorId, task_type: TaskTypeIndex, preference: f64) {
        self.log.note(BoardCall::SetPreference(worker, task_type, preference));
        if !preference.is_finite() || preference < 0.0 {
            return;
        }
        self.preferences.insert((worker, task_type), preference);
        self.revision += 1;
        let is_barred = |claim: &Claim| {
            preference == 0.0 && claim.task.task_type == task_type && !claim.is_direct
        };
        if self.current_claim(worker).is_some_and(is_barred)
            && let Some(order) = self.workers[&worker].claim
        {
            self.cancel_later(order, Release::Never);
        }
    }

    /// Takes what has happened since the last call, oldest first. With a board, the runtime's
    /// events come through here.
    pub fn drain_records(&mut self) -> impl Iterator<Item = Record> + '_ {
        self.records.drain(..)
    }

    pub(crate) fn post_at(&mut self, now: Tick, task_type: TaskTypeIndex, object: ActorId) {
        self.log.note(BoardCall::PostAt(now, task_type, object));
        self.get_or_post(now, task_type, object).is_manual = true;
        self.dirty_objects.insert(object);
    }

    pub(super) fn current_claim(&self, worker: ActorId) -> Option<&Claim> {
        self.claims.get(&self.workers.get(&worker)?.claim?)
    }

    pub(super) fn orders_reserving(&self, on: ActorId) -> impl Iterator<Item = OrderId> + '_ {
        self.reservations.range((on, OrderId(0))..=(on, OrderId(u64::MAX))).map(|&(_, order)| order)
    }

    pub(super) fn store_measurements(&mut self, measurements: Measurements) {
        let SearchStats { floods, tiles } = measurements.search_stats.get();
        self.search_stats.floods += floods;
        self.search_stats.tiles = self.search_stats.tiles.saturating_add(tiles);
        for (task, sources) in measurements.sources.into_inner() {
            if let Some(posting) = self.postings.get_mut(&task) {
                posting.sources = Some(Box::new(sources));
            }
        }
    }

    pub(super) fn settings_of(&self, object: ActorId) -> ObjectSettings {
        self.object_settings.get(&object).copied().unwrap_or_default()
    }

    pub(super) fn edit_settings(
        &mut self,
        object: ActorId,
        change: impl FnOnce(&mut ObjectSettings),
    ) {
        let mut settings = self.settings_of(object);
        change(&mut settings);
        if settings == ObjectSettings::default() {
            self.object_settings.remove(&object);
        } else {
            self.object_settings.insert(object, settings);
        }
        self.dirty_objects.insert(object);
        self.revision += 1;
    }

    pub(super) fn get_or_post(
        &mut self,
        now: Tick,
        task_type: TaskTypeIndex,
        object: ActorId,
    ) -> &mut Posting {
        let id = *self.task_ids.entry((object, task_type)).or_insert_with(|| {
            self.tasks_posted += 1;
            self.revision += 1;
            TaskId(self.tasks_posted)
        });
        self.postings.entry(id).or_insert_with(|| Posting {
            task: Task { id, task_type, object },
            position: None,
            object_weight: Self::DEFAULT_OBJECT_WEIGHT,
            is_alert: false,
            is_manual: false,
            has_lapsed: false,
            awaits: None,
            waiting_since: now,
            claims: Vec::new(),
            history: None,
            sources: None,
        })
    }

    /// Removes a task, and schedules its remaining claims to be cancelled.
    pub(super) fn remove_task(&mut self, id: TaskId, why: Release) {
        let Some(posting) = self.postings.swap_remove(&id) else { return };
        self.task_grid.remove(&posting);
        let Posting { task, claims, .. } = posting;
        self.task_ids.remove(&(task.object, task.task_type));
        self.indexes.alerts.remove(&id);
        self.dirty_objects.insert(task.object);
        for order in claims {
            self.cancel_later(order, why);
        }
    }

    pub(super) fn cancel_later(&mut self, order: OrderId, why: Release) {
        if let Some(claim) = self.claims.get_mut(&order).filter(|it| it.cancel_reason.is_none()) {
            claim.cancel_reason = Some(why);
            self.pending_cancels.push(order);
        }
    }
}

#[doc(hidden)]
impl Board {
    pub const DEFAULT_OBJECT_WEIGHT: f64 = 5.0;

    pub fn task_count(&self) -> usize {
        self.postings.len()
    }

    pub fn claim_cause(&self, worker: ActorId) -> Option<ClaimCause> {
        let claim = self.current_claim(worker)?;
        Some(if claim.is_direct { ClaimCause::Ordered } else { ClaimCause::Chosen(claim.urgency) })
    }

    /// Returns the task that an order carries out, even if the order is still queued.
    pub fn task_of_order(&self, order: OrderId) -> Option<Task> {
        Some(self.claims.get(&order)?.task)
    }

    pub fn position_weight(pack: &Pack, distance: f64) -> f64 {
        Falloff::of(pack).apply(1.0, distance)
    }

    /// Overrides the pack's supply scheme, or with `None` goes back to it.
    pub fn set_supply_scheme(&mut self, scheme: Option<SupplyScheme>) {
        self.log.note(BoardCall::SetSupplyScheme(scheme));
        self.supply_scheme = scheme;
    }

    pub fn hauling(&self, pack: &Pack) -> Hauling {
        self.hauling.unwrap_or(pack.settings().colony.haul)
    }

    /// Overrides the pack's hauling setting, or with `None` goes back to it.
    pub fn set_hauling(&mut self, runtime: &Runtime, hauling: Option<Hauling>) {
        self.log.note(BoardCall::SetHauling(hauling));
        self.hauling = hauling;
        self.dirty_objects.extend(runtime.actors());
    }

    /// Returns the pathfinding work of assignment so far. Viewing a queue is not counted.
    pub fn search_stats(&self) -> SearchStats {
        self.search_stats
    }
}
