//! A read-only view of the board and the world.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use super::prospects::ProspectBuffers;
use super::task::{Claim, Offers, Posting};
use super::weight::Falloff;
use super::{Board, ColonyHost, Effort, Obstacle, Search, Task, TaskId, Urgency, Weight};
use crate::model::{ColonySettings, Hauling, Location, SupplyScheme, TargetType};
use crate::runtime::program::{Code, Origin, TaskTypeDef};
use crate::runtime::{ActorId, Order, Pack, Runtime, Target, TaskTypeIndex, Tick, Ticks, Value};

/// A view records what it measures. Assignment stores that on the board, and a panel drops it.
pub(super) struct Survey<'a> {
    pub board: &'a Board,
    pub runtime: &'a Runtime,
    pub host: &'a dyn ColonyHost,
    pub pack: &'a Pack,
    pub settings: &'a ColonySettings,
    pub falloff: Falloff,
    effort: Cell<Effort>,
    /// The cost of work other than searching, as the number of tiles that would take as long.
    labor: Cell<u64>,
    pub offers: RefCell<BTreeMap<TaskId, Offers>>,
    pub workspace: RefCell<ProspectBuffers>,
}

pub(super) struct Findings {
    pub effort: Effort,
    labor: u64,
    pub offers: BTreeMap<TaskId, Offers>,
}

impl Findings {
    pub fn cost(&self) -> u64 {
        self.effort.tiles.saturating_add(self.labor)
    }
}

/// A path search that starts on first use, and adds its cost to the view when it is dropped.
pub(super) struct Flood<'s, 'a> {
    survey: &'s Survey<'a>,
    from: ActorId,
    /// Whether paths lead toward `from`.
    is_inward: bool,
    search: Option<Box<dyn Search + 'a>>,
}

impl Flood<'_, '_> {
    pub fn distance_to(&mut self, actor: ActorId, limit: f64) -> Option<f64> {
        let (host, from) = (self.survey.host, self.from);
        let begin = || if self.is_inward { host.search_toward(from) } else { host.search(from) };
        let search = self.search.get_or_insert_with(begin);
        search.distance_to(actor, limit).filter(|distance| (0.0..f64::INFINITY).contains(distance))
    }
}

impl Drop for Flood<'_, '_> {
    fn drop(&mut self) {
        if let Some(search) = &self.search {
            let Effort { floods, tiles } = self.survey.effort.get();
            let tiles = tiles.saturating_add(search.tiles_visited());
            self.survey.effort.set(Effort { floods: floods + 1, tiles });
        }
    }
}

pub(super) fn refresh_period(pack: &Pack) -> Ticks {
    pack.ticks(pack.settings().colony.refresh_seconds.get()).max(Ticks(1))
}

/// Refreshes are staggered by actor id.
pub(super) fn until_refresh(runtime: &Runtime, actor: ActorId) -> Ticks {
    let Ticks(period) = refresh_period(runtime.pack());
    Ticks(actor.0.wrapping_sub(runtime.now().0) % period)
}

impl<'a> Survey<'a> {
    pub fn new(board: &'a Board, runtime: &'a Runtime, host: &'a dyn ColonyHost) -> Self {
        let (pack, settings) = (&**runtime.pack(), &runtime.pack().settings().colony);
        let falloff = Falloff::of(pack);
        let (search_stats, overhead_tiles, offers, buffers) = Default::default();
        Self {
            board,
            runtime,
            host,
            pack,
            settings,
            falloff,
            effort: search_stats,
            labor: overhead_tiles,
            offers,
            workspace: buffers,
        }
    }

    pub fn into_findings(self) -> Findings {
        Findings {
            effort: self.effort.get(),
            labor: self.labor.get(),
            offers: self.offers.into_inner(),
        }
    }

    pub fn flood(&self, from: ActorId) -> Flood<'_, 'a> {
        Flood { survey: self, from, is_inward: false, search: None }
    }

    pub fn flood_toward(&self, goal: ActorId) -> Flood<'_, 'a> {
        Flood { survey: self, from: goal, is_inward: true, search: None }
    }

    pub fn supply(&self) -> SupplyScheme {
        self.board.supply_scheme(self.pack)
    }

    pub fn spend(&self, tiles: u64) {
        self.labor.set(self.labor.get() + tiles);
    }

