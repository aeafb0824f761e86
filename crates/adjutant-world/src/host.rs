//! The world as a host: bodies, attributes and movement.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use adjutant_core::model::{ActorName, Extent, Location};
use adjutant_core::runtime::program::KindDef;
use adjutant_core::runtime::{
    ActionContext, ActionHandle, ActorId, Arguments, AttributeIndex, ExitReason, Host, HostAction,
    KindIndex, MovePhase, Obedience, OrderedMap, Pack, Question, Relation, Stack, Status, TagIndex,
    WorldMap,
};
use adjutant_nav::{Area, Navigator, NavigatorHost, Terrain, Tile, center_of, tile_of};
use serde::Serialize;

use super::bodies::{Bodies, Body, Role};
use super::clearing::Clearing;
use super::delegation::{Delegation, Hooks};

/// How many spawned actors keep their names after removal, so that records can still name them.
const MAX_REMOVED_NAMES: usize = 1024;
const DEFAULT_FACING: Location = Location { x: 1.0, y: 0.0, z: 0.0 };

/// The host of a [`World`](crate::World). Read it through [`Host`].
#[derive(Clone, Debug, Serialize)]
pub struct WorldHost {
    #[serde(serialize_with = "Navigator::serialize_state")]
    pub(crate) navigator: Navigator,
    pub(crate) bodies: Bodies,
    pub(crate) names: OrderedMap<ActorId, ActorName>,
    /// Actors that were created in play and are gone, oldest first.
    pub(crate) removed_actors: VecDeque<ActorId>,
    /// How many actors have been spawned under each name. Counting each name separately keeps names
    /// stable across an edit that spawns more or fewer of other kinds.
    pub(crate) spawned: BTreeMap<String, u64>,
    pub(crate) clearings: BTreeMap<ActionHandle, Clearing>,
    /// Ids below this one were placed before play began.
    pub(crate) first_spawned: ActorId,
    pub(crate) next_id: ActorId,
    #[serde(skip_serializing_if = "Delegation::is_unused")]
    pub(crate) delegation: Delegation,
    #[serde(skip)]
    pub(crate) hooks: Option<Arc<dyn Hooks>>,
    #[serde(skip)]
    pub(crate) pack: Arc<Pack>,
}

impl WorldHost {
    /// Returns the navigator, which has the map as it is now, and each unit's route.
    pub fn navigator(&self) -> &Navigator {
        &self.navigator
    }

    /// Returns each actor that has a position of its own, with that and the direction that it looks in.
    pub fn poses(&self) -> impl Iterator<Item = (ActorId, Location, Location)> + '_ {
        let bodies = self.bodies.all().iter();
        bodies.filter_map(|(&id, body)| Some((id, body.at?, body.facing.unwrap_or(DEFAULT_FACING))))
    }

    /// Returns an actor's name, also for a while after it has been removed.
    pub fn name(&self, actor: ActorId) -> &str {
        self.names.get(&actor).map_or("?", |name| name)
    }
}

#[doc(hidden)]
impl WorldHost {
    pub(crate) fn new(pack: Arc<Pack>, navigator: Navigator) -> Self {
        Self {
            navigator,
            bodies: Bodies::default(),
            names: OrderedMap::default(),
            removed_actors: VecDeque::new(),
            spawned: BTreeMap::new(),
            clearings: BTreeMap::new(),
            first_spawned: ActorId(0),
            next_id: ActorId(0),
            delegation: Delegation::default(),
            hooks: None,
            pack,
        }
    }

    pub fn actor_count(&self) -> usize {
        self.bodies.len()
    }

    /// Returns the direction that an actor was last turned to, if it ever was.
    pub fn last_facing(&self, actor: ActorId) -> Option<Location> {
        self.bodies.get(actor)?.facing
    }

