//! Turns a path of small steps into straight lines between the corners that it passes.

use super::agent::Waypoint;
use super::walls::Walls;
use crate::vec2::Vec2;
use crate::{DistanceField, Tile};

/// A straight line may cost this much more than the path that it replaces, in tiles.
const COST_SLACK: f64 = 0.05;

/// Fills `path` with a body's place, and the nodes from its own down a field. It ends at a source
/// or where `stops_at` says so, and returns that node.
pub fn descend(
    walls: Walls<'_>,
    field: &mut DistanceField,
    (from, start): (Vec2, Tile),
    toward: Tile,
    stops_at: impl Fn(Tile) -> bool,
    path: &mut Vec<Waypoint>,
) -> Tile {
    let (passage, grid) = (walls.passage, walls.passage.grid());
    let length = field.reach(grid, start, f64::MAX).unwrap_or_default().tiles();
    path.clear();
    path.push(Waypoint { at: from, beyond: length + walls.line_cost(from, passage.center(start)) });
    let (mut node, mut beyond) = (start, length);
    loop {
        path.push(Waypoint { at: passage.center(node), beyond });
        match field.downhill(grid, node, toward).filter(|_| !stops_at(node)) {
            Some((next, cost)) => (node, beyond) = (next, cost.tiles()),
            None => return node,
        }
    }
}

/// Fills `path` with a body's place, its node, and then `nodes`, which has the next one last.
pub fn trace_nodes(
    walls: Walls<'_>,
    (from, start): (Vec2, Tile),
    nodes: &[Tile],
    path: &mut Vec<Waypoint>,
) {
    let mut last = Waypoint { at: from, beyond: 0.0 };
    path.clear();
    path.push(last);
    for &node in [&start].into_iter().chain(nodes.iter().rev()) {
        let at = walls.passage.center(node);
        last = Waypoint { at, beyond: last.beyond - walls.line_cost(last.at, at) };
        path.push(last);
    }
}

/// Keeps only the ends and the corners of a path. `allows` can forbid a straight line.
pub fn pull_taut(walls: Walls<'_>, path: &mut Vec<Waypoint>, allows: impl Fn(Vec2, Vec2) -> bool) {
    let sees = |from: Waypoint, to: Waypoint| {
        walls.is_clear(from.at, to.at)
            && allows(from.at, to.at)
            && (!walls.grid().has_costs()
                || walls.line_cost(from.at, to.at) <= from.beyond - to.beyond + COST_SLACK)
    };
    let Some(last) = path.len().checked_sub(1).filter(|&last| last > 1) else { return };
    let furthest = |path: &[Waypoint], from: usize| {
        from + longest(last - from, |ahead| sees(path[from], path[from + ahead]))
    };

    // The corners are written over the start of the path, which is never read again.
    let (mut kept, mut anchor, mut seen) = (0, 0, furthest(path, 0));
    while seen < last {
        // The furthest place in sight lies past the corner. The corner itself is the place that
        // makes the shortest way to what comes next.
        let (from, next) = (path[anchor], furthest(path, seen));
        let back = longest(seen - anchor, |back| sees(path[seen + 1 - back], path[next]));
        let detour = |&index: &usize| {
            from.at.distance(path[index].at) + path[index].at.distance(path[next].at)
        };
        let best = (seen + 1 - back..=seen).min_by(|a, b| detour(a).total_cmp(&detour(b)));
        let is_usable = |&index: &usize| {
            index != seen && sees(from, path[index]) && sees(path[index], path[next])
        };
        anchor = best.filter(is_usable).unwrap_or(seen);
        seen = next;
        kept += 1;
        path[kept] = path[anchor];
    }
    path[kept + 1] = path[last];
    path.truncate(kept + 2);
}

/// Writes a path without its start as a route, which has the next waypoint last.
pub fn write_route(walls: Walls<'_>, path: &[Waypoint], route: &mut Vec<Waypoint>) {
    route.clear();
    extend_route(walls, path, route);
}

/// Puts a path without its start in front of a route.
pub fn extend_route(walls: Walls<'_>, path: &[Waypoint], route: &mut Vec<Waypoint>) {
    for &Waypoint { at, .. } in path.iter().skip(1).rev() {
        let beyond = route.last().map_or(0.0, |next| next.beyond + walls.line_cost(at, next.at));
        route.push(Waypoint { at, beyond });
    }
}

/// Returns a count from 1 to `most` that `holds` accepts, and whose successor it does not. It is
/// assumed to accept 1.
fn longest(most: usize, holds: impl Fn(usize) -> bool) -> usize {
    let (mut good, mut bad) = (1, most + 1);
    while good + 1 < bad {
        let tried = if bad > most { (good * 4).min(most) } else { good.midpoint(bad) };
        if holds(tried) { good = tried } else { bad = tried }
    }
    good
}
