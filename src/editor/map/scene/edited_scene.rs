//! Tracks which map and scenario are being edited.

use std::sync::Arc;

use adjutant_core::model::{
    AssetKind, AssetRef, GROUND, Map, MapId, PlacedActor, Scenario, ScenarioId, Source, WALL,
    id_to_title,
};
use adjutant_nav::Tile;
use adjutant_project::Project;
use adjutant_sandbox::center_of;

use super::{SceneEditor, Tool};
use crate::editor::dock_layout::Pane;
use crate::editor::map::camera::MapExtent;
use crate::editor::preview::Scene;
use crate::editor::try_scene;
use crate::editor::workspace::{Request, Workspace};

/// The map and scenario being edited, as they were at the start of the frame.
pub struct EditedScene {
    pub map_id: MapId,
    pub map: Arc<Map>,
    pub extent: MapExtent,
    pub scenario: Option<(ScenarioId, Arc<Scenario>)>,
}

impl Workspace {
    /// Brings the map to the front in Edit, and pauses the sandbox.
    pub fn edit_scene(&mut self) {
        if self.preview.game().is_some() {
            return self.notify("Go back to the sandbox to edit a map or a scenario");
        }
        self.focus.is_editing_scene = true;
        self.preview.is_playing = false;
        self.requests.push(Request::ShowPane(Pane::Map));
    }

    /// Handles the Edit button. It stays on the playing scene unless the user opened another.
    pub(super) fn switch_to_edit(&mut self) {
        if self.focus.is_auto_opened && self.preview.game().is_none() {
            self.convert_try_scene();
            if let Scene::Scenario(id) = &self.preview.scene {
                self.open(Source::Asset(AssetKind::Scenario.with_id(id)));
            }
        }
        self.edit_scene();
    }

    /// Converts a command's generated try scene into a scenario, which can be edited.
    fn convert_try_scene(&mut self) {
        let Scene::TryScene(Some(command)) = &self.preview.scene else { return };
        let name = format!("{command} practice");
        let id = ScenarioId(self.document.project().free_id(AssetKind::Scenario, &name));
        let source = self.preview.setup().project;
        self.document
            .edit("Make a scenario", |project| try_scene::save_as_scenario(project, &source, &id));
        self.notify(format!("The scene is now the scenario {}", id_to_title(&id)));
        self.preview.apply_edits(&self.document);
        self.preview.play(Scene::Scenario(id));
        self.preview.is_playing = false;
    }
}

impl SceneEditor {
    /// Opening a map starts Edit mode, and playing or stepping ends it. In Edit mode the sandbox
    /// follows the focused scenario, so that Play runs what was just shown.
    pub fn sync(&mut self, workspace: &mut Workspace) {
        let is_refocused = self.last_focus.0 != workspace.focus.source;
        let asset = workspace.focus.asset().cloned();
        if is_refocused && asset.as_ref().is_some_and(|asset| asset.kind == AssetKind::Map) {
            workspace.edit_scene();
        }
        workspace.focus.is_editing_scene &= !workspace.preview.is_playing;
        let is_editing = workspace.focus.is_editing_scene;
        let was_editing = self.last_focus.1;
        self.last_focus = (workspace.focus.source.clone(), is_editing);
        if !is_editing {
            self.drag = None;
            self.standalone_map = None;
            workspace.focus.pick = None;
            return;
        }
        if let Some(kind) = workspace.focus.kind_to_place.take() {
            self.tool = Tool::Place(kind);
        }
        if was_editing && !is_refocused && workspace.focus.pick.is_none() {
            return;
        }
        let is_scene = |it: &AssetRef| matches!(it.kind, AssetKind::Map | AssetKind::Scenario);
        if !asset.as_ref().is_some_and(is_scene) {
            workspace.convert_try_scene();
        }
        let scenarios = &workspace.document.project().scenarios;
        let playing = workspace.playing_scenario();
        let wanted = match &asset {
            Some(asset) if asset.kind == AssetKind::Map => {
                let mut all = playing.into_iter().chain(scenarios.iter());
                let user = all.find(|(_, scenario)| scenario.map.0 == asset.id);
                self.standalone_map = user.is_none().then(|| asset.id.as_str().into());
                user
            }
            Some(asset) if asset.kind == AssetKind::Scenario => {
                self.standalone_map = None;
                scenarios.get_key_value(asset.id.as_str())
            }
            _ => playing.or(scenarios.iter().next()),
        };
        let scene = wanted.map(|(id, _)| Scene::Scenario(id.clone()));
        if let Some(scene) = scene.filter(|scene| *scene != workspace.preview.scene) {
            workspace.preview.play(scene);
            workspace.preview.is_playing = false;
        }
    }
}

impl EditedScene {
    /// On failure, returns the kind of asset that is missing.
    pub fn current(
        workspace: &Workspace,
        standalone_map: Option<&MapId>,
    ) -> Result<Self, AssetKind> {
        let project = workspace.document.project();
        let standalone_map = standalone_map.filter(|&id| project.maps.contains_key(id));
        let scenario = workspace.playing_scenario().filter(|_| standalone_map.is_none());
        let scenario = scenario.map(|(id, scenario)| (id.clone(), Arc::clone(scenario)));
        let map_id = standalone_map.or(scenario.as_ref().map(|(_, scenario)| &scenario.map));
        let map_id = map_id.ok_or(AssetKind::Scenario)?.clone();
        let map = Arc::clone(project.maps.get(&map_id).ok_or(AssetKind::Map)?);
        Ok(Self { extent: MapExtent::of_map(&map), map_id, map, scenario })
    }

    pub fn actors(&self) -> &[PlacedActor] {
        self.scenario.as_ref().map_or(&[], |(_, scenario)| &scenario.actors)
    }

    pub fn symbol_at(&self, tile: Tile) -> Option<char> {
        self.map.tile_at(center_of(tile))
    }

    fn source(&self) -> Option<Source> {
        self.scenario.as_ref().map(|(id, _)| Source::Asset(AssetKind::Scenario.with_id(id)))
    }

    /// Returns the indices of the selected actors.
    pub fn selection<'w>(&self, workspace: &'w Workspace) -> &'w [usize] {
        if workspace.focus.source == self.source() { &workspace.focus.actors } else { &[] }
    }

    /// Selects actors, and shows them in the inspector.
    pub fn select(&self, workspace: &mut Workspace, actors: Vec<usize>) {
        let Some(source) = self.source() else { return };
        workspace.open(source);
        workspace.focus.actors = actors;
        // The map comes last, in case both panels are tabs of one group.
        workspace.requests.extend([Pane::Inspector, Pane::Map].map(Request::ShowPane));
    }

    /// Returns whether the tool's terrain or kind still exists. An edit or an undo can remove it.
    pub(super) fn allows(&self, tool: &Tool, project: &Project) -> bool {
        match tool {
            Tool::Select | Tool::Paint(GROUND | WALL) => true,
            Tool::Paint(symbol) => self.map.terrain_of(*symbol).is_some(),
            &Tool::Draw(landmark, position) => self.map.names_of(landmark).nth(position).is_some(),
            Tool::Place(kind) => self.scenario.is_some() && project.kinds.contains_key(kind),
        }
    }
}
