//! Scenarios: a map, actors, a script and expectations.

use serde::{Deserialize, Serialize};

use super::choice::choice;
use super::{
    ActorName, CommandId, Expr, Hauling, KindId, Location, MapId, Real, SupplyScheme, Table, Tag,
    TaskTypeId, Way, is_default, optional_whole, whole,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    pub map: MapId,
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "whole")]
    pub seed: u64,
    /// How long a headless run lasts.
    pub seconds: Real,
    /// In place of the project's setting.
    #[serde(default, skip_serializing_if = "is_default")]
    pub supply: Option<SupplyScheme>,
    /// In place of the project's setting.
    #[serde(default, skip_serializing_if = "is_default")]
    pub haul: Option<Hauling>,
    /// Teams that need a kind, tags or attributes. Naming a team on an actor creates it too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub teams: Vec<PlacedGroup>,
    /// Squads that need a kind, a leader, tags or attributes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub squads: Vec<PlacedGroup>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub actors: Vec<PlacedActor>,
    /// The names of actors that are created during the run, for the script to use.
    #[serde(default, skip_serializing_if = "is_default")]
    pub later: Vec<ActorName>,
    /// Steps, each with its time in seconds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub script: Vec<(Real, ScriptStep)>,
    /// Expectations, each with the time in seconds at which it is checked.
    #[serde(default, skip_serializing_if = "is_default")]
    pub expect: Vec<(Real, Expectation)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlacedActor {
    pub name: ActorName,
    pub kind: KindId,
    /// The position. Only a bodiless actor, or a stack inside another actor, has none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Option<Location>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub team: Option<ActorName>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub squad: Option<ActorName>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tags: Vec<Tag>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub attributes: Table<Real>,
    /// A worker's preference for each task type.
    #[serde(default, skip_serializing_if = "is_default")]
    pub preferences: Table<Real>,
    /// The object weight.
    #[serde(default, skip_serializing_if = "is_default")]
    pub weight: Option<Real>,
    /// How many items the stack has. `None` means one.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "optional_whole")]
    pub count: Option<u32>,
    /// The store, site or worker that holds the stack, which then needs no place.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inside: Option<ActorName>,
}

/// A squad or a team. Its members are the actors that name it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlacedGroup {
    pub name: ActorName,
    /// The kind that gives the group its tag rules and its brain.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: Option<KindId>,
    /// The leader. `None` means the first member.
    #[serde(default, skip_serializing_if = "is_default")]
    pub leader: Option<ActorName>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tags: Vec<Tag>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub attributes: Table<Real>,
}

/// Declares [`ScriptStep`], whose three ways to give an order have the same fields.
macro_rules! script_steps {
    (orders { $($way:ident),+ } $($rest:tt)+) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub enum ScriptStep {
            $($way {
                /// A unit, a squad or a team.
                unit: ActorName,
                /// More that get the same order, in one formation.
                #[serde(default, skip_serializing_if = "is_default")]
                also: Vec<ActorName>,
                command: CommandId,
                #[serde(default, skip_serializing_if = "is_default")]
                target: Option<Expr>,
                #[serde(default, skip_serializing_if = "is_default")]
                issuer: Option<ActorName>,
                #[serde(default, skip_serializing_if = "is_default")]
                arguments: Table<Expr>,
                /// Of a group, only the most suitable member gets it.
                #[serde(default, skip_serializing_if = "is_default")]
                only_best: bool,
            },)+
            $($rest)+
        }
    };
}

script_steps! {
    orders { Issue, Append, InsertFront }
    Cancel { unit: ActorName },
    ClearQueue { unit: ActorName },
    /// Places in a queue count from one.
    RemoveQueued {
        unit: ActorName,
        #[serde(deserialize_with = "whole")]
        place: u32,
    },
    MoveQueued {
        unit: ActorName,
        #[serde(deserialize_with = "whole")]
        place: u32,
        #[serde(deserialize_with = "whole")]
        to: u32,
    },
    AddTag {
        actor: ActorName,
        tag: Tag,
        #[serde(default, skip_serializing_if = "is_default")]
        seconds: Option<Real>,
    },
    RemoveTag { actor: ActorName, tag: Tag },
    SetAttribute { actor: ActorName, attribute: String, to: Real },
    SendEvent {
        actor: ActorName,
        event: Tag,
        #[serde(default, skip_serializing_if = "is_default")]
        magnitude: Real,
    },
    Remove { actor: ActorName },
    Post { task: TaskTypeId, object: ActorName },
    /// Posts a task on each object and tile of an area that suits it, as its tool does.
    Designate {
        task: TaskTypeId,
        at: Location,
        /// The opposite corner.
        #[serde(default, skip_serializing_if = "is_default")]
        to: Option<Location>,
    },
    /// Puts a blueprint, or any other object, on each free tile of an area.
    Place {
        kind: KindId,
        at: Location,
        #[serde(default, skip_serializing_if = "is_default")]
        to: Option<Location>,
    },
    /// Takes an object's tasks off the board. A blueprint goes with them.
    Withdraw { object: ActorName },
    Weigh { object: ActorName, weight: Real },
    Alert { object: ActorName, on: bool },
    Forbid { object: ActorName, on: bool },
    Prefer { unit: ActorName, task: TaskTypeId, preference: Real },
    /// A direct order to do a task.
    DoNow {
        unit: ActorName,
        task: TaskTypeId,
        object: ActorName,
        #[serde(default, skip_serializing_if = "is_default")]
        way: Way,
    },
    SetWall { at: Location, wall: bool },
}

