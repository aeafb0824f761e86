//! The rules for a tree's structure. Each check returns the reason for a refusal, or `None`.

use adjutant_core::model::{NodePath, TreeOf, limits};

use super::CanvasNode;

pub const NODE_GONE: &str = "That node is gone";
pub const ONE_ROOT: &str = "A tree has exactly one root";
pub const TOO_DEEP: &str = "The tree would be deeper than the limit of 64";

/// Returns a function that says why `node` cannot be moved under a given parent.
pub fn reparent_errors<N: CanvasNode>(
    tree: &TreeOf<N>,
    node: &NodePath,
) -> impl Fn(&NodePath) -> Option<&'static str> {
    let height = tree.node(node).map_or(1, N::height);
    move |parent| match node.parent() {
        _ if parent.is_within(node) => {
            Some("A node cannot be a child of itself, or of a node under it")
        }
        Some((old, _)) if old == *parent => None,
        _ => attach_error(tree, parent, 1, height),
    }
}

/// Returns why `parent` cannot take `count` more branches of this height, if it cannot.
pub fn attach_error<N: CanvasNode>(
    tree: &TreeOf<N>,
    parent: &NodePath,
    count: usize,
    height: usize,
) -> Option<&'static str> {
    let Some(node) = tree.node(parent) else { return Some(NODE_GONE) };
    too_many_children(node.max_children(), node.children().len() + count)
        .or((parent.depth() + height > limits::DEPTH).then_some(TOO_DEEP))
}

pub fn too_many_children(max: usize, count: usize) -> Option<&'static str> {
    (count > max).then_some(if max == 0 {
        "A leaf takes no children"
    } else {
        "A decorator takes one child. Put a Sequence under it for more"
    })
}

pub fn too_many_nodes<N: CanvasNode>(tree: &TreeOf<N>, added: usize) -> Option<&'static str> {
    let existing: usize =
        tree.loose.iter().chain([&tree.root]).map(|it| it.subtree().count()).sum();
    (existing + added > limits::TREE_NODES)
        .then_some("The tree would have more than the limit of 20,000 nodes")
}

pub fn transition_error(from: &NodePath, to: &NodePath) -> Option<&'static str> {
    (from.is_under_root() && !to.is_under_root()).then_some(
        "A transition cannot lead to a state that is not wired in. Give it a parent first",
    )
}

/// Returns the nodes that are not descendants of any of the others, in tree order.
pub fn branch_roots(nodes: &[NodePath]) -> Vec<NodePath> {
    let mut tops = nodes.to_vec();
    tops.sort();
    tops.dedup_by(|later, top| later.is_within(top));
    tops
}
