//! The life cycle of a claim: it is created with an order, follows its events, and ends once.

use super::choose::{Bid, Shortlist};
use super::eligibility::{ClaimMode, Eligibility};
use super::task::{Claim, ClaimPhase, Load, LoadStage, Posting};
use super::view::BoardView;
use super::{Board, BoardEvent, ClaimChange, ColonyHost, Obstacle, Record, Release, TaskId};
use crate::recording::call::BoardCall;
use crate::runtime::program::TaskOrigin;
use crate::runtime::{
    ActorId, Event, EventKind, OrderChange, OrderId, Outcome, Reason, Runtime, Tick, Way,
};

/// The longest wait after a failed attempt. The wait starts at one second and doubles.
const MAX_BACK_OFF_SECONDS: f64 = 16.0;

impl Board {
    /// Orders a worker to do a task, even if its preference is 0, its need is below the threshold,
    /// or it is waiting after a failed attempt. If no slot is free, another worker loses the task.
    pub fn order_task(
        &mut self,
        runtime: &mut Runtime,
        host: &mut dyn ColonyHost,
        worker: ActorId,
        task: TaskId,
        way: Way,
    ) -> Result<OrderId, Obstacle> {
        if runtime.is_recorded() {
            return self.recorded(
                runtime,
                host,
                BoardCall::OrderTask(worker, task, way),
                |board, runtime, host| board.order_task(runtime, host, worker, task, way),
            );
        }
        self.catch_up(runtime, host);
        if !self.workers.contains_key(&worker) {
            return Err(Obstacle::Rejected(Reason::NoReceiver));
        }
        let orders = self.postings.get(&task).into_iter().flat_map(|posting| &posting.claims);
        if let Some(&own) = orders.clone().find(|order| self.claims[order].worker == worker) {
            if way == Way::Append || self.workers[&worker].claim == Some(own) {
                self.claims.entry(own).and_modify(|claim| claim.is_direct = true);
                return Ok(own);
            }
            // The worker's claim is still queued, and the new order must start sooner.
            self.cancel_later(own, Release::Cancelled);
            self.catch_up(runtime, host);
        }
        let posting = self.postings.get(&task).ok_or(Obstacle::Gone)?;
        let task = posting.task;
        let bid = BoardView::new(self, runtime, host).direct_order_bid(worker, posting);
        let bid = bid.inspect_err(|obstacle| {
            let change = ClaimChange::Denied(obstacle.clone());
            let event = BoardEvent { tick: runtime.now(), worker, task, change };
            self.records.push(Record::Board(event));
        })?;
        if way == Way::Issue
            && !runtime.is_uncancellable(worker)
            && let Some(current) = self.workers[&worker].claim
        {
            // Otherwise an order that differs only in its task type is ignored as a duplicate.
            runtime.clear_queue(host, worker);
            self.cancel_later(current, Release::Cancelled);
        }
        self.create_claim(runtime, host, bid, Some(way)).ok_or(Obstacle::Gone)
    }

    /// Returns why [`Self::order_task`] would fail, or `None` if it would not. It changes nothing.
    pub fn obstacle_to_order(
        &self,
        runtime: &Runtime,
        host: &dyn ColonyHost,
        worker: ActorId,
        task: TaskId,
    ) -> Option<Obstacle> {
        let Some(posting) = self.postings.get(&task) else { return Some(Obstacle::Gone) };
        let view = BoardView::new(self, runtime, host);
        let obstacle =
            Eligibility::new(&view, worker, ClaimMode::DirectOrder).claim_options(posting).err();
        obstacle.filter(|_| self.holders(task).all(|holder| holder != worker))
    }

    /// Creates a claim, and gives its order. `direct` is set for a direct order from the player.
    pub(super) fn create_claim(
        &mut self,
        runtime: &mut Runtime,
        host: &mut dyn ColonyHost,
        bid: Bid,
        direct: Option<Way>,
    ) -> Option<OrderId> {
        let Bid { worker, task, option, weight, urgency } = bid;
        let is_direct = direct.is_some();
        let mut past_holders = Vec::new();
        if let Some((order, _)) = option.takeover {
            let loser = self.claims.get(&order)?;
            past_holders.extend(loser.past_holders.iter().chain([&loser.worker]));
            self.cancel_later(order, Release::TakenOver(worker));
        }
        if let Some(current) = self.workers.get(&worker)?.claim.filter(|_| !is_direct) {
            self.cancel_later(current, Release::Interrupted(urgency));
        }
        self.catch_up(runtime, host);

        let view = BoardView::new(self, runtime, host);
        let mut order = view.order_for(task)?;
        let mut load = option.load;
        if let Some(Load { items, .. }) = &mut load
            && items.destination.is_none()
            && view.def(task).origin == TaskOrigin::Haul
        {
            let store = view.store_for(worker, task.object)?;
            items.destination = Some(store);
            items.count = items.count.min(view.room_in(store));
        }
        self.store_measurements(view.measurements);
        order.reserved_items = load.map(|load| load.items);

        let posting = self.postings.get_mut(&task.id)?;
        let id = runtime.give(host, worker, order, direct.unwrap_or(Way::Issue));
        posting.claims.push(id);
        posting.sources = None;
        // When a claim ends, its object is synced, which opens the task again.
        self.task_grid.close_if_full(posting, runtime.pack().task_types[task.task_type].slots);
        let claim = Claim {
            worker,
            task,
            approach: option.approach,
            load: None,
            urgency,
            made_at: runtime.now(),
            distance: weight.distance,
            is_direct,
            past_holders,
            carried: Vec::new(),
            phase: ClaimPhase::Queued,
            route_left: 0.0,
            cancel_reason: None,
        };
        self.claims.insert(id, claim);
        self.set_load(id, load);

        // The claim is reported after the events of what its order ended, and before that starts.
        let source = option.approach.source(task);
        let change = ClaimChange::Claimed { weight, urgency, source, is_direct };
        let mut claimed = Some(BoardEvent { tick: runtime.now(), worker, task, change });
        runtime.consume_events(|runtime, event| {
            if matches!(event.kind, EventKind::Order { order, .. } if order == id) {
                self.records.extend(claimed.take().map(Record::Board));
            }
            self.process_event(runtime, host, event);
        });
        self.catch_up(runtime, host);
        Some(id)
    }

