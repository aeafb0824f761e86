//! Whether a worker can take a task, and how. Both assignment and the queue views use this.

use std::collections::btree_set;

use smallvec::smallvec;

use super::rationing::MaterialPlan;
use super::stock::ItemCounts;
use super::task::{Approach, Claim, Load, Posting, SupplySource};
use super::view::BoardView;
use super::{Obstacle, SmallList, Task, Weight};
use crate::model::SupplyScheme;
use crate::runtime::program::TaskOrigin;
use crate::runtime::{ActorId, OrderId, Reason, ReasonDetail, TagIndex};

const CHECK_COST_TILES: u64 = 24;

#[derive(Clone, Copy, Debug)]
pub(super) struct ClaimOption {
    pub approach: Approach,
    pub load: Option<Load>,
    /// The claim that it replaces, and the weight that it must reach to do so.
    pub takeover: Option<(OrderId, f64)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ClaimMode {
    FreeSlot,
    /// The worker may also take the task from its holder.
    Takeover,
    /// The task is only weighed, whoever holds it.
    Preview,
    /// The player's order overrides preferences, needs and the wait after a failure.
    DirectOrder,
}

/// Checks which tasks one worker can take, and caches what the checks have in common.
pub(super) struct Eligibility<'s, 'a> {
    pub view: &'s BoardView<'a>,
    pub worker: ActorId,
    pub mode: ClaimMode,
    /// How much detail obstacles carry. Assignment needs none.
    pub detail: ReasonDetail,
    reachable_tags: SmallList<(TagIndex, bool)>,
    material_plan: Option<MaterialPlan<'s, 'a>>,
    /// The usable stores found so far, and the stores not yet checked.
    stores: (SmallList<ActorId>, btree_set::Iter<'a, ActorId>),
}

impl<'s, 'a> Eligibility<'s, 'a> {
    pub fn new(view: &'s BoardView<'a>, worker: ActorId, mode: ClaimMode) -> Self {
        Self {
            view,
            worker,
            mode,
            detail: ReasonDetail::Full,
            reachable_tags: SmallList::new(),
            material_plan: None,
            stores: (SmallList::new(), view.board.indexes.stores.iter()),
        }
    }

    /// Returns the task's weight before distance, and at least one way to claim it. Only a site
    /// that is supplied per source costs a search, and only after every other check has passed.
    pub fn claim_options(
        &mut self,
        posting: &Posting,
    ) -> Result<(Weight, SmallList<ClaimOption>), Obstacle> {
        let (view, worker, task) = (self.view, self.worker, posting.task);
        view.charge_tiles(CHECK_COST_TILES);
        if view.board.is_forbidden(task.object) {
            return Err(Obstacle::Forbidden);
        }
        let weight = view.weigh(worker, posting);
        self.check_willing(posting, &weight)?;
        if !view.host.can_reach(worker, task.object) {
            return Err(Obstacle::Unreachable);
        }
        let free_slot = self.free_slot(posting);
        let takeovers = self.takeover_options(posting, free_slot.is_ok());
        let wanted = match free_slot {
            Err(Obstacle::Taken { by, .. }) if takeovers.is_empty() => {
                return Err(self.taken_by(by, posting));
            }
            Err(obstacle) if takeovers.is_empty() => return Err(obstacle),
            free_slot => free_slot.ok(),
        };
        self.check_ready(posting)?;
        let options = match wanted {
            None => takeovers,
            Some(FreeSlot::Plain(load)) => smallvec![ClaimOption::new(task.object, 0.0, load)],
            Some(FreeSlot::Supply(wanted)) => self.supply_options(posting, &wanted)?,
        };
        Ok((weight, options))
    }

    fn check_willing(&self, posting: &Posting, weight: &Weight) -> Result<(), Obstacle> {
        if self.mode == ClaimMode::DirectOrder {
            return Ok(());
        }
        if weight.preference == 0.0 {
            return Err(Obstacle::Never);
        }
        self.view.need_urgency(self.worker, self.view.def(posting.task)).transpose()?;
        let zero = weight.factors.iter().find(|(_, factor)| *factor == 0.0);
        zero.map_or(Ok(()), |(name, _)| Err(Obstacle::Factor(name.clone())))
    }

