//! Saving and restoring a run, with the entities of its actors.

use std::sync::Arc;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;
use serde::{Deserialize, Serialize};

use super::holdings::Holdings;
use super::resource::Waiting;
use super::tick::{self, Inbox};
use super::{Actor, Adjutant, Attributes, Ground, Roster};
use crate::colony::Board;
use crate::runtime::save::{mirrored_runtime, read_state, write_state};
use crate::runtime::validate::{Fault, ensure, ensure_room_to_count};
use crate::{ActorId, Host, Location, RestoreError, Runtime};

const WHAT: &str = "Bevy game";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedGame {
    runtime: String,
    board: String,
    holdings: Holdings,
    actors: Vec<SavedActor>,
    actors_made: u64,
    /// In format 1, a 2D game's locations had Bevy's own `y`.
    #[serde(default)]
    is_y_down: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedActor {
    id: ActorId,
    kind: Option<String>,
    attributes: Vec<(Box<str>, f64)>,
    /// The translation, the rotation and the scale, in the world.
    transform: Option<([f32; 3], [f32; 4], [f32; 3])>,
    #[serde(default)]
    is_disabled: bool,
}

impl Adjutant {
    /// Returns the run as text: the runtime, the board, running actions, and each actor's kind,
    /// world transform and [`Attributes`]. Save the game's other components by their
    /// [`Roster::actor`] ids. Messages that wait for the next tick are not saved.
    ///
    /// It gives `None` until the pack has loaded, and within a tick.
    pub fn save(world: &mut World) -> Option<String> {
        Self::lend(world, |runtime, board, host| {
            board.catch_up(runtime, host);
            let actors = runtime.actors().map(|id| SavedActor {
                id,
                kind: runtime.kind_of(id).map(|kind| runtime.pack().kind_id(kind).to_owned()),
                attributes: host.get::<Attributes>(id).map(|it| it.own.clone()).unwrap_or_default(),
                transform: host.world_transform(id).map(|it| {
                    (it.translation.to_array(), it.rotation.to_array(), it.scale.to_array())
                }),
                is_disabled: host.is_disabled(id),
            });
            let saved = SavedGame {
                runtime: runtime.save(),
                board: board.save(runtime),
                holdings: host.holdings.clone().into_owned(),
                actors: actors.collect(),
                actors_made: host.roster().count,
                is_y_down: true,
            };
            write_state(WHAT, &saved)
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
            let (text, mut saved) = (saved, read_state::<SavedGame>(WHAT, saved)?);
            if !saved.is_y_down && ground == Ground::Xy {
                saved = Location::read_mirrored(|| read_state(WHAT, text))?;
                saved.runtime = mirrored_runtime(&saved.runtime)?;
                saved.board = Board::mirrored(&saved.board)?;
            }
            saved.validate().map_err(Fault::into_error)?;
            let (runtime, is_patched) = Runtime::revive(&saved.runtime, &pack)?;
            Ok((Board::restore(&runtime, &saved.board)?, runtime, is_patched, saved))
        };
        Some(read().map(|(board, runtime, is_patched, saved)| {
            world.resource_scope(|world, mut this: Mut<'_, Self>| {
                (this.runtime, this.board) = (runtime, board);
                std::mem::replace(&mut this.holdings, saved.holdings).stop_actions(world);
            });
            replace_actors(world, saved.actors, saved.actors_made);
            world.insert_resource(Inbox::default());
            if is_patched {
                tick::rebind(world, pack);
            }
            Waiting::run(world);
        }))
    }
}

impl SavedGame {
    fn validate(&self) -> Result<(), Fault> {
        ensure_room_to_count(&[self.actors_made])?;
        ensure(self.actors.iter().all(|it| it.id.0 < self.actors_made), "an actor is unknown")
    }
}

fn replace_actors(world: &mut World, actors: Vec<SavedActor>, actors_made: u64) {
    // The roster is emptied first, so despawning these entities reports no departures.
    let roster = std::mem::take(&mut *world.resource_mut::<Roster>());
    world.resource_mut::<Roster>().count = actors_made;
    for entity in roster.into_bodies() {
        _ = world.try_despawn(entity);
    }

    let runtime = &world.resource::<Adjutant>().runtime;
    let bundles = actors.into_iter().map(|saved| {
        let SavedActor { id, kind, attributes, transform, is_disabled } = saved;
        let actor = Actor { kind, group: runtime.group_kind(id), joins: Vec::new(), count: 1 };
        let defaults = Some((Arc::clone(runtime.pack()), runtime.kind_of(id)));
        let transform = transform.map(|(translation, rotation, scale)| Transform {
            translation: Vec3::from_array(translation),
            rotation: Quat::from_array(rotation),
            scale: Vec3::from_array(scale),
        });
        let attributes = Attributes { own: attributes, defaults, is_seen: true };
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
