//! Maps as authored.

use serde::{Deserialize, Serialize};

use super::choice::choice;
use super::task_type::{is_one, one};
use super::{KindId, Location, Table, is_default, whole};

pub const WALL: char = '#';
pub const GROUND: char = '.';
const NEW_TERRAIN_NAME: &str = "Rough ground";
/// A new terrain type gets the first of these that the map does not use yet.
const NEW_TERRAIN_COLORS: [Option<(u8, u8, u8)>; 6] = [
    None,
    Some((60, 120, 200)),
    Some((70, 160, 70)),
    Some((215, 190, 100)),
    Some((150, 90, 190)),
    Some((200, 80, 60)),
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Map {
    /// One character for each tile, from the top left.
    pub rows: Vec<String>,
    /// What each character other than `.` and `#` stands for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub terrain: Table<TerrainType>,
    /// The points of each route, in the order in which they are walked.
    #[serde(default, skip_serializing_if = "is_default")]
    pub routes: Table<Vec<Location>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub zones: Table<Vec<ZoneArea>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: String,
}

/// A rectangle of tiles in a zone, with its corners included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ZoneArea {
    /// One corner.
    pub from: Location,
    /// The opposite corner.
    pub to: Location,
}

impl ZoneArea {
    /// Returns whether a place is on one of its tiles.
    pub fn contains(self, at: Location) -> bool {
        let ([first, last], at) = (self.corners(), at.tile_center());
        (first.x..=last.x).contains(&at.x) && (first.y..=last.y).contains(&at.y)
    }

    /// Returns the centers of its top left and bottom right tiles.
    #[doc(hidden)]
    pub fn corners(self) -> [Location; 2] {
        let (a, b) = (self.from.tile_center(), self.to.tile_center());
        [Location::new(a.x.min(b.x), a.y.min(b.y)), Location::new(a.x.max(b.x), a.y.max(b.y))]
    }
}

choice! {
    /// The named parts of a map, which trees and scenarios refer to.
    pub enum Landmark {
        /// Points that a unit walks in order.
        Route = "route",
        /// A set of tiles.
        Zone = "zone",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TerrainType {
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub wall: bool,
    /// Whether it blocks sight. With `None`, it does if it is a wall.
    #[serde(skip_serializing_if = "is_default")]
    pub opaque: Option<bool>,
    /// The movement cost, as a multiple of plain ground's.
    #[serde(skip_serializing_if = "is_one", deserialize_with = "whole")]
    pub cost: u32,
    /// The actor kind that such a tile has as a task's object, such as rock to be mined.
    #[serde(skip_serializing_if = "is_default")]
    pub kind: Option<KindId>,
    #[serde(skip_serializing_if = "is_default")]
    pub color: Option<(u8, u8, u8)>,
}

impl Default for TerrainType {
    fn default() -> Self {
        Self {
            name: String::new(),
            wall: false,
            opaque: None,
            cost: one(),
            kind: None,
            color: None,
        }
    }
}

impl TerrainType {
    pub fn is_opaque(&self) -> bool {
        self.opaque.unwrap_or(self.wall)
    }

    /// Returns whether it has a name, other than one that [`Map::add_terrain`] gives.
    pub fn has_own_name(&self) -> bool {
        let stem = self.name.trim_end_matches(|it: char| it.is_ascii_digit() || it == ' ');
        !["", NEW_TERRAIN_NAME].contains(&stem)
    }
}

impl Map {
    pub fn walled(width: usize, height: usize) -> Self {
        let is_edge = |x: usize, y: usize| x == 0 || y == 0 || x + 1 == width || y + 1 == height;
        let row = |y| (0..width).map(|x| if is_edge(x, y) { WALL } else { GROUND }).collect();
        Self { rows: (0..height).map(row).collect(), ..Self::default() }
    }

    /// Returns the letters that new terrain types get, in order.
    pub fn letters() -> impl Iterator<Item = char> {
        ('a'..='z').chain('A'..='Z')
    }

    /// Adds a rough terrain type under an unused letter, and returns that letter.
    pub fn add_terrain(&mut self) -> Option<char> {
        let symbol = Self::letters().find(|&it| self.terrain_of(it).is_none())?;
        let is_taken = |name: &str| self.terrain.values().any(|terrain| terrain.name == name);
        let name = super::unique_name(NEW_TERRAIN_NAME, ' ', is_taken);
        let is_used = |color: &Option<_>| self.terrain.values().any(|it| it.color == *color);
        let color = NEW_TERRAIN_COLORS.into_iter().find(|it| !is_used(it)).flatten();
        let terrain = TerrainType { name, cost: 2, color, ..TerrainType::default() };
        self.terrain.insert(symbol.to_string(), terrain);
        Some(symbol)
    }

    /// Returns the tile under a point. Whole coordinates are the centers of tiles.
    pub fn tile_at(&self, at: Location) -> Option<char> {
        let index = |coordinate: f64| usize::try_from((coordinate + 0.5).floor() as i64).ok();
        self.rows.get(index(at.y)?)?.as_bytes().get(index(at.x)?).copied().map(char::from)
    }

    /// Returns the terrain type of a character, unless it is plain ground or a plain wall.
    pub fn terrain_of(&self, symbol: char) -> Option<&TerrainType> {
        let is_plain = [GROUND, WALL].contains(&symbol);
        if is_plain { None } else { self.terrain.get(&*symbol.encode_utf8(&mut [0; 4])) }
    }

    pub fn terrain_name(&self, symbol: char) -> &str {
        match self.terrain_of(symbol) {
            Some(terrain) if terrain.name.trim().is_empty() => "Unnamed terrain",
            Some(terrain) => &terrain.name,
            None if symbol == GROUND => "Ground",
            None => "Wall",
        }
    }

    /// An undefined character counts as a wall.
    pub fn is_wall(&self, symbol: char) -> bool {
        self.terrain_of(symbol).map_or(symbol != GROUND, |terrain| terrain.wall)
    }

    pub fn is_opaque(&self, symbol: char) -> bool {
        self.terrain_of(symbol).map_or(symbol != GROUND, TerrainType::is_opaque)
    }

    pub fn names_of(&self, landmark: Landmark) -> impl Iterator<Item = &str> + Clone {
        let routes = self.routes.names().filter(move |_| landmark == Landmark::Route);
        routes.chain(self.zones.names().filter(move |_| landmark == Landmark::Zone))
    }

    /// Returns the length of the first row, which the others must match.
    pub fn width(&self) -> usize {
        self.rows.first().map_or(0, |row| row.chars().count())
    }
}
