//! Bevy's world as a host.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Arc;

use adjutant_core::runtime::movement::quantize_step;
use adjutant_core::{
    ActionContext, ActorId, Arguments, AttributeIndex, ExitReason, Extent, Host, HostAction,
    KindIndex, Location, MovePhase, Pack, Stack, Status, TagIndex, Value, WorldMap,
};
use adjutant_nav::NavigatorHost;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec2, Vec3};
use bevy_transform::components::{GlobalTransform, Transform};

use super::action::SystemCall;
use super::actor_index::ActorIndex;
use super::hierarchy::{parent_space, world_transform};
use super::host_state::{HostState, RunningAction};
use super::motion::Motion;
use super::systems::Implementations;
use super::{Actor, Attributes, Ground, Inputs, Roster};

/// The condition by which a game that implements `use_ability` says whether one is ready.
const CAN_USE: &str = "can_use";
/// 2⁻²⁰, which is above the error of a rotation.
const FACING_GRAIN: f64 = 1.0 / (1 << 20) as f64;

/// Queries get `ReadOnly`, and call nothing that would change the world.
pub(super) enum Access<'w> {
    ReadOnly(&'w World),
    Mutable(&'w mut World),
}

pub(super) struct WorldHost<'w> {
    pub access: Access<'w>,
    pub pack: Arc<Pack>,
    pub state: Cow<'w, HostState>,
    /// This is built by a tick's first search, since the game can move anything between ticks.
    actor_index: OnceCell<ActorIndex>,
    /// The last object whose site was cleared, which takes up no room as it is replaced.
    pub cleared: Option<ActorId>,
}

impl<'w> WorldHost<'w> {
    pub fn new(access: Access<'w>, pack: &Arc<Pack>, state: Cow<'w, HostState>) -> Self {
        Self { access, pack: Arc::clone(pack), state, actor_index: OnceCell::new(), cleared: None }
    }

    pub fn world(&self) -> &World {
        match &self.access {
            Access::ReadOnly(world) => world,
            Access::Mutable(world) => world,
        }
    }

    pub fn world_mut(&mut self) -> Option<&mut World> {
        if let Access::Mutable(world) = &mut self.access { Some(world) } else { None }
    }

    pub fn roster(&self) -> &Roster {
        self.world().resource()
    }

    pub fn get<C: Component>(&self, actor: ActorId) -> Option<&C> {
        self.world().get(self.roster().live_entity(actor)?)
    }

    pub fn ground(&self) -> Ground {
        *self.world().resource()
    }

    /// Returns an actor's `Transform`, and its parent's space if it has a parent.
    fn transform_mut(
        &mut self,
        actor: ActorId,
    ) -> Option<(Mut<'_, Transform>, Option<GlobalTransform>)> {
        let entity = self.roster().live_entity(actor)?;
        let space = parent_space(self.world(), entity);
        Some((self.world_mut()?.get_mut(entity)?, space))
    }

    pub fn world_transform(&self, actor: ActorId) -> Option<Transform> {
        world_transform(self.world(), self.roster().live_entity(actor)?)
    }

    /// Moves an actor, together with the items that it holds.
    pub fn set_position(&mut self, actor: ActorId, at: Location) {
        let ground = self.ground();
        for body in [actor].into_iter().chain(self.contents(actor).to_vec()) {
            let Some((transform, space)) = self.transform_mut(body) else { continue };
            let mut to = ground.translation(at);
            if ground == Ground::Xy {
                to.z = space
                    .map_or(transform.translation, |it| it.transform_point(transform.translation))
                    .z;
            }
            // A parent with zero scale has no inverse, so the result may not be finite.
            let to = space.map_or(to, |space| space.affine().inverse().transform_point3(to));
            if to.is_finite() {
                transform.map_unchanged(|it| &mut it.translation).set_if_neq(to);
            }
        }
        self.update_actor_index(actor);
    }

    /// Updates the held items and the index of actors after the game may have moved an actor.
    pub fn sync_position(&mut self, actor: ActorId) {
        match self.position(actor).filter(|_| !self.contents(actor).is_empty()) {
            Some(at) => self.set_position(actor, at),
            None => self.update_actor_index(actor),
        }
    }

    fn update_actor_index(&mut self, actor: ActorId) {
        if let Some(at) = self.actor_index.get().and_then(|_| self.position(actor))
            && let Some(index) = self.actor_index.get_mut()
        {
            for &body in self.state.contents(actor).iter().chain([&actor]) {
                index.insert(body, at);
            }
        }
    }

    /// In 2D, a unit faces along its `x` axis. In 3D, it faces along its forward vector.
    pub fn face(&mut self, actor: ActorId, direction: Location) -> Option<()> {
        let (ground, flat) = (self.ground(), Location::new(direction.x, direction.y).normalized());
        let (mut transform, space) = self.transform_mut(actor)?;
        if let Some(direction) = flat.map(|flat| ground.translation(flat)) {
            let rotation = match ground {
                Ground::Xy => Quat::from_rotation_arc_2d(Vec2::X, direction.truncate()),
                Ground::Xz => transform.looking_to(direction, Vec3::Y).rotation,
            };
            transform.rotation =
                space.map_or(rotation, |space| space.rotation().inverse() * rotation);
        }
        Some(())
    }

