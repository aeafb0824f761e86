//! A map during a run: walls, actors that block, lines of sight and routes.

mod formation;
mod passage;
mod sight;
mod walks;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use adjutant_core::model::{Extent, Location, Map, TerrainType, WALL, limits};

use self::formation::{BreadthFirst, FormationSearch};
pub use self::passage::Passage;
use self::walks::RecentFloods;
use super::pockets::pockets_of_area;
use super::vec2::floor;
use super::{Area, DistanceField, Grid, Regions, Router, Tile};

/// How far from an unreachable target a unit looks for a spot within range of it, in tiles.
pub const MAX_APPROACH_RADIUS: f64 = 24.0;

/// The cache needs a limit, since each wall site along a corridor may enclose a large pocket.
const MAX_CACHED_POCKETS: usize = 256;

/// Returns the tile at a location. Whole coordinates are the centers of tiles.
#[inline]
pub fn tile_of(at: Location) -> Tile {
    Tile::new(floor(at.x + 0.5), floor(at.y + 0.5))
}

/// Returns the location in the middle of a tile.
pub fn center_of(tile: Tile) -> Location {
    Location::new(tile.x.into(), tile.y.into())
}

#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "only Adjutant itself uses it")]
pub struct Terrain {
    map: Arc<Map>,
    /// The symbol and the cost of each tile that has been changed during the run.
    changed: BTreeMap<Tile, (char, u8)>,
    blockers: BTreeMap<Tile, Blockers>,
    /// How often a tile has been blocked, so that a walker knows when to check its route.
    times_blocked: u64,
    times_opened: u64,
    /// How often a tile has changed for bodies.
    body_changes: u64,
    /// The tiles that are open to units with no body.
    grid: Arc<Grid>,
    /// The tiles that are open to sight, if a terrain makes them differ from those.
    sight: Option<Arc<Grid>>,
    /// The tiles that are open to sound, with no costs. It is built for the first noise.
    sound: OnceLock<Arc<Grid>>,
    regions: OnceLock<Arc<Regions>>,
    /// Where bodies fit, for each size that has been needed so far.
    passages: Vec<Arc<Passage>>,
    scratch: Scratch,
}

/// What blocks a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blocker {
    Building,
    /// Bodies meet it as a body, so its tile is blocked only for those that have none.
    Unit,
}

/// How many actors block a tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Blockers {
    buildings: usize,
    units: usize,
}

/// Memory for searches, which all workers share. A copy of the world does not need it.
#[derive(Debug, Default)]
struct Scratch {
    router: Mutex<Router>,
    fields: Mutex<Vec<DistanceField>>,
    /// The tiles that a wall on each site would enclose, cached until the map changes.
    pockets: Mutex<BTreeMap<Area, Arc<BTreeSet<Tile>>>>,
    /// The search for the last formation, cached until the map changes.
    formation: Mutex<Option<FormationSearch>>,
    walks: Mutex<RecentFloods>,
    noises: Mutex<RecentFloods>,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Scratch memory is valid in any state, so a panic on another thread does not spoil it.
fn lock<T>(scratch: &Mutex<T>) -> MutexGuard<'_, T> {
    scratch.lock().unwrap_or_else(PoisonError::into_inner)
}

