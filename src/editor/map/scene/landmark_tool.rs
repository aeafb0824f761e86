//! Drawing routes and zones in Edit mode.

use std::sync::Arc;

use adjutant_core::model::{
    AssetKind, Choice, Landmark, Map, Place, ZoneArea, limits, unique_name,
};
use adjutant_nav::{Area, Tile, center_of, tile_of};

use super::edited_scene::EditedScene;
use crate::editor::map::landmarks::area_of;
use crate::editor::workspace::Workspace;

impl EditedScene {
    fn edit_map(&self, workspace: &mut Workspace, label: &str, change: impl FnOnce(&mut Map)) {
        workspace.document.edit(label, |project| {
            project.maps.get_mut(&self.map_id).map(Arc::make_mut).map(change)
        });
    }

    /// Adds an empty route or zone, and returns its position among its kind.
    pub fn add_landmark(&self, workspace: &mut Workspace, landmark: Landmark) -> usize {
        let name = unique_name(landmark.label(), ' ', |name| {
            self.map.names_of(landmark).any(|it| it == name)
        });
        self.edit_map(workspace, &format!("Add a {}", landmark.label()), |map| match landmark {
            Landmark::Route => _ = map.routes.insert(name.clone(), Vec::new()),
            Landmark::Zone => _ = map.zones.insert(name.clone(), Vec::new()),
        });
        let field = if landmark == Landmark::Route { "routes" } else { "zones" };
        workspace
            .reveal(&Place::from(AssetKind::Map.with_id(&self.map_id)).field(field).key(&name));
        self.map.names_of(landmark).count()
    }

    /// Returns the position of the last point of a route, or rectangle of a zone, that is on a tile.
    pub fn landmark_part(
        &self,
        (landmark, position): (Landmark, usize),
        tile: Tile,
    ) -> Option<usize> {
        match landmark {
            Landmark::Route => {
                self.map.routes.get_index(position)?.1.iter().rposition(|&at| tile_of(at) == tile)
            }
            Landmark::Zone => self
                .map
                .zones
                .get_index(position)?
                .1
                .iter()
                .rposition(|&it| area_of(it).contains(tile)),
        }
    }

    /// Adds a point to a route, or moves the one that the stroke began on.
    pub fn draw_route(&self, workspace: &mut Workspace, position: usize, (from, to): (Tile, Tile)) {
        let held = self.landmark_part((Landmark::Route, position), from).filter(|_| from != to);
        match self.symbol_at(to) {
            None => workspace.notify("That is off the map"),
            Some(symbol) if self.map.is_wall(symbol) => workspace.notify("A wall is in the way"),
            Some(_) => self.edit_map(workspace, "Draw a route", |map| {
                let (points, at) = (&mut map.routes[position], center_of(to));
                match held {
                    Some(point) => points[point] = at,
                    None if points.last() == Some(&at) || points.len() >= limits::POINTS => {}
                    None => points.push(at),
                }
            }),
        }
    }

    pub fn draw_zone(&self, workspace: &mut Workspace, position: usize, area: Area) {
        let [from, to] = area.corners().map(center_of);
        self.edit_map(workspace, "Draw a zone", |map| {
            map.zones[position].push(ZoneArea { from, to })
        });
    }

    /// Removes a point or a rectangle. Returns `None` if the tile has none.
    pub fn erase_landmark_part(
        &self,
        workspace: &mut Workspace,
        held: (Landmark, usize),
        tile: Tile,
    ) -> Option<()> {
        let part = self.landmark_part(held, tile)?;
        self.edit_map(
            workspace,
            &format!("Remove part of a {}", held.0.label()),
            |map| match held {
                (Landmark::Route, position) => _ = map.routes[position].remove(part),
                (Landmark::Zone, position) => _ = map.zones[position].remove(part),
            },
        );
        Some(())
    }
}
