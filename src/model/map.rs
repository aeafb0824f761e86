//! Maps as authored.

use serde::{Deserialize, Serialize};

use super::{Location, is_default};

pub const WALL: char = '#';
pub const GROUND: char = '.';

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Map {
    /// One character for each tile, from the top left.
    pub rows: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: String,
}

impl Map {
    /// Open ground with a wall around it.
    pub fn walled(width: usize, height: usize) -> Self {
        let is_edge = |x: usize, y: usize| x == 0 || y == 0 || x + 1 == width || y + 1 == height;
        let row = |y| (0..width).map(|x| if is_edge(x, y) { WALL } else { GROUND }).collect();
        Self { rows: (0..height).map(row).collect(), notes: String::new() }
    }

    /// The tile under a point. Whole coordinates are the centers of tiles.
    pub fn tile_at(&self, at: Location) -> Option<char> {
        let index = |coordinate: f64| usize::try_from((coordinate + 0.5).floor() as i64).ok();
        self.rows.get(index(at.y)?)?.as_bytes().get(index(at.x)?).copied().map(char::from)
    }

    /// The length of the first row, which the others must match.
    pub fn width(&self) -> usize {
        self.rows.first().map_or(0, |row| row.chars().count())
    }
}
