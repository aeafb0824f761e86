//! How units with no body move: from tile to tile, away from a threat, or in a straight rush.

use std::f64::consts::SQRT_2;

use adjutant_core::model::{Extent, Location};
use adjutant_core::runtime::movement::{DISTANCE_EPSILON, quantize_step};
use adjutant_core::runtime::{Goal, Status};

use super::crowd::Aim;
use super::flee::FleeState;
use super::{Area, Cost, Terrain, Tile, center_of, tile_of};

/// This is short enough that a dash cannot cross a wall in one step.
const DASH_STEP_TILES: f64 = 0.25;

/// The finest step that adds up with no error anywhere on the largest map: 2⁻⁴⁰ of a tile.
const POSITION_QUANTUM: f64 = 1.0 / (1_u64 << 40) as f64;

/// A route this long, and this many times the straight way, is a detour that A* is slow to find.
const LONG_DETOUR_TILES: f64 = 48.0;
const LONG_DETOUR_RATIO: f64 = 1.25;

/// A movement in progress.
#[derive(Clone, Debug)]
pub enum Motion {
    Walk(Walk),
    Follow(Walk),
    Flee(FleeState),
    Dash { direction: Location, left: f64, speed: f64 },
}

#[derive(Clone, Debug)]
pub struct Walk {
    pub goal: Goal,
    pub within: f64,
    /// The tile that the goal was on when the route was found.
    pub planned_for: Option<Tile>,
    /// The remaining tiles, with the next one last.
    pub route: Vec<Tile>,
    /// The length of the route past its next tile.
    pub rest_length: f64,
    /// The terrain's `times_blocked` when the route was last known to be unblocked.
    pub checked_at: u64,
    /// For a partial route, the terrain's `times_opened` when it was found.
    pub partial_since: Option<u64>,
}

/// The inputs and the resulting position of one tick of movement.
pub struct MoveStep<'a> {
    pub terrain: &'a Terrain,
    pub at: Location,
    /// Where the motion's goal is now.
    pub goal: Option<Extent>,
    /// How far the unit can walk in this tick.
    pub budget: f64,
    pub seconds: f64,
}

impl Motion {
    pub fn goal(&self) -> Option<Goal> {
        match self {
            Self::Walk(walk) | Self::Follow(walk) => Some(walk.goal),
            Self::Flee(flee) => Some(flee.from),
            Self::Dash { .. } => None,
        }
    }

    /// Returns what the motion asks of a unit that has a body.
    pub fn aim(&self) -> Aim {
        match *self {
            Self::Walk(Walk { goal, within, .. }) => Aim::Reach { goal, within },
            Self::Follow(Walk { goal, within, .. }) => Aim::Follow { goal, within },
            Self::Flee(FleeState { from, distance, .. }) => Aim::Flee { from, distance },
            Self::Dash { direction, left, speed } => Aim::Dash { direction, left, speed },
        }
    }

    /// Returns the tiles still to be walked, with the next one first.
    pub fn route(&self) -> impl Iterator<Item = Tile> {
        let route = match self {
            Self::Walk(walk) | Self::Follow(walk) => walk.route.as_slice(),
            Self::Flee(flee) => &flee.route,
            Self::Dash { .. } => &[],
        };
        route.iter().rev().copied()
    }

    /// Returns how far a unit at `at` still has to walk, if it has a complete route.
    pub fn route_left(&self, terrain: &Terrain, at: Location) -> Option<f64> {
        let (Self::Walk(walk) | Self::Follow(walk)) = self else { return None };
        let next = walk.route.last().filter(|_| walk.partial_since.is_none())?;
        let to_next = at.distance(center_of(*next)) * f64::from(terrain.grid().cost(*next));
        Some(to_next + walk.rest_length)
    }

    /// Moves `movement.at`. A step of zero seconds only checks whether there is anything to do.
    pub fn advance(&mut self, movement: &mut MoveStep<'_>) -> Status {
        match self {
            Self::Walk(walk) => walk.advance(movement),
            Self::Follow(walk) => match walk.advance(movement) {
                Status::Succeeded => Status::Running,
                status => status,
            },
            Self::Flee(flee) => flee.advance(movement),
            Self::Dash { direction, left, speed } => dash(movement, *direction, left, *speed),
        }
    }
}

impl Walk {
    pub fn new(goal: Goal, within: f64) -> Self {
        let (planned_for, route, rest_length, checked_at, partial_since) = Default::default();
        Self { goal, within, planned_for, route, rest_length, checked_at, partial_since }
    }

    fn advance(&mut self, movement: &mut MoveStep<'_>) -> Status {
        let Some(goal) = movement.goal else { return Status::Failed };
        let (terrain, target) = (movement.terrain, tile_of(goal.at));
        while !terrain.has_arrived(movement.at, goal, self.within) {
            let here = tile_of(movement.at);
            // Another action may have moved the unit, or something may now block the way.
            let is_on_route = self.route.last().is_some_and(|&next| terrain.is_step(here, next));
            let is_unblocked = || {
                self.checked_at == terrain.times_blocked() || self.route_length(terrain).is_some()
            };
            let may_have_opened = self.partial_since.is_some_and(|it| it != terrain.times_opened());
            let is_at_end = self.partial_since.is_some() && self.route.is_empty();
            let is_current = self.planned_for == Some(target) && (is_on_route || is_at_end);
            if !is_current || may_have_opened || !is_unblocked() {
                self.plan_route(terrain, here, goal);
            }
            self.checked_at = terrain.times_blocked();
            if self.route.is_empty() && self.partial_since.is_some() {
                return self.partial_route_status(terrain, here, goal);
            }
            let nearest = goal.nearest_to(movement.at);
            let next = self.route.last().filter(|&&next| next != tile_of(nearest));
            let waypoint = next.map_or(nearest, |&next| center_of(next));
            if !movement.step_toward(waypoint) {
                let has_arrived = terrain.has_arrived(movement.at, goal, self.within);
                return if has_arrived { Status::Succeeded } else { Status::Running };
            }
            let step = self.route.pop().zip(self.route.last());
            let cost = step.and_then(|(from, &to)| terrain.grid().step_cost(from, to));
            self.rest_length = (self.rest_length - cost.map_or(0.0, Cost::tiles)).max(0.0);
        }
        self.route.clear();
        Status::Succeeded
    }

