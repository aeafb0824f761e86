//! The nodes of a behavior tree.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{ActionCall, Expr, Link, Node, NodeKey, is_default, whole};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BehaviorNode {
    /// An id that is unique in the tree and survives edits.
    #[serde(deserialize_with = "whole")]
    pub id: u32,
    /// A title that replaces the generated one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// A disabled node and its descendants are saved, but neither checked nor run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub disabled: bool,
    pub node: Behavior,
    #[serde(default, skip_serializing_if = "is_default")]
    pub children: Vec<Arc<BehaviorNode>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: String,
}

/// Numbers are always finite, so `Eq` is sound. It lets `Arc` compare shared subtrees by pointer.
impl Eq for BehaviorNode {}

impl Node for BehaviorNode {
    fn title(&self) -> String {
        match &self.node {
            _ if !self.name.is_empty() => self.name.clone(),
            Behavior::Action(call) => super::id_to_title(&call.action),
            other => other.label().to_owned(),
        }
    }

    fn key(&self) -> NodeKey {
        NodeKey(self.id.to_string())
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
        match &self.node {
            Behavior::Action(call) => std::slice::from_ref(call),
            _ => &[],
        }
    }

    fn is_disabled(&self) -> bool {
        self.disabled
    }

    fn set_disabled(&mut self, is_disabled: bool) {
        self.disabled = is_disabled;
    }

    /// A composite or a decorator is skipped too when all of its children are.
    fn is_skipped(&self) -> bool {
        self.disabled
            || (!self.children.is_empty() && self.children.iter().all(|child| child.is_skipped()))
    }

    fn link(&self) -> Option<&Link> {
        match &self.node {
            Behavior::Subtree(link) => Some(link),
            _ => None,
        }
    }
}

/// What a node does. It is generic so that the runtime can hold the same shape compiled:
/// `E` is a value, `A` an action and `L` a link.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Behavior<E = Expr, A = ActionCall, L = Link> {
    #[default]
    Sequence,
    Fallback,
    ReactiveSequence,
    ReactiveFallback,
    Parallel {
        /// How many children must succeed. `None` means all.
        #[serde(default = "Option::default", skip_serializing_if = "Option::is_none")]
        successes: Option<E>,
        /// How many children must fail for the node to fail. `None` means one.
        #[serde(default = "Option::default", skip_serializing_if = "Option::is_none")]
        failures: Option<E>,
    },
    Invert,
    ForceSuccess,
    ForceFailure,
    Repeat(E),
    RepeatForever,
    Retry(E),
    Timeout(E),
    Delay(E),
    Cooldown(E),
    Uncancellable,
    Condition(E),
    Action(A),
    Subtree(L),
}

impl<E, A, L> Behavior<E, A, L> {
    pub fn allowed_child_count(&self) -> RangeInclusive<usize> {
        match self {
            Self::Sequence | Self::Fallback | Self::Parallel { .. } => 1..=usize::MAX,
            Self::ReactiveSequence | Self::ReactiveFallback => 1..=usize::MAX,
            Self::Condition(_) | Self::Action(_) | Self::Subtree(_) => 0..=0,
            _ => 1..=1,
        }
    }

    pub fn label(&self) -> &'static str {
        self.label_and_help().0
    }

    pub fn help(&self) -> &'static str {
        self.label_and_help().1
    }

    fn label_and_help(&self) -> (&'static str, &'static str) {
        match self {
            Self::Sequence => ("Sequence", "Each child in turn, until one fails"),
            Self::Fallback => ("Fallback", "Each child in turn, until one succeeds"),
            Self::ReactiveSequence => {
                ("Reactive sequence", "From the first child each tick, until one fails")
            }
            Self::ReactiveFallback => {
                ("Reactive fallback", "From the first child each tick, until one succeeds")
            }
            Self::Parallel { .. } => ("Parallel", "All children at once"),
            Self::Invert => ("Invert", "Swaps success and failure"),
            Self::ForceSuccess => ("Force success", "Succeeds either way"),
            Self::ForceFailure => ("Force failure", "Fails either way"),
            Self::Repeat(_) => ("Repeat", "Until so many successes, or one failure"),
            Self::RepeatForever => ("Repeat forever", "Until the child fails"),
            Self::Retry(_) => ("Retry", "Until a success, or so many attempts"),
            Self::Timeout(_) => ("Timeout", "Halts the child and fails when the time is up"),
            Self::Delay(_) => ("Delay", "Waits, then runs the child"),
            Self::Cooldown(_) => ("Cooldown", "Fails for a time after the child has finished"),
            Self::Uncancellable => ("Uncancellable", "New orders wait while the child runs"),
            Self::Condition(_) => ("Condition", "Succeeds if it holds"),
            Self::Action(_) => ("Action", "Runs an action"),
            Self::Subtree(_) => ("Subtree", "Runs another tree"),
        }
    }
}

impl Behavior {
    /// Returns one node of each kind except `Action`, with the values that a new node starts with.
    pub fn starters() -> [Self; 17] {
        [
            Self::Sequence,
            Self::Fallback,
            Self::ReactiveSequence,
            Self::ReactiveFallback,
            Self::Parallel { successes: None, failures: None },
            Self::Invert,
            Self::ForceSuccess,
            Self::ForceFailure,
            Self::Repeat(Expr::number(3.0)),
            Self::RepeatForever,
            Self::Retry(Expr::number(3.0)),
            Self::Timeout(Expr::number(5.0)),
            Self::Delay(Expr::number(1.0)),
            Self::Cooldown(Expr::number(5.0)),
            Self::Uncancellable,
            Self::Condition(Expr::Always),
            Self::Subtree(Link::default()),
        ]
    }
}
