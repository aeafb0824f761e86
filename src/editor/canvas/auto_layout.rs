//! A top-down layout with each parent centered over its children.

use adjutant_core::model::{Layout, Real};
use egui::{Pos2, Rect, Vec2, pos2, vec2};

use super::diagram::{Card, WireEnd};
use super::wires;

const SIBLING_GAP: f32 = 24.0;
const ROW_GAP: f32 = 52.0;
/// A label needs this much on each side for its wire to show.
const LABEL_MARGIN: f32 = 20.0;
/// A longer label between two states is cut short, instead of pushing them far apart.
pub const MAX_LABEL_WIDTH: f32 = 160.0;
/// This leaves room for a short label between a new node and a sibling placed by hand.
const NEW_NODE_GAP: f32 = 116.0;

/// Finding room takes quadratic time, so after this many comparisons new nodes may overlap.
const MAX_COMPARISONS: usize = 20_000_000;

/// Converts a position that is stored in a layout to a canvas position.
pub fn to_canvas((x, y): (Real, Real)) -> Pos2 {
    /// Beyond this, `f32` is too coarse to draw a card.
    const MAX_COORDINATE: f64 = 8e6;
    let near = |value: Real| value.get().clamp(-MAX_COORDINATE, MAX_COORDINATE) as f32;
    pos2(near(x), near(y))
}

pub fn to_stored(point: Pos2) -> (Real, Real) {
    (Real::new(point.x.round().into()), Real::new(point.y.round().into()))
}

/// Positions every card: where `layout` has it, or else automatically under its parent.
pub fn arrange(cards: &mut [Card], layout: Option<&Layout>) {
    let offsets = offsets_from_parents(cards);
    let pinned = |card: &Card| layout?.nodes.get(&card.key).copied().map(to_canvas);
    let pinned_rect = |card: &Card| Some(Rect::from_min_size(pinned(card)?, card.rect.size()));
    let mut taken: Vec<Rect> = cards.iter().filter_map(pinned_rect).collect();
    let is_manual = cards.first().and_then(pinned).is_some();
    let mut right = 0.0_f32;
    let mut last_child = vec![None::<usize>; cards.len()];
    let mut comparisons = MAX_COMPARISONS;
    for index in 0..cards.len() {
        let (card, (offset, reach_left)) = (&cards[index], offsets[index]);
        let automatic = match card.parent {
            Some(parent) => cards[parent].rect.min + offset,
            None => pos2(right + if index == 0 { 0.0 } else { reach_left }, 0.0),
        };
        let mut rect = Rect::from_min_size(pinned(card).unwrap_or(automatic), card.rect.size());
        if is_manual && pinned(card).is_none() {
            // A new last child goes right of its siblings, since order is read left to right.
            if let Some(before) = card.parent.and_then(|parent| last_child[parent]) {
                let corner = cards[before].rect.right_top() + Vec2::X * NEW_NODE_GAP;
                rect = Rect::from_min_size(corner, rect.size());
            }
            while let Some(left) = comparisons.checked_sub(taken.len()) {
                comparisons = left;
                let Some(obstacle) = taken.iter().find(|it| it.intersects(rect)) else {
                    break;
                };
                rect = rect.translate(Vec2::X * (obstacle.right() + SIBLING_GAP - rect.left()));
            }
            taken.push(rect);
        }
        if let Some(parent) = card.parent {
            last_child[parent] = Some(index);
        }
        cards[index].rect = rect;
        right = right.max(wires::footprint(&cards[index]).right() + 3.0 * SIBLING_GAP);
    }
}

/// Returns each card's offset from its parent, and how far its subtree extends to its left.
fn offsets_from_parents(cards: &[Card]) -> Vec<(Vec2, f32)> {
    // Each subtree has an x range for each of its rows, relative to its top card's corner.
    let mut outlines: Vec<Vec<(f32, f32)>> = vec![Vec::new(); cards.len()];
    let mut offsets = vec![(Vec2::ZERO, 0.0); cards.len()];
    let row_heights = row_heights(cards);
    for (index, card) in cards.iter().enumerate().rev() {
        let mut merged: Vec<(f32, f32)> = Vec::new();
        for (position, &child) in card.children.iter().enumerate() {
            let outline = std::mem::take(&mut outlines[child]);
            let before = card.children[..position].last();
            let first_gap = before.map_or(0.0, |&before| sibling_gap(cards, before, child));
            let gaps = std::iter::once(first_gap).chain(std::iter::repeat(SIBLING_GAP));
            let rows = merged.iter().zip(&outline).zip(gaps);
            let x = rows.map(|((span, own), gap)| span.1 + gap - own.0).fold(0.0, f32::max);
            for (row, &(left, right)) in outline.iter().enumerate() {
                match merged.get_mut(row) {
                    Some(span) => span.1 = x + right,
                    None => merged.push((x + left, x + right)),
                }
            }
            offsets[child].0 = vec2(x, row_heights[card.path.depth() - 1]);
        }
        // Center over the middle child, if there is one, so that its wire is straight.
        let x_of =
            |position: usize| card.children.get(position).map_or(0.0, |&child| offsets[child].0.x);
        let count = card.children.len();
        let middle = ((x_of(count.saturating_sub(1) / 2) + x_of(count / 2)) / 2.0).round();
        for &child in &card.children {
            offsets[child].0.x -= middle;
        }
        let own = wires::footprint(card).translate(Pos2::ZERO - card.rect.min);
        let below = merged.into_iter().map(|(left, right)| (left - middle, right - middle));
        outlines[index] = std::iter::once((own.left(), own.right())).chain(below).collect();
        offsets[index].1 = -outlines[index].iter().map(|(left, _)| *left).fold(0.0, f32::min);
    }
    offsets
}

/// Returns the distance from the top of each row to the top of the next.
fn row_heights(cards: &[Card]) -> Vec<f32> {
    let mut heights = vec![0.0_f32; cards.iter().map(|card| card.path.depth()).max().unwrap_or(0)];
    for card in cards {
        let height = &mut heights[card.path.depth() - 1];
        let with_pills = wires::footprint(card).height() + ROW_GAP * 0.7;
        *height = height.max(card.rect.height() + ROW_GAP).max(with_pills);
    }
    heights
}

/// Returns a gap that fits the labels of the transitions between two neighbors.
fn sibling_gap(cards: &[Card], left: usize, right: usize) -> f32 {
    let between = |from: usize, to: usize| {
        let transitions = cards[from].transitions.iter();
        transitions.filter(move |it| matches!(it.to, WireEnd::Card(card) if card == to))
    };
    let transitions = between(left, right).chain(between(right, left));
    transitions.map(|it| it.label_width + 2.0 * LABEL_MARGIN).fold(SIBLING_GAP, f32::max)
}
