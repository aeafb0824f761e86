//! Lines of sight, and how far sound carries.

use std::sync::Arc;

use adjutant_core::Location;

use super::walks::Source;
use super::{Terrain, lock, tile_of};
use crate::{Area, Grid, Tile};

#[allow(missing_docs, reason = "only Adjutant itself uses it")]
impl Terrain {
    /// Returns whether an opaque terrain or an actor that blocks is on a tile, or it is off the map.
    pub fn is_opaque(&self, tile: Tile) -> bool {
        !self.sight_grid().is_open(tile)
    }

    pub fn is_line_clear(&self, a: Location, b: Location) -> bool {
        self.obstacle(a, b).is_none()
    }

    /// Returns an opaque tile that cuts the line of sight between two places.
    pub fn obstacle(&self, a: Location, b: Location) -> Option<Tile> {
        obstacle(self.sight_grid(), a, b)
    }

    /// Returns whether a noise gets to a listener within `range` tiles, around opaque walls.
    pub fn carries_sound(&self, noise: Location, listener: Location, range: f64) -> bool {
        let grid = self.sound.get_or_init(|| {
            let (width, height) = (self.grid.width(), self.grid.height());
            Arc::new(Grid::new(width, height, |tile| self.passes_sound(tile)))
        });
        obstacle(grid, noise, listener).is_none() || {
            let (mut floods, source) = (lock(&self.scratch.noises), tile_of(noise));
            // A stone that hits a wall is heard on all its open sides.
            let field = floods.from(grid, Source::Around(Area::from_corners(source, source)));
            field.reach(grid, tile_of(listener), range).is_some()
        }
    }

    pub(super) fn update_sight_and_sound(&mut self, tile: Tile) {
        let is_clear = !self.blockers.contains_key(&tile) && !self.map.is_opaque(self.symbol(tile));
        if let Some(sight) = self.sight.as_mut().filter(|it| it.is_open(tile) != is_clear) {
            Arc::make_mut(sight).set_open(tile, is_clear);
        }
        let passes = self.passes_sound(tile);
        if let Some(sound) = self.sound.get_mut().filter(|it| it.is_open(tile) != passes) {
            Arc::make_mut(sound).set_open(tile, passes);
            lock(&self.scratch.noises).forget();
        }
    }

    /// Sound crosses water, which is not opaque, and smoke, which is no wall.
    fn passes_sound(&self, tile: Tile) -> bool {
        self.grid.is_open(tile) || !self.is_opaque(tile)
    }

    fn sight_grid(&self) -> &Grid {
        self.sight.as_ref().unwrap_or(&self.grid)
    }
}

/// Returns a closed tile whose inside a line crosses, or one of two that it passes between. The
/// tiles of its two ends do not count.
fn obstacle(grid: &Grid, a: Location, b: Location) -> Option<Tile> {
    // Rounding must not give two answers for one line.
    let (from, to) = if (a.x, a.y) <= (b.x, b.y) { (a, b) } else { (b, a) };
    let (start, end) = (tile_of(from), tile_of(to));
    let is_closed = |tile: Tile| !grid.is_open(tile) && tile != start && tile != end;
    let (step_x, step_y) = (end.x.cmp(&start.x) as i32, end.y.cmp(&start.y) as i32);
    let (width, height) = ((to.x - from.x).abs(), (to.y - from.y).abs());
    if width == 0.0 && from.x == f64::from(start.x) - 0.5 {
        return obstacle_along_edge([start, end], (0, step_y), (-1, 0), is_closed);
    } else if height == 0.0 && from.y == f64::from(start.y) - 0.5 {
        return obstacle_along_edge([start, end], (step_x, 0), (0, -1), is_closed);
    }
    let mut tile = start;
    while tile != end {
        // How far along the line the next column and the next row begin, over a common scale.
        let to_column = (f64::from(tile.x) + 0.5 * f64::from(step_x) - from.x).abs() * height;
        let to_row = (f64::from(tile.y) + 0.5 * f64::from(step_y) - from.y).abs() * width;
        let crosses_column = tile.y == end.y || (tile.x != end.x && to_column <= to_row);
        let crosses_row = tile.x == end.x || (tile.y != end.y && to_row <= to_column);
        let is_corner = crosses_column == crosses_row;
        if is_corner && is_closed(tile.offset(step_x, 0)) && is_closed(tile.offset(0, step_y)) {
            return Some(tile.offset(step_x, 0));
        }
        let moves = |crosses: bool, step: i32| if crosses || is_corner { step } else { 0 };
        tile = tile.offset(moves(crosses_column, step_x), moves(crosses_row, step_y));
        if is_closed(tile) {
            return Some(tile);
        }
    }
    None
}

