//! One tick of the board: vital needs, then alerts, then idle workers, within a budget of tiles.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::board::Miss;
use super::choose::Bid;
use super::prospects::{Prospects, Standing};
use super::screen::{Manner, Screen};
use super::survey::{Survey, refresh_period, until_refresh};
use super::task::{Load, LoadStage};
use super::{Board, ColonyHost, Urgency};
use crate::runtime::{ActorId, Order, Runtime, Target, Ticks, Way};

/// What one tick may spend, in tiles, on looks that found nothing last time and have no reason to
/// now. In a small colony that covers everyone, and in a large one the refresh catches the rest.
pub(super) const SPARE_BUDGET: u64 = 20_000;

/// About what a look costs that finds a task, in tiles.
const USUAL_LOOK: u64 = 1_000;

impl Board {
    /// Has workers claim tasks, and gives them their orders. Call it once a tick, between
    /// [`Runtime::decide`] and [`Runtime::act`].
    pub fn assign(&mut self, runtime: &mut Runtime, host: &mut dyn ColonyHost) {
        self.refresh(runtime, host);
        self.catch_up(runtime, host);
        let budget = runtime.pack().settings().colony.flood_budget.max(1).into();
        let mut round = Round { board: self, runtime, host, budget, spent: 0 };
        round.find_materials();
        if !round.board.postings.is_empty() {
            round.meet_vital_needs();
            round.answer_alerts();
            round.employ_the_idle();
            round.clear_the_way();
        }
    }
}

pub(super) struct Round<'a> {
    pub board: &'a mut Board,
    pub runtime: &'a mut Runtime,
    host: &'a mut dyn ColonyHost,
    budget: u64,
    pub spent: u64,
}

/// An idle worker's place in the contest for tasks.
struct Contender {
    worker: ActorId,
    /// It looks only at tasks that are this urgent.
    least: Urgency,
    /// It has a reason to look: it has just come free, there is news, or its refresh has come.
    is_due: bool,
    bid: Option<Bid>,
}

