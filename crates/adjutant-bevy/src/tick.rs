//! The plugin's systems: loading the pack, syncing actors, ticking, reporting.

use std::sync::Arc;
use std::time::Duration;

use adjutant_core::colony::{BoardEvent, Record};
use adjutant_core::{ActorId, Event, EventKind, Host, Pack, Runtime, Stack};
use adjutant_nav::Navigator;
use bevy_asset::{AssetServer, Assets};
use bevy_ecs::prelude::*;
use bevy_time::Time;

use super::host::WorldHost;
use super::inbox::Inbox;
use super::messages::unknown_id_message;
use super::plugin::PackSource;
use super::resource::DeferredCommands;
use super::{
    Actor, Adjutant, Attributes, ClaimChanged, Happened, OrderChanged, PackAsset, PackLoaded,
    Roster,
};

/// Starts the runtime once the pack has loaded, and rebinds it to each reload. A load that fails
/// leaves the asset as it was.
pub(super) fn sync_with_pack(world: &mut World) {
    let Some(source) = world.get_resource::<PackSource>() else { return };
    let Some(asset) = world.resource::<Assets<PackAsset>>().get(&source.pack) else { return };
    let known = world.get_resource::<Adjutant>().map(|adjutant| &adjutant.asset.pack);
    if known.is_some_and(|known| Arc::ptr_eq(known, &asset.pack)) {
        return;
    }
    let (asset, seed, map) = (asset.clone(), source.seed, source.map.clone());
    let (earlier, recording) = (known.cloned(), source.recording.clone());
    if let Some(mut adjutant) = world.get_resource_mut::<Adjutant>() {
        adjutant.asset = asset.clone();
        asset.reload_icons(world.resource::<AssetServer>());
        rebind(world, asset.pack);
    } else {
        let mut adjutant = Adjutant::new(asset, seed);
        recording.apply_to(&mut adjutant.runtime);
        world.insert_resource(adjutant);
    }
    if let Some(id) = map {
        load_map(&mut world.resource_mut::<Adjutant>(), &id, earlier.as_deref());
    }

    let adjutant = world.resource::<Adjutant>();
    let missing = adjutant.runtime().pack().missing_from(&adjutant.host(world));
    if !missing.is_empty() {
        log::warn!("stand-ins play for what the game has not added: {}", missing.join(", "));
    }
    let loaded = PackLoaded { missing: missing.into_iter().map(str::to_owned).collect() };
    world.write_message(loaded.clone());
    world.trigger(loaded);
    DeferredCommands::run(world);
}

/// Starts on the plugin's map, or follows an edit of it, unless the game has gone on to another.
fn load_map(adjutant: &mut Adjutant, id: &str, earlier: Option<&Pack>) {
    let pack = Arc::clone(&adjutant.asset.pack);
    let Some(map) = pack.content.maps.get(id) else {
        return log::error!("{}", unknown_id_message("map", id, pack.maps()));
    };
    match (earlier.and_then(|it| it.content.maps.get(id)), adjutant.navigator_mut()) {
        (None, None) => adjutant.set_navigator(Navigator::on_map(&pack, id)),
        (Some(old), Some(navigator)) if old != map && navigator.terrain().map() == old => {
            navigator.replace_map(Arc::clone(map));
        }
        _ => {}
    }
}

pub(super) fn rebind(world: &mut World, pack: Arc<Pack>) {
    Adjutant::with_host(world, |runtime, _, host| {
        // The host needs the new pack's attribute names before any order restarts.
        host.pack = runtime.renumbered_pack(pack);
        let pack = Arc::clone(&host.pack);
        runtime.rebind(host, pack);
        runtime.actors().for_each(|actor| init_stack(runtime, host, actor));
    });
}

/// The pack's rate need not be that of `FixedUpdate`, which is the game's to set.
pub(super) fn run_ticks(world: &mut World) {
    let mut passed = world.resource::<Time>().delta();
    while let Some(mut adjutant) = world.get_resource_mut::<Adjutant>() {
        adjutant.accumulator += std::mem::take(&mut passed);
        let tick = Duration::from_secs(1) / adjutant.runtime().pack().ticks_per_second();
        let Some(left) = adjutant.accumulator.checked_sub(tick) else { return };
        adjutant.accumulator = left;
        let inbox = Inbox::take_due(world);
        Adjutant::with_host(world, |runtime, board, host| {
            inbox.deliver(runtime, board, host);
            let pack = Arc::clone(runtime.pack());
            board.tick(runtime, host);
            // An attached editor has pushed an edit.
            if !Arc::ptr_eq(&pack, runtime.pack()) {
                runtime.actors().for_each(|actor| init_stack(runtime, host, actor));
            }
        });
    }
}

