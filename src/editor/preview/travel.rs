//! Seeking within a run, and switching to a replayed run.

use super::{News, Preview, Scene, changes_content};
use crate::model::{ActorName, AssetKind, ScenarioId, Source};
use crate::runtime::Tick;
use crate::sandbox::{Replay, Setup, Take};

impl Preview {
    pub fn is_in_the_past(&self) -> bool {
        self.sandbox.now() < self.history.end()
    }

    /// Returns a warning of how much of the run an input would discard, if the view is in the past.
    pub fn loss_of_an_input(&self) -> Option<String> {
        let (now, reach) = (self.sandbox.now(), self.history.reach());
        (now < reach).then(|| {
            format!("Drops the later {} of this run", self.sandbox.describe_span(reach - now))
        })
    }

    /// Pauses at a moment of the run.
    pub fn seek(&mut self, moment: Tick) {
        self.is_playing = false;
        if moment.min(self.history.end()) != self.sandbox.now() {
            self.history.seek(&mut self.sandbox, moment);
            self.arrive();
        }
    }

    /// Plays a scenario as it is written, and pauses at a moment. It selects the `subject`, if any.
    pub fn play_until(&mut self, scenario: ScenarioId, moment: Tick, subject: Option<&ActorName>) {
        self.seed = None;
        self.play(Scene::Scenario(scenario));
        if let Some(actor) = self.sandbox.stage.actors.iter().find(|it| Some(&it.name) == subject) {
            self.selection = vec![actor.id];
        }
        self.is_playing = moment > self.sandbox.now();
        self.goal = self.is_playing.then_some(moment);
    }

    /// Returns the run that a replay would repeat.
    pub fn take(&self) -> Take {
        self.interrupted.clone().unwrap_or_else(|| self.own_take())
    }

    pub(super) fn own_take(&self) -> Take {
        Take {
            setup: self.origin.clone(),
            inputs: self.history.inputs().cloned().collect(),
            end: self.history.reach(),
        }
    }

    /// Returns whether the project has changed since that run began, in a way that may affect it.
    pub fn is_edited(&self) -> bool {
        let Setup { project: old, scenario, .. } =
            self.interrupted.as_ref().map_or(&self.origin, |take| &take.setup);
        let new = self.project();
        let scenario = Source::Asset(AssetKind::Scenario.with_id(scenario));
        self.interrupted.is_some()
            || changes_content(old, new)
            || (matches!(self.scene, Scene::Scenario(_)) && new.differs(old, &scenario))
    }

    /// Continues with a run that was replayed from `setup`.
    pub fn adopt(&mut self, replay: Replay, setup: Setup) {
        self.sandbox = replay.sandbox;
        self.history = replay.history;
        self.origin = setup;
        self.divergence = replay.divergence.map(|divergence| divergence.moment);
        self.interrupted = None;
        self.is_playing = false;
        self.run += 1;
        self.arrive();
    }

    /// Resets the state that belonged to another moment. Actors that still exist stay selected.
    pub(super) fn arrive(&mut self) {
        self.news = News::at(&self.sandbox, &self.history);
        self.goal = None;
        self.owed = 0.0;
        self.version += 1;
        self.changes_by_hand += 1;
        self.selection.retain(|&actor| self.sandbox.runtime.contains(actor));
        self.sights.clear();
        self.arm();
    }
}
