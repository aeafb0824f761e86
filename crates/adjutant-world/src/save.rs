//! Saving and restoring a world. The saved types are the file format, so their names stay.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use adjutant_core::colony::Board;
use adjutant_core::model::ActorName;
use adjutant_core::runtime::OrderedMap;
use adjutant_core::runtime::save::{YAxis, read_state, write_state};
use adjutant_core::runtime::validate::{InvalidState, ensure, ensure_no_overflow};
use adjutant_core::{ActionHandle, ActorId, Pack, RestoreError, Runtime};
use adjutant_nav::Navigator;
use serde::{Deserialize, Serialize};

use crate::bodies::{Bodies, Body};
use crate::clearing::Clearing;
use crate::delegation::Delegation;
use crate::{World, WorldHost};

const SAVE_KIND: &str = "world";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedWorld {
    runtime: String,
    board: String,
    navigator: String,
    map_id: Option<String>,
    newcomers: Vec<ActorId>,
    bodies: OrderedMap<ActorId, Body>,
    names: OrderedMap<ActorId, ActorName>,
    removed_actors: VecDeque<ActorId>,
    spawned: BTreeMap<String, u64>,
    clearings: BTreeMap<ActionHandle, Clearing>,
    first_spawned: ActorId,
    next_id: ActorId,
    delegation: Delegation,
}

impl World {
    /// Returns the whole state as text. Records that have not been taken are no part of it.
    pub fn save(&self) -> String {
        let host = &self.host;
        let saved = SavedWorld {
            runtime: self.runtime.save(),
            board: self.board.save(&self.runtime),
            navigator: host.navigator.save(),
            map_id: self.map_id.clone(),
            newcomers: self.newcomers.clone(),
            bodies: host.bodies.all().clone(),
            names: host.names.clone(),
            removed_actors: host.removed_actors.clone(),
            spawned: host.spawned.clone(),
            clearings: host.clearings.clone(),
            first_spawned: host.first_spawned,
            next_id: host.next_id,
            delegation: host.delegation.clone(),
        };
        write_state(SAVE_KIND, &saved)
    }

    /// Restores what [`Self::save`] returned. With the same pack, the run continues exactly as it
    /// would have. With a patched one, it continues as after [`Self::rebind`].
    pub fn restore(saved: &str, pack: impl Into<Arc<Pack>>) -> Result<Self, RestoreError> {
        let (saved, pack): (SavedWorld, _) = (read_state(SAVE_KIND, saved)?, pack.into());
        let (runtime, is_patched) = Runtime::restore_unpatched(&saved.runtime, &pack, YAxis::Down)?;
        saved.validate(&runtime).map_err(InvalidState::into_error)?;
        let host = WorldHost {
            bodies: Bodies::from_all(saved.bodies),
            names: saved.names,
            removed_actors: saved.removed_actors,
            spawned: saved.spawned,
            clearings: saved.clearings,
            first_spawned: saved.first_spawned,
            next_id: saved.next_id,
            delegation: saved.delegation,
            ..WorldHost::new(Arc::clone(runtime.pack()), Navigator::restore(&saved.navigator)?)
        };
        let board = Board::restore(&runtime, &saved.board)?;
        let (map_id, newcomers) = (saved.map_id, saved.newcomers);
        let mut world = Self { runtime, host, board, map_id, newcomers, records: Vec::new() };
        if is_patched {
            world.rebind(pack);
        }
        Ok(world)
    }
}

impl SavedWorld {
    fn validate(&self, runtime: &Runtime) -> Result<(), InvalidState> {
        ensure_no_overflow(&[self.next_id.0])?;
        let is_known = |actor: ActorId| self.bodies.contains_key(&actor);
        ensure(runtime.actors().all(is_known), "an actor has no body")?;
        for (&id, body) in &self.bodies {
            let is_same = runtime.contains(id) && runtime.kind_of(id) == body.kind;
            ensure(is_same && id < self.next_id, "a body belongs to no actor")?;
            body.validate(id, &self.bodies)?;
        }
        let pack = runtime.pack();
        ensure(
            self.delegation.values().all(|it| pack.knows_value(it)),
            "an action has an unknown value",
        )
    }
}
