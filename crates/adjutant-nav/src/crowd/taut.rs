//! Turns a path of small steps into straight lines between the corners that it passes.

use super::agent::Waypoint;
use super::walls::Walls;
use crate::vec2::Vec2;

/// A straight line may cost this much more than the path that it replaces, in tiles.
const COST_SLACK: f64 = 0.05;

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
