//! The fight of 10,000 under the first release's rules, against that release's program.
//!
//! `benches/peers/run` builds the program, and names it in `ADJUTANT_FIRST_RELEASE`.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::race::median;
use crate::{Outcome, fight, time_program};

const ROUNDS: usize = 3;

pub fn measure() -> Outcome<()> {
    let first = std::env::var_os("ADJUTANT_FIRST_RELEASE").ok_or("run benches/peers/run")?;
    let programs = [first.as_os_str(), env!("CARGO_BIN_EXE_adjutant").as_ref()];
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("first_release");
    _ = fs::remove_dir_all(&folder);
    run(&first, "new", &folder, &["--from", "skirmish"])?;
    let [map, scenario] = fight::map_and_scenario(10_000)?;
    fs::write(folder.join("maps/large.ron"), map)?;
    fs::write(folder.join("scenarios/large.ron"), scenario)?;

    let mut turns: [Vec<f64>; 2] = Default::default();
    for _ in 0..ROUNDS {
        for (program, turns) in programs.iter().zip(&mut turns) {
            turns.push(run(program, "run", &folder, &["large"])?);
        }
    }
    let [theirs, ours] = turns.map(median);
    eprintln!("Seconds for the fight: adjutant {ours:.1}, first-release {theirs:.1}");
    println!("fight of 10,000 vs first-release: {:.2}x", theirs / ours);
    Ok(())
}

fn run(program: &OsStr, subcommand: &str, folder: &Path, more: &[&str]) -> Outcome<f64> {
    time_program(Command::new(program).arg(subcommand).arg(folder).args(more))
}