/// The actor that a step is about, and the field that names it, by either kind of reference.
macro_rules! subject_of {
    ($step:expr) => {{
        use ScriptStep::*;
        match $step {
            Issue { unit, .. } | Append { unit, .. } | InsertFront { unit, .. } => {
                Some(("unit", unit))
            }
            Cancel { unit } | ClearQueue { unit } => Some(("unit", unit)),
            RemoveQueued { unit, .. } | MoveQueued { unit, .. } => Some(("unit", unit)),
            Prefer { unit, .. } | DoNow { unit, .. } => Some(("unit", unit)),
            AddTag { actor, .. } | RemoveTag { actor, .. } | Remove { actor } => {
                Some(("actor", actor))
            }
            SetAttribute { actor, .. } | SendEvent { actor, .. } => Some(("actor", actor)),
            Post { object, .. } | Withdraw { object } | Weigh { object, .. } => {
                Some(("object", object))
            }
            Alert { object, .. } | Forbid { object, .. } => Some(("object", object)),
            Designate { .. } | Place { .. } | SetWall { .. } => None,
        }
    }};
}

impl ScriptStep {
    /// The actor that the step is about, and the field that names it.
    pub fn subject(&self) -> Option<(&'static str, &ActorName)> {
        subject_of!(self)
    }

    pub fn subject_mut(&mut self) -> Option<(&'static str, &mut ActorName)> {
        subject_of!(self)
    }

    /// A step that gives an order, with no issuer and no arguments.
    pub fn order(
        way: Way,
        unit: ActorName,
        also: Vec<ActorName>,
        command: CommandId,
        target: Option<Expr>,
        only_best: bool,
    ) -> Self {
        let (issuer, arguments) = Default::default();
        match way {
            Way::Issue => Self::Issue { unit, also, command, target, issuer, arguments, only_best },
            Way::Append => {
                Self::Append { unit, also, command, target, issuer, arguments, only_best }
            }
            Way::InsertFront => {
                Self::InsertFront { unit, also, command, target, issuer, arguments, only_best }
            }
        }
    }

    /// The command, the target and the arguments of a step that gives an order.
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

    /// The task type that the step names.
    pub fn task_mut(&mut self) -> Option<&mut TaskTypeId> {
        match self {
            Self::Post { task, .. }
            | Self::Designate { task, .. }
            | Self::Prefer { task, .. }
            | Self::DoNow { task, .. } => Some(task),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Expectation {
    /// An idle unit's `current` is its default command.
    Orders {
        unit: ActorName,
        current: CommandId,
        #[serde(default)]
        queue: Vec<CommandId>,
    },
    Holds(Expr),
    /// The worker holds the claim.
    Working {
        unit: ActorName,
        task: TaskTypeId,
        object: ActorName,
    },
    /// The actor has said these words, by a refusal or otherwise, at any time so far.
    Said {
        actor: ActorName,
        words: String,
    },
    /// The task is in the worker's queue, but cannot be taken for this reason.
    Cannot {
        unit: ActorName,
        task: TaskTypeId,
        object: ActorName,
        because: ObstacleKind,
    },
    Posted {
        task: TaskTypeId,
        #[serde(deserialize_with = "whole")]
        count: u32,
    },
    Completed {
        task: TaskTypeId,
        #[serde(default, skip_serializing_if = "is_default", deserialize_with = "whole")]
        at_least: u32,
        #[serde(default, skip_serializing_if = "is_default", deserialize_with = "optional_whole")]
        at_most: Option<u32>,
    },
}

choice! {
    /// Why a worker cannot take a task, without the details.
    pub enum ObstacleKind {
        /// No path leads to the object.
        Unreachable = "unreachable",
        /// The worker's preference, or one of the task type's factors, is zero.
        Never = "never",
        /// Other workers hold every slot of the task, or have reserved the whole stack.
        Taken = "taken",
        /// The object is forbidden.
        Forbidden = "forbidden",
        /// No usable material can be reached.
        NoMaterial = "no material",
        /// The task's materials have not all been delivered.
        Unsupplied = "unsupplied",
        /// No store that can be reached has room, or the worker can carry nothing.
        NoRoom = "no room",
        /// The wall would shut in a worker or an unfinished site.
        WouldEnclose = "would enclose",
        /// The worker does not have the need.
        NotNeeded = "not needed",
        /// An attempt failed, and the worker is waiting before it tries again.
        BackingOff = "backing off",
        /// The order's requirements do not hold, or its target is not valid.
        Requirements = "requirements",
        /// The worker would refuse the order.
        Refused = "refused",
    }
}
