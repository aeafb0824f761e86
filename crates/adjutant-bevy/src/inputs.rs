//! The arguments of a game's actions and conditions, in Bevy's terms.

use adjutant_core::{ActorId, Host, Pack, Text, Value};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemInput;
use bevy_math::Vec3;

use super::host::WorldHost;

/// The unit and the arguments of an action or a condition, by the names that the editor shows. It
/// is the first parameter of a condition's system.
#[derive(Debug)]
pub struct Inputs<'a> {
    unit: Option<Entity>,
    arguments: Vec<Input<'a>>,
}

#[derive(Debug)]
struct Input<'a> {
    name: &'a str,
    value: &'a Value,
    entity: Option<Entity>,
    vector: Option<Vec3>,
    id: Option<&'a str>,
}

impl SystemInput for Inputs<'_> {
    type Param<'i> = Inputs<'i>;
    type Inner<'i> = Inputs<'i>;

    fn wrap(this: Self::Inner<'_>) -> Self::Param<'_> {
        this
    }
}

impl<'a> Inputs<'a> {
    /// Finds the entities, and where they are now.
    pub(super) fn new(
        host: &WorldHost<'_>,
        pack: &'a Pack,
        unit: Option<ActorId>,
        arguments: impl IntoIterator<Item = (&'a str, &'a Value)>,
    ) -> Self {
        let input = |(name, value): (&'a str, &'a Value)| {
            let (actor, at) = match *value {
                Value::Actor(actor) => (actor, actor.and_then(|actor| host.position(actor))),
                Value::Location(at) | Value::Direction(at) => (None, Some(at)),
                _ => (None, None),
            };
            let id = match *value {
                Value::Tag(tag) => Some(pack.tag_name(tag)),
                Value::Command(command) => Some(pack.command_id(command)),
                Value::Kind(kind) => Some(pack.kind_id(kind)),
                Value::TaskType(task_type) => Some(pack.task_type_id(task_type)),
                _ => None,
            };
            let entity = actor.and_then(|actor| host.roster().live_entity(actor));
            Input { name, value, entity, vector: at.map(|at| host.ground().translation(at)), id }
        };
        let unit = unit.and_then(|unit| host.roster().entity(unit));
        Self { unit, arguments: arguments.into_iter().map(input).collect() }
    }

    /// The unit. A condition in a task type may have none.
    pub fn unit(&self) -> Option<Entity> {
        self.unit
    }

    /// An argument of any type, unless it is optional and was left out.
    pub fn get(&self, name: &str) -> Option<&'a Value> {
        Some(self.input(name)?.value)
    }

    /// An argument that takes a number.
    pub fn number(&self, name: &str) -> Option<f64> {
        self.get(name)?.as_number()
    }

    /// An argument that takes text.
    pub fn text(&self, name: &str) -> Option<&'a Text> {
        self.get(name)?.as_text()
    }

    /// What the editor calls an argument that is a tag, a command, an actor kind or a task type.
    pub fn id(&self, name: &str) -> Option<&'a str> {
        self.input(name)?.id
    }

    /// An argument that is an actor, unless it is gone.
    pub fn entity(&self, name: &str) -> Option<Entity> {
        self.input(name)?.entity
    }

    /// An argument that is a place or a direction, or where one that is an actor is now.
    pub fn vector(&self, name: &str) -> Option<Vec3> {
        self.input(name)?.vector
    }

    fn input(&self, name: &str) -> Option<&Input<'a>> {
        self.arguments.iter().find(|input| input.name == name)
    }
}
