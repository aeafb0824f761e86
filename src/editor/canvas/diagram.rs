//! A tree as cards and wires, worked out once for each version of it.

use std::collections::HashMap;

use egui::{Painter, Rect, vec2};

use super::node::Line;
use super::wires::Wire;
use super::{CanvasNode, destination_word, tidy, wires};
use crate::editor::document::Document;
use crate::editor::{sentence, widgets};
use crate::model::{
    AssetKind, Destination, NodeKey, NodePath, Problem, Source, Tree, TreeId, TreeOf, either_tree,
};

pub const CARD_WIDTH: f32 = 216.0;
/// A behavior node says less than a state, and its tree is wider.
const NARROW_CARD_WIDTH: f32 = 172.0;
pub const HEADER_HEIGHT: f32 = 28.0;
pub const LINE_HEIGHT: f32 = 20.0;
const MOST_LINES: usize = 6;
const WIDEST_LABEL: f32 = 220.0;

pub struct Diagram {
    /// Each before its children.
    pub cards: Vec<Card>,
    pub wires: Vec<Wire>,
    pub has_transitions: bool,
}

pub struct Card {
    pub path: NodePath,
    pub key: NodeKey,
    pub title: String,
    pub lines: Vec<Line>,
    pub exits: Vec<Exit>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub takes_children: bool,
    pub problems: Vec<Problem>,
    pub rect: Rect,
}

/// A transition.
pub struct Exit {
    pub label: String,
    pub label_width: f32,
    pub to: End,
}

pub enum End {
    Card(usize),
    /// The end of the tree, or a state that is not there.
    Terminal {
        to: Destination,
        width: f32,
    },
}

impl Diagram {
    pub fn new(painter: &Painter, document: &Document, id: &TreeId, tree: &Tree) -> Self {
        let mut diagram = either_tree!(tree, tree => Self::of(painter, document, id, tree));
        tidy::arrange(
            &mut diagram.cards,
            document.project().layouts.get(id).map(|layout| &**layout),
        );
        diagram.wires = wires::route(&diagram.cards);
        diagram
    }

    fn of<N: CanvasNode>(
        painter: &Painter,
        document: &Document,
        id: &TreeId,
        tree: &TreeOf<N>,
    ) -> Self {
        let (project, nodes) = (document.project(), tree.nodes());
        let by_path: HashMap<&NodePath, usize> =
            nodes.iter().enumerate().map(|(index, (path, _))| (path, index)).collect();
        let by_key: HashMap<NodeKey, usize> =
            nodes.iter().enumerate().rev().map(|(index, (_, node))| (node.key(), index)).collect();
        let width = |text: &str| {
            widgets::pill_size(&widgets::line(painter, text, widgets::small(), WIDEST_LABEL)).x
        };

        let cards = nodes.iter().map(|(path, node)| {
            let next =
                path.parent().and_then(|(parent, index)| by_path.get(&parent.child(index + 1)));
            let exits = node.transitions().iter().map(|transition| {
                let mut label = sentence::of_transition(transition, project);
                let target = match &transition.to {
                    Destination::State(name) => by_key.get(name),
                    Destination::Next => next,
                    Destination::NextSelectable => next.inspect(|_| label += ", or later"),
                    Destination::Succeed | Destination::Fail => None,
                };
                let terminal = || End::Terminal {
                    to: transition.to.clone(),
                    width: width(destination_word(&transition.to)).max(56.0),
                };
                Exit {
                    label_width: width(&label).min(if target.is_some() {
                        tidy::WIDEST_LABEL
                    } else {
                        f32::INFINITY
                    }),
                    label,
                    to: target.map_or_else(terminal, |&card| End::Card(card)),
                }
            });
            let mut lines = node.lines(project);
            if lines.len() > MOST_LINES {
                let hidden = lines.drain(MOST_LINES - 1..).count();
                lines.push(Line {
                    glyph: widgets::glyphs::DOTS_THREE,
                    kind: super::node::LineKind::Plain,
                    text: format!("and {hidden} more"),
                });
            }
            Card {
                path: path.clone(),
                key: node.key(),
                title: node.title(),
                exits: exits.collect(),
                parent: path.parent().and_then(|(parent, _)| by_path.get(&parent).copied()),
                children: (0..node.children().len())
                    .filter_map(|index| by_path.get(&path.child(index)).copied())
                    .collect(),
                takes_children: node.most_children() > 0,
                problems: Vec::new(),
                rect: Rect::from_min_size(
                    egui::Pos2::ZERO,
                    vec2(
                        if N::HAS_TRANSITIONS { CARD_WIDTH } else { NARROW_CARD_WIDTH },
                        HEADER_HEIGHT + 10.0 + LINE_HEIGHT * lines.len() as f32,
                    ),
                ),
                lines,
            }
        });
        let mut cards: Vec<Card> = cards.collect();
        for problem in document.problems_in(&Source::Asset(AssetKind::Tree.with_id(id))) {
            if let Some(&card) =
                NodePath::from_steps(&problem.place.steps).and_then(|path| by_path.get(&path))
            {
                cards[card].problems.push(problem.clone());
            }
        }
        Self { cards, wires: Vec::new(), has_transitions: N::HAS_TRANSITIONS }
    }

    /// All that is drawn.
    pub fn bounds(&self) -> Rect {
        let parts =
            self.cards.iter().map(|card| card.rect).chain(self.wires.iter().map(Wire::bounds));
        parts.fold(Rect::NOTHING, Rect::union)
    }
}
