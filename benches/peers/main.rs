//! Adjutant against the crates that a game would otherwise use, on the same work and with the
//! answers compared. A ratio is the peer's time over Adjutant's. The times behind the ratios go to
//! standard error.
//!
//! `cargo bench --no-default-features --bench peers`

mod bonsai;
mod floods;
mod game;
mod maps;
#[path = "../shared/race.rs"]
mod race;
mod searches;
mod sentry;
mod trees;

use std::error::Error;

use adjutant::Pack;

fn main() -> Result<(), Box<dyn Error>> {
    floods::compare(&maps::maps()?);
    trees::compare(Pack::load(concat!(env!("CARGO_MANIFEST_DIR"), "/pack"))?);
    Ok(())
}
