//! The navigator: a map, what stands on it, and the moves in progress.

mod host;
mod motions;
mod path_search;
mod room;
mod save;
mod search;

use std::sync::Arc;

use adjutant_core::model::{Extent, Footprint, GROUND, Map, TerrainType, WALL};
use adjutant_core::runtime::OrderedMap;
use adjutant_core::runtime::prefetch::{prefetch, prefetch_some};
use adjutant_core::{ActorId, KindIndex, Location, Pack};

pub use self::host::NavigatorHost;
use self::motions::Motions;
pub use self::room::{Builder, wait_for_room};
use crate::crowd::Crowd;
use crate::motion::Motion;
use crate::terrain::Blocker;
use crate::{Area, Grid, Terrain, Tile, center_of, tile_of};

/// How many tiles are searched for room, for each member of a formation.
const SEARCH_TILES_PER_MEMBER: usize = 64;

/// Moves units on a tile map, exactly as the editor's sandbox does.
///
/// The game keeps one, and hands it its movement through [`NavigatorHost`]. The same calls give the
/// same positions on every platform.
#[derive(Clone, Debug)]
pub struct Navigator {
    terrain: Terrain,
    /// The actors that block tiles or have a footprint.
    sites: OrderedMap<ActorId, Site>,
    motions: Motions,
    crowd: Crowd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Site {
    extent: Extent,
    blocker: Option<Blocker>,
    /// Whether its kind has a body, so that each tick decides how it blocks.
    has_body: bool,
}

/// How a body moved in the last tick, for animation and debugging.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Steering {
    /// The body's radius, in tiles.
    pub radius: f64,
    /// The velocity that its route asked for, in tiles per second.
    pub wanted: Location,
    /// The velocity that it had.
    pub velocity: Location,
    /// The actor whose body is holding it up.
    pub waiting_for: Option<ActorId>,
    /// Whether it has found no way around, so that its move will fail unless one opens.
    pub is_blocked: bool,
}

/// A navigator whose map has no tiles.
impl Default for Navigator {
    fn default() -> Self {
        Self::from_map(Arc::default())
    }
}

impl Navigator {
    /// Creates a navigator on one of a pack's maps. Returns `None` if there is no such map.
    pub fn on_map(pack: &Pack, id: &str) -> Option<Self> {
        pack.content.maps.get(id).cloned().map(Self::from_map)
    }

    /// Creates a navigator on a map that the game has built. It uses up to 4,096 tiles each way.
    pub fn on_grid(grid: &Grid) -> Self {
        let symbol = |tile: Tile| match grid.cost(tile) {
            _ if !grid.is_open(tile) => WALL,
            1 => GROUND,
            cost => char::from(b'0' + cost),
        };
        let row =
            |y: u16| (0..grid.width()).map(|x| symbol(Tile::new(x.into(), y.into()))).collect();
        let mut map = Map { rows: (0..grid.height()).map(row).collect(), ..Map::default() };
        let rough = |cost: u8| {
            (cost.to_string(), TerrainType { cost: cost.into(), ..TerrainType::default() })
        };
        map.terrain.extend((2..=Grid::MAX_COST).map(rough));
        Self::from_map(Arc::new(map))
    }

    #[doc(hidden)]
    pub fn from_map(map: Arc<Map>) -> Self {
        let (sites, motions, crowd) = Default::default();
        Self { terrain: Terrain::new(map), sites, motions, crowd }
    }

    #[doc(hidden)]
    #[inline]
    pub fn prefetch(&self, actor: ActorId) {
        if let Some(latest) = self.motions.latest(actor) {
            prefetch(latest);
            if let (_, Motion::Walk(walk)) = latest {
                prefetch_some(walk.route.last());
            }
            self.crowd.prefetch(actor);
        }
    }

    /// Returns a navigator on the same map, with nothing on it.
    #[doc(hidden)]
    pub fn emptied(&self) -> Self {
        Self::from_map(Arc::clone(self.terrain.map()))
    }

    /// Switches to another version of the map. Moves go on, and tiles that were changed stay so.
    #[doc(hidden)]
    pub fn replace_map(&mut self, map: Arc<Map>) {
        let old = std::mem::replace(&mut self.terrain, Terrain::new(map));
        for (&tile, &(symbol, cost)) in old.changed() {
            self.terrain.set_ground(tile, symbol, cost);
        }
        for (actor, site) in std::mem::take(&mut self.sites) {
            self.set_site(actor, Some(site));
        }
        self.terrain.set_counts(old.counts().map(|count| count + 1));
        // A copy has none of the cached fields.
        self.crowd = self.crowd.clone();
    }

    /// Returns the map as it is now. The tiles of actors that block are not open.
    pub fn grid(&self) -> &Grid {
        self.terrain.grid()
    }

