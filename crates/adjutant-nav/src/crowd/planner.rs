//! Routes around walls, as taut lines from corner to corner.
//!
//! Bodies that set off for one area in one step share a distance field, and mostly a route too.

use std::f64::consts::SQRT_2;

use adjutant_core::MoveFailure;

use super::agent::{Aim, Finish, Waypoint};
use super::arrival::Arrival;
use super::fields::FieldCache;
use super::hub::Hub;
use super::taut::{descend, extend_route, pull_taut, trace_nodes, write_route};
use super::walls::Walls;
use crate::flee::EscapeSearch;
use crate::terrain::MAX_APPROACH_RADIUS;
use crate::vec2::Vec2;
use crate::{Area, Router, Tile};

/// How many of a step's latest destinations can be shared.
const MAX_HUBS: usize = 4;

/// A request for a route.
#[derive(Clone, Copy)]
pub struct Journey<'a> {
    pub walls: Walls<'a>,
    pub from: Vec2,
    pub aim: Aim,
    pub arrival: Arrival<'a>,
}

#[derive(Debug, Default)]
pub struct Planner {
    pub fields: FieldCache,
    hubs: [Hub; MAX_HUBS],
    /// How many hubs this step has made.
    hub_count: usize,
    escape: EscapeSearch,
    router: Router,
    /// How many tiles the router has searched so far.
    routed_tiles: usize,
    nodes: Vec<Tile>,
    /// The places of a path, each with the cost from there on.
    path: Vec<Waypoint>,
}

impl Planner {
    pub fn begin_step(&mut self) {
        self.hub_count = 0;
    }

    /// Fills `route`, with the next waypoint last, and returns what its end means.
    pub fn plan(
        &mut self,
        journey: Journey<'_>,
        route: &mut Vec<Waypoint>,
    ) -> Result<Finish, MoveFailure> {
        let Journey { walls, from, arrival, .. } = journey;
        let (passage, target) = (walls.passage, arrival.target_from(from));
        let start = || walls.node_near(from).ok_or(MoveFailure::TooWide);
        route.clear();
        if let Aim::Flee { distance, .. } = journey.aim {
            return self.plan_flight(journey, start()?, distance, route);
        }
        if !walls.grid().contains(target.tile()) {
            return Err(MoveFailure::NoPath);
        }
        if let Some(end) = Some(target).filter(|&it| walls.is_open(it)).and_then(|it| walls.fit(it))
        {
            let finish = if end == target { Finish::Target } else { Finish::Nearest(None) };
            if is_direct(walls, from, end) {
                route.push(Waypoint { at: end, beyond: 0.0 });
                return Ok(finish);
            }
            let start = start()?;
            if let Some(node) = walls.node_near(end).filter(|&node| passage.connects(start, node)) {
                self.plan_by_hub(journey, start, (node, end), route);
                return Ok(finish);
            }
        }

        let start = start()?;
        let finish = self.list_nearest(journey, start);
        let field = self.fields.get(passage, &self.nodes);
        descend(walls, field, (from, start), target.tile(), |_| false, &mut self.path);
        pull_taut(walls, &mut self.path, |_, _| true);
        if let Some(last) = self.path.last().filter(|_| finish == Finish::Target) {
            self.path.push(Waypoint { at: arrival.target_from(last.at), beyond: 0.0 });
        }
        write_route(walls, &self.path, route);
        Ok(finish)
    }

    /// Leads a body that was pushed behind a wall back to its next waypoint.
    pub fn rejoin(
        &mut self,
        walls: Walls<'_>,
        from: Vec2,
        route: &mut Vec<Waypoint>,
    ) -> Option<()> {
        let next = *route.last().filter(|next| walls.is_open(next.at))?;
        let (start, goal) = (walls.node_near(from)?, walls.node_near(next.at)?);
        walls.passage.connects(start, goal).then_some(())?;
        self.router.find(walls.passage.grid(), start, &[goal], &mut self.nodes)?;
        self.routed_tiles += self.router.tiles_touched();
        trace_nodes(walls, (from, start), &self.nodes, &mut self.path);
        self.path.push(Waypoint { at: next.at, beyond: self.path.last()?.beyond - 1.0 });
        pull_taut(walls, &mut self.path, |_, _| true);
        self.path.pop();
        extend_route(walls, &self.path, route);
        Some(())
    }

    pub fn tiles_searched(&self) -> usize {
        self.fields.tiles_flooded() + self.routed_tiles
    }

