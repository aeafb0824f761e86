//! Seeking within a run, and switching to a replayed run.

use super::{Preview, RecentEvents, Scene, changes_content};
use crate::model::{ActorName, AssetKind, ScenarioId, Source};
use crate::runtime::Tick;
use crate::sandbox::{RecordedRun, Replay, Setup};

impl Preview {
    pub fn is_in_the_past(&self) -> bool {
        self.sandbox.now() < self.history.end()
    }

    /// Returns a warning of how much of the run an input would discard, if the view is in the past.
    pub fn discard_warning(&self) -> Option<String> {
        let (now, reach) = (self.sandbox.now(), self.history.furthest());
        (now < reach).then(|| {
            format!("Drops the later {} of this run", self.sandbox.describe_ticks(reach - now))
        })
    }

    /// Pauses at a moment of the run.
    pub fn seek(&mut self, moment: Tick) {
        self.is_playing = false;
        if moment.min(self.history.end()) != self.sandbox.now() {
            self.history.seek(&mut self.sandbox, moment);
            self.reset_after_jump();
        }
    }

    /// Plays a scenario as it is written, and pauses at a moment. It selects the `subject`, if any.
    pub fn play_until(&mut self, scenario: ScenarioId, moment: Tick, subject: Option<&ActorName>) {
        self.seed = None;
        self.play(Scene::Scenario(scenario));
        if let Some(actor) =
            self.sandbox.scenario.actors.iter().find(|it| Some(&it.name) == subject)
        {
            self.selection = vec![actor.id];
        }
        self.is_playing = moment > self.sandbox.now();
        self.run_until = self.is_playing.then_some(moment);
    }

    /// Returns the run that a replay would repeat.
    pub fn recording(&self) -> RecordedRun {
        self.interrupted_run.clone().unwrap_or_else(|| self.current_recording())
    }

    pub(super) fn current_recording(&self) -> RecordedRun {
        RecordedRun {
            setup: self.start_setup.clone(),
            inputs: self.history.inputs().cloned().collect(),
            end: self.history.furthest(),
        }
    }

    /// Returns whether the project has changed since that run began, in a way that may affect it.
    pub fn is_edited(&self) -> bool {
        let Setup { project: old, scenario, .. } =
            self.interrupted_run.as_ref().map_or(&self.start_setup, |take| &take.setup);
        let new = self.project();
        let scenario = Source::Asset(AssetKind::Scenario.with_id(scenario));
        self.interrupted_run.is_some()
            || changes_content(old, new)
            || (matches!(self.scene, Scene::Scenario(_)) && new.source_differs(old, &scenario))
    }

    /// Continues with a run that was replayed from `setup`.
    pub fn adopt_replay(&mut self, replay: Replay, setup: Setup) {
        self.sandbox = replay.sandbox;
        self.history = replay.history;
        self.start_setup = setup;
        self.divergence = replay.divergence.map(|divergence| divergence.moment);
        self.interrupted_run = None;
        self.is_playing = false;
        self.run_id += 1;
        self.reset_after_jump();
    }

    /// Resets the state that belonged to another moment. Actors that still exist stay selected.
    pub(super) fn reset_after_jump(&mut self) {
        self.recent = RecentEvents::at(&self.sandbox, &self.history);
        self.run_until = None;
        self.pending_seconds = 0.0;
        self.version += 1;
        self.manual_changes += 1;
        self.selection.retain(|&actor| self.sandbox.runtime.contains(actor));
        self.watches.clear();
        self.update_probe();
    }
}
