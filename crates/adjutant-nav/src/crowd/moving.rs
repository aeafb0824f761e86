//! The second part of a step, in which each body steers and moves in its turn.

use std::mem::take;

use adjutant_core::runtime::movement::DISTANCE_EPSILON;

use super::agent::{Aim, Pressure, Trip};
use super::contact::{Intent, Outcome};
use super::discs::{Disc, MAX_STEP, Stance};
use super::parting::PARTING_SECONDS;
use super::steering::{Course, LOOK_AHEAD, SQUEEZE_SECONDS, UNSQUEEZE_SECONDS, View};
use super::walls::Walls;
use super::{MAX_HASTE, SETTLING_SECONDS, Step};
use crate::vec2::Vec2;

/// How far past its own edge a body that stands looks, in tiles.
const STANDING_LOOK: f64 = 0.65;
/// A step that is shorter than this share of the body's pace is left out, so that nothing trembles.
pub const MIN_STEP_SHARE: f64 = 0.02;
/// A dash glances off what turns it by less than this share of its step, and ends at the rest.
const GLANCING: f64 = 0.35;
/// How long a dash waits for a friend to get out of its way.
const DASH_PATIENCE_SECONDS: f64 = 0.25;

impl Step<'_> {
    pub(super) fn move_bodies(&mut self) {
        let turns = self.turns();
        let (mut discs, mut search) =
            (take(&mut self.scratch.discs), take(&mut self.scratch.neighbors));
        self.scratch.pending.clear();
        for position in turns {
            self.prefetch_after(&discs, position);
            let own = &discs.all[position];
            let Some(walls) = Walls::new(self.terrain, own.radius) else { continue };
            let look = if own.is_under_way() { LOOK_AHEAD } else { STANDING_LOOK };
            let max_length = match own.stance {
                Stance::Dashing => MAX_STEP,
                _ => self.longest_step(own),
            };
            let [near, touchable] = discs.neighbors(position, look, max_length, &mut search);
            self.take_turn(position, View { walls, own, near, touchable });
            let agent = &self.agents[own.agent as usize];
            discs.update(position, |disc| {
                (disc.at, disc.course, disc.pressure) = (agent.at, agent.course, agent.pressure);
                disc.is_parting = agent.parting_left > 0.0;
                disc.is_squeezing = agent.squeeze_left > UNSQUEEZE_SECONDS;
            });
        }
        (self.scratch.discs, self.scratch.neighbors) = (discs, search);
    }

    /// Returns how far a body that does not dash can be moved, on the quickest ground.
    pub(super) fn longest_step(&self, own: &Disc) -> f64 {
        (MAX_HASTE * own.speed * self.seconds).min(MAX_STEP)
    }

    fn take_turn(&mut self, position: usize, view: View<'_>) {
        let (View { walls, own, .. }, seconds) = (view, self.seconds);
        let agent = &mut self.agents[own.agent as usize];
        agent.squeeze_left = (agent.squeeze_left - seconds).max(0.0);
        agent.parting_left = (agent.parting_left - seconds).max(0.0);
        agent.age = (agent.age + seconds).min(SETTLING_SECONDS);
        agent.pressure = own.pressure;

        let pace = own.speed * seconds / f64::from(walls.grid().cost(own.at.tile()));
        let max_length = (MAX_HASTE * pace).min(MAX_STEP);
        let is_in_wall = !walls.is_open(own.at);
        let step = self.escape(view).unwrap_or_else(|| match own.stance {
            _ if is_in_wall => Vec2::ZERO,
            Stance::Dashing => self.dash(view),
            Stance::Walking | Stance::Waiting => {
                self.walk(position, view, pace.min(MAX_STEP), max_length)
            }
            Stance::Idle | Stance::Firm => self.stand(view, pace.min(MAX_STEP), max_length),
        });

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
    }

    fn stand(&mut self, view: View<'_>, pace: f64, max_length: f64) -> Vec2 {
        let own = view.own;
        let agent = &mut self.agents[own.agent as usize];
        if own.speed <= 0.0 || (view.near.is_empty() && agent.squeeze_left <= 0.0) {
            return Vec2::ZERO;
        }
        let (mut course, walker) = view.step_aside();
        // A crowd does not scatter before those who come to join it, unless they have to clear a gap.
        let joins =
            |it: &Disc| own.gathered.is_some() && it.goal == own.gathered && !it.has_precedence;
        match walker.filter(|it| !joins(it)) {
            Some(walker) => {
                agent.pressure = agent.pressure.max(walker.pressure.after(self.seconds))
            }
            None => course = Course::default(),
        }
        let step = self.resolve(view, course, course.direction * pace, max_length).step;
        if step.length() < MIN_STEP_SHARE * pace.min(0.1) { Vec2::ZERO } else { step }
    }

    pub(super) fn resolve(
        &mut self,
        view: View<'_>,
        course: Course,
        step: Vec2,
        max_length: f64,
    ) -> Outcome {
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
        let waits = outcome.held_by.is_some_and(|it| may_clear(&view.touchable[it]));
        if !waits || progress.waited > DASH_PATIENCE_SECONDS {
            agent.finish(None);
        }
        step
    }
}
