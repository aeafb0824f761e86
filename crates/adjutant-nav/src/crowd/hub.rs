//! The routes to one place, which all bodies that set off for it in one step share.

use rustc_hash::FxHashMap;

use super::agent::Waypoint;
use super::planner::is_direct;
use super::taut::{descend, extend_route, pull_taut};
use super::walls::Walls;
use crate::vec2::Vec2;
use crate::{DistanceField, Tile};

/// A body shares a hub if its own goal is within this share of the distance to it.
const SHARED_SPREAD: f64 = 0.25;
/// A body joins the last one's route if that is at most this much longer than its own, in tiles.
const SHARED_SLACK: f64 = 1.0;
/// Beyond this many, a body checks only the first tiles of the line to the corner that it joins.
/// If a wall comes into view later, it finds its way around then.
const FEW_BODIES: usize = 64;
const CROWD_SIGHT: f64 = 16.0;

/// A goal, and the tree of corners that has been found to lead to it.
#[derive(Debug)]
pub struct Hub {
    radius: f64,
    pub node: Tile,
    pub at: Vec2,
    /// Each route that added corners, back to back. Each has its end first.
    routes: Vec<Waypoint>,
    /// For the node of each corner, the part of `routes` from the end to that corner.
    corners: FxHashMap<Tile, (usize, usize)>,
    /// The part of `routes` that the last body took.
    latest: (usize, usize),
    /// How many bodies have asked it for a route.
    served: usize,
}

impl Default for Hub {
    fn default() -> Self {
        let (radius, at, routes, corners, latest, served) = Default::default();
        Self { radius, node: Tile::new(0, 0), at, routes, corners, latest, served }
    }
}

impl Hub {
    pub fn reset(&mut self, walls: Walls<'_>, node: Tile, at: Vec2) {
        (self.radius, self.node, self.at, self.latest) = (walls.radius, node, at, (0, 1));
        self.served = 0;
        self.routes.clear();
        self.routes.push(Waypoint { at, beyond: 0.0 });
        self.corners.clear();
    }

    /// Returns whether a body at a place and its node can go to `end` by way of this hub.
    pub fn serves(&self, walls: Walls<'_>, (from, start): (Vec2, Tile), end: Vec2) -> bool {
        self.radius == walls.radius
            && walls.passage.connects(start, self.node)
            && self.at.distance(end) <= SHARED_SPREAD * from.distance(end)
            && (self.at == end || is_direct(walls, self.at, end))
    }

    /// Fills an empty `route`. `field` spreads from the hub's node, and `path` is only a buffer.
    pub fn find_route(
        &mut self,
        walls: Walls<'_>,
        field: &mut DistanceField,
        (from, start): (Vec2, Tile),
        path: &mut Vec<Waypoint>,
        route: &mut Vec<Waypoint>,
    ) {
        let shortest =
            field.reach(walls.passage.grid(), start, f64::MAX).unwrap_or_default().tiles();
        self.served += 1;
        let sight = if self.served > FEW_BODIES { CROWD_SIGHT } else { f64::MAX };
        // A taut route is shorter than the field's steps, so the field judges the rest of it too.
        let is_joinable = |corner: &Waypoint| {
            let rest = field.distance_to(walls.passage.grid(), walls.passage.node_at(corner.at));
            rest.is_some_and(|it| {
                walls.line_cost(from, corner.at) + it.tiles() <= shortest + SHARED_SLACK
            }) && walls.is_clear(from, from + (corner.at - from).at_most(sight))
        };
        let (first, end) = self.latest;
        if let Some(skipped) = self.routes[first..end].iter().rev().take(2).position(is_joinable) {
            return route.extend(&self.routes[first..end - skipped]);
        }

        // Ways down a field merge, and from a known corner on there is nothing new to find.
        let last = descend(
            walls,
            field,
            (from, start),
            self.node,
            |it| self.corners.contains_key(&it),
            path,
        );
        let known = self.corners.get(&last).copied();
        let (first, end) = known.unwrap_or((0, 1));
        if known.is_none() {
            path.push(self.routes[0]);
        }
        pull_taut(walls, path, |_, _| true);
        path.pop();
        route.extend(&self.routes[first..end]);
        extend_route(walls, path, route);

        self.latest = (first, end);
        if route.len() > end - first {
            let base = self.routes.len();
            self.routes.extend(&*route);
            self.latest = (base, self.routes.len());
            for (index, corner) in route.iter().enumerate().skip(end - first) {
                self.corners.insert(walls.passage.node_at(corner.at), (base, base + index + 1));
            }
        }
    }
}
