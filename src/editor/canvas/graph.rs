//! The one module that knows `egui_graph`: panning, selecting, dragging nodes and dragging wires.

use std::collections::HashSet;

use egui::{Id, Pos2, Rect, Sense, Stroke, Ui, Vec2, vec2};
use egui_graph::edge::{Edge, EdgeShape};
use egui_graph::{EdgesCtx, NodeId, NodesCtx};

use super::diagram::{Card, Diagram, HEADER_HEIGHT};
use super::draw::{self, Look};
use super::{Change, wires};
use crate::editor::theme::palette;
use crate::editor::widgets;
use crate::editor::workspace::Focus;
use crate::model::{Destination, NodeKey, NodePath};

const ZOOM: egui::Rangef = egui::Rangef { min: 0.1, max: 2.0 };
/// A tree opens no smaller than this, so that it can be read.
const LEGIBLE_ZOOM: f32 = 0.7;
const MARGIN: f32 = 24.0;
const STEP: EdgeShape = EdgeShape::Step { radius: 4.0 };

/// What the designer did on the canvas.
pub enum Gesture {
    Change(Box<Change>),
    /// Asks which node to add. `at` is on the canvas.
    Add {
        parent: Option<NodePath>,
        on_screen: Pos2,
        at: Option<Pos2>,
    },
    TransitionToNowhere {
        from: NodePath,
        on_screen: Pos2,
    },
}

impl From<Change> for Gesture {
    fn from(change: Change) -> Self {
        Self::Change(Box::new(change))
    }
}

/// The camera on one tree, and the wire that is being dragged in it.
#[derive(Default)]
pub struct View {
    graph: egui_graph::View,
    /// Until the designer pans or zooms, the camera keeps the whole tree in view.
    is_steered: bool,
    /// The whole tree was asked for, however small that makes it.
    shows_all: bool,
    dragged: Option<(NodePath, Handle)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Handle {
    Parent,
    Child,
    Transition,
}

impl Handle {
    fn on(self, card: Rect) -> Pos2 {
        match self {
            Self::Parent => card.center_top(),
            Self::Child => card.center_bottom(),
            Self::Transition => card.right_top() + vec2(0.0, HEADER_HEIGHT / 2.0),
        }
    }
}

impl View {
    pub fn frame_all(&mut self) {
        (self.is_steered, self.shows_all) = (false, true);
    }

    /// Pans no further than it must to show `card`.
    fn reveal(&mut self, area: Rect, card: Rect) {
        let (visible, wanted) = (self.visible(area), card.expand(MARGIN - 1.0));
        let shift =
            (wanted.max - visible.max).max(Vec2::ZERO) + (wanted.min - visible.min).min(Vec2::ZERO);
        self.graph.scene_rect = self.graph.scene_rect.translate(shift);
        // From here on, selecting another node must not move the view.
        self.is_steered |= shift != Vec2::ZERO;
    }

    /// The part of the canvas that `area` shows.
    pub fn visible(&self, area: Rect) -> Rect {
        let scene = self.graph.scene_rect;
        Rect::from_center_size(
            scene.center(),
            area.size() / ZOOM.clamp((area.size() / scene.size()).min_elem()),
        )
    }

    pub fn to_scene(&self, area: Rect, on_screen: Pos2) -> Pos2 {
        egui::emath::RectTransform::from_to(area, self.visible(area)) * on_screen
    }

