//! Plays one scenario with several values of one or two settings, over many seeds.

mod army;
mod literal;
mod measure;
mod results;
mod setting;
mod solve;
mod stats;
mod value;

use std::num::NonZeroU32;
use std::sync::Arc;

use rayon::prelude::*;

pub use measure::{Measure, Metric};
pub use results::{Results, Row};
pub use setting::Setting;
pub use solve::{Goal, Solution};
pub use stats::Stats;
pub use value::{Value, Variant};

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
    /// Every combination of their values is played. With none, the project plays unchanged.
    pub variations: Vec<Variation>,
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
    #[error("there is no room for {size} as {setting}; use at most {room}, or a larger map")]
    NoRoom { setting: String, size: u32, room: u32 },
    #[error("{0} is given twice; give each value once")]
    DuplicateValue(Value),
    #[error("give from 1 value up to the limit of {}, with commas between", limits::VARIANTS)]
    VariantCount,
    #[error("vary at most two settings, and each only once")]
    SettingCount,
    #[error(
        "\"{0}\" is not a range; write it from low to high, as 10..80, or with a step, as 10..80:5"
    )]
    WrongRange(String),
    #[error("\"{0}\" is not a goal; write a measure and its mean, as in \"red wins=0.5\"")]
    WrongGoal(String),
    #[error("\"{0}\" is a share of the runs; give it a goal from 0 to 1, such as 0.5 for half")]
    ImpossibleShare(String),
    #[error("there is no measure \"{name}\"; {fix}")]
    UnknownMeasure { name: String, fix: String },
    #[error("to solve, vary one number over a range, such as 10..80")]
    NoRange,
    #[error("use from 1 seed up to the limit of {}", limits::SEEDS)]
    SeedCount,
    #[error("with {variant}, {}; {}", .problem.message, .problem.fix)]
    InvalidVariant { variant: String, problem: Box<Problem> },
    #[error("cannot start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("it was cancelled")]
    Cancelled,
}

/// The project with a variant's values in place, ready to play.
struct PreparedVariant {
    pack: Arc<Pack>,
    scenario: Arc<ResolvedScenario>,
}

impl Plan {
    /// Plays every variant with every seed, on all cores. The results do not depend on how many.
    pub fn run(&self, project: &Project, progress: &Progress) -> Result<Results, Error> {
        let pool = rayon::ThreadPoolBuilder::new().stack_size(large_stack::STACK_BYTES).build()?;
        pool.install(|| {
            if matches!(&self.variations[..], [_, _, _, ..])
                || matches!(&self.variations[..], [a, b] if a.setting == b.setting)
            {
                return Err(Error::SettingCount);
            }
            progress.begin("Checking", 0);
            let variants = self.variants().into_par_iter().map(|it| self.prepare(project, &it));
            // The first error is the same for any number of threads.
            let variants: Vec<PreparedVariant> =
                Vec::from_par_iter(variants).into_iter().collect::<Result<_, _>>()?;
            let first = variants[0].scenario.seed;
            let seeds: Vec<u64> =
                (0..self.seeds.get()).map(|nth| first.wrapping_add(nth.into())).collect();

            let steps: u64 = variants.iter().map(PreparedVariant::progress_steps).sum();
            progress.begin("Playing", (steps as usize).saturating_mul(seeds.len()));
            let play = |variant: &PreparedVariant| -> Result<Vec<RunMetrics>, Error> {
                seeds.par_iter().with_max_len(1).map(|&seed| variant.play(seed, progress)).collect()
            };
            let runs = variants.par_iter().map(play).collect::<Result<_, _>>()?;
            let metrics = Metric::all(&variants[0].scenario);
            Ok(Results { plan: self.clone(), seeds, metrics, runs })
        })
    }

    /// Returns every combination of values. There is always at least one.
    pub fn variants(&self) -> Vec<Variant> {
        self.variations.iter().fold(vec![Variant::default()], |variants, variation| {
            let extended = |it: &Variant| {
                Vec::from_iter(
                    variation.values.iter().map(|&last| Variant([&it.0[..], &[last]].concat())),
                )
            };
            variants.iter().flat_map(extended).collect()
        })
    }

    /// Puts a variant's values into a project.
    pub fn apply(&self, variant: &Variant, project: &mut Project) -> Result<(), Error> {
        let mut values = self.variations.iter().zip(&variant.0);
        values.try_for_each(|(it, &value)| it.setting.set(project, &self.scenario, value))
    }

    fn prepare(&self, project: &Project, variant: &Variant) -> Result<PreparedVariant, Error> {
        let mut project = project.clone();
        self.apply(variant, &mut project)?;
        let values = self.variations.iter().zip(&variant.0);
        let values = Vec::from_iter(values.map(|(it, value)| format!("{} at {value}", it.setting)));
        let name = if values.is_empty() {
            "the project as it is".to_owned()
        } else {
            values.join(" and ")
        };
        let checked = adjutant_project::check(&project, None);
        if let Some(problem) = checked.problems.into_iter().find(Problem::is_error) {
            return Err(Error::InvalidVariant { variant: name, problem: Box::new(problem) });
        }
        let (scenario, _) = ResolvedScenario::new(&project, &self.scenario, &checked.pack);
        Ok(PreparedVariant { pack: checked.pack, scenario: Arc::new(scenario) })
    }
}

impl PreparedVariant {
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
    /// Parses a comma-separated list of values and ranges.
    pub fn parse(
        project: &Project,
        scenario: &str,
        setting: Setting,
        typed: &str,
    ) -> Result<Self, Error> {
        let mut values = Vec::new();
        for word in typed.split([',', '，']).map(str::trim).filter(|word| !word.is_empty()) {
            let is_whole = || setting.parse(project, scenario, "0.5").is_err();
            let words = if word.contains("..") {
                value::expand_range(word, is_whole())?
            } else {
                vec![word.to_owned()]
            };
            for word in words {
                let value = setting.parse(project, scenario, &word)?;
                if values.contains(&value) {
                    return Err(Error::DuplicateValue(value));
                } else if values.len() == limits::VARIANTS {
                    return Err(Error::VariantCount);
                }
                values.push(value);
            }
        }
        if values.is_empty() { Err(Error::VariantCount) } else { Ok(Self { setting, values }) }
    }

    /// Parses the range of a search, which takes steps of its own, up to the range's very end.
    pub fn parse_range(
        project: &Project,
        scenario: &str,
        setting: Setting,
        typed: &str,
    ) -> Result<Self, Error> {
        let stepped = typed.rsplit_once(':').filter(|(range, _)| range.contains(".."));
        Self::parse(project, scenario, setting, stepped.map_or(typed, |(range, _)| range))
    }

    /// Uses the setting's current value, followed by some that are worth comparing with it.
    pub fn with_suggested_values(
        project: &Project,
        scenario: &str,
        setting: Setting,
    ) -> Result<Self, Error> {
        let mut values = setting.values_to_try(project, scenario)?;
        // Nothing but a check knows the range of a literal, such as a place on the map.
        if let (Setting::Literal(_), Some(&current)) = (&setting, values.first()) {
            let is_valid = |value: Value| {
                let mut project = project.clone();
                setting.set(&mut project, scenario, value).is_ok()
                    && !adjutant_project::check(&project, None)
                        .problems
                        .iter()
                        .any(Problem::is_error)
            };
            values.retain(|&value| value == current || is_valid(value));
        }
        Ok(Self { values, setting })
    }

    pub fn setting(&self) -> &Setting {
        &self.setting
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
