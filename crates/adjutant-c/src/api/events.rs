//! Events

use adjutant_core::colony::{BoardEvent, ClaimChange, Record};
use adjutant_core::{
    Event, EventKind, OrderChange, Outcome, Reason, Runner, SenseChange, SmartVerdict,
};
use adjutant_world::{Describe, World};

use super::{AdjActor, AdjLocalized, AdjOrderId, AdjReason, AdjResult, AdjTick, AdjVec3, AdjWorld};
use crate::error::Error;
use crate::ffi::{Arena, List, Out, Text, c_enum};
use crate::session::WORLDS;

c_enum! {
    /// What an event reports, and in which of its fields.
    pub enum AdjEventKind {
        /// The unit has that order already. In every event of an order, `name` is the command.
        OrderIgnored,
        /// The order failed a check as it was given, for a `reason`.
        OrderRejected,
        /// The order waits in the queue.
        OrderQueued,
        /// The order began, or began again.
        OrderStarted,
        /// The order went back into the queue, since another was put in front.
        OrderDisplaced,
        /// The order waits for its unit to lose a tag.
        OrderBlocked,
        /// The order was taken out of the queue, for a `reason`.
        OrderDropped,
        /// The order is over, and has succeeded.
        OrderSucceeded,
        /// The order is over, and has failed.
        OrderFailed,
        /// The order was cancelled.
        OrderCancelled,
        /// The order's tree entered a `state`.
        OrderStateEntered,
        /// The order's tree left a `state`.
        OrderStateExited,
        /// The default command `name`, or with no name a brain, entered a `state`.
        StateEntered,
        /// The default command `name`, or with no name a brain, left a `state`.
        StateExited,
        /// A tree sent the event `name` to `other`.
        Sent,
        /// The actor said `message`.
        Said,
        /// The actor's tree looped without end, at `state`.
        Stalled,
        /// A tree or an order has created the actor.
        Spawned,
        /// The actor has left the world.
        Removed,
        /// The actor picked up `amount` of the item `other`.
        PickedUp,
        /// The actor put down `amount` of the item `other`.
        PutDown,
        /// The actor used up `amount` of the item `other`.
        UsedUp,
        /// The actor began to work on `other`.
        WorkBegun,
        /// The actor waits for the board to find it material.
        MaterialWanted,
        /// A tree asked for a task of the type `name` on the actor.
        TaskWanted,
        /// The actor began to see `other`.
        Saw,
        /// The actor lost sight of `other`.
        Lost,
        /// The actor heard `other`.
        Heard,
        /// The actor forgot `other`.
        Forgot,
        /// The actor made a noise at `position`, with the loudness `amount`.
        Noise,
        /// With the journal: `other`, if anyone, changed the attribute `name` from `previous` to `amount`.
        AttributeChanged,
        /// With the journal: the actor gained the tag `name`.
        TagGained,
        /// With the journal: the actor lost the tag `name`.
        TagLost,
        /// With the journal: the unit's smart order was the command `name`.
        SmartOrder,
        /// The worker took the task of the type `name` on `other`, with the weight `amount`.
        TaskClaimed,
        /// The worker finished its task.
        TaskCompleted,
        /// The worker's claim ended with its task not done, and `message` says why.
        TaskReleased,
        /// The worker cannot do the task that it was ordered to, and `message` says why.
        TaskDenied,
    }
}

/// Something that has happened. The fields that its kind does not use are zero or empty.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AdjWorldEvent {
    /// What happened.
    pub kind: AdjEventKind,
    /// Why an order was turned down, which `message` puts into words.
    pub reason: AdjReason,
    /// When.
    pub tick: AdjTick,
    /// To whom.
    pub actor: AdjActor,
    /// Another actor that took part.
    pub other: AdjActor,
    /// The order.
    pub order: AdjOrderId,
    /// A command, a tag, an attribute or a task type.
    pub name: Text,
    /// The name of a state.
    pub state: Text,
    /// What was said, or why something failed.
    pub message: AdjLocalized,
    /// A place.
    pub position: AdjVec3,
    /// A count, a loudness, a weight or a new value.
    pub amount: f64,
    /// The value before the change.
    pub previous: f64,
}

/// Lists what happened in the last tick and in the calls before it, oldest first.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_events(world: AdjWorld, out: Out<'_, List<AdjWorldEvent>>) -> AdjResult {
    WORLDS.read(world.id, out, |session, arena| {
        Ok(arena.list(session.events.iter().map(|record| match record {
            Record::Runtime(event) => arena.runtime_event(&session.world, event),
            Record::Board(event) => arena.board_event(&session.world, event),
        })))
    })
}

/// Returns all the details of the event at a position in that list, as its line of the trace, in JSON.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_trace_line(world: AdjWorld, index: u32, out: Out<'_, Text>) -> AdjResult {
    WORLDS.read(world.id, out, |session, arena| {
        let missing =
            || Error::argument(format!("there is no event {index}, of {}", session.events.len()));
        Ok(arena.text(
            &session.world.trace_line(session.events.get(index as usize).ok_or_else(missing)?),
        ))
    })
}