    pub fn center_on(&mut self, center: Pos2) {
        self.graph.scene_rect.set_center(center);
        self.is_steered = true;
    }
}

fn node_id(path: &NodePath) -> NodeId {
    NodeId::new(path)
}

pub fn show(
    ui: &mut Ui,
    id: Id,
    view: &mut View,
    diagram: &mut Diagram,
    active: &HashSet<NodeKey>,
    focus: &mut Focus,
    gestures: &mut Vec<Gesture>,
) {
    let area = ui.available_rect_before_wrap();
    let is_pressed = ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
    aim_camera(view, area, diagram, focus, is_pressed);
    view.graph.layout =
        diagram.cards.iter().map(|card| (node_id(&card.path), card.rect.min)).collect();

    let pointer = ui
        .input(|input| input.pointer.latest_pos())
        .map(|on_screen| (on_screen, view.to_scene(area, on_screen)));
    let graph = egui_graph::Graph::from_id(id)
        .zoom_range(ZOOM)
        .dot_grid_step(24.0)
        .selected_nodes(focus.nodes.iter().map(node_id).collect());
    let mut painter = Drawing {
        diagram,
        active,
        focus,
        dragged: &mut view.dragged,
        pointer,
        picked: None,
        clicked: None,
        gestures,
    };
    let shown = ui.scope(|ui| {
        // The library draws its dots, and measures how near a socket is near enough, by these.
        ui.visuals_mut().widgets.noninteractive.bg_stroke.color = palette(ui).wire;
        ui.spacing_mut().interact_size = Vec2::splat(12.0);
        graph.show(&mut view.graph, ui, |ui, show| {
            show.nodes(ui, |nodes, ui| painter.nodes_ui(nodes, ui))
                .edges(ui, |edges, ui| painter.wires_ui(edges, ui));
        })
    });
    let (shown, Drawing { picked, clicked, .. }) = (shown.inner, painter);
    view.is_steered |= shown.response.changed();
    if shown.response.dragged_by(egui::PointerButton::Secondary) {
        view.center_on(view.graph.scene_rect.center() - shown.response.drag_delta());
    }

    if let Some((card, transition)) = picked {
        focus.select_nodes([diagram.cards[card].path.clone()]);
        focus.transition = Some(transition);
    } else if (clicked.is_some() || shown.response.clicked())
        && !ui.input(|input| input.modifiers.ctrl)
    {
        focus.select_nodes(clicked);
    } else if let Some(selected) = shown.selection_changed.filter(|_| {
        !ui.input(|input| {
            input.key_pressed(egui::Key::Delete) || input.key_pressed(egui::Key::Backspace)
        })
    }) {
        focus.select_nodes(
            diagram
                .cards
                .iter()
                .map(|card| card.path.clone())
                .filter(|path| selected.contains(&node_id(path))),
        );
    }
    follow_drag(view, diagram);
    if shown.nodes_moved {
        view.is_steered = true;
        gestures.push(Gesture::from(Change::Place(
            diagram.cards.iter().map(|card| (card.key.clone(), card.rect.min)).collect(),
        )));
    }
    let Some((on_screen, at)) = pointer else { return };
    if shown.response.secondary_clicked() || shown.response.double_clicked() {
        gestures.push(Gesture::Add { parent: None, on_screen, at: Some(at) });
    }
    if let Some((from, handle)) =
        view.dragged.take_if(|_| !ui.input(|input| input.pointer.primary_down()))
        && area.contains(on_screen)
    {
        let was_click = ui.input(|input| input.pointer.any_click());
        gestures.extend(drop_wire(
            diagram,
            from,
            handle,
            on_screen,
            Some(at).filter(|_| !was_click),
        ));
    }
    widgets::named(shown.response, "Canvas");
}

fn aim_camera(view: &mut View, area: Rect, diagram: &Diagram, focus: &mut Focus, is_pressed: bool) {
    let selected = diagram.cards.iter().find(|card| focus.nodes.contains(&card.path));
    let is_held = is_pressed && view.graph.scene_rect.is_positive();
    if !view.is_steered && !is_held {
        let bounds = diagram.bounds().expand(MARGIN);
        let least = if view.shows_all { ZOOM.min } else { LEGIBLE_ZOOM };
        let size = area.size() / (area.size() / bounds.size()).min_elem().min(1.0).max(least);
        view.graph.scene_rect = Rect::from_center_size(bounds.center().round(), size);
        // Where the tree does not fit, the selected node or else the root is in view.
        if let Some(card) = selected.or(diagram.cards.first()) {
            view.reveal(area, card.rect);
        }
    } else if let Some(card) = selected.filter(|_| focus.wants_nodes_in_view) {
        view.reveal(area, card.rect);
    }
    focus.wants_nodes_in_view = false;
}

/// Moves the cards to where the library has dragged them.
fn follow_drag(view: &View, diagram: &mut Diagram) {
    let mut has_moved = false;
    for card in &mut diagram.cards {
        if let Some(&corner) = view
            .graph
            .layout
            .get(&node_id(&card.path))
            .filter(|corner| corner.distance(card.rect.min) >= 1.0)
        {
            card.rect = Rect::from_min_size(corner, card.rect.size());
            has_moved = true;
        }
    }
    if has_moved {
        diagram.wires = wires::route(&diagram.cards);
    }
}

/// A wire can be dropped anywhere on a card. `at` is `None` for a click on its handle.
fn drop_wire(
    diagram: &Diagram,
    from: NodePath,
    handle: Handle,
    on_screen: Pos2,
    at: Option<Pos2>,
) -> Option<Gesture> {
    let target =
        at.and_then(|at| diagram.cards.iter().rfind(|card| card.rect.expand(8.0).contains(at)));
    let change = match (handle, target) {
        (Handle::Parent | Handle::Child, Some(card)) if card.path == from => return None,
        (Handle::Child, Some(card)) => {
            Change::Reparent { node: card.path.clone(), parent: Some(from) }
        }
        (Handle::Child, None) => return Some(Gesture::Add { parent: Some(from), on_screen, at }),
        (Handle::Parent, _) => Change::Reparent {
            node: at.map(|_| from)?,
            parent: target.map(|card| card.path.clone()),
        },
        (Handle::Transition, Some(card)) => {
            Change::Transition { from, to: Destination::State(card.key.clone()) }
        }
        (Handle::Transition, None) => {
            return Some(Gesture::TransitionToNowhere { from, on_screen });
        }
    };
    Some(Gesture::from(change))
}

/// One frame of the canvas.
struct Drawing<'a> {
    diagram: &'a Diagram,
    active: &'a HashSet<NodeKey>,
    focus: &'a Focus,
    dragged: &'a mut Option<(NodePath, Handle)>,
    /// On the screen, and on the canvas.
    pointer: Option<(Pos2, Pos2)>,
    /// The card, and its transition, whose label was clicked.
    picked: Option<(usize, usize)>,
    /// The library misses a click whose press and release fall in one frame.
    clicked: Option<NodePath>,
    gestures: &'a mut Vec<Gesture>,
}

