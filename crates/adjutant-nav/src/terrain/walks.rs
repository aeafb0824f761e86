//! The lengths of walks, of which all that have one end in common share a flood.

use super::{Terrain, lock};
use crate::{Area, Cost, DistanceField, Grid, Tile};

/// A score may measure from a few places, such as the unit, its target and its home.
const KEPT_FLOODS: usize = 4;
/// Between larger areas than this allows, flooding is quicker than asking whether they connect.
const MAX_CONNECTED_PAIRS: usize = 4096;

/// Where a flood begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    /// On the open tiles of an area, and beside its closed ones.
    Around(Area),
    /// On the tile of a unit that blocks, which it has closed itself.
    Unit(Tile),
}

/// The floods that were used last, with the latest first. A result never depends on which they are.
#[derive(Debug, Default)]
pub(super) struct RecentFloods {
    floods: Vec<(Option<Source>, DistanceField)>,
    /// The far ends of the last walks that needed a new flood.
    far_ends: [Option<Area>; KEPT_FLOODS],
}

impl RecentFloods {
    pub fn forget(&mut self) {
        self.floods.iter_mut().for_each(|(source, _)| *source = None);
    }

    fn position(&self, source: Source) -> Option<usize> {
        self.floods.iter().position(|(held, _)| *held == Some(source))
    }

    pub fn from(&mut self, grid: &Grid, source: Source) -> &mut DistanceField {
        let known = self.position(source);
        if known.is_none() && self.floods.len() < KEPT_FLOODS {
            self.floods.push(Default::default());
        }
        let position = known.unwrap_or(self.floods.len() - 1);
        self.floods[..=position].rotate_right(1);
        let (held, field) = &mut self.floods[0];
        match source {
            _ if known.is_some() => {}
            Source::Around(area) => field.start(grid, approaches(grid, area)),
            Source::Unit(tile) => field.start(grid, [tile]),
        }
        *held = Some(source);
        field
    }

    /// Returns whether a walk is better measured from its far end, which earlier walks share.
    fn prefers_reverse(&mut self, from: Source, to: Area) -> bool {
        if self.position(from).is_some() {
            return false;
        }
        let is_shared =
            self.position(Source::Around(to)).is_some() || self.far_ends.contains(&Some(to));
        if !is_shared {
            self.far_ends.rotate_right(1);
            self.far_ends[0] = Some(to);
        }
        is_shared
    }
}

fn approaches(grid: &Grid, area: Area) -> impl Iterator<Item = Tile> {
    area.tiles().flat_map(|tile| grid.approaches(tile))
}

#[allow(missing_docs, reason = "only Adjutant itself uses it")]
impl Terrain {
    /// Returns the length of the shortest walk. One to or from a wall ends beside it.
    pub fn walk_length(&self, from: Area, to: Area) -> Option<f64> {
        let (grid, [tile, _]) = (self.grid(), from.corners());
        if from.tile_count() * to.tile_count() <= MAX_CONNECTED_PAIRS {
            let is_connected = |start| approaches(grid, to).any(|end| self.connects(start, end));
            approaches(grid, from).any(is_connected).then_some(())?;
        }
        if from == to {
            return Some(0.0);
        }
        let is_unit = from.tile_count() == 1 && !grid.is_open(tile) && self.is_open_to_bodies(tile);
        let source = if is_unit { Source::Unit(tile) } else { Source::Around(from) };
        let mut floods = lock(&self.scratch.walks);
        let cost = if !floods.prefers_reverse(source, to) {
            nearest(floods.from(grid, source), grid, to)
        } else if is_unit {
            let field = floods.from(grid, Source::Around(to));
            let ways = grid.steps_from(tile).filter_map(|next| {
                Some(field.reach(grid, next, f64::MAX)? + grid.step_cost(tile, next)?)
            });
            ways.min()
        } else {
            nearest(floods.from(grid, Source::Around(to)), grid, from)
        };
        cost.map(Cost::tiles)
    }

