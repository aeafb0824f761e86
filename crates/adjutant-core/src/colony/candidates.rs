//! A worker's candidate tasks, ordered by an upper bound on weight from straight-line distance.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::eligibility::ClaimMode;
use super::materials::MaterialSet;
use super::task::Posting;
use super::task_grid::{TaskBounds, TaskCell, TaskChunk};
use super::view::BoardView;
use super::{TaskId, Urgency};
use crate::model::{Location, SupplyScheme};
use crate::runtime::program::TaskOrigin;
use crate::runtime::{ActorId, Order, ReasonDetail, Target, TaskTypeIndex};

const BOUND_COST_TILES: u64 = 2;

/// The sort key of a task: urgency, then weight, then age.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TaskRank {
    pub urgency: Urgency,
    /// The bits of a number that is not negative sort as the number does.
    total: u64,
    age: Reverse<TaskId>,
}

impl TaskRank {
    /// An id that ranks as older than any task's. It marks a group.
    const NO_TASK: TaskId = TaskId(0);
    pub const HIGHEST: Self =
        Self { urgency: Urgency::Vital, total: u64::MAX, age: Reverse(Self::NO_TASK) };

    pub fn new(urgency: Urgency, total: f64, task: TaskId) -> Self {
        Self { urgency, total: total.abs().to_bits(), age: Reverse(task) }
    }
}

/// Yields each task that its type does not rule out, with an upper bound on its rank. A chunk or a
/// cell is expanded only when it is the best entry left.
pub(super) struct Candidates<'s, 'a> {
    view: &'s BoardView<'a>,
    worker: ActorId,
    here: Option<Location>,
    min_urgency: Urgency,
    /// The materials that tasks have asked about so far, and those of them that the worker can get.
    materials: (MaterialSet, MaterialSet),
    /// A contested task may be listed twice, and then comes twice in a row.
    last: Option<TaskId>,
    buffers: CandidateBuffers,
}

#[derive(Clone, Debug, Default)]
pub(super) struct CandidateBuffers {
    groups: Vec<Group>,
    /// Each entry is the task that its rank names, or else the group at its index in `groups`.
    pending: BinaryHeap<(TaskRank, usize)>,
}

#[derive(Clone, Copy, Debug)]
struct Group {
    factors: TypeFactors,
    task_type: TaskTypeIndex,
    chunk: usize,
    cell: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
struct TypeFactors {
    /// The product of the type weight, preference and factors, unless those read the object.
    base: Option<f64>,
    need_urgency: Option<Urgency>,
    aging: f64,
    /// Whether the path has two legs, through a source, where it may cut a corner too.
    is_via_source: bool,
}

impl<'s, 'a> Candidates<'s, 'a> {
    pub fn new(
        view: &'s BoardView<'a>,
        worker: ActorId,
        min_urgency: Urgency,
        mode: ClaimMode,
    ) -> Self {
        let (here, buffers) = (view.host.position(worker), view.buffers.take());
        let mut candidates = Self {
            view,
            worker,
            here,
            min_urgency,
            materials: Default::default(),
            last: None,
            buffers,
        };
        let list = &view.board.buffers.contested;
        let contested = if mode == ClaimMode::Takeover { &list.tasks[..] } else { &[] };
        for (task_type, chunks) in view.board.task_grid.by_type() {
            let mut chunks = chunks.peekable();
            let first_task = chunks.peek().and_then(|it| it.cells.first()?.1.tasks.first());
            let sample = first_task.and_then(|(task, _)| view.board.postings.get(task));
            let Some(factors) = sample.and_then(|it| candidates.type_factors(it)) else { continue };
            for (chunk, TaskChunk { cells, bounds }) in chunks.enumerate() {
                // The cost is per cell, so that chunks do not affect what a tick's budget covers.
                let group = Group { factors, task_type, chunk, cell: None };
                if candidates.push_group(group, bounds) {
                    view.charge_tiles(BOUND_COST_TILES * cells.len() as u64);
                }
            }
            let direct = here.zip(factors.base).filter(|_| !factors.is_via_source);
            for it in contested.iter().filter(|it| it.task.task_type == task_type) {
                if direct.is_none_or(|(here, base)| !list.is_too_far(it, here, base, view.falloff))
                {
                    candidates.push_task(factors, it.task.id, &it.bounds, it.least_weight);
                }
            }
        }
        view.charge_tiles(contested.len() as u64);
        candidates
    }