    fn plan_by_hub(
        &mut self,
        journey: Journey<'_>,
        start: Tile,
        (node, end): (Tile, Vec2),
        route: &mut Vec<Waypoint>,
    ) {
        let Journey { walls, from, .. } = journey;
        let is_shared = |hub: &Hub| hub.serves(walls, (from, start), end);
        let shared = self.hubs[..self.hub_count.min(MAX_HUBS)].iter().position(is_shared);
        let hub = &mut self.hubs[shared.unwrap_or(self.hub_count % MAX_HUBS)];
        if shared.is_none() {
            self.hub_count += 1;
            hub.reset(walls, node, end);
        }
        let field = self.fields.get(walls.passage, &[hub.node]);
        hub.find_route(walls, field, (from, start), &mut self.path, route);
        if hub.at != end {
            let corner = route.get(1).map_or(from, |it| it.at);
            if is_direct(walls, corner, end) {
                route.remove(0);
            }
            route.insert(0, Waypoint { at: end, beyond: 0.0 });
        }
    }

    /// Lists the nodes from which an unreachable target is in range, or else the nearest to it.
    fn list_nearest(&mut self, journey: Journey<'_>, start: Tile) -> Finish {
        let Journey { walls, from, arrival, aim } = journey;
        let (passage, target) = (walls.passage, arrival.target_from(from));
        let border =
            arrival.range.min(MAX_APPROACH_RADIUS).ceil() as i32 + i32::from(passage.size());
        let around = arrival.area().grown(border).clip_to(passage.grid());
        let is_in_range = |&node: &Tile| {
            let at = passage.center(node);
            // A small body has a little further to go from the middle of the tile beside a building.
            let last_step = if aim.actor().is_some() { arrival.gap(at).length() } else { f64::MAX };
            passage.connects(start, node)
                && (arrival.holds_at(at)
                    || (last_step < 0.5 && !walls.is_open(target) && arrival.has_sight_from(at)))
        };
        self.nodes.clear();
        self.nodes.extend(around.into_iter().flat_map(Area::tiles).filter(is_in_range));
        if !self.nodes.is_empty() {
            return Finish::Target;
        }
        passage.regions().nearest_to(
            passage.grid(),
            start,
            target - passage.offset(),
            &mut self.nodes,
        );
        let mut approaches = arrival.area().tiles().flat_map(|tile| walls.grid().approaches(tile));
        // Nobody can stand on a wall, so the nearest place counts as arriving.
        Finish::Nearest(
            if aim.actor().is_none() && !walls.is_open(target) && arrival.range < SQRT_2 {
                None
            } else if passage.size() > 1
                && approaches.any(|it| walls.floor.connects(from.tile(), it))
            {
                Some(MoveFailure::TooWide)
            } else {
                Some(MoveFailure::NoPath)
            },
        )
    }

    fn plan_flight(
        &mut self,
        journey: Journey<'_>,
        start: Tile,
        distance: f64,
        route: &mut Vec<Waypoint>,
    ) -> Result<Finish, MoveFailure> {
        let Journey { walls, from, arrival, .. } = journey;
        let (passage, threat) = (walls.passage, arrival.target_from(from));
        let straight = from + arrival.gap(from) + (from - threat).unit() * 0.01;
        if straight != from
            && walls.fit(straight) == Some(straight)
            && is_direct(walls, from, straight)
        {
            route.push(Waypoint { at: straight, beyond: 0.0 });
            return Ok(Finish::Leg);
        }
        let threat_node = (threat - passage.offset()).into();
        self.escape.find(passage.grid(), start, threat_node, distance, &mut self.nodes);
        if self.nodes.is_empty() && !arrival.holds_at(passage.center(start)) {
            return Err(MoveFailure::NoPath);
        }
        trace_nodes(walls, (from, start), &self.nodes, &mut self.path);
        pull_taut(walls, &mut self.path, |from, to| leads_away(threat, from, to));
        write_route(walls, &self.path, route);
        Ok(Finish::Leg)
    }
}

/// Returns whether a straight line passes no nearer to a threat than its ends are.
pub fn leads_away(threat: Vec2, from: Vec2, to: Vec2) -> bool {
    threat.distance_to_segment(from, to) >= threat.distance(from).min(threat.distance(to)) - 0.1
}

/// Returns whether no way can be better than the straight one.
pub fn is_direct(walls: Walls<'_>, from: Vec2, to: Vec2) -> bool {
    walls.is_clear(from, to) && walls.line_cost(from, to) <= from.distance(to)
}
