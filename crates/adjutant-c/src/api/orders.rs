//! Orders

use adjutant_core::{ActorId, Availability, Order, OrderId, Pack, Reason, SmartVerdict, Way, Whom};
use adjutant_world::{Describe, GroupOrder, World};

use super::{AdjActor, AdjArgument, AdjLocalized, AdjOrderId, AdjResult, AdjValue, AdjWorld};
use crate::error::Result;
use crate::ffi::{Arena, Checked, List, Out, Text, c_enum};
use crate::session::{change, read};

c_enum! {
    /// What an order does to those that a unit has.
    pub enum AdjWay {
        /// It replaces them.
        Issue,
        /// It waits behind them.
        Append,
        /// It goes in front, and the current one goes on afterwards.
        InsertFront,
    }
}

/// An order for units, squads and teams. Several units that are sent to one place form up there.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdjOrder {
    /// Who gets it.
    pub recipients: List<AdjActor>,
    /// The id of the command.
    pub command: Text,
    /// What it aims at.
    pub target: AdjValue,
    /// What it does to the orders that they have.
    pub way: Checked<AdjWay>,
    /// Whether only the most suitable of them takes it.
    pub only_best: bool,
    /// Who gives it.
    pub issuer: AdjActor,
    /// Values for the command's parameters.
    pub arguments: List<AdjArgument>,
}

/// One unit's share of an order. The events tell what becomes of it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdjGivenOrder {
    /// The unit.
    pub unit: AdjActor,
    /// Its order.
    pub order: AdjOrderId,
}

/// An order that a unit holds.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AdjHeldOrder {
    /// Its number.
    pub order: AdjOrderId,
    /// The id of its command.
    pub command: Text,
    /// What it aims at.
    pub target: AdjValue,
    /// The id of the kind that it is producing, if it is.
    pub product: Text,
    /// How far that has come, from 0 to 1.
    pub progress: f64,
    /// Why the finished unit cannot come out yet.
    pub delay: AdjLocalized,
}

c_enum! {
    /// Why an order is turned down.
    pub enum AdjReason {
        /// It is not.
        None,
        /// The actor takes no orders, or cannot run the command's tree.
        NoReceiver,
        /// The command's tags or needs are not met.
        Requirements,
        /// The unit, or its leader, refuses.
        Refused,
        /// The target is not valid.
        InvalidTarget,
        /// It cannot be paid for.
        Cost,
        /// The building that it places does not fit.
        NoRoom,
        /// The queue was cleared.
        Cleared,
        /// The queue is full.
        QueueFull,
        /// The order, its unit or its command was removed.
        Removed,
    }
}

/// Whether an order could be given now.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AdjAvailability {
    /// Whether it could. A chance of a refusal may remain.
    pub is_available: bool,
    /// Why not.
    pub reason: AdjReason,
    /// The same in words: the designer's own, if there are any, and otherwise in English.
    pub why: AdjLocalized,
    /// The chance that the unit refuses, from 0 to 1.
    pub refusal_chance: f64,
}

impl Checked<AdjWay> {
    pub(crate) fn way(self) -> Result<Way> {
        Ok(match self.get()? {
            AdjWay::Issue => Way::Issue,
            AdjWay::Append => Way::Append,
            AdjWay::InsertFront => Way::InsertFront,
        })
    }
}

impl AdjOrder {
    fn get(&self, pack: &Pack) -> Result<GroupOrder> {
        let mut order = Order::new(self.command.command(pack)?, self.target.target()?);
        order.issuer = self.issuer.optional();
        for argument in self.arguments.get()? {
            order = order.with_argument(argument.name.get()?, argument.value.get(pack)?);
        }
        let mut order = GroupOrder::new(self.recipients.map(AdjActor::get)?, order);
        (order.way, order.whom) =
            (self.way.way()?, if self.only_best { Whom::MostSuitable } else { Whom::All });
        Ok(order)
    }
}

