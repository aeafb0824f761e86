//! A game's own actions, conditions and distances, as systems.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use adjutant_core::Status;
use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{BoxedReadOnlySystem, ReadOnlySystem, SystemId, SystemInput};
use bevy_math::Vec3;

use super::{Action, Inputs};

/// Adds a game's own systems to the plugin. They run within a tick, when the [`Adjutant`]
/// resource is not in the world; one that asks for it, or cannot run, fails and is logged.
///
/// [`Adjutant`]: super::Adjutant
pub trait AdjutantApp: sealed::Sealed {
    /// Implements a declared action, or replaces `use_ability` or one of the movements: `move_to`,
    /// `follow`, `flee`, `wander`, `face` and `dash`. The plugin's own go in straight lines.
    ///
    /// The system takes an [`Action`] first. It runs as the action starts, and then once a tick
    /// while it gives [`Status::Running`]. However the action ends, one
    /// [`ActionStopped`](super::ActionStopped) follows.
    fn add_action<M>(
        &mut self,
        id: impl Into<String>,
        system: impl IntoSystem<Action<'static>, Status, M> + 'static,
    ) -> &mut Self;

    /// Implements a declared condition, with a system that takes [`Inputs`] first. In a game that
    /// replaces `use_ability`, the id `can_use` says whether the `ability` is ready.
    fn add_condition<M>(
        &mut self,
        id: impl Into<String>,
        system: impl IntoSystem<Inputs<'static>, bool, M, System: ReadOnlySystem>,
    ) -> &mut Self;

    /// Tells the task board how long the path from one entity to another is, or `None` if there
    /// is none. Without it the board goes by the straight line, which no path may be shorter than.
    ///
    /// It is also asked each tick about each worker that walks to a task, so keep the answers.
    fn set_distances<M>(
        &mut self,
        system: impl IntoSystem<In<(Entity, Entity)>, Option<f32>, M, System: ReadOnlySystem>,
    ) -> &mut Self;

    /// Tells whether no wall is between two places in the world, for `ClearLine`, for sight and
    /// for reaching items. Without it the map decides, if there is one.
    fn set_clear_lines<M>(
        &mut self,
        system: impl IntoSystem<In<(Vec3, Vec3)>, bool, M, System: ReadOnlySystem>,
    ) -> &mut Self;

    /// Answers `PathLength` for two places in the world, with `None` if there is no way. Without
    /// it the map decides, or else the straight line.
    fn set_path_lengths<M>(
        &mut self,
        system: impl IntoSystem<In<(Vec3, Vec3)>, Option<f32>, M, System: ReadOnlySystem>,
    ) -> &mut Self;
}

/// The trait is sealed so that it can gain methods.
mod sealed {
    pub trait Sealed {}

    impl Sealed for bevy_app::App {}
}

impl AdjutantApp for App {
    fn add_action<M>(
        &mut self,
        id: impl Into<String>,
        system: impl IntoSystem<Action<'static>, Status, M> + 'static,
    ) -> &mut Self {
        let system = self.world_mut().register_system(system);
        implementations(self).actions.insert(id.into(), system);
        self
    }

    fn add_condition<M>(
        &mut self,
        id: impl Into<String>,
        system: impl IntoSystem<Inputs<'static>, bool, M, System: ReadOnlySystem>,
    ) -> &mut Self {
        let query = QuerySystem::new(IntoSystem::into_system(system), self.world_mut());
        implementations(self).conditions.insert(id.into(), query);
        self
    }

    fn set_distances<M>(
        &mut self,
        system: impl IntoSystem<In<(Entity, Entity)>, Option<f32>, M, System: ReadOnlySystem>,
    ) -> &mut Self {
        let query = QuerySystem::new(IntoSystem::into_system(system), self.world_mut());
        implementations(self).distances = Some(query);
        self
    }

    fn set_clear_lines<M>(
        &mut self,
        system: impl IntoSystem<In<(Vec3, Vec3)>, bool, M, System: ReadOnlySystem>,
    ) -> &mut Self {
        let query = QuerySystem::new(IntoSystem::into_system(system), self.world_mut());
        implementations(self).clear_lines = Some(query);
        self
    }

    fn set_path_lengths<M>(
        &mut self,
        system: impl IntoSystem<In<(Vec3, Vec3)>, Option<f32>, M, System: ReadOnlySystem>,
    ) -> &mut Self {
        let query = QuerySystem::new(IntoSystem::into_system(system), self.world_mut());
        implementations(self).path_lengths = Some(query);
        self
    }
}

fn implementations(app: &mut App) -> Mut<'_, Implementations> {
    app.world_mut().get_resource_or_init()
}

type ActionSystem = SystemId<Action<'static>, Status>;
type ClearLineSystem = QuerySystem<In<(Vec3, Vec3)>, bool>;
type PathLengthSystem = QuerySystem<In<(Vec3, Vec3)>, Option<f32>>;
type DistanceSystem = QuerySystem<In<(Entity, Entity)>, Option<f32>>;

#[derive(Resource, Default)]
pub(super) struct Implementations {
    pub actions: HashMap<String, ActionSystem>,
    pub conditions: HashMap<String, QuerySystem<Inputs<'static>, bool>>,
    pub distances: Option<DistanceSystem>,
    pub clear_lines: Option<ClearLineSystem>,
    pub path_lengths: Option<PathLengthSystem>,
}

/// A read-only system that can run with a shared reference to the world.
pub(super) struct QuerySystem<I: SystemInput + 'static, O: 'static>(
    Mutex<BoxedReadOnlySystem<I, O>>,
);

impl<I: SystemInput + 'static, O: 'static> QuerySystem<I, O> {
    fn new(mut system: impl ReadOnlySystem<In = I, Out = O>, world: &mut World) -> Self {
        system.initialize(world);
        Self(Mutex::new(Box::new(system)))
    }

    pub fn run(&self, what: &str, input: I::Inner<'_>, world: &World) -> Option<O> {
        let mut system = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let answer = system.run_readonly(input, world);
        answer.inspect_err(|error| log::error!("the system for {what} cannot run: {error}")).ok()
    }
}
