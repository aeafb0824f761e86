//! The node editor, for both kinds of tree.
//!
//! A [`Diagram`] is built once for each revision of a tree. A frame draws the part of it that is in
//! view and collects [`Gesture`]s. Those that edit the tree become a [`TreeChange`].

mod actions;
mod auto_layout;
mod bvh;
mod camera;
mod cards;
mod change;
mod clipboard;
mod comments;
mod diagram;
mod draw;
mod editing;
mod extract;
mod find;
mod graph;
mod keys;
mod live;
mod marks;
mod menu;
mod minimap;
mod node;
mod perform;
mod pointer;
mod rules;
mod scene;
mod sockets;
mod toolbar;
mod usage;
mod wires;

pub use node::{CanvasNode, fixed_destinations, new_transition, state_destination};
pub use rules::reparent_errors;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use adjutant_core::model::{AssetKind, NodeKey, NodePath, Tree, TreeId, either_tree};
use egui::{Painter, Pos2, Rect, Ui};

use super::document::Revision;
use super::theme::palette;
use super::widgets::{self, glyphs};
use super::workspace::{Focus, Prompt, TreeChange, Workspace};
use actions::{Action, Selection};
use camera::Camera;
use diagram::Diagram;
use graph::FrameContext;
use live::LiveOverlay;
use marks::TreeChanges;
use menu::{Menu, MenuKind};
use perform::GestureHandler;
use pointer::Drag;

#[derive(Default)]
pub struct Canvas {
    views: HashMap<TreeId, TreeView>,
    diagram: Option<(TreeId, Revision, Diagram)>,
    menu: Option<Menu>,
    /// This is reset on every frame.
    pub is_inspector_hovered: bool,
    /// Whether it is the one of two side by side that the inspector does not follow.
    pub is_beside: bool,
    /// The comparison that the diagram shows, if any.
    marked_changes: Option<Revision>,
}

/// The view state of one tree. None of it is saved.
#[derive(Default)]
struct TreeView {
    camera: Camera,
    drag: Drag,
    /// While a comment is selected, no node is.
    selected_comment: Option<usize>,
    /// These collapsed nodes were expanded to show a node under them, without editing the layout.
    auto_expanded: HashSet<NodeKey>,
    /// The diagram must be rebuilt, although the tree has not changed.
    is_stale: bool,
    shows_minimap: Option<bool>,
    /// The camera should center on the selected node, at a readable zoom.
    wants_jump: bool,
    paste: Option<PendingPaste>,
}

/// A paste from a menu that is waiting for the system to deliver the clipboard's text.
struct PendingPaste {
    parent: Option<NodePath>,
    at: Option<Pos2>,
    deadline_seconds: f64,
}

/// Something that the designer did on the canvas.
enum Gesture {
    Change(Box<TreeChange>),
    Action(Action, MenuAnchor),
    OpenMenu(MenuKind, MenuAnchor),
    Paste { text: String, parent: Option<NodePath>, at: Option<Pos2> },
    Select(NodePath),
    Jump(NodePath),
    ShowVariables,
}

/// The screen position where a menu opens, and the canvas position that was pointed at, if any.
#[derive(Clone, Copy)]
struct MenuAnchor {
    screen_pos: Pos2,
    canvas_pos: Option<Pos2>,
}

impl MenuAnchor {
    fn on_screen(screen_pos: Pos2) -> Self {
        Self { screen_pos, canvas_pos: None }
    }
}

impl From<TreeChange> for Gesture {
    fn from(change: TreeChange) -> Self {
        Self::Change(Box::new(change))
    }
}

impl Canvas {
    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.painter().rect_filled(ui.max_rect(), 0.0, palette(ui).canvas);
        let Some((id, tree)) = shown_tree(workspace) else { return empty_ui(ui, workspace) };
        let revision = workspace.document.revision();
        let mut diagram = self.take_diagram(ui.painter(), workspace, &id, &tree);
        let view = self.views.entry(id.clone()).or_default();
        let focus = &mut workspace.focus;
        let watched = live::pick_watched_actor(&mut workspace.preview, &id, self.is_beside);
        let live = LiveOverlay::new(&workspace.preview, &id, watched);
        let mut active: Vec<usize> =
            live.active_keys().iter().filter_map(|key| diagram.card_with_key(key)).collect();
        active.sort_unstable();