    /// Advances an action by `seconds`, which is zero when it starts and one tick afterwards.
    fn run_action(
        &mut self,
        mut running: RunningAction,
        cx: &mut ActionContext<'_>,
        seconds: f64,
    ) -> Status {
        let status = match &mut running {
            RunningAction::Motion(motion) => {
                motion.advance(self, cx, seconds).map(|(to, status)| {
                    let from = self.position(cx.unit()).unwrap_or(to);
                    cx.report_move(from, to);
                    // Without a map, turning is left to the game, unless it decides what is seen.
                    if cx.kind_def(cx.unit()).is_some_and(|kind| kind.senses.is_some()) {
                        self.face(cx.unit(), to - from);
                    }
                    self.set_position(cx.unit(), to);
                    status
                })
            }
            RunningAction::System(call) => call.run(self, cx, seconds),
            &mut RunningAction::Clear { object, will_block, started } => {
                self.clear_site(cx, object, will_block, started)
            }
        };
        self.state.to_mut().running.insert(cx.handle(), running);
        status.unwrap_or(Status::Failed)
    }

    /// Returns `None` if the game has no such condition. One that cannot run is false.
    fn run_condition<'a>(
        &'a self,
        id: &str,
        unit: Option<ActorId>,
        arguments: impl IntoIterator<Item = (&'a str, &'a Value)>,
    ) -> Option<bool> {
        let system = self.world().resource::<Implementations>().conditions.get(id)?;
        let inputs = Inputs::new(self, &self.pack, unit, arguments);
        Some(system.run(id, inputs, self.world()).unwrap_or(false))
    }
}

