//! The only module that uses `egui_graph`, which pans, zooms, drags and aligns. It is given only
//! the nodes in view, so the canvas keeps the selection itself.

use std::collections::HashSet;

use adjutant_core::model::Tree;
use egui::{Id, PointerButton, Pos2, Rect, Ui};
use egui_graph::{NodeId, NodesCtx};

use super::camera::{MIN_DETAIL_ZOOM, ZOOM_RANGE};
use super::diagram::{Diagram, Part};
use super::live::LiveOverlay;
use super::pointer::{Drag, PointerHandler};
use super::scene::Scene;
use super::{Gesture, TreeView, draw};
use crate::editor::theme::palette;
use crate::editor::widgets;
use crate::editor::workspace::Focus;

/// With more cards in view, they are drawn as plain boxes.
const MAX_DETAILED_CARDS: usize = 250;
/// A card draws this far outside its box, for its sockets, its outline and arrowheads.
const OVERHANG: f32 = 12.0;

/// The inputs that stay the same during a frame.
pub struct FrameContext<'a> {
    pub id: Id,
    pub area: Rect,
    pub tree: &'a Tree,
    pub active: &'a [usize],
    pub live: &'a LiveOverlay<'a>,
}

/// Shows the graph, and returns whether a card has keyboard focus.
pub fn show(
    ui: &mut Ui,
    frame: &FrameContext<'_>,
    view: &mut TreeView,
    diagram: &mut Diagram,
    focus: &mut Focus,
    gestures: &mut Vec<Gesture>,
) -> bool {
    let spread = view.camera.spread_rows(frame.area, diagram.bounds());
    let area = frame.area;
    let camera = &view.camera;
    let selected: HashSet<usize> =
        focus.nodes.iter().filter_map(|it| diagram.card_at_path(it)).collect();
    let mut parts = diagram.parts_in(camera.visible_rect(area).expand(OVERHANG));
    // What is being dragged must not vanish at the edge.
    let grabbed = match &view.drag {
        Drag::Cards { grabbed, .. } => Some(Part::Card(*grabbed)),
        Drag::Wire(wire) => Some(Part::Card(wire.from)),
        Drag::Comment { index, .. } => Some(Part::Comment(*index)),
        Drag::Nothing | Drag::Box(_) => None,
    };
    if let Some((part, Err(position))) = grabbed.map(|part| (part, parts.binary_search(&part))) {
        parts.insert(position, part);
    }
    let mut cards: Vec<usize> = parts.iter().filter_map(|part| part.card()).collect();
    let zoom = camera.zoom(area);
    let is_overview =
        grabbed.is_none() && (cards.len() > MAX_DETAILED_CARDS || zoom < MIN_DETAIL_ZOOM);
    if is_overview {
        cards.clear();
    }

    let (to_drawn, to_true) = (camera.to_screen(area).inverse(), spread.inverse());
    let to_scene = |screen_pos: Pos2| to_true * (to_drawn * screen_pos);
    let origin = ui.input(|input| input.pointer.press_origin()).map(to_scene);
    let pointer = ui.input(|input| input.pointer.latest_pos()).map(|it| (it, to_scene(it)));
    let node_id = |card: usize| NodeId::new(&diagram.cards[card].path);
    let mut library = egui_graph::View {
        scene_rect: camera.scene_rect,
        layout: cards.iter().map(|&card| (node_id(card), diagram.cards[card].rect.min)).collect(),
    };
    let selected_in_view = cards.iter().copied().filter(|card| selected.contains(card));
    let graph = egui_graph::Graph::from_id(frame.id)
        .zoom_range(ZOOM_RANGE)
        .dot_grid(zoom >= MIN_DETAIL_ZOOM)
        .dot_grid_step(24.0)
        .selected_nodes(selected_in_view.map(node_id).collect());
    let mut scene = Scene {
        diagram,
        frame,
        selected: &selected,
        transition: focus.transition,
        comment: view.selected_comment,
        drag: &mut view.drag,
        pointer: pointer.map(|(_, canvas_pos)| canvas_pos),
        event: None,
        has_focus: false,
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
    let (background, Scene { event, has_focus, .. }) = (background.inner, scene);
    view.camera.is_manual |= background.changed();
    view.camera.scene_rect = library.scene_rect;
    if background.dragged_by(PointerButton::Secondary) {
        view.camera.center_on(library.scene_rect.center() - background.drag_delta());
    }
    if let Drag::Cards { grabbed, offset } = &mut view.drag
        && let Some(&corner) = library.layout.get(&NodeId::new(&diagram.cards[*grabbed].path))
        && let step = corner - diagram.cards[*grabbed].rect.min
        && step.length() >= 1.0
        && selected.contains(grabbed)
        && ui.input(|input| input.pointer.is_decidedly_dragging())
    {
        *offset += step;
        diagram.drag_cards(&selected, step);
        view.is_stale = true;
    }

    let (screen_pos, canvas_pos) = pointer.unwrap_or((area.center(), to_scene(area.center())));
    let mut handler = PointerHandler { ui, view, diagram, focus, gestures, screen_pos, canvas_pos };
    if let Some(event) = event {
        handler.handle_event(event);
    }
    handler.handle_background(&background, area, origin, is_overview);
    if !ui.input(|input| input.pointer.primary_down()) {
        handler.release(area);
    }
    widgets::named(background, "Canvas");
    has_focus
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
        scene.record_card_input(&response, index);
        let live = scene.frame.live;
        let is_cut = shown.inner().is_some_and(|is_cut| is_cut);
        if is_cut || !card.problems.is_empty() || live.has_record(card) {
            response.on_hover_ui(|ui| {
                draw::card_tooltip_ui(ui, card);
                live.tooltip_ui(ui, card, None);
            });
        }
    }
}
