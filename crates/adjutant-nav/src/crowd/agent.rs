//! What the crowd remembers about one body.

use adjutant_core::model::Extent;
use adjutant_core::{ActorId, Goal, Location, MoveFailure};

use super::walls::Walls;
use crate::vec2::Vec2;

/// What a unit wants to do with its body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    Reach { goal: Goal, within: f64 },
    Follow { goal: Goal, within: f64 },
    Flee { from: Goal, distance: f64 },
    Dash { direction: Location, left: f64, speed: f64 },
}

impl Aim {
    /// Returns whether both are one move, although a dash has less left as it goes.
    pub fn is_same_as(self, other: Self) -> bool {
        match (self, other) {
            (Self::Dash { direction, .. }, Self::Dash { direction: theirs, .. }) => {
                direction == theirs
            }
            _ => self == other,
        }
    }

    /// Returns what it moves toward.
    pub fn goal(self) -> Option<Goal> {
        match self {
            Self::Reach { goal, .. } | Self::Follow { goal, .. } => Some(goal),
            Self::Flee { .. } | Self::Dash { .. } => None,
        }
    }

    pub fn actor(self) -> Option<ActorId> {
        if let Goal::Actor(actor) = self.goal()? { Some(actor) } else { None }
    }

    /// Returns whether it is a walk up to an actor. That is meant to bring the actor into range, so
    /// reaching the crowd around it does not count as arriving.
    pub fn closes_in(self) -> bool {
        matches!(self, Self::Reach { goal: Goal::Actor(_), .. })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Agent {
    pub at: Vec2,
    pub radius: f64,
    /// The velocity that its route asked for in the last tick, and the one that it got.
    pub wanted: Vec2,
    pub velocity: Vec2,
    /// The direction that it last steered in, which neighbors use to foresee its way.
    pub course: Vec2,
    pub trip: Option<Trip>,
    /// The corners still to be passed, with the next one last.
    pub route: Vec<Waypoint>,
    /// The goal at which it last arrived, and for how many more seconds of walking that counts.
    pub gathered: Option<(Goal, f64)>,
    pub pressure: Pressure,
    /// Counts down from [`super::steering::SQUEEZE_SECONDS`] once it has had to squeeze.
    pub squeeze_left: f64,
    /// The side to which it squeezes, which is the only one on which it may overlap a wall.
    pub lean: Vec2,
    /// For this many more seconds, it goes before others, since it is in a gap or has just left one.
    pub precedence_left: f64,
    /// For this many more seconds, anybody can push it, since it has just overlapped another.
    pub parting_left: f64,
    /// The seconds since it appeared at its place, up to [`super::SETTLING_SECONDS`].
    pub age: f64,
}

impl Agent {
    /// Returns its trip, unless that has ended or rests.
    pub fn active_trip(&self) -> Option<&Trip> {
        self.trip.as_ref().filter(|trip| trip.state == TripState::Moving)
    }

    /// Returns the place from which it follows its route. For one that presses against a wall, that
    /// is where it would be otherwise, so that its heading stays along the wall.
    pub fn track(&self, walls: Walls<'_>) -> Vec2 {
        let is_at_end =
            matches!(self.route[..], [end] if end.at.distance(self.at) < 2.0 * self.radius);
        let is_off_track = self.squeeze_left > 0.0 && !is_at_end;
        is_off_track.then(|| walls.fit(self.at)).flatten().unwrap_or(self.at)
    }

    /// Returns the crowd that it is going to join. One that cannot get to its goal only joins those
    /// who stop at the same place.
    pub fn gathering(&self) -> Option<Goal> {
        let trip = self.trip.as_ref()?;
        let stops_short = trip.plan.is_some_and(|plan| matches!(plan.finish, Finish::Nearest(_)));
        let end = self.route.first().filter(|_| stops_short);
        end.map(|end| Goal::Location(end.at.into())).or(trip.aim.goal())
    }

    pub fn route_left(&self) -> f64 {
        self.route.last().map_or(0.0, |next| self.at.distance(next.at) + next.beyond)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    pub at: Vec2,
    /// The cost of the route from here on.
    pub beyond: f64,
}

/// How strongly a body claims room. One that is pushed passes the claim on, a little weaker.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Pressure {
    pub level: f64,
    /// How many more seconds it lasts, if nothing renews it.
    pub left: f64,
}

/// One move, from its request to its end.
#[derive(Clone, Debug)]
pub struct Trip {
    pub aim: Aim,
    /// Where the goal or the threat is now.
    pub target: Extent,
    /// Whether an action has asked for it in this tick.
    pub is_wanted: bool,
    pub state: TripState,
    pub plan: Option<Plan>,
    pub progress: Progress,
}

impl Trip {
    /// Updates the target. Keeping up with one that moves away is progress too.
    pub fn retarget(&mut self, target: Extent) {
        let moved = std::mem::replace(&mut self.target, target).at.distance(target.at);
        self.progress.detours.1 += moved;
        if let Some(least) = &mut self.progress.least_left {
            *least += moved;
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TripState {
    Moving,
    /// A follower is near enough, and stays until its leader leaves this place.
    Resting {
        leader_at: Vec2,
        distance: f64,
    },
    /// It has failed for this reason, or else succeeded.
    Ended(Option<MoveFailure>),
}

/// What a route was made for.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub target_at: Vec2,
    pub finish: Finish,
    /// The terrain's count of changes when the route was last checked.
    pub checked_at: u64,
    /// Whether the route goes around bodies, and not only around walls.
    pub is_detour: bool,
    /// The last corner that was cut, in case the body is pushed back behind it.
    pub passed: Option<Waypoint>,
    /// The seconds until the route is next compared with what is in sight.
    pub review_in: f64,
}

/// What the end of a route means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finish {
    /// It is the target itself, and moves with it.
    Target,
    /// The body can get no nearer. Then the move fails for this reason, or else succeeds.
    Nearest(Option<MoveFailure>),
    /// It is one leg of a flight.
    Leg,
}

/// Whether a body is getting anywhere, and what it has tried if not.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// How far it has come along its route since it last counted as advancing.
    pub gain: f64,
    /// The least that was left of its route when it advanced. Going in circles does not lower it.
    pub least_left: Option<f64>,
    /// The seconds since it last advanced.
    pub waited: f64,
    /// The seconds since it, or the queue that it waits in, last advanced.
    pub stalled: f64,
    pub waiting_for: Option<ActorId>,
    /// For this many more seconds, it pushes its way through.
    pub impatience_left: f64,
    /// For this many more seconds, it stays back, since it has just been pushed back.
    pub pause_left: f64,
    /// The direction in which it tries to work itself free of a jam, or zero.
    pub wriggle: Vec2,
    /// It has found no room around its target, and so pushes in among the idle friends there.
    pub pushes_in: bool,
    /// Where it has stayed near, and for how many seconds of not being in a queue that moves.
    pub lingering: (Vec2, f64),
    /// It passes obstacles on the right if this is 1, and on the left if it is -1.
    pub side: f64,
    /// The seconds until it may search for a detour again.
    pub search_in: f64,
    /// How many detours it has taken since its route was shortest, and that length.
    pub detours: (u32, f64),
    pub blocked: Option<Blocked>,
}

/// No detour was found, so the body waits for a way to open.
#[derive(Clone, Copy, Debug)]
pub struct Blocked {
    pub by: Option<ActorId>,
    pub seconds: f64,
    pub since_at: Vec2,
}
