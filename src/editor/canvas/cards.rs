//! Builds the cards for a tree's nodes, with their text and size but no position.

use std::collections::HashMap;

use adjutant_core::model::{Destination, NodeKey, NodePath, Transition, TreeOf, pluralize};
use adjutant_project::Project;
use adjutant_project::sentence::{self, destination_label};
use egui::{Painter, Pos2, Rect, vec2};

use super::diagram::{Card, CardTransition, HEADER_HEIGHT, WireEnd};
use super::node::{Line, LineKind, plain_line};
use super::{CanvasNode, auto_layout, draw};
use crate::editor::widgets::{self, glyphs};

const MAX_LINES: usize = 6;
const MAX_LABEL_WIDTH: f32 = 220.0;

/// Returns the card width. Behavior nodes have less text than states, and their trees are wider.
pub fn width<N: CanvasNode>() -> f32 {
    if N::HAS_TRANSITIONS { 216.0 } else { 172.0 }
}

/// Whether a tree has more wires between its states than the eye can follow.
pub fn is_busy<N: CanvasNode>(tree: &TreeOf<N>) -> bool {
    const MAX_PLAIN_WIRES: usize = 6;
    tree.root
        .subtree()
        .flat_map(N::transitions)
        .filter(|it| has_wire(it))
        .nth(MAX_PLAIN_WIRES)
        .is_some()
}

fn has_wire(transition: &Transition) -> bool {
    !matches!(transition.to, Destination::Succeed | Destination::Fail)
}

pub fn pill_width(painter: &Painter, text: &str) -> f32 {
    widgets::pill_size(&widgets::layout_line(painter, text, widgets::small_font(), MAX_LABEL_WIDTH))
        .x
}

pub fn build<N: CanvasNode>(
    painter: &Painter,
    project: &Project,
    tree: &TreeOf<N>,
    is_collapsed: &dyn Fn(&NodeKey) -> bool,
) -> Vec<Card> {
    let nodes = tree.nodes_where(|parent, _| !is_collapsed(&parent.key()));
    let by_path: HashMap<&NodePath, usize> =
        nodes.iter().enumerate().map(|(index, (path, _))| (path, index)).collect();
    let is_busy = is_busy(tree);
    let mut cards: Vec<Card> = Vec::with_capacity(nodes.len());
    // A hidden node maps to the collapsed card that hides it.
    let mut by_key: HashMap<NodeKey, usize> = HashMap::new();
    for (index, (path, node)) in nodes.iter().enumerate() {
        let parent = path.parent().and_then(|(parent, _)| by_path.get(&parent).copied());
        let is_collapsed = !node.children().is_empty() && is_collapsed(&node.key());
        let mut lines = node.lines(project);
        if lines.len() > MAX_LINES {
            let hidden = lines.drain(MAX_LINES - 1..).count();
            lines.push(plain_line(glyphs::DOTS_THREE, format!("and {hidden} more")));
        }
        lines.extend(
            node.transitions().iter().filter(|it| is_busy && has_wire(it)).take(MAX_LINES).map(
                |it| {
                    let text = format!(
                        "{}: {}",
                        destination_label(&it.to),
                        sentence::describe_transition(it, project)
                    );
                    Line { glyph: glyphs::ARROW_RIGHT, kind: LineKind::Transition, text }
                },
            ),
        );
        by_key.entry(node.key()).or_insert(index);
        if is_collapsed {
            let hidden: Vec<NodeKey> = node.subtree().skip(1).map(N::key).collect();
            lines.push(plain_line(glyphs::STACK_SIMPLE, pluralize(hidden.len(), "hidden node")));
            for key in hidden {
                by_key.entry(key).or_insert(index);
            }
        }
        if let Some(parent) = parent {
            cards[parent].children.push(index);
        }
        let measured = lines.into_iter().map(|line| {
            let height = draw::line_height(painter, &line.text, width::<N>());
            (line, height)
        });
        let lines: Vec<_> = measured.collect();
        let body: f32 = lines.iter().map(|(_, height)| height).sum();
        let size = vec2(width::<N>(), HEADER_HEIGHT + 10.0 + body);
        cards.push(Card {
            lines,
            parent,
            takes_children: node.max_children() > 0,
            is_disabled: node.is_disabled(),
            is_skipped: parent.is_some_and(|parent| cards[parent].is_skipped)
                || (!path.is_root() && node.is_skipped()),
            is_collapsed,
            rect: Rect::from_min_size(Pos2::ZERO, size),
            ..Card::blank(path.clone(), node.key(), node.title())
        });
    }

    let pill_width = |text: &str| pill_width(painter, text);
    // Going backwards, this holds each parent's nearest later child that is not disabled.
    let mut later: Vec<Option<usize>> = vec![None; cards.len()];
    for (index, (_, node)) in nodes.iter().enumerate().rev() {
        let next = cards[index].parent.and_then(|parent| later[parent]);
        if let Some(parent) = cards[index].parent.filter(|_| !node.is_disabled()) {
            later[parent] = Some(index);
        }
        let transitions = node.transitions().iter().map(|transition| {
            let mut label = sentence::describe_transition(transition, project);
            let target = match &transition.to {
                Destination::State(name) => by_key.get(name).copied(),
                Destination::Next => next,
                Destination::NextSelectable => next.inspect(|_| label += ", or later"),
                Destination::Succeed | Destination::Fail => None,
            };
            let terminal = || WireEnd::Terminal {
                to: transition.to.clone(),
                width: pill_width(destination_label(&transition.to)).max(56.0),
            };
            let max_width = target.map_or(f32::INFINITY, |_| auto_layout::MAX_LABEL_WIDTH);
            let label_width = pill_width(&label).min(max_width);
            let is_skipped = [index].into_iter().chain(target).any(|card| cards[card].is_skipped);
            let to = target.map_or_else(terminal, WireEnd::Card);
            CardTransition { label, label_width, to, is_skipped, change: None }
        });
        cards[index].transitions = transitions.collect();
    }
    cards
}
