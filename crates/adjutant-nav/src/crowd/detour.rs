//! Routes around standing bodies, found by A* on a lattice of half tiles.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use adjutant_core::ActorId;
use rustc_hash::FxHashMap;

use super::agent::Waypoint;
use super::arrival::Arrival;
use super::discs::{Disc, is_in_the_way};
use super::index::Discs;
use super::taut::{pull_taut, write_route};
use super::walls::Walls;
use crate::vec2::Vec2;
use crate::{Area, Tile};

/// The distance between two points of the lattice, in tiles.
const SPACING: f64 = 0.5;
/// From a point this near to arriving, the rest is a straight walk.
const LAST_STEP: f64 = 0.6;
/// Overrating the way that is left makes a search far shorter, and its route only a little longer.
const GREED: f64 = 1.3;
/// A body that seems shut in looks this many points away for a straight way out.
const WEDGE_POINTS: i32 = 2;
/// A goal is searched from its own side too, if it has at most this many points around it.
const MAX_POCKET_POINTS: usize = 500;

/// A request for a detour.
#[derive(Clone, Copy)]
pub struct Obstruction<'a> {
    pub walls: Walls<'a>,
    pub discs: &'a Discs,
    pub walker: &'a Disc,
    pub arrival: Arrival<'a>,
    /// The most points to search.
    pub budget: usize,
    /// The cost of the longest way that is worth taking.
    pub longest: f64,
}

#[derive(Debug, Default)]
pub struct DetourSearch {
    /// How many points have been searched so far.
    pub work: usize,
    /// The cost so far, and the point before.
    reached: FxHashMap<Tile, (f64, Option<Tile>)>,
    /// The bits of a non-negative float sort in the same order as its value.
    frontier: BinaryHeap<Reverse<(u64, u64, Tile)>>,
    near: Vec<Disc>,
    path: Vec<Waypoint>,
}

impl DetourSearch {
    /// Finds a way to a place of arrival. `estimate` gives the length of the way that is left.
    /// The error is the body that closes the way nearest to the goal.
    pub fn find(
        &mut self,
        request: Obstruction<'_>,
        mut estimate: impl FnMut(Vec2) -> f64,
        route: &mut Vec<Waypoint>,
    ) -> Result<(), Option<ActorId>> {
        let Obstruction { walls, discs, walker, .. } = request;
        if self.is_goal_enclosed(request) {
            let blocker = discs.barring(walker, walker.at, request.arrival.target_from(walker.at));
            return Err(blocker.map(|it| it.actor));
        }
        self.reset();
        self.gather(request, walker.at);
        let own = point_at(walker.at);
        for point in own.neighbors().chain([own]) {
            if self.is_free(request, walker.at, place_of(point)) {
                let cost = walker.at.distance(place_of(point));
                self.reach(point, None, cost, estimate(place_of(point)));
            }
        }

        let mut nearest: (f64, Option<ActorId>) = (f64::MAX, None);
        let limit = self.work + request.budget;
        let mut has_widened = false;
        loop {
            if self.frontier.is_empty() && !std::mem::replace(&mut has_widened, true) {
                self.reach_out_of_wedge(request, &mut estimate);
            }
            let Some(Reverse((_, cost, point))) = self.frontier.pop() else { break };
            let (cost, at) = (f64::from_bits(cost), place_of(point));
            if cost > self.reached[&point].0.min(request.longest) {
                continue;
            }
            if self.work >= limit {
                return Err(nearest.1);
            }
            self.gather(request, at);
            if let Some(end) = self.last_step(request, at) {
                self.trace_back(request, point, end);
                write_route(walls, &self.path, route);
                return Ok(());
            }
            for next in point.neighbors() {
                let to = place_of(next);
                let total = cost + at.distance(to) * f64::from(walls.grid().cost(to.tile()));
                if self.reached.get(&next).is_some_and(|&(known, _)| known <= total + 1e-9) {
                    continue;
                }
                if let Some(other) = self.near.iter().find(|it| is_in_the_way(walker, it, at, to)) {
                    let left = estimate(at);
                    if left < nearest.0 {
                        nearest = (left, Some(other.actor));
                    }
                } else if fits(walls, at, to) && !self.reached.contains_key(&next) {
                    self.reach(next, Some(point), total, estimate(to));
                }
            }
        }
        Err(nearest.1.or(self.near.first().map(|it| it.actor)))
    }

    /// Starts from points farther off too, since the way out of a wedge may miss all the nearest.
    fn reach_out_of_wedge(
        &mut self,
        request: Obstruction<'_>,
        estimate: &mut impl FnMut(Vec2) -> f64,
    ) {
        let Obstruction { walls, discs, walker, .. } = request;
        let own = point_at(walker.at);
        for point in Area::from_corners(own, own).grown(WEDGE_POINTS).tiles() {
            let to = place_of(point);
            if !self.reached.contains_key(&point)
                && discs.barring(walker, walker.at, to).is_none()
                && fits(walls, walker.at, to)
            {
                self.reach(point, None, walker.at.distance(to), estimate(to));
            }
        }
    }

