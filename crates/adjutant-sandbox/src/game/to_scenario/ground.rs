//! The map of a scenario that is made from a game.

use adjutant_core::Location;
use adjutant_core::model::{GROUND, Map, TerrainType, limits};
use adjutant_nav::{Terrain, Tile, center_of, tile_of};

use crate::WorldView;

/// The tiles of open ground around the outermost actors.
const MARGIN: i32 = 8;

pub struct Ground {
    pub map: Map,
    /// Where the map's top left tile is in the game. Open ground can lie anywhere.
    pub origin: Location,
}

impl Ground {
    /// Open ground grows to hold the `targets`, and keeps its coordinates unless some are negative.
    pub fn of(world: &dyn WorldView, targets: impl Iterator<Item = Location>) -> Self {
        if world.terrain().area().is_some() {
            return Self { map: current_map(world.terrain()), origin: Location::default() };
        }
        let actors = world.runtime().actors().filter_map(|it| world.host().position(it));
        let tiles = Vec::from_iter(actors.chain(targets).filter(|it| it.is_finite()).map(tile_of));
        let span = |along: fn(&Tile) -> i32| {
            let (low, high) = (tiles.iter().map(along).min(), tiles.iter().map(along).max());
            let (low, high) = (low.unwrap_or(0), high.unwrap_or(0).saturating_add(MARGIN));
            let fits = low >= 0 && (high as usize) < limits::MAP_SIDE;
            (if fits { 0 } else { low.saturating_sub(MARGIN) }, high)
        };
        let (across, down) = (span(|it| it.x), span(|it| it.y));
        let (first, last) = (Tile::new(across.0, down.0), Tile::new(across.1, down.1));
        let side = |from: i32, to: i32| (from.abs_diff(to) as usize + 1).min(limits::MAP_SIDE);
        let row = GROUND.to_string().repeat(side(first.x, last.x));
        let map = Map { rows: vec![row; side(first.y, last.y)], ..Map::default() };
        Self { map, origin: center_of(first) }
    }

    /// Returns a place of the game as one of the map, if it is on that.
    pub fn place(&self, at: Location) -> Option<Location> {
        Some((at - self.origin).flat()).filter(|&at| self.map.tile_at(at).is_some())
    }
}

/// Returns the map with the tiles that have been changed in play.
fn current_map(terrain: &Terrain) -> Map {
    let mut map = Map::clone(terrain.map());
    let mut rows: Vec<Vec<char>> = map.rows.iter().map(|row| row.chars().collect()).collect();
    for (&tile, &(mut symbol, cost)) in terrain.changed() {
        let own_cost = map.terrain_of(symbol).map_or(1, |it| it.cost);
        if !map.is_wall(symbol) && own_cost != u32::from(cost) {
            symbol = rough_ground(&mut map, cost.into()).unwrap_or(symbol);
        }
        if let Some(slot) = rows.get_mut(tile.y as usize).and_then(|it| it.get_mut(tile.x as usize))
        {
            *slot = symbol;
        }
    }
    Map { rows: rows.into_iter().map(String::from_iter).collect(), ..map }
}

fn rough_ground(map: &mut Map, cost: u32) -> Option<char> {
    let wanted = TerrainType { name: format!("Cost {cost}"), cost, ..TerrainType::default() };
    let known =
        map.terrain.iter().find(|(_, it)| **it == wanted).and_then(|it| it.0.chars().next());
    let symbol = known.or_else(|| map.add_terrain())?;
    map.terrain.insert(symbol.to_string(), wanted);
    Some(symbol)
}