    /// Returns what this worker would do in a free slot of the task, or why there is none.
    fn free_slot(&mut self, posting: &Posting) -> Result<FreeSlot, Obstacle> {
        let (view, task @ Task { task_type, object, .. }) = (self.view, posting.task);
        let (def, capacity) = (view.def(task), view.capacity(self.worker));
        let is_full = posting.has_lapsed || posting.claims.len() >= def.slots as usize;
        let in_the_way =
            self.claims_on(posting).find(|(_, it)| is_full || it.worker == self.worker);
        if let Some((_, claim)) = in_the_way {
            return Err(Obstacle::Taken { by: claim.worker, weight: None });
        }
        if capacity == 0 && matches!(def.origin, TaskOrigin::Supply | TaskOrigin::Haul) {
            return Err(Obstacle::CannotCarry);
        }
        let load = match def.origin {
            TaskOrigin::Supply => return self.materials_to_bring(task).map(FreeSlot::Supply),
            TaskOrigin::Haul => {
                let count = view.free_count(object)?.min(capacity);
                self.can_store(object).then_some(()).ok_or(Obstacle::NoRoom)?;
                Some(Load::new(None, Some(object), count, None))
            }
            TaskOrigin::Need(_) if view.host.stack(object).is_some() => {
                view.free_count(object)?;
                Some(Load::new(None, Some(object), 1, None))
            }
            TaskOrigin::Manual | TaskOrigin::While(_) | TaskOrigin::Need(_) => None,
        };
        match view.missing_materials(task_type, object).first() {
            Some(&(tag, count)) => Err(Obstacle::Unsupplied { tag, count }),
            None => Ok(FreeSlot::Plain(load)),
        }
    }

    /// Returns how many items of each tag this worker could bring that nobody else is bringing.
    fn materials_to_bring(&mut self, task: Task) -> Result<ItemCounts, Obstacle> {
        let (view, site) = (self.view, task.object);
        let mut wanted = view.unassigned_shortfall(task);
        let Some(&(first, _)) = wanted.first() else {
            let by = view.reservations(site).next().map_or(site, |(claim, _)| claim.worker);
            return Err(Obstacle::Taken { by, weight: None });
        };
        let room = view.room_in(site);
        if room == 0 {
            return Err(Obstacle::NoRoom);
        }
        for (_, count) in &mut wanted {
            *count = room.min(*count).min(view.capacity(self.worker));
        }
        wanted.retain(|&mut (tag, _)| self.can_reach_material(tag) && self.may_bring(task, tag));
        if wanted.is_empty() { Err(Obstacle::NoMaterial(first)) } else { Ok(wanted) }
    }

    fn may_bring(&mut self, task: Task, tag: TagIndex) -> bool {
        let new_plan = || MaterialPlan::new(self.view, self.worker);
        self.mode == ClaimMode::DirectOrder
            || self.material_plan.get_or_insert_with(new_plan).allows(task, tag)
    }

    fn can_store(&mut self, item: ActorId) -> bool {
        let (view, (open, unseen)) = (self.view, &mut self.stores);
        open.iter().any(|&store| view.accepts(store, item))
            || unseen.filter(|&&store| view.is_store_usable(store, self.worker)).any(|&store| {
                open.push(store);
                view.accepts(store, item)
            })
    }

    fn can_reach_material(&mut self, tag: TagIndex) -> bool {
        let known = self.reachable_tags.iter().find(|(asked, _)| *asked == tag);
        known.map(|&(_, is_there)| is_there).unwrap_or_else(|| {
            let is_there = self.view.has_source(tag, self.worker);
            self.reachable_tags.push((tag, is_there));
            is_there
        })
    }

    fn supply_options(
        &self,
        posting: &Posting,
        wanted: &[(TagIndex, u32)],
    ) -> Result<SmallList<ClaimOption>, Obstacle> {
        let (view, site, (first, count)) = (self.view, posting.task.object, wanted[0]);
        if view.supply_scheme() == SupplyScheme::AtPickup {
            let load = Load::new(Some(first), None, count, Some(site));
            return Ok(smallvec![ClaimOption::new(site, 0.0, Some(load))]);
        }
        let tags: SmallList<TagIndex> = wanted.iter().map(|&(tag, _)| tag).collect();
        let option = |SupplySource { tag, source, site_distance }| {
            let &(_, count) = wanted.iter().find(|(of, _)| *of == tag)?;
            let count = count.min(view.free_count(source).ok()?);
            let load = Load::new(Some(tag), Some(source), count, Some(site));
            Some(ClaimOption::new(source, site_distance, Some(load)))
        };
        let sources = view.supply_sources(posting, &tags, self.worker);
        let options: SmallList<_> = sources.into_iter().filter_map(option).collect();
        if options.is_empty() { Err(Obstacle::NoMaterial(first)) } else { Ok(options) }
    }

