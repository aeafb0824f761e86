//! The state that all units share: actors, tags, groups, random numbers and the outbox.

use serde::{Deserialize, Serialize};

use super::eval::{Eval, Frame, Scratch, StockCache};
use super::facts::{Actor, Facts, InboxEvent};
use super::journal::Journal;
use super::rng::{SeededRng, TieBreaker};
use super::round::Round;
use super::senses::Noise;
use super::tags::{Grant, GrantSource};
use super::validate::{InvalidState, ensure, ensure_no_overflow};
use super::{
    ActorId, AttributeIndex, ChangeCause, CommandIndex, Event, EventKind, GroupKind, Host,
    KindIndex, Order, OrderChange, OrderId, Pack, Reason, TagIndex, Ticks, TreeEvent, Way, Whom,
};
use crate::model::limits;

#[derive(Clone, Debug)]
pub struct World {
    pub facts: Facts,
    pub rng: SeededRng,
    pub outbox: Vec<OrderRequest>,
    pub(super) orders_given: u64,
    pub actions_started: u64,
    pub events_sent: u64,
    /// Actors that were added, and that have no unit yet.
    pub pending_spawns: Vec<ActorId>,
    /// Actors that are gone, but whose orders have not been ended yet.
    pub pending_removals: Vec<ActorId>,
    pub(super) pending_tag_rules: Vec<ActorId>,
    /// Actors that were added or changed since the task board last asked.
    pub(super) changed_for_board: Vec<ActorId>,
    /// Actors that time alone can change. Most of a colony's objects are not among them.
    pub(super) ticking_actors: Vec<ActorId>,
    /// The noises that are still to be heard.
    pub noises: Vec<Noise>,
    pub events: Vec<Event>,
    pub scratch: Scratch,
    /// The unit whose turn it is. With `None`, changes come from the game.
    pub acting_unit: Option<ActorId>,
    pub round: Round,
    pub journal: Option<Box<Journal>>,
}

/// An order or a cancellation for some units. Requests from trees wait in the outbox.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OrderRequest {
    pub recipients: Vec<ActorId>,
    /// `None` cancels their current orders.
    pub order: Option<(Order, Way, Whom)>,
}

impl World {
    pub fn new(seed: u64) -> Self {
        Self {
            facts: Facts { tie_breaker: TieBreaker::new(seed), ..Facts::default() },
            rng: SeededRng::new(seed),
            outbox: Vec::new(),
            orders_given: 0,
            actions_started: 0,
            events_sent: 0,
            pending_spawns: Vec::new(),
            pending_removals: Vec::new(),
            pending_tag_rules: Vec::new(),
            changed_for_board: Vec::new(),
            ticking_actors: Vec::new(),
            noises: Vec::new(),
            events: Vec::new(),
            scratch: Scratch::default(),
            acting_unit: None,
            round: Round::default(),
            journal: None,
        }
    }

    pub fn emit(&mut self, actor: ActorId, kind: EventKind) {
        self.events.push(Event { tick: self.facts.now, actor, kind });
    }

    pub fn emit_order(
        &mut self,
        unit: ActorId,
        order: OrderId,
        command: CommandIndex,
        change: OrderChange,
    ) {
        self.emit(unit, EventKind::Order { order, command, change });
    }

    pub fn next_order_id(&mut self) -> OrderId {
        self.orders_given += 1;
        OrderId(self.orders_given)
    }

    pub fn validate(&self, pack: &Pack) -> Result<(), InvalidState> {
        ensure_no_overflow(&[self.orders_given, self.actions_started, self.events_sent])?;
        let is_between_ticks = self.pending_spawns.is_empty() && self.pending_removals.is_empty();
        ensure(is_between_ticks, "it is from within a tick")?;
        let actors = &self.facts.actors;
        let tombstones = actors.values().filter(|actor| actor.is_tombstone).count();
        ensure(tombstones == self.facts.tombstones, "the actors are miscounted")?;
        let is_a = |group: Option<ActorId>, kind: GroupKind| {
            group.and_then(|id| actors.get(&id)?.group.as_ref()).is_none_or(|it| it.kind == kind)
        };
        actors.values().try_for_each(|actor| {
            ensure(actor.is_gone == actor.is_tombstone, "an actor is half removed")?;
            ensure(actor.kind.is_none_or(|kind| pack.kinds.contains(kind)), "a kind is unknown")?;
            let mut tags = actor.tags.grants.iter().map(|grant| grant.tag);
            ensure(tags.all(|tag| pack.tags.contains(tag)), "a tag is unknown")?;
            let is_sorted = actor.memories.is_sorted_by(|a, b| a.other < b.other);
            ensure(is_sorted, "memories are out of order")?;
            let fits = is_a(actor.squad, GroupKind::Squad) && is_a(actor.team, GroupKind::Team);
            ensure(fits, "a squad and a team are mixed up")
        })
    }

