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
    for source in project.sources() {
        let (glyph, group) = match &source {
            Source::Asset(asset) => (widgets::asset_glyph(asset.kind), Choice::label(asset.kind)),
            Source::Layout(_) | Source::Stray(_) => continue,
            Source::Settings | Source::Tags => (glyphs::GEAR_SIX, "project"),
        };
        let item = Item::new(project.title_of(&source), Target::Place(source.into()));
        items.push(item.glyph(glyph).group(group));
    }
    for (id, tree) in &project.trees {
        let asset = AssetKind::Tree.with_id(id);
        let nodes: Vec<_> = either_tree!(&**tree, tree => {
            let nodes = tree.runnable_nodes().into_iter();
            nodes.map(|(path, node)| (path, Node::title(node))).collect()
        });
        items.extend(nodes.into_iter().map(|(path, title)| {
            let place = Place::from(asset.clone()).join(path.steps());
            Item::new(format!("{} › {title}", project.title(&asset)), Target::Place(place))
                .glyph(glyphs::RECTANGLE)
                .group("node")
        }));
    }
    items.extend(project.tags.iter().enumerate().map(|(at, tag)| {
        Item::new(&tag.name.0, Target::Place(Place::from(Source::Tags).index(at).field("name")))
            .glyph(glyphs::TAG)
            .group("tag")
    }));
    let actions = UiAction::ALL.iter().filter(|&&action| {
        action != UiAction::Palette && action.disabled_reason(workspace).is_none()
    });
    items.extend(actions.map(|&action| {
        Item::new(action.label(), Target::Action(action)).glyph(glyphs::LIGHTNING).group("menu")
    }));

    match search.show(ui, WIDTH, true, items) {
        None => return Next::Stay,
        Some(Target::Place(place)) => workspace.reveal(&place),
        Some(Target::Action(action)) => workspace.requests.push(Request::Action(action)),
    }
    Next::Close
}
