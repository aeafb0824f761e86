//! Round bodies that move together.
//!
//! A tick is cut into steps in which a body walks about a quarter tile at most. In each, every walker checks its route,
//! then each body steers and moves in turn, and then those that are held up look for a detour.

#![allow(missing_docs, reason = "only Adjutant itself uses this module")]

mod agent;
mod arrival;
mod contact;
mod detour;
mod discs;
mod fields;
mod following;
mod hub;
mod index;
mod moving;
mod parting;
mod planner;
mod progress;
mod routing;
pub(crate) mod save_format;
mod steering;
mod taut;
mod walking;
mod walls;

use adjutant_core::model::Extent;
use adjutant_core::runtime::ActorMap;
use adjutant_core::runtime::movement::DISTANCE_EPSILON;
use adjutant_core::runtime::prefetch::{CAN_PREFETCH, PREFETCH_AHEAD, prefetch_some};
use adjutant_core::{ActorId, Body, Location, MoveFailure, MovePhase};

pub use self::agent::Aim;
use self::agent::{Agent, Pressure, Progress, Trip, TripState};
use self::arrival::{Arrival, Gatherings};
use self::contact::Contacts;
use self::detour::DetourSearch;
use self::discs::{Disc, MAX_STEP, Stance};
use self::index::{Discs, NeighborSearch};
use self::planner::Planner;
use self::steering::UNSQUEEZE_SECONDS;
use self::walls::Walls;
use crate::terrain::Passage;
use crate::vec2::Vec2;
use crate::{Area, Steering, Terrain};

/// A body that is pushed may move this many times its speed.
const MAX_HASTE: f64 = 1.45;
/// This limits a body to 96 tiles in a tick, whatever its speed.
const MAX_STEPS: f64 = 256.0;
/// The fewest steps in a second while anything moves, so that a low tick rate changes little.
const STEPS_PER_SECOND: f64 = 30.0;
/// Bodies that overlap get more, so that a heap spreads in time.
const PARTING_STEPS_PER_SECOND: f64 = 240.0;
/// That holds only this long after they appeared, since some may have no room to part.
const SETTLING_SECONDS: f64 = 2.0;
/// A host may store positions as `f32`. One that differs by no more than this keeps its precision.
const HOST_PRECISION: f64 = 1e-3;

#[derive(Clone, Debug, Default)]
pub struct Crowd {
    agents: ActorMap<Agent>,
    scratch: Scratch,
}

/// Memory that is reused in each step. A copy of the crowd does not need it.
#[derive(Debug, Default)]
struct Scratch {
    /// For each agent, its body as the tick began.
    bodies: Vec<Option<Body>>,
    discs: Discs,
    neighbors: NeighborSearch,
    contacts: Contacts,
    planner: Planner,
    detours: DetourSearch,
    gatherings: Gatherings,
    /// The discs that need a route, or a detour.
    pending: Vec<usize>,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// A unit's wish to move, which it repeats in each tick for as long as it lasts.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub actor: ActorId,
    pub at: Location,
    pub radius: f64,
    pub aim: Aim,
    /// Where the goal or the threat is now.
    pub target: Extent,
}

/// One step of a tick.
struct Step<'a> {
    terrain: &'a Terrain,
    agents: &'a mut ActorMap<Agent>,
    scratch: &'a mut Scratch,
    seconds: f64,
    seed: u64,
    /// Whether the tick has further steps.
    is_one_of_many: bool,
}

