//! Measures a run. Measuring changes nothing, so the run is the one that `adjutant run` plays.

use adjutant_core::colony::{ClaimChange, Record, Task};
use adjutant_core::model::{InputOf, Location};
use adjutant_core::runtime::program::TaskOrigin;
use adjutant_core::runtime::{ActorId, Event, EventKind, Host, OrderChange, Outcome, Tick};
use adjutant_project::ResolvedScenario;
use adjutant_world::World;
use rustc_hash::FxHashMap;

use crate::{Sandbox, Topic};

/// A shorter idle time is only the gap between one task and its follow-up.
const MIN_IDLE_SECONDS: f64 = 2.0;

macro_rules! measures {
    ($($measure:ident $column:literal $label:literal $help:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Measure { $($measure,)+ }

        impl Measure {
            pub const ALL: &[Self] = &[$(Self::$measure),+];

            /// Returns its heading in a CSV file.
            pub fn column(self) -> &'static str {
                match self { $(Self::$measure => $column,)+ }
            }

            pub fn label(self) -> &'static str {
                match self { $(Self::$measure => $label,)+ }
            }

            pub fn help(self) -> &'static str {
                match self { $(Self::$measure => $help,)+ }
            }
        }
    };
}

measures! {
    TasksDone "tasks_done" "Tasks done" "Claims that were completed, of every task type.",
    TimeToFinish "seconds_to_finish" "Time to finish (s)"
        "When the work first ran out: the script is over, no unit has an order, and no task is posted. Needs do not count.",
    DistanceWalked "tiles_walked" "Distance walked (tiles)" "The total for all units.",
    IdleShare "idle_percent" "Idle share (%)"
        "The share of the units' time that they had no order, until the work ran out.",
    Refusals "refusals" "Refusals" "Orders that a unit or its leader would not obey.",
    OrdersSucceeded "orders_succeeded" "Orders succeeded" "Includes the task board's orders.",
    OrdersFailed "orders_failed" "Orders failed" "Includes the task board's orders.",
    ClaimsReleased "claims_released" "Claims released" "Claims that ended with their task not done.",
    UnitsLeft "units_left" "Units left" "The units that are in the world at the end, dead or alive.",
    ExpectationsFailed "expectations_failed" "Expectations failed" "Those that the scenario lists.",
    Floods "floods" "Floods" "The number of path searches (flood fills) that the task board made.",
    TilesFlooded "tiles_flooded" "Tiles flooded"
        "The tiles that those searches visited, which is what choosing tasks costs a game.",
    Seconds "seconds" "Length of the run (s)" "The scenario's end condition can cut a run short.",
}

impl Measure {
    /// Returns whether it is shown even when it is the same in every run.
    pub(super) fn is_main(self) -> bool {
        use Measure::*;
        matches!(self, TasksDone | TimeToFinish | DistanceWalked | IdleShare | Refusals)
    }
}

/// A built-in measure, or one of the scenario's own.
#[derive(Clone, Debug, PartialEq)]
pub struct Metric {
    /// Its position among the values of a run.
    pub(super) position: usize,
    pub builtin: Option<Measure>,
    pub label: String,
    /// Whether it is 0 or 1 in each run.
    pub is_rate: bool,
}

impl Metric {
    /// Returns the built-in measures, and then the scenario's own, which keep their names.
    pub(super) fn all(scenario: &ResolvedScenario) -> Vec<Self> {
        let is_free = |it: &&Measure| scenario.measures.iter().all(|own| own.name != it.column());
        let own = (Measure::ALL.len()..).zip(&scenario.measures).map(|(position, it)| Self {
            position,
            builtin: None,
            label: it.name.clone(),
            is_rate: it.is_condition,
        });
        Measure::ALL.iter().filter(is_free).map(|&it| it.into()).chain(own).collect()
    }

    /// Returns its heading in a CSV file.
    pub fn column(&self) -> &str {
        self.builtin.map_or(&self.label, |it| it.column())
    }

