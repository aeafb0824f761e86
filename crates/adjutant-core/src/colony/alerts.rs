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
        (is_new || posting.claims.len() < def.slots as usize).then_some(())?;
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
        let bound =
            |it: &Responder| self.falloff.max_weight(base(it), self.min_distance(it.at, site));
        // The bits of a number that is not negative sort as the number does.
        let bounds = responders
            .iter()
            .zip(0..)
            .map(|(it, place)| (bound(it).abs().to_bits(), Reverse(place)));
        let mut bounds: BinaryHeap<(u64, Reverse<usize>)> = bounds.collect();
        let (mut search, mut best) = (self.search_toward(object), Shortlist::new(1));
        while let Some((bound, Reverse(place))) = bounds.pop() {
            let responder @ &Responder { worker, .. } = &responders[place];
            if let Some(total) = best.cutoff().map(|bid| bid.weight.total) {
                if f64::from_bits(bound) < total {
                    break;
                }
                if search
                    .distance_to(worker, self.falloff.max_distance(base(responder), total))
                    .is_none()
                {
                    continue;
                }
            }
            if self.is_available(worker, Urgency::Alert) {
                for bid in
                    Eligibility::new(self, worker, mode).unmeasured_bids(posting, Urgency::Alert)
                {
                    self.measure_bid(&mut best, bid, |limit| search.distance_to(worker, limit));
                }
            }
        }
        best.bids.pop()
    }
}
