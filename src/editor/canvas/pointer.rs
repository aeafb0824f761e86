//! Turns pointer input into selection changes and gestures.

use adjutant_core::model::NodePath;
use egui::{PointerButton, Pos2, Rect, Response, Ui, Vec2};

use super::actions::Action;
use super::diagram::Diagram;
use super::menu::MenuKind;
use super::scene::PointerEvent;
use super::sockets::DraggedWire;
use super::{Gesture, MenuAnchor, TreeView};
use crate::editor::workspace::{Focus, TreeChange};

#[derive(Default)]
pub enum Drag {
    #[default]
    Nothing,
    /// The selection is dragged by one of its cards.
    Cards {
        grabbed: usize,
        offset: Vec2,
    },
    Comment {
        index: usize,
        offset: Vec2,
    },
    Wire(DraggedWire),
    /// A selection box is dragged from this corner.
    Box(Pos2),
}

pub struct PointerHandler<'a> {
    pub ui: &'a Ui,
    pub view: &'a mut TreeView,
    pub diagram: &'a Diagram,
    pub focus: &'a mut Focus,
    pub gestures: &'a mut Vec<Gesture>,
    pub screen_pos: Pos2,
    pub canvas_pos: Pos2,
}

impl PointerHandler<'_> {
    fn open_menu(&mut self, kind: MenuKind) {
        self.gestures.push(Gesture::OpenMenu(kind, self.anchor()));
    }

    fn anchor(&self) -> MenuAnchor {
        MenuAnchor { screen_pos: self.screen_pos, canvas_pos: Some(self.canvas_pos) }
    }

    fn extends_selection(&self) -> bool {
        self.ui.input(|input| input.modifiers.shift || input.modifiers.command)
    }

    fn select(&mut self, nodes: impl IntoIterator<Item = NodePath>) {
        self.focus.select_nodes(nodes);
        self.view.selected_comment = None;
    }

    pub fn handle_event(&mut self, event: PointerEvent) {
        let path = |card: usize| self.diagram.cards[card].path.clone();
        match event {
            PointerEvent::Press(card) | PointerEvent::ContextMenu(card) => {
                let is_press = matches!(event, PointerEvent::Press(_));
                let is_extending = is_press && self.extends_selection();
                if !is_extending && !self.focus.nodes.contains(&path(card)) {
                    self.select([path(card)]);
                }
                if is_press {
                    self.view.drag = Drag::Cards { grabbed: card, offset: Vec2::ZERO };
                } else {
                    self.open_menu(MenuKind::Selection);
                }
            }
            PointerEvent::Click(card) if self.extends_selection() => {
                let mut nodes = self.focus.nodes.clone();
                let path = path(card);
                match nodes.iter().position(|node| *node == path) {
                    Some(position) => _ = nodes.remove(position),
                    None => nodes.push(path),
                }
                self.select(nodes);
            }
            PointerEvent::Click(card) => self.select([path(card)]),
            PointerEvent::ResultClick(card) => {
                self.select([path(card)]);
                self.gestures.push(Gesture::Action(Action::Why, self.anchor()));
            }
            PointerEvent::Transition { card, index, asks_why } => {
                self.select([path(card)]);
                self.focus.transition = Some(index);
                self.gestures.extend(asks_why.then(|| Gesture::Action(Action::Why, self.anchor())));
            }
            PointerEvent::Comment { index, wants_menu, wants_editor } => {
                self.select([]);
                self.view.selected_comment = Some(index);
                if wants_menu {
                    self.open_menu(MenuKind::Selection);
                } else if wants_editor {
                    self.gestures.push(Gesture::Action(Action::EditComment, self.anchor()));
                }
            }
        }
    }

    /// Handles input on empty space. `origin` is the canvas position where the pointer was pressed.
    pub fn handle_background(
        &mut self,
        background: &Response,
        area: Rect,
        origin: Option<Pos2>,
        is_overview: bool,
    ) {
        if background.secondary_clicked() {
            self.open_menu(MenuKind::Canvas);
        } else if background.clicked() && is_overview {
            self.view.camera.jump_to(area, self.diagram.bounds().clamp(self.canvas_pos));
        } else if background.double_clicked() {
            self.open_menu(MenuKind::AddNode { parent: None });
        } else if background.clicked() && !self.extends_selection() {
            self.select([]);
        } else if background.drag_started_by(PointerButton::Primary)
            && let Some(origin) = origin
        {
            self.view.drag = Drag::Box(origin);
        }
    }

    pub fn release(&mut self, area: Rect) {
        match std::mem::take(&mut self.view.drag) {
            Drag::Cards { offset, .. } if offset != Vec2::ZERO => {
                self.gestures.push(TreeChange::Move(self.focus.nodes.clone(), offset).into());
            }
            Drag::Comment { index, offset } => {
                self.gestures.push(TreeChange::MoveComment(index, offset).into())
            }
            Drag::Wire(wire) if area.contains(self.screen_pos) => {
                let was_click = self.ui.input(|input| input.pointer.any_click());
                let mut anchor = self.anchor();
                anchor.canvas_pos.take_if(|_| was_click);
                self.gestures.extend(wire.drop_gesture(self.diagram, anchor));
            }
            Drag::Box(origin) => {
                let boxed = self.diagram.cards_in(Rect::from_two_pos(origin, self.canvas_pos));
                let mut nodes: Vec<NodePath> =
                    boxed.map(|it| self.diagram.cards[it].path.clone()).collect();
                if self.extends_selection() {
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
