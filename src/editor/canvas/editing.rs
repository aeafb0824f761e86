//! Edits the structure of either kind of tree, and keeps its layout in step.

use std::collections::HashSet;
use std::sync::Arc;

use adjutant_core::model::{Layout, NodeKey, NodePath, TreeOf, limits};
use egui::{Pos2, Vec2, vec2};

use super::auto_layout::{to_canvas, to_stored};
use super::diagram::Diagram;
use super::rules::{self, NODE_GONE, ONE_ROOT, attach_error};
use super::{CanvasNode, cards};

/// An edit gives the keys of the nodes to select afterwards, or the reason for refusing it.
pub type EditResult = Result<Vec<NodeKey>, &'static str>;

/// A pasted or unwired node is offset by this much, so that the change can be seen.
const NUDGE_OFFSET: f32 = 24.0;
/// How far nodes move down to make room for a new parent.
const GROUP_OFFSET_Y: f32 = 120.0;

pub struct TreeEditor<'a, N> {
    tree: &'a mut TreeOf<N>,
    layout: &'a mut Layout,
    /// This shows the tree as it was drawn before the change.
    diagram: &'a Diagram,
}

/// Removes the layout entries of nodes that no longer exist.
pub fn prune_layout<N: CanvasNode>(layout: &mut Layout, tree: &TreeOf<N>) {
    let nodes = tree.nodes();
    let keys: HashSet<NodeKey> = nodes.iter().map(|(_, node)| node.key()).collect();
    let parents = nodes.iter().filter(|(_, node)| !node.children().is_empty());
    let parents: HashSet<NodeKey> = parents.map(|(_, node)| node.key()).collect();
    layout.nodes.retain(|key, _| keys.contains(key));
    layout.collapsed.retain(|key| parents.contains(key));
}

impl<'a, N: CanvasNode> TreeEditor<'a, N> {
    pub fn new(tree: &'a mut TreeOf<N>, layout: &'a mut Layout, diagram: &'a Diagram) -> Self {
        Self { tree, layout, diagram }
    }

    /// Stores every node's position, so that automatic layout no longer moves it.
    pub fn pin_all(&mut self) {
        for card in &self.diagram.cards {
            let stored = to_stored(card.rect.min);
            self.layout.nodes.entry(card.key.clone()).or_insert(stored);
        }
    }

    /// Pins all nodes if the tree is arranged by hand. Otherwise they are laid out after each edit.
    fn pin_if_manual(&mut self, is_placing: bool) {
        if is_placing || self.layout.nodes.contains_key(&self.tree.root.key()) {
            self.pin_all();
        }
    }

    fn top_left(&self, key: &NodeKey) -> Option<Pos2> {
        let drawn = || Some(self.diagram.cards[self.diagram.card_with_key(key)?].rect.min);
        self.layout.nodes.get(key).copied().map(to_canvas).or_else(drawn)
    }

    fn nudge(&mut self, keys: impl IntoIterator<Item = NodeKey>, by: Vec2) {
        for key in keys {
            if let Some(at) = self.layout.nodes.get_mut(&key) {
                *at = to_stored(to_canvas(*at) + by);
            }
        }
    }

    fn branch_keys(&self, top: &NodePath) -> Vec<NodeKey> {
        self.tree.node(top).into_iter().flat_map(N::subtree).map(N::key).collect()
    }