impl Crowd {
    /// Keeps a move going for this tick. Returns its result once it has one.
    pub fn pursue(
        &mut self,
        terrain: &mut Terrain,
        request: Request,
    ) -> Option<Result<(), MoveFailure>> {
        let Request { actor, aim, target, .. } = request;
        let index = self.adopt(terrain, actor, request.at, request.radius);
        let walls = Walls::new(terrain, request.radius)?;
        let has_arrived = match aim {
            Aim::Dash { left, .. } => left <= DISTANCE_EPSILON,
            Aim::Follow { .. } => false,
            _ => Arrival::new(walls, aim, target, &self.agents).holds_at(self.agents[index].at),
        };
        let agent = &mut self.agents[index];
        match &mut agent.trip {
            // A tree may start the same move again and again, which must not reset its patience.
            Some(trip) if trip.aim.is_same_as(aim) => {
                trip.is_wanted = true;
                trip.retarget(target);
            }
            trip => {
                let (state, progress) = (TripState::Moving, Progress::default());
                *trip = Some(Trip { aim, target, is_wanted: true, state, plan: None, progress });
                agent.route.clear();
            }
        }
        if has_arrived {
            agent.finish(None);
        }
        let TripState::Ended(failure) = agent.trip.as_ref()?.state else { return None };
        agent.trip = None;
        Some(failure.map_or(Ok(()), Err))
    }

    /// Ends a unit's move. A walk goes on if the unit asks for the same one again within the tick.
    pub fn release(&mut self, actor: ActorId) {
        let Some(agent) = self.agents.get_mut(&actor) else { return };
        agent.trip.take_if(|trip| {
            trip.is_wanted = false;
            matches!(trip.aim, Aim::Dash { .. }) || matches!(trip.state, TripState::Ended(_))
        });
    }

    #[inline]
    pub fn prefetch(&self, actor: ActorId) {
        prefetch_some(self.agents.get(&actor));
    }

    /// Returns how far a unit's dash has yet to go.
    pub fn dash_left(&self, actor: ActorId) -> Option<f64> {
        let aim = self.agents.get(&actor)?.trip.as_ref()?.aim;
        if let Aim::Dash { left, .. } = aim { Some(left) } else { None }
    }

    /// Returns whether walls and buildings let a body get next to an area, if the actor has one.
    pub(crate) fn can_reach(&self, terrain: &Terrain, actor: ActorId, area: Area) -> Option<bool> {
        let agent = self.agents.get(&actor)?;
        let walls = Walls::new(terrain, agent.radius)?;
        let Some(start) = walls.node_near(agent.at) else { return Some(false) };
        let beside = area.tiles().flat_map(|tile| walls.grid().approaches(tile));
        let mut nodes = beside.flat_map(|tile| walls.passage.nodes_over(tile).tiles());
        Some(nodes.any(|node| walls.passage.connects(start, node)))
    }

    pub fn position(&self, actor: ActorId) -> Option<Location> {
        Some(self.agents.get(&actor)?.at.into())
    }

    /// Returns where a body has moved to in the last tick, and its course if it walked there.
    pub fn last_move(&self, actor: ActorId) -> Option<(Location, Option<Location>)> {
        let agent = self.agents.get(&actor).filter(|it| it.velocity != Vec2::ZERO)?;
        Some((agent.at.into(), Location::from(agent.course).normalized()))
    }

    pub fn steering(&self, actor: ActorId) -> Option<Steering> {
        let agent = self.agents.get(&actor)?;
        let progress = agent.active_trip().map(|trip| trip.progress).unwrap_or_default();
        let blocker = progress.blocked.and_then(|it| it.by);
        Some(Steering {
            radius: agent.radius,
            wanted: agent.wanted.into(),
            velocity: agent.velocity.into(),
            waiting_for: blocker.or(progress.waiting_for.filter(|_| progress.waited > 0.25)),
            is_blocked: progress.blocked.is_some(),
        })
    }

    /// Returns the corners that a body is about to pass.
    pub fn route(&self, actor: ActorId) -> impl Iterator<Item = Location> {
        let agent = self.agents.get(&actor).filter(|it| it.active_trip().is_some());
        agent.into_iter().flat_map(|it| it.route.iter().rev()).map(|corner| corner.at.into())
    }

