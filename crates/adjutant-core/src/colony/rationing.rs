//! Rationing scarce material, so that sites get finished and are not all left half supplied.
//!
//! Free material goes first to finish the sites that are started, and then to a site that it can
//! finish. A site that it cannot finish gets material only if that deprives no other site.

use super::stock::{ItemCounts, add_count, count_of};
use super::view::BoardView;
use super::{SmallList, Task};
use crate::runtime::program::TaskOrigin;
use crate::runtime::{ActorId, TagIndex};

const SCAN_COST_TILES: u64 = 2;

/// While there is material for this many sites like it, a site is supplied without rationing.
/// Half-supplied sites are finished from that reserve once the stock falls that low.
const RESERVE_SITES: u32 = 8;

/// One worker's plan for sharing out the material that it can reach.
pub(super) struct MaterialPlan<'s, 'a> {
    view: &'s BoardView<'a>,
    worker: ActorId,
    /// The free items counted for each tag, and whether that count is complete.
    free_counts: SmallList<(TagIndex, u32, bool)>,
    /// The started sites, smallest shortfall first, and whether there is enough to finish each.
    started_sites: SmallList<(Task, ItemCounts, bool)>,
    /// The material that is set aside to finish those sites.
    promised: ItemCounts,
    demands: SmallList<MaterialDemand>,
    has_planned: bool,
}

#[derive(Clone, Copy)]
struct MaterialDemand {
    tag: TagIndex,
    total: u32,
    /// The started site with the smallest shortfall.
    first_site: Option<Task>,
    has_finishable_site: bool,
}

impl<'s, 'a> MaterialPlan<'s, 'a> {
    pub fn new(view: &'s BoardView<'a>, worker: ActorId) -> Self {
        let (free_counts, started_sites, promised, demands) = Default::default();
        Self { view, worker, free_counts, started_sites, promised, demands, has_planned: false }
    }

    /// Sets free material aside for the started sites that it can finish.
    fn plan(&mut self) {
        let view = self.view;
        let is_started = |task: &Task| {
            !view.host.contents(task.object).is_empty()
                || view.reservations(task.object).next().is_some()
        };
        let mut started: SmallList<(Task, ItemCounts)> = self.site_shortfalls(is_started).collect();
        let total =
            |counts: &ItemCounts| counts.iter().map(|&(_, count)| u64::from(count)).sum::<u64>();
        started.sort_unstable_by_key(|(task, counts)| (total(counts), task.id));
        for (task, counts) in started {
            let can_finish = self.can_afford(&counts);
            if can_finish {
                for &(tag, count) in &counts {
                    add_count(&mut self.promised, tag, count);
                }
            }
            self.started_sites.push((task, counts, can_finish));
        }
    }

    pub fn allows(&mut self, task: Task, tag: TagIndex) -> bool {
        let counts = self.view.unassigned_shortfall(task);
        let reserve = |count: u32| count.saturating_mul(RESERVE_SITES);
        if counts.iter().all(|&(tag, count)| self.has_free(tag, reserve(count))) {
            return true;
        }
        if !std::mem::replace(&mut self.has_planned, true) {
            self.plan();
        }
        if self.can_finish(task, &counts) {
            return true;
        }
        let MaterialDemand { total, first_site, has_finishable_site, .. } = self.demand_for(tag);
        (first_site.is_none_or(|first_site| first_site == task) && !has_finishable_site)
            || self.has_free(tag, total)
    }

    /// The result is cached, since every site asks for it.
    fn demand_for(&mut self, tag: TagIndex) -> MaterialDemand {
        if let Some(&known) = self.demands.iter().find(|entry| entry.tag == tag) {
            return known;
        }
        let wants = |counts: &ItemCounts| count_of(counts, tag) > 0;
        let first_site =
            self.started_sites.iter().find(|(_, counts, _)| wants(counts)).map(|it| it.0);
        let mut entry = MaterialDemand { tag, total: 0, first_site, has_finishable_site: false };
        for (rival, counts) in self.site_shortfalls(|_| true).filter(|(_, counts)| wants(counts)) {
            entry.total = entry.total.saturating_add(count_of(&counts, tag));
            entry.has_finishable_site =
                entry.has_finishable_site || self.can_finish(rival, &counts);
        }
        self.demands.push(entry);
        entry
    }

