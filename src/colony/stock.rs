//! Items as the board sees them: what is free, what a site lacks, and where there is room.

use super::Obstacle;
use super::survey::Survey;
use super::task::{Claim, Load, Offer, Offers, Posting};
use crate::runtime::{ActorId, TagIndex, TaskTypeIndex};

impl<'a> Survey<'a> {
    pub fn reservations(&self, on: ActorId) -> impl Iterator<Item = (&'a Claim, Load)> + use<'a> {
        let board = self.board;
        board.orders_reserving(on).filter_map(|order| {
            let claim = board.claims.get(&order)?;
            Some((claim, claim.load?))
        })
    }

    /// How many of a stack's items nobody has reserved, or why none can be had.
    pub fn free_count(&self, item: ActorId) -> Result<u32, Obstacle> {
        let stack = self.host.stack(item).filter(|_| self.runtime.contains(item));
        let stack = stack.ok_or(Obstacle::Unreachable)?;
        if [item].into_iter().chain(stack.holder).any(|actor| self.board.is_forbidden(actor)) {
            return Err(Obstacle::Forbidden);
        }
        let keeper = stack.holder.filter(|&holder| self.is_unit(holder) || self.is_site(holder));
        let (mut free, mut by) = (if keeper.is_some() { 0 } else { stack.count }, keeper);
        for (claim, load) in self.reservations(item) {
            (free, by) = (free.saturating_sub(load.errand.count), Some(claim.worker));
        }
        match by {
            Some(by) if free == 0 => Err(Obstacle::Taken { by, weight: None }),
            _ => Ok(free),
        }
    }

    /// What a site holds is its own, or sites would rob each other for ever.
    fn is_site(&self, holder: ActorId) -> bool {
        self.board.tasks_on(holder).any(|task| self.def(task).supplied_by.is_some())
    }

    pub fn capacity(&self, holder: ActorId) -> u32 {
        self.runtime.kind_def(holder).map_or(0, |kind| kind.capacity())
    }

    fn held(&self, holder: ActorId, tag: Option<TagIndex>) -> u32 {
        let items = self.host.contents(holder).iter();
        let items = items.filter(|&&item| tag.is_none_or(|tag| self.runtime.has_tag(item, tag)));
        items.filter_map(|&item| self.host.stack(item)).fold(0, |n, it| n.saturating_add(it.count))
    }

    pub fn incoming(&self, holder: ActorId, tag: Option<TagIndex>) -> u32 {
        let loads = self.reservations(holder).filter(|(_, load)| tag.is_none() || load.tag == tag);
        loads.fold(0, |sum, (_, load)| sum.saturating_add(load.errand.count))
    }

    /// What a task's object does not hold yet of what the task needs.
    pub fn lacks(&self, task_type: TaskTypeIndex, object: ActorId) -> Vec<(TagIndex, u32)> {
        let def = &self.pack.task_types[task_type];
        let mut lacks: Vec<(TagIndex, u32)> = Vec::new();
        if def.supplied_by.is_none() {
            return lacks;
        }
        let of_kind = self.runtime.kind_def(object).into_iter().flat_map(|kind| &kind.materials);
        for &(tag, count) in def.materials.iter().chain(of_kind) {
            match lacks.iter_mut().find(|(listed, _)| *listed == tag) {
                Some((_, total)) => *total = total.saturating_add(count),
                None => lacks.push((tag, count)),
            }
        }
        for (tag, count) in &mut lacks {
            *count = count.saturating_sub(self.held(object, Some(*tag)));
        }
        lacks.retain(|&(_, count)| count > 0);
        lacks
    }

    /// What a site lacks for the tasks that `supplier` brings materials to.
    pub fn shortages(&self, supplier: TaskTypeIndex, site: ActorId) -> Vec<(TagIndex, u32)> {
        let supplied = self.board.tasks_on(site).filter(|&task| {
            self.def(task).supplied_by == Some(supplier)
                && !self.board.postings[&task.id].has_lapsed
        });
        supplied.flat_map(|task| self.lacks(task.task_type, site)).collect()
    }

    /// The stacks with a tag that have items to spare, and that can be reached from an actor.
    pub fn sources(&self, tag: TagIndex, from: ActorId) -> impl Iterator<Item = ActorId> {
        /// About what checking a stack takes, in tiles of a flood.
        const COST: u64 = 8;
        let stacks = self.board.files.materials.get(&tag).into_iter().flatten().copied();
        stacks.filter(move |&item| {
            self.spend(COST);
            self.free_count(item).is_ok() && self.host.can_reach(from, item)
        })
    }

    pub fn room_in(&self, store: ActorId) -> u32 {
        let booked = self.held(store, None).saturating_add(self.incoming(store, None));
        self.capacity(store).saturating_sub(booked)
    }

    /// The stores that have room, and that a worker can reach.
    pub fn open_stores(&self, worker: ActorId) -> Vec<ActorId> {
        let stores = self.board.files.stores.iter().copied().filter(|&store| {
            !self.board.is_forbidden(store)
                && self.room_in(store) > 0
                && self.host.can_reach(worker, store)
        });
        stores.collect()
    }

    pub fn accepts(&self, store: ActorId, item: ActorId) -> bool {
        let mut tags = self.runtime.kind_def(store).into_iter().flat_map(|kind| &kind.stores);
        tags.any(|&tag| self.runtime.has_tag(item, tag))
    }

    /// Where an item is hauled to: of the stores of the highest object weight, the nearest.
    pub fn store_for(&self, worker: ActorId, item: ActorId) -> Option<ActorId> {
        let mut stores = self.open_stores(worker);
        stores.retain(|&store| self.accepts(store, item));
        let weights = stores.iter().map(|&store| self.board.object_weight(store));
        let highest = weights.reduce(f64::max)?;
        stores.retain(|&store| self.board.object_weight(store) == highest);
        match stores[..] {
            [only] => Some(only),
            _ => self.nearest(item, stores.into_iter(), 1).first().map(|&(store, _)| store),
        }
    }

    /// The `count` of `actors` with the shortest paths from an actor, by one flood.
    pub fn nearest(
        &self,
        from: ActorId,
        actors: impl Iterator<Item = ActorId>,
        count: usize,
    ) -> Vec<(ActorId, f64)> {
        let here = self.host.position(from);
        let mut hopefuls: Vec<(f64, ActorId)> =
            actors.map(|actor| (self.shortest(here, self.host.position(actor)), actor)).collect();
        hopefuls.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));

