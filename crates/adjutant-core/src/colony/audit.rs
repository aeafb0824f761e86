//! The board's invariants, for tests.

use std::collections::BTreeSet;

use super::task::Load;
use super::{Board, ColonyHost};
use crate::runtime::{ActorId, OrderId, Runtime};

impl Board {
    /// Panics if an invariant is broken, and returns the names of the limits that were reached.
    #[doc(hidden)]
    pub fn audit(&self, runtime: &Runtime, host: &dyn ColonyHost) -> Vec<&'static str> {
        let mut reached = Vec::new();
        let mut reserved: BTreeSet<(ActorId, OrderId)> = BTreeSet::new();
        for (&order, claim) in &self.claims {
            let held = runtime.current_order(claim.worker).into_iter();
            let is_alive = held.chain(runtime.queue(claim.worker)).any(|it| it.id == order);
            assert!(is_alive, "a claim outlives its order: {claim:?}");
            assert!(runtime.is_worker(claim.worker), "no worker holds {claim:?}");
            let posting = self.postings.get(&claim.task.id);
            assert!(posting.is_some_and(|it| it.claims.contains(&order)), "no task for {claim:?}");
            reserved.extend(
                claim.load.into_iter().flat_map(Load::reserved_actors).map(|on| (on, order)),
            );
        }
        assert_eq!(self.reservations, reserved, "a reservation outlives its claim");
        for (&worker, state) in &self.workers {
            let current = runtime.current_order(worker).map(|it| it.id);
            assert_eq!(state.claim, current.filter(|order| self.claims.contains_key(order)));
        }
        for posting in self.postings.values() {
            let slots = runtime.pack().task_types[posting.task.task_type].slots as usize;
            assert!(posting.claims.iter().all(|order| self.claims.contains_key(order)));
            assert!(posting.claims.len() <= slots, "more claims than slots: {posting:?}");
            assert!(runtime.contains(posting.task.object) || !posting.claims.is_empty());
            reached.extend((slots > 1 && posting.claims.len() == slots).then_some("full slots"));
        }
        for &(on, _) in &reserved {
            let loads = self.orders_reserving(on).filter_map(|order| self.claims[&order].load);
            let size =
                |it: Load| if it.items.material == Some(on) { it.items.count } else { it.size() };
            let booked: u32 = loads.map(size).sum();
            if let Some(stack) = host.stack(on) {
                assert!(booked <= stack.count, "{booked} reserved of {stack:?}");
            } else if let Some(kind) = runtime.kind_def(on) {
                let stacks = host.contents(on).iter().filter_map(|&item| host.stack(item));
                let stored: u32 = stacks.map(|stack| stack.count).sum();
                assert!(stored + booked <= kind.capacity(), "{stored} stored, {booked} incoming");
                reached.extend((stored + booked == kind.capacity()).then_some("booked up"));
            }
        }
        reached
    }
}
