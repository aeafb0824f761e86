//! Panning and zooming the map.

use adjutant_core::model::{Location, Map, limits};
use adjutant_nav::{Area, Grid, Tile};
use adjutant_sandbox::{WorldView, center_of, tile_of};
use egui::PointerButton::{Middle, Secondary};
use egui::{Pos2, Rect, Response, Ui, Vec2, vec2};

/// Tile sizes are in points.
const MAX_TILE_SIZE: f32 = 96.0;
const MAX_FITTED_TILE_SIZE: f32 = 44.0;

#[derive(Default)]
pub struct Camera {
    /// The center in tiles and the tile size. The whole map is shown until the user pans or zooms.
    manual_view: Option<(Vec2, f32)>,
    map_size: Vec2,
}

/// The tiles of a map. Only the open ground of a game does not begin at the origin.
#[derive(Clone, Copy, PartialEq)]
pub struct MapExtent {
    first: Tile,
    width: i32,
    height: i32,
}

impl MapExtent {
    pub fn of(grid: &Grid) -> Self {
        Self { first: Tile::new(0, 0), width: grid.width().into(), height: grid.height().into() }
    }

    pub fn of_world(world: &dyn WorldView) -> Self {
        world.bounds().map(Area::corners).map_or(
            Self::of(world.terrain().grid()),
            |[first, last]| Self {
                first,
                width: last.x - first.x + 1,
                height: last.y - first.y + 1,
            },
        )
    }

    pub fn of_map(map: &Map) -> Self {
        let side = |tiles: usize| tiles.min(limits::MAP_SIDE) as i32;
        Self { first: Tile::new(0, 0), width: side(map.width()), height: side(map.rows.len()) }
    }

    /// Returns the part of `area` that is on the map.
    pub fn clip(self, area: Area) -> Option<Area> {
        let ([first, last], end) = (area.corners(), self.past_the_end());
        let first = Tile::new(first.x.max(self.first.x), first.y.max(self.first.y));
        let last = Tile::new(last.x.min(end.x - 1), last.y.min(end.y - 1));
        (first.x <= last.x && first.y <= last.y).then(|| Area::from_corners(first, last))
    }

    /// Clamps a tile to at most one tile outside the map.
    pub fn clamp_to_border(self, tile: Tile) -> Tile {
        let (before, end) = (self.first.offset(-1, -1), self.past_the_end());
        Tile::new(tile.x.clamp(before.x, end.x), tile.y.clamp(before.y, end.y))
    }

    fn past_the_end(self) -> Tile {
        self.first.offset(self.width, self.height)
    }
}

/// Converts between the map and the screen for one frame.
#[derive(Clone, Copy)]
pub struct Projection {
    /// Where the center of the top left tile is on the screen.
    origin: Pos2,
    /// The side of a tile, in points.
    pub tile_size: f32,
}

impl Projection {
    pub fn to_screen(self, at: Location) -> Pos2 {
        self.origin + vec2(at.x as f32, at.y as f32) * self.tile_size
    }

    pub fn to_world(self, at: Pos2) -> Location {
        let tiles = (at - self.origin) / self.tile_size;
        Location::new(tiles.x.into(), tiles.y.into())
    }

    pub fn tile_at(self, at: Pos2) -> Tile {
        tile_of(self.to_world(at))
    }

    /// The corners are rounded to whole points, so that neighbors meet without a seam.
    pub fn tile_rect(self, tile: Tile) -> Rect {
        let corner = |by: f64| self.to_screen(center_of(tile) + Location::new(by, by)).round();
        Rect::from_min_max(corner(-0.5), corner(0.5))
    }

    pub fn area_rect(self, area: Area) -> Rect {
        let [first, last] = area.corners();
        self.tile_rect(first).union(self.tile_rect(last))
    }

    pub fn map_rect(self, extent: MapExtent) -> Rect {
        Rect::from_min_max(
            self.tile_rect(extent.first).min,
            self.tile_rect(extent.past_the_end()).min,
        )
    }

    pub fn visible_area(self, view: Rect, extent: MapExtent) -> Option<Area> {
        extent.clip(Area::from_corners(self.tile_at(view.min), self.tile_at(view.max)))
    }

    /// Returns each visible tile with its rectangle. Tiny tiles are sampled, so that a huge map
    /// costs no more than a screenful.
    pub fn visible_tiles(
        self,
        view: Rect,
        extent: MapExtent,
    ) -> impl Iterator<Item = (Tile, Rect)> + use<> {
        const MIN_DRAWN_SIZE: f32 = 3.0;
        let step = (MIN_DRAWN_SIZE / self.tile_size).ceil() as i32;
        let corners = self.visible_area(view, extent).map(Area::corners);
        corners.into_iter().flat_map(move |[first, last]| {
            let row = move |y: i32| {
                (first.x..=last.x).step_by(step as usize).map(move |x| Tile::new(x, y))
            };
            (first.y..=last.y).step_by(step as usize).flat_map(row).map(move |tile| {
                let end = Tile::new(last.x.min(tile.x + step - 1), last.y.min(tile.y + step - 1));
                (tile, self.tile_rect(tile).union(self.tile_rect(end)))
            })
        })
    }
}

impl Camera {
    pub fn frame_all(&mut self) {
        self.manual_view = None;
    }

    /// Applies pan and zoom input. Until there is any, the map is fitted into `room`.
    pub fn update(
        &mut self,
        ui: &Ui,
        response: &Response,
        room: Rect,
        extent: MapExtent,
    ) -> Projection {
        let size = vec2(extent.width as f32, extent.height as f32).max(Vec2::splat(1.0));
        let first = vec2(extent.first.x as f32, extent.first.y as f32);
        // Open ground grows as the game goes on, which must not undo a zoom.
        if std::mem::replace(&mut self.map_size, size) != size && first == Vec2::ZERO {
            self.frame_all();
        }
        let fitted = (room.size() / size).min_elem().clamp(0.01, MAX_FITTED_TILE_SIZE);
        let (mut middle, mut tile_size) =
            self.manual_view.unwrap_or((first + (size - Vec2::splat(1.0)) / 2.0, fitted));

        let zoom =
            ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 200.0).exp());
        if let Some(pointer) = response.hover_pos().filter(|_| zoom != 1.0) {
            let zoomed = (tile_size * zoom).clamp(fitted / 2.0, MAX_TILE_SIZE);
            middle += (pointer - room.center()) * (1.0 / tile_size - 1.0 / zoomed);
            tile_size = zoomed;
            self.manual_view = Some((middle, tile_size));
        }
        if response.dragged_by(Middle) || response.dragged_by(Secondary) {
            middle = (middle - response.drag_delta() / tile_size).clamp(first, first + size);
            self.manual_view = Some((middle, tile_size));
        }
        Projection { origin: room.center() - middle * tile_size, tile_size }
    }
}