impl Arena {
    fn runtime_event(&self, world: &World, event: &Event) -> AdjWorldEvent {
        use AdjEventKind as Kind;
        let pack = world.pack();
        let of = |kind: Kind, name: &str| AdjWorldEvent {
            kind,
            tick: AdjTick(event.tick.0),
            actor: event.actor.into(),
            name: self.text(name),
            ..AdjWorldEvent::default()
        };
        let with = |kind: Kind, other: adjutant_core::ActorId, count: u32| AdjWorldEvent {
            other: other.into(),
            amount: count.into(),
            ..of(kind, "")
        };
        match event.kind {
            EventKind::Order { order, command, ref change } => self.order_event(
                world,
                change,
                AdjWorldEvent {
                    order: AdjOrderId(order.0),
                    ..of(Kind::default(), pack.command_id(command))
                },
            ),
            EventKind::Said(ref text) => {
                AdjWorldEvent { message: self.localized(text), ..of(Kind::Said, "") }
            }
            EventKind::Stalled(ref node) => AdjWorldEvent {
                state: self.text(node.as_ref().map_or("", |it| it.name())),
                ..of(Kind::Stalled, "")
            },
            EventKind::Spawned => of(Kind::Spawned, ""),
            EventKind::Removed => of(Kind::Removed, ""),
            EventKind::PickedUp { stack, count, .. } => with(Kind::PickedUp, stack, count),
            EventKind::PutDown { stack, count, .. } => with(Kind::PutDown, stack, count),
            EventKind::UsedUp { stack, count } => with(Kind::UsedUp, stack, count),
            EventKind::WorkBegun(object) => with(Kind::WorkBegun, object, 0),
            EventKind::MaterialWanted => of(Kind::MaterialWanted, ""),
            EventKind::TaskWanted { task_type, .. } => {
                of(Kind::TaskWanted, pack.task_type_id(task_type))
            }
            EventKind::Sensed { other, change } => {
                let kind = match change {
                    SenseChange::Saw => Kind::Saw,
                    SenseChange::Lost => Kind::Lost,
                    SenseChange::Heard => Kind::Heard,
                    SenseChange::Forgot => Kind::Forgot,
                };
                with(kind, other, 0)
            }
            EventKind::Noise { at, loudness } => {
                AdjWorldEvent { position: at.into(), amount: loudness, ..of(Kind::Noise, "") }
            }
            EventKind::Sent { to, tag } => {
                AdjWorldEvent { other: to.into(), ..of(Kind::Sent, pack.tag_name(tag)) }
            }
            EventKind::StateChanged { runner, ref state, is_entered } => {
                let name =
                    if let Runner::DefaultCommand(it) = runner { pack.command_id(it) } else { "" };
                AdjWorldEvent {
                    state: self.text(state.name()),
                    ..of(if is_entered { Kind::StateEntered } else { Kind::StateExited }, name)
                }
            }
            EventKind::AttributeChanged { attribute, from, to, ref cause } => AdjWorldEvent {
                other: cause.actor().into(),
                previous: from,
                amount: to,
                ..of(Kind::AttributeChanged, pack.attribute_name(attribute))
            },
            EventKind::TagChanged { tag, is_gained, ref cause } => AdjWorldEvent {
                other: cause.actor().into(),
                ..of(if is_gained { Kind::TagGained } else { Kind::TagLost }, pack.tag_name(tag))
            },
            EventKind::SmartOrder { ref verdicts, .. } => match verdicts.last() {
                Some(&(command, SmartVerdict::Chosen(_))) => {
                    of(Kind::SmartOrder, pack.command_id(command))
                }
                _ => of(Kind::SmartOrder, ""),
            },
        }
    }

    fn order_event(
        &self,
        world: &World,
        change: &OrderChange,
        event: AdjWorldEvent,
    ) -> AdjWorldEvent {
        use AdjEventKind::*;
        let of = |kind: AdjEventKind| AdjWorldEvent { kind, ..event };
        let because = |kind: AdjEventKind, reason: &Reason| {
            let (reason, message) = self.reason(world, reason);
            AdjWorldEvent { reason, message, ..of(kind) }
        };
        match change {
            OrderChange::Ignored => of(OrderIgnored),
            OrderChange::Rejected(reason) => because(OrderRejected, reason),
            OrderChange::Queued => of(OrderQueued),
            OrderChange::Started => of(OrderStarted),
            OrderChange::Displaced => of(OrderDisplaced),
            OrderChange::Blocked(unmet) => {
                because(OrderBlocked, &Reason::Requirements(unmet.clone()))
            }
            OrderChange::Dropped(reason) => because(OrderDropped, reason),
            OrderChange::Ended(Outcome::Succeeded) => of(OrderSucceeded),
            OrderChange::Ended(Outcome::Failed) => of(OrderFailed),
            OrderChange::Ended(Outcome::Cancelled) => of(OrderCancelled),
            OrderChange::Entered(state) => {
                AdjWorldEvent { state: self.text(state.name()), ..of(OrderStateEntered) }
            }
            OrderChange::Exited(state) => {
                AdjWorldEvent { state: self.text(state.name()), ..of(OrderStateExited) }
            }
        }
    }

    fn board_event(&self, world: &World, event: &BoardEvent) -> AdjWorldEvent {
        let (kind, amount, why) = match &event.change {
            ClaimChange::Claimed { weight, .. } => {
                (AdjEventKind::TaskClaimed, weight.total, String::new())
            }
            ClaimChange::Completed => (AdjEventKind::TaskCompleted, 0.0, String::new()),
            ClaimChange::Released(why) => {
                (AdjEventKind::TaskReleased, 0.0, world.describe_release(*why))
            }
            ClaimChange::Denied(why) => {
                (AdjEventKind::TaskDenied, 0.0, world.describe_obstacle(why))
            }
        };
        AdjWorldEvent {
            kind,
            tick: AdjTick(event.tick.0),
            actor: event.worker.into(),
            other: event.task.object.into(),
            name: self.text(world.pack().task_type_id(event.task.task_type)),
            message: self.english(&why),
            amount,
            ..AdjWorldEvent::default()
        }
    }
}
