//! Seeking within a run, and switching to a replayed run.

use std::sync::Arc;
use std::time::Duration;

use adjutant_core::model::{ActorName, ScenarioId};
use adjutant_core::runtime::{ActorId, Tick};
use adjutant_sandbox::simulation::Request;
use adjutant_sandbox::{RecordedRun, Replay, Setup};

use super::selection::PendingSelection;
use super::{Preview, Scene};

/// A run that was replaced by another, and can be brought back.
#[derive(Clone)]
pub struct DiscardedRun {
    pub scene: Scene,
    pub recording: Arc<RecordedRun>,
}

impl Preview {
    pub fn is_in_the_past(&self) -> bool {
        self.world.now() < self.history.end()
    }

    /// Returns a warning of how much of the run an input would discard, if the view is in the past.
    pub fn discard_warning(&self) -> Option<String> {
        let (now, reach) = (self.world.now(), self.history.furthest());
        if let Some(game) = self.game() {
            let is_live = game.state.is_live();
            let warning = if is_live {
                "Goes to the game as it is now"
            } else {
                "Only the sandbox and a live game take orders"
            };
            return (now < reach || !is_live).then(|| warning.to_owned());
        }
        (now < reach).then(|| {
            format!("Drops the later {} of this run", self.world.describe_ticks(reach - now))
        })
    }

    /// Pauses at a moment of the run.
    pub fn seek(&mut self, moment: Tick) {
        self.is_playing = false;
        self.stop_clock();
        self.seek_target = Some(moment);
        self.send(Request::Seek(moment));
    }

    /// Returns the moment that is shown, or that a seek is on its way to.
    pub fn target_moment(&self) -> Tick {
        self.seek_target.unwrap_or(self.world.now()).clamp(self.history.start(), self.history.end())
    }

    pub fn seek_by(&mut self, ticks: i64) {
        self.seek(Tick(self.target_moment().0.saturating_add_signed(ticks)));
    }

    /// Pauses at a moment, and selects an actor if it exists then.
    pub fn seek_to_actor(&mut self, moment: Tick, actor: ActorId) {
        self.pending_selection = Some(PendingSelection::Actor(actor));
        self.seek(moment);
    }

    /// Plays a scenario as it is written, and pauses at a moment. It selects the `subject`, if any.
    pub fn play_until(&mut self, scenario: ScenarioId, moment: Tick, subject: Option<&ActorName>) {
        self.seed = None;
        self.play(Scene::Scenario(scenario));
        self.pending_selection = Some(PendingSelection::Subject(subject.cloned()));
        self.is_playing = true;
        self.run_until = Some(moment);
        self.receive(Duration::ZERO);
    }

    /// Returns the run that a replay would repeat.
    pub fn recording(&self) -> RecordedRun {
        self.run.recording(&*self.history)
    }

    /// Returns the setup with which a discarded run would start now.
    pub fn setup_of(&self, run: &DiscardedRun) -> Setup {
        self.running.setup(&run.scene, run.recording.setup.seed)
    }

    /// Continues with a run that was replayed from `setup`. If that is a `discarded` run, the
    /// current one takes its place in the list.
    pub fn adopt_replay(&mut self, replay: Replay, setup: Setup, discarded: Option<DiscardedRun>) {
        self.leave_game();
        let run = self.next_run();
        let keeps_old_run = discarded.is_some();
        if let Some(DiscardedRun { scene, recording }) = discarded {
            self.discarded_runs.retain(|it| !Arc::ptr_eq(&it.recording, &recording));
            if self.scene != scene {
                self.selection.clear();
            }
            self.scene = scene;
            self.seed = setup.seed;
        }
        self.is_playing = false;
        self.send(Request::Adopt { run, replay: Box::new((replay, setup)), keeps_old_run });
    }
}
