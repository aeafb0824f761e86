//! The runtime: one value that owns every queue, tree, tag and timer.

use std::sync::Arc;

use serde::Serialize;

use super::run::{Cx, Ending};
use super::unit::{Ticket, Unit};
use super::world::World;
use super::{
    ActorId, Errand, Event, EventKind, ExitReason, Host, KindIndex, Obedience, Order, OrderChange,
    OrderId, OrderedMap, Pack, Reason, TagIndex, Target, Ticks, TreeEvent, Way,
};

/// Runs a [`Pack`] against a [`Host`].
///
/// The same pack, seed and calls give the same events on every platform.
#[derive(Clone, Debug)]
pub struct Runtime {
    pub(super) pack: Arc<Pack>,
    pub(super) world: World,
    /// One for each actor that takes orders or has a brain, in the order in which they run.
    /// Boxed, since a removal moves all that follow.
    pub(super) units: OrderedMap<ActorId, Box<Unit>>,
}

impl Runtime {
    /// A runtime with no actors, at tick 0.
    pub fn new(pack: impl Into<Arc<Pack>>, seed: u64) -> Self {
        Self { pack: pack.into(), world: World::new(seed), units: OrderedMap::default() }
    }

    /// Adds an actor that the host already has, with its kind's tags. Returns `false`, and
    /// changes nothing, if the id is taken.
    pub fn add_actor(
        &mut self,
        host: &mut dyn Host,
        actor: ActorId,
        kind: Option<KindIndex>,
    ) -> bool {
        let is_new = self.world.add_actor(&self.pack, actor, kind);
        self.settle(host);
        is_new
    }

    /// Ends an actor's orders and stops its actions, then calls [`Host::removed`].
    pub fn remove_actor(&mut self, host: &mut dyn Host, actor: ActorId) {
        self.world.remove_actor(actor);
        self.settle(host);
    }

    /// Grants a tag, for a time or until it is removed. Grants are counted.
    pub fn add_tag(
        &mut self,
        host: &mut dyn Host,
        actor: ActorId,
        tag: TagIndex,
        span: Option<Ticks>,
    ) {
        self.world.add_tag(&self.pack, actor, tag, span);
        self.settle(host);
    }

    /// Takes back one grant of exactly this tag.
    pub fn remove_tag(&mut self, host: &mut dyn Host, actor: ActorId, tag: TagIndex) {
        self.world.remove_tag(&self.pack, actor, tag);
        self.settle(host);
    }

    /// Runs the actor's tag rules. Call it after changing one of its attributes.
    pub fn actor_changed(&mut self, host: &mut dyn Host, actor: ActorId) {
        self.world.mark_changed(actor);
        self.settle(host);
    }

    /// Sends an event to an actor's state trees.
    pub fn send_event(&mut self, to: ActorId, event: TreeEvent) {
        self.world.send_event(to, event);
    }

    /// Gives an order to one unit, at once. What comes of it is among the events.
    pub fn give(&mut self, host: &mut dyn Host, unit: ActorId, order: Order, way: Way) -> OrderId {
        self.give_answered(host, unit, order, way, None, None)
    }

    /// `answer` is a leader's, which stands for the unit's own.
    pub(super) fn give_answered(
        &mut self,
        host: &mut dyn Host,
        unit: ActorId,
        order: Order,
        way: Way,
        answer: Option<(ActorId, Obedience)>,
        group_target: Option<Target>,
    ) -> OrderId {
        let (id, command) = (self.world.next_order_id(), order.command);
        if self.pack.commands.get(command).is_some() && self.world.facts.actor(unit).is_some() {
            let mut ticket = Ticket::new(id, order);
            (ticket.answer, ticket.group_target) = (answer, group_target);
            self.with_unit(host, unit, |unit, cx| unit.give(cx, ticket, way));
        } else {
            self.world.emit_order(unit, id, command, OrderChange::Rejected(Reason::Removed));
        }
        id
    }

    /// Cancels a unit's current order, unless it is uncancellable. The queue goes on.
    pub fn cancel(&mut self, host: &mut dyn Host, unit: ActorId) {
        self.with_unit(host, unit, Unit::cancel);
    }

    /// Drops every order that waits in a unit's queue.
    pub fn clear_queue(&mut self, host: &mut dyn Host, unit: ActorId) {
        self.with_unit(host, unit, |unit, cx| unit.clear_queue(cx, &Reason::Cleared));
    }

    /// Drops one order from a unit's queue.
    pub fn remove_queued(&mut self, host: &mut dyn Host, unit: ActorId, order: OrderId) {
        self.with_unit(host, unit, |unit, cx| unit.remove_queued(cx, |ticket| ticket.id == order));
    }

    /// Moves a queued order to `position` in its queue, or to the end if that is past it.
    pub fn move_queued(&mut self, unit: ActorId, order: OrderId, position: usize) {
        let Some(queue) = self.units.get_mut(&unit).map(|unit| &mut unit.queue) else { return };
        let from = queue.iter().position(|ticket| ticket.id == order);
        if let Some(ticket) = from.and_then(|from| queue.remove(from)) {
            queue.insert(position.min(queue.len()), ticket);
        }
    }

    /// Runs one whole tick: [`Self::decide`], [`Self::act`], then [`Self::next_tick`].
    pub fn tick(&mut self, host: &mut dyn Host) {
        self.decide(host);
        self.act(host);
        self.next_tick(host);
    }

