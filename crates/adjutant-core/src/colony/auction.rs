//! The auction that gives each of several workers the top task of its queue. When several want the
//! same task, the worker for whom it weighs most wins.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Urgency;
use super::assign::{AssignPass, RETRY_BUDGET_TILES};
use super::board::FailedSearch;
use super::candidates::{Candidates, TaskRank};
use super::choose::Bid;
use super::eligibility::{ClaimMode, Eligibility};
use super::view::{BoardView, refresh_period, ticks_until_refresh};
use crate::runtime::{ActorId, Ticks};

const TYPICAL_SEARCH_TILES: u64 = 1_000;
/// The factor by which a worker's list of bids grows each time it loses them all. A crowd that
/// wants the same tasks then searches a few times per worker, and not once per task.
const LIST_GROWTH: usize = 8;

/// The best possible rank of each bidder, with its index.
type BidderRanks = BinaryHeap<(TaskRank, Reverse<usize>)>;

#[derive(Clone, Debug, Default)]
pub(super) struct AuctionBuffers {
    bidders: Vec<Bidder>,
    ranks: BidderRanks,
    waiting: Vec<(TaskRank, usize)>,
}

#[derive(Clone, Debug)]
struct Bidder {
    worker: ActorId,
    /// Its position among the board's workers.
    position: usize,
    failure: Option<FailedSearch>,
    min_urgency: Urgency,
    /// Whether it has just become idle, the board's revision has changed, or its refresh is due.
    is_due: bool,
    /// The size of its last list of bids. It is zero until the worker has searched.
    list_size: usize,
    /// What is left of that list, the best last.
    bids: Vec<Bid>,
}

impl Bidder {
    fn new(worker: ActorId, min_urgency: Urgency, is_due: bool) -> Self {
        Self {
            worker,
            position: 0,
            failure: None,
            min_urgency,
            is_due,
            list_size: 0,
            bids: Vec::new(),
        }
    }

    /// A holder only gets nearer, so a takeover that failed is not tried again each tick.
    fn mode(&self) -> ClaimMode {
        if self.is_due { ClaimMode::Takeover } else { ClaimMode::FreeSlot }
    }
}

