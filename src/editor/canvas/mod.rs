//! The node editor, for both kinds of tree.

mod change;
mod diagram;
mod draw;
mod graph;
mod minimap;
mod node;
mod tidy;
mod wires;

pub use change::{Change, refusals};
pub use node::{CanvasNode, destination_word, fixed_destinations, new_transition};

use std::collections::{HashMap, HashSet};

use egui::{Id, Key, Modifiers, Popup, PopupCloseBehavior, Pos2, RichText, Ui, Vec2};

use super::document::{Document, Revision};
use super::form::Form;
use super::preview::Preview;
use super::shell::Dialog;
use super::theme::{self, palette};
use super::widgets::{self, Item, Search, glyphs};
use super::workspace::{Request, Workspace};
use crate::model::{AssetKind, BehaviorNode, NodeKey, NodePath, Source, State, Tree, TreeId};
use change::NewNode;
use diagram::Diagram;
use graph::{Gesture, View};

#[derive(Default)]
pub struct Canvas {
    views: HashMap<TreeId, View>,
    diagram: Option<(TreeId, Revision, Diagram)>,
    menu: Option<Menu>,
}

/// A search for what to put at a place on the canvas.
struct Menu {
    on_screen: Pos2,
    /// Where the new node goes, if a place was pointed at.
    at: Option<Pos2>,
    purpose: Purpose,
    search: Search,
    /// The click that opened it must not close it.
    is_new: bool,
}

enum Purpose {
    Node { parent: Option<NodePath> },
    Transition { from: NodePath },
}

impl Canvas {
    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.painter().rect_filled(ui.max_rect(), 0.0, palette(ui).canvas);
        let document = &workspace.document;
        let Some((id, tree)) =
            workspace.focus.tree.as_ref().and_then(|id| document.project().trees.get_key_value(id))
        else {
            return empty_ui(ui, workspace);
        };
        let (id, tree) = (id.clone(), std::sync::Arc::clone(tree));
        let (revision, mut diagram) =
            (document.revision(), self.take_diagram(ui.painter(), document, &id, &tree));

        let (watched, active) = watch(&workspace.preview, &id);
        let view = self.views.entry(id.clone()).or_default();
        let mut gestures = Vec::new();
        egui::Frame::new().inner_margin(egui::Margin::symmetric(8, 4)).show(ui, |ui| {
            ui.horizontal(|ui| toolbar_ui(ui, workspace, view, watched.as_deref(), &mut gestures));
        });
        let area = ui.available_rect_before_wrap();
        let is_pointed_at =
            ui.input(|input| input.pointer.hover_pos()).is_some_and(|at| area.contains(at))
                && !ui.ctx().any_popup_open()
                && ui.memory(|memory| memory.top_modal_layer().is_none());
        graph::show(
            ui,
            Id::new(("canvas", &id)),
            view,
            &mut diagram,
            &active,
            &mut workspace.focus,
            &mut gestures,
        );
        minimap::show(ui, area, view, &diagram, &active);
        if is_pointed_at && self.menu.is_none() && !ui.ctx().text_edit_focused() {
            keys(ui, area, view, &workspace.focus.nodes, &mut gestures);
        }
        self.diagram = Some((id, revision, diagram));

