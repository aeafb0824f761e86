//! The "Go to anything" search palette.

use std::task::Poll;
use std::time::Duration;

use adjutant_core::model::{AssetKind, Choice, Node, NodePath, Place, Source, Step, either_tree};
use adjutant_project::{FoundText, Project};
use egui::Ui;

use super::Next;
use crate::editor::thread::BackgroundTask;
use crate::editor::widgets::{self, Item, SearchMenu, glyphs};
use crate::editor::workspace::{Prompt, Request, UiAction, Workspace};

/// The text that a row shows before what was found.
const LEAD_CHARS: usize = 16;
const MAX_TEXTS: usize = 200;

/// Finds any asset, node, tag, attribute, variable, menu entry or text.
pub struct Palette {
    search: SearchMenu,
    texts: Vec<FoundText>,
    reading: Option<BackgroundTask<Vec<FoundText>>>,
}

enum Target {
    Place(Place),
    Action(UiAction),
    NewAsset(AssetKind),
}

impl Palette {
    pub fn new(project: &Project) -> Self {
        let project = project.clone();
        let reading = Some(BackgroundTask::start(move |progress| {
            project.texts(progress).unwrap_or_default()
        }));
        Self { search: SearchMenu::default(), texts: Vec::new(), reading }
    }

    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Next {
        match self.reading.as_ref().map(BackgroundTask::poll) {
            Some(Poll::Ready(texts)) => {
                (self.texts, self.reading) = (texts.unwrap_or_default(), None)
            }
            Some(Poll::Pending) => ui.ctx().request_repaint_after(Duration::from_millis(30)),
            None => {}
        }
        let mut items = named_items(workspace);
        items.extend(self.text_items(workspace.document.project()));
        match self.search.show(ui, ui.available_width(), true, items) {
            None => return Next::Stay,
            Some(Target::Place(place)) => workspace.reveal(&place),
            Some(Target::Action(action)) => workspace.requests.push(Request::Action(action)),
            Some(Target::NewAsset(kind)) => workspace.prompt(Prompt::NewAsset(kind)),
        }
        Next::Close
    }

    fn text_items(&self, project: &Project) -> Vec<Item<Target>> {
        let query = self.search.query().to_lowercase();
        let item = |FoundText { place, text }: &FoundText| {
            let folded = text.to_lowercase();
            let skipped = folded[..folded.find(&query)?].chars().count().saturating_sub(LEAD_CHARS);
            let excerpt = String::from_iter(text.chars().skip(skipped).take(query.len() + 80))
                .replace('\n', " ");
            let (caption, dots) =
                (project.caption(&place.source), if skipped > 0 { "…" } else { "" });
            let caption = format!("{caption}{}", whereabouts(project, place));
            let item =
                Item::new(format!("{caption}: “{dots}{excerpt}”"), Target::Place(place.clone()));
            Some(item.glyph(glyphs::TEXT_AA).group("text").last())
        };
        self.texts.iter().take_while(|_| query.len() > 1).filter_map(item).take(MAX_TEXTS).collect()
    }
}

/// Returns the node and the field that a place is in, each after a separator.
fn whereabouts(project: &Project, place: &Place) -> String {
    let node = || {
        let Source::Asset(asset) = &place.source else { return None };
        let path = NodePath::from_steps(&place.steps)?;
        either_tree!(&**project.trees.get(asset.id.as_str())?, tree => tree.node(&path).map(Node::title))
    };
    let field = place.steps.iter().rev().find_map(|step| match step {
        Step::Field(name) => Some(name.replace('_', " ")),
        Step::Key(key) => Some(key.clone()),
        _ => None,
    });
    node().into_iter().chain(field).map(|it| format!(" › {it}")).collect()
}

fn named_items(workspace: &Workspace) -> Vec<Item<Target>> {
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
    let settings = Place::from(Source::Settings);
    for name in project.settings.attributes.names() {
        add(
            name.to_owned(),
            Target::Place(settings.field("attributes").key(name)),
            glyphs::HASH,
            "attribute",
        );
    }
    let of_trees = project
        .trees
        .iter()
        .map(|(id, it)| (AssetKind::Tree.with_id(id), "variables", it.variables()));
    let of_commands = project
        .commands
        .iter()
        .map(|(id, it)| (AssetKind::Command.with_id(id), "parameters", &it.parameters));
    for (asset, field, table) in of_trees.chain(of_commands) {
        for name in table.names() {
            let place = Target::Place(Place::from(asset.clone()).field(field).key(name));
            add(
                format!("{} › {name}", project.title(&asset)),
                place,
                glyphs::SLIDERS_HORIZONTAL,
                field.trim_end_matches('s'),
            );
        }
    }
    for name in project.settings.blackboard.names() {
        add(
            name.to_owned(),
            Target::Place(settings.field("blackboard").key(name)),
            glyphs::SLIDERS_HORIZONTAL,
            "blackboard",
        );
    }
    for &action in UiAction::ALL {
        if action != UiAction::Palette && action.disabled_reason(workspace).is_none() {
            add(action.label().to_owned(), Target::Action(action), glyphs::LIGHTNING, "menu");
        }
    }
    // A new command has a menu entry of its own.
    for &kind in AssetKind::ALL.iter().filter(|&&kind| kind != AssetKind::Command) {
        add(format!("New {}…", Choice::label(kind)), Target::NewAsset(kind), glyphs::PLUS, "menu");
    }
    items
}
