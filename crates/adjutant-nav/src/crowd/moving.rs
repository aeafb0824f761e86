//! The second part of a step, in which each body steers and moves in its turn.

use adjutant_core::Goal;
use adjutant_core::runtime::movement::DISTANCE_EPSILON;

use super::agent::{Aim, Finish, Pressure, Trip};
use super::arrival::{Arrival, TOUCHING};
use super::contact::{Intent, Outcome, parting_step};
use super::discs::{Disc, MAX_STEP, Stance};
use super::steering::{Course, LOOK_AHEAD, SQUEEZE_SECONDS, UNSQUEEZE_SECONDS, View};
use super::walls::Walls;
use super::{MAX_HASTE, Step};
use crate::vec2::Vec2;

/// How far past its own edge a body that stands looks, in tiles.
const STANDING_LOOK: f64 = 0.65;
/// In a heap, a body heeds only this many others, which keeps a huge heap from hanging a tick.
const MAX_OVERLAPS: usize = 64;
/// How long a body that has overlapped another can still be pushed by the rest of its heap.
const PARTING_SECONDS: f64 = 0.5;
/// A step that is shorter than this share of the body's pace is left out, so that nothing trembles.
const MIN_STEP_SHARE: f64 = 0.02;
/// How long a body that was pushed back waits, so that it does not bounce.
const PAUSE_SECONDS: f64 = 0.2;
/// A dash glances off what turns it by less than this share of its step, and ends at the rest.
const GLANCING: f64 = 0.35;
/// How long a dash waits for a friend to get out of its way.
const DASH_PATIENCE_SECONDS: f64 = 0.25;
/// After this long without progress, a body that touches the crowd at its goal has arrived.
const SETTLE_SECONDS: f64 = 1.0;
/// A crowd that cannot be pushed has to be walked around, and packs less tightly.
const FIRM_SETTLE_SECONDS: f64 = 2.5;
const FIRM_SPREAD: f64 = 1.22;

