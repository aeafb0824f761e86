//! Moving, splitting and using up stacks of items. The host only stores counts and holders, so
//! that items are conserved by this code alone.

use super::Cx;
use crate::model::{Location, limits};
use crate::runtime::decision::Failure;
use crate::runtime::index::Idx;
use crate::runtime::tags::{Grant, GrantSource};
use crate::runtime::{ActorId, AttributeIndex, EventKind, KindIndex, Stack, TagIndex};

impl Cx<'_> {
    /// Brings `count` actors into the world, or that many items in stacks. Gives the last.
    pub(super) fn spawn(
        &mut self,
        kind: KindIndex,
        at: Location,
        mut count: u32,
        group: Option<ActorId>,
    ) -> Option<Option<ActorId>> {
        let (stack, mut last) = (self.pack.kinds.get(kind)?.stack, None);
        while count > 0 {
            let made = self.make(kind, at).ok_or(Failure::NoRoom);
            let (actor, size) = (self.or_fault(made)?, stack.unwrap_or(1).min(count));
            if stack.is_some() {
                self.host.set_stack(actor, Stack::new(size, None));
            } else if let Some(group) = group {
                self.world.facts.join(actor, group);
            }
            self.world.emit(actor, EventKind::Spawned);
            (last, count) = (Some(actor), count - size);
        }
        Some(last)
    }

    pub(super) fn pick_up(&mut self, from: ActorId, count: Option<u32>, reach: f64) -> Option<()> {
        let (unit, whole) = (self.unit, self.or_fault(self.stack(from).ok_or(Failure::TooFew))?);
        self.require(self.is_within(from, reach), Failure::OutOfReach)?;
        let errand = self.world.facts.errand(unit).filter(|errand| errand.material == Some(from));
        let wanted = count.or(errand.map(|errand| errand.count)).unwrap_or(u32::MAX);
        let count = wanted.min(whole.count).min(self.capacity(unit));
        self.require(count > 0 && from != unit, Failure::NoRoom)?;

        let stack = if count < whole.count { self.split(from, whole, count)? } else { from };
        for (other, _) in self.contents(unit).into_iter().filter(|&(other, _)| other != stack) {
            self.put(other, None);
        }
        self.move_stack(stack, Stack::new(count, Some(unit)));
        if let Some(errand) = errand {
            self.world.facts.set_errand(unit, Some(errand.with_material(stack, count)));
        }
        self.world.emit(unit, EventKind::PickedUp { stack, from, count });
        Some(())
    }

    pub(super) fn put_down(&mut self, into: Option<ActorId>, reach: f64) -> Option<()> {
        let load = self.contents(self.unit);
        if let Some(holder) = into {
            let total = total_of(&load).saturating_add(total_of(&self.contents(holder)));
            let can_hold = holder != self.unit && self.stack(holder).is_none();
            self.require(self.is_within(holder, reach), Failure::OutOfReach)?;
            self.require(can_hold && total <= self.capacity(holder), Failure::NoRoom)?;
        }
        load.into_iter().for_each(|(stack, _)| self.put(stack, into));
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
        let mut left = count.unwrap_or(total_of(&stacks));
        self.require(left <= total_of(&stacks), Failure::TooFew)?;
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

    /// Lets fall all that the unit holds, as it leaves the world.
    pub fn spill(&mut self) {
        if let Some(holder) = self.host.stack(self.unit).and_then(|stack| stack.holder) {
            self.world.mark_changed(holder);
        }
        self.contents(self.unit).into_iter().for_each(|(stack, _)| self.put(stack, None));
    }

    /// In a holder, a stack tops up others like it. On the ground it stays itself, with its tasks.
    fn put(&mut self, stack: ActorId, into: Option<ActorId>) {
        let Some(Stack { count, .. }) = self.stack(stack) else { return };
        self.world.emit(self.unit, EventKind::PutDown { stack, into, count });
        let kind = self.world.facts.kind_of(stack);
        let most = kind.and_then(|kind| self.pack.kinds[kind].stack).unwrap_or(1);
        let mut left = count;
        for (other, held) in into.map_or(Vec::new(), |holder| self.contents(holder)) {
            let added = most.saturating_sub(held.count).min(left);
            if added > 0 && self.are_alike(stack, other) {
                self.move_stack(other, Stack::new(held.count + added, into));
                left -= added;
            }
        }
        self.move_stack(stack, Stack::new(left, into));
    }

    /// Takes `count` items from a stack into a new one, with the same tags and attributes.
    fn split(&mut self, from: ActorId, whole: Stack, count: u32) -> Option<ActorId> {
        let part = self.make(self.world.facts.kind_of(from)?, self.host.position(from)?)?;
        self.world.emit(part, EventKind::Spawned);
        let grants = self.world.facts.actor(from)?.tags.grants().iter().copied();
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

    fn make(&mut self, kind: KindIndex, at: Location) -> Option<ActorId> {
        self.world.scratch.burn()?;
        (self.world.facts.population() < limits::ACTORS).then_some(())?;
        let actor = self.host.spawn(self.pack, kind, at)?;
        self.world.add_actor(self.pack, actor, Some(kind)).then_some(actor)
    }

    /// A stack that is left empty leaves the world.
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

    fn is_within(&self, actor: ActorId, reach: f64) -> bool {
        let places = self.host.position(self.unit).zip(self.host.position(actor));
        self.world.facts.actor(actor).is_some()
            && places.is_some_and(|(here, there)| here.distance(there) <= reach)
    }

    fn are_alike(&self, a: ActorId, b: ActorId) -> bool {
        let nature = |id: ActorId| self.world.facts.actor(id).map(|it| (it.kind, it.tags.grants()));
        nature(a) == nature(b)
    }
}

fn total_of(stacks: &[(ActorId, Stack)]) -> u32 {
    stacks.iter().fold(0, |total, (_, stack)| total.saturating_add(stack.count))
}
