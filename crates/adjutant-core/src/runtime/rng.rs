//! The seeded random number generator, and tie-breaking from the same seed.

use std::cmp::Ordering;

use rand_pcg::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

use super::{ActorId, Tick};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeededRng(rand_pcg::Pcg32);

impl SeededRng {
    pub fn new(seed: u64) -> Self {
        Self(rand_pcg::Pcg32::seed_from_u64(seed))
    }

    /// Returns a number in `0.0..1.0`.
    pub fn next_f64(&mut self) -> f64 {
        f64::from(self.0.next_u32()) / (f64::from(u32::MAX) + 1.0)
    }

    /// Does a Fisher–Yates shuffle. A crate's shuffle could change between versions.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, (self.next_f64() * (last + 1) as f64) as usize);
        }
    }
}

/// This breaks ties by the seed. It does not advance the generator that trees draw from.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct TieBreaker(u64);

impl TieBreaker {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn seed(self) -> u64 {
        self.0
    }

    pub fn round_rng(self, tick: Tick, round: u64) -> SeededRng {
        SeededRng::new(self.mix(tick.0).wrapping_add(round))
    }

    pub fn tick_rank(self, tick: Tick) -> u64 {
        self.mix(tick.0)
    }

    /// Orders actors by their distances. The seed breaks a tie, since otherwise the actor listed
    /// first would be the target of every attack.
    #[inline]
    pub fn nearer(self, a: (f64, ActorId), b: (f64, ActorId)) -> Ordering {
        let rank = |actor: ActorId| (self.actor_rank(actor), actor);
        a.0.total_cmp(&b.0).then_with(|| rank(a.1).cmp(&rank(b.1)))
    }

    /// Returns an actor's rank in a tie. It is constant, so a choice never flips between two.
    pub fn actor_rank(self, actor: ActorId) -> u64 {
        self.mix(!actor.0)
    }

    fn mix(self, subject: u64) -> u64 {
        let stream = rand_pcg::Pcg32::seed_from_u64(self.0).next_u64();
        rand_pcg::Pcg32::seed_from_u64(stream ^ subject).next_u64()
    }
}
