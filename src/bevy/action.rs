//! What a game's actions and conditions are given.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use serde::{Deserialize, Serialize};

use super::{Ground, Roster};
use crate::model::catalog::Builtin;
use crate::{
    ActionContext, ActionHandle, ActorId, Arguments, ExitReason, Goal, Host, HostAction, Text,
    Tick, Value,
};

/// The unit and the arguments of an action or a condition, by the names that the editor shows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Inputs {
    #[serde(skip)]
    unit: Option<Entity>,
    arguments: Vec<Input>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Input {
    name: String,
    value: Value,
    #[serde(skip)]
    entity: Option<Entity>,
    #[serde(skip)]
    vector: Option<Vec3>,
}

impl Inputs {
    pub(super) fn new<'a>(values: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        let input = |(name, value): (&str, Value)| Input {
            name: name.to_owned(),
            value,
            entity: None,
            vector: None,
        };
        Self { unit: None, arguments: values.into_iter().map(input).collect() }
    }

    pub(super) fn declared(arguments: Arguments<'_>) -> Self {
        Self::new(arguments.iter().map(|(name, value)| (name, value.clone())))
    }

    /// Finds the entities, and where they are now.
    pub(super) fn resolve(&mut self, unit: Option<ActorId>, host: &dyn Host, world: &World) {
        let (roster, ground) = (world.resource::<Roster>(), world.resource::<Ground>());
        self.unit = unit.and_then(|unit| roster.entity(unit));
        for input in &mut self.arguments {
            let (actor, at) = match input.value {
                Value::Actor(actor) => (actor, actor.and_then(|actor| host.position(actor))),
                Value::Location(at) | Value::Direction(at) => (None, Some(at)),
                _ => continue,
            };
            input.entity = actor.and_then(|actor| roster.body(actor));
            input.vector = at.map(|at| ground.translation(at));
        }
    }

    /// The unit. A condition in a task type may have none.
    pub fn unit(&self) -> Option<Entity> {
        self.unit
    }

    /// An argument of any type, unless it is optional and was left out.
    pub fn get(&self, name: &str) -> Option<&Value> {
        Some(&self.input(name)?.value)
    }

    /// An argument that takes a number.
    pub fn number(&self, name: &str) -> Option<f64> {
        self.get(name)?.as_number()
    }

    /// An argument that takes text.
    pub fn text(&self, name: &str) -> Option<&Text> {
        self.get(name)?.as_text()
    }

    /// An argument that is an actor, unless it is gone.
    pub fn entity(&self, name: &str) -> Option<Entity> {
        self.input(name)?.entity
    }

    /// An argument that is a place or a direction, or where one that is an actor is now.
    pub fn vector(&self, name: &str) -> Option<Vec3> {
        self.input(name)?.vector
    }

    fn input(&self, name: &str) -> Option<&Input> {
        self.arguments.iter().find(|input| input.name == name)
    }
}

/// A started action, as its system gets it. It dereferences to its [`Inputs`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Action {
    pub(super) id: String,
    inputs: Inputs,
    #[serde(skip)]
    pub(super) outputs: Vec<(String, Value)>,
    actor: ActorId,
    handle: ActionHandle,
    started: Tick,
    elapsed: f64,
    delta: f64,
}

impl Action {
    pub(super) fn new(id: &str, inputs: Inputs, cx: &ActionContext<'_>) -> Self {
        let (id, actor, handle, started) = (id.to_owned(), cx.unit(), cx.handle(), cx.now());
        Self { id, inputs, outputs: Vec::new(), actor, handle, started, elapsed: 0.0, delta: 0.0 }
    }

    pub(super) fn resolve(&mut self, host: &dyn Host, world: &World) {
        self.inputs.resolve(Some(self.actor), host, world);
    }

    pub(super) fn pass_tick(&mut self, cx: &ActionContext<'_>) {
        self.elapsed = cx.pack().seconds(cx.now() - self.started);
        self.delta = cx.tick_seconds();
    }

    pub(super) fn stop(self, world: &mut World, reason: ExitReason) {
        if let Some(entity) = world.resource::<Roster>().entity(self.actor) {
            world.trigger(ActionStopped { entity, id: self.id, handle: self.handle, reason });
            world.flush();
        }
    }

    /// The unit that does it.
    pub fn unit(&self) -> Entity {
        self.inputs.unit.unwrap_or(Entity::PLACEHOLDER)
    }

    /// What tells it from every other started action.
    pub fn handle(&self) -> ActionHandle {
        self.handle
    }

    /// Whether this is the system's first run for it.
    pub fn is_starting(&self) -> bool {
        self.delta == 0.0
    }

    /// The seconds since the tick in which it started.
    pub fn elapsed(&self) -> f64 {
        self.elapsed
    }

    /// The seconds to move on by: none as it starts, and then one tick's.
    pub fn delta(&self) -> f64 {
        self.delta
    }

    /// Sets one of a declared action's outputs, for the variable that the call names.
    pub fn set_output(&mut self, name: impl Into<String>, value: Value) {
        self.outputs.push((name.into(), value));
    }
}

impl std::ops::Deref for Action {
    type Target = Inputs;

    fn deref(&self) -> &Inputs {
        &self.inputs
    }
}

/// Triggered on a unit when one of the game's actions ends, finished or not. The entity may have
/// been despawned.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct ActionStopped {
    /// The unit.
    pub entity: Entity,
    /// The action's id.
    pub id: String,
    /// Which started action it was.
    pub handle: ActionHandle,
    /// Why it ended.
    pub reason: ExitReason,
}

/// The id and the arguments of what a game's system can implement, as the catalog names them.
pub(super) fn describe<'a>(action: HostAction<'a>) -> Option<(&'a str, Inputs)> {
    let place = |goal: Goal| match goal {
        Goal::Actor(actor) => Value::Actor(Some(actor)),
        Goal::Location(at) => Value::Location(at),
    };
    let number = Value::Number;
    let (builtin, values) = match action {
        HostAction::Declared { id, arguments } => return Some((id, Inputs::declared(arguments))),
        HostAction::MoveTo { goal, within } => (Builtin::MoveTo, vec![place(goal), number(within)]),
        HostAction::Follow { actor, within } => {
            (Builtin::Follow, vec![Value::Actor(Some(actor)), number(within)])
        }
        HostAction::Flee { from, distance } => (Builtin::Flee, vec![place(from), number(distance)]),
        HostAction::Wander { around, radius } => {
            (Builtin::Wander, vec![Value::Location(around), number(radius)])
        }
        HostAction::Face(toward) => (Builtin::Face, vec![Value::Direction(toward)]),
        HostAction::Dash { direction, distance, speed } => {
            (Builtin::Dash, vec![Value::Direction(direction), number(distance), number(speed)])
        }
        HostAction::UseAbility { ability, target } => {
            (Builtin::UseAbility, vec![Value::Tag(ability), target.into()])
        }
        HostAction::Clear { .. } | HostAction::Work { .. } => return None,
    };
    Some((builtin.id(), Inputs::new(builtin.action().arguments.names().zip(values))))
}
