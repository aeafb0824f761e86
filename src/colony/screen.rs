//! Whether a worker can take a task, and how. Both assignment and the queue views use this.

use std::collections::btree_set;

use smallvec::smallvec;

use super::rations::Rations;
use super::survey::Survey;
use super::task::{Approach, Claim, Load, Phase, Posting};
use super::{Few, Obstacle, Task, Weight};
use crate::model::SupplyScheme;
use crate::runtime::program::Origin;
use crate::runtime::{ActorId, Availability, Detail, OrderId, Reason, TagIndex};

const SCREENING_COST: u64 = 24;

#[derive(Clone, Copy, Debug)]
pub(super) struct Opening {
    pub approach: Approach,
    pub load: Option<Load>,
    /// The claim that it replaces, and the weight that it must reach to do so.
    pub ousts: Option<(OrderId, f64)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    Polite,
    /// The worker may also take the task from its holder.
    Bold,
    /// The task is only weighed, whoever holds it.
    Curious,
    /// The player's order overrides preferences, needs and the wait after a failure.
    Ordered,
}

/// Checks which tasks one worker can take, and caches what the checks have in common.
pub(super) struct Screen<'s, 'a> {
    pub survey: &'s Survey<'a>,
    pub worker: ActorId,
    manner: Manner,
    /// How much detail obstacles carry. Assignment needs none.
    pub detail: Detail,
    materials: Few<(TagIndex, bool)>,
    rations: Option<Rations<'s, 'a>>,
    /// The usable stores found so far, and the stores not yet checked.
    stores: (Few<ActorId>, btree_set::Iter<'a, ActorId>),
}

impl<'s, 'a> Screen<'s, 'a> {
    pub fn new(view: &'s Survey<'a>, worker: ActorId, mode: Manner) -> Self {
        Self {
            survey: view,
            worker,
            manner: mode,
            detail: Detail::Full,
            materials: Few::new(),
            rations: None,
            stores: (Few::new(), view.board.files.stores.iter()),
        }
    }

    /// Returns the task's weight before distance, and at least one way to claim it. Only a site
    /// that is supplied per source costs a search, and only after every other check has passed.
    pub fn openings(&mut self, posting: &Posting) -> Result<(Weight, Few<Opening>), Obstacle> {
        let (view, worker, task) = (self.survey, self.worker, posting.task);
        view.spend(SCREENING_COST);
        if view.board.is_forbidden(task.object) {
            return Err(Obstacle::Forbidden);
        }
        let weight = view.weigh(worker, posting);
        self.is_willing(posting, &weight)?;
        if !view.host.can_reach(worker, task.object) {
            return Err(Obstacle::Unreachable);
        }
        let free_slot = self.vacancy(posting);
        let takeovers = self.takeovers(posting, free_slot.is_ok());
        let wanted = match free_slot {
            Err(obstacle) if takeovers.is_empty() => return Err(self.by_holder(posting, obstacle)),
            free_slot => free_slot.ok(),
        };
        self.is_ready(posting)?;
        let options = match wanted {
            None => takeovers,
            Some(Vacancy::Plain(load)) => smallvec![Opening::at(task.object, 0.0, load)],
            Some(Vacancy::Supply(wanted)) => self.supplies(posting, &wanted)?,
        };
        Ok((weight, options))
    }

    fn is_willing(&self, posting: &Posting, weight: &Weight) -> Result<(), Obstacle> {
        if self.manner == Manner::Ordered {
            return Ok(());
        }
        if weight.preference == 0.0 {
            return Err(Obstacle::Never);
        }
        self.survey.need(self.worker, self.survey.def(posting.task)).transpose()?;
        let zero = weight.factors.iter().find(|(_, factor)| *factor == 0.0);
        zero.map_or(Ok(()), |(name, _)| Err(Obstacle::Factor(name.clone())))
    }