impl Arena {
    fn given(&self, given: Vec<(ActorId, OrderId)>) -> List<AdjGivenOrder> {
        self.list(
            given.into_iter().map(|(unit, order)| AdjGivenOrder {
                unit: unit.into(),
                order: AdjOrderId(order.0),
            }),
        )
    }

    pub(crate) fn reason(&self, world: &World, reason: &Reason) -> (AdjReason, AdjLocalized) {
        let (kind, own_words) = match reason {
            Reason::NoReceiver => (AdjReason::NoReceiver, None),
            Reason::Requirements(unmet) => (AdjReason::Requirements, unmet.needs.first()),
            Reason::Refused { says, .. } => (AdjReason::Refused, Some(says)),
            Reason::InvalidTarget => (AdjReason::InvalidTarget, None),
            Reason::Cost(_) => (AdjReason::Cost, None),
            Reason::NoRoom { .. } => (AdjReason::NoRoom, None),
            Reason::Cleared => (AdjReason::Cleared, None),
            Reason::QueueFull => (AdjReason::QueueFull, None),
            Reason::Removed => (AdjReason::Removed, None),
        };
        (
            kind,
            own_words.map_or_else(
                || self.english(&world.describe_reason(reason)),
                |it| self.localized(it),
            ),
        )
    }

    pub(crate) fn english(&self, text: &str) -> AdjLocalized {
        AdjLocalized { text: self.text(text), key: Text::EMPTY }
    }

    pub(crate) fn availability(
        &self,
        world: &World,
        availability: &Availability,
    ) -> AdjAvailability {
        let available = AdjAvailability { is_available: true, ..AdjAvailability::default() };
        match availability {
            Availability::Available => available,
            Availability::MayRefuse { chance, says } => {
                AdjAvailability { refusal_chance: *chance, why: self.localized(says), ..available }
            }
            Availability::Unavailable(reason) => {
                let (reason, why) = self.reason(world, reason);
                AdjAvailability {
                    is_available: false,
                    reason,
                    why,
                    refusal_chance: f64::from(reason == AdjReason::Refused),
                }
            }
        }
    }
}

/// Gives an order. One that a unit turns down is no error, but an event.
#[unsafe(no_mangle)]
pub extern "C" fn adj_give(
    world: AdjWorld,
    order: AdjOrder,
    out: Out<'_, List<AdjGivenOrder>>,
) -> AdjResult {
    read(world, out, |world, arena| Ok(arena.given(world.give([order.get(world.pack())?]))))
}

/// Gives orders at the same moment, so that the seed, and not their sequence, decides who is first.
#[unsafe(no_mangle)]
pub extern "C" fn adj_give_all(
    world: AdjWorld,
    orders: List<AdjOrder>,
    out: Out<'_, List<AdjGivenOrder>>,
) -> AdjResult {
    read(world, out, |world, arena| {
        Ok(arena.given(world.give(orders.map(|it| it.get(world.pack()))?)))
    })
}

/// Gives the smart order of a right-click: each unit takes the first of its commands that suits the target.
#[unsafe(no_mangle)]
pub extern "C" fn adj_give_smart(
    world: AdjWorld,
    recipients: List<AdjActor>,
    target: AdjValue,
    way: Checked<AdjWay>,
    out: Out<'_, List<AdjGivenOrder>>,
) -> AdjResult {
    read(world, out, |world, arena| {
        let (recipients, target, way) =
            (recipients.map(AdjActor::get)?, target.target()?, way.way()?);
        Ok(arena.given(
            world.scope(|runtime, host, _| runtime.give_smart(host, &recipients, target, way)),
        ))
    })
}

