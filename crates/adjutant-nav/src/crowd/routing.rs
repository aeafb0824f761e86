//! The first part of a step: who has arrived, who needs a route, and where each is heading.

use adjutant_core::MoveFailure;

use super::agent::{Agent, Aim, Plan, Pressure, Trip, TripState};
use super::arrival::Arrival;
use super::discs::Stance;
use super::following::{REVIEW_SECONDS, RouteFollower};
use super::planner::Journey;
use super::walls::Walls;
use super::{Step, stance_of};
use crate::vec2::Vec2;

/// A gap is narrower than this many radii.
const GAP_RADII: f64 = 4.2;
/// How long a body keeps its precedence after a gap, not counting the time that it is held up.
const PRECEDENCE_SECONDS: f64 = 1.0;
const HELD_UP_SECONDS: f64 = 0.15;
/// Goals in one square of this side are planned for one after the other.
const DISTRICT_TILES: f64 = 64.0;
/// For this long, a body that walks on still counts among those that reached its last goal.
const GATHERED_SECONDS: f64 = 3.0;

impl Agent {
    /// Ends the trip. A follower that has not failed only rests.
    pub(super) fn finish(&mut self, failure: Option<MoveFailure>) {
        let gathering = self.gathering();
        let Some(trip) = &mut self.trip else { return };
        let leader_at = Vec2::from(trip.target.at);
        trip.state = match trip.aim {
            Aim::Follow { .. } if failure.is_none() => {
                TripState::Resting { leader_at, distance: self.at.distance(leader_at) }
            }
            _ => TripState::Ended(failure),
        };
        trip.plan = None;
        self.route.clear();
        (self.pressure, self.precedence_left) = Default::default();
        if !matches!(failure, Some(MoveFailure::BlockedBy(_) | MoveFailure::Immobile)) {
            self.gathered = gathering.map(|goal| (goal, GATHERED_SECONDS));
        }
    }
}

