//! Command definitions, as authored and with inheritance flattened.

use serde::{Deserialize, Serialize};

use super::choice::choice;
use super::{
    ActionCall, Autocast, Choice, CommandId, Cost, Expr, Icons, Need, Refusal, Switch, Table, Tag,
    TagList, TagLists, TreeId, TreeKind, Type, Walk, WalkItem, is_default,
};

/// Declares [`Command`] and [`FlatCommand`] from one list of the fields that are inherited whole.
macro_rules! commands {
    ($($(#[$meta:meta])* $field:ident: $ty:ty = $default:expr,)+) => {
        /// A command as authored. A field that is `None` is inherited.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Command {
            #[serde(skip_serializing_if = "is_default")]
            pub parent: Option<CommandId>,
            /// A template is only for inheriting from, and cannot be given as an order.
            #[serde(skip_serializing_if = "is_default")]
            pub template: bool,
            $(
                $(#[$meta])*
                #[serde(skip_serializing_if = "is_default")]
                pub $field: Option<$ty>,
            )+
            #[serde(skip_serializing_if = "is_default")]
            pub hotkey: Option<String>,
            #[serde(skip_serializing_if = "is_default")]
            pub icons: Icons,
            /// Each list that is set replaces the inherited one.
            #[serde(skip_serializing_if = "is_default")]
            pub requires: TagLists<Option<Vec<Tag>>>,
            /// Tags that are added to the lists in `requires`.
            #[serde(skip_serializing_if = "is_default")]
            pub also_requires: TagLists<Vec<Tag>>,
            /// Whether `needs` replaces the inherited needs instead of adding to them.
            #[serde(skip_serializing_if = "is_default")]
            pub replaces_needs: bool,
            #[serde(skip_serializing_if = "is_default")]
            pub parameters: Table<Expr>,
            #[serde(skip_serializing_if = "is_default")]
            pub notes: String,
        }

        /// A command with all that it inherits filled in.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename = "Command", default, deny_unknown_fields)]
        pub struct FlatCommand {
            pub template: bool,
            $(pub $field: $ty,)+
            pub hotkey: Option<String>,
            /// Icons are not serialized, because a pack stores them as image files.
            #[serde(skip)]
            pub icons: Icons,
            pub requires: TagLists<Vec<Tag>>,
            pub parameters: Table<Expr>,
        }

        impl Walk for Command {
            fn walk(&mut self, visit: &mut dyn FnMut(WalkItem<'_>)) {
                self.parameters.walk(visit);
                $(self.$field.walk(visit);)+
            }
        }

        impl Walk for FlatCommand {
            fn walk(&mut self, visit: &mut dyn FnMut(WalkItem<'_>)) {
                self.parameters.walk(visit);
                $(self.$field.walk(visit);)+
            }
        }

        impl From<&FlatCommand> for Command {
            fn from(flat: &FlatCommand) -> Self {
                let default = FlatCommand::default();
                let mut requires: TagLists<Option<Vec<Tag>>> = TagLists::default();
                for &list in TagList::ALL {
                    let tags = flat.requires.get(list);
                    *requires.get_mut(list) = (!tags.is_empty()).then(|| tags.clone());
                }
                Self {
                    template: flat.template,
                    $($field: (flat.$field != default.$field).then(|| flat.$field.clone()),)+
                    hotkey: flat.hotkey.clone(),
                    icons: flat.icons.clone(),
                    requires,
                    parameters: flat.parameters.clone(),
                    ..Self::default()
                }
            }
        }

        impl Default for FlatCommand {
            fn default() -> Self {
                Self {
                    template: false,
                    $($field: $default,)+
                    hotkey: None,
                    icons: Icons::default(),
                    requires: TagLists::default(),
                    parameters: Table::default(),
                }
            }
        }

        impl Command {
            /// Takes over what its parent sets, and becomes a child of the parent's parent.
            pub fn absorb(&mut self, parent: &Self) {
                let own = self.clone();
                self.parent.clone_from(&parent.parent);
                $(self.$field = own.$field.clone().or_else(|| parent.$field.clone());)+
                self.icons = own.icons.merged_with(&parent.icons);
                self.parameters.clone_from(&parent.parameters);
                self.parameters.extend(own.parameters.iter().map(|(k, v)| (k.clone(), v.clone())));
                self.absorb_requirements(&own, parent);
                if parent.template {
                    self.name = own.name;
                    self.description = own.description;
                }
            }

            /// Takes each field from this command if it is set, and otherwise from `parent`.
            fn merge_fields(&self, parent: &FlatCommand) -> FlatCommand {
                let mut parameters = parent.parameters.clone();
                parameters.extend(self.parameters.iter().map(|(k, v)| (k.clone(), v.clone())));
                FlatCommand {
                    template: self.template,
                    $($field: self.$field.as_ref().unwrap_or(&parent.$field).clone(),)+
                    hotkey: self.hotkey.clone(),
                    icons: self.icons.merged_with(&parent.icons),
                    requires: self.merged_tag_lists(&parent.requires),
                    parameters,
                }
            }

            /// Returns whether the field with this name, from the macro's list, is inherited.
            pub fn inherits(&self, field: &str) -> bool {
                $((field == stringify!($field) && self.$field.is_none()))||+
            }
        }
    };
}

commands! {
    name: String = String::new(),
    description: String = String::new(),
    policy: Policy = Policy::Cancellable,
    target: TargetType = TargetType::NoTarget,
    /// Requirements beyond the tag lists. They are added to the inherited ones.
    needs: Vec<Need> = Vec::new(),
    /// The order fails if a requirement stops holding while it runs.
    watch_requirements: bool = false,
    refuses: Vec<Refusal> = Vec::new(),
    valid_target: Expr = Expr::Always,
    succeeds_when: Expr = Expr::Never,
    fails_when: Expr = Expr::Never,
    /// The order goes on when its target actor is gone.
    outlives_target: bool = false,
    runs: Runs = Runs::Nothing,
    on_start: Vec<ActionCall> = Vec::new(),
    on_end: Vec<ActionCall> = Vec::new(),
    after_failure: AfterFailure = AfterFailure::Continue,
    when_displaced: WhenDisplaced = WhenDisplaced::Restart,
    /// Issuing this instant command clears the queue.
    clears_queue: bool = false,
    when_blocked: WhenBlocked = WhenBlocked::Fail,
    formation: Formation = Formation::Block,
    /// The order is not meant to end by itself.
    endless: bool = false,
    cost: Cost = Cost::default(),
    /// Issuing it appends, as for training a unit.
    always_queues: bool = false,
    switches: Switch = Switch::default(),
    autocast: Autocast = Autocast::default(),
    /// The unit may autocast while this order runs, which then goes on.
    allows_autocast: bool = false,
    /// The kind of building that it puts at its target, for which there must be room.
    places: Expr = Expr::Nobody,
}

impl Command {
    /// Returns this command with all that it inherits from its flattened parent filled in.
    pub fn flatten_onto(&self, parent: &FlatCommand) -> FlatCommand {
        let mut flat = self.merge_fields(parent);
        flat.needs = self.merged_needs(&parent.needs);
        if parent.template {
            flat.name = self.name.clone().unwrap_or_default();
            flat.description = self.description.clone().unwrap_or_default();
        }
        flat
    }

    /// Returns whether it inherits its parent's needs. An empty list clears them, like any field.
    pub fn keeps_needs(&self) -> bool {
        !self.replaces_needs && self.needs.as_ref().is_none_or(|needs| !needs.is_empty())
    }

    fn absorb_requirements(&mut self, own: &Self, parent: &Self) {
        self.needs = match &parent.needs {
            Some(needs) if own.keeps_needs() => Some(own.merged_needs(needs)),
            _ => own.needs.clone(),
        };
        self.replaces_needs |= own.keeps_needs() && !parent.keeps_needs();
        for &list in TagList::ALL.iter().filter(|&&it| own.requires.get(it).is_none()) {
            self.requires.get_mut(list).clone_from(parent.requires.get(list));
            self.also_requires.get_mut(list).splice(..0, parent.also_requires.get(list).clone());
        }
    }

    /// The command's own needs come first, so that their text keys survive a change to the parent.
    fn merged_needs(&self, parent: &[Need]) -> Vec<Need> {
        let own = self.needs.as_deref().unwrap_or_default();
        let is_kept =
            |need: &&Need| self.keeps_needs() && own.iter().all(|it| it.that != need.that);
        own.iter().chain(parent.iter().filter(is_kept)).cloned().collect()
    }

    fn merged_tag_lists(&self, parent: &TagLists<Vec<Tag>>) -> TagLists<Vec<Tag>> {
        let mut lists = TagLists::<Vec<Tag>>::default();
        for &list in TagList::ALL {
            let tags = lists.get_mut(list);
            tags.clone_from(self.requires.get(list).as_ref().unwrap_or(parent.get(list)));
            for tag in self.also_requires.get(list) {
                if tags.iter().all(|held| held.case_folded() != tag.case_folded()) {
                    tags.push(tag.clone());
                }
            }
        }
        lists
    }
}

impl FlatCommand {
    pub fn can_hide(&self) -> bool {
        self.needs.iter().any(|need| need.hides)
    }

    /// Returns what a child inherits. A template's name and description are not for players.
    pub fn into_inherited(self) -> Self {
        if self.template {
            Self { name: String::new(), description: String::new(), ..self }
        } else {
            self
        }
    }
}

/// A valid hotkey is a letter, a digit, or F1 to F12.
pub fn is_hotkey(name: &str) -> bool {
    let is_function_key =
        || matches!(name.strip_prefix(['F', 'f']).map(str::parse), Some(Ok(1..=12_u8)));
    matches!(name.as_bytes(), [key] if key.is_ascii_alphanumeric()) || is_function_key()
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Runs {
    #[default]
    Nothing,
    StateTree(TreeId),
    BehaviorTree(TreeId),
}

impl Runs {
    pub fn new(kind: TreeKind, id: TreeId) -> Self {
        match kind {
            TreeKind::StateTree => Self::StateTree(id),
            TreeKind::BehaviorTree => Self::BehaviorTree(id),
        }
    }

    pub fn tree(&self) -> Option<(TreeKind, &TreeId)> {
        match self {
            Self::Nothing => None,
            Self::StateTree(id) => Some((TreeKind::StateTree, id)),
            Self::BehaviorTree(id) => Some((TreeKind::BehaviorTree, id)),
        }
    }
}

choice! {
    /// How an order interacts with other orders.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    pub enum Policy {
        /// The order takes time, and a new order cancels it.
        Cancellable = "Cancellable",
        /// The order takes time, and new orders wait until it ends.
        Uncancellable = "Uncancellable",
        /// The order finishes at once, and does not interrupt the current order.
        Instant = "Instant",
    }
}

choice! {
    /// The kind of target that a command's orders take.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    pub enum TargetType {
        /// The order needs no target.
        NoTarget = "None",
        /// The order aims at an actor.
        Actor = "Actor",
        /// The order aims at a place on the map.
        Location = "Location",
        /// The order aims along a direction.
        Direction = "Direction",
    }
}

impl TargetType {
    /// Returns the type of the values that it takes.
    #[doc(hidden)]
    pub fn value_type(self) -> Option<Type> {
        match self {
            Self::Actor => Some(Type::Actor),
            Self::Location => Some(Type::Location),
            Self::Direction => Some(Type::Direction),
            Self::NoTarget => None,
        }
    }
}

choice! {
    pub enum AfterFailure {
        /// The unit goes on with its next queued order.
        Continue = "Continue",
        /// The unit drops every queued order.
        ClearQueue = "Clear the queue",
    }
}

choice! {
    pub enum WhenDisplaced {
        /// The order waits at the front of the queue, and later starts again from the beginning.
        Restart = "Restart later",
        /// The order ends as cancelled.
        Drop = "Drop",
    }
}

choice! {
    /// What happens to an order while its unit has a tag that the command forbids.
    pub enum WhenBlocked {
        /// A running order fails if it watches its requirements, and a queued order is dropped.
        Fail = "Fail",
        /// The order keeps its place in the queue, and starts again once the tag is gone.
        Wait = "Wait",
    }
}

choice! {
    /// How a group spreads around a location that it is sent to.
    pub enum Formation {
        /// The units stand in rows, in a block about as wide as it is deep.
        Block = "Block",
        /// The units stand side by side, across their direction of travel.
        Line = "Line",
        /// The units form an arrowhead with its tip on the location.
        Wedge = "Wedge",
        /// The units do not spread out. All aim at the same spot, as for a spell.
        Point = "Same spot",
    }
}
