//! The sandbox's map: walls, actors that block, lines of sight and routes.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use crate::grid::{DistanceField, Grid, Regions, Router, Tile};
use crate::model::{GROUND, Location, Map, limits};

/// How far from a target that cannot be walked to a unit looks for a spot within reach of it.
const STANDING_ROOM: f64 = 24.0;

/// Whole coordinates are the centers of tiles.
pub fn tile_of(at: Location) -> Tile {
    Tile::new((at.x + 0.5).floor() as i32, (at.y + 0.5).floor() as i32)
}

pub fn center_of(tile: Tile) -> Location {
    Location::new(tile.x.into(), tile.y.into())
}

#[derive(Clone, Debug)]
pub struct Terrain {
    map: Arc<Map>,
    grid: Arc<Grid>,
    /// How many actors block each tile.
    blockers: BTreeMap<Tile, usize>,
    regions: OnceCell<Arc<Regions>>,
    router: RefCell<Router>,
    field: RefCell<DistanceField>,
}

impl Terrain {
    pub fn new(map: Arc<Map>) -> Self {
        let side = |tiles: usize| tiles.min(limits::MAP_SIDE) as u16;
        let grid = Grid::new(side(map.width()), side(map.rows.len()), |tile| is_ground(&map, tile));
        Self {
            map,
            grid: Arc::new(grid),
            blockers: BTreeMap::new(),
            regions: OnceCell::new(),
            router: RefCell::default(),
            field: RefCell::default(),
        }
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn is_wall(&self, tile: Tile) -> bool {
        !is_ground(&self.map, tile)
    }

    pub fn set_blocked(&mut self, tile: Tile, is_blocked: bool) {
        let count = self.blockers.entry(tile).or_default();
        *count = if is_blocked { *count + 1 } else { count.saturating_sub(1) };
        let is_open = *count == 0 && is_ground(&self.map, tile);
        Arc::make_mut(&mut self.grid).set_open(tile, is_open);
        self.regions.take();
    }

    pub fn connects(&self, from: Tile, to: Tile) -> bool {
        self.regions
            .get_or_init(|| Arc::new(Regions::new(&self.grid)))
            .connects(&self.grid, from, to)
    }

    /// The path distance from one tile to each of several, by one flood.
    pub fn distances(
        &self,
        from: Tile,
        to: impl Iterator<Item = Option<Tile>>,
        out: &mut Vec<Option<f64>>,
    ) {
        let mut field = self.field.borrow_mut();
        field.flood(&self.grid, from);
        out.extend(to.map(|tile| Some(field.distance_to(&self.grid, tile?)?.tiles())));
    }

    /// Whether a walker at `at` has come within `within` of `goal`, with no wall between.
    pub fn has_arrived(&self, at: Location, goal: Location, within: f64) -> bool {
        at.distance(goal) <= within && self.is_in_sight(at, goal)
    }

    /// Finds a route to `goal`, or, if it cannot be walked to, to a spot within reach of it.
    /// `route` holds the tiles last first.
    pub fn find_route(
        &self,
        from: Tile,
        goal: Location,
        within: f64,
        route: &mut Vec<Tile>,
    ) -> bool {
        let target = tile_of(goal);
        let mut router = self.router.borrow_mut();
        // A walker that blocks its own tile can still move about on it.
        if from == target || self.connects(from, target) {
            return router.find(&self.grid, from, &[target], route).is_some();
        }
        let radius = within.min(STANDING_ROOM).ceil() as i32;
        let around = (-radius..=radius)
            .flat_map(|dy| (-radius..=radius).map(move |dx| target.offset(dx, dy)));
        let spots: Vec<Tile> = around
            .filter(|&tile| {
                self.connects(from, tile) && self.has_arrived(center_of(tile), goal, within)
            })
            .collect();
        let is_found = router.find(&self.grid, from, &spots, route).is_some();
        if is_found && route.is_empty() {
            route.push(from);
        }
        is_found
    }

    /// The open tile nearest `wanted` that `is_free` accepts, among those a short walk from `center`.
    pub fn free_tile(
        &self,
        center: Tile,
        wanted: Location,
        searched: usize,
        is_free: impl Fn(Tile) -> bool,
    ) -> Option<Tile> {
        let mut pending: VecDeque<Tile> = self.grid.approaches(center).take(1).collect();
        let mut seen: BTreeSet<Tile> = pending.iter().copied().collect();
        let reached = std::iter::from_fn(|| {
            let tile = pending.pop_front()?;
            pending.extend(self.grid.steps_from(tile).filter(|&next| seen.insert(next)));
            Some(tile)
        });
        let miss = |tile: &Tile| center_of(*tile).distance(wanted);
        reached
            .take(searched)
            .filter(|&tile| is_free(tile))
            .min_by(|a, b| miss(a).total_cmp(&miss(b)))
    }

    /// Walks the tiles that the line crosses, but for its two ends. A line through a corner is
    /// cut only if there are walls on both sides.
    fn is_in_sight(&self, from: Location, to: Location) -> bool {
        let (mut tile, end) = (tile_of(from), tile_of(to));
        let (step_x, step_y) = (end.x.cmp(&tile.x) as i32, end.y.cmp(&tile.y) as i32);
        let (width, height) = ((to.x - from.x).abs(), (to.y - from.y).abs());
        while tile != end {
            // How far along the line the next column and the next row begin, over a common scale.
            let to_column = (f64::from(tile.x) + 0.5 * f64::from(step_x) - from.x).abs() * height;
            let to_row = (f64::from(tile.y) + 0.5 * f64::from(step_y) - from.y).abs() * width;
            let crosses_column = tile.y == end.y || (tile.x != end.x && to_column <= to_row);
            let crosses_row = tile.x == end.x || (tile.y != end.y && to_row <= to_column);
            let is_corner = crosses_column == crosses_row;
            if is_corner
                && self.is_wall(tile.offset(step_x, 0))
                && self.is_wall(tile.offset(0, step_y))
            {
                return false;
            }
            let moves = |crosses: bool, step: i32| if crosses || is_corner { step } else { 0 };
            tile = tile.offset(moves(crosses_column, step_x), moves(crosses_row, step_y));
            if tile != end && self.is_wall(tile) {
                return false;
            }
        }
        true
    }
}

fn is_ground(map: &Map, tile: Tile) -> bool {
    map.tile_at(center_of(tile)) == Some(GROUND)
}
