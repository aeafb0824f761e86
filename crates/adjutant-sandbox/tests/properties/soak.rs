//! The samples, left to themselves for a long time: memory stays flat, and nobody is stuck.
//!
//! `cargo test --release -p adjutant-sandbox eight_hours -- --ignored --nocapture`

use adjutant_sandbox::World;
use std::collections::BTreeMap;
use std::sync::Arc;

use adjutant_core::colony::{ClaimChange, Distances, Record};
use adjutant_core::model::{BodyShape, Location, Real};
use adjutant_core::runtime::{ActorId, Event, EventKind, Host, NodeRef, OrderId};
use adjutant_project::{Project, check};
use adjutant_sandbox::{Sandbox, Setup};

use super::step;
use crate::samples;

/// How many seconds each symptom may last. Each is checked once a second.
#[derive(Clone, Copy)]
struct TimeLimits {
    /// An order that can end, whether it runs or waits. A claim lasts as long as its order.
    order: u64,
    /// A unit that stays on one spot and in the same nodes, under any order.
    stillness: u64,
    /// A worker that is idle though its queue has a task that it could take.
    idleness: u64,
    /// A worker that completes no task, which shows one that takes and drops them without end.
    fruitlessness: u64,
}

const LIMITS: TimeLimits =
    TimeLimits { order: 120, stillness: 300, idleness: 2, fruitlessness: 600 };

/// A state that must not last forever.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Symptom {
    Order(OrderId),
    Stillness,
    Idleness,
    Fruitlessness,
}

/// Plays a sample, and panics at the first unit that is stuck.
struct SoakRun {
    sandbox: Sandbox,
    limits: TimeLimits,
    /// How many seconds each symptom has lasted so far.
    symptoms: BTreeMap<(ActorId, Symptom), u64>,
    poses: BTreeMap<ActorId, (Option<Location>, Vec<NodeRef>)>,
}

/// The statistics of one period of a run.
#[derive(Debug, Default)]
struct PeriodStats {
    tasks_done: usize,
    units_lost: usize,
    /// The mean of the live heap, less its size at the start.
    heap_bytes: i64,
}

impl SoakRun {
    fn new(project: Project, scenario: &str, limits: TimeLimits) -> Self {
        let pack = check(&project, None).pack;
        let sandbox = Setup { project, pack, scenario: scenario.into(), seed: None }.start();
        Self { sandbox, limits, symptoms: BTreeMap::new(), poses: BTreeMap::new() }
    }

    fn play_a_second(&mut self, period: &mut PeriodStats) {
        for _ in 0..self.sandbox.pack().ticks_per_second() {
            for record in step(&mut self.sandbox) {
                match record {
                    Record::Board(event) if event.change == ClaimChange::Completed => {
                        self.symptoms.remove(&(event.worker, Symptom::Fruitlessness));
                        period.tasks_done += 1;
                    }
                    Record::Runtime(Event { actor, kind: EventKind::Removed, .. }) => {
                        period.units_lost += usize::from(self.poses.remove(&actor).is_some());
                    }
                    Record::Runtime(event @ Event { kind: EventKind::Stalled(_), .. }) => {
                        panic!("a loop ran out of fuel: {event:?}");
                    }
                    _ => {}
                }
            }
        }
        self.check_units();
    }

    fn check_units(&mut self) {
        let World { runtime, host: world, board, .. } = &self.sandbox.world;
        board.audit(runtime, world);
        let (pack, patience, before) =
            (runtime.pack(), self.limits, std::mem::take(&mut self.symptoms));
        for unit in runtime.units() {
            let mut lasts = |symptom: Symptom, limit: u64| {
                let seconds = before.get(&(unit, symptom)).unwrap_or(&0) + 1;
                let (name, now) = (world.name(unit), runtime.now());
                assert!(
                    seconds <= limit,
                    "stuck in {symptom:?}: {name} at tick {now}, in {:?}",
                    runtime.active_nodes(unit)
                );
                self.symptoms.insert((unit, symptom), seconds);
            };
            let current = runtime.current_order(unit);
            let pose = (world.position(unit), runtime.active_nodes(unit));
            let is_still = self.poses.insert(unit, pose.clone()) == Some(pose);
            for held in current.into_iter().chain(runtime.queue(unit)) {
                if !pack.content.commands[pack.command_id(held.order.command)].endless {
                    lasts(Symptom::Order(held.id), patience.order);
                }
            }
            if is_still && current.is_some() {
                lasts(Symptom::Stillness, patience.stillness);
            }
            if runtime.is_worker(unit) {
                lasts(Symptom::Fruitlessness, patience.fruitlessness);
                let queue = || board.queue(runtime, world, unit, Distances::Exact);
                if current.is_none() && queue().iter().any(|row| row.weight.is_ok()) {
                    lasts(Symptom::Idleness, patience.idleness);
                }
            }
        }
    }
}

