//! Changes to a tree's shape and layout.

use std::sync::Arc;

use egui::Pos2;

use super::diagram::CARD_WIDTH;
use super::{CanvasNode, new_transition};
use crate::editor::workspace::Workspace;
use crate::model::{
    BehaviorNode, Destination, Layout, NodeKey, NodePath, Real, State, Tree, TreeOf, either_tree,
    limits,
};

pub enum Change {
    /// A node with no parent is loose. One with a parent takes its turn by `at`, or comes last.
    Add {
        parent: Option<NodePath>,
        node: NewNode,
        at: Option<Pos2>,
    },
    Delete(Vec<NodePath>),
    Duplicate(Vec<NodePath>),
    Reparent {
        node: NodePath,
        parent: Option<NodePath>,
    },
    /// Two siblings change places.
    Swap(NodePath, NodePath),
    /// Every node's corner after a drag. The dragged nodes and their siblings are then
    /// ordered from left to right.
    Place(Vec<(NodeKey, Pos2)>),
    Tidy,
    Transition {
        from: NodePath,
        to: Destination,
    },
    /// A transition to a new state, which becomes the next sibling, or a child of the root.
    TransitionToNew {
        from: NodePath,
        state: State,
    },
}

pub enum NewNode {
    State(State),
    Behavior(BehaviorNode),
}

/// The keys of the nodes to select afterwards, or why the change cannot be made.
type Outcome = Result<Vec<NodeKey>, &'static str>;

const GONE: &str = "That node is gone";

impl Change {
    fn label(&self) -> &'static str {
        match self {
            Self::Add { .. } | Self::TransitionToNew { .. } => "Add node",
            Self::Delete(_) => "Delete nodes",
            Self::Duplicate(_) => "Duplicate nodes",
            Self::Reparent { .. } => "Rewire node",
            Self::Swap(..) => "Reorder nodes",
            Self::Place(_) => "Move nodes",
            Self::Tidy => "Tidy the layout",
            Self::Transition { .. } => "Add transition",
        }
    }
}

/// `corners` tells where the tree's nodes are now.
pub fn apply(
    workspace: &mut Workspace,
    change: Change,
    corners: &dyn Fn(&NodeKey) -> Option<Pos2>,
) {
    let project = workspace.document.project();
    let Some((id, tree)) =
        workspace.focus.tree.as_ref().and_then(|id| project.trees.get_key_value(id))
    else {
        return;
    };
    let (id, mut tree, label) = (id.clone(), Tree::clone(tree), change.label());
    let mut layout =
        project.layouts.get(&id).map_or_else(Layout::default, |layout| Layout::clone(layout));
    let selected = either_tree!(&tree, tree => keys(tree, &workspace.focus.nodes));
    let shows_transition = matches!(change, Change::Transition { .. });
    let is_drag = matches!(change, Change::Place(_));

    let outcome = match (&mut tree, change) {
        (Tree::State(tree), Change::Add { parent, node: NewNode::State(node), at }) => {
            Editing { tree, layout: &mut layout, corners }.add(parent.as_ref(), node, at)
        }
        (Tree::Behavior(tree), Change::Add { parent, node: NewNode::Behavior(node), at }) => {
            Editing { tree, layout: &mut layout, corners }.add(parent.as_ref(), node, at)
        }
        (Tree::State(tree), Change::Transition { from, to }) => add_transition(tree, &from, to),
        (Tree::State(tree), Change::TransitionToNew { from, state }) => {
            let (parent, index) = from
                .parent()
                .map_or((from.clone(), usize::MAX), |(parent, index)| (parent, index + 1));
            // Among nodes that were placed by hand, a new one finds room only at the end.
            let index = if layout.nodes.contains_key(&tree.root.name) { usize::MAX } else { index };
            let state = state.with_free_keys(tree);
            add_transition(tree, &from, Destination::State(state.name.clone()))
                .and_then(|_| insert(tree, &parent, index, state))
        }
        (tree, change) => {
            either_tree!(tree, tree => {
                Editing { tree, layout: &mut layout, corners }.reshape(change, selected)
            })
        }
    };
    let selected = match outcome {
        Ok(selected) => selected,
        Err(why) => return workspace.notify(why),
    };

    let find = |key: &NodeKey| either_tree!(&tree, tree => tree.find(key));
    workspace.focus.select_nodes(selected.iter().filter_map(find));
    if let (Tree::State(tree), [state], true) =
        (&tree, &workspace.focus.nodes[..], shows_transition)
    {
        workspace.focus.transition =
            tree.node(state).and_then(|state| state.transitions.len().checked_sub(1));
    }
    workspace.focus.wants_nodes_in_view = !is_drag;
    workspace.document.edit(label, |project| {
        project.trees.insert(id.clone(), Arc::new(tree));
        if layout.nodes.is_empty() {
            project.layouts.remove(&id)
        } else {
            project.layouts.insert(id, Arc::new(layout))
        };
    });
}