/// Tells the runtime of the actors that the game has spawned, despawned or changed.
pub(super) fn sync_actors(runtime: &mut Runtime, host: &mut WorldHost<'_>) {
    let Some(mut roster) = host.world_mut().map(World::resource_mut::<Roster>) else { return };
    let arrivals = std::mem::take(&mut roster.arrivals);
    let departures = std::mem::take(&mut roster.departures);
    let mut joins = Vec::new();
    for actor in arrivals {
        let Some(Actor { kind: id, group, groups_to_join: groups, route, .. }) =
            host.get(actor).cloned()
        else {
            continue;
        };
        let kind = id.as_deref().and_then(|id| runtime.pack().kind(id));
        if let Some(id) = id.filter(|_| kind.is_none()) {
            log::error!("{}", unknown_id_message("actor kind", &id, runtime.pack().kinds.names()));
        }
        runtime.add_actor(host, actor, kind);
        if route.is_some() {
            runtime.set_route(actor, route.as_deref());
        }
        init_stack(runtime, host, actor);
        host.sync_position(actor);
        if let Some(group) = group {
            runtime.make_group(actor, group);
        }
        joins.extend(groups.into_iter().map(|group| (actor, group)));
    }
    for (actor, group) in joins {
        if let Some(group) = host.roster().actor(group) {
            runtime.join(actor, group);
        }
    }
    for actor in departures {
        if runtime.contains(actor) {
            runtime.remove_actor(host, actor);
        } else {
            host.removed(actor);
        }
    }
    for actor in sync_attributes(runtime, host) {
        runtime.actor_changed(host, actor);
    }
    host.sync_buildings(runtime);
}

fn init_stack(runtime: &Runtime, host: &mut WorldHost<'_>, actor: ActorId) {
    if runtime.kind_def(actor).is_some_and(|kind| kind.stack_limit.is_some())
        && host.stack(actor).is_none()
        && let Some(count) = host.get::<Actor>(actor).map(|it| it.count)
    {
        host.set_stack(actor, Stack::new(count, None));
    }
}

/// Returns the actors whose attributes are not synced, and gives each the pack's defaults.
fn sync_attributes(runtime: &Runtime, host: &mut WorldHost<'_>) -> Vec<ActorId> {
    let (pack, Some(world)) = (runtime.pack(), host.world_mut()) else { return Vec::new() };
    let is_current = |attributes: &Attributes| {
        let is_bound = attributes.defaults.as_ref().is_some_and(|(it, _)| Arc::ptr_eq(it, pack));
        attributes.is_synced && is_bound
    };
    let mut all = world.query::<(Entity, &Attributes)>();
    let unseen = all.iter(world).filter(|(_, attributes)| !is_current(attributes));
    let roster = world.resource::<Roster>();
    let mut unseen: Vec<_> =
        unseen.filter_map(|(entity, _)| Some((roster.actor(entity)?, entity))).collect();
    unseen.sort_unstable_by_key(|&(actor, _)| actor);
    unseen.retain(|&(actor, _)| runtime.contains(actor));
    for &(actor, entity) in &unseen {
        if let Some(mut attributes) = world.get_mut::<Attributes>(entity) {
            attributes.defaults = Some((Arc::clone(pack), runtime.kind_of(actor)));
            attributes.is_synced = true;
        }
    }
    unseen.into_iter().map(|(actor, _)| actor).collect()
}

/// Publishes events, once the [`Adjutant`] resource is back in the world. Entities are despawned
/// last, so that observers still find them.
pub(super) fn publish_records(world: &mut World, pack: &Pack, records: Vec<Record>) {
    for record in records {
        publish_record(world, pack, record);
    }
    world.flush();
    Roster::despawn_removed(world);
}

fn publish_record(world: &mut World, pack: &Pack, record: Record) -> Option<()> {
    #[deny(clippy::wildcard_enum_match_arm)]
    fn emit<E: Message + Clone + EntityEvent<Trigger<'static>: Default>>(
        world: &mut World,
        event: E,
    ) {
        world.write_message(event.clone());
        world.trigger(event);
    }

    let roster = world.resource::<Roster>();
    match record {
        Record::Runtime(Event {
            tick,
            actor,
            kind: EventKind::Order { order, command, change, .. },
            ..
        }) => {
            let (entity, command) = (roster.entity(actor)?, pack.command_id(command).to_owned());
            emit(world, OrderChanged { entity, tick, order, command, change });
        }
        Record::Runtime(Event { tick, actor, kind, .. }) => {
            let entity = roster.entity(actor)?;
            emit(world, Happened { entity, tick, kind });
        }
        Record::Board(BoardEvent { tick, worker, task, change, .. }) => {
            let (entity, object) = (roster.entity(worker)?, roster.entity(task.object));
            let task_type = pack.task_type_id(task.task_type).to_owned();
            emit(world, ClaimChanged { entity, tick, task_type, object, change });
        }
        _ => {}
    }
    Some(())
}