    /// Adds an actor, and returns whether the id was free.
    pub fn add_actor(&mut self, pack: &Pack, id: ActorId, kind: Option<KindIndex>) -> bool {
        match self.facts.actors.get(&id) {
            Some(actor) if !actor.is_tombstone => return false,
            Some(_) => {
                self.facts.tombstones -= 1;
                self.ticking_actors.retain(|&other| other != id);
            }
            None => {}
        }
        let kind = kind.filter(|&kind| pack.kinds.get(kind).is_some());
        let mut actor = Actor { kind, ..Actor::default() };
        for &tag in kind.iter().flat_map(|&kind| &pack.kinds[kind].tags) {
            actor.tags.grant(pack, Grant { tag, source: GrantSource::Kind });
        }
        let position = self.facts.actors.insert(id, actor);
        self.scratch.indexes.note_new_actor(id, position);
        self.pending_spawns.push(id);
        self.schedule_tick(id);
        self.mark_changed(id);
        true
    }

    pub fn remove_actor(&mut self, id: ActorId) {
        if let Some(actor) = self.facts.actor_mut(id) {
            actor.is_gone = true;
            self.pending_removals.push(id);
            if self.round.is_running && self.acting_unit == Some(id) {
                self.round.self_removed.push(id);
            }
        }
    }

    /// Replaces an actor whose orders have been ended by a tombstone.
    pub fn make_tombstone(&mut self, id: ActorId) {
        if let Some(actor) = self.facts.actors.get_mut(&id) {
            *actor = Actor { is_gone: true, is_tombstone: true, ..Actor::default() };
            self.facts.tombstones += 1;
            self.facts.reserved_places.swap_remove(&id);
        }
        if self.facts.tombstones > self.facts.actor_count() / 4 {
            self.drop_tombstones();
        }
    }

    fn drop_tombstones(&mut self) {
        self.facts.actors.retain(|_, actor| !actor.is_tombstone);
        self.changed_for_board.retain(|id| self.facts.actors.contains_key(id));
        self.ticking_actors.retain(|id| self.facts.actors.contains_key(id));
        self.facts.tombstones = 0;
        self.scratch.indexes.clear();
    }

    pub fn add_tag(&mut self, pack: &Pack, id: ActorId, tag: TagIndex, span: Option<Ticks>) {
        // A unit sees another's grant only from the next tick, so a one-tick grant must last two.
        let span = span
            .map(|it| if it == Ticks(1) && self.is_other_unit(pack, id) { Ticks(2) } else { it });
        let source =
            span.map_or(GrantSource::Plain, |span| GrantSource::Until(self.facts.now + span));
        self.grant(pack, id, Grant { tag, source });
    }

    pub fn grant(&mut self, pack: &Pack, id: ActorId, grant: Grant) {
        self.before_tag_change(pack, id, grant.tag);
        if let (Some(actor), Some(_)) = (self.facts.actor_mut(id), pack.tags.get(grant.tag)) {
            let had = actor.tags.has(grant.tag);
            actor.tags.grant(pack, grant);
            self.note_tag(pack, (id, grant.tag), had, None);
            self.mark_changed(id);
            self.schedule_tick(id);
        }
    }

    pub fn remove_tag(&mut self, pack: &Pack, id: ActorId, tag: TagIndex) {
        self.before_tag_change(pack, id, tag);
        if self.facts.actor_mut(id).is_some_and(|actor| actor.tags.remove_one(pack, tag)) {
            self.note_tag(pack, (id, tag), true, None);
            self.mark_changed(id);
        }
    }

    pub fn revoke(&mut self, pack: &Pack, id: ActorId, source: GrantSource) {
        let ends = |grant: &Grant| grant.source == source;
        let held = self.facts.actor(id).and_then(|it| it.tags.grants.iter().copied().find(ends));
        if let Some(grant) = held {
            self.before_tag_change(pack, id, grant.tag);
            self.facts.actors[&id].tags.revoke(pack, ends);
            self.note_tag(pack, (id, grant.tag), true, None);
            self.mark_changed(id);
        }
    }

    /// Returns whether the actor takes turns, and another unit is acting now.
    fn is_other_unit(&self, pack: &Pack, id: ActorId) -> bool {
        self.acting_unit.is_some_and(|acting| acting != id)
            && self.facts.kind_of(id).is_some_and(|kind| pack.kinds[kind].takes_turns())
            && !self.pending_spawns.contains(&id)
    }