impl Step<'_> {
    pub(super) fn move_bodies(&mut self) {
        let mut near = std::mem::take(&mut self.scratch.near);
        self.scratch.pending.clear();
        for position in self.turns() {
            let own = self.scratch.discs.all[position];
            let look = if own.is_under_way() { LOOK_AHEAD } else { STANDING_LOOK };
            let mut overlaps = 0;
            let others = self
                .scratch
                .discs
                .near(own.at, own.radius + look)
                .filter(|it| it.agent != own.agent);
            near.clear();
            near.extend(others.take_while(|it| {
                overlaps += usize::from(own.overlaps(it));
                overlaps <= MAX_OVERLAPS
            }));
            if let Some(walls) = Walls::new(self.terrain, own.radius) {
                self.take_turn(position, View { walls, own: &own, near: &near });
            }
        }
        self.scratch.near = near;
    }

    fn take_turn(&mut self, position: usize, view: View<'_>) {
        let (View { walls, own, near }, seconds) = (view, self.seconds);
        let agent = &mut self.agents[own.agent as usize];
        agent.squeeze_left = (agent.squeeze_left - seconds).max(0.0);
        agent.parting_left = (agent.parting_left - seconds).max(0.0);
        agent.pressure = own.pressure;

        let pace = own.speed * seconds / f64::from(walls.grid().cost(own.at.tile()));
        let max_length = (MAX_HASTE * pace).min(MAX_STEP);
        let hasty = (MAX_HASTE * own.speed * seconds).min(MAX_STEP);
        let is_in_wall = !walls.is_open(own.at);
        let escape = match own.speed > 0.0 {
            true if is_in_wall => walls.way_out(own.at).map(|exit| exit - own.at),
            true if own.stance != Stance::Dashing => parting_step(own, near, hasty, self.seed),
            _ => None,
        };
        let step = if let Some(step) = escape {
            (agent.pressure, agent.parting_left) =
                (Pressure::new(Pressure::PARTING), PARTING_SECONDS);
            agent.squeeze_left =
                agent.squeeze_left.max(if is_in_wall { UNSQUEEZE_SECONDS } else { 0.0 });
            let own = &Disc { pressure: agent.pressure, is_parting: true, ..*own };
            let clearance = (!is_in_wall).then_some(walls.clearance);
            let intent = Intent { step, max_length: hasty, clearance, ..Intent::default() };
            self.scratch.contacts.resolve(View { own, ..view }, intent).step
        } else {
            match own.stance {
                _ if is_in_wall => Vec2::ZERO,
                Stance::Dashing => self.dash(view),
                Stance::Walking | Stance::Waiting => {
                    self.walk(position, view, pace.min(MAX_STEP), max_length)
                }
                Stance::Idle | Stance::Firm => self.stand(view, pace, max_length),
            }
        };

        let (agent, to) = (&mut self.agents[own.agent as usize], own.at + step);
        let tick_start = self.scratch.bodies[own.agent as usize].map_or(own.at, |it| it.at.into());
        let is_too_tight = || {
            let (passage, from) = (walls.passage, own.at.tile());
            passage.size() > 1
                && to.tile() != from
                && !passage.covers(to.tile())
                && passage.covers(from)
        };
        // Seen from one tick to the next, a fast body must not seem to cut through a corner.
        let cuts_corner = || {
            self.is_one_of_many
                && walls.is_open(tick_start)
                && !walls.is_sweep_clear(tick_start, to, 1e-3)
        };
        if step != Vec2::ZERO
            && (is_in_wall || (walls.is_open(to) && !is_too_tight() && !cuts_corner()))
        {
            let reached =
                agent.route.last().map(|next| next.at).filter(|it| it.distance(to) < 1e-9);
            agent.at = reached.unwrap_or(to);
        }
        if let Some(trip) = &mut agent.trip {
            trip.progress.gain += (agent.at - own.at).dot(own.heading);
            if let Aim::Dash { left, .. } = &mut trip.aim {
                *left -= agent.at.distance(own.at);
                if *left <= DISTANCE_EPSILON || is_in_wall {
                    agent.finish(None);
                }
            }
        }
        let disc = &mut self.scratch.discs.all[position];
        (disc.at, disc.course, disc.pressure) = (agent.at, agent.course, agent.pressure);
        disc.is_parting = agent.parting_left > 0.0;
        disc.is_squeezing = agent.squeeze_left > UNSQUEEZE_SECONDS;
    }

    fn stand(&mut self, view: View<'_>, pace: f64, max_length: f64) -> Vec2 {
        let own = view.own;
        let agent = &mut self.agents[own.agent as usize];
        if own.speed <= 0.0 || (view.near.is_empty() && agent.squeeze_left <= 0.0) {
            return Vec2::ZERO;
        }
        let (mut course, walker) = view.step_aside();
        // A crowd does not scatter before those who come to join it.
        let gathered = agent.gathered.map(|(goal, _)| goal);
        match walker.filter(|it| gathered.is_none() || it.goal != gathered) {
            Some(walker) => {
                agent.pressure = agent.pressure.max(walker.pressure.after(self.seconds))
            }
            None => course = Course::default(),
        }
        let step = self.resolve(view, course, course.direction * pace, max_length).step;
        if step.length() < MIN_STEP_SHARE * pace.min(0.1) { Vec2::ZERO } else { step }
    }

    fn walk(&mut self, position: usize, view: View<'_>, pace: f64, max_length: f64) -> Vec2 {
        let (own, index) = (view.own, view.own.agent as usize);
        let agent = &self.agents[index];
        let (Some(trip), Some(next)) = (&agent.trip, agent.route.last()) else { return Vec2::ZERO };
        if let Some(result) = self.settles(view, trip) {
            self.agents[index].finish(result);
            return Vec2::ZERO;
        }
        let to_next = own.at.distance(next.at);
        let mut reach = to_next;
        if agent.route.len() == 1 {
            // Whoever stands where the walk may end is not to be walked around.
            let gap =
                Arrival::new(view.walls, trip.aim, trip.target, self.agents).gap(own.at).length();
            let crowd =
                trip.aim.gathers_at().map_or(0.0, |goal| self.gathering_range(own, goal, next.at));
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
        let is_held = outcome.step.dot(own.heading) < 0.7 * wanted.length();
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
            let holder = outcome.held_by.flatten().map(|it| view.near[it].actor);
            progress.waiting_for = course.waits_for.or(holder).or(progress.waiting_for);
            if course.is_obstructed {
                self.scratch.pending.push(position);
            }
        }
        outcome.step
    }

    fn resolve(&mut self, view: View<'_>, course: Course, step: Vec2, max_length: f64) -> Outcome {
        let agent = &mut self.agents[view.own.agent as usize];
        if let Some(lean) = course.lean {
            (agent.squeeze_left, agent.lean) = (SQUEEZE_SECONDS, lean);
        }
        let is_squeezing = agent.squeeze_left > UNSQUEEZE_SECONDS;
        let (clearance, lean) =
            (Some(view.walls.clearance), if is_squeezing { agent.lean } else { Vec2::ZERO });
        let leaves_walls = view.own.stance == Stance::Walking
            || (agent.squeeze_left > 0.0 && view.own.stance == Stance::Idle);
        let own = &Disc { is_squeezing, pressure: agent.pressure, ..*view.own };
        let outcome = self.scratch.contacts.resolve(
            View { own, ..view },
            Intent { step, max_length, clearance, lean, leaves_walls },
        );
        if let Some(pressure) = outcome.pushed_by {
            agent.pressure = agent.pressure.max(pressure.after(self.seconds));
            if pressure.level >= Pressure::PARTING && own.is_parting {
                agent.parting_left = agent.parting_left.max(pressure.left.min(PARTING_SECONDS));
            }
        }
        outcome
    }

    /// Returns how near to its goal a body has to come, given those who are there already.
    pub(super) fn gathering_range(&self, own: &Disc, goal: Goal, end: Vec2) -> f64 {
        let spread = FIRM_SPREAD * self.scratch.gatherings.reach(goal, own.radius).unwrap_or(0.0);
        let at_goal = self.scratch.discs.near(end, own.radius).filter(|it| it.agent != own.agent);
        let covering = at_goal.filter(|it| own.is_barred_by(it));
        covering.map(|it| it.radius + own.radius).fold(spread, f64::max)
    }

    /// Returns the result of a move that ends short of its goal, because others are there already.
    fn settles(&self, view: View<'_>, trip: &Trip) -> Option<Option<adjutant_core::MoveFailure>> {
        let (own, goal, plan) = (view.own, trip.aim.gathers_at()?, trip.plan?);
        let end = self.agents[own.agent as usize].route.first()?.at;
        let spread = self.scratch.gatherings.reach(goal, own.radius).unwrap_or(0.0);
        let left = own.at.distance(end);
        let is_met = |other: &&Disc| {
            let (room, is_firm) = (own.radius + other.radius, own.is_barred_by(other));
            let patience = if is_firm { FIRM_SETTLE_SECONDS } else { SETTLE_SECONDS };
            let is_stuck = !other.is_under_way()
                && (trip.progress.stalled > patience || trip.progress.blocked.is_some());
            let covers_goal = matches!(goal, Goal::Location(_))
                && (is_stuck || (is_firm && left <= TOUCHING * room))
                && other.at.distance(end) < room;
            let is_inside = || {
                left <= 1.03 * spread * if is_firm { FIRM_SPREAD } else { 1.0 }
                    && view.walls.terrain.is_line_clear(own.at.into(), end.into())
            };
            let is_member =
                || self.agents[other.agent as usize].gathered.is_some_and(|(it, _)| it == goal);
            own.at.distance(other.at) <= TOUCHING * room
                && (covers_goal || (is_member() && (is_stuck || is_inside())))
        };
        view.near.iter().find(is_met)?;
        Some(if let Finish::Nearest(failure) = plan.finish { failure } else { None })
    }

    fn dash(&mut self, view: View<'_>) -> Vec2 {
        let (own, seconds) = (view.own, self.seconds);
        let agent = &mut self.agents[own.agent as usize];
        let Some(Trip { aim: Aim::Dash { left, speed, .. }, progress, .. }) = &mut agent.trip
        else {
            return Vec2::ZERO;
        };
        let max_length = (*speed * seconds).min(*left).min(MAX_STEP);
        let (step, clearance) = (own.heading * max_length, Some(view.walls.clearance));
        let outcome = self
            .scratch
            .contacts
            .resolve(view, Intent { step, max_length, clearance, ..Intent::default() });
        agent.course = own.heading;
        if outcome.step.distance(step) < GLANCING * max_length {
            progress.waited = 0.0;
            return outcome.step;
        }
        let step = self.scratch.contacts.cut_short(step);
        progress.waited = if step.length() > 0.01 { 0.0 } else { progress.waited + seconds };
        let may_clear = |other: &Disc| {
            own.can_push(other) || (other.stance == Stance::Dashing && other.team == own.team)
        };
        let waits = outcome.held_by.flatten().is_some_and(|it| may_clear(&view.near[it]));
        if !waits || progress.waited > DASH_PATIENCE_SECONDS {
            agent.finish(None);
        }
        step
    }
}