#[allow(missing_docs, reason = "only Adjutant itself uses it")]
impl Terrain {
    pub fn new(map: Arc<Map>) -> Self {
        let side = |tiles: usize| tiles.min(limits::MAP_SIDE) as u16;
        let symbol = |tile: Tile| map.tile_at(center_of(tile)).unwrap_or(WALL);
        let mut grid =
            Grid::new(side(map.width()), side(map.rows.len()), |tile| !map.is_wall(symbol(tile)));
        if map.terrain.values().any(|terrain| terrain.cost > 1) {
            for tile in grid.tiles() {
                grid.set_cost(tile, cost_of(map.terrain_of(symbol(tile))));
            }
        }
        let sight = map.terrain.values().any(|it| it.is_opaque() != it.wall).then(|| {
            Arc::new(Grid::new(grid.width(), grid.height(), |tile| !map.is_opaque(symbol(tile))))
        });
        Self {
            map,
            sight,
            sound: OnceLock::new(),
            changed: BTreeMap::new(),
            blockers: BTreeMap::new(),
            times_blocked: 0,
            times_opened: 0,
            body_changes: 0,
            grid: Arc::new(grid),
            regions: OnceLock::new(),
            passages: Vec::new(),
            scratch: Scratch::default(),
        }
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Returns all tiles, if there are any.
    pub fn area(&self) -> Option<Area> {
        Area::from_corners(Tile::new(0, 0), Tile::new(i32::MAX, i32::MAX)).clip_to(&self.grid)
    }

    pub fn map(&self) -> &Arc<Map> {
        &self.map
    }

    /// Returns the symbol and the cost of each tile that has been changed during the run.
    pub fn changed(&self) -> &BTreeMap<Tile, (char, u8)> {
        &self.changed
    }

    /// Builds the passage for bodies of a size, unless that has been done.
    pub(super) fn prepare_passage(&mut self, size: u8) {
        if self.passage(size).is_none() {
            let passage = Passage::new(&self.grid, size, |tile| self.is_open_to_bodies(tile));
            self.passages.push(Arc::new(passage));
        }
    }

    pub(super) fn passage(&self, size: u8) -> Option<&Passage> {
        self.passages.iter().map(Arc::as_ref).find(|passage| passage.size() == size)
    }

    pub fn is_open_to_bodies(&self, tile: Tile) -> bool {
        self.grid.is_open(tile)
            || self.blockers.get(&tile).is_some_and(|it| it.buildings == 0 && !self.is_wall(tile))
    }

    pub(super) fn body_changes(&self) -> u64 {
        self.body_changes
    }

    /// Returns the counts of changes, against which routes are checked.
    pub(super) fn counts(&self) -> [u64; 3] {
        [self.times_blocked, self.times_opened, self.body_changes]
    }

    pub(super) fn set_counts(&mut self, counts: [u64; 3]) {
        [self.times_blocked, self.times_opened, self.body_changes] = counts;
    }

    pub fn regions(&self) -> &Regions {
        self.regions.get_or_init(|| Arc::new(Regions::new(&self.grid)))
    }

    pub fn times_blocked(&self) -> u64 {
        self.times_blocked
    }

    pub fn times_opened(&self) -> u64 {
        self.times_opened
    }

    /// Returns how often a tile has been blocked or opened.
    pub fn change_count(&self) -> u64 {
        self.times_blocked + self.times_opened
    }

    /// Returns whether `to` is `from`, or one step from it.
    pub fn is_step(&self, from: Tile, to: Tile) -> bool {
        from == to || self.grid.step_cost(from, to).is_some()
    }

    pub fn is_wall(&self, tile: Tile) -> bool {
        self.map.is_wall(self.symbol(tile))
    }

    /// Returns a tile's terrain type, unless it is plain ground or a plain wall.
    pub fn type_at(&self, tile: Tile) -> Option<&TerrainType> {
        self.map.terrain_of(self.symbol(tile))
    }

    pub fn set_symbol(&mut self, tile: Tile, symbol: char) {
        self.set_ground(tile, symbol, cost_of(self.map.terrain_of(symbol)));
    }

    pub fn set_ground(&mut self, tile: Tile, symbol: char, cost: u8) {
        if !self.grid.contains(tile) {
            return;
        }
        if cost != self.grid.cost(tile) {
            Arc::make_mut(&mut self.grid).set_cost(tile, cost);
            lock(&self.scratch.walks).forget();
            for passage in &mut self.passages {
                Arc::make_mut(passage).set_cost(tile, cost);
            }
        }
        self.change_tile(tile, |this| _ = this.changed.insert(tile, (symbol, cost)));
    }

    pub(super) fn set_blocked(&mut self, area: Area, blocker: Blocker, is_blocked: bool) {
        for tile in area.clip_to(&self.grid).into_iter().flat_map(Area::tiles) {
            self.change_tile(tile, |this| {
                let blockers = this.blockers.entry(tile).or_default();
                let count = match blocker {
                    Blocker::Building => &mut blockers.buildings,
                    Blocker::Unit => &mut blockers.units,
                };
                *count = if is_blocked { *count + 1 } else { count.saturating_sub(1) };
                if *blockers == Blockers::default() {
                    this.blockers.remove(&tile);
                }
            });
        }
    }

    pub fn symbol(&self, tile: Tile) -> char {
        let authored = || self.map.tile_at(center_of(tile)).unwrap_or(WALL);
        self.changed.get(&tile).map_or_else(authored, |&(symbol, _)| symbol)
    }

    /// Makes a change to one tile, and updates all that is derived from it.
    fn change_tile(&mut self, tile: Tile, change: impl FnOnce(&mut Self)) {
        let was_open_to_bodies = self.is_open_to_bodies(tile);
        change(self);
        let is_open = !self.is_wall(tile) && !self.blockers.contains_key(&tile);
        if is_open != self.grid.is_open(tile) {
            Arc::make_mut(&mut self.grid).set_open(tile, is_open);
            if let Some(regions) = self.regions.get_mut() {
                Arc::make_mut(regions).update(&self.grid, tile);
            }
            self.times_blocked += u64::from(!is_open);
            self.times_opened += u64::from(is_open);
            lock(&self.scratch.pockets).clear();
            lock(&self.scratch.formation).take();
            lock(&self.scratch.walks).forget();
        }
        self.update_sight_and_sound(tile);
        if self.is_open_to_bodies(tile) != was_open_to_bodies {
            let mut passages = std::mem::take(&mut self.passages);
            for passage in &mut passages {
                Arc::make_mut(passage).update(tile, |tile| self.is_open_to_bodies(tile));
            }
            self.passages = passages;
            lock(&self.scratch.walks).forget();
            self.body_changes += 1;
        }
    }

    pub fn connects(&self, from: Tile, to: Tile) -> bool {
        self.regions().connects(&self.grid, from, to)
    }

    /// Returns the tiles that a new wall on a site would cut off.
    pub fn enclosed_by(&self, site: Area) -> Arc<BTreeSet<Tile>> {
        let mut cache = lock(&self.scratch.pockets);
        if cache.len() >= MAX_CACHED_POCKETS {
            cache.clear();
        }
        Arc::clone(cache.entry(site).or_insert_with(|| Arc::new(pockets_of_area(&self.grid, site))))
    }

    /// Returns the open tiles beside a site that a wall on it would not cut off.
    pub fn outer_sides(&self, site: Area) -> impl Iterator<Item = Tile> {
        let pocket = self.enclosed_by(site);
        let sides = site.tiles().flat_map(Tile::sides).filter(move |&side| !site.contains(side));
        sides.filter(move |side| self.grid.is_open(*side) && !pocket.contains(side))
    }

    /// Returns a tile, or else the nearest open one if it is deep inside a building.
    fn out_of_building(&self, tile: Tile) -> Tile {
        if !self.blockers.contains_key(&tile) || self.grid.approaches(tile).next().is_some() {
            return tile;
        }
        // The way out leads through the building, and never through a wall behind it.
        let is_door = |it: &Tile| {
            self.grid.is_open(*it) && it.sides().any(|side| self.blockers.contains_key(&side))
        };
        let mut rings =
            (1..=i32::from(limits::FOOTPRINT_SIDE)).flat_map(|radius| tile.ring(radius));
        rings.find(is_door).unwrap_or(tile)
    }

    pub(super) fn router(&self) -> MutexGuard<'_, Router> {
        lock(&self.scratch.router)
    }

