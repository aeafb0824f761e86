//! Bevy's world as a host.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec2, Vec3};
use bevy_transform::components::Transform;
use serde::{Deserialize, Serialize};

use super::action::describe;
use super::motion::Motion;
use super::systems::Implementations;
use super::{Action, Actor, Attributes, Ground, Inputs, Roster};
use crate::colony::{ColonyHost, Search};
use crate::{
    ActionContext, ActionHandle, ActorId, Arguments, AttributeIndex, ExitReason, Host, HostAction,
    KindIndex, Location, Pack, Stack, Status, TagIndex, Value,
};

/// The condition by which a game that implements `use_ability` says whether one is ready.
const CAN_USE: &str = "can_use";

/// What the host keeps outside of components.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Holdings {
    running: BTreeMap<ActionHandle, Running>,
    stacks: BTreeMap<ActorId, Stack>,
    contents: BTreeMap<ActorId, Vec<ActorId>>,
    /// Actors that have left the runtime, whose entities are still to be despawned.
    #[serde(skip)]
    pub removed: Vec<ActorId>,
}

impl Holdings {
    /// Tells the game that its actions are over, since their run is being replaced.
    pub fn stop_actions(self, world: &mut World) {
        for running in self.running.into_values() {
            if let Running::System(action) = running {
                action.stop(world, ExitReason::Removed);
            }
        }
    }

    pub fn stack(&self, actor: ActorId) -> Option<Stack> {
        self.stacks.get(&actor).copied()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Running {
    Motion(Motion),
    System(Action),
}

/// A query gets `Look`, and calls nothing that would change the world.
pub(super) enum Access<'w> {
    Look(&'w World),
    Act(&'w mut World),
}

pub(super) struct WorldHost<'w> {
    pub access: Access<'w>,
    /// For the names of attributes.
    pub pack: Arc<Pack>,
    pub holdings: Cow<'w, Holdings>,
}

impl WorldHost<'_> {
    pub fn world(&self) -> &World {
        match &self.access {
            Access::Look(world) => world,
            Access::Act(world) => world,
        }
    }

    pub fn world_mut(&mut self) -> Option<&mut World> {
        if let Access::Act(world) = &mut self.access { Some(world) } else { None }
    }

    pub fn roster(&self) -> &Roster {
        self.world().resource()
    }

    pub fn get<C: Component>(&self, actor: ActorId) -> Option<&C> {
        self.world().get(self.roster().body(actor)?)
    }

    fn ground(&self) -> Ground {
        *self.world().resource()
    }

    fn transform_mut(&mut self, actor: ActorId) -> Option<Mut<'_, Transform>> {
        let entity = self.roster().body(actor)?;
        self.world_mut()?.get_mut(entity)
    }

    /// What it holds goes with it.
    fn place(&mut self, actor: ActorId, at: Location) {
        let ground = self.ground();
        for body in self.contents(actor).to_vec().into_iter().chain([actor]) {
            let Some(transform) = self.transform_mut(body) else { continue };
            let mut to = ground.translation(at);
            if ground == Ground::Xy {
                to.z = transform.translation.z;
            }
            transform.map_unchanged(|it| &mut it.translation).set_if_neq(to);
        }
    }

    /// In 2D a unit's `x` axis points the way, and in 3D its forward does.
    fn face(&mut self, actor: ActorId, direction: Location) -> Option<()> {
        let (ground, flat) = (self.ground(), Location::new(direction.x, direction.y).normalized());
        let mut transform = self.transform_mut(actor)?;
        if let Some(direction) = flat.map(|flat| ground.translation(flat)) {
            transform.rotation = match ground {
                Ground::Xy => Quat::from_rotation_arc_2d(Vec2::X, direction.truncate()),
                Ground::Xz => transform.looking_to(direction, Vec3::Y).rotation,
            };
        }
        Some(())
    }

    /// Starts an action with no time, or polls it with a tick's.
    fn run(&mut self, mut running: Running, cx: &mut ActionContext<'_>, seconds: f64) -> Status {
        let status = match &mut running {
            Running::Motion(motion) => motion.advance(self, cx, seconds).map(|(to, status)| {
                self.place(cx.unit(), to);
                status
            }),
            Running::System(action) => {
                if seconds > 0.0 {
                    action.pass_tick(cx);
                }
                self.run_system(action, cx)
            }
        };
        self.holdings.to_mut().running.insert(cx.handle(), running);
        status.unwrap_or(Status::Failed)
    }

    fn run_system(&mut self, action: &mut Action, cx: &mut ActionContext<'_>) -> Option<Status> {
        // A restored game may no longer have it.
        let system = *self.world().resource::<Implementations>().actions.get(&action.id)?;
        action.resolve(self, self.world());
        let status = self.world_mut()?.run_system_with(system, action);
        action.outputs.drain(..).for_each(|(name, value)| cx.set_output(&name, value));
        let id = &action.id;
        status.inspect_err(|error| log::error!("the system for {id} cannot run: {error}")).ok()
    }

    /// `None` if the game has no such condition. One that cannot run does not hold.
    fn ask(&self, id: &str, unit: Option<ActorId>, mut inputs: Inputs) -> Option<bool> {
        let question = self.world().resource::<Implementations>().conditions.get(id)?;
        inputs.resolve(unit, self, self.world());
        Some(question.ask(id, &inputs, self.world()).unwrap_or(false))
    }

