//! The sockets on a card from which wires are dragged, and what dropping a wire does.

use adjutant_core::model::{Destination, Tree, either_tree};
use egui::{Align2, PointerButton, Pos2, Rect, Sense, Stroke, Ui, Vec2, vec2};

use super::diagram::{Card, Diagram, HEADER_HEIGHT};
use super::menu::MenuKind;
use super::{Gesture, MenuAnchor, draw, rules};
use crate::editor::theme::palette;
use crate::editor::widgets;
use crate::editor::workspace::TreeChange;

use Socket::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Socket {
    Parent,
    Child,
    Transition,
}

impl Socket {
    fn position(self, card: Rect) -> Pos2 {
        match self {
            Parent => card.center_top(),
            Child => card.center_bottom(),
            Transition => card.right_top() + vec2(0.0, HEADER_HEIGHT / 2.0),
        }
    }

    /// Draws the socket, and returns whether it was grabbed. The library's own sockets take a press
    /// only outside their node, which is hard to hit.
    pub fn ui(self, ui: &Ui, rect: Rect, card: &Card, state: draw::CardState) -> bool {
        let center = self.position(rect);
        let colors = palette(ui);
        let id = ui.id().with((self as u8, &card.path));
        let area = Rect::from_center_size(center, Vec2::splat(18.0));
        let response = ui.interact(area, id, Sense::click_and_drag());
        let wire = if state.is_active { colors.good.text } else { colors.dim };
        let (color, name, help) = match self {
            Parent => (wire, "Parent socket", "Drag to a new parent, or to empty space to unwire"),
            Child => (wire, "Child socket", "Drag to a node to adopt it, or click for a new child"),
            Transition => (
                colors.warning.text,
                "Transition handle",
                "Drag to a state for a transition, or click for Succeed, Fail or a new state",
            ),
        };
        let radius = if response.hovered() || response.has_focus() { 6.0 } else { 3.5 };
        let fill = if state.is_hovered || state.is_selected { color } else { colors.canvas };
        ui.painter().circle(center, radius, fill, Stroke::new(1.2, color.gamma_multiply(0.8)));
        let is_grabbed = response.drag_started_by(PointerButton::Primary) || response.clicked();
        widgets::as_button(response, &format!("{name} of {}", card.title), false)
            .on_hover_text(help);
        is_grabbed
    }
}

pub struct DraggedWire {
    pub from: usize,
    socket: Socket,
    /// This is the card under the wire's end, and the reason if the wire cannot end there.
    hovered_card: Option<(usize, Option<&'static str>)>,
}

impl DraggedWire {
    pub fn new(from: usize, socket: Socket) -> Self {
        Self { from, socket, hovered_card: None }
    }

    /// A wire can be dropped anywhere on a card.
    fn target(diagram: &Diagram, at: Pos2) -> Option<usize> {
        diagram.cards_in(Rect::from_pos(at).expand(8.0)).last()
    }

    /// Draws the wire up to the pointer. Over a card that it cannot end at, it shows the reason.
    pub fn ui(&mut self, ui: &Ui, tree: &Tree, diagram: &Diagram, at: Pos2) {
        let from = &diagram.cards[self.from];
        let colors = palette(ui);
        let target = Self::target(diagram, at).filter(|&card| card != self.from);
        let reparent_error =
            |node, to| either_tree!(tree, tree => rules::reparent_errors(tree, node)(to));
        let error_at = |to| match self.socket {
            Parent => reparent_error(&from.path, to),
            Child => reparent_error(to, &from.path),
            Transition => rules::transition_error(&from.path, to),
        };
        if self.hovered_card.map(|(card, _)| card) != target {
            self.hovered_card = target.map(|card| (card, error_at(&diagram.cards[card].path)));
        }
        let ends = [self.socket.position(from.rect), at];
        let error = self.hovered_card.and_then(|it| it.1);
        if self.socket == Transition && error.is_none() {
            draw::paint_arrow(ui.painter(), &ends, colors.warning.text);
        } else {
            let color = if error.is_some() { colors.bad.text } else { colors.accent.text };
            ui.painter().line_segment(ends, Stroke::new(2.0, color));
        }
        if let Some((why, pointer)) = error.zip(ui.input(|input| input.pointer.latest_pos())) {
            let tip = egui::Area::new(ui.id().with("refusal")).order(egui::Order::Tooltip);
            let tip = tip.pivot(Align2::LEFT_TOP).fixed_pos(pointer + Vec2::splat(16.0));
            tip.interactable(false).show(ui.ctx(), |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                egui::Frame::popup(ui.style())
                    .show(ui, |ui| ui.colored_label(colors.bad.text, why));
            });
        }
    }

    /// Returns what dropping the wire does. `anchor` has no canvas position after a mere click.
    pub fn drop_gesture(self, diagram: &Diagram, anchor: MenuAnchor) -> Option<Gesture> {
        let from = diagram.cards[self.from].path.clone();
        let target =
            anchor.canvas_pos.and_then(|at| Self::target(diagram, at)).map(|it| &diagram.cards[it]);
        Some(match (self.socket, target) {
            (Parent | Child, Some(card)) if card.path == from => return None,
            (Child, Some(card)) => {
                TreeChange::Reparent { node: card.path.clone(), parent: Some(from) }.into()
            }
            (Child, None) => Gesture::OpenMenu(MenuKind::AddNode { parent: Some(from) }, anchor),
            (Parent, _) => {
                let parent = target.map(|card| card.path.clone());
                TreeChange::Reparent { node: anchor.canvas_pos.map(|_| from)?, parent }.into()
            }
            (Transition, Some(card)) => {
                TreeChange::Transition { from, to: Destination::State(card.key.clone()) }.into()
            }
            (Transition, None) => Gesture::OpenMenu(MenuKind::AddTransition { from }, anchor),
        })
    }
}
