//! The sandbox as a host: bodies, attributes and movement.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::motion::{Motion, Stride, Walk};
use super::terrain::{Terrain, center_of, tile_of};
use crate::colony::ColonyHost;
use crate::grid::Tile;
use crate::model::{ActorName, Location, Map};
use crate::runtime::{
    ActionContext, ActionHandle, ActorId, AttributeIndex, ExitReason, Goal, Host, HostAction,
    KindIndex, OrderedMap, Pack, Status,
};

/// The attribute that gives a body's pace, in tiles a second.
const SPEED: &str = "speed";
/// The pace in a project that has no such attribute.
const USUAL_SPEED: f64 = 4.0;
/// How many spots a wanderer draws before it stays where it is.
const WANDER_TRIES: usize = 8;
/// How many tiles are searched for room, for each actor that needs some.
const ROOM_PER_ACTOR: usize = 16;

#[derive(Clone, Debug, Serialize)]
pub struct World {
    #[serde(skip)]
    pub terrain: Terrain,
    bodies: OrderedMap<ActorId, Body>,
    /// Kept after an actor is gone, since records may still name it.
    names: OrderedMap<ActorId, ActorName>,
    motions: BTreeMap<ActionHandle, (ActorId, Motion)>,
    next_id: u64,
    #[serde(skip)]
    speed: Option<AttributeIndex>,
}

#[derive(Clone, Debug, Default, Serialize)]
struct Body {
    /// A bodiless actor has attributes and no place.
    at: Option<Location>,
    facing: Option<Location>,
    blocks: bool,
    attributes: Vec<(AttributeIndex, f64)>,
}

impl World {
    pub fn new(map: Arc<Map>) -> Self {
        Self {
            terrain: Terrain::new(map),
            bodies: OrderedMap::default(),
            names: OrderedMap::default(),
            motions: BTreeMap::new(),
            next_id: 0,
            speed: None,
        }
    }

    pub fn bind(&mut self, pack: &Pack) {
        self.speed = pack.attribute(SPEED);
    }

    pub fn add(&mut self, id: ActorId, name: ActorName, at: Option<Location>, blocks: bool) {
        if let Some(at) = at.filter(|_| blocks) {
            self.terrain.set_blocked(tile_of(at), true);
        }
        self.bodies.insert(id, Body { at, blocks, ..Body::default() });
        self.names.insert(id, name);
        self.next_id = self.next_id.max(id.0 + 1);
    }

    pub fn name(&self, actor: ActorId) -> &str {
        self.names.get(&actor).map_or("?", |name| name)
    }

    pub fn facing(&self, actor: ActorId) -> Option<Location> {
        self.bodies.get(&actor)?.facing
    }

    /// The tiles that an actor is about to walk.
    pub fn route(&self, actor: ActorId) -> impl Iterator<Item = Tile> {
        let own = self.motions.values().find(|(walker, _)| *walker == actor);
        own.into_iter().flat_map(|(_, motion)| motion.route())
    }

    fn tile(&self, actor: ActorId) -> Option<Tile> {
        self.position(actor).map(tile_of)
    }

    fn advance(&mut self, cx: &ActionContext<'_>, seconds: f64) -> Option<Status> {
        let unit = cx.unit();
        let speed = |speed| {
            self.attribute(unit, speed).unwrap_or_else(|| cx.default_attribute(unit, speed))
        };
        let pace = self.speed.map_or(USUAL_SPEED, speed).max(0.0) * seconds;
        let (_, motion) = self.motions.get_mut(&cx.handle())?;
        let goal = motion.goal().and_then(|goal| match goal {
            Goal::Actor(actor) => self.bodies.get(&actor)?.at,
            Goal::Location(at) => Some(at),
        });
        let body = self.bodies.get_mut(&unit)?;
        let from = body.at?;
        let mut stride = Stride { terrain: &self.terrain, at: from, goal, pace, seconds };
        let status = motion.advance(&mut stride);
        let to = stride.at;
        body.at = Some(to);
        body.facing = (to - from).normalized().or(body.facing);
        if body.blocks && tile_of(from) != tile_of(to) {
            self.terrain.set_blocked(tile_of(from), false);
            self.terrain.set_blocked(tile_of(to), true);
        }
        Some(status)
    }

    fn wander(&self, around: Location, radius: f64, cx: &mut ActionContext<'_>) -> Option<Motion> {
        let here = self.tile(cx.unit())?;
        let mut offset = || (cx.random() * 2.0 - 1.0) * radius;
        let mut spots =
            std::iter::repeat_with(|| tile_of(around + Location::new(offset(), offset())))
                .take(WANDER_TRIES);
        let spot = spots.find(|&spot| {
            center_of(spot).distance(around) <= radius && self.terrain.connects(here, spot)
        });
        Some(Motion::Walk(Walk::new(Goal::Location(center_of(spot.unwrap_or(here))), 0.0)))
    }
}

