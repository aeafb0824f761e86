//! Orders: one command given to one unit.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::value::Named;
use super::{ActorId, CommandIndex, Value};
use crate::model::{Location, TargetType};

/// A command with its target, its issuer and its arguments, ready to give.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Order {
    /// What to do.
    pub command: CommandIndex,
    /// What to aim at.
    pub target: Target,
    /// Who gives it.
    pub issuer: Option<ActorId>,
    /// Sorted by name, so that equal arguments compare equal.
    pub(crate) arguments: Named<Value>,
    pub(crate) resumes: bool,
    pub(crate) errand: Option<Errand>,
}

impl Order {
    /// An order with no issuer and no arguments.
    pub fn new(command: CommandIndex, target: Target) -> Self {
        Self { command, target, issuer: None, arguments: Vec::new(), resumes: true, errand: None }
    }

    /// Names the actor that gives the order.
    #[must_use]
    pub fn issued_by(mut self, issuer: ActorId) -> Self {
        self.issuer = Some(issuer);
        self
    }

    /// Overrides one of the command's parameters. A value of the wrong type leaves it with
    /// none, so that the actions that read it fail.
    #[must_use]
    pub fn with_argument(mut self, parameter: &str, value: Value) -> Self {
        // A place that is not finite could not be saved, and this is no value either.
        let value = match value {
            Value::Location(at) | Value::Direction(at) if !at.is_finite() => {
                Value::Number(f64::NAN)
            }
            value => value,
        };
        match self.arguments.binary_search_by(|(name, _)| (**name).cmp(parameter)) {
            Ok(at) => self.arguments[at].1 = value,
            Err(at) => self.arguments.insert(at, (parameter.into(), value)),
        }
        self
    }

    /// Makes the order end when it is displaced, whatever its command says.
    #[must_use]
    pub(crate) fn never_resumed(mut self) -> Self {
        self.resumes = false;
        self
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        self.command == other.command
            && self.target == other.target
            && self.arguments == other.arguments
            && self.errand == other.errand
    }
}

/// The items that the task board has reserved for an order, which its tree reads.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Errand {
    /// The stack to take from, and later the one in hand. It is `None` until one is found.
    pub material: Option<ActorId>,
    pub count: u32,
    pub destination: Option<ActorId>,
    /// How many items it has taken from earlier stacks, while it goes for a further one.
    #[serde(default)]
    pub in_hand: u32,
    /// Its tree waits for a further stack that is no longer a walk away than this.
    #[serde(default)]
    pub seeks_within: Option<f64>,
}

impl Errand {
    pub fn with_material(self, material: ActorId, count: u32) -> Self {
        Self { material: Some(material), count, ..self }
    }

    /// After `count` more items have been picked up, and are all in `stack`.
    pub fn loaded(self, stack: ActorId, count: u32) -> Self {
        Self { in_hand: 0, ..self.with_material(stack, self.in_hand.saturating_add(count)) }
    }
}

/// What an order aims at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Target {
    /// Nothing.
    #[default]
    None,
    /// An actor.
    Actor(ActorId),
    /// A place.
    Location(Location),
    /// A direction, of any length but zero.
    Direction(Location),
}

impl Target {
    /// The actor, if it is one.
    pub fn actor(self) -> Option<ActorId> {
        match self {
            Self::Actor(actor) => Some(actor),
            _ => None,
        }
    }

    /// A place that is not finite is no target, and could not be saved.
    pub(super) fn if_finite(self) -> Self {
        match self {
            Self::Location(at) | Self::Direction(at) if !at.is_finite() => Self::None,
            _ => self,
        }
    }

    /// The part that counts for a command. A location and a direction are the same part.
    pub(super) fn as_type(self, wanted: TargetType) -> Self {
        match (wanted, self.if_finite()) {
            (TargetType::Actor, Self::Actor(_)) => self,
            (TargetType::Location, Self::Location(at) | Self::Direction(at)) => Self::Location(at),
            (TargetType::Direction, Self::Location(at) | Self::Direction(at)) => {
                Self::Direction(at)
            }
            _ => Self::None,
        }
    }
}

impl From<Target> for Value {
    fn from(target: Target) -> Self {
        match target {
            Target::None | Target::Actor(_) => Self::Actor(target.actor()),
            Target::Location(at) => Self::Location(at),
            Target::Direction(toward) => Self::Direction(toward),
        }
    }
}

/// Which of several units get an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Whom {
    /// Each of them.
    All,
    /// One: of those that could take it, an idle one before a busy one, then the nearest.
    MostSuitable,
}

/// The number that stays with an order from when it is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct OrderId(pub(crate) u64);

impl fmt::Display for OrderId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// How an order ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Outcome {
    /// It did what it was for.
    Succeeded,
    /// It gave way, or its unit was removed.
    Cancelled,
    /// It could not go on.
    Failed,
}
