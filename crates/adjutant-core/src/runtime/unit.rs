//! One unit's current order and queue, and the rules of the three ways to give an order.

use std::collections::VecDeque;

use super::facts::OrderSummary;
use super::held_order::HeldOrder;
use super::program::KindDef;
use super::run::{CallPath, CommandRun, Ending, RunContext, TreeRun};
use super::validate::{InvalidState, ensure};
use super::{
    CommandIndex, ExitReason, Order, OrderChange, Outcome, Reason, Status, Target, Tick, Way,
};
use crate::model::{AfterFailure, Policy, TagList, WhenBlocked, limits};
use crate::runtime::eval::Frame;

#[derive(Clone, Debug, Default)]
pub struct Unit {
    /// This is `None` while the unit is idle.
    pub current: Option<HeldOrder>,
    /// The current order's command, or else the default command. A blocked order has none.
    pub run: Option<CommandRun>,
    /// The number of active states and nodes that make the run uncancellable.
    pub(super) cancel_locks: u32,
    pub queue: VecDeque<HeldOrder>,
    pub brain: Option<Box<TreeRun>>,
    /// A tree that the order starts sees only the events after this serial.
    pub(super) event_serial: u64,
    pub(super) brain_event_serial: u64,
    /// After an autocast has failed, the next waits until this tick.
    pub(super) next_autocast: Tick,
}

impl Unit {
    pub fn is_uncancellable(&self, pack: &super::Pack) -> bool {
        self.current.as_ref().filter(|_| self.run.is_some()).is_some_and(|current| {
            self.cancel_locks > 0
                || pack.commands[current.order.command].rules.policy == Policy::Uncancellable
        })
    }

    /// Returns whether it has no room for another order.
    pub fn is_full(&self, kind: Option<&KindDef>) -> bool {
        let held = self.queue.len() + usize::from(self.current.is_some());
        self.queue.len() >= limits::QUEUED_ORDERS
            || kind.and_then(|it| it.queue_limit).is_some_and(|limit| held >= limit as usize)
    }

    pub(super) fn outcome(&self) -> Option<Outcome> {
        self.run.as_ref()?.outcome
    }

    pub fn validate(&self, pack: &super::Pack) -> Result<(), InvalidState> {
        let mut orders = self.current.iter().chain(&self.queue);
        ensure(orders.all(|it| pack.commands.contains(it.order.command)), "a command is unknown")?;
        self.current.iter().chain(&self.queue).try_for_each(|it| it.validate_payments(pack))?;
        ensure(self.cancel_locks <= u32::MAX / 2, "a counter is too large")?;
        self.run.iter().try_for_each(|run| run.validate(pack))?;
        self.brain.iter().try_for_each(|run| run.validate(pack))
    }

    pub fn give(&mut self, cx: &mut RunContext<'_>, mut held: HeldOrder, way: Way) {
        if cx.pack.commands.get(held.order.command).is_none()
            || cx.world.facts.actor(cx.unit).is_none()
        {
            return held.report(cx, OrderChange::Rejected(Reason::Removed));
        }
        held.order.target = held.order.target.coerce_to(held.rules(cx).target);
        let way = cx.pack.commands[held.order.command].way_for(way);
        let is_redundant = match &self.current {
            Some(current) => way != Way::Append && current.order.is_same_as(&held.order),
            None => default_command(cx) == Some(held.order.command),
        };
        if is_redundant {
            return held.report(cx, OrderChange::Ignored);
        }
        if let Some(target) = held.order.target.actor().and_then(|id| cx.world.facts.actor(id)) {
            held.target_tags = target.tags.grants.iter().map(|grant| grant.tag).collect();
        }
        let (id, command) = held.ids();
        let admitted = held.admit(cx).and_then(|()| self.check_cost(cx, &held, way));
        let taken = admitted.and_then(|()| match way {
            Way::Issue => self.issue(cx, held),
            Way::Append => self.append(cx, held),
            Way::InsertFront => self.insert_front(cx, held),
        });
        if let Err(reason) = taken {
            cx.world.emit_order(cx.unit, id, command, OrderChange::Rejected(reason));
        }
        // An inserted order may end as it starts, and leave the displaced one in the queue.
        if !self.queue.is_empty() {
            self.start_next(cx);
        }
    }

