//! The state that all panels share: the document, the preview and the focus.

mod actions;
mod comparison;
mod disk_changes;
mod export_state;
mod folders;
mod pick;
mod tabs;
mod tree_change;

pub use actions::UiAction;
pub use comparison::Comparison;
pub use disk_changes::{DiskChanges, FolderLoss};
pub use export_state::ExportState;
pub use folders::FolderAction;
pub use pick::{MapPick, PickedPlace};
pub use tabs::{Direction, Tabs};
pub use tree_change::{CopiedNodes, NewNode, NodeType, TreeChange};

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use adjutant_core::model::{
    AssetKind, AssetRef, CommandId, IconState, Icons, KindId, NodeKey, NodePath, Place, Scenario,
    ScenarioId, Source, Step, Tree, TreeId, either_tree,
};
use adjutant_project::AssetFolder;
use adjutant_project::sheet::Subject;
use adjutant_sandbox::game::GameSource;

use super::dock_layout::Pane;
use super::document::Document;
use super::explanation::{Cause, Explanation};
use super::preview::{Pacing, Preview, Scene};
use super::tester::Tester;
use super::thread::BackgroundTask;
use super::widgets::{HighlightPhase, RowIcon};

pub struct Workspace {
    pub document: Document,
    pub preview: Preview,
    pub focus: Focus,
    pub tabs: Tabs,
    pub comparison: Comparison,
    /// The files with a merge conflict that the user has been asked about.
    pub offered_conflicts: BTreeSet<Source>,
    /// The explanation that is shown in its own window.
    pub explanation: Option<Explanation>,
    /// The causes of the open explanation, while they are being worked out.
    pub pending_causes: Option<BackgroundTask<Vec<Cause>>>,
    pub tester: Tester,
    pub disk_changes: DiskChanges,
    pub export: ExportState,
    /// Whether the project was made from a game's pack.
    pub is_from_pack: bool,
    /// Folders created in this session, which may still be empty.
    pub new_folders: BTreeSet<AssetFolder>,
    /// The requests that panels have made to the shell during this frame.
    pub requests: Vec<Request>,
}

#[derive(Default)]
pub struct Focus {
    /// Whether the map is in Edit mode.
    pub is_editing_scene: bool,
    /// Whether `source` is a newly kept test, and not something that the user opened.
    pub is_auto_opened: bool,
    /// The indices of the selected actors in the focused scenario.
    pub actors: Vec<usize>,
    pub pick: Option<MapPick>,
    /// The kind that the map's tool is about to take up.
    pub kind_to_place: Option<KindId>,
    /// Whether the map is in Edit only for the pick.
    pub plays_after_pick: bool,
    /// The field that the inspector should scroll to and highlight.
    pub highlight: Option<(Place, HighlightPhase)>,
    /// What the inspector shows while no node is selected.
    pub source: Option<Source>,
    /// The tree on the canvas.
    pub tree: Option<TreeId>,
    /// Whether that tree is still there from an earlier asset, since this one has none.
    pub is_tree_left_over: bool,
    pub nodes: Vec<NodePath>,
    /// The index, in the selected state, of the transition that was picked on the canvas.
    pub transition: Option<usize>,
    pub wants_nodes_in_view: bool,
    /// The inspector's copy of its asset, which it keeps from frame to frame while nothing changes.
    pub draft: Option<Box<dyn std::any::Any>>,
}

/// The selected nodes by their keys, and the scenario that the selected actors are counted in.
pub struct Selection {
    nodes: Vec<NodeKey>,
    scenario: Option<Arc<Scenario>>,
}

pub enum Request {
    Action(UiAction),
    Prompt(Prompt),
    ShowPane(Pane),
    ShowTable(Subject),
    /// Closes the one of two views side by side that has the focus.
    CloseFocusedView,
    /// A change to the tree on the canvas.
    ChangeTree(Box<TreeChange>),
    /// A temporary message in the status bar.
    Notice(String),
}