impl Step<'_> {
    pub(super) fn check_routes(&mut self) {
        let mut pending = std::mem::take(&mut self.scratch.pending);
        pending.clear();
        pending.reserve(self.agents.len());
        pending.extend(self.turns().filter_map(|position| self.check_route(position)));
        // Those with nearby goals come together, so that they can share a field.
        let discs = &self.scratch.discs.all;
        pending.sort_unstable_by_key(|&position| {
            let agent = &self.agents[discs[position].agent as usize];
            let goal = agent
                .trip
                .as_ref()
                .map(|trip| (Vec2::from(trip.target.at) * (1.0 / DISTRICT_TILES)).tile());
            (agent.radius.to_bits(), goal, position)
        });
        self.scratch.planner.begin_step();
        for &position in &pending {
            self.plan(position);
        }
        self.scratch.pending = pending;
        for position in self.turns() {
            self.prefetch_after(&self.scratch.discs, position);
            self.set_heading(position);
        }
        self.scratch.gatherings.rebuild(self.agents);
    }

    /// Updates a walker's trip and route. Returns its position again if it needs a new route.
    fn check_route(&mut self, position: usize) -> Option<usize> {
        self.prefetch_after(&self.scratch.discs, position);
        let disc = &self.scratch.discs.all[position];
        let index = disc.agent as usize;
        let &Trip { aim, mut target, state, .. } = self.agents[index].trip.as_ref()?;
        if matches!(state, TripState::Ended(_)) || matches!(aim, Aim::Dash { .. }) {
            return None;
        }
        if let Some(other) = aim.actor().and_then(|actor| self.agents.get(&actor)) {
            target.at = other.at.into();
        }
        let walls = Walls::new(self.terrain, disc.radius)?;
        let arrival = Arrival::new(walls, aim, target, self.agents);
        let agent = &mut self.agents[index];
        let trip = agent.trip.as_mut()?;
        trip.retarget(target);
        if arrival.holds_at(agent.at) {
            agent.finish(None);
            return None;
        }
        if let TripState::Resting { leader_at, distance } = state {
            let now_at = Vec2::from(target.at);
            let has_leader_left = now_at.distance(leader_at) > 0.5 * agent.radius
                || (now_at != leader_at && distance <= arrival.range + 0.5 * agent.radius);
            if !has_leader_left && agent.at.distance(now_at) <= distance + 3.0 * agent.radius {
                return None;
            }
            (trip.state, trip.progress, agent.gathered) =
                (TripState::Moving, Default::default(), None);
        }
        let gathered = agent.gathered.map(|(goal, left)| (goal, left - self.seconds));
        agent.gathered = gathered.filter(|&(goal, left)| left > 0.0 && Some(goal) != aim.goal());
        if !walls.is_open(agent.at) {
            trip.plan = None;
            agent.route.clear();
            return None;
        }
        let follower = RouteFollower {
            walls,
            arrival,
            discs: &self.scratch.discs,
            disc,
            seconds: self.seconds,
        };
        follower.update(agent, &mut self.scratch.planner).is_none().then_some(position)
    }

    fn plan(&mut self, position: usize) -> Option<()> {
        let index = self.scratch.discs.all[position].agent as usize;
        let agent = &self.agents[index];
        let &Trip { aim, target, .. } = agent.active_trip()?;
        let walls = Walls::new(self.terrain, agent.radius)?;
        let arrival = Arrival::new(walls, aim, target, self.agents);
        let agent = &mut self.agents[index];
        let journey = Journey { walls, from: agent.track(walls), aim, arrival };
        match self.scratch.planner.plan(journey, &mut agent.route) {
            Ok(finish) => {
                agent.trip.as_mut()?.plan = Some(Plan {
                    target_at: target.at.into(),
                    finish,
                    checked_at: self.terrain.body_changes(),
                    is_detour: false,
                    passed: None,
                    review_in: REVIEW_SECONDS,
                });
            }
            Err(failure) => agent.finish(Some(failure)),
        }
        Some(())
    }

    fn set_heading(&mut self, position: usize) -> Option<()> {
        let disc = &mut self.scratch.discs.all[position];
        let agent = &mut self.agents[disc.agent as usize];
        disc.stance = stance_of(agent, self.scratch.bodies[disc.agent as usize].as_ref()?);
        let Some(trip) = agent.active_trip() else {
            (agent.wanted, agent.course, disc.course) = Default::default();
            return None;
        };
        let (level, speed) = if let Aim::Dash { direction, left, speed } = trip.aim {
            (disc.heading, disc.left) = (Vec2::from(direction).unit(), left);
            (Pressure::DASHING, speed)
        } else {
            let walls = Walls::new(self.terrain, disc.radius)?;
            let track = agent.track(walls);
            disc.heading = (agent.route.last()?.at - track).unit();
            disc.left = agent.route_left();
            disc.is_impatient = trip.progress.impatience_left > 0.0;
            let is_held_up = trip.progress.waited > HELD_UP_SECONDS;
            disc.is_in_gap = walls.is_narrower(track, disc.heading, GAP_RADII * disc.radius);
            if disc.is_in_gap {
                agent.precedence_left = PRECEDENCE_SECONDS;
            } else if !is_held_up {
                agent.precedence_left = (agent.precedence_left - self.seconds).max(0.0);
            }
            disc.has_precedence = disc.stance == Stance::Walking && agent.precedence_left > 0.0;
            let base = if disc.has_precedence { Pressure::PRECEDENCE } else { Pressure::WALKING };
            let level = match disc.stance {
                Stance::Walking if disc.is_impatient => {
                    base + Pressure::IMPATIENCE + 1.0 / (1.0 + disc.left)
                }
                Stance::Walking => base,
                _ => 0.0,
            };
            (level, disc.speed / f64::from(self.terrain.grid().cost(agent.at.tile())))
        };
        if level > 0.0 {
            disc.pressure = disc.pressure.max(Pressure::new(level));
        }
        agent.wanted = disc.heading * speed;
        Some(())
    }
}
