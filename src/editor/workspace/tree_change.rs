//! A change to the tree on the canvas, as any panel can ask for it.

use std::sync::Arc;

use egui::{Pos2, Vec2};
use serde::{Deserialize, Serialize};

use crate::model::{
    Behavior, BehaviorNode, Destination, Expr, Layout, NodePath, Select, State, Table, is_default,
};

pub enum Change {
    /// A node with no parent is loose. One with a parent takes its turn by `at`, or comes last.
    Add {
        parent: Option<NodePath>,
        node: NewNode,
        at: Option<Pos2>,
    },
    Paste {
        parent: Option<NodePath>,
        clip: Clip,
        at: Option<Pos2>,
    },
    Delete(Vec<NodePath>),
    Duplicate(Vec<NodePath>),
    /// Siblings move under a new node, which takes the turn of the first.
    Group(Vec<NodePath>),
    Reparent {
        node: NodePath,
        parent: Option<NodePath>,
    },
    /// Two siblings change places.
    Swap(NodePath, NodePath),
    /// The nodes and their siblings are then ordered from left to right.
    Move(Vec<NodePath>, Vec2),
    Tidy,
    Retype(NodePath, NodeType),
    Disable(Vec<NodePath>, bool),
    Collapse(Vec<NodePath>, bool),
    Extract(NodePath),
    Transition {
        from: NodePath,
        to: Destination,
    },
    /// A transition to a new state, which becomes a sibling, or a child of the root.
    TransitionToNew {
        from: NodePath,
        state: State,
        at: Option<Pos2>,
    },
    /// An `index` past the last comment adds one at `at`.
    WriteComment {
        index: usize,
        at: Pos2,
        text: String,
    },
    MoveComment(usize, Vec2),
    DeleteComment(usize),
}

pub enum NewNode {
    State(State),
    Behavior(BehaviorNode),
}

/// A state's type is how it picks among its children.
pub enum NodeType {
    State(Select),
    Behavior(Box<Behavior>),
}

/// Branches, with the variables that they use and their places on the canvas.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Clip {
    StateNodes {
        nodes: Vec<Arc<State>>,
        #[serde(default, skip_serializing_if = "is_default")]
        variables: Table<Expr>,
        #[serde(default, skip_serializing_if = "is_default")]
        evaluators: Table<Expr>,
        #[serde(default)]
        layout: Layout,
    },
    BehaviorNodes {
        nodes: Vec<Arc<BehaviorNode>>,
        #[serde(default, skip_serializing_if = "is_default")]
        variables: Table<Expr>,
        #[serde(default, skip_serializing_if = "is_default")]
        evaluators: Table<Expr>,
        #[serde(default)]
        layout: Layout,
    },
}
