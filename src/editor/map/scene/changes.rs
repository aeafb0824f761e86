//! The edits that gestures on the map make. Each is one undo step.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use adjutant_core::model::{
    ActorName, AssetKind, Extent, FlatKind, Footprint, GROUND, KindId, Location, Map, PlacedActor,
    Scenario, WALL, pluralize,
};
use adjutant_nav::{Area, Tile};
use adjutant_project::Project;
use adjutant_sandbox::{center_of, tile_of};

use super::edited_scene::EditedScene;
use crate::editor::workspace::Workspace;

/// An accidental drag on a large map must not place a million actors.
const MAX_TILES_PLACED: usize = 2500;

/// A wall tile only accepts objects of one tile that block, or that the terrain is made of.
fn can_stand_on(map: &Map, symbol: char, id: &KindId, kind: &FlatKind) -> bool {
    let is_its_own = map.terrain_of(symbol).is_some_and(|it| it.kind.as_ref() == Some(id));
    let is_small_object = kind.default_command.is_none()
        && kind.radius().is_none()
        && kind.valid_footprint() == Footprint::ONE_TILE;
    !map.is_wall(symbol) || (is_small_object && (kind.blocks || is_its_own))
}

/// Returns where an actor is drawn, unless it is bodiless or inside another.
pub fn map_position(project: &Project, actor: &PlacedActor) -> Option<Location> {
    let is_bodiless = project.kinds.flat().get(&actor.kind).is_some_and(|kind| kind.bodiless);
    actor.at.filter(|_| !is_bodiless && actor.inside.is_none())
}

/// Returns the tiles that an actor of a kind stands on, if its top left one is `tile`.
fn tiles_under(project: &Project, id: &KindId, tile: Tile) -> Area {
    let footprint =
        project.kinds.flat().get(id).map(|kind| kind.valid_footprint()).unwrap_or_default();
    Area::under(Extent { at: center_of(tile), footprint })
}

/// Returns the tiles that a body reaches into, if it stands in the middle of `tile`.
fn tiles_within(radius: f64, tile: Tile) -> impl Iterator<Item = Tile> {
    let reach = (radius + 0.5) as i32;
    let corner = |by: i32| Tile::new(tile.x + by, tile.y + by);
    let gap = |tiles: i32| (f64::from(tiles.abs()) - 0.5).max(0.0);
    let is_reached = move |it: &Tile| gap(it.x - tile.x).hypot(gap(it.y - tile.y)) < radius;
    Area::from_corners(corner(-reach), corner(reach)).tiles().filter(is_reached)
}

/// The kinds of the actors on each tile.
pub struct Occupancy<'a> {
    project: &'a Project,
    scene: &'a EditedScene,
    kinds: HashMap<Tile, Vec<&'a KindId>>,
}

impl<'a> Occupancy<'a> {
    /// Ignores the actors whose indices are in `excluded`.
    pub fn new(project: &'a Project, scene: &'a EditedScene, excluded: &[usize]) -> Self {
        let excluded: HashSet<usize> = excluded.iter().copied().collect();
        let mut occupancy = Self { project, scene, kinds: HashMap::new() };
        for (index, actor) in scene.actors().iter().enumerate() {
            if let Some(at) = map_position(project, actor).filter(|_| !excluded.contains(&index)) {
                occupancy.add(&actor.kind, tile_of(at));
            }
        }
        occupancy
    }

    fn add(&mut self, id: &'a KindId, tile: Tile) {
        for tile in tiles_under(self.project, id, tile).tiles() {
            self.kinds.entry(tile).or_default().push(id);
        }
    }

    /// Returns the reason, if any, why an actor of this kind cannot be placed on a tile.
    pub fn placement_error(&self, id: &KindId, tile: Tile) -> Option<&'static str> {
        let radius =
            self.project.kinds.flat().get(id).and_then(|kind| kind.radius()).unwrap_or(0.0);
        let is_wall =
            |it: Tile| self.scene.symbol_at(it).is_none_or(|it| self.scene.map.is_wall(it));
        let error =
            tiles_under(self.project, id, tile).tiles().find_map(|it| self.tile_error(id, it));
        error.or_else(|| tiles_within(radius, tile).any(is_wall).then_some("Its body does not fit"))
    }

    fn tile_error(&self, id: &KindId, tile: Tile) -> Option<&'static str> {
        let Some(symbol) = self.scene.symbol_at(tile) else { return Some("That is off the map") };
        let kind = self.project.kinds.flat().get(id)?;
        let blocks = |a: &FlatKind, b: &FlatKind| {
            let is_solid = b.default_command.is_some() || b.body.is_some();
            (a.blocks && (is_solid || b.footprint.is_some()))
                || (a.body.is_some() && b.body.is_some())
        };
        let clashes = |&other: &&KindId| {
            let theirs = self.project.kinds.flat().get(other);
            other == id || theirs.is_some_and(|it| blocks(it, kind) || blocks(kind, it))
        };
        if can_stand_on(&self.scene.map, symbol, id, kind) {
            self.kinds.get(&tile)?.iter().any(clashes).then_some("That tile is taken")
        } else {
            Some("A wall is in the way")
        }
    }

    /// Returns the reason, if any, why these actors cannot all move by the offset `by`.
    pub fn move_error(&self, actors: &[usize], by: Location) -> Option<&'static str> {
        actors.iter().filter_map(|&index| self.scene.actors().get(index)).find_map(|actor| {
            self.placement_error(&actor.kind, tile_of(map_position(self.project, actor)? + by))
        })
    }
}