    fn issue(&mut self, cx: &mut RunContext<'_>, mut held: HeldOrder) -> Result<(), Reason> {
        let rules = held.rules(cx);
        if rules.policy == Policy::Instant {
            held.check_before_start(cx)?;
            if rules.clears_queue {
                self.clear_queue(cx, &Reason::Cleared);
            }
            self.start(cx, held);
        } else if self.is_uncancellable(cx.pack) {
            self.clear_queue(cx, &Reason::Cleared);
            self.enqueue(cx, HeldOrder { replaces_current: true, ..held })?;
        } else {
            // An idle unit checks first, so that a refusal does not restart its default command.
            let checks_first = cx.pack.settings().check_before_cancel || self.current.is_none();
            if checks_first {
                held.check_before_start(cx)?;
            }
            self.clear_queue(cx, &Reason::Cleared);
            self.end(cx, Ending::Finished(Outcome::Cancelled));
            if !checks_first {
                held.check_before_start(cx)?;
            }
            self.start(cx, held);
        }
        Ok(())
    }

    fn append(&mut self, cx: &mut RunContext<'_>, mut held: HeldOrder) -> Result<(), Reason> {
        if self.current.is_some() {
            return self.enqueue(cx, held);
        }
        held.check_before_start(cx)?;
        self.start(cx, held);
        Ok(())
    }

    fn insert_front(&mut self, cx: &mut RunContext<'_>, mut held: HeldOrder) -> Result<(), Reason> {
        held.check_before_start(cx)?;
        self.forgo_refund_if_done();
        if held.rules(cx).policy != Policy::Instant
            && let Some(current) = &self.current
        {
            if !current.can_restart(cx) {
                self.end(cx, Ending::Aborted(ExitReason::Displaced));
            } else if self.is_full(kind_def(cx)) {
                return Err(Reason::QueueFull);
            } else if let Some(mut displaced) = self.suspend(cx, ExitReason::Displaced) {
                displaced.was_displaced = true;
                displaced.report(cx, OrderChange::Displaced);
                self.queue.push_front(displaced);
            }
        }
        self.start(cx, held);
        Ok(())
    }

    fn enqueue(&mut self, cx: &mut RunContext<'_>, mut held: HeldOrder) -> Result<(), Reason> {
        if self.is_full(kind_def(cx)) {
            return Err(Reason::QueueFull);
        }
        self.check_room_to_queue(cx, &held.order)?;
        if !held.pays_at_start(cx) {
            held.pay_once(cx)?;
        }
        held.report(cx, OrderChange::Queued);
        self.queue.push_back(held);
        Ok(())
    }

    pub fn clear_queue(&mut self, cx: &mut RunContext<'_>, reason: &Reason) {
        for held in self.queue.drain(..) {
            held.report(cx, OrderChange::Dropped(reason.clone()));
        }
    }

    pub fn remove_queued(
        &mut self,
        cx: &mut RunContext<'_>,
        is_removed: impl Fn(&HeldOrder) -> bool,
    ) {
        for held in self.queue.iter().filter(|held| is_removed(held)) {
            held.report(cx, OrderChange::Dropped(Reason::Removed));
        }
        self.queue.retain(|held| !is_removed(held));
    }

    pub fn cancel(&mut self, cx: &mut RunContext<'_>) {
        self.end_early(cx, Outcome::Cancelled);
    }

    /// Ends the current order as a success if its next turn would, and otherwise cancels it.
    pub fn finish_or_cancel(&mut self, cx: &mut RunContext<'_>) {
        let is_done = self.run.as_ref().is_some_and(|run| run.has_met_goal(cx));
        self.end_early(cx, if is_done { Outcome::Succeeded } else { Outcome::Cancelled });
    }

    fn end_early(&mut self, cx: &mut RunContext<'_>, outcome: Outcome) {
        if self.current.is_some() && !self.is_uncancellable(cx.pack) {
            self.end(cx, Ending::Finished(outcome));
            self.start_next(cx);
        }
    }

