//! Assigning workers to alerts. The search starts at the alert, so busy workers run no searches.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::assign::{AssignPass, RETRY_BUDGET_TILES};
use super::choose::{Bid, Shortlist};
use super::eligibility::{ClaimMode, Eligibility};
use super::task::Posting;
use super::view::{BoardView, refresh_period};
use super::{TaskId, Urgency};
use crate::model::Location;
use crate::runtime::program::TaskOrigin;
use crate::runtime::{ActorId, TaskTypeIndex};

/// A worker that an alert may interrupt.
struct Responder {
    worker: ActorId,
    at: Option<Location>,
    /// The part of its weight that is the same for all tasks of a type.
    type_weight: f64,
}

/// The responders for each task type that has needed them.
type Responders = BTreeMap<TaskTypeIndex, Vec<Responder>>;

impl AssignPass<'_> {
    /// Fills the slots of alerts, starting with the alert and worker that weigh most together.
    pub fn assign_alerts(&mut self) {
        let is_due = self.board.next_alert_check <= self.runtime.now();
        if self.board.indexes.alerts.is_empty() || (!is_due && self.board.new_alerts.is_empty()) {
            return;
        }
        let new_alerts = std::mem::take(&mut self.board.new_alerts);
        let spent_before = self.spent_tiles;
        let tiles_before = self.board.search_stats.tiles;
        let mut pending: Vec<TaskId> = self.board.indexes.alerts.iter().rev().copied().collect();
        let mut ranks = BinaryHeap::new();
        let (mut bids, mut responders) = (BTreeMap::new(), Responders::new());
        let mut is_answered = false;
        loop {
            // Alerts that nobody can take cost no search, and must not crowd out the others.
            while (self.has_budget() || self.board.search_stats.tiles == tiles_before)
                && let Some(alert) = pending.pop()
            {
                let is_new = new_alerts.contains(&alert);
                if let Some(bid) =
                    self.with_view(|view| view.best_responder(alert, is_new, &mut responders))
                {
                    ranks.push((bid.rank(), Reverse(alert)));
                    bids.insert(alert, bid);
                }
            }
            let Some((_, Reverse(alert))) = ranks.pop() else { break };
            let bid = bids.remove(&alert);
            if let Some(bid) = bid.and_then(|bid| self.with_view(|view| view.revalidate(bid))) {
                let worker = bid.worker;
                if self.claim(bid).is_some() {
                    responders.clear();
                } else if !self.with_view(|view| view.is_available(worker, Urgency::Alert)) {
                    responders.values_mut().for_each(|all| all.retain(|it| it.worker != worker));
                }
                is_answered = true;
                // An order that finished at once must not be given again and again.
                if self.board.claim_of(worker).is_none_or(|task| task.id != alert) {
                    continue;
                }
            }
            pending.push(alert);
        }
        if !is_answered && self.spent_tiles - spent_before > RETRY_BUDGET_TILES {
            self.board.next_alert_check = self.runtime.now() + refresh_period(self.runtime.pack());
        }
    }
}