/// Generates names that are unique in a scenario.
struct NameGenerator {
    taken: HashSet<String>,
    /// The last number tried for each stem, so that generating many names takes linear time.
    numbers: HashMap<String, usize>,
}

impl NameGenerator {
    fn new(scenario: &Scenario) -> Self {
        Self { taken: scenario.names().into_iter().collect(), numbers: HashMap::new() }
    }

    fn unique_name(&mut self, wanted: &str) -> ActorName {
        let numbered = wanted.rsplit_once(' ').filter(|(_, end)| end.parse::<u32>().is_ok());
        let stem = numbered.map_or(wanted, |(stem, _)| stem);
        let mut name = wanted.to_owned();
        let number = self.numbers.entry(stem.into()).or_insert(1);
        // Beside "Tree 1", a bare "Tree" would be the odd one out.
        if name == stem && self.taken.contains(&format!("{stem} 1")) {
            name = format!("{stem} {number}");
        }
        while !self.taken.insert(name.clone()) {
            *number += 1;
            name = format!("{stem} {number}");
        }
        ActorName(name)
    }
}

impl EditedScene {
    /// `areas` must be on the map. Walls skip tiles that have an actor in any scenario on this map.
    pub fn paint(&self, workspace: &mut Workspace, areas: &[Area], symbol: char) {
        let project = workspace.document.project();
        let mut map = Map::clone(&self.map);
        for &area in areas {
            fill(&mut map, area, symbol);
        }
        let mut skipped = Vec::new();
        for (id, scenario) in project.scenarios.iter().filter(|(_, it)| it.map == self.map_id) {
            for actor in &scenario.actors {
                let Some(at) = map_position(project, actor) else { continue };
                let Some(kind) = project.kinds.flat().get(&actor.kind) else { continue };
                let stands = |symbol: char| can_stand_on(&self.map, symbol, &actor.kind, kind);
                let mut is_skipped = false;
                for tile in tiles_under(project, &actor.kind, tile_of(at)).tiles() {
                    if let Some(old) =
                        self.symbol_at(tile).filter(|&old| stands(old) && !stands(symbol))
                        && areas.iter().any(|area| area.contains(tile))
                    {
                        fill(&mut map, Area::from_corners(tile, tile), old);
                        is_skipped = true;
                    }
                }
                skipped.extend(is_skipped.then_some((id, &actor.name)));
            }
        }
        let is_shown = |id: &str| self.scenario.as_ref().is_some_and(|(shown, _)| shown.0 == id);
        let notice = skipped.iter().min_by_key(|(id, _)| !is_shown(id)).map(|(id, name)| {
            let others = match skipped.len() - 1 {
                0 => String::new(),
                more => format!(", nor on {}", pluralize(more, "other actor")),
            };
            let scenario = project.title(&AssetKind::Scenario.with_id(id));
            format!("No wall was put on {name} in {scenario}{others}")
        });
        let label = format!("Paint {}", self.map.terrain_name(symbol).to_lowercase());
        let (id, map) = (self.map_id.clone(), Arc::new(map));
        workspace.document.edit(&label, |project| project.maps.insert(id, map));
        if let Some(notice) = notice {
            workspace.notify(notice);
        }
    }

    /// Puts an actor on each tile that has room for it, and selects them.
    pub fn place(
        &self,
        workspace: &mut Workspace,
        areas: &[Area],
        id: &KindId,
        team: Option<&ActorName>,
    ) {
        let project = workspace.document.project();
        let Some((_, scenario)) = &self.scenario else { return };
        let Some(kind) = project.kinds.flat().get(id) else { return };
        if areas.iter().map(|area| area.tile_count()).sum::<usize>() > MAX_TILES_PLACED {
            return workspace
                .notify(format!("One stroke places actors on at most {MAX_TILES_PLACED} tiles"));
        }
        let mut occupancy = Occupancy::new(project, self, &[]);
        let mut places = Vec::new();
        let mut error = "That is off the map";
        for tile in areas.iter().flat_map(|area| area.tiles()).filter(|_| !kind.bodiless) {
            match occupancy.placement_error(id, tile) {
                Some(why) => error = why,
                None => {
                    occupancy.add(id, tile);
                    places.push(Some(center_of(tile)));
                }
            }
        }
        places.extend(kind.bodiless.then_some(None));
        let title = project.title(&AssetKind::ActorKind.with_id(id));
        let mut names = NameGenerator::new(scenario);
        names.taken.extend(team.map(ToString::to_string));
        let actors = places.into_iter().map(|at| PlacedActor {
            name: names.unique_name(&title),
            kind: id.clone(),
            at,
            team: team.cloned(),
            ..PlacedActor::default()
        });
        match actors.collect::<Vec<_>>() {
            actors if actors.is_empty() => workspace.notify(error),
            actors => self.add(workspace, &format!("Place {title}"), actors),
        }
    }

