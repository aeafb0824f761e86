//! The seeded generator, and the breaking of ties by the same seed.

use rand_pcg::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

use super::{ActorId, Tick};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dice(rand_pcg::Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(rand_pcg::Pcg32::seed_from_u64(seed))
    }

    /// From 0 up to, but not including, 1.
    pub fn roll(&mut self) -> f64 {
        f64::from(self.0.next_u32()) / (f64::from(u32::MAX) + 1.0)
    }

    /// The Fisher–Yates shuffle. It is spelled out, since a crate's may change between versions.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, (self.roll() * (last + 1) as f64) as usize);
        }
    }
}

/// Settles who goes first. Drawing uses up none of the dice, so it changes no tree's luck.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct TieBreaker(u64);

impl TieBreaker {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The dice for one of a tick's rounds.
    pub fn of_round(self, tick: Tick, round: u64) -> Dice {
        Dice::new(self.draw(tick.0).wrapping_add(round))
    }

    /// An actor's place among those that tie. It stays the same, so nobody dithers between two.
    pub fn of_actor(self, actor: ActorId) -> u64 {
        self.draw(!actor.0)
    }

    fn draw(self, subject: u64) -> u64 {
        let stream = rand_pcg::Pcg32::seed_from_u64(self.0).next_u64();
        rand_pcg::Pcg32::seed_from_u64(stream ^ subject).next_u64()
    }
}
