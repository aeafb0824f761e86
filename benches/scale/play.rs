//! Playing a small scenario and a large one in turns.

use std::fs;
use std::path::Path;

use adjutant::colony::Record;

use crate::project::{CheckedProject, OpenedProject, Recording};
use crate::race::take_turns;
use crate::{Outcome, report};

/// How long a case plays, in game time.
#[derive(Clone, Copy)]
pub struct Length {
    pub seconds: usize,
    /// Short enough that a change in the machine's load hits both sides, and long enough that the
    /// small one does not spend its turn refilling the caches.
    pub turn_seconds: usize,
}

const RUNS: usize = 3;

/// A sample's rules, with a map and a scenario that are both called `large`.
pub struct Case {
    project: CheckedProject,
    units: usize,
}

impl Case {
    pub fn new(sample: &str, map: &str, scenario: &str, units: usize) -> Outcome<Self> {
        let files = [("maps/large.ron", map), ("scenarios/large.ron", scenario)];
        Self::with_files(sample, sample, &files, units)
    }

    pub fn with_files(
        name: &str,
        sample: &str,
        files: &[(&str, &str)],
        units: usize,
    ) -> Outcome<Self> {
        // It stays, to be run under a profiler.
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}_{units}"));
        _ = fs::remove_dir_all(&folder);
        OpenedProject::create(&folder, sample)?;
        for (path, text) in files {
            fs::write(folder.join(path), text)?;
        }
        Ok(Self { project: OpenedProject::open(&folder)?.check()?, units })
    }
}

/// Prints the median run's ratio, which includes setting the world up. It gives how many records
/// `counts` for a unit on each side, and fails unless that is about the same.
pub fn compare(
    what: &str,
    cases: [Case; 2],
    length: Length,
    (counted, counts): (&str, fn(&Record) -> bool),
) -> [f64; 2] {
    let mut runs: Vec<Run> = (0..RUNS).map(|_| Run::of(&cases, length, counts)).collect();
    runs.sort_by(|a, b| (a.times[1] / a.times[0]).total_cmp(&(b.times[1] / b.times[0])));
    let Run { times, tallies, hashes } = runs[runs.len() / 2];
    report(what, times);
    for (side, case) in cases.iter().enumerate() {
        let (pace, tally, hash) =
            (length.seconds as f64 / times[side], tallies[side], hashes[side]);
        println!("    {}: {pace:.1}x real time, {tally} {counted}, hash {hash:016x}", case.units);
    }
    let each = [0, 1].map(|side| tallies[side] as f64 / cases[side].units as f64);
    assert!((0.85..1.15).contains(&(each[1] / each[0])), "the sides do unequal work: {each:?}");
    each
}

#[derive(Clone, Copy)]
struct Run {
    times: [f64; 2],
    tallies: [usize; 2],
    hashes: [u64; 2],
}

impl Run {
    fn of(cases: &[Case; 2], length: Length, counts: fn(&Record) -> bool) -> Self {
        let mut sides = cases.each_ref().map(|case| Side { case, world: None, tally: 0 });
        let [small, large] = &mut sides;
        let turns = take_turns(
            length.seconds / length.turn_seconds,
            [&mut || small.play(length, counts), &mut || large.play(length, counts)],
        );
        Self {
            times: turns.map(|turns| turns.iter().sum()),
            tallies: sides.each_ref().map(|side| side.tally),
            hashes: sides.map(|side| side.world.map_or(0, |world| world.hash())),
        }
    }
}

struct Side<'a> {
    case: &'a Case,
    world: Option<Recording>,
    tally: usize,
}

impl Side<'_> {
    fn play(&mut self, length: Length, counts: fn(&Record) -> bool) {
        let world = self.world.get_or_insert_with(|| self.case.project.start("large"));
        world.play_observed(length.turn_seconds as f64, |record| {
            self.tally += usize::from(counts(record))
        });
    }
}
