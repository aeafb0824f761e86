//! Chance, and the values that lie at the edges.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

const WHOLE: &str = "0 0 1 1 2 3 4 5 7 9 16 17 63 64 65 255 256 1000 4096 4097 65535 100000 \
    1073741823 2147483647 2147483648 4294967294 4294967295 4294967296 9223372036854775807 \
    18446744073709551614 18446744073709551615 -1 -1073741824";
const REAL: &str = "0.0 -0.0 0.5 1.0 -1.0 2.0 0.001 1e-9 5e-324 30.0 4095.9 86400.0 1e9 1e19 -1e19 \
    3e38 1e154 1e300 1.7976931348623157e308 -1.7976931348623157e308 inf NaN";
/// Letters whose case has another length, marks with no width, and what a format gives a meaning.
const LETTERS: &str =
    "İẞKΣé冲🚩\u{301}\u{200e}\u{202e}\u{a0}\u{85}\u{2028}\u{feff}\u{fffd}\t\n .#\\'\"{}";

pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u32) -> Self {
        Self(Pcg32::seed_from_u64(seed.into()))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound.max(1)
    }

    pub fn pick<'a, T>(&mut self, among: &'a [T]) -> Option<&'a T> {
        among.get(self.below(among.len()))
    }

    /// One of some words with spaces between.
    pub fn word<'a>(&mut self, words: &'a str) -> &'a str {
        self.pick(&Vec::from_iter(words.split_whitespace())).copied().unwrap_or_default()
    }

    pub fn number(&mut self, is_whole: bool) -> &'static str {
        self.word(if is_whole { WHOLE } else { REAL })
    }

    pub fn letter(&mut self) -> char {
        self.pick(&Vec::from_iter(LETTERS.chars())).copied().unwrap_or_default()
    }

    /// Mostly a few, and now and then about as many as a limit allows.
    pub fn times(&mut self) -> usize {
        self.pick(&[1, 1, 1, 2, 2, 3, 7, 15, 20, 31, 60, 63, 64, 130]).copied().unwrap_or(1)
    }
}