impl BoardView<'_> {
    /// Returns the best bid among the workers that an alert may interrupt. A new alert may also
    /// take its task from a holder that is much worse placed.
    fn best_responder(
        &self,
        alert: TaskId,
        is_new: bool,
        responders: &mut Responders,
    ) -> Option<Bid> {
        let posting = self.board.postings.get(&alert)?;
        let def = self.def(posting.task);
        let mut claims = posting.claims.iter().filter_map(|order| self.board.claims.get(order));
        let is_contested = is_new && claims.any(|it| it.can_be_taken_over(self.runtime.now()));
        (is_contested || posting.claims.len() < def.slots as usize).then_some(())?;
        let mode = if is_new { ClaimMode::Takeover } else { ClaimMode::FreeSlot };
        let responders =
            responders.entry(posting.task.task_type).or_insert_with(|| self.responders(posting));
        // A weight that depends on the pair, or a way that leads by a source, has no quick bound.
        if def.factors_read_object || def.origin == TaskOrigin::Supply {
            let workers = responders.iter().map(|it| it.worker);
            let workers = workers.filter(|&it| self.is_available(it, Urgency::Alert));
            return self.best_bid_for(posting, workers, mode);
        }
        self.nearest_responder(posting, responders, mode)
    }

    fn responders(&self, posting: &Posting) -> Vec<Responder> {
        let workers = self.board.workers.keys().copied();
        let responders =
            workers.filter(|&it| self.is_available(it, Urgency::Alert)).filter_map(|worker| {
                let weight = self.weigh_type(worker, posting);
                let at = self.host.position(worker);
                (weight.preference > 0.0).then(|| Responder {
                    worker,
                    at,
                    type_weight: weight.base(),
                })
            });
        responders.collect()
    }

    /// Finds the bid of [`Self::best_bid_for`], but checks only the workers that could win.
    fn nearest_responder(
        &self,
        posting: &Posting,
        responders: &[Responder],
        mode: ClaimMode,
    ) -> Option<Bid> {
        let (object, rate) = (posting.task.object, self.def(posting.task).aging);
        let aging = self.aging(rate, posting.waiting_since);
        let base = |it: &Responder| it.type_weight * posting.object_weight * aging;
        let site = self.host.position(object);
        let bound = |it: &Responder| {
            self.falloff.max_weight(base(it), self.min_distance(it.at, site)).abs()
        };
        let (mut search, mut best) = (self.search_toward(object), Shortlist::new(1));
        let mut ask = |best: &mut Shortlist, responder: &Responder| {
            let worker = responder.worker;
            let may_win = best.cutoff().is_none_or(|bid| {
                let limit = self.falloff.max_distance(base(responder), bid.weight.total);
                search.distance_to(worker, limit).is_some_and(|distance| distance <= limit)
            });
            if may_win && self.is_available(worker, Urgency::Alert) {
                for bid in
                    Eligibility::new(self, worker, mode).unmeasured_bids(posting, Urgency::Alert)
                {
                    self.measure_bid(best, bid, |limit| search.distance_to(worker, limit));
                }
            }
        };
        let to_beat = |best: &Shortlist| best.cutoff().map_or(0.0, |bid| bid.weight.total);

        // The likeliest worker's bid rules out most of the others, which then need no sorting.
        let first = likeliest(responders, site, bound)?;
        ask(&mut best, &responders[first]);
        let mut rivals = rivals(responders, site, bound, to_beat(&best));
        rivals.retain(|&(_, Reverse(place))| place != first);
        while let Some((bound, Reverse(place))) = rivals.pop()
            && f64::from_bits(bound) >= to_beat(&best)
        {
            ask(&mut best, &responders[place]);
        }
        best.bids.pop()
    }
}

/// Returns the place of the first responder with the highest bound.
fn likeliest(
    responders: &[Responder],
    site: Option<Location>,
    bound: impl Fn(&Responder) -> f64,
) -> Option<usize> {
    let mut likeliest: Option<(f64, usize)> = None;
    sift(responders, site, |place, it| {
        let own = bound(it);
        let is_likelier = likeliest.is_none_or(|(most, _)| own > most);
        likeliest = is_likelier.then_some((own, place)).or(likeliest);
        is_likelier
    });
    likeliest.map(|(_, place)| place)
}

/// Returns the bounds that reach `to_beat`, each with its responder's place. They are given as
/// bits, which sort as numbers that are not negative do.
fn rivals(
    responders: &[Responder],
    site: Option<Location>,
    bound: impl Fn(&Responder) -> f64,
    to_beat: f64,
) -> BinaryHeap<(u64, Reverse<usize>)> {
    let mut rivals = BinaryHeap::new();
    sift(responders, site, |place, it| {
        let own = Some(bound(it)).filter(|&own| own >= to_beat);
        rivals.extend(own.map(|own| (own.to_bits(), Reverse(place))));
        own.is_some()
    });
    rivals
}

/// Offers each responder to `accept`, except those that are no nearer to `site`, and no more
/// willing, than one that it has turned down. Their bounds cannot be higher than that one's.
fn sift(
    responders: &[Responder],
    site: Option<Location>,
    mut accept: impl FnMut(usize, &Responder) -> bool,
) {
    let (mut refused_square, mut refused_weight) = (f64::INFINITY, 0.0);
    for (place, responder) in responders.iter().enumerate() {
        let ends = responder.at.zip(site);
        let square = ends.map_or(0.0, |(at, site)| at.ground_distance_squared(site));
        let is_outdone = square >= refused_square && responder.type_weight <= refused_weight;
        if !is_outdone && !accept(place, responder) && square < refused_square {
            (refused_square, refused_weight) = (square, responder.type_weight);
        }
    }
}
