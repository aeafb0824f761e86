//! Runs that were replaced by others. A history is too large to keep, so only the inputs are kept.

use super::{Preview, Scene};
use crate::sandbox::{Replay, Setup, Take};

const MOST_KEPT: usize = 10;

#[derive(Clone)]
pub struct Dropped {
    pub scene: Scene,
    pub take: Take,
    /// The preview's version when the run was discarded, which identifies the run.
    version: u64,
}

impl Preview {
    /// Keeps the run that an input is about to cut short, if it would.
    pub(super) fn branch(&mut self) {
        if self.sandbox.now() < self.history.reach() {
            self.keep_run();
        }
    }

    /// Keeps the run before a restart. One without inputs is skipped, since it repeats by itself.
    pub(super) fn keep_if_played(&mut self) {
        if self.history.inputs().next().is_some() {
            self.keep_run();
        }
    }

    fn keep_run(&mut self) {
        let (scene, take) = (self.scene.clone(), self.own_take());
        self.dropped.insert(0, Dropped { scene, take, version: self.version });
        self.dropped.truncate(MOST_KEPT);
    }

    /// Returns the setup with which a discarded run would start now.
    pub fn setup_of(&self, run: &Dropped) -> Setup {
        self.running.setup(&run.scene, run.take.setup.seed)
    }

    /// Switches to a discarded run that was replayed from `setup`, and keeps the current one.
    pub fn switch_to(&mut self, run: Dropped, replay: Replay, setup: Setup) {
        self.dropped.retain(|other| other.version != run.version);
        self.keep_run();
        if self.scene != run.scene {
            self.selection.clear();
        }
        self.scene = run.scene;
        self.seed = setup.seed;
        self.adopt(replay, setup);
    }
}
