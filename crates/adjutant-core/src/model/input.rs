//! Everything that a script or a player can do to a running world.
//!
//! An entry reads `Variant "label" { references; values }`. A reference names something in the
//! project or the scenario. Its kind is one of those in [`Refs`], and it is resolved, recorded and
//! renamed by that kind alone. Each value has the default that a new step starts with.

mod declare;

pub use declare::{ByName, InputPart, One, Refs, Translator};

use serde::{Deserialize, Serialize};

use super::{
    ActorName, CommandId, Expr, KindId, Location, Real, Table, Tag, TaskTypeId, Way, is_default,
    whole,
};

/// An input as it is written in a scenario's script.
pub type ScriptStep = InputOf<ByName>;

/// Declares the inputs, of which the ways to give an order have the same fields.
macro_rules! with_orders {
    ($($way:ident $label:literal),+; $($rest:tt)+) => {
        declare::inputs! {
            $($way $label {
                /// A unit, a squad or a team.
                unit: One<Actor>,
                /// More actors that get the same order, in one formation.
                #[serde(default, skip_serializing_if = "is_default")]
                also: Vec<Actor>,
                command: One<Command>,
                #[serde(default, skip_serializing_if = "is_default")]
                target: One<Target>,
                #[serde(default, skip_serializing_if = "is_default")]
                issuer: Option<Actor>,
                #[serde(default, skip_serializing_if = "is_default")]
                arguments: One<Arguments>;
                /// Whether only the most suitable member of a group gets the order.
                #[serde(default, skip_serializing_if = "is_default")]
                only_best: bool = false,
                /// Whether it is given by itself, and not simultaneously with the tick's other orders.
                #[serde(default, skip_serializing_if = "is_default")]
                sequential: bool = false
            })+
            $($rest)+
        }
    };
}

with_orders! {
    Issue "Issue an order", Append "Append an order", InsertFront "Insert an order in front";
    /// Each unit takes the first command of its `smart` list that suits the target.
    Smart "Give the smart order" {
        unit: One<Actor>,
        #[serde(default, skip_serializing_if = "is_default")] also: Vec<Actor>,
        target: One<Target>;
        #[serde(default, skip_serializing_if = "is_default")] way: Way = Way::Issue
    }
    SetAutocast "Turn autocast on or off" { unit: One<Actor>, command: One<Command>; on: bool = true }
    Cancel "Cancel the order" { unit: One<Actor>; }
    ClearQueue "Clear the queue" { unit: One<Actor>; }
    /// Places in a queue count from one.
    RemoveQueued "Remove a queued order" {
        unit: One<Actor>;
        #[serde(deserialize_with = "whole")] place: u32 = 1
    }
    MoveQueued "Move a queued order" {
        unit: One<Actor>;
        #[serde(deserialize_with = "whole")] place: u32 = 2,
        #[serde(deserialize_with = "whole")] to: u32 = 1
    }
    AddTag "Add a tag" {
        actor: One<Actor>, tag: One<Tag>;
        #[serde(default, skip_serializing_if = "is_default")] seconds: Option<Real> = None
    }
    RemoveTag "Remove a tag" { actor: One<Actor>, tag: One<Tag>; }
    SetAttribute "Set an attribute" {
        actor: One<Actor>, attribute: One<Attribute>;
        to: Real = Real::ZERO
    }
    SendEvent "Send an event" {
        actor: One<Actor>, event: One<Tag>;
        #[serde(default, skip_serializing_if = "is_default")] magnitude: Real = Real::ZERO,
        #[serde(default, skip_serializing_if = "is_default")] at: Option<Location> = None
    }
    Remove "Remove an actor" { actor: One<Actor>; }
    Post "Post a task" { task: One<TaskType>, object: One<Actor>; }
    /// Posts a task on each suitable object and tile from `at` to the opposite corner `to`.
    Designate "Designate an area" {
        task: One<TaskType>;
        at: Location = Location::new(1.0, 1.0),
        #[serde(default, skip_serializing_if = "is_default")] to: Option<Location> = None
    }
    /// Puts a blueprint, or any other object, on each free tile of an area.
    Place "Place blueprints or objects" {
        kind: One<Kind>;
        at: Location = Location::new(1.0, 1.0),
        #[serde(default, skip_serializing_if = "is_default")] to: Option<Location> = None
    }
    /// Takes an object's tasks off the board. A blueprint is removed with them.
    Withdraw "Withdraw an object's tasks" { object: One<Actor>; }
    Weigh "Set an object's weight" { object: One<Actor>; weight: Real = Real::new(9.0) }
    Alert "Raise or end an alert" { object: One<Actor>; on: bool = true }
    Forbid "Forbid or allow" { object: One<Actor>; on: bool = true }
    Prefer "Set a preference" {
        unit: One<Actor>, task: One<TaskType>;
        preference: Real = Real::ONE
    }
    /// A direct order to do a task.
    DoNow "Order a task done now" {
        unit: One<Actor>, task: One<TaskType>, object: One<Actor>;
        #[serde(default, skip_serializing_if = "is_default")] way: Way = Way::Issue
    }
    SetWall "Raise or remove a wall" { ; at: Location = Location::new(1.0, 1.0), wall: bool = true }
}

impl<R: Refs<Arguments: Default>> InputOf<R> {
    /// Returns an order with no issuer and no arguments.
    pub fn order(
        way: Way,
        unit: R::Actor,
        also: Vec<R::Actor>,
        command: R::Command,
        target: R::Target,
        only_best: bool,
    ) -> Self {
        let (issuer, arguments) = Default::default();
        let sequential = false;
        macro_rules! order {
            ($way:ident) => {
                Self::$way { unit, also, command, target, issuer, arguments, only_best, sequential }
            };
        }
        match way {
            Way::Issue => order!(Issue),
            Way::Append => order!(Append),
            Way::InsertFront => order!(InsertFront),
        }
    }
}

impl ScriptStep {
    /// Returns the command, the target and the arguments of a step that gives an order.
    pub fn order_mut(&mut self) -> Option<(&mut CommandId, &mut Option<Expr>, &mut Table<Expr>)> {
        match self {
            Self::Issue { command, target, arguments, .. }
            | Self::Append { command, target, arguments, .. }
            | Self::InsertFront { command, target, arguments, .. } => {
                Some((command, target, arguments))
            }
            _ => None,
        }
    }
}