    pub fn acquire_field(&self) -> DistanceField {
        lock(&self.scratch.fields).pop().unwrap_or_default()
    }

    pub fn release_field(&self, field: DistanceField) {
        lock(&self.scratch.fields).push(field);
    }

    /// Returns whether a walker at `at` is within `within` of `goal`, with no wall between.
    pub fn has_arrived(&self, at: Location, goal: Extent, within: f64) -> bool {
        let goal = goal.nearest_to(at);
        at.distance(goal) <= within && self.is_line_clear(at, goal)
    }

    /// Finds a route to `goal`, or, if it cannot be walked to, to a spot within reach of it.
    /// `route` holds the tiles last first.
    pub fn find_route(&self, from: Tile, goal: Extent, within: f64, route: &mut Vec<Tile>) -> bool {
        let target = tile_of(goal.nearest_to(center_of(from)));
        let mut router = lock(&self.scratch.router);
        // A walker that blocks its own tile can still move about on it.
        if from == target || self.connects(from, target) {
            return router.find(&self.grid, from, &[target], route).is_some();
        }
        let around = Area::under(goal).grown(within.min(MAX_APPROACH_RADIUS).ceil() as i32);
        let around = around.clip_to(&self.grid).into_iter().flat_map(Area::tiles);
        let reachable = around.filter(|&tile| self.connects(from, tile));
        let spots = reachable.filter(|&tile| self.has_arrived(center_of(tile), goal, within));
        let is_found = router.find(&self.grid, from, &Vec::from_iter(spots), route).is_some();
        if is_found && route.is_empty() {
            route.push(from);
        }
        is_found
    }