    /// Returns whether the worker might take one of the group's tasks, so that it was pushed.
    fn push_group(&mut self, group: Group, bounds: &TaskBounds) -> bool {
        let factors = group.factors;
        let Some(urgency) = self.urgency(factors, bounds) else { return false };
        let base = factors.base.map_or(f64::MAX, |base| {
            base * bounds.object_weight * self.view.aging(factors.aging, bounds.waiting_since)
        });
        let bound =
            self.max_weight(factors, base, self.here.and_then(|here| bounds.nearest_to(here)));
        let CandidateBuffers { groups, pending } = &mut self.buffers;
        pending.push((TaskRank::new(urgency, bound, TaskRank::NO_TASK), groups.len()));
        groups.push(group);
        true
    }

    /// Returns the next task, unless none that is left could reach `to_beat`.
    pub fn next(&mut self, to_beat: Option<TaskRank>) -> Option<(TaskRank, &'a Posting)> {
        loop {
            let (bound, group) =
                self.buffers.pending.pop().filter(|&(bound, _)| Some(bound) >= to_beat)?;
            match bound.age {
                Reverse(TaskRank::NO_TASK) => self.expand_group(group),
                Reverse(task) => {
                    if self.last.replace(task) != Some(task)
                        && let Some(posting) = self.view.board.postings.get(&task)
                    {
                        return Some((bound, posting));
                    }
                }
            }
        }
    }

    fn expand_group(&mut self, position: usize) {
        let (view, group) = (self.view, self.buffers.groups[position]);
        let cells = &view.board.task_grid.chunk(group.task_type, group.chunk).cells;
        let factors = group.factors;
        let Some(TaskCell { tasks, .. }) = group.cell.map(|cell| &cells[cell]) else {
            for (cell, TaskCell { bounds, .. }) in cells.values().enumerate() {
                self.push_group(Group { cell: Some(cell), ..group }, bounds);
            }
            return;
        };
        view.charge_tiles(BOUND_COST_TILES * tasks.len() as u64);
        for (&task, bounds) in tasks {
            self.push_task(factors, task, bounds, 0.0);
        }
    }

    #[inline]
    fn push_task(
        &mut self,
        factors: TypeFactors,
        task: TaskId,
        it: &TaskBounds,
        least_weight: f64,
    ) -> Option<()> {
        let (view, urgency) = (self.view, self.urgency(factors, it)?);
        let base = match factors.base {
            Some(base) => {
                base * it.object_weight * self.view.aging(factors.aging, it.waiting_since)
            }
            None => view.weigh(self.worker, view.board.postings.get(&task)?).base(),
        };
        let bound = self.max_weight(factors, base, it.position());
        (bound >= least_weight)
            .then(|| self.buffers.pending.push((TaskRank::new(urgency, bound, task), 0)))
    }

    /// Returns `None` if the tasks are not urgent enough, or wait for materials.
    fn urgency(&mut self, factors: TypeFactors, bounds: &TaskBounds) -> Option<Urgency> {
        let usual = if bounds.has_alert { Urgency::Alert } else { Urgency::Usual };
        let urgency =
            Some(factors.need_urgency.unwrap_or(usual)).filter(|&it| it >= self.min_urgency)?;
        let Some(awaited) = bounds.awaits else { return Some(urgency) };
        let (asked, available) = &mut self.materials;
        if awaited.without(*asked) != MaterialSet::NONE {
            *available = available
                .union(self.view.available_materials(self.worker, awaited.without(*asked)));
            *asked = asked.union(awaited);
        }
        awaited.intersects(*available).then_some(urgency)
    }

    fn max_weight(&self, factors: TypeFactors, base: f64, at: Option<Location>) -> f64 {
        let mut shortest = self.view.min_distance(self.here, at);
        if factors.is_via_source {
            shortest = self.view.host.shortest_path(shortest).max(0.0);
        }
        self.view.falloff.max_weight(base, shortest)
    }

    /// Returns `None` if the worker cannot take any task of this posting's type.
    fn type_factors(&self, posting: &Posting) -> Option<TypeFactors> {
        let (view, def) = (self.view, self.view.pack.task_types.get(posting.task.task_type)?);
        let need_urgency = view.need_urgency(self.worker, def).transpose().ok()?;
        let weight = view.weigh_type(self.worker, posting);
        let untargeted = Order::new(def.command?, Target::None);
        let rejection =
            || view.runtime.rejection(view.host, self.worker, &untargeted, ReasonDetail::Brief);
        (weight.preference > 0.0 && rejection().is_none()).then(|| TypeFactors {
            base: (!def.factors_read_object).then(|| weight.base()),
            need_urgency,
            aging: def.aging,
            is_via_source: matches!(def.origin, TaskOrigin::Supply)
                && view.supply_scheme() == SupplyScheme::PerSource,
        })
    }
}

impl Drop for Candidates<'_, '_> {
    fn drop(&mut self) {
        self.buffers.groups.clear();
        self.buffers.pending.clear();
        self.view.buffers.replace(std::mem::take(&mut self.buffers));
    }
}
