//! Scenarios: a map, actors, a script and expectations.

use serde::{Deserialize, Serialize};

use super::{
    ActorName, CommandId, Expr, KindId, Location, MapId, Real, Table, Tag, TaskTypeId, is_default,
    whole,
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
    /// Only teams that need a kind, tags or attributes: naming one on an actor makes it too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub teams: Vec<PlacedGroup>,
    /// Only squads that need a kind, a leader, tags or attributes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub squads: Vec<PlacedGroup>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub actors: Vec<PlacedActor>,
    /// Steps, each with its time in seconds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub script: Vec<(Real, ScriptStep)>,
    /// What must hold, each at its time in seconds.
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
    /// Only a bodiless actor has none.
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
}

/// A squad or a team. Its members are the actors that name it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlacedGroup {
    pub name: ActorName,
    /// Gives it tag rules and a brain.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: Option<KindId>,
    /// Left out, the first member.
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
}

impl ScriptStep {
    /// The same actor as [`Self::subject`] gives, to change it.
    pub fn subject_mut(&mut self) -> &mut ActorName {
        use ScriptStep::*;
        match self {
            Issue { unit, .. } | Append { unit, .. } | InsertFront { unit, .. } => unit,
            Cancel { unit } | ClearQueue { unit } => unit,
            AddTag { actor, .. } | RemoveTag { actor, .. } | Remove { actor } => actor,
            SetAttribute { actor, .. } | SendEvent { actor, .. } => actor,
            Post { object, .. } => object,
        }
    }

    /// The actor that the step is about, and the field that names it.
    pub fn subject(&self) -> (&'static str, &ActorName) {
        use ScriptStep::*;
        match self {
            Issue { unit, .. } | Append { unit, .. } | InsertFront { unit, .. } => ("unit", unit),
            Cancel { unit } | ClearQueue { unit } => ("unit", unit),
            AddTag { actor, .. } | RemoveTag { actor, .. } | Remove { actor } => ("actor", actor),
            SetAttribute { actor, .. } | SendEvent { actor, .. } => ("actor", actor),
            Post { object, .. } => ("object", object),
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
}
