//! The runtime: one value that owns every queue, tree, tag and timer.

use std::sync::Arc;

use super::held_order::HeldOrder;
use super::journal::Doer;
use super::round::Phase;
use super::run::{Ending, RunContext};
use super::unit::Unit;
use super::world::World;
use super::{
    ActorId, ActorMap, Event, EventKind, ExitReason, Host, KindIndex, Order, OrderId, Pack, Reason,
    ReservedItems, TagIndex, Text, Ticks, TreeEvent, Way,
};
use crate::recording::RecorderSlot;
use crate::recording::call::Call;

/// Runs a [`Pack`] against a [`Host`].
///
/// The same pack, seed and calls give the same events on every platform.
#[derive(Clone, Debug)]
pub struct Runtime {
    pub(super) pack: Arc<Pack>,
    pub(super) world: World,
    /// Each actor that takes orders or has a brain has an entry, in the order of adding. The units
    /// are boxed because a removal shifts all later entries.
    pub(super) units: ActorMap<Box<Unit>>,
    pub(crate) recorder: RecorderSlot,
}

impl Runtime {
    /// Creates a runtime with no actors, at tick 0.
    pub fn new(pack: impl Into<Arc<Pack>>, seed: u64) -> Self {
        let (units, recorder) = Default::default();
        Self { pack: pack.into(), world: World::new(seed), units, recorder }
    }

    /// Adds an actor that the host already has, with its kind's tags. Returns `false`, and
    /// changes nothing, if the id is taken.
    pub fn add_actor(
        &mut self,
        host: &mut dyn Host,
        actor: ActorId,
        kind: Option<KindIndex>,
    ) -> bool {
        if self.is_recorded() {
            let call = Call::AddActor(actor, kind);
            return self.recorded(host, call, |this, host| this.add_actor(host, actor, kind));
        }
        let is_new = self.world.add_actor(&self.pack, actor, kind);
        self.apply_pending_changes(host);
        is_new
    }

    /// Ends an actor's orders and stops its actions, then calls [`Host::removed`].
    pub fn remove_actor(&mut self, host: &mut dyn Host, actor: ActorId) {
        if self.is_recorded() {
            return self.run_recorded(host, Call::RemoveActor(actor));
        }
        self.world.remove_actor(actor);
        self.apply_pending_changes(host);
    }

    /// Grants a tag, for a time or until it is removed. Grants are counted.
    pub fn add_tag(
        &mut self,
        host: &mut dyn Host,
        actor: ActorId,
        tag: TagIndex,
        span: Option<Ticks>,
    ) {
        if self.is_recorded() {
            return self.run_recorded(host, Call::AddTag(actor, tag, span));
        }
        self.world.set_doer(Doer::Outside);
        self.world.add_tag(&self.pack, actor, tag, span);
        self.apply_pending_changes(host);
    }

    /// Removes one grant of exactly this tag.
    pub fn remove_tag(&mut self, host: &mut dyn Host, actor: ActorId, tag: TagIndex) {
        if self.is_recorded() {
            return self.run_recorded(host, Call::RemoveTag(actor, tag));
        }
        self.world.set_doer(Doer::Outside);
        self.world.remove_tag(&self.pack, actor, tag);
        self.apply_pending_changes(host);
    }

    /// Runs the actor's tag rules. Call it after changing one of its attributes.
    pub fn actor_changed(&mut self, host: &mut dyn Host, actor: ActorId) {
        if self.is_recorded() {
            return self.run_recorded(host, Call::ActorChanged(actor));
        }
        self.world.facts.snapshot.forget_attributes(actor);
        self.world.mark_changed(actor);
        self.apply_pending_changes(host);
    }

    /// Sends an event to an actor's state trees.
    pub fn send_event(&mut self, to: ActorId, event: TreeEvent) {
        self.note_call(|| Call::SendEvent(to, event));
        self.world.send_event(to, event);
    }

    /// Sets the route of the map that `walk_route` walks for this unit, unless it names another.
    pub fn set_route(&mut self, unit: ActorId, route: Option<&str>) {
        self.note_call(|| Call::SetRoute(unit, route.map(str::to_owned)));
        if let Some(actor) = self.world.facts.actor_mut(unit) {
            actor.itinerary.get_or_insert_default().own_route = route.map(|it| Text::new("", it));
        }
    }

    /// Gives an order to one unit immediately. The result is reported through events.
    pub fn give(&mut self, host: &mut dyn Host, unit: ActorId, order: Order, way: Way) -> OrderId {
        if self.is_recorded() {
            let call = Call::Give(unit, order.clone(), way);
            return self.recorded(host, call, |this, host| this.give(host, unit, order, way));
        }
        let id = self.world.next_order_id();
        self.with_unit(host, unit, |unit, cx| unit.give(cx, HeldOrder::new(id, order), way));
        id
    }

    /// Cancels a unit's current order, unless it is uncancellable. The next queued order starts.
    pub fn cancel(&mut self, host: &mut dyn Host, unit: ActorId) {
        if self.is_recorded() {
            return self.run_recorded(host, Call::Cancel(unit));
        }
        self.with_unit(host, unit, Unit::cancel);
    }

