//! Giving each of several workers the top of its queue. Of those that want one task, the one for
//! whom it weighs most gets it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Urgency;
use super::board::Miss;
use super::choose::Bid;
use super::prospects::{Prospects, Standing};
use super::round::{Round, SPARE_BUDGET};
use super::screen::{Manner, Screen};
use super::survey::{Survey, refresh_period, until_refresh};
use crate::runtime::{ActorId, Ticks};

/// About what a look costs that finds a task, in tiles.
const USUAL_LOOK: u64 = 1_000;
/// How many times more tasks a worker lists after each list that it has lost to others, so that a
/// crowd which all wants the same floods a few times each, and not once for each task.
const LIST_GROWTH: usize = 8;

/// The memory of one contest, which passes to the next.
#[derive(Clone, Debug, Default)]
pub(super) struct Entries {
    contenders: Vec<Contender>,
    /// What each could bid at best, by its turn.
    standings: BinaryHeap<(Standing, Reverse<usize>)>,
    waiting: Vec<(Standing, usize)>,
}

#[derive(Clone, Debug)]
struct Contender {
    worker: ActorId,
    /// It looks only at tasks that are this urgent.
    least: Urgency,
    /// It has a reason to look: it has just come free, there is news, or its refresh has come.
    is_due: bool,
    /// How many tasks it listed last. It is zero until it has flooded.
    listed: usize,
    /// What is left of that list, the best last.
    bids: Vec<Bid>,
}

impl Contender {
    fn new(worker: ActorId, least: Urgency, is_due: bool) -> Self {
        Self { worker, least, is_due, listed: 0, bids: Vec::new() }
    }
}

impl Round<'_> {
    /// A worker floods only once its best hope could still win. Those that have flooded are settled
    /// in this tick, and once the budget is spent the others wait for the next.
    /// It empties `workers`.
    pub fn contest(&mut self, workers: &mut Vec<ActorId>, least: Urgency) {
        let Entries { mut contenders, mut standings, mut waiting } =
            std::mem::take(&mut self.board.buffers.entries);
        self.admit(workers, least, &mut contenders);
        self.hopes(&contenders, &mut standings);
        let mut has_flooded = false;
        while let Some((standing, Reverse(turn))) = standings.pop() {
            let (crowd, contender) = (contenders.len(), &mut contenders[turn]);
            let mut next = Some(turn);
            match contender.bids.pop().map(|bid| self.survey(|survey| survey.renew(bid))) {
                None if contender.listed == 0 && has_flooded && !self.has_budget() => {
                    waiting.push((standing, turn));
                    continue;
                }
                None => has_flooded = true,
                Some(None) => {}
                Some(Some(bid)) => {
                    // It gives its place in this tick to a waiting worker that is better placed.
                    next = self.rival(&bid, &contenders, &mut waiting).or_else(|| {
                        let loser = self.take(bid)?;
                        contenders.push(Contender::new(loser, Urgency::Usual, true));
                        Some(contenders.len() - 1)
                    });
                }
            }
            let Some(turn) = next else { continue };
            let contender = &mut contenders[turn];
            if contender.bids.is_empty() {
                self.choose(contender, crowd);
            }
            standings.extend(contender.bids.last().map(|bid| (bid.standing(), Reverse(turn))));
        }
        contenders.clear();
        waiting.clear();
        self.board.buffers.entries = Entries { contenders, standings, waiting };
    }

    /// Those whose looks the budget can be expected to cover, in the order in which they run.
    fn admit(&self, workers: &mut Vec<ActorId>, least: Urgency, admitted: &mut Vec<Contender>) {
        let (board, now) = (&*self.board, self.runtime.now());
        let miss_of = |worker: &ActorId| board.seats[worker].misses.get(&least).copied();
        // A stable sort would allocate.
        workers.sort_unstable_by_key(|worker| {
            let seat = board.seats.get_full(worker);
            seat.map(|(position, _, seat)| (seat.misses.get(&least).map(|miss| miss.at), position))
        });
        let (mut left, mut spare) = (self.budget_left().max(SPARE_BUDGET), SPARE_BUDGET);
        admitted.extend(workers.drain(..).filter_map(|worker| {
            let miss = miss_of(&worker);
            let is_due = miss.is_none_or(|miss| miss.news != board.news || miss.refresh_at <= now);
            let cost = miss.map_or(USUAL_LOOK, |miss| miss.cost);
            if is_due {
                (left > 0).then(|| left = left.saturating_sub(cost))?;
            } else {
                spare = spare.checked_sub(cost)?;
            }
            Some(Contender::new(worker, least, is_due))
        }));
        admitted.sort_unstable_by_key(|contender| board.seats.get_index_of(&contender.worker));
    }

    /// What each could bid at best, by its turn. It costs no search.
    fn hopes(
        &mut self,
        contenders: &[Contender],
        standings: &mut BinaryHeap<(Standing, Reverse<usize>)>,
    ) {
        if contenders.len() == 1 {
            return standings.push((Standing::HIGHEST, Reverse(0)));
        }
        let hopes = contenders.iter().enumerate().filter_map(|(turn, contender)| {
            let (&Contender { worker, least, .. }, before) = (contender, self.spent);
            let hope =
                self.survey(|survey| Some(Prospects::new(survey, worker, least).next(None)?.0));
            if hope.is_none() {
                self.note_miss(contender, self.spent - before);
            }
            Some((hope?, Reverse(turn)))
        });
        standings.extend(hopes);
    }

    /// Takes out of `waiting` the worker that would outbid a bid, if one would.
    fn rival(
        &mut self,
        bid: &Bid,
        contenders: &[Contender],
        waiting: &mut Vec<(Standing, usize)>,
    ) -> Option<usize> {
        let hopeful = waiting.iter().filter(|&&(hope, _)| hope > bid.standing());
        let workers = hopeful.map(|&(_, turn)| contenders[turn].worker);
        let best = |survey: &Survey<'_>| {
            survey.best_placed(survey.board.postings.get(&bid.task.id)?, workers, Manner::Bold)
        };
        let rival = self.survey(best).filter(|rival| rival.standing() > bid.standing())?.worker;
        let place = waiting.iter().position(|&(_, turn)| contenders[turn].worker == rival)?;
        Some(waiting.remove(place).1)
    }

    /// Gives a contender a new list of bids. It needs no more than there are in the `crowd`.
    fn choose(&mut self, contender: &mut Contender, crowd: usize) {
        let (&mut Contender { worker, least, .. }, now, before) =
            (&mut *contender, self.runtime.now(), self.spent);
        let Some(seat) = self.board.seats.get(&worker) else { return };
        let mut distances =
            if seat.measured_at == now { seat.distances.clone() } else { Default::default() };
        // A holder only gets nearer, so a takeover that failed is not tried again each tick.
        let manner = if contender.is_due { Manner::Bold } else { Manner::Polite };
        contender.listed = (contender.listed * LIST_GROWTH).clamp(1, crowd);
        let look = |survey: &Survey<'_>| {
            let is_free = survey.is_at_leisure(worker, least);
            is_free.then(|| {
                Screen::new(survey, worker, manner).choose(least, contender.listed, &mut distances)
            })
        };
        contender.bids = self.survey(look).unwrap_or_default();
        if !distances.is_empty() {
            let seat = &mut self.board.seats[&worker];
            (seat.distances, seat.measured_at) = (distances, now);
        }
        if contender.bids.is_empty() {
            self.note_miss(contender, self.spent - before);
        }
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
}