    /// Turns a route, which has the next tile last, into a shortest one to another tile. It keeps
    /// as much of its start as that allows, and all who head for one tile share a flood.
    pub fn redirect_route(&self, from: Tile, to: Tile, route: &mut Vec<Tile>) -> Option<Cost> {
        let grid = self.grid();
        (grid.is_open(from) && grid.is_open(to) && self.connects(from, to)).then_some(())?;
        let mut floods = lock(&self.scratch.walks);
        let field = floods.from(grid, Source::Around(Area::from_corners(to, to)));
        let length = field.reach(grid, from, f64::MAX)?;
        route.pop_if(|next| *next == from);
        route.reverse();
        let starts = [&from].into_iter().chain(&*route);
        let kept =
            starts.zip(&*route).take_while(|&(&a, &b)| field.is_downhill(grid, a, b)).count();
        route.truncate(kept);
        while let Some((next, _)) = field.downhill(grid, *route.last().unwrap_or(&from), to) {
            route.push(next);
        }
        route.reverse();
        Some(length)
    }
}

/// Spreads a flood until it knows the nearest way up to an area.
fn nearest(field: &mut DistanceField, grid: &Grid, area: Area) -> Option<Cost> {
    approaches(grid, area).fold(None, |best: Option<Cost>, tile| {
        let found = field.reach(grid, tile, best.map_or(f64::MAX, Cost::tiles));
        found.or(best)
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use adjutant_core::model::Map;
    use proptest::prelude::*;

    use super::*;
    use crate::property;
    use crate::terrain::Blocker;

    #[test]
    fn a_redirected_route_is_as_short_as_a_new_one() {
        let tile = || (0..12, 0..12).prop_map(|(x, y)| Tile::new(x, y));
        let costs = prop::collection::vec((tile(), 2..9_u8), 0..20);
        let inputs = (
            prop::collection::vec("([.]{3}|[.]{2}#|#[.]{2}){4}", 12),
            costs,
            tile(),
            tile(),
            tile(),
        );
        let mut redirected = 0;
        property::check(1000, inputs, |(rows, costs, from, old, new)| {
            let mut terrain = Terrain::new(Arc::new(Map { rows, ..Map::default() }));
            costs
                .into_iter()
                .for_each(|(at, cost)| terrain.set_ground(at, terrain.symbol(at), cost));
            let (grid, mut router, mut route) =
                (terrain.grid(), crate::Router::default(), Vec::new());
            let shortest = router.find(grid, from, &[new], &mut route);
            router.find(grid, from, &[old], &mut route);
            let Some(length) = terrain.redirect_route(from, new, &mut route) else { return };
            route.push(from);
            let walked = route
                .windows(2)
                .try_fold(Cost::default(), |sum, it| Some(sum + grid.step_cost(it[1], it[0])?));
            assert_eq!((Some(length), walked, route[0]), (shortest, shortest, new));
            redirected += 1;
        });
        assert!(redirected > 100, "only {redirected} had a route");
    }

    #[test]
    fn a_length_does_not_depend_on_the_walks_before_it() {
        let tile = || (0..7, 0..7).prop_map(|(x, y)| Tile::new(x, y));
        let area =
            || (tile(), 0..2, 0..2).prop_map(|(at, x, y)| Area::from_corners(at, at.offset(x, y)));
        let inputs = (
            prop::collection::vec("[.]{0,3}#?[.]{0,2}#?[.]{8}", 8),
            tile(),
            area(),
            area(),
            area(),
        );
        property::check(500, inputs, |(rows, unit, building, a, b)| {
            let rows = rows.iter().map(|row| row[..8].to_owned()).collect();
            let mut terrain = Terrain::new(Arc::new(Map { rows, ..Map::default() }));
            let unit = Area::from_corners(unit, unit);
            terrain.set_blocked(unit, Blocker::Unit, true);
            terrain.set_blocked(building, Blocker::Building, true);
            let ends = [unit, building, a, b];
            let pairs = || ends.into_iter().flat_map(|to| ends.map(|from| (from, to)));
            let shared: Vec<_> = pairs().map(|(from, to)| terrain.walk_length(from, to)).collect();
            for ((from, to), length) in pairs().zip(shared) {
                *lock(&terrain.scratch.walks) = RecentFloods::default();
                assert_eq!(terrain.walk_length(from, to), length);
                if from != unit && to != unit {
                    assert_eq!(terrain.walk_length(to, from), length);
                }
            }
        });
    }
}