    /// Makes a tile a wall, or open ground. Units that are on their way find new routes.
    pub fn set_wall(&mut self, tile: Tile, is_wall: bool) {
        if is_wall != self.terrain.is_wall(tile) {
            self.terrain.set_symbol(tile, if is_wall { WALL } else { GROUND });
        }
    }

    /// Sets how many tiles of plain ground a tile counts for, from 1 to 9.
    pub fn set_cost(&mut self, tile: Tile, cost: u8) {
        self.terrain.set_ground(tile, self.terrain.symbol(tile), cost.clamp(1, Grid::MAX_COST));
    }

    /// Tells the navigator of an actor, so that a building blocks its tiles. Call it again if the
    /// game moves a building, or after the pack has changed.
    pub fn place(&mut self, pack: &Pack, actor: ActorId, kind: KindIndex, at: Location) {
        let site = pack.kinds.get(kind).filter(|_| at.is_finite()).and_then(|def| {
            let (extent, has_body) = (Extent { at, footprint: def.footprint }, def.body.is_some());
            let blocker = match self.sites.get(&actor) {
                _ if !def.blocks => None,
                _ if !has_body => Some(Blocker::Building),
                Some(known) if known.has_body => known.blocker,
                _ => Some(Blocker::Unit),
            };
            (def.blocks || extent != Extent::point(at)).then_some(Site {
                extent,
                blocker,
                has_body,
            })
        });
        self.set_site(actor, site);
    }

    /// Frees the tiles of an actor. Call it from [`Host::removed`](adjutant_core::Host::removed).
    pub fn remove(&mut self, actor: ActorId) {
        self.set_site(actor, None);
    }

    /// Returns whether no opaque tile or blocking actor is between two places.
    pub fn is_line_clear(&self, from: Location, to: Location) -> bool {
        self.terrain.is_line_clear(from, to)
    }

    /// Returns whether a location is on the map.
    pub fn contains(&self, at: Location) -> bool {
        self.grid().contains(tile_of(at))
    }

    /// Answers [`Host::formation_place`](adjutant_core::Host::formation_place) with an open tile.
    pub fn formation_place(
        &self,
        wanted: Location,
        center: Location,
        taken: &[Location],
    ) -> Location {
        let reach = (2.0 * wanted.distance(center) + 3.0) as usize;
        let searched = reach.saturating_mul(reach).min((taken.len() + 1) * SEARCH_TILES_PER_MEMBER);
        let tile = self.terrain.formation_tile(tile_of(center), wanted, searched, taken);
        tile.map_or(center, center_of)
    }

    /// Returns the target for a building whose footprint should be centered under a pointer.
    pub fn site_under(pointer: Location, footprint: Footprint) -> Location {
        center_of(tile_of(pointer - footprint.diagonal() * 0.5))
    }

    /// Returns how an actor's body moved in the last tick, if it has one.
    pub fn steering(&self, actor: ActorId) -> Option<Steering> {
        self.crowd.steering(actor)
    }

    /// Returns the places that a unit is about to walk to, in order.
    pub fn route(&self, actor: ActorId) -> impl Iterator<Item = Location> {
        let tiles = self.tile_motion(actor).into_iter().flat_map(Motion::route);
        self.crowd.route(actor).chain(tiles.map(center_of))
    }

    #[doc(hidden)]
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    #[doc(hidden)]
    pub fn terrain_mut(&mut self) -> &mut Terrain {
        &mut self.terrain
    }

    /// Returns the tiles that an actor at a place stands on.
    #[doc(hidden)]
    pub fn area_of(&self, actor: ActorId, at: Location) -> Area {
        let footprint =
            self.sites.get(&actor).map(|site| site.extent.footprint).unwrap_or_default();
        Area::under(Extent { at, footprint })
    }

    /// Returns a body's position at full precision, as the last tick left it.
    #[doc(hidden)]
    pub fn exact_position(&self, actor: ActorId) -> Option<Location> {
        self.crowd.position(actor)
    }

    /// Moves an actor's site along with it.
    #[doc(hidden)]
    pub fn relocate(&mut self, actor: ActorId, at: Location) {
        if let Some(&site) = self.sites.get(&actor) {
            self.set_site(actor, Some(Site { extent: Extent { at, ..site.extent }, ..site }));
        }
    }

    fn tile_motion(&self, actor: ActorId) -> Option<&Motion> {
        Some(&self.motions.latest(actor)?.1).filter(|_| self.crowd.position(actor).is_none())
    }

    fn set_site(&mut self, actor: ActorId, site: Option<Site>) {
        let old = match site {
            Some(site) => self.sites.insert(actor, site),
            None => self.sites.swap_remove(&actor),
        };
        let blocked = |site: Option<Site>| Some((Area::under(site?.extent), site?.blocker?));
        if blocked(old) != blocked(site) {
            for (site, is_blocked) in [(old, false), (site, true)] {
                if let Some((area, blocker)) = blocked(site) {
                    self.terrain.set_blocked(area, blocker, is_blocked);
                }
            }
        }
    }
}