    /// The first part of a tick: brains run, then the outbox is drained.
    pub fn decide(&mut self, host: &mut dyn Host) {
        self.for_each_unit(host, Unit::think);
        // Orders that these give in turn wait for the next tick.
        for letter in std::mem::take(&mut self.world.outbox) {
            for &unit in &letter.to {
                if let Some(actor) = self.world.facts.actor_mut(unit) {
                    actor.letters_pending = actor.letters_pending.saturating_sub(1);
                }
            }
            match letter.order {
                Some((order, way, whom)) => {
                    _ = self.give_to_group(host, &letter.to, &order, way, whom)
                }
                None => {
                    for unit in self.units_of(&letter.to) {
                        self.cancel(host, unit);
                    }
                }
            }
        }
    }

    /// The second part of a tick: each unit's order runs.
    pub fn act(&mut self, host: &mut dyn Host) {
        self.for_each_unit(host, Unit::act);
    }

    /// The last part of a tick: time moves on, timed tags expire, and attributes drift.
    pub fn next_tick(&mut self, host: &mut dyn Host) {
        self.world.next_tick(&self.pack, host);
        self.settle(host);
    }

    /// Takes the events since the last call, oldest first. They pile up until they are taken.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> + '_ {
        self.world.events.drain(..)
    }

    /// All that a run's future depends on, but for the pack and the host.
    pub(crate) fn state(&self) -> impl Serialize + '_ {
        (&self.world, &self.units)
    }

    /// A hash of the runtime's whole state, for peers in lockstep to compare.
    pub fn state_hash(&self) -> u64 {
        super::hash::hash_of(&self.state())
    }

    pub(super) fn with_unit(
        &mut self,
        host: &mut dyn Host,
        id: ActorId,
        work: impl FnOnce(&mut Unit, &mut Cx<'_>),
    ) {
        if self.contains(id) {
            let mut inert = Unit::default();
            let unit = self.units.get_mut(&id).map_or(&mut inert, Box::as_mut);
            work(unit, &mut Cx::new(&self.pack, &mut self.world, host, id));
            self.settle(host);
        }
    }

    /// Units that are born on the way wait for the next round.
    pub(super) fn for_each_unit(
        &mut self,
        host: &mut dyn Host,
        mut work: impl FnMut(&mut Unit, &mut Cx<'_>),
    ) {
        let mut buried = Vec::new();
        for position in 0..self.units.len() {
            let Some((&id, unit)) = self.units.get_index_mut(position) else { break };
            if self.world.facts.actor(id).is_some() {
                work(unit, &mut Cx::new(&self.pack, &mut self.world, host, id));
                if !self.world.is_settled() {
                    self.settle_in_place(host, &mut buried);
                }
            }
        }
        self.forget(buried);
    }

    /// Catches up with what actions have done: tag rules, births and removals.
    pub(super) fn settle(&mut self, host: &mut dyn Host) {
        let mut buried = Vec::new();
        self.settle_in_place(host, &mut buried);
        self.forget(buried);
    }

    /// Moves no unit from its position.
    fn settle_in_place(&mut self, host: &mut dyn Host, buried: &mut Vec<ActorId>) {
        loop {
            self.world.apply_tag_rules(&self.pack, host);
            for id in self.world.born.drain(..) {
                if self
                    .world
                    .facts
                    .kind_of(id)
                    .is_some_and(|kind| self.pack.kinds[kind].is_active())
                {
                    self.units.insert(id, Box::default());
                }
            }
            if self.world.leaving.is_empty() {
                return;
            }
            for id in std::mem::take(&mut self.world.leaving) {
                self.bury(host, id);
                buried.push(id);
            }
        }
    }

    fn bury(&mut self, host: &mut dyn Host, id: ActorId) {
        // End actions may need the unit's squad or position to take back what it granted.
        self.world.facts.set_gone(id, false);
        let cx = &mut Cx::new(&self.pack, &mut self.world, host, id);
        if let Some(unit) = self.units.get_mut(&id) {
            unit.end(cx, Ending::CutShort(ExitReason::Removed));
            unit.clear_queue(cx, &Reason::Removed);
            unit.stop_brain(cx, ExitReason::Removed);
        }
        cx.spill();
        self.world.leaving.retain(|&other| other != id);
        self.world.facts.set_gone(id, true);
        self.world.facts.leave_groups(id);
        self.world.emit(id, EventKind::Removed);
        host.removed(id);
    }

    fn forget(&mut self, buried: Vec<ActorId>) {
        if buried.iter().any(|id| self.units.contains_key(id)) {
            self.units.retain(|&id, _| self.world.facts.actor(id).is_some());
        }
        buried.into_iter().for_each(|id| self.world.forget(id));
    }

    /// Gives an order's tree the material that the task board found, or tells it that there is none.
    pub(crate) fn set_errand(&mut self, unit: ActorId, errand: Option<Errand>) {
        self.world.facts.set_errand(unit, errand);
    }

    pub(crate) fn has_given(&self, order: OrderId) -> bool {
        self.world.has_given(order)
    }

    /// Takes the actors that have come, or whose tags, attributes or items have changed.
    pub(crate) fn drain_stirred(&mut self) -> impl Iterator<Item = ActorId> + '_ {
        self.world.drain_stirred()
    }
}
