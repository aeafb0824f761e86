//! The sandbox as a host: bodies, attributes and movement.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use adjutant_core::model::{ActorName, Extent, Location, Map};
use adjutant_core::runtime::program::KindDef;
use adjutant_core::runtime::{
    ActionContext, ActionHandle, ActorId, AttributeIndex, ExitReason, Host, HostAction, KindIndex,
    MovePhase, OrderedMap, Pack, Stack, Status, WorldMap,
};
use adjutant_nav::{Area, Navigator, NavigatorHost, Terrain, Tile, center_of, tile_of};
use serde::Serialize;

use super::bodies::{Bodies, Body, Role};
use super::clearing::Clearing;

/// How many spawned actors keep their names after removal, so that records can still name them.
const MAX_REMOVED_NAMES: usize = 1024;

#[derive(Clone, Debug, Serialize)]
pub struct World {
    #[serde(serialize_with = "Navigator::serialize_state")]
    pub navigator: Navigator,
    pub(super) bodies: Bodies,
    names: OrderedMap<ActorId, ActorName>,
    /// Actors that were created in play and are gone, oldest first.
    removed_actors: VecDeque<ActorId>,
    /// How many actors have been spawned under each name. Counting each name separately keeps names
    /// stable across an edit that spawns more or fewer of other kinds.
    spawned: BTreeMap<String, u64>,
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
            navigator: Navigator::from_map(map),
            bodies: Bodies::default(),
            names: OrderedMap::default(),
            removed_actors: VecDeque::new(),
            spawned: BTreeMap::new(),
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

    /// Turns an actor, if a direction is given.
    pub(super) fn set_facing(&mut self, actor: ActorId, facing: Option<Location>) {
        if let Some(body) = self.bodies.get_mut(actor) {
            body.facing = facing.or(body.facing);
        }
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
        area.clip_to(self.navigator.grid()).into_iter().flat_map(|area| self.bodies.in_area(area))
    }

    pub fn terrain(&self) -> &Terrain {
        self.navigator.terrain()
    }

    pub fn tile(&self, actor: ActorId) -> Option<Tile> {
        self.position(actor).map(tile_of)
    }

    /// Returns the tiles that an actor stands on.
    pub fn area(&self, actor: ActorId) -> Option<Area> {
        let footprint = self.pack.footprint(self.bodies.get(actor)?.kind);
        Some(Area::under(Extent { at: self.position(actor)?, footprint }))
    }

    pub(super) fn kind_def(&self, actor: ActorId) -> Option<&KindDef> {
        self.pack.kinds.get(self.bodies.get(actor)?.kind?)
    }

    pub(super) fn is_unit(&self, actor: ActorId) -> bool {
        self.kind_def(actor).is_some_and(|def| def.default_command.is_some())
    }

    pub(super) fn has_room(&self, def: &KindDef, tile: Tile) -> bool {
        let area = Area::under(Extent { at: center_of(tile), footprint: def.footprint });
        area.tiles().all(|it| self.navigator.grid().is_open(it) && self.is_free_for(def, it))
    }

    /// Items fit anywhere. Of the rest, only a non-blocking object may join a unit on its tile.
    fn is_free_for(&self, def: &KindDef, tile: Tile) -> bool {
        let is_solid = def.blocks || def.default_command.is_some();
        def.stack_limit.is_some() || self.has_no_objects(tile, !is_solid)
    }

    /// Returns the actors that stand on a tile, including those whose footprint covers it.
    pub(super) fn on_tile(&self, tile: Tile) -> impl Iterator<Item = (ActorId, &Body)> {
        let back = -(self.pack.longest_footprint() as i32);
        let near = self.bodies.in_area(Area::from_corners(tile.offset(back, back), tile));
        let covers =
            move |&id: &ActorId| back == 0 || self.area(id).is_some_and(|it| it.contains(tile));
        near.filter(covers).filter_map(|id| Some((id, self.bodies.get(id)?)))
    }

    /// Returns whether a tile holds nothing but items, cleared objects and, if allowed, units.
    pub(super) fn has_no_objects(&self, tile: Tile, allows_units: bool) -> bool {
        self.on_tile(tile).all(|(id, body)| {
            body.stack.is_some() || body.role == Role::Cleared || (allows_units && self.is_unit(id))
        })
    }