    /// Returns what this worker would do in a free slot of the task, or why there is none.
    fn vacancy(&mut self, posting: &Posting) -> Result<Vacancy, Obstacle> {
        let (view, Task { task_type, object, .. }) = (self.survey, posting.task);
        let (def, capacity) = (view.def(posting.task), view.capacity(self.worker));
        let is_full = posting.has_lapsed || posting.claims.len() >= def.slots as usize;
        if let Some((_, claim)) =
            self.claims_on(posting).find(|(_, it)| is_full || it.worker == self.worker)
        {
            return Err(Obstacle::Taken { by: claim.worker, weight: None });
        }
        if capacity == 0 && matches!(def.origin, Origin::Supply | Origin::Haul) {
            return Err(Obstacle::CannotCarry);
        }
        let load = match def.origin {
            Origin::Supply => return self.wanted_by(posting).map(Vacancy::Supply),
            Origin::Haul => {
                let count = view.free_count(object)?.min(capacity);
                self.can_store(object).then_some(()).ok_or(Obstacle::NoRoom)?;
                Some(Load::new(None, Some(object), count, None))
            }
            Origin::Need(_) if view.host.stack(object).is_some() => {
                view.free_count(object)?;
                Some(Load::new(None, Some(object), 1, None))
            }
            Origin::Hand | Origin::While(_) | Origin::Need(_) => None,
        };
        match view.lacks(task_type, object).first() {
            Some(&(tag, count)) => Err(Obstacle::Unsupplied { tag, count }),
            None => Ok(Vacancy::Plain(load)),
        }
    }

    /// Returns how many items of each tag this worker could bring that nobody else is bringing.
    fn wanted_by(&mut self, posting: &Posting) -> Result<Few<(TagIndex, u32)>, Obstacle> {
        let (view, site) = (self.survey, posting.task.object);
        let mut wanted = view.outstanding(posting.task);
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
        wanted.retain(|&mut (tag, _)| self.can_find(tag) && self.may_bring(posting.task, tag));
        if wanted.is_empty() { Err(Obstacle::NoMaterial(first)) } else { Ok(wanted) }
    }

    fn may_bring(&mut self, task: Task, tag: TagIndex) -> bool {
        let (view, worker) = (self.survey, self.worker);
        self.manner == Manner::Ordered
            || self.rations.get_or_insert_with(|| Rations::new(view, worker)).allows(task, tag)
    }

    fn can_store(&mut self, item: ActorId) -> bool {
        let (view, (open, unseen)) = (self.survey, &mut self.stores);
        open.iter().any(|&store| view.accepts(store, item))
            || unseen.filter(|&&store| view.is_open(store, self.worker)).any(|&store| {
                open.push(store);
                view.accepts(store, item)
            })
    }

    fn can_find(&mut self, tag: TagIndex) -> bool {
        let known = self.materials.iter().find(|(asked, _)| *asked == tag);
        known.map(|&(_, is_there)| is_there).unwrap_or_else(|| {
            let is_there = self.survey.has_source(tag, self.worker);
            self.materials.push((tag, is_there));
            is_there
        })
    }

    fn supplies(
        &self,
        posting: &Posting,
        wanted: &[(TagIndex, u32)],
    ) -> Result<Few<Opening>, Obstacle> {
        let (view, site, (first, count)) = (self.survey, posting.task.object, wanted[0]);
        if view.supply() == SupplyScheme::AtPickup {
            let load = Load::new(Some(first), None, count, Some(site));
            return Ok(smallvec![Opening::at(site, 0.0, Some(load))]);
        }
        let tags: Few<TagIndex> = wanted.iter().map(|&(tag, _)| tag).collect();
        let options = view.offers_of(posting, &tags, self.worker).into_iter().filter_map(|offer| {
            let &(_, count) = wanted.iter().find(|(tag, _)| *tag == offer.tag)?;
            let count = count.min(view.free_count(offer.source).ok()?);
            let load = Load::new(Some(offer.tag), Some(offer.source), count, Some(site));
            Some(Opening::at(offer.source, offer.onward, Some(load)))
        });
        Some(options.collect::<Few<_>>())
            .filter(|all| !all.is_empty())
            .ok_or(Obstacle::NoMaterial(first))
    }

