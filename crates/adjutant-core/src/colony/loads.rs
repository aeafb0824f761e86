//! Topping up a load from extra stacks, so that one trip replaces several small ones.

use std::collections::BTreeSet;

use super::task::{Claim, Load, LoadStage};
use super::upkeep::REACH_DISTANCE;
use super::view::BoardView;
use super::{Board, ColonyHost};
use crate::runtime::program::TaskOrigin;
use crate::runtime::{ActorId, ReservedItems, Runtime};

impl Board {
    /// Makes the next worker in `pending_top_ups` add a stack that is within reach. Returns whether
    /// there was such a worker.
    pub(super) fn top_up_next_load(
        &mut self,
        runtime: &mut Runtime,
        host: &mut dyn ColonyHost,
    ) -> bool {
        let Some(order) = self.pending_top_ups.pop() else { return false };
        let Some(claim) = self.claims.get(&order) else { return true };
        let (worker, view) = (claim.worker, BoardView::new(self, runtime, host));
        let is_in_reach = |item: ActorId| {
            let places = host.position(worker).zip(host.position(item));
            places.is_some_and(|(here, there)| host.is_line_clear(here, there))
        };
        // A tree that has already asked for more is answered through `material_requests`.
        let is_asking = runtime.reserved_items(worker).is_none_or(|it| it.seeks_within.is_some());
        let item = view.extra_stacks(claim, REACH_DISTANCE).into_iter().find(|&it| is_in_reach(it));
        let fuller = item.filter(|_| !is_asking).and_then(|item| view.load_with_stack(claim, item));
        if let Some((fuller, before)) = fuller.zip(claim.load) {
            runtime.set_reserved_items(worker, Some(fuller.items));
            runtime.pick_up_material(host, worker);
            let has_worked = runtime.reserved_items(worker).is_some_and(|it| it.in_hand == 0);
            if has_worked {
                self.set_load(order, Some(fuller));
            } else {
                runtime.set_reserved_items(worker, Some(before.items));
            }
        }
        true
    }
}

impl BoardView<'_> {
    pub fn top_up(&self, claim: &Claim, max_distance: f64) -> Option<Load> {
        let stacks = self.extra_stacks(claim, max_distance);
        let is_reachable = |item: ActorId| self.host.can_reach(claim.worker, item);
        let &(item, distance) = self.nearest(claim.worker, &stacks, is_reachable, 1).first()?;
        self.load_with_stack(claim, item).filter(|_| distance <= max_distance)
    }

    fn extra_stacks(&self, claim: &Claim, radius: f64) -> BTreeSet<ActorId> {
        let here = self.host.position(claim.worker).filter(|_| self.spare_room(claim) > 0);
        let Some(here) = here else { return BTreeSet::new() };
        let mut near = Vec::new();
        if !self.host.find_actors(here, radius, &mut near) {
            near.extend(self.runtime.actors());
        }
        let in_hand = claim.load.and_then(|load| self.runtime.kind_of(load.items.material?));
        let suits = |&item: &ActorId| {
            self.runtime.kind_of(item) == in_hand
                && self.host.position(item).is_some_and(|at| at.distance(here) <= radius)
        };
        // The cost must not depend on how many extra actors the host's search returns.
        let mut stacks = BTreeSet::from_iter(near.into_iter().filter(suits));
        self.charge_tiles(stacks.len() as u64);
        stacks.retain(|&item| self.free_count(item).is_ok() && self.can_join_load(claim, item));
        stacks
    }

    fn can_join_load(&self, claim: &Claim, item: ActorId) -> bool {
        match claim.load {
            Some(Load { tag: Some(tag), .. }) => self.runtime.has_tag(item, tag),
            Some(Load { items: ReservedItems { destination: Some(store), .. }, .. }) => {
                let task = self.board.find(claim.task.task_type, item);
                task.is_some_and(|task| self.board.holders(task.id).all(|it| it == claim.worker))
                    && self.accepts(store, item)
            }
            _ => false,
        }
    }

    /// Returns how many more items the worker can carry that the destination wants and can hold.
    fn spare_room(&self, claim: &Claim) -> u32 {
        let Some(load) = claim.load.filter(|load| load.stage == LoadStage::Carried) else {
            return 0;
        };
        let wanted = match self.def(claim.task).origin {
            TaskOrigin::Haul => u32::MAX,
            TaskOrigin::Supply => {
                let shortfall = self.unassigned_shortfall(claim.task).into_iter();
                shortfall.filter(|&(tag, _)| Some(tag) == load.tag).map(|(_, count)| count).sum()
            }
            _ => 0,
        };
        let room = load.items.destination.map_or(0, |holder| self.room_in(holder));
        wanted.min(room).min(self.capacity(claim.worker).saturating_sub(load.size()))
    }

    fn load_with_stack(&self, claim: &Claim, item: ActorId) -> Option<Load> {
        let (load, count) = (claim.load?, self.spare_room(claim).min(self.free_count(item).ok()?));
        let items = ReservedItems { in_hand: load.size(), ..load.items.with_material(item, count) };
        Some(Load { items, stage: LoadStage::Reserved, ..load })
    }
}
