//! The list beside the scene: the terrain, the kinds, the routes and the zones to put down.

use std::sync::Arc;

use adjutant_core::model::{
    AssetKind, Choice, GROUND, KindId, Landmark, Map, Place, Real, Scenario, WALL,
};
use adjutant_project::Project;
use egui::{Rect, Response, Sense, Stroke, StrokeKind, Ui, UiBuilder, Vec2, vec2};

use super::edited_scene::EditedScene;
use super::{SceneEditor, Tool, marks};
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, ListRow, RowIcon, glyphs};
use crate::editor::workspace::{Prompt, Workspace};

#[derive(Clone, Copy)]
enum Entry<'a> {
    Heading(&'static str),
    Terrain(char),
    Kind(&'a KindId),
    New(AssetKind),
    Landmark(Landmark, usize),
    NewLandmark(Landmark),
}

impl SceneEditor {
    pub(super) fn palette_ui(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        workspace: &mut Workspace,
        scene: &EditedScene,
    ) {
        let project = workspace.document.project();
        let own = scene.map.terrain.names().filter_map(|key| match *key.as_bytes() {
            [symbol] => scene.map.terrain_of(symbol.into()).map(|_| char::from(symbol)),
            _ => None,
        });
        let mut entries = vec![Entry::Heading("Terrain")];
        entries.extend([GROUND, WALL].into_iter().chain(own).map(Entry::Terrain));
        entries.extend([Entry::New(AssetKind::Map), Entry::Heading("Actors")]);
        if scene.scenario.is_some() {
            let mut kinds: Vec<_> = project.kinds.flat().iter().collect();
            kinds.sort_by_key(|(_, kind)| (kind.bodiless, kind.default_command.is_none()));
            entries.extend(kinds.into_iter().map(|(id, _)| Entry::Kind(id)));
            entries.push(Entry::New(AssetKind::ActorKind));
        } else {
            entries.push(Entry::New(AssetKind::Scenario));
        }
        entries.push(Entry::Heading("Routes, zones"));
        for &landmark in Landmark::ALL {
            entries.extend(
                (0..scene.map.names_of(landmark).count()).map(|it| Entry::Landmark(landmark, it)),
            );
        }
        entries.extend(Landmark::ALL.iter().copied().map(Entry::NewLandmark));

        let ui = &mut ui.new_child(UiBuilder::new().id_salt("palette").max_rect(rect));
        ui.set_clip_rect(rect.intersect(ui.clip_rect()));
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().scroll = widgets::visible_scroll_bars();
        let (mut new, mut new_landmark, mut is_chosen) = (None, None, false);
        let list = egui::ScrollArea::vertical().auto_shrink(false);
        list.show_rows(ui, theme::ROW, entries.len(), |ui, shown| {
            for &entry in entries.iter().take(shown.end).skip(shown.start) {
                if !self.entry_ui(ui, project, &scene.map, entry).clicked() {
                    continue;
                }
                is_chosen = true;
                match entry {
                    Entry::Terrain(symbol) => self.tool = Tool::Paint(symbol),
                    Entry::Kind(kind) => self.tool = Tool::Place(kind.clone()),
                    Entry::New(kind) => new = Some(kind),
                    Entry::Landmark(landmark, position) => {
                        self.tool = Tool::Draw(landmark, position)
                    }
                    Entry::NewLandmark(landmark) => new_landmark = Some(landmark),
                    Entry::Heading(_) => {}
                }
            }
        });
        workspace.focus.pick.take_if(|_| is_chosen);
        if let Some(landmark) = new_landmark {
            self.tool = Tool::Draw(landmark, scene.add_landmark(workspace, landmark));
        }
        match new {
            Some(AssetKind::Map) => self.add_terrain(workspace, scene),
            Some(AssetKind::Scenario) => add_scenario(workspace, scene),
            Some(kind) => workspace.prompt(Prompt::NewAsset(kind)),
            None => {}
        }
    }

    fn entry_ui(&self, ui: &mut Ui, project: &Project, map: &Map, entry: Entry<'_>) -> Response {
        match entry {
            Entry::Heading(title) => {
                let row = ListRow::new(RowIcon::None, title);
                ListRow { is_strong: true, sense: Sense::hover(), ..row }
                    .show(ui, &format!("{title} to put down"))
            }
            Entry::Terrain(symbol) => {
                let name = map.terrain_name(symbol);
                let is_selected = self.tool == Tool::Paint(symbol);
                let row = ListRow { is_selected, ..ListRow::new(RowIcon::Glyph(""), name) };
                let response = row.show(ui, &format!("Paint {name}"));
                let middle = response.rect.left_center() + vec2(20.0, 0.0);
                let swatch = Rect::from_center_size(middle, Vec2::splat(14.0));
                let fill = marks::terrain_color(ui, map, symbol);
                let edge = palette(ui).wire;
                ui.painter().rect(swatch, 2.0, fill, Stroke::new(1.0, edge), StrokeKind::Inside);
                response
            }
            Entry::Kind(id) => {
                let title = project.title(&AssetKind::ActorKind.with_id(id));
                let icons = marks::icons_of(project.kinds.flat().get(id).map(|kind| &**kind));
                let is_selected = matches!(&self.tool, Tool::Place(held) if held == id);
                ListRow { is_selected, ..ListRow::new(RowIcon::Command(project, &icons), &title) }
                    .show(ui, &format!("Place {title}"))
            }
            Entry::Landmark(landmark, position) => {
                let name = map.names_of(landmark).nth(position).unwrap_or_default();
                let glyph =
                    if landmark == Landmark::Route { glyphs::PATH } else { glyphs::SELECTION };
                let is_selected = self.tool == Tool::Draw(landmark, position);
                ListRow { is_selected, ..ListRow::new(RowIcon::Glyph(glyph), name) }
                    .show(ui, &format!("Draw the {} {name}", landmark.label()))
            }
            Entry::NewLandmark(landmark) => {
                let text = format!("New {}", landmark.label());
                let row =
                    ListRow { is_dim: true, ..ListRow::new(RowIcon::Glyph(glyphs::PLUS), &text) };
                row.show(ui, &format!("{text} for the scene")).on_hover_text(landmark.help())
            }
            Entry::New(kind) => {
                let (text, help) = match kind {
                    AssetKind::Map => {
                        ("New terrain", "Such as mud to slow units, or rock to mine.")
                    }
                    AssetKind::Scenario => {
                        ("New scenario", "Actors belong to a scenario on this map.")
                    }
                    _ => ("New kind…", "A new kind of unit or object."),
                };
                let row =
                    ListRow { is_dim: true, ..ListRow::new(RowIcon::Glyph(glyphs::PLUS), text) };
                row.show(ui, &format!("{text} for the scene")).on_hover_text(help)
            }
        }
    }

    /// Adds a terrain type, selects it for painting, and shows its fields in the inspector.
    fn add_terrain(&mut self, workspace: &mut Workspace, scene: &EditedScene) {
        let added = workspace.document.edit("Add terrain", |project| {
            Arc::make_mut(project.maps.get_mut(&scene.map_id)?).add_terrain()
        });
        let Some(symbol) = added else {
            return workspace.notify("This map has no unused letter for a new terrain type");
        };
        self.tool = Tool::Paint(symbol);
        let map = Place::from(AssetKind::Map.with_id(&scene.map_id));
        workspace.reveal(&map.field("terrain").key(&symbol.to_string()));
    }
}

fn add_scenario(workspace: &mut Workspace, scene: &EditedScene) {
    let id = workspace.document.project().free_id(AssetKind::Scenario, &scene.map_id);
    let map = scene.map_id.clone();
    let scenario = Arc::new(Scenario { map, seconds: Real::new(30.0), ..Scenario::default() });
    workspace
        .document
        .edit("New scenario", |project| project.scenarios.insert(id.as_str().into(), scenario));
    workspace.inspect(AssetKind::Scenario.with_id(&id));
}