    fn before_tag_change(&mut self, pack: &Pack, id: ActorId, tag: TagIndex) {
        let is_deferred = self.is_other_unit(pack, id);
        for &ancestor in pack.tags.get(tag).into_iter().flat_map(|tag| &tag.lineage) {
            self.scratch.indexes.note_tag_change(id, ancestor);
            if is_deferred {
                let had = self.facts.has_tag(id, ancestor);
                self.facts.snapshot.record_tag(id, ancestor, had);
            } else {
                self.facts.snapshot.forget_tag(id, ancestor);
            }
        }
    }

    /// Stores an action's change of an attribute in the host, and updates the snapshot.
    pub fn write_attribute(
        &mut self,
        pack: &Pack,
        host: &mut dyn Host,
        (id, attribute): (ActorId, AttributeIndex),
        [old, new]: [f64; 2],
        cause: Option<ChangeCause>,
    ) {
        self.note_attribute(pack, (id, attribute), [old, new], cause);
        if self.is_other_unit(pack, id) {
            self.facts.snapshot.record_attribute(id, attribute, old);
        } else if !self.facts.snapshot.is_empty() {
            self.facts.snapshot.shift_attribute(id, attribute, new - old);
        }
        host.set_attribute(id, attribute, new);
        self.mark_changed(id);
    }

    /// Makes `next_tick` process an actor, until nothing about it depends on time.
    pub fn schedule_tick(&mut self, id: ActorId) {
        if self.facts.actor_mut(id).is_some_and(|it| !std::mem::replace(&mut it.needs_tick, true)) {
            self.ticking_actors.push(id);
        }
    }

    pub fn mark_changed(&mut self, id: ActorId) {
        if let Some(actor) = self.facts.actor_mut(id) {
            actor.flag_for_board(id, &mut self.changed_for_board);
        }
        if self.pending_tag_rules.last() != Some(&id) {
            self.pending_tag_rules.push(id);
        }
    }

    #[inline]
    pub fn apply_tag_rules(&mut self, pack: &Pack, host: &dyn Host) {
        if !self.pending_tag_rules.is_empty() {
            self.run_tag_rules(pack, host);
        }
    }

    pub fn is_up_to_date(&self) -> bool {
        self.pending_tag_rules.is_empty()
            && self.pending_spawns.is_empty()
            && self.pending_removals.is_empty()
    }

    fn run_tag_rules(&mut self, pack: &Pack, host: &dyn Host) {
        // Rules get their own fuel, so that a stalled order leaves no tag stale.
        let fuel = self.scratch.fuel;
        let (frame, mut stocks) = (Frame::default(), StockCache::default());
        for index in 0..self.pending_tag_rules.len() {
            let id = self.pending_tag_rules[index];
            let Some(kind) = self.facts.kind_of(id) else { continue };
            self.scratch.refuel(pack);
            for (rule, (tag, when)) in pack.kinds[kind].tag_rules.iter().enumerate() {
                let eval = self.eval(pack, host, Some(id), &frame).without_snapshot();
                let holds = eval.with_stocks(&stocks).holds(when);
                let Some(actor) = self.facts.actor(id) else { break };
                let grant = Grant { tag: *tag, source: GrantSource::Rule(rule) };
                // Test the bit first: a runaway loop piles up grants, and runs the rules each time.
                if holds == (actor.tags.has(*tag) && actor.tags.grants.contains(&grant)) {
                    continue;
                }
                self.before_tag_change(pack, id, *tag);
                if pack.kinds[kind].is_worker || host.stack(id).is_some() {
                    stocks = StockCache::default();
                }
                let actor = &mut self.facts.actors[&id];
                actor.flag_for_board(id, &mut self.changed_for_board);
                let had = actor.tags.has(*tag);
                if holds {
                    actor.tags.grant(pack, grant);
                } else {
                    actor.tags.revoke(pack, |held| *held == grant);
                }
                self.note_tag(pack, (id, *tag), had, Some(ChangeCause::Rule(rule)));
            }
        }
        self.pending_tag_rules.clear();
        self.scratch.fuel = fuel;
    }

