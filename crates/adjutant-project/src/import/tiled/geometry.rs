//! Where Tiled draws things, in tiles of the map. Whole coordinates are the corners of tiles.

use std::f64::consts::TAU;

use adjutant_core::model::{Location, Real};

use super::document::{Object, Shape, Tile, Tileset};
use super::tile_data::Gid;

/// An ellipse is taken as a polygon of this many corners.
const ELLIPSE_CORNERS: u32 = 64;

#[derive(Clone, Copy, Default)]
pub struct Projection {
    pub tile_pixels: Location,
    pub is_isometric: bool,
}

pub struct Outline {
    pub points: Vec<Location>,
    /// Whether it encloses an area, unlike a line.
    pub is_closed: bool,
}

/// A tile's image as it is drawn, in pixels from its anchor point.
struct Sprite {
    corner: Location,
    size: Location,
    /// The size before scaling.
    image_size: Location,
    gid: Gid,
}

impl Outline {
    fn map(self, moved: impl Fn(Location) -> Location) -> Self {
        Self { points: self.points.into_iter().map(moved).collect(), ..self }
    }

    fn rectangle(corner: Location, Location { x, y, .. }: Location) -> Self {
        let corners = [(0.0, 0.0), (x, 0.0), (x, y), (0.0, y)];
        Self { points: corners.map(|(x, y)| corner + Location::new(x, y)).into(), is_closed: true }
    }

    /// Returns an object's outline in its local pixels. A point has none.
    fn of(object: &Object) -> Option<Self> {
        let (half, has_size) = (object.size * 0.5, object.size != Location::default());
        Some(match &object.shape {
            Shape::Polygon(points) => Self { points: points.to_vec(), is_closed: true },
            Shape::Polyline(points) => Self { points: points.to_vec(), is_closed: false },
            Shape::Rectangle if has_size => Self::rectangle(Location::default(), object.size),
            Shape::Ellipse if has_size => {
                let turns =
                    (0..ELLIPSE_CORNERS).map(|it| TAU * f64::from(it) / f64::from(ELLIPSE_CORNERS));
                let points =
                    turns.map(|it| half + Location::new(half.x * it.cos(), half.y * it.sin()));
                Self { points: points.collect(), is_closed: true }
            }
            _ => return None,
        })
    }
}

impl Sprite {
    /// Returns the collision shapes of its tile.
    fn shapes<'a>(&'a self, tile: &'a Tile) -> impl Iterator<Item = Outline> + 'a {
        tile.collision_shapes.iter().filter_map(|shape| {
            Some(Outline::of(shape)?.map(|point| {
                let at = shape.at + rotated(point, shape.rotation);
                let share = Location::new(at.x / self.image_size.x, at.y / self.image_size.y);
                let share = self.gid.flipped(share);
                self.corner + Location::new(share.x * self.size.x, share.y * self.size.y)
            }))
        })
    }
}

pub fn centroid(points: &[Location]) -> Location {
    let sum = points.iter().fold(Location::default(), |sum, &it| sum + it);
    sum * (1.0 / points.len().max(1) as f64)
}

fn rotated(point: Location, degrees: f64) -> Location {
    let (sin, cos) = degrees.to_radians().sin_cos();
    Location::new(point.x * cos - point.y * sin, point.x * sin + point.y * cos)
}

/// Rounds away the last digits, in which the platforms' sine functions differ.
fn rounded(at: Location) -> Location {
    let rounded = |it: f64| Real::new((it * 1000.0).round() / 1000.0).get();
    Location::new(rounded(at.x), rounded(at.y))
}

impl Projection {
    /// Converts an offset in screen pixels to tiles.
    pub fn in_tiles(self, pixels: Location) -> Location {
        let (x, y) = (pixels.x / self.tile_pixels.x, pixels.y / self.tile_pixels.y);
        if self.is_isometric { Location::new(y + x, y - x) } else { Location::new(x, y) }
    }

