//! Sharing out scarce material so that sites get finished, and not all left half supplied.
//!
//! What is free goes first to finish the sites that have been begun, and then to one that it is
//! enough for. A site that it is not enough for gets a material only if that deprives no other.

use super::survey::Survey;
use super::{Few, Task};
use crate::runtime::program::Origin;
use crate::runtime::{ActorId, TagIndex};

/// About what looking at a site or a stack takes, in tiles of a flood.
const LOOKING_COST: u64 = 2;

/// With enough for so many sites like it, one is supplied without a look at the others. Those that
/// are left half done are finished from that reserve, once the material runs that low.
const PLENTY: u32 = 8;

/// So many items of each tag.
type Bill = Few<(TagIndex, u32)>;

/// What one worker has worked out about the material that it can reach.
pub(super) struct Rations<'s, 'a> {
    survey: &'s Survey<'a>,
    worker: ActorId,
    /// The free items that have been counted, and whether there are no more.
    counted: Few<(TagIndex, u32, bool)>,
    /// The begun sites, those that lack least first, and whether there is enough to finish each.
    begun: Few<(Task, Bill, bool)>,
    /// What it takes to finish those.
    promised: Bill,
    markets: Few<Market>,
    /// Whether `begun` and `promised` have been worked out.
    has_planned: bool,
}

/// What all the sites together want of one material.
#[derive(Clone, Copy)]
struct Market {
    tag: TagIndex,
    demand: u32,
    /// The begun site that lacks least.
    first: Option<Task>,
    has_funded_site: bool,
}

impl<'s, 'a> Rations<'s, 'a> {
    pub fn new(survey: &'s Survey<'a>, worker: ActorId) -> Self {
        let (counted, begun, promised, markets) = Default::default();
        Self { survey, worker, counted, begun, promised, markets, has_planned: false }
    }

    /// Promises the free material to the begun sites that it is enough for.
    fn plan(&mut self) {
        let survey = self.survey;
        let is_begun = |task: &Task| {
            !survey.host.contents(task.object).is_empty()
                || survey.reservations(task.object).next().is_some()
        };
        let mut begun: Few<(Task, Bill)> = self.bills(is_begun).collect();
        let total = |bill: &Bill| bill.iter().map(|&(_, count)| u64::from(count)).sum::<u64>();
        begun.sort_unstable_by_key(|(task, bill)| (total(bill), task.id));
        for (task, bill) in begun {
            let is_funded = self.can_afford(&bill);
            if is_funded {
                bill.iter().for_each(|&(tag, count)| add(&mut self.promised, tag, count));
            }
            self.begun.push((task, bill, is_funded));
        }
    }

    /// Whether a site may have items with this tag now.
    pub fn allows(&mut self, task: Task, tag: TagIndex) -> bool {
        let bill = self.survey.outstanding(task);
        if bill.iter().all(|&(tag, count)| self.has_free(tag, count.saturating_mul(PLENTY))) {
            return true;
        }
        if !std::mem::replace(&mut self.has_planned, true) {
            self.plan();
        }
        if self.is_funded(task, &bill) {
            return true;
        }
        let Market { demand, first, has_funded_site, .. } = self.market(tag);
        (first.is_none_or(|first| first == task) && !has_funded_site) || self.has_free(tag, demand)
    }

    /// Worked out once, since each site asks.
    fn market(&mut self, tag: TagIndex) -> Market {
        if let Some(&known) = self.markets.iter().find(|market| market.tag == tag) {
            return known;
        }
        let wants = |bill: &Bill| amount(bill, tag) > 0;
        let first = self.begun.iter().find(|(_, bill, _)| wants(bill)).map(|it| it.0);
        let mut market = Market { tag, demand: 0, first, has_funded_site: false };
        for (rival, bill) in self.bills(|_| true).filter(|(_, bill)| wants(bill)) {
            market.demand = market.demand.saturating_add(amount(&bill, tag));
            market.has_funded_site = market.has_funded_site || self.is_funded(rival, &bill);
        }
        self.markets.push(market);
        market
    }

