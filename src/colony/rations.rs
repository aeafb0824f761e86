//! Rationing scarce material, so that sites get finished and are not all left half supplied.
//!
//! Free material goes first to finish the sites that are started, and then to a site that it can
//! finish. A site that it cannot finish gets material only if that deprives no other site.

use super::survey::Survey;
use super::{Few, Task};
use crate::runtime::program::Origin;
use crate::runtime::{ActorId, TagIndex};

const LOOKING_COST: u64 = 2;

/// While there is material for this many sites like it, a site is supplied without rationing.
/// Half-supplied sites are finished from that reserve once the stock falls that low.
const PLENTY: u32 = 8;

type Bill = Few<(TagIndex, u32)>;

/// One worker's plan for sharing out the material that it can reach.
pub(super) struct Rations<'s, 'a> {
    survey: &'s Survey<'a>,
    worker: ActorId,
    /// The free items counted for each tag, and whether that count is complete.
    counted: Few<(TagIndex, u32, bool)>,
    /// The started sites, smallest shortfall first, and whether there is enough to finish each.
    begun: Few<(Task, Bill, bool)>,
    /// The material that is set aside to finish those sites.
    promised: Bill,
    markets: Few<Market>,
    has_planned: bool,
}

#[derive(Clone, Copy)]
struct Market {
    tag: TagIndex,
    demand: u32,
    /// The started site with the smallest shortfall.
    first: Option<Task>,
    has_funded_site: bool,
}

impl<'s, 'a> Rations<'s, 'a> {
    pub fn new(view: &'s Survey<'a>, worker: ActorId) -> Self {
        let (counted, begun, promised, markets) = Default::default();
        Self { survey: view, worker, counted, begun, promised, markets, has_planned: false }
    }

    /// Sets free material aside for the started sites that it can finish.
    fn plan(&mut self) {
        let view = self.survey;
        let is_started = |task: &Task| {
            !view.host.contents(task.object).is_empty()
                || view.reservations(task.object).next().is_some()
        };
        let mut begun: Few<(Task, Bill)> = self.bills(is_started).collect();
        let total = |counts: &Bill| counts.iter().map(|&(_, count)| u64::from(count)).sum::<u64>();
        begun.sort_unstable_by_key(|(task, counts)| (total(counts), task.id));
        for (task, counts) in begun {
            let can_finish = self.can_afford(&counts);
            if can_finish {
                for &(tag, count) in &counts {
                    add(&mut self.promised, tag, count);
                }
            }
            self.begun.push((task, counts, can_finish));
        }
    }

    pub fn allows(&mut self, task: Task, tag: TagIndex) -> bool {
        let counts = self.survey.outstanding(task);
        if counts.iter().all(|&(tag, count)| self.has_free(tag, count.saturating_mul(PLENTY))) {
            return true;
        }
        if !std::mem::replace(&mut self.has_planned, true) {
            self.plan();
        }
        if self.is_funded(task, &counts) {
            return true;
        }
        let Market { demand, first, has_funded_site, .. } = self.market(tag);
        (first.is_none_or(|first| first == task) && !has_funded_site) || self.has_free(tag, demand)
    }

    /// The result is cached, since every site asks for it.
    fn market(&mut self, tag: TagIndex) -> Market {
        if let Some(&known) = self.markets.iter().find(|entry| entry.tag == tag) {
            return known;
        }
        let wants = |counts: &Bill| amount(counts, tag) > 0;
        let first = self.begun.iter().find(|(_, counts, _)| wants(counts)).map(|it| it.0);
        let mut entry = Market { tag, demand: 0, first, has_funded_site: false };
        for (rival, counts) in self.bills(|_| true).filter(|(_, counts)| wants(counts)) {
            entry.demand = entry.demand.saturating_add(amount(&counts, tag));
            entry.has_funded_site = entry.has_funded_site || self.is_funded(rival, &counts);
        }
        self.markets.push(entry);
        entry
    }

    fn is_funded(&mut self, task: Task, counts: &Bill) -> bool {
        let begun = self.begun.iter().find(|(begun, ..)| *begun == task);
        begun.map(|&(.., can_finish)| can_finish).unwrap_or_else(|| self.can_afford(counts))
    }

    fn can_afford(&mut self, counts: &Bill) -> bool {
        counts.iter().all(|&(tag, count)| {
            self.has_free(tag, count.saturating_add(amount(&self.promised, tag)))
        })
    }

    /// Counts only as far as it must, since a large colony has thousands of stacks.
    fn has_free(&mut self, tag: TagIndex, wanted: u32) -> bool {
        let known = self.counted.iter().find(|(of, ..)| *of == tag);
        if let Some(&(_, count, _)) = known.filter(|&&(_, count, is_all)| is_all || count >= wanted)
        {
            return count >= wanted;
        }
        let view = self.survey;
        // These claims will reserve their stacks when their trees ask for them.
        let loads = view.board.claims.values().filter_map(|claim| claim.load);
        let unplaced = loads.filter(|it| it.tag == Some(tag) && it.errand.material.is_none());
        let owed = unplaced.fold(0, |sum: u32, load| sum.saturating_add(load.errand.count));
        let enough = wanted.saturating_mul(2).saturating_add(owed);
        let mut stacks = view.stacks_of(tag).iter();
        let mut count: u32 = 0;
        while count < enough
            && let Some(&item) = stacks.next()
        {
            view.spend(LOOKING_COST);
            let free =
                view.free_count(item).ok().filter(|_| view.host.can_reach(self.worker, item));
            count = count.saturating_add(free.unwrap_or(0));
        }
        self.counted.retain(|(of, ..)| *of != tag);
        self.counted.push((tag, count.saturating_sub(owed), count < enough));
        count.saturating_sub(owed) >= wanted
    }

    /// Returns the shortfall of each site that `pick` accepts and that the worker could supply.
    fn bills<P: Fn(&Task) -> bool>(
        &self,
        pick: P,
    ) -> impl Iterator<Item = (Task, Bill)> + use<'s, 'a, P> {
        let (view, worker) = (self.survey, self.worker);
        let is_supply = move |task_type| view.pack.task_types[task_type].origin == Origin::Supply;
        let postings =
            view.board.lots.tasks_of(is_supply).filter_map(|id| view.board.postings.get(&id));
        let tasks = postings.map(|posting| posting.task).inspect(|_| view.spend(LOOKING_COST));
        let open = tasks.filter(pick).filter(move |task| {
            !view.board.is_forbidden(task.object) && view.host.can_reach(worker, task.object)
        });
        open.map(|task| (task, view.outstanding(task))).filter(|(_, counts)| !counts.is_empty())
    }
}

impl Survey<'_> {
    pub fn outstanding(&self, task: Task) -> Bill {
        let mut counts = Bill::new();
        for (tag, count) in self.shortages(task.task_type, task.object) {
            // Each of the site's tasks counts all that it holds, so take the maximum, not the sum.
            let open = count.saturating_sub(self.incoming(task.object, Some(tag)));
            let more = open.saturating_sub(amount(&counts, tag));
            if more > 0 {
                add(&mut counts, tag, more);
            }
        }
        counts
    }
}

fn amount(counts: &Bill, tag: TagIndex) -> u32 {
    counts.iter().find(|(of, _)| *of == tag).map_or(0, |&(_, count)| count)
}

fn add(counts: &mut Bill, tag: TagIndex, count: u32) {
    match counts.iter_mut().find(|(of, _)| *of == tag) {
        Some((_, total)) => *total = total.saturating_add(count),
        None => counts.push((tag, count)),
    }
}