    fn takeovers(&self, posting: &Posting, has_free_slot: bool) -> Few<Opening> {
        if has_free_slot || posting.has_lapsed || self.manner == Manner::Polite {
            return Few::new();
        }
        let (view, capacity) = (self.survey, self.survey.capacity(self.worker));
        let options = self.claims_on(posting).filter_map(|(order, claim)| {
            let mut load = claim.load;
            if self.manner == Manner::Curious {
                return Some(Opening { approach: claim.approach, load, ousts: None });
            }
            if let Some(load) = &mut load {
                (load.is_untouched() && capacity > 0).then_some(())?;
                load.errand.count = load.errand.count.min(capacity);
            }
            let can_yield = claim.worker != self.worker
                && !view.runtime.is_uncancellable(claim.worker)
                && view.host.can_reach(self.worker, claim.approach.goal);
            let min_weight = self.price_of(claim, posting).filter(|_| can_yield)?;
            Some(Opening { approach: claim.approach, load, ousts: Some((order, min_weight)) })
        });
        options.collect()
    }

    /// Returns what the task must weigh for this worker to take it from its holder.
    fn price_of(&self, claim: &Claim, posting: &Posting) -> Option<f64> {
        if self.manner == Manner::Ordered {
            return Some(0.0);
        }
        let view = self.survey;
        let is_open = claim.phase == Phase::Walking
            && !claim.is_direct
            && claim.made_at < view.runtime.now()
            && view.def(posting.task).need().is_none()
            && !claim.ousted.contains(&self.worker);
        let margin = view.settings.takeover_margin.filter(|_| is_open)?.get();
        view.host.route_left(claim.worker)?;
        Some((margin * view.held_weight(claim, posting).total).max(f64::MIN_POSITIVE))
    }

    /// Runs the last checks: enclosure, the wait after a failure, and the order's requirements.
    fn is_ready(&self, posting: &Posting) -> Result<(), Obstacle> {
        let (view, task, now) = (self.survey, posting.task, self.survey.runtime.now());
        if let Some(trapped) = view.trapped_by(task, self.worker) {
            return Err(Obstacle::WouldEnclose(trapped));
        }
        if let Some(history) = posting.history.as_ref().filter(|_| self.manner != Manner::Ordered) {
            let retry_at = history.setbacks.get(&self.worker).copied().unwrap_or_default();
            if retry_at.max(history.retry_at) > now {
                return Err(Obstacle::BackingOff(retry_at.max(history.retry_at) - now));
            }
        }
        let order = view.order_for(task).ok_or(Obstacle::Rejected(Reason::Removed))?;
        match view.runtime.availability_in(self.detail, view.host, self.worker, &order) {
            Availability::Unavailable(reason) => Err(Obstacle::Rejected(reason)),
            _ => Ok(()),
        }
    }

    pub fn by_holder(&self, posting: &Posting, obstacle: Obstacle) -> Obstacle {
        let Obstacle::Taken { by, .. } = obstacle else { return obstacle };
        let claim = self.claims_on(posting).find(|(_, claim)| claim.worker == by);
        let weight = claim.map(|(_, claim)| self.survey.held_weight(claim, posting).total);
        Obstacle::Taken { by, weight }
    }

    fn claims_on<'p>(&'p self, posting: &'p Posting) -> impl Iterator<Item = (OrderId, &'p Claim)> {
        let claims = &self.survey.board.claims;
        posting.claims.iter().filter_map(|order| Some((*order, claims.get(order)?)))
    }
}

enum Vacancy {
    Plain(Option<Load>),
    /// How many items of each tag to bring. The list is never empty.
    Supply(Few<(TagIndex, u32)>),
}

impl Opening {
    fn at(goal: ActorId, onward: f64, load: Option<Load>) -> Self {
        Self { approach: Approach { goal, onward }, load, ousts: None }
    }

    pub fn price(self) -> f64 {
        self.ousts.map_or(0.0, |(_, min_weight)| min_weight)
    }
}
