//! A tree as cards and wires. It is computed once for each revision of the tree, so that a frame
//! only pays for what is in view.

use std::collections::{HashMap, HashSet};

use adjutant_core::model::{
    AssetKind, Destination, NodeKey, NodePath, Problem, Source, Tree, TreeId, either_tree,
};
use adjutant_project::versions::ChangeKind;
use egui::{Painter, Pos2, Rect, Vec2, pos2};

use super::bvh::Bvh;
use super::comments::CommentBox;
use super::marks::{Ghost, TreeChanges};
use super::node::Line;
use super::wires::Wire;
use super::{auto_layout, cards, marks, minimap, wires};
use crate::editor::document::Document;

pub const HEADER_HEIGHT: f32 = 28.0;

pub struct Diagram {
    /// Parents come before their children. A node under a collapsed one has no card.
    pub cards: Vec<Card>,
    pub wires: Vec<Wire>,
    pub comments: Vec<CommentBox>,
    pub ghosts: Vec<Ghost>,
    /// Whether there are so many wires that cards list them, and only those of one card are shown in full.
    pub is_busy: bool,
    pub has_transitions: bool,
    pub minimap_marks: Vec<Rect>,
    by_path: HashMap<NodePath, usize>,
    by_key: HashMap<NodeKey, usize>,
    index: Bvh<Part>,
    /// A drag has moved these parts away from their positions in the index.
    dragged_parts: Vec<Part>,
}

pub struct Card {
    pub path: NodePath,
    pub key: NodeKey,
    pub title: String,
    /// Each line comes with its height.
    pub lines: Vec<(Line, f32)>,
    pub transitions: Vec<CardTransition>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub takes_children: bool,
    pub is_disabled: bool,
    /// The node does not run, because it or a related node is disabled.
    pub is_skipped: bool,
    pub is_collapsed: bool,
    /// These include the problems of the nodes that the card hides.
    pub problems: Vec<Problem>,
    pub change: Option<ChangeKind>,
    pub rect: Rect,
    /// This is the horizontal line from which the card's children hang.
    pub bus: Rect,
}

pub struct CardTransition {
    pub label: String,
    pub label_width: f32,
    pub to: WireEnd,
    pub is_skipped: bool,
    pub change: Option<ChangeKind>,
}

pub enum WireEnd {
    Card(usize),
    /// The wire ends in a pill, because it ends the tree or its target state is missing.
    Terminal {
        to: Destination,
        width: f32,
    },
}

/// One drawn element. The variants are in drawing order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Comment(usize),
    Ghost(usize),
    /// This is a card's bus, with the wire from the card down to it.
    Bus(usize),
    /// This is the wire from the parent's bus to a card.
    ChildWire(usize),
    Wire(usize),
    Card(usize),
}

impl Part {
    pub fn card(self) -> Option<usize> {
        if let Self::Card(card) = self { Some(card) } else { None }
    }
}

impl Card {
    pub fn blank(path: NodePath, key: NodeKey, title: String) -> Self {
        Self {
            path,
            key,
            title,
            lines: Vec::new(),
            transitions: Vec::new(),
            parent: None,
            children: Vec::new(),
            takes_children: false,
            is_disabled: false,
            is_skipped: false,
            is_collapsed: false,
            problems: Vec::new(),
            change: None,
            rect: Rect::ZERO,
            bus: Rect::ZERO,
        }
    }

    pub fn has_children(&self) -> bool {
        self.is_collapsed || !self.children.is_empty()
    }
}

impl Diagram {
    /// `painter` measures text. `auto_expanded` nodes show their children even if collapsed.
    pub fn new(
        painter: &Painter,
        document: &Document,
        (id, tree): (&TreeId, &Tree),
        auto_expanded: &HashSet<NodeKey>,
        changes: Option<TreeChanges<'_>>,
    ) -> Self {
        let project = document.project();
        let layout = project.layouts.get(id).map(|layout| &**layout);
        let is_collapsed = |key: &NodeKey| {
            layout.is_some_and(|it| it.collapsed.contains(key)) && !auto_expanded.contains(key)
        };
        let mut cards =
            either_tree!(tree, tree => cards::build(painter, project, tree, &is_collapsed));
        let count = cards.len();
        changes.iter().for_each(|changes| marks::apply(painter, project, changes, &mut cards));
        auto_layout::arrange(&mut cards, layout);
        let ghosts = marks::take_ghosts(&mut cards, count);
        for card in 0..cards.len() {
            cards[card].bus = wires::bus(&cards, card);
        }
        let comments = layout.iter().flat_map(|layout| &layout.comments);
        let numbered = || cards.iter().enumerate().rev();
        let mut diagram = Self {
            wires: wires::route(&cards),
            comments: comments.map(|comment| CommentBox::new(painter, comment)).collect(),
            ghosts,
            is_busy: either_tree!(tree, tree => cards::is_busy(tree)),
            has_transitions: matches!(tree, Tree::State(_)),
            minimap_marks: Vec::new(),
            by_path: numbered().map(|(index, card)| (card.path.clone(), index)).collect(),
            by_key: numbered().map(|(index, card)| (card.key.clone(), index)).collect(),
            index: Bvh::new(&mut []),
            dragged_parts: Vec::new(),
            cards,
        };
        for problem in document.problems_in(&Source::Asset(AssetKind::Tree.with_id(id))) {
            let Some(path) = NodePath::from_steps(&problem.place.steps) else { continue };
            let mut line = [path.clone()].into_iter().chain(path.ancestors());
            if let Some(card) = line.find_map(|path| diagram.card_at_path(&path)) {
                diagram.cards[card].problems.push(problem.clone());
            }
        }
        let mut rects: Vec<(Rect, Part)> = (diagram.parts())
            .flat_map(|part| diagram.part_rects(part).into_iter().map(move |rect| (rect, part)))
            .collect();
        diagram.index = Bvh::new(&mut rects);
        diagram.minimap_marks = minimap::marks(diagram.bounds(), &diagram.cards);
        diagram
    }