    /// Starts an order that has passed both checks. Only an instant one can run beside another.
    fn start(&mut self, cx: &mut RunContext<'_>, mut held: HeldOrder) {
        if let Err(reason) = held.pay_once(cx) {
            return held.report(cx, OrderChange::Dropped(reason));
        }
        let is_instant = held.rules(cx).policy == Policy::Instant;
        if !is_instant {
            self.end(cx, Ending::Finished(Outcome::Cancelled));
        }
        held.report(cx, OrderChange::Started);
        if is_instant {
            let mut temporary = Self::default();
            temporary.start_run(cx, &held.order, Some(&held));
            let outcome = temporary.outcome().unwrap_or(Outcome::Failed);
            temporary.stop_run(cx, Ending::Finished(outcome));
            return self.report_end(cx, &held, outcome);
        }

        publish_order(cx, Some(&held.order));
        if default_command(cx) == Some(held.order.command) {
            self.run = Some(CommandRun::start_without_work(cx, &held.order));
            self.current = Some(held);
            self.end(cx, Ending::Finished(Outcome::Succeeded));
        } else {
            cx.prepaid.append(&mut held.prepaid);
            self.start_run(cx, &held.order, Some(&held));
            self.current = Some(held);
            self.store_prepayments(cx);
            self.fail_if_self_blocked(cx);
        }
    }

    /// Fails an order that just blocked itself, say with its cooldown. It would restart for ever.
    fn fail_if_self_blocked(&mut self, cx: &mut RunContext<'_>) {
        if let Some((run, current)) = self.run.as_mut().zip(self.current.as_ref())
            && current.rules(cx).when_blocked == WhenBlocked::Wait
            && current.rules(cx).watch_requirements
            && current.rules(cx).tags.iter().any(|&(list, tag)| {
                list == TagList::UnitLacks
                    && cx.world.facts.snapshot.has_tag(cx.unit, tag).is_none()
                    && cx.world.facts.has_tag(cx.unit, tag)
            })
            && run.outcome.is_none()
            && !run.is_blocked
            && self.cancel_locks == 0
            && current.must_wait(cx)
        {
            run.outcome = Some(Outcome::Failed);
        }
    }

    fn start_run(&mut self, cx: &mut RunContext<'_>, order: &Order, held: Option<&HeldOrder>) {
        cx.switch_run(held.map(HeldOrder::ids), 0, false);
        cx.event_cursor.skip_to(self.event_serial);
        let mut run = CommandRun::start(cx, order, held.map_or(&[], |held| &held.kept_variables));
        if cx.recover_from_stall() {
            run.outcome = Some(Outcome::Failed);
        }
        self.cancel_locks = cx.cancel_locks;
        self.run = Some(run);
    }

    /// Runs the current order, or the default command, for one tick.
    pub fn act(&mut self, cx: &mut RunContext<'_>) {
        cx.event_cursor.skip_to(self.event_serial);
        if cx.pack.has_autocast {
            self.autocast(cx);
        }
        self.tick_order(cx);
        self.event_serial = cx.serial_after_turn();
    }