    /// Converts an object's local point to map tiles. `offset` is that of its layer.
    fn project_point(self, object: &Object, offset: Location, point: Location) -> Location {
        let (tile, mut shown) = (self.tile_pixels, point);
        if self.is_isometric && !matches!(object.shape, Shape::Tile(..)) {
            shown = Location::new((point.x - point.y) * tile.x / tile.y, point.x + point.y) * 0.5;
        }
        // An isometric map measures both of its axes in tile heights.
        let across = if self.is_isometric { tile.y } else { tile.x };
        let anchor = Location::new(object.at.x / across, object.at.y / tile.y);
        rounded(anchor + self.in_tiles(rotated(shown, object.rotation) + offset))
    }

    fn image_size(self, tileset: &Tileset, gid: Gid) -> Location {
        let own = tileset.tiles.get(&gid.number()).and_then(|tile| tile.size);
        let size = own.unwrap_or(tileset.tile_size);
        if size.x > 0.0 && size.y > 0.0 { size } else { self.tile_pixels }
    }

    fn sprite(self, object: &Object) -> Option<Sprite> {
        let Shape::Tile(tileset, gid) = &object.shape else { return None };
        let image_size = self.image_size(tileset, *gid);
        // Old maps give a tile object no size.
        let size = if object.size == Location::default() { image_size } else { object.size };
        let (right, down) = match tileset.alignment.as_str() {
            "topleft" => (0.0, 0.0),
            "top" => (0.5, 0.0),
            "topright" => (1.0, 0.0),
            "left" => (0.0, 0.5),
            "center" => (0.5, 0.5),
            "right" => (1.0, 0.5),
            "bottomleft" => (0.0, 1.0),
            "bottom" => (0.5, 1.0),
            "bottomright" => (1.0, 1.0),
            _ => (if self.is_isometric { 0.5 } else { 0.0 }, 1.0),
        };
        let corner = Location::new(
            size.x * (tileset.offset.x / image_size.x - right),
            size.y * (tileset.offset.y / image_size.y - down),
        );
        Some(Sprite { corner, size, image_size, gid: *gid })
    }

    /// Returns the lowest part of a sprite, one tile high.
    fn footprint(self, sprite: &Sprite) -> Outline {
        let height = sprite.size.y.min(self.tile_pixels.y);
        let corner = sprite.corner + Location::new(0.0, sprite.size.y - height);
        Outline::rectangle(corner, Location::new(sprite.size.x, height))
    }

    /// Returns the center of an object's footprint if it is a tile, or else of its shape.
    pub fn standing_point(self, object: &Object, offset: Location) -> Location {
        let point = match (self.sprite(object), &object.shape) {
            (Some(sprite), _) => centroid(&self.footprint(&sprite).points),
            (_, Shape::Polygon(points) | Shape::Polyline(points)) => centroid(points),
            _ => object.size * 0.5,
        };
        self.project_point(object, offset, point)
    }

    /// Returns what an object blocks: its shape, its tile's collision shapes, or its footprint.
    pub fn outlines(self, object: &Object, offset: Location) -> Vec<Outline> {
        let mut outlines = Vec::from_iter(Outline::of(object));
        if let Some(sprite) = self.sprite(object) {
            outlines.extend(object.tile().into_iter().flat_map(|tile| sprite.shapes(tile)));
            if outlines.is_empty() {
                outlines.push(self.footprint(&sprite));
            }
        }
        let project = |point: Location| self.project_point(object, offset, point);
        outlines.into_iter().map(|it| it.map(project)).collect()
    }

    /// Returns the collision shapes of a tile that is painted at 0, 0.
    pub fn tile_outlines(self, tileset: &Tileset, tile: &Tile, gid: Gid) -> Vec<Outline> {
        let image_size = self.image_size(tileset, gid);
        let size =
            if gid.swaps_axes() { Location::new(image_size.y, image_size.x) } else { image_size };
        // Images are anchored at the cell's bottom left. An isometric cell's origin is its top.
        let left = if self.is_isometric { -self.tile_pixels.x / 2.0 } else { 0.0 };
        let corner = tileset.offset + Location::new(left, self.tile_pixels.y - size.y);
        let sprite = Sprite { corner, size, image_size, gid };
        sprite.shapes(tile).map(|it| it.map(|point| rounded(self.in_tiles(point)))).collect()
    }
}
