//! One unit's current order and queue, and the rules of the three ways to give an order.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::facts::Doing;
use super::program::CommandRules;
use super::run::{CommandRun, Cx, Ending, TreeRun, Usage};
use super::validate::{Fault, ensure};
use super::value::Named;
use super::{
    ActorId, CommandIndex, ExitReason, Obedience, Order, OrderChange, OrderId, Outcome, Reason,
    Status, TagIndex, Target, Value, Way,
};
use crate::model::{AfterFailure, Policy, TagList, WhenBlocked, WhenDisplaced, limits};
use crate::runtime::eval::Frame;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Unit {
    /// `None` while the unit is idle.
    pub current: Option<Ticket>,
    /// The current order's command, or else the default command. A blocked order has none.
    pub run: Option<CommandRun>,
    /// How many active states and nodes make the run uncancellable.
    guards: u32,
    pub queue: VecDeque<Ticket>,
    pub brain: Option<TreeRun>,
    /// The serial of the last event that is no news to a tree that its order starts.
    #[serde(default)]
    heard: u64,
    /// The same for its brain.
    #[serde(default)]
    brain_heard: u64,
}

/// An order that a unit holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ticket {
    pub id: OrderId,
    pub order: Order,
    /// Who was asked to obey, and the answer. No order is asked twice.
    pub answer: Option<(ActorId, Obedience)>,
    /// It was issued, and waits only because the current order could not be cancelled.
    takes_over: bool,
    pub was_displaced: bool,
    /// The target actor's tags when the order was given. Checks read the live ones.
    pub target_tags: Vec<TagIndex>,
    /// What the unit's group was sent to, of which the order's target is this unit's place.
    pub group_target: Option<Target>,
    kept: Named<Value>,
}

impl Ticket {
    pub fn new(id: OrderId, order: Order) -> Self {
        Self {
            id,
            order,
            answer: None,
            takes_over: false,
            was_displaced: false,
            target_tags: Vec::new(),
            group_target: None,
            kept: Vec::new(),
        }
    }

    fn report(&self, cx: &mut Cx<'_>, change: OrderChange) {
        cx.world.emit_order(cx.unit, self.id, self.order.command, change);
    }

    fn rules<'a>(&self, cx: &Cx<'a>) -> &'a CommandRules {
        &cx.pack.commands[self.order.command].rules
    }

    fn admit(&self, cx: &mut Cx<'_>) -> Result<(), Reason> {
        cx.world.scratch.refuel(cx.pack);
        cx.world.scratch.probe.take_up(Some(self.id));
        cx.check(&self.order, |check| check.admit())
    }

    fn must_wait(&self, cx: &mut Cx<'_>) -> bool {
        cx.check(&self.order, |check| check.must_wait())
    }

    fn can_restart(&self, cx: &Cx<'_>) -> bool {
        self.order.resumes && self.rules(cx).when_displaced == WhenDisplaced::Restart
    }

    /// The unit obeys, then the target is valid.
    fn vet(&mut self, cx: &mut Cx<'_>) -> Result<(), Reason> {
        let unit = cx.unit;
        cx.world.scratch.probe.take_up(Some(self.id));
        cx.check(&self.order, |check| {
            match self.answer.get_or_insert_with(|| (unit, check.obedience())) {
                (by, Obedience::Refuses(says)) => {
                    Err(Reason::Refused { by: *by, says: says.clone() })
                }
                (_, Obedience::Obeys) => check.target_is_valid(),
            }
        })
    }
}

impl Unit {
    pub fn is_uncancellable(&self, pack: &super::Pack) -> bool {
        self.current.as_ref().filter(|_| self.run.is_some()).is_some_and(|current| {
            self.guards > 0
                || pack.commands[current.order.command].rules.policy == Policy::Uncancellable
        })
    }

