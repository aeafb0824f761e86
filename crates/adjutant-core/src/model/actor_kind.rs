//! Actor kinds, which define what an actor starts with.

use serde::{Deserialize, Serialize};

use super::task_type::{is_one, one};
use super::{
    ActionCall, CommandId, Expr, Footprint, KindId, Material, Real, Senses, Table, Tag, TreeId,
    TreeKind, is_default, limits, optional_whole, whole,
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
    /// The command that it runs when idle. Without one, it takes no orders.
    #[serde(skip_serializing_if = "is_default")]
    pub default_command: Option<CommandId>,
    /// The commands on its command card. If this is empty, the card has every command.
    #[serde(skip_serializing_if = "is_default")]
    pub commands: Vec<CommandId>,
    /// The commands that a right-click tries, in order.
    #[serde(skip_serializing_if = "is_default")]
    pub smart: Vec<CommandId>,
    /// The most orders that it holds, the current one included.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "optional_whole")]
    pub queue_limit: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub receivers: Vec<TreeKind>,
    #[serde(skip_serializing_if = "is_default")]
    pub brain: Option<TreeId>,
    #[serde(skip_serializing_if = "is_default")]
    pub tag_rules: Vec<TagRule>,
    #[serde(skip_serializing_if = "is_default")]
    pub abilities: Vec<Ability>,
    #[serde(skip_serializing_if = "is_default")]
    pub worker: bool,
    /// Without a body, it passes through others.
    #[serde(skip_serializing_if = "is_default")]
    pub body: Option<BodyShape>,
    #[serde(skip_serializing_if = "is_default")]
    pub senses: Option<Senses>,
    /// Whether it blocks movement through its tiles.
    #[serde(skip_serializing_if = "is_default")]
    pub blocks: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub footprint: Option<Footprint>,
    /// Whether it has no position on the map, like a squad or a director.
    #[serde(skip_serializing_if = "is_default")]
    pub bodiless: bool,
    /// The maximum stack size, if it is an item.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "optional_whole")]
    pub stack: Option<u32>,
    /// How many items it can carry or store. `None` means no limit.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "optional_whole")]
    pub capacity: Option<u32>,
    /// The tags of the items that it stores. An item needs any one of them.
    #[serde(skip_serializing_if = "is_default")]
    pub stores: Vec<Tag>,
    /// Whether it is an unfinished site, which the Build tool places.
    #[serde(skip_serializing_if = "is_default")]
    pub blueprint: bool,
    /// The materials that must be delivered to it, for task types that have `supplied_by`.
    #[serde(skip_serializing_if = "is_default")]
    pub materials: Vec<Material>,
    /// What the `transform` action leaves in its place.
    #[serde(skip_serializing_if = "is_default")]
    pub becomes: Vec<Product>,
    #[serde(skip_serializing_if = "is_default")]
    pub notes: String,
}

impl ActorKind {
    /// Returns the radius of its body, within the limits. A unit that blocks walks like one with a
    /// body, unless a footprint makes it a building.
    pub fn radius(&self) -> Option<f64> {
        let is_walker = self.blocks && self.default_command.is_some();
        let radius = self.body.as_ref().map(|body| body.radius.get());
        let radius = radius.or(is_walker.then_some(BodyShape::DEFAULT_RADIUS))?;
        let (least, most) = limits::BODY_RADIUS.into_inner();
        self.body_rival().is_none().then(|| radius.clamp(least, most))
    }

    /// Returns a field that is set, and that rules out a body.
    pub fn body_rival(&self) -> Option<&'static str> {
        let rivals = [
            ("footprint", self.footprint.is_some()),
            ("bodiless", self.bodiless),
            ("stack", self.stack.is_some()),
        ];
        rivals.into_iter().find_map(|(field, is_set)| is_set.then_some(field))
    }

    /// Returns its footprint, within the limits.
    pub fn valid_footprint(&self) -> Footprint {
        let footprint = self.footprint.filter(|_| !self.bodiless && self.stack.is_none());
        let Footprint(width, height) = footprint.unwrap_or_default();
        Footprint(width.clamp(1, limits::FOOTPRINT_SIDE), height.clamp(1, limits::FOOTPRINT_SIDE))
    }

    /// Returns whether it takes orders and lists no commands, so that its card has them all.
    pub fn has_every_command(&self) -> bool {
        self.commands.is_empty() && self.default_command.is_some()
    }
}

/// A round body, which other bodies cannot pass through.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Body")]
pub struct BodyShape {
    /// In tiles.
    pub radius: Real,
    /// While this does not hold, such as after death, the actor has no body.
    #[serde(skip_serializing_if = "is_default")]
    pub when: Expr,
}

impl BodyShape {
    /// It is also the radius of a unit that `blocks` and has no body.
    pub const DEFAULT_RADIUS: f64 = 0.4;
}

impl Default for BodyShape {
    fn default() -> Self {
        Self { radius: Real::new(Self::DEFAULT_RADIUS), when: Expr::default() }
    }
}

/// An attribute that changes by itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Drift {
    pub attribute: String,
    pub per_second: Real,
    /// The value at which the drift stops.
    pub until: Real,
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Expr,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Product {
    pub kind: KindId,
    #[serde(default = "one", skip_serializing_if = "is_one", deserialize_with = "whole")]
    pub count: u32,
}

/// A rule that gives an actor a tag while a condition is true.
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