    pub fn move_selected(&self, workspace: &mut Workspace, by: Location) {
        let selected = self.selection(workspace).to_vec();
        let occupancy = Occupancy::new(workspace.document.project(), self, &selected);
        if let Some(why) = occupancy.move_error(&selected, by) {
            return workspace.notify(why);
        }
        self.edit(workspace, &format!("Move {}", self.describe_actors(&selected)), |scenario| {
            for &index in &selected {
                if let Some(at) = scenario.actors.get_mut(index).and_then(|it| it.at.as_mut()) {
                    *at = *at + by;
                }
            }
        });
    }

    /// The copies keep their formation, at the nearest spot with room for it.
    pub fn duplicate_selected(&self, workspace: &mut Workspace) {
        const SEARCH_RADIUS: i32 = 24;
        let selected = self.selection(workspace);
        let project = workspace.document.project();
        let Some((_, scenario)) = self.scenario.as_ref().filter(|_| !selected.is_empty()) else {
            return;
        };
        let corner = |at: i32| Tile::new(at, at);
        let around = Area::from_corners(corner(-SEARCH_RADIUS), corner(SEARCH_RADIUS));
        let mut offsets: Vec<Tile> = around.tiles().filter(|&it| it != Tile::new(0, 0)).collect();
        offsets.sort_by_key(|it| (it.x * it.x + it.y * it.y, -it.x, -it.y));
        let occupancy = Occupancy::new(project, self, &[]);
        let mut offsets = offsets.into_iter().map(center_of);
        let Some(by) = offsets.find(|&by| occupancy.move_error(selected, by).is_none()) else {
            return workspace.notify("There is no room nearby for a copy");
        };
        let mut names = NameGenerator::new(scenario);
        let originals = selected.iter().filter_map(|&index| scenario.actors.get(index));
        let copies = originals.map(|actor| PlacedActor {
            name: names.unique_name(&actor.name),
            at: actor.at.map(|at| at + by),
            ..actor.clone()
        });
        let label = format!("Duplicate {}", self.describe_actors(selected));
        let copies = copies.collect();
        self.add(workspace, &label, copies);
    }

    pub fn delete_selected(&self, workspace: &mut Workspace) {
        let selected = self.selection(workspace).to_vec();
        if selected.is_empty() {
            return;
        }
        let text = self.describe_actors(&selected);
        let before = workspace.document.checked().problems.len();
        self.edit(workspace, &format!("Delete {text}"), |it| it.remove_actors(&selected));
        workspace.focus.actors.clear();
        if workspace.document.checked().problems.len() > before {
            workspace.notify(format!("The scenario still refers to {text}. See Problems"));
        }
    }

    fn add(&self, workspace: &mut Workspace, label: &str, actors: Vec<PlacedActor>) {
        let added = (self.actors().len()..).take(actors.len()).collect();
        self.edit(workspace, label, |scenario| scenario.actors.extend(actors));
        self.select(workspace, added);
    }

    fn edit(&self, workspace: &mut Workspace, label: &str, change: impl FnOnce(&mut Scenario)) {
        let Some((id, _)) = &self.scenario else { return };
        let edit = |it: &mut Project| it.scenarios.get_mut(id).map(Arc::make_mut).map(change);
        workspace.document.edit(label, edit);
    }

    fn describe_actors(&self, actors: &[usize]) -> String {
        match actors {
            &[only] if let Some(actor) = self.actors().get(only) => actor.name.to_string(),
            _ => pluralize(actors.len(), "actor"),
        }
    }
}

/// Also repairs rows that are too short or contain non-ASCII characters.
fn fill(map: &mut Map, area: Area, symbol: char) {
    let [first, last] = area.corners();
    let columns = first.x as usize..last.x as usize + 1;
    let as_tile = |it: char| if it.is_ascii() { it } else { WALL };
    let tiles = as_tile(symbol).to_string().repeat(columns.len());
    for row in map.rows.iter_mut().take(last.y as usize + 1).skip(first.y as usize) {
        if !row.is_ascii() {
            *row = row.chars().map(as_tile).collect();
        }
        row.extend(std::iter::repeat_n(GROUND, columns.end.saturating_sub(row.len())));
        row.replace_range(columns.clone(), &tiles);
    }
}
