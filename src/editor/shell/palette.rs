//! The "Go to anything" search palette.

use adjutant_core::model::{AssetKind, Choice, Node, Place, Source, either_tree};
use egui::Ui;

use super::Next;
use super::dialogs::WIDTH;
use crate::editor::widgets::{self, Item, SearchMenu, glyphs};
use crate::editor::workspace::{Request, UiAction, Workspace};

/// Finds any asset, node, tag or UI action.
pub fn palette_ui(ui: &mut Ui, workspace: &mut Workspace, search: &mut SearchMenu) -> Next {
    enum Target {
        Place(Place),
        Action(UiAction),
    }

    let project = workspace.document.project();
    let mut items = Vec::new();
    let mut add = |label: String, target: Target, glyph, group| {
        items.push(Item::new(label, target).glyph(glyph).group(group));
    };
    for source in project.sources() {
        let (glyph, group) = match &source {
            Source::Asset(asset) => (widgets::asset_glyph(asset.kind), Choice::label(asset.kind)),
            Source::Layout(_) | Source::Stray(_) => continue,
            Source::Settings | Source::Tags => (glyphs::GEAR_SIX, "project"),
        };
        add(project.title_of(&source), Target::Place(source.into()), glyph, group);
    }
    for (id, tree) in &project.trees {
        let asset = AssetKind::Tree.with_id(id);
        let nodes: Vec<_> = either_tree!(&**tree, tree => {
            let nodes = tree.runnable_nodes().into_iter();
            nodes.map(|(path, node)| (path, Node::title(node))).collect()
        });
        for (path, title) in nodes {
            let place = Target::Place(Place::from(asset.clone()).join(path.steps()));
            add(format!("{} › {title}", project.title(&asset)), place, glyphs::RECTANGLE, "node");
        }
    }
    for (at, tag) in project.tags.iter().enumerate() {
        let place = Place::from(Source::Tags).index(at).field("name");
        add(tag.name.0.clone(), Target::Place(place), glyphs::TAG, "tag");
    }
    for &action in UiAction::ALL {
        if action != UiAction::Palette && action.disabled_reason(workspace).is_none() {
            add(action.label().to_owned(), Target::Action(action), glyphs::LIGHTNING, "menu");
        }
    }

    match search.show(ui, WIDTH, true, items) {
        None => return Next::Stay,
        Some(Target::Place(place)) => workspace.reveal(&place),
        Some(Target::Action(action)) => workspace.requests.push(Request::Action(action)),
    }
    Next::Close
}
