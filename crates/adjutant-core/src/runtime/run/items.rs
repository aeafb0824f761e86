//! This module moves, splits and consumes stacks of items. The host only stores counts and holders,
//! so this code alone must conserve items.

use super::RunContext;
use crate::model::{Extent, Location, limits};
use crate::runtime::decision::Failure;
use crate::runtime::facts::Actor;
use crate::runtime::index::Idx;
use crate::runtime::tags::{Grant, GrantSource};
use crate::runtime::{ActorId, AttributeIndex, EventKind, KindIndex, Stack, TagIndex};

impl RunContext<'_> {
    /// Spawns actors of these kinds, or that many items in stacks: either all or none.
    /// `before_arrival` runs once success is certain. Returns the last actor.
    pub(super) fn spawn(
        &mut self,
        kinds: &[(KindIndex, u32)],
        at: Location,
        group: Option<ActorId>,
        before_arrival: impl FnOnce(&mut Self),
    ) -> Option<Option<ActorId>> {
        let needed = kinds.iter().map(|&(kind, count)| {
            count.div_ceil(self.pack.kinds[kind].stack_limit.unwrap_or(1).max(1)) as usize
        });
        if needed.fold(self.world.facts.actor_count(), usize::saturating_add) > limits::ACTORS {
            return self.ok_or_record(Err(Failure::NoRoom));
        }
        let mut made = Vec::<(ActorId, Option<u32>)>::new();
        let earlier_spawns = self.world.pending_spawns.len();
        for &(kind, mut count) in kinds {
            while count > 0 {
                let Some(actor) = self.create_actor(kind, at) else {
                    // No event has reported these actors yet.
                    self.world.pending_spawns.truncate(earlier_spawns);
                    for (actor, _) in made {
                        self.world.make_tombstone(actor);
                        self.host.removed(actor);
                    }
                    return self.ok_or_record(Err(Failure::NoRoom));
                };
                let size = self.pack.kinds[kind].stack_limit.map(|most| most.min(count));
                made.push((actor, size));
                count -= size.unwrap_or(1);
            }
        }
        before_arrival(self);
        for &(actor, size) in &made {
            match (size, group) {
                (Some(size), _) => self.host.set_stack(actor, Stack::new(size, None)),
                (None, Some(group)) => {
                    self.world.facts.join(actor, group);
                    self.world.scratch.indexes.note_arrival(actor);
                    self.world.scratch.indexes.note_arrival(group);
                }
                (None, None) => {}
            }
            self.world.emit(actor, EventKind::Spawned);
        }
        Some(made.last().map(|&(actor, _)| actor))
    }

    /// Picks up items. Carried items of the same kind are kept, and all others are put down.
    pub fn pick_up(&mut self, from: ActorId, count: Option<u32>, reach: f64) -> Option<()> {
        let unit = self.unit;
        let whole = self.ok_or_record(self.stack(from).ok_or(Failure::TooFewItems))?;
        self.require(self.is_within_reach(from, reach), Failure::OutOfReach)?;
        let reserved = self.world.facts.reserved_items(unit).filter(|it| it.material == Some(from));
        // A claim carries only what it reserved, and a unit at capacity swaps its load.
        let adds = reserved.is_none_or(|reserved| reserved.in_hand > 0)
            && total_count(&self.contents(unit)) < self.capacity(unit);
        let kind = self.world.facts.kind_of(from).filter(|_| adds);
        let is_kept = |&(held, _): &(_, _)| held != from && self.world.facts.kind_of(held) == kind;
        let (kept, others): (Vec<_>, Vec<_>) = self.contents(unit).into_iter().partition(is_kept);
        let wanted = count.or(reserved.map(|reserved| reserved.count)).unwrap_or(u32::MAX);
        let count =
            wanted.min(whole.count).min(self.capacity(unit).saturating_sub(total_count(&kept)));
        self.require(count > 0 && from != unit, Failure::NoRoom)?;

        let taken = if count < whole.count { self.split(from, whole, count)? } else { from };
        for (other, _) in others.into_iter().filter(|&(other, _)| other != taken) {
            self.put_stack(other, None);
        }
        let stack = self.merge(taken, count, Some(unit));
        if let Some(Actor { current_order: Some(order), .. }) = self.world.facts.actor_mut(unit) {
            order.has_picked_up = true;
            let reserved = reserved.map(|reserved| reserved.after_pick_up(stack, count));
            order.reserved_items = reserved.or(order.reserved_items);
        }
        self.world.emit(unit, EventKind::PickedUp { stack, from, count });
        Some(())
    }

    /// Puts down what a worker picked up for an order that it will not finish.
    pub fn abandon_load(&mut self) {
        let has_load = self.world.facts.actor(self.unit).is_some_and(|actor| {
            actor.current_order.is_some_and(|order| order.has_picked_up)
                && actor.kind.is_some_and(|kind| self.pack.kinds[kind].is_worker)
        });
        if has_load {
            self.put_down(None, 0.0);
        }
    }

    pub(super) fn put_down(&mut self, into: Option<ActorId>, reach: f64) -> Option<()> {
        let load = self.contents(self.unit);
        if let Some(holder) = into {
            let total = total_count(&load).saturating_add(total_count(&self.contents(holder)));
            let can_hold = holder != self.unit && self.stack(holder).is_none();
            self.require(self.is_within_reach(holder, reach), Failure::OutOfReach)?;
            self.require(can_hold && total <= self.capacity(holder), Failure::NoRoom)?;
        }
        for (stack, _) in load {
            self.put_stack(stack, into);
        }
        Some(())
    }

    pub(super) fn use_up(
        &mut self,
        from: ActorId,
        tag: Option<TagIndex>,
        count: Option<u32>,
    ) -> Option<()> {
        self.world.facts.actor(from)?;
        let mut stacks = self.contents(from);
        stacks.extend(self.stack(from).map(|stack| (from, stack)));
        stacks.retain(|&(stack, _)| tag.is_none_or(|tag| self.world.facts.has_tag(stack, tag)));
        let mut left = count.unwrap_or(total_count(&stacks));
        self.require(left <= total_count(&stacks), Failure::TooFewItems)?;
        for (stack, held) in stacks {
            let count = held.count.min(left);
            if count > 0 {
                left -= count;
                self.world.emit(self.unit, EventKind::UsedUp { stack, count });
                self.move_stack(stack, Stack::new(held.count - count, held.holder));
            }
        }
        Some(())
    }

    pub fn drop_contents(&mut self) {
        if let Some(holder) = self.host.stack(self.unit).and_then(|stack| stack.holder) {
            self.world.mark_changed(holder);
        }
        for (stack, _) in self.contents(self.unit) {
            self.put_stack(stack, None);
        }
    }

    /// In a holder, a stack merges with like ones. On the ground it keeps its id and its tasks.
    fn put_stack(&mut self, stack: ActorId, into: Option<ActorId>) {
        let Some(Stack { count, .. }) = self.stack(stack) else { return };
        self.world.emit(self.unit, EventKind::PutDown { stack, into, count });
        self.merge(stack, count, into);
    }

    /// Moves a stack of `count` items. Returns the stack that the last of them end up in.
    fn merge(&mut self, stack: ActorId, count: u32, into: Option<ActorId>) -> ActorId {
        let kind = self.world.facts.kind_of(stack);
        let most = kind.and_then(|kind| self.pack.kinds[kind].stack_limit).unwrap_or(1);
        let (mut left, mut last) = (count, stack);
        for (other, held) in into.map_or(Vec::new(), |holder| self.contents(holder)) {
            let added = most.saturating_sub(held.count).min(left);
            if added > 0 && other != stack && self.are_alike(stack, other) {
                self.move_stack(other, Stack::new(held.count + added, into));
                left -= added;
                last = other;
            }
        }
        self.move_stack(stack, Stack::new(left, into));
        if left > 0 { stack } else { last }
    }

    /// Takes `count` items from a stack into a new one, with the same tags and attributes.
    fn split(&mut self, from: ActorId, whole: Stack, count: u32) -> Option<ActorId> {
        let part = self.create_actor(self.world.facts.kind_of(from)?, self.host.position(from)?)?;
        self.world.emit(part, EventKind::Spawned);
        let grants = self.world.facts.actor(from)?.tags.grants.iter().copied();
        let is_own =
            |grant: &Grant| matches!(grant.source, GrantSource::Plain | GrantSource::Until(_));
        for grant in grants.filter(is_own).collect::<Vec<_>>() {
            self.world.grant(self.pack, part, grant);
        }
        for attribute in (0..self.pack.attributes.len()).map(AttributeIndex::new) {
            if let Some(value) = self.host.attribute(from, attribute) {
                self.host.set_attribute(part, attribute, value);
            }
        }
        self.move_stack(from, Stack::new(whole.count - count, whole.holder));
        Some(part)
    }

    fn create_actor(&mut self, kind: KindIndex, at: Location) -> Option<ActorId> {
        self.world.scratch.use_fuel()?;
        (self.world.facts.actor_count() < limits::ACTORS).then_some(())?;
        if self.pack.kinds[kind].blocks {
            self.vacate_own_site(kind, at);
        }
        let actor = self.host.spawn(self.pack, kind, at)?;
        self.world.add_actor(self.pack, actor, Some(kind)).then_some(actor)
    }

    /// Stores a stack's new count and holder. An empty stack is removed.
    fn move_stack(&mut self, actor: ActorId, stack: Stack) {
        let old_holder = self.host.stack(actor).and_then(|old| old.holder);
        for changed in [Some(actor), old_holder, stack.holder].into_iter().flatten() {
            self.world.mark_changed(changed);
        }
        if stack.count == 0 {
            self.world.remove_actor(actor);
        } else {
            self.host.set_stack(actor, stack);
        }
    }

    fn stack(&self, actor: ActorId) -> Option<Stack> {
        self.world.facts.stack(self.host, actor)
    }

    fn contents(&self, holder: ActorId) -> Vec<(ActorId, Stack)> {
        self.world.facts.contents(self.host, holder).collect()
    }

    fn capacity(&self, holder: ActorId) -> u32 {
        self.world.facts.kind_of(holder).map_or(u32::MAX, |kind| self.pack.kinds[kind].capacity())
    }

    fn is_within_reach(&self, actor: ActorId, reach: f64) -> bool {
        let seen = self.world.facts.snapshot.position(Some(self.unit), actor);
        let places = self.host.position(self.unit).zip(seen.or_else(|| self.host.position(actor)));
        self.world.facts.actor(actor).is_some()
            && places.is_some_and(|(here, at)| {
                let footprint = self.pack.footprint(self.world.facts.kind_of(actor));
                let there = Extent { at, footprint }.nearest_to(here);
                here.distance(there) <= reach && self.host.is_line_clear(here, there)
            })
    }

    fn are_alike(&self, a: ActorId, b: ActorId) -> bool {
        let kind_and_tags = |id| self.world.facts.actor(id).map(|it| (it.kind, &it.tags.grants));
        kind_and_tags(a) == kind_and_tags(b)
    }
}

fn total_count(stacks: &[(ActorId, Stack)]) -> u32 {
    stacks.iter().fold(0, |total, (_, stack)| total.saturating_add(stack.count))
}
