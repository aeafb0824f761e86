//! Plays one scenario with several values of a setting, over many seeds.

mod measure;
mod results;
mod setting;
mod stats;
mod value;

use std::num::NonZeroU32;
use std::sync::Arc;

use rayon::prelude::*;

pub use measure::Measure;
pub use results::{Results, Row};
pub use setting::Setting;
pub use stats::Stats;
pub use value::Value;

use adjutant_core::model::{Problem, ScenarioId, limits};
use adjutant_core::runtime::{Pack, large_stack};
use adjutant_project::{Progress, Project, ResolvedScenario};

use super::Sandbox;
use measure::{MetricsRecorder, RunMetrics};

/// The number of ticks between a run's progress reports, at which it can also be cancelled.
const PROGRESS_TICKS: u64 = 16;

/// A description of a comparison.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub scenario: ScenarioId,
    /// The setting to vary. With `None`, the project plays unchanged.
    pub variation: Option<Variation>,
    pub seeds: SeedCount,
}

/// A setting, and its value in each variant. The other variants are compared with the first.
#[derive(Clone, Debug, PartialEq)]
pub struct Variation {
    setting: Setting,
    values: Vec<Value>,
}

/// How many seeds each variant plays, counting up from the scenario's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SeedCount(NonZeroU32);

/// Why a comparison cannot be made.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no setting \"{name}\" to vary; {fix}")]
    UnknownSetting { name: String, fix: String },
    #[error("\"{typed}\" is not a valid value for {setting}; use {expected}")]
    WrongValue { setting: String, typed: String, expected: &'static str },
    #[error("{0} is given twice; give each value once")]
    DuplicateValue(Value),
    #[error("give from 1 value up to the limit of {}, with commas between", limits::VARIANTS)]
    VariantCount,
    #[error("use from 1 seed up to the limit of {}", limits::SEEDS)]
    SeedCount,
    #[error("with {variant}, {}; {}", .problem.message, .problem.fix)]
    InvalidVariant { variant: String, problem: Box<Problem> },
    #[error("cannot start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("it was cancelled")]
    Cancelled,
}

/// The project with one value in place, ready to play.
struct Variant {
    pack: Arc<Pack>,
    scenario: Arc<ResolvedScenario>,
}

impl Plan {
    /// Plays every variant with every seed, on all cores. The results do not depend on how many.
    pub fn run(&self, project: &Project, progress: &Progress) -> Result<Results, Error> {
        let pool = rayon::ThreadPoolBuilder::new().stack_size(large_stack::STACK_BYTES).build()?;
        pool.install(|| {
            progress.begin("Checking", 0);
            let variants = self.values().into_iter().map(|value| self.variant(project, value));
            let variants: Vec<Variant> = variants.collect::<Result<_, _>>()?;
            let first = variants[0].scenario.seed;
            let seeds: Vec<u64> =
                (0..self.seeds.get()).map(|nth| first.wrapping_add(nth.into())).collect();

            let steps: u64 = variants.iter().map(Variant::progress_steps).sum();
            progress.begin("Playing", (steps as usize).saturating_mul(seeds.len()));
            let play = |variant: &Variant| -> Result<Vec<RunMetrics>, Error> {
                seeds.par_iter().with_max_len(1).map(|&seed| variant.play(seed, progress)).collect()
            };
            let metrics = variants.par_iter().map(play).collect::<Result<_, _>>()?;
            Ok(Results { plan: self.clone(), seeds, metrics })
        })
    }

    /// Returns the value of each variant. There is always at least one.
    fn values(&self) -> Vec<Option<Value>> {
        match &self.variation {
            Some(variation) => variation.values.iter().copied().map(Some).collect(),
            None => vec![None],
        }
    }

    fn variant(&self, project: &Project, value: Option<Value>) -> Result<Variant, Error> {
        let mut project = project.clone();
        let mut name = "the project as it is".to_owned();
        if let Some((Variation { setting, .. }, value)) = self.variation.as_ref().zip(value) {
            setting.set(&mut project, &self.scenario, value)?;
            name = format!("{setting} at {value}");
        }
        let checked = adjutant_project::check(&project, None);
        if let Some(problem) = checked.problems.into_iter().find(Problem::is_error) {
            return Err(Error::InvalidVariant { variant: name, problem: Box::new(problem) });
        }
        let (scenario, _) = ResolvedScenario::new(&project, &self.scenario, &checked.pack);
        Ok(Variant { pack: checked.pack, scenario: Arc::new(scenario) })
    }
}

impl Variant {
    fn progress_steps(&self) -> u64 {
        self.scenario.last_tick.0 / PROGRESS_TICKS + 1
    }

    fn play(&self, seed: u64, progress: &Progress) -> Result<RunMetrics, Error> {
        let mut sandbox = Sandbox::new(Arc::clone(&self.pack), Arc::clone(&self.scenario), seed);
        let mut recorder = MetricsRecorder::new(&sandbox);
        while !sandbox.is_over() {
            if sandbox.now().0.is_multiple_of(PROGRESS_TICKS) {
                progress.step().map_err(|_| Error::Cancelled)?;
            }
            sandbox.step();
            let records = sandbox.take_records();
            recorder.record_tick(&sandbox, &records);
        }
        Ok(recorder.metrics(&sandbox))
    }
}

impl Variation {
    /// Parses a comma-separated list of values.
    pub fn parse(
        project: &Project,
        scenario: &str,
        setting: Setting,
        typed: &str,
    ) -> Result<Self, Error> {
        let mut values = Vec::new();
        for word in typed.split([',', '，']).map(str::trim).filter(|word| !word.is_empty()) {
            let value = setting.parse(project, scenario, word)?;
            if values.contains(&value) {
                return Err(Error::DuplicateValue(value));
            } else if values.len() == limits::VARIANTS {
                return Err(Error::VariantCount);
            }
            values.push(value);
        }
        if values.is_empty() { Err(Error::VariantCount) } else { Ok(Self { setting, values }) }
    }

    /// Uses the setting's current value, followed by some that are worth comparing with it.
    pub fn with_suggested_values(
        project: &Project,
        scenario: &str,
        setting: Setting,
    ) -> Result<Self, Error> {
        Ok(Self { values: setting.values_to_try(project, scenario)?, setting })
    }

    pub fn values(&self) -> &[Value] {
        &self.values
    }
}

impl SeedCount {
    pub fn new(count: u32) -> Result<Self, Error> {
        NonZeroU32::new(count).filter(|_| count <= limits::SEEDS).map(Self).ok_or(Error::SeedCount)
    }

    pub fn get(self) -> u32 {
        self.0.get()
    }
}

impl std::str::FromStr for SeedCount {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        Self::new(typed.parse().map_err(|_| Error::SeedCount)?)
    }
}
