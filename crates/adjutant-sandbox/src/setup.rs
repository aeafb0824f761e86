//! Everything that is needed to start a run.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use adjutant_core::model::{ActorName, Real, Scenario, ScenarioId, ScriptStep, Step, limits};
use adjutant_core::runtime::{Pack, Tick};
use adjutant_project::{Error, Progress, Project, ResolvedScenario};

use super::history::{Change, TimedChange};
use super::{RecordedInput, Sandbox, Verdict, WorldView};

#[derive(Clone)]
pub struct Setup {
    pub project: Project,
    pub pack: Arc<Pack>,
    pub scenario: ScenarioId,
    /// A seed that overrides the scenario's.
    pub seed: Option<u64>,
}

impl Setup {
    pub fn start(&self) -> Sandbox {
        let (scenario, _) = ResolvedScenario::new(&self.project, &self.scenario, &self.pack);
        let seed = self.seed.unwrap_or(scenario.seed);
        Sandbox::new(Arc::clone(&self.pack), Arc::new(scenario), seed)
    }

    /// Returns the world just after its actors have first looked around, before any has moved.
    pub fn first_look(&self) -> Box<dyn WorldView> {
        let mut sandbox = self.start();
        sandbox.world.runtime.decide(&mut sandbox.world.host);
        Box::new(sandbox)
    }

    /// Plays the scenario to its end.
    pub fn run_to_end(&self, progress: &Progress) -> Result<Vec<Verdict>, Error> {
        let mut sandbox = self.start();
        while !sandbox.is_over() {
            progress.step()?;
            sandbox.step();
            sandbox.take_records();
        }
        Ok(sandbox.verdicts)
    }

    pub fn scenario(&self) -> Scenario {
        self.project.scenarios.get(&self.scenario).map(|it| (**it).clone()).unwrap_or_default()
    }

    /// Returns a copy in which `scenario` replaces the current one.
    pub(super) fn with_scenario(&self, scenario: Scenario) -> Self {
        let mut setup = self.clone();
        setup.project.scenarios.insert(self.scenario.clone(), Arc::new(scenario));
        setup
    }

    /// Returns a tick's time, with the fewest decimals that convert back to the same tick.
    pub(super) fn seconds_at(&self, tick: Tick) -> Real {
        let span = tick - Tick(0);
        let exact = self.pack.seconds(span);
        let mut rounded = [1e2, 1e3, 1e4].into_iter().map(|scale| (exact * scale).round() / scale);
        Real::new(rounded.find(|&seconds| self.pack.ticks(seconds) == span).unwrap_or(exact))
    }

    pub(super) fn script_of<'a>(
        &self,
        inputs: impl Iterator<Item = &'a RecordedInput> + Clone,
    ) -> (Vec<(Real, ScriptStep)>, Vec<ActorName>) {
        let later: BTreeSet<&ActorName> =
            inputs.clone().flat_map(|recorded| &recorded.later).collect();
        let script = inputs.map(|recorded| (self.seconds_at(recorded.tick), recorded.step.clone()));
        (script.collect(), later.into_iter().cloned().collect())
    }

    /// Resolves inputs against this version of the project. Invalid ones are marked as skipped.
    pub(super) fn resolve_inputs(&self, inputs: &[RecordedInput]) -> Vec<TimedChange> {
        if inputs.is_empty() {
            return Vec::new();
        }
        let resolve_without = |errors: &BTreeMap<usize, String>| {
            let kept = inputs.iter().enumerate().filter(|(at, _)| !errors.contains_key(at));
            let (script, later) = self.script_of(kept.map(|(_, recorded)| recorded));
            let (seconds, expect) = (Real::new(limits::SCENARIO_SECONDS), Vec::new());
            let setup =
                self.with_scenario(Scenario { script, later, seconds, expect, ..self.scenario() });
            ResolvedScenario::new(&setup.project, &self.scenario, &self.pack)
        };
        let problems = resolve_without(&BTreeMap::new()).1.into_iter().filter(|it| it.is_error());
        let mut errors: BTreeMap<usize, String> = (problems.rev())
            .filter_map(|problem| match problem.place.steps[..] {
                [Step::Field("script"), Step::Index(at), ..] => Some((at, problem.message)),
                _ => None,
            })
            .collect();
        let ResolvedScenario { script, later_actors, .. } = resolve_without(&errors).0;
        let mut script =
            script.into_iter().map(|(_, it)| Change::Input(it, Arc::clone(&later_actors)));
        let resolved = inputs.iter().enumerate().filter_map(|(at, recorded)| {
            let change = errors.remove(&at).map(Change::Skipped).or_else(|| script.next())?;
            Some(TimedChange { tick: recorded.tick, change, recorded: Some(recorded.clone()) })
        });
        resolved.collect()
    }
}
