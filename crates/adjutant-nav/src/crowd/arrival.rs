//! When a move counts as done: in range, touching, or at the crowd around the goal.

use adjutant_core::model::Extent;
use adjutant_core::runtime::ActorMap;
pub use adjutant_core::runtime::movement::TOUCHING;
use adjutant_core::runtime::movement::TOUCHING_WALL;
use adjutant_core::{ActorId, Goal};
use rustc_hash::FxHashMap;

use super::agent::{Agent, Aim};
use super::walls::Walls;
use crate::Area;
use crate::vec2::Vec2;

/// A crowd of `n` bodies of radius `r` may spread this many times `r√n` from its goal. Packed
/// loosely, it needs about 1.25.
const CROWD_SPREAD: f64 = 1.5;

/// The places at which a body has arrived.
#[derive(Clone, Copy)]
pub struct Arrival<'a> {
    walls: Walls<'a>,
    target: Extent,
    /// The distance from the target's nearest tile that counts.
    pub range: f64,
    /// Whether the target is an actor whose tiles are blocked, so that touching those counts.
    is_building: bool,
    pub is_flight: bool,
}

impl<'a> Arrival<'a> {
    pub fn new(walls: Walls<'a>, aim: Aim, target: Extent, agents: &ActorMap<Agent>) -> Self {
        let body = aim.actor().and_then(|actor| agents.get(&actor));
        let touching = body.map_or(0.0, |it| TOUCHING * (it.radius + walls.radius));
        let range = match aim {
            Aim::Reach { within, .. } | Aim::Follow { within, .. } => within.max(touching),
            Aim::Flee { distance, .. } => distance,
            Aim::Dash { .. } => 0.0,
        };
        let is_building = aim.actor().is_some() && !walls.is_open(target.at.into());
        Self { walls, target, range, is_building, is_flight: matches!(aim, Aim::Flee { .. }) }
    }

    /// Returns the arrival at a circle, in place of this one.
    pub fn at_circle(self, center: Vec2, range: f64) -> Self {
        Self { target: Extent::point(center.into()), range, is_building: false, ..self }
    }

    /// Returns the center of the target's nearest tile.
    pub fn target_from(&self, at: Vec2) -> Vec2 {
        self.target.nearest_to(at.into()).into()
    }

    pub fn area(&self) -> Area {
        Area::under(self.target)
    }

    /// Returns about how far it is to the target's far side, around those who have arrived.
    pub fn half_circuit(&self) -> f64 {
        let [first, last] = self.area().corners().map(Vec2::from);
        let Vec2(width, height) = last - first + Vec2(1.0, 1.0);
        width + height + std::f64::consts::PI * (self.range + 2.0 * self.walls.radius)
    }

    /// Returns the straight way from a place to the nearest one that is in range.
    pub fn gap(&self, at: Vec2) -> Vec2 {
        let beyond = |to: Vec2, range: f64| (to - at).unit() * (at.distance(to) - range).max(0.0);
        let target = self.target_from(at);
        if self.is_flight {
            return (at - target).unit() * (self.range - at.distance(target)).max(0.0);
        }
        let to_range = beyond(target, self.range);
        if !self.is_building {
            return to_range;
        }
        let [first, last] = self.area().corners().map(Vec2::from);
        let edge = at.clamp(first - Vec2(0.5, 0.5), last + Vec2(0.5, 0.5));
        let to_edge = beyond(edge, self.walls.clearance + TOUCHING_WALL);
        if to_edge.length_squared() < to_range.length_squared() { to_edge } else { to_range }
    }

    pub fn holds_at(&self, at: Vec2) -> bool {
        let target = self.target_from(at);
        if self.is_flight {
            return at.distance(target) >= self.range;
        }
        self.gap(at) == Vec2::ZERO && self.has_sight_from(at)
    }

    pub fn has_sight_from(&self, at: Vec2) -> bool {
        self.is_flight || self.walls.terrain.is_line_clear(at.into(), self.target_from(at).into())
    }
}

/// How much room the bodies that have gathered at each goal take.
#[derive(Debug, Default)]
pub struct Gatherings {
    /// The sum of the squares of their radii. It is whole, so that its order does not matter.
    sizes: FxHashMap<(Option<ActorId>, u64, u64), u64>,
}

impl Gatherings {
    const UNIT: f64 = 1.0 / 65_536.0;

    pub fn rebuild(&mut self, agents: &ActorMap<Agent>) {
        self.sizes.clear();
        self.sizes.reserve(agents.len());
        for agent in agents.values() {
            if let Some((goal, _)) = agent.gathered {
                *self.sizes.entry(key(goal)).or_default() +=
                    (agent.radius * agent.radius / Self::UNIT) as u64;
            }
        }
    }

    /// Returns how far from a goal its crowd may reach with one more body, if it has a crowd.
    pub fn reach(&self, goal: Goal, radius: f64) -> Option<f64> {
        let size = *self.sizes.get(&key(goal))? as f64 * Self::UNIT;
        // A leader is in the middle of its followers.
        let added = if matches!(goal, Goal::Actor(_)) { 2.0 } else { 1.0 };
        Some(CROWD_SPREAD * (size + added * radius * radius).sqrt())
    }
}

fn key(goal: Goal) -> (Option<ActorId>, u64, u64) {
    match goal {
        Goal::Actor(actor) => (Some(actor), 0, 0),
        // The low bits of whole coordinates are all zero, which would make their hashes collide.
        Goal::Location(at) => (None, at.x.to_bits().swap_bytes(), at.y.to_bits().swap_bytes()),
        _ => (None, 0, 0),
    }
}