    fn tick_order(&mut self, cx: &mut RunContext<'_>) {
        match (&self.run, &self.current) {
            (Some(_), _) => {}
            (None, None) => self.start_default(cx),
            (None, Some(blocked)) if blocked.must_wait(cx) => return,
            (None, Some(_)) => {
                self.requeue_blocked(cx);
                self.start_next(cx);
            }
        }
        let has_waiting_order = self.queue.front().is_some_and(|next| next.replaces_current)
            && self.current.as_ref().is_some_and(|it| it.rules(cx).policy == Policy::Cancellable);
        cx.switch_run(
            self.current.as_ref().map(HeldOrder::ids),
            self.cancel_locks,
            has_waiting_order,
        );
        let Some(run) = &mut self.run else { return };
        if let Some(held) = self.current.as_mut().filter(|it| !it.prepaid.is_empty()) {
            cx.prepaid.append(&mut held.prepaid);
        }
        run.tick(cx);
        self.cancel_locks = cx.cancel_locks;
        let is_blocked = run.is_blocked;
        self.store_prepayments(cx);
        if std::mem::take(&mut cx.has_produced) {
            self.forgo_refund();
        }
        self.fail_if_self_blocked(cx);
        if is_blocked
            && self.current.as_ref().is_some_and(|it| it.can_restart(cx) && it.must_wait(cx))
            && let Some(held) = self.suspend(cx, ExitReason::Displaced)
        {
            // An order that was issued in the meantime replaces this one.
            if self.queue.front().is_some_and(|next| next.replaces_current) {
                held.report(cx, OrderChange::Ended(Outcome::Cancelled));
                return self.start_next(cx);
            }
            return self.block(cx, held);
        }
        let Some(run) = &self.run else { return };
        let outcome = if cx.recover_from_stall() { Some(Outcome::Failed) } else { run.outcome };
        let Some(outcome) = outcome.or(cx.has_yielded.then_some(Outcome::Cancelled)) else {
            return;
        };
        let was_idle = self.current.is_none();
        self.end(cx, Ending::Finished(outcome));
        if !was_idle {
            self.start_next(cx);
        }
    }

    /// Starts the first queued order that passes its checks, or else goes idle.
    pub fn start_next(&mut self, cx: &mut RunContext<'_>) {
        // A unit that is being removed starts nothing. Its queue is dropped later.
        while self.current.is_none() && cx.world.facts.actor(cx.unit).is_some() {
            let Some(mut next) = self.queue.pop_front() else { return self.start_default(cx) };
            if next.must_wait(cx) {
                return self.block(cx, next);
            }
            match next.admit(cx).and_then(|()| next.check_before_start(cx)) {
                Ok(()) => self.start(cx, HeldOrder { replaces_current: false, ..next }),
                Err(reason) => next.report(cx, OrderChange::Dropped(reason)),
            }
            if let Some(outcome) = self.outcome() {
                self.end(cx, Ending::Finished(outcome));
            }
        }
    }

    /// Makes an order the current one, without starting it.
    fn block(&mut self, cx: &mut RunContext<'_>, held: HeldOrder) {
        if let Err(Reason::Requirements(unmet)) = held.admit(cx) {
            held.report(cx, OrderChange::Blocked(unmet));
        }
        publish_order(cx, Some(&held.order));
        self.current = Some(HeldOrder { replaces_current: false, ..held });
    }

    /// Puts a blocked order at the front of the queue, to be checked again.
    pub fn requeue_blocked(&mut self, cx: &mut RunContext<'_>) {
        if let Some(blocked) = self.current.take_if(|_| self.run.is_none()) {
            publish_order(cx, None);
            self.queue.push_front(blocked);
        }
    }

    /// Starts the default command if its requirements hold, so that a dead unit does not roam.
    fn start_default(&mut self, cx: &mut RunContext<'_>) {
        let Some(command) = default_command(cx).filter(|_| self.run.is_none()) else { return };
        let order = Order::new(command, Target::None);
        cx.world.scratch.probe.set_order(None);
        if cx.check(&order, |check| check.is_admitted()) {
            self.start_run(cx, &order, None);
        }
    }

    /// Ends the current order, or stops the default command.
    pub fn end(&mut self, cx: &mut RunContext<'_>, ending: Ending) {
        self.forgo_refund_if_done();
        self.stop_run(cx, ending);
        if let Some(held) = self.current.take() {
            // After a plain order fails, its issuer can deal with the load. A claim has no issuer.
            let keeps_load = ending == Ending::Finished(Outcome::Succeeded)
                || (ending == Ending::Finished(Outcome::Failed) && held.order.resumes);
            if !keeps_load {
                cx.abandon_load();
            }
            publish_order(cx, None);
            // The next order was waiting to replace this one, and must not replace a later one.
            if let Some(next) = self.queue.front_mut() {
                next.replaces_current = false;
            }
            let outcome = match ending {
                Ending::Finished(outcome) => outcome,
                Ending::Aborted(_) => Outcome::Cancelled,
            };
            self.report_end(cx, &held, outcome);
        }
    }

