//! What state trees and behavior trees have in common.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::choice::choice;
use super::{ActionCall, BehaviorNode, Expr, NodeKey, State, Step, Table, TreeId, is_default};

#[derive(Clone, Debug, PartialEq)]
pub enum Tree {
    State(TreeOf<State>),
    Behavior(TreeOf<BehaviorNode>),
}

/// Runs the same code on a [`Tree`] of either kind.
#[doc(hidden)]
#[macro_export]
macro_rules! either_tree {
    ($tree:expr, $inner:ident => $body:expr) => {
        match $tree {
            $crate::model::Tree::State($inner) => $body,
            $crate::model::Tree::Behavior($inner) => $body,
        }
    };
}
pub use either_tree;

impl Tree {
    pub fn new(kind: TreeKind, name: &str) -> Self {
        match kind {
            TreeKind::StateTree => Self::State(TreeOf::new(State::named(name))),
            TreeKind::BehaviorTree => Self::Behavior(TreeOf::new(BehaviorNode::default())),
        }
    }

    pub fn kind(&self) -> TreeKind {
        match self {
            Self::State(_) => TreeKind::StateTree,
            Self::Behavior(_) => TreeKind::BehaviorTree,
        }
    }

    /// Returns a copy without loose nodes, skipped nodes, or transitions to skipped nodes.
    pub fn runnable(&self) -> Self {
        let mut runnable = self.clone();
        either_tree!(&mut runnable, tree => tree.retain_runnable());
        runnable
    }

    pub fn variables(&self) -> &Table<Expr> {
        either_tree!(self, tree => &tree.variables)
    }
}

choice! {
    /// The two kinds of tree. A unit's receivers are the kinds that it can run.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    pub enum TreeKind {
        /// States that are selected from the root down, and left by transitions.
        StateTree = "State tree",
        /// Sequences, fallbacks and decorators over actions and conditions.
        BehaviorTree = "Behavior tree",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "N: Deserialize<'de>"))]
pub struct TreeOf<N> {
    /// The variables and their initial values. A parameter or argument of the same name overrides.
    #[serde(default, skip_serializing_if = "is_default")]
    pub variables: Table<Expr>,
    /// The variables that survive when the order is displaced.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keep: Vec<String>,
    /// Variables that are evaluated again at the start of each tick.
    #[serde(default, skip_serializing_if = "is_default")]
    pub evaluators: Table<Expr>,
    /// Actions that run for as long as the tree does. Their results end nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub global_actions: Vec<ActionCall>,
    pub root: Arc<N>,
    /// Nodes that are not connected to the root. They are saved, but neither checked nor run.
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    pub loose: Vec<Arc<N>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: String,
}

pub trait Node: Clone + PartialEq {
    fn key(&self) -> NodeKey;
    fn title(&self) -> String;
    fn children(&self) -> &[Arc<Self>];
    fn children_mut(&mut self) -> &mut Vec<Arc<Self>>;
    fn notes(&self) -> &str;
    fn notes_mut(&mut self) -> &mut String;
    fn actions(&self) -> &[ActionCall];
    fn link(&self) -> Option<&Link>;
    fn is_disabled(&self) -> bool;
    fn set_disabled(&mut self, is_disabled: bool);

    /// Returns whether the node and its descendants are left out of running and checking.
    fn is_skipped(&self) -> bool {
        self.is_disabled()
    }

    fn refers_to(&self, _keys: &HashSet<NodeKey>) -> bool {
        false
    }

    fn remove_references_to(&mut self, _keys: &HashSet<NodeKey>) {}

    /// Returns this node and its descendants, in pre-order.
    fn subtree(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.children().iter().rev().map(Arc::as_ref));
            Some(node)
        })
    }

    fn height(&self) -> usize {
        1 + self.children().iter().map(|child| child.height()).max().unwrap_or(0)
    }
}

/// Visits the nodes of some subtrees in pre-order, and copies any that are shared.
pub fn for_each_in_subtrees<N: Node>(tops: &mut [Arc<N>], mut visit: impl FnMut(&mut N)) {
    let mut pending: Vec<_> = tops.iter_mut().rev().collect();
    while let Some(node) = pending.pop() {
        let node = Arc::make_mut(node);
        visit(node);
        pending.extend(node.children_mut().iter_mut().rev());
    }
}

/// Another tree, run with arguments for its variables.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Link {
    pub tree: TreeId,
    #[serde(default, skip_serializing_if = "is_default")]
    pub with: Table<Expr>,
}

/// The path to a node. The first index is 0 for the root, or a loose node's index plus one. The
/// other indices select children.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodePath(Vec<usize>);

impl NodePath {
    pub fn root() -> Self {
        Self(vec![0])
    }

    pub fn loose(index: usize) -> Self {
        Self(vec![index + 1])
    }

    pub fn child(&self, index: usize) -> Self {
        Self([self.0.as_slice(), &[index]].concat())
    }

    /// Returns the parent's path, and the node's index among its siblings.
    pub fn parent(&self) -> Option<(Self, usize)> {
        let (&index, parent) = self.0.split_last()?;
        (!parent.is_empty()).then(|| (Self(parent.to_vec()), index))
    }

