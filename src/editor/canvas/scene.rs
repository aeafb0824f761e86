//! Draws the visible part of the canvas for one frame, and records pointer input on it.

use std::collections::HashSet;

use adjutant_project::versions::ChangeKind;
use egui::emath::RectTransform;
use egui::{PointerButton, Pos2, Rect, Response, Stroke, Ui, Vec2, pos2};

use super::diagram::{Diagram, Part, WireEnd};
use super::draw::{self, CardState, Emphasis};
use super::graph::FrameContext;
use super::pointer::Drag;
use super::sockets::{DraggedWire, Socket};
use crate::editor::theme::palette;

pub struct Scene<'a> {
    pub diagram: &'a Diagram,
    pub frame: &'a FrameContext<'a>,
    pub selected: &'a HashSet<usize>,
    /// This is the index of the selected transition in the selected state.
    pub transition: Option<usize>,
    pub comment: Option<usize>,
    pub drag: &'a mut Drag,
    /// This is in canvas coordinates.
    pub pointer: Option<Pos2>,
    pub event: Option<PointerEvent>,
    pub has_focus: bool,
}

/// Pointer input on a card, a transition's label or a comment.
#[derive(Clone, Copy)]
pub enum PointerEvent {
    Press(usize),
    Click(usize),
    ContextMenu(usize),
    ResultClick(usize),
    Transition { card: usize, index: usize, asks_why: bool },
    Comment { index: usize, wants_menu: bool, wants_editor: bool },
}

