//! The edits to the canvas's tree that any panel can request.

use std::sync::Arc;

use adjutant_core::model::{
    Behavior, BehaviorNode, Destination, Expr, Layout, NodePath, Select, State, Table, is_default,
};
use egui::{Pos2, Vec2};
use serde::{Deserialize, Serialize};

pub enum TreeChange {
    /// A node with no parent is unconnected. Otherwise `at` sets its order, or else it comes last.
    Add {
        parent: Option<NodePath>,
        node: NewNode,
        at: Option<Pos2>,
    },
    Paste {
        parent: Option<NodePath>,
        clip: CopiedNodes,
        at: Option<Pos2>,
    },
    Delete(Vec<NodePath>),
    Duplicate(Vec<NodePath>),
    /// Moves siblings under a new node, which takes the position of the first.
    Group(Vec<NodePath>),
    Reparent {
        node: NodePath,
        parent: Option<NodePath>,
    },
    /// Swaps two siblings.
    Swap(NodePath, NodePath),
    /// Moves nodes, then reorders them and their siblings from left to right.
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
    DeleteTransition {
        from: NodePath,
        index: usize,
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

/// Copied branches, with the variables that they use and their positions on the canvas.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum CopiedNodes {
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