    pub fn route_left(&self, actor: ActorId) -> Option<f64> {
        let agent = self.agents.get(&actor)?;
        let trip = agent.active_trip()?;
        trip.aim.goal()?;
        Some(match trip.plan {
            Some(_) => agent.route_left(),
            None => agent.at.distance(trip.target.at.into()),
        })
    }

    /// Returns how many tiles and points have been searched for routes and detours, for benchmarks.
    pub fn search_work(&self) -> usize {
        self.scratch.planner.tiles_searched() + self.scratch.detours.work
    }

    /// Moves all bodies for one tick.
    pub fn advance(&mut self, terrain: &mut Terrain, phase: &MovePhase<'_>) {
        self.take_bodies(terrain, phase.bodies);
        if self.agents.is_empty() || phase.seconds <= 0.0 {
            return;
        }
        let (mut left, mut count) = (phase.seconds, 0_u64);
        while left > 0.0 {
            let steps_left = self.steps_needed(left).min(MAX_STEPS - count as f64).max(1.0);
            let seconds = if steps_left > 1.0 { left / steps_left } else { left };
            let Self { agents, scratch } = self;
            let (seed, is_one_of_many) = (phase.seed.wrapping_add(count), seconds < phase.seconds);
            let mut step = Step { terrain, agents, scratch, seconds, seed, is_one_of_many };
            step.index_discs();
            step.check_routes();
            step.move_bodies();
            step.handle_delays();
            (left, count) = (left - seconds, count + 1);
        }
        for (agent, body) in self.agents.values_mut().zip(self.scratch.bodies.iter().flatten()) {
            agent.velocity = (agent.at - body.at.into()) * (1.0 / phase.seconds);
            if let Some(trip) = &mut agent.trip {
                trip.is_wanted = false;
            }
        }
    }

    fn steps_needed(&self, seconds: f64) -> f64 {
        let rates =
            self.agents.values().zip(self.scratch.bodies.iter().flatten()).map(|(agent, body)| {
                let speed = match agent.active_trip().map(|trip| trip.aim) {
                    Some(Aim::Dash { speed, .. }) => speed,
                    Some(_) => body.speed,
                    None if agent.pressure.level > 0.0 => body.speed,
                    None => 0.0,
                };
                let is_parting = agent.pressure == Pressure::new(Pressure::PARTING);
                let least = if is_parting && agent.age < SETTLING_SECONDS {
                    PARTING_STEPS_PER_SECOND
                } else if speed > 0.0 {
                    STEPS_PER_SECOND
                } else {
                    0.0
                };
                (speed * MAX_HASTE / MAX_STEP).max(least)
            });
        (rates.fold(0.0, f64::max) * seconds - 1e-9).ceil()
    }

    /// Makes the agents match the bodies of this tick.
    fn take_bodies(&mut self, terrain: &mut Terrain, bodies: &[Body]) {
        self.scratch.bodies.clear();
        self.scratch.bodies.resize(self.agents.len(), None);
        for (position, body) in bodies.iter().enumerate() {
            if CAN_PREFETCH && let Some(ahead) = bodies.get(position + PREFETCH_AHEAD) {
                self.prefetch(ahead.actor);
            }
            let index = self.adopt(terrain, body.actor, body.at, body.radius);
            let agent = &mut self.agents[index];
            agent.trip.take_if(|trip| !trip.is_wanted);
            let mut body = *body;
            body.at = agent.at.into();
            self.scratch.bodies.resize(self.agents.len(), None);
            self.scratch.bodies[index] = Some(body);
        }
        if self.scratch.bodies.iter().any(Option::is_none) {
            let mut is_present = self.scratch.bodies.iter().map(Option::is_some);
            self.agents.retain(|_, _| is_present.next() == Some(true));
            self.scratch.bodies.retain(Option::is_some);
        }
    }

