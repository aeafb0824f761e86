//! Results and values

use adjutant_core::{ActorId, Location, Pack, Target, Value};

use crate::error::{self, Error, Result};
use crate::ffi::{Arena, Checked, List, Text, c_enum};

c_enum! {
    /// What a call came to. After any other result than the first, it has changed nothing.
    pub enum AdjResult {
        /// It worked.
        Ok,
        /// A pointer is null, a number is out of range, or a value is of the wrong kind.
        InvalidArgument,
        /// The pack or the world does not exist, or has been freed.
        InvalidHandle,
        /// The pack has no command, kind, tag or other thing of that name.
        UnknownName,
        /// A pack or a saved world cannot be read.
        InvalidData,
        /// The call was made from inside a question handler.
        Busy,
        /// Adjutant itself has a fault. The world can then only be freed.
        Internal,
        /// A file cannot be written, or the link to the editor cannot be opened.
        Io,
    }
}

/// Returns the message of the last call that failed on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn adj_last_error() -> Text {
    error::last_message()
}

/// A unit, an object, an item, a squad or a team. Zero is nobody, and no id is used twice.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct AdjActor(u64);

/// The number of an order, which is the one in the trace. Zero is no order.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct AdjOrderId(pub(crate) u64);

/// A moment, counted in ticks from the start.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct AdjTick(pub(crate) u64);

/// A place or a direction, in tiles. The center of the top left tile is 0, 0.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AdjVec3 {
    /// To the right on the editor's map.
    pub x: f64,
    /// Down the editor's map.
    pub y: f64,
    /// The height, which most games leave at zero.
    pub z: f64,
}

/// A text that players read.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AdjLocalized {
    /// The words as the designer wrote them.
    pub text: Text,
    /// The key to look up in a translation. It is empty for a text that is in no table.
    pub key: Text,
}

c_enum! {
    /// Says which field of a value holds it.
    pub enum AdjValueKind {
        /// There is no value, or no target.
        None,
        /// It is `number`.
        Number,
        /// It is `number`, with zero for false.
        Bool,
        /// It is `text`, with its `key`.
        Text,
        /// It is the place `vector`.
        Location,
        /// It is the direction `vector`.
        Direction,
        /// It is `actor`.
        Actor,
        /// It is `actors`.
        Actors,
        /// It is the tag that `text` names.
        Tag,
        /// It is the command that `text` names.
        Command,
        /// It is the actor kind that `text` names.
        Kind,
        /// It is the task type that `text` names.
        TaskType,
    }
}

/// An argument, an output or a target. A target is nothing, an actor, a location or a direction.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AdjValue {
    /// What it is.
    pub kind: Checked<AdjValueKind>,
    /// A number, or a truth value.
    pub number: f64,
    /// A place or a direction.
    pub vector: AdjVec3,
    /// An actor.
    pub actor: AdjActor,
    /// Several actors.
    pub actors: List<AdjActor>,
    /// A text, or a name from the pack.
    pub text: Text,
    /// The key of a text in a translation.
    pub key: Text,
}

/// A value with the name of its parameter.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdjArgument {
    /// The name.
    pub name: Text,
    /// The value.
    pub value: AdjValue,
}

/// A number with the name of its attribute or its task type.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdjNamedAmount {
    /// The name.
    pub name: Text,
    /// The number.
    pub amount: f64,
}

impl AdjActor {
    pub(crate) fn optional(self) -> Option<ActorId> {
        self.0.checked_sub(1).map(ActorId)
    }

    /// An actor that has been removed is no error, since a game may not have heard of that yet.
    pub(crate) fn get(&self) -> Result<ActorId> {
        self.optional().ok_or_else(|| Error::argument("an actor is needed, and 0 is nobody"))
    }
}

impl From<ActorId> for AdjActor {
    fn from(actor: ActorId) -> Self {
        Self(actor.0.saturating_add(1))
    }
}

impl From<Option<ActorId>> for AdjActor {
    fn from(actor: Option<ActorId>) -> Self {
        actor.map(Self::from).unwrap_or_default()
    }
}

pub(crate) fn finite(number: f64) -> Result<f64> {
    number
        .is_finite()
        .then_some(number)
        .ok_or_else(|| Error::argument(format!("{number} is not a finite number")))
}

