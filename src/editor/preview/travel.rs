//! Moving through a run's time, and taking the run elsewhere.

use super::{News, Preview, Scene, changes_content};
use crate::model::{ActorName, AssetKind, ScenarioId, Source};
use crate::runtime::Tick;
use crate::sandbox::{Replay, Setup, Take};

impl Preview {
    pub fn is_in_the_past(&self) -> bool {
        self.sandbox.now() < self.history.end()
    }

    /// What an order or a tool would cost of the run, in the past.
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

    /// The run that a replay would repeat.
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

    /// Whether the project has changed in a way that may bear on that run, since it began.
    pub fn is_edited(&self) -> bool {
        let Setup { project: old, scenario, .. } =
            self.interrupted.as_ref().map_or(&self.origin, |take| &take.setup);
        let (new, scenario) =
            (self.project(), Source::Asset(AssetKind::Scenario.with_id(scenario)));
        self.interrupted.is_some()
            || changes_content(old, new)
            || (matches!(self.scene, Scene::Scenario(_)) && new.differs(old, &scenario))
    }

    /// Goes on with a run that was replayed from `setup`.
    pub fn adopt(&mut self, replay: Replay, setup: Setup) {
        (self.sandbox, self.history, self.origin) = (replay.sandbox, replay.history, setup);
        self.divergence = replay.divergence.map(|divergence| divergence.moment);
        (self.interrupted, self.is_playing, self.run) = (None, false, self.run + 1);
        self.arrive();
    }

    /// Drops all that was known of another moment. The selection stays for those who are there.
    pub(super) fn arrive(&mut self) {
        (self.news, self.goal, self.owed) = (News::at(&self.sandbox, &self.history), None, 0.0);
        (self.version, self.changes_by_hand) = (self.version + 1, self.changes_by_hand + 1);
        self.selection.retain(|&actor| self.sandbox.runtime.contains(actor));
        self.sights.clear();
        self.arm();
    }
}