impl Host for World {
    fn position(&self, actor: ActorId) -> Option<Location> {
        self.bodies.get(&actor)?.at
    }

    fn attribute(&self, actor: ActorId, attribute: AttributeIndex) -> Option<f64> {
        let attributes = &self.bodies.get(&actor)?.attributes;
        attributes.iter().find(|(held, _)| *held == attribute).map(|&(_, value)| value)
    }

    fn set_attribute(&mut self, actor: ActorId, attribute: AttributeIndex, value: f64) {
        let Some(body) = self.bodies.get_mut(&actor) else { return };
        match body.attributes.iter_mut().find(|(held, _)| *held == attribute) {
            Some((_, held)) => *held = value,
            None => body.attributes.push((attribute, value)),
        }
    }

    fn start_action(&mut self, action: HostAction<'_>, cx: &mut ActionContext<'_>) -> Status {
        let motion = match action {
            HostAction::MoveTo { goal, within } => Some(Motion::Walk(Walk::new(goal, within))),
            HostAction::Follow { actor, within } => {
                Some(Motion::Follow(Walk::new(Goal::Actor(actor), within)))
            }
            HostAction::Flee { from, distance } => {
                Some(Motion::Flee { from, distance, next: None })
            }
            HostAction::Dash { direction, distance, speed } => {
                Some(Motion::Dash { direction, left: distance, speed })
            }
            HostAction::Wander { around, radius } => self.wander(around, radius, cx),
            HostAction::Face(direction) => {
                let body = self.bodies.get_mut(&cx.unit());
                return Status::from_success(
                    body.map(|body| body.facing = Some(direction)).is_some(),
                );
            }
            HostAction::UseAbility { .. }
            | HostAction::Declared { .. }
            | HostAction::Work { .. } => None,
        };
        self.motions.extend(motion.map(|motion| (cx.handle(), (cx.unit(), motion))));
        self.advance(cx, 0.0).unwrap_or(Status::Failed)
    }

    fn poll_action(&mut self, cx: &mut ActionContext<'_>) -> Status {
        self.advance(cx, 1.0 / f64::from(cx.pack().ticks_per_second())).unwrap_or(Status::Failed)
    }

    fn stop_action(&mut self, cx: &mut ActionContext<'_>, _: ExitReason) {
        self.motions.remove(&cx.handle());
    }

    fn contains(&self, location: Location) -> bool {
        self.terrain.grid().contains(tile_of(location))
    }

    fn formation_place(&self, wanted: Location, center: Location, taken: &[Location]) -> Location {
        let is_free = |tile: Tile| taken.iter().all(|&at| tile_of(at) != tile);
        let reach = (2.0 * wanted.distance(center) + 3.0) as usize;
        let searched = (reach * reach).min((taken.len() + 1) * ROOM_PER_ACTOR * 4);
        self.terrain.free_tile(tile_of(center), wanted, searched, is_free).map_or(center, center_of)
    }

    fn spawn(&mut self, pack: &Pack, kind: KindIndex, at: Location) -> Option<ActorId> {
        let def = &pack.kinds[kind];
        let room = || {
            let is_free =
                |tile: Tile| self.bodies.values().all(|body| body.at.map(tile_of) != Some(tile));
            self.terrain.free_tile(tile_of(at), at, ROOM_PER_ACTOR * 8, is_free).map(center_of)
        };
        let at = if def.is_bodiless { None } else { Some(room()?) };
        let id = ActorId(self.next_id);
        self.add(id, ActorName(format!("{} #{}", def.name, id.0)), at, def.blocks);
        Some(id)
    }

    fn removed(&mut self, actor: ActorId) {
        if let Some(Body { at: Some(at), blocks: true, .. }) = self.bodies.shift_remove(&actor) {
            self.terrain.set_blocked(tile_of(at), false);
        }
    }
}

impl ColonyHost for World {
    fn measure(&self, worker: ActorId, objects: &[ActorId], distances: &mut Vec<Option<f64>>) {
        if let Some(from) = self.tile(worker) {
            self.terrain.distances(
                from,
                objects.iter().map(|&object| self.tile(object)),
                distances,
            );
        }
    }

    fn can_reach(&self, worker: ActorId, object: ActorId) -> bool {
        self.tile(worker).zip(self.tile(object)).is_some_and(|(from, to)| {
            self.terrain.grid().approaches(to).any(|near| self.terrain.connects(from, near))
        })
    }
}