    pub fn help(&self) -> &'static str {
        self.builtin.map_or("The scenario's own measure, taken as a run ends.", Measure::help)
    }
}

impl From<Measure> for Metric {
    fn from(measure: Measure) -> Self {
        let label = measure.label().to_owned();
        Self { position: measure as usize, builtin: Some(measure), label, is_rate: false }
    }
}

/// The measures of one run.
#[derive(Clone, Debug, PartialEq)]
pub struct RunMetrics {
    /// The values, in the order of [`Measure::ALL`], and then the scenario's own.
    pub(super) values: Vec<Option<f64>>,
    /// The hash of the final state, as `adjutant run` prints it.
    pub hash: u64,
    /// The first order of the script that was rejected, in words.
    pub(super) rejection: Option<String>,
    /// Whether the time ran out before the scenario's end condition held, while units still walked.
    pub(super) is_cut_short: bool,
}

impl RunMetrics {
    /// Returns `None` for the time of an unfinished run, and for the idle share with no units.
    pub fn get(&self, metric: &Metric) -> Option<f64> {
        self.values[metric.position]
    }
}

#[derive(Default)]
pub struct MetricsRecorder {
    /// The totals of the measures that count records.
    counts: FxHashMap<Measure, f64>,
    positions: FxHashMap<ActorId, Location>,
    tiles_walked: f64,
    /// Whether any unit walked in the latest tick.
    is_moving: bool,
    time: UnitTicks,
    work: WorkPhase,
    rejection: Option<String>,
}

/// Tick counts, summed over all units.
#[derive(Clone, Copy, Default)]
struct UnitTicks {
    idle: u64,
    total: u64,
}

#[derive(Clone, Copy, Default)]
enum WorkPhase {
    #[default]
    NotStarted,
    Active,
    /// There has been no work since this tick. The counts are those at that tick.
    Idle(Tick, UnitTicks),
    Finished(Tick, UnitTicks),
}

impl MetricsRecorder {
    pub fn new(sandbox: &Sandbox) -> Self {
        let placed = |unit: ActorId| Some((unit, sandbox.world.host.position(unit)?));
        Self {
            positions: sandbox.world.runtime.units().filter_map(placed).collect(),
            ..Self::default()
        }
    }

    /// Call it after each tick, with that tick's records.
    pub fn record_tick(&mut self, sandbox: &Sandbox, records: &[Record]) {
        for record in records {
            if let Some(measure) = counter_for(record) {
                *self.counts.entry(measure).or_default() += 1.0;
            } else if let Record::Runtime(event) = record
                && event.kind == EventKind::Removed
            {
                self.positions.remove(&event.actor);
            }
        }
        if self.rejection.is_none() {
            self.rejection = records.iter().find_map(|it| script_rejection(sandbox, it));
        }
        let walked_before = self.tiles_walked;
        for unit in sandbox.world.runtime.units() {
            self.time.total += 1;
            self.time.idle += u64::from(sandbox.world.runtime.current_order(unit).is_none());
            if let Some(at) = sandbox.world.host.position(unit) {
                let from = self.positions.insert(unit, at);
                self.tiles_walked += from.map_or(0.0, |from| from.distance(at));
            }
        }
        self.is_moving = self.tiles_walked > walked_before;
        let now = sandbox.now();
        self.work = match self.work {
            WorkPhase::Finished(..) => return,
            _ if has_work(sandbox) => WorkPhase::Active,
            WorkPhase::Active => WorkPhase::Idle(now, self.time),
            WorkPhase::Idle(since, time)
                if now - since >= sandbox.pack().ticks(MIN_IDLE_SECONDS)
                    && !has_script_left(sandbox) =>
            {
                WorkPhase::Finished(since, time)
            }
            same => same,
        };
    }

