//! Finding room for a new actor, and waiting until a new wall would cover or shut in nobody.

use adjutant_core::colony::ColonyHost;
use adjutant_core::model::{Extent, Footprint};
use adjutant_core::runtime::program::KindDef;
use adjutant_core::{ActionContext, ActorId, Goal, Location, Status, Tick};

use super::{Navigator, NavigatorHost};
use crate::motion::{Motion, Walk};
use crate::{Area, Tile, center_of, tile_of};

/// How many tiles are searched for room, for each tile that a new actor needs, up to a limit.
const SEARCH_TILES: usize = 128;
const MAX_SEARCH_TILES: usize = 2048;
/// How many tiles around a site are searched for a free one.
const EXIT_SEARCH_TILES: usize = 256;
/// How long a builder waits for others to get out of the way, before it turns to other work.
const MAX_WAIT_SECONDS: f64 = 5.0;

/// A host whose units build walls.
pub trait Builder: ColonyHost + NavigatorHost {
    /// Returns whether something that will become a wall stands on a tile.
    fn is_wall_site(&self, tile: Tile, cx: &ActionContext<'_>) -> bool;
}

impl Navigator {
    /// Returns the tile nearest to `at` on which a footprint has only open tiles that are free.
    #[doc(hidden)]
    pub fn room_near(
        &self,
        at: Location,
        footprint: Footprint,
        is_free: impl Fn(Tile) -> bool,
    ) -> Option<Location> {
        let under = |tile: Tile| Area::under(Extent { at: center_of(tile), footprint });
        let searched = (SEARCH_TILES * under(tile_of(at)).tile_count()).min(MAX_SEARCH_TILES);
        let fits =
            |tile: Tile| under(tile).tiles().all(|it| self.grid().is_open(it) && is_free(it));
        self.terrain.nearest_free_tile(tile_of(at), at, searched, fits).map(center_of)
    }

    /// Returns a free spot near a site, which a wall there would not shut in.
    #[doc(hidden)]
    pub fn way_out(&self, site: Area, is_free: impl Fn(Tile) -> bool) -> Option<Location> {
        let (door, pocket) =
            (self.terrain.outer_sides(site).next()?, self.terrain.enclosed_by(site));
        let is_outside =
            |spot: Tile| !site.contains(spot) && !pocket.contains(&spot) && is_free(spot);
        let spot =
            self.terrain.nearest_free_tile(door, center_of(door), EXIT_SEARCH_TILES, is_outside);
        Some(center_of(spot.unwrap_or(door)))
    }
}

/// Runs one tick of the wait before `object` becomes a wall, which began at `started`. It succeeds
/// once nobody would be covered or shut in, and returns `None` if it fails.
pub fn wait_for_room(
    host: &mut impl Builder,
    cx: &mut ActionContext<'_>,
    object: ActorId,
    started: Tick,
) -> Option<Status> {
    if host.poll_move(cx) == Some(Status::Running) {
        return Some(Status::Running);
    }
    host.stop_move(cx);
    let (unit, enclosure) = (cx.unit(), host.enclosure(object));
    let (at, here) = (host.position(object)?, tile_of(host.position(unit)?));
    let is_inside = enclosure.covered.contains(&unit) || enclosure.shut_in.contains(&unit);
    let any = |actors: &[ActorId], test: fn(&KindDef) -> bool| {
        actors.iter().any(|&actor| cx.kind_def(actor).is_some_and(test))
    };
    let is_held_up = any(&enclosure.covered, |kind| kind.default_command.is_some())
        || any(&enclosure.shut_in, |kind| kind.is_worker || kind.is_blueprint);
    if !is_inside && !is_held_up {
        // Items on the site would be walled in.
        for item in enclosure.covered {
            host.navigator_mut().relocate(item, center_of(here));
            host.move_actor(item, center_of(here), None);
        }
        return Some(Status::Succeeded);
    }

    (cx.now() < started + cx.pack().ticks(MAX_WAIT_SECONDS)).then_some(())?;
    // Two builders that stand on each other's sites would otherwise deadlock.
    let spot = if is_inside {
        let navigator = host.navigator_mut();
        let sides = Vec::from_iter(navigator.terrain.outer_sides(navigator.area_of(object, at)));
        Some(center_of(sides.into_iter().min_by_key(|&side| host.is_wall_site(side, cx))?))
    } else {
        host.way_out(object).filter(|_| host.is_wall_site(here, cx))
    };
    if let Some(spot) = spot {
        host.navigator_mut().begin(cx, Motion::Walk(Walk::new(Goal::Location(spot), 0.0)));
    }
    Some(Status::Running)
}
