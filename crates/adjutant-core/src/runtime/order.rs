//! Orders: one command given to one unit.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::value::Named;
use super::{ActorId, CommandIndex, Host, Value};
use crate::model::{Location, TargetType};

/// A command with its target, its issuer and its arguments, ready to give.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Order {
    /// The command to run.
    pub command: CommandIndex,
    /// The command's target.
    pub target: Target,
    /// The actor that gives the order.
    pub issuer: Option<ActorId>,
    /// The arguments are sorted by name, so that equal sets compare equal.
    pub(crate) arguments: Named<Value>,
    pub(crate) resumes: bool,
    #[serde(rename = "errand")]
    pub(crate) reserved_items: Option<ReservedItems>,
}

impl Order {
    /// Creates an order with no issuer and no arguments.
    pub fn new(command: CommandIndex, target: Target) -> Self {
        Self {
            command,
            target,
            issuer: None,
            arguments: Vec::new(),
            resumes: true,
            reserved_items: None,
        }
    }

    /// Names the actor that gives the order.
    #[must_use]
    pub fn issued_by(mut self, issuer: ActorId) -> Self {
        self.issuer = Some(issuer);
        self
    }

    /// Returns the parameters that it overrides, with their values.
    pub fn arguments(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.arguments.iter().map(|(name, value)| (&**name, value))
    }

    /// Overrides one of the command's parameters. A value of the wrong type leaves it with
    /// none, so that the actions that read it fail.
    #[must_use]
    pub fn with_argument(mut self, parameter: &str, value: Value) -> Self {
        // A non-finite location could not be saved. NaN also counts as no value.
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
    pub(crate) fn without_resume(mut self) -> Self {
        self.resumes = false;
        self
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        self.command == other.command
            && self.target == other.target
            && self.arguments == other.arguments
            && self.reserved_items == other.reserved_items
    }
}

/// The items that the task board has reserved for an order, which its tree reads.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReservedItems {
    /// The stack to take from, and later the one carried. It is `None` until one is found.
    pub material: Option<ActorId>,
    pub count: u32,
    pub destination: Option<ActorId>,
    /// The number of items already carried, while the unit fetches a further stack.
    #[serde(default)]
    pub in_hand: u32,
    /// If set, the tree is waiting for a further stack within this walking distance.
    #[serde(default)]
    pub seeks_within: Option<f64>,
}

impl ReservedItems {
    pub fn with_material(self, material: ActorId, count: u32) -> Self {
        Self { material: Some(material), count, ..self }
    }

    /// Returns the reservation after `count` more items were picked up and merged into `stack`.
    pub fn after_pick_up(self, stack: ActorId, count: u32) -> Self {
        Self { in_hand: 0, ..self.with_material(stack, self.in_hand.saturating_add(count)) }
    }
}

/// What an order aims at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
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
    /// Returns the actor, if the target is one.
    pub fn actor(self) -> Option<ActorId> {
        match self {
            Self::Actor(actor) => Some(actor),
            _ => None,
        }
    }

    pub(super) fn position(self, host: &dyn Host) -> Option<Location> {
        match self {
            Self::Actor(actor) => host.position(actor),
            Self::Location(at) => Some(at),
            Self::None | Self::Direction(_) => None,
        }
    }

    /// Drops a non-finite location or direction, which could not be saved.
    pub(super) fn finite_or_none(self) -> Self {
        match self {
            Self::Location(at) | Self::Direction(at) if !at.is_finite() => Self::None,
            _ => self,
        }
    }

    /// Converts the target to the type that a command takes. Locations and directions interconvert.
    pub(super) fn coerce_to(self, wanted: TargetType) -> Self {
        match (wanted, self.finite_or_none()) {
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
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum Whom {
    /// Every unit gets the order.
    All,
    /// One unit that could take it gets it. Idle units are preferred, and then the nearest.
    MostSuitable,
}

/// The id that an order keeps from when it is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct OrderId(#[doc(hidden)] pub u64);

impl fmt::Display for OrderId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// How an order ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum Outcome {
    /// The order reached its goal.
    Succeeded,
    /// The order was cancelled or replaced, or its unit was removed.
    Cancelled,
    /// The order could not continue.
    Failed,
}