    /// Like [`Self::cancel`], but an order whose `succeeds_when` holds succeeds.
    pub(crate) fn finish_or_cancel(&mut self, host: &mut dyn Host, unit: ActorId) {
        self.with_unit(host, unit, Unit::finish_or_cancel);
    }

    /// Drops every order that waits in a unit's queue.
    pub fn clear_queue(&mut self, host: &mut dyn Host, unit: ActorId) {
        if self.is_recorded() {
            return self.run_recorded(host, Call::ClearQueue(unit));
        }
        self.with_unit(host, unit, |unit, cx| unit.clear_queue(cx, &Reason::Cleared));
    }

    /// Drops one order from a unit's queue.
    pub fn remove_queued(&mut self, host: &mut dyn Host, unit: ActorId, order: OrderId) {
        if self.is_recorded() {
            return self.run_recorded(host, Call::RemoveQueued(unit, order));
        }
        self.with_unit(host, unit, |unit, cx| unit.remove_queued(cx, |held| held.id == order));
    }

    /// Moves a queued order to `position` in its queue, or to the end if that is past it.
    pub fn move_queued(&mut self, unit: ActorId, order: OrderId, position: usize) {
        self.note_call(|| Call::MoveQueued(unit, order, position.try_into().unwrap_or(u32::MAX)));
        let Some(queue) = self.units.get_mut(&unit).map(|unit| &mut unit.queue) else { return };
        let from = queue.iter().position(|held| held.id == order);
        if let Some(held) = from.and_then(|from| queue.remove(from)) {
            queue.insert(position.min(queue.len()), held);
        }
    }

    /// Runs one whole tick: [`Self::decide`], [`Self::act`], then [`Self::next_tick`]. It does
    /// nothing while an attached editor has [paused](Self::is_paused) the game.
    pub fn tick(&mut self, host: &mut dyn Host) {
        if !self.serve_editor(host) {
            return;
        }
        self.decide(host);
        self.act(host);
        self.next_tick(host);
    }

    /// Runs the first part of a tick: attribute rules apply, actors look and listen, brains run, and
    /// then the orders in the outbox are delivered.
    pub fn decide(&mut self, host: &mut dyn Host) {
        if self.is_recorded() {
            return self.run_recorded(host, Call::Decide);
        }
        if self.pack.most_attribute_rules > 0 {
            self.world.apply_all_attribute_rules(&self.pack, host);
        }
        self.sense(host);
        self.think_round(host);
        // Orders that are posted during delivery wait for the next tick.
        let requests = self.world.take_requests();
        if !requests.is_empty() {
            self.dispatch_requests(host, &requests);
        }
    }

    /// Runs the second part of a tick, in which each unit's order runs, and then bodies move.
    ///
    /// The seed decides the order of the turns. A unit sees the changes that others made to it only
    /// after all have had their turn, so two units can kill each other in the same tick.
    pub fn act(&mut self, host: &mut dyn Host) {
        if self.is_recorded() {
            return self.run_recorded(host, Call::Act);
        }
        self.run_unit_round(host, Phase::Act, |_, _| Some(0), Unit::act);
        self.world.facts.snapshot.clear();
        self.move_bodies(host);
    }

    /// Runs the last part of a tick: time advances, timed tags expire, and attributes drift.
    pub fn next_tick(&mut self, host: &mut dyn Host) {
        if self.is_recorded() {
            return self.run_recorded(host, Call::NextTick);
        }
        self.world.next_tick(&self.pack, host);
        self.apply_pending_changes(host);
    }