        let mut gestures = Vec::new();
        let selection = view.selection(&diagram, &focus.nodes);
        egui::Frame::new().inner_margin(egui::Margin::symmetric(8, 4)).show(ui, |ui| {
            ui.horizontal(|ui| {
                toolbar::toolbar_ui(ui, &selection, live.actor_name(), &mut gestures)
            });
        });
        let area = ui.available_rect_before_wrap();
        let mut has_focus = false;
        if area.size().min_elem() >= 1.0 {
            view.update_camera(ui, area, &diagram, focus);
            let id = ui.id().with(("canvas", &id));
            let frame = FrameContext { id, area, tree: &tree, active: &active, live: &live };
            has_focus = graph::show(ui, &frame, view, &mut diagram, focus, &mut gestures);
            if view.is_minimap_shown(area, &diagram) {
                minimap::show(ui, area, &mut view.camera, &diagram, &active);
            }
        }

        let selection = view.selection(&diagram, &focus.nodes);
        let is_paste_overdue = view.poll_paste(ui, &mut gestures);
        let is_inspecting = std::mem::take(&mut self.is_inspector_hovered);
        if let Some(menu) = &mut self.menu {
            if !menu.ui(ui, (&workspace.document, &id), &selection, &mut gestures) {
                self.menu = None;
            }
        } else if let Some(anchor) = view.keyboard_anchor(ui, area, has_focus) {
            gestures.extend(keys::handle_keys(ui, &selection, anchor));
        } else if let Some(anchor) = view.keyboard_anchor(ui, area, is_inspecting) {
            gestures.extend(keys::handle_inspector_keys(ui, &selection, anchor));
        }
        if is_paste_overdue {
            workspace.notify("Nothing was pasted: the clipboard holds no text");
        }
        let mut handler = GestureHandler {
            ctx: ui.ctx(),
            workspace,
            id: &id,
            tree: &tree,
            diagram: &diagram,
            area,
            view,
            menu: &mut self.menu,
            watched,
        };
        for gesture in gestures {
            handler.perform(gesture);
        }
        self.diagram = Some((id, revision, diagram));
    }

    /// Applies a change to the shown tree in one undo step, or reports why it cannot.
    pub fn apply(&mut self, ctx: &egui::Context, workspace: &mut Workspace, change: TreeChange) {
        let Some((id, tree)) = shown_tree(workspace) else { return };
        let revision = workspace.document.revision();
        let diagram = self.take_diagram(&ctx.debug_painter(), workspace, &id, &tree);
        let view = self.views.entry(id.clone()).or_default();
        view.camera.is_manual |= change.has_position();
        if let TreeChange::Collapse(nodes, _) = &change {
            for key in either_tree!(&*tree, tree => tree.keys_at(nodes)) {
                view.is_stale |= view.auto_expanded.remove(&key);
            }
        }
        change::apply(workspace, &id, change, &diagram);
        self.diagram = Some((id, revision, diagram));
    }

    /// Takes the cached diagram, or rebuilds it if it is out of date. `painter` measures its text.
    fn take_diagram(
        &mut self,
        painter: &Painter,
        workspace: &Workspace,
        id: &TreeId,
        tree: &Tree,
    ) -> Diagram {
        let view = self.views.entry(id.clone()).or_default();
        let document = &workspace.document;
        let mut has_expanded = false;
        let layout = document.project().layouts.get(id);
        if let Some((node, layout)) = workspace.focus.nodes.first().zip(layout) {
            let ancestors: Vec<NodePath> = node.ancestors().collect();
            for key in either_tree!(tree, tree => tree.keys_at(&ancestors)) {
                has_expanded |= layout.collapsed.contains(&key) && view.auto_expanded.insert(key);
            }
        }
        let comparison = workspace.comparison.shown();
        let version = comparison.map(|it| it.version());
        view.is_stale |= std::mem::replace(&mut self.marked_changes, version) != version;
        let is_stale = has_expanded || (view.is_stale && !matches!(view.drag, Drag::Cards { .. }));
        let cached = self.diagram.take().filter(|(of, ..)| of == id);
        let is_same_tree = cached.is_some();
        match cached {
            Some((_, revision, diagram)) if revision == document.revision() && !is_stale => diagram,
            _ => {
                // A drag or a menu refers to the old tree. The comment editor edits as it is typed.
                (view.drag, view.is_stale) = (Drag::Nothing, false);
                self.menu
                    .take_if(|it| !(is_same_tree && matches!(it.kind, MenuKind::Comment { .. })));
                let changes = comparison
                    .and_then(|it| it.of_tree(id))
                    .map(|(old, changes)| TreeChanges { old, changes });
                Diagram::new(painter, document, (id, tree), &view.auto_expanded, changes)
            }
        }
    }
}