    pub fn bounds(&self) -> Rect {
        self.index.bounds()
    }

    pub fn card_at_path(&self, path: &NodePath) -> Option<usize> {
        self.by_path.get(path).copied()
    }

    pub fn card_with_key(&self, key: &NodeKey) -> Option<usize> {
        self.by_key.get(key).copied()
    }

    /// Returns the parts that touch `area`, in drawing order.
    pub fn parts_in(&self, area: Rect) -> Vec<Part> {
        let touches = |part: &Part| self.part_rects(*part).iter().any(|rect| rect.intersects(area));
        let mut parts: Vec<Part> = self.dragged_parts.iter().copied().filter(touches).collect();
        self.index.search(area, &mut parts);
        parts.sort_unstable();
        parts.dedup();
        parts
    }

    pub fn cards_in(&self, area: Rect) -> impl Iterator<Item = usize> + use<> {
        self.parts_in(area).into_iter().filter_map(Part::card)
    }

    /// Returns the ends of the wire from the parent's bus to a card.
    pub fn child_wire(&self, card: usize) -> Option<[Pos2; 2]> {
        let bus = self.cards[self.cards[card].parent?].bus;
        let end = self.cards[card].rect.center_top();
        Some([pos2(end.x, bus.top()), end])
    }

    /// Moves cards during a drag. Every call during one drag must move the same cards.
    pub fn drag_cards(&mut self, moved: &HashSet<usize>, by: Vec2) {
        if self.dragged_parts.is_empty() {
            self.dragged_parts =
                self.parts().filter(|&part| self.moves_with(part, moved)).collect();
        }
        for &card in moved {
            self.cards[card].rect = self.cards[card].rect.translate(by);
        }
        for &part in &self.dragged_parts {
            match part {
                Part::Bus(card) => self.cards[card].bus = wires::bus(&self.cards, card),
                Part::Wire(wire) => wires::reroute_dragged(&self.cards, &mut self.wires[wire]),
                Part::Comment(_) | Part::Ghost(_) | Part::ChildWire(_) | Part::Card(_) => {}
            }
        }
    }

    fn moves_with(&self, part: Part, moved: &HashSet<usize>) -> bool {
        let is_moved = |card: usize| moved.contains(&card);
        let cards = &self.cards;
        match part {
            Part::Comment(_) | Part::Ghost(_) => false,
            Part::Card(card) => is_moved(card),
            Part::Bus(card) => {
                is_moved(card) || cards[card].children.iter().any(|&it| is_moved(it))
            }
            Part::ChildWire(card) => is_moved(card) || cards[card].parent.is_some_and(is_moved),
            Part::Wire(wire) => {
                let Wire { card, transition, .. } = self.wires[wire];
                let end = &cards[card].transitions[transition].to;
                is_moved(card) || matches!(*end, WireEnd::Card(to) if is_moved(to))
            }
        }
    }

    fn parts(&self) -> impl Iterator<Item = Part> {
        let of_cards = self.cards.iter().enumerate().flat_map(|(index, card)| {
            let bus = (!card.children.is_empty()).then_some(Part::Bus(index));
            [Some(Part::Card(index)), bus, card.parent.map(|_| Part::ChildWire(index))]
        });
        let comments = (0..self.comments.len()).map(Part::Comment);
        of_cards
            .flatten()
            .chain((0..self.wires.len()).map(Part::Wire))
            .chain(comments)
            .chain((0..self.ghosts.len()).map(Part::Ghost))
    }

    fn part_rects(&self, part: Part) -> Vec<Rect> {
        match part {
            Part::Comment(comment) => vec![self.comments[comment].rect],
            Part::Ghost(ghost) => vec![self.ghosts[ghost].rect],
            Part::Bus(card) => {
                vec![self.cards[card].bus.with_min_y(self.cards[card].rect.bottom())]
            }
            Part::ChildWire(card) => {
                self.child_wire(card).iter().map(|ends| Rect::from_points(ends)).collect()
            }
            Part::Wire(wire) => self.wires[wire].rects().collect(),
            Part::Card(card) => vec![self.cards[card].rect],
        }
    }
}
