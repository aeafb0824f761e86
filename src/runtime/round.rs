//! Rounds, in which units take turns in an order that the seed decides.

use super::facts::TreeEvent;
use super::run::Cx;
use super::unit::Unit;
use super::{ActorId, Event, EventKind, GroupKind, Host, Runtime};

/// The rounds of a tick. Each has an order of its own.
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
    /// Its place in the steady order, by which events are reported.
    pub rank: usize,
}

/// What waits for the end of a round. Between rounds it is only spare memory.
#[derive(Clone, Debug, Default)]
pub struct Round {
    pub is_open: bool,
    /// Events for other actors' trees. Sent at once, only those later in the order would hear them.
    pub post: Vec<(ActorId, TreeEvent)>,
    /// Units that have been removed, and may still have a turn coming.
    pub fallen: Vec<ActorId>,
    /// Those of them that removed themselves, and have none.
    pub quit: Vec<ActorId>,
    turns: Vec<Turn>,
    /// Each event, after its turn's rank and how many came before it.
    reports: Vec<(usize, usize, Event)>,
}

impl Runtime {
    /// Runs the brains: those of units, then of squads, then of teams, so that the orders of the
    /// higher ranks arrive last.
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

    /// Units that are born on the way wait for the next round.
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
            let mut dice = self.world.facts.tie_breaker.of_round(self.now(), phase as u64);
            turns.sort_unstable_by_key(|turn| (turn.wave, turn.rank));
            turns.chunk_by_mut(|a, b| a.wave == b.wave).for_each(|wave| dice.shuffle(wave));
        }
    }

    /// Has `play` take the turns, and then lets all that waited for them take effect.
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
        // Where nothing came, went or changed hands, the order of the turns tells a reader nothing.
        if reports.iter().all(|(.., event)| concerns_one_unit(event)) {
            reports.sort_unstable_by_key(|&(rank, earlier, _)| (rank, earlier));
        }
        self.world.events.extend(reports.drain(..).map(|(.., event)| event));
        self.world.leaving.append(fallen);
        let mut post = std::mem::take(post);
        post.drain(..).for_each(|(to, event)| self.world.send_event(to, event));
        self.world.round.post = post;
        self.settle(host);
    }

    /// A unit that another has removed in this round has its turn all the same.
    pub(super) fn take_turn(
        &mut self,
        host: &mut dyn Host,
        turn: Turn,
        work: impl FnOnce(&mut Unit, &mut Cx<'_>),
    ) {
        let (id, reported) = (turn.unit, self.world.events.len());
        if host.is_disabled(id) {
            return;
        }
        let has_fallen = !self.world.round.fallen.is_empty()
            && !self.contains(id)
            && self.units.contains_key(&id)
            && !self.world.round.quit.contains(&id);
        if has_fallen {
            self.world.facts.set_gone(id, false);
        }
        self.lend_unit(host, id, work);
        if has_fallen {
            self.world.facts.set_gone(id, true);
            self.world.leaving.retain(|&other| other != id);
        }
        if !self.world.is_settled() {
            self.settle(host);
        }
        self.world.acting = None;
        let reports = &mut self.world.round.reports;
        for event in self.world.events.drain(reported..) {
            reports.push((turn.rank, reports.len(), event));
        }
    }
}

fn concerns_one_unit(event: &Event) -> bool {
    matches!(event.kind, EventKind::Order { .. } | EventKind::Said(_) | EventKind::Stalled(_))
}