impl Round<'_> {
    /// Looks, keeps what was measured, and counts what it cost.
    pub fn survey<T>(&mut self, look: impl FnOnce(&Survey<'_>) -> T) -> T {
        let survey = Survey::new(self.board, self.runtime, self.host);
        let found = look(&survey);
        let findings = survey.into_findings();
        self.spent = self.spent.saturating_add(findings.cost());
        self.board.keep(findings);
        found
    }

    pub fn has_budget(&self) -> bool {
        self.spent < self.budget
    }

    pub fn take(&mut self, bid: Bid) {
        let before = self.board.effort.tiles;
        self.board.take(self.runtime, self.host, bid, None);
        self.spent = self.spent.saturating_add(self.board.effort.tiles - before);
        self.find_materials();
    }

    /// Answers the trees that wait for a material with the nearest one, which is reserved now.
    fn find_materials(&mut self) {
        while self.has_budget() && !self.board.seekers.is_empty() {
            let order = self.board.seekers.remove(0);
            let Some(claim) = self.board.claims.get(&order) else { continue };
            let (worker, load) = (claim.worker, claim.load);
            let found = self.survey(|survey| {
                let load = load.filter(|load| load.stage == LoadStage::Reserved)?;
                if load.errand.material.is_some() {
                    return Some(load);
                }
                let &(item, _) = survey.nearest_sources(load.tag?, worker, worker, 1).first()?;
                let count = load.errand.count.min(survey.free_count(item).ok()?);
                Some(Load { errand: load.errand.with_material(item, count), ..load })
            });
            self.board.set_load(order, found);
            self.runtime.set_errand(worker, found.map(|load| load.errand));
        }
    }

    fn meet_vital_needs(&mut self) {
        let mut pressed: Vec<ActorId> = self.survey(|survey| {
            let defs = survey.pack.task_types.iter().map(|(_, _, def)| def);
            let vital: Vec<_> =
                defs.filter(|def| def.need().is_some_and(|need| need.vital_at.is_some())).collect();
            let is_pressed = |&worker: &ActorId| {
                vital.iter().any(|def| survey.need(worker, def) == Some(Ok(Urgency::Vital)))
            };
            survey.board.seats.keys().copied().filter(is_pressed).collect()
        });
        pressed.retain(|&worker| {
            // A worker that is already seeing to the need carries on, and now nothing calls it away.
            if let Some(order) = self.board.seats[&worker].claim
                && self.survey(|survey| survey.serves_vital_need(worker))
                && let Some(claim) = self.board.claims.get_mut(&order)
            {
                claim.urgency = Urgency::Vital;
            }
            self.survey(|survey| survey.is_at_leisure(worker, Urgency::Vital))
        });
        self.contest(pressed, Urgency::Vital);
    }

    fn employ_the_idle(&mut self) {
        let workers = self.board.seats.iter().filter(|(_, seat)| seat.claim.is_none());
        let idle =
            workers.map(|(&id, _)| id).filter(|&id| self.runtime.current_order(id).is_none());
        self.contest(idle.collect(), Urgency::Usual);
    }

    /// Gives each worker the top of its queue. Of several that want one task, the one for whom it
    /// weighs most gets it. A worker floods only once its best hope could still win.
    fn contest(&mut self, workers: Vec<ActorId>, least: Urgency) {
        let mut contenders = self.admit(workers, least);
        let is_alone = contenders.len() == 1;
        let mut standings = BinaryHeap::new();
        for (turn, contender) in contenders.iter().enumerate() {
            let (worker, before) = (contender.worker, self.spent);
            let hope = |survey: &Survey<'_>| {
                Prospects::new(survey, worker, least).next(None).map(|(bound, _)| bound)
            };
            match if is_alone { Some(Standing::HIGHEST) } else { self.survey(hope) } {
                Some(hope) => standings.push((hope, Reverse(turn))),
                None => self.note_miss(contender, self.spent - before),
            }
        }
        let mut has_looked = false;
        while let Some((_, Reverse(turn))) = standings.pop() {
            let contender = &mut contenders[turn];
            if let Some(bid) = contender.bid.take().and_then(|bid| self.survey(|it| it.renew(bid)))
            {
                let loser = bid.opening.ousts.map(|(order, _)| self.board.claims[&order].worker);
                self.take(bid);
                if let Some(worker) = loser {
                    standings.push((Standing::HIGHEST, Reverse(contenders.len())));
                    contenders.push(Contender {
                        worker,
                        least: Urgency::Usual,
                        is_due: true,
                        bid: None,
                    });
                }
            } else if !std::mem::replace(&mut has_looked, true) || self.has_budget() {
                contender.bid = self.choose(contender);
                standings.extend(contender.bid.as_ref().map(|bid| (bid.standing(), Reverse(turn))));
            }
        }
    }

    /// Those whose looks the budget can be expected to cover, in the order in which they run.
    fn admit(&self, mut workers: Vec<ActorId>, least: Urgency) -> Vec<Contender> {
        let (board, now) = (&*self.board, self.runtime.now());
        let miss_of = |worker: &ActorId| board.seats[worker].misses.get(&least).copied();
        workers.sort_by_key(|worker| miss_of(worker).map(|miss| miss.at));
        let (mut left, mut spare) = (self.budget.saturating_sub(self.spent).max(1), SPARE_BUDGET);
        let admitted = workers.into_iter().filter_map(|worker| {
            let miss = miss_of(&worker);
            let is_due = miss.is_none_or(|miss| miss.news != board.news || miss.refresh_at <= now);
            let cost = miss.map_or(USUAL_LOOK, |miss| miss.cost);
            if is_due {
                (left > 0).then(|| left = left.saturating_sub(cost))?;
            } else {
                spare = spare.checked_sub(cost)?;
            }
            Some(Contender { worker, least, is_due, bid: None })
        });
        let mut admitted: Vec<Contender> = admitted.collect();
        admitted.sort_by_key(|contender| board.seats.get_index_of(&contender.worker));
        admitted
    }

    fn choose(&mut self, contender: &Contender) -> Option<Bid> {
        let (&Contender { worker, least, .. }, now, before) =
            (contender, self.runtime.now(), self.spent);
        let seat = self.board.seats.get(&worker)?;
        let mut distances =
            if seat.measured_at == now { seat.distances.clone() } else { Default::default() };
        // A holder only gets nearer, so a takeover that failed is not tried again each tick.
        let manner = if contender.is_due { Manner::Bold } else { Manner::Polite };
        let bid = self.survey(|survey| {
            let is_free = survey.is_at_leisure(worker, least);
            is_free.then(|| Screen::new(survey, worker, manner).choose(least, &mut distances))?
        });
        if !distances.is_empty() {
            let seat = &mut self.board.seats[&worker];
            (seat.distances, seat.measured_at) = (distances, now);
        }
        if bid.is_none() {
            self.note_miss(contender, self.spent - before);
        }
        bid
    }

    fn note_miss(&mut self, contender: &Contender, cost: u64) {
        let (now, wait) = (self.runtime.now(), until_refresh(self.runtime, contender.worker));
        let period = refresh_period(self.runtime.pack());
        let refresh_at = now + if wait == Ticks(0) { period } else { wait };
        let news = self.board.news;
        if let Some(seat) = self.board.seats.get_mut(&contender.worker) {
            seat.misses.insert(contender.least, Miss { at: now, news, refresh_at, cost });
        }
    }

    /// Sends idle workers out of the way of walls that wait for nothing else.
    fn clear_the_way(&mut self) {
        let pack = self.runtime.pack();
        let Some(command) =
            pack.settings().colony.step_aside.as_ref().and_then(|id| pack.command(id))
        else {
            return;
        };
        let walls = self.board.files.walls.iter().copied();
        let due = walls.filter(|&wall| until_refresh(self.runtime, wall) == Ticks(0));
        for wall in due.collect::<Vec<_>>() {
            for worker in self.survey(|survey| survey.in_the_way_of(wall)) {
                let Some(spot) = self.host.way_out(wall) else { break };
                let order = Order::new(command, Target::Location(spot)).never_resumed();
                self.runtime.give(self.host, worker, order, Way::Issue);
            }
        }
        self.board.catch_up(self.runtime, self.host);
    }
}

