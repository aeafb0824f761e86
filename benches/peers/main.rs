//! Adjutant against the crates that a game would otherwise use, on the same work and with the
//! answers compared. A ratio is the peer's time over Adjutant's. The times behind the ratios go to
//! standard error.
//!
//! `cargo bench -p adjutant-peers [floods] [trees] [crowds]`

mod bonsai;
mod crowds;
mod floods;
mod game;
mod maps;
mod orca;
#[path = "../shared/race.rs"]
mod race;
mod searches;
mod sentry;
mod trees;

use std::error::Error;

use adjutant::Pack;

fn main() -> Result<(), Box<dyn Error>> {
    let asked: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let is_asked = |name: &str| asked.is_empty() || asked.iter().any(|it| it == name);
    if is_asked("floods") {
        floods::compare(&maps::maps()?);
    }
    if is_asked("trees") {
        trees::compare(Pack::load(concat!(env!("CARGO_MANIFEST_DIR"), "/pack"))?);
    }
    if is_asked("crowds") {
        crowds::compare(&maps::maps()?);
    }
    Ok(())
}