    /// Stops the current order and returns it, so that it can restart later.
    pub fn suspend(&mut self, cx: &mut RunContext<'_>, reason: ExitReason) -> Option<HeldOrder> {
        let kept = self.run.as_ref().and_then(|run| run.kept_variables(cx.pack));
        self.forgo_refund_if_done();
        self.stop_run(cx, Ending::Aborted(reason));
        cx.abandon_load();
        publish_order(cx, None);
        let mut held = self.current.take()?;
        // A reload restarts even one that has delivered. It delivers again, and so must pay again.
        held.refund.take_if(|refund| refund.is_spent());
        Some(HeldOrder { kept_variables: kept.unwrap_or(held.kept_variables), ..held })
    }

    fn stop_run(&mut self, cx: &mut RunContext<'_>, ending: Ending) {
        if let Some(run) = self.run.take() {
            cx.switch_run(self.current.as_ref().map(HeldOrder::ids), self.cancel_locks, false);
            run.stop(cx, ending);
            self.store_prepayments(cx);
            cx.recover_from_stall();
            self.cancel_locks = 0;
        }
    }

    fn report_end(&mut self, cx: &mut RunContext<'_>, held: &HeldOrder, outcome: Outcome) {
        held.report(cx, OrderChange::Ended(outcome));
        if outcome == Outcome::Failed && held.is_autocast {
            self.next_autocast = cx.world.facts.now + cx.pack.ticks(super::autocast::RETRY_SECONDS);
        }
        if outcome == Outcome::Failed && held.rules(cx).after_failure == AfterFailure::ClearQueue {
            self.clear_queue(cx, &Reason::Cleared);
        }
    }

    /// Runs the brain for one tick. A brain that ends restarts in the next tick.
    pub fn think(&mut self, cx: &mut RunContext<'_>) {
        let kind = cx.world.facts.actor(cx.unit).and_then(|actor| actor.kind);
        let Some(tree) = kind.and_then(|kind| cx.pack.kinds[kind].brain) else { return };
        cx.begin_thinking();
        cx.event_cursor.skip_to(self.brain_event_serial);
        let frame = Frame { call_path: CallPath::BRAIN, ..Frame::default() };
        let mut keeps_running = |brain: &mut TreeRun, cx: &mut RunContext<'_>| {
            brain.tick(cx);
            self.brain_event_serial = cx.serial_after_turn();
            !cx.recover_from_stall() && brain.status == Status::Running
        };
        if let Some(brain) = &mut self.brain {
            if !keeps_running(brain, cx) {
                self.stop_brain(cx, ExitReason::Interrupted);
            }
            return;
        }
        // Most brains end at once in most ticks, and then need not be stored.
        let mut brain = TreeRun::start(cx, tree, frame, |_| None);
        if keeps_running(&mut brain, cx) {
            self.brain = Some(Box::new(brain));
        } else {
            stop_brain(brain, cx, ExitReason::Interrupted);
        }
    }

    pub fn stop_brain(&mut self, cx: &mut RunContext<'_>, reason: ExitReason) {
        if let Some(brain) = self.brain.take() {
            stop_brain(*brain, cx, reason);
        }
    }
}

#[inline]
fn stop_brain(brain: TreeRun, cx: &mut RunContext<'_>, reason: ExitReason) {
    cx.switch_run(None, 0, false);
    cx.begin_thinking();
    brain.stop(cx, reason);
}

fn default_command(cx: &RunContext<'_>) -> Option<CommandIndex> {
    kind_def(cx)?.default_command
}

pub(super) fn kind_def<'a>(cx: &RunContext<'a>) -> Option<&'a KindDef> {
    Some(&cx.pack.kinds[cx.world.facts.actor(cx.unit)?.kind?])
}

fn publish_order(cx: &mut RunContext<'_>, order: Option<&Order>) {
    if let Some(actor) = cx.world.facts.actors.get_mut(&cx.unit) {
        actor.current_order = order.map(|order| {
            let Order { command, target, issuer, reserved_items, .. } = *order;
            OrderSummary { command, target, issuer, reserved_items, has_picked_up: false }
        });
    }
}