/// Returns the id of the command that a unit's smart order would be. It is empty if none suits.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_smart_command(
    world: AdjWorld,
    unit: AdjActor,
    target: AdjValue,
    out: Out<'_, Text>,
) -> AdjResult {
    read(world, out, |world, arena| {
        Ok(match world.runtime.smart_verdicts(&world.host, unit.get()?, target.target()?).pop() {
            Some((command, SmartVerdict::Chosen(_))) => {
                arena.text(world.pack().command_id(command))
            }
            _ => Text::EMPTY,
        })
    })
}

/// Returns whether any recipient would take an order. With no target, the checks of the target are skipped.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_availability(
    world: AdjWorld,
    order: AdjOrder,
    out: Out<'_, AdjAvailability>,
) -> AdjResult {
    read(world, out, |world, arena| {
        let GroupOrder { recipients, order, .. } = order.get(world.pack())?;
        let units = world.runtime.expand_groups(&recipients);
        Ok(arena.availability(world, &world.runtime.best_availability(&world.host, &units, &order)))
    })
}

/// Lists a unit's current order, and then those that wait. An idle unit has none.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_orders(
    world: AdjWorld,
    unit: AdjActor,
    out: Out<'_, List<AdjHeldOrder>>,
) -> AdjResult {
    read(world, out, |World { runtime, .. }, arena| {
        let (unit, pack) = (unit.get()?, runtime.pack());
        let mut production = runtime.production(unit);
        Ok(arena.list(runtime.current_order(unit).into_iter().chain(runtime.queue(unit)).map(
            |held| {
                let production = production.take();
                AdjHeldOrder {
                    order: AdjOrderId(held.id.0),
                    command: arena.text(pack.command_id(held.order.command)),
                    target: arena.value(pack, &held.order.target.into()),
                    product: arena.text(production.as_ref().map_or("", |it| pack.kind_id(it.kind))),
                    progress: production.as_ref().map_or(0.0, |it| it.progress),
                    delay: production
                        .and_then(|it| it.delay)
                        .map(|it| arena.localized(&it))
                        .unwrap_or_default(),
                }
            },
        )))
    })
}

/// Lists the names of the states and nodes that are active in a unit's trees, as for its animation.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_active_nodes(
    world: AdjWorld,
    unit: AdjActor,
    out: Out<'_, List<Text>>,
) -> AdjResult {
    read(world, out, |world, arena| {
        Ok(arena
            .list(world.runtime.active_nodes(unit.get()?).iter().map(|it| arena.text(it.name()))))
    })
}

/// Cancels the current order of a unit, or of each member of a group.
#[unsafe(no_mangle)]
pub extern "C" fn adj_cancel(world: AdjWorld, unit: AdjActor) -> AdjResult {
    change(world, |world| {
        world.cancel(unit.get()?);
        Ok(())
    })
}

/// Drops the waiting orders of a unit, or of each member of a group.
#[unsafe(no_mangle)]
pub extern "C" fn adj_clear_queue(world: AdjWorld, unit: AdjActor) -> AdjResult {
    change(world, |world| {
        world.clear_queue(unit.get()?);
        Ok(())
    })
}

/// Drops one waiting order. Nothing happens if it is not waiting.
#[unsafe(no_mangle)]
pub extern "C" fn adj_remove_queued(
    world: AdjWorld,
    unit: AdjActor,
    order: AdjOrderId,
) -> AdjResult {
    change(world, |world| {
        let (unit, order) = (unit.get()?, OrderId(order.0));
        world.scope(|runtime, host, _| {
            if runtime.queue(unit).any(|held| held.id == order) {
                runtime.remove_queued(host, unit, order);
            }
        });
        Ok(())
    })
}

/// Moves a waiting order to another place in the queue, counted from 0.
#[unsafe(no_mangle)]
pub extern "C" fn adj_move_queued(
    world: AdjWorld,
    unit: AdjActor,
    order: AdjOrderId,
    place: u32,
) -> AdjResult {
    change(world, |world| {
        let unit = unit.get()?;
        world.scope(|runtime, _, _| runtime.move_queued(unit, OrderId(order.0), place as usize));
        Ok(())
    })
}
