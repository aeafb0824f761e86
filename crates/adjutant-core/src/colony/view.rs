//! A read-only view of the board and the world.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use super::candidates::CandidateBuffers;
use super::task::{Claim, Posting, SupplySources};
use super::weight::Falloff;
use super::{Board, ColonyHost, Obstacle, Search, SearchStats, Task, TaskId, Urgency, Weight};
use crate::model::{ColonySettings, Hauling, Location, SupplyScheme, TargetType};
use crate::runtime::program::{Code, TaskOrigin, TaskTypeDef};
use crate::runtime::{
    ActorId, Order, Pack, Runtime, StockCache, Target, TaskTypeIndex, Tick, Ticks, Value,
};

/// A view records what it measures. Assignment stores that on the board, and a panel drops it.
pub(super) struct BoardView<'a> {
    pub board: &'a Board,
    pub runtime: &'a Runtime,
    pub host: &'a dyn ColonyHost,
    pub pack: &'a Pack,
    pub settings: &'a ColonySettings,
    pub falloff: Falloff,
    pub measurements: Measurements,
    pub buffers: RefCell<CandidateBuffers>,
    stocks: StockCache,
}

#[derive(Default)]
pub(super) struct Measurements {
    pub search_stats: Cell<SearchStats>,
    /// The cost of work other than searching, as the number of tiles that would take as long.
    overhead_tiles: Cell<u64>,
    pub sources: RefCell<BTreeMap<TaskId, SupplySources>>,
}

impl Measurements {
    pub fn cost_tiles(&self) -> u64 {
        self.search_stats.get().tiles.saturating_add(self.overhead_tiles.get())
    }
}

/// A path search that starts on first use, and adds its cost to the view when it is dropped.
pub(super) struct LazySearch<'s, 'a> {
    view: &'s BoardView<'a>,
    from: ActorId,
    /// Whether paths lead toward `from`.
    is_inward: bool,
    search: Option<Box<dyn Search + 'a>>,
}

impl LazySearch<'_, '_> {
    pub fn distance_to(&mut self, actor: ActorId, limit: f64) -> Option<f64> {
        let (host, from) = (self.view.host, self.from);
        let begin = || if self.is_inward { host.search_toward(from) } else { host.search(from) };
        let search = self.search.get_or_insert_with(begin);
        search.distance_to(actor, limit).filter(|distance| (0.0..f64::INFINITY).contains(distance))
    }
}

impl Drop for LazySearch<'_, '_> {
    fn drop(&mut self) {
        if let Some(search) = &self.search {
            let SearchStats { floods, tiles } = self.view.measurements.search_stats.get();
            let tiles = tiles.saturating_add(search.tiles_visited());
            self.view.measurements.search_stats.set(SearchStats { floods: floods + 1, tiles });
        }
    }
}

pub(super) fn refresh_period(pack: &Pack) -> Ticks {
    pack.ticks(pack.settings().colony.refresh_seconds.get()).max(Ticks(1))
}

/// Refreshes are staggered by actor id.
pub(super) fn ticks_until_refresh(runtime: &Runtime, actor: ActorId) -> Ticks {
    let Ticks(period) = refresh_period(runtime.pack());
    Ticks(actor.0.wrapping_sub(runtime.now().0) % period)
}

impl<'a> BoardView<'a> {
    pub fn new(board: &'a Board, runtime: &'a Runtime, host: &'a dyn ColonyHost) -> Self {
        let (pack, settings) = (&**runtime.pack(), &runtime.pack().settings().colony);
        let falloff = Falloff::of(pack);
        let (measurements, buffers, stocks) = Default::default();
        Self { board, runtime, host, pack, settings, falloff, measurements, buffers, stocks }
    }

    pub fn search_from(&self, from: ActorId) -> LazySearch<'_, 'a> {
        LazySearch { view: self, from, is_inward: false, search: None }
    }

    pub fn search_toward(&self, goal: ActorId) -> LazySearch<'_, 'a> {
        LazySearch { view: self, from: goal, is_inward: true, search: None }
    }

    pub fn supply_scheme(&self) -> SupplyScheme {
        self.board.supply_scheme.unwrap_or(self.settings.supply)
    }

    pub fn charge_tiles(&self, tiles: u64) {
        self.measurements.overhead_tiles.update(|spent| spent + tiles);
    }