    fn is_funded(&mut self, task: Task, bill: &Bill) -> bool {
        let begun = self.begun.iter().find(|(begun, ..)| *begun == task);
        begun.map(|&(.., is_funded)| is_funded).unwrap_or_else(|| self.can_afford(bill))
    }

    fn can_afford(&mut self, bill: &Bill) -> bool {
        bill.iter().all(|&(tag, count)| {
            self.has_free(tag, count.saturating_add(amount(&self.promised, tag)))
        })
    }

    /// It counts no further than it must, since a large colony has thousands of stacks.
    fn has_free(&mut self, tag: TagIndex, wanted: u32) -> bool {
        let known = self.counted.iter().find(|(of, ..)| *of == tag);
        if let Some(&(_, count, _)) = known.filter(|&&(_, count, is_all)| is_all || count >= wanted)
        {
            return count >= wanted;
        }
        let survey = self.survey;
        // These claims will reserve their stacks when their trees ask for them.
        let loads = survey.board.claims.values().filter_map(|claim| claim.load);
        let unplaced = loads.filter(|it| it.tag == Some(tag) && it.errand.material.is_none());
        let owed = unplaced.fold(0, |sum: u32, load| sum.saturating_add(load.errand.count));
        let enough = wanted.saturating_mul(2).saturating_add(owed);
        let mut stacks = survey.stacks_of(tag).iter();
        let mut count: u32 = 0;
        while count < enough
            && let Some(&item) = stacks.next()
        {
            survey.spend(LOOKING_COST);
            let free =
                survey.free_count(item).ok().filter(|_| survey.host.can_reach(self.worker, item));
            count = count.saturating_add(free.unwrap_or(0));
        }
        self.counted.retain(|(of, ..)| *of != tag);
        self.counted.push((tag, count.saturating_sub(owed), count < enough));
        count.saturating_sub(owed) >= wanted
    }

    /// What is outstanding at each site that is picked, and that the worker could supply.
    fn bills<P: Fn(&Task) -> bool>(
        &self,
        pick: P,
    ) -> impl Iterator<Item = (Task, Bill)> + use<'s, 'a, P> {
        let (survey, worker) = (self.survey, self.worker);
        let is_supply = move |task_type| survey.pack.task_types[task_type].origin == Origin::Supply;
        let postings =
            survey.board.lots.tasks_of(is_supply).filter_map(|id| survey.board.postings.get(&id));
        let tasks = postings.map(|posting| posting.task).inspect(|_| survey.spend(LOOKING_COST));
        let open = tasks.filter(pick).filter(move |task| {
            !survey.board.is_forbidden(task.object) && survey.host.can_reach(worker, task.object)
        });
        open.map(|task| (task, survey.outstanding(task))).filter(|(_, bill)| !bill.is_empty())
    }
}

impl Survey<'_> {
    /// What the site of a supply task lacks that nobody is bringing.
    pub fn outstanding(&self, task: Task) -> Bill {
        let mut bill = Bill::new();
        for (tag, count) in self.shortages(task.task_type, task.object) {
            // Each of the site's tasks counts all that it holds, so their lacks do not add up.
            let open = count.saturating_sub(self.incoming(task.object, Some(tag)));
            let more = open.saturating_sub(amount(&bill, tag));
            if more > 0 {
                add(&mut bill, tag, more);
            }
        }
        bill
    }
}

fn amount(bill: &Bill, tag: TagIndex) -> u32 {
    bill.iter().find(|(of, _)| *of == tag).map_or(0, |&(_, count)| count)
}

fn add(bill: &mut Bill, tag: TagIndex, count: u32) {
    match bill.iter_mut().find(|(of, _)| *of == tag) {
        Some((_, total)) => *total = total.saturating_add(count),
        None => bill.push((tag, count)),
    }
}