impl AdjVec3 {
    pub(crate) fn get(self) -> Result<Location> {
        Ok(Location { x: finite(self.x)?, y: finite(self.y)?, z: finite(self.z)? })
    }
}

impl From<Location> for AdjVec3 {
    fn from(Location { x, y, z }: Location) -> Self {
        Self { x, y, z }
    }
}

impl Arena {
    pub(crate) fn localized(&self, text: &adjutant_core::Text) -> AdjLocalized {
        AdjLocalized { text: self.text(text.as_str()), key: self.text(text.key()) }
    }

    pub(crate) fn actors(&self, actors: impl IntoIterator<Item = ActorId>) -> List<AdjActor> {
        self.list(actors.into_iter().map(AdjActor::from))
    }

    pub(crate) fn arguments<'a>(
        &self,
        pack: &Pack,
        named: impl Iterator<Item = (&'a str, &'a Value)>,
    ) -> List<AdjArgument> {
        self.list(named.map(|(name, value)| AdjArgument {
            name: self.text(name),
            value: self.value(pack, value),
        }))
    }

    pub(crate) fn value(&self, pack: &Pack, value: &Value) -> AdjValue {
        use AdjValueKind::*;
        let of = |kind: AdjValueKind| AdjValue { kind: kind.into(), ..AdjValue::default() };
        let named = |kind: AdjValueKind, name: &str| AdjValue { text: self.text(name), ..of(kind) };
        match value {
            &Value::Number(number) => AdjValue { number, ..of(Number) },
            &Value::Bool(holds) => AdjValue { number: holds.into(), ..of(Bool) },
            Value::Text(text) => {
                AdjValue { key: self.text(text.key()), ..named(Text, text.as_str()) }
            }
            &Value::Location(at) => AdjValue { vector: at.into(), ..of(Location) },
            &Value::Direction(toward) => AdjValue { vector: toward.into(), ..of(Direction) },
            &Value::Actor(actor) => {
                AdjValue { actor: actor.into(), ..of(actor.map_or(None, |_| Actor)) }
            }
            Value::Actors(actors) => {
                AdjValue { actors: self.actors(actors.iter().copied()), ..of(Actors) }
            }
            &Value::Tag(tag) => named(Tag, pack.tag_name(tag)),
            &Value::Command(command) => named(Command, pack.command_id(command)),
            &Value::Kind(kind) => named(Kind, pack.kind_id(kind)),
            &Value::TaskType(task_type) => named(TaskType, pack.task_type_id(task_type)),
        }
    }
}

impl AdjValue {
    pub(crate) fn get(&self, pack: &Pack) -> Result<Value> {
        Ok(match self.kind.get()? {
            AdjValueKind::None => Value::Actor(None),
            AdjValueKind::Number => Value::Number(finite(self.number)?),
            AdjValueKind::Bool => Value::Bool(self.number != 0.0),
            AdjValueKind::Text => {
                Value::Text(adjutant_core::Text::new(self.key.get()?, self.text.get()?))
            }
            AdjValueKind::Location => Value::Location(self.vector.get()?),
            AdjValueKind::Direction => Value::Direction(self.vector.get()?),
            AdjValueKind::Actor => Value::Actor(self.actor.optional()),
            AdjValueKind::Actors => Value::Actors(self.actors.map(AdjActor::get)?.into()),
            AdjValueKind::Tag => Value::Tag(self.text.tag(pack)?),
            AdjValueKind::Command => Value::Command(self.text.command(pack)?),
            AdjValueKind::Kind => Value::Kind(self.text.kind(pack)?),
            AdjValueKind::TaskType => Value::TaskType(self.text.task_type(pack)?),
        })
    }

    pub(crate) fn target(&self) -> Result<Target> {
        Ok(match self.kind.get()? {
            AdjValueKind::None => Target::None,
            AdjValueKind::Actor => self.actor.optional().map_or(Target::None, Target::Actor),
            AdjValueKind::Location => Target::Location(self.vector.get()?),
            AdjValueKind::Direction => Target::Direction(self.vector.get()?),
            kind => {
                return Err(Error::argument(format!("a value of the kind {kind:?} is no target")));
            }
        })
    }
}
