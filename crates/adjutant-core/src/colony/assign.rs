//! One tick of the board: vital needs, then alerts, then idle workers, within a budget of tiles.

use super::auction::AuctionBuffers;
use super::candidates::CandidateBuffers;
use super::choose::Bid;
use super::contested::ContestedTasks;
use super::task::{Load, LoadStage};
use super::view::BoardView;
use super::{Board, ColonyHost, SmallList, Urgency};
use crate::recording::call::BoardCall;
use crate::runtime::{ActorId, Runtime};

/// The tiles that one tick may spend on repeating failed searches when nothing has changed. That
/// covers everyone in a small colony, and in a large one the refresh catches the rest.
pub(super) const RETRY_BUDGET_TILES: u64 = 20_000;

impl Board {
    /// Runs one whole tick of the runtime and the board, in place of [`Runtime::tick`].
    pub fn tick(&mut self, runtime: &mut Runtime, host: &mut dyn ColonyHost) {
        if !self.serve_editor(runtime, host) {
            return;
        }
        runtime.decide(host);
        self.assign(runtime, host);
        runtime.act(host);
        self.catch_up(runtime, host);
        runtime.next_tick(host);
    }

    /// Has workers claim tasks, and gives them their orders. Call it once a tick, between
    /// [`Runtime::decide`] and [`Runtime::act`].
    pub fn assign(&mut self, runtime: &mut Runtime, host: &mut dyn ColonyHost) {
        if runtime.is_recorded() {
            return self.recorded(runtime, host, BoardCall::Assign, Self::assign);
        }
        self.catch_up(runtime, host);
        self.refresh(runtime, host);
        self.catch_up(runtime, host);
        self.task_grid.refresh_bounds();
        let budget_tiles = runtime.pack().settings().colony.flood_budget.max(1).into();
        let mut pass = AssignPass { board: self, runtime, host, budget_tiles, spent_tiles: 0 };
        pass.find_materials();
        if !pass.board.postings.is_empty() {
            pass.assign_vital_needs();
            pass.assign_alerts();
            pass.assign_idle_workers();
            pass.clear_wall_sites();
        }
    }
}

/// Buffers that are reused so that a steady tick allocates nothing. All of them are empty between
/// passes.
#[derive(Clone, Debug, Default)]
pub(super) struct Buffers {
    workers: Vec<ActorId>,
    candidates: CandidateBuffers,
    pub auction: AuctionBuffers,
    pub contested: ContestedTasks,
}

pub(super) struct AssignPass<'a> {
    pub board: &'a mut Board,
    pub runtime: &'a mut Runtime,
    pub host: &'a mut dyn ColonyHost,
    budget_tiles: u64,
    pub spent_tiles: u64,
}

impl AssignPass<'_> {
    /// Runs `query` on a view, stores what it measured, and charges its cost to the budget.
    pub fn with_view<T>(&mut self, query: impl FnOnce(&BoardView<'_>) -> T) -> T {
        let buffers = std::mem::take(&mut self.board.buffers.candidates);
        let mut view = BoardView::new(self.board, self.runtime, self.host);
        view.buffers = buffers.into();
        let found = query(&view);
        let BoardView { buffers, measurements, .. } = view;
        self.board.buffers.candidates = buffers.into_inner();
        self.spent_tiles = self.spent_tiles.saturating_add(measurements.cost_tiles());
        self.board.store_measurements(measurements);
        found
    }

    pub fn has_budget(&self) -> bool {
        self.budget_left() > 0
    }

    pub fn budget_left(&self) -> u64 {
        self.budget_tiles.saturating_sub(self.spent_tiles)
    }

    /// Claims a bid's task. Returns the worker that it was taken from, if there is one.
    pub fn claim(&mut self, bid: Bid) -> Option<ActorId> {
        let loser =
            bid.option.takeover.and_then(|(order, _)| Some(self.board.claims.get(&order)?.worker));
        let before = self.board.search_stats.tiles;
        self.board.create_claim(self.runtime, self.host, bid, None);
        self.spent_tiles = self.spent_tiles.saturating_add(self.board.search_stats.tiles - before);
        self.find_materials();
        loser
    }

    fn find_materials(&mut self) {
        while self.has_budget()
            && let Some(order) = self.board.material_requests.pop_front()
        {
            let Some(claim) = self.board.claims.get(&order) else { continue };
            let (worker, load) = (claim.worker, claim.load);
            let seeks_within = self.runtime.reserved_items(worker).and_then(|it| it.seeks_within);
            let found = self.with_view(|view| {
                if let Some(distance) = seeks_within {
                    return view.top_up(view.board.claims.get(&order)?, distance).or(load);
                }
                let load = load.filter(|load| load.stage == LoadStage::Reserved)?;
                if load.items.material.is_some() {
                    return Some(load);
                }
                let &(item, _) = view.nearest_sources(load.tag?, worker, worker, 1).first()?;
                let count = load.items.count.min(view.free_count(item).ok()?);
                Some(Load { items: load.items.with_material(item, count), ..load })
            });
            self.board.set_load(order, found);
            self.runtime.set_reserved_items(worker, found.map(|load| load.items));
        }
    }

    fn assign_vital_needs(&mut self) {
        let mut in_need = std::mem::take(&mut self.board.buffers.workers);
        self.with_view(|view| {
            let defs = view.pack.task_types.iter().map(|(_, _, def)| def);
            let vital: SmallList<_> =
                defs.filter(|def| def.need().is_some_and(|need| need.vital_at.is_some())).collect();
            let has_vital_need = |&worker: &ActorId| {
                vital.iter().any(|def| view.need_urgency(worker, def) == Some(Ok(Urgency::Vital)))
            };
            in_need.extend(view.board.workers.keys().copied().filter(has_vital_need));
        });
        in_need.retain(|&worker| {
            // A worker that already serves the need carries on, and its claim becomes vital.
            if let Some(order) = self.board.workers[&worker].claim
                && self.with_view(|view| view.serves_vital_need(worker))
                && let Some(claim) = self.board.claims.get_mut(&order)
            {
                claim.urgency = Urgency::Vital;
            }
            self.with_view(|view| view.is_available(worker, Urgency::Vital))
        });
        self.run_auction(&mut in_need, Urgency::Vital);
        self.board.buffers.workers = in_need;
    }

    fn assign_idle_workers(&mut self) {
        let mut idle = std::mem::take(&mut self.board.buffers.workers);
        let workers = self.board.workers.iter().filter(|(_, state)| state.claim.is_none());
        let unclaimed = workers.map(|(&id, _)| id);
        idle.extend(unclaimed.filter(|&id| self.runtime.current_order(id).is_none()));
        self.run_auction(&mut idle, Urgency::Usual);
        self.board.buffers.workers = idle;
    }
}

impl BoardView<'_> {
    fn serves_vital_need(&self, worker: ActorId) -> bool {
        self.board.claim_of(worker).and_then(|task| self.need_urgency(worker, self.def(task)))
            == Some(Ok(Urgency::Vital))
    }
}
