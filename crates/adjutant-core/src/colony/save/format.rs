//! The saved form of the task board. Derived state is saved too, since its order affects what a
//! tick's budget covers. Fields with a serde default are not in format 1.

use std::collections::{BTreeMap, BTreeSet};

use crate::colony::board::{FailedSearch, Indexes, ObjectSettings, WorkerState};
use crate::colony::materials::MaterialSet;
use crate::colony::task::*;
use crate::colony::task_grid::{TaskBounds, TaskCell, TaskChunk, TaskGrid};
use crate::colony::{Board, Release, SearchStats, Urgency};
use crate::model::{Hauling, Location, SupplyScheme};
use crate::runtime::save::{SavedForm, SavedReservedItems, YAxis};
use crate::runtime::{ActorId, OrderId, OrderedMap, TagIndex, TaskTypeIndex, Tick};
use crate::{saved_enums, saved_structs};

type Square = Option<(i32, i32)>;

saved_structs! {
    #[serde(deny_unknown_fields)]
    SavedBoard [tick: Tick] for Board {
        postings: OrderedMap<TaskId, SavedPosting> = postings,
        posted: BTreeMap<(ActorId, TaskTypeIndex), TaskId> = task_ids,
        lots: SavedGrid = task_grid,
        claims: BTreeMap<OrderId, SavedClaim> = claims,
        reservations: BTreeSet<(ActorId, OrderId)> = reservations,
        seats: OrderedMap<ActorId, SavedWorker> = workers,
        marks: BTreeMap<ActorId, SavedSettings> = object_settings,
        preferences: BTreeMap<(ActorId, TaskTypeIndex), f64> = preferences,
        files: SavedIndexes = indexes,
        changed: BTreeSet<ActorId> = dirty_objects,
        doomed: Vec<OrderId> = pending_cancels,
        seekers: Vec<OrderId> = material_requests,
        news: u64 = revision,
        alerts_due: Tick = next_alert_check,
        fresh_alerts: BTreeSet<TaskId> = new_alerts,
        openings: u64 = host_openings,
        effort: SavedStats = search_stats,
        supply_scheme: Option<SupplyScheme> = supply_scheme,
        hauling: Option<Hauling> = hauling,
        tasks_posted: u64 = tasks_posted,
        has_begun: bool = is_initialized,
    } (except records, pack, buffers, pending_top_ups, log)
    SavedStats for SearchStats { floods: u64 = floods, tiles: u64 = tiles, }
    SavedWorker for WorkerState {
        claim: Option<OrderId> = claim,
        distances: BTreeMap<ActorId, f64> = distances,
        measured_at: Tick = measured_at,
        misses: BTreeMap<Urgency, SavedFailedSearch> = failed_searches,
    }
    SavedFailedSearch for FailedSearch {
        at: Tick = at,
        news: u64 = revision,
        refresh_at: Tick = refresh_at,
        cost: u64 = cost_tiles,
    }
    SavedSettings for ObjectSettings {
        weight: Option<f64> = weight,
        is_alert: bool = is_alert,
        is_forbidden: bool = is_forbidden,
    }
    SavedIndexes for Indexes {
        materials: BTreeMap<TagIndex, BTreeSet<ActorId>> = stacks_by_tag,
        stores: BTreeSet<ActorId> = stores,
        stores_by_weight: BTreeMap<u64, BTreeSet<ActorId>> = stores_by_weight,
        watched: BTreeSet<ActorId> = polled_objects,
        walls: BTreeSet<ActorId> = wall_blueprints,
        alerts: BTreeSet<TaskId> = alerts,
    }
    SavedPosting for Posting {
        task: Task = task,
        at: Option<Location> = position,
        object_weight: f64 = object_weight,
        is_alert: bool = is_alert,
        is_by_hand: bool = is_manual,
        has_lapsed: bool = has_lapsed,
        #[serde(default, skip_serializing_if = "Option::is_none")] awaits: Option<MaterialSet> = awaits,
        since: Tick = waiting_since,
        claims: Vec<OrderId> = claims,
        history: Option<Box<SavedFailures>> = history,
        offers: Option<Box<SavedSources>> = sources,
    }
    SavedFailures for FailureHistory {
        failures: u32 = failures,
        retry_at: Tick = retry_at,
        setbacks: BTreeMap<ActorId, Tick> = worker_retry_at,
    }
    SavedSources for SupplySources {
        stale_at: Tick = stale_at,
        wanted: Vec<TagIndex> = wanted,
        sources: Vec<SavedSource> = sources,
    }
    SavedSource for SupplySource {
        tag: TagIndex = tag,
        source: ActorId = source,
        onward: f64 = site_distance,
    }
    SavedClaim for Claim {
        worker: ActorId = worker,
        task: Task = task,
        approach: SavedApproach = approach,
        load: Option<SavedLoad> = load,
        urgency: Urgency = urgency,
        made_at: Tick = made_at,
        distance: f64 = distance,
        is_direct: bool = is_direct,
        ousted: Vec<ActorId> = past_holders,
        #[serde(default)] carried: Vec<ActorId> = carried,
        phase: SavedPhase = phase,
        ending: Option<Release> = cancel_reason,
    } (except route_left)
    SavedApproach for Approach { goal: ActorId = goal, onward: f64 = site_distance, }
    SavedLoad for Load {
        tag: Option<TagIndex> = tag,
        errand: SavedReservedItems = items,
        stage: SavedLoadStage = stage,
    }
    SavedGrid for TaskGrid {
        by_type: BTreeMap<TaskTypeIndex, OrderedMap<Square, SavedChunk>> = by_type,
        stale: BTreeSet<(TaskTypeIndex, Square)> = stale,
    } (except spare)
    SavedChunk for TaskChunk {
        lots: OrderedMap<Square, SavedCell> = cells,
        summary: SavedBounds = bounds,
    }
    SavedCell for TaskCell {
        tasks: OrderedMap<TaskId, SavedBounds> = tasks,
        summary: SavedBounds = bounds,
    }
    SavedBounds for TaskBounds {
        corners: Option<[Location; 2]> = corners,
        object_weight: f64 = object_weight,
        since: Tick = waiting_since,
        has_alert: bool = has_alert,
        #[serde(default, skip_serializing_if = "Option::is_none")] awaits: Option<MaterialSet> = awaits,
    }
}

saved_enums! {
    SavedPhase for ClaimPhase { Queued = Queued, Started = Started, Walking = Walking, Begun = Working, }
    SavedLoadStage for LoadStage { Reserved = Reserved, Carried = Carried, Delivered = Delivered, }
}
