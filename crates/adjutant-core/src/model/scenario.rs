//! Scenarios: a map, actors, a script and expectations.

use serde::{Deserialize, Serialize};

use super::choice::choice;
use super::{
    ActorName, CommandId, Expr, Hauling, KindId, Location, MapId, Real, ScriptStep, SupplyScheme,
    Table, Tag, TaskTypeId, is_default, optional_whole, whole,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    pub map: MapId,
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "whole")]
    pub seed: u64,
    /// The tick of a run with this seed at which the scenario picks up its order of turns.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "whole")]
    pub seed_offset: u32,
    /// How long a headless run lasts.
    pub seconds: Real,
    /// A condition that ends a run before its `seconds` are over.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ends_when: Option<Expr>,
    /// Numbers and conditions that are taken as a run ends, for comparing runs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub measures: Table<Expr>,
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
    /// The direction that it looks in. `None` is to the right.
    #[serde(default, skip_serializing_if = "is_default")]
    pub facing: Option<Location>,
    /// The route of the map that `walk_route` walks, unless it names another.
    #[serde(default, skip_serializing_if = "is_default")]
    pub route: Option<String>,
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
