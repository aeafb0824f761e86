//! One tick of the board: vital needs, then alerts, then idle workers, within a budget of tiles.

use super::choose::Bid;
use super::contest::Entries;
use super::prospects::ProspectBuffers;
use super::survey::Survey;
use super::task::{Load, LoadStage};
use super::{Board, ColonyHost, Few, Urgency};
use crate::runtime::{ActorId, Runtime};

/// The tiles that one tick may spend on repeating failed searches when nothing has changed. That
/// covers everyone in a small colony, and in a large one the refresh catches the rest.
pub(super) const SPARE_BUDGET: u64 = 20_000;

impl Board {
    /// Runs one whole tick of the runtime and the board, in place of [`Runtime::tick`].
    pub fn tick(&mut self, runtime: &mut Runtime, host: &mut dyn ColonyHost) {
        runtime.decide(host);
        self.assign(runtime, host);
        runtime.act(host);
        self.catch_up(runtime, host);
        runtime.next_tick(host);
    }

    /// Has workers claim tasks, and gives them their orders. Call it once a tick, between
    /// [`Runtime::decide`] and [`Runtime::act`].
    pub fn assign(&mut self, runtime: &mut Runtime, host: &mut dyn ColonyHost) {
        self.catch_up(runtime, host);
        self.refresh(runtime, host);
        self.catch_up(runtime, host);
        self.lots.sum_up();
        let budget = runtime.pack().settings().colony.flood_budget.max(1).into();
        let mut pass = Round { board: self, runtime, host, budget, spent: 0 };
        pass.find_materials();
        if !pass.board.postings.is_empty() {
            pass.meet_vital_needs();
            pass.answer_alerts();
            pass.employ_the_idle();
            pass.clear_the_way();
        }
    }
}

/// Buffers that are reused so that a steady tick allocates nothing. All of them are empty between
/// passes.
#[derive(Clone, Debug, Default)]
pub(super) struct Buffers {
    workers: Vec<ActorId>,
    workspace: ProspectBuffers,
    pub entries: Entries,
}

pub(super) struct Round<'a> {
    pub board: &'a mut Board,
    pub runtime: &'a mut Runtime,
    pub host: &'a mut dyn ColonyHost,
    budget: u64,
    pub spent: u64,
}

impl Round<'_> {
    /// Runs `query` on a view, stores what it measured, and charges its cost to the budget.
    pub fn survey<T>(&mut self, query: impl FnOnce(&Survey<'_>) -> T) -> T {
        let buffers = std::mem::take(&mut self.board.buffers.workspace);
        let mut view = Survey::new(self.board, self.runtime, self.host);
        view.workspace = buffers.into();
        let found = query(&view);
        let (buffers, measurements) = (view.workspace.take(), view.into_findings());
        self.board.buffers.workspace = buffers;
        self.spent = self.spent.saturating_add(measurements.cost());
        self.board.keep(measurements);
        found
    }

    pub fn has_budget(&self) -> bool {
        self.budget_left() > 0
    }

    pub fn budget_left(&self) -> u64 {
        self.budget.saturating_sub(self.spent)
    }

    /// Claims a bid's task. Returns the worker that it was taken from, if there is one.
    pub fn take(&mut self, bid: Bid) -> Option<ActorId> {
        let loser =
            bid.opening.ousts.and_then(|(order, _)| Some(self.board.claims.get(&order)?.worker));
        let before = self.board.effort.tiles;
        self.board.take(self.runtime, self.host, bid, None);
        self.spent = self.spent.saturating_add(self.board.effort.tiles - before);
        self.find_materials();
        loser
    }

    fn find_materials(&mut self) {
        while self.has_budget()
            && let Some(order) = self.board.seekers.pop_front()
        {
            let Some(claim) = self.board.claims.get(&order) else { continue };
            let (worker, load) = (claim.worker, claim.load);
            let further = self.runtime.errand(worker).and_then(|errand| errand.seeks_within);
            let found = self.survey(|view| {
                if let Some(walk) = further {
                    return view.top_up(view.board.claims.get(&order)?, walk).or(load);
                }
                let load = load.filter(|load| load.stage == LoadStage::Reserved)?;
                if load.errand.material.is_some() {
                    return Some(load);
                }
                let &(item, _) = view.nearest_sources(load.tag?, worker, worker, 1).first()?;
                let count = load.errand.count.min(view.free_count(item).ok()?);
                Some(Load { errand: load.errand.with_material(item, count), ..load })
            });
            self.board.set_load(order, found);
            self.runtime.set_errand(worker, found.map(|load| load.errand));
        }
    }

    fn meet_vital_needs(&mut self) {
        let mut in_need = std::mem::take(&mut self.board.buffers.workers);
        self.survey(|view| {
            let defs = view.pack.task_types.iter().map(|(_, _, def)| def);
            let vital: Few<_> =
                defs.filter(|def| def.need().is_some_and(|need| need.vital_at.is_some())).collect();
            let has_vital_need = |&worker: &ActorId| {
                vital.iter().any(|def| view.need(worker, def) == Some(Ok(Urgency::Vital)))
            };
            in_need.extend(view.board.seats.keys().copied().filter(has_vital_need));
        });
        in_need.retain(|&worker| {
            // A worker that already serves the need carries on, and its claim becomes vital.
            if let Some(order) = self.board.seats[&worker].claim
                && self.survey(|view| view.serves_vital_need(worker))
                && let Some(claim) = self.board.claims.get_mut(&order)
            {
                claim.urgency = Urgency::Vital;
            }
            self.survey(|view| view.is_at_leisure(worker, Urgency::Vital))
        });
        self.contest(&mut in_need, Urgency::Vital);
        self.board.buffers.workers = in_need;
    }

    fn employ_the_idle(&mut self) {
        let mut idle = std::mem::take(&mut self.board.buffers.workers);
        let workers = self.board.seats.iter().filter(|(_, state)| state.claim.is_none());
        idle.extend(
            workers.map(|(&id, _)| id).filter(|&id| self.runtime.current_order(id).is_none()),
        );
        self.contest(&mut idle, Urgency::Usual);
        self.board.buffers.workers = idle;
    }
}

impl Survey<'_> {
    fn serves_vital_need(&self, worker: ActorId) -> bool {
        self.board.claim_of(worker).and_then(|task| self.need(worker, self.def(task)))
            == Some(Ok(Urgency::Vital))
    }
}
