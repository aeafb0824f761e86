//! Saves and restores the sandbox as a game would: its own state, the runtime's and the board's.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::expect::Failure;
use super::world::World;
use super::{Sandbox, Verdict};
use crate::colony::Board;
use crate::runtime::save::{read_state, write_state};
use crate::runtime::{ActorId, Pack, RestoreError, Runtime, TaskTypeIndex, Tick};

#[derive(Serialize, Deserialize)]
struct SavedSandbox {
    runtime: String,
    board: String,
    world: World,
    cues_played: usize,
    verdicts: Vec<(Tick, Option<Failure>)>,
    heard: BTreeSet<(ActorId, String)>,
    completed: BTreeMap<TaskTypeIndex, u32>,
}

impl Sandbox {
    /// Saves everything except the scenario and the records that have not been taken.
    pub fn save(&self) -> String {
        let saved = SavedSandbox {
            runtime: self.runtime.save(),
            board: self.board.save(&self.runtime),
            world: self.world.clone(),
            cues_played: self.cues_played,
            verdicts: self.verdicts.iter().map(|it| (it.tick, it.failure.clone())).collect(),
            heard: self.heard.clone(),
            completed: self.completed.clone(),
        };
        write_state("sandbox", &saved)
    }

    /// Restores a save of the same scenario. An error changes nothing.
    pub fn restore(&mut self, saved: &str, pack: Arc<Pack>) -> Result<(), RestoreError> {
        let saved: SavedSandbox = read_state("sandbox", saved)?;
        let mut world = saved.world;
        world.revive(Arc::clone(&self.stage.map));
        // Orders that a patch starts again may ask the world about kinds.
        world.bind(Arc::clone(self.runtime.pack()));
        let runtime = Runtime::restore(&mut world, &saved.runtime, pack)?;
        self.board = Board::restore(&runtime, &saved.board)?;
        world.bind(Arc::clone(runtime.pack()));
        self.runtime = runtime;
        self.world = world;
        self.cues_played = saved.cues_played;
        self.heard = saved.heard;
        self.completed = saved.completed;
        let verdicts = saved.verdicts.into_iter().zip(&self.stage.expectations);
        self.verdicts = verdicts
            .map(|((tick, failure), (.., place))| Verdict { tick, place: place.clone(), failure })
            .collect();
        self.take_records();
        self.collect();
        Ok(())
    }
}
