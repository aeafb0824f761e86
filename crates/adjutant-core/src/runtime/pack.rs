//! Compiled content, ready to run.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::compile::CompileCache;
use super::index::{ActionIndex, EntryIndex, Registry};
use super::program::{CommandDef, DeclaredDef, KindDef, TagDef, TaskTypeDef, TreeDef, Variable};
use super::{
    AttributeIndex, CommandIndex, Host, KindIndex, TagIndex, TaskTypeIndex, Text, Ticks, TreeIndex,
};
use crate::model::{Content, Footprint, IconState, Policy, Settings, TargetType};

/// What a project exports, compiled: commands, trees, actor kinds and task types.
///
/// Look names up once, and keep the indices.
#[derive(Clone, Debug)]
pub struct Pack {
    #[doc(hidden)]
    pub content: Arc<Content>,
    #[doc(hidden)]
    pub tags: Registry<TagIndex, TagDef>,
    #[doc(hidden)]
    pub attributes: Registry<AttributeIndex, f64>,
    #[doc(hidden)]
    pub entries: Registry<EntryIndex, Variable>,
    #[doc(hidden)]
    pub commands: Registry<CommandIndex, CommandDef>,
    #[doc(hidden)]
    pub trees: Registry<TreeIndex, TreeDef>,
    #[doc(hidden)]
    pub kinds: Registry<KindIndex, KindDef>,
    #[doc(hidden)]
    pub task_types: Registry<TaskTypeIndex, TaskTypeDef>,
    #[doc(hidden)]
    pub actions: Registry<ActionIndex, DeclaredDef>,
    #[doc(hidden)]
    pub cache: CompileCache,
    /// The number of steps that one unit may run in one tick.
    pub(crate) fuel_per_tick: u32,
    /// The command that sends a worker out of a new wall's way.
    #[doc(hidden)]
    pub step_aside: Option<CommandIndex>,
    pub(super) speed: Option<AttributeIndex>,
    pub(super) health: Option<AttributeIndex>,
    pub(super) has_bodies: bool,
    pub(super) has_brains: bool,
    pub(super) most_attribute_rules: usize,
    pub(super) has_senses: bool,
    pub(super) has_autocast: bool,
    /// The tag of the event for each change of the senses.
    pub(super) sense_tags: [Option<TagIndex>; 4],
    /// How far the furthest tile of any footprint is from its actor's position.
    pub(crate) longest_footprint: f64,
}

impl Pack {
    /// Returns the command with this id.
    pub fn command(&self, id: &str) -> Option<CommandIndex> {
        self.commands.find(id)
    }

    /// Returns the actor kind with this id.
    pub fn kind(&self, id: &str) -> Option<KindIndex> {
        self.kinds.find(id)
    }

    /// Returns the task type with this id.
    pub fn task_type(&self, id: &str) -> Option<TaskTypeIndex> {
        self.task_types.find(id)
    }

    /// Returns the attribute with this name.
    pub fn attribute(&self, name: &str) -> Option<AttributeIndex> {
        self.attributes.find(name)
    }

    /// Returns the attribute that the project names for speed, if it declares it.
    pub fn speed_attribute(&self) -> Option<AttributeIndex> {
        self.speed
    }

    /// Returns the attribute that the project names for health, if it declares it.
    pub fn health_attribute(&self) -> Option<AttributeIndex> {
        self.health
    }

    /// Returns the tag with this name, ignoring case.
    pub fn tag(&self, name: &str) -> Option<TagIndex> {
        self.tags.find(&name.to_lowercase())
    }

