//! The auction that gives each of several workers the top task of its queue. When several want the
//! same task, the worker for whom it weighs most wins.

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

const USUAL_LOOK: u64 = 1_000;
/// The factor by which a worker's list of bids grows each time it loses them all. A crowd that
/// wants the same tasks then searches a few times per worker, and not once per task.
const LIST_GROWTH: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct Entries {
    contenders: Vec<Contender>,
    /// The best possible rank of each bidder, with its index.
    standings: BinaryHeap<(Standing, Reverse<usize>)>,
    waiting: Vec<(Standing, usize)>,
}

#[derive(Clone, Debug)]
struct Contender {
    worker: ActorId,
    least: Urgency,
    /// Whether it has just become idle, the board's revision has changed, or its refresh is due.
    is_due: bool,
    /// The size of its last list of bids. It is zero until the worker has searched.
    listed: usize,
    /// What is left of that list, the best last.
    bids: Vec<Bid>,
}

impl Contender {
    fn new(worker: ActorId, min_urgency: Urgency, is_due: bool) -> Self {
        Self { worker, least: min_urgency, is_due, listed: 0, bids: Vec::new() }
    }
}

impl Round<'_> {
    /// Assigns tasks to `workers`, and empties that list. A worker searches only once its upper
    /// bound could win. Those that have searched are settled in this tick, and once the budget is
    /// spent, the others wait for the next.
    pub fn contest(&mut self, workers: &mut Vec<ActorId>, min_urgency: Urgency) {
        let Entries { contenders: mut bidders, standings: mut ranks, mut waiting } =
            std::mem::take(&mut self.board.buffers.entries);
        self.admit(workers, min_urgency, &mut bidders);
        self.hopes(&bidders, &mut ranks);
        let mut has_searched = false;
        while let Some((rank, Reverse(index))) = ranks.pop() {
            let bidder_count = bidders.len();
            let bidder = &mut bidders[index];
            let mut next = Some(index);
            match bidder.bids.pop().map(|bid| self.survey(|view| view.renew(bid))) {
                None if bidder.listed == 0 && has_searched && !self.has_budget() => {
                    waiting.push((rank, index));
                    continue;
                }
                None => has_searched = true,
                Some(None) => {}
                Some(Some(bid)) => {
                    // A waiting worker that is better placed takes this one's turn.
                    next = self.rival(&bid, &bidders, &mut waiting).or_else(|| {
                        let loser = self.take(bid)?;
                        bidders.push(Contender::new(loser, Urgency::Usual, true));
                        Some(bidders.len() - 1)
                    });
                }
            }
            let Some(index) = next else { continue };
            let bidder = &mut bidders[index];
            if bidder.bids.is_empty() {
                self.choose(bidder, bidder_count);
            }
            ranks.extend(bidder.bids.last().map(|bid| (bid.standing(), Reverse(index))));
        }
        bidders.clear();
        waiting.clear();
        self.board.buffers.entries = Entries { contenders: bidders, standings: ranks, waiting };
    }

    /// Selects the workers whose searches the budget should cover, in their running order.
    fn admit(
        &self,
        workers: &mut Vec<ActorId>,
        min_urgency: Urgency,
        admitted: &mut Vec<Contender>,
    ) {
        let (board, now) = (&*self.board, self.runtime.now());
        let last_failure = |worker: &ActorId| board.seats[worker].misses.get(&min_urgency).copied();
        // A stable sort would allocate.
        workers.sort_unstable_by_key(|worker| {
            let state = board.seats.get_full(worker);
            state.map(|(position, _, state)| {
                (state.misses.get(&min_urgency).map(|failure| failure.at), position)
            })
        });
        let (mut left, mut spare) = (self.budget_left().max(SPARE_BUDGET), SPARE_BUDGET);
        admitted.extend(workers.drain(..).filter_map(|worker| {
            let failure = last_failure(&worker);
            let is_due = failure
                .is_none_or(|failure| failure.news != board.news || failure.refresh_at <= now);
            let cost = failure.map_or(USUAL_LOOK, |failure| failure.cost);
            if is_due {
                (left > 0).then(|| left = left.saturating_sub(cost))?;
            } else {
                spare = spare.checked_sub(cost)?;
            }
            Some(Contender::new(worker, min_urgency, is_due))
        }));
        admitted.sort_unstable_by_key(|bidder| board.seats.get_index_of(&bidder.worker));
    }

    fn hopes(&mut self, bidders: &[Contender], ranks: &mut BinaryHeap<(Standing, Reverse<usize>)>) {
        if bidders.len() == 1 {
            return ranks.push((Standing::HIGHEST, Reverse(0)));
        }
        let bounds = bidders.iter().enumerate().filter_map(|(index, bidder)| {
            let Contender { worker, least: min_urgency, .. } = *bidder;
            let spent_before = self.spent;
            let bound =
                self.survey(|view| Some(Prospects::new(view, worker, min_urgency).next(None)?.0));
            if bound.is_none() {
                self.note_miss(bidder, self.spent - spent_before);
            }
            Some((bound?, Reverse(index)))
        });
        ranks.extend(bounds);
    }

    fn rival(
        &mut self,
        bid: &Bid,
        bidders: &[Contender],
        waiting: &mut Vec<(Standing, usize)>,
    ) -> Option<usize> {
        let contending = waiting.iter().filter(|&&(bound, _)| bound > bid.standing());
        let workers = contending.map(|&(_, index)| bidders[index].worker);
        let best = |view: &Survey<'_>| {
            view.best_placed(view.board.postings.get(&bid.task.id)?, workers, Manner::Bold)
        };
        let rival = self.survey(best).filter(|rival| rival.standing() > bid.standing())?.worker;
        let place = waiting.iter().position(|&(_, index)| bidders[index].worker == rival)?;
        Some(waiting.remove(place).1)
    }

    /// Gives a bidder a new list of bids. It never needs more than there are bidders.
    fn choose(&mut self, bidder: &mut Contender, bidder_count: usize) {
        let Contender { worker, least: min_urgency, .. } = *bidder;
        let now = self.runtime.now();
        let spent_before = self.spent;
        let Some(state) = self.board.seats.get(&worker) else { return };
        let mut distances =
            if state.measured_at == now { state.distances.clone() } else { Default::default() };
        // A holder only gets nearer, so a takeover that failed is not tried again each tick.
        let mode = if bidder.is_due { Manner::Bold } else { Manner::Polite };
        bidder.listed = (bidder.listed * LIST_GROWTH).clamp(1, bidder_count);
        let search = |view: &Survey<'_>| {
            let is_free = view.is_at_leisure(worker, min_urgency);
            is_free.then(|| {
                Screen::new(view, worker, mode).choose(min_urgency, bidder.listed, &mut distances)
            })
        };
        bidder.bids = self.survey(search).unwrap_or_default();
        if !distances.is_empty() {
            let state = &mut self.board.seats[&worker];
            state.distances = distances;
            state.measured_at = now;
        }
        if bidder.bids.is_empty() {
            self.note_miss(bidder, self.spent - spent_before);
        }
    }

    fn note_miss(&mut self, bidder: &Contender, cost: u64) {
        let (now, wait) = (self.runtime.now(), until_refresh(self.runtime, bidder.worker));
        let period = refresh_period(self.runtime.pack());
        let refresh_at = now + if wait == Ticks(0) { period } else { wait };
        let revision = self.board.news;
        if let Some(state) = self.board.seats.get_mut(&bidder.worker) {
            state.misses.insert(bidder.least, Miss { at: now, news: revision, refresh_at, cost });
        }
    }
}
