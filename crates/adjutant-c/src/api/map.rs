//! The map

use adjutant_core::{Extent, Host};
use adjutant_nav::Grid;

use super::{AdjActor, AdjResult, AdjVec3, AdjWorld};
use crate::error::Error;
use crate::ffi::{List, Out, Text};
use crate::session::{change, read};

/// The ground as it is now.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdjGround {
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
    /// Each tile, row by row: 0 for a wall or a building, or else how many plain tiles it counts for.
    pub costs: List<u8>,
}

/// Returns the ground as it is now.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_ground(world: AdjWorld, out: Out<'_, AdjGround>) -> AdjResult {
    read(world, out, |world, arena| {
        let grid = world.host.navigator().grid();
        let costs = arena
            .list(grid.tiles().map(|tile| if grid.is_open(tile) { grid.cost(tile) } else { 0 }));
        Ok(AdjGround { width: grid.width().into(), height: grid.height().into(), costs })
    })
}

/// Makes the tile at a place a wall, or plain ground. Units that are on their way find new routes.
#[unsafe(no_mangle)]
pub extern "C" fn adj_set_wall(world: AdjWorld, position: AdjVec3, is_wall: bool) -> AdjResult {
    change(world, |world| {
        world.set_wall(position.get()?, is_wall);
        Ok(())
    })
}

/// Sets how many plain tiles the tile at a place counts for, from 1 to 9.
#[unsafe(no_mangle)]
pub extern "C" fn adj_set_cost(world: AdjWorld, position: AdjVec3, cost: u32) -> AdjResult {
    change(world, |world| {
        let valid = u8::try_from(cost).ok().filter(|cost| (1..=Grid::MAX_COST).contains(cost));
        let cost = valid.ok_or_else(|| {
            Error::argument(format!("the cost {cost} is not from 1 to {}", Grid::MAX_COST))
        })?;
        world.set_cost(position.get()?, cost);
        Ok(())
    })
}

/// Returns whether there is a line of sight between two places.
#[unsafe(no_mangle)]
pub extern "C" fn adj_is_line_clear(
    world: AdjWorld,
    start: AdjVec3,
    end: AdjVec3,
    out: Out<'_, bool>,
) -> AdjResult {
    read(world, out, |world, _| Ok(world.host.is_line_clear(start.get()?, end.get()?)))
}

/// Returns the length of the walk between two places. It is infinite if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_path_length(
    world: AdjWorld,
    start: AdjVec3,
    end: AdjVec3,
    out: Out<'_, f64>,
) -> AdjResult {
    read(world, out, |world, _| {
        Ok(world
            .host
            .path_length(Extent::point(start.get()?), Extent::point(end.get()?))
            .unwrap_or(f64::INFINITY))
    })
}

/// Lists the places that the navigator is about to walk a unit to.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_path(
    world: AdjWorld,
    unit: AdjActor,
    out: Out<'_, List<AdjVec3>>,
) -> AdjResult {
    read(world, out, |world, arena| {
        Ok(arena.list(world.host.navigator().route(unit.get()?).map(AdjVec3::from)))
    })
}

/// Sets the route of the map that an actor walks. With an empty name, it has none.
#[unsafe(no_mangle)]
pub extern "C" fn adj_set_route(world: AdjWorld, actor: AdjActor, route: Text) -> AdjResult {
    change(world, |world| {
        world.runtime.set_route(actor.get()?, Some(route.get()?).filter(|it| !it.is_empty()));
        Ok(())
    })
}
