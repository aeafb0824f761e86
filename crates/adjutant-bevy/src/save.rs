//! Saving and restoring a run, with the entities of its actors.

mod format;

use std::sync::Arc;

use adjutant_core::colony::Board;
use adjutant_core::runtime::save::{SavedForm, YAxis, read_state, write_state};
use adjutant_core::runtime::validate::{InvalidState, ensure, ensure_no_overflow};
use adjutant_core::{Host, RestoreError, Runtime};
use adjutant_nav::Navigator;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;

use super::host_state::HostState;
use super::inbox::Inbox;
use super::resource::DeferredCommands;
use super::tick;
use super::{Actor, Adjutant, Attributes, Ground, Roster};
use format::{SavedActor, SavedGame};

const SAVE_KIND: &str = "Bevy game";

impl Adjutant {
    /// Returns the run as text: the runtime, the board, running actions, the map, and each actor's kind,
    /// world transform and [`Attributes`]. Save the game's other components by their
    /// [`Roster::actor`] ids. Messages that wait for the next tick are not saved.
    ///
    /// It gives `None` until the pack has loaded, and within a tick.
    pub fn save(world: &mut World) -> Option<String> {
        Self::with_host(world, |runtime, board, host| {
            board.catch_up(runtime, host);
            let actors = runtime.actors().map(|id| SavedActor {
                id,
                kind: runtime.kind_of(id).map(|kind| runtime.pack().kind_id(kind).to_owned()),
                attributes: host
                    .get::<Attributes>(id)
                    .map(|it| it.overrides.clone())
                    .unwrap_or_default(),
                transform: host.world_transform(id).map(|it| {
                    (it.translation.to_array(), it.rotation.to_array(), it.scale.to_array())
                }),
                is_disabled: host.is_disabled(id),
            });
            let saved = SavedGame {
                runtime: runtime.save(),
                board: board.save(runtime),
                holdings: SavedForm::save(&*host.state),
                actors: actors.collect(),
                actors_made: host.roster().ids_issued,
                is_y_down: true,
                navigator: host.navigator().map(Navigator::save),
            };
            write_state(SAVE_KIND, &saved)
        })
    }

    /// Despawns every actor, spawns those that were saved, and goes on with the pack that is loaded
    /// now, as [`Runtime::restore`] does. [`Roster::entity`] gives each one's new entity.
    ///
    /// An error changes nothing. It gives `None` until the pack has loaded, and within a tick.
    pub fn restore(world: &mut World, saved: &str) -> Option<Result<(), RestoreError>> {
        let pack = Arc::clone(&world.get_resource::<Self>()?.asset.pack);
        let ground = *world.resource::<Ground>();
        let read = || {
            let saved: SavedGame = read_state(SAVE_KIND, saved)?;
            saved.validate().map_err(InvalidState::into_error)?;
            let y_axis =
                if !saved.is_y_down && ground == Ground::Xy { YAxis::Up } else { YAxis::Down };
            let (runtime, is_patched) = Runtime::restore_unpatched(&saved.runtime, &pack, y_axis)?;
            let board = Board::restore_with(&runtime, &saved.board, y_axis)?;
            let navigator = saved.navigator.as_deref().map(Navigator::restore).transpose()?;
            Ok((board, navigator, runtime, is_patched, saved, y_axis))
        };
        Some(read().map(|(board, navigator, mut runtime, is_patched, saved, y_axis)| {
            world.resource_scope(|world, mut this: Mut<'_, Self>| {
                runtime.take_over_recording(&mut this.runtime);
                (this.runtime, this.board) = (runtime, board);
                let mut host_state: HostState = saved.holdings.restore(y_axis);
                // A game that was saved without a map goes on with the one that is there now.
                let unused = || this.host_state.navigator.as_ref().map(Navigator::emptied);
                host_state.navigator = navigator.or_else(unused);
                std::mem::replace(&mut this.host_state, host_state).stop_actions(world);
            });
            replace_actors(world, saved.actors, saved.actors_made);
            world.insert_resource(Inbox::default());
            if is_patched {
                tick::rebind(world, pack);
            }
            DeferredCommands::run(world);
        }))
    }
}

impl SavedGame {
    fn validate(&self) -> Result<(), InvalidState> {
        ensure_no_overflow(&[self.actors_made])?;
        ensure(self.actors.iter().all(|it| it.id.0 < self.actors_made), "an actor is unknown")
    }
}

fn replace_actors(world: &mut World, actors: Vec<SavedActor>, actors_made: u64) {
    // The roster is emptied first, so despawning these entities reports no departures.
    let roster = std::mem::take(&mut *world.resource_mut::<Roster>());
    world.resource_mut::<Roster>().ids_issued = actors_made;
    for entity in roster.into_entities() {
        _ = world.try_despawn(entity);
    }

    let runtime = &world.resource::<Adjutant>().runtime;
    let bundles = actors.into_iter().map(|saved| {
        let SavedActor { id, kind, attributes, transform, is_disabled } = saved;
        let actor = Actor {
            kind,
            group: runtime.group_kind(id),
            groups_to_join: Vec::new(),
            count: 1,
            route: None,
        };
        let defaults = Some((Arc::clone(runtime.pack()), runtime.kind_of(id)));
        let transform = transform.map(|(translation, rotation, scale)| Transform {
            translation: Vec3::from_array(translation),
            rotation: Quat::from_array(rotation),
            scale: Vec3::from_array(scale),
        });
        let attributes = Attributes { overrides: attributes, defaults, is_synced: true };
        (id, (actor, attributes), transform, is_disabled)
    });
    for (id, bundle, transform, is_disabled) in bundles.collect::<Vec<_>>() {
        if is_disabled {
            Roster::spawn(world, id, (bundle, Disabled), transform);
        } else {
            Roster::spawn(world, id, bundle, transform);
        }
    }
}
