//! The sandbox as a host: bodies, attributes and movement.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use adjutant_core::model::{ActorName, Location, Map};
use adjutant_core::runtime::program::KindDef;
use adjutant_core::runtime::{
    ActionContext, ActionHandle, ActorId, AttributeIndex, ExitReason, Goal, Host, HostAction,
    KindIndex, OrderedMap, Pack, Stack, Status,
};
use adjutant_nav::{Area, Tile};
use serde::Serialize;

use super::bodies::{Bodies, Role};
use super::clearing::Clearing;
use super::flee::FleeState;
use super::motion::{Motion, MoveStep, Walk};
use super::terrain::{Terrain, center_of, tile_of};

/// How many random spots a wandering unit tries before it stays where it is.
const WANDER_TRIES: usize = 8;
/// How many tiles are searched for room, for each actor that needs some.
const SEARCH_TILES_PER_ACTOR: usize = 16;

/// How many spawned actors keep their names after removal, so that records can still name them.
const MAX_REMOVED_NAMES: usize = 1024;

#[derive(Clone, Debug, Serialize)]
pub struct World {
    pub terrain: Terrain,
    pub(super) bodies: Bodies,
    names: OrderedMap<ActorId, ActorName>,
    /// Actors that were created in play and are gone, oldest first.
    removed_actors: VecDeque<ActorId>,
    /// How many actors have been spawned under each name. Counting each name separately keeps names
    /// stable across an edit that spawns more or fewer of other kinds.
    spawned: BTreeMap<String, u64>,
    motions: BTreeMap<ActionHandle, Motion>,
    clearings: BTreeMap<ActionHandle, Clearing>,
    /// Ids below this one are the scenario's own.
    first_spawned: ActorId,
    next_id: ActorId,
    #[serde(skip)]
    pack: Arc<Pack>,
}

impl World {
    pub fn new(pack: Arc<Pack>, map: Arc<Map>, first_spawned: ActorId) -> Self {
        Self {
            terrain: Terrain::new(map),
            bodies: Bodies::default(),
            names: OrderedMap::default(),
            removed_actors: VecDeque::new(),
            spawned: BTreeMap::new(),
            motions: BTreeMap::new(),
            clearings: BTreeMap::new(),
            first_spawned,
            next_id: first_spawned,
            pack,
        }
    }

    /// Switches to an edited pack, and updates which actors block and which are items.
    pub fn set_pack(&mut self, pack: Arc<Pack>) {
        self.pack = pack;
        for id in self.bodies.ids().collect::<Vec<_>>() {
            self.apply_kind(id);
        }
    }

    pub fn add(
        &mut self,
        id: ActorId,
        name: ActorName,
        kind: Option<KindIndex>,
        at: Option<Location>,
    ) {
        self.bodies.insert(id, kind, at);
        self.names.insert(id, name);
        self.apply_kind(id);
    }

    pub fn allocate_id(&mut self) -> ActorId {
        let next = ActorId(self.next_id.0 + 1);
        std::mem::replace(&mut self.next_id, next)
    }

    /// Call it between ticks, when no record is still to be read.
    pub fn forget_old_names(&mut self) {
        for id in
            self.removed_actors.drain(..self.removed_actors.len().saturating_sub(MAX_REMOVED_NAMES))
        {
            self.names.swap_remove(&id);
        }
    }

    pub fn name(&self, actor: ActorId) -> &str {
        self.names.get(&actor).map_or("?", |name| name)
    }

    /// Returns whether the scenario placed an actor. Others are named by kind and number.
    pub fn is_from_scenario(&self, actor: ActorId) -> bool {
        actor < self.first_spawned
    }

    pub fn is_tile_proxy(&self, actor: ActorId) -> bool {
        self.bodies.get(actor).is_some_and(|body| body.role == Role::TileProxy)
    }

    /// Returns the actors that stand in an area, without the items that they hold.
    pub fn actors_in(&self, area: Area) -> impl Iterator<Item = ActorId> {
        area.clip_to(self.terrain.grid()).into_iter().flat_map(|area| self.bodies.in_area(area))
    }

    /// Returns the tiles that an actor is about to walk.
    pub fn route(&self, actor: ActorId) -> impl Iterator<Item = Tile> {
        self.motion_of(actor).into_iter().flat_map(Motion::route)
    }

    pub fn tile(&self, actor: ActorId) -> Option<Tile> {
        self.position(actor).map(tile_of)
    }

    pub(super) fn motion_of(&self, actor: ActorId) -> Option<&Motion> {
        self.motions.get(&self.bodies.get(actor)?.motion?)
    }

    pub(super) fn kind_def(&self, actor: ActorId) -> Option<&KindDef> {
        self.pack.kinds.get(self.bodies.get(actor)?.kind?)
    }

