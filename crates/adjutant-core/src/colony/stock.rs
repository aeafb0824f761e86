//! Items as the board sees them: what is free, what a site lacks, and where there is room.

use std::collections::BTreeSet;

use super::nearby::NearestActors;
use super::task::{Claim, Load, Posting, SupplySource, SupplySources};
use super::view::BoardView;
use super::{Obstacle, SmallList};
use crate::runtime::{ActorId, OrderId, TagIndex, TaskTypeIndex};

const CHECK_COST_TILES: u64 = 8;

/// A number of items for each of several tags.
pub(super) type ItemCounts = SmallList<(TagIndex, u32)>;

pub(super) fn count_of(counts: &ItemCounts, tag: TagIndex) -> u32 {
    counts.iter().find(|(of, _)| *of == tag).map_or(0, |&(_, count)| count)
}

pub(super) fn add_count(counts: &mut ItemCounts, tag: TagIndex, count: u32) {
    match counts.iter_mut().find(|(of, _)| *of == tag) {
        Some((_, total)) => *total = total.saturating_add(count),
        None => counts.push((tag, count)),
    }
}

impl<'a> BoardView<'a> {
    pub fn reservations(&self, on: ActorId) -> impl Iterator<Item = (&'a Claim, Load)> + use<'a> {
        let board = self.board;
        board.orders_reserving(on).filter_map(|order| {
            let claim = board.claims.get(&order)?;
            Some((claim, claim.load?))
        })
    }

    /// Returns how many of a stack's items are unreserved, or why none are available.
    pub fn free_count(&self, item: ActorId) -> Result<u32, Obstacle> {
        let stack = self.host.stack(item).filter(|_| self.runtime.contains(item));
        let stack = stack.ok_or(Obstacle::Unreachable)?;
        if [item].into_iter().chain(stack.holder).any(|actor| self.board.is_forbidden(actor)) {
            return Err(Obstacle::Forbidden);
        }
        let keeper =
            stack.holder.filter(|&it| self.runtime.is_unit(it) || self.is_site_material(it, item));
        let (mut free, mut by) = (if keeper.is_some() { 0 } else { stack.count }, keeper);
        for (claim, load) in self.reservations(item) {
            free = free.saturating_sub(load.items.count);
            by = Some(claim.worker);
        }
        match by {
            Some(by) if free == 0 => Err(Obstacle::Taken { by, weight: None }),
            _ => Ok(free),
        }
    }

    /// A site keeps the materials for its own tasks, or sites would take from each other forever.
    fn is_site_material(&self, holder: ActorId, item: ActorId) -> bool {
        let tasks = self.board.tasks_on(holder);
        let mut materials = tasks.flat_map(|task| self.required_materials(task.task_type, holder));
        materials.any(|(tag, _)| self.runtime.has_tag(item, tag))
    }

    fn required_materials(
        &self,
        task_type: TaskTypeIndex,
        object: ActorId,
    ) -> impl Iterator<Item = (TagIndex, u32)> {
        let def = Some(&self.pack.task_types[task_type]).filter(|def| def.supplied_by.is_some());
        let of_kind = def.and_then(|_| self.runtime.kind_def(object)).map(|kind| &kind.materials);
        def.map(|def| &def.materials).into_iter().chain(of_kind).flatten().copied()
    }

    pub fn capacity(&self, holder: ActorId) -> u32 {
        self.runtime.kind_def(holder).map_or(0, |kind| kind.capacity())
    }

    fn held_count(&self, holder: ActorId, tag: Option<TagIndex>) -> u32 {
        let items = self.host.contents(holder).iter();
        let items = items.filter(|&&item| tag.is_none_or(|tag| self.runtime.has_tag(item, tag)));
        items.filter_map(|&item| self.host.stack(item)).fold(0, |n, it| n.saturating_add(it.count))
    }

    pub fn incoming_count(&self, holder: ActorId, tag: Option<TagIndex>) -> u32 {
        let loads = self.reservations(holder).filter(|(_, load)| tag.is_none() || load.tag == tag);
        loads.fold(0, |sum, (_, load)| sum.saturating_add(load.size()))
    }

    pub fn missing_materials(&self, task_type: TaskTypeIndex, object: ActorId) -> ItemCounts {
        let mut missing = ItemCounts::new();
        for (tag, count) in self.required_materials(task_type, object) {
            add_count(&mut missing, tag, count);
        }
        for (tag, count) in &mut missing {
            *count = count.saturating_sub(self.held_count(object, Some(*tag)));
        }
        missing.retain(|&mut (_, count)| count > 0);
        missing
    }

    /// Returns what a site lacks for the tasks that `supplier` brings materials to.
    pub fn shortages(&self, supplier: TaskTypeIndex, site: ActorId) -> ItemCounts {
        let supplied = self.board.tasks_on(site).filter(|&task| {
            self.def(task).supplied_by == Some(supplier)
                && !self.board.postings[&task.id].has_lapsed
        });
        supplied.flat_map(|task| self.missing_materials(task.task_type, site)).collect()
    }

    pub fn has_source(&self, tag: TagIndex, worker: ActorId) -> bool {
        self.stacks_of(tag).iter().any(|&item| self.is_source(item, worker))
    }

    pub fn nearest_sources(
        &self,
        tag: TagIndex,
        worker: ActorId,
        from: ActorId,
        count: usize,
    ) -> Vec<(ActorId, f64)> {
        self.nearest(from, self.stacks_of(tag), |item| self.is_source(item, worker), count)
    }

    pub fn stacks_of(&self, tag: TagIndex) -> &BTreeSet<ActorId> {
        static NONE: BTreeSet<ActorId> = BTreeSet::new();
        self.board.indexes.stacks_by_tag.get(&tag).unwrap_or(&NONE)
    }

    fn is_source(&self, item: ActorId, worker: ActorId) -> bool {
        self.charge_tiles(CHECK_COST_TILES);
        self.free_count(item).is_ok() && self.host.can_reach(worker, item)
    }

    pub fn room_in(&self, store: ActorId) -> u32 {
        let booked = self.held_count(store, None).saturating_add(self.incoming_count(store, None));
        self.capacity(store).saturating_sub(booked)
    }

    /// Returns the claims whose loads no longer fit in a container. The oldest keep their room.
    pub fn overbooked_claims(&self, holder: ActorId) -> Vec<OrderId> {
        let mut orders: Vec<OrderId> = self.board.orders_reserving(holder).collect();
        if orders.is_empty() {
            return orders;
        }
        let exists = self.runtime.contains(holder);
        let capacity = if exists { self.capacity(holder) } else { 0 };
        let mut room = capacity.saturating_sub(self.held_count(holder, None));
        orders.retain(|order| {
            let Some(claim) = self.board.claims.get(order) else { return false };
            // If the removed container is the task's object, the order's own rules end it.
            let is_checked =
                claim.cancel_reason.is_none() && (exists || claim.task.object != holder);
            let load = claim.load.filter(|it| is_checked && it.items.destination == Some(holder));
            load.is_some_and(|it| room.checked_sub(it.size()).map(|left| room = left).is_none())
        });
        orders
    }

    pub fn is_store_usable(&self, store: ActorId, worker: ActorId) -> bool {
        self.charge_tiles(CHECK_COST_TILES);
        !self.board.is_forbidden(store)
            && self.room_in(store) > 0
            && self.host.can_reach(worker, store)
    }

    /// The item needs a path too: a worker in a wall may reach both with no path between them.
    pub fn accepts(&self, store: ActorId, item: ActorId) -> bool {
        let mut tags = self.runtime.kind_def(store).into_iter().flat_map(|kind| &kind.stores);
        tags.any(|&tag| self.runtime.has_tag(item, tag)) && self.host.can_reach(item, store)
    }

    /// Returns the store to haul an item to: the nearest of those with the highest object weight.
    pub fn store_for(&self, worker: ActorId, item: ActorId) -> Option<ActorId> {
        let suits =
            |store: ActorId| self.accepts(store, item) && self.is_store_usable(store, worker);
        self.board.indexes.stores_by_weight.values().rev().find_map(|equals| match equals.len() {
            1 => equals.first().copied().filter(|&only| suits(only)),
            _ => Some(self.nearest(item, equals, suits, 1).first()?.0),
        })
    }

    /// Returns the `count` of `actors` that pass `suits` and are nearest by path, in one search.
    pub fn nearest(
        &self,
        from: ActorId,
        actors: &BTreeSet<ActorId>,
        suits: impl Fn(ActorId) -> bool,
        count: usize,
    ) -> Vec<(ActorId, f64)> {
        self.charge_tiles(actors.len() as u64);
        let (mut search, mut nearest) = (self.search_from(from), Vec::<(ActorId, f64)>::new());
        let mut candidates = NearestActors::new(self, from, actors);
        loop {
            let limit = nearest.get(count - 1).map_or(f64::INFINITY, |&(_, distance)| distance);
            let Some(actor) = candidates.next(limit) else { return nearest };
            if suits(actor)
                && let Some(distance) = search.distance_to(actor, limit)
            {
                let place = nearest.partition_point(|&(other, d)| (d, other) < (distance, actor));
                nearest.insert(place, (actor, distance));
                nearest.truncate(count);
            }
        }
    }

    /// Returns a site's nearest sources among those that the worker can reach, since a blocking
    /// site may stand between two regions. The result is cached until it is stale, or one of the
    /// sources is unusable.
    pub fn supply_sources(
        &self,
        posting: &Posting,
        wanted: &[TagIndex],
        worker: ActorId,
    ) -> Vec<SupplySource> {
        let (site, now) = (posting.task.object, self.runtime.now());
        let mut measured = self.measurements.sources.borrow_mut();
        let is_usable = |known: &SupplySource| {
            self.free_count(known.source).is_ok() && self.host.can_reach(worker, known.source)
        };
        let known = measured.get(&posting.task.id).or(posting.sources.as_deref()).filter(|known| {
            known.stale_at > now && known.wanted == wanted && known.sources.iter().all(is_usable)
        });
        if let Some(known) = known {
            return known.sources.clone();
        }
        let count = self.settings.sources_offered.max(1) as usize;
        let mut sources = Vec::new();
        for &tag in wanted {
            for (source, site_distance) in self.nearest_sources(tag, worker, site, count) {
                sources.push(SupplySource { tag, source, site_distance });
            }
        }
        let stale_at = now + super::view::refresh_period(self.pack);
        let entry = SupplySources { stale_at, wanted: wanted.to_vec(), sources: sources.clone() };
        measured.insert(posting.task.id, entry);
        sources
    }
}
