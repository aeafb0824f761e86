//! Showing on the canvas what has been added, changed and removed since an earlier version.

use std::collections::HashMap;

use adjutant_core::model::{NodeKey, Tree, TreeOf, either_tree};
use adjutant_project::Project;
use adjutant_project::sentence::{self, destination_label};
use adjutant_project::versions::{Change, ChangeKind};
use egui::{Align2, Painter, Pos2, Rect, Shape, Stroke, Ui, pos2, vec2};

use super::diagram::{Card, CardTransition, HEADER_HEIGHT, WireEnd};
use super::{CanvasNode, auto_layout, cards};
use crate::editor::theme::{self, Tone, palette};
use crate::editor::{fonts, widgets};

/// The changes to one tree, and the version that they start from.
pub struct TreeChanges<'a> {
    pub old: &'a Tree,
    pub changes: &'a [Change],
}

/// A node that has been removed, where it hung.
pub struct Ghost {
    pub title: String,
    pub rect: Rect,
    pub parent: Option<usize>,
}

pub fn word(kind: ChangeKind) -> &'static str {
    match kind {
        ChangeKind::Added => "added",
        ChangeKind::Removed => "removed",
        ChangeKind::Changed => "changed",
    }
}

/// Marks the cards, and appends one for each removed node, so that the layout leaves it room.
pub fn apply(painter: &Painter, project: &Project, marks: &TreeChanges<'_>, cards: &mut Vec<Card>) {
    either_tree!(marks.old, old => mark(painter, project, old, marks.changes, cards));
}

fn mark<N: CanvasNode>(
    painter: &Painter,
    project: &Project,
    old: &TreeOf<N>,
    changes: &[Change],
    cards: &mut Vec<Card>,
) {
    let shown =
        HashMap::<NodeKey, usize>::from_iter(cards.iter().map(|it| it.key.clone()).zip(0..));
    let old_nodes =
        HashMap::<NodeKey, _>::from_iter(old.nodes().into_iter().map(|it| (it.1.key(), it)));
    let first_ghost = cards.len();
    for change in changes.iter().filter(|it| !it.is_cosmetic) {
        let Some(key) = &change.node else { continue };
        match (shown.get(key).copied(), change.transition) {
            _ if change.is_whole_node && change.kind == ChangeKind::Removed => {
                let Some((path, node)) = old_nodes.get(key) else { continue };
                let parent =
                    path.parent().and_then(|it| shown.get(&old.node(&it.0)?.key()).copied());
                let path = parent.map_or(path.clone(), |it| cards[it].path.child(usize::MAX / 2));
                let size = vec2(cards::width::<N>(), HEADER_HEIGHT);
                let ghost = Card {
                    parent,
                    rect: Rect::from_min_size(Pos2::ZERO, size),
                    ..Card::blank(path, key.clone(), node.title())
                };
                let index = cards.len();
                parent.into_iter().for_each(|parent| cards[parent].children.push(index));
                cards.push(ghost);
            }
            (None, _) => {}
            (Some(card), _) if change.is_whole_node => {
                let mut pending = vec![card];
                while let Some(card) = pending.pop().filter(|&it| it < first_ghost) {
                    let is_new = !old_nodes.contains_key(&cards[card].key);
                    cards[card].change = cards[card].change.or(is_new.then_some(ChangeKind::Added));
                    pending.extend(cards[card].children.iter().filter(|&&it| it < first_ghost));
                }
                cards[card].change = Some(ChangeKind::Added);
            }
            (Some(card), [was, Some(index)]) => {
                let kind = if was.is_some() { ChangeKind::Changed } else { ChangeKind::Added };
                cards[card]
                    .transitions
                    .get_mut(index)
                    .into_iter()
                    .for_each(|it| it.change = Some(kind));
            }
            (Some(card), [Some(index), None]) => {
                let Some(gone) = old_nodes.get(key).and_then(|it| it.1.transitions().get(index))
                else {
                    continue;
                };
                let label = sentence::describe_transition(gone, project);
                let label_width =
                    cards::pill_width(painter, &label).min(auto_layout::MAX_LABEL_WIDTH);
                let width = cards::pill_width(painter, destination_label(&gone.to)).max(56.0);
                let (to, change) =
                    (WireEnd::Terminal { to: gone.to.clone(), width }, Some(ChangeKind::Removed));
                cards[card].transitions.push(CardTransition {
                    label,
                    label_width,
                    to,
                    is_skipped: false,
                    change,
                });
            }
            (Some(card), _) => cards[card].change = Some(ChangeKind::Changed),
        }
    }
}

/// Takes the cards from `first` on out of the tree, once they have their places.
pub fn take_ghosts(cards: &mut Vec<Card>, first: usize) -> Vec<Ghost> {
    let ghosts = cards.split_off(first).into_iter().map(|Card { title, rect, parent, .. }| Ghost {
        title,
        rect,
        parent,
    });
    cards.iter_mut().for_each(|card| card.children.retain(|&child| child < first));
    ghosts.collect()
}

impl Ghost {
    pub fn ui(&self, ui: &Ui, index: usize, cards: &[Card]) {
        let (painter, Tone { text: color, fill }, rect) =
            (ui.painter(), palette(ui).bad, self.rect);
        let stroke = Stroke::new(1.2, color);
        if let Some(start) = self.parent.map(|it| cards[it].rect.center_bottom()) {
            let (end, near) = (rect.center_top(), painter.clip_rect().expand(600.0));
            let y = (end.y - 12.0).max(start.y);
            let points = [start, pos2(start.x, y), pos2(end.x, y), end].map(|it| near.clamp(it));
            painter.extend(Shape::dashed_line(&points, stroke, 3.0, 4.0));
        }
        painter.rect(rect, 6.0, fill, stroke, egui::StrokeKind::Inside);
        let badge = widgets::layout_line(painter, "removed", widgets::small_font(), f32::INFINITY);
        let badge = widgets::paint_line(
            painter,
            rect.right_center() - vec2(12.0, 0.0),
            Align2::RIGHT_CENTER,
            badge,
            color,
        );
        let title = widgets::layout_line(
            painter,
            &self.title,
            fonts::strong(theme::TEXT),
            badge.left() - rect.left() - 16.0,
        );
        let title = widgets::paint_line(
            painter,
            rect.left_center() + vec2(12.0, 0.0),
            Align2::LEFT_CENTER,
            title,
            color,
        );
        painter.hline(title.x_range(), title.center().y, stroke);
        let response = ui.interact(rect, ui.id().with(("ghost", index)), egui::Sense::hover());
        widgets::as_button(response, &format!("Removed node {}", self.title), false);
    }
}