    /// Returns the index of an actor's agent, which is made or moved if need be.
    fn adopt(&mut self, terrain: &mut Terrain, actor: ActorId, at: Location, radius: f64) -> usize {
        terrain.prepare_passage(1);
        terrain.prepare_passage(Passage::size_for(radius));
        let known = self.agents.get_index_of(&actor);
        let index = known.unwrap_or_else(|| self.agents.insert(actor, Agent::default()));
        let agent = &mut self.agents[index];
        let shift = agent.at.distance(at.into());
        let has_jumped = agent.radius != radius || shift > radius;
        if has_jumped || shift > HOST_PRECISION {
            agent.at = at.into();
        }
        if has_jumped {
            (agent.radius, agent.age) = (radius, 0.0);
            agent.trip.iter_mut().for_each(|trip| (trip.plan, trip.progress) = Default::default());
        }
        index
    }
}

impl Step<'_> {
    fn index_discs(&mut self) {
        let (agents, bodies) = (self.agents.as_slice(), &self.scratch.bodies);
        let disc = |agent: &Agent, body: &Body, index: u32| Disc {
            at: agent.at,
            radius: agent.radius,
            stance: stance_of(agent, body),
            is_parting: agent.parting_left > 0.0,
            is_new: agent.age < parting::NEWCOMER_SECONDS,
            is_squeezing: agent.squeeze_left > UNSQUEEZE_SECONDS,
            is_in_gap: false,
            has_precedence: false,
            is_impatient: false,
            agent: index,
            speed: body.speed,
            heading: Vec2::ZERO,
            course: agent.course,
            left: 0.0,
            pressure: agent.pressure.after(self.seconds),
            actor: body.actor,
            team: body.team,
            gathered: agent.gathered.map(|(goal, _)| goal),
            keeps_ring: agent
                .active_trip()
                .is_some_and(|it| it.aim.closes_in() && !it.progress.pushes_in),
            goal: agent.trip.as_ref().and_then(|trip| trip.aim.goal()),
        };
        self.scratch
            .discs
            .rebuild(agents.iter().map(|(&actor, agent)| (agent.at, actor)), |index| {
                Some(disc(&agents[index as usize], bodies[index as usize].as_ref()?, index))
            });
    }

    /// Prefetches the agents whose turns come soon after this one.
    #[inline]
    fn prefetch_after(&self, discs: &Discs, position: usize) {
        let agent = |ahead: usize| {
            let ahead = if self.is_reversed() { ahead.wrapping_neg() } else { ahead };
            discs.all.get(position.wrapping_add(ahead)).map(|it| &self.agents[it.agent as usize])
        };
        if CAN_PREFETCH {
            prefetch_some(agent(PREFETCH_AHEAD));
            prefetch_some(agent(PREFETCH_AHEAD / 2).and_then(|it| it.route.last()));
        }
    }

    fn is_reversed(&self) -> bool {
        self.seed % 2 == 1
    }

    /// Returns the positions of the discs in the order of their turns. The seed picks its
    /// direction, so no side of the map always moves first.
    fn turns(&self) -> impl Iterator<Item = usize> + use<> {
        let (count, is_reversed) = (self.scratch.discs.all.len(), self.is_reversed());
        (0..count).map(move |turn| if is_reversed { count - 1 - turn } else { turn })
    }
}

fn stance_of(agent: &Agent, body: &Body) -> Stance {
    match &agent.trip {
        Some(Trip { state: TripState::Moving, aim: Aim::Dash { .. }, .. }) => Stance::Dashing,
        _ if body.speed <= 0.0 => Stance::Firm,
        Some(Trip { state: TripState::Moving, progress, .. }) => match progress.blocked {
            Some(_) => Stance::Waiting,
            None => Stance::Walking,
        },
        Some(Trip { state: TripState::Resting { .. }, .. }) => Stance::Idle,
        _ if body.holds_ground => Stance::Firm,
        _ => Stance::Idle,
    }
}