impl Scene<'_> {
    fn card_state(&self, card: usize) -> CardState {
        let rect = self.diagram.cards[card].rect;
        let is_boxed = |at: Pos2| match *self.drag {
            Drag::Box(from) => Rect::from_two_pos(from, at).intersects(rect),
            _ => false,
        };
        CardState {
            is_active: self.frame.active.binary_search(&card).is_ok(),
            is_selected: self.selected.contains(&card) || self.pointer.is_some_and(is_boxed),
            is_hovered: self.pointer.is_some_and(|at| rect.expand(8.0).contains(at)),
        }
    }

    /// Shows a card, and returns whether any of its text was cut short.
    pub fn card_ui(&mut self, ui: &Ui, rect: Rect, index: usize) -> bool {
        let card = &self.diagram.cards[index];
        let state = self.card_state(index);
        let is_cut = draw::paint_card(ui, rect, card, state);
        if self.frame.live.marks_ui(ui, rect, card) {
            self.event = Some(PointerEvent::ResultClick(index));
        }
        let sockets = [
            (Socket::Parent, !card.path.is_root()),
            (Socket::Child, card.takes_children),
            (Socket::Transition, self.diagram.has_transitions),
        ];
        for (socket, is_there) in sockets {
            if is_there && socket.ui(ui, rect, card, state) {
                *self.drag = Drag::Wire(DraggedWire::new(index, socket));
            }
        }
        is_cut
    }

    /// Records input on a card. Focus alone does not select it, since Tab passes over every card.
    pub fn record_card_input(&mut self, response: &Response, card: usize) {
        self.has_focus |= response.has_focus();
        let is_pressed = response.ctx.input(|input| input.pointer.primary_pressed());
        if response.clicked() {
            self.event = Some(PointerEvent::Click(card));
        } else if response.secondary_clicked() {
            self.event = Some(PointerEvent::ContextMenu(card));
        } else if is_pressed && response.is_pointer_button_down_on() {
            self.event = Some(PointerEvent::Press(card));
        }
    }

    /// Draws everything but the cards.
    pub fn wires_ui(&mut self, ui: &Ui, parts: &[Part]) {
        let diagram = self.diagram;
        let colors = palette(ui);
        for &part in parts {
            if let Part::Comment(index) = part {
                self.comment_ui(ui, index);
            } else if let Part::Ghost(index) = part {
                diagram.ghosts[index].ui(ui, index, &diagram.cards);
            }
            for ends in self.parent_wire(part).into_iter().flatten() {
                ui.painter().line_segment(ends, Stroke::new(1.4, colors.wire));
            }
        }
        for &card in self.frame.active {
            if let Some((parent, [corner, end])) =
                diagram.cards[card].parent.zip(diagram.child_wire(card))
            {
                let start = diagram.cards[parent].rect.center_bottom();
                let points = vec![start, pos2(start.x, corner.y), corner, end];
                ui.painter().line(points, Stroke::new(2.2, colors.good.text));
            }
        }
        for &part in parts {
            let Part::Wire(wire) = part else { continue };
            let wire = &diagram.wires[wire];
            let is_selected =
                self.transition == Some(wire.transition) && self.selected.contains(&wire.card);
            let card = &diagram.cards[wire.card];
            let transition = &card.transitions[wire.transition];
            let is_in_focus = |card: usize| {
                matches!(
                    self.card_state(card),
                    CardState { is_selected: true, .. } | CardState { is_hovered: true, .. }
                )
            };
            let emphasis = match transition.to {
                _ if is_selected => Emphasis::Selected,
                WireEnd::Card(to)
                    if diagram.is_busy && !is_in_focus(wire.card) && !is_in_focus(to) =>
                {
                    Emphasis::Faint
                }
                _ => Emphasis::Normal,
            };
            let label = draw::transition_ui(ui, card, wire, emphasis, self.frame.live);
            let asks_why = label.secondary_clicked();
            if (label.clicked() || asks_why) && transition.change != Some(ChangeKind::Removed) {
                let (card, index) = (wire.card, wire.transition);
                self.event = Some(PointerEvent::Transition { card, index, asks_why });
            }
        }
        if let (Drag::Wire(wire), Some(at)) = (&mut *self.drag, self.pointer) {
            wire.ui(ui, self.frame.tree, diagram, at);
        }
    }

    /// Draws only the tree's shape, for when it is too small to read.
    pub fn overview_ui(&self, ui: &Ui, parts: &[Part], zoom: f32, spread: RectTransform) {
        let painter = ui.painter();
        let colors = palette(ui);
        for &part in parts {
            for ends in self.parent_wire(part).into_iter().flatten() {
                let stroke = Stroke::new(1.0 / zoom, colors.hover);
                painter.line_segment(ends.map(|end| spread * end), stroke);
            }
            let (rect, color) = match part {
                Part::Comment(comment) => {
                    (self.diagram.comments[comment].rect, colors.warning.fill)
                }
                Part::Card(card) => {
                    let color = match self.card_state(card) {
                        CardState { is_selected: true, .. } => colors.accent.text,
                        CardState { is_active: true, .. } => colors.good.text,
                        _ if let Some(kind) = self.diagram.cards[card].change => {
                            colors.of_change(kind).text
                        }
                        _ if !self.diagram.cards[card].problems.is_empty() => colors.bad.text,
                        _ => colors.wire,
                    };
                    (self.diagram.cards[card].rect, color)
                }
                Part::Ghost(ghost) => (self.diagram.ghosts[ghost].rect, colors.bad.text),
                Part::Bus(_) | Part::ChildWire(_) | Part::Wire(_) => continue,
            };
            let rect = spread.transform_rect(rect);
            let size = rect.size().max(Vec2::splat(2.0 / zoom));
            painter.rect_filled(Rect::from_center_size(rect.center(), size), 0.0, color);
        }
    }

    /// Returns the segments of a part, if it is a wire between a parent and its children.
    fn parent_wire(&self, part: Part) -> [Option<[Pos2; 2]>; 2] {
        match part {
            Part::Bus(card) => {
                let start = self.diagram.cards[card].rect.center_bottom();
                let bus = self.diagram.cards[card].bus;
                [Some([start, pos2(start.x, bus.top())]), Some([bus.min, bus.max])]
            }
            Part::ChildWire(card) => [self.diagram.child_wire(card), None],
            Part::Comment(_) | Part::Ghost(_) | Part::Wire(_) | Part::Card(_) => [None, None],
        }
    }

    fn comment_ui(&mut self, ui: &Ui, index: usize) {
        let offset = match *self.drag {
            Drag::Comment { index: dragged, offset } if dragged == index => offset,
            _ => Vec2::ZERO,
        };
        let response =
            self.diagram.comments[index].ui(ui, index, offset, self.comment == Some(index));
        self.has_focus |= response.has_focus();
        let is_dragged = response.dragged_by(PointerButton::Primary);
        if let Some(offset) = response.total_drag_delta().filter(|_| is_dragged) {
            *self.drag = Drag::Comment { index, offset };
        }
        let (wants_menu, wants_editor) = (response.secondary_clicked(), response.double_clicked());
        if is_dragged || wants_menu || response.clicked() {
            self.event = Some(PointerEvent::Comment { index, wants_menu, wants_editor });
        }
    }
}