        let (mut flood, mut nearest) = (self.flood(from), Vec::<(ActorId, f64)>::new());
        for (shortest, actor) in hopefuls {
            let limit = nearest.get(count - 1).map_or(f64::INFINITY, |&(_, distance)| distance);
            if shortest > limit {
                break;
            }
            if let Some(distance) = flood.distance_to(actor, limit) {
                let place = nearest.partition_point(|&(other, d)| (d, other) < (distance, actor));
                nearest.insert(place, (actor, distance));
                nearest.truncate(count);
            }
        }
        nearest
    }

    /// A site's nearest sources of what it wants. They are measured anew only when they are
    /// stale, or one has been used up.
    pub fn offers_of(&self, posting: &Posting, wanted: &[TagIndex]) -> Vec<Offer> {
        let (site, now) = (posting.task.object, self.runtime.now());
        let mut measured = self.offers.borrow_mut();
        let is_usable = |offer: &Offer| {
            self.free_count(offer.source).is_ok() && self.host.can_reach(site, offer.source)
        };
        let known = measured.get(&posting.task.id).or(posting.offers.as_deref()).filter(|known| {
            known.stale_at > now && known.wanted == wanted && known.sources.iter().all(is_usable)
        });
        if let Some(known) = known {
            return known.sources.clone();
        }
        let count = self.settings.sources_offered.max(1) as usize;
        let sources = wanted.iter().flat_map(|&tag| {
            let nearest = self.nearest(site, self.sources(tag, site), count);
            nearest.into_iter().map(move |(source, onward)| Offer { tag, source, onward })
        });
        let sources: Vec<Offer> = sources.collect();
        let stale_at = now + super::survey::refresh_period(self.pack);
        let offers = Offers { stale_at, wanted: wanted.to_vec(), sources: sources.clone() };
        measured.insert(posting.task.id, offers);
        sources
    }
}