        for gesture in gestures {
            let (purpose, on_screen, at) = match gesture {
                Gesture::Change(change) => {
                    workspace.requests.push(Request::ChangeTree(change));
                    continue;
                }
                Gesture::Add { parent, on_screen, at } => (Purpose::Node { parent }, on_screen, at),
                Gesture::TransitionToNowhere { from, on_screen } => {
                    (Purpose::Transition { from }, on_screen, None)
                }
            };
            self.menu =
                Some(Menu { on_screen, at, purpose, search: Search::default(), is_new: true });
        }
        self.menu_ui(ui, workspace, &tree);
    }

    /// Makes a change to the tree that is shown, in one undo step, or says why not.
    pub fn apply(&mut self, ctx: &egui::Context, workspace: &mut Workspace, change: Change) {
        let trees = &workspace.document.project().trees;
        let Some((id, tree)) = workspace.focus.tree.as_ref().and_then(|id| trees.get_key_value(id))
        else {
            return;
        };
        let diagram = self.take_diagram(&ctx.debug_painter(), &workspace.document, id, tree);
        let corners: HashMap<&NodeKey, Pos2> =
            diagram.cards.iter().map(|card| (&card.key, card.rect.min)).collect();
        change::apply(workspace, change, &|key| corners.get(key).copied());
    }

    /// The diagram of the tree as it is now. `painter` measures its text.
    fn take_diagram(
        &mut self,
        painter: &egui::Painter,
        document: &Document,
        id: &TreeId,
        tree: &Tree,
    ) -> Diagram {
        match self.diagram.take() {
            Some((of, revision, diagram)) if of == *id && revision == document.revision() => {
                diagram
            }
            _ => {
                // An open menu points at a node of the tree as it was.
                self.menu = None;
                Diagram::new(painter, document, id, tree)
            }
        }
    }

    fn menu_ui(&mut self, ui: &Ui, workspace: &mut Workspace, tree: &Tree) {
        let Some(menu) = &mut self.menu else { return };
        let mut form = Form::new(workspace.document.project(), &workspace.document.checked().pack);
        form.variables =
            workspace.focus.tree.as_ref().map_or(Vec::new(), |id| form.variables_of(id));
        let items = match &menu.purpose {
            Purpose::Node { parent } => {
                let nodes: Vec<_> = match tree {
                    Tree::State(_) => State::menu(&form)
                        .into_iter()
                        .map(|item| item.map(NewNode::State))
                        .collect(),
                    Tree::Behavior(_) => BehaviorNode::menu(&form)
                        .into_iter()
                        .map(|item| item.map(NewNode::Behavior))
                        .collect(),
                };
                let add = |node| Change::Add { parent: parent.clone(), node, at: menu.at };
                nodes.into_iter().map(|item| item.map(add)).collect()
            }
            Purpose::Transition { from } => {
                let to_new = State::menu(&form).into_iter().map(|item| {
                    item.group("new state")
                        .map(|state| Change::TransitionToNew { from: from.clone(), state })
                });
                let fixed = fixed_destinations()
                    .into_iter()
                    .map(|item| item.map(|to| Change::Transition { from: from.clone(), to }));
                fixed.chain(to_new).collect::<Vec<Item<Change>>>()
            }
        };
        let closing = if std::mem::take(&mut menu.is_new) {
            PopupCloseBehavior::IgnoreClicks
        } else {
            PopupCloseBehavior::CloseOnClickOutside
        };
        let mut is_open = true;
        let popup =
            Popup::new(Id::new("canvas menu"), ui.ctx().clone(), menu.on_screen, ui.layer_id());
        let shown = popup
            .open_bool(&mut is_open)
            .close_behavior(closing)
            .show(|ui| menu.search.show(ui, 260.0, true, items));
        let picked = shown.and_then(|shown| shown.inner);
        if !is_open || picked.is_some() {
            self.menu = None;
        }
        workspace.requests.extend(picked.map(Box::new).map(Request::ChangeTree));
    }
}

fn empty_ui(ui: &mut Ui, workspace: &mut Workspace) {
    ui.add_space((ui.available_height() / 2.0 - 60.0).max(0.0));
    let is_command = workspace.focus.asset().is_some_and(|asset| asset.kind == AssetKind::Command);
    let hint = if is_command {
        "This command runs no tree. Choose one under Runs in the inspector, or make one there."
    } else {
        "Pick a command or a tree on the left."
    };
    widgets::hint_ui(ui, hint);
    if !is_command
        && ui.vertical_centered(|ui| widgets::button(ui, glyphs::PLUS, "New tree")).inner.clicked()
    {
        workspace.ask(Dialog::new_asset(AssetKind::Tree));
    }
}

