//! The saved form of a crowd. These types are the file format, so their names stay.

use adjutant_core::model::{Extent, Footprint, limits};
use adjutant_core::runtime::OrderedMap;
use adjutant_core::runtime::save::{SavedForm, YAxis};
use adjutant_core::runtime::validate::{InvalidState, ensure};
use adjutant_core::{ActorId, Goal, Location, MoveFailure, saved_enums, saved_structs};

use super::Crowd;
use super::agent::{
    Agent, Aim, Blocked, Finish, Plan, Pressure, Progress, Trip, TripState, Waypoint,
};
use crate::vec2::Vec2;

saved_structs! {
    SavedCrowd for Crowd {
        agents: OrderedMap<ActorId, SavedAgent> = agents,
    } (except scratch)
    SavedAgent for Agent {
        at: Vec2 = at,
        radius: f64 = radius,
        wanted: Vec2 = wanted,
        velocity: Vec2 = velocity,
        course: Vec2 = course,
        trip: Option<SavedTrip> = trip,
        route: Vec<SavedWaypoint> = route,
        gathered: Option<(Goal, f64)> = gathered,
        pressure: SavedPressure = pressure,
        squeeze_left: f64 = squeeze_left,
        lean: Vec2 = lean,
        precedence_left: f64 = precedence_left,
        age: f64 = age,
        parting_left: f64 = parting_left,
    }
    SavedWaypoint for Waypoint {
        at: Vec2 = at,
        beyond: f64 = beyond,
    }
    SavedPressure for Pressure {
        level: f64 = level,
        left: f64 = left,
    }
    SavedTrip for Trip {
        aim: SavedAim = aim,
        target: Extent = target,
        is_wanted: bool = is_wanted,
        state: SavedTripState = state,
        plan: Option<SavedPlan> = plan,
        progress: SavedProgress = progress,
    }
    SavedPlan for Plan {
        target_at: Vec2 = target_at,
        finish: SavedFinish = finish,
        checked_at: u64 = checked_at,
        is_detour: bool = is_detour,
        passed: Option<SavedWaypoint> = passed,
        review_in: f64 = review_in,
    }
    SavedProgress for Progress {
        gain: f64 = gain,
        least_left: Option<f64> = least_left,
        waited: f64 = waited,
        stalled: f64 = stalled,
        waiting_for: Option<ActorId> = waiting_for,
        impatience_left: f64 = impatience_left,
        pause_left: f64 = pause_left,
        wriggle: Vec2 = wriggle,
        pushes_in: bool = pushes_in,
        lingering: (Vec2, f64) = lingering,
        side: f64 = side,
        search_in: f64 = search_in,
        detours: (u32, f64) = detours,
        blocked: Option<SavedBlocked> = blocked,
    }
    SavedBlocked for Blocked {
        by: Option<ActorId> = by,
        seconds: f64 = seconds,
        since_at: Vec2 = since_at,
    }
}

saved_enums! {
    SavedAim for Aim {
        Reach { goal: Goal = goal, within: f64 = within } = Reach,
        Follow { goal: Goal = goal, within: f64 = within } = Follow,
        Flee { from: Goal = from, distance: f64 = distance } = Flee,
        Dash { direction: Location = direction, left: f64 = left, speed: f64 = speed } = Dash,
    }
    SavedTripState for TripState {
        Moving = Moving,
        Resting { leader_at: Vec2 = leader_at, distance: f64 = distance } = Resting,
        Ended(failure: Option<MoveFailure>) = Ended,
    }
    SavedFinish for Finish {
        Target = Target,
        Nearest(failure: Option<MoveFailure>) = Nearest,
        Leg = Leg,
    }
}

impl SavedForm<Self> for Vec2 {
    fn save(live: &Self) -> Self {
        *live
    }

    fn restore(self, _: YAxis) -> Self {
        self
    }
}

impl SavedCrowd {
    /// Checks what would otherwise make a tick hang.
    pub fn validate(&self) -> Result<(), InvalidState> {
        let is_on_a_map = |at: Vec2| at.length() < 4.0 * limits::MAP_SIDE as f64;
        self.agents.values().try_for_each(|agent| {
            ensure(limits::BODY_RADIUS.contains(&agent.radius), "a body has no valid radius")?;
            ensure(agent.at.length().is_finite(), "a body has no valid place")?;
            let Footprint(width, height) =
                agent.trip.as_ref().map(|it| it.target.footprint).unwrap_or_default();
            ensure(width.max(height) <= limits::FOOTPRINT_SIDE, "a footprint is too large")?;
            let passed = agent.trip.iter().flat_map(|it| &it.plan).flat_map(|it| &it.passed);
            let mut corners = agent.route.iter().chain(passed);
            ensure(corners.all(|it| is_on_a_map(it.at)), "a route leaves the map")
        })
    }
}