    pub fn validate(&self, pack: &super::Pack) -> Result<(), Fault> {
        let mut tickets = self.current.iter().chain(&self.queue);
        ensure(tickets.all(|it| pack.commands.has(it.order.command)), "a command is unknown")?;
        ensure(self.guards <= u32::MAX / 2, "a counter is too large")?;
        self.run.iter().try_for_each(|run| run.validate(pack))?;
        self.brain.iter().try_for_each(|run| run.validate(pack))
    }

    pub fn give(&mut self, cx: &mut Cx<'_>, mut ticket: Ticket, way: Way) {
        if cx.pack.commands.get(ticket.order.command).is_none()
            || cx.world.facts.actor(cx.unit).is_none()
        {
            return ticket.report(cx, OrderChange::Rejected(Reason::Removed));
        }
        ticket.order.target = ticket.order.target.as_type(ticket.rules(cx).target);
        let is_redundant = match &self.current {
            Some(current) => way != Way::Append && current.order.is_same_as(&ticket.order),
            None => default_command(cx) == Some(ticket.order.command),
        };
        if is_redundant {
            return ticket.report(cx, OrderChange::Ignored);
        }
        if let Some(target) = ticket.order.target.actor().and_then(|id| cx.world.facts.actor(id)) {
            ticket.target_tags = target.tags.grants().iter().map(|grant| grant.tag).collect();
        }
        let (id, command) = (ticket.id, ticket.order.command);
        let taken = ticket.admit(cx).and_then(|()| match way {
            Way::Issue => self.issue(cx, ticket),
            Way::Append => self.append(cx, ticket),
            Way::InsertFront => self.insert_front(cx, ticket),
        });
        if let Err(reason) = taken {
            cx.world.emit_order(cx.unit, id, command, OrderChange::Rejected(reason));
        }
        // An inserted order that was over as it started leaves what it displaced waiting.
        if !self.queue.is_empty() {
            self.advance(cx);
        }
    }

    fn issue(&mut self, cx: &mut Cx<'_>, mut ticket: Ticket) -> Result<(), Reason> {
        let rules = ticket.rules(cx);
        if rules.policy == Policy::Instant {
            ticket.vet(cx)?;
            if rules.clears_queue {
                self.clear_queue(cx, &Reason::Cleared);
            }
            self.start(cx, ticket);
        } else if self.is_uncancellable(cx.pack) {
            self.clear_queue(cx, &Reason::Cleared);
            self.enqueue(cx, Ticket { takes_over: true, ..ticket })?;
        } else {
            // An idle unit has no work to lose, so a refusal need not disturb its default.
            let vets_first = cx.pack.settings().check_before_cancel || self.current.is_none();
            if vets_first {
                ticket.vet(cx)?;
            }
            self.clear_queue(cx, &Reason::Cleared);
            self.end(cx, Ending::Over(Outcome::Cancelled));
            if !vets_first {
                ticket.vet(cx)?;
            }
            self.start(cx, ticket);
        }
        Ok(())
    }

    fn append(&mut self, cx: &mut Cx<'_>, mut ticket: Ticket) -> Result<(), Reason> {
        if self.current.is_some() {
            return self.enqueue(cx, ticket);
        }
        ticket.vet(cx)?;
        self.start(cx, ticket);
        Ok(())
    }

    fn insert_front(&mut self, cx: &mut Cx<'_>, mut ticket: Ticket) -> Result<(), Reason> {
        ticket.vet(cx)?;
        if ticket.rules(cx).policy != Policy::Instant
            && let Some(current) = &self.current
        {
            if !current.can_restart(cx) {
                self.end(cx, Ending::CutShort(ExitReason::Displaced));
            } else if self.queue.len() >= limits::QUEUED_ORDERS {
                return Err(Reason::QueueFull);
            } else if let Some(mut displaced) = self.suspend(cx, ExitReason::Displaced) {
                displaced.was_displaced = true;
                displaced.report(cx, OrderChange::Displaced);
                self.queue.push_front(displaced);
            }
        }
        self.start(cx, ticket);
        Ok(())
    }