    pub(super) fn set_load(&mut self, order: OrderId, load: Option<Load>) {
        let Some(claim) = self.claims.get_mut(&order) else { return };
        let reservations = |load: Load| load.reserved_actors().map(move |on| (on, order));
        for old in std::mem::replace(&mut claim.load, load).into_iter().flat_map(reservations) {
            self.reservations.remove(&old);
        }
        self.reservations.extend(load.into_iter().flat_map(reservations));
    }

    /// Carries out a pending cancel. An uncancellable order goes on, but loses its claim.
    pub(super) fn cancel_claim(
        &mut self,
        runtime: &mut Runtime,
        host: &mut dyn ColonyHost,
        order: OrderId,
    ) {
        let Some(&Claim { worker, cancel_reason: Some(why), .. }) = self.claims.get(&order) else {
            return;
        };
        if runtime.current_order(worker).is_none_or(|current| current.id != order) {
            runtime.remove_queued(host, worker, order);
        } else if why == Release::Cancelled {
            runtime.cancel(host, worker);
        } else {
            // An order tests its goal only at its next turn, and may have met it since the last.
            runtime.finish_or_cancel(host, worker);
        }
        self.process_events(runtime, host);
        self.end_claim(runtime, host, order, runtime.now(), Err(why));
    }

    pub(super) fn process_events(&mut self, runtime: &mut Runtime, host: &dyn ColonyHost) {
        runtime.consume_events(|runtime, event| self.process_event(runtime, host, event));
    }

    fn process_event(&mut self, runtime: &Runtime, host: &dyn ColonyHost, event: Event) {
        let actor = event.actor;
        let mut ended = None;
        match event.kind {
            EventKind::Order { order, ref change, .. } => {
                self.on_order_change(actor, change);
                let end = match change {
                    OrderChange::Started => {
                        self.on_order_started(order);
                        None
                    }
                    OrderChange::Ended(Outcome::Succeeded) => Some(Ok(())),
                    OrderChange::Ended(Outcome::Failed) => Some(Err(Release::Failed)),
                    OrderChange::Rejected(_) | OrderChange::Ignored => Some(Err(Release::Rejected)),
                    change => change.is_last().then_some(Err(Release::Cancelled)),
                };
                ended = end.map(|end| (order, end));
            }
            EventKind::TaskWanted { task_type, is_alert } => {
                if self.post(runtime, host, task_type, actor).is_some() && is_alert {
                    self.set_alert(actor, true);
                }
            }
            EventKind::Removed => _ = self.dirty_objects.insert(actor),
            ref kind => self.on_work_event(actor, kind),
        }
        let tick = event.tick;
        self.records.push(Record::Runtime(event));
        if let Some((order, end)) = ended {
            self.end_claim(runtime, host, order, tick, end);
        }
    }

    /// Handles a change to any of a worker's orders, whoever gave it.
    fn on_order_change(&mut self, worker: ActorId, change: &OrderChange) {
        let Some(state) = self.workers.get_mut(&worker) else { return };
        match (change, state.claim.and_then(|order| self.claims.get_mut(&order))) {
            // The worker was ordered to do what it is already doing, which makes the claim direct.
            (OrderChange::Ignored, Some(claim)) => claim.is_direct = true,
            (OrderChange::Ended(_), _) => state.failed_searches.clear(),
            _ => {}
        }
    }

    fn on_order_started(&mut self, order: OrderId) {
        let Some(claim) = self.claims.get_mut(&order) else { return };
        claim.phase = ClaimPhase::Started;
        if let Some(state) = self.workers.get_mut(&claim.worker) {
            state.claim = Some(order);
        }
        // An edit has restarted the tree, which cannot pick up the same load twice.
        if claim.load.is_some_and(|load| !load.is_untouched()) {
            self.cancel_later(order, Release::Cancelled);
        }
    }

