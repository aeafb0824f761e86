//! What a game tells the plugin, and what it is told.

use adjutant_core::colony::ClaimChange;
use adjutant_core::model::suggest;
use adjutant_core::{
    ActorId, CommandIndex, EventKind, Order, OrderChange, OrderId, Pack, Target, Tick, Value, Way,
    Whom,
};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;

use super::{Ground, Roster};

/// The id for a target entity that is not an actor. With no target at all, availability would be
/// checked for the command's button, and not for this order.
const NOBODY: ActorId = ActorId(u64::MAX);

/// Gives an order at the next tick. One that is written while the pack loads waits for it.
#[derive(Message, Clone, Debug)]
pub struct GiveOrder {
    pub(super) recipients: Vec<Entity>,
    /// `None` is the smart order.
    command: Option<String>,
    target: OrderTarget,
    issuer: Option<Entity>,
    arguments: Vec<(String, Value)>,
    pub(super) way: Way,
    pub(super) whom: Whom,
}

#[derive(Clone, Copy, Debug)]
enum OrderTarget {
    Nothing,
    Entity(Entity),
    Place(Vec3),
    Direction(Vec3),
}

impl GiveOrder {
    /// Issues the command with this id to a unit, a squad or a team, with no target yet.
    pub fn new(recipient: Entity, command: impl Into<String>) -> Self {
        Self::for_all([recipient], command)
    }

    /// The same for a selection, which spreads into the command's formation.
    pub fn for_all(
        recipients: impl IntoIterator<Item = Entity>,
        command: impl Into<String>,
    ) -> Self {
        Self { command: Some(command.into()), ..Self::smart(recipients) }
    }

    /// The smart order of a right-click: each unit takes the first command of its kind's list that
    /// suits the target. Aim it with [`Self::at`] or [`Self::to`]. Of the other settings, only the way applies.
    pub fn smart(recipients: impl IntoIterator<Item = Entity>) -> Self {
        Self {
            recipients: recipients.into_iter().collect(),
            command: None,
            target: OrderTarget::Nothing,
            issuer: None,
            arguments: Vec::new(),
            way: Way::Issue,
            whom: Whom::All,
        }
    }

    /// Aims it at an actor.
    #[must_use]
    pub fn at(self, target: Entity) -> Self {
        Self { target: OrderTarget::Entity(target), ..self }
    }

    /// Aims it at a place.
    #[must_use]
    pub fn to(self, place: Vec3) -> Self {
        Self { target: OrderTarget::Place(place), ..self }
    }

    /// Aims it in a direction.
    #[must_use]
    pub fn toward(self, direction: Vec3) -> Self {
        Self { target: OrderTarget::Direction(direction), ..self }
    }

    /// Gives it in another way than [`Way::Issue`].
    #[must_use]
    pub fn with_way(self, way: Way) -> Self {
        Self { way, ..self }
    }

    /// Says which of several units get it.
    #[must_use]
    pub fn with_whom(self, whom: Whom) -> Self {
        Self { whom, ..self }
    }

    /// Names the actor that gives it.
    #[must_use]
    pub fn issued_by(self, issuer: Entity) -> Self {
        Self { issuer: Some(issuer), ..self }
    }

    /// Overrides one of the command's parameters.
    #[must_use]
    pub fn with_argument(mut self, parameter: impl Into<String>, value: Value) -> Self {
        self.arguments.push((parameter.into(), value));
        self
    }

    pub(super) fn target(&self, world: &World) -> Target {
        let (roster, ground) = (world.resource::<Roster>(), world.resource::<Ground>());
        match self.target {
            OrderTarget::Nothing => Target::None,
            OrderTarget::Entity(entity) => Target::Actor(roster.actor(entity).unwrap_or(NOBODY)),
            OrderTarget::Place(place) => Target::Location(ground.location(place)),
            OrderTarget::Direction(direction) => Target::Direction(ground.location(direction)),
        }
    }

    /// Returns `None` for the smart order, whose command differs from unit to unit.
    pub(super) fn to_order(&self, pack: &Pack, world: &World) -> Result<Option<Order>, String> {
        let Some(id) = &self.command else { return Ok(None) };
        let (command, target) = (find_command(pack, id)?, self.target(world));
        let roster = world.resource::<Roster>();
        let issuer = self.issuer.and_then(|issuer| roster.actor(issuer));
        let mut order = Order::new(command, target);
        order.issuer = issuer;
        let arguments = self.arguments.iter();
        Ok(Some(
            arguments.fold(order, |order, (name, value)| order.with_argument(name, value.clone())),
        ))
    }
}

pub(super) fn find_command(pack: &Pack, id: &str) -> Result<CommandIndex, String> {
    pack.command(id).ok_or_else(|| unknown_id_message("command", id, pack.commands.names()))
}

/// Cancels one of a unit's orders at the next tick, whether it runs or waits in the queue.
#[derive(Message, Clone, Debug)]
pub struct CancelOrder {
    pub(super) unit: Entity,
    pub(super) order: OrderId,
}

impl CancelOrder {
    /// Nothing happens if the order has ended by then.
    pub fn new(unit: Entity, order: OrderId) -> Self {
        Self { unit, order }
    }
}

/// Turns a command's autocast on or off at the next tick.
#[derive(Message, Clone, Debug)]
pub struct SetAutocast {
    pub(super) unit: Entity,
    pub(super) command: String,
    pub(super) is_on: bool,
}

impl SetAutocast {
    /// For a unit, or for each member of a squad or a team.
    pub fn new(unit: Entity, command: impl Into<String>, is_on: bool) -> Self {
        Self { unit, command: command.into(), is_on }
    }
}

pub(super) fn unknown_id_message<'a>(
    what: &str,
    id: &str,
    known: impl Iterator<Item = &'a str>,
) -> String {
    format!("the pack has no {what} \"{id}\"; {}", suggest(id, known))
}

/// Posts a task on the board at the next tick.
#[derive(Message, Clone, Debug)]
pub struct PostTask {
    pub(super) task_type: String,
    pub(super) object: Entity,
}

impl PostTask {
    /// A task of the type with this id.
    pub fn new(task_type: impl Into<String>, object: Entity) -> Self {
        Self { task_type: task_type.into(), object }
    }
}

/// A step in the life of an order. It is both written as a message and triggered on the unit.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct OrderChanged {
    /// The unit.
    pub entity: Entity,
    /// When.
    pub tick: Tick,
    /// Which order.
    pub order: OrderId,
    /// The id of its command.
    pub command: String,
    /// The step.
    pub change: OrderChange,
}

/// A change to a worker's claim. It is both written as a message and triggered on the worker.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct ClaimChanged {
    /// The worker.
    pub entity: Entity,
    /// When.
    pub tick: Tick,
    /// The id of the task's type.
    pub task_type: String,
    /// The task's object, unless it left in an earlier tick.
    pub object: Option<Entity>,
    /// What happened.
    pub change: ClaimChange,
}

/// Any other event, such as speech. It is both written as a message and triggered on the actor.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Happened {
    /// The actor.
    pub entity: Entity,
    /// When.
    pub tick: Tick,
    /// What.
    pub kind: EventKind,
}

/// The pack has been loaded, or reloaded, and runs. It is both written and triggered.
#[derive(Message, Event, Clone, Debug)]
#[non_exhaustive]
pub struct PackLoaded {
    /// The declared actions and conditions that the game has not added, whose stand-ins play.
    pub missing: Vec<String>,
}
