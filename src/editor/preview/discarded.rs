//! Runs that were replaced by others. A history is too large to keep, so only the inputs are kept.

use super::{Preview, Scene};
use crate::sandbox::{RecordedRun, Replay, Setup};

const MAX_DISCARDED_RUNS: usize = 10;

#[derive(Clone)]
pub struct DiscardedRun {
    pub scene: Scene,
    pub recording: RecordedRun,
    /// The preview's version when the run was discarded, which identifies the run.
    version: u64,
}

impl Preview {
    /// Keeps the run that an input is about to cut short, if it would.
    pub(super) fn keep_run_if_in_past(&mut self) {
        if self.sandbox.now() < self.history.furthest() {
            self.keep_run();
        }
    }

    /// Keeps the run before a restart. One without inputs is skipped, since it repeats by itself.
    pub(super) fn keep_run_if_has_inputs(&mut self) {
        if self.history.inputs().next().is_some() {
            self.keep_run();
        }
    }

    fn keep_run(&mut self) {
        let (scene, recording) = (self.scene.clone(), self.current_recording());
        self.discarded_runs.insert(0, DiscardedRun { scene, recording, version: self.version });
        self.discarded_runs.truncate(MAX_DISCARDED_RUNS);
    }

    /// Returns the setup with which a discarded run would start now.
    pub fn setup_of(&self, run: &DiscardedRun) -> Setup {
        self.running.setup(&run.scene, run.recording.setup.seed)
    }

    /// Switches to a discarded run that was replayed from `setup`, and keeps the current one.
    pub fn switch_to(&mut self, run: DiscardedRun, replay: Replay, setup: Setup) {
        self.discarded_runs.retain(|other| other.version != run.version);
        self.keep_run();
        if self.scene != run.scene {
            self.selection.clear();
        }
        self.scene = run.scene;
        self.seed = setup.seed;
        self.adopt_replay(replay, setup);
    }
}
