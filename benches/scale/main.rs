//! What ten times the size costs. A ratio is the large case's CPU time over the small one's.
//!
//! `cargo bench --no-default-features --features cli --bench scale [colony] [fight] [growth] [senses] [commands] [sweep]`

mod colony;
mod commands;
mod fight;
mod first_release;
mod growth;
mod land;
#[path = "../shared/memory.rs"]
mod memory;
mod play;
#[path = "../shared/project.rs"]
#[expect(dead_code, reason = "the history benchmark uses the rest")]
mod project;
#[path = "../shared/race.rs"]
mod race;
mod senses;
mod sweep;

use std::error::Error;
use std::process::Command;
use std::time::Instant;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let asked: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    // The colony is first, since it reports the process's peak memory.
    let parts = [
        ("colony", colony::measure as fn() -> Outcome<()>),
        ("fight", fight::measure),
        ("growth", growth::measure),
        ("senses", senses::measure),
        ("commands", commands::measure),
        ("sweep", sweep::measure),
    ];
    if asked == ["first-release"] {
        return first_release::measure();
    }
    let is_asked = |name: &str| asked.is_empty() || asked.iter().any(|it| it == name);
    parts.iter().filter(|(name, _)| is_asked(name)).try_for_each(|(_, measure)| measure())
}

fn report(what: &str, [small, large]: [f64; 2]) {
    println!("{what}: {:.1}x ({:.0} ms vs {:.0} ms)", large / small, large * 1e3, small * 1e3);
}

/// Returns the seconds on the clock that a program takes to succeed.
fn time_program(program: &mut Command) -> Outcome<f64> {
    let started = Instant::now();
    let output = program.output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(started.elapsed().as_secs_f64())
}