impl Host for WorldHost<'_> {
    fn position(&self, actor: ActorId) -> Option<Location> {
        let holder = self.stack(actor).and_then(|stack| stack.holder);
        let body = holder.filter(|&it| self.get::<Transform>(it).is_some()).unwrap_or(actor);
        // A disabled actor has no position, so it cannot be found and cannot reach any task.
        let transform = self.world_transform(body).filter(|_| !self.is_disabled(body))?;
        Some(self.refine(body, self.ground().location(transform.translation)))
    }

    fn is_disabled(&self, actor: ActorId) -> bool {
        self.get::<Disabled>(actor).is_some()
    }

    fn attribute(&self, actor: ActorId, attribute: AttributeIndex) -> Option<f64> {
        self.get::<Attributes>(actor)?.override_of(self.pack.attribute_name(attribute))
    }

    fn set_attribute(&mut self, actor: ActorId, attribute: AttributeIndex, value: f64) {
        if let Some(entity) = self.roster().live_entity(actor)
            && let Access::Mutable(world) = &mut self.access
            && let Some(mut attributes) = world.get_mut::<Attributes>(entity)
        {
            attributes.store(self.pack.attribute_name(attribute), value);
        }
    }

    fn start_action(&mut self, action: HostAction<'_>, cx: &mut ActionContext<'_>) -> Status {
        if let HostAction::MoveTo { goal, .. } = action {
            self.state.to_mut().walks.insert(cx.unit(), (cx.handle(), goal));
        }
        let own = SystemCall::new(action, self, cx).map(RunningAction::System);
        if own.is_none()
            && self.navigator().is_some()
            && let Some(status) = self.start_move(action, cx)
        {
            return status;
        }
        match (own.or_else(|| Motion::new(action, cx).map(RunningAction::Motion)), action) {
            (Some(running), _) => self.run_action(running, cx, 0.0),
            (None, HostAction::Face { direction, .. }) => {
                Status::from_success(self.face(cx.unit(), direction).is_some())
            }
            (None, HostAction::Clear { object, will_block, .. }) => self.run_action(
                RunningAction::Clear { object, will_block, started: cx.now() },
                cx,
                0.0,
            ),
            (None, _) => Status::Failed,
        }
    }

    fn poll_action(&mut self, cx: &mut ActionContext<'_>) -> Status {
        match self.state.to_mut().running.remove(&cx.handle()) {
            Some(running) => self.run_action(running, cx, cx.tick_seconds()),
            None if self.navigator().is_some() => self.poll_move(cx).unwrap_or(Status::Failed),
            None => Status::Failed,
        }
    }

    fn move_bodies(&mut self, phase: &MovePhase<'_>) {
        if self.navigator().is_some() {
            self.step_bodies(phase);
        }
    }

    fn stop_action(&mut self, cx: &mut ActionContext<'_>, reason: ExitReason) {
        if self.navigator().is_some() {
            self.stop_move(cx);
        }
        if self.state.walks.get(&cx.unit()).is_some_and(|&(walk, _)| walk == cx.handle()) {
            self.state.to_mut().walks.remove(&cx.unit());
        }
        if let Some(RunningAction::System(call)) = self.state.to_mut().running.remove(&cx.handle())
            && let Some(world) = self.world_mut()
        {
            call.stop(world, cx.handle(), reason);
            self.sync_position(cx.unit());
        }
    }

    fn find_actors(&self, center: Location, radius: f64, found: &mut Vec<ActorId>) -> bool {
        let fill = || {
            let mut index = ActorIndex::default();
            for (actor, at) in self.roster().ids().filter_map(|id| Some((id, self.position(id)?))) {
                index.insert(actor, at);
            }
            index
        };
        // A read-only host makes too few searches to pay for building the index of actors.
        matches!(self.access, Access::Mutable(_))
            && self.actor_index.get_or_init(fill).find(center, radius, found)
    }

    fn is_line_clear(&self, from: Location, to: Location) -> bool {
        let ends = (self.ground().translation(from), self.ground().translation(to));
        let system = self.world().resource::<Implementations>().clear_lines.as_ref();
        match system {
            Some(system) => system.run("clear lines", ends, self.world()).unwrap_or(false),
            None => self.navigator().is_none_or(|it| it.is_line_clear(from, to)),
        }
    }

    fn facing(&self, actor: ActorId) -> Option<Location> {
        let (ground, rotation) = (self.ground(), self.world_transform(actor)?.rotation);
        let ahead = if ground == Ground::Xy { Vec3::X } else { Vec3::NEG_Z };
        // A rotation is `f32`, and a quarter turn must still give a whole direction.
        let direction = quantize_step(ground.location(rotation * ahead).flat(), FACING_GRAIN);
        direction.normalized()
    }

    fn map(&self) -> Option<&dyn WorldMap> {
        Some(self.navigator()?)
    }

    fn path_length(&self, from: Extent, to: Extent) -> Option<f64> {
        let (start, end) = from.nearest_pair(to);
        let ends = (self.ground().translation(start), self.ground().translation(end));
        match (&self.world().resource::<Implementations>().path_lengths, self.map()) {
            (Some(system), _) => system.run("path lengths", ends, self.world())?.map(f64::from),
            (None, Some(map)) => map.path_length(from, to),
            (None, None) => Some(from.distance(to)),
        }
    }

    fn contains(&self, location: Location) -> bool {
        self.navigator().is_none_or(|it| it.contains(location))
    }

    fn has_path(&self, worker: ActorId, item: ActorId) -> bool {
        match self.measuring_navigator() {
            Some(navigator) => navigator.has_path(self, worker, item),
            None => self.distance_between(worker, item).is_some(),
        }
    }

    fn formation_place(&self, wanted: Location, center: Location, taken: &[Location]) -> Location {
        self.navigator().map_or(wanted, |it| it.formation_place(wanted, center, taken))
    }

    fn spawn(&mut self, pack: &Pack, kind: KindIndex, at: Location) -> Option<ActorId> {
        // With no room anywhere near, it is better out of place than lost.
        let at = self.room_for(pack.kinds.get(kind)?, at).unwrap_or(at);
        let transform = Transform::from_translation(self.ground().translation(at));
        let transform = (!pack.kind_info(kind)?.is_bodiless).then_some(transform);
        let world = self.world_mut()?;
        let actor = world.resource_mut::<Roster>().next_id();
        Roster::spawn(world, actor, Actor::new(pack.kind_id(kind)), transform);
        self.update_actor_index(actor);
        if self.navigator().is_some() && transform.is_some() {
            self.navigator_mut().place(pack, actor, kind, at);
        }
        Some(actor)
    }

    fn vacate(&mut self, site: Extent) {
        if self.navigator().is_some() {
            let mut units = self.actors_in(adjutant_nav::Area::under(site));
            units.retain(|&it| self.is_unit(it));
            self.step_off(site, &units);
        }
    }

    fn stack(&self, actor: ActorId) -> Option<Stack> {
        self.state.stack(actor)
    }

    fn set_stack(&mut self, actor: ActorId, stack: Stack) {
        let at = stack.holder.and_then(|holder| self.position(holder)).or(self.position(actor));
        self.state.to_mut().set_stack(actor, stack);
        if let Some(at) = at {
            self.set_position(actor, at);
        }
    }

    fn contents(&self, holder: ActorId) -> &[ActorId] {
        self.state.contents(holder)
    }

    fn removed(&mut self, actor: ActorId) {
        self.state.to_mut().remove_actor(actor);
        if let Some(world) = self.world_mut() {
            world.resource_mut::<Roster>().removed.push_back(actor);
        }
    }

    fn implements(&self, id: &str) -> bool {
        let own = self.world().resource::<Implementations>();
        own.actions.contains_key(id) || own.conditions.contains_key(id)
    }

    fn condition(&self, id: &str, unit: Option<ActorId>, arguments: Arguments<'_>) -> bool {
        self.run_condition(id, unit, arguments.iter()).unwrap_or(false)
    }

    fn can_use(&self, unit: ActorId, ability: TagIndex) -> bool {
        self.run_condition(CAN_USE, Some(unit), [("ability", &Value::Tag(ability))]).unwrap_or(true)
    }

    fn actor_name(&self, actor: ActorId) -> Option<&str> {
        self.get::<Name>(actor).map(Name::as_str)
    }

    fn pack_edited(&mut self, pack: &Arc<Pack>) {
        self.pack = Arc::clone(pack);
    }
}