    pub fn def(&self, task: Task) -> &'a TaskTypeDef {
        &self.pack.task_types[task.task_type]
    }

    pub fn shortest(&self, from: Option<Location>, to: Option<Location>) -> f64 {
        let on_ground = |at: Location| Location::new(at.x, at.y);
        let straight = from.zip(to).map(|(from, to)| on_ground(from).distance(on_ground(to)));
        straight.map_or(0.0, |straight| self.host.shortest_path(straight).max(0.0))
    }

    pub fn evaluate(&self, code: &Code, worker: Option<ActorId>, object: ActorId) -> Option<Value> {
        let can_reach = |worker: ActorId, item: ActorId| self.host.can_reach(worker, item);
        self.runtime.evaluate_on(self.host, &can_reach, code, worker, object)
    }

    pub fn is_wanted(&self, task_type: TaskTypeIndex, object: ActorId, is_by_hand: bool) -> bool {
        let Some(def) = self.pack.task_types.get(task_type) else { return false };
        let has_tag = |tag| self.runtime.has_tag(object, tag);
        if !def.objects.map_or_else(|| self.runtime.contains(object), has_tag) {
            return false;
        }
        match &def.origin {
            Origin::Hand => is_by_hand,
            Origin::Need(_) => true,
            Origin::While(holds) => self.evaluate(holds, None, object) == Some(Value::Bool(true)),
            Origin::Supply => !self.shortages(task_type, object).is_empty(),
            Origin::Haul => self.host.stack(object).is_some_and(|stack| match stack.holder {
                None => is_by_hand || self.board.hauling(self.pack) == Hauling::Always,
                Some(holder) => is_by_hand && self.runtime.is_unit(holder),
            }),
        }
    }

    /// Returns whether a worker is idle, or its task may be interrupted by one this urgent.
    pub fn is_at_leisure(&self, worker: ActorId, for_urgency: Urgency) -> bool {
        if self.runtime.current_order(worker).is_none() {
            return self.runtime.contains(worker);
        }
        self.board.current_claim(worker).is_some_and(|claim| {
            let is_outranked = || {
                let mut needs = self.pack.task_types.iter().map(|(task_type, ..)| task_type);
                for_urgency == Urgency::Vital
                    && needs.any(|it| self.outranks(worker, it, claim.task))
            };
            (claim.urgency < for_urgency || is_outranked())
                && !claim.is_direct
                && !self.runtime.is_uncancellable(worker)
                && self.runtime.queue(worker).next().is_none()
        })
    }

    /// Returns a need's urgency for a worker, or why it has none. Other task types give `None`.
    pub fn need(&self, worker: ActorId, def: &TaskTypeDef) -> Option<Result<Urgency, Obstacle>> {
        let need = def.need()?;
        let (attribute, threshold) = (need.attribute, need.threshold);
        Some(match self.runtime.attribute(self.host, worker, attribute) {
            level if need.is_vital(level) => Ok(Urgency::Vital),
            level if need.is_felt(level) => Ok(Urgency::Usual),
            level => Err(Obstacle::NotNeeded { attribute, level, threshold }),
        })
    }

    pub fn urgency(&self, worker: ActorId, posting: &Posting) -> Urgency {
        let usual = if posting.is_alert { Urgency::Alert } else { Urgency::Usual };
        self.need(worker, self.def(posting.task)).and_then(Result::ok).unwrap_or(usual)
    }

    /// Returns what a task weighs for a worker at distance zero.
    pub fn weigh(&self, worker: ActorId, posting: &Posting) -> Weight {
        let (task, def) = (posting.task, self.def(posting.task));
        let factors = def.factors.iter().map(|(name, code)| {
            match self.evaluate(code, Some(worker), task.object) {
                Some(Value::Number(factor)) => (name.clone(), factor.max(0.0)),
                _ => (name.clone(), 0.0),
            }
        });
        let weight = Weight {
            task_type: def.weight,
            object: posting.object_weight,
            preference: self.board.preference(worker, task.task_type),
            factors: factors.collect(),
            aging: (def.aging > 0.0).then(|| self.aging(def.aging, posting.since)),
            distance: 0.0,
            position: 1.0,
            total: 0.0,
        };
        weight.at(0.0, self.falloff)
    }

    pub fn aging(&self, rate: f64, since: Tick) -> f64 {
        (1.0 + rate * self.pack.seconds(self.runtime.now() - since)).min(f64::MAX)
    }

    /// Returns what a task weighs for its holder, using the rest of the holder's route.
    pub fn held_weight(&self, claim: &Claim, posting: &Posting) -> Weight {
        let left = self.host.route_left(claim.worker).unwrap_or(0.0);
        let distance = match claim.load {
            Some(load) if !load.is_untouched() => left,
            // The route leads to the material, but the weight uses the distance to the site.
            Some(load) if load.tag.is_some() && claim.approach.goal == claim.task.object => {
                claim.distance
            }
            _ => left + claim.approach.onward,
        };
        self.weigh(claim.worker, posting).at(distance, self.falloff)
    }

    /// Returns the order for a task. A command that targets a location gets the object's position.
    pub fn order_for(&self, task: Task) -> Option<Order> {
        let command = self.def(task).command?;
        let target = match self.pack.command_info(command)?.target {
            TargetType::Location => Target::Location(self.host.position(task.object)?),
            _ => Target::Actor(task.object),
        };
        Some(Order::new(command, target).never_resumed())
    }
}