    /// Returns every command, including templates.
    pub fn commands(&self) -> impl Iterator<Item = CommandIndex> + '_ {
        self.commands.iter().map(|(command, ..)| command)
    }

    /// Returns every actor kind.
    pub fn kinds(&self) -> impl Iterator<Item = KindIndex> + '_ {
        self.kinds.iter().map(|(kind, ..)| kind)
    }

    /// Returns every task type.
    pub fn task_types(&self) -> impl Iterator<Item = TaskTypeIndex> + '_ {
        self.task_types.iter().map(|(task_type, ..)| task_type)
    }

    /// Returns the id of every map.
    pub fn maps(&self) -> impl Iterator<Item = &str> {
        self.content.maps.keys().map(|id| &**id)
    }

    /// Returns an attribute's name.
    pub fn attribute_name(&self, attribute: AttributeIndex) -> &str {
        self.attributes.name(attribute)
    }

    /// Returns a command's id.
    pub fn command_id(&self, command: CommandIndex) -> &str {
        self.commands.name(command)
    }

    /// Returns a tree's id.
    pub fn tree_id(&self, tree: TreeIndex) -> &str {
        self.trees.name(tree)
    }

    /// Returns an actor kind's id.
    pub fn kind_id(&self, kind: KindIndex) -> &str {
        self.kinds.name(kind)
    }

    /// Returns a task type's id.
    pub fn task_type_id(&self, task_type: TaskTypeIndex) -> &str {
        self.task_types.name(task_type)
    }

    /// Returns a tag's name as it was declared.
    pub fn tag_name(&self, tag: TagIndex) -> &str {
        self.tags.get(tag).map_or(self.tags.name(tag), |tag| &tag.spelling)
    }

    /// Returns what is needed to draw a button for the command.
    pub fn command_info(&self, command: CommandIndex) -> Option<CommandInfo<'_>> {
        let def = self.commands.get(command)?;
        Some(CommandInfo {
            id: self.command_id(command),
            name: &def.name,
            description: &def.description,
            hotkey: def.hotkey.as_deref(),
            policy: def.rules.policy,
            target: def.rules.target,
        })
    }

    /// Returns what a host needs to give an actor of this kind a body.
    pub fn kind_info(&self, kind: KindIndex) -> Option<KindInfo<'_>> {
        let def = self.kinds.get(kind)?;
        Some(KindInfo {
            id: self.kind_id(kind),
            name: &def.name,
            is_bodiless: def.is_bodiless,
            radius: def.body.as_ref().map(|&(radius, _)| radius),
            blocks: def.blocks,
            footprint: (def.footprint.0, def.footprint.1),
            stack_limit: def.stack_limit,
        })
    }

    /// Returns a task type's display name.
    pub fn task_type_name(&self, task_type: TaskTypeIndex) -> Option<&Text> {
        Some(&self.task_types.get(task_type)?.name)
    }

    /// Returns the commands on the command card of a kind of unit, in order.
    pub fn card(&self, kind: KindIndex) -> &[CommandIndex] {
        self.kinds.get(kind).map_or(&[], |kind| &kind.card)
    }

    /// Returns the value that an attribute has for an actor of this kind until it is set.
    pub fn default_attribute(&self, kind: Option<KindIndex>, attribute: AttributeIndex) -> f64 {
        let of_kind = kind.and_then(|kind| self.kinds.get(kind)).and_then(|kind| {
            kind.attributes.iter().find(|(held, _)| *held == attribute).map(|(_, value)| value)
        });
        of_kind.or(self.attributes.get(attribute)).copied().unwrap_or(0.0)
    }

    /// Returns the number of ticks in a second.
    pub fn ticks_per_second(&self) -> u32 {
        self.settings().ticks_per_second.clamp(1, crate::model::limits::TICKS_PER_SECOND)
    }

    /// Converts seconds to the nearest number of ticks. A negative time gives zero.
    pub fn ticks(&self, seconds: f64) -> Ticks {
        Ticks((seconds * f64::from(self.ticks_per_second())).round() as u64)
    }

    /// Converts ticks to seconds.
    pub fn seconds(&self, span: Ticks) -> f64 {
        span.0 as f64 / f64::from(self.ticks_per_second())
    }

    /// Returns the ids of the declared actions and conditions that `host` does not implement. Their
    /// stand-ins will run instead.
    pub fn missing_from<'a>(&'a self, host: &dyn Host) -> Vec<&'a str> {
        self.actions.names().filter(|id| !host.implements(id)).collect()
    }

    /// Returns the tiles that an actor of a kind covers.
    pub fn footprint(&self, kind: Option<KindIndex>) -> Footprint {
        kind.and_then(|kind| self.kinds.get(kind)).map_or(Footprint::ONE_TILE, |it| it.footprint)
    }

    #[doc(hidden)]
    pub fn longest_footprint(&self) -> f64 {
        self.longest_footprint
    }

    #[doc(hidden)]
    pub fn will_block(&self, kind: KindIndex) -> bool {
        self.kinds[kind].becomes.iter().any(|&(product, _)| self.kinds[product].blocks)
    }

    #[doc(hidden)]
    pub fn empty() -> Self {
        Self {
            content: Default::default(),
            tags: Default::default(),
            attributes: Default::default(),
            entries: Default::default(),
            commands: Default::default(),
            trees: Default::default(),
            kinds: Default::default(),
            task_types: Default::default(),
            actions: Default::default(),
            cache: Default::default(),
            fuel_per_tick: crate::model::limits::FUEL,
            step_aside: None,
            speed: None,
            health: None,
            has_bodies: false,
            has_brains: false,
            most_attribute_rules: 0,
            has_senses: false,
            has_autocast: false,
            sense_tags: [None; 4],
            longest_footprint: 0.0,
        }
    }

    /// Creates a pack with only names. Content compiled over it gets the same indices again.
    pub(crate) fn with_names(names: &NameTable) -> Self {
        Self {
            tags: Registry::from_names(&names.tags),
            attributes: Registry::from_names(&names.attributes),
            entries: Registry::from_names(&names.entries),
            commands: Registry::from_names(&names.commands),
            trees: Registry::from_names(&names.trees),
            kinds: Registry::from_names(&names.kinds),
            task_types: Registry::from_names(&names.task_types),
            actions: Registry::from_names(&names.actions),
            ..Self::empty()
        }
    }

    pub(crate) fn names(&self) -> NameTable {
        NameTable {
            tags: self.tags.all_names(),
            attributes: self.attributes.all_names(),
            entries: self.entries.all_names(),
            commands: self.commands.all_names(),
            trees: self.trees.all_names(),
            kinds: self.kinds.all_names(),
            task_types: self.task_types.all_names(),
            actions: self.actions.all_names(),
        }
    }

    #[doc(hidden)]
    pub fn settings(&self) -> &Settings {
        &self.content.settings
    }

    /// Returns whether every index of `earlier` means the same in this pack.
    pub(super) fn extends(&self, earlier: &Self) -> bool {
        self.tags.extends(&earlier.tags)
            && self.attributes.extends(&earlier.attributes)
            && self.entries.extends(&earlier.entries)
            && self.commands.extends(&earlier.commands)
            && self.trees.extends(&earlier.trees)
            && self.kinds.extends(&earlier.kinds)
            && self.task_types.extends(&earlier.task_types)
            && self.actions.extends(&earlier.actions)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NameTable {
    tags: Vec<String>,
    attributes: Vec<String>,
    entries: Vec<String>,
    commands: Vec<String>,
    trees: Vec<String>,
    kinds: Vec<String>,
    task_types: Vec<String>,
    actions: Vec<String>,
}

/// An actor kind as a host sees it.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct KindInfo<'a> {
    /// The kind's id, which is its file name without the extension.
    pub id: &'a str,
    /// The kind's display name.
    pub name: &'a Text,
    /// Whether it has no position, like a squad or a director.
    pub is_bodiless: bool,
    /// The radius of its body, in tiles. With `None`, it passes through others.
    pub radius: Option<f64>,
    /// Whether it blocks movement.
    pub blocks: bool,
    /// The width and height of the tiles that it stands on. Its position is the top left one.
    pub footprint: (u16, u16),
    /// The size of a full [`Stack`](super::Stack), if it is an item.
    pub stack_limit: Option<u32>,
}

/// A command as a player sees it.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct CommandInfo<'a> {
    /// The command's id, which is its file name without the extension.
    pub id: &'a str,
    /// The button's name.
    pub name: &'a Text,
    /// The button's tooltip.
    pub description: &'a Text,
    /// The key that picks it, such as `A` or `F1`.
    pub hotkey: Option<&'a str>,
    /// The policy that says whether its orders are instant, cancellable or uncancellable.
    pub policy: Policy,
    /// The type of target that the player must pick.
    pub target: TargetType,
}

impl CommandInfo<'_> {
    /// Returns the path of a PNG icon, relative to the pack's folder.
    pub fn icon_path(&self, state: IconState) -> String {
        icon_path(self.id, state)
    }
}

pub fn icon_path(command: &str, state: IconState) -> String {
    format!("icons/{command}.{}.png", state.field_name())
}
