//! Alerts, which choose their workers. The flood starts at the alert, so a busy worker still
//! floods nothing.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::choose::Bid;
use super::round::{Round, SPARE_BUDGET};
use super::screen::{Manner, Screen};
use super::survey::{Survey, refresh_period};
use super::{TaskId, Urgency};

impl Round<'_> {
    /// Fills the slots of alerts, the heaviest pairing of an alert and a worker first.
    pub fn answer_alerts(&mut self) {
        if self.board.files.alerts.is_empty() || self.board.alerts_due > self.runtime.now() {
            return;
        }
        let (before, tiles_before) = (self.spent, self.board.effort.tiles);
        let mut pending: Vec<TaskId> = self.board.files.alerts.iter().rev().copied().collect();
        let (mut standings, mut bids, mut is_answered) =
            (BinaryHeap::new(), BTreeMap::new(), false);
        loop {
            // Alerts that nobody can take cost no search, and must not crowd out the others.
            while (self.has_budget() || self.board.effort.tiles == tiles_before)
                && let Some(alert) = pending.pop()
            {
                if let Some(bid) = self.survey(|survey| survey.best_placed(alert)) {
                    standings.push((bid.standing(), Reverse(alert)));
                    bids.insert(alert, bid);
                }
            }
            let Some((_, Reverse(alert))) = standings.pop() else { break };
            if let Some(bid) = bids.remove(&alert).and_then(|bid| self.survey(|it| it.renew(bid))) {
                let worker = bid.worker;
                self.take(bid);
                is_answered = true;
                // An order that was over at once must not be given again and again.
                if self.board.claim_of(worker).is_none_or(|task| task.id != alert) {
                    continue;
                }
            }
            pending.push(alert);
        }
        if !is_answered && self.spent - before > SPARE_BUDGET {
            self.board.alerts_due = self.runtime.now() + refresh_period(self.runtime.pack());
        }
    }
}

impl Survey<'_> {
    /// The bid of the worker for whom an alert weighs most, among those that it may call away.
    fn best_placed(&self, alert: TaskId) -> Option<Bid> {
        let posting = self.board.postings.get(&alert)?;
        if posting.claims.len() >= self.def(posting.task).slots as usize {
            return None;
        }
        let (task, urgency, mut bids) = (posting.task, Urgency::Alert, Vec::new());
        for &worker in
            self.board.seats.keys().filter(|&&worker| self.is_at_leisure(worker, urgency))
        {
            let Ok((weight, openings)) =
                Screen::new(self, worker, Manner::Polite).openings(posting)
            else {
                continue;
            };
            bids.extend(openings.into_iter().map(|opening| {
                let places = [worker, opening.way.goal].map(|actor| self.host.position(actor));
                let shortest = self.shortest(places[0], places[1]) + opening.way.onward;
                let bid = Bid { worker, task, opening, weight: weight.clone(), urgency };
                (self.falloff.bound(weight.base(), shortest), bid)
            }));
        }
        bids.sort_by(|a, b| b.0.total_cmp(&a.0));

        let (mut floods, mut best) = (BTreeMap::new(), None);
        for (_, bid) in bids {
            let (worker, goal) = (bid.worker, bid.opening.way.goal);
            let flood = floods.entry(goal).or_insert_with(|| self.flood_toward(goal));
            self.improve(&mut best, bid, |limit| flood.distance_to(worker, limit));
        }
        best
    }
}