impl Drawing<'_> {
    fn is_active(&self, card: &Card) -> bool {
        card.path.is_wired() && self.active.contains(&card.key)
    }

    fn nodes_ui(&mut self, nodes: &mut NodesCtx<'_>, ui: &mut Ui) {
        for card in &self.diagram.cards {
            let node = egui_graph::node::Node::from_id(node_id(&card.path))
                .flow(egui::Direction::TopDown)
                .inputs(usize::from(!card.path.is_root()))
                .outputs(usize::from(card.takes_children))
                .max_width(card.rect.width())
                .socket_color(egui::Color32::TRANSPARENT)
                .animation_time(0.0);
            let shown = node.show_or_cull(nodes, ui, |node| {
                let interaction = node.interaction();
                node.framed_with(egui::Frame::NONE, |ui, sockets| {
                    let (_, rect) = ui.allocate_space(card.rect.size());
                    if !card.path.is_root() {
                        sockets.input(0, rect);
                    }
                    if card.takes_children {
                        sockets.output(0, rect);
                    }
                    self.card_ui(
                        ui,
                        rect,
                        card,
                        interaction.selected || interaction.in_selection_rect,
                    )
                })
            });
            let response = widgets::as_button(
                (*shown).clone(),
                &format!("Node {}", card.title),
                shown.selected(),
            );
            if response.clicked() {
                self.clicked = Some(card.path.clone());
            }
            if shown.inner().is_some_and(|is_cut| is_cut) || !card.problems.is_empty() {
                response.clone().on_hover_ui(|ui| draw::card_tooltip_ui(ui, card));
            }
            response.context_menu(|ui| self.card_menu_ui(ui, card));
        }
    }

    /// Says whether any of its text was cut short.
    fn card_ui(&mut self, ui: &mut Ui, rect: Rect, card: &Card, is_selected: bool) -> bool {
        let is_hovered = self.pointer.is_some_and(|(_, at)| rect.expand(8.0).contains(at));
        let is_cut = draw::paint_card(
            ui,
            rect,
            card,
            Look { is_active: self.is_active(card), is_selected, is_hovered },
        );
        let handles = [
            (Handle::Parent, !card.path.is_root()),
            (Handle::Child, card.takes_children),
            (Handle::Transition, self.diagram.has_transitions),
        ];
        for (handle, _) in handles.into_iter().filter(|&(_, is_there)| is_there) {
            self.handle_ui(ui, handle.on(rect), card, handle, is_hovered || is_selected);
        }
        is_cut
    }

    /// The library's own sockets take a press only outside their node, which is hard to hit.
    fn handle_ui(&mut self, ui: &Ui, center: Pos2, card: &Card, handle: Handle, is_lit: bool) {
        let rect = Rect::from_center_size(center, Vec2::splat(18.0));
        let response =
            ui.interact(rect, ui.id().with((handle as u8, &card.path)), Sense::click_and_drag());
        let colors = palette(ui);
        let wire = if self.is_active(card) { colors.good.text } else { colors.dim };
        let (color, name, help) = match handle {
            Handle::Parent => {
                (wire, "Parent socket", "Drag to a new parent, or to empty space to unwire")
            }
            Handle::Child => {
                (wire, "Child socket", "Drag to a node to adopt it, or click for a new child")
            }
            Handle::Transition => (
                colors.warning.text,
                "Transition handle",
                "Drag to a state for a transition, or click for Succeed, Fail or a new state",
            ),
        };
        let (radius, fill) = (
            if response.hovered() { 6.0 } else { 3.5 },
            if is_lit { color } else { colors.canvas },
        );
        ui.painter().circle(center, radius, fill, Stroke::new(1.2, color.gamma_multiply(0.8)));
        if response.drag_started_by(egui::PointerButton::Primary) || response.clicked() {
            *self.dragged = Some((card.path.clone(), handle));
        }
        widgets::as_button(response, &format!("{name} of {}", card.title), false)
            .on_hover_text(help);
    }

    fn card_menu_ui(&mut self, ui: &mut Ui, card: &Card) {
        let (path, on_screen) = (card.path.clone(), ui.min_rect().min);
        let nodes = if self.focus.nodes.contains(&path) {
            self.focus.nodes.clone()
        } else {
            vec![path.clone()]
        };
        let entries = [
            (
                "Add child…",
                card.takes_children,
                Gesture::Add { parent: Some(path.clone()), on_screen, at: None },
            ),
            (
                "Add transition…",
                self.diagram.has_transitions,
                Gesture::TransitionToNowhere { from: path.clone(), on_screen },
            ),
            ("Duplicate", !path.is_root(), Gesture::from(Change::Duplicate(nodes.clone()))),
            (
                "Unwire",
                card.parent.is_some(),
                Gesture::from(Change::Reparent { node: path.clone(), parent: None }),
            ),
            ("Delete", !path.is_root(), Gesture::from(Change::Delete(nodes))),
        ];
        for (label, fits, gesture) in entries {
            if fits && ui.button(label).clicked() {
                self.gestures.push(gesture);
            }
        }
    }

    fn wires_ui(&mut self, edges: &mut EdgesCtx, ui: &mut Ui) {
        let (cards, colors) = (&self.diagram.cards, palette(ui));
        // Siblings share the first stretch of their wires, so the lit one is drawn last.
        for is_lit in [false, true] {
            for card in cards.iter().filter(|card| self.is_active(card) == is_lit) {
                let Some(parent) = card.parent else { continue };
                let stroke = if is_lit {
                    Stroke::new(2.2, colors.good.text)
                } else {
                    Stroke::new(1.4, colors.wire)
                };
                let ends = ((node_id(&cards[parent].path), 0), (node_id(&card.path), 0));
                Edge::new(ends.0, ends.1, &mut false)
                    .shape(STEP)
                    .stroke(stroke)
                    .hovered_stroke(stroke)
                    .selected_stroke(stroke)
                    .show(edges, ui);
            }
        }
        let visible = ui.clip_rect();
        for wire in self.diagram.wires.iter().filter(|wire| wire.bounds().intersects(visible)) {
            let card = &cards[wire.card];
            let is_selected = self.focus.transition == Some(wire.exit)
                && self.focus.nodes.first() == Some(&card.path);
            if draw::transition_ui(ui, card, wire, is_selected).clicked() {
                self.picked = Some((wire.card, wire.exit));
            }
        }

        if let Some(((path, handle), (_, at))) = self.dragged.as_ref().zip(self.pointer)
            && let Some(from) =
                cards.iter().find(|card| card.path == *path).map(|card| handle.on(card.rect))
        {
            match handle {
                Handle::Transition => {
                    draw::paint_arrow(ui.painter(), &[from, at], colors.warning.text)
                }
                Handle::Parent | Handle::Child => {
                    _ = ui.painter().line_segment([from, at], Stroke::new(2.0, colors.accent.text))
                }
            }
        }
    }
}
