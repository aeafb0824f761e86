//! Following a route: cutting its corners, and finding back to it after a push.

use super::agent::{Agent, Finish, Plan, Waypoint};
use super::arrival::Arrival;
use super::discs::Disc;
use super::index::Discs;
use super::planner::{Planner, leads_away};
use super::steering::UNSQUEEZE_SECONDS;
use super::walls::Walls;
use crate::vec2::Vec2;

/// How often a walker that is far from its next corner checks what is in sight.
pub const REVIEW_SECONDS: f64 = 0.3;
/// How far ahead it checks that it has not been pushed behind a wall, in tiles.
const REVIEW_TILES: f64 = 3.0;
/// One that has been pushed back returns to the corner that it cut only if that is this near.
const MAX_RETURN_TILES: f64 = 2.0;
/// A route is made anew when its target has moved by this share of the distance to it.
const MAX_TARGET_DRIFT: f64 = 0.2;
/// A body is at a waypoint when it is this near, in tiles.
const REACHED: f64 = 1e-6;

pub struct RouteFollower<'a> {
    pub walls: Walls<'a>,
    pub arrival: Arrival<'a>,
    pub discs: &'a Discs,
    pub disc: &'a Disc,
    pub seconds: f64,
}

impl RouteFollower<'_> {
    /// Brings a walker's route up to date. Returns `None` if it needs a new one.
    pub fn update(&self, agent: &mut Agent, planner: &mut Planner) -> Option<()> {
        let (walls, at) = (self.walls, agent.track(self.walls));
        let lean = Some(agent.lean).filter(|_| agent.squeeze_left > UNSQUEEZE_SECONDS);
        let (trip, route) = (agent.trip.as_mut()?, &mut agent.route);
        let (plan, target) = (trip.plan.as_mut()?, Vec2::from(trip.target.at));
        let drift = target.distance(plan.target_at);
        let changes = walls.terrain.body_changes();
        let has_map_changed = std::mem::replace(&mut plan.checked_at, changes) != changes;
        let is_stale = drift > (MAX_TARGET_DRIFT * at.distance(target)).max(0.5)
            || (has_map_changed && !self.is_intact(at, plan.finish, route));
        if is_stale || plan.finish == Finish::Leg {
            trip.progress.least_left = None;
        }
        (!is_stale).then_some(())?;
        if plan.finish == Finish::Target {
            let before = route.get(1).map_or(at, |corner| corner.at);
            route.first_mut()?.at = self.arrival.target_from(before);
        }

        plan.review_in -= self.seconds;
        let is_due = plan.review_in <= 0.0;
        while let [.., after, next] = route[..] {
            let distance = at.distance(next.at);
            let looks = is_due || distance < 1.0 + walls.radius;
            if distance > REACHED && !(looks && self.can_cut(at, lean, plan, [next.at, after.at])) {
                break;
            }
            plan.passed = route.pop();
        }
        let next = route.last()?.at;
        if is_due {
            plan.review_in = REVIEW_SECONDS;
            if !self.is_in_sight(at, next) {
                let passed = plan.passed.take().filter(|it| at.distance(it.at) < MAX_RETURN_TILES);
                match passed.filter(|corner| self.is_in_sight(at, corner.at)) {
                    Some(corner) => route.push(corner),
                    None => planner.rejoin(walls, at, route)?,
                }
            }
        }
        if route.len() == 1 && at.distance(next) <= REACHED {
            let Finish::Nearest(failure) = plan.finish else { return None };
            // The target may have come within reach since.
            (drift == 0.0 || failure.is_none()).then_some(())?;
            agent.finish(failure);
        }
        Some(())
    }

    /// Returns whether a route is still good after the map has changed.
    fn is_intact(&self, at: Vec2, finish: Finish, route: &[Waypoint]) -> bool {
        let walls = self.walls;
        // The last leg may lead into a building, or across water.
        let ends_in_wall = route.first().is_some_and(|end| !walls.is_open(end.at));
        let corners = route.iter().skip(ends_in_wall.into()).map(|corner| corner.at);
        let starts = corners.clone().skip(1).chain([at]);
        finish == Finish::Target
            && starts
                .zip(corners)
                .all(|(from, to)| walls.is_open(to) && walls.is_passable(from, to))
    }

    /// Returns whether a walker can head straight for the waypoint after the next.
    fn can_cut(&self, at: Vec2, lean: Option<Vec2>, plan: &Plan, [next, after]: [Vec2; 2]) -> bool {
        let (walls, distance) = (self.walls, at.distance(next));
        // One that keeps to the outside of a bend leaves the inside to those who come. One on the
        // inside has to be past the corner itself.
        let keeps_lane = |lean: Vec2| {
            (lean.dot((after - next).unit()) >= -0.5 || distance <= 0.15)
                && walls.is_sweep_clear(self.disc.at, after, 0.9 * walls.squeezed_clearance())
        };
        let is_beside = distance < 0.1 + walls.radius && !plan.is_detour;
        lean.is_none_or(keeps_lane)
            && (walls.is_clear(at, after) || (is_beside && walls.is_passable(at, after)))
            && walls.line_cost(at, after)
                <= walls.line_cost(at, next) + walls.line_cost(next, after) + 1e-6
            && (plan.finish != Finish::Leg || leads_away(plan.target_at, at, after))
            && (!plan.is_detour || self.discs.barring(self.disc, at, after).is_none())
    }

    fn is_in_sight(&self, at: Vec2, to: Vec2) -> bool {
        let is_near = at.distance(to) <= REVIEW_TILES;
        let ahead = if is_near { to } else { at + (to - at).at_most(REVIEW_TILES) };
        self.walls.is_passable(at, ahead) && (is_near || self.walls.is_open(ahead))
    }
}