/// A line that runs along the edges of tiles is inside none, and is cut only by two that touch
/// across it. `across` leads from the tiles of its ends to those on its other side.
fn obstacle_along_edge(
    [start, end]: [Tile; 2],
    along: (i32, i32),
    across: (i32, i32),
    is_closed: impl Fn(Tile) -> bool,
) -> Option<Tile> {
    let opposite = |tile: Tile| tile.offset(across.0, across.1);
    let mut tile = start;
    while tile != end {
        let next = tile.offset(along.0, along.1);
        let pairs = [(next, opposite(next)), (next, opposite(tile)), (tile, opposite(next))];
        if let Some((cut, _)) = pairs.into_iter().find(|&(a, b)| is_closed(a) && is_closed(b)) {
            return Some(cut);
        }
        tile = next;
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::property;

    /// A point in quarters of a tile, so that lines often meet corners and edges exactly.
    type Point = [i64; 2];

    /// Returns whether a line passes through the inside of a tile, in whole numbers.
    fn crosses(a: Point, b: Point, tile: Tile) -> bool {
        let center = [4 * i64::from(tile.x), 4 * i64::from(tile.y)];
        let overlaps = |axis: usize| {
            a[axis].max(b[axis]) > center[axis] - 2 && a[axis].min(b[axis]) < center[axis] + 2
        };
        let sides = [[-2, -2], [-2, 2], [2, -2], [2, 2]]
            .map(|[x, y]| side(a, b, [center[0] + x, center[1] + y]).signum());
        overlaps(0) && overlaps(1) && sides.contains(&1) && sides.contains(&-1)
    }

    fn side(a: Point, b: Point, of: Point) -> i64 {
        (b[0] - a[0]) * (of[1] - a[1]) - (b[1] - a[1]) * (of[0] - a[0])
    }

    /// Returns whether a line passes through the corner at which two tiles touch.
    fn passes_between(a: Point, b: Point, one: Tile, other: Tile) -> bool {
        let corner = [2 * i64::from(one.x + other.x), 2 * i64::from(one.y + other.y)];
        let along = |axis: usize| (corner[axis] - a[axis]) * (b[axis] - corner[axis]);
        (one.x - other.x).abs() == 1
            && (one.y - other.y).abs() == 1
            && side(a, b, corner) == 0
            && along(0) + along(1) > 0
    }

    #[test]
    fn a_line_of_sight_agrees_with_exact_geometry_in_both_directions() {
        // No end is on the edge of a tile, where it would be in two of them.
        let coordinate = || (0..6i64, -1..=1i64).prop_map(|(tile, offset)| 4 * tile + offset);
        let point = || [coordinate(), coordinate()];
        let walls =
            prop::collection::btree_set((0..6, 0..6).prop_map(|(x, y)| Tile::new(x, y)), 0..9);
        let (mut clear, mut pinched) = (0, 0);
        property::check(20_000, (walls, point(), point()), |(mut walls, a, b)| {
            let grid = Grid::new(6, 6, |tile| !walls.contains(&tile));
            let [from, to] = [a, b].map(|[x, y]| Location::new(x as f64 / 4.0, y as f64 / 4.0));
            walls.retain(|&tile| tile != tile_of(from) && tile != tile_of(to));
            let is_crossed = walls.iter().any(|&tile| crosses(a, b, tile));
            let is_pinched =
                walls.iter().any(|&one| walls.iter().any(|&it| passes_between(a, b, one, it)));
            assert_eq!(obstacle(&grid, from, to).is_some(), is_crossed || is_pinched);
            assert_eq!(obstacle(&grid, from, to), obstacle(&grid, to, from));
            clear += usize::from(!is_crossed && !is_pinched);
            pinched += usize::from(!is_crossed && is_pinched);
        });
        assert!(clear > 1000 && pinched > 10, "{clear} were clear, and {pinched} pinched");
    }
}