    fn enqueue(&mut self, cx: &mut Cx<'_>, ticket: Ticket) -> Result<(), Reason> {
        if self.queue.len() >= limits::QUEUED_ORDERS {
            return Err(Reason::QueueFull);
        }
        ticket.report(cx, OrderChange::Queued);
        self.queue.push_back(ticket);
        Ok(())
    }

    pub fn clear_queue(&mut self, cx: &mut Cx<'_>, reason: &Reason) {
        for ticket in self.queue.drain(..) {
            ticket.report(cx, OrderChange::Dropped(reason.clone()));
        }
    }

    pub fn remove_queued(&mut self, cx: &mut Cx<'_>, is_removed: impl Fn(&Ticket) -> bool) {
        for ticket in self.queue.iter().filter(|ticket| is_removed(ticket)) {
            ticket.report(cx, OrderChange::Dropped(Reason::Removed));
        }
        self.queue.retain(|ticket| !is_removed(ticket));
    }

    /// Cancels the current order, unless it is uncancellable, and goes on with the queue.
    pub fn cancel(&mut self, cx: &mut Cx<'_>) {
        if self.current.is_some() && !self.is_uncancellable(cx.pack) {
            self.end(cx, Ending::Over(Outcome::Cancelled));
            self.advance(cx);
        }
    }

    /// Starts an order that has passed both checks. Only an instant one may find another current.
    fn start(&mut self, cx: &mut Cx<'_>, ticket: Ticket) {
        let is_instant = ticket.rules(cx).policy == Policy::Instant;
        if !is_instant {
            self.end(cx, Ending::Over(Outcome::Cancelled));
        }
        ticket.report(cx, OrderChange::Started);
        if is_instant {
            let mut aside = Self::default();
            aside.begin(cx, &ticket.order, Some(&ticket));
            let outcome =
                aside.run.as_ref().and_then(CommandRun::outcome).unwrap_or(Outcome::Failed);
            aside.stop_run(cx, Ending::Over(outcome));
            return self.conclude(cx, &ticket, outcome);
        }

        show_doing(cx, Some(&ticket.order));
        if default_command(cx) == Some(ticket.order.command) {
            self.run = Some(CommandRun::start_without_work(cx, &ticket.order));
            self.current = Some(ticket);
            self.end(cx, Ending::Over(Outcome::Succeeded));
        } else {
            self.begin(cx, &ticket.order, Some(&ticket));
            self.current = Some(ticket);
            self.fail_if_self_blocked(cx);
        }
    }

    /// An order that has just brought a block on itself, such as its own cooldown, would otherwise
    /// start again and again.
    fn fail_if_self_blocked(&mut self, cx: &mut Cx<'_>) {
        if let Some((run, current)) = self.run.as_mut().zip(self.current.as_ref())
            && current.rules(cx).when_blocked == WhenBlocked::Wait
            && current.rules(cx).watch_requirements
            && current.rules(cx).tags.iter().any(|&(list, tag)| {
                list == TagList::UnitLacks
                    && cx.world.facts.outset.has_tag(cx.unit, tag).is_none()
                    && cx.world.facts.has_tag(cx.unit, tag)
            })
            && run.outcome().is_none()
            && !run.is_blocked()
            && self.guards == 0
            && current.must_wait(cx)
        {
            run.settle(Outcome::Failed);
        }
    }

    fn begin(&mut self, cx: &mut Cx<'_>, order: &Order, ticket: Option<&Ticket>) {
        cx.take_up(ticket.map(|ticket| (ticket.id, order.command)), 0, false);
        cx.hearing.skip_to(self.heard);
        let mut run = CommandRun::start(cx, order, ticket.map_or(&[], |ticket| &ticket.kept));
        if cx.recover_from_stall() {
            run.settle(Outcome::Failed);
        }
        self.guards = cx.guards;
        self.run = Some(run);
    }

