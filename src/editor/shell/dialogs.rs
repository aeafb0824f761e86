//! Questions and messages, one at a time.

use egui::{Align, Key, Layout, Modal, RichText, Ui};

use super::asset_dialogs::{self, NewAsset};
use super::path_dialog::PathDialog;
use super::{PathPurpose, UiAction, files};
use crate::editor::canvas::CanvasNode;
use crate::editor::document::Document;
use crate::editor::inspector::title_of;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, Item, Search, glyphs};
use crate::editor::workspace::{Request, Workspace};
use crate::model::{AssetKind, AssetRef, Choice, Place, Source, capitalized, counted, either_tree};

const WIDTH: f32 = 440.0;

pub enum Dialog {
    Message {
        title: String,
        text: String,
    },
    /// Asks about unsaved edits before leaving. With none, it leaves at once.
    Unsaved(Leaving),
    /// Warns that saving drops comments from these files.
    Comments(Vec<Source>, Option<Leaving>),
    Path(PathDialog),
    NewAsset(NewAsset),
    Rename(AssetRef, String),
    Delete(AssetRef, Vec<Source>),
    Palette(Search),
    Controls,
}

/// What ends the work on the open project.
#[derive(Clone, Copy)]
pub enum Leaving {
    Quit,
    Open,
    NewProject,
    Reload,
    Sample(&'static str),
}

/// What follows from a frame of a dialog, or from a step of saving or opening.
pub enum Next {
    Stay,
    Close,
    Ask(Dialog),
    Open(Box<Document>),
    Quit,
}

impl Dialog {
    pub fn path(purpose: PathPurpose, suggested: String) -> Self {
        Self::Path(PathDialog::new(purpose, suggested))
    }

    pub fn new_asset(kind: AssetKind) -> Self {
        Self::NewAsset(NewAsset::new(kind, None))
    }

    pub fn derive(parent: &AssetRef) -> Self {
        Self::NewAsset(NewAsset::new(AssetKind::Command, Some(parent.id.as_str().into())))
    }

    pub fn failure(title: &str, why: impl ToString) -> Self {
        Self::Message { title: title.to_owned(), text: capitalized(&why.to_string()) }
    }

    pub fn show(&mut self, ctx: &egui::Context, workspace: &mut Workspace) -> Next {
        if let Self::Unsaved(leaving) = self
            && workspace.document.unsaved().is_empty()
        {
            return files::leave(workspace, *leaving);
        }
        let id = egui::Id::new(("dialog", std::mem::discriminant(self)));
        let frame = egui::Frame::window(&ctx.global_style());
        let shown = Modal::new(id).frame(frame).show(ctx, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing.y = theme::GAP;
            self.content_ui(ui, workspace)
        });
        if shown.should_close() && matches!(shown.inner, Next::Stay) {
            Next::Close
        } else {
            shown.inner
        }
    }

    fn content_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Next {
        match self {
            Self::Message { title, text } => {
                title_ui(ui, title);
                ui.add(egui::Label::new(text.as_str()).selectable(true));
                acknowledge_ui(ui)
            }
            Self::Unsaved(leaving) => unsaved_ui(ui, workspace, *leaving),
            Self::Comments(sources, then) => {
                title_ui(ui, "Save without comments?");
                ui.label("Saving keeps the comment at the top of a file, and drops the others. Notes in the inspector are always kept.");
                sources_ui(ui, workspace, sources);
                answer_ui(ui, "Save anyway", true, || files::write(workspace, *then))
            }
            Self::Path(dialog) => dialog.ui(ui, workspace),
            Self::NewAsset(dialog) => dialog.ui(ui, workspace),
            Self::Rename(asset, id) => asset_dialogs::rename_ui(ui, workspace, asset, id),
            Self::Delete(asset, uses) => asset_dialogs::delete_ui(ui, workspace, asset, uses),
            Self::Palette(search) => palette_ui(ui, workspace, search),
            Self::Controls => controls_ui(ui),
        }
    }
}

pub fn title_ui(ui: &mut Ui, title: &str) {
    ui.label(RichText::new(title).heading().color(palette(ui).strong));
}

fn buttons_ui<R>(ui: &mut Ui, buttons: impl FnOnce(&mut Ui) -> R) -> R {
    ui.add_space(theme::GAP);
    ui.spacing_mut().interact_size.y = theme::ROW;
    ui.allocate_ui_with_layout(
        egui::vec2(ui.available_width(), theme::ROW),
        Layout::right_to_left(Align::Center),
        buttons,
    )
    .inner
}

/// Enter presses it, unless another button or a menu has the keyboard.
fn default_button(ui: &mut Ui, text: &str, is_enabled: bool) -> bool {
    let is_free = ui.memory(|memory| memory.focused().is_none()) || ui.ctx().text_edit_focused();
    let is_entered = is_enabled && is_free && ui.input(|input| input.key_pressed(Key::Enter));
    widgets::primary_button(ui, is_enabled, text).clicked() || is_entered
}

fn acknowledge_ui(ui: &mut Ui) -> Next {
    if buttons_ui(ui, |ui| default_button(ui, "OK", true)) { Next::Close } else { Next::Stay }
}