    #[inline]
    pub fn eval<'a>(
        &'a mut self,
        pack: &'a Pack,
        host: &'a dyn Host,
        unit: Option<ActorId>,
        frame: &'a Frame,
    ) -> Eval<'a> {
        Eval::new(pack, &self.facts, host, &mut self.scratch, unit, frame).with_rng(&mut self.rng)
    }

    pub fn send_event(&mut self, to: ActorId, event: TreeEvent) {
        if self.round.is_running && self.acting_unit != Some(to) {
            return self.round.deferred_events.push((to, event));
        }
        let sent_tick = self.facts.now;
        let Some(actor) = self.facts.actor_mut(to) else { return };
        if actor.inbox.len() < limits::WAITING_EVENTS {
            self.events_sent += 1;
            actor.inbox.push(InboxEvent { serial: self.events_sent, sent_tick, event });
            self.schedule_tick(to);
        }
    }

    pub fn post_order(&mut self, mut recipients: Vec<ActorId>, order: Order, way: Way, whom: Whom) {
        recipients.retain(|&unit| {
            let has_room = self.reserve_outbox_slot(unit);
            if !has_room {
                let id = self.next_order_id();
                self.emit_order(unit, id, order.command, OrderChange::Rejected(Reason::QueueFull));
            }
            has_room
        });
        if !recipients.is_empty() {
            self.outbox.push(OrderRequest { recipients, order: Some((order, way, whom)) });
        }
    }

    pub fn post_cancel(&mut self, mut recipients: Vec<ActorId>) {
        recipients.retain(|&unit| self.reserve_outbox_slot(unit));
        if !recipients.is_empty() {
            self.outbox.push(OrderRequest { recipients, order: None });
        }
    }

    pub fn take_requests(&mut self) -> Vec<OrderRequest> {
        for &unit in self.outbox.iter().flat_map(|request| &request.recipients) {
            if let Some(actor) = self.facts.actor_mut(unit) {
                actor.pending_requests = 0;
            }
        }
        std::mem::take(&mut self.outbox)
    }

    fn reserve_outbox_slot(&mut self, unit: ActorId) -> bool {
        let Some(actor) = self.facts.actor_mut(unit) else { return true };
        let has_room = actor.pending_requests < limits::QUEUED_ORDERS;
        actor.pending_requests += usize::from(has_room);
        has_room
    }

    /// Advances one tick: timed tags, cooldowns and old events expire, and attributes drift.
    pub fn next_tick(&mut self, pack: &Pack, host: &mut dyn Host) {
        let mut drifting = self.scratch.take_list();
        let mut expired_tags: Vec<(ActorId, TagIndex)> = Vec::new();
        let ended = self.facts.now;
        let now = ended + Ticks(1);
        self.facts.now = now;
        self.facts.snapshot.clear();
        self.ticking_actors.retain(|&id| {
            let Some(actor) = self.facts.actor_mut(id) else { return false };
            // An event stays through the tick after it was sent, for trees that had already run.
            actor.inbox.retain(|entry| entry.sent_tick >= ended);
            actor.cooldowns.retain(|cooldown| cooldown.deadline.tick >= now);
            let is_due =
                |grant: &Grant| matches!(grant.source, GrantSource::Until(end) if end <= now);
            if self.journal.is_some() {
                expired_tags.extend(
                    actor.tags.grants.iter().filter(|it| is_due(it)).map(|it| (id, it.tag)),
                );
            }
            let expired = actor.tags.revoke(pack, is_due);
            if expired {
                actor.flag_for_board(id, &mut self.changed_for_board);
            }
            let kind = actor.kind.map(|kind| &pack.kinds[kind]);
            let is_polled = kind.is_some_and(|kind| kind.has_polled_rules);
            let drifts = kind.is_some_and(|kind| !kind.drifts.is_empty());
            if expired || is_polled {
                self.pending_tag_rules.push(id);
            }
            if drifts {
                drifting.push(id);
            }
            let is_timed = |grant: &Grant| matches!(grant.source, GrantSource::Until(_));
            actor.needs_tick = is_polled
                || drifts
                || kind.is_some_and(|kind| !kind.attribute_rules.is_empty())
                || !actor.inbox.is_empty()
                || !actor.cooldowns.is_empty()
                || actor.tags.grants.iter().any(is_timed);
            actor.needs_tick
        });
        expired_tags.sort_unstable();
        expired_tags.dedup();
        for expired in expired_tags {
            self.note_tag(pack, expired, true, Some(ChangeCause::Expiry));
        }
        for &id in &drifting {
            self.drift(pack, host, id);
        }
        self.close_ended_drifts();
        self.scratch.return_list(drifting);
    }

    fn drift(&mut self, pack: &Pack, host: &mut dyn Host, id: ActorId) {
        if host.is_disabled(id) {
            return;
        }
        let frame = Frame::default();
        self.scratch.refuel(pack);
        for drift in self.facts.kind_of(id).iter().flat_map(|&kind| &pack.kinds[kind].drifts) {
            let mut eval = self.eval(pack, host, Some(id), &frame);
            let Some(old) = eval.attribute(id, drift.attribute) else { continue };
            // The limit stops the drift, but does not pull back a value that is already past it.
            let new = match drift.per_tick {
                ..0.0 => (old + drift.per_tick).max(drift.limit.min(old)),
                _ => (old + drift.per_tick).min(drift.limit.max(old)),
            };
            if new != old && eval.holds(&drift.when) {
                host.set_attribute(id, drift.attribute, new);
                self.note_drift((id, drift.attribute), [old, new], drift.per_tick);
                // Its tag rules must run, but the board need not review it in each tick.
                self.pending_tag_rules.push(id);
            }
        }
    }
}