    /// Takes the events since the last call, oldest first. They pile up until they are taken.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> + '_ {
        if !self.world.events.is_empty() {
            self.note_call(|| Call::DrainEvents);
        }
        self.world.events.drain(..)
    }

    /// Drains the events for a reader that needs the runtime too.
    pub(crate) fn consume_events(&mut self, mut read: impl FnMut(&Self, Event)) {
        let mut events = std::mem::take(&mut self.world.events);
        events.drain(..).for_each(|event| read(self, event));
        self.world.events = events;
    }

    /// Returns a hash of the runtime's whole state, for lockstep peers to compare.
    pub fn state_hash(&self) -> u64 {
        super::hash::hash_of(&self.hashable_state())
    }

    /// Returns counts that follow from all that has happened, for a recording's digest.
    pub(crate) fn progress_counts(&self) -> [u64; 5] {
        let World { orders_given, actions_started, events_sent, ref rng, .. } = self.world;
        let (actors, next_random) = (self.world.facts.actor_count(), rng.clone().next_f64());
        [orders_given, actions_started, events_sent, actors as u64, next_random.to_bits()]
    }

    pub(super) fn with_unit(
        &mut self,
        host: &mut dyn Host,
        id: ActorId,
        work: impl FnOnce(&mut Unit, &mut RunContext<'_>),
    ) {
        // An order that starts now copies attributes into its parameters.
        self.world.apply_attribute_rules(&self.pack, host, &[id]);
        self.run_on_unit(host, id, work);
        self.apply_pending_changes(host);
        self.world.acting_unit = None;
    }

    /// Runs `work` on a unit. Any other actor gets a temporary empty unit, which rejects orders.
    #[inline]
    pub(super) fn run_on_unit(
        &mut self,
        host: &mut dyn Host,
        id: ActorId,
        work: impl FnOnce(&mut Unit, &mut RunContext<'_>),
    ) {
        self.world.acting_unit = Some(id);
        self.world.scratch.chosen_place = None;
        let cx = &mut RunContext::new(&self.pack, &mut self.world, host, id);
        match self.units.get_mut(&id) {
            Some(unit) => work(unit, cx),
            None => work(&mut Unit::default(), cx),
        }
        if std::mem::take(&mut self.world.scratch.has_site_change) {
            self.index_sites(id);
        }
        if let Some((unit, at)) = self.world.scratch.chosen_place.take().filter(|it| it.0 == id) {
            self.world.facts.reserved_places.insert(unit, (at, self.world.facts.now));
        }
    }

    pub(super) fn apply_pending_changes(&mut self, host: &mut dyn Host) {
        let mut removed = Vec::new();
        loop {
            self.world.apply_tag_rules(&self.pack, host);
            let mut spawns = std::mem::take(&mut self.world.pending_spawns);
            self.world.apply_attribute_rules(&self.pack, host, &spawns);
            for id in spawns.drain(..) {
                let kind = self.world.facts.kind_of(id);
                if kind.is_some_and(|kind| self.pack.kinds[kind].takes_turns()) {
                    self.units.insert(id, Box::default());
                }
            }
            self.world.pending_spawns = spawns;
            if self.world.pending_removals.is_empty() {
                return self.purge_removed(removed);
            }
            for id in std::mem::take(&mut self.world.pending_removals) {
                if self.world.round.is_running && self.units.contains_key(&id) {
                    self.world.round.removed_units.push(id);
                } else {
                    self.finish_removal(host, id);
                    removed.push(id);
                }
            }
        }
    }

    fn finish_removal(&mut self, host: &mut dyn Host, id: ActorId) {
        // End actions may need the unit's squad or position to revoke what it granted.
        self.world.facts.set_gone(id, false);
        let cx = &mut RunContext::new(&self.pack, &mut self.world, host, id);
        if let Some(unit) = self.units.get_mut(&id) {
            unit.end(cx, Ending::Aborted(ExitReason::Removed));
            unit.clear_queue(cx, &Reason::Removed);
            unit.stop_brain(cx, ExitReason::Removed);
        }
        cx.drop_contents();
        self.world.scratch.has_site_change = false;
        self.world.facts.placements.remove(&id);
        self.world.pending_removals.retain(|&other| other != id);
        self.world.facts.set_gone(id, true);
        if self.world.facts.actors.get(&id).is_some_and(|it| it.team == Some(id)) {
            self.world.scratch.indexes.clear();
        }
        self.world.facts.leave_groups(id);
        self.world.emit(id, EventKind::Removed);
        host.removed(id);
    }

    fn purge_removed(&mut self, removed: Vec<ActorId>) {
        if removed.iter().any(|id| self.units.contains_key(id)) {
            self.units.retain(|&id, _| self.world.facts.actor(id).is_some());
        }
        for id in removed {
            self.world.make_tombstone(id);
        }
    }

    /// Passes the items that the task board reserved to the unit's order. `None` means none exist.
    pub(crate) fn set_reserved_items(&mut self, unit: ActorId, reserved: Option<ReservedItems>) {
        self.world.facts.set_reserved_items(unit, reserved);
    }

    pub(crate) fn reserved_items(&self, unit: ActorId) -> Option<ReservedItems> {
        self.world.facts.reserved_items(unit)
    }

    /// Adds the unit's reserved material to its load, without checking the distance.
    pub(crate) fn pick_up_material(&mut self, host: &mut dyn Host, unit: ActorId) {
        if let Some(material) = self.reserved_items(unit).and_then(|reserved| reserved.material) {
            self.with_unit(host, unit, |_, cx| _ = cx.pick_up(material, None, f64::INFINITY));
        }
    }

    #[doc(hidden)]
    pub fn set_forbidden(&mut self, actor: ActorId, is_forbidden: bool) {
        if let Some(actor) = self.world.facts.actor_mut(actor) {
            actor.is_forbidden = is_forbidden;
        }
    }

    pub(crate) fn is_known_order(&self, order: OrderId) -> bool {
        order.0 <= self.world.orders_given
    }

    /// Takes the actors that were added, or whose tags, attributes or items have changed.
    pub(crate) fn drain_changed_actors(&mut self) -> impl Iterator<Item = ActorId> + '_ {
        let World { changed_for_board, facts, .. } = &mut self.world;
        changed_for_board.drain(..).filter(|&id| {
            facts.actor_mut(id).map(|actor| actor.is_changed_for_board = false).is_some()
        })
    }
}
