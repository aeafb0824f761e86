//! The only module that uses `egui_graph`, which pans, zooms, drags and aligns. It is given only
//! the nodes in view, so the canvas keeps the selection itself.

use std::collections::HashSet;

use egui::{Id, PointerButton, Pos2, Rect, Ui};
use egui_graph::{NodeId, NodesCtx};

use super::camera::{LEAST_DETAILED_ZOOM, ZOOM};
use super::diagram::{Diagram, Part};
use super::hand::{Drag, Hand};
use super::live::Live;
use super::scene::Scene;
use super::{Gesture, View, draw};
use crate::editor::theme::palette;
use crate::editor::widgets;
use crate::editor::workspace::Focus;
use crate::model::Tree;

/// With more cards in view, they are drawn as plain boxes.
const MOST_CARDS: usize = 250;
/// A card draws this far outside its box, for its sockets, its outline and arrowheads.
const OVERHANG: f32 = 12.0;

/// The inputs that stay the same during a frame.
pub struct Shown<'a> {
    pub id: Id,
    pub area: Rect,
    pub tree: &'a Tree,
    pub active: &'a [usize],
    pub live: &'a Live<'a>,
}

/// Shows the graph, and returns whether a card has keyboard focus.
pub fn show(
    ui: &mut Ui,
    shown: &Shown<'_>,
    view: &mut View,
    diagram: &mut Diagram,
    focus: &mut Focus,
    gestures: &mut Vec<Gesture>,
) -> bool {
    let spread = view.camera.spread_rows(shown.area, diagram.bounds());
    let area = shown.area;
    let camera = &view.camera;
    let selected: HashSet<usize> =
        focus.nodes.iter().filter_map(|it| diagram.at_path(it)).collect();
    let mut parts = diagram.parts_in(camera.visible(area).expand(OVERHANG));
    // What is being dragged must not vanish at the edge.
    let held = match &view.drag {
        Drag::Cards { held, .. } => Some(Part::Card(*held)),
        Drag::Wire(wire) => Some(Part::Card(wire.from)),
        Drag::Comment { index, .. } => Some(Part::Note(*index)),
        Drag::Nothing | Drag::Box(_) => None,
    };
    if let Some((part, Err(position))) = held.map(|part| (part, parts.binary_search(&part))) {
        parts.insert(position, part);
    }
    let mut cards: Vec<usize> = parts.iter().filter_map(|part| part.card()).collect();
    let zoom = camera.zoom(area);
    let is_overview = held.is_none() && (cards.len() > MOST_CARDS || zoom < LEAST_DETAILED_ZOOM);
    if is_overview {
        cards.clear();
    }

    let (to_drawn, to_true) = (camera.to_screen(area).inverse(), spread.inverse());
    let to_scene = |on_screen: Pos2| to_true * (to_drawn * on_screen);
    let origin = ui.input(|input| input.pointer.press_origin()).map(to_scene);
    let pointer = ui.input(|input| input.pointer.latest_pos()).map(|it| (it, to_scene(it)));
    let node_id = |card: usize| NodeId::new(&diagram.cards[card].path);
    let mut library = egui_graph::View {
        scene_rect: camera.scene,
        layout: cards.iter().map(|&card| (node_id(card), diagram.cards[card].rect.min)).collect(),
    };
    let graph = egui_graph::Graph::from_id(shown.id)
        .zoom_range(ZOOM)
        .dot_grid(zoom >= LEAST_DETAILED_ZOOM)
        .dot_grid_step(24.0)
        .selected_nodes(
            cards.iter().copied().filter(|it| selected.contains(it)).map(node_id).collect(),
        );
    let mut scene = Scene {
        diagram,
        shown,
        selected: &selected,
        transition: focus.transition,
        comment: view.comment,
        drag: &mut view.drag,
        pointer: pointer.map(|(_, at)| at),
        touch: None,
        has_keyboard: false,
    };
    let background = ui.scope(|ui| {
        // The library draws its dots in this color.
        ui.visuals_mut().widgets.noninteractive.bg_stroke.color = palette(ui).wire;
        let content = graph.show(&mut library, ui, |ui, show| {
            let show = show.nodes(ui, |nodes, ui| nodes_ui(nodes, ui, &cards, &mut scene));
            show.edges(ui, |_, ui| {
                if is_overview {
                    scene.overview_ui(ui, &parts, zoom, spread)
                } else {
                    scene.wires_ui(ui, &parts)
                }
            });
        });
        content.response
    });
    let (background, Scene { touch, has_keyboard, .. }) = (background.inner, scene);
    view.camera.is_steered |= background.changed();
    view.camera.scene = library.scene_rect;
    if background.dragged_by(PointerButton::Secondary) {
        view.camera.center_on(library.scene_rect.center() - background.drag_delta());
    }
    if let Drag::Cards { held, by } = &mut view.drag
        && let Some(&corner) = library.layout.get(&NodeId::new(&diagram.cards[*held].path))
        && let step = corner - diagram.cards[*held].rect.min
        && step.length() >= 1.0
        && selected.contains(held)
        && ui.input(|input| input.pointer.is_decidedly_dragging())
    {
        *by += step;
        diagram.shift(&selected, step);
        view.is_stale = true;
    }

    let (on_screen, at) = pointer.unwrap_or((area.center(), to_scene(area.center())));
    let mut hand = Hand { ui, view, diagram, focus, gestures, on_screen, at };
    if let Some(touch) = touch {
        hand.touch(touch);
    }
    hand.touch_background(&background, area, origin, is_overview);
    if !ui.input(|input| input.pointer.primary_down()) {
        hand.release(area);
    }
    widgets::named(background, "Canvas");
    has_keyboard
}

fn nodes_ui(nodes: &mut NodesCtx<'_>, ui: &mut Ui, cards: &[usize], scene: &mut Scene<'_>) {
    for &index in cards {
        let card = &scene.diagram.cards[index];
        let node = egui_graph::node::Node::from_id(NodeId::new(&card.path))
            .flow(egui::Direction::TopDown)
            .max_width(card.rect.width())
            .animation_time(0.0);
        let shown = node.show_or_cull(nodes, ui, |node| {
            node.framed_with(egui::Frame::NONE, |ui, _| {
                let (_, rect) = ui.allocate_space(card.rect.size());
                scene.card_ui(ui, rect, index)
            })
        });
        let name = format!("Node {}", card.title);
        let response = widgets::as_button((*shown).clone(), &name, scene.selected.contains(&index));
        widgets::paint_focus(ui, &response, crate::editor::theme::CORNER);
        scene.note_card(&response, index);
        let live = scene.shown.live;
        if shown.inner().is_some_and(|is_cut| is_cut)
            || !card.problems.is_empty()
            || live.knows(card)
        {
            response.on_hover_ui(|ui| {
                draw::card_tooltip_ui(ui, card);
                live.tooltip_ui(ui, card, None);
            });
        }
    }
}
