//! Assigning workers to alerts. The search starts at the alert, so busy workers run no searches.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::choose::Bid;
use super::round::{Round, SPARE_BUDGET};
use super::screen::Manner;
use super::survey::{Survey, refresh_period};
use super::{TaskId, Urgency};

impl Round<'_> {
    /// Fills the slots of alerts, starting with the alert and worker that weigh most together.
    pub fn answer_alerts(&mut self) {
        if self.board.files.alerts.is_empty()
            || (self.board.alerts_due > self.runtime.now() && self.board.fresh_alerts.is_empty())
        {
            return;
        }
        let new_alerts = std::mem::take(&mut self.board.fresh_alerts);
        let spent_before = self.spent;
        let tiles_before = self.board.effort.tiles;
        let mut pending: Vec<TaskId> = self.board.files.alerts.iter().rev().copied().collect();
        let mut ranks = BinaryHeap::new();
        let mut bids = BTreeMap::new();
        let mut is_answered = false;
        loop {
            // Alerts that nobody can take cost no search, and must not crowd out the others.
            while (self.has_budget() || self.board.effort.tiles == tiles_before)
                && let Some(alert) = pending.pop()
            {
                if let Some(bid) =
                    self.survey(|view| view.answer_to(alert, new_alerts.contains(&alert)))
                {
                    ranks.push((bid.standing(), Reverse(alert)));
                    bids.insert(alert, bid);
                }
            }
            let Some((_, Reverse(alert))) = ranks.pop() else { break };
            if let Some(bid) = bids.remove(&alert).and_then(|bid| self.survey(|it| it.renew(bid))) {
                let worker = bid.worker;
                self.take(bid);
                is_answered = true;
                // An order that finished at once must not be given again and again.
                if self.board.claim_of(worker).is_none_or(|task| task.id != alert) {
                    continue;
                }
            }
            pending.push(alert);
        }
        if !is_answered && self.spent - spent_before > SPARE_BUDGET {
            self.board.alerts_due = self.runtime.now() + refresh_period(self.runtime.pack());
        }
    }
}

impl Survey<'_> {
    /// Returns the best bid among the workers that an alert may interrupt. A new alert may also
    /// take its task from a holder that is much worse placed.
    fn answer_to(&self, alert: TaskId, is_new: bool) -> Option<Bid> {
        let posting = self.board.postings.get(&alert)?;
        let has_slot = posting.claims.len() < self.def(posting.task).slots as usize;
        let workers =
            self.board.seats.keys().copied().filter(|&it| self.is_at_leisure(it, Urgency::Alert));
        (has_slot || is_new).then(|| {
            self.best_placed(posting, workers, if is_new { Manner::Bold } else { Manner::Polite })
        })?
    }
}
