//! What recording an hour of each sample costs, and how long a seek takes after it.
//!
//! `cargo bench --no-default-features --features cli --bench history`

use std::time::{Duration, Instant};

use adjutant::Tick;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::project::Recording;
use memory::megabytes;

#[path = "shared/memory.rs"]
mod memory;
#[path = "shared/project.rs"]
#[expect(dead_code, reason = "the scale benchmark uses the rest")]
mod project;

/// The two runs take turns by the minute, so that a change in the machine's load hits both.
const MINUTES: usize = 60;
const SEEKS: usize = 300;

fn main() {
    // Each stays to the end, or the next would grow into its memory.
    let mut kept = Vec::new();
    for (sample, scenario) in [
        ("skirmish", "hold_the_pass"),
        ("colony", "one_hour"),
        ("outpost", "morning_raid"),
        ("stronghold", "the_siege"),
    ] {
        let before = megabytes("VmRSS");
        let mut runs =
            [false, true].map(|has_history| Recording::start(sample, scenario, has_history));
        let (mut times, mut end) = ([Duration::ZERO; 2], Tick(0));
        for minute in 0..MINUTES {
            for turn in [minute % 2, 1 - minute % 2] {
                let started = Instant::now();
                end = runs[turn].play(60.0);
                times[turn] += started.elapsed();
            }
        }
        let [plain, mut recorded] = runs;
        assert_eq!(plain.hash(), recorded.hash(), "recording changed the run");
        let grown = megabytes("VmRSS")
            .zip(before)
            .map_or("not measured".to_owned(), |(now, before)| format!("{:.0} MB", now - before));

        let mut dice = Pcg32::seed_from_u64(1);
        let seeks = std::iter::repeat_with(|| {
            let (moment, started) = (Tick(dice.next_u64() % end.0), Instant::now());
            recorded.seek(moment);
            started.elapsed().as_secs_f64() * 1e3
        });
        let mut seeks: Vec<f64> = seeks.take(SEEKS).collect();
        seeks.sort_by(f64::total_cmp);
        println!(
            "{sample}: recorded vs plain {:.3}x; seek median {:.1} ms, slowest {:.1} ms; history {} of {} MB by its estimate, process grew by {grown}",
            times[1].as_secs_f64() / times[0].as_secs_f64(),
            seeks[SEEKS / 2],
            seeks[SEEKS - 1],
            recorded.history_bytes() >> 20,
            Recording::BUDGET_BYTES >> 20,
        );
        kept.push(recorded);
    }
}