    fn on_work_event(&mut self, worker: ActorId, event: &EventKind) {
        let Some(order) = self.workers.get(&worker).and_then(|state| state.claim) else { return };
        let Some(claim) = self.claims.get_mut(&order) else { return };
        let load = match (event, claim.load) {
            (EventKind::MaterialWanted, _) => return self.material_requests.push_back(order),
            (&EventKind::PickedUp { stack, from, count }, Some(load))
                if load.items.material == Some(from) =>
            {
                let items = load.items.after_pick_up(stack, count);
                self.pending_top_ups.push(order);
                claim.carried.push(stack);
                Some(Load { items, stage: LoadStage::Carried, ..load })
            }
            (&EventKind::PutDown { into: Some(holder), .. }, Some(load))
                if load.items.destination == Some(holder) =>
            {
                Some(Load { stage: LoadStage::Delivered, ..load })
            }
            (EventKind::WorkBegun(_) | EventKind::PickedUp { .. }, load) => load,
            _ => return,
        };
        claim.phase = ClaimPhase::Working;
        self.set_load(order, load);
    }

    fn end_claim(
        &mut self,
        runtime: &Runtime,
        host: &dyn ColonyHost,
        order: OrderId,
        tick: Tick,
        end: Result<(), Release>,
    ) {
        let load = self.claims.get(&order).and_then(|claim| claim.load);
        self.set_load(order, None);
        let Some(claim) = self.claims.remove(&order) else { return };
        let Claim { worker, task, cancel_reason, carried, phase, .. } = claim;
        if let Some(state) = self.workers.get_mut(&worker) {
            state.claim.take_if(|held| *held == order);
        }
        self.dirty_objects.insert(task.object);
        self.revision += 1;
        let has_done_it =
            end.is_ok() && phase != ClaimPhase::Walking && self.postings.contains_key(&task.id);
        let end = cancel_reason.filter(|_| !has_done_it).map_or(end, Err);
        let origin = &runtime.pack().task_types[task.task_type].origin;
        let change = end.map_or_else(ClaimChange::Released, |()| ClaimChange::Completed);
        self.records.push(Record::Board(BoardEvent { tick, worker, task, change }));

        let Some(posting) = self.postings.get_mut(&task.id) else { return };
        posting.claims.retain(|&held| held != order);
        match (end, origin) {
            (Ok(()), TaskOrigin::Manual | TaskOrigin::While(_)) => {
                self.remove_task(task.id, Release::FinishedByAnother);
                self.end_alert_if_done(runtime, task.object);
            }
            // The task stays posted while there is more to supply, to haul or to use.
            (Ok(()), _) => (posting.waiting_since, posting.history) = (tick, None),
            (Err(why @ (Release::Failed | Release::Rejected)), _) => {
                back_off(posting, worker, why, tick, runtime);
            }
            (Err(_), _) => {}
        }
        // Items dropped on the way get a haul task, with the settings of their original stack.
        let is_dropped = *origin == TaskOrigin::Haul
            && load.is_some_and(|load| !load.is_untouched() && load.stage != LoadStage::Delivered);
        let in_hand = load.filter(|load| load.stage == LoadStage::Carried);
        let parts = carried.into_iter().chain(in_hand.and_then(|load| load.items.material));
        for part in parts.filter(|&part| is_dropped && part != task.object) {
            if self.post(runtime, host, task.task_type, part).is_some() {
                let whole = self.settings_of(task.object);
                self.edit_settings(part, |settings| *settings = whole);
            }
        }
    }
}

/// After a failure, other workers wait half as long as this one, so that they try first.
fn back_off(posting: &mut Posting, worker: ActorId, why: Release, now: Tick, runtime: &Runtime) {
    let history = posting.history.get_or_insert_default();
    let seconds = f64::from(2_u32.saturating_pow(history.failures)).min(MAX_BACK_OFF_SECONDS);
    history.failures = history.failures.saturating_add(1);
    history.worker_retry_at.retain(|_, retry_at| *retry_at > now);
    history.worker_retry_at.insert(worker, now + runtime.pack().ticks(seconds));
    if why == Release::Failed {
        history.retry_at = now + runtime.pack().ticks(seconds / 2.0);
    }
}

impl BoardView<'_> {
    fn direct_order_bid(&self, worker: ActorId, posting: &Posting) -> Result<Bid, Obstacle> {
        let (weight, options) =
            Eligibility::new(self, worker, ClaimMode::DirectOrder).claim_options(posting)?;
        let (task, urgency) = (posting.task, self.urgency(worker, posting));
        let (mut search, mut best) = (self.search_from(worker), Shortlist::new(1));
        for option in options {
            let bid = Bid { worker, task, option, weight: weight.clone(), urgency };
            let goal = option.approach.goal;
            self.measure_bid(&mut best, bid, |limit| search.distance_to(goal, limit));
        }
        best.bids.pop().ok_or(Obstacle::Unreachable)
    }
}
