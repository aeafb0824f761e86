//! This module replaces the pack of a running world.

mod attributes;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use self::attributes::AttributeChanges;
use super::compile::compile;
use super::run::{RunContext, RunPart};
use super::tags::{Grant, GrantSource};
use super::unit::Unit;
use super::{ActorId, ChangeCause, ExitReason, Host, OrderedMap, Pack, Runtime, Tick, TreeIndex};
use crate::recording::call::{Call, PackText};

impl Runtime {
    /// Switches to a changed pack. Orders whose command or tree changed, or that copied an attribute
    /// that changed, exit under the old pack and restart. Orders of removed commands are
    /// dropped, and the rest continue.
    ///
    /// Every index that the game holds keeps its meaning. Look up names that are new in
    /// [`Self::pack`], not in the pack given here.
    pub fn rebind(&mut self, host: &mut dyn Host, pack: impl Into<Arc<Pack>>) {
        let old = Arc::clone(&self.pack);
        let new = self.renumbered_pack(pack.into());
        if self.is_recorded() {
            let call = Call::Rebind(Box::new(PackText::of(&new)));
            return self.recorded(host, call, |this, host| this.rebind(host, new));
        }

        let is_retimed = old.ticks_per_second() != new.ticks_per_second();
        let mut changed_trees: HashMap<TreeIndex, bool> = HashMap::new();
        let attributes = AttributeChanges::between(&old, &new);
        let mut has_changed = |part: RunPart<'_>, cx: &RunContext<'_>| match part {
            _ if is_retimed => true,
            RunPart::Command(command, _) => {
                let was = &old.commands[command].rules;
                new.commands.get(command).is_none_or(|is| !is.rules.is_compatible_with(was))
                    || attributes.reach(&was.parameters, cx)
            }
            RunPart::Tree(tree, _) => {
                *changed_trees.entry(tree).or_insert_with(|| old.trees[tree] != new.trees[tree])
                    || attributes.reach(&old.trees[tree].variables, cx)
            }
            RunPart::Node(_) | RunPart::Activity | RunPart::Production(_) => false,
        };
        self.for_each_unit(host, |unit, cx| {
            let kind = cx.world.facts.kind_of(cx.unit).map(|kind| &new.kinds[kind]);
            unit.requeue_blocked(cx);
            if let Some(run) = &unit.run {
                let default = kind.and_then(|kind| kind.default_command);
                let mut is_stale =
                    default.is_none() || (unit.current.is_none() && default != Some(run.command));
                run.for_each_part(&old, &mut |part| is_stale |= has_changed(part, cx));
                if is_stale && let Some(held) = unit.suspend(cx, ExitReason::Reloaded) {
                    unit.queue.push_front(held);
                }
            }
            if let Some(brain) = &unit.brain {
                let mut is_stale = kind.and_then(|kind| kind.brain) != Some(brain.tree);
                brain.for_each_part(&old, &mut |part| is_stale |= has_changed(part, cx));
                if is_stale {
                    unit.stop_brain(cx, ExitReason::Reloaded);
                }
            }
        });

        self.pack = Arc::clone(&new);
        self.index_all_sites();
        if is_retimed {
            self.rescale_timers(&old);
        }
        self.regrant_tags(&old);
        attributes.apply(&mut self.world, host, [&old, &new]);
        self.create_missing_units();
        self.apply_pending_changes(host);
        self.for_each_unit(host, |unit, cx| {
            unit.remove_queued(cx, |held| new.commands.get(held.order.command).is_none());
            for order in unit.queue.iter_mut().map(|held| &mut held.order) {
                order.target = order.target.coerce_to(new.commands[order.command].rules.target);
            }
            if !unit.queue.is_empty() {
                unit.start_next(cx);
            }
        });
    }

    fn for_each_unit(
        &mut self,
        host: &mut dyn Host,
        mut work: impl FnMut(&mut Unit, &mut RunContext<'_>),
    ) {
        for id in self.units.keys().copied().collect::<Vec<ActorId>>() {
            self.with_unit(host, id, &mut work);
        }
    }

    /// Returns `pack`, renumbered so that every index of the running pack keeps its meaning.
    #[doc(hidden)]
    pub fn renumbered_pack(&self, pack: Arc<Pack>) -> Arc<Pack> {
        if pack.extends(&self.pack) {
            return pack;
        }
        Arc::new(compile(Arc::clone(&pack.content), Some(&self.pack)).0)
    }

    /// Converts timed tags and cooldowns to the new tick rate, keeping the seconds left.
    fn rescale_timers(&mut self, old: &Pack) {
        let now = self.world.facts.now;
        let convert = |end: Tick| now + self.pack.ticks(old.seconds(end - now));
        let keep_age = |since: &mut Tick| {
            *since = Tick(now.0.saturating_sub(self.pack.ticks(old.seconds(now - *since)).0));
        };
        self.world.facts.reserved_places.values_mut().for_each(|(_, since)| keep_age(since));
        for actor in self.world.facts.actors.values_mut() {
            actor.tags.rescale_timers(convert);
            actor.memories.iter_mut().for_each(|memory| keep_age(&mut memory.sensed));
            for cooldown in &mut actor.cooldowns {
                cooldown.deadline.tick = convert(cooldown.deadline.tick);
            }
        }
    }

    /// Adds a unit, in actor order, for each actor whose kind now takes orders or has a brain.
    fn create_missing_units(&mut self) {
        let mut old = std::mem::take(&mut self.units);
        let units = self.world.facts.actors.iter().filter_map(|(&id, actor)| {
            let is_active = actor.kind.is_some_and(|kind| self.pack.kinds[kind].takes_turns());
            Some((id, old.swap_remove(&id).or_else(|| is_active.then(Default::default))?))
        });
        self.units = OrderedMap::from_iter(units).into();
    }

    /// Updates each actor's tags to match its kind in the new pack.
    fn regrant_tags(&mut self, old: &Pack) {
        let new = &self.pack;
        let (mut changed, mut flipped) = (Vec::new(), BTreeSet::new());
        for (&id, actor) in self.world.facts.actors.iter_mut() {
            actor.tags.rebuild(new);
            let held = actor.tags.clone();
            let Some(kind) = actor.kind else { continue };
            let (was, is) = (&old.kinds[kind], &new.kinds[kind]);
            if is.senses.is_none() {
                actor.memories.clear();
            }
            if was.tags != is.tags {
                actor.tags.revoke(new, |grant| grant.source == GrantSource::Kind);
                for &tag in &is.tags {
                    actor.tags.grant(new, Grant { tag, source: GrantSource::Kind });
                }
            }
            if was.tag_rules != is.tag_rules {
                actor.tags.revoke(new, |grant| matches!(grant.source, GrantSource::Rule(_)));
            }
            // A default attribute may have changed as well.
            changed.push(id);
            let grants = held.grants.iter().chain(&actor.tags.grants);
            let differing = grants.filter(|it| held.has(it.tag) != actor.tags.has(it.tag));
            flipped.extend(differing.map(|it| (id, it.tag, held.has(it.tag))));
        }
        for (id, tag, had) in flipped {
            self.world.note_tag(new, (id, tag), had, Some(ChangeCause::Patch));
        }
        for id in changed {
            self.world.mark_changed(id);
            self.world.schedule_tick(id);
        }
    }
}
