//! The journal: every change to an attribute or a tag, with its cause.
//!
//! It only observes, and is kept apart from the events, so a run is the same with it and without.

mod damage;
mod drifts;

use serde::{Deserialize, Serialize};

pub use damage::{DamageTotals, Exchange, HealthChange, Party};
use drifts::OpenDrifts;

use super::decision::Site;
use super::facts::Facts;
use super::world::World;
use super::{
    ActorId, AttributeIndex, CommandIndex, Event, EventKind, Host, NodeRef, OrderId, Pack, Runtime,
    TagIndex, Tick,
};
use crate::recording::call::Call;

/// What changed an attribute or a tag.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum ChangeCause {
    /// An action of an actor's order, default command or brain.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Action {
        /// The actor.
        actor: ActorId,
        /// Its order. A default command or a brain has none.
        order: Option<OrderId>,
        /// The command that it ran. A brain has none.
        command: Option<CommandIndex>,
        /// The state or node of the action. A start or end action has none.
        node: Option<NodeRef>,
    },
    /// The cost of an order was paid.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Payment {
        /// The unit that was given the order.
        unit: ActorId,
        /// The order's command.
        command: CommandIndex,
    },
    /// The cost of an order was given back.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Refund {
        /// The unit that was given the order.
        unit: ActorId,
        /// The order's command.
        command: CommandIndex,
    },
    /// A drift of the actor's kind, which has run steadily since this tick.
    Drift(Tick),
    /// The tag rule or the attribute rule at this position in the actor's kind.
    Rule(usize),
    /// A timed tag ran out.
    Expiry,
    /// A new pack gives the actor's kind other tags or attributes.
    Patch,
    /// A step of a scenario's script.
    Script,
    /// A call that the game made.
    Game,
}

impl ChangeCause {
    /// Returns the actor that brought the change about.
    pub fn actor(&self) -> Option<ActorId> {
        match *self {
            Self::Action { actor, .. } => Some(actor),
            Self::Payment { unit, .. } | Self::Refund { unit, .. } => Some(unit),
            _ => None,
        }
    }
}

/// How the journal reports a drift, which changes an attribute in every tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum DriftEntries {
    /// It has an entry for each tick.
    EachTick,
    /// It has one entry when it stops, changes its rate, or is interrupted by another change.
    Summed,
}

/// Whose turn it is.
#[derive(Clone, Copy, Debug)]
pub enum Doer {
    Outside,
    /// With no order, it is the default command.
    Unit(ActorId, Option<(OrderId, CommandIndex)>),
    Brain(ActorId),
}

#[derive(Clone, Debug)]
pub struct Journal {
    entries: Vec<Event>,
    doer: Doer,
    /// The innermost command that runs inside the doer's own. Damage is credited to it.
    inner_command: Option<CommandIndex>,
    /// The cause of the changes that come from outside.
    outside: ChangeCause,
    /// This is `None` unless drifts are summed.
    drifts: Option<OpenDrifts>,
    damage: DamageTotals,
}

impl Runtime {
    /// Starts to note every change to an attribute or a tag with its cause, and why each smart order
    /// was chosen. The journal changes nothing about a run, and is not saved.
    pub fn keep_journal(&mut self, drifts: DriftEntries) {
        self.world.journal = Some(Box::new(Journal {
            entries: Vec::new(),
            doer: Doer::Outside,
            inner_command: None,
            outside: ChangeCause::Game,
            drifts: (drifts == DriftEntries::Summed).then(OpenDrifts::default),
            damage: DamageTotals::default(),
        }));
    }

    /// Takes the journal's entries since the last call, oldest first.
    pub fn drain_journal(&mut self) -> impl Iterator<Item = Event> + '_ {
        self.world.journal.iter_mut().flat_map(|journal| journal.entries.drain(..))
    }

    /// Stores an attribute in the host, runs the actor's tag rules, and tells the journal. A value
    /// that is not finite is ignored.
    pub fn set_attribute(
        &mut self,
        host: &mut dyn Host,
        actor: ActorId,
        attribute: AttributeIndex,
        value: f64,
    ) {
        if self.is_recorded() {
            return self.run_recorded(host, Call::SetAttribute(actor, attribute, value));
        }
        if value.is_finite() {
            let old = self.attribute(host, actor, attribute);
            host.set_attribute(actor, attribute, value);
            self.world.set_doer(Doer::Outside);
            self.world.note_attribute(&self.pack, (actor, attribute), [old, value], None);
            self.actor_changed(host, actor);
        }
    }
}

#[doc(hidden)]
impl Runtime {
    /// Says what the changes that come from outside are put down to.
    pub fn set_outside_cause(&mut self, cause: ChangeCause) {
        if let Some(journal) = &mut self.world.journal {
            journal.outside = cause;
        }
    }