    fn takeover_options(&self, posting: &Posting, has_free_slot: bool) -> SmallList<ClaimOption> {
        if has_free_slot || posting.has_lapsed || self.mode == ClaimMode::FreeSlot {
            return SmallList::new();
        }
        let (view, capacity) = (self.view, self.view.capacity(self.worker));
        let options = self.claims_on(posting).filter_map(|(order, claim)| {
            let Claim { approach, mut load, .. } = *claim;
            if self.mode == ClaimMode::Preview {
                return Some(ClaimOption { approach, load, takeover: None });
            }
            if let Some(load) = &mut load {
                (load.is_untouched() && capacity > 0).then_some(())?;
                load.items.count = load.items.count.min(capacity);
            }
            let can_yield = claim.worker != self.worker
                && !view.runtime.is_uncancellable(claim.worker)
                && view.host.can_reach(self.worker, approach.goal);
            let min_weight = self.takeover_weight(claim, posting).filter(|_| can_yield)?;
            Some(ClaimOption { approach, load, takeover: Some((order, min_weight)) })
        });
        options.collect()
    }

    /// Returns what the task must weigh for this worker to take it from its holder.
    fn takeover_weight(&self, claim: &Claim, posting: &Posting) -> Option<f64> {
        if self.mode == ClaimMode::DirectOrder {
            return Some(0.0);
        }
        let view = self.view;
        let is_open = claim.can_be_taken_over(view.runtime.now())
            && view.def(posting.task).need().is_none()
            && !claim.past_holders.contains(&self.worker);
        let margin = view.settings.takeover_margin.filter(|_| is_open)?.get();
        view.host.route_left(claim.worker)?;
        Some((margin * view.holder_weight(claim, posting).total).max(f64::MIN_POSITIVE))
    }

    /// Runs the last checks: enclosure, the wait after a failure, and the order's requirements.
    fn check_ready(&self, posting: &Posting) -> Result<(), Obstacle> {
        let (view, task, now) = (self.view, posting.task, self.view.runtime.now());
        if let Some(trapped) = view.would_enclose(task, self.worker) {
            return Err(Obstacle::WouldEnclose(trapped));
        }
        if self.mode != ClaimMode::DirectOrder
            && let Some(history) = &posting.history
        {
            let own = history.worker_retry_at.get(&self.worker).copied().unwrap_or_default();
            let retry_at = own.max(history.retry_at);
            if retry_at > now {
                return Err(Obstacle::BackingOff(retry_at - now));
            }
        }
        let order = view.order_for(task).ok_or(Obstacle::Rejected(Reason::Removed))?;
        let rejection = view.runtime.rejection(view.host, self.worker, &order, self.detail);
        rejection.map_or(Ok(()), |reason| Err(Obstacle::Rejected(reason)))
    }

    /// Returns the obstacle that `by` holds the task, with what the task weighs for that worker.
    pub fn taken_by(&self, by: ActorId, posting: &Posting) -> Obstacle {
        let claim = self.claims_on(posting).find(|(_, claim)| claim.worker == by);
        let weight = claim.map(|(_, claim)| self.view.holder_weight(claim, posting).total);
        Obstacle::Taken { by, weight }
    }

    fn claims_on<'p>(&'p self, posting: &'p Posting) -> impl Iterator<Item = (OrderId, &'p Claim)> {
        let claims = &self.view.board.claims;
        posting.claims.iter().filter_map(|order| Some((*order, claims.get(order)?)))
    }
}

enum FreeSlot {
    Plain(Option<Load>),
    /// How many items of each tag to bring. The list is never empty.
    Supply(ItemCounts),
}

impl ClaimOption {
    fn new(goal: ActorId, site_distance: f64, load: Option<Load>) -> Self {
        Self { approach: Approach { goal, site_distance }, load, takeover: None }
    }

    pub fn min_weight(self) -> f64 {
        self.takeover.map_or(0.0, |(_, min_weight)| min_weight)
    }
}
