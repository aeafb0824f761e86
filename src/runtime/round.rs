//! Rounds, in which units take turns in an order that the seed decides.

use super::facts::TreeEvent;
use super::run::Cx;
use super::unit::Unit;
use super::{ActorId, Event, EventKind, GroupKind, Host, Runtime};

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
    pub is_open: bool,
    /// Events for other actors' trees. If sent immediately, only later turns would see them.
    pub post: Vec<(ActorId, TreeEvent)>,
    /// Units that were removed in this round, and may still have a turn to take.
    pub fallen: Vec<ActorId>,
    /// Those of them that removed themselves, and so get no further turn.
    pub quit: Vec<ActorId>,
    turns: Vec<Turn>,
    /// Each event, with its turn's rank and its sequence number.
    reports: Vec<(usize, usize, Event)>,
}

impl Runtime {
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
        self.round_of_units(host, Phase::Think, wave, Unit::think);
    }

    pub(super) fn act_round(&mut self, host: &mut dyn Host) {
        self.round_of_units(host, Phase::Act, |_, _| Some(0), Unit::act);
        self.world.facts.outset.clear();
    }

    /// Gives each unit a turn. Units that spawn meanwhile wait for the next round.
    fn round_of_units(
        &mut self,
        host: &mut dyn Host,
        phase: Phase,
        wave: impl Fn(&Self, ActorId) -> Option<usize>,
        work: impl Fn(&mut Unit, &mut Cx<'_>),
    ) {
        let mut turns = std::mem::take(&mut self.world.round.turns);
        let ranked = self.units.keys().enumerate();
        turns.extend(
            ranked.filter_map(|(rank, &unit)| Some(Turn { unit, wave: wave(self, unit)?, rank })),
        );
        self.round(host, |this, host| {
            this.draw_order(phase, &mut turns);
            for turn in turns.drain(..) {
                this.take_turn(host, turn, &work);
            }
        });
        self.world.round.turns = turns;
    }

    pub(super) fn draw_order(&self, phase: Phase, turns: &mut [Turn]) {
        if turns.len() > 1 {
            let mut rng = self.world.facts.tie_breaker.of_round(self.now(), phase as u64);
            turns.sort_unstable_by_key(|turn| (turn.wave, turn.rank));
            for wave in turns.chunk_by_mut(|a, b| a.wave == b.wave) {
                rng.shuffle(wave);
            }
        }
    }

    /// Calls `play` to take the turns, and then applies the changes that were deferred.
    pub(super) fn round(
        &mut self,
        host: &mut dyn Host,
        play: impl FnOnce(&mut Self, &mut dyn Host),
    ) {
        self.world.round.is_open = true;
        play(self, host);
        self.world.round.is_open = false;
        self.world.round.quit.clear();
        self.world.facts.outset.clear_positions();

        let Round { reports, fallen, post, .. } = &mut self.world.round;
        // If no event involves two actors, the turn order does not matter, so use the stable order.
        if reports.iter().all(|(.., event)| concerns_one_unit(event)) {
            reports.sort_unstable_by_key(|&(rank, earlier, _)| (rank, earlier));
        }
        self.world.events.extend(reports.drain(..).map(|(.., event)| event));
        self.world.leaving.append(fallen);
        let mut post = std::mem::take(post);
        for (to, event) in post.drain(..) {
            self.world.send_event(to, event);
        }
        self.world.round.post = post;
        self.settle(host);
    }

    /// Runs one turn. A unit that another removed in this round still gets its turn.
    pub(super) fn take_turn(
        &mut self,
        host: &mut dyn Host,
        turn: Turn,
        work: impl FnOnce(&mut Unit, &mut Cx<'_>),
    ) {
        let id = turn.unit;
        let first_event = self.world.events.len();
        if host.is_disabled(id) {
            return;
        }
        let was_removed = !self.world.round.fallen.is_empty()
            && !self.contains(id)
            && self.units.contains_key(&id)
            && !self.world.round.quit.contains(&id);
        if was_removed {
            self.world.facts.set_gone(id, false);
        }
        self.lend_unit(host, id, work);
        if was_removed {
            self.world.facts.set_gone(id, true);
            self.world.leaving.retain(|&other| other != id);
        }
        if !self.world.is_settled() {
            self.settle(host);
        }
        self.world.acting = None;
        let reports = &mut self.world.round.reports;
        for event in self.world.events.drain(first_event..) {
            reports.push((turn.rank, reports.len(), event));
        }
    }
}

fn concerns_one_unit(event: &Event) -> bool {
    matches!(event.kind, EventKind::Order { .. } | EventKind::Said(_) | EventKind::Stalled(_))
}