    pub(super) fn is_unit(&self, actor: ActorId) -> bool {
        self.kind_def(actor).is_some_and(|def| def.default_command.is_some())
    }

    /// Items fit anywhere. Of the rest, only a non-blocking object may join a unit on its tile.
    pub(super) fn has_room(&self, def: &KindDef, tile: Tile) -> bool {
        let is_solid = def.blocks || def.default_command.is_some();
        def.stack_limit.is_some() || self.has_no_objects(tile, !is_solid)
    }

    /// Returns whether a tile holds nothing but items, cleared objects and, if allowed, units.
    pub(super) fn has_no_objects(&self, tile: Tile, allows_units: bool) -> bool {
        self.bodies.on_tile(tile).all(|(id, body)| {
            body.stack.is_some() || body.role == Role::Cleared || (allows_units && self.is_unit(id))
        })
    }

    pub(super) fn set_blocks(&mut self, actor: ActorId, blocks: bool) {
        if let Some(tile) = self.tile(actor)
            && let Some(body) = self.bodies.get_mut(actor)
            && std::mem::replace(&mut body.blocks, blocks) != blocks
        {
            self.terrain.set_blocked(tile, blocks);
        }
    }

    pub(super) fn move_to(&mut self, actor: ActorId, to: Location) {
        let has_left = self.tile(actor) != Some(tile_of(to));
        let blocks = has_left && self.bodies.get(actor).is_some_and(|body| body.blocks);
        if blocks {
            self.set_blocks(actor, false);
        }
        self.bodies.set_position(actor, Some(to));
        if blocks {
            self.set_blocks(actor, true);
        }
    }

    pub(super) fn start_motion(&mut self, cx: &ActionContext<'_>, motion: Motion) {
        if let Some(body) = self.bodies.get_mut(cx.unit()) {
            body.motion = Some(cx.handle());
            self.motions.insert(cx.handle(), motion);
        }
    }

    /// Updates a body's stack and blocking to match its kind.
    fn apply_kind(&mut self, actor: ActorId) {
        let Some(def) = self.kind_def(actor) else { return };
        let (blocks, is_item) = (def.blocks, def.stack_limit.is_some());
        let stack = is_item.then(|| self.stack(actor).unwrap_or(Stack::new(1, None)));
        self.bodies.set_stack(actor, stack);
        self.set_blocks(actor, blocks);
    }

    /// Runs one tick of an action. With zero seconds, it only checks whether there is work to do.
    fn update_action(&mut self, cx: &mut ActionContext<'_>, seconds: f64) -> Option<Status> {
        let Some(mut clearing) = self.clearings.get(&cx.handle()).copied() else {
            return self.advance_motion(cx, seconds);
        };
        if self.advance_motion(cx, seconds) == Some(Status::Running) {
            return Some(Status::Running);
        }
        self.motions.remove(&cx.handle());
        let status = self.update_clearing(&mut clearing, cx);
        self.clearings.insert(cx.handle(), clearing);
        status
    }

    fn advance_motion(&mut self, cx: &mut ActionContext<'_>, seconds: f64) -> Option<Status> {
        let (unit, budget) = (cx.unit(), cx.speed(self) * seconds);
        let goal = self.motions.get(&cx.handle())?.goal().and_then(|goal| cx.locate(self, goal));
        let motion = self.motions.get_mut(&cx.handle())?;
        let from = self.bodies.position(unit)?;
        let mut step = MoveStep { terrain: &self.terrain, at: from, goal, budget, seconds };
        let (status, to) = (motion.advance(&mut step), step.at);
        self.move_to(unit, to);
        cx.report_move(from, to);
        let body = self.bodies.get_mut(unit)?;
        body.facing = (to - from).normalized().or(body.facing);
        Some(status)
    }

    fn wander(&self, around: Location, radius: f64, cx: &mut ActionContext<'_>) -> Option<Motion> {
        let here = self.tile(cx.unit())?;
        let mut offset = || (cx.random() * 2.0 - 1.0) * radius;
        let spots = (0..WANDER_TRIES).map(|_| tile_of(around + Location::new(offset(), offset())));
        let mut near = spots.filter(|&spot| center_of(spot).distance(around) <= radius);
        let spot = near.find(|&spot| self.terrain.connects(here, spot));
        Some(Motion::Walk(Walk::new(Goal::Location(center_of(spot.unwrap_or(here))), 0.0)))
    }
}

impl Host for World {
    fn position(&self, actor: ActorId) -> Option<Location> {
        self.bodies.position(actor)
    }

    fn attribute(&self, actor: ActorId, attribute: AttributeIndex) -> Option<f64> {
        let attributes = &self.bodies.get(actor)?.attributes;
        attributes.iter().find(|(it, _)| *it == attribute).map(|&(_, value)| value)
    }