    /// Runs the current order, or the default command, for one tick.
    pub fn act(&mut self, cx: &mut Cx<'_>) {
        cx.hearing.skip_to(self.heard);
        self.carry_on(cx);
        self.heard = cx.heard_after_turn();
    }

    fn carry_on(&mut self, cx: &mut Cx<'_>) {
        match (&self.run, &self.current) {
            (Some(_), _) => {}
            (None, None) => self.begin_default(cx),
            (None, Some(blocked)) if blocked.must_wait(cx) => return,
            (None, Some(_)) => {
                self.requeue_blocked(cx);
                self.advance(cx);
            }
        }
        let is_awaited = self.queue.front().is_some_and(|next| next.takes_over)
            && self
                .current
                .as_ref()
                .is_some_and(|current| current.rules(cx).policy == Policy::Cancellable);
        cx.take_up(self.current.as_ref().map(|t| (t.id, t.order.command)), self.guards, is_awaited);
        let Some(run) = &mut self.run else { return };
        run.tick(cx);
        self.guards = cx.guards;
        let is_blocked = run.is_blocked();
        self.fail_if_self_blocked(cx);
        if is_blocked
            && self.current.as_ref().is_some_and(|it| it.can_restart(cx) && it.must_wait(cx))
            && let Some(ticket) = self.suspend(cx, ExitReason::Displaced)
        {
            // An order that was issued in the meantime has waited only for this one to stop.
            if self.queue.front().is_some_and(|next| next.takes_over) {
                ticket.report(cx, OrderChange::Ended(Outcome::Cancelled));
                return self.advance(cx);
            }
            return self.block(cx, ticket);
        }
        let Some(run) = &self.run else { return };
        let outcome = if cx.recover_from_stall() { Some(Outcome::Failed) } else { run.outcome() };
        let Some(outcome) = outcome.or(cx.has_yielded.then_some(Outcome::Cancelled)) else {
            return;
        };
        let was_idle = self.current.is_none();
        self.end(cx, Ending::Over(outcome));
        if !was_idle {
            self.advance(cx);
        }
    }

    /// Starts the first queued order that passes its checks, or else goes idle.
    pub fn advance(&mut self, cx: &mut Cx<'_>) {
        // A unit that is leaving drops its queue as removed.
        while self.current.is_none() && cx.world.facts.actor(cx.unit).is_some() {
            let Some(mut next) = self.queue.pop_front() else { return self.begin_default(cx) };
            if next.must_wait(cx) {
                return self.block(cx, next);
            }
            match next.admit(cx).and_then(|()| next.vet(cx)) {
                Ok(()) => self.start(cx, Ticket { takes_over: false, ..next }),
                Err(reason) => next.report(cx, OrderChange::Dropped(reason)),
            }
            if let Some(outcome) = self.run.as_ref().and_then(CommandRun::outcome) {
                self.end(cx, Ending::Over(outcome));
            }
        }
    }

    /// Makes an order the current one, without starting it.
    fn block(&mut self, cx: &mut Cx<'_>, ticket: Ticket) {
        if let Err(Reason::Requirements(unmet)) = ticket.admit(cx) {
            ticket.report(cx, OrderChange::Blocked(unmet));
        }
        show_doing(cx, Some(&ticket.order));
        self.current = Some(Ticket { takes_over: false, ..ticket });
    }

    /// Puts a blocked order at the head of the queue, to be checked anew.
    pub fn requeue_blocked(&mut self, cx: &mut Cx<'_>) {
        if let Some(blocked) = self.current.take_if(|_| self.run.is_none()) {
            show_doing(cx, None);
            self.queue.push_front(blocked);
        }
    }

    /// The default command waits while the unit fails its requirements: the dead do not roam.
    fn begin_default(&mut self, cx: &mut Cx<'_>) {
        let Some(command) = default_command(cx).filter(|_| self.run.is_none()) else { return };
        let order = Order::new(command, Target::None);
        cx.world.scratch.probe.take_up(None);
        if cx.check(&order, |check| check.is_admitted()) {
            self.begin(cx, &order, None);
        }
    }

