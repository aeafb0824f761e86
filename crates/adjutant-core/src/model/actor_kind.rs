//! Actor kinds, which define what an actor starts with, as authored and with inheritance flattened.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::task_type::{is_one, one};
use super::{
    ActionCall, CardLayout, CommandId, Expr, Footprint, KindId, Material, Real, Senses, Table, Tag,
    TreeId, TreeKind, is_default, limits, optional_whole, whole,
};

/// Declares [`ActorKind`] and [`FlatKind`] from one list of the fields that are inherited whole.
macro_rules! kinds {
    ($($(#[$meta:meta])* $field:ident: $ty:ty = $read:literal,)+) => {
        /// An actor kind as authored. A field that is `None` is inherited.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct ActorKind {
            #[serde(skip_serializing_if = "is_default")]
            pub parent: Option<KindId>,
            $(
                $(#[$meta])*
                #[serde(skip_serializing_if = "is_default", serialize_with = "write_own")]
                #[serde(deserialize_with = $read)]
                pub $field: Option<$ty>,
            )+
            /// They are inherited one by one.
            #[serde(skip_serializing_if = "is_default")]
            pub attributes: Table<Real>,
            #[serde(skip_serializing_if = "is_default")]
            pub notes: String,
        }

        /// An actor kind with all that it inherits filled in.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(rename = "ActorKind", default, deny_unknown_fields)]
        pub struct FlatKind {
            $(
                $(#[$meta])*
                #[serde(skip_serializing_if = "is_default")]
                pub $field: $ty,
            )+
            #[serde(skip_serializing_if = "is_default")]
            pub attributes: Table<Real>,
        }

        impl ActorKind {
            /// Returns this kind with all that it inherits from its flattened parent filled in.
            pub fn flatten_onto(&self, parent: &FlatKind) -> FlatKind {
                let mut attributes = parent.attributes.clone();
                attributes.extend(self.attributes.iter().map(|(name, &it)| (name.clone(), it)));
                FlatKind {
                    $($field: self.$field.as_ref().unwrap_or(&parent.$field).clone(),)+
                    attributes,
                }
            }

            /// Overrides whatever `edited` changes. A field that is changed to the parent's value
            /// is inherited again.
            pub fn override_with(&mut self, edited: &FlatKind, parent: &FlatKind) {
                $(if edited.$field != *self.$field.as_ref().unwrap_or(&parent.$field) {
                    self.$field = (edited.$field != parent.$field).then(|| edited.$field.clone());
                })+
                self.attributes.retain(|name, _| edited.attributes.contains_key(name));
                for (name, value) in edited.attributes.iter() {
                    if self.attributes.get(name).or(parent.attributes.get(name)) != Some(value) {
                        self.attributes.insert(name.clone(), *value);
                    }
                }
            }

            /// Returns whether the field with this name, from the macro's list, is inherited.
            pub fn inherits(&self, field: &str) -> bool {
                $((field == stringify!($field) && self.$field.is_none()))||+
            }

            /// Inherits the field with this name again.
            pub fn revert(&mut self, field: &str) {
                $(self.$field.take_if(|_| field == stringify!($field));)+
            }
        }
    };
}

kinds! {
    name: String = "read_own",
    /// The built-in icon that marks it on the sandbox's map.
    icon: Option<String> = "read_own",
    tags: Vec<Tag> = "read_own",
    drifts: Vec<Drift> = "read_own",
    /// The formula of each attribute that follows from other things.
    attribute_rules: Table<Expr> = "read_own",
    /// The command that it runs when idle. Without one, it takes no orders.
    default_command: Option<CommandId> = "read_own",
    /// The commands on its command card. If this is empty, the card has every command.
    commands: Vec<CommandId> = "read_own",
    card: CardLayout = "read_own",
    /// The commands that a right-click tries, in order.
    smart: Vec<CommandId> = "read_own",
    /// The most orders that it holds, the current one included.
    queue_limit: Option<u32> = "read_own_count",
    receivers: Vec<TreeKind> = "read_own",
    brain: Option<TreeId> = "read_own",
    tag_rules: Vec<TagRule> = "read_own",
    abilities: Vec<Ability> = "read_own",
    worker: bool = "read_own",
    /// Without a body, it passes through others.
    body: Option<BodyShape> = "read_own",
    senses: Option<Senses> = "read_own",
    /// Whether it blocks movement through its tiles.
    blocks: bool = "read_own",
    footprint: Option<Footprint> = "read_own",
    /// Whether it has no position on the map, like a squad or a director.
    bodiless: bool = "read_own",
    /// The maximum stack size, if it is an item.
    stack: Option<u32> = "read_own_count",
    /// How many items it can carry or store. `None` means no limit.
    capacity: Option<u32> = "read_own_count",
    /// The tags of the items that it stores. An item needs any one of them.
    stores: Vec<Tag> = "read_own",
    /// Whether it is an unfinished site, which the Build tool places.
    blueprint: bool = "read_own",
    /// The materials that must be delivered to it, for task types that have `supplied_by`.
    materials: Vec<Material> = "read_own",
    /// What the `transform` action leaves in its place.
    becomes: Vec<Product> = "read_own",
}

/// A field that is written is the kind's own, so `brain: None` takes away an inherited brain.
fn read_own<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

fn read_own_count<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Option<u32>>, D::Error> {
    optional_whole(from).map(Some)
}

fn write_own<S: Serializer, T: Serialize>(own: &Option<T>, to: S) -> Result<S::Ok, S::Error> {
    match own {
        Some(value) => value.serialize(to),
        None => to.serialize_none(),
    }
}

impl From<FlatKind> for ActorKind {
    fn from(flat: FlatKind) -> Self {
        let mut kind = Self::default();
        kind.override_with(&flat, &FlatKind::default());
        kind
    }
}

impl FlatKind {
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