    /// Returns the ancestors, nearest first.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> {
        (1..self.0.len()).rev().map(|depth| Self(self.0[..depth].to_vec()))
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }

    pub fn is_root(&self) -> bool {
        self.0 == [0]
    }

    pub fn is_under_root(&self) -> bool {
        self.0[0] == 0
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.0.starts_with(&other.0)
    }

    pub fn steps(&self) -> Vec<Step> {
        let top = match self.0[0] {
            0 => vec![Step::Field("root")],
            index => vec![Step::Field("loose"), Step::Index(index - 1)],
        };
        let below = self.0[1..].iter().flat_map(|&i| [Step::Field("children"), Step::Index(i)]);
        top.into_iter().chain(below).collect()
    }

    /// Returns the innermost node under the root that contains a place in a tree's file.
    pub fn from_steps(steps: &[Step]) -> Option<Self> {
        let mut rest = steps.strip_prefix(&[Step::Field("root")])?;
        let mut path = Self::root();
        while let [Step::Field("children"), Step::Index(index), tail @ ..] = rest {
            path.0.push(*index);
            rest = tail;
        }
        Some(path)
    }
}

impl<N: Node> TreeOf<N> {
    pub fn new(root: N) -> Self {
        Self {
            variables: Table::default(),
            keep: Vec::new(),
            evaluators: Table::default(),
            global_actions: Vec::new(),
            root: Arc::new(root),
            loose: Vec::new(),
            notes: String::new(),
        }
    }

    /// Returns every node in pre-order, with loose ones last.
    pub fn nodes(&self) -> Vec<(NodePath, &N)> {
        self.nodes_where(|_, _| true)
    }

    /// Like [`Self::nodes`], but enters a child only if `descends(parent, child)` is true.
    pub fn nodes_where(&self, descends: impl Fn(&N, &N) -> bool) -> Vec<(NodePath, &N)> {
        let loose = self.loose.iter().enumerate().map(|(i, node)| (NodePath::loose(i), &**node));
        let mut pending: Vec<_> = loose.rev().chain([(NodePath::root(), &*self.root)]).collect();
        let mut nodes = Vec::new();
        while let Some((path, node)) = pending.pop() {
            let children = node.children().iter().enumerate().rev();
            let children = children.filter(|(_, child)| descends(node, child));
            pending.extend(children.map(|(index, child)| (path.child(index), &**child)));
            nodes.push((path, node));
        }
        nodes
    }

    pub fn runnable_nodes(&self) -> Vec<(NodePath, &N)> {
        let mut nodes = self.nodes_where(|_, child| !child.is_skipped());
        nodes.retain(|(path, _)| path.is_under_root());
        nodes
    }

    /// Returns the keys that, under the root, only skipped nodes have.
    pub fn skipped_keys(&self) -> HashSet<NodeKey> {
        if !self.root.subtree().any(N::is_disabled) {
            return HashSet::new();
        }
        let mut keys: HashSet<NodeKey> = self.root.subtree().map(N::key).collect();
        for (_, node) in self.runnable_nodes() {
            keys.remove(&node.key());
        }
        keys
    }

    fn retain_runnable(&mut self) {
        self.loose.clear();
        if self.root.subtree().any(N::is_disabled) {
            let skipped = self.skipped_keys();
            self.for_each_node_mut(|node| {
                node.children_mut().retain(|child| !child.is_skipped());
                node.remove_references_to(&skipped);
            });
        }
    }

    pub fn find(&self, key: &NodeKey) -> Option<NodePath> {
        self.nodes().into_iter().find(|(_, node)| node.key() == *key).map(|(path, _)| path)
    }

    pub fn find_all(&self, keys: &[NodeKey]) -> Vec<NodePath> {
        if keys.is_empty() {
            return Vec::new();
        }
        let paths: HashMap<NodeKey, NodePath> =
            self.nodes().into_iter().rev().map(|(path, node)| (node.key(), path)).collect();
        keys.iter().filter_map(|key| paths.get(key).cloned()).collect()
    }

    pub fn keys_at(&self, paths: &[NodePath]) -> Vec<NodeKey> {
        paths.iter().filter_map(|path| self.node(path)).map(N::key).collect()
    }

    pub fn node(&self, path: &NodePath) -> Option<&N> {
        let top = match path.0[0] {
            0 => &self.root,
            index => self.loose.get(index - 1)?,
        };
        path.0[1..].iter().try_fold(&**top, |node, &i| node.children().get(i).map(Arc::as_ref))
    }

    /// Copies only the nodes along the path, and only if they are shared.
    pub fn node_mut(&mut self, path: &NodePath) -> Option<&mut N> {
        let top = match path.0[0] {
            0 => &mut self.root,
            index => self.loose.get_mut(index - 1)?,
        };
        path.0[1..].iter().try_fold(Arc::make_mut(top), |node, &index| {
            node.children_mut().get_mut(index).map(Arc::make_mut)
        })
    }

    /// Edits the nodes that `filter` accepts, and leaves the rest shared. `edit` must move no node.
    pub fn edit_nodes(&mut self, filter: impl Fn(&N) -> bool, mut edit: impl FnMut(&mut N)) {
        let picked = self.nodes().into_iter().filter(|(_, node)| filter(node));
        for path in picked.map(|(path, _)| path).collect::<Vec<_>>() {
            self.node_mut(&path).into_iter().for_each(&mut edit);
        }
    }

    pub fn for_each_node_mut(&mut self, mut visit: impl FnMut(&mut N)) {
        for_each_in_subtrees(std::slice::from_mut(&mut self.root), &mut visit);
        for_each_in_subtrees(&mut self.loose, visit);
    }

    /// Removes a node and its descendants. The root cannot be removed.
    pub fn detach(&mut self, path: &NodePath) -> Option<Arc<N>> {
        let (siblings, index) = match path.parent() {
            Some((parent, index)) => (self.node_mut(&parent)?.children_mut(), index),
            None => (&mut self.loose, path.0[0].checked_sub(1)?),
        };
        (index < siblings.len()).then(|| siblings.remove(index))
    }
}