    fn children_mut(&mut self, parent: &NodePath) -> Result<&mut Vec<Arc<N>>, &'static str> {
        self.tree.node_mut(parent).map(N::children_mut).ok_or(NODE_GONE)
    }

    /// Inserts branches under `parent`, at the index that the first one's x position implies.
    fn attach(&mut self, parent: Option<&NodePath>, tops: Vec<Arc<N>>) -> EditResult {
        let keys: Vec<NodeKey> = tops.iter().map(|top| top.key()).collect();
        let height = tops.iter().map(|top| top.height()).max().unwrap_or(0);
        let Some(parent) = parent else {
            self.tree.loose.extend(tops);
            return if height > limits::DEPTH { Err(rules::TOO_DEEP) } else { Ok(keys) };
        };
        attach_error(self.tree, parent, tops.len(), height).map_or(Ok(()), Err)?;
        let own = keys.first().and_then(|key| self.top_left(key));
        let is_left = |sibling: &&Arc<N>| {
            own.zip(self.top_left(&sibling.key())).is_none_or(|(own, other)| other.x <= own.x)
        };
        let position =
            self.tree.node(parent).ok_or(NODE_GONE)?.children().iter().take_while(is_left).count();
        self.children_mut(parent)?.splice(position..position, tops);
        Ok(keys)
    }

    pub fn add(&mut self, parent: Option<NodePath>, node: N, at: Option<Pos2>) -> EditResult {
        // If the parent is full, use its nearest ancestor that has room.
        let parent = parent.map(|parent| {
            let has_room = |path: &NodePath| attach_error(self.tree, path, 1, 1).is_none();
            let found = [parent.clone()].into_iter().chain(parent.ancestors()).find(has_room);
            found.unwrap_or(parent)
        });
        self.paste(parent, vec![Arc::new(node)], &Layout::default(), at)
    }

    /// Adds a sibling of `before`, or a child if that has no parent.
    pub fn add_after(&mut self, before: &NodePath, node: N, at: Option<Pos2>) -> EditResult {
        let Some((parent, position)) = before.parent() else {
            return self.add(Some(before.clone()), node, at);
        };
        let added = self.add(Some(parent.clone()), node, at)?;
        // In a tree that is arranged by hand, the position already decided the index.
        if !self.layout.nodes.contains_key(&self.tree.root.key()) {
            let later = self.children_mut(&parent)?.get_mut(position + 1..);
            later.filter(|it| !it.is_empty()).ok_or(NODE_GONE)?.rotate_right(1);
        }
        Ok(added)
    }

    /// Pastes branches. The first one's top center goes to `at`, and the rest keep their offsets.
    pub fn paste(
        &mut self,
        parent: Option<NodePath>,
        mut tops: Vec<Arc<N>>,
        copied: &Layout,
        at: Option<Pos2>,
    ) -> EditResult {
        let count = tops.iter().map(|top| top.subtree().count()).sum();
        rules::too_many_nodes(self.tree, count).map_or(Ok(()), Err)?;
        self.pin_if_manual(at.is_some());
        let first = tops.first().ok_or("There are no nodes to paste")?.key();
        let anchor = copied.nodes.get(&first).copied().map_or(Pos2::ZERO, to_canvas);
        let renamed = N::assign_unique_keys(&mut tops, self.tree);
        for (old, new) in &renamed {
            self.layout.nodes.remove(new);
            self.layout.collapsed.remove(new);
            self.layout.collapsed.extend(copied.collapsed.contains(old).then(|| new.clone()));
        }
        if let Some(at) = at {
            let mut corner = at - vec2(cards::width::<N>() / 2.0, 0.0);
            // Pasting twice at one spot must not hide the first copy.
            for _ in 0..limits::DEPTH {
                if self.layout.nodes.values().any(|&taken| taken == to_stored(corner)) {
                    corner += Vec2::splat(NUDGE_OFFSET);
                }
            }
            for (old, new) in &renamed {
                if let Some(&stored) = copied.nodes.get(old) {
                    let moved = to_canvas(stored) + (corner - anchor);
                    self.layout.nodes.insert(new.clone(), to_stored(moved));
                }
            }
            self.layout.nodes.insert(tops[0].key(), to_stored(corner));
        }
        self.attach(parent.as_ref(), tops)
    }

    fn non_root_branches(nodes: &[NodePath]) -> Result<Vec<NodePath>, &'static str> {
        let others: Vec<NodePath> = nodes.iter().filter(|node| !node.is_root()).cloned().collect();
        if others.is_empty() { Err(ONE_ROOT) } else { Ok(rules::branch_roots(&others)) }
    }

    pub fn delete(&mut self, nodes: &[NodePath]) -> EditResult {
        self.pin_if_manual(false);
        let mut gone: HashSet<NodeKey> = HashSet::new();
        // Last first, so that removing one moves none of the others.
        for top in Self::non_root_branches(nodes)?.iter().rev() {
            gone.extend(self.branch_keys(top));
            self.tree.detach(top);
        }
        for (_, node) in self.tree.nodes() {
            gone.remove(&node.key());
        }
        self.tree.edit_nodes(|node| node.refers_to(&gone), |node| node.remove_references_to(&gone));
        prune_layout(self.layout, self.tree);
        Ok(Vec::new())
    }

    /// Duplicates branches. A copy becomes the last sibling, or a loose node if the parent is full.
    pub fn duplicate(&mut self, nodes: &[NodePath]) -> EditResult {
        let tops = Self::non_root_branches(nodes)?;
        let copies = tops.iter().map(|top| self.tree.node(top).cloned().map(Arc::new));
        let mut copies: Vec<Arc<N>> = copies.collect::<Option<_>>().ok_or(NODE_GONE)?;
        let count = copies.iter().map(|copy| copy.subtree().count()).sum();
        rules::too_many_nodes(self.tree, count).map_or(Ok(()), Err)?;
        self.pin_if_manual(false);
        prune_layout(self.layout, self.tree);
        for (old, new) in N::assign_unique_keys(&mut copies, self.tree) {
            if self.layout.collapsed.contains(&old) {
                self.layout.collapsed.insert(new);
            }
        }
        let keys = copies.iter().map(|copy| copy.key()).collect();
        for (top, copy) in tops.iter().zip(copies) {
            let parent = top.parent().filter(|(it, _)| attach_error(self.tree, it, 1, 1).is_none());
            match parent.and_then(|(parent, _)| self.tree.node_mut(&parent)) {
                Some(parent) => parent.children_mut().push(copy),
                None => self.tree.loose.push(copy),
            }
        }
        Ok(keys)
    }

    pub fn group(&mut self, nodes: &[NodePath]) -> EditResult {
        let tops = Self::non_root_branches(nodes)?;
        let parent_of = |top: &NodePath| top.parent().map(|(parent, _)| parent);
        let (parent, position) = tops[0].parent().ok_or("Wire the nodes in first")?;
        if tops.iter().any(|top| parent_of(top).as_ref() != Some(&parent)) {
            return Err("Only nodes that have the same parent can be grouped");
        }
        rules::too_many_nodes(self.tree, 1).map_or(Ok(()), Err)?;
        self.pin_if_manual(false);
        let mut group = [Arc::new(N::new_group())];
        N::assign_unique_keys(&mut group, self.tree);
        let [mut group] = group;
        let first = self.tree.node(&tops[0]).ok_or(NODE_GONE)?.key();
        if let Some(&stored) = self.layout.nodes.get(&first) {
            let keys: Vec<NodeKey> = tops.iter().flat_map(|top| self.branch_keys(top)).collect();
            self.nudge(keys, Vec2::Y * GROUP_OFFSET_Y);
            self.layout.nodes.insert(group.key(), stored);
        }
        // Last first, so that removing one moves none of the others.
        for top in tops.iter().rev() {
            let child = self.tree.detach(top).ok_or(NODE_GONE)?;
            Arc::make_mut(&mut group).children_mut().insert(0, child);
        }
        attach_error(self.tree, &parent, 1, group.height()).map_or(Ok(()), Err)?;
        let key = group.key();
        self.children_mut(&parent)?.insert(position, group);
        Ok(vec![key])
    }

    pub fn reparent(&mut self, node: &NodePath, parent: Option<&NodePath>) -> EditResult {
        let Some(parent) = parent else {
            self.pin_all();
            self.nudge(self.branch_keys(node), Vec2::Y * NUDGE_OFFSET);
            let detached = self.tree.detach(node).ok_or(ONE_ROOT)?;
            return self.attach(None, vec![detached]);
        };
        rules::reparent_errors(self.tree, node)(parent).map_or(Ok(()), Err)?;
        self.pin_if_manual(false);
        let parent_key = self.tree.node(parent).ok_or(NODE_GONE)?.key();
        let moved = if node.is_root() {
            // The loose node that the root now hangs under becomes the root.
            let top = parent.ancestors().last().unwrap_or_else(|| parent.clone());
            let new_root = self.tree.detach(&top).ok_or(NODE_GONE)?;
            if new_root.is_disabled() {
                return Err("A disabled node cannot be the root");
            }
            std::mem::replace(&mut self.tree.root, new_root)
        } else {
            self.tree.detach(node).ok_or(NODE_GONE)?
        };
        let parent = self.tree.find(&parent_key).ok_or(NODE_GONE)?;
        self.attach(Some(&parent), vec![moved])
    }

    pub fn swap(&mut self, first: &NodePath, second: &NodePath) -> Result<(), &'static str> {
        self.pin_if_manual(false);
        let ((parent, a), (_, b)) = first.parent().zip(second.parent()).ok_or(NODE_GONE)?;
        let left = |path: &NodePath| Some(self.top_left(&self.tree.node(path)?.key())?.x);
        let apart = left(second).zip(left(first)).map_or(0.0, |(to, from)| to - from);
        self.nudge(self.branch_keys(first), Vec2::X * apart);
        self.nudge(self.branch_keys(second), Vec2::X * -apart);
        let siblings = self.tree.node_mut(&parent).map(N::children_mut);
        siblings.filter(|siblings| a.max(b) < siblings.len()).ok_or(NODE_GONE)?.swap(a, b);
        Ok(())
    }

    /// Moves nodes, with those that they hide, and reorders siblings from left to right.
    pub fn move_nodes(&mut self, nodes: &[NodePath], by: Vec2) {
        self.pin_all();
        let mut moved: HashSet<NodeKey> = self.tree.keys_at(nodes).into_iter().collect();
        for card in nodes.iter().filter_map(|node| self.diagram.card_at_path(node)) {
            if self.diagram.cards[card].is_collapsed {
                moved.extend(self.branch_keys(&self.diagram.cards[card].path));
            }
        }
        self.nudge(moved, by);
        let mut parents: Vec<NodePath> =
            nodes.iter().filter_map(|it| Some(it.parent()?.0)).collect();
        parents.sort();
        parents.dedup();
        let left = |node: &Arc<N>| self.layout.nodes.get(&node.key()).map_or(0.0, |(x, _)| x.get());
        // Go deepest first, since reordering a node's children changes the paths under it.
        for parent in parents.iter().rev() {
            if let Some(parent) = self.tree.node_mut(parent) {
                parent.children_mut().sort_by(|a, b| left(a).total_cmp(&left(b)));
            }
        }
    }

    pub fn disable(&mut self, nodes: &[NodePath], is_disabled: bool) {
        for path in nodes.iter().filter(|path| !(is_disabled && path.is_root())) {
            if let Some(node) = self.tree.node_mut(path) {
                node.set_disabled(is_disabled);
            }
        }
    }

    /// Collapses or expands nodes, and returns those of them that are still shown.
    pub fn collapse(&mut self, nodes: &[NodePath], is_collapsed: bool) -> Vec<NodeKey> {
        self.pin_if_manual(false);
        for key in self.tree.keys_at(nodes) {
            if is_collapsed {
                self.layout.collapsed.insert(key);
            } else {
                self.layout.collapsed.remove(&key);
            }
        }
        prune_layout(self.layout, self.tree);
        self.tree.keys_at(&rules::branch_roots(nodes))
    }
}