    fn plan_route(&mut self, terrain: &Terrain, here: Tile, goal: Extent) {
        if self.follow_detour(terrain, here, goal).is_some() {
            return;
        }
        let is_found = terrain.find_route(here, goal, self.within, &mut self.route);
        if !is_found && terrain.grid().contains(tile_of(goal.at)) {
            terrain.find_route_toward(here, goal, &mut self.route);
        }
        self.partial_since = (!is_found).then(|| terrain.times_opened());
        self.planned_for = Some(tile_of(goal.at));
        self.rest_length = self.route_length(terrain).unwrap_or(0.0);
    }

    /// Leads a long detour to where its goal has moved.
    fn follow_detour(&mut self, terrain: &Terrain, here: Tile, goal: Extent) -> Option<()> {
        let target = tile_of(goal.nearest_to(center_of(here)));
        let straight = Cost::octile_distance(here, target).tiles();
        let is_long = self.rest_length > LONG_DETOUR_TILES.max(LONG_DETOUR_RATIO * straight);
        let has_moved = self.planned_for? != tile_of(goal.at);
        (is_long && has_moved && self.partial_since.is_none()).then_some(())?;
        let length = terrain.redirect_route(here, target, &mut self.route)?;
        let first_step = self.route.last().and_then(|&next| terrain.grid().step_cost(here, next));
        self.rest_length = Cost(length.0 - first_step.unwrap_or_default().0).tiles();
        self.planned_for = Some(tile_of(goal.at));
        Some(())
    }

    /// Returns the result at the end of a partial route. Nobody can stand on a wall or a building,
    /// so the nearest tile counts as arriving, unless the walk had to bring the goal into range.
    fn partial_route_status(&self, terrain: &Terrain, here: Tile, goal: Extent) -> Status {
        let (grid, target) = (terrain.grid(), tile_of(goal.at));
        let is_near_enough = match self.goal {
            Goal::Location(_) => grid.contains(target) && !grid.is_open(target),
            _ => Area::under(goal).tiles().flat_map(|it| grid.approaches(it)).any(|it| it == here),
        };
        Status::from_success(is_near_enough && self.within < SQRT_2)
    }

    /// Returns the length of the route past its next tile, or `None` if it is blocked.
    fn route_length(&self, terrain: &Terrain) -> Option<f64> {
        let mut steps =
            self.route.windows(2).map(|step| terrain.grid().step_cost(step[1], step[0]));
        steps.try_fold(Cost::default(), |length, step| Some(length + step?)).map(Cost::tiles)
    }
}

impl MoveStep<'_> {
    /// Moves straight toward `waypoint`, paying each tile's cost. Returns whether it arrived.
    pub fn step_toward(&mut self, waypoint: Location) -> bool {
        let (start, whole) = (self.at, self.at.distance(waypoint));
        let cost = |tile: Tile| f64::from(self.terrain.grid().cost(tile));
        // The line leads to a neighboring tile at most, so it crosses up to two edges.
        let (from, to) = (tile_of(start), tile_of(waypoint));
        let crossing = |from: i32, to: i32, start: f64, end: f64| {
            if from == to { 1.0 } else { (f64::from(from + to) / 2.0 - start) / (end - start) }
        };
        let column = crossing(from.x, to.x, start.x, waypoint.x);
        let row = crossing(from.y, to.y, start.y, waypoint.y);
        let between = if column < row { Tile::new(to.x, from.y) } else { Tile::new(from.x, to.y) };
        let mut done = 0.0;
        for (until, tile) in [(column.min(row), from), (column.max(row), between), (1.0, to)] {
            let (price, stretch) = (whole * cost(tile), (until - done).max(0.0));
            if price * stretch > self.budget + DISTANCE_EPSILON {
                let step = (waypoint - start) * (done + self.budget / price);
                self.at = start + quantize_step(step, POSITION_QUANTUM);
                self.budget = 0.0;
                return false;
            }
            self.budget = (self.budget - price * stretch).max(0.0);
            done += stretch;
        }
        self.at = waypoint;
        true
    }
}

fn dash(movement: &mut MoveStep<'_>, direction: Location, left: &mut f64, speed: f64) -> Status {
    let Some(direction) = Location::new(direction.x, direction.y).normalized() else {
        return Status::Failed;
    };
    let mut reach = (speed * movement.seconds).min(*left);
    while reach > DISTANCE_EPSILON {
        let length = reach.min(DASH_STEP_TILES);
        let ahead = movement.at + direction * length;
        let (here, there) = (tile_of(movement.at), tile_of(ahead));
        if here != there && !movement.terrain.grid().steps_from(here).any(|tile| tile == there) {
            return Status::Succeeded;
        }
        movement.at = ahead;
        reach -= length;
        *left -= length;
    }
    if *left <= DISTANCE_EPSILON { Status::Succeeded } else { Status::Running }
}
