//! The saved form of actors, units and orders. Fields with a serde default are not in format 1.

use super::{SavedForm, YAxis};
use crate::model::{Location, is_default};
use crate::runtime::facts::{
    Actor, CardSettings, Facts, Group, InboxEvent, Itinerary, OrderSummary, RouteProgress,
    WorkProgress,
};
use crate::runtime::held_order::HeldOrder;
use crate::runtime::index::EntryIndex;
use crate::runtime::payment::Payment;
use crate::runtime::rng::{SeededRng, TieBreaker};
use crate::runtime::run::save_format::{SavedCommandRun, SavedCooldown, SavedTreeRun};
use crate::runtime::senses::Noise;
use crate::runtime::snapshot::TickSnapshot;
use crate::runtime::tags::{Grant, GrantSource, Tags};
use crate::runtime::unit::Unit;
use crate::runtime::world::World;
use crate::runtime::*;
use crate::{saved_enums, saved_structs};

saved_structs! {
    SavedWorld for World {
        facts: SavedFacts = facts,
        dice: SeededRng = rng,
        outbox: Vec<SavedRequest> = outbox,
        orders_given: u64 = orders_given,
        actions_started: u64 = actions_started,
        events_sent: u64 = events_sent,
        born: Vec<ActorId> = pending_spawns,
        leaving: Vec<ActorId> = pending_removals,
        changed: Vec<ActorId> = pending_tag_rules,
        stirred: Vec<ActorId> = changed_for_board,
        restless: Vec<ActorId> = ticking_actors,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        #[serde(default)] noises: Vec<SavedNoise> = noises,
    } (except events, scratch, acting_unit, round, journal)
    SavedNoise for Noise { source: ActorId = source, at: Location = at, loudness: f64 = loudness, }
    SavedControls for CardSettings {
        rally_point: Target = rally_point,
        autocasts: Vec<(CommandIndex, bool)> = autocasts,
    }
    SavedPayment for Payment {
        payer: ActorId = payer,
        amounts: Vec<(AttributeIndex, f64)> = amounts,
        share: f64 = share,
    }
    SavedMemory for Memory {
        other: ActorId = other,
        at: Location = at,
        sensed: Tick = sensed,
        is_seen: bool = is_seen,
        is_noticed: bool = is_noticed,
    }
    SavedItinerary for Itinerary {
        own_route: Option<Text> = own_route,
        progress: Vec<SavedRouteProgress> = progress,
    }
    SavedRouteProgress for RouteProgress {
        route: Text = route,
        next: usize = next,
        is_returning: bool = is_returning,
    }
    SavedRequest for OrderRequest {
        to: Vec<ActorId> = recipients,
        order: Option<(SavedOrder, Way, Whom)> = order,
    }
    SavedFacts for Facts {
        now: Tick = now,
        actors: OrderedMap<ActorId, SavedActor> = actors,
        blanks: usize = tombstones,
        #[serde(default)] tie_breaker: TieBreaker = tie_breaker,
        #[serde(skip_serializing_if = "is_default")]
        #[serde(default)] seed_offset: Ticks = seed_offset,
        #[serde(skip_serializing_if = "SavedSnapshot::is_empty")]
        #[serde(default)] outset: SavedSnapshot = snapshot,
        #[serde(skip_serializing_if = "OrderedMap::is_empty")]
        #[serde(default)] reserved_places: OrderedMap<ActorId, (Location, Tick)> = reserved_places,
    } (except placements)
    #[derive(Default)]
    SavedSnapshot for TickSnapshot {
        attributes: OrderedMap<(ActorId, AttributeIndex), f64> = attributes,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        #[serde(default)] overwritten: Vec<(ActorId, AttributeIndex)> = overwritten,
        tags: OrderedMap<(ActorId, TagIndex), bool> = tags,
    } (except positions, longest_move, touched)
    SavedActor for Actor {
        kind: Option<KindIndex> = kind,
        is_gone: bool = is_gone,
        tags: SavedTags = tags,
        blackboard: Vec<(EntryIndex, Value)> = blackboard,
        squad: Option<ActorId> = squad,
        team: Option<ActorId> = team,
        group: Option<Box<SavedGroup>> = group,
        doing: Option<SavedOrderSummary> = current_order,
        inbox: Vec<SavedInboxEvent> = inbox,
        cooldowns: Vec<SavedCooldown> = cooldowns,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        #[serde(default)] memories: Vec<SavedMemory> = memories,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[serde(default)] itinerary: Option<Box<SavedItinerary>> = itinerary,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[serde(default)] controls: Option<Box<SavedControls>> = controls,
        letters_pending: usize = pending_requests,
        toil: Vec<SavedWorkProgress> = work_progress,
        is_stirred: bool = is_changed_for_board,
        is_restless: bool = needs_tick,
        is_blank: bool = is_tombstone,
        #[serde(skip_serializing_if = "is_default")]
        #[serde(default)] is_forbidden: bool = is_forbidden,
    }
    SavedTags for Tags { grants: Vec<SavedGrant> = grants, satisfied: Vec<u64> = bits, }
    SavedGrant for Grant { tag: TagIndex = tag, source: SavedGrantSource = source, }
    SavedGroup for Group { kind: GroupKind = kind, members: Vec<ActorId> = members, }
    SavedWorkProgress for WorkProgress { command: Option<CommandIndex> = command, done: f64 = done, }
    SavedInboxEvent for InboxEvent {
        serial: u64 = serial,
        sent: Tick = sent_tick,
        event: TreeEvent = event,
    }
    SavedOrderSummary for OrderSummary {
        command: CommandIndex = command,
        target: Target = target,
        issuer: Option<ActorId> = issuer,
        errand: Option<SavedReservedItems> = reserved_items,
        #[serde(default)] has_picked_up: bool = has_picked_up,
    }
    SavedUnit for Unit {
        current: Option<SavedHeldOrder> = current,
        run: Option<SavedCommandRun> = run,
        guards: u32 = cancel_locks,
        queue: Vec<SavedHeldOrder> = queue,
        brain: Option<Box<SavedTreeRun>> = brain,
        #[serde(default)] heard: u64 = event_serial,
        #[serde(default)] brain_heard: u64 = brain_event_serial,
        #[serde(skip_serializing_if = "is_default")]
        #[serde(default)] next_autocast: Tick = next_autocast,
    }
    SavedHeldOrder for HeldOrder {
        id: OrderId = id,
        order: SavedOrder = order,
        answer: Option<(ActorId, Obedience)> = obedience,
        takes_over: bool = replaces_current,
        was_displaced: bool = was_displaced,
        target_tags: Vec<TagIndex> = target_tags,
        group_target: Option<Target> = group_target,
        kept: Named<Value> = kept_variables,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[serde(default)] refund: Option<Box<SavedPayment>> = refund,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        #[serde(default)] prepaid: Vec<(CommandIndex, Box<SavedPayment>)> = prepaid,
        #[serde(skip_serializing_if = "is_default")]
        #[serde(default)] is_autocast: bool = is_autocast,
    }
    SavedOrder for Order {
        command: CommandIndex = command,
        target: Target = target,
        issuer: Option<ActorId> = issuer,
        arguments: Named<Value> = arguments,
        resumes: bool = resumes,
        errand: Option<SavedReservedItems> = reserved_items,
    }
    SavedReservedItems for ReservedItems {
        material: Option<ActorId> = material,
        count: u32 = count,
        destination: Option<ActorId> = destination,
        #[serde(default)] in_hand: u32 = in_hand,
        #[serde(default)] seeks_within: Option<f64> = seeks_within,
    }
}

saved_enums! {
    SavedGrantSource for GrantSource {
        Plain = Plain,
        Kind = Kind,
        Until(end: Tick) = Until,
        Action(handle: ActionHandle) = Action,
        Rule(position: usize) = Rule,
    }
}

impl SavedSnapshot {
    fn is_empty(&self) -> bool {
        self.attributes.is_empty() && self.tags.is_empty()
    }
}
