//! Runs that others took the place of. A history is too large to keep, so each is only its inputs.

use super::{Preview, Scene};
use crate::sandbox::{Replay, Setup, Take};

const MOST_KEPT: usize = 10;

#[derive(Clone)]
pub struct Dropped {
    pub scene: Scene,
    pub take: Take,
    /// The preview's as the run was dropped, which tells it from the others.
    version: u64,
}

impl Preview {
    /// Keeps the run that an input is about to cut short, if it would.
    pub(super) fn branch(&mut self) {
        if self.sandbox.now() < self.history.reach() {
            self.keep_run();
        }
    }

    /// Before starting over. A run without inputs comes again by itself.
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

    /// What a dropped run would start from now.
    pub fn setup_of(&self, run: &Dropped) -> Setup {
        self.running.setup(&run.scene, run.take.setup.seed)
    }

    /// Goes on with a dropped run, as it was replayed from `setup`, and keeps this one in its place.
    pub fn switch_to(&mut self, run: Dropped, replay: Replay, setup: Setup) {
        self.dropped.retain(|other| other.version != run.version);
        self.keep_run();
        if self.scene != run.scene {
            self.selection.clear();
        }
        (self.scene, self.seed) = (run.scene, setup.seed);
        self.adopt(replay, setup);
    }
}