    /// Ends the current order, or stops the default command.
    pub fn end(&mut self, cx: &mut Cx<'_>, ending: Ending) {
        self.stop_run(cx, ending);
        if let Some(ticket) = self.current.take() {
            // A plain order that fails leaves its load to whoever gave it. A claim has nobody.
            let keeps_load = ending == Ending::Over(Outcome::Succeeded)
                || (ending == Ending::Over(Outcome::Failed) && ticket.order.resumes);
            if !keeps_load {
                cx.abandon_load();
            }
            show_doing(cx, None);
            // It waited for this order, and has no claim on the next.
            if let Some(next) = self.queue.front_mut() {
                next.takes_over = false;
            }
            let outcome = match ending {
                Ending::Over(outcome) => outcome,
                Ending::CutShort(_) => Outcome::Cancelled,
            };
            self.conclude(cx, &ticket, outcome);
        }
    }

    /// Stops the current order so that it can start again, and hands it over.
    pub fn suspend(&mut self, cx: &mut Cx<'_>, reason: ExitReason) -> Option<Ticket> {
        let kept = self.run.as_ref().and_then(|run| run.kept(cx.pack));
        self.stop_run(cx, Ending::CutShort(reason));
        cx.abandon_load();
        show_doing(cx, None);
        let ticket = self.current.take()?;
        Some(Ticket { kept: kept.unwrap_or(ticket.kept), ..ticket })
    }

    fn stop_run(&mut self, cx: &mut Cx<'_>, ending: Ending) {
        if let Some(run) = self.run.take() {
            cx.take_up(self.current.as_ref().map(|t| (t.id, t.order.command)), self.guards, false);
            run.stop(cx, ending);
            cx.recover_from_stall();
            self.guards = 0;
        }
    }

    fn conclude(&mut self, cx: &mut Cx<'_>, ticket: &Ticket, outcome: Outcome) {
        ticket.report(cx, OrderChange::Ended(outcome));
        if outcome == Outcome::Failed && ticket.rules(cx).after_failure == AfterFailure::ClearQueue
        {
            self.clear_queue(cx, &Reason::Cleared);
        }
    }

    /// Runs the brain for one tick. One that has ended starts again on the next.
    pub fn think(&mut self, cx: &mut Cx<'_>) {
        let kind = cx.world.facts.actor(cx.unit).and_then(|actor| actor.kind);
        let Some(tree) = kind.and_then(|kind| cx.pack.kinds[kind].brain) else { return };
        cx.hearing.skip_to(self.brain_heard);
        let frame = Frame { usage: Usage::BRAIN, ..Frame::default() };
        let brain = self.brain.get_or_insert_with(|| TreeRun::start(cx, tree, frame, |_| None));
        brain.tick(cx);
        self.brain_heard = cx.heard_after_turn();
        if cx.recover_from_stall() || brain.status() != Status::Running {
            self.stop_brain(cx, ExitReason::Interrupted);
        }
    }

    pub fn stop_brain(&mut self, cx: &mut Cx<'_>, reason: ExitReason) {
        if let Some(mut brain) = self.brain.take() {
            cx.take_up(None, 0, false);
            brain.stop(cx, reason);
        }
    }
}

fn default_command(cx: &Cx<'_>) -> Option<CommandIndex> {
    cx.pack.kinds[cx.world.facts.actor(cx.unit)?.kind?].default_command
}

fn show_doing(cx: &mut Cx<'_>, order: Option<&Order>) {
    if let Some(actor) = cx.world.facts.actors.get_mut(&cx.unit) {
        actor.doing = order.map(|&Order { command, target, issuer, errand, .. }| Doing {
            command,
            target,
            issuer,
            errand,
            has_picked_up: false,
        });
    }
}