    fn can_finish(&mut self, task: Task, counts: &ItemCounts) -> bool {
        let started = self.started_sites.iter().find(|(started, ..)| *started == task);
        started.map(|&(.., can_finish)| can_finish).unwrap_or_else(|| self.can_afford(counts))
    }

    fn can_afford(&mut self, counts: &ItemCounts) -> bool {
        counts.iter().all(|&(tag, count)| {
            self.has_free(tag, count.saturating_add(count_of(&self.promised, tag)))
        })
    }

    /// Counts only as far as it must, since a large colony has thousands of stacks.
    fn has_free(&mut self, tag: TagIndex, wanted: u32) -> bool {
        let known = self.free_counts.iter().find(|(of, ..)| *of == tag);
        if let Some(&(_, count, _)) = known.filter(|&&(_, count, is_all)| is_all || count >= wanted)
        {
            return count >= wanted;
        }
        let view = self.view;
        // These claims will reserve their stacks when their trees ask for them.
        let loads = view.board.claims.values().filter_map(|claim| claim.load);
        let unplaced = loads.filter(|it| it.tag == Some(tag) && it.items.material.is_none());
        let owed = unplaced.fold(0, |sum: u32, load| sum.saturating_add(load.items.count));
        let enough = wanted.saturating_mul(2).saturating_add(owed);
        let mut stacks = view.stacks_of(tag).iter();
        let mut count: u32 = 0;
        while count < enough
            && let Some(&item) = stacks.next()
        {
            view.charge_tiles(SCAN_COST_TILES);
            let free =
                view.free_count(item).ok().filter(|_| view.host.can_reach(self.worker, item));
            count = count.saturating_add(free.unwrap_or(0));
        }
        self.free_counts.retain(|(of, ..)| *of != tag);
        self.free_counts.push((tag, count.saturating_sub(owed), count < enough));
        count.saturating_sub(owed) >= wanted
    }

    /// Returns the shortfall of each site that `pick` accepts and that the worker could supply.
    fn site_shortfalls<P: Fn(&Task) -> bool>(
        &self,
        pick: P,
    ) -> impl Iterator<Item = (Task, ItemCounts)> + use<'s, 'a, P> {
        let (view, worker) = (self.view, self.worker);
        let is_supply =
            move |task_type| view.pack.task_types[task_type].origin == TaskOrigin::Supply;
        let postings =
            view.board.task_grid.tasks_of(is_supply).filter_map(|id| view.board.postings.get(&id));
        let tasks =
            postings.map(|posting| posting.task).inspect(|_| view.charge_tiles(SCAN_COST_TILES));
        let open = tasks.filter(pick).filter(move |task| {
            !view.board.is_forbidden(task.object) && view.host.can_reach(worker, task.object)
        });
        open.map(|task| (task, view.unassigned_shortfall(task)))
            .filter(|(_, counts)| !counts.is_empty())
    }
}

impl BoardView<'_> {
    pub fn unassigned_shortfall(&self, task: Task) -> ItemCounts {
        let mut counts = ItemCounts::new();
        for (tag, count) in self.shortages(task.task_type, task.object) {
            // Each of the site's tasks counts all that it holds, so take the maximum, not the sum.
            let open = count.saturating_sub(self.incoming_count(task.object, Some(tag)));
            let more = open.saturating_sub(count_of(&counts, tag));
            if more > 0 {
                add_count(&mut counts, tag, more);
            }
        }
        counts
    }
}