/// Tells, for any parent, why `node` cannot hang from it, if it cannot.
pub fn refusals<N: CanvasNode>(
    tree: &TreeOf<N>,
    node: &NodePath,
) -> impl Fn(&NodePath) -> Option<&'static str> {
    let below = tree.nodes().into_iter().filter(|(path, _)| path.is_within(node));
    let height = below.map(|(path, _)| path.depth() - node.depth() + 1).max().unwrap_or(1);
    move |parent| match node.parent() {
        _ if parent.is_within(node) => {
            Some("A node cannot hang from itself, or from a node under it")
        }
        Some((old, _)) if old == *parent => None,
        _ => no_room(tree, parent, height),
    }
}

fn no_room<N: CanvasNode>(
    tree: &TreeOf<N>,
    parent: &NodePath,
    height: usize,
) -> Option<&'static str> {
    let Some(node) = tree.node(parent) else { return Some(GONE) };
    match node.most_children() {
        0 => Some("A leaf takes no children"),
        most if node.children().len() >= most => {
            Some("A decorator takes one child. Put a Sequence under it for more")
        }
        _ => (parent.depth() + height > limits::DEPTH)
            .then_some("The tree would be deeper than the limit of 64"),
    }
}

fn keys<N: CanvasNode>(tree: &TreeOf<N>, paths: &[NodePath]) -> Vec<NodeKey> {
    paths.iter().filter_map(|path| tree.node(path)).map(N::key).collect()
}

fn insert<N: CanvasNode>(
    tree: &mut TreeOf<N>,
    parent: &NodePath,
    index: usize,
    node: N,
) -> Outcome {
    no_room(tree, parent, 1).map_or(Ok(()), Err)?;
    let (key, siblings) = (node.key(), tree.node_mut(parent).ok_or(GONE)?.children_mut());
    siblings.insert(index.min(siblings.len()), Arc::new(node));
    Ok(vec![key])
}

fn add_transition(tree: &mut TreeOf<State>, from: &NodePath, to: Destination) -> Outcome {
    let state = tree.node_mut(from).ok_or(GONE)?;
    state.transitions.push(new_transition(to));
    Ok(vec![state.name.clone()])
}

struct Editing<'a, N> {
    tree: &'a mut TreeOf<N>,
    layout: &'a mut Layout,
    corners: &'a dyn Fn(&NodeKey) -> Option<Pos2>,
}