    /// Finds a route to the reachable tile that is nearest to `goal`, which must be on the map.
    /// The route is empty if that tile is `from`.
    pub fn find_route_toward(&self, from: Tile, goal: Extent, route: &mut Vec<Tile>) {
        let area = Area::under(goal);
        let beside = area.tiles().flat_map(|tile| self.grid.approaches(tile));
        let mut nearest: Vec<Tile> = match area.tile_count() {
            1 => Vec::new(),
            _ => beside.filter(|&tile| self.connects(from, tile)).collect(),
        };
        if nearest.is_empty() {
            self.regions().nearest_to(&self.grid, from, goal.center().into(), &mut nearest);
        }
        lock(&self.scratch.router).find(&self.grid, from, &nearest, route);
    }

    /// Returns the tile nearest `wanted` that `is_free` accepts, among those near `center`.
    pub fn nearest_free_tile(
        &self,
        center: Tile,
        wanted: Location,
        searched: usize,
        is_free: impl Fn(Tile) -> bool,
    ) -> Option<Tile> {
        let mut search = BreadthFirst::new(&self.grid, self.out_of_building(center));
        let reached = std::iter::from_fn(|| search.next(&self.grid));
        let distance = |tile: &Tile| center_of(*tile).distance(wanted);
        let free = reached.take(searched).filter(|&tile| is_free(tile));
        free.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// Does the same as [`Self::nearest_free_tile`], where every tile is free unless it is `taken`.
    /// Consecutive calls for the members of one formation share a single search.
    pub fn formation_tile(
        &self,
        center: Tile,
        wanted: Location,
        searched: usize,
        taken: &[Location],
    ) -> Option<Tile> {
        let (mut cached, center) = (lock(&self.scratch.formation), self.out_of_building(center));
        cached.take_if(|search| !search.is_prefix_of(center, taken));
        let search = cached.get_or_insert_with(|| FormationSearch::new(&self.grid, center));
        search.next_tile(&self.grid, wanted, searched, taken)
    }
}

fn cost_of(terrain: Option<&TerrainType>) -> u8 {
    terrain.map_or(1, |terrain| terrain.cost.min(Grid::MAX_COST.into()) as u8)
}
