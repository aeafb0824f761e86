//! A sweep of two settings over the Stronghold sample's duel.

use std::time::Instant;

use adjutant::samples;
use adjutant_project::Progress;
use adjutant_sandbox::compare::{Plan, SeedCount, Setting, Variation};
use cpu_time::ProcessTime;

use crate::{Outcome, report};

const ROUNDS: usize = 5;
const SCENARIO: &str = "duel";
const SETTINGS: [(&str, &str); 2] =
    [("scenario.Knight.attributes.damage", "10..40:10"), ("scenario.Red.count.soldier", "2..6:1")];

pub fn measure() -> Outcome<()> {
    let project = samples::load("stronghold");
    let variations = SETTINGS.iter().map(|(name, values)| {
        Variation::parse(&project, SCENARIO, Setting::from_name(&project, SCENARIO, name)?, values)
    });
    let variations = variations.collect::<Result<Vec<_>, _>>()?;
    // The processor time and the wall time of each round, for each number of seeds.
    let mut rounds = [const { Vec::new() }; 2];
    for (side, seeds) in (0..ROUNDS).flat_map(|_| [(0, 20), (1, 200)]) {
        let (scenario, variations) = (SCENARIO.into(), variations.clone());
        let plan = Plan { scenario, variations, seeds: SeedCount::new(seeds)? };
        let (processor, wall) = (ProcessTime::now(), Instant::now());
        plan.run(&project, &Progress::default())?;
        rounds[side].push([processor.elapsed(), wall.elapsed()]);
    }
    let [small, large] = rounds.map(|mut times| {
        times.sort();
        times[ROUNDS / 2].map(|time| time.as_secs_f64())
    });
    report("a sweep of 4,000 runs vs 400", [small[0], large[0]]);
    let cores = std::thread::available_parallelism()?;
    println!("    it keeps {:.2} of {cores} cores busy", large[0] / large[1]);
    Ok(())
}