    pub fn metrics(&self, sandbox: &Sandbox) -> RunMetrics {
        use Measure::*;
        let (end, time) = match self.work {
            WorkPhase::Idle(since, time) | WorkPhase::Finished(since, time) => (Some(since), time),
            WorkPhase::NotStarted | WorkPhase::Active => (None, self.time),
        };
        let stats = sandbox.world.board.search_stats();
        let failed = sandbox.verdicts.iter().filter(|verdict| verdict.failure.is_some()).count();
        let value = |measure: &Measure| match measure {
            TimeToFinish => end.map(|end| sandbox.pack().seconds(end - Tick(0))),
            DistanceWalked => Some(self.tiles_walked),
            IdleShare => (time.total > 0).then(|| 100.0 * time.idle as f64 / time.total as f64),
            UnitsLeft => Some(sandbox.world.runtime.units().count() as f64),
            ExpectationsFailed => Some(failed as f64),
            Seconds => sandbox.end.as_ref().map(|end| sandbox.pack().seconds(end.tick - Tick(0))),
            Floods => Some(stats.floods as f64),
            TilesFlooded => Some(stats.tiles as f64),
            TasksDone | Refusals | OrdersSucceeded | OrdersFailed | ClaimsReleased => {
                Some(self.counts.get(measure).copied().unwrap_or(0.0))
            }
        };
        let own = sandbox.end.iter().flat_map(|end| end.measures.iter().copied());
        let scenario = &sandbox.scenario;
        let is_out_of_time = sandbox.end.as_ref().is_some_and(|it| it.tick >= scenario.last_tick);
        RunMetrics {
            is_cut_short: is_out_of_time && scenario.ends_when.is_some() && self.is_moving,
            values: Measure::ALL.iter().map(value).chain(own).collect(),
            hash: sandbox.hash(),
            rejection: self.rejection.clone(),
        }
    }
}

fn counter_for(record: &Record) -> Option<Measure> {
    match record {
        _ if Topic::of(record) == Topic::Refusal => Some(Measure::Refusals),
        Record::Board(event) => match event.change {
            ClaimChange::Completed => Some(Measure::TasksDone),
            ClaimChange::Released(_) => Some(Measure::ClaimsReleased),
            _ => None,
        },
        Record::Runtime(Event { kind: EventKind::Order { change, .. }, .. }) => match change {
            OrderChange::Ended(Outcome::Succeeded) => Some(Measure::OrdersSucceeded),
            OrderChange::Ended(Outcome::Failed) => Some(Measure::OrdersFailed),
            _ => None,
        },
        Record::Runtime(_) => None,
    }
}

/// A refusal is left out, since it has a measure of its own.
fn script_rejection(sandbox: &Sandbox, record: &Record) -> Option<String> {
    use InputOf::{Append, InsertFront, Issue};
    let Record::Runtime(Event { tick, kind: EventKind::Order { command, change, .. }, .. }) =
        record
    else {
        return None;
    };
    let OrderChange::Rejected(reason) = change else { return None };
    let script = &sandbox.scenario.script;
    let steps = script[script.partition_point(|(due, _)| due < tick)..].iter();
    let is_scripted = steps.take_while(|(due, _)| due == tick).any(|(_, step)| {
        matches!(step, Issue { command: given, .. } | Append { command: given, .. }
            | InsertFront { command: given, .. } if given == command)
    });
    (is_scripted && Topic::of(record) != Topic::Refusal).then(|| {
        let view = sandbox.view();
        let (name, time) = (view.command_name(*command), view.describe_time(*tick));
        format!("{name} at {time}: {}", view.describe_reason(reason))
    })
}

/// Returns whether any work is left. Needs do not count, as their tasks never leave the board.
fn has_work(sandbox: &Sandbox) -> bool {
    let World { runtime, board, .. } = &sandbox.world;
    let is_work = |task: Task| {
        !matches!(sandbox.pack().task_types[task.task_type].origin, TaskOrigin::Need(..))
    };
    let is_working = |unit: ActorId| {
        runtime.current_order(unit).is_some() && board.claim_of(unit).is_none_or(is_work)
    };
    runtime.units().any(is_working) || board.tasks().into_iter().any(is_work)
}

fn has_script_left(sandbox: &Sandbox) -> bool {
    sandbox.scenario.script.last().is_some_and(|&(due, _)| due >= sandbox.now())
}
