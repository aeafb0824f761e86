//! A square map, and random places on it.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

pub struct Land {
    rows: Vec<Vec<u8>>,
    is_taken: Vec<bool>,
    random: Pcg32,
}

impl Land {
    pub fn new(side: usize, tile: impl Fn(usize, usize) -> u8) -> Self {
        let rows = (0..side).map(|y| (0..side).map(|x| tile(x, y)).collect()).collect();
        Self { rows, is_taken: vec![false; side * side], random: Pcg32::seed_from_u64(1) }
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.random.next_u32() as usize % end
    }

    pub fn set(&mut self, (x, y): (usize, usize), symbol: u8) {
        self.rows[y][x] = symbol;
    }

    /// Plain ground that has not been given out before.
    pub fn free_tile(&mut self) -> (usize, usize) {
        self.free_tile_in((0, 0), self.rows.len())
    }

    /// The same, within a square.
    pub fn free_tile_in(&mut self, (left, top): (usize, usize), side: usize) -> (usize, usize) {
        loop {
            let (x, y) = (left + self.below(side), top + self.below(side));
            let is_taken = &mut self.is_taken[y * self.rows.len() + x];
            if self.rows[y][x] == b'.' && !std::mem::replace(is_taken, true) {
                return (x, y);
            }
        }
    }

    /// The text of its file.
    pub fn map(&self, terrain: &str) -> String {
        let rows: Vec<_> = self.rows.iter().map(|row| String::from_utf8_lossy(row)).collect();
        format!("Map(rows: {rows:?}, terrain: {terrain})")
    }
}