/// Plays eight periods of `seconds` each, and calls `meddle` before each second.
fn soak(
    mut watch: SoakRun,
    seconds: i64,
    mut meddle: impl FnMut(&mut Sandbox),
) -> [PeriodStats; 8] {
    let mut live = 0;
    std::array::from_fn(|_| {
        let mut period = PeriodStats::default();
        for _ in 0..seconds {
            let second = || {
                meddle(&mut watch.sandbox);
                watch.play_a_second(&mut period);
            };
            live += allocation_counter::measure(second).bytes_current;
            period.heap_bytes += live;
        }
        PeriodStats { heap_bytes: period.heap_bytes / seconds, ..period }
    })
}

/// The first periods are skipped, as buffers and the list of removed actors' names still grow.
fn assert_flat(stretches: &[PeriodStats; 8]) {
    let grown = stretches[7].heap_bytes - stretches[2].heap_bytes;
    assert!(grown < 16 << 10, "the heap grew by {grown} bytes: {stretches:#?}");
}

fn eight_hours_of(sample: &str, scenario: &str) -> [PeriodStats; 8] {
    let hours = soak(SoakRun::new(samples::load(sample), scenario, LIMITS), 3600, |_| ());
    hours.iter().for_each(|hour| println!("{sample}: {hour:?}"));
    assert_flat(&hours);
    hours
}

#[test]
#[ignore = "it takes minutes without optimization"]
fn eight_hours_of_skirmish() {
    let hours = eight_hours_of("skirmish", "hold_the_pass");
    assert!(hours.iter().all(|hour| hour.units_lost > 800));
}

#[test]
#[ignore = "it takes minutes without optimization"]
fn eight_hours_of_colony() {
    let hours = eight_hours_of("colony", "one_hour");
    assert!(hours.iter().all(|hour| hour.tasks_done > 1000));
}

fn colony_with_bodies() -> Project {
    let mut project = samples::load("colony");
    project.kinds.edit("worker", |it| it.body = Some(BodyShape::default()));
    project
}

#[test]
fn eight_minutes_of_a_colony_with_bodies() {
    let minutes = soak(SoakRun::new(colony_with_bodies(), "one_hour", LIMITS), 60, |_| ());
    assert!(minutes.iter().all(|minute| minute.tasks_done > 10), "{minutes:?}");
}

#[test]
#[ignore = "it takes minutes without optimization"]
fn eight_hours_of_a_colony_with_bodies() {
    let hours = soak(SoakRun::new(colony_with_bodies(), "one_hour", LIMITS), 3600, |_| ());
    hours.iter().for_each(|hour| println!("colony with bodies: {hour:?}"));
    assert_flat(&hours);
    assert!(hours.iter().all(|hour| hour.tasks_done > 1000));
}

/// Limits under which each test below trips only the one that it lowers.
const LOOSE_LIMITS: TimeLimits =
    TimeLimits { order: 999, stillness: 999, idleness: 2, fruitlessness: 999 };

fn with_zero_speed(sample: &str) -> Project {
    let mut project = samples::load(sample);
    for id in project.kinds.keys().cloned().collect::<Vec<_>>() {
        let kind = Arc::make_mut(project.kinds.get_mut(&*id).unwrap());
        kind.attributes.insert("speed".to_owned(), Real::ZERO);
    }
    project
}

#[test]
#[should_panic(expected = "stuck in Order")]
fn the_soak_sees_an_order_that_never_ends() {
    soak(
        SoakRun::new(
            with_zero_speed("colony"),
            "one_hour",
            TimeLimits { order: 5, ..LOOSE_LIMITS },
        ),
        1,
        |_| (),
    );
}

#[test]
#[should_panic(expected = "stuck in Stillness")]
fn the_soak_sees_a_unit_that_stands_still() {
    let patience = TimeLimits { stillness: 5, ..LOOSE_LIMITS };
    soak(SoakRun::new(with_zero_speed("skirmish"), "hold_the_pass", patience), 1, |_| ());
}

#[test]
#[should_panic(expected = "stuck in Fruitlessness")]
fn the_soak_sees_a_worker_that_finishes_nothing() {
    let watch = SoakRun::new(
        samples::load("colony"),
        "one_hour",
        TimeLimits { fruitlessness: 5, ..LOOSE_LIMITS },
    );
    soak(watch, 1, |sandbox| {
        let units: Vec<ActorId> = sandbox.world.runtime.units().collect();
        units
            .into_iter()
            .for_each(|unit| sandbox.world.runtime.cancel(&mut sandbox.world.host, unit));
    });
}

#[test]
#[should_panic(expected = "stuck in Idleness")]
fn the_soak_sees_a_worker_that_the_board_passes_over() {
    let mut watch = SoakRun::new(samples::load("colony"), "one_hour", LIMITS);
    (0..=LIMITS.idleness).for_each(|_| watch.check_units());
}

#[test]
#[should_panic(expected = "the heap grew")]
fn the_soak_sees_a_leak() {
    let (watch, mut kept) = (SoakRun::new(samples::load("colony"), "one_hour", LIMITS), Vec::new());
    assert_flat(&soak(watch, 1, |sandbox| kept.push(sandbox.world.runtime.save())));
}
