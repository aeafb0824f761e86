//! What actors of one kind start with.

use serde::{Deserialize, Serialize};

use super::task_type::{is_one, one};
use super::{
    ActionCall, CommandId, Expr, KindId, Material, Real, Table, Tag, TreeId, TreeKind, is_default,
    optional_whole, whole,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ActorKind {
    pub name: String,
    /// The built-in icon that marks it on the sandbox's map.
    #[serde(skip_serializing_if = "is_default")]
    pub icon: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub tags: Vec<Tag>,
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: Table<Real>,
    #[serde(skip_serializing_if = "is_default")]
    pub drifts: Vec<Drift>,
    /// What it does when idle. Without one it takes no orders.
    #[serde(skip_serializing_if = "is_default")]
    pub default_command: Option<CommandId>,
    /// The commands on its command card. Left empty, all that can be given.
    #[serde(skip_serializing_if = "is_default")]
    pub commands: Vec<CommandId>,
    #[serde(skip_serializing_if = "is_default")]
    pub receivers: Vec<TreeKind>,
    #[serde(skip_serializing_if = "is_default")]
    pub brain: Option<TreeId>,
    #[serde(skip_serializing_if = "is_default")]
    pub tag_rules: Vec<TagRule>,
    #[serde(skip_serializing_if = "is_default")]
    pub abilities: Vec<Ability>,
    /// It takes tasks from the board.
    #[serde(skip_serializing_if = "is_default")]
    pub worker: bool,
    /// Nothing can walk through its tile.
    #[serde(skip_serializing_if = "is_default")]
    pub blocks: bool,
    /// It has no place on the map, like a squad or a director.
    #[serde(skip_serializing_if = "is_default")]
    pub bodiless: bool,
    /// It is an item, and one stack holds up to this many.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "optional_whole")]
    pub stack: Option<u32>,
    /// How many items it can carry or store. Left out, any number.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "optional_whole")]
    pub capacity: Option<u32>,
    /// It is storage for items that have any of these tags.
    #[serde(skip_serializing_if = "is_default")]
    pub stores: Vec<Tag>,
    /// It is an unfinished site, which the Build tool places.
    #[serde(skip_serializing_if = "is_default")]
    pub blueprint: bool,
    /// What must be brought to it for a task whose type is supplied.
    #[serde(skip_serializing_if = "is_default")]
    pub materials: Vec<Material>,
    /// What the `transform` action leaves in its place.
    #[serde(skip_serializing_if = "is_default")]
    pub becomes: Vec<Product>,
    #[serde(skip_serializing_if = "is_default")]
    pub notes: String,
}

impl ActorKind {
    /// It takes orders and lists no commands, so its card has them all.
    pub fn has_every_command(&self) -> bool {
        self.commands.is_empty() && self.default_command.is_some()
    }
}

/// An attribute that changes by itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Drift {
    pub attribute: String,
    pub per_second: Real,
    /// It stops here.
    pub until: Real,
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Expr,
}

/// So many actors of a kind, or so many items.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Product {
    pub kind: KindId,
    #[serde(default = "one", skip_serializing_if = "is_one", deserialize_with = "whole")]
    pub count: u32,
}

/// Holds a tag while a condition does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TagRule {
    pub tag: Tag,
    pub when: Expr,
}

/// What `use_ability` does where the host has no abilities of its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ability {
    pub tag: Tag,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cast_seconds: Real,
    /// Attributes that are paid when the cast completes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cost: Table<Real>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cooldown: Option<Cooldown>,
    /// Instant actions, for which `Target` is the ability's target.
    #[serde(default, skip_serializing_if = "is_default")]
    pub effects: Vec<ActionCall>,
}

/// A tag that the caster has for a time after a cast, and that blocks the next one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cooldown {
    pub tag: Tag,
    pub seconds: Real,
}