impl Survey<'_> {
    /// A bid as it stands after other claims have been made, if it still does.
    pub fn renew(&self, bid: Bid) -> Option<Bid> {
        let manner = if bid.opening.ousts.is_some() { Manner::Bold } else { Manner::Polite };
        let posting = self.board.postings.get(&bid.task.id)?;
        self.is_at_leisure(bid.worker, bid.urgency).then_some(())?;
        let (_, openings) = Screen::new(self, bid.worker, manner).openings(posting).ok()?;
        let mut same = openings.into_iter().filter(|opening| opening.way == bid.opening.way);
        let opening = same.find(|opening| opening.price() <= bid.weight.total)?;
        Some(Bid { opening, ..bid })
    }

    fn serves_vital_need(&self, worker: ActorId) -> bool {
        self.board.claim_of(worker).and_then(|task| self.need(worker, self.def(task)))
            == Some(Ok(Urgency::Vital))
    }

    /// The idle workers that hold up a wall.
    fn in_the_way_of(&self, wall: ActorId) -> Vec<ActorId> {
        let is_idle = |&actor: &ActorId| {
            self.runtime.is_worker(actor) && self.runtime.current_order(actor).is_none()
        };
        let mut tasks = self.board.tasks_on(wall).filter(|&task| self.raises_wall(task));
        let ready = tasks.find(|task| self.lacks(task.task_type, wall).is_empty());
        let Some(task) = ready.filter(|_| !self.board.is_forbidden(wall)) else {
            return Vec::new();
        };
        let enclosure = self.host.enclosure(wall);
        if enclosure.shut_in.iter().any(|&actor| self.is_blueprint(actor)) {
            return Vec::new();
        }
        // Standing on a site harms nobody until its builder is coming.
        let is_held = self.board.holders(task.id).next().is_some();
        let covered = enclosure.covered.into_iter().filter(|_| is_held);
        enclosure.shut_in.into_iter().chain(covered).filter(is_idle).collect()
    }
}
