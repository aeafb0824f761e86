//! Assigning workers to alerts. The search starts at the alert, so busy workers run no searches.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::assign::{AssignPass, RETRY_BUDGET_TILES};
use super::choose::Bid;
use super::eligibility::ClaimMode;
use super::view::{BoardView, refresh_period};
use super::{TaskId, Urgency};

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
        let mut bids = BTreeMap::new();
        let mut is_answered = false;
        loop {
            // Alerts that nobody can take cost no search, and must not crowd out the others.
            while (self.has_budget() || self.board.search_stats.tiles == tiles_before)
                && let Some(alert) = pending.pop()
            {
                let is_new = new_alerts.contains(&alert);
                if let Some(bid) = self.with_view(|view| view.best_responder(alert, is_new)) {
                    ranks.push((bid.rank(), Reverse(alert)));
                    bids.insert(alert, bid);
                }
            }
            let Some((_, Reverse(alert))) = ranks.pop() else { break };
            let bid = bids.remove(&alert);
            if let Some(bid) = bid.and_then(|bid| self.with_view(|view| view.revalidate(bid))) {
                let worker = bid.worker;
                self.claim(bid);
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
    fn best_responder(&self, alert: TaskId, is_new: bool) -> Option<Bid> {
        let posting = self.board.postings.get(&alert)?;
        let has_slot = posting.claims.len() < self.def(posting.task).slots as usize;
        let workers =
            self.board.workers.keys().copied().filter(|&it| self.is_available(it, Urgency::Alert));
        let mode = if is_new { ClaimMode::Takeover } else { ClaimMode::FreeSlot };
        (has_slot || is_new).then(|| self.best_bid_for(posting, workers, mode))?
    }
}
