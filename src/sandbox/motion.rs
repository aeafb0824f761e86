//! How bodies move: along routes, away from a threat, or in a straight rush.

use serde::{Deserialize, Serialize};

use super::terrain::{Terrain, center_of, tile_of};
use crate::grid::{Cost, Tile};
use crate::model::Location;
use crate::runtime::pace::SLACK;
use crate::runtime::{Goal, Status};

/// Short enough that a dash cannot cross a wall in one stride.
const DASH_STRIDE: f64 = 0.25;

/// A movement in progress.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Motion {
    Walk(Walk),
    Follow(Walk),
    Flee { from: Goal, distance: f64, next: Option<Tile> },
    Dash { direction: Location, left: f64, speed: f64 },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Walk {
    goal: Goal,
    within: f64,
    /// The tile that the goal was on when the route was found.
    aimed_at: Option<Tile>,
    /// Last first.
    route: Vec<Tile>,
    /// The length of the route past its next tile.
    onward: f64,
    /// The terrain's count of closures when the route was last known to be whole.
    checked_at: u64,
}

/// What one tick of a motion works with.
pub struct Stride<'a> {
    pub terrain: &'a Terrain,
    pub at: Location,
    /// Where the motion's goal is now.
    pub goal: Option<Location>,
    /// How far the body can walk in this tick.
    pub pace: f64,
    pub seconds: f64,
}

impl Motion {
    pub fn goal(&self) -> Option<Goal> {
        match self {
            Self::Walk(walk) | Self::Follow(walk) => Some(walk.goal),
            Self::Flee { from, .. } => Some(*from),
            Self::Dash { .. } => None,
        }
    }

    /// The tiles still to be walked, next first.
    pub fn route(&self) -> impl Iterator<Item = Tile> {
        let route = match self {
            Self::Walk(walk) | Self::Follow(walk) => walk.route.as_slice(),
            _ => &[],
        };
        route.iter().rev().copied()
    }

    /// How far a body at `at` still has to walk, if it is on its way to somewhere.
    pub fn route_left(&self, terrain: &Terrain, at: Location) -> Option<f64> {
        let (Self::Walk(walk) | Self::Follow(walk)) = self else { return None };
        let next = walk.route.last()?;
        Some(at.distance(center_of(*next)) * f64::from(terrain.grid().cost(*next)) + walk.onward)
    }

    /// Moves `stride.at`. With no time in the stride, it only tells whether there is anything to do.
    pub fn advance(&mut self, stride: &mut Stride<'_>) -> Status {
        match self {
            Self::Walk(walk) => walk.advance(stride),
            Self::Follow(walk) => match walk.advance(stride) {
                Status::Succeeded => Status::Running,
                status => status,
            },
            Self::Flee { distance, next, .. } => flee(stride, *distance, next),
            Self::Dash { direction, left, speed } => dash(stride, *direction, left, *speed),
        }
    }
}

impl Walk {
    pub fn new(goal: Goal, within: f64) -> Self {
        Self { goal, within, aimed_at: None, route: Vec::new(), onward: 0.0, checked_at: 0 }
    }

    fn advance(&mut self, stride: &mut Stride<'_>) -> Status {
        let Some(goal) = stride.goal else { return Status::Failed };
        let (terrain, target) = (stride.terrain, tile_of(goal));
        while !terrain.has_arrived(stride.at, goal, self.within) {
            let here = tile_of(stride.at);
            // Another action may have moved the body, or something may now block the way.
            let is_on_route = self.route.last().is_some_and(|&next| {
                next == here || terrain.grid().step_cost(here, next).is_some()
            });
            let is_whole =
                || self.checked_at == terrain.closures() || self.length(terrain).is_some();
            if self.aimed_at != Some(target) || !is_on_route || !is_whole() {
                if !terrain.find_route(here, goal, self.within, &mut self.route) {
                    return Status::Failed;
                }
                (self.aimed_at, self.onward) = (Some(target), self.length(terrain).unwrap_or(0.0));
            }
            self.checked_at = terrain.closures();
            let waypoint = self
                .route
                .last()
                .filter(|&&next| next != target)
                .map_or(goal, |&next| center_of(next));
            if !stride.step_toward(waypoint) {
                let has_arrived = terrain.has_arrived(stride.at, goal, self.within);
                return if has_arrived { Status::Succeeded } else { Status::Running };
            }
            let step = self.route.pop().zip(self.route.last());
            let cost = step.and_then(|(from, &to)| terrain.grid().step_cost(from, to));
            self.onward = (self.onward - cost.map_or(0.0, Cost::tiles)).max(0.0);
        }
        self.route.clear();
        Status::Succeeded
    }

    /// The length of the route past its next tile, unless something blocks it.
    fn length(&self, terrain: &Terrain) -> Option<f64> {
        let mut steps =
            self.route.windows(2).map(|step| terrain.grid().step_cost(step[1], step[0]));
        steps.try_fold(Cost::default(), |length, step| Some(length + step?)).map(Cost::tiles)
    }
}

impl Stride<'_> {
    /// Spends pace on a straight line, and says whether it reached `waypoint`.
    fn step_toward(&mut self, waypoint: Location) -> bool {
        let distance =
            self.at.distance(waypoint) * f64::from(self.terrain.grid().cost(tile_of(self.at)));
        let reaches = distance <= self.pace + SLACK;
        self.at = if reaches {
            waypoint
        } else {
            self.at + (waypoint - self.at) * (self.pace / distance)
        };
        self.pace = (self.pace - distance).max(0.0);
        reaches
    }
}

/// Each step is to the neighbor furthest from the threat, so a unit slides along a wall.
fn flee(stride: &mut Stride<'_>, distance: f64, next: &mut Option<Tile>) -> Status {
    let Some(threat) = stride.goal else { return Status::Succeeded };
    let gap = |tile: &Tile| center_of(*tile).distance(threat);
    while stride.at.distance(threat) < distance {
        let here = tile_of(stride.at);
        let furthest =
            || stride.terrain.grid().steps_from(here).max_by(|a, b| gap(a).total_cmp(&gap(b)));
        let Some(tile) = next.or_else(|| furthest().filter(|tile| gap(tile) > gap(&here))) else {
            return Status::Failed;
        };
        *next = Some(tile);
        if !stride.step_toward(center_of(tile)) {
            return Status::Running;
        }
        *next = None;
    }
    Status::Succeeded
}

fn dash(stride: &mut Stride<'_>, direction: Location, left: &mut f64, speed: f64) -> Status {
    let Some(direction) = Location::new(direction.x, direction.y).normalized() else {
        return Status::Failed;
    };
    let mut reach = (speed * stride.seconds).min(*left);
    while reach > SLACK {
        let length = reach.min(DASH_STRIDE);
        let ahead = stride.at + direction * length;
        let (here, there) = (tile_of(stride.at), tile_of(ahead));
        if here != there && !stride.terrain.grid().steps_from(here).any(|tile| tile == there) {
            return Status::Succeeded;
        }
        stride.at = ahead;
        (reach, *left) = (reach - length, *left - length);
    }
    if *left <= SLACK { Status::Succeeded } else { Status::Running }
}
