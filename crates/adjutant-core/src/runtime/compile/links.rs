//! This module finds cycles of links, and trees that links make too large or too deep.

use std::collections::HashMap;

use crate::model::{
    AssetKind, Content, Node, Place, Problem, TreeId, TreeKind, either_tree, limits,
};

pub fn check(content: &Content) -> Vec<Problem> {
    let mut checker =
        LinkChecker { content, problems: Vec::new(), measured: HashMap::new(), stack: Vec::new() };
    for id in content.trees.keys() {
        checker.measure(id);
    }
    checker.problems
}

/// The size of a tree, including all the trees that it links to.
#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    /// The number of trees in the longest chain of links.
    depth: usize,
}

struct LinkChecker<'a> {
    content: &'a Content,
    problems: Vec<Problem>,
    measured: HashMap<&'a TreeId, Size>,
    stack: Vec<&'a TreeId>,
}

impl<'a> LinkChecker<'a> {
    fn measure(&mut self, id: &'a TreeId) -> Size {
        if let Some(&size) = self.measured.get(id) {
            return size;
        }
        let Some(tree) = self.content.trees.get(id) else { return Size::default() };
        let place = Place::from(AssetKind::Tree.with_id(id));
        let field = if tree.kind() == TreeKind::StateTree { "link" } else { "node" };
        let (nodes, links): (usize, Vec<(Place, &TreeId)>) = either_tree!(&**tree, tree => {
            let nodes = tree.runnable_nodes();
            let links = nodes.iter().filter_map(|&(ref path, node)| {
                Some((place.join(path.steps()).field(field), &node.link()?.tree))
            });
            (nodes.len(), links.collect())
        });

        let mut size = Size { nodes, depth: 1 };
        self.stack.push(id);
        for (place, linked) in links {
            let inner = self.follow(linked, place);
            size.nodes = size.nodes.saturating_add(inner.nodes);
            size.depth = size.depth.max(inner.depth + 1);
        }
        self.stack.pop();

        if size.nodes > limits::TREE_NODES {
            let message = format!(
                "with the trees that it links to, this tree has more than the limit of {} nodes",
                limits::TREE_NODES
            );
            let fix = "remove nodes or links";
            self.problems.push(Problem::error(place.field("root"), message, fix));
        } else if size.depth > limits::LINKS {
            self.report_too_deep(place.field("root"));
        }
        self.measured.insert(id, size);
        size
    }

    fn follow(&mut self, linked: &'a TreeId, place: Place) -> Size {
        if let Some(start) = self.stack.iter().position(|&id| id == linked) {
            let cycle: Vec<&str> =
                self.stack[start..].iter().chain([&linked]).map(|id| &***id).collect();
            let message = format!("these trees link in a cycle: {}", cycle.join(" → "));
            self.problems.push(Problem::error(place, message, "remove one of the links"));
        } else if self.stack.len() >= limits::LINKS {
            self.report_too_deep(place);
        } else {
            return self.measure(linked);
        }
        Size::default()
    }

    fn report_too_deep(&mut self, place: Place) {
        let message = format!("links nest deeper than the limit of {}", limits::LINKS);
        self.problems.push(Problem::error(place, message, "merge some of the linked trees"));
    }
}