    pub(crate) fn next_name(&mut self, kind_name: &str) -> ActorName {
        let count = self.spawned.entry(kind_name.to_owned()).or_default();
        *count = count.saturating_add(1);
        ActorName(format!("{kind_name} #{count}"))
    }

    /// Returns whether the navigator measures paths.
    pub(crate) fn measures_on_tiles(&self) -> bool {
        !self.delegation.is_unbounded && !self.hooks.as_ref().is_some_and(|it| it.measures_paths())
    }

    /// Switches to an edited pack, and updates which actors block and which are items.
    pub fn set_pack(&mut self, pack: Arc<Pack>) {
        self.pack = pack;
        for id in self.bodies.ids().collect::<Vec<_>>() {
            self.apply_kind(id);
        }
    }

    pub(crate) fn add(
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

    pub(crate) fn allocate_id(&mut self) -> ActorId {
        let next = ActorId(self.next_id.0 + 1);
        std::mem::replace(&mut self.next_id, next)
    }

    /// Call it between ticks, when no record is still to be read.
    pub(crate) fn forget_old_names(&mut self) {
        for id in
            self.removed_actors.drain(..self.removed_actors.len().saturating_sub(MAX_REMOVED_NAMES))
        {
            self.names.swap_remove(&id);
        }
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
        self.extent(actor).map(Area::under)
    }

    pub(crate) fn extent(&self, actor: ActorId) -> Option<Extent> {
        let footprint = self.pack.footprint(self.bodies.get(actor)?.kind);
        Some(Extent { at: self.position(actor)?, footprint })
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

impl NavigatorHost for WorldHost {
    fn navigator_mut(&mut self) -> &mut Navigator {
        &mut self.navigator
    }

    fn move_actor(&mut self, actor: ActorId, to: Location, facing: Option<Location>) {
        self.bodies.set_position(actor, Some(to));
        self.set_facing(actor, facing);
    }
}

impl Host for WorldHost {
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
        if let Some(status) = self.delegation.start(action, cx) {
            return status;
        }
        let status = match action {
            HostAction::Face { direction, .. } => self.bodies.get_mut(cx.unit()).map(|body| {
                body.facing = Some(direction);
                Status::Succeeded
            }),
            HostAction::Clear { object, will_block, .. } => {
                self.clearings.insert(cx.handle(), Clearing::new(object, will_block, cx));
                self.poll_clearing(cx)
            }
            _ => self.start_move(action, cx),
        };
        status.unwrap_or(Status::Failed)
    }

    fn poll_action(&mut self, cx: &mut ActionContext<'_>) -> Status {
        let status = self.delegation.poll(cx).or_else(|| self.poll_clearing(cx));
        status.or_else(|| self.poll_move(cx)).unwrap_or(Status::Failed)
    }

    fn move_bodies(&mut self, phase: &MovePhase<'_>) {
        if !self.delegation.game_moves {
            self.step_bodies(phase);
        }
    }

    fn stop_action(&mut self, cx: &mut ActionContext<'_>, reason: ExitReason) {
        self.delegation.stop(cx, reason);
        self.stop_move(cx);
        let clearing = self.clearings.remove(&cx.handle());
        if let Some(clearing) = clearing.filter(|_| reason == ExitReason::Failed) {
            self.undo_clearing(clearing);
        }
    }

    fn find_actors(&self, center: Location, radius: f64, found: &mut Vec<ActorId>) -> bool {
        self.bodies.find_in_radius(center, radius, found)
    }

    fn prefetch(&self, actor: ActorId, may_move: bool) {
        self.bodies.prefetch(actor);
        if may_move {
            self.navigator.prefetch(actor);
        }
    }

    fn allows_search_index(&self) -> bool {
        !self.hooks.as_ref().is_some_and(|it| it.decides_relations())
    }

    fn contains(&self, location: Location) -> bool {
        self.delegation.is_unbounded || self.navigator.contains(location)
    }

    fn is_disabled(&self, actor: ActorId) -> bool {
        self.delegation.disabled.contains(&actor)
    }

    fn is_line_clear(&self, from: Location, to: Location) -> bool {
        let answer = self.hooks.as_ref().and_then(|it| it.is_line_clear(from, to));
        answer.unwrap_or_else(|| {
            self.delegation.is_unbounded || self.navigator.is_line_clear(from, to)
        })
    }

    fn facing(&self, actor: ActorId) -> Option<Location> {
        Some(self.bodies.get(actor)?.facing.unwrap_or(DEFAULT_FACING))
    }

    fn map(&self) -> Option<&dyn WorldMap> {
        (!self.delegation.is_unbounded).then_some(&self.navigator)
    }

    fn path_length(&self, from: Extent, to: Extent) -> Option<f64> {
        let own = || self.map().map_or(Some(from.distance(to)), |map| map.path_length(from, to));
        self.hooks.as_ref().and_then(|it| it.path_length(from, to)).unwrap_or_else(own)
    }

    fn relation(&self, unit: ActorId, target: ActorId) -> Option<Relation> {
        self.hooks.as_ref()?.relation(&self.pack, unit, target)
    }

    fn has_path(&self, worker: ActorId, item: ActorId) -> bool {
        !self.measures_on_tiles() || self.navigator.has_path(self, worker, item)
    }

    fn formation_place(&self, wanted: Location, center: Location, taken: &[Location]) -> Location {
        if self.delegation.is_unbounded {
            return wanted;
        }
        self.navigator.formation_place(wanted, center, taken)
    }

    fn spawn(&mut self, pack: &Pack, kind: KindIndex, at: Location) -> Option<ActorId> {
        let def = &pack.kinds[kind];
        let room =
            || self.navigator.room_near(at, def.footprint, |tile| self.is_free_for(def, tile));
        // Items can lie where nobody can stand, and must not be lost for lack of room.
        let at = match def.stack_limit {
            _ if def.is_bodiless => None,
            _ if self.delegation.is_unbounded => Some(at),
            Some(_) if self.navigator.grid().is_open(tile_of(at)) => Some(center_of(tile_of(at))),
            Some(_) => Some(room().or(self.contains(at).then_some(at))?),
            None => Some(room()?),
        };
        let (id, name) = (self.allocate_id(), self.next_name(def.name.as_str()));
        self.add(id, name, Some(kind), at);
        Some(id)
    }

    fn vacate(&mut self, site: Extent) {
        if self.delegation.game_moves {
            return;
        }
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
        self.delegation.forget(actor);
        self.removed_actors.extend((!self.is_from_scenario(actor)).then_some(actor));
    }

    fn implements(&self, id: &str) -> bool {
        self.delegation.actions.contains(id)
    }

    fn condition(&self, id: &str, unit: Option<ActorId>, arguments: Arguments<'_>) -> bool {
        let answer =
            self.hooks.as_ref().and_then(|it| it.condition(&self.pack, id, unit, arguments));
        answer.unwrap_or_else(|| self.delegation.condition(id, unit))
    }

    fn can_use(&self, unit: ActorId, ability: TagIndex) -> bool {
        self.hooks.as_ref().and_then(|it| it.can_use(&self.pack, unit, ability)).unwrap_or(true)
    }

    fn obeys(&self, question: &Question<'_>) -> Option<Obedience> {
        self.hooks.as_ref()?.obeys(question)
    }

    fn is_valid_target(&self, question: &Question<'_>) -> Option<bool> {
        self.hooks.as_ref()?.is_valid_target(question)
    }

    fn does_work_of(&self, command: &str) -> bool {
        self.delegation.commands.contains(command)
    }

    fn actor_name(&self, actor: ActorId) -> Option<&str> {
        self.names.get(&actor).map(|name| &**name)
    }

    fn pack_edited(&mut self, pack: &Arc<Pack>) {
        self.set_pack(Arc::clone(pack));
    }
}
