//! The running pack, as a resource.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use adjutant_core::colony::{Board, ColonyHost};
use adjutant_core::{
    ActorId, Availability, Host, IconState, Order, Reason, Runtime, SmartVerdict, Stack,
};
use adjutant_nav::Navigator;
use bevy_asset::{Asset, Handle};
use bevy_ecs::prelude::*;
use bevy_ecs::world::CommandQueue;

use super::host::{Access, WorldHost};
use super::host_state::HostState;
use super::{GiveOrder, PackAsset, Roster, tick};

/// The runtime and the task board. A [`Roster`] turns entities into the ids that they go by.
///
/// The resource exists once the pack has loaded, except during a tick. So it is absent in an
/// action's system, and in an observer of [`ActionStopped`](super::ActionStopped) or of an actor
/// that a tree spawns. Give a system that reads it `run_if(resource_exists::<Adjutant>)`, and have
/// such an observer queue [`Self::when_ready`].
#[derive(Resource, Debug)]
pub struct Adjutant {
    pub(super) runtime: Runtime,
    pub(super) board: Board,
    pub(super) host_state: HostState,
    pub(super) asset: PackAsset,
    /// Elapsed time that no tick has simulated yet.
    pub(super) accumulator: Duration,
}

impl Adjutant {
    pub(super) fn new(asset: PackAsset, seed: u64) -> Self {
        let runtime = Runtime::new(Arc::clone(&asset.pack), seed);
        let (board, host_state, accumulator) = Default::default();
        Self { runtime, board, host_state, asset, accumulator }
    }

    /// Queues, tags, groups and the running pack.
    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    /// The tasks, and who holds them.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The navigator, if there is a map. It has each body's velocity and route.
    pub fn navigator(&self) -> Option<&Navigator> {
        self.host_state.navigator.as_ref()
    }

    /// The navigator, for changing tiles while the game runs.
    pub fn navigator_mut(&mut self) -> Option<&mut Navigator> {
        self.host_state.navigator.as_mut()
    }

    /// Moves units on another map from now on, or in straight lines with `None`. The moves that are
    /// under way on the old map fail.
    pub fn set_navigator(&mut self, navigator: Option<Navigator>) {
        self.host_state.navigator = navigator;
    }

    /// How many items an actor is, and what holds them, if it is a stack of items.
    pub fn stack(&self, actor: ActorId) -> Option<Stack> {
        self.host_state.stack(actor)
    }

    /// A command's icon, if the plugin loads icons as this type.
    pub fn icon<A: Asset>(&self, command: &str, state: IconState) -> Option<Handle<A>> {
        self.asset.icon(command, state)
    }

    /// Whether any recipient of an order would take it, and if not, why.
    pub fn availability(&self, world: &World, give: &GiveOrder) -> Availability {
        let roster = world.resource::<Roster>();
        let recipients = Vec::from_iter(give.recipients.iter().filter_map(|&it| roster.actor(it)));
        let units = self.runtime.expand_groups(&recipients);
        match self.first_order(world, give) {
            Ok((_, order)) => self.runtime.best_availability(&self.host(world), &units, &order),
            Err(reason) => Availability::Unavailable(reason),
        }
    }

    /// The id of the command that the first recipient of an order would take. For the smart order,
    /// this is what the pointer should show.
    pub fn command_for(&self, world: &World, give: &GiveOrder) -> Option<&str> {
        Some(self.runtime.pack().command_id(self.first_order(world, give).ok()?.1.command))
    }

    fn first_order(&self, world: &World, give: &GiveOrder) -> Result<(ActorId, Order), Reason> {
        let unit = give.recipients.first().and_then(|&unit| world.resource::<Roster>().actor(unit));
        match unit.zip(give.to_order(self.runtime.pack(), world).ok()).ok_or(Reason::Removed)? {
            (unit, Some(order)) => Ok((unit, order)),
            (unit, None) => {
                match self.runtime.smart_verdicts(&self.host(world), unit, give.target(world)).pop()
                {
                    Some((_, SmartVerdict::Chosen(order))) => Ok((unit, order)),
                    _ => Err(Reason::InvalidTarget),
                }
            }
        }
    }

    /// A command that does `work` as soon as the resource is there: at once, or else when the pack
    /// has loaded or the tick is over. So it can be queued from anywhere.
    pub fn when_ready(work: impl FnOnce(&mut World) + Send + 'static) -> impl Command<Out = ()> {
        |world: &mut World| {
            if world.contains_resource::<Self>() {
                work(world);
            } else {
                world.get_resource_or_init::<DeferredCommands>().0.push(work);
            }
        }
    }

    /// Lends the runtime, the board and their host, for all that has no message of its own: tags,
    /// cancelling, preferences. It gives `None` until the pack has loaded, and within a tick.
    ///
    /// ```
    /// # use {adjutant::bevy::*, bevy_ecs::prelude::*};
    /// fn stun(unit: Entity, commands: &mut Commands) {
    ///     commands.queue(Adjutant::when_ready(move |world| {
    ///         let Some(actor) = world.resource::<Roster>().actor(unit) else { return };
    ///         Adjutant::scope(world, |runtime, _, host| {
    ///             let (pack, seconds) = (runtime.pack().clone(), 1.5);
    ///             if let Some(tag) = pack.tag("Status.Stunned") {
    ///                 runtime.add_tag(host, actor, tag, Some(pack.ticks(seconds)));
    ///             }
    ///         });
    ///     }));
    /// }
    /// ```
    pub fn scope<T>(
        world: &mut World,
        work: impl FnOnce(&mut Runtime, &mut Board, &mut dyn ColonyHost) -> T,
    ) -> Option<T> {
        Self::with_host(world, |runtime, board, host| work(runtime, board, host))
    }

    /// Syncs the runtime with the world, runs `work`, and then publishes the events.
    pub(super) fn with_host<T>(
        world: &mut World,
        work: impl FnOnce(&mut Runtime, &mut Board, &mut WorldHost<'_>) -> T,
    ) -> Option<T> {
        let (result, pack, records) = world.try_resource_scope(|world, this: Mut<'_, Self>| {
            let Self { runtime, board, host_state, .. } = this.into_inner();
            let lent = Cow::Owned(std::mem::take(host_state));
            let mut host = WorldHost::new(Access::Mutable(world), runtime.pack(), lent);
            tick::sync_actors(runtime, &mut host);
            let result = work(runtime, board, &mut host);
            tick::sync_actors(runtime, &mut host);
            board.catch_up(runtime, &mut host);
            *host_state = host.state.into_owned();
            (result, Arc::clone(runtime.pack()), board.drain_records().collect())
        })?;
        tick::publish_records(world, &pack, records);
        DeferredCommands::run(world);
        Some(result)
    }

    pub(super) fn host<'w>(&'w self, world: &'w World) -> impl Host + 'w {
        WorldHost::new(
            Access::ReadOnly(world),
            self.runtime.pack(),
            Cow::Borrowed(&self.host_state),
        )
    }
}

#[derive(Resource, Default)]
pub(super) struct DeferredCommands(CommandQueue);

impl DeferredCommands {
    pub fn run(world: &mut World) {
        if let Some(mut waiting) = world.get_resource_mut::<Self>() {
            std::mem::take(&mut waiting.0).apply(world);
        }
    }
}