    /// Returns whether the places of arrival are all taken, or shut in. Otherwise a surrounded
    /// target would cost a search of the whole map.
    fn is_goal_enclosed(&mut self, request: Obstruction<'_>) -> bool {
        let Obstruction { walls, walker, arrival, .. } = request;
        let [first, last] = arrival.area().corners().map(|tile| point_at(tile.into()));
        let border = ((arrival.range.max(walls.radius + 0.5) + LAST_STEP) / SPACING).ceil();
        let around = Area::from_corners(first, last).grown(border as i32);
        if around.tile_count() > MAX_POCKET_POINTS || arrival.is_flight {
            return false;
        }
        self.reset();
        for point in around.tiles() {
            let at = place_of(point);
            if arrival.gap(at).length() > LAST_STEP || walls.fit(at) != Some(at) {
                continue;
            }
            self.gather(request, at);
            let is_taken = |it: &Disc| it.at.distance(at) < 0.99 * (it.radius + walker.radius);
            if !self.near.iter().any(is_taken) && self.last_step(request, at).is_some() {
                self.reach(point, None, 0.0, at.distance(walker.at));
            }
        }
        while let Some(Reverse((.., point))) = self.frontier.pop() {
            let at = place_of(point);
            self.gather(request, at);
            let is_joined =
                at.distance(walker.at) < 2.0 * SPACING && self.is_free(request, at, walker.at);
            if is_joined || self.reached.len() > MAX_POCKET_POINTS {
                return false;
            }
            for next in point.neighbors() {
                if !self.reached.contains_key(&next) && self.is_free(request, at, place_of(next)) {
                    self.reach(next, None, 0.0, place_of(next).distance(walker.at));
                }
            }
        }
        true
    }

    fn reset(&mut self) {
        self.reached.clear();
        self.frontier.clear();
    }

    fn reach(&mut self, point: Tile, from: Option<Tile>, cost: f64, estimate: f64) {
        self.reached.insert(point, (cost, from));
        self.frontier.push(Reverse(((cost + GREED * estimate).to_bits(), cost.to_bits(), point)));
    }

    /// Lists the standing bodies that a step from a place could run into.
    fn gather(&mut self, Obstruction { discs, walker, .. }: Obstruction<'_>, at: Vec2) {
        let near = discs.near(at, walker.radius + 2.2 * SPACING);
        self.near.clear();
        self.near.extend(near.filter(|it| it.actor != walker.actor && walker.is_barred_by(it)));
        self.work += 1;
    }

    fn is_free(&self, request: Obstruction<'_>, from: Vec2, to: Vec2) -> bool {
        !self.near.iter().any(|it| is_in_the_way(request.walker, it, from, to))
            && fits(request.walls, from, to)
    }

    /// Returns the place of arrival that a short, straight walk leads to.
    fn last_step(&self, request: Obstruction<'_>, at: Vec2) -> Option<Vec2> {
        let gap = request.arrival.gap(at);
        let end = at + gap;
        let is_done = gap.length() <= LAST_STEP
            && !self.near.iter().any(|it| is_in_the_way(request.walker, it, at, end))
            // From the face of a wall, a target on its other side would count as in sight.
            && fits(request.walls, at, end)
            && request.arrival.has_sight_from(end);
        is_done.then_some(end)
    }

    fn trace_back(&mut self, request: Obstruction<'_>, last: Tile, end: Vec2) {
        let Obstruction { walls, discs, walker, .. } = request;
        let total = self.reached[&last].0;
        let points = std::iter::successors(Some(last), |point| self.reached[point].1);
        self.path.clear();
        self.path.push(Waypoint { at: end, beyond: -LAST_STEP });
        self.path.extend(
            points.map(|it| Waypoint { at: place_of(it), beyond: total - self.reached[&it].0 }),
        );
        self.path.push(Waypoint { at: walker.at, beyond: total });
        self.path.reverse();
        pull_taut(walls, &mut self.path, |from, to| discs.barring(walker, from, to).is_none());
    }
}

/// Returns whether a step touches no wall, and ends where the body has room.
fn fits(walls: Walls<'_>, from: Vec2, to: Vec2) -> bool {
    let mut has_room = walls.is_open(to);
    walls.for_each_near(to, walls.clearance - 1e-6, |_, _| has_room = false);
    has_room && walls.is_clear(from, to)
}

fn point_at(at: Vec2) -> Tile {
    (at * (1.0 / SPACING)).tile()
}

fn place_of(point: Tile) -> Vec2 {
    Vec2::from(point) * SPACING
}
