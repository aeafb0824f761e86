//! The turn of a body that is on its way, which may end at the crowd around its goal.

use adjutant_core::Goal;

use super::Step;
use super::agent::{Finish, Trip};
use super::arrival::{Arrival, TOUCHING};
use super::discs::{Disc, Stance};
use super::index::Discs;
use super::moving::MIN_STEP_SHARE;
use super::steering::View;
use crate::vec2::Vec2;

/// A body that has found no way stops once it gains less than this share of its step.
const WAITING_STEP_SHARE: f64 = 0.7;
/// How long a body that was pushed back waits, so that it does not bounce.
const PAUSE_SECONDS: f64 = 0.2;
/// After this long without progress, a body that touches the crowd at its goal has arrived.
const SETTLE_SECONDS: f64 = 1.0;
/// A crowd that cannot be pushed has to be walked around, and packs less tightly. One that is
/// behind a gap has to be pushed further in, and takes as long.
const FIRM_SETTLE_SECONDS: f64 = 2.5;
const FIRM_SPREAD: f64 = 1.22;

impl Step<'_> {
    pub(super) fn walk(
        &mut self,
        position: usize,
        view: View<'_>,
        pace: f64,
        max_length: f64,
    ) -> Vec2 {
        let (own, index) = (view.own, view.own.agent as usize);
        let agent = &self.agents[index];
        let (Some(trip), Some(next)) = (&agent.trip, agent.route.last()) else { return Vec2::ZERO };
        if self.settles(view, trip) {
            let finish = trip.plan.map(|plan| plan.finish);
            self.agents[index].finish(if let Some(Finish::Nearest(failure)) = finish {
                failure
            } else {
                None
            });
            return Vec2::ZERO;
        }
        let to_next = own.at.distance(next.at);
        let mut reach = to_next;
        if agent.route.len() == 1 {
            // Whoever stands where the walk may end is not to be walked around.
            let gap =
                Arrival::new(view.walls, trip.aim, trip.target, self.agents).gap(own.at).length();
            let gathering = agent.gathering().filter(|_| !trip.aim.closes_in());
            let crowd = gathering
                .map_or(0.0, |goal| self.gathering_range(view.near.discs, own, goal, next.at));
            reach = (to_next - crowd).min(if gap > 0.0 { gap } else { to_next });
        }
        let mut course = view.steer(reach, pace, &trip.progress);
        if agent.route.len() == 1 && to_next <= pace.max(0.5 * own.radius) {
            course.direction = own.heading;
        }
        if trip.progress.wriggle != Vec2::ZERO {
            (course.direction, course.lean) = (trip.progress.wriggle, Some(trip.progress.wriggle));
        }
        if trip.progress.pause_left > 0.0 && course.lean.is_none() {
            course.direction = Vec2::ZERO;
        }
        let wanted = course.direction * pace.min(to_next);
        let mut outcome = self.resolve(view, course, wanted, max_length);
        // One that has found no way walks up to what is in front of it, and then stands still.
        let is_held = outcome.step.dot(own.heading) < WAITING_STEP_SHARE * wanted.length();
        let stands = own.stance == Stance::Waiting && is_held;
        if outcome.pushed_by.is_none()
            && (stands || outcome.step.length() < MIN_STEP_SHARE * wanted.length())
        {
            outcome.step = Vec2::ZERO;
        }

        let agent = &mut self.agents[index];
        agent.course = course.direction;
        if let Some(Trip { progress, .. }) = &mut agent.trip {
            let is_pushed_back =
                outcome.pushed_by.is_some() && outcome.step.dot(own.heading) < -0.01 * pace;
            let pause_left = (progress.pause_left - self.seconds).max(0.0);
            progress.pause_left = if is_pushed_back { PAUSE_SECONDS } else { pause_left };
            progress.side = course.side;
            let holder = outcome.held_by.map(|it| view.touchable[it].actor);
            progress.waiting_for = course.waits_for.or(holder).or(progress.waiting_for);
            if course.is_obstructed {
                self.scratch.pending.push(position);
            }
        }
        outcome.step
    }

    /// Returns how near to its goal a body has to come, given those who are there already.
    pub(super) fn gathering_range(&self, discs: &Discs, own: &Disc, goal: Goal, end: Vec2) -> f64 {
        let spread = FIRM_SPREAD * self.scratch.gatherings.reach(goal, own.radius).unwrap_or(0.0);
        let at_goal = discs.near(end, own.radius).filter(|it| it.agent != own.agent);
        let covering = at_goal.filter(|it| own.is_barred_by(it));
        covering.map(|it| it.radius + own.radius).fold(spread, f64::max)
    }

    /// Returns whether a move ends short of its goal, because others are there already.
    fn settles(&self, view: View<'_>, trip: &Trip) -> bool {
        let (own, agent) = (view.own, &self.agents[view.own.agent as usize]);
        let goal = agent.gathering().filter(|_| !trip.aim.closes_in());
        let Some((goal, end)) = goal.zip(agent.route.first().map(|it| it.at)) else { return false };
        let spread = self.scratch.gatherings.reach(goal, own.radius).unwrap_or(0.0);
        let left = own.at.distance(end);
        let is_met = |other: &Disc| {
            let (room, is_firm) = (own.radius + other.radius, own.is_barred_by(other));
            let patience = if is_firm || own.has_precedence || agent.route.len() > 1 {
                FIRM_SETTLE_SECONDS
            } else {
                SETTLE_SECONDS
            };
            let is_stuck = !other.is_under_way()
                && (trip.progress.stalled > patience || trip.progress.blocked.is_some());
            let covers_goal = matches!(goal, Goal::Location(_))
                && (is_stuck || (is_firm && left <= TOUCHING * room))
                && other.at.distance(end) < room;
            let is_inside = || {
                left <= TOUCHING * spread * if is_firm { FIRM_SPREAD } else { 1.0 }
                    && (is_firm || !own.has_precedence)
                    && view.walls.is_passable(own.at, end)
            };
            let is_member = || other.gathered == Some(goal);
            covers_goal || (is_member() && (is_stuck || is_inside()))
        };
        let touches = |it: &&Disc| own.at.distance(it.at) <= TOUCHING * (own.radius + it.radius);
        view.touchable.iter().filter(touches).any(is_met)
    }
}
