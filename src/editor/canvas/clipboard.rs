//! Copies and pastes nodes as RON text, which works across trees and windows.

use std::sync::Arc;

use adjutant_core::model::{
    Expr, Layout, NodePath, Table, Tree, TreeOf, Type, either_tree, for_each_in_subtrees, limits,
};
use adjutant_project::ron_text;

use super::diagram::Diagram;
use super::usage::VariableUsage;
use super::{CanvasNode, auto_layout, rules};
use crate::editor::workspace::CopiedNodes;

/// This fits the largest tree, and is still quick to parse.
const MAX_BYTES: usize = 16 << 20;
/// A parse error is cut to this length to fit the status bar.
const MAX_REASON_CHARS: usize = 120;

impl CopiedNodes {
    /// Returns the selected nodes and their descendants as RON.
    pub fn serialize_nodes(
        tree: &Tree,
        selected: &[NodePath],
        diagram: &Diagram,
    ) -> Result<String, String> {
        let clip = match tree {
            Tree::State(tree) => {
                let (nodes, [variables, evaluators], layout) =
                    collect_branches(tree, selected, diagram);
                Self::StateNodes { nodes, variables, evaluators, layout }
            }
            Tree::Behavior(tree) => {
                let (nodes, [variables, evaluators], layout) =
                    collect_branches(tree, selected, diagram);
                Self::BehaviorNodes { nodes, variables, evaluators, layout }
            }
        };
        ron_text::to_text("", &clip).map_err(|why| format!("That cannot be copied: {why}"))
    }

    /// Parses what was copied from a canvas, or one node as it is written in a tree's file.
    pub fn parse(text: &str) -> Result<Self, String> {
        Self::try_parse(text).map_err(|why| format!("Nothing was pasted: {why}"))
    }

    fn try_parse(text: &str) -> Result<Self, String> {
        if text.len() > MAX_BYTES {
            return Err("the text is larger than the limit of 16 MiB".to_owned());
        }
        let text = text.trim_start_matches('\u{feff}').trim().trim_end_matches(',');
        let (variables, evaluators, layout) = Default::default();
        let clip = if text.starts_with("StateNodes") || text.starts_with("BehaviorNodes") {
            ron_text::parse(text)
        } else if !text.starts_with('(') {
            return Err("the clipboard holds no nodes".to_owned());
        } else if let Ok(node) = ron_text::parse(text) {
            Ok(Self::BehaviorNodes { nodes: vec![node], variables, evaluators, layout })
        } else {
            let nodes = ron_text::parse(text).map(|node| vec![node]);
            nodes.map(|nodes| Self::StateNodes { nodes, variables, evaluators, layout })
        };
        let mut clip = clip.map_err(|error| {
            let why: String = error.message.chars().take(MAX_REASON_CHARS).collect();
            format!("the text does not read as nodes ({why})")
        })?;
        let depth = match &mut clip {
            Self::StateNodes { nodes, .. } => max_expr_depth(nodes),
            Self::BehaviorNodes { nodes, .. } => max_expr_depth(nodes),
        };
        let (Self::StateNodes { variables, evaluators, .. }
        | Self::BehaviorNodes { variables, evaluators, .. }) = &clip;
        let depth =
            variables.values().chain(evaluators.values()).map(expr_depth).fold(depth, usize::max);
        if depth > limits::DEPTH {
            return Err("a value is nested deeper than the limit of 64".to_owned());
        }
        Ok(clip)
    }

    /// Adds to `tree` the variables that the pasted nodes use and that are not `known`.
    pub fn declare_variables(&mut self, tree: &mut Tree, known: &[(String, Type)]) {
        let (Self::StateNodes { variables, evaluators, .. }
        | Self::BehaviorNodes { variables, evaluators, .. }) = self;
        let is_new = |(name, _): &(String, Expr)| known.iter().all(|(other, _)| other != name);
        either_tree!(tree, tree => {
            for (ours, pasted) in [(&mut tree.variables, variables), (&mut tree.evaluators, evaluators)] {
                for (name, value) in pasted.drain(..).filter(is_new) {
                    ours.entry(name).or_insert(value);
                }
            }
        });
    }
}

fn collect_branches<N: CanvasNode>(
    tree: &TreeOf<N>,
    selected: &[NodePath],
    diagram: &Diagram,
) -> (Vec<Arc<N>>, [Table<Expr>; 2], Layout) {
    let tops = rules::branch_roots(selected);
    let nodes: Vec<Arc<N>> =
        tops.iter().filter_map(|top| tree.node(top).cloned().map(Arc::new)).collect();
    let mut layout = Layout::default();
    let keys = nodes.iter().flat_map(|top| top.subtree()).map(N::key);
    for card in keys.filter_map(|key| diagram.cards.get(diagram.card_with_key(&key)?)) {
        layout.nodes.insert(card.key.clone(), auto_layout::to_stored(card.rect.min));
        layout.collapsed.extend(card.is_collapsed.then(|| card.key.clone()));
    }
    let mut usage = VariableUsage::of_branches(&nodes);
    // A value may read those before it, and evaluators come after variables.
    for (name, value) in tree.variables.iter().chain(tree.evaluators.iter()).rev() {
        if usage.uses(name) {
            usage.record(&mut value.clone());
        }
    }
    let used = [&tree.variables, &tree.evaluators].map(|table| {
        let used = table.iter().filter(|(name, _)| usage.uses(name));
        used.map(|(name, value)| (name.clone(), value.clone())).collect()
    });
    (nodes, used, layout)
}

fn expr_depth(expr: &Expr) -> usize {
    1 + expr.children().into_iter().map(expr_depth).max().unwrap_or(0)
}

fn max_expr_depth<N: CanvasNode>(nodes: &mut [Arc<N>]) -> usize {
    let mut deepest = 0;
    for_each_in_subtrees(nodes, |node| {
        node.for_each_expr(|expr| deepest = deepest.max(expr_depth(expr)))
    });
    deepest
}