    fn release(&mut self, stack: ActorId) {
        let holdings = self.holdings.to_mut();
        if let Some(holder) = holdings.stacks.remove(&stack).and_then(|stack| stack.holder)
            && let Some(contents) = holdings.contents.get_mut(&holder)
        {
            contents.retain(|&other| other != stack);
        }
    }
}

impl Host for WorldHost<'_> {
    fn position(&self, actor: ActorId) -> Option<Location> {
        let holder = self.stack(actor).and_then(|stack| stack.holder);
        let transform = holder.and_then(|it| self.get::<Transform>(it)).or_else(|| self.get(actor));
        Some(self.ground().location(transform?.translation))
    }

    fn attribute(&self, actor: ActorId, attribute: AttributeIndex) -> Option<f64> {
        self.get::<Attributes>(actor)?.own(self.pack.attribute_name(attribute))
    }

    fn set_attribute(&mut self, actor: ActorId, attribute: AttributeIndex, value: f64) {
        if let Some(entity) = self.roster().body(actor)
            && let Access::Act(world) = &mut self.access
            && let Some(mut attributes) = world.get_mut::<Attributes>(entity)
        {
            attributes.store(self.pack.attribute_name(attribute), value);
        }
    }

    fn start_action(&mut self, action: HostAction<'_>, cx: &mut ActionContext<'_>) -> Status {
        let own = describe(action).filter(|(id, _)| self.implements(id));
        let own = own.map(|(id, inputs)| Running::System(Action::new(id, inputs, cx)));
        match (own.or_else(|| Motion::new(action, cx).map(Running::Motion)), action) {
            (Some(running), _) => self.run(running, cx, 0.0),
            (None, HostAction::Face(direction)) => {
                Status::from_success(self.face(cx.unit(), direction).is_some())
            }
            // Open ground has nothing to dig out, and shuts nobody in.
            (None, action) => Status::from_success(matches!(action, HostAction::Clear { .. })),
        }
    }

    fn poll_action(&mut self, cx: &mut ActionContext<'_>) -> Status {
        let (running, seconds) =
            (self.holdings.to_mut().running.remove(&cx.handle()), cx.tick_seconds());
        running.map_or(Status::Failed, |running| self.run(running, cx, seconds))
    }

    fn stop_action(&mut self, cx: &mut ActionContext<'_>, reason: ExitReason) {
        if let Some(Running::System(action)) = self.holdings.to_mut().running.remove(&cx.handle())
            && let Some(world) = self.world_mut()
        {
            action.stop(world, reason);
        }
    }

    fn spawn(&mut self, pack: &Pack, kind: KindIndex, at: Location) -> Option<ActorId> {
        let transform = Transform::from_translation(self.ground().translation(at));
        let transform = (!pack.kinds[kind].is_bodiless).then_some(transform);
        let world = self.world_mut()?;
        let actor = world.resource_mut::<Roster>().next_id();
        Roster::spawn(world, actor, Actor::new(pack.kind_id(kind)), transform);
        Some(actor)
    }

    fn stack(&self, actor: ActorId) -> Option<Stack> {
        self.holdings.stack(actor)
    }

    fn set_stack(&mut self, actor: ActorId, stack: Stack) {
        let at = stack.holder.and_then(|holder| self.position(holder)).or(self.position(actor));
        if self.stack(actor).and_then(|old| old.holder) != stack.holder {
            self.release(actor);
            if let Some(holder) = stack.holder {
                self.holdings.to_mut().contents.entry(holder).or_default().push(actor);
            }
        }
        self.holdings.to_mut().stacks.insert(actor, stack);
        at.into_iter().for_each(|at| self.place(actor, at));
    }

    fn contents(&self, holder: ActorId) -> &[ActorId] {
        self.holdings.contents.get(&holder).map_or(&[], Vec::as_slice)
    }

    fn removed(&mut self, actor: ActorId) {
        self.release(actor);
        let holdings = self.holdings.to_mut();
        holdings.contents.remove(&actor);
        holdings.removed.push(actor);
    }

    fn implements(&self, id: &str) -> bool {
        let own = self.world().resource::<Implementations>();
        own.actions.contains_key(id) || own.conditions.contains_key(id)
    }

    fn condition(&self, id: &str, unit: Option<ActorId>, arguments: Arguments<'_>) -> bool {
        self.ask(id, unit, Inputs::declared(arguments)).unwrap_or(false)
    }

    fn can_use(&self, unit: ActorId, ability: TagIndex) -> bool {
        let inputs = Inputs::new([("ability", Value::Tag(ability))]);
        self.ask(CAN_USE, Some(unit), inputs).unwrap_or(true)
    }
}

impl ColonyHost for WorldHost<'_> {
    fn search(&self, from: ActorId) -> Box<dyn Search + '_> {
        Box::new(Paths { host: self, from })
    }

    fn shortest_path(&self, straight: f64) -> f64 {
        // A game's own lengths are `f32`, and may round to a little less.
        straight * (1.0 - 1e-6)
    }
}

struct Paths<'a, 'w> {
    host: &'a WorldHost<'w>,
    from: ActorId,
}

impl Search for Paths<'_, '_> {
    fn distance_to(&mut self, actor: ActorId, _: f64) -> Option<f64> {
        let (host, world) = (self.host, self.host.world());
        match &world.resource::<Implementations>().distances {
            Some(question) => {
                let ends = host.roster().body(self.from).zip(host.roster().body(actor))?;
                question.ask("distances", ends, world)?.map(f64::from)
            }
            None => Some(host.position(self.from)?.distance(host.position(actor)?)),
        }
    }
}