impl TreeView {
    fn selection<'a>(&self, diagram: &'a Diagram, nodes: &[NodePath]) -> Selection<'a> {
        let cards = nodes.iter().filter_map(|node| diagram.cards.get(diagram.card_at_path(node)?));
        let is_selectable = |&index: &usize| nodes.is_empty() && index < diagram.comments.len();
        let comment = self.selected_comment.filter(is_selectable);
        Selection { diagram, cards: cards.collect(), comment }
    }

    fn is_minimap_shown(&self, area: Rect, diagram: &Diagram) -> bool {
        self.shows_minimap.unwrap_or_else(|| minimap::shows_by_default(area, &self.camera, diagram))
    }

    fn update_camera(&mut self, ui: &Ui, area: Rect, diagram: &Diagram, focus: &mut Focus) {
        self.selected_comment.take_if(|_| !focus.nodes.is_empty());
        let is_pressed = ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
        // Nothing may move under a pointer that is pressed.
        if is_pressed && self.camera.scene_rect.is_positive() {
            return;
        }
        let card = focus.nodes.first().and_then(|it| diagram.card_at_path(it));
        let card = card.map(|it| diagram.cards[it].rect);
        if let Some(card) = card.filter(|_| std::mem::take(&mut self.wants_jump)) {
            self.camera.jump_to(area, card.center());
        }
        self.camera.update(area, diagram, card, std::mem::take(&mut focus.wants_nodes_in_view));
        if self.shows_minimap == Some(true) {
            self.camera.avoid_minimap(area, diagram);
        }
    }

    /// Returns an anchor if the canvas should take keys: it is hovered or focused, and not busy.
    fn keyboard_anchor(&self, ui: &Ui, area: Rect, has_focus: bool) -> Option<MenuAnchor> {
        let pointer = ui.input(|input| input.pointer.hover_pos());
        let is_pointed_at = pointer.is_some_and(|at| ui.max_rect().contains(at));
        let pointer = pointer.filter(|&at| area.contains(at));
        let is_free = !widgets::is_menu_open(ui.ctx())
            && !ui.ctx().text_edit_focused()
            && ui.memory(|memory| memory.top_modal_layer().is_none())
            && matches!(self.drag, Drag::Nothing);
        (is_free && (has_focus || is_pointed_at)).then(|| MenuAnchor {
            screen_pos: pointer.unwrap_or(area.center()),
            canvas_pos: pointer.map(|on_screen| self.camera.to_screen(area).inverse() * on_screen),
        })
    }

    /// Returns whether a pending paste has timed out with no text.
    fn poll_paste(&mut self, ui: &Ui, gestures: &mut Vec<Gesture>) -> bool {
        let Some(pending) = self.paste.take() else { return false };
        if let Some(text) = keys::take_paste(ui) {
            gestures.push(Gesture::Paste { text, parent: pending.parent, at: pending.at });
            return false;
        }
        ui.ctx().request_repaint();
        self.paste = Some(pending).filter(|it| ui.input(|input| input.time) < it.deadline_seconds);
        self.paste.is_none()
    }
}

fn shown_tree(workspace: &Workspace) -> Option<(TreeId, Arc<Tree>)> {
    let id = workspace.focus.tree.clone()?;
    let tree = Arc::clone(workspace.document.project().trees.get(&id)?);
    Some((id, tree))
}

fn empty_ui(ui: &mut Ui, workspace: &mut Workspace) {
    ui.add_space((ui.available_height() / 2.0 - 60.0).max(0.0));
    let is_command = workspace.focus.asset().is_some_and(|asset| {
        asset.kind == AssetKind::Command && workspace.document.project().contains(asset)
    });
    let hint = if is_command {
        "This command runs no tree. Choose one under Runs in the inspector, or make one there."
    } else {
        "Pick a command or a tree in Assets."
    };
    widgets::hint_ui(ui, hint);
    if !is_command
        && ui.vertical_centered(|ui| widgets::button(ui, glyphs::PLUS, "New tree")).inner.clicked()
    {
        workspace.prompt(Prompt::NewAsset(AssetKind::Tree));
    }
}
