//! Rounds, in which units take turns in an order that the seed decides.

use super::facts::TreeEvent;
use super::prefetch::{CAN_PREFETCH, MIN_PREFETCHED_ACTORS};
use super::run::RunContext;
use super::unit::Unit;
use super::{ActorId, Body, Event, EventKind, GroupKind, Host, Runtime, Tick, Ticks};

/// The rounds of a tick. Each has its own turn order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Think,
    Deliver,
    Act,
}

#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub unit: ActorId,
    /// Lower waves go first. Within one, the seed decides.
    pub wave: usize,
    /// The position in the stable order, by which events are sorted.
    pub rank: usize,
}

/// The changes that wait for the end of a round. Between rounds, the buffers are kept for reuse.
#[derive(Clone, Debug, Default)]
pub struct Round {
    pub is_running: bool,
    /// Events for other actors' trees. If sent immediately, only later turns would see them.
    pub deferred_events: Vec<(ActorId, TreeEvent)>,
    /// Units that were removed in this round, and may still have a turn to take.
    pub removed_units: Vec<ActorId>,
    /// Those of them that removed themselves, and so get no further turn.
    pub self_removed: Vec<ActorId>,
    /// The buffer of the movement that follows the round of orders.
    pub bodies: Vec<Body>,
    turns: Vec<Turn>,
    /// Each event, with its turn's rank and its sequence number.
    turn_events: Vec<(usize, usize, Event)>,
}

impl Runtime {
    /// Returns the run's seed, and how far its sequence of turn orders has got.
    #[doc(hidden)]
    pub fn seed_position(&self) -> (u64, Ticks) {
        (self.world.facts.tie_breaker.seed(), self.world.facts.seed_tick() - Tick(0))
    }

    /// Has units take the turns that the seed gives them `offset` later.
    #[doc(hidden)]
    pub fn set_seed_offset(&mut self, offset: Ticks) {
        self.world.facts.seed_offset = offset;
    }

    /// Runs the brains of units, then of squads, then of teams, so higher orders arrive last.
    pub(super) fn think_round(&mut self, host: &mut dyn Host) {
        let wave = |this: &Self, unit: ActorId| {
            this.kind_def(unit)?.brain?;
            Some(match this.group_kind(unit) {
                None => 0,
                Some(GroupKind::Squad) => 1,
                Some(GroupKind::Team) => 2,
            })
        };
        self.run_unit_round(host, Phase::Think, wave, Unit::think);
    }

    /// Gives each unit a turn. Units that spawn meanwhile wait for the next round.
    pub(super) fn run_unit_round(
        &mut self,
        host: &mut dyn Host,
        phase: Phase,
        wave: impl Fn(&Self, ActorId) -> Option<usize>,
        work: impl Fn(&mut Unit, &mut RunContext<'_>),
    ) {
        let mut turns = std::mem::take(&mut self.world.round.turns);
        let turn =
            |(rank, &unit): (usize, &ActorId)| Some(Turn { unit, wave: wave(self, unit)?, rank });
        if phase != Phase::Think || self.pack.has_brains {
            turns.extend(self.units.keys().enumerate().filter_map(turn));
        }
        self.run_round(host, |this, host| {
            this.shuffle_turns(phase, &mut turns);
            for (taken, &turn) in turns.iter().enumerate() {
                if CAN_PREFETCH && this.world.facts.actors.len() >= MIN_PREFETCHED_ACTORS {
                    this.prefetch_turns(host, phase, &turns[taken + 1..]);
                }
                this.take_turn(host, turn, &work);
            }
        });
        turns.clear();
        self.world.round.turns = turns;
    }

    pub(super) fn shuffle_turns(&self, phase: Phase, turns: &mut [Turn]) {
        if turns.len() > 1 {
            let facts = &self.world.facts;
            let mut rng = facts.tie_breaker.round_rng(facts.seed_tick(), phase as u64);
            turns.sort_unstable_by_key(|turn| (turn.wave, turn.rank));
            for wave in turns.chunk_by_mut(|a, b| a.wave == b.wave) {
                rng.shuffle(wave);
            }
        }
    }

    /// Calls `play` to take the turns, and then applies the changes that were deferred.
    pub(super) fn run_round(
        &mut self,
        host: &mut dyn Host,
        play: impl FnOnce(&mut Self, &mut dyn Host),
    ) {
        self.world.round.is_running = true;
        self.world.scratch.indexes.open(host.allows_search_index());
        play(self, host);
        self.world.scratch.indexes.close();
        self.world.round.is_running = false;
        self.world.round.self_removed.clear();
        self.world.facts.snapshot.clear_positions();

        let Round { turn_events, removed_units, deferred_events, .. } = &mut self.world.round;
        // If no event involves two actors, the turn order does not matter, so use the stable order.
        if turn_events.iter().all(|(.., event)| concerns_one_unit(event)) {
            turn_events.sort_unstable_by_key(|&(rank, earlier, _)| (rank, earlier));
        }
        self.world.events.extend(turn_events.drain(..).map(|(.., event)| event));
        self.world.pending_removals.append(removed_units);
        let mut deferred_events = std::mem::take(deferred_events);
        for (to, event) in deferred_events.drain(..) {
            self.world.send_event(to, event);
        }
        self.world.round.deferred_events = deferred_events;
        self.apply_pending_changes(host);
    }

    /// Runs one turn. A unit that another removed in this round still gets its turn.
    pub(super) fn take_turn(
        &mut self,
        host: &mut dyn Host,
        turn: Turn,
        work: impl FnOnce(&mut Unit, &mut RunContext<'_>),
    ) {
        let id = turn.unit;
        let first_event = self.world.events.len();
        if host.is_disabled(id) {
            return;
        }
        let was_removed = !self.world.round.removed_units.is_empty()
            && !self.contains(id)
            && self.units.contains_key(&id)
            && !self.world.round.self_removed.contains(&id);
        if was_removed {
            self.world.facts.set_gone(id, false);
        }
        self.run_on_unit(host, id, work);
        if was_removed {
            self.world.facts.set_gone(id, true);
            self.world.pending_removals.retain(|&other| other != id);
        }
        if !self.world.is_up_to_date() {
            self.apply_pending_changes(host);
        }
        self.world.acting_unit = None;
        if self.world.events.len() > first_event {
            let turn_events = &mut self.world.round.turn_events;
            for event in self.world.events.drain(first_event..) {
                turn_events.push((turn.rank, turn_events.len(), event));
            }
        }
    }
}

fn concerns_one_unit(event: &Event) -> bool {
    use EventKind::*;
    matches!(
        event.kind,
        Order { .. } | Said(_) | Stalled(_) | StateChanged { .. } | Sent { .. } | Noise { .. }
    )
}