    /// Updates a body's stack and blocking to match its kind.
    pub(super) fn apply_kind(&mut self, actor: ActorId) {
        let Some(kind) = self.bodies.get(actor).and_then(|body| body.kind) else { return };
        let is_item = self.pack.kinds[kind].stack_limit.is_some();
        let stack = is_item.then(|| self.stack(actor).unwrap_or(Stack::new(1, None)));
        self.bodies.set_stack(actor, stack);
        if let Some(at) = self.position(actor) {
            self.navigator.place(&self.pack, actor, kind, at);
        }
    }

    /// Runs one tick of a clearing, if the action is one.
    fn poll_clearing(&mut self, cx: &mut ActionContext<'_>) -> Option<Status> {
        let mut clearing = *self.clearings.get(&cx.handle())?;
        let status = self.update_clearing(&mut clearing, cx);
        self.clearings.insert(cx.handle(), clearing);
        Some(status.unwrap_or(Status::Failed))
    }
}

impl NavigatorHost for World {
    fn navigator_mut(&mut self) -> &mut Navigator {
        &mut self.navigator
    }

    fn move_actor(&mut self, actor: ActorId, to: Location, facing: Option<Location>) {
        self.bodies.set_position(actor, Some(to));
        self.set_facing(actor, facing);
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
        let status = match action {
            HostAction::Face { direction } => self.bodies.get_mut(cx.unit()).map(|body| {
                body.facing = Some(direction);
                Status::Succeeded
            }),
            HostAction::Clear { object, will_block } => {
                self.clearings.insert(cx.handle(), Clearing::new(object, will_block, cx));
                self.poll_clearing(cx)
            }
            _ => self.start_move(action, cx),
        };
        status.unwrap_or(Status::Failed)
    }

    fn poll_action(&mut self, cx: &mut ActionContext<'_>) -> Status {
        self.poll_clearing(cx).or_else(|| self.poll_move(cx)).unwrap_or(Status::Failed)
    }

    fn move_bodies(&mut self, phase: &MovePhase<'_>) {
        self.step_bodies(phase);
    }

    fn stop_action(&mut self, cx: &mut ActionContext<'_>, reason: ExitReason) {
        self.stop_move(cx);
        let clearing = self.clearings.remove(&cx.handle());
        if let Some(clearing) = clearing.filter(|_| reason == ExitReason::Failed) {
            self.undo_clearing(clearing);
        }
    }

    fn find_actors(&self, center: Location, radius: f64, found: &mut Vec<ActorId>) -> bool {
        self.bodies.find_in_radius(center, radius, found)
    }

    fn contains(&self, location: Location) -> bool {
        self.navigator.contains(location)
    }

    fn is_line_clear(&self, from: Location, to: Location) -> bool {
        self.navigator.is_line_clear(from, to)
    }

    fn facing(&self, actor: ActorId) -> Option<Location> {
        Some(self.bodies.get(actor)?.facing.unwrap_or(Location::new(1.0, 0.0)))
    }

    fn map(&self) -> Option<&dyn WorldMap> {
        Some(&self.navigator)
    }

    fn has_path(&self, worker: ActorId, item: ActorId) -> bool {
        self.navigator.has_path(self, worker, item)
    }

    fn formation_place(&self, wanted: Location, center: Location, taken: &[Location]) -> Location {
        self.navigator.formation_place(wanted, center, taken)
    }

    fn spawn(&mut self, pack: &Pack, kind: KindIndex, at: Location) -> Option<ActorId> {
        let def = &pack.kinds[kind];
        let room =
            || self.navigator.room_near(at, def.footprint, |tile| self.is_free_for(def, tile));
        // Items can lie where nobody can stand, and must not be lost for lack of room.
        let at = match def.stack_limit {
            _ if def.is_bodiless => None,
            Some(_) if self.navigator.grid().is_open(tile_of(at)) => Some(center_of(tile_of(at))),
            Some(_) => Some(room().or(self.contains(at).then_some(at))?),
            None => Some(room()?),
        };
        let id = self.allocate_id();
        let count = self.spawned.entry(def.name.to_string()).or_default();
        *count = count.saturating_add(1);
        let name = ActorName(format!("{} #{count}", def.name));
        self.add(id, name, Some(kind), at);
        Some(id)
    }

    fn vacate(&mut self, site: Extent) {
        let can_step = |&it: &ActorId| self.kind_def(it).is_some_and(KindDef::is_walker);
        self.step_off(site, &Vec::from_iter(self.actors_in(Area::under(site)).filter(can_step)));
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
        self.navigator.remove(actor);
        self.bodies.remove(actor);
        self.removed_actors.extend((!self.is_from_scenario(actor)).then_some(actor));
    }
}