/// Who is watched, and its active nodes in this tree: a selected actor that runs it, or else any.
fn watch(preview: &Preview, tree: &TreeId) -> (Option<String>, HashSet<NodeKey>) {
    let (sandbox, runtime) = (&preview.sandbox, &preview.sandbox.runtime);
    let mut candidates =
        preview.selection.iter().copied().chain(preview.selected_units()).chain(runtime.actors());
    let watched = candidates.find_map(|actor| {
        let is_it = |index| sandbox.pack().tree_id(index) == &**tree;
        let running = runtime.running_trees(actor).into_iter().find(|running| is_it(running.tree));
        // A brain that ends within each tick is never found running.
        let brain = runtime.kind_of(actor).and_then(|kind| sandbox.pack().kinds[kind].brain);
        let active =
            running.map(|running| running.active).or(brain.is_some_and(is_it).then(Vec::new))?;
        Some((
            Some(sandbox.world.name(actor).to_owned()),
            active.iter().map(|node| node.name().into()).collect(),
        ))
    });
    watched.unwrap_or_default()
}

fn toolbar_ui(
    ui: &mut Ui,
    workspace: &mut Workspace,
    view: &mut View,
    watched: Option<&str>,
    gestures: &mut Vec<Gesture>,
) {
    ui.add_space(4.0);
    match watched {
        Some(name) => {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.weak("Watching");
            ui.label(RichText::new(name).color(palette(ui).strong));
        }
        None => _ = ui.weak("No unit is running this tree"),
    }
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let selected = workspace.focus.nodes.clone();
        if widgets::icon_button(ui, glyphs::CORNERS_OUT, "Frame all").clicked() {
            view.frame_all();
        }
        if widgets::icon_button(ui, glyphs::TREE_STRUCTURE, "Tidy the layout").clicked() {
            gestures.push(Gesture::from(Change::Tidy));
            view.frame_all();
        }
        let can_edit = selected.iter().any(|node| !node.is_root());
        for (glyph, name, change) in [
            (glyphs::TRASH, "Delete nodes", Change::Delete as fn(_) -> _),
            (glyphs::COPY, "Duplicate nodes", Change::Duplicate),
        ] {
            let button =
                ui.add_enabled_ui(can_edit, |ui| widgets::icon_button(ui, glyph, name)).inner;
            if button.on_disabled_hover_text("Select a node other than the root").clicked() {
                gestures.push(Gesture::from(change(selected.clone())));
            }
        }
        let button = widgets::flat_button(ui, glyphs::SLIDERS_HORIZONTAL, "Variables");
        let button = widgets::named(button, "Tree variables")
            .on_hover_text("The tree's variables, evaluators and global actions");
        if let Some(id) = workspace.focus.tree.clone().filter(|_| button.clicked()) {
            workspace.reveal(&Source::Asset(AssetKind::Tree.with_id(&id)).into());
        }
        let add = widgets::add_button(ui, "Add node")
            .on_hover_text("Add a child to the selected node, or to the root");
        if add.clicked() {
            let parent = Some(selected.first().cloned().unwrap_or_else(NodePath::root));
            gestures.push(Gesture::Add {
                parent,
                on_screen: add.rect.left_bottom() + Vec2::Y * theme::CORNER,
                at: None,
            });
        }
    });
}

/// Keys count only while the pointer is over the canvas.
fn keys(
    ui: &Ui,
    area: egui::Rect,
    view: &mut View,
    selected: &[NodePath],
    gestures: &mut Vec<Gesture>,
) {
    let pressed =
        |modifiers: Modifiers, key: Key| ui.input_mut(|input| input.consume_key(modifiers, key));
    if !selected.is_empty()
        && (pressed(Modifiers::NONE, Key::Delete) || pressed(Modifiers::NONE, Key::Backspace))
    {
        gestures.push(Gesture::from(Change::Delete(selected.to_vec())));
    }
    if !selected.is_empty() && pressed(Modifiers::COMMAND, Key::D) {
        gestures.push(Gesture::from(Change::Duplicate(selected.to_vec())));
    }
    if pressed(Modifiers::NONE, Key::F) {
        view.frame_all();
    }
    if let Some(on_screen) =
        ui.input(|input| input.pointer.hover_pos()).filter(|_| pressed(Modifiers::NONE, Key::Space))
    {
        gestures.push(Gesture::Add {
            parent: selected.first().cloned(),
            on_screen,
            at: Some(view.to_scene(area, on_screen)),
        });
    }
}