/// A dialog that a panel can have the shell open.
pub enum Prompt {
    NewAsset(AssetKind),
    NewAssetIn(AssetFolder),
    Folder(FolderAction),
    IconFile(CommandId, IconState),
    /// Holds the end of the file's suggested name, and the bytes to write.
    CsvFile(&'static str, Vec<u8>),
    Sample(&'static str),
    /// Offers to replace a scenario's failing expectations with its current results.
    AcceptResults(ScenarioId),
    SettleMerge,
}

impl Preview {
    pub fn row_icon<'a>(&'a self, icons: Option<&'a Icons>) -> RowIcon<'a> {
        icons.map_or(RowIcon::None, |icons| RowIcon::Command(self.project(), icons))
    }
}

impl Focus {
    pub fn asset(&self) -> Option<&AssetRef> {
        match &self.source {
            Some(Source::Asset(asset)) => Some(asset),
            _ => None,
        }
    }

    pub fn select_nodes(&mut self, nodes: impl IntoIterator<Item = NodePath>) {
        self.nodes = nodes.into_iter().collect();
        self.transition = None;
    }
}

impl Workspace {
    /// Starts on the first unit that has an order with a tree, and on that order's command.
    pub fn new(document: Document, pacing: Pacing) -> Self {
        let preview = Preview::new(&document, pacing);
        let mut workspace = Self {
            document,
            preview,
            focus: Focus::default(),
            tabs: Tabs::default(),
            comparison: Comparison::default(),
            offered_conflicts: BTreeSet::new(),
            explanation: None,
            pending_causes: None,
            tester: Tester::default(),
            disk_changes: DiskChanges::default(),
            export: ExportState::default(),
            is_from_pack: false,
            new_folders: BTreeSet::new(),
            requests: Vec::new(),
        };
        workspace.open_busy_command();
        workspace
    }

    pub fn show_game(&mut self, source: GameSource) {
        self.preview.show_game(source);
        self.focus.is_editing_scene = false;
        (self.explanation, self.pending_causes) = (None, None);
        self.requests.push(Request::Action(UiAction::Sandbox));
    }

    pub fn open_busy_command(&mut self) {
        let (preview, commands) = (&self.preview, &self.document.project().commands);
        let busy = preview.first_busy_unit().map(|(_, it)| preview.world.pack().command_id(it));
        let command = busy.or(commands.keys().next().map(|id| &**id));
        self.open(
            command.map_or(Source::Settings, |id| Source::Asset(AssetKind::Command.with_id(id))),
        );
    }

    /// Shows a file in the inspector, and its tree, if it has one, on the canvas.
    pub fn open(&mut self, source: Source) {
        self.focus.source = Some(source);
        self.focus.is_auto_opened = false;
        (self.focus.actors, self.focus.pick, self.focus.highlight) = Default::default();
        self.focus.select_nodes([]);
        self.sync_focus();
    }

    /// Opens an asset, and brings the inspector to the front.
    pub fn inspect(&mut self, asset: AssetRef) {
        self.open(Source::Asset(asset));
        self.requests.push(Request::ShowPane(Pane::Inspector));
    }

    /// Goes to the file, and to the node and the field, that a problem is in.
    pub fn reveal(&mut self, place: &Place) {
        self.open(place.source.clone());
        self.focus.highlight = Some((place.clone(), HighlightPhase::Unfold));
        if let [Step::Field("actors"), Step::Index(actor), ..] = place.steps[..] {
            self.focus.actors = vec![actor];
        }
        if self.focus.asset().is_some_and(|asset| asset.kind == AssetKind::Tree) {
            self.focus.select_nodes(NodePath::from_steps(&place.steps));
            self.focus.wants_nodes_in_view = true;
            self.requests.push(Request::ShowPane(Pane::Tree));
        }
        self.requests.push(Request::ShowPane(Pane::Inspector));
    }

    /// Keeps the canvas on the tree of the asset in focus, through edits and undoing.
    pub fn sync_focus(&mut self) {
        let project = self.document.project();
        let content = &self.document.checked().pack.content;
        let tree_of = |command: &str| Some(content.commands.get(command)?.runs.tree()?.1.clone());
        let kind = self.focus.asset().map(|asset| asset.kind);
        let own = self.focus.asset().and_then(|AssetRef { kind, id }| match kind {
            AssetKind::Tree => Some(id.as_str().into()),
            AssetKind::Command => tree_of(id),
            AssetKind::TaskType => tree_of(&project.task_types.get(id.as_str())?.command),
            AssetKind::ActorKind => {
                let kind = project.kinds.flat().get(id.as_str())?;
                kind.brain.clone().or_else(|| tree_of(kind.default_command.as_ref()?))
            }
            _ => None,
        });
        let left_over = self.focus.tree.clone().filter(|_| kind != Some(AssetKind::Command));
        self.focus.is_tree_left_over = own.is_none() && left_over.is_some();
        let tree = own.or(left_over);
        let tree = tree.filter(|tree| project.trees.contains_key(tree));
        if tree != self.focus.tree {
            self.focus.tree = tree;
            self.focus.select_nodes([]);
        }
        if let Some(tree) = self.focus.tree.as_ref().and_then(|id| project.trees.get(id)) {
            self.focus.nodes.retain(|it| either_tree!(&**tree, tree => tree.node(it).is_some()));
        }
        // The active tab must name what is being edited.
        if self.focus.is_tree_left_over
            && !self.focus.nodes.is_empty()
            && let Some(tree) = &self.focus.tree
        {
            self.focus.source = Some(Source::Asset(AssetKind::Tree.with_id(tree)));
            (self.focus.actors, self.focus.is_tree_left_over) = Default::default();
        }
    }

    /// Undoes or redoes until `done` steps are applied. Selected nodes stay selected if they move.
    pub fn go_to_undo_step(&mut self, done: usize) {
        let selection = self.selection();
        let verb = if done < self.document.steps_done() { "Undone" } else { "Redone" };
        match self.document.go_to_step(done).as_slice() {
            [] => return,
            [step] => self.notify(format!("{verb}: {step}")),
            steps => self.notify(format!("{verb}: {} steps", steps.len())),
        }
        self.reselect(selection);
    }

    fn tree_in_focus(&self) -> Option<&Tree> {
        Some(self.document.project().trees.get(self.focus.tree.as_ref()?)?)
    }

    /// Notes what is selected, before a change that may move it.
    pub fn selection(&self) -> Selection {
        let nodes = self
            .tree_in_focus()
            .map(|it| either_tree!(it, tree => tree.keys_at(&self.focus.nodes)));
        Selection { nodes: nodes.unwrap_or_default(), scenario: self.scenario_in_focus() }
    }

    pub fn reselect(&mut self, Selection { nodes, scenario }: Selection) {
        self.reselect_actors(scenario);
        let paths = self.tree_in_focus().map(|it| either_tree!(it, tree => tree.find_all(&nodes)));
        paths
            .filter(|it| *it != self.focus.nodes)
            .into_iter()
            .for_each(|it| self.focus.select_nodes(it));
    }

    /// Returns the scenario that the sandbox plays, as it is in the document.
    pub fn playing_scenario(&self) -> Option<(&ScenarioId, &Arc<Scenario>)> {
        let Scene::Scenario(id) = &self.preview.scene else { return None };
        self.document
            .project()
            .scenarios
            .get_key_value(id)
            .filter(|_| self.preview.game().is_none())
    }

    pub fn scenario_in_focus(&self) -> Option<Arc<Scenario>> {
        let asset = self.focus.asset().filter(|asset| asset.kind == AssetKind::Scenario)?;
        self.document.project().scenarios.get(asset.id.as_str()).cloned()
    }

    /// Updates the selection's indices after the scenario has changed from `before`.
    pub fn reselect_actors(&mut self, before: Option<Arc<Scenario>>) {
        let (Some(before), Some(after)) = (before, self.scenario_in_focus()) else { return };
        let indices: HashMap<_, _> =
            after.actors.iter().enumerate().map(|(at, actor)| (&actor.name, at)).collect();
        // With none added or removed, one that is not found has been renamed.
        let is_same_count = before.actors.len() == after.actors.len();
        let found = self.focus.actors.iter().filter_map(|&at| {
            indices.get(&before.actors.get(at)?.name).copied().or(is_same_count.then_some(at))
        });
        self.focus.actors = found.collect();
    }

    pub fn prompt(&mut self, prompt: Prompt) {
        self.requests.push(Request::Prompt(prompt));
    }

    pub fn notify(&mut self, message: impl Into<String>) {
        self.requests.push(Request::Notice(message.into()));
    }
}