    fn set_attribute(&mut self, actor: ActorId, attribute: AttributeIndex, value: f64) {
        let Some(body) = self.bodies.get_mut(actor) else { return };
        match body.attributes.iter_mut().find(|(it, _)| *it == attribute) {
            Some((_, it)) => *it = value,
            None => body.attributes.push((attribute, value)),
        }
    }

    fn start_action(&mut self, action: HostAction<'_>, cx: &mut ActionContext<'_>) -> Status {
        use HostAction::*;
        let motion = match action {
            MoveTo { goal, within } => Some(Motion::Walk(Walk::new(goal, within))),
            Follow { actor, within } => Some(Motion::Follow(Walk::new(Goal::Actor(actor), within))),
            Flee { from, distance } => Some(Motion::Flee(FleeState::new(from, distance))),
            Dash { direction, distance: left, speed } => {
                Some(Motion::Dash { direction, left, speed })
            }
            Wander { around, radius } => self.wander(around, radius, cx),
            Face { direction } => {
                let Some(body) = self.bodies.get_mut(cx.unit()) else { return Status::Failed };
                body.facing = Some(direction);
                return Status::Succeeded;
            }
            Clear { object, will_block } => {
                self.clearings.insert(cx.handle(), Clearing::new(object, will_block, cx));
                None
            }
            UseAbility { .. } | Declared { .. } | Work { .. } => None,
        };
        if let Some(motion) = motion {
            self.start_motion(cx, motion);
        }
        self.update_action(cx, 0.0).unwrap_or(Status::Failed)
    }

    fn poll_action(&mut self, cx: &mut ActionContext<'_>) -> Status {
        self.update_action(cx, 1.0 / f64::from(cx.pack().ticks_per_second()))
            .unwrap_or(Status::Failed)
    }

    fn stop_action(&mut self, cx: &mut ActionContext<'_>, reason: ExitReason) {
        self.motions.remove(&cx.handle());
        let clearing = self.clearings.remove(&cx.handle());
        if let Some(clearing) = clearing.filter(|_| reason == ExitReason::Failed) {
            self.undo_clearing(clearing);
        }
    }

    fn find_actors(&self, center: Location, radius: f64, found: &mut Vec<ActorId>) -> bool {
        self.bodies.find_in_radius(center, radius, found)
    }

    fn contains(&self, location: Location) -> bool {
        self.terrain.grid().contains(tile_of(location))
    }

    fn is_line_clear(&self, from: Location, to: Location) -> bool {
        self.terrain.is_line_clear(from, to)
    }

    fn has_path(&self, worker: ActorId, item: ActorId) -> bool {
        self.tile(worker).zip(self.tile(item)).is_some_and(|(from, to)| {
            self.terrain.grid().approaches(to).any(|near| self.terrain.connects(from, near))
        })
    }

    fn formation_place(&self, wanted: Location, center: Location, taken: &[Location]) -> Location {
        let reach = (2.0 * wanted.distance(center) + 3.0) as usize;
        let searched = (reach * reach).min((taken.len() + 1) * SEARCH_TILES_PER_ACTOR * 4);
        let tile = self.terrain.formation_tile(tile_of(center), wanted, searched, taken);
        tile.map_or(center, center_of)
    }

    fn spawn(&mut self, pack: &Pack, kind: KindIndex, at: Location) -> Option<ActorId> {
        let def = &pack.kinds[kind];
        let room = || {
            let is_free = |tile: Tile| self.has_room(def, tile);
            self.terrain.nearest_free_tile(tile_of(at), at, SEARCH_TILES_PER_ACTOR * 8, is_free)
        };
        // Items can lie where nobody can stand, and must not be lost for lack of room.
        let at = match def.stack_limit {
            _ if def.is_bodiless => None,
            Some(_) if self.terrain.grid().is_open(tile_of(at)) => Some(center_of(tile_of(at))),
            Some(_) => Some(room().map(center_of).or(self.contains(at).then_some(at))?),
            None => Some(center_of(room()?)),
        };
        let id = self.allocate_id();
        let count = self.spawned.entry(def.name.to_string()).or_default();
        *count = count.saturating_add(1);
        let name = ActorName(format!("{} #{count}", def.name));
        self.add(id, name, Some(kind), at);
        Some(id)
    }

    fn stack(&self, actor: ActorId) -> Option<Stack> {
        self.bodies.get(actor)?.stack
    }

    fn set_stack(&mut self, actor: ActorId, stack: Stack) {
        self.bodies.set_stack(actor, Some(stack));
    }

    fn contents(&self, holder: ActorId) -> &[ActorId] {
        self.bodies.contents(holder)
    }

    fn removed(&mut self, actor: ActorId) {
        self.set_blocks(actor, false);
        self.bodies.remove(actor);
        self.removed_actors.extend((!self.is_from_scenario(actor)).then_some(actor));
    }
}