/// Cancel, and a button that does `go`.
pub fn answer_ui(ui: &mut Ui, text: &str, is_enabled: bool, go: impl FnOnce() -> Next) -> Next {
    buttons_ui(ui, |ui| {
        match (default_button(ui, text, is_enabled), ui.button("Cancel").clicked()) {
            (_, true) => Next::Close,
            (true, _) => go(),
            _ => Next::Stay,
        }
    })
}

/// A short list of files.
pub fn sources_ui(ui: &mut Ui, workspace: &Workspace, sources: &[Source]) {
    const LISTED: usize = 8;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for source in sources.iter().take(LISTED) {
            ui.weak(format!(
                "•  {}  ({})",
                title_of(workspace.document.project(), source),
                source.path()
            ));
        }
        if sources.len() > LISTED {
            ui.weak(format!("and {} more", sources.len() - LISTED));
        }
    });
}

fn unsaved_ui(ui: &mut Ui, workspace: &mut Workspace, leaving: Leaving) -> Next {
    title_ui(ui, "Save your changes?");
    ui.label(format!(
        "{} would be lost:",
        counted(workspace.document.unsaved().len(), "unsaved change")
    ));
    sources_ui(ui, workspace, workspace.document.unsaved());
    buttons_ui(ui, |ui| {
        match (
            default_button(ui, "Save", true),
            ui.button("Cancel").clicked(),
            ui.button("Don't save").clicked(),
        ) {
            (_, true, _) => Next::Close,
            (_, _, true) => files::leave(workspace, leaving),
            (true, ..) => files::save(workspace, Some(leaving)),
            _ => Next::Stay,
        }
    })
}

/// Finds any asset, node, tag or UI action.
fn palette_ui(ui: &mut Ui, workspace: &mut Workspace, search: &mut Search) -> Next {
    enum Goal {
        Place(Place),
        Action(UiAction),
    }

    let project = workspace.document.project();
    let mut items = Vec::new();
    for source in project.sources() {
        let (glyph, group) = match &source {
            Source::Asset(asset) => (widgets::asset_glyph(asset.kind), Choice::label(asset.kind)),
            Source::Layout(_) => continue,
            Source::Settings | Source::Tags => (glyphs::GEAR_SIX, "project"),
        };
        items.push(
            Item::new(title_of(project, &source), Goal::Place(source.into()))
                .glyph(glyph)
                .group(group),
        );
    }
    for (id, tree) in &project.trees {
        let asset = AssetKind::Tree.with_id(id);
        let nodes: Vec<_> = either_tree!(&**tree, tree => {
            let nodes = tree.wired_nodes().into_iter();
            nodes.map(|(path, node)| (path, CanvasNode::title(node))).collect()
        });
        items.extend(nodes.into_iter().map(|(path, title)| {
            let place = Place::from(asset.clone()).then(path.steps());
            Item::new(format!("{} › {title}", project.title(&asset)), Goal::Place(place))
                .glyph(glyphs::RECTANGLE)
                .group("node")
        }));
    }
    items.extend(project.tags.iter().map(|tag| {
        Item::new(&tag.name.0, Goal::Place(Source::Tags.into())).glyph(glyphs::TAG).group("tag")
    }));
    let actions = UiAction::ALL
        .iter()
        .filter(|&&action| action != UiAction::Palette && action.obstacle(workspace).is_none());
    items.extend(actions.map(|&action| {
        Item::new(action.label(), Goal::Action(action)).glyph(glyphs::LIGHTNING).group("menu")
    }));

    match search.show(ui, WIDTH, true, items) {
        None => return Next::Stay,
        Some(Goal::Place(place)) => workspace.reveal(&place),
        Some(Goal::Action(action)) => workspace.requests.push(Request::Action(action)),
    }
    Next::Close
}

fn controls_ui(ui: &mut Ui) -> Next {
    const CANVAS: [(&str, &str); 7] = [
        ("Lower socket", "Drag to a node to adopt it, or to empty space for a new child"),
        ("Upper socket", "Drag to a new parent, or to empty space to unwire"),
        ("Orange dot", "Drag to a state for a transition, or click for Succeed or Fail"),
        ("Drag a node", "Move it; siblings run from left to right"),
        ("Space", "Search for a new node; a right-click does too"),
        ("Delete, Ctrl+D", "Delete or duplicate the selected nodes"),
        ("Right-drag", "Pan; Ctrl and the wheel zoom, and F frames all"),
    ];
    const MAP: [(&str, &str); 7] = [
        ("Click, drag", "Select a unit or a box; a double-click selects its squad"),
        ("Card, hotkey", "Pick a command, then its target; Escape lets go"),
        ("Right-click", "Open the command wheel, aimed at that spot"),
        ("Shift, Alt", "Append, or insert in front"),
        ("Ctrl", "Give the order to the most suitable unit alone"),
        ("Colony tools", "Click a tile or drag an area; Escape puts the tool away"),
        ("Right-drag", "Pan; the wheel zooms, and F frames all"),
    ];
    for (title, controls) in [("In the node editor", &CANVAS[..]), ("On the map", &MAP)] {
        title_ui(ui, title);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            controls.iter().for_each(|(input, effect)| {
                _ = widgets::row(ui, input, "", |ui| ui.label(*effect))
            });
        });
    }
    acknowledge_ui(ui)
}