impl AssignPass<'_> {
    /// Assigns tasks to `workers`, and empties that list. A worker searches only once its upper
    /// bound could win. Those that have searched are settled in this tick, and once the budget is
    /// spent, the others wait for the next.
    pub fn run_auction(&mut self, workers: &mut Vec<ActorId>, min_urgency: Urgency) {
        let AuctionBuffers { mut bidders, mut ranks, mut waiting } =
            std::mem::take(&mut self.board.buffers.auction);
        self.select_bidders(workers, min_urgency, &mut bidders);
        // A need is never taken over.
        if min_urgency != Urgency::Vital && bidders.iter().any(|bidder| bidder.is_due) {
            let mut contested = std::mem::take(&mut self.board.buffers.contested);
            self.with_view(|view| view.list_contested(&mut contested));
            self.board.buffers.contested = contested;
        }
        self.push_upper_bounds(&bidders, &mut ranks);
        let mut has_searched = false;
        while let Some((rank, Reverse(index))) = ranks.pop() {
            let bidder_count = bidders.len();
            let bidder = &mut bidders[index];
            let mut next = Some(index);
            match bidder.bids.pop().map(|bid| self.with_view(|view| view.revalidate(bid))) {
                None if bidder.list_size == 0 && has_searched && !self.has_budget() => {
                    waiting.push((rank, index));
                    continue;
                }
                None => has_searched = true,
                Some(None) => {}
                Some(Some(bid)) => {
                    // A waiting worker that is better placed takes this one's turn.
                    next = self.take_better_bidder(&bid, &bidders, &mut waiting).or_else(|| {
                        let loser = self.claim(bid)?;
                        bidders.push(Bidder::new(loser, Urgency::Usual, true));
                        Some(bidders.len() - 1)
                    });
                }
            }
            let Some(index) = next else { continue };
            let bidder = &mut bidders[index];
            if bidder.bids.is_empty() {
                self.refill_bids(bidder, bidder_count);
            }
            ranks.extend(bidder.bids.last().map(|bid| (bid.rank(), Reverse(index))));
        }
        bidders.clear();
        waiting.clear();
        self.board.buffers.contested.tasks.clear();
        self.board.buffers.auction = AuctionBuffers { bidders, ranks, waiting };
    }

    /// Selects the workers whose searches the budget should cover, in their running order.
    fn select_bidders(
        &self,
        workers: &mut Vec<ActorId>,
        min_urgency: Urgency,
        bidders: &mut Vec<Bidder>,
    ) {
        let (board, now) = (&*self.board, self.runtime.now());
        let has_open_tasks = !workers.is_empty() && board.task_grid.has_open_tasks();
        bidders.extend(workers.drain(..).filter_map(|worker| {
            let (position, _, state) = board.workers.get_full(&worker)?;
            let failure = state.failed_searches.get(&min_urgency).copied();
            let is_due =
                failure.is_none_or(|it| it.revision != board.revision || it.refresh_at <= now);
            (is_due || has_open_tasks).then(|| Bidder {
                position,
                failure,
                ..Bidder::new(worker, min_urgency, is_due)
            })
        }));
        // A stable sort would allocate.
        bidders.sort_unstable_by_key(|bidder| (bidder.failure.map(|it| it.at), bidder.position));
        let (mut left, mut spare) =
            (self.budget_left().max(RETRY_BUDGET_TILES), RETRY_BUDGET_TILES);
        bidders.retain(|bidder| {
            let cost = bidder.failure.map_or(TYPICAL_SEARCH_TILES, |failure| failure.cost_tiles);
            if bidder.is_due {
                (left > 0).then(|| left = left.saturating_sub(cost)).is_some()
            } else {
                spare.checked_sub(cost).map(|rest| spare = rest).is_some()
            }
        });
        bidders.sort_unstable_by_key(|bidder| bidder.position);
    }

    fn push_upper_bounds(&mut self, bidders: &[Bidder], ranks: &mut BidderRanks) {
        if bidders.len() == 1 {
            return ranks.push((TaskRank::HIGHEST, Reverse(0)));
        }
        let bounds = bidders.iter().enumerate().filter_map(|(index, bidder)| {
            let Bidder { worker, min_urgency, .. } = *bidder;
            let spent_before = self.spent_tiles;
            let bound = self.with_view(|view| {
                Some(Candidates::new(view, worker, min_urgency, bidder.mode()).next(None)?.0)
            });
            if bound.is_none() {
                self.record_failed_search(bidder, self.spent_tiles - spent_before);
            }
            Some((bound?, Reverse(index)))
        });
        ranks.extend(bounds);
    }

    fn take_better_bidder(
        &mut self,
        bid: &Bid,
        bidders: &[Bidder],
        waiting: &mut Vec<(TaskRank, usize)>,
    ) -> Option<usize> {
        let contending = waiting.iter().filter(|&&(bound, _)| bound > bid.rank());
        let workers = contending.map(|&(_, index)| bidders[index].worker);
        let best = |view: &BoardView<'_>| {
            view.best_bid_for(view.board.postings.get(&bid.task.id)?, workers, ClaimMode::Takeover)
        };
        let rival = self.with_view(best).filter(|rival| rival.rank() > bid.rank())?.worker;
        let place = waiting.iter().position(|&(_, index)| bidders[index].worker == rival)?;
        Some(waiting.remove(place).1)
    }

    /// Gives a bidder a new list of bids. It never needs more than there are bidders.
    fn refill_bids(&mut self, bidder: &mut Bidder, bidder_count: usize) {
        let Bidder { worker, min_urgency, .. } = *bidder;
        let now = self.runtime.now();
        let spent_before = self.spent_tiles;
        let Some(state) = self.board.workers.get(&worker) else { return };
        let mut distances =
            if state.measured_at == now { state.distances.clone() } else { Default::default() };
        let mode = bidder.mode();
        bidder.list_size = (bidder.list_size * LIST_GROWTH).clamp(1, bidder_count);
        let search = |view: &BoardView<'_>| {
            view.is_available(worker, min_urgency).then_some(())?;
            let mut eligibility = Eligibility::new(view, worker, mode);
            Some(eligibility.best_bids(min_urgency, bidder.list_size, &mut distances))
        };
        bidder.bids = self.with_view(search).unwrap_or_default();
        if !distances.is_empty() {
            let state = &mut self.board.workers[&worker];
            state.distances = distances;
            state.measured_at = now;
        }
        if bidder.bids.is_empty() {
            self.record_failed_search(bidder, self.spent_tiles - spent_before);
        }
    }

    fn record_failed_search(&mut self, bidder: &Bidder, cost_tiles: u64) {
        let (now, wait) = (self.runtime.now(), ticks_until_refresh(self.runtime, bidder.worker));
        let period = refresh_period(self.runtime.pack());
        let refresh_at = now + if wait == Ticks(0) { period } else { wait };
        let failure =
            FailedSearch { at: now, revision: self.board.revision, refresh_at, cost_tiles };
        if let Some(state) = self.board.workers.get_mut(&bidder.worker) {
            state.failed_searches.insert(bidder.min_urgency, failure);
        }
    }
}
