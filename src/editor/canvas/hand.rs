//! Turns pointer input into selection changes and gestures.

use egui::{PointerButton, Pos2, Rect, Response, Ui, Vec2};

use super::actions::Action;
use super::diagram::Diagram;
use super::menu::Purpose;
use super::scene::Touch;
use super::sockets::DraggedWire;
use super::{Gesture, Spot, View};
use crate::editor::workspace::{Change, Focus};
use crate::model::NodePath;

#[derive(Default)]
pub enum Drag {
    #[default]
    Nothing,
    /// The selection is dragged by one of its cards.
    Cards {
        held: usize,
        by: Vec2,
    },
    Comment {
        index: usize,
        by: Vec2,
    },
    Wire(DraggedWire),
    /// A selection box is dragged from this corner.
    Box(Pos2),
}

pub struct Hand<'a> {
    pub ui: &'a Ui,
    pub view: &'a mut View,
    pub diagram: &'a Diagram,
    pub focus: &'a mut Focus,
    pub gestures: &'a mut Vec<Gesture>,
    pub on_screen: Pos2,
    pub at: Pos2,
}

impl Hand<'_> {
    fn spot(&self) -> Spot {
        Spot { on_screen: self.on_screen, at: Some(self.at) }
    }

    fn is_adding(&self) -> bool {
        self.ui.input(|input| input.modifiers.shift || input.modifiers.command)
    }

    fn select(&mut self, nodes: impl IntoIterator<Item = NodePath>) {
        self.focus.select_nodes(nodes);
        self.view.comment = None;
    }

    pub fn touch(&mut self, touch: Touch) {
        let path = |card: usize| self.diagram.cards[card].path.clone();
        match touch {
            Touch::Press(card) | Touch::Menu(card) => {
                let is_press = matches!(touch, Touch::Press(_));
                if !(self.focus.nodes.contains(&path(card)) || (is_press && self.is_adding())) {
                    self.select([path(card)]);
                }
                if is_press {
                    self.view.drag = Drag::Cards { held: card, by: Vec2::ZERO };
                } else {
                    self.gestures.push(Gesture::Ask(Purpose::Selection, self.spot()));
                }
            }
            Touch::Click(card) if self.is_adding() => {
                let mut nodes = self.focus.nodes.clone();
                let path = path(card);
                match nodes.iter().position(|node| *node == path) {
                    Some(position) => _ = nodes.remove(position),
                    None => nodes.push(path),
                }
                self.select(nodes);
            }
            Touch::Click(card) => self.select([path(card)]),
            Touch::Result(card) => {
                self.select([path(card)]);
                self.gestures.push(Gesture::Act(Action::Why, self.spot()));
            }
            Touch::Transition { card, exit, asks_why } => {
                self.select([path(card)]);
                self.focus.transition = Some(exit);
                self.gestures
                    .extend(asks_why.then(|| Gesture::Act(super::Action::Why, self.spot())));
            }
            Touch::Comment { index, wants_menu, wants_editor } => {
                self.select([]);
                self.view.comment = Some(index);
                if wants_menu {
                    self.gestures.push(Gesture::Ask(Purpose::Selection, self.spot()));
                } else if wants_editor {
                    self.gestures.push(Gesture::Act(Action::EditComment, self.spot()));
                }
            }
        }
    }

    /// Handles input on empty space. `origin` is the canvas position where the pointer was pressed.
    pub fn touch_background(
        &mut self,
        background: &Response,
        area: Rect,
        origin: Option<Pos2>,
        is_overview: bool,
    ) {
        if background.secondary_clicked() {
            self.gestures.push(Gesture::Ask(Purpose::Canvas, self.spot()));
        } else if background.clicked() && is_overview {
            self.view.camera.jump_to(area, self.diagram.bounds().clamp(self.at));
        } else if background.double_clicked() {
            self.gestures.push(Gesture::Ask(Purpose::Node { parent: None }, self.spot()));
        } else if background.clicked() && !self.is_adding() {
            self.select([]);
        } else if background.drag_started_by(PointerButton::Primary)
            && let Some(origin) = origin
        {
            self.view.drag = Drag::Box(origin);
        }
    }

    pub fn release(&mut self, area: Rect) {
        match std::mem::take(&mut self.view.drag) {
            Drag::Cards { by, .. } if by != Vec2::ZERO => {
                self.gestures.push(Change::Move(self.focus.nodes.clone(), by).into());
            }
            Drag::Comment { index, by } => {
                self.gestures.push(Change::MoveComment(index, by).into())
            }
            Drag::Wire(wire) if area.contains(self.on_screen) => {
                let was_click = self.ui.input(|input| input.pointer.any_click());
                let spot = Spot { on_screen: self.on_screen, at: (!was_click).then_some(self.at) };
                self.gestures.extend(wire.dropped(self.diagram, spot));
            }
            Drag::Box(origin) => {
                let boxed = self.diagram.cards_in(Rect::from_two_pos(origin, self.at));
                let mut nodes: Vec<NodePath> =
                    boxed.map(|it| self.diagram.cards[it].path.clone()).collect();
                if self.is_adding() {
                    nodes.append(&mut self.focus.nodes);
                }
                nodes.sort();
                nodes.dedup();
                self.select(nodes);
            }
            Drag::Nothing | Drag::Cards { .. } | Drag::Wire(_) => {}
        }
    }
}