    pub fn def(&self, task: Task) -> &'a TaskTypeDef {
        &self.pack.task_types[task.task_type]
    }

    pub fn min_distance(&self, from: Option<Location>, to: Option<Location>) -> f64 {
        let on_ground = |at: Location| Location::new(at.x, at.y);
        let straight = from.zip(to).map(|(from, to)| on_ground(from).distance(on_ground(to)));
        straight.map_or(0.0, |straight| {
            self.host.shortest_path(straight - self.pack.longest_footprint).max(0.0)
        })
    }

    pub fn holds(&self, condition: &Code, worker: Option<ActorId>, object: ActorId) -> bool {
        self.evaluate(condition, worker, object, &self.stocks) == Some(Value::Bool(true))
    }

    fn evaluate(
        &self,
        code: &Code,
        worker: Option<ActorId>,
        object: ActorId,
        stocks: &StockCache,
    ) -> Option<Value> {
        let can_reach = |worker: ActorId, item: ActorId| self.host.can_reach(worker, item);
        self.runtime.evaluate_for_object(self.host, (&can_reach, stocks), code, worker, object)
    }

    pub fn should_be_posted(
        &self,
        task_type: TaskTypeIndex,
        object: ActorId,
        is_manual: bool,
        stocks: &StockCache,
    ) -> bool {
        let Some(def) = self.pack.task_types.get(task_type) else { return false };
        let has_tag = |tag| self.runtime.has_tag(object, tag);
        if !def.objects.map_or_else(|| self.runtime.contains(object), has_tag) {
            return false;
        }
        match &def.origin {
            TaskOrigin::Manual => is_manual,
            TaskOrigin::Need(_) => true,
            TaskOrigin::While(condition) => {
                self.evaluate(condition, None, object, stocks) == Some(Value::Bool(true))
            }
            TaskOrigin::Supply => !self.shortages(task_type, object).is_empty(),
            TaskOrigin::Haul => self.host.stack(object).is_some_and(|stack| match stack.holder {
                None => is_manual || self.board.hauling(self.pack) == Hauling::Always,
                Some(holder) => is_manual && self.runtime.is_unit(holder),
            }),
        }
    }

    /// Returns whether a worker is idle, or its task may be interrupted by one this urgent.
    pub fn is_available(&self, worker: ActorId, for_urgency: Urgency) -> bool {
        if self.runtime.current_order(worker).is_none() {
            return self.runtime.contains(worker);
        }
        self.board.current_claim(worker).is_some_and(|claim| {
            let is_outranked = || {
                let mut needs = self.pack.task_types.iter().map(|(task_type, ..)| task_type);
                for_urgency == Urgency::Vital
                    && needs.any(|it| self.need_outranks(worker, it, claim.task))
            };
            (claim.urgency < for_urgency || is_outranked())
                && !claim.is_direct
                && !self.runtime.is_uncancellable(worker)
                && self.runtime.queue(worker).next().is_none()
        })
    }

    /// Returns a need's urgency for a worker, or why it has none. Other task types give `None`.
    pub fn need_urgency(
        &self,
        worker: ActorId,
        def: &TaskTypeDef,
    ) -> Option<Result<Urgency, Obstacle>> {
        let need = def.need()?;
        let (attribute, threshold) = (need.attribute, need.threshold);
        Some(match self.runtime.attribute(self.host, worker, attribute) {
            level if need.is_vital(level) => Ok(Urgency::Vital),
            level if need.is_past_threshold(level) => Ok(Urgency::Usual),
            level => Err(Obstacle::NotNeeded { attribute, level, threshold }),
        })
    }

    pub fn urgency(&self, worker: ActorId, posting: &Posting) -> Urgency {
        let usual = if posting.is_alert { Urgency::Alert } else { Urgency::Usual };
        self.need_urgency(worker, self.def(posting.task)).and_then(Result::ok).unwrap_or(usual)
    }

    /// Returns what a task weighs for a worker at distance zero.
    pub fn weigh(&self, worker: ActorId, posting: &Posting) -> Weight {
        let (task, def) = (posting.task, self.def(posting.task));
        let factors = def.factors.iter().map(|(name, code)| {
            match self.evaluate(code, Some(worker), task.object, &self.stocks) {
                Some(Value::Number(factor)) => (name.clone(), factor.max(0.0)),
                _ => (name.clone(), 0.0),
            }
        });
        let weight = Weight {
            task_type: def.weight,
            object: posting.object_weight,
            preference: self.board.preference(worker, task.task_type),
            factors: factors.collect(),
            aging: (def.aging > 0.0).then(|| self.aging(def.aging, posting.waiting_since)),
            distance: 0.0,
            position: 1.0,
            total: 0.0,
        };
        weight.at_distance(0.0, self.falloff)
    }

    /// Returns the part of a weight that is the same for all tasks of the posting's type.
    pub fn weigh_type(&self, worker: ActorId, posting: &Posting) -> Weight {
        Weight { object: 1.0, aging: None, ..self.weigh(worker, posting) }
    }

    pub fn aging(&self, rate: f64, since: Tick) -> f64 {
        if rate <= 0.0 {
            return 1.0;
        }
        (1.0 + rate * self.pack.seconds(self.runtime.now() - since)).min(f64::MAX)
    }

    /// Returns what a task weighs for its holder, using the rest of the holder's route.
    pub fn holder_weight(&self, claim: &Claim, posting: &Posting) -> Weight {
        self.holder_weight_at(claim, posting, self.host.route_left(claim.worker).unwrap_or(0.0))
    }

    pub fn holder_weight_at(&self, claim: &Claim, posting: &Posting, left: f64) -> Weight {
        let distance = match claim.load {
            Some(load) if !load.is_untouched() => left,
            // The route leads to the material, but the weight uses the distance to the site.
            Some(load) if load.tag.is_some() && claim.approach.goal == claim.task.object => {
                claim.distance
            }
            _ => left + claim.approach.site_distance,
        };
        self.weigh(claim.worker, posting).at_distance(distance, self.falloff)
    }

    /// Returns the order for a task. A command that targets a location gets the object's position.
    pub fn order_for(&self, task: Task) -> Option<Order> {
        let command = self.def(task).command?;
        let target = match self.pack.command_info(command)?.target {
            TargetType::Location => Target::Location(self.host.position(task.object)?),
            _ => Target::Actor(task.object),
        };
        Some(Order::new(command, target).without_resume())
    }
}
