//! The map of a scenario that is made from a game.

use adjutant_core::Location;
use adjutant_core::model::{GROUND, Map, TerrainType, limits};
use adjutant_nav::{Area, Terrain, Tile, center_of};

use crate::WorldView;

pub struct Ground {
    pub map: Map,
    /// Where the map's top left tile is in the game. Open ground can lie anywhere.
    origin: Location,
}

impl Ground {
    pub fn of(world: &dyn WorldView) -> Self {
        if world.terrain().area().is_some() {
            return Self { map: current_map(world.terrain()), origin: Location::default() };
        }
        let one_tile = Area::from_corners(Tile::new(0, 0), Tile::new(0, 0));
        let [first, last] = world.bounds().unwrap_or(one_tile).corners();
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
