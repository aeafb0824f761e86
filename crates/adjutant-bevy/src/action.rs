//! An action that one of the game's systems carries out.

use std::sync::Arc;

use adjutant_core::model::catalog::{Builtin, BuiltinCall};
use adjutant_core::runtime::Named;
use adjutant_core::{
    ActionContext, ActionHandle, ActorId, ExitReason, Goal, Host, HostAction, Status, Tick, Value,
};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemInput;

use super::host::WorldHost;
use super::systems::Implementations;
use super::{Inputs, Roster};

/// A started action, which is the first parameter of its system. It dereferences to its [`Inputs`].
pub struct Action<'a> {
    unit: Entity,
    inputs: Inputs<'a>,
    context: ActionContext<'a>,
    started: Tick,
    delta: f64,
}

impl SystemInput for Action<'_> {
    type Param<'i> = Action<'i>;
    type Inner<'i> = Action<'i>;

    fn wrap(this: Self::Inner<'_>) -> Self::Param<'_> {
        this
    }
}

impl<'a> Action<'a> {
    /// The unit that does it.
    pub fn unit(&self) -> Entity {
        self.unit
    }

    /// The handle that identifies this started action.
    pub fn handle(&self) -> ActionHandle {
        self.context.handle()
    }

    /// Whether this is the system's first run for it.
    pub fn is_starting(&self) -> bool {
        self.delta == 0.0
    }

    /// The seconds since the tick in which it started.
    pub fn elapsed(&self) -> f64 {
        self.context.pack().seconds(self.context.now() - self.started)
    }

    /// The seconds to advance by: zero on the first run, and then the length of one tick.
    pub fn delta(&self) -> f64 {
        self.delta
    }

    /// Sets one of a declared action's outputs, for the variable that the call names.
    pub fn set_output(&mut self, name: &str, value: Value) {
        self.context.set_output(name, value);
    }

    /// The pack, tags, the seeded random number generator, events for trees, and the outbox. The
    /// [`Roster`] has the actor ids that they use.
    pub fn context(&mut self) -> &mut ActionContext<'a> {
        &mut self.context
    }
}

impl<'a> std::ops::Deref for Action<'a> {
    type Target = Inputs<'a>;

    fn deref(&self) -> &Inputs<'a> {
        &self.inputs
    }
}

/// Triggered on a unit when one of the game's actions ends, finished or not. The entity may have
/// been despawned.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct ActionStopped {
    /// The unit.
    pub entity: Entity,
    /// The action's id.
    pub id: String,
    /// Which started action it was.
    pub handle: ActionHandle,
    /// Why it ended.
    pub reason: ExitReason,
}

#[derive(Clone, Debug)]
pub(super) struct SystemCall {
    pub id: String,
    pub arguments: Named<Value>,
    pub unit: ActorId,
    pub started: Tick,
}

impl SystemCall {
    /// Returns `None` if the game has no system for the action.
    pub fn new(action: HostAction<'_>, host: &dyn Host, cx: &ActionContext<'_>) -> Option<Self> {
        let named = |(name, value): (&str, Value)| (Arc::from(name), value);
        let (id, arguments) = if let HostAction::Declared { id, arguments, .. } = action {
            (id, arguments.iter().map(|(name, value)| named((name, value.clone()))).collect())
        } else {
            let (builtin, values) = as_builtin(action).filter(|it| host.implements(it.0.id()))?;
            (builtin.id(), values.into_iter().map(named).collect())
        };
        Some(Self { id: id.to_owned(), arguments, unit: cx.unit(), started: cx.now() })
    }

    /// Returns `None` if the system cannot run.
    pub fn run(
        &self,
        host: &mut WorldHost<'_>,
        cx: &mut ActionContext<'_>,
        delta: f64,
    ) -> Option<Status> {
        let (Self { id, unit, started, .. }, pack) = (self, Arc::clone(&host.pack));
        // A restored game may no longer have it.
        let system = *host.world().resource::<Implementations>().actions.get(id)?;
        let arguments = self.arguments.iter().map(|(name, value)| (&**name, value));
        let inputs = Inputs::new(host, &pack, Some(*unit), arguments);
        let (entity, context) = (inputs.unit()?, cx.reborrow());
        let action = Action { unit: entity, inputs, context, started: *started, delta };
        let status = host.world_mut()?.run_system_with(system, action);

        host.sync_position(*unit);
        for (_, value) in &self.arguments {
            match value {
                Value::Actor(Some(actor)) => host.sync_position(*actor),
                Value::Actors(actors) => actors.iter().for_each(|&actor| host.sync_position(actor)),
                _ => {}
            }
        }
        status.inspect_err(|error| log::error!("the system for {id} cannot run: {error}")).ok()
    }

    pub fn stop(self, world: &mut World, handle: ActionHandle, reason: ExitReason) {
        if let Some(entity) = world.resource::<Roster>().entity(self.unit) {
            world.trigger(ActionStopped { entity, id: self.id, handle, reason });
            world.flush();
        }
    }
}

/// Returns the built-in action that a game can replace, with its arguments by name.
#[deny(clippy::wildcard_enum_match_arm)]
fn as_builtin(action: HostAction<'_>) -> Option<(Builtin, Vec<(&'static str, Value)>)> {
    macro_rules! call {
        ($action:ident { $($name:ident: $value:expr),+ }) => {{
            // This compiles only if the names are exactly those that the catalog declares.
            let _ = |call: BuiltinCall<'_, ()>| matches!(call, BuiltinCall::$action { $($name: _),+ });
            (Builtin::$action, vec![$((stringify!($name), $value)),+])
        }};
    }
    let place = |goal: Goal| match goal {
        Goal::Actor(actor) => Value::Actor(Some(actor)),
        Goal::Location(at) => Value::Location(at),
        _ => Value::Actor(None),
    };
    let number = Value::Number;
    Some(match action {
        HostAction::MoveTo { goal, within, .. } => {
            call!(MoveTo { to: place(goal), within: number(within) })
        }
        HostAction::Follow { actor, within, .. } => {
            call!(Follow { actor: Value::Actor(Some(actor)), within: number(within) })
        }
        HostAction::Flee { from, distance, .. } => {
            call!(Flee { from: place(from), distance: number(distance) })
        }
        HostAction::Wander { around, radius, .. } => {
            call!(Wander { around: Value::Location(around), radius: number(radius) })
        }
        HostAction::Face { direction, .. } => call!(Face { toward: Value::Direction(direction) }),
        HostAction::Dash { direction, distance, speed, .. } => {
            call!(Dash {
                toward: Value::Direction(direction),
                distance: number(distance),
                speed: number(speed)
            })
        }
        HostAction::UseAbility { ability, target, .. } => {
            call!(UseAbility { ability: Value::Tag(ability), target: target.into() })
        }
        HostAction::Declared { .. } | HostAction::Clear { .. } | HostAction::Work { .. } => {
            return None;
        }
        _ => return None,
    })
}