    /// Returns when the drift that the journal is still summing began, and the value then.
    pub fn open_drift(&self, actor: ActorId, attribute: AttributeIndex) -> Option<(Tick, f64)> {
        self.world.journal.as_ref()?.drifts.as_ref()?.start_of((actor, attribute))
    }

    pub fn damage_totals(&self) -> Option<&DamageTotals> {
        Some(&self.world.journal.as_ref()?.damage)
    }
}

impl World {
    #[inline]
    pub fn set_doer(&mut self, doer: Doer) {
        if let Some(journal) = &mut self.journal {
            journal.doer = doer;
        }
    }

    /// Returns the one that it replaces.
    #[inline]
    pub fn set_inner_command(&mut self, command: Option<CommandIndex>) -> Option<CommandIndex> {
        std::mem::replace(&mut self.journal.as_mut()?.inner_command, command)
    }

    #[inline]
    pub fn note(&mut self, actor: ActorId, kind: impl FnOnce(&Facts) -> EventKind) {
        if let Some(journal) = &mut self.journal {
            journal.entries.push(Event { tick: self.facts.now, actor, kind: kind(&self.facts) });
        }
    }

    /// Without a `cause`, it is whoever's turn it is.
    #[inline]
    pub fn note_attribute(
        &mut self,
        pack: &Pack,
        (actor, attribute): (ActorId, AttributeIndex),
        [from, to]: [f64; 2],
        cause: Option<ChangeCause>,
    ) {
        let Some(journal) = self.journal.as_mut().filter(|_| from != to) else { return };
        let cause = cause.unwrap_or_else(|| journal.current_cause(pack, &self.facts));
        if let Some(drifts) = &mut journal.drifts {
            journal.entries.extend(drifts.close((actor, attribute)));
        }
        if pack.health_attribute() == Some(attribute)
            && let ChangeCause::Action { actor: dealer, command, .. } = cause
        {
            let command = journal.inner_command.or(command);
            journal.damage.add(&self.facts, [dealer, actor], command, [from, to]);
        }
        self.note(actor, |_| EventKind::AttributeChanged { attribute, from, to, cause });
    }

    /// Call it after a grant or a removal. Grants are counted, so it may have changed nothing.
    #[inline]
    pub fn note_tag(
        &mut self,
        pack: &Pack,
        (actor, tag): (ActorId, TagIndex),
        had: bool,
        cause: Option<ChangeCause>,
    ) {
        let Some(journal) = &self.journal else { return };
        if self.facts.has_tag(actor, tag) != had {
            let cause = cause.unwrap_or_else(|| journal.current_cause(pack, &self.facts));
            self.note(actor, |_| EventKind::TagChanged { tag, is_gained: !had, cause });
        }
    }

    #[inline]
    pub(super) fn note_drift(&mut self, key: (ActorId, AttributeIndex), step: [f64; 2], rate: f64) {
        let Some(journal) = &mut self.journal else { return };
        let since = Tick(self.facts.now.0.saturating_sub(1));
        match &mut journal.drifts {
            Some(drifts) => drifts.extend(key, since, step, rate),
            None => journal.entries.push(drifts::entry(key, [since, self.facts.now], step)),
        }
    }

    /// Call it after all drifts of a tick.
    pub(super) fn close_ended_drifts(&mut self) {
        if let Some(Journal { drifts: Some(drifts), entries, .. }) = self.journal.as_deref_mut() {
            drifts.end_tick(self.facts.now, entries);
        }
    }

    #[inline]
    pub fn journal_len(&self) -> usize {
        self.journal.as_ref().map_or(0, |journal| journal.entries.len())
    }

    /// Puts the changes from `first` on down to the action at a site, unless an action within it has
    /// made them. Returns whether there are any. Naming the site only now keeps other actions cheap.
    #[cold]
    pub fn blame_changes(&mut self, first: usize, site: &Site) -> bool {
        let entries = self.journal.iter_mut().flat_map(|journal| &mut journal.entries[first..]);
        let mut has_any = false;
        for entry in entries {
            if let EventKind::AttributeChanged { cause, .. } | EventKind::TagChanged { cause, .. } =
                &mut entry.kind
                && let ChangeCause::Action { node: node @ None, .. } = cause
            {
                has_any = true;
                if let Site::Node(at, _) = site {
                    *node = Some(at.clone());
                }
            }
        }
        has_any
    }
}

impl Journal {
    fn current_cause(&self, pack: &Pack, facts: &Facts) -> ChangeCause {
        let (actor, order, command) = match self.doer {
            Doer::Outside => return self.outside.clone(),
            Doer::Brain(actor) => (actor, None, None),
            Doer::Unit(unit, Some((order, command))) => (unit, Some(order), Some(command)),
            Doer::Unit(unit, None) => {
                (unit, None, facts.kind_of(unit).and_then(|it| pack.kinds[it].default_command))
            }
        };
        ChangeCause::Action { actor, order, command, node: None }
    }
}
