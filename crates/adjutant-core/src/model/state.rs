//! The nodes of a state tree.

use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::choice::choice;
use super::{ActionCall, Expr, Link, Node, NodeKey, Real, Tag, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct State {
    pub name: NodeKey,
    /// A disabled state and its descendants are saved, but neither checked nor run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub disabled: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub enter_when: Expr,
    /// The score, for a parent that selects by utility. `None` means 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub utility: Option<Expr>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub select: Select,
    #[serde(default, skip_serializing_if = "is_default")]
    pub uncancellable: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub actions: Vec<ActionCall>,
    /// A tree that runs like one more lasting action.
    #[serde(default, skip_serializing_if = "is_default")]
    pub link: Option<Link>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub completes: Completes,
    #[serde(default, skip_serializing_if = "is_default")]
    pub children: Vec<Arc<State>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub transitions: Vec<Transition>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: String,
}

/// Numbers are always finite, so `Eq` is sound. It lets `Arc` compare shared subtrees by pointer.
impl Eq for State {}

impl State {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

impl Node for State {
    fn title(&self) -> String {
        self.name.to_string()
    }

    fn key(&self) -> NodeKey {
        self.name.clone()
    }

    fn children(&self) -> &[Arc<Self>] {
        &self.children
    }

    fn children_mut(&mut self) -> &mut Vec<Arc<Self>> {
        &mut self.children
    }

    fn notes(&self) -> &str {
        &self.notes
    }

    fn notes_mut(&mut self) -> &mut String {
        &mut self.notes
    }

    fn actions(&self) -> &[ActionCall] {
        &self.actions
    }

    fn is_disabled(&self) -> bool {
        self.disabled
    }

    fn set_disabled(&mut self, is_disabled: bool) {
        self.disabled = is_disabled;
    }

    fn refers_to(&self, keys: &HashSet<NodeKey>) -> bool {
        self.transitions.iter().any(|transition| transition.leads_into(keys))
    }

    fn remove_references_to(&mut self, keys: &HashSet<NodeKey>) {
        self.transitions.retain(|transition| !transition.leads_into(keys));
    }

    fn link(&self) -> Option<&Link> {
        self.link.as_ref()
    }
}

choice! {
    /// How a state picks among its children.
    pub enum Select {
        /// Try the children from left to right.
        InOrder = "First child that can start",
        /// Try the children in a random order.
        AtRandom = "A child at random",
        /// Try the children from the highest utility down.
        HighestUtility = "Child of highest utility",
        /// Pick a child at random, with a probability in proportion to its utility.
        WeightedByUtility = "A child weighted by utility",
        /// Stop at this state. Only transitions lead to its children.
        Enter = "This state alone",
    }
}

choice! {
    /// How many of a state's actions must finish for it to complete. One failure fails it.
    pub enum Completes {
        /// The first lasting action to finish completes the state. Instant ones do not count.
        Any = "Any action",
        /// Every action must succeed.
        All = "All actions",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Transition {
    pub on: Trigger,
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Expr,
    #[serde(default, skip_serializing_if = "is_default")]
    pub priority: Priority,
    /// The delay in seconds, counted from when the transition's condition first passes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub delay: Real,
    pub to: Destination,
}

impl Transition {
    pub fn leads_into(&self, states: &HashSet<NodeKey>) -> bool {
        matches!(&self.to, Destination::State(name) if states.contains(name))
    }
}

/// When a transition is tried. `T` names an event's tag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Trigger<T = Tag> {
    #[default]
    Completed,
    Succeeded,
    Failed,
    Tick,
    Event(T),
}

impl<T> Trigger<T> {
    pub fn is_completion(&self) -> bool {
        matches!(self, Self::Completed | Self::Succeeded | Self::Failed)
    }
}

/// Where a transition leads. `S` names a state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Destination<S = NodeKey> {
    State(S),
    Next,
    NextSelectable,
    #[default]
    Succeed,
    Fail,
}

choice! {
    /// Which of several tick and event transitions wins.
    pub enum Priority {
        /// The usual priority.
        Normal = "Normal",
        /// Loses to all others.
        Low = "Low",
        /// Wins over normal and low.
        High = "High",
        /// Wins over all others.
        Critical = "Critical",
    }
}

impl Priority {
    pub fn rank(self) -> u8 {
        match self {
            Self::Low => 0,
            Self::Normal => 1,
            Self::High => 2,
            Self::Critical => 3,
        }
    }
}