impl<N: CanvasNode> Editing<'_, N> {
    fn reshape(&mut self, change: Change, selected: Vec<NodeKey>) -> Outcome {
        match change {
            Change::Delete(nodes) => self.delete(nodes),
            Change::Duplicate(nodes) => self.duplicate(nodes),
            Change::Reparent { node, parent } => self.reparent(&node, parent.as_ref()),
            Change::Swap(first, second) => self.swap(&first, &second).map(|()| selected),
            Change::Place(corners) => {
                self.layout.nodes.clear();
                corners.into_iter().for_each(|(key, corner)| self.pin(key, corner));
                let left = |node: &Arc<N>| {
                    self.layout.nodes.get(&node.key()).map_or(0.0, |(x, _)| x.get())
                };
                for key in &selected {
                    let parent = self.tree.find(key).and_then(|moved| moved.parent());
                    if let Some(parent) = parent.and_then(|(parent, _)| self.tree.node_mut(&parent))
                    {
                        parent.children_mut().sort_by(|a, b| left(a).total_cmp(&left(b)));
                    }
                }
                Ok(selected)
            }
            Change::Tidy => {
                self.layout.nodes.clear();
                Ok(selected)
            }
            Change::Add { .. } | Change::Transition { .. } | Change::TransitionToNew { .. } => {
                Err("That does not fit this kind of tree")
            }
        }
    }

    fn pin(&mut self, key: NodeKey, corner: Pos2) {
        self.layout
            .nodes
            .insert(key, (Real::new(corner.x.round().into()), Real::new(corner.y.round().into())));
    }

    /// In a tree that has never been arranged by hand, wired nodes find their own places.
    fn is_by_hand(&self) -> bool {
        self.layout.nodes.contains_key(&self.tree.root.key())
    }

    /// How many of a parent's children stand left of `x`.
    fn turn_at(&self, parent: &NodePath, x: Option<f32>) -> usize {
        let siblings = self.tree.node(parent).map_or(&[][..], N::children).iter();
        let is_left = |sibling: &&Arc<N>| {
            x.zip((self.corners)(&sibling.key())).is_none_or(|(x, corner)| corner.x < x)
        };
        siblings.take_while(is_left).count()
    }

    fn add(&mut self, parent: Option<&NodePath>, node: N, at: Option<Pos2>) -> Outcome {
        let node = node.with_free_keys(self.tree);
        let corner = at.map(|at| at - egui::vec2(CARD_WIDTH / 2.0, 0.0));
        if let Some(corner) = corner.filter(|_| parent.is_none() || self.is_by_hand()) {
            self.pin(node.key(), corner);
        }
        let Some(parent) = parent else {
            let key = node.key();
            self.tree.loose.push(Arc::new(node));
            return Ok(vec![key]);
        };
        // A node that is full hands the new one to its parent.
        let mut line = std::iter::successors(Some(parent.clone()), |path| Some(path.parent()?.0));
        let parent = &line
            .find(|path| no_room(self.tree, path, 1).is_none())
            .unwrap_or_else(|| parent.clone());
        let index = self.turn_at(parent, corner.map(|corner| corner.x));
        insert(self.tree, parent, index, node)
    }

    /// The topmost of the nodes, last first, so that removing one moves none of the others.
    fn tops(mut nodes: Vec<NodePath>) -> Result<Vec<NodePath>, &'static str> {
        nodes.retain(|node| !node.is_root());
        nodes.sort();
        nodes.dedup_by(|later, top| later.is_within(top));
        nodes.reverse();
        if nodes.is_empty() { Err("A tree has exactly one root") } else { Ok(nodes) }
    }

    fn keys_under(&self, top: &NodePath) -> Vec<NodeKey> {
        self.tree
            .nodes()
            .into_iter()
            .filter(|(path, _)| path.is_within(top))
            .map(|(_, node)| node.key())
            .collect()
    }

    fn delete(&mut self, nodes: Vec<NodePath>) -> Outcome {
        let mut gone = Vec::new();
        for top in Self::tops(nodes)? {
            gone.extend(self.keys_under(&top));
            self.tree.detach(&top);
        }
        gone.retain(|key| self.tree.find(key).is_none());
        self.layout.nodes.retain(|key, _| !gone.contains(key));
        self.tree.edit_nodes(|node| !node.transitions().is_empty(), |node| node.forget(&gone));
        Ok(Vec::new())
    }

    /// A copy becomes the last sibling, or a loose node where there is no room for it.
    fn duplicate(&mut self, nodes: Vec<NodePath>) -> Outcome {
        let mut copies = Vec::new();
        for top in Self::tops(nodes)?.into_iter().rev() {
            let copy = self.tree.node(&top).ok_or(GONE)?.clone();
            let parent = top
                .parent()
                .map(|(parent, _)| parent)
                .filter(|parent| no_room(self.tree, parent, 1).is_none());
            copies.extend(self.add(parent.as_ref(), copy, None)?);
        }
        Ok(copies)
    }

    fn reparent(&mut self, node: &NodePath, parent: Option<&NodePath>) -> Outcome {
        let key = self.tree.node(node).ok_or(GONE)?.key();
        let corner = (self.corners)(&key);
        let Some(parent) = parent else {
            let detached = self.tree.detach(node).ok_or("A tree has exactly one root")?;
            self.tree.loose.push(detached);
            corner
                .into_iter()
                .for_each(|corner| self.pin(key.clone(), corner + egui::vec2(0.0, 24.0)));
            return Ok(vec![key]);
        };
        refusals(self.tree, node)(parent).map_or(Ok(()), Err)?;
        let parent_key = self.tree.node(parent).ok_or(GONE)?.key();
        let is_by_hand = self.is_by_hand();
        let moved = if node.is_root() {
            // The loose node that the root now hangs under becomes the root.
            let top = std::iter::successors(Some(parent.clone()), |path| Some(path.parent()?.0))
                .last()
                .ok_or(GONE)?;
            let new_root = self.tree.detach(&top).ok_or(GONE)?;
            std::mem::replace(&mut self.tree.root, new_root)
        } else {
            self.tree.detach(node).ok_or(GONE)?
        };
        let parent = self.tree.find(&parent_key).ok_or(GONE)?;
        let index = self.turn_at(&parent, corner.map(|corner| corner.x));
        insert(self.tree, &parent, index, Arc::unwrap_or_clone(moved))?;
        if !is_by_hand {
            let wired = self.keys_under(&NodePath::root());
            self.layout.nodes.retain(|key, _| !wired.contains(key));
        }
        Ok(vec![key])
    }

    fn swap(&mut self, first: &NodePath, second: &NodePath) -> Result<(), &'static str> {
        let ((parent, a), (_, b)) = first.parent().zip(second.parent()).ok_or(GONE)?;
        let left = |path: &NodePath| Some((self.corners)(&self.tree.node(path)?.key())?.x);
        let apart = f64::from(left(second).zip(left(first)).map_or(0.0, |(to, from)| to - from));
        for (top, shift) in [(first, apart), (second, -apart)] {
            for key in self.keys_under(top) {
                self.layout.nodes.entry(key).and_modify(|(x, _)| *x = Real::new(x.get() + shift));
            }
        }
        let siblings = self
            .tree
            .node_mut(&parent)
            .map(N::children_mut)
            .filter(|siblings| a.max(b) < siblings.len());
        siblings.ok_or(GONE)?.swap(a, b);
        Ok(())
    }
}
